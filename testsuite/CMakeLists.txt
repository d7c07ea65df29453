pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

# check_suite(NAME SOURCE... [LINK LIBRARY...]): a Check program with its own main.
function(check_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_executable(test-${name} ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(test-${name} PRIVATE PkgConfig::CHECK PkgConfig::GLIB ${arg_LINK})
  add_test(NAME unit/${name} COMMAND test-${name})
endfunction()

function(script_test name script)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "CLREWRITE=$<TARGET_FILE:clrewrite>" TIMEOUT 900 SKIP_RETURN_CODE 77)
endfunction()

# shell_test(SCRIPT [ARGUMENT...]): a bash script, which starts by sourcing lib.sh.
function(shell_test script)
  string(REGEX REPLACE "\\.sh$" "" name ${script})
  script_test(${name} ${script} ${ARGN})
endfunction()

file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cases/*/*.cl)
foreach(case IN LISTS cases)
  string(REGEX REPLACE "\\.cl$" "" name ${case})
  script_test(${name} golden.sh ${CMAKE_CURRENT_SOURCE_DIR}/${case})
endforeach()

add_subdirectory(analyses)
check_suite(runtime runtime/launches.c runtime/main.c LINK runtime)
shell_test(runtime/inference.sh)
shell_test(runtime/other.sh)
shell_test(runtime/run.sh)
shell_test(runtime/timing.sh)
shell_test(runtime/verdicts.sh)

shell_test(tool/usage.sh)
shell_test(tool/exec.sh)
shell_test(tool/exec_drivers.sh)
shell_test(tool/files.sh)
shell_test(tool/forms.sh)
shell_test(tool/helpers.sh)
shell_test(tool/inline.sh)
shell_test(tool/install.sh)
shell_test(tool/loaders.sh)
shell_test(tool/sources.sh)
shell_test(tool/package.sh)
shell_test(tool/rusticl.sh)

find_package(OpenCL REQUIRED)
add_executable(exec-host tool/host.c tool/host_launches.c)
add_executable(exec-opener tool/opener.c)
add_library(exec-disguise MODULE tool/disguise.c)
target_link_libraries(exec-host PRIVATE OpenCL::OpenCL)
foreach(helper exec-host exec-opener exec-disguise)
  set_target_properties(${helper} PROPERTIES PREFIX ""
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${helper} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_link_libraries(${helper} PRIVATE PkgConfig::GLIB ${CMAKE_DL_LIBS})
endforeach()

# Gives the example's host the project's warnings and lint. tool/install.sh builds and runs it whole.
file(CONFIGURE OUTPUT example/hash.cl.h CONTENT "extern const char hash_cl[];\n")
add_library(example-host OBJECT ${PROJECT_SOURCE_DIR}/docs/example/host.c)
target_include_directories(example-host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/example)
target_link_libraries(example-host PRIVATE OpenCL::OpenCL)

add_subdirectory(fuzz)
# fuzz_test(NAME OPTION...): a seeded batch of random kernels.
function(fuzz_test name)
  add_test(NAME fuzz/${name} COMMAND clrewrite-fuzz --folder fuzz/${name} ${ARGN})
  find_program(OCLGRIND oclgrind)
  if("${ARGN}" MATCHES oclgrind AND NOT OCLGRIND)
    set_tests_properties(fuzz/${name} PROPERTIES DISABLED TRUE)
  endif()
endfunction()
fuzz_test(simulated --count 240 --on native,oclgrind)
fuzz_test(big-endian --first 360 --count 80 --on big-endian)
fuzz_test(traps --first 260 --count 100 --on native)
fuzz_test(cpu --first 770 --count 20 --on oclgrind,cpu)

shell_test(gpu_targets.sh)
shell_test(layering.sh)
shell_test(limits/refusals.sh)
shell_test(async/restore.sh)
add_subdirectory(libfuzzer)
add_subdirectory(mutation)
