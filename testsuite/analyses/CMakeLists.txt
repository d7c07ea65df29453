# One Check program over the analyses. Each file adds its suite to the list in main.c.
file(GLOB sources CONFIGURE_DEPENDS *.c)
check_suite(analyses ${sources} LINK passes)
