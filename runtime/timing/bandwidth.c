#include "runtime/timing/bandwidth.h"

enum { GPU_BYTES = 512 << 20, OTHER_BYTES = 64 << 20, ELEMENT_BYTES = 16, RUNS = 6 };

static const char copy_source[] =
    "__kernel void copy(__global const uint4 *in, __global uint4 *out)\n"
    "{ out[get_global_id(0)] = in[get_global_id(0)]; }\n";

double measure_bandwidth(const Lab *lab)
{
    if (!lab->device)
        return 0;
    const DeviceInfo *device = runner_device(lab->device);
    guint64 bytes = MIN(device->kind == DEVICE_GPU ? GPU_BYTES : OTHER_BYTES,
                        MIN(device->largest_buffer, device->global_bytes / 8));
    g_autoptr(Source) source = source_new("bandwidth.cl", copy_source, (char *[]){NULL});
    g_autoptr(LaunchSpec) spec = spec_new("bandwidth");
    spec_set(spec, "global", "%" G_GUINT64_FORMAT,
             ((guint64)1 << (g_bit_storage(bytes) - 1)) / ELEMENT_BYTES);
    spec_set(spec, "in", "random(global)");
    spec_set(spec, "out", "zeros(global)");
    lab_progress(lab, "measuring the device's bandwidth");
    Program *program = runner_build(lab->device, source, NULL, NULL, NULL);
    const Signature *signature =
        program ? runner_signature(lab->device, program, "copy", NULL) : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(Launch) launch =
        signature ? launch_bind(spec, signature, (BindOptions){0}, &error) : NULL;
    double best = 0;
    RunReply reply;
    for (int run = 0;
         launch && run < RUNS &&
         runner_run(lab->device, program, launch, RUN_TIME, (Tolerance){0}, &reply, NULL);
         run++)
        if (reply.kernel_ms > 0)
            best = MAX(best, (double)launch_bytes(launch) / reply.kernel_ms / 1e6);
    return best;
}
