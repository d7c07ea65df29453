# Everything that clrewrite finds beside itself goes in one folder, with a link to it in bin/.
install(TARGETS clrewrite clrewrite-worker clrewrite-passes clrewrite-layer clrewrite-preload
  DESTINATION lib/clrewrite)
file(CREATE_LINK ../lib/clrewrite/clrewrite ${CMAKE_CURRENT_BINARY_DIR}/clrewrite SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clrewrite DESTINATION bin)

set_target_properties(clrewrite-passes PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(clrewrite-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES clrewrite-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/clrewrite-config-version.cmake
  DESTINATION lib/cmake/clrewrite)

install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME clrewrite)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/clrewrite)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/clrewrite)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT clrewrite.1 DEPENDS clrewrite
    COMMAND clrewrite man-page -o ${CMAKE_CURRENT_BINARY_DIR}/clrewrite.1 VERBATIM)
  add_custom_target(man-page ALL DEPENDS clrewrite.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clrewrite.1 DESTINATION share/man/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "clrewrite" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Optimiser and repair tool for OpenCL C kernels")
set(CPACK_PACKAGE_DESCRIPTION
  "Rewrites kernels and their launches so that OpenCL programs run faster, finds
faults in them, and verifies and times the result.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# OpenCL's built-in declarations are among clang's headers, which no library pulls in.
string(REGEX REPLACE ".*/([0-9]+)/include$" "\\1" clang_major ${CLANG_INCLUDE_DIR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS libclang-common-${clang_major}-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, oclgrind")
include(CPack)
