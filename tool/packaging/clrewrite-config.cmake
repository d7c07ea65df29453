# What find_package(clrewrite) gives: the executable clrewrite::clrewrite, and two functions.
if(CMAKE_VERSION VERSION_LESS 3.20)
  set(clrewrite_FOUND FALSE)
  set(clrewrite_NOT_FOUND_MESSAGE "clrewrite needs CMake 3.20 or newer")
  return()
endif()
cmake_policy(VERSION 3.20)

get_filename_component(clrewrite_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(clrewrite_EXECUTABLE "${clrewrite_EXECUTABLE}/../../clrewrite/clrewrite" ABSOLUTE)
if(NOT TARGET clrewrite::clrewrite)
  add_executable(clrewrite::clrewrite IMPORTED GLOBAL)
  set_target_properties(clrewrite::clrewrite PROPERTIES IMPORTED_LOCATION "${clrewrite_EXECUTABLE}")
endif()

# clrewrite_add_kernels(TARGET SOURCES FILE... [EMBED] [OUTPUT_DIRECTORY FOLDER]
#                       [DEFINITIONS NAME[=VALUE]...] [INCLUDE_DIRECTORIES FOLDER...] [OPTIONS ...])
function(clrewrite_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg EMBED OUTPUT_DIRECTORY
    "SOURCES;DEFINITIONS;INCLUDE_DIRECTORIES;OPTIONS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: clrewrite_add_kernels(TARGET SOURCES FILE... [EMBED] ...)")
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "clrewrite/${target}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    NORMALIZE OUTPUT_VARIABLE folder)

  list(TRANSFORM arg_DEFINITIONS PREPEND -D OUTPUT_VARIABLE options)
  foreach(include IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH include)
    list(APPEND options "-I${include}")
  endforeach()
  list(APPEND options ${arg_OPTIONS})
  set(inlining "")
  if(arg_EMBED)
    set(inlining --inline-includes)
  endif()

  add_library(${target} INTERFACE)
  target_include_directories(${target} INTERFACE "${folder}")
  set(sources "")
  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    cmake_path(APPEND folder "${name}" OUTPUT_VARIABLE output)
    if(output IN_LIST outputs OR output STREQUAL source)
      message(FATAL_ERROR "the rewrite of ${source} would replace ${output}")
    endif()
    list(APPEND sources "${source}")
    list(APPEND outputs "${output}")

    add_custom_command(OUTPUT "${output}"
      COMMAND ${CMAKE_COMMAND} -E make_directory "${folder}"
      COMMAND clrewrite::clrewrite "${source}" -o "${output}" -MF "${output}.d" --ninja
        ${inlining} ${options}
      DEPENDS "${source}" clrewrite::clrewrite DEPFILE "${output}.d"
      COMMENT "Rewriting ${name}" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
    if(arg_EMBED)
      # From the rewritten file, so that what is embedded is what the tests verify.
      add_custom_command(OUTPUT "${output}.h"
        COMMAND clrewrite::clrewrite "${output}" -o "${output}.h" --emit=c ${options} --disable=all
        DEPENDS "${output}" COMMENT "Embedding ${name}" VERBATIM)
      target_sources(${target} PRIVATE "${output}.h")
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES CLREWRITE_SOURCES "${sources}"
    CLREWRITE_OUTPUTS "${outputs}" CLREWRITE_OPTIONS "${options}")
endfunction()

# clrewrite_add_tests(TARGET [OPTIONS ...]): a test TARGET/NAME for each of the target's kernels.
function(clrewrite_add_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  get_target_property(sources ${target} CLREWRITE_SOURCES)
  get_target_property(outputs ${target} CLREWRITE_OUTPUTS)
  get_target_property(options ${target} CLREWRITE_OPTIONS)
  if(NOT sources OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: clrewrite_add_tests(TARGET [OPTIONS ...]), "
      "with a target from clrewrite_add_kernels")
  endif()
  foreach(source output IN ZIP_LISTS sources outputs)
    cmake_path(GET source FILENAME name)
    cmake_path(GET source PARENT_PATH folder)
    add_test(NAME "${target}/${name}"
      COMMAND clrewrite::clrewrite verify "${source}" "${output}" "-I${folder}" ${options} ${arg_OPTIONS})
    set_tests_properties("${target}/${name}" PROPERTIES LABELS clrewrite)
  endforeach()
endfunction()
