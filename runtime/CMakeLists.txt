find_package(OpenCL 1.2 REQUIRED)

# What the tool and the worker share. It uses OpenCL's constants, and none of its functions.
add_library(runtime-core STATIC
  device/protocol.c
  launch/compare.c
  launch/element.c
  launch/fill.c
  launch/images.c
  launch/launch.c
)
target_compile_definitions(runtime-core PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_include_directories(runtime-core SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(runtime-core PUBLIC PkgConfig::GLIB m)

add_library(runtime STATIC
  device/choice.c
  device/oclgrind.c
  device/process.c
  device/runner.c
  device/source.c
  infer/extrapolate.c
  infer/footprint.c
  infer/given.c
  infer/grid.c
  infer/groups.c
  infer/hints.c
  infer/infer.c
  infer/probe.c
  infer/recipe.c
  infer/search.c
  infer/speed.c
  infer/sweeps.c
  infer/values.c
  launch/argument.c
  launch/bind.c
  launch/file.c
  launch/other.c
  launch/term.c
  model/changes.c
  model/configurations.c
  model/groups.c
  model/memory.c
  model/model.c
  model/numbers.c
  model/steps.c
  model/work_items.c
  timing/bandwidth.c
  timing/race.c
  timing/statistics.c
  verify/lab.c
  verify/trial.c
  verify/verdict.c
)
target_link_libraries(runtime PUBLIC runtime-core)

add_executable(clrewrite-worker
  worker/devices.c
  worker/execute.c
  worker/main.c
  worker/memory.c
  worker/programs.c
  worker/signature.c
  worker/status.c
)
target_link_libraries(clrewrite-worker PRIVATE runtime-core OpenCL::OpenCL)
