#include "passes/paths/memory.h"

#include "passes/analysis/effects.h"
#include "passes/config/configurable.h"

enum { CELL_LIMIT = 128 };

typedef struct Cell {
    int64_t offset;
    const Type *type;
    Value value;
    const struct Cell *next;
} Cell;

// Immutable: all that is known of one root.
typedef struct {
    const Cell *cells;
    Fill fill;   // what is not in a cell
    int version; // of what is not in a cell
} Contents;

typedef struct {
    const Symbol *root;
    const Contents *contents;
} Change;

void memory_init(Machine *machine)
{
    Arena *arena = machine->symbols->arena;
    machine->memory = arena_pointer_map(arena);
    machine->trail = arena_array(arena, sizeof(Change));
}

GArray *memory_new_changes(void)
{
    return g_array_new(false, false, sizeof(Change));
}

Value memory_address_of(Machine *machine, const Decl *variable)
{
    return value_symbol(machine->symbols, SYMBOL_ADDRESS, variable, NULL, NULL, NULL);
}

static const Contents *contents_of(const Machine *machine, const Symbol *root)
{
    return g_hash_table_lookup(machine->memory, root);
}

static void set_contents(Machine *machine, const Symbol *root, Contents contents)
{
    Change change = {root, contents_of(machine, root)};
    g_array_append_val(machine->trail, change);
    Contents *kept = ARENA_NEW(machine->symbols->arena, Contents);
    *kept = contents;
    g_hash_table_insert(machine->memory, (void *)root, kept);
}

static bool keeps_values(const Symbol *root)
{
    const Type *type = ((const Decl *)root->key)->type;
    if (root->kind == SYMBOL_TARGET)
        type = type->element;
    return type->space != SPACE_GLOBAL && type->space != SPACE_LOCAL &&
           type->space != SPACE_CONSTANT && !type->is_volatile;
}

static bool constant_offset(Machine *machine, Value address, const Symbol *root, int64_t *offset)
{
    if (address->count == 1) {
        *offset = address->low;
        return true;
    }
    Symbols *symbols = machine->symbols;
    Value rest = value_add(symbols, address, linear_atom(symbols->arena, &root->atom), -1);
    return constraints_constant(symbols, machine->constraints, rest, offset);
}

static bool is_fixed(const Decl *variable)
{
    return !variable->is_assigned && !variable->is_address_taken && !variable->type->is_volatile;
}

// The initialiser of a variable, if it would give the same value wherever the variable is seen.
static const Node *timeless_initialiser(const Decl *variable)
{
    Node *initialiser = variable->definition ? variable->definition->kids[0] : NULL;
    if (!initialiser || !is_fixed(variable) || !node_is_pure(initialiser))
        return NULL;
    FOR_EACH_NODE (each, initialiser) {
        const Decl *read = each->kind == NODE_LOAD ? node_variable(each) : NULL;
        if (each->kind == NODE_LOAD && (!read || read == variable || !is_fixed(read)))
            return NULL;
    }
    return node_effects(initialiser).reads == 0 ? initialiser : NULL;
}

// A variable that was set before the machine started, or NULL.
static Value initial_value(Machine *machine, const Symbol *root, const Type *type)
{
    const Decl *variable = root->key;
    if (root->kind != SYMBOL_ADDRESS || variable->type->kind != type->kind)
        return NULL;
    if (variable->has_value && machine->opens_macros && constant_may_change(variable))
        return machine_open_number(machine, variable, variable->value);
    if (variable->has_value)
        return value_constant(machine->symbols, variable->value);
    if (!keeps_values(root))
        return NULL;
    const Node *initialiser = timeless_initialiser(variable);
    if (initialiser && machine->call_depth < 100) {
        machine->call_depth++;
        Value value = machine_evaluate(machine, initialiser);
        machine->call_depth--;
        memory_store(machine, memory_address_of(machine, variable), type, value);
        return value;
    }
    if (type->kind == TYPE_POINTER)
        return value_symbol(machine->symbols, SYMBOL_TARGET, variable, NULL, NULL, NULL);
    return NULL;
}

Value memory_load(Machine *machine, Value address, const Type *type)
{
    Symbols *symbols = machine->symbols;
    const Symbol *root = value_root(address);
    if (!root || type->is_volatile)
        return value_fresh(symbols, type);
    const Contents *contents = contents_of(machine, root);
    Value initial = contents ? NULL : initial_value(machine, root, type);
    if (initial)
        return initial;
    int64_t offset;
    if (contents && keeps_values(root)) {
        if (!constant_offset(machine, address, root, &offset))
            return value_fresh(symbols, type);
        for (const Cell *cell = contents->cells; cell; cell = cell->next) {
            bool is_same = cell->type->size == type->size && cell->type->kind == type->kind;
            if (cell->offset == offset && is_same)
                return cell->value;
        }
        if (contents->fill == FILL_ZERO)
            return value_constant(symbols, 0);
        if (contents->fill == FILL_UNSET && type->kind == TYPE_EVENT)
            return value_constant(symbols, EVENT_UNSET);
    }
    Value version = value_constant(symbols, contents ? contents->version : 0);
    return value_symbol(symbols, SYMBOL_DATA, GSIZE_TO_POINTER(type->size * 16 + type->kind),
                        address, version, type);
}

void memory_fill(Machine *machine, Value address, Fill fill)
{
    const Symbol *root = value_root(address);
    if (root)
        set_contents(machine, root, (Contents){NULL, fill, ++machine->versions});
}

static const Cell *push_cell(Machine *machine, Cell cell, const Cell *next)
{
    Cell *kept = ARENA_NEW(machine->symbols->arena, Cell);
    *kept = cell;
    kept->next = next;
    return kept;
}

void memory_store(Machine *machine, Value address, const Type *type, Value value)
{
    const Symbol *root = value_root(address);
    int64_t offset;
    if (!root || !keeps_values(root) || !constant_offset(machine, address, root, &offset)) {
        memory_fill(machine, address, FILL_UNKNOWN);
        return;
    }
    const Contents *old = contents_of(machine, root);
    Contents contents = old ? *old : (Contents){0};
    bool is_aggregate = type->kind == TYPE_RECORD || type->kind == TYPE_VECTOR;
    const Cell *cells = NULL;
    int count = 0;
    for (const Cell *cell = contents.cells; cell; cell = cell->next, count++) {
        if (cell->offset >= offset + type->size || offset >= cell->offset + cell->type->size)
            cells = push_cell(machine, *cell, cells);
        else if (cell->type->size != type->size)
            is_aggregate = true;
    }
    if (count >= CELL_LIMIT)
        cells = NULL;
    if (is_aggregate || count >= CELL_LIMIT)
        contents = (Contents){NULL, FILL_UNKNOWN, ++machine->versions};
    contents.cells = push_cell(machine, (Cell){offset, type, value, NULL}, cells);
    machine->steps += count / 4;
    set_contents(machine, root, contents);
}

bool memory_holds_event(Machine *machine, int64_t event)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, machine->memory);
    for (void *contents; g_hash_table_iter_next(&each, NULL, &contents);)
        for (const Cell *cell = contents ? ((Contents *)contents)->cells : NULL; cell;
             cell = cell->next)
            if (cell->type->kind == TYPE_EVENT && cell->value->count == 0 &&
                cell->value->low == event)
                return true;
    return false;
}

unsigned memory_mark(const Machine *machine)
{
    return machine->trail->len;
}

void memory_undo(Machine *machine, unsigned mark, GArray *changes)
{
    for (unsigned i = machine->trail->len; i > mark; i--) {
        Change old = g_array_index(machine->trail, Change, i - 1);
        Change change = {old.root, contents_of(machine, old.root)};
        if (changes)
            g_array_append_val(changes, change);
        g_hash_table_insert(machine->memory, (void *)old.root, (void *)old.contents);
    }
    g_array_set_size(machine->trail, mark);
}

// The root of the one pointer that these contents are, or NULL.
static const Symbol *pointer_root(const Contents *contents)
{
    const Cell *cell = contents ? contents->cells : NULL;
    return cell && !cell->next && cell->type->kind == TYPE_POINTER ? value_root(cell->value) : NULL;
}

void memory_forget(Machine *machine, const GArray *changes)
{
    Symbols *symbols = machine->symbols;
    for (unsigned i = 0; i < changes->len; i++) {
        Change change = g_array_index(changes, Change, i);
        const Contents *old = contents_of(machine, change.root);
        const Symbol *target = pointer_root(change.contents);
        Value address = linear_atom(symbols->arena, &change.root->atom);
        memory_fill(machine, address, FILL_UNKNOWN);
        if (target && (!old || pointer_root(old) == target)) {
            const Cell *cell = change.contents->cells;
            Value somewhere = value_add(symbols, linear_atom(symbols->arena, &target->atom),
                                        value_fresh(symbols, NULL), 1);
            memory_store(machine, value_offset(symbols, address, cell->offset), cell->type,
                         somewhere);
        }
    }
}
