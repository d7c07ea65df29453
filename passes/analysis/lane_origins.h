// Follows one lane of a vector, or one field of a struct, back to the scalars that made it.
#ifndef PASSES_ANALYSIS_LANE_ORIGINS_H
#define PASSES_ANALYSIS_LANE_ORIGINS_H

#include "passes/front/unit.h"

// Whether a value, or an object's address, is known to differ between work-items.
typedef bool (*DiffersTest)(const Node *node, const void *data);

// Whether all that gives this lane or field of a private variable its value differs.
bool lane_or_field_differs(const Node *object, DiffersTest differs, const void *data);

#endif
