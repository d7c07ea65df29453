// A device behind a worker process. A runner builds each program once and loads each launch once,
// and starts over by itself after a kernel has killed its worker.
#ifndef RUNTIME_DEVICE_RUNNER_H
#define RUNTIME_DEVICE_RUNNER_H

#include "runtime/device/protocol.h"
#include "runtime/device/source.h"
#include "runtime/error.h"

typedef struct Runner Runner;

// What ends one run of a kernel.
typedef struct {
    double seconds;
    size_t report_bytes; // of Oclgrind's reports
} RunLimits;

enum { USUAL_REPORT_BYTES = 8 << 20 };

typedef struct {
    const char *worker; // the path of its executable
    RunLimits limits;
    bool for_timing; // else the driver may trade the kernel's speed for that of the build
    bool count_instructions;
} RunnerSettings;

typedef struct {
    char **kernels;
    char *log;
    double build_ms;
    // The rest is the runner's.
    unsigned handle, generation;
    BuildInput input;
    GError *failure;
    GHashTable *signatures;
} Program;

// Of DeviceInfo.
GArray *list_devices(const RunnerSettings *settings, GError **error);
const char *device_kind_name(DeviceKind kind);
// `wanted` is a number, part of a name, "gpu" or "cpu"; NULL takes a GPU, else a CPU.
bool choose_device(const GArray *devices, const char *wanted, unsigned *index, GError **error);

// "oclgrind" is the simulator, whether or not it is registered as a platform.
Runner *runner_open(const RunnerSettings *settings, const char *wanted, GError **error);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

bool oclgrind_is_installed(void);
const DeviceInfo *runner_device(const Runner *runner);
// Discards the worker, whose memory a faulty kernel may have damaged.
void runner_reset(Runner *runner);
// May be changed between runs.
RunLimits *runner_limits(Runner *runner);

// `extra` is one more option, or NULL. The runner owns programs and signatures.
Program *runner_build(Runner *runner, const Source *source, char *const *options, const char *extra,
                      GError **error);
const Signature *runner_signature(Runner *runner, Program *program, const char *kernel,
                                  GError **error);

bool runner_run(Runner *runner, Program *program, const Launch *launch, RunMode mode,
                Tolerance tolerance, RunReply *reply, GError **error);

// These four describe the last run.
const GString *runner_output(const Runner *runner);
const GString *runner_log(const Runner *runner);
LoadTimes runner_load_times(const Runner *runner);
GBytes *runner_read(Runner *runner, ReadRequest read, GError **error);

// Where the device puts each argument's buffer; 0 for other arguments.
guint64 *runner_addresses(Runner *runner, const Launch *launch, GError **error);

#endif
