#ifndef TESTSUITE_RUNTIME_SUITES_H
#define TESTSUITE_RUNTIME_SUITES_H

#include <check.h>

TCase *launch_tests(void);

#endif
