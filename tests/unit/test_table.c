/* Tables, the public way to make one, and sorted features. */
#include "api/table.h"
#include "base/random.h"
#include "data/dataset.h"
#include "support.h"
#include <math.h>
#include <string.h>

static void columns_are_found_by_name(void **state) {
    Context *context = *state;
    Column columns[] = {{.name = " Age "}, {.name = "Size"}, {.name = "size"}};
    const Table table = {.source = "t.csv", .column_count = 3, .columns = columns};
    const Column *found = NULL;
    assert_ptr_equal(table_lookup(&table, "age"), &columns[0]);
    assert_null(table_lookup(&table, "ag"));
    assert_ok(context, table_find(context, &table, "--target", "size", &found));
    assert_ptr_equal(found, &columns[2]);
    assert_refused(context, table_find(context, &table, "--target", "SIZE", &found), "could be");
    assert_refused(context, table_find(context, &table, "--target", "Siz", &found), "did you mean");
}

static void rows_know_their_lines(void **state) {
    Context *context = *state;
    const LineRun runs[] = {{0, 2}, {3, 9}, {4, 20}};
    Table table = {.name = "t", .source = "t.csv", .line_runs = runs, .line_run_count = 3};
    assert_string_equal(table_place(context->arena, &table, 2), "t.csv, line 4");
    assert_string_equal(table_place(context->arena, &table, 3), "t.csv, line 9");
    assert_string_equal(table_place(context->arena, &table, 6), "t.csv, line 22");
    table.line_run_count = 0;
    assert_string_equal(table_place(context->arena, &table, 6), "t, row 6");
}

static void numbers_become_ascending_labels(void **state) {
    Context *context = *state;
    const double numbers[] = {100000, -0.0, NAN, 2.5, 0, 100000};
    const int32_t expected[] = {2, 0, MISSING_CODE, 1, 0, 2};
    const Column numeric = {.type = COLUMN_NUMERIC, .numbers = numbers};
    Column column;
    assert_ok(context, column_as_labels(context, &numeric, 6, &column));
    assert_int_equal(column.level_count, 3);
    assert_memory_equal(column.codes, expected, sizeof expected);
    assert_string_equal(column.levels[0], "0");
    assert_string_equal(column.levels[1], "2.5");
    assert_string_equal(column.levels[2], "100000");
}

static void a_target_is_selected_in_the_order_given(void **state) {
    Context *context = *state;
    const int32_t rows[] = {2, 0, 2};
    Target target = {.kind = TARGET_NUMBERS, .values = (const double[]){5, 6, 7}};
    assert_ok(context, target_select(context->arena, &target, rows, 3, &target));
    assert_memory_equal(target.values, ((const double[]){7, 5, 7}), 3 * sizeof(double));
    target = (Target){.classes = (const int32_t[]){0, 0, 1}, .class_count = 2, .positive = 1};
    assert_ok(context, target_select(context->arena, &target, rows, 2, &target));
    assert_memory_equal(target.classes, ((const int32_t[]){1, 0}), 2 * sizeof(int32_t));
    assert_int_equal(target.positive, 1);
}

static void check_sorted(const SortedFeature *sorted, const double *numbers, size_t count) {
    for (size_t at = 0; at < count; at++) {
        const int32_t row = sorted->order[at];
        if (at >= sorted->known_count) {
            assert_true(isnan(numbers[row]) && sorted->ranks[row] == MISSING_CODE);
            continue;
        }
        assert_true(sorted->distinct[sorted->ranks[row]] == numbers[row]);
        if (at > 0) {
            const int32_t before = sorted->order[at - 1];
            assert_true(numbers[before] < numbers[row] ||
                        (numbers[before] == numbers[row] && before < row));
            assert_int_equal(sorted->ranks[row] - sorted->ranks[before],
                             numbers[before] < numbers[row]);
        }
    }
}

static void features_are_sorted_once(void **state) {
    enum { ROWS = 6000, FEATURES = 5 };
    Context *context = *state;
    Random random = random_stream(1, "features", 0);
    Column features[FEATURES] = {{.type = COLUMN_NOMINAL}};
    for (size_t feature = 1; feature < FEATURES; feature++) {
        double *numbers = test_memory(context, ROWS, sizeof *numbers);
        for (size_t row = 0; row < ROWS; row++) { /* the first has no value at all */
            const bool is_missing = random_below(&random, (uint32_t)feature) == 0;
            numbers[row] = is_missing ? NAN : round(20 * random_normal(&random));
        }
        features[feature].numbers = numbers;
    }
    Dataset dataset = {.row_count = ROWS, .feature_count = FEATURES, .features = features};
    assert_ok(context, dataset_sort_features(context, &dataset));
    const SortedFeature *sorted = dataset.sorted;
    assert_null(sorted[0].order);
    assert_int_equal(sorted[1].distinct_count, 0);
    for (size_t feature = 1; feature < FEATURES; feature++) {
        check_sorted(&sorted[feature], features[feature].numbers, ROWS);
    }
    assert_ok(context, dataset_sort_features(context, &dataset));
    assert_ptr_equal(dataset.sorted, sorted);
}

static void a_callers_columns_are_checked(void **state) {
    Context *context = *state;
    Error *error = context->error;
    char level[] = "a";
    const char *levels[] = {level, "b", "b"};
    const double numbers[] = {1, NAN, -INFINITY};
    const int32_t codes[] = {1, -1, -2};
    assay_table *table = NULL;
    assert_ok(context, assay_table_new("mine", 2, &table, error));
    assert_ok(context, assay_table_add_numbers(table, "x", numbers, error));
    assert_refused(context, assay_table_add_numbers(table, "x", numbers, error), "named 'x'");
    assert_refused(context, assay_table_add_numbers(table, "y", numbers + 1, error), "row 1");
    assert_refused(context, assay_table_add_labels(table, "y", codes, levels, 1, error), "code 1");
    assert_refused(context, assay_table_add_labels(table, "y", codes + 1, levels, 2, error), "-2");
    assert_refused(context, assay_table_add_labels(table, "y", codes, levels, 3, error), "twice");
    assert_int_equal(assay_table_add_numbers(table, "y", NULL, NULL), ASSAY_BAD_USAGE);
    assert_ok(context, assay_table_add_labels(table, "y", codes, levels, 2, error));
    level[0] = 'z';
    assert_int_equal(table->table.column_count, 2);
    assert_string_equal(table->table.columns[1].levels[0], "a");
    assay_table_free(table);
    assert_refused(context, assay_table_new("big", SIZE_MAX, &table, error), "limit");
    assay_table_free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(columns_are_found_by_name),       TEST(rows_know_their_lines),
        TEST(numbers_become_ascending_labels), TEST(a_target_is_selected_in_the_order_given),
        TEST(features_are_sorted_once),        TEST(a_callers_columns_are_checked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
