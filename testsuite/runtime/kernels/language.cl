// Each CHECK that fails stores at its line's number, so the size that inference gives `failed` shows
// what the model gets wrong.
#define CHECK(condition) if (!(condition)) failed[__LINE__] = 1
#define SWAPPED(v) (v).yx

typedef struct {
    char tag;
    float2 place;
    short counts[3];
} Record;

__constant int table[2][3] = {1, 2, 3, {4, 5}};
__constant Record records[] = {{'a', (float2)(1, 2), {7}}, {'b'}};

static int twice(int x) { return 2 * x; }

static Record moved(Record record, __private int *calls)
{
    record.place += 1.5f;
    ++*calls;
    return record;
}

__kernel void language(__global int *failed)
{
    failed[0]++;
    int seven = (int)get_global_size(1) + 6, calls = 0;
    uchar small = 250;
    small += seven;
    CHECK(small == 1 && (char)(seven * 30) == -46 && -seven / 2 == -3 && -seven % 4 == -3);
    CHECK((1 << (seven + 26)) == 2 && -seven >> 1 == -4 && (uint)-seven >> 28 == 15 && ~seven == -8);
    CHECK((uint)-seven > 7 && (ulong)-seven > 7 && (long)seven << 40 > UINT_MAX);
    CHECK(twice(twice(seven)) + twice(1) == 30 && (calls++, calls--) == 1 && calls == 0);
    CHECK(table[0][2] == 3 && table[1][1] == 5 && table[1][2] == 0 && records[1].tag == 'b');
    Record record = moved(records[0], &calls);
    CHECK(record.place.y == 3.5f && record.counts[0] == 7 && record.counts[2] == 0 && calls == 1);
    CHECK(&record.counts[2] - record.counts == 2 && *(record.counts + 1 - 1) == 7);

    int4 v = (int4)(1, (int2)(2, 3), seven);
    v.zw = SWAPPED(v.hi);
    CHECK(all(v == (int4)(1, 2, 7, 3)) && v.odd.s1 == 3 && !any(v < 0) && (v > 2).z == -1);
    CHECK(all((v > 2 ? v : -v) == (int4)(-1, -2, 7, 3)) && shuffle(v, (uint2)(3, 0)).x == 3);
    CHECK(as_uchar4(0x04030201 + seven).x == 8 && as_int(seven - 6.0f) == 0x3f800000);

    int sum = 0;
    for (int i = 0; i < 10; i++) {
        switch (i) {
        case 1: continue;
        case 2: sum += 100;
        default: sum++; break;
        case 8: goto done;
        }
    }
done:
    do sum *= 2; while (sum < 0);
    CHECK(sum == 214);

    float x = seven / 2.0f;
    CHECK((int)x == 3 && convert_int_rte(x) == 4 && convert_uchar_sat(-x) == 0 && 1 / -(x - x) < 0);
    CHECK(clamp(x, 0.0f, 2.0f) == 2 && fabs(length((float2)(3, seven - 3)) - 5) < 0.01f && x < INFINITY);
    CHECK(isnan(x * NAN) && !(x * NAN < 1) && x * NAN != 1 && floor(-x) == -4 && mad(x, 2.0f, 1.0f) == 8);
    CHECK(rotate((uchar)0x81, (uchar)1) == 3 && clz(seven) == 29 && popcount(-seven) == 30);
    CHECK(mul_hi(-seven, INT_MAX) == -4 && mul_hi((ulong)seven << 60, 48UL) == 21 && abs_diff(-seven, 1) == 8);
    CHECK(add_sat((char)seven, (char)125) == 127 && upsample((uchar)1, small) == 257 && hadd(-seven, 0) == -4);

    float floats[4];
    ushort halves[2];
    vstore3((float3)(x, 1, 2), 0, floats + 1);
    vstore_half2(vload2(0, floats + 1), 0, (half *)halves);
    CHECK(floats[3] == 2 && halves[1] == 0x3c00 && vload_half(0, (half *)halves) == x);
    __local int cell;
    cell = seven;
    CHECK(atomic_add(&cell, 2) == 7 && atomic_cmpxchg(&cell, 9, -1) == 9 && atomic_min(&cell, 0) == -1);
    CHECK(seven == LAST);
}
