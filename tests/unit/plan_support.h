/* Random populations, and short ways to split them, for the tests of plans. */
#ifndef ASSAY_TESTS_PLAN_SUPPORT_H
#define ASSAY_TESTS_PLAN_SUPPORT_H

#include "base/random.h"
#include "plan/plan.h"
#include "support.h"

/* Codes below `code_count`, the low ones commoner. */
int32_t *skewed_codes(Context *context, Random *random, size_t count, size_t code_count);
double *normal_values(Context *context, Random *random, size_t count);

Population with_classes(const int32_t *classes, size_t class_count, size_t row_count);
Population with_values(const double *values, size_t row_count);

Status try_splits(Context *context, const char *plan, const Population *population, Splits *splits);
Splits make_splits(Context *context, const char *plan, const Population *population);
Split get_split(Context *context, const Splits *splits, size_t index);

bool same_rows(Rows a, Rows b);
size_t rows_with_code(Rows rows, const int32_t *codes, int32_t code);

#endif
