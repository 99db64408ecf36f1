/* The random plans: how even their parts are, and how fair their draws. */
#include "plan_support.h"

#include <math.h>

static void assert_share_of_each_class(Context *context, const Population *population, Rows part,
                                       double share, double slack) {
    const Splits whole = make_splits(context, "training", population);
    const Rows all = get_split(context, &whole, 0).test;
    const int32_t *classes = population->target.classes;
    for (int32_t code = 0; code < (int32_t)population->target.class_count; code++) {
        const double due = share * (double)rows_with_code(all, classes, code);
        assert_true(fabs((double)rows_with_code(part, classes, code) - due) < slack);
    }
}

static void folds_and_classes_are_even_to_within_one_row(void **state) {
    Context *context = *state;
    Random random = random_stream(1, "even", 0);
    for (int trial = 0; trial < 100; trial++) {
        const size_t folds = 2 + random_below(&random, 12);
        const size_t count = folds + random_below(&random, 80);
        const Population population =
            with_classes(skewed_codes(context, &random, count, 7), 7, count);
        const Splits splits =
            make_splits(context, arena_format(context->arena, "cv:folds=%zu", folds), &population);
        assert_int_equal(splits.combination == COMBINE_POOLED, folds == count);
        for (size_t fold = 0; fold < folds; fold++) {
            const Rows test = get_split(context, &splits, fold).test;
            assert_in_range(test.count, count / folds, (count + folds - 1) / folds);
            assert_share_of_each_class(context, &population, test, 1 / (double)folds, 1);
        }
    }
}

static void a_holdout_has_the_sizes_asked_for_and_each_class_in_proportion(void **state) {
    Context *context = *state;
    Random random = random_stream(1, "holdout", 0);
    const Population population = with_classes(skewed_codes(context, &random, 150, 5), 5, 150);
    const Splits splits = make_splits(context, "holdout:validation=0.2,repeats=30", &population);
    for (size_t repeat = 0; repeat < 30; repeat++) {
        const Split split = get_split(context, &splits, repeat);
        assert_int_equal(split.test.count, 50);
        assert_int_equal(split.validation.count, 30);
        assert_share_of_each_class(context, &population, split.test, 1.0 / 3, 1);
        assert_share_of_each_class(context, &population, split.validation, 0.2, 1.3);
    }
    Splits refused;
    assert_refused(context,
                   try_splits(context, "holdout:test=0.5,validation=0.5", &population, &refused),
                   "less than 1");
}

/* The root mean square of the test parts' means, about the mean of all rows. */
static double spread_of_means(Context *context, const char *plan, const Population *population) {
    const double *values = population->target.values;
    double overall = 0;
    for (size_t row = 0; row < population->row_count; row++) {
        overall += values[row] / (double)population->row_count;
    }
    const Splits splits = make_splits(context, plan, population);
    double squares = 0;
    for (size_t index = 0; index < splits.resampling.split_count; index++) {
        const Rows test = get_split(context, &splits, index).test;
        double error = -overall;
        for (size_t i = 0; i < test.count; i++) {
            error += values[test.rows[i]] / (double)test.count;
        }
        squares += error * error;
    }
    return sqrt(squares / (double)splits.resampling.split_count);
}

static void a_numeric_target_has_like_means_in_every_part(void **state) {
    enum { ROWS = 1003 };
    Context *context = *state;
    Random random = random_stream(1, "means", 0);
    double *values = normal_values(context, &random, ROWS);
    Population population = with_values(values, ROWS);
    const char *const plans[][2] = {{"cv:folds=5,repeats=8", "cv:folds=5,repeats=8,stratify=no"},
                                    {"holdout:repeats=40", "holdout:repeats=40,stratify=no"}};
    for (size_t i = 0; i < 2; i++) {
        assert_true(5 * spread_of_means(context, plans[i][0], &population) <
                    spread_of_means(context, plans[i][1], &population));
    }
    population.groups = skewed_codes(context, &random, ROWS, 300);
    population.group_count = 300;
    for (size_t i = 0; i < 2; i++) {
        assert_true(1.5 * spread_of_means(context, plans[i][0], &population) <
                    spread_of_means(context, plans[i][1], &population));
    }
}

static void a_holdout_tests_every_row_equally_often(void **state) {
    enum { ROWS = 40, REPEATS = 2000 };
    Context *context = *state;
    Random random = random_stream(1, "fair", 0);
    const int32_t *groups = skewed_codes(context, &random, ROWS, 12);
    for (int kind = 0; kind < 4; kind++) {
        Population population =
            kind % 2 ? with_values(normal_values(context, &random, ROWS), ROWS)
                     : with_classes(skewed_codes(context, &random, ROWS, 9), 9, ROWS);
        population.groups = kind < 2 ? NULL : groups;
        population.group_count = 12;
        const Splits splits = make_splits(context, "holdout:repeats=2000", &population);
        double shares[ROWS] = {0};
        for (size_t repeat = 0; repeat < REPEATS; repeat++) {
            const Rows test = get_split(context, &splits, repeat).test;
            for (size_t i = 0; i < test.count; i++) {
                shares[test.rows[i]] += 1.0 / REPEATS;
            }
        }
        const double ratio = splits.resampling.test_ratio;
        for (size_t row = 0; row < ROWS; row++) {
            assert_true(fabs(shares[row] - ratio / (1 + ratio)) < 0.045); /* 4 standard errors */
        }
    }
}

static void grouped_folds_are_even_and_share_out_a_rare_class(void **state) {
    enum { ROWS = 3000, GROUPS = 400 };
    Context *context = *state;
    Random random = random_stream(1, "packing", 0);
    int32_t *groups = skewed_codes(context, &random, ROWS, GROUPS);
    int32_t *classes = skewed_codes(context, &random, ROWS, 2);
    for (size_t i = 0; i < 10; i++) {
        classes[i] = 2;
        groups[i] = GROUPS - 1 - (int32_t)i;
    }
    Population population = with_classes(classes, 3, ROWS);
    population.groups = groups;
    population.group_count = GROUPS;
    const Splits splits = make_splits(context, "cv:folds=5,repeats=10", &population);
    for (size_t index = 0; index < 50; index++) {
        const Rows test = get_split(context, &splits, index).test;
        assert_in_range(test.count, 594, 606);
        assert_int_equal(rows_with_code(test, classes, 2), 2);
        assert_share_of_each_class(context, &population, test, 0.2, 6);
    }
    const Splits many = make_splits(context, "cv:folds=300", &population);
    for (size_t fold = 0; fold < 300; fold++) {
        assert_true(get_split(context, &many, fold).test.count > 0);
    }
}

static void repeats_too_many_to_keep_are_still_partitions(void **state) {
    enum { ROWS = 1 << 14, REPEATS = 1030 };
    Context *context = *state;
    const Population population = {.row_count = ROWS};
    const Splits splits = make_splits(context, "cv:folds=2,repeats=1030", &population);
    const Split last = get_split(context, &splits, 2 * REPEATS - 1);
    assert_true(same_rows(last.test, get_split(context, &splits, 2 * REPEATS - 2).training));
    assert_false(same_rows(last.test, get_split(context, &splits, 2 * REPEATS - 3).test));
}

static void the_bootstrap_leaves_out_the_expected_share(void **state) {
    Context *context = *state;
    const Population population = {.row_count = 500};
    const Splits splits = make_splits(context, "bootstrap", &population);
    const double left_out = pow(1 - 1.0 / 500, 500);
    assert_close(splits.resampling.test_ratio, left_out / (1 - left_out), 0.015);
    assert_int_equal(get_split(context, &splits, 7).training.count, 500);
    assert_int_equal(splits.combination, COMBINE_632_PLUS);
    assert_int_equal(make_splits(context, "bootstrap:estimator=632", &population).combination,
                     COMBINE_632);
    assert_int_equal(make_splits(context, "bootstrap:estimator=oob", &population).combination,
                     COMBINE_OUT_OF_BAG);
}

static void a_bootstrap_sample_always_leaves_a_row_out(void **state) {
    Context *context = *state;
    const Population population = with_classes((const int32_t[]){0, 1}, 2, 2);
    Splits splits = make_splits(context, "bootstrap", &population);
    for (size_t index = 0; index < 200; index++) {
        assert_int_equal(get_split(context, &splits, index).test.count, 1);
    }
    assert_refused(context, try_splits(context, "bootstrap:stratify=yes", &population, &splits),
                   "stratify=no");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(folds_and_classes_are_even_to_within_one_row),
        TEST(a_holdout_has_the_sizes_asked_for_and_each_class_in_proportion),
        TEST(a_numeric_target_has_like_means_in_every_part),
        TEST(a_holdout_tests_every_row_equally_often),
        TEST(grouped_folds_are_even_and_share_out_a_rare_class),
        TEST(repeats_too_many_to_keep_are_still_partitions),
        TEST(the_bootstrap_leaves_out_the_expected_share),
        TEST(a_bootstrap_sample_always_leaves_a_row_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
