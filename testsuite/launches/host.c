// Launches kernels of the form (in, out, n) in many ways, valid or not, and prints what a program
// could see of each launch.
//
//     launch-host FILE OPTIONS LAUNCHES KERNEL...
//
// LAUNCHES holds a letter for each row of the table below that is to run.
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

enum { BYTES = 1 << 16, SHIFT = 1 << 10 };

typedef enum { APART, SAME, OVERLAPPING, UNSET } Buffers;

typedef struct {
    char letter;
    cl_uint dimensions;
    size_t global[3], local[3], offset[3]; // a local size of 0 is passed as NULL
    cl_int n;
    Buffers buffers;
} Launch;

static const Launch launches[] = {
    {'a', 2, {32, 6}, {8, 2}, {0}, 32, APART},
    {'b', 2, {21, 5}, {3, 1}, {5, 2}, 23, APART},
    {'c', 1, {37}, {0}, {0}, 32, APART},
    {'d', 3, {16, 2, 2}, {4, 1, 2}, {16, 1, 3}, 32, APART},
    {'e', 2, {32, 6}, {8, 2}, {0}, 32, SAME},
    {'f', 2, {32, 6}, {8, 2}, {0}, 32, OVERLAPPING},
    {'u', 2, {32, 6}, {8, 2}, {0}, 32, UNSET},
    {'v', 2, {32, 6}, {5, 2}, {0}, 32, APART},
    {'w', 1, {1 << 20}, {1 << 20}, {0}, 32, APART},
    {'x', 4, {32, 6}, {0}, {0}, 32, APART},
};

static cl_context context;
static cl_command_queue queue;

static void run(cl_program program, const char *name, const Launch *launch)
{
    static guint8 bytes[BYTES];
    for (size_t i = 0; i < BYTES; i++)
        bytes[i] = (guint8)(i * i / 11);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, bytes, NULL), in = out;
    if (launch->buffers == OVERLAPPING)
        in = clCreateSubBuffer(out, 0, CL_BUFFER_CREATE_TYPE_REGION,
                               &(cl_buffer_region){0, BYTES - SHIFT}, NULL);
    else if (launch->buffers != SAME)
        in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, bytes, NULL);
    clSetKernelArg(kernel, 0, sizeof in, &in);
    clSetKernelArg(kernel, 1, sizeof out, &out);
    if (launch->buffers != UNSET)
        clSetKernelArg(kernel, 2, sizeof launch->n, &launch->n);
    cl_event event = NULL;
    cl_int status =
        clEnqueueNDRangeKernel(queue, kernel, launch->dimensions, launch->offset, launch->global,
                               launch->local[0] ? launch->local : NULL, 0, NULL, &event);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, BYTES, bytes, 0, NULL, NULL);
    cl_command_type type = 0;
    cl_ulong start = 0, end = 0;
    if (event) {
        clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        clReleaseEvent(event);
    }
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_MD5, bytes, BYTES);
    printf("result %s %c: status %d, event %x, timed %d, %s\n", name, launch->letter, status, type,
           start && end >= start, digest);
    clReleaseKernel(kernel);
    if (in != out)
        clReleaseMemObject(in);
    clReleaseMemObject(out);
}

int main(int count, char **arguments)
{
    g_autofree char *text = NULL;
    g_assert_true(count > 4 && g_file_get_contents(arguments[1], &text, NULL, NULL));
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&text, NULL, NULL);
    g_assert_cmpint(clBuildProgram(program, 0, NULL, arguments[2], NULL, NULL), ==, CL_SUCCESS);
    for (char **name = arguments + 4; *name; name++)
        for (size_t i = 0; i < G_N_ELEMENTS(launches); i++)
            if (strchr(arguments[3], launches[i].letter))
                run(program, *name, &launches[i]);
    clReleaseProgram(program);
    return 0;
}
