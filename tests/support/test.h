/* CMocka, with the headers that it wants first. */
#ifndef VSK_TESTS_TEST_H
#define VSK_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "vskit.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define assert_ok(call) assert_int_equal(call, VSK_OK)

/* CMocka's failures leave by longjmp, which the static analyser cannot know. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg("%s", #condition);                                                            \
            __builtin_unreachable();                                                               \
        }                                                                                          \
    } while (0)

#endif
