// The rules that only warn, and what they share.
#ifndef PASSES_RULES_RULES_H
#define PASSES_RULES_RULES_H

#include "passes/group/survey.h"
#include "passes/pass.h"

// These read the rehearsals of one kernel, or of a helper that nothing calls.
void check_alignment(Pass *pass, Survey *survey);
void check_barriers(Pass *pass, Survey *survey);
void check_races(Pass *pass, Survey *survey);
void check_unset_reads(Pass *pass, Survey *survey);
void check_bounds(Pass *pass, Survey *survey);

void check_punning(Pass *pass);
void explain_speed(Pass *pass, Decl *kernel);

// A finding if `is_sure`, and otherwise a remark that says so. Notes the kernel's call, if any.
void report_fault(Pass *pass, Moment at, const char *rule, bool is_sure, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

// Whether no premise may be what keeps an index in its place, as `id < count` or a loop's test may.
bool premises_ignore_index(const Premise *premises);
// Whether no premise may be what keeps a loop's first iteration away.
bool premises_ignore_iteration(const Premise *premises);

// "work-item 3" or "work-item (3, 1)"
const char *item_name(Arena *arena, Shape shape, int item);
// "64" or "16 x 16"
const char *shape_name(Arena *arena, Shape shape);
// "'tile[2][5]'", or "an element of 'tile'" if the address is not known.
const char *element_name(Arena *arena, Number address);

#endif
