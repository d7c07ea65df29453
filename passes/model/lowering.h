// What the files that lower a kernel share.
#ifndef PASSES_MODEL_LOWERING_H
#define PASSES_MODEL_LOWERING_H

#include "common/model.h"
#include "passes/front/unit.h"

enum { MOST_LANES = 16 };

typedef struct {
    Unit *unit;
    GArray *tables[TABLE_COUNT];
    GHashTable *texts;       // the offset of each text
    GHashTable *line_starts; // for each Source, a GArray of offsets
} Tables;

// Where an object is: in the frame, or at an offset from a pointer.
typedef struct {
    const Type *type;
    bool in_frame;
    Operand base;        // the whole variable, or the pointer
    guint32 offset;      // in bytes
    unsigned lane_count; // 0 unless several lanes are selected
    guint8 lanes[MOST_LANES];
} Location;

typedef struct {
    Decl *decl;
    unsigned label;
    Operand link, result;
} Callee;

typedef struct {
    Tables *file;
    Arena *arena;
    GArray *steps, *points, *regions;
    GArray *literals;       // of Step
    GArray *labels;         // of unsigned: the step that each marks
    GHashTable *known;      // the Location of each variable, and the Callee of each function
    GHashTable *targets;    // the first label of each loop, switch, case and written label
    GHashTable *numbers;    // the Operand of each literal, and of each pointer into the frame
    GHashTable *shapes;     // for each variable, the hash of how it is defined
    GHashTable *shape_uses; // how many of this function's variables have each such hash
    GPtrArray *callees;     // in the order that they were met
    GPtrArray *constants;   // of Decl: the variables in constant memory
    const Callee *current;
    guint64 frame_bytes;
    guint32 point;
} Lowering;

// tables.c
guint32 tables_text(Tables *tables, const char *text);
guint32 tables_line(Tables *tables, Span span);
guint64 hash_number(guint64 hash, guint64 number);
guint64 hash_text(guint64 hash, const char *text);
// Whether a word of the text is one of clrewrite's own names.
bool mentions_generated_name(Span span);
bool lies_in_generated_branch(const Directive *branch);

// operands.c
guint32 size_of(const Type *type);
Operand new_operand(Lowering *lowering, const Type *type);
Operand new_scalar(Lowering *lowering, ScalarType type);
Operand literal(Lowering *lowering, ScalarType type, guint64 bits);
// Returns `to`.
Operand emit(Lowering *lowering, StepKind kind, Operand to, Operand a, Operand b, gint64 detail);
#define NO_OPERAND ((Operand){0})
Operand emit_unknown(Lowering *lowering, const Type *type);
unsigned new_labels(Lowering *lowering, unsigned count);
void place_label(Lowering *lowering, unsigned label);
// Unless the condition holds; always, if that is NO_OPERAND.
void emit_jump(Lowering *lowering, Operand condition, unsigned label);
Operand converted(Lowering *lowering, Operand value, const Type *type);
Location location_of_value(Operand value, const Type *type);
Location variable_location(Lowering *lowering, Decl *variable);
Operand address_of(Lowering *lowering, const Location *location, const Type *pointer);
Operand load_from(Lowering *lowering, const Location *location);
void store_to(Lowering *lowering, const Location *location, Operand value);

// objects.c
Location lower_object(Lowering *lowering, const Node *node);
void lower_initialiser(Lowering *lowering, Location location, const Node *value);

// expressions.c
Operand lower_value(Lowering *lowering, const Node *node);
Operand lower_condition(Lowering *lowering, const Node *node);
Callee *callee_of(Lowering *lowering, Decl *function);

// statements.c
void lower_function(Lowering *lowering, const Callee *callee);

// points.c: emits the step, and makes it the current point. Returns its number.
gint32 mark_point(Lowering *lowering, const Node *node, gint32 chooser);

// branches.c
void list_macro_branches(Tables *tables);

#endif
