// A kernel with loops over any type of element.
#include "testsuite/fuzz/generator/elements.h"
#include "testsuite/fuzz/generator/names.h"
#include "testsuite/fuzz/host/layout.h"

#include <string.h>

enum { RESULT_INDEX = 1700 }; // beyond what loops touch

// Where the work-items' stretches start.
typedef enum { APART, ROWS_OF_N, RECORDS, COLUMNS } Layout;

static void choose_elements(Work *work)
{
    static const Element narrow[] = {{"uchar", "uint", .size = 1}, {"short", "uint", .size = 2}};
    Draft *draft = work->draft;
    const Element *element = random_element(draft);
    work->value = element->value;
    work->is_real = element->trait != 0;
    for (StreamId id = 0; id < STREAM_COUNT; id++)
        work->elements[id] = element;
    if (!element->is_vector && chance(draft, 20))
        work->elements[STREAM_KEY] = &PICK(draft, narrow);
    if (!element->is_vector && !draft->family->has_macro_traps && chance(draft, 10)) {
        work->elements[STREAM_IN] = &PICK(draft, narrow);
        draft->sample->may_alias = draft->sample->drops_restrict = false;
    }
    // Any buffer may start at a multiple of this, which suits the narrow ones too.
    draft->sample->element_size = MAX(element->size, 2);
    draft->sample->number_trait = element->trait;
    if (element->fields)
        define(draft, "typedef struct { %s } Item@;", element->fields);
}

static void open_element_kernel(Work *work, Layout layout, bool has_restrict)
{
    static const char *const buffers[] = {"in", "key", "out"};
    static const char *const pointers[] = {"src", "table", "dst"};
    static const char *const spacings[] = {"id * pitch", "`id$get_global_id(0)` * n",
                                           "id * `16$64$130`", "id"};
    Draft *draft = work->draft;
    Stream parameters[STREAM_COUNT];
    for (StreamId id = 0; id < STREAM_COUNT; id++) {
        const Element *element = work->elements[id];
        const char *space = "__global";
        if (id == STREAM_KEY && element->size <= 4 && !element->fields && chance(draft, 30))
            space = "__constant";
        else if (id == STREAM_KEY || (id == STREAM_IN && !draft->family->has_macro_traps))
            space = text(draft, "__global` const$ const$`");
        parameters[id].type =
            text(draft, "%s %s", space, element->scalar ? element->scalar : "Item@");
        const char *type = element->fields ? text(draft, "%s Item@", space) : parameters[id].type;
        work->streams[id] = (Stream){type, pointers[id], NULL};
    }
    open_kernel(draft, parameters, has_restrict);
    const char *spacing = text(draft, "%s", spacings[layout]);
    for (StreamId id = 0; id < STREAM_COUNT; id++) {
        Stream *stream = &work->streams[id];
        const char *buffer = strcmp(stream->type, parameters[id].type) == 0
                                 ? buffers[id]
                                 : text(draft, "((%s *)%s)", stream->type, buffers[id]);
        const char *shift = id == STREAM_OUT ? "b" : "a";
        bool is_shared = id == STREAM_KEY && chance(draft, 40);
        declare_stream(draft, stream, buffer,
                       is_shared ? shift : text(draft, "%s + %s", spacing, shift), false);
    }
}

static const char *random_data(Work *work, StreamId id, int stretches)
{
    const Element *element = work->elements[id];
    int numbers = element->fields && element->scalar ? element->members : 1;
    return text(work->draft, "random(%d * pitch)", stretches * numbers);
}

// Stretches that are not APART may overlap, so one work-item runs, and its id is an offset.
static void add_element_launch(Work *work, Layout layout, const char *length, bool aliases)
{
    Draft *draft = work->draft;
    int items = layout != APART ? 1 : draft->family->is_staged ? 3 : 2;
    int offset = between(draft, 0, 1);
    int a = MARGIN + (chance(draft, 40) ? 0 : between(draft, 0, 15));
    int b = a + (chance(draft, 40) ? 0 : between(draft, -4, 8));
    int stretches = items + offset;
    add_launch(draft,
               "global = %d\nlocal = %d\nglobal.offset = %d\nn = %s\npitch = %d`$$ + 5`\n"
               "a = %d\nb = %d\nstride = `-4$-1$0$1$2$3`\nin = %s\nkey = %s\nout = %s\n"
               "totals = random(%d)\n",
               items, items, offset, length, PITCH, a, b, random_data(work, STREAM_IN, stretches),
               random_data(work, STREAM_KEY, stretches),
               aliases ? "same(in)" : random_data(work, STREAM_OUT, stretches), stretches);
}

static void write_piece(Work work)
{
    Draft *draft = work.draft;
    open_redirected_block(draft, work.streams);
    if (chance(draft, 10))
        write_constant_nest(&work);
    else
        write_element_loop(&work);
    line(draft, "}");
}

void write_element_kernel(Draft *draft)
{
    Work work = {.draft = draft, .is_plain = chance(draft, 70)};
    Layout layout =
        draft->family->is_staged || chance(draft, 45) ? APART : (Layout)between(draft, 1, COLUMNS);
    bool has_restrict = choose_restrict(draft);
    draft->sample->may_be_odd = !draft->family->is_padded;
    choose_elements(&work);
    open_element_kernel(&work, layout, has_restrict);
    write_collisions(draft);
    line(draft, "%s acc = (%s)1;", work.value, work.value);
    line(draft, "uint pace = stride;");
    write_piece(work);
    if (!draft->family->has_macro_traps && chance(draft, 10))
        write_piece(work);
    line(draft, "%s", store(&work, (Cell){STREAM_OUT, text(draft, "%d", RESULT_INDEX), 0}, "acc"));
    if (!work.is_real && !work.elements[STREAM_OUT]->is_vector)
        line(draft, "h += acc;");
    line(draft, "*sums ^= h + pace;");
    line(draft, KERNEL_END);
    add_element_launch(&work, layout, text(draft, "`32$33$64$67$130`"), false);
    add_element_launch(&work, layout, text(draft, "`0$1$2$3$7$9$17`"), false);
    if (draft->sample->may_alias)
        add_element_launch(&work, layout, text(draft, "`12$20$37`"), true);
}
