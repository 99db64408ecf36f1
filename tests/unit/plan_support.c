/* What the tests of plans share. */
#include "plan_support.h"

#include <string.h>

int32_t *skewed_codes(Context *context, Random *random, size_t count, size_t code_count) {
    int32_t *codes = test_memory(context, count, sizeof *codes);
    for (size_t i = 0; i < count; i++) {
        const double share = random_uniform(random);
        codes[i] = (int32_t)(share * share * (double)code_count);
    }
    return codes;
}

double *normal_values(Context *context, Random *random, size_t count) {
    double *values = test_memory(context, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = random_normal(random);
    }
    return values;
}

Population with_classes(const int32_t *classes, size_t class_count, size_t row_count) {
    return (Population){.row_count = row_count,
                        .target = {.classes = classes, .class_count = class_count}};
}

Population with_values(const double *values, size_t row_count) {
    return (Population){.row_count = row_count,
                        .target = {.kind = TARGET_NUMBERS, .values = values}};
}

Status try_splits(Context *context, const char *plan, const Population *population,
                  Splits *splits) {
    Spec spec;
    TRY(plan_parse(context, plan, population->held_out_count > 0, false, &spec));
    return splits_make(context, &spec, population, splits);
}

Splits make_splits(Context *context, const char *plan, const Population *population) {
    Splits splits = {0};
    assert_ok(context, try_splits(context, plan, population, &splits));
    return splits;
}

Split get_split(Context *context, const Splits *splits, size_t index) {
    Split split = {0};
    assert_ok(context, splits_get(context->arena, splits, index, &split));
    return split;
}

bool same_rows(Rows a, Rows b) {
    return a.count == b.count &&
           (a.count == 0 || memcmp(a.rows, b.rows, a.count * sizeof *a.rows) == 0);
}

size_t rows_with_code(Rows rows, const int32_t *codes, int32_t code) {
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        count += codes[rows.rows[i]] == code;
    }
    return count;
}
