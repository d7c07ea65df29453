# libclang 19 or newer. -DLLVM_ROOT=PREFIX picks an installation.
file(GLOB llvm_prefixes /usr/lib/llvm-19 /usr/lib/llvm-[2-9][0-9])
set(llvm_hints ${LLVM_ROOT} ${llvm_prefixes})
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_hints} PATH_SUFFIXES include)
if(NOT LIBCLANG_INCLUDE_DIR)
  message(FATAL_ERROR "libclang 19 or newer was not found: install libclang-19-dev, or set LLVM_ROOT")
endif()
get_filename_component(llvm_prefix ${LIBCLANG_INCLUDE_DIR} DIRECTORY)
find_library(LIBCLANG_LIBRARY clang HINTS ${llvm_prefix} PATH_SUFFIXES lib lib64 REQUIRED)
# libclang guesses the folder of its own headers wrongly.
file(GLOB clang_include_dirs ${llvm_prefix}/lib/clang/[0-9][0-9]/include)
find_path(CLANG_INCLUDE_DIR opencl-c-base.h HINTS ${clang_include_dirs} NO_DEFAULT_PATH REQUIRED)

# The OpenCL C helpers that go into outputs, as one array.
file(GLOB helper_files CONFIGURE_DEPENDS edit/helpers/*.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${helper_files})
foreach(file IN LISTS helper_files)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND helper_bytes "${bytes}\n")
endforeach()
file(CONFIGURE OUTPUT helper_texts.h
     CONTENT "static const unsigned char helper_texts[] = {\n${helper_bytes}0};\n")

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
add_library(passes OBJECT ${sources})
find_package(Threads REQUIRED)
target_include_directories(passes SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIR})
target_include_directories(passes PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(passes PRIVATE CLANG_INCLUDE_DIR="${CLANG_INCLUDE_DIR}")
target_link_libraries(passes PUBLIC PkgConfig::GLIB ${LIBCLANG_LIBRARY} Threads::Threads m)

add_library(clrewrite-passes MODULE)
set_target_properties(clrewrite-passes PROPERTIES PREFIX "")
target_link_libraries(clrewrite-passes PRIVATE passes)
