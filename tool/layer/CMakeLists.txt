find_package(OpenCL REQUIRED)

add_library(clrewrite-layer MODULE
  arguments.c
  capture.c
  kernels.c
  layer.c
  programs.c
  rewriting.c
  ../messages.c
)
set_target_properties(clrewrite-layer PROPERTIES PREFIX "")
target_include_directories(clrewrite-layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
# Not OpenCL itself, which a layer reaches only through the loader's table.
target_link_libraries(clrewrite-layer PRIVATE runtime)
