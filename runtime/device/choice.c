// Picks the device that --device names, or the default one.
#include "runtime/device/runner.h"

#include <string.h>

const char *device_kind_name(DeviceKind kind)
{
    static const char *const names[] = {"gpu", "cpu", "accelerator", "simulator"};
    return names[kind];
}

static bool contains_ignoring_case(const char *text, const char *part)
{
    g_autofree char *lower_text = g_ascii_strdown(text, -1);
    g_autofree char *lower_part = g_ascii_strdown(part, -1);
    return strstr(lower_text, lower_part) != NULL;
}

static bool matches(const DeviceInfo *device, unsigned index, const char *wanted)
{
    if (wanted[strspn(wanted, "-0123456789")] == '\0')
        return *wanted && g_ascii_strtoll(wanted, NULL, 10) == index;
    for (DeviceKind kind = DEVICE_GPU; kind <= DEVICE_SIMULATOR; kind++)
        if (g_ascii_strcasecmp(wanted, device_kind_name(kind)) == 0)
            return device->kind == kind;
    return contains_ignoring_case(device->name, wanted) ||
           contains_ignoring_case(device->platform, wanted);
}

bool choose_device(const GArray *devices, const char *wanted, unsigned *index, GError **error)
{
    g_autoptr(GString) listing = g_string_new(NULL);
    const DeviceInfo *best = NULL;
    for (unsigned i = 0; i < devices->len; i++) {
        const DeviceInfo *device = &g_array_index(devices, DeviceInfo, i);
        g_string_append_printf(listing, "\n  %u: %s (%s, %s)", i, device->name,
                               device_kind_name(device->kind), device->platform);
        // The kinds are declared in order of preference.
        if ((!wanted || matches(device, i, wanted)) && (!best || device->kind < best->kind)) {
            best = device;
            *index = i;
        }
    }
    return best ||
           BAD_INPUT(error, "no device matches '%s'; the devices are:%s", wanted, listing->str);
}
