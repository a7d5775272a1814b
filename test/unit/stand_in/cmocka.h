/* The little of cmocka that the unit tests use, since Debian has no build of it for Windows or
 * musl. */
#ifndef TEST_STAND_IN_CMOCKA_H
#define TEST_STAND_IN_CMOCKA_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    void (*run)(void **state);
};

static inline void check_holds(int holds, const char *what, const char *file, int line)
{
    if (holds)
        return;
    printf("%s:%d: failed: %s\n", file, line, what);
    exit(1);
}

static inline int run_all(const struct CMUnitTest *tests, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tests[i].run(NULL);
    printf("%d tests passed\n", (int)count);
    return 0;
}

#define cmocka_unit_test(name)                                                                     \
    {                                                                                              \
        name                                                                                       \
    }
#define cmocka_run_group_tests(tests, before, after) run_all(tests, sizeof(tests) / sizeof *(tests))
#define assert_true(condition) check_holds(!!(condition), #condition, __FILE__, __LINE__)
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_false(pointer)
#define assert_non_null(pointer) assert_true(pointer)
#define assert_int_equal(a, b) assert_true((long long)(a) == (long long)(b))
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)

#endif
