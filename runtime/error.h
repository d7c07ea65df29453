// The ways in which running a kernel can fail. Verdicts and exit statuses follow from the code.
#ifndef RUNTIME_ERROR_H
#define RUNTIME_ERROR_H

#include <glib.h>
#include <stdbool.h>

#define RUNTIME_ERROR (g_quark_from_static_string("clrewrite-runtime"))

typedef enum {
    RUNTIME_ERROR_INPUT,     // the user's mistake, in an option or a launch file
    RUNTIME_ERROR_NO_DEVICE, // no OpenCL device at all
    RUNTIME_ERROR_BUILD,     // the device's compiler rejected the source
    RUNTIME_ERROR_REFUSED,   // the driver would not start the launch
    RUNTIME_ERROR_SKIPPED,   // this device cannot express the launch, whatever the kernel
    RUNTIME_ERROR_CRASH,
    RUNTIME_ERROR_HANG,
    RUNTIME_ERROR_FLOOD, // stopped for logging too much
} RuntimeError;

// Sets `error` and is false, so that a caller can `return FAIL(...)`.
#define FAIL(error, code, ...) (g_set_error(error, RUNTIME_ERROR, code, __VA_ARGS__), false)
#define BAD_INPUT(error, ...) FAIL(error, RUNTIME_ERROR_INPUT, __VA_ARGS__)

static inline bool failed_with(const GError *error, RuntimeError code)
{
    return g_error_matches(error, RUNTIME_ERROR, (int)code);
}

#endif
