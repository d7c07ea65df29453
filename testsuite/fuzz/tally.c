// Prints what became of the kernels.
#include "testsuite/fuzz/batch.h"

#include <stdio.h>

static void print_share(const char *what, int part, int whole, const char *of)
{
    printf("%-28s %6d  %3.0f%% of %d %s\n", what, part, whole ? 100.0 * part / whole : 0, whole,
           of);
}

void print_tally(const gint *marks)
{
    int plain = marks[MARK_BYTES] + marks[MARK_ELEMENTS];
    int copies = marks[MARK_COPIES];
    int all = plain + copies;
    print_share("changed", marks[MARK_CHANGED], all, "kernels");
    print_share("repaired by insert-waits", marks[PASS_INSERT_WAITS], marks[MARK_DAMAGED],
                "damaged");
    print_share("left with a warning", marks[MARK_ONLY_WARNED], marks[MARK_DAMAGED], "damaged");
    for (PassId pass = PASS_MERGE_EVENTS; pass < PASS_REGROUP; pass++) {
        g_autofree char *what = g_strconcat("changed by ", pass_name(pass), NULL);
        if (pass < PASS_WIDEN_LOADS)
            print_share(what, marks[pass], copies, "with copies");
        else
            print_share(what, marks[pass], plain, "without copies");
    }
    for (int mark = MARK_STEP_16; mark <= MARK_STEP_128; mark++) {
        g_autofree char *what =
            g_strdup_printf("with steps of %d bytes", 16 << (mark - MARK_STEP_16));
        print_share(what, marks[mark], plain, "without copies");
    }
    print_share("seen to take a fast path", marks[MARK_WIDER], plain, "without copies");
    print_share("built with other macros too", marks[MARK_OTHER_MACROS], all, "kernels");
    print_share("run on Oclgrind", marks[MARK_OCLGRIND], all, "kernels");
    print_share("run on the CPU device", marks[MARK_DEVICE], marks[MARK_CHANGED], "changed");
    print_share("run natively, traced", marks[MARK_NATIVE], all, "kernels");
    print_share("run big-endian, traced", marks[MARK_BIG_ENDIAN], all, "kernels");
    print_share("faults", marks[MARK_FAULT], all, "kernels");
}
