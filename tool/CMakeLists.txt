pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# Shared with the layer.
add_library(plans STATIC plans/model.c plans/plan.c plans/profile.c)
target_link_libraries(plans PUBLIC runtime)

add_executable(clrewrite
  device/bench.c
  device/candidates.c
  device/comparison.c
  device/configurations.c
  device/contest.c
  device/devices.c
  device/knobs.c
  device/launch.c
  device/launches.c
  device/pair.c
  device/parses.c
  device/resources.c
  device/run.c
  device/search.c
  device/tune.c
  device/tune_launch.c
  device/tune_report.c
  device/verdicts.c
  device/verify.c
  device/workbench.c
  device/written.c
  exec.c
  exec_cache.c
  exec_environment.c
  exec_rewrite.c
  exec_times.c
  exec_tune.c
  files.c
  findings.c
  forms.c
  help.c
  layer/answer.c
  main.c
  man_page.c
  messages.c
  options.c
  report.c
  rewrite.c
  rewriter.c
  sarif.c
  suggest.c
  ${PROJECT_SOURCE_DIR}/passes/wrapper.c
)
target_compile_definitions(clrewrite PRIVATE CLREWRITE_VERSION="${PROJECT_VERSION}")
add_dependencies(clrewrite clrewrite-worker clrewrite-layer clrewrite-preload)
target_link_libraries(clrewrite PRIVATE plans runtime PkgConfig::GLIB PkgConfig::JANSSON ${CMAKE_DL_LIBS} m)

add_subdirectory(layer)
add_subdirectory(packaging)
