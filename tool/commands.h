// The commands. To add one, declare it here and add a row to the table in main.c.
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

#include "tool/options.h"
#include "tool/status.h"

typedef struct {
    const char *name;
    int (*run)(const Options *options); // returns a Status
    const char *operands;
    unsigned min_operands, max_operands;
    unsigned groups;     // of OptionGroup
    unsigned formats;    // FORMAT_BIT of each format that it writes besides text
    const char *summary; // NULL keeps a command out of the help
    const char *example;
    // Options of its groups that it accepts and has no use for, with blanks between them.
    const char *unused;
} Command;

// Starts with the command that needs no name, and ends with a row of none.
extern const Command command_table[];

int command_rewrite(const Options *options);
int command_check(const Options *options);
int command_helpers(const Options *options);
int command_verify(const Options *options);
int command_bench(const Options *options);
int command_tune(const Options *options);
int command_resources(const Options *options);
int command_run(const Options *options);
int command_launch(const Options *options);
int command_devices(const Options *options);
int command_exec(const Options *options);
int command_exec_rewrite(const Options *options);
int command_man_page(const Options *options);

#endif
