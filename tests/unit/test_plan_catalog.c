/* What every plan must satisfy, on random populations. */
#include "plan_support.h"

enum { TRIALS = 24, CLASSES = 4, FOLDS = 3 };

/* Groups are runs of rows and times follow the rows, so that every plan can keep groups whole. */
static void add_structure(Context *context, Random *random, bool grouped, Population *population) {
    static const char *const levels[FOLDS] = {"c", "a", "b"};
    const size_t count = population->row_count;
    int32_t *groups = test_memory(context, count, sizeof *groups);
    int32_t *folds = test_memory(context, count, sizeof *folds);
    double *times = test_memory(context, count, sizeof *times);
    for (size_t row = 1; row < count; row++) {
        groups[row] = groups[row - 1] + (row % 5 == 0 || random_below(random, 4) == 0);
        folds[row] = groups[row] % FOLDS;
        times[row] = times[row - 1] + (row % 5 == 0 || random_below(random, 2) == 0);
    }
    Column *column = test_memory(context, 1, sizeof *column);
    *column = (Column){.name = "f",
                       .type = COLUMN_NOMINAL,
                       .codes = folds,
                       .levels = levels,
                       .level_count = FOLDS};
    population->folds = column;
    population->times = times;
    population->groups = grouped ? groups : NULL;
    population->group_count = grouped ? (size_t)groups[count - 1] + 1 : 0;
}

static Population draw_population(Context *context, size_t trial) {
    Random random = random_stream(1, "population", trial);
    const size_t count = 60 + random_below(&random, 60);
    Population population = {.row_count = count};
    if (trial % 3 == 0) {
        population = with_classes(skewed_codes(context, &random, count, CLASSES), CLASSES, count);
    } else if (trial % 3 == 1) {
        population = with_values(normal_values(context, &random, count), count);
    }
    add_structure(context, &random, trial % 2 == 1, &population);
    return population;
}

/* Marks each row, and its group, with the part's bit. Returns the number of distinct rows. */
static size_t mark_part(const Population *population, Rows part, unsigned bit, unsigned *rows,
                        unsigned *groups) {
    size_t distinct = 0;
    for (size_t i = 0; i < part.count; i++) {
        const int32_t row = part.rows[i];
        assert_true(row >= 0 && (size_t)row < population->row_count);
        assert_true(i == 0 || row >= part.rows[i - 1]);
        distinct += (rows[row] & bit) == 0;
        rows[row] |= bit;
        groups[population->groups == NULL ? row : population->groups[row]] |= bit;
    }
    return distinct;
}

static void check_splits(Context *context, const Population *population, const Splits *splits) {
    enum { TRAINING = 1, VALIDATION = 2, TEST = 4 };
    const size_t count = population->row_count;
    const Resampling *resampling = &splits->resampling;
    bool *tested = test_memory(context, count, sizeof *tested);
    size_t training_total = 0;
    size_t test_total = 0;
    size_t tested_rows = 0;
    for (size_t index = 0; index < resampling->split_count; index++) {
        const Split split = get_split(context, splits, index);
        assert_int_equal(split.repeat * resampling->folds + split.fold, index);
        assert_true(split.training.count > 0 && split.test.count > 0);
        unsigned *rows = test_memory(context, count, sizeof *rows);
        unsigned *groups = test_memory(context, count, sizeof *groups);
        training_total += mark_part(population, split.training, TRAINING, rows, groups);
        mark_part(population, split.validation, VALIDATION, rows, groups);
        assert_int_equal(mark_part(population, split.test, TEST, rows, groups), split.test.count);
        test_total += split.test.count;
        for (size_t row = 0; row < count; row++) {
            assert_true(splits->optimistic || (rows[row] & (rows[row] - 1)) == 0);
            assert_true(population->groups == NULL || rows[row] == groups[population->groups[row]]);
            tested_rows += !tested[row] && rows[row] >= TEST;
            tested[row] |= rows[row] >= TEST;
        }
    }
    assert_int_equal(resampling->tested_rows, tested_rows);
    assert_close(resampling->test_ratio, (double)test_total / (double)training_total, 1e-14);
    assert_true(splits->combination != COMBINE_POOLED || test_total == tested_rows);
    assert_true(splits->combination == COMBINE_POOLED || resampling->split_count > 1);
    assert_non_null(splits->description);
}

static void check_plan(Context *context, const char *plan) {
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const ArenaMark mark = arena_mark(context->arena);
        context->seed = trial;
        Population population = draw_population(context, trial);
        if (text_equal(plan, "test-data")) {
            population.held_out_count = 10 + population.row_count % 5;
        }
        const Splits splits = make_splits(context, plan, &population);
        check_splits(context, &population, &splits);

        const Splits again = make_splits(context, plan, &population);
        const size_t last = splits.resampling.split_count - 1;
        assert_true(same_rows(get_split(context, &splits, last).training,
                              get_split(context, &again, last).training));
        arena_rewind(context->arena, mark);
    }
}

static void every_plan_is_sound_by_default(void **state) {
    for (size_t i = 0; i < plan_catalog.count; i++) {
        const char *name = plan_catalog.entries[i]->name;
        check_plan(*state, text_equal(name, "column") ? "column:name=f" : name);
    }
}

static void plans_are_sound_with_other_settings(void **state) {
    const char *const plans[] = {"cv:folds=3,repeats=3",
                                 "cv:stratify=no",
                                 "holdout:test=0.001",
                                 "holdout:test=0.999",
                                 "holdout:test=0.2,validation=0.2,repeats=4",
                                 "holdout:test=0.998,validation=0.001",
                                 "holdout:stratify=no,repeats=3",
                                 "bootstrap:repeats=3,stratify=yes",
                                 "time:folds=1",
                                 "time:folds=2,gap=3",
                                 "5x2:stratify=no"};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        check_plan(*state, plans[i]);
    }
}

static void random_plans_follow_the_seed_and_the_repeat(void **state) {
    Context *context = *state;
    const char *const plans[] = {"cv:folds=3,repeats=2", "5x2", "holdout:repeats=2", "bootstrap"};
    for (size_t i = 0; i < COUNT_OF(plans) * TRIALS; i++) {
        const Population population = draw_population(context, i % TRIALS);
        context->seed = 1;
        const Splits first = make_splits(context, plans[i / TRIALS], &population);
        context->seed = 2;
        const Splits second = make_splits(context, plans[i / TRIALS], &population);
        const Rows test = get_split(context, &first, 0).test;
        assert_false(same_rows(test, get_split(context, &second, 0).test));
        assert_false(same_rows(test, get_split(context, &first, first.resampling.folds).test));
    }
}

static void only_training_takes_a_single_row(void **state) {
    Context *context = *state;
    const Population population = {.row_count = 1};
    for (size_t i = 0; i < plan_catalog.count; i++) {
        const char *name = plan_catalog.entries[i]->name;
        Splits splits;
        assert_int_equal(try_splits(context, name, &population, &splits) == ASSAY_OK,
                         text_equal(name, "training"));
    }
}

static void a_test_file_admits_no_other_plan(void **state) {
    Context *context = *state;
    Spec spec;
    assert_refused(context, plan_parse(context, "cv", true, false, &spec), "--test-data");
    assert_refused(context, plan_parse(context, "test-data", false, false, &spec), "--test-data");
    assert_ok(context, plan_parse(context, NULL, true, false, &spec));
    assert_string_equal(spec.entry->name, "test-data");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_plan_is_sound_by_default),
        TEST(plans_are_sound_with_other_settings),
        TEST(random_plans_follow_the_seed_and_the_repeat),
        TEST(only_training_takes_a_single_row),
        TEST(a_test_file_admits_no_other_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
