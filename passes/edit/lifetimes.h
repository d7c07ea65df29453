// Whether braces round some statements would end the life of something that later code needs.
#ifndef PASSES_EDIT_LIFETIMES_H
#define PASSES_EDIT_LIFETIMES_H

#include "passes/front/unit.h"

// Whether it makes an array or struct literal that lives on after it, to the end of the block.
bool statement_has_unnamed_object(const Node *statement);
// Whether later code may, in any configuration, name or point to what the statements declare.
bool declarations_outlive(Node *const *statements, int count);

#endif
