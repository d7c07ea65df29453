// Text just outside a declaration changes its layout.
// flags: -DCOLUMNS=64
// expect: occurs 3 int clrw_count
#ifdef TIGHT
#define PACKED __attribute__((packed))
#else
#define PACKED
#endif
struct Trailing {
    uchar tag;
    uint length;
    uchar bytes[100];
} PACKED;

#ifdef PRAGMA
#pragma pack(push, 1)
#endif
typedef uint Length;
struct Preceded {
    uchar tag;
    Length length;
    uchar bytes[100];
};
#ifdef PRAGMA
#pragma pack(pop)
#endif

__constant uchar table[3][COLUMNS] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};

__kernel void trailing(__global const uchar *in, uint n, __global uint *out)
{
    __global const struct Trailing *record = (__global const void *)in;
    uint h = 0;
    for (uint i = 0; i < n; i++)
        h = h * 31 + record->bytes[i];
    out[get_global_id(0)] = h;
}

__kernel void preceded(__global const uchar *in, uint n, __global uint *out)
{
    __global const struct Preceded *record = (__global const void *)in;
    uint h = 0;
    for (uint i = 0; i < n; i++)
        h = h * 31 + record->bytes[i];
    out[get_global_id(0)] = h;
}

__kernel void bound(__global const uchar *in, uint n, __global uint *out)
{
    uint h = 0, row = get_global_id(0);
    for (uint i = 0; i < n; i++) {
        __constant uchar *cells = table[row];
        h = h * 31 + in[cells - table[0] + i];
    }
    out[row] = h;
}
