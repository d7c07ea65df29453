// Carries a result from one process to a fork of it, as bytes.
#ifndef PASSES_WIRE_H
#define PASSES_WIRE_H

#include "passes/passes.h"

void result_encode(RewriteResult *result, GByteArray *bytes);
RewriteResult *result_decode(GByteArray *bytes);

#endif
