// The host's scenarios about arguments, queues and processes. Each wants the kernel of sum.cl.
#include "testsuite/tool/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const size_t items = ITEMS;
static cl_command_queue queue;
static cl_mem out;

static cl_kernel ready_kernel(void)
{
    cl_uchar bytes[ITEMS * LENGTH];
    fill_input(bytes, sizeof bytes);
    cl_mem in = buffer_of(bytes, sizeof bytes);
    out = buffer_of((cl_uint[ITEMS]){0}, sizeof(cl_uint[ITEMS]));
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(built(""), "sum", NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof in, &in));
    MUST(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){LENGTH}));
    MUST(clSetKernelArg(kernel, 2, sizeof out, &out));
    return kernel;
}

static void launch(cl_kernel kernel)
{
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    print_sum(queue, out);
}

// At an odd address, and unlike the buffer that the kernel was first given.
static const void *shared_input(void)
{
    enum { SHIFT = 3, SIZE = ITEMS * LENGTH + SHIFT };
    cl_uchar *bytes = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
    MUST(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, bytes, SIZE, 0, NULL, NULL));
    fill_input(bytes, SIZE);
    MUST(clEnqueueSVMUnmap(queue, bytes, 0, NULL, NULL));
    return bytes + SHIFT;
}

void every_way_to_set(void)
{
    cl_kernel kernel = ready_kernel();
    cl_kernel clone = clCloneKernel(kernel, NULL);
    MUST(clSetKernelArgSVMPointer(kernel, 0, shared_input()));
    launch(kernel);
    launch(clone);

    enum { START = 4096 };
    cl_uchar bytes[START + ITEMS * LENGTH];
    fill_input(bytes, sizeof bytes);
    cl_mem part = clCreateSubBuffer(buffer_of(bytes, sizeof bytes), 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){START, sizeof bytes - START}, NULL);
    MUST(clSetKernelArg(clone, 0, sizeof part, &part));
    clReleaseKernel(kernel);
    launch(clone);

    printf("result %d\n", clSetKernelArg(clone, 3, sizeof part, &part));
    printf("result %d\n",
           clEnqueueNDRangeKernel(queue, clone, 4, NULL, &items, NULL, 0, NULL, NULL));
    launch(clone);
}

// The word names a function that sets a pointer.
void extension(void)
{
    typedef cl_int Setter(cl_kernel kernel, cl_uint index, const void *pointer);
    cl_kernel kernel = ready_kernel();
    launch(kernel);
    Setter *set =
        G_GNUC_EXTENSION(Setter *) clGetExtensionFunctionAddressForPlatform(platform, words[0]);
    MUST(set(kernel, 0, shared_input()));
    launch(kernel);
}

// The child leaves while its parent has a launch that has not been waited for. The parent leaves
// with no exit handlers, as a worker of Python's multiprocessing does.
void forks(void)
{
    cl_kernel kernel = ready_kernel();
    cl_event event = NULL;
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &event));
    MUST(clFlush(queue));
    for (cl_int state = CL_QUEUED; state > CL_COMPLETE; g_usleep(1000))
        MUST(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        exit(0);
    int status = -1;
    waitpid(child, &status, 0);
    printf("result of the child: %d\n", status);
    launch(kernel);
    _exit(0);
}

static void print_queue(cl_kernel kernel, cl_command_queue shown)
{
    cl_command_queue_properties flags = 0;
    size_t list_size = 0;
    cl_event event = NULL;
    cl_ulong start = 0;
    MUST(clGetCommandQueueInfo(shown, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
    cl_int status = clGetCommandQueueInfo(shown, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &list_size);
    MUST(clEnqueueNDRangeKernel(shown, kernel, 1, NULL, &items, NULL, 0, NULL, &event));
    MUST(clWaitForEvents(1, &event));
    printf("result %u %d %zu %d\n", (unsigned)flags, status, list_size,
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
}

// Makes 1,000 launches.
void queues(void)
{
    cl_kernel kernel = ready_kernel();
    const cl_queue_properties plain[] = {CL_QUEUE_PROPERTIES, 0, 0};
    const cl_queue_properties profiled[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    print_queue(kernel, queue);
    print_queue(kernel, clCreateCommandQueueWithProperties(context, device, NULL, NULL));
    print_queue(kernel, clCreateCommandQueueWithProperties(context, device, plain, NULL));
    print_queue(kernel, clCreateCommandQueueWithProperties(context, device, profiled, NULL));
    for (int i = 0; i < 995; i++)
        MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    launch(kernel);
}
