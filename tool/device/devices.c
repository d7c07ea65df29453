// The devices command: lists the OpenCL devices and their limits.
#include "tool/commands.h"
#include "tool/device/workbench.h"
#include "tool/report.h"

static void print_limits(const DeviceInfo *device, unsigned index, bool is_chosen)
{
    g_autofree char *local = g_format_size_full(device->local_bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *constant = g_format_size_full(device->constant_bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *global = g_format_size_full(device->global_bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *buffer = g_format_size_full(device->largest_buffer, G_FORMAT_SIZE_IEC_UNITS);
    const size_t *sizes = device->largest_sizes;
    print_line("%u: %s%s", index, device->name, is_chosen ? " (chosen)" : "");
    print_line("  type             %s", device_kind_name(device->kind));
    print_line("  platform         %s, driver %s, %s", device->platform, device->driver,
               device->version);
    print_line("  compute units    %u", device->compute_units);
    print_line("  local memory     %s", local);
    print_line("  constant memory  %s", constant);
    print_line("  global memory    %s, up to %s in one buffer", global, buffer);
    print_line("  work-group       up to %zu work-items, within %zu x %zu x %zu",
               device->largest_group, sizes[0], sizes[1], sizes[2]);
    print_line("  byte order       %s-endian", device->little_endian ? "little" : "big");
    print_line("  byte stores      %s", device->byte_stores ? "yes" : "no");
    print_line("  also             images: %s, double: %s, half: %s", device->images ? "yes" : "no",
               device->doubles ? "yes" : "no", device->halves ? "yes" : "no");
}

static json_t *device_json(const DeviceInfo *device, unsigned index, bool is_chosen)
{
    const size_t *sizes = device->largest_sizes;
    return json_pack(
        "{si so sb ss so so so si sI sI sI sI sI s[III] sb sb sb sb sb}", "number", (int)index,
        "name", json_text(device->name), "chosen", is_chosen, "type",
        device_kind_name(device->kind), "platform", json_text(device->platform), "driver",
        json_text(device->driver), "language", json_text(device->version), "compute_units",
        (int)device->compute_units, "local_bytes", (json_int_t)device->local_bytes,
        "constant_bytes", (json_int_t)device->constant_bytes, "global_bytes",
        (json_int_t)device->global_bytes, "max_buffer_bytes", (json_int_t)device->largest_buffer,
        "max_group_size", (json_int_t)device->largest_group, "max_item_sizes", (json_int_t)sizes[0],
        (json_int_t)sizes[1], (json_int_t)sizes[2], "little_endian", device->little_endian,
        "byte_stores", device->byte_stores, "images", device->images, "double", device->doubles,
        "half", device->halves);
}

int command_devices(const Options *options)
{
    RunnerSettings settings = runner_settings(options, false);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) devices = list_devices(&settings, &error);
    unsigned chosen = 0;
    if (!devices || !choose_device(devices, options->device, &chosen, &error))
        return report_error(error);
    if (options->format == FORMAT_JSON) {
        json_t *list = json_array();
        for (unsigned i = 0; i < devices->len; i++)
            json_array_append_new(
                list, device_json(&g_array_index(devices, DeviceInfo, i), i, i == chosen));
        print_json(json_pack("{so sb}", "devices", list, "oclgrind", oclgrind_is_installed()));
        return STATUS_DONE;
    }
    for (unsigned i = 0; i < devices->len; i++)
        print_limits(&g_array_index(devices, DeviceInfo, i), i, i == chosen);
    print_line("Oclgrind is %s",
               oclgrind_is_installed()
                   ? "installed: verify uses it too, and --device oclgrind uses it alone"
                   : "not installed, so verify cannot check bounds, alignment or races");
    return STATUS_DONE;
}
