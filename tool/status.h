// The exit statuses, which scripts and builds depend on.
#ifndef TOOL_STATUS_H
#define TOOL_STATUS_H

typedef enum {
    STATUS_DONE = 0,
    STATUS_FAULT = 1,     // a finding, a difference, or a speed-up that fell short
    STATUS_BAD_INPUT = 2, // bad usage too; nothing was written
    STATUS_INCONCLUSIVE = 3,
} Status;

#endif
