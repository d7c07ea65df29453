// Hashes records with the kernel that the build embedded, and checks the results on the host.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#include "fnv.h"
#include "hash.cl.h"

enum { RECORDS = 1024, SIZE = 301 };

static cl_uchar records[RECORDS][SIZE];
static cl_uint hashes[RECORDS];

static void require(cl_int status, const char *step)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with OpenCL error %d\n", step, status);
        exit(EXIT_FAILURE);
    }
}

static void hash_on_device(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_int status = CL_SUCCESS;
    require(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(status, "making a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

    const char *source = hash_cl;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 1, &device, "", NULL, NULL), "building");
    cl_kernel kernel = clCreateKernel(program, "hash", NULL);

    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof records, records, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof hashes, NULL, NULL);
    cl_uint size = SIZE;
    size_t count = RECORDS;
    clSetKernelArg(kernel, 0, sizeof in, &in);
    clSetKernelArg(kernel, 1, sizeof size, &size);
    clSetKernelArg(kernel, 2, sizeof out, &out);
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL), "running");
    require(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof hashes, hashes, 0, NULL, NULL),
            "reading");

    clReleaseMemObject(out);
    clReleaseMemObject(in);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(void)
{
    for (int record = 0; record < RECORDS; record++)
        for (int i = 0; i < SIZE; i++)
            records[record][i] = (cl_uchar)rand();
    hash_on_device();

    int right = 0;
    for (int record = 0; record < RECORDS; record++) {
        cl_uint h = FNV_BASIS;
        for (int i = 0; i < SIZE; i++)
            h = (h ^ records[record][i]) * FNV_PRIME;
        right += h == hashes[record];
    }
    printf("%d of %d hashes are right\n", right, RECORDS);
    return right == RECORDS ? EXIT_SUCCESS : EXIT_FAILURE;
}
