pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_executable(clrewrite-fuzz
  batch.c
  external.c
  main.c
  rewriting.c
  running.c
  tally.c
  tracing.c

  generator/accesses.c
  generator/bytes.c
  generator/copies.c
  generator/draft.c
  generator/edges.c
  generator/element_kernel.c
  generator/element_loops.c
  generator/elements.c
  generator/loops.c
  generator/names.c
  generator/patterns.c
  generator/rows.c
  generator/sample.c
  generator/streams.c
)
target_link_libraries(clrewrite-fuzz PRIVATE runtime PkgConfig::JANSSON ${CMAKE_DL_LIBS})
target_compile_definitions(clrewrite-fuzz PRIVATE
  COMPARE_PATH="${CMAKE_CURRENT_SOURCE_DIR}/host/compare.sh"
  PASSES_PATH="$<TARGET_FILE:clrewrite-passes>")
add_dependencies(clrewrite-fuzz clrewrite-passes clrewrite-worker)
