// The faults that the path machine finds in a kernel's events.
#include "passes/paths/events.h"

#include "testsuite/analyses/suites.h"

enum { NO_FAULT = -1 };

static const struct {
    const char *body;
    int fault;         // a FaultKind, in the launches that are surely meant
    int in_any_launch; // and with wrapping, offsets and smaller groups
} cases[] = {
    {"e = COPY(0); WAIT; USE;", NO_FAULT, NO_FAULT},
    {"e = COPY(0); USE; WAIT;", FAULT_USE, FAULT_USE},
    {"e = COPY(0); in[99] = tile[40]; WAIT;", NO_FAULT, NO_FAULT},
    {"e = COPY(0); if (n) return; WAIT;", FAULT_EXIT, FAULT_EXIT},
    {"e = COPY(0); wait_group_events(2, &e);", FAULT_WAIT_COUNT, FAULT_WAIT_COUNT},
    {"e = COPY(e); WAIT;", FAULT_UNSET, FAULT_UNSET},
    {"e = (event_t)0; if (n) e = COPY(e); WAIT;", FAULT_ZERO, FAULT_ZERO},
    {"e = COPY(0); WAIT; WAIT;", FAULT_RELEASED, FAULT_RELEASED},
    {"tile[get_local_id(0)] = 1; e = COPY(0); WAIT;", FAULT_BARRIER, FAULT_BARRIER},
    {"e = async_work_group_copy(tile, in, 65, 0); WAIT;", FAULT_OVERRUN, FAULT_OVERRUN},
    {"if (n > 3) e = COPY(0); if (n >= 4) WAIT;", NO_FAULT, NO_FAULT},
    {"for (uint i = 0; i < n; i++) { e = COPY(0); WAIT; }", NO_FAULT, NO_FAULT},
    // Constants wrap, shift and compare as their types do.
    {"e = COPY(0); if (-1 > 0u && (1u << 33) == 2 && -1u / 2 > 9) WAIT;", NO_FAULT, NO_FAULT},
    {"e = COPY(0); if (n + 1 > n) WAIT;", NO_FAULT, FAULT_EXIT},
    {"e = COPY(0); if ((ulong)n - 1 < n) WAIT;", NO_FAULT, FAULT_EXIT},
    {"ulong m = *(__global ulong *)in; e = COPY(0); if (m + 1 > m) WAIT;", NO_FAULT, FAULT_EXIT},
    {"e = COPY(0); if (get_local_size(0) == 32) WAIT;", NO_FAULT, FAULT_EXIT},
    {"e = COPY(0); if (get_global_id(0) - get_local_id(0) == get_group_id(0) * 32) WAIT;", NO_FAULT,
     FAULT_EXIT},
};

static int only_fault(Decl *kernel, unsigned scope)
{
    const EventStates *states = function_event_states(kernel, scope);
    ck_assert(states->is_complete);
    ck_assert_uint_le(states->faults->len, 1);
    return states->faults->len ? (int)((const Fault *)states->faults->pdata[0])->kind : NO_FAULT;
}

START_TEST(faults)
{
    g_autofree char *text =
        g_strdup_printf("#define COPY(joined) async_work_group_copy(tile, in, 32, joined)\n"
                        "#define WAIT wait_group_events(1, &e)\n"
                        "#define USE in[99] = tile[get_local_id(0)]\n"
                        "__kernel __attribute__((reqd_work_group_size(32, 1, 1)))\n"
                        "void k(__global int *in, uint n) { __local int tile[64]; event_t e; %s }",
                        cases[_i].body);
    g_autoptr(Unit) unit = parsed(text);
    ck_assert_int_eq(only_fault(last_function(unit), 0), cases[_i].fault);
    ck_assert_int_eq(only_fault(last_function(unit), ANY_LAUNCH), cases[_i].in_any_launch);
}

START_TEST(lost_events_are_no_fault)
{
    g_autoptr(Unit) unit =
        parsed("void unseen(event_t *e);\n"
               "__kernel void k(__global int *in, __local int *tile) {\n"
               "event_t e = async_work_group_copy(tile, in, 32, 0); unseen(&e); }");
    const EventStates *states = function_event_states(last_function(unit), 0);
    ck_assert(states->lost && !states->is_complete && states->faults->len == 0);
}

void add_event_tests(TCase *tests)
{
    tcase_add_loop_test(tests, faults, 0, G_N_ELEMENTS(cases));
    tcase_add_test(tests, lost_events_are_no_fault);
}
