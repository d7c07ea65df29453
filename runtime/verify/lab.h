// The devices and the original kernel file that a command works with.
#ifndef RUNTIME_VERIFY_LAB_H
#define RUNTIME_VERIFY_LAB_H

#include "runtime/device/runner.h"
#include "runtime/launch/bind.h"

typedef struct {
    Runner *device;   // NULL if Oclgrind was chosen as the device
    Runner *oclgrind; // NULL if it is absent or unwanted
    const Source *original;
    const Source *second; // the version that other.KEY is for; NULL if there is none
    BindOptions bind;
    Tolerance tolerance;
    double patience;  // multiplies the time that an inferred launch may take; at least 1
    GPtrArray *notes; // of char *: what could not be checked, each said once
    void (*progress)(const char *text); // may be NULL
    // Whether the source is valid OpenCL C, so that a failure to build it is not the user's.
    bool (*is_valid)(const Source *source, char *const *options);
    // The private bytes that a work-item declares, or 0 if that is not known. May be NULL.
    guint64 (*private_bytes)(const Source *source, const Launch *launch);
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
// These build with the launch's options, to learn the kernel's parameters. The second version's
// signature stays NULL if there is none to be had, and only bad input is an error.
const Signature *lab_signature(const Lab *lab, const LaunchSpec *spec, GError **error);
bool lab_second_signature(const Lab *lab, const LaunchSpec *spec, const char *kernel,
                          const Signature **signature, GError **error);
Launch *lab_bind(const Lab *lab, const LaunchSpec *spec, GError **error);
// The form of the launch that this version takes.
const Launch *lab_launch_for(const Lab *lab, const Source *version, const Launch *launch);
// Adds the likely cause to a crash or a refusal, if the kernel asks for too much memory.
void lab_explain(const Lab *lab, Runner *runner, const Source *version, const Launch *launch,
                 GError *error);

#endif
