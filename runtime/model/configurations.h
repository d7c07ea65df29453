// Finds the #if branches in which two versions of a file differ, and proposes -D and -U options
// that might select them.
#ifndef RUNTIME_MODEL_CONFIGURATIONS_H
#define RUNTIME_MODEL_CONFIGURATIONS_H

#include "runtime/model/model.h"

// Whether `other` has a branch under the same conditions, and if `with_text`, of the same text.
bool branch_has_twin(const MacroBranch *branch, const FileModel *other, bool with_text);
// Whether `other` has no branch of the same text under the same conditions. Never true of a branch
// that is empty, that clrewrite generated, or that no macro can select.
bool branch_is_changed(const FileModel *file, const MacroBranch *branch, const FileModel *other);
// Whether its conditions are not `other`'s, though they are about a macro that `other` tests too.
bool branch_has_new_condition(const FileModel *file, const MacroBranch *branch,
                              const FileModel *other);

// The same branch in another reading of the file; or NULL.
const MacroBranch *branch_counterpart(const FileModel *file, const MacroBranch *branch,
                                      const FileModel *reading);
// The outermost skipped branch that it is, or lies in; NULL if it is read.
const MacroBranch *branch_obstacle(const FileModel *file, const MacroBranch *branch);

// Those that its conditions test, its own first.
char **branch_macros(const FileModel *file, const MacroBranch *branch);
// Strings of -D and -U options, likeliest first.
char **branch_selections(const FileModel *file, const MacroBranch *branch);

#endif
