// Lowers each kernel of a file to the code of common/model.h.
#ifndef PASSES_MODEL_MODEL_H
#define PASSES_MODEL_MODEL_H

#include "passes/passes.h"

// Appends the model, or nothing if the text does not parse.
void model_file(const RewriteRequest *request, bool fast, GByteArray *bytes);

#endif
