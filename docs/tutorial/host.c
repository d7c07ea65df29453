// Multiplies two matrices with the kernel in the file that it is given, and checks the result.
// It knows nothing of clrewrite.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 256, LAUNCHES = 3 };

static float a[N][N], b[N][N], c[N][N];
static char source[1 << 16];

static void require(cl_int status, const char *step)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with status %d\n", step, status);
        exit(EXIT_FAILURE);
    }
}

static void multiply(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_int status = CL_SUCCESS;
    require(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(status, "making a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, NULL);
    require(clBuildProgram(program, 1, &device, "", NULL, NULL), "building");
    cl_kernel kernel = clCreateKernel(program, "product", NULL);

    void *matrices[] = {a, b, c};
    cl_mem buffers[3];
    for (cl_uint i = 0; i < 3; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof a, matrices[i], NULL);
        clSetKernelArg(kernel, i, sizeof buffers[i], &buffers[i]);
    }
    clSetKernelArg(kernel, 3, sizeof(cl_int), &(cl_int){N});
    const size_t global[] = {N, N}, local[] = {16, 16};
    for (int launch = 0; launch < LAUNCHES; launch++)
        require(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL),
                "running");
    require(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, sizeof c, c, 0, NULL, NULL),
            "reading");
}

int main(int argc, char **argv)
{
    FILE *file = fopen(argc > 1 ? argv[1] : "product.cl", "rb");
    require(file && fread(source, 1, sizeof source - 1, file) ? CL_SUCCESS : -1,
            "reading the kernel");
    // Small whole numbers, so that every sum is exact.
    for (int row = 0; row < N; row++) {
        for (int column = 0; column < N; column++) {
            a[row][column] = (float)(rand() % 8);
            b[row][column] = (float)(rand() % 8);
        }
    }
    multiply();

    for (int row = 0; row < N; row++)
        for (int k = 0; k < N; k++)
            for (int column = 0; column < N; column++)
                c[row][column] -= a[row][k] * b[k][column];
    int wrong = 0;
    for (int row = 0; row < N; row++)
        for (int column = 0; column < N; column++)
            wrong += c[row][column] != 0;
    printf("%d of %d elements are wrong\n", wrong, N * N);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
