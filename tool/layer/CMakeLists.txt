find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_library(clrewrite-layer MODULE
  answer.c
  arguments.c
  binaries.c
  builds.c
  capture.c
  devices.c
  extensions.c
  kernels.c
  launches.c
  layer.c
  loading.c
  programs.c
  queues.c
  reshaping.c
  rewriting.c
  timing.c
  variants.c
  ../messages.c
)
# Not OpenCL itself, which a layer reaches only through the loader's table.
target_link_libraries(clrewrite-layer PRIVATE plans runtime Threads::Threads)
# A loader may close the layer, but the handlers for exit and fork stay.
target_link_options(clrewrite-layer PRIVATE LINKER:-z,nodelete)

# The name of every core function, so that the layer may call any under any loader.
file(STRINGS ${OpenCL_INCLUDE_DIR}/CL/cl.h functions REGEX "^cl[A-Z][A-Za-z0-9]* *\\(")
string(REGEX MATCHALL "(^|;)cl[A-Z][A-Za-z0-9]*" functions "${functions}")
string(REGEX REPLACE ";*(cl[A-Za-z0-9]*)" "OPENCL_FUNCTION(\\1)\n" functions "${functions}")
file(CONFIGURE OUTPUT opencl_functions.h CONTENT "${functions}")

add_library(clrewrite-preload MODULE preload.c)
target_include_directories(clrewrite-preload PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(clrewrite-preload PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Its dlsym must end in a jump, and is called before a sanitizer has started.
target_compile_options(clrewrite-preload PRIVATE -O2 -fno-sanitize=all -Wno-deprecated-declarations)
target_link_options(clrewrite-preload PRIVATE -fno-sanitize=all LINKER:-Bsymbolic)

foreach(module clrewrite-layer clrewrite-preload)
  set_target_properties(${module} PROPERTIES PREFIX "")
  target_include_directories(${module} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
endforeach()
