// The model's arithmetic built-ins, such as clamp() and sin(). Floats may differ from a device's in
// their last bits.
#include "runtime/model/machine.h"

#include <math.h>

enum { MOST_ARGUMENTS = 3, MOST_LANES = 16 };

static Number apply(const Call *call, unsigned lane)
{
    Number x[MOST_ARGUMENTS] = {0};
    for (unsigned i = 0; i < MIN(call->count, MOST_ARGUMENTS); i++)
        x[i] = get_number(call->machine, argument_of(call, i), lane);
    return call->built_in->of_numbers(x);
}

static void each_lane(const Call *call)
{
    for (unsigned lane = 0; lane < call->to->lanes; lane++)
        put_number(call->machine, call->to, lane, apply(call, lane));
}

static Number saturated(const Operand *to, Number value)
{
    NumberType type = (NumberType)to->type;
    return is_real(to)    ? value
           : isnan(value) ? 0
                          : fminl(fmaxl(value, number_minimum(type)), number_maximum(type));
}

static void saturating(const Call *call)
{
    for (unsigned lane = 0; lane < call->to->lanes; lane++)
        put_number(call->machine, call->to, lane, saturated(call->to, apply(call, lane)));
}

// These branch, as far as a search for launches is concerned.
static void choosing(const Call *call)
{
    Machine *machine = call->machine;
    bool is_min_or_max = call->name[0] == 'm';
    for (unsigned i = 1; i < call->count; i++) {
        for (unsigned lane = 0; lane < call->to->lanes; lane++) {
            unsigned relation = machine_compare(machine, &call->arguments[i], argument_of(call, 0),
                                                argument_of(call, i), lane);
            bool meets_both_zeros = relation == RELATION_EQUAL && is_real(call->to) &&
                                    get_bits(machine, argument_of(call, 0), lane) !=
                                        get_bits(machine, argument_of(call, i), lane);
            machine->run.is_doubtful |=
                meets_both_zeros || (is_min_or_max && relation == RELATION_UNORDERED);
        }
    }
    each_lane(call);
}

static void testing(const Call *call)
{
    for (unsigned lane = 0; lane < call->to->lanes; lane++) {
        bool holds = apply(call, lane) != 0;
        put_bits(call->machine, call->to, lane, holds && call->to->lanes > 1 ? G_MAXUINT64 : holds);
    }
}

// fract, modf, sincos and frexp, which also store through their last argument.
static void splitting(const Call *call)
{
    Machine *machine = call->machine;
    const Operand *pointer = argument_of(call, 1);
    NumberType type = (NumberType)pointer->target_type;
    for (unsigned lane = 0; lane < call->to->lanes; lane++) {
        double x = (double)get_number(machine, argument_of(call, 0), lane);
        int exponent = 0;
        double fraction = frexp(x, &exponent);
        bool is_frexp = !number_is_real(type);
        double stored = is_frexp               ? exponent
                        : call->name[0] == 's' ? cos(x)
                        : call->name[0] == 'm' ? trunc(x)
                                               : floor(x);
        guint8 bytes[8];
        number_store(type, stored, bytes);
        machine_access(machine, (guint64)get_bits(machine, pointer, 0) + lane * number_size(type),
                       bytes, number_size(type), ACCESS_WRITE);
        put_number(machine, call->to, lane,
                   is_frexp               ? fraction
                   : call->name[0] == 's' ? sin(x)
                                          : x - stored);
    }
}

static void converting(const Call *call)
{
    const Operand *from = argument_of(call, 0);
    const char *rounding = strstr(call->name, "_rt");
    bool saturates = strstr(call->name, "_sat");
    for (unsigned lane = 0; lane < call->to->lanes; lane++) {
        Number value = get_number(call->machine, from, lane);
        if (rounding && !is_real(call->to))
            value = rounding[3] == 'e'   ? rintl(value)
                    : rounding[3] == 'p' ? ceill(value)
                    : rounding[3] == 'n' ? floorl(value)
                                         : value;
        if (!saturates && is_real(from) && !is_real(call->to))
            call->machine->run.is_doubtful |= saturated(call->to, value) != value &&
                                              !(fabsl(saturated(call->to, value) - value) < 1);
        put_number(call->machine, call->to, lane, saturates ? saturated(call->to, value) : value);
    }
}

static guint64 high_product(guint64 a, guint64 b, unsigned bits, bool has_sign)
{
    if (bits < 64)
        return has_sign ? (guint64)((gint64)(a * b) >> bits) : a * b >> bits;
    guint64 middle = (a >> 32) * (guint32)b + ((guint64)(guint32)a * (guint32)b >> 32);
    guint64 high =
        (a >> 32) * (b >> 32) + (middle >> 32) + (((guint32)a * (b >> 32) + (guint32)middle) >> 32);
    return has_sign ? high - (a >> 63 ? b : 0) - (b >> 63 ? a : 0) : high;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define OF_BITS(name, result)                                                                      \
    static void name##_bits(const Call *call)                                                      \
    {                                                                                              \
        unsigned bits = 8 * lane_bytes(argument_of(call, 0));                                      \
        guint64 mask G_GNUC_UNUSED = G_MAXUINT64 >> (64 - bits);                                   \
        for (unsigned lane = 0; lane < call->to->lanes; lane++) {                                  \
            guint64 x[MOST_ARGUMENTS] = {0};                                                       \
            for (unsigned i = 0; i < MIN(call->count, MOST_ARGUMENTS); i++)                        \
                x[i] = (guint64)get_bits(call->machine, argument_of(call, i), lane);               \
            put_bits(call->machine, call->to, lane, result);                                       \
        }                                                                                          \
    }
OF_BITS(rotate, x[0] << x[1] % bits | (x[0] & mask) >> (bits - x[1] % bits) % bits)
OF_BITS(clz, x[0] & mask ? (unsigned)__builtin_clzll(x[0] & mask) + bits - 64 : bits)
OF_BITS(ctz, x[0] & mask ? (unsigned)__builtin_ctzll(x[0]) : bits)
OF_BITS(popcount, (unsigned)__builtin_popcountll(x[0] & mask))
OF_BITS(high_product, high_product(x[0], x[1], bits, is_signed(call->to)) + x[2])
OF_BITS(product, x[2] + x[0] * x[1])
OF_BITS(upsample, x[0] << bits % 64 | x[1])
OF_BITS(bitselect, (x[0] & ~x[2]) | (x[1] & x[2]))
OF_BITS(select, (call->to->lanes > 1 ? x[2] >> (bits - 1) & 1 : x[2]) ? x[1] : x[0])
// NOLINTEND(bugprone-macro-parentheses)

static void any_or_all(const Call *call)
{
    unsigned count = 0;
    for (unsigned lane = 0; lane < argument_of(call, 0)->lanes; lane++)
        count += get_bits(call->machine, argument_of(call, 0), lane) < 0;
    put_bits(call->machine, call->to, 0,
             call->name[1] == 'n' ? count > 0 : count == argument_of(call, 0)->lanes);
}

static void shuffling(const Call *call)
{
    unsigned lanes = MAX(argument_of(call, 0)->lanes, 1);
    for (unsigned lane = 0; lane < call->to->lanes; lane++) {
        guint64 from = (guint64)get_bits(call->machine, argument_of(call, call->count - 1), lane) %
                       (lanes * (call->count - 1));
        put_bits(call->machine, call->to, lane,
                 (guint64)get_bits(call->machine, argument_of(call, (unsigned)(from / lanes)),
                                   (unsigned)(from % lanes)));
    }
}

static void geometric(const Call *call)
{
    Number a[MOST_LANES] = {0};
    Number b[MOST_LANES] = {0};
    Number dot = 0;
    Number square = 0;
    for (unsigned lane = 0; lane < argument_of(call, 0)->lanes; lane++) {
        a[lane] = get_number(call->machine, argument_of(call, 0), lane);
        b[lane] = call->count > 1 ? get_number(call->machine, argument_of(call, 1), lane) : 0;
        dot += a[lane] * b[lane];
        square += (a[lane] - b[lane]) * (a[lane] - b[lane]);
    }
    const char *name = call->built_in->name;
    for (unsigned lane = 0; lane < call->to->lanes; lane++) {
        unsigned next = (lane + 1) % 3, last = (lane + 2) % 3;
        put_number(call->machine, call->to, lane,
                   g_str_equal(name, "dot") ? dot
                   : g_str_equal(name, "cross")
                       ? (lane < 3 ? a[next] * b[last] - a[last] * b[next] : 0)
                   : g_str_equal(name, "normalize") ? (square != 0 ? a[lane] / sqrtl(square) : 0)
                                                    : sqrtl(square));
    }
}

static Number smoothed(Number share)
{
    share = fminl(fmaxl(share, 0), 1);
    return share * share * (3 - 2 * share);
}

#define A ((double)x[0])
#define B ((double)x[1])
// clang-format off
#define AS_IN_C(F) \
    F(acos) F(acosh) F(asin) F(asinh) F(atan) F(atanh) F(cbrt) F(ceil) F(cos) F(cosh) F(erf) \
    F(erfc) F(exp) F(exp2) F(expm1) F(fabs) F(floor) F(ilogb) F(lgamma) F(log) F(log10) F(log1p) \
    F(log2) F(logb) F(rint) F(round) F(sin) F(sinh) F(sqrt) F(tan) F(tanh) F(tgamma) F(trunc)
#define FORMULAS(F) \
    F(each_lane, atan2, atan2(A, B)) F(each_lane, copysign, copysign(A, B)) \
    F(each_lane, fdim, fdim(A, B)) F(each_lane, fmod, fmod(A, B)) F(each_lane, hypot, hypot(A, B)) \
    F(each_lane, remainder, remainder(A, B)) F(each_lane, nextafter, nextafterf((float)A, (float)B)) \
    F(each_lane, pow, pow(A, B)) F(each_lane, pown, pow(A, B)) F(each_lane, powr, pow(A, B)) \
    F(each_lane, rootn, pow(A, 1 / B)) F(each_lane, exp10, pow(10, A)) \
    F(each_lane, ldexp, A * exp2(B)) F(each_lane, rsqrt, 1 / sqrt(A)) \
    F(each_lane, recip, 1 / A) F(each_lane, divide, A / B) \
    F(each_lane, sinpi, sin(G_PI * A)) F(each_lane, cospi, cos(G_PI * A)) \
    F(each_lane, tanpi, tan(G_PI * A)) F(each_lane, asinpi, asin(A) / G_PI) \
    F(each_lane, acospi, acos(A) / G_PI) F(each_lane, atanpi, atan(A) / G_PI) \
    F(each_lane, atan2pi, atan2(A, B) / G_PI) \
    F(each_lane, __builtin_inff, INFINITY) F(each_lane, __builtin_huge_valf, INFINITY) \
    F(each_lane, __builtin_inf, INFINITY) F(each_lane, __builtin_huge_val, INFINITY) \
    F(each_lane, degrees, A * 180 / G_PI) F(each_lane, radians, A * G_PI / 180) \
    F(each_lane, mad, x[0] * x[1] + x[2]) F(each_lane, fma, x[0] * x[1] + x[2]) \
    F(each_lane, mix, x[0] + (x[1] - x[0]) * x[2]) F(each_lane, sign, (A > 0) - (A < 0)) \
    F(each_lane, smoothstep, smoothed((x[2] - x[0]) / (x[1] - x[0]))) \
    F(each_lane, maxmag, fabs(A) > fabs(B) ? A : B) F(each_lane, minmag, fabs(A) < fabs(B) ? A : B) \
    F(each_lane, abs, fabsl(x[0])) F(each_lane, abs_diff, fabsl(x[0] - x[1])) \
    F(each_lane, hadd, floorl((x[0] + x[1]) / 2)) F(each_lane, rhadd, floorl((x[0] + x[1] + 1) / 2)) \
    F(saturating, add_sat, x[0] + x[1]) F(saturating, sub_sat, x[0] - x[1]) \
    F(saturating, mad_sat, x[0] * x[1] + x[2]) \
    F(choosing, min, x[1] < x[0] ? x[1] : x[0]) F(choosing, max, x[0] < x[1] ? x[1] : x[0]) \
    F(choosing, fmin, fmin(A, B)) F(choosing, fmax, fmax(A, B)) F(choosing, step, !(B < A)) \
    F(choosing, clamp, fminl(fmaxl(x[0], x[1]), x[2])) \
    F(testing, isequal, A == B) F(testing, isnotequal, A != B) F(testing, isgreater, A > B) \
    F(testing, isgreaterequal, A >= B) F(testing, isless, A < B) F(testing, islessequal, A <= B) \
    F(testing, islessgreater, A < B || A > B) F(testing, isfinite, isfinite(A)) \
    F(testing, isinf, isinf(A)) F(testing, isnan, isnan(A)) F(testing, isnormal, isnormal((float)A)) \
    F(testing, isordered, !isunordered(A, B)) F(testing, isunordered, isunordered(A, B)) \
    F(testing, signbit, signbit(A))

#define DEFINE(kind, name, result) static Number of_##name(const Number *x G_GNUC_UNUSED) { return result; }
#define DEFINE_AS_IN_C(name) DEFINE(each_lane, name, name(A))
#define LIST(kind, name, result) {#name, 0, kind, of_##name},
#define LIST_AS_IN_C(name) LIST(each_lane, name, 0)
#define ROW(name, arguments, function) {name, arguments, function, NULL},
AS_IN_C(DEFINE_AS_IN_C)
FORMULAS(DEFINE)

const BuiltIn number_built_ins[] = {
    AS_IN_C(LIST_AS_IN_C)
    FORMULAS(LIST)
    ROW("convert_*", 1, converting)
    ROW("fract", 2, splitting) ROW("modf", 2, splitting) ROW("sincos", 2, splitting) ROW("frexp", 2, splitting)
    ROW("rotate", 2, rotate_bits) ROW("clz", 1, clz_bits) ROW("ctz", 1, ctz_bits) ROW("popcount", 1, popcount_bits)
    ROW("mul_hi", 2, high_product_bits) ROW("mad_hi", 3, high_product_bits)
    ROW("mul24", 2, product_bits) ROW("mad24", 3, product_bits) ROW("upsample", 2, upsample_bits)
    ROW("bitselect", 3, bitselect_bits) ROW("select", 3, select_bits)
    ROW("any", 1, any_or_all) ROW("all", 1, any_or_all) ROW("shuffle", 2, shuffling) ROW("shuffle2", 3, shuffling)
    ROW("dot", 2, geometric) ROW("cross", 2, geometric) ROW("length", 1, geometric)
    ROW("distance", 2, geometric) ROW("normalize", 1, geometric)
    {0},
};
// clang-format on
