#include "passes/values/arithmetic.h"

int64_t integer_convert(int64_t value, const Type *type)
{
    if (type->kind == TYPE_BOOL)
        return value != 0;
    if (type->size >= 8 || type->size < 1)
        return value;
    uint64_t values = UINT64_C(1) << 8 * type->size, bits = (uint64_t)value & (values - 1);
    return (int64_t)(type->is_signed && bits >= values / 2 ? bits - values : bits);
}

static bool compare(Operator op, int order)
{
    return order < 0   ? op == OP_LT || op == OP_LE || op == OP_NE
           : order > 0 ? op == OP_GT || op == OP_GE || op == OP_NE
                       : op == OP_LE || op == OP_GE || op == OP_EQ;
}

static bool divide(Operator op, const Type *type, int64_t left, int64_t right, uint64_t *bits)
{
    int64_t least = integer_convert((int64_t)(UINT64_C(1) << (8 * type->size - 1)), type);
    if (!right || (type->is_signed && left == least && right == -1))
        return false;
    if (type->is_signed)
        *bits = (uint64_t)(op == OP_DIV ? left / right : left % right);
    else
        *bits = op == OP_DIV ? (uint64_t)left / (uint64_t)right : (uint64_t)left % (uint64_t)right;
    return true;
}

bool integer_fold(Operator op, const Type *type, int64_t left, int64_t right, int64_t *result)
{
    static const Type promoted = {.kind = TYPE_INTEGER, .is_signed = true, .size = 4};
    if (type->size < promoted.size)
        type = &promoted;
    left = integer_convert(left, type);
    right = integer_convert(right, type);
    uint64_t a = (uint64_t)left, b = (uint64_t)right, bits;
    unsigned shift = (unsigned)(b % (8 * (uint64_t)type->size));
    switch (op) {
    case OP_ADD:
        bits = a + b;
        break;
    case OP_SUB:
        bits = a - b;
        break;
    case OP_MUL:
        bits = a * b;
        break;
    case OP_DIV:
    case OP_REM:
        if (!divide(op, type, left, right, &bits))
            return false;
        break;
    case OP_SHL:
        bits = a << shift;
        break;
    case OP_SHR:
        bits = type->is_signed ? (uint64_t)(left >> shift) : a >> shift;
        break;
    case OP_AND:
        bits = a & b;
        break;
    case OP_OR:
        bits = a | b;
        break;
    case OP_XOR:
        bits = a ^ b;
        break;
    case OP_LOGICAL_AND:
    case OP_LOGICAL_OR:
        bits = op == OP_LOGICAL_AND ? a && b : a || b;
        break;
    default:
        if (!operator_compares(op))
            return false;
        bits = compare(op, type->is_signed ? (left > right) - (left < right) : (a > b) - (a < b));
    }
    *result = integer_convert((int64_t)bits, type);
    return true;
}
