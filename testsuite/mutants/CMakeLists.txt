add_executable(clrewrite-mutant mutate.c)
target_link_libraries(clrewrite-mutant PRIVATE PkgConfig::GLIB)
