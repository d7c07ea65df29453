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

# The OpenCL C helpers that go into outputs, as arrays.
file(GLOB helper_files CONFIGURE_DEPENDS edit/helpers/*.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${helper_files})
foreach(file IN LISTS helper_files)
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND helper_texts "static const unsigned char helper_${name}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT helper_texts.h CONTENT "${helper_texts}")

add_library(passes OBJECT
  arena.c
  confine.c
  describe.c
  module.c
  pass.c
  pipeline.c
  report.c
  wire.c

  front/decls.c
  front/exact.c
  front/invocations.c
  front/lift.c
  front/lift_statements.c
  front/limits.c
  front/parse.c
  front/source.c
  front/tokens.c
  front/tree.c
  front/types.c

  analysis/assumptions.c
  analysis/conditions.c
  analysis/effects.c
  analysis/lifetimes.c
  analysis/linear.c
  analysis/macros.c
  analysis/margins.c
  analysis/roots.c
  analysis/spread.c
  analysis/trace.c
  analysis/trace_atoms.c
  analysis/trace_checks.c
  analysis/trace_loops.c
  analysis/trace_values.c

  analysis/cancelling.c
  analysis/chains.c
  analysis/choices.c
  analysis/configurable.c
  analysis/control.c
  analysis/copies.c
  analysis/evaluate.c
  analysis/events.c
  analysis/facts.c
  analysis/families.c
  analysis/footprint.c
  analysis/horizon.c
  analysis/machine.c
  analysis/memory.c
  analysis/overlap.c
  analysis/parts.c
  analysis/paths.c
  analysis/symbols.c
  analysis/uniformity.c

  async/fast_path.c
  async/findings.c
  async/fuse_copies.c
  async/independence.c
  async/insert_waits.c
  async/mend.c
  async/merge_blocks.c
  async/merge_events.c
  async/plan.c
  async/replan.c
  async/trial.c
  async/variants.c
  async/widen_copies.c

  bytes/addresses.c
  bytes/casts.c
  bytes/cost.c
  bytes/element_type.c
  bytes/fast_path.c
  bytes/getters.c
  bytes/hazards.c
  bytes/loops.c
  bytes/runs.c
  bytes/search.c
  bytes/short_loop.c
  bytes/stage.c
  bytes/steps.c
  bytes/streams.c
  bytes/tests.c
  bytes/wide_loop.c
  bytes/widen.c
  bytes/widen_all.c

  edit/edits.c
  edit/expression.c
  edit/headers.c
  edit/helpers.c
  edit/inline.c
  edit/layout.c
  edit/line_numbers.c
  edit/placement.c
  edit/text.c
)
find_package(Threads REQUIRED)
target_include_directories(passes SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIR})
target_include_directories(passes PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(passes PRIVATE CLANG_INCLUDE_DIR="${CLANG_INCLUDE_DIR}")
target_link_libraries(passes PUBLIC PkgConfig::GLIB ${LIBCLANG_LIBRARY} Threads::Threads m)

add_library(clrewrite-passes MODULE)
set_target_properties(clrewrite-passes PROPERTIES PREFIX "")
target_link_libraries(clrewrite-passes PRIVATE passes)
