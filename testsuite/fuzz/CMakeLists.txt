add_executable(clrewrite-fuzz
  batch.c
  main.c
  rewriting.c
  running.c

  generator/accesses.c
  generator/bytes.c
  generator/copies.c
  generator/draft.c
  generator/loops.c
  generator/patterns.c
  generator/rows.c
  generator/sample.c
)
target_link_libraries(clrewrite-fuzz PRIVATE passes runtime)
target_compile_definitions(clrewrite-fuzz PRIVATE
  COMPARE_PATH="${CMAKE_CURRENT_SOURCE_DIR}/host/compare.sh")
add_dependencies(clrewrite-fuzz clrewrite-worker)
