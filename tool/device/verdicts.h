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

// Quotes the word only if a shell needs that.
void append_shell_word(GString *command, const char *word);

#endif
