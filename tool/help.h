// What the tool says about itself, all drawn from the tables of commands and options.
#ifndef TOOL_HELP_H
#define TOOL_HELP_H

#include "tool/commands.h"

// Every OptionGroup that the command takes.
unsigned command_groups(const Command *command);
// Whether the option means something to the command, and so is in its help.
bool command_uses(const Command *command, const OptionRow *row);
char *command_usage(const Command *command);
char *option_synopsis(const OptionRow *row);

Status print_help(const Command *command);
Status print_version(void);

#endif
