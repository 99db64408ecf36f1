/* Specs with lists, and the rule that picks a setting. */
#include "support.h"

#include <math.h>

#include "infer/model_selection.h"
#include "learn/learner.h"

static Spec grid_named(Context *context, const char *text) {
    Spec spec = {0};
    assert_ok(context, spec_parse_grid(context, &learner_catalog, text, &spec));
    return spec;
}

static void setting_one_parameter_keeps_the_other_lists(void **state) {
    Context *context = *state;
    const Spec spec = grid_named(context, "c45:min-leaf=[1..3],confidence=[0.1,0.2]");
    Spec fewer;
    assert_ok(context, spec_with(context, &spec, "min_leaf", "7", &fewer));
    assert_string_equal(fewer.text, "c45:confidence=[0.1,0.2],min_leaf=7");
    assert_int_equal(fewer.grid->count, 2);
    Spec single;
    assert_ok(context, spec_with(context, &fewer, "confidence", "0.2", &single));
    assert_null(single.grid);
    assert_memory_equal(single.settings, fewer.grid->candidates[1].settings,
                        spec.entry->settings_size);
    assert_refused(context, spec_with(context, &spec, "min_leaf", "0", &single), "must be");
    assert_refused(context, spec_with(context, &spec, "k", "1", &single), "no parameter 'k'");
}

static void the_simplest_within_the_slack_is_chosen(void **state) {
    const SpecGrid *grid = grid_named(*state, "c45:min_leaf=[5,1,20,50]").grid;
    const Merit merits[] = {{.score = 0.8}, {.score = 0.8}, {.score = 0.75}, {.score = NAN}};
    assert_int_equal(select_setting(grid, merits, false, 0), 0);
    assert_int_equal(select_setting(grid, merits, false, NAN), 0);
    assert_int_equal(select_setting(grid, merits, false, 0.04), 0);
    assert_int_equal(select_setting(grid, merits, false, 0.05), 2);
    assert_int_equal(select_setting(grid, merits, true, 0), 2);
}

static void size_decides_where_no_parameter_does(void **state) {
    SpecGrid grid = *grid_named(*state, "c45:min_leaf=[1..3]").grid;
    grid.key_count = 0;
    const Merit merits[] = {
        {.score = 0.9, .size = 30}, {.score = 0.87, .size = 10}, {.score = 0.88, .size = 10}};
    assert_int_equal(select_setting(&grid, merits, false, 0), 0);
    assert_int_equal(select_setting(&grid, merits, false, 0.05), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(setting_one_parameter_keeps_the_other_lists),
                                       TEST(the_simplest_within_the_slack_is_chosen),
                                       TEST(size_decides_where_no_parameter_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
