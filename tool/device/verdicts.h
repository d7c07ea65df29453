// The report of a verification, as text, JSON or JUnit.
#ifndef TOOL_DEVICE_VERDICTS_H
#define TOOL_DEVICE_VERDICTS_H

#include "tool/device/pair.h"

bool site_is_rewritten(const Site *site);

// Each kernel's verdict, with the evidence for a bad one.
void print_kernel_verdicts(const Workbench *bench, const Verification *verification);
json_t *kernel_verdicts_json(const Workbench *bench, const Verification *verification);

void report_verification(const Workbench *bench, const Pair *pair, const Verification *verification,
                         Verdict verdict);

// The word as a shell needs it, quoted only if it must be.
char *shell_word(const char *word);

#endif
