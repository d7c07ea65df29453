cmake_minimum_required(VERSION 3.20)
project(hash LANGUAGES C)

find_package(clrewrite REQUIRED)
find_package(OpenCL REQUIRED)

clrewrite_add_kernels(kernels SOURCES hash.cl EMBED)
add_executable(host host.c)
target_link_libraries(host PRIVATE kernels OpenCL::OpenCL)

enable_testing()
clrewrite_add_tests(kernels)
add_test(NAME host COMMAND host)
