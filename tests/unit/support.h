/* What every unit test shares. */
#ifndef ASSAY_TESTS_SUPPORT_H
#define ASSAY_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/context.h"

/* A test's state is a fresh Context: `Context *context = *state;`. */
#define TEST(function) cmocka_unit_test_setup_teardown(function, open_context, close_context)
int open_context(void **state);
int close_context(void **state);

/* `tolerance` is relative, or absolute where 0 is expected. NaN equals only NaN. */
#define assert_close(actual, expected, tolerance) \
    check_close(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_ok(context, call) check_ok(context, call, __FILE__, __LINE__)
#define assert_refused(context, call, words) check_refused(context, call, words, __FILE__, __LINE__)

void check_close(double actual, double expected, double tolerance, const char *file, int line);
void check_ok(const Context *context, Status status, const char *file, int line);
void check_refused(const Context *context, Status status, const char *words, const char *file,
                   int line);

bool has_note(const Context *context, const char *code);

/* Zeroed memory that lasts as long as the test. */
__attribute__((returns_nonnull)) void *test_memory(Context *context, size_t count, size_t size);

/* The path of a real data file in the optional folder $ASSAY_DATA. Skips the test if it is absent.
 */
const char *reference_file(Context *context, const char *name);

#endif
