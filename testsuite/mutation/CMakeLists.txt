add_executable(clrewrite-instrument EXCLUDE_FROM_ALL instrument.c)
target_include_directories(clrewrite-instrument SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIR})
target_link_libraries(clrewrite-instrument PRIVATE PkgConfig::GLIB ${LIBCLANG_LIBRARY})
