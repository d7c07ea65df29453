#include "testsuite/fuzz/generator/names.h"

typedef enum { COLLIDE_NOTHING, COLLIDE_MACROS, COLLIDE_DECLARATIONS, COLLIDE_RESTRICT } Collision;

// A -D option reaches the whole file, so the batch decides, and not the kernel's own dice.
static unsigned batch_number(const Draft *draft)
{
    unsigned batch = draft->number / BATCH_SIZE;
    return batch + batch / FAMILY_PERIOD;
}

static Collision collision_of(const Draft *draft)
{
    if (!draft->family->has_collisions)
        return COLLIDE_NOTHING;
    Collision collision = COLLIDE_MACROS + batch_number(draft) % 3;
    bool has_restrict = draft->family->kind != KIND_COPIES;
    return collision == COLLIDE_RESTRICT && !has_restrict ? COLLIDE_DECLARATIONS : collision;
}

bool choose_restrict(Draft *draft)
{
    Sample *sample = draft->sample;
    sample->drops_restrict = collision_of(draft) == COLLIDE_RESTRICT;
    if (sample->drops_restrict)
        g_string_append(sample->other_macros, " -Drestrict=");
    sample->may_alias =
        chance(draft, sample->drops_restrict || draft->family->has_macro_traps ? 40 : 88);
    return !sample->may_alias;
}

void write_collisions(Draft *draft)
{
    static const char *const macros[] = {"lo",  "s0", "select", "hi",     "even", "s3",
                                         "odd", "s1", "any",    "unroll", "s3210"};
    Collision collision = collision_of(draft);
    if (collision == COLLIDE_MACROS) {
        const char *name = macros[batch_number(draft) / 3 % G_N_ELEMENTS(macros)];
        g_string_append_printf(draft->sample->common_options, " -D%s=16", name);
        line(draft, "h += %s;", name);
    } else if (collision == COLLIDE_DECLARATIONS) {
        const char *name = text(draft, "`abs$abs$max$clamp$select$all$abs_diff$upsample$rotate$"
                                       "vload4$get_work_dim$lo$s0`");
        line(draft, "int %s = n & 3;", name);
        line(draft, "h += %s;", name);
        if (chance(draft, 40))
            line(draft, "typedef `short$float` `uint4$uint2$long2$ulong2$ptrdiff_t$uintptr_t`;");
    }
}

void write_vanishing(Draft *draft, const char *operand, const char *statement)
{
    const char *name = fresh_name(draft, "HOOK@_");
    const char *condition = known_condition(draft, false);
    define(draft, "%s\n#define %s(it) %s\n#else\n#define %s(it)`$$ (void)0`\n#endif", condition,
           name, statement, name);
    line(draft, "%s(%s);", name, operand);
}

void open_redirected_block(Draft *draft, Stream streams[STREAM_COUNT])
{
    if (!draft->family->has_macro_traps || chance(draft, 40)) {
        line(draft, "{");
        return;
    }
    bool moves_output = chance(draft, 60);
    Stream *moved = &streams[moves_output ? STREAM_OUT : STREAM_IN];
    const char *near =
        text(draft, "%s %s", start_of(draft, &streams[STREAM_OUT - (moved - streams)]),
             moves_output ? "+ `1$1$3$8`" : "- `1$1$3$8`");
    line(draft, "%s *chosen = %s;", moved->type, start_of(draft, moved));
    *moved = (Stream){moved->type, "chosen", NULL};
    line(draft, "{");
    switch (between(draft, 0, 2)) {
    case 0:
        write_vanishing(draft, "chosen", text(draft, "it = %s", near));
        break;
    case 1:
        line(draft, "%s *spare_buffer = %s;", moved->type, near);
        moved->pointer = varying_macro(draft, "chosen", "spare_buffer");
        break;
    default:
        line(draft, "%s\n%s *chosen = %s;\n#endif", known_condition(draft, false), moved->type,
             near);
    }
}
