add_executable(clrewrite-respell respell.c)
target_link_libraries(clrewrite-respell PRIVATE passes)
script_test(spelling/cases cases.sh)
