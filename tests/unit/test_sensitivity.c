/* The jackknife and binned residuals, against closed forms. */
#include "support.h"

#include "infer/jackknife.h"
#include "metric/residuals.h"
#include <math.h>

static void the_jackknife_leaves_out_each_group(void **state) {
    const Context *context = *state;
    static const double a[] = {3, 5, 2, 9};
    static const double b[] = {1, 1, 3, 2};
    static const double weights[] = {1, 2, 3, 4};
    static const int32_t groups[] = {0, 0, 3, 1};
    double means[4];
    assert_ok(context, jackknife_differences(context->arena,
                                             &(GroupedPairs){4, a, b, weights, groups, 4}, means));
    assert_close(means[0], (-3.0 + 28) / 7, 1e-15);
    assert_close(means[1], (2.0 + 8 - 3) / 6, 1e-15);
    assert_true(isnan(means[2]));
    assert_close(means[3], (2.0 + 8 + 28) / 7, 1e-15);
}

static void a_huge_difference_does_not_swamp_the_rest(void **state) {
    const Context *context = *state;
    static const double a[] = {1, 1e20, 2};
    static const double b[3] = {0};
    double means[3];
    assert_ok(context, jackknife_differences(context->arena,
                                             &(GroupedPairs){3, a, b, NULL, NULL, 3}, means));
    assert_close(means[1], 1.5, 1e-15);
}

/* Half the rows are predicted as 0, with residuals 1 and 3, and half as 10, with -5 and 5. */
static void residuals_are_binned_by_prediction(void **state) {
    (void)state;
    enum { ROWS = 80 };
    static const double residuals[] = {1, -5, 3, 5};
    double predicted[ROWS];
    double actual[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        predicted[row] = row % 2 == 0 ? 0 : 10;
        actual[row] = predicted[row] + residuals[row % 4];
    }
    BinnedResiduals found;
    bin_residuals(
        &(ModelPredictions){.count = ROWS, .actual.values = actual, .model.values = predicted},
        &found);
    assert_int_equal(found.count, 2);
    assert_close(found.bins[0].mean, 2, 1e-15);
    assert_close(found.bins[0].deviation, 1, 1e-15);
    assert_close(found.bins[1].predicted, 10, 1e-15);
    assert_close(found.bins[1].deviation, 5, 1e-15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_jackknife_leaves_out_each_group),
        TEST(a_huge_difference_does_not_swamp_the_rest),
        TEST(residuals_are_binned_by_prediction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
