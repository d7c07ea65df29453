// A host that opens its OpenCL loader at run time, as OpenCV and ctypes do.
//
// Usage: opener LOADER FILE. Prints the platforms, and what the kernel of sum.cl computes on PoCL.
#include "testsuite/tool/host.h"

#include <dlfcn.h>
#include <stdio.h>

static void *loader;

#define CALL(name) (G_GNUC_EXTENSION(__typeof__(&(name))) dlsym(loader, #name))

static cl_device_id find_pocl(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_device_id found = NULL;
    MUST(CALL(clGetPlatformIDs)(G_N_ELEMENTS(platforms), platforms, &count));
    for (cl_uint i = 0; i < count; i++) {
        char name[256];
        MUST(CALL(clGetPlatformInfo)(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        printf("result %u: %s\n", i, name);
        if (g_str_has_prefix(name, "Portable"))
            MUST(CALL(clGetDeviceIDs)(platforms[i], CL_DEVICE_TYPE_ALL, 1, &found, NULL));
    }
    return found;
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 3);
    // A dlsym in front of the C library's must not move the place that RTLD_NEXT starts from.
    g_assert_true(dlsym(RTLD_NEXT, "dlsym") == dlsym(RTLD_DEFAULT, "dlsym"));
    loader = dlopen(argv[1], RTLD_LAZY | RTLD_LOCAL);
    g_assert_nonnull(loader);
    g_autofree char *source = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(argv[2], &source, &length, NULL));

    cl_device_id pocl = find_pocl();
    cl_context own = CALL(clCreateContext)(NULL, 1, &pocl, NULL, NULL, NULL);
    cl_command_queue queue = CALL(clCreateCommandQueue)(own, pocl, 0, NULL);
    cl_program program =
        CALL(clCreateProgramWithSource)(own, 1, (const char **)&source, NULL, NULL);
    MUST(CALL(clBuildProgram)(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = CALL(clCreateKernel)(program, "sum", NULL);
    cl_uint sums[ITEMS] = {0};
    cl_mem in = CALL(clCreateBuffer)(own, CL_MEM_COPY_HOST_PTR, length, source, NULL);
    cl_mem out = CALL(clCreateBuffer)(own, CL_MEM_COPY_HOST_PTR, sizeof sums, sums, NULL);
    MUST(CALL(clSetKernelArg)(kernel, 0, sizeof in, &in));
    MUST(CALL(clSetKernelArg)(kernel, 1, sizeof(cl_uint), &(cl_uint){length / ITEMS}));
    MUST(CALL(clSetKernelArg)(kernel, 2, sizeof out, &out));
    MUST(CALL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL,
                                      NULL));
    MUST(CALL(clEnqueueReadBuffer)(queue, out, CL_TRUE, 0, sizeof sums, sums, 0, NULL, NULL));
    printf("result %u\n", sums[ITEMS - 1]);
    return 0;
}
