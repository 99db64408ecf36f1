/* The public calls that split plain arrays. */
#include "plan_support.h"

#include <math.h>
#include <string.h>

#include "assay/arrays.h"

static Rows part_of(assay_splits *splits, size_t index, assay_part part) {
    Rows rows = {0};
    assert_int_equal(assay_splits_rows(splits, index, part, &rows.rows, &rows.count, NULL),
                     ASSAY_OK);
    return rows;
}

static void splits_match_the_plans_and_outlive_the_arrays(void **state) {
    enum { ROWS = 90 };
    Context *context = *state;
    Random random = random_stream(1, "api", 0);
    Population population = with_classes(skewed_codes(context, &random, ROWS, 3), 3, ROWS);
    population.groups = skewed_codes(context, &random, ROWS, 30);
    population.group_count = 30;
    int32_t classes[ROWS];
    int32_t groups[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        classes[row] = population.target.classes[row];
        groups[row] = INT32_MAX - 1000 * population.groups[row];
    }
    const char *plan = "holdout:validation=0.2,repeats=4";
    assay_splits *splits = NULL;
    assert_int_equal(assay_splits_new(plan, ROWS, classes, NULL, groups, NULL, 7, &splits, NULL),
                     ASSAY_OK);
    memset(classes, 0, sizeof classes);
    memset(groups, 0, sizeof groups);

    context->seed = 7;
    const Splits expected = make_splits(context, plan, &population);
    assert_int_equal(assay_splits_count(splits), 4);
    for (size_t index = 4; index-- > 0;) {
        const Split split = get_split(context, &expected, index);
        assert_true(same_rows(part_of(splits, index, ASSAY_TRAINING), split.training));
        assert_true(same_rows(part_of(splits, index, ASSAY_VALIDATION), split.validation));
        assert_true(same_rows(part_of(splits, index, ASSAY_TEST), split.test));
    }
    assay_splits_free(splits);
}

static void times_order_the_rows(void **state) {
    (void)state;
    const double times[] = {4, 3, 1, 2};
    assay_splits *splits = NULL;
    assert_int_equal(assay_splits_new("time:folds=1", 4, NULL, NULL, NULL, times, 1, &splits, NULL),
                     ASSAY_OK);
    assert_true(same_rows(part_of(splits, 0, ASSAY_TEST), (Rows){(const int32_t[]){0, 1}, 2}));
    assay_splits_free(splits);
}

static void assert_not_made(const char *plan, size_t count, const int32_t *classes,
                            const double *values, const char *words) {
    assay_error error;
    assay_splits *splits = NULL;
    assert_int_not_equal(
        assay_splits_new(plan, count, classes, values, NULL, NULL, 1, &splits, &error), ASSAY_OK);
    assert_null(splits);
    assert_non_null(strstr(error.message, words));
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    assert_not_made("loo", 2, (const int32_t[]){0, -1}, NULL, "classes[1]");
    assert_not_made("loo", 2, NULL, (const double[]){NAN, 1}, "values[0]");
    assert_not_made(NULL, 9, NULL, NULL, "10 folds");
    assert_not_made("training", 0, NULL, NULL, "no rows");
    assert_not_made("holdot", 9, NULL, NULL, "holdout");
    assert_not_made("column:name=f", 9, NULL, NULL, "no column");
    assert_not_made("loo", 20000000, NULL, NULL, "limit");
    assert_int_equal(assay_splits_new("loo", 3, NULL, NULL, NULL, NULL, 1, NULL, NULL),
                     ASSAY_BAD_USAGE);

    assay_splits *splits = NULL;
    Rows rows;
    assert_int_equal(assay_splits_new("loo", 3, NULL, NULL, NULL, NULL, 1, &splits, NULL),
                     ASSAY_OK);
    assert_int_equal(assay_splits_rows(splits, 3, ASSAY_TEST, &rows.rows, &rows.count, NULL),
                     ASSAY_BAD_USAGE);
    assert_int_equal(assay_splits_rows(splits, 0, (assay_part)3, &rows.rows, &rows.count, NULL),
                     ASSAY_BAD_USAGE);
    assay_splits_free(splits);
    assay_splits_free(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(splits_match_the_plans_and_outlive_the_arrays),
        TEST(times_order_the_rows),
        TEST(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
