/* Headers are known by their words. */
#include "roles/vocabulary.h"
#include "support.h"

static void a_measure_is_known_however_it_is_spelt(void **state) {
    (void)state;
    static const struct {
        const char *header;
        const char *measure;
        Direction direction;
        NameStrength strength;
    } cases[] = {{"test_RMSLE", "rmsle", DIRECTION_LOWER, NAME_STRONG},
                 {"BrierScore", "brier", DIRECTION_LOWER, NAME_STRONG},
                 {"sMAPE (%)", "smape", DIRECTION_LOWER, NAME_STRONG},
                 {"classif.ce", "error_rate", DIRECTION_LOWER, NAME_STRONG},
                 {"val/nll", "log_loss", DIRECTION_LOWER, NAME_STRONG},
                 {"test_neg_mean_squared_error", "mse", DIRECTION_HIGHER, NAME_STRONG},
                 {"ROC AUC", "auc", DIRECTION_HIGHER, NAME_STRONG},
                 {"forest_mae", "mae", DIRECTION_LOWER, NAME_WEAK}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const HeaderMeanings found = header_meanings(cases[i].header);
        assert_non_null(found.measure);
        assert_string_equal(found.measure, cases[i].measure);
        assert_int_equal(found.direction, cases[i].direction);
        assert_int_equal(found.strengths[MEANS_MEASURE], cases[i].strength);
    }
    assert_null(header_meanings("standard_error").measure);
    assert_null(header_meanings("gpt-4o").measure);
    assert_null(header_meanings("").measure);
}

static void names_are_strong_or_weak(void **state) {
    (void)state;
    static const struct {
        const char *header;
        Meaning meaning;
        NameStrength strength;
    } cases[] = {{"GroundTruth", MEANS_ACTUAL, NAME_STRONG},
                 {"label", MEANS_ACTUAL, NAME_WEAK},
                 {"y_test", MEANS_ACTUAL, NAME_STRONG},
                 {"PassengerId", MEANS_ITEM, NAME_WEAK},
                 {"valid", MEANS_ITEM, NAME_ABSENT},
                 {"Weight (kg)", MEANS_WEIGHT, NAME_ABSENT},
                 {"question_id", MEANS_ITEM, NAME_STRONG},
                 {"score_val", MEANS_VALUE, NAME_STRONG},
                 {"mean_test_score", MEANS_VALUE, NAME_STRONG},
                 {"Mean", MEANS_SUMMARY, NAME_STRONG},
                 {"mean_auc", MEANS_SUMMARY, NAME_ABSENT},
                 {"acc_stderr", MEANS_STANDARD_ERROR, NAME_WEAK},
                 {"comments", MEANS_COMMENT, NAME_STRONG}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(name_strength(cases[i].header, cases[i].meaning), cases[i].strength);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_measure_is_known_however_it_is_spelt),
                                       TEST(names_are_strong_or_weak)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
