/* Paired tests, adjustments, ranks and power, held to SciPy, statsmodels, R and brute force. */
#include "support.h"

#include "assay/arrays.h"
#include "base/random.h"
#include "infer/adjust.h"
#include "infer/power.h"
#include "infer/ranks.h"
#include "infer/tests/tests.h"
#include <math.h>
#include <stdlib.h>

enum { MAX_PAIRS = 300 };

static const double zeros[MAX_PAIRS];
static const double gains[] = {0.3, -0.1, 0.4, 0.2, 0.9, -0.5, 0.1, 0.6};

static Statistic against_zero(const double *values, size_t count) {
    return (Statistic){.type = &paired_difference,
                       .properties = IS_DIFFERENCE,
                       .scale = {.minimum = NAN, .maximum = NAN},
                       .count = count,
                       .a = values,
                       .b = zeros};
}

static Inference run_under(Context *context, const Method *test, Statistic pair,
                           SamplingDesign design) {
    Inference result;
    ComparisonData data = {.scores = &(Scores){.task_count = pair.count}};
    if (test->abilities & GIVES_SHIFT) {
        assert_ok(context, test->prepare(context, &data));
    }
    pair.data = &data;
    assert_ok(context, infer(context, test, &pair, &design, &result));
    return result;
}

static Inference run(Context *context, const Method *test, Statistic pair) {
    return run_under(context, test, pair, (SamplingDesign){0});
}

static double p_of_all_signings(const int *steps, size_t count) {
    double ranks[MAX_PAIRS] = {0};
    double observed = 0;
    for (size_t i = 0; i < count; i++) {
        ranks[i] = steps[i] == 0 ? 0 : 0.5;
        for (size_t j = 0; j < count && steps[i] != 0; j++) {
            ranks[i] += steps[j] != 0 && abs(steps[j]) < abs(steps[i]);
            ranks[i] += abs(steps[j]) == abs(steps[i]) ? 0.5 : 0;
        }
        observed += steps[i] > 0 ? ranks[i] : -ranks[i];
    }
    double extreme = 0;
    for (unsigned signs = 0; signs < 1U << count; signs++) {
        double sum = 0;
        for (size_t i = 0; i < count; i++) {
            sum += (signs >> i) & 1U ? ranks[i] : -ranks[i];
        }
        extreme += fabs(sum) >= fabs(observed);
    }
    return ldexp(extreme, -(int)count);
}

static void wilcoxon_equals_brute_force_at_any_scale(void **state) {
    static const double scales[] = {1, 1e-200, 1e200};
    for (uint64_t trial = 0; trial < 120; trial++) {
        Random random = random_stream(1, "wilcoxon", trial);
        const size_t count = 2 + random_below(&random, 11);
        const double offset = trial % 4 == 0 ? 1e9 : 0;
        int steps[MAX_PAIRS];
        double a[MAX_PAIRS];
        double b[MAX_PAIRS];
        for (size_t i = 0; i < count; i++) {
            const double base = random_below(&random, 100);
            steps[i] = (int)random_below(&random, 11) - 4;
            a[i] = (offset + (base + steps[i]) / 100) * scales[trial % 3];
            b[i] = (offset + base / 100) * scales[trial % 3];
        }
        Statistic pair = against_zero(a, count);
        pair.b = b;
        assert_close(run(*state, &wilcoxon_test, pair).p, p_of_all_signings(steps, count), 1e-12);
    }
}

static void wilcoxon_equals_scipy_on_many_pairs(void **state) {
    double values[MAX_PAIRS];
    for (int x = 1; x <= 100; x++) {
        values[x - 1] = x % 5 < 2 ? -x : x;
    }
    const Inference exact = run(*state, &wilcoxon_test, against_zero(values, 100));
    assert_close(exact.statistic, 2020, 0);
    assert_close(exact.p, 0.08280202852519092, 1e-10);
    for (int x = 1; x <= MAX_PAIRS; x++) {
        values[x - 1] = x * 37 % 41 - 18;
    }
    const Inference normal = run(*state, &wilcoxon_test, against_zero(values, MAX_PAIRS));
    assert_close(normal.statistic, 17223.5, 0);
    assert_close(normal.p, 0.0029664094567888473, 1e-10);
}

static void weights_and_clusters_equal_statsmodels(void **state) {
    static const double weights[] = {1, 2, 3, 1, 0.5, 2, 4, 1};
    static const int32_t clusters[] = {0, 0, 1, 1, 1, 2, 3, 3};
    Statistic pair = against_zero(gains, COUNT_OF(gains));
    SamplingDesign design = {.weights = weights};
    Inference result = run_under(*state, &paired_t_test, pair, design);
    assert_close(result.estimate.value, 0.134482758621, 1e-10);
    assert_close(result.p, 0.317986578552, 1e-10);
    design.clusters = clusters;
    design.cluster_count = 4;
    result = run_under(*state, &paired_t_test, pair, design);
    assert_close(result.standard_error, 0.145956471338, 1e-10);
    assert_close(result.p, 0.424800717142, 1e-10);
    design.clusters = test_memory(*state, COUNT_OF(gains), sizeof(int32_t));
    design.cluster_count = 1;
    assert_non_null(run_under(*state, &paired_t_test, pair, design).reason);
}

static void adjustments_equal_r(void **state) {
    Context *context = *state;
    static const double expected[][7] = {
        [ADJUST_HOLM] = {0.05, 0.12, NAN, 0.12, 0.03, 0.12, 0.7},
        [ADJUST_BENJAMINI_HOCHBERG] = {0.03, 0.048, NAN, 0.048, 0.03, 0.048, 0.7},
        [ADJUST_NONE] = {0.01, 0.04, NAN, 0.03, 0.005, 0.04, 0.7}};
    for (Adjustment adjustment = 0; adjustment < COUNT_OF(expected); adjustment++) {
        double p[] = {0.01, 0.04, NAN, 0.03, 0.005, 0.04, 0.7};
        assert_ok(context, adjust_p_values(context->arena, adjustment, p, COUNT_OF(p)));
        for (size_t index = 0; index < COUNT_OF(p); index++) {
            assert_close(p[index], expected[adjustment][index], 1e-12);
        }
    }
}

static void shifts_and_ranges_equal_scipy(void **state) {
    (void)state;
    assert_close(detectable_shift(1, 0.05, 0.8), 16.334008869921043, 1e-9);
    assert_close(detectable_shift(1, 0.001, 0.8), 815.8614014438142, 1e-5);
    assert_close(detectable_shift(2, 0.0001, 0.8), 126.86285423056972, 1e-9);
    assert_close(detectable_shift(9, 0.05, 0.8), 3.1496328864506182, 1e-9);
    assert_close(detectable_shift(786, 0.05, 0.8), 2.8050106448895247, 1e-9);
    const ModelRanks three = {.model_count = 3, .task_count = 1};
    assert_close(critical_rank_difference(&three, 0.95), 3.314493155398122, 1e-9);
    const ModelRanks many = {.model_count = 200, .task_count = 3350};
    assert_close(critical_rank_difference(&many, 0.95), 6.4959132639351775, 1e-9);
}

static void two_models_skip_gaps_and_average_repeats(void **state) {
    Context *context = *state;
    static const char *const models[] = {"a", "absent", "b"};
    static const double values[] = {1,   3,   4,   NAN, NAN, NAN, 7, 7, NAN, NAN, NAN, NAN,
                                    NAN, NAN, NAN, NAN, 1,   1,   2, 2, 9,   9,   1,   1};
    const Scores scores = {.model_count = 3,
                           .models = models,
                           .task_kind = TASK_DATASET,
                           .task_count = 4,
                           .repeat_count = 2,
                           .values = values};
    Inference result;
    assert_ok(context, test_two_models(context, &scores, 0, 2, &result));
    assert_ptr_equal(result.method, &wilcoxon_test);
    assert_close(result.estimate.value, 3, 1e-15);
    assert_close(result.p, 0.25, 0);
    assert_false(has_note(context, "unmatched"));
    Scores shared;
    assert_refused(context, scores_keep_shared(context, &scores, &shared), "absent");
}

static void the_public_call_tests_and_refuses(void **state) {
    (void)state;
    assay_test_result plain;
    assay_test_result corrected;
    assert_int_equal(assay_paired_test("paired-t", gains, zeros, 8, 0, 0.95, &plain, NULL), 0);
    assert_int_equal(assay_paired_test("corrected-t", gains, zeros, 8, 4, 0.95, &corrected, NULL),
                     0);
    assert_close(corrected.statistic, plain.statistic / sqrt(1 + 8.0 / 3), 1e-12);
    static const char *const unsuited[] = {"corrected-t", "mcnemar", "unknown"};
    for (size_t index = 0; index < COUNT_OF(unsuited); index++) {
        assert_int_equal(assay_paired_test(unsuited[index], gains, zeros, 8, 0, 0.95, &plain, NULL),
                         ASSAY_BAD_USAGE);
        assert_true(isnan(plain.p));
    }
    const double gap[] = {1, NAN};
    assert_int_equal(assay_paired_test(NULL, gap, zeros, 2, 0, 0.95, &plain, NULL),
                     ASSAY_BAD_INPUT);
    assert_int_equal(assay_paired_test(NULL, gains, zeros, 8, 3, 0.95, &plain, NULL),
                     ASSAY_BAD_USAGE);
    assert_int_equal(assay_paired_test(NULL, gains, zeros, 8, 0, 95, &plain, NULL),
                     ASSAY_BAD_USAGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(wilcoxon_equals_brute_force_at_any_scale),
        TEST(wilcoxon_equals_scipy_on_many_pairs),
        TEST(weights_and_clusters_equal_statsmodels),
        TEST(adjustments_equal_r),
        TEST(shifts_and_ranges_equal_scipy),
        TEST(two_models_skip_gaps_and_average_repeats),
        TEST(the_public_call_tests_and_refuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
