/* The catalog of tests. */
#include "infer/tests/tests.h"

static const Entry *const tests[] = {
#define PAIR_TEST(id) &id##_test.entry,
#include "infer/tests/catalog.def"
};

const Catalog test_catalog = {.noun = "test", .entries = tests, .count = COUNT_OF(tests)};
