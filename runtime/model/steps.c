// The model's interpreter: runs one work-item's instructions, called steps.
#include "runtime/model/machine.h"

#include <math.h>

void machine_fault(Machine *machine, FaultKind kind, const char *reason)
{
    const Model *model = machine->model;
    if (machine->run.fault)
        return;
    machine->run.fault = kind;
    machine->run.reason = reason;
    machine->run.line = machine->step && machine->step->point < model->point_count
                            ? model->points[machine->step->point].line
                            : 0;
}

void put_number(Machine *machine, const Operand *to, unsigned lane, Number value)
{
    NumberType type = (NumberType)to->type;
    if (type == NUMBER_FLOAT)
        memcpy(lane_at(machine, to, lane), &(float){(float)value}, sizeof(float));
    else if (is_real(to))
        number_store(type, value, lane_at(machine, to, lane));
    else if (value > -0x1p63L && value < 0x1p64L)
        put_bits(machine, to, lane, value < 0 ? (guint64)(gint64)value : (guint64)value);
    else
        put_bits(machine, to, lane, (guint64)1 << 63);
}

static void convert(Machine *machine, const Step *step)
{
    for (unsigned lane = 0; lane < step->to.lanes; lane++) {
        if (!is_real(&step->to) && !is_real(&step->a)) {
            put_bits(machine, &step->to, lane, (guint64)get_bits(machine, &step->a, lane));
            continue;
        }
        Number value = get_number(machine, &step->a, lane);
        put_number(machine, &step->to, lane, value);
        if (!is_real(&step->to) && !(fabsl(get_number(machine, &step->to, lane) - value) < 1))
            machine->run.is_doubtful = true;
    }
}

static guint64 divide(Machine *machine, const Step *step, gint64 a, gint64 b)
{
    bool overflows = is_signed(&step->to) && b == -1 &&
                     a == (lane_bytes(&step->to) == sizeof a ? G_MININT64 : G_MININT32);
    if (b == 0 || overflows) {
        machine_fault(machine, FAULT_UNDEFINED,
                      b ? "a division that overflows" : "a division by zero");
        return 0;
    }
    if (is_signed(&step->to))
        return (guint64)(step->kind == STEP_DIVIDE ? a / b : a % b);
    return step->kind == STEP_DIVIDE ? (guint64)a / (guint64)b : (guint64)a % (guint64)b;
}

static guint64 integer_result(Machine *machine, const Step *step, gint64 a, gint64 b)
{
    unsigned shift = (unsigned)b & (8 * lane_bytes(&step->to) - 1);
    switch (step->kind) {
    case STEP_ADD:
        return (guint64)a + (guint64)b;
    case STEP_SUBTRACT:
        return (guint64)a - (guint64)b;
    case STEP_MULTIPLY:
        return (guint64)a * (guint64)b;
    case STEP_SHIFT_LEFT:
        return (guint64)a << shift;
    case STEP_SHIFT_RIGHT:
        return is_signed(&step->a) ? (guint64)(a >> shift) : (guint64)a >> shift;
    case STEP_AND:
        return (guint64)(a & b);
    case STEP_XOR:
        return (guint64)(a ^ b);
    case STEP_OR:
        return (guint64)(a | b);
    default:
        return divide(machine, step, a, b);
    }
}

static double get_double(const Machine *machine, const Operand *operand, unsigned lane)
{
    return operand->type == SCALAR_FLOAT ? LANE_AS(float, lane_at(machine, operand, lane))
                                         : (double)get_number(machine, operand, lane);
}

static void calculate(Machine *machine, const Step *step)
{
    for (unsigned lane = 0; lane < step->to.lanes; lane++) {
        if (step_compares(step))
            machine_compare(machine, step, &step->a, &step->b, lane);
        if (!is_real(&step->to)) {
            guint64 bits = integer_result(machine, step, get_bits(machine, &step->a, lane),
                                          get_bits(machine, &step->b, lane));
            put_bits(machine, &step->to, lane, bits);
            machine->run.overflows |= step->to.type == SCALAR_INT && bits != (guint64)(gint32)bits;
            continue;
        }
        double a = get_double(machine, &step->a, lane);
        double b = get_double(machine, &step->b, lane);
        double result = step->kind == STEP_ADD        ? a + b
                        : step->kind == STEP_SUBTRACT ? a - b
                        : step->kind == STEP_MULTIPLY ? a * b
                                                      : a / b;
        if (step->to.type == SCALAR_FLOAT)
            memcpy(lane_at(machine, &step->to, lane), &(float){(float)result}, sizeof(float));
        else
            put_number(machine, &step->to, lane, result);
        double size = MAX(MAX(fabs(a), fabs(b)), fabs(get_double(machine, &step->to, lane)));
        if (size > machine->run.largest_float && isfinite(a) && isfinite(b) && b != 0)
            machine->run.largest_float = size;
    }
}

static void note_null_test(Machine *machine, const Operand *a, const Operand *b)
{
    guint64 first = (guint64)get_bits(machine, a, 0);
    guint64 second = (guint64)get_bits(machine, b, 0);
    int argument = first && second ? -1 : machine_argument(machine, first | second);
    if (argument >= 0 && argument < 64)
        machine->run.tested |= (guint64)1 << argument;
}

unsigned machine_compare(Machine *machine, const Step *step, const Operand *a, const Operand *b,
                         unsigned lane)
{
    Model *model = machine->model;
    size_t index = (size_t)(step - model->steps);
    unsigned seen = 0;
    double distance = 0;
    if (is_real(a) || is_real(b)) {
        double x = get_double(machine, a, lane);
        double y = get_double(machine, b, lane);
        seen = x < y    ? RELATION_LESS
               : x > y  ? RELATION_GREATER
               : x == y ? RELATION_EQUAL
                        : RELATION_UNORDERED;
        distance = x == y ? 0 : isnan(x - y) ? INFINITY : fabs(x - y);
    } else {
        gint64 x = get_bits(machine, a, lane);
        gint64 y = get_bits(machine, b, lane);
        bool is_less = is_signed(a) ? x < y : (guint64)x < (guint64)y;
        guint64 gap = is_less ? (guint64)y - (guint64)x : (guint64)x - (guint64)y;
        seen = x == y ? RELATION_EQUAL : is_less ? RELATION_LESS : RELATION_GREATER;
        seen |= gap != 1 ? 0 : is_less ? SEEN_JUST_BELOW : SEEN_JUST_ABOVE;
        distance = (double)gap;
    }
    Approach *approach = &g_array_index(model->approaches, Approach, model->approach_of[index]);
    if (!model->fresh[index] || distance < approach->distance)
        *approach =
            (Approach){get_number(machine, a, lane), get_number(machine, b, lane), distance};
    model->fresh[index] |= (guint8)seen;
    return seen % SEEN_JUST_BELOW;
}

static void compare(Machine *machine, const Step *step)
{
    if (step->a.target_size)
        note_null_test(machine, &step->a, &step->b);
    for (unsigned lane = 0; lane < step->to.lanes; lane++) {
        bool holds =
            machine_compare(machine, step, &step->a, &step->b, lane) & (unsigned)step->detail;
        put_bits(machine, &step->to, lane, holds && step->to.lanes > 1 ? G_MAXUINT64 : holds);
    }
}

static void call_built_in(Machine *machine, const Step *step)
{
    const Model *model = machine->model;
    Call call = {machine,
                 model->built_ins[step - model->steps],
                 file_model_text(model->file, (guint64)step->detail),
                 &step->to,
                 step + 1,
                 0};
    while (call.arguments[call.count].kind == STEP_ARGUMENT)
        call.count++;
    machine->item->next += call.count;
    if (call.built_in && call.count >= call.built_in->least_arguments) {
        call.built_in->call(&call);
        return;
    }
    machine->run.is_approximate = true;
    memset(machine->item->frame + step->to.at, 0, step->to.size);
}

static void access_memory(Machine *machine, const Step *step)
{
    const Operand *value = step->kind == STEP_LOAD ? &step->to : &step->b;
    guint64 pointer = (guint64)get_bits(machine, &step->a, 0) + (guint64)step->detail;
    if (value->lanes && pointer & (value->size - 1) && !machine->run.fault)
        machine->run.is_misaligned = true;
    machine_access(machine, pointer, machine->item->frame + value->at, value->size,
                   step->kind == STEP_LOAD ? ACCESS_READ : ACCESS_WRITE);
}

static guint8 iterations_bit(gint64 count)
{
    return (guint8)(1U << (count < 4 ? (unsigned)count : count < 16 ? 4 : count < 64 ? 5 : 6));
}

static void take_step(Machine *machine, Item *item, const Step *step)
{
    guint8 *to = item->frame + step->to.at;
    guint8 *fresh = &machine->model->fresh[item->next++];
    switch (step->kind) {
    case STEP_POINT:
        *fresh = 1;
        break;
    case STEP_SET:
        put_bits(machine, &step->to, 0, (guint64)step->detail);
        break;
    case STEP_UNKNOWN:
    case STEP_CLEAR:
        machine->run.is_approximate |= step->kind == STEP_UNKNOWN;
        memset(to, 0, step->to.size);
        break;
    case STEP_COPY:
        memmove(to, item->frame + step->a.at, MIN(step->to.size, step->a.size));
        break;
    case STEP_CONVERT:
        convert(machine, step);
        break;
    case STEP_COMPARE:
        compare(machine, step);
        break;
    case STEP_INDEX:
        put_bits(machine, &step->to, 0,
                 (guint64)get_bits(machine, &step->a, 0) +
                     (guint64)get_bits(machine, &step->b, 0) * (guint64)step->detail);
        break;
    case STEP_LOAD:
    case STEP_STORE:
        access_memory(machine, step);
        break;
    case STEP_CALL:
        put_bits(machine, &step->to, 0, item->next);
        item->next = (unsigned)step->detail;
        break;
    case STEP_JUMP:
    case STEP_BRANCH:
        if (step->kind == STEP_JUMP || !get_bits(machine, &step->a, 0))
            item->next = (unsigned)step->detail;
        break;
    case STEP_RETURN:
        item->next = (unsigned)get_bits(machine, &step->a, 0);
        break;
    case STEP_LOOP_END:
        *fresh |= iterations_bit(get_bits(machine, &step->a, 0));
        break;
    case STEP_BUILT_IN:
        call_built_in(machine, step);
        break;
    case STEP_STOP:
        item->is_done = true;
        break;
    default:
        calculate(machine, step);
    }
}

void machine_resume(Machine *machine, Item *item)
{
    machine->item = item;
    item->is_waiting = false;
    while (!item->is_done && !item->is_waiting && !machine->run.fault) {
        machine->step = &machine->model->steps[item->next];
        take_step(machine, item, machine->step);
        if (++machine->run.steps > machine->step_limit)
            machine_fault(machine, FAULT_TOO_LONG, "it takes too many steps");
    }
}
