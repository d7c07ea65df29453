// The end of each Check program's main().
#ifndef TESTSUITE_RUN_SUITE_H
#define TESTSUITE_RUN_SUITE_H

#include <check.h>

// Frees the suite, and returns the exit status.
static inline int run_suite(Suite *suite)
{
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}

#endif
