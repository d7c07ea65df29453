// --dump: prints what the analyses know of each function, for those who work on them.
#ifndef PASSES_DUMP_H
#define PASSES_DUMP_H

#include "passes/pass.h"

GString *dump_unit(Pass *pass, Dump what);

#endif
