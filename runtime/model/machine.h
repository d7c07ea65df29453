// What the files that run a model share.
#ifndef RUNTIME_MODEL_MACHINE_H
#define RUNTIME_MODEL_MACHINE_H

#include "runtime/model/model.h"

#include <string.h>

G_STATIC_ASSERT((int)SCALAR_ULONG == (int)NUMBER_ULONG && (int)SCALAR_DOUBLE == (int)NUMBER_DOUBLE);

enum { LARGEST_MODEL_GROUP = 1024, FENCE_LOCAL = 1, FENCE_GLOBAL = 2 };

typedef struct {
    guint8 *frame;
    unsigned next; // step
    unsigned rank; // in its group, from 0
    size_t local_id[MAX_DIMENSIONS];
    bool is_waiting, is_done;
} Item;

typedef struct Page Page;

// Local or global memory, in pages that are made when they are first touched.
typedef struct {
    RegionKind kind;
    size_t size, end; // how far it may be touched, and how far it was
    int argument;     // whose contents it starts with, or -1
    bool is_watched;  // for races
    GHashTable *pages;
    Page *last;
} Area;

typedef struct {
    Model *model;
    const Launch *launch;
    Grid grid;
    size_t group_id[MAX_DIMENSIONS];
    Area *areas; // the kernel's regions, then the arguments'
    unsigned area_count;
    size_t page_count;
    size_t unread; // bytes of local memory whose last value has not been read
    guint32 group_start, local_epoch, global_epoch; // an epoch ends at a barrier that fences it
    unsigned fences;                                // of the barrier that is being waited at
    guint64 step_limit;
    Item *item;
    const Step *step;
    ModelRun run;
} Machine;

typedef enum {
    ACCESS_READ = 0,
    ACCESS_WRITE = 1,
    ACCESS_ATOMIC = 2,
    ACCESS_BY_GROUP = 4, // an async copy
} Access;

// memory.c
void areas_open(Machine *machine, bool watches);
void areas_close(Machine *machine);
void areas_start_group(Machine *machine);
void areas_end_group(Machine *machine);
// Copies to or from `bytes`.
void machine_access(Machine *machine, guint64 pointer, void *bytes, size_t size, unsigned access);
// The argument whose buffer or image this points to, or -1.
int machine_argument(const Machine *machine, guint64 pointer);

// steps.c
void machine_fault(Machine *machine, FaultKind kind, const char *reason);
// Until the work-item ends, waits or faults.
void machine_resume(Machine *machine, Item *item);
// Returns the Relation.
unsigned machine_compare(Machine *machine, const Step *step, const Operand *a, const Operand *b,
                         unsigned lane);
// Converts, as a cast does.
void put_number(Machine *machine, const Operand *to, unsigned lane, Number value);

typedef struct {
    Machine *machine;
    const BuiltIn *built_in;
    const char *name;
    const Operand *to;
    const Step *arguments;
    unsigned count;
} Call;

struct BuiltIn {
    const char *name; // one that ends in '*' stands for all that start so
    unsigned least_arguments;
    void (*call)(const Call *call);
    Number (*of_numbers)(const Number *x);
};

// Each table ends with a row of no name.
extern const BuiltIn work_item_built_ins[], number_built_ins[];
bool built_in_waits(const BuiltIn *built_in);

static inline bool is_real(const Operand *operand)
{
    return operand->type >= SCALAR_HALF;
}

static inline bool is_signed(const Operand *operand)
{
    return operand->type % 2 == 0;
}

static inline unsigned lane_bytes(const Operand *operand)
{
    return is_real(operand) ? 2U << (operand->type - SCALAR_HALF) : 1U << operand->type / 2;
}

static inline guint8 *lane_at(const Machine *machine, const Operand *operand, unsigned lane)
{
    return machine->item->frame + operand->at +
           (operand->lanes > 1 ? lane * lane_bytes(operand) : 0);
}

#define LANE_AS(Type, at) (*(const Type *)memcpy(&(Type){0}, at, sizeof(Type)))

// An integer's value, or a float's bits.
static inline gint64 get_bits(const Machine *machine, const Operand *operand, unsigned lane)
{
    const guint8 *at = lane_at(machine, operand, lane);
    switch (operand->type) {
    case SCALAR_CHAR:
        return *at - (*at & 0x80) * 2;
    case SCALAR_UCHAR:
        return *at;
    case SCALAR_SHORT:
        return LANE_AS(gint16, at);
    case SCALAR_USHORT:
    case SCALAR_HALF:
        return LANE_AS(guint16, at);
    case SCALAR_INT:
        return LANE_AS(gint32, at);
    case SCALAR_UINT:
    case SCALAR_FLOAT:
        return LANE_AS(guint32, at);
    default:
        return LANE_AS(gint64, at);
    }
}

static inline void put_bits(const Machine *machine, const Operand *operand, unsigned lane,
                            guint64 bits)
{
    guint8 *at = lane_at(machine, operand, lane);
    if (lane_bytes(operand) == sizeof(guint32))
        memcpy(at, &(guint32){(guint32)bits}, sizeof(guint32));
    else if (lane_bytes(operand) == sizeof bits)
        memcpy(at, &bits, sizeof bits);
    else
        number_store_bits((NumberType)operand->type, bits, at);
}

static inline Number get_number(const Machine *machine, const Operand *operand, unsigned lane)
{
    if (operand->type == SCALAR_FLOAT)
        return LANE_AS(float, lane_at(machine, operand, lane));
    if (operand->type >= SCALAR_ULONG)
        return number_load((NumberType)operand->type, lane_at(machine, operand, lane));
    return (Number)get_bits(machine, operand, lane);
}

static inline const Operand *argument_of(const Call *call, unsigned index)
{
    return &call->arguments[index].a;
}

#endif
