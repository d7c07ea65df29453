// Extensions' functions go straight to the driver, so a twin would miss an argument set by one.
// Intel's, which hosts of unified shared memory depend on, is wrapped. Once the host has fetched
// any other, the originals run: they always have every argument.
#include "tool/layer/kernels.h"
#include "tool/messages.h"

static void *intel_setter;
static int is_blind;

bool kernels_may_change_unseen(void)
{
    return g_atomic_int_get(&is_blind);
}

static cl_int CL_API_CALL set_intel_argument(cl_kernel handle, cl_uint index, const void *pointer)
{
    PointerSetter set = G_GNUC_EXTENSION(PointerSetter) g_atomic_pointer_get(&intel_setter);
    return set_pointer_argument(set, handle, index, pointer);
}

static void *hand_out(const char *name, void *function)
{
    if (!function || !g_str_has_prefix(name, "clSetKernel"))
        return function;
    if (g_str_equal(name, "clSetKernelArgMemPointerINTEL")) {
        // The wrapper can stand for one driver's function only.
        g_atomic_pointer_compare_and_exchange(&intel_setter, NULL, function);
        if (g_atomic_pointer_get(&intel_setter) == function)
            return G_GNUC_EXTENSION(void *) set_intel_argument;
    }
    if (g_atomic_int_compare_and_exchange(&is_blind, false, true))
        say(SEVERITY_WARNING,
            "kernels run as they were: the program may set their arguments with %s", name);
    return function;
}

void *CL_API_CALL find_extension(const char *name)
{
    return hand_out(name, next.clGetExtensionFunctionAddress(name));
}

void *CL_API_CALL find_platform_extension(cl_platform_id platform, const char *name)
{
    return hand_out(name, next.clGetExtensionFunctionAddressForPlatform(platform, name));
}
