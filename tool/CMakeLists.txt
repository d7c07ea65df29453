pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(clrewrite
  files.c
  findings.c
  forms.c
  help.c
  main.c
  messages.c
  options.c
  report.c
  rewrite.c
  rewriter.c
  sarif.c
  suggest.c
)
target_compile_definitions(clrewrite PRIVATE CLREWRITE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clrewrite PRIVATE PkgConfig::GLIB PkgConfig::JANSSON ${CMAKE_DL_LIBS} m)
