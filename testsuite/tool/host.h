// What the scenarios of the test host share.
#ifndef TESTSUITE_TOOL_HOST_H
#define TESTSUITE_TOOL_HOST_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <CL/cl.h>
#include <glib.h>

enum { ITEMS = 4, LENGTH = 300 };

#define MUST(call) g_assert_cmpint(call, ==, CL_SUCCESS)

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern char **words;

cl_program built(const char *options);
cl_mem buffer_of(void *bytes, size_t size);
void fill_input(cl_uchar *bytes, size_t size);
void print_sum(cl_command_queue queue, cl_mem out);

// In host_launches.c.
void every_way_to_set(void);
void extension(void);
void forks(void);
void queues(void);

#endif
