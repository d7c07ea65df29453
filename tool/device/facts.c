#include "tool/device/facts.h"

KernelFacts *gather_facts(Workbench *bench, const Source *second, const Signature *signature)
{
    (void)second;
    return facts_guess(bench->lab.original->text, signature->count);
}
