// The OpenCL calls that the layer takes over. To take another, add a row and write its handler.
#ifndef TOOL_LAYER_CALLS_H
#define TOOL_LAYER_CALLS_H

// A layer sees the calls of every version.
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300

#include <CL/cl_layer.h>

#define EXPORTED __attribute__((visibility("default")))

typedef void(CL_CALLBACK *Notify)(cl_program program, void *data);

// ROW(handler, result, name, parameters, arguments)
// clang-format off
#define LAYER_CALLS(ROW) \
    /* programs.c */ \
    ROW(create_with_source, cl_program, clCreateProgramWithSource, (cl_context context, cl_uint count, const char **strings, const size_t *lengths, cl_int *status), (context, count, strings, lengths, status)) \
    ROW(create_with_binary, cl_program, clCreateProgramWithBinary, (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *lengths, const unsigned char **binaries, cl_int *statuses, cl_int *status), (context, count, devices, lengths, binaries, statuses, status)) \
    ROW(create_with_il, cl_program, clCreateProgramWithIL, (cl_context context, const void *il, size_t length, cl_int *status), (context, il, length, status)) \
    ROW(build_program, cl_int, clBuildProgram, (cl_program program, cl_uint device_count, const cl_device_id *devices, const char *options, Notify notify, void *data), (program, device_count, devices, options, notify, data)) \
    ROW(compile_program, cl_int, clCompileProgram, (cl_program program, cl_uint device_count, const cl_device_id *devices, const char *options, cl_uint header_count, const cl_program *headers, const char **names, Notify notify, void *data), (program, device_count, devices, options, header_count, headers, names, notify, data)) \
    ROW(link_program, cl_program, clLinkProgram, (cl_context context, cl_uint device_count, const cl_device_id *devices, const char *options, cl_uint count, const cl_program *inputs, Notify notify, void *data, cl_int *status), (context, device_count, devices, options, count, inputs, notify, data, status)) \
    ROW(get_program_info, cl_int, clGetProgramInfo, (cl_program program, cl_program_info name, size_t room, void *value, size_t *size), (program, name, room, value, size)) \
    ROW(retain_program, cl_int, clRetainProgram, (cl_program program), (program)) \
    ROW(release_program, cl_int, clReleaseProgram, (cl_program program), (program)) \
    /* kernels.c */ \
    ROW(create_kernel, cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *status), (program, name, status)) \
    ROW(create_all_kernels, cl_int, clCreateKernelsInProgram, (cl_program program, cl_uint room, cl_kernel *handles, cl_uint *count_out), (program, room, handles, count_out)) \
    ROW(clone_kernel, cl_kernel, clCloneKernel, (cl_kernel original, cl_int *status), (original, status)) \
    ROW(set_argument, cl_int, clSetKernelArg, (cl_kernel handle, cl_uint index, size_t size, const void *value), (handle, index, size, value)) \
    ROW(set_svm_argument, cl_int, clSetKernelArgSVMPointer, (cl_kernel handle, cl_uint index, const void *pointer), (handle, index, pointer)) \
    ROW(set_exec_info, cl_int, clSetKernelExecInfo, (cl_kernel handle, cl_kernel_exec_info name, size_t size, const void *value), (handle, name, size, value)) \
    ROW(retain_kernel, cl_int, clRetainKernel, (cl_kernel handle), (handle)) \
    ROW(release_kernel, cl_int, clReleaseKernel, (cl_kernel handle), (handle)) \
    /* extensions.c */ \
    ROW(find_extension, void *, clGetExtensionFunctionAddress, (const char *name), (name)) \
    ROW(find_platform_extension, void *, clGetExtensionFunctionAddressForPlatform, (cl_platform_id platform, const char *name), (platform, name)) \
    /* launches.c */ \
    ROW(launch_range, cl_int, clEnqueueNDRangeKernel, (cl_command_queue queue, cl_kernel handle, cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits, cl_event *event), (queue, handle, dimensions, offset, global, local, wait_count, waits, event)) \
    ROW(launch_task, cl_int, clEnqueueTask, (cl_command_queue queue, cl_kernel handle, cl_uint wait_count, const cl_event *waits, cl_event *event), (queue, handle, wait_count, waits, event)) \
    /* capture.c */ \
    ROW(create_user_event, cl_event, clCreateUserEvent, (cl_context context, cl_int *status), (context, status)) \
    ROW(set_user_event, cl_int, clSetUserEventStatus, (cl_event event, cl_int execution_status), (event, execution_status)) \
    /* queues.c */ \
    ROW(create_queue, cl_command_queue, clCreateCommandQueue, (cl_context context, cl_device_id device, cl_command_queue_properties flags, cl_int *status), (context, device, flags, status)) \
    ROW(create_queue_with_list, cl_command_queue, clCreateCommandQueueWithProperties, (cl_context context, cl_device_id device, const cl_queue_properties *list, cl_int *status), (context, device, list, status)) \
    ROW(get_queue_info, cl_int, clGetCommandQueueInfo, (cl_command_queue queue, cl_command_queue_info name, size_t room, void *value, size_t *size), (queue, name, room, value, size)) \
    ROW(get_profiling_info, cl_int, clGetEventProfilingInfo, (cl_event event, cl_profiling_info name, size_t room, void *value, size_t *size), (event, name, room, value, size)) \
    /* timing.c */ \
    ROW(finish_queue, cl_int, clFinish, (cl_command_queue queue), (queue)) \
    ROW(wait_for_events, cl_int, clWaitForEvents, (cl_uint count, const cl_event *events), (count, events)) \
    ROW(read_buffer, cl_int, clEnqueueReadBuffer, (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *bytes, cl_uint wait_count, const cl_event *waits, cl_event *event), (queue, buffer, blocks, offset, size, bytes, wait_count, waits, event))
// clang-format on

// For preload.c. Given a loader's own functions, returns those that the host's calls must go to.
#define LAYER_ATTACH_SYMBOL "clrewrite_attach"
typedef const cl_icd_dispatch *LayerAttach(const cl_icd_dispatch *loader);

#endif
