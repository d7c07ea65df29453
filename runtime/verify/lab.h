// The devices and the original kernel file that a command works with.
#ifndef RUNTIME_VERIFY_LAB_H
#define RUNTIME_VERIFY_LAB_H

#include "runtime/device/runner.h"
#include "runtime/launch/bind.h"

typedef struct {
    Runner *device;   // NULL if Oclgrind was chosen as the device
    Runner *oclgrind; // NULL if it is absent or unwanted
    const Source *original;
    BindOptions bind;
    Tolerance tolerance;
    GPtrArray *notes;                   // of char *: what could not be checked, each said once
    void (*progress)(const char *text); // may be NULL
    // Whether the source is valid OpenCL C, so that a failure to build it is not the user's.
    bool (*is_valid)(const Source *source, char *const *options);
} Lab;

bool lab_open(Lab *lab, const RunnerSettings *settings, const char *device, bool with_oclgrind,
              GError **error);
void lab_clear(Lab *lab);
// For timing, which Oclgrind has no part in, unless it is the only device.
void lab_dismiss_oclgrind(Lab *lab);

// The device, or Oclgrind in its place.
Runner *lab_runner(const Lab *lab);
void lab_note(Lab *lab, const char *format, ...) G_GNUC_PRINTF(2, 3);
void lab_progress(const Lab *lab, const char *format, ...) G_GNUC_PRINTF(2, 3);

// A build that fails is bad input, unless the source is valid.
Program *lab_build(const Lab *lab, const Source *source, char *const *options, GError **error);
// Builds the original with the launch's options, to learn the kernel's parameters.
Launch *lab_bind(const Lab *lab, const LaunchSpec *spec, GError **error);

#endif
