// Recognises a kernel that gives each row to one group. Such a kernel walks the row by local
// ids, and compares its global id with a size only because every kernel of its project does.
#ifndef PASSES_RULES_ONE_GROUP_H
#define PASSES_RULES_ONE_GROUP_H

#include "passes/group/rehearsal.h"

// Whether the kernel asks which row it is in, and only compares its global and group ids in the
// dimensions in which `shape` is wide.
bool has_one_group_a_row(Decl *kernel, Shape shape);

#endif
