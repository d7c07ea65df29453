// An OpenCL host that knows nothing of clrewrite, for the tests of exec.
//
// Usage: host SCENARIO FILE [WORD...]. Each scenario prints "result N" for what its kernel
// computed.
#include "testsuite/tool/host.h"

#include <signal.h>
#include <stdio.h>

enum { THREADS = 4 };

cl_platform_id platform;
cl_device_id device;
cl_context context;
char **words;
static char *text;
static gsize text_length;

static cl_program from_source(const char *source)
{
    return clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}

cl_program built(const char *options)
{
    cl_program program = from_source(text);
    MUST(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

cl_mem buffer_of(void *bytes, size_t size)
{
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, bytes, NULL);
}

void fill_input(cl_uchar *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (cl_uchar)(i * i / 7);
}

void print_sum(cl_command_queue queue, cl_mem out)
{
    cl_uint values[ITEMS];
    guint64 sum = 0;
    MUST(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (int i = 0; i < ITEMS; i++)
        sum += values[i];
    printf("result %" G_GUINT64_FORMAT "\n", sum);
    fflush(stdout);
}

// Releases the kernel. With a gate, the launch waits until this thread opens it.
static void run_kernel(cl_kernel kernel, cl_event gate)
{
    cl_uchar bytes[ITEMS * LENGTH];
    fill_input(bytes, sizeof bytes);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, sizeof bytes,
                               bytes, NULL);
    cl_mem out = buffer_of((cl_uint[ITEMS]){0}, sizeof(cl_uint[ITEMS]));
    MUST(clSetKernelArg(kernel, 0, sizeof in, &in));
    MUST(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){LENGTH}));
    MUST(clSetKernelArg(kernel, 2, sizeof out, &out));
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, gate ? 1 : 0,
                                gate ? &gate : NULL, NULL));
    if (gate)
        MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    print_sum(queue, out);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
    clReleaseCommandQueue(queue);
    clReleaseKernel(kernel);
}

static void run(cl_program program)
{
    run_kernel(clCreateKernel(program, "sum", NULL), NULL);
}

// Builds one program with each of the words as its options.
static void rebuild(void)
{
    cl_program program = from_source(text);
    for (char **options = words; *options; options++) {
        MUST(clBuildProgram(program, 1, &device, *options, NULL, NULL));
        run(program);
    }
    clReleaseProgram(program);
}

static void compile_and_link(void)
{
    cl_program header = from_source("#define FACTOR 77\n");
    cl_program object = from_source(text);
    MUST(clCompileProgram(object, 0, NULL, "", 1, &header, (const char *[]){"factor.h"}, NULL,
                          NULL));
    cl_program program = clLinkProgram(context, 0, NULL, NULL, 1, &object, NULL, NULL, NULL);
    clReleaseProgram(object);
    run(program);
}

static void *build_and_run(void *options)
{
    cl_program program = built(options);
    run(program);
    clReleaseProgram(program);
    return NULL;
}

static void threads(void)
{
    static char *const options[THREADS] = {"-DFACTOR=3", "-DFACTOR=3", "-DFACTOR=5", "-DFACTOR=7"};
    GThread *running[THREADS];
    for (int i = 0; i < THREADS; i++)
        running[i] = g_thread_new(NULL, build_and_run, options[i]);
    for (int i = 0; i < THREADS; i++)
        g_thread_join(running[i]);
}

static void CL_CALLBACK on_built(cl_program program, void *queue)
{
    g_async_queue_push(queue, program);
}

// Whatever the host asks about its own objects, the answers are its own.
static void identity(void)
{
    signal(SIGCHLD, SIG_IGN);
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    cl_program program = from_source(text);
    MUST(clBuildProgram(program, 0, NULL, NULL, on_built, done));
    g_assert_true(g_async_queue_pop(done) == program);
    signal(SIGCHLD, SIG_DFL);
    cl_kernel kernel = NULL;
    MUST(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    clReleaseProgram(program);

    cl_program owner = NULL;
    MUST(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof owner, &owner, NULL));
    g_assert_true(owner == program);
    g_autofree char *source = g_malloc0(text_length + 1);
    MUST(clGetProgramInfo(owner, CL_PROGRAM_SOURCE, text_length + 1, source, NULL));
    g_assert_cmpstr(source, ==, text);
    run(owner);
    clReleaseKernel(kernel);
}

static void CL_CALLBACK print_callback(cl_program program, void *step)
{
    printf("result of %s: called back with %s\n", (char *)step, program ? "a program" : "NULL");
}

static void CL_CALLBACK run_at_once(cl_program program, void *data G_GNUC_UNUSED)
{
    run(program);
}

// Whatever the driver does with a callback after a failure, it must do under exec too.
static void callbacks(void)
{
    printf("result %d\n",
           clBuildProgram(from_source(text), 0, NULL, "--nonsense", print_callback, "options"));
    printf("result %d\n", clBuildProgram(from_source(text), 0, NULL, "", NULL, "no callback"));
    cl_program parts[] = {from_source(text),
                          from_source("int absent(void); kernel void k(global int *p) "
                                      "{ *p = absent(); }")};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        MUST(clCompileProgram(parts[i], 0, NULL, "", 0, NULL, NULL, print_callback, "compiling"));
    cl_int status = CL_SUCCESS;
    clLinkProgram(context, 0, NULL, "", 2, parts, print_callback, "linking", &status);
    printf("result %d\n", status);
    clLinkProgram(context, 0, NULL, "--nonsense", 1, parts, print_callback, "options", &status);
    printf("result %d\n", status);
    clLinkProgram(context, 0, NULL, "", 1, parts, run_at_once, NULL, &status);
    MUST(status);
}

static void gated(void)
{
    run_kernel(clCreateKernel(built(""), "sum", NULL), clCreateUserEvent(context, NULL));
}

static void save_binary(void)
{
    cl_program program = built("");
    run(program);
    size_t size = 0;
    MUST(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    g_autofree char *binary = g_malloc(size);
    MUST(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    g_assert_true(g_file_set_contents(words[0], binary, (gssize)size, NULL));
}

static void load_binary(void)
{
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &text_length,
                                                   (const unsigned char **)&text, NULL, NULL);
    MUST(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    run(program);
}

static void every_argument(void)
{
    cl_kernel kernel = clCreateKernel(built("-DMASK=(1|4) -D UNUSED=a;b"), "every", NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem out = buffer_of((cl_int[ITEMS]){10, 20, 30, 40}, sizeof(cl_int[ITEMS]));
    cl_mem image = clCreateImage(
        context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
        &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 2},
        (char[]){"twenty-four bytes of it."}, NULL);
    cl_sampler sampler =
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    struct {
        cl_int add;
        cl_float scale;
    } gain = {3, 1.5F};
    const struct {
        size_t size;
        const void *value;
    } arguments[] = {{sizeof out, &out},     {sizeof out, &out},
                     {sizeof out, NULL},     {2 * sizeof gain, NULL},
                     {sizeof gain, &gain},   {sizeof(cl_short), &(cl_short){-2}},
                     {sizeof image, &image}, {sizeof sampler, &sampler}};
    for (cl_uint i = 0; i < G_N_ELEMENTS(arguments); i++)
        MUST(clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value));
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, &(size_t){6}, &(size_t){ITEMS}, &(size_t){2}, 0,
                                NULL, NULL));
    print_sum(queue, out);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenarios[] = {
        {"build", rebuild},        {"link", compile_and_link}, {"threads", threads},
        {"identity", identity},    {"gated", gated},           {"save", save_binary},
        {"load", load_binary},     {"every", every_argument},  {"callbacks", callbacks},
        {"set", every_way_to_set}, {"extension", extension},   {"fork", forks},
        {"queues", queues}};
    g_assert_cmpint(argc, >=, 3);
    g_assert_true(g_file_get_contents(argv[2], &text, &text_length, NULL));
    words = argv + 3;
    MUST(clGetPlatformIDs(1, &platform, NULL));
    MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        if (g_str_equal(argv[1], scenarios[i].name)) {
            scenarios[i].play();
            return 0;
        }
    }
    return 2;
}
