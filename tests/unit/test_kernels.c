/* The vector kernels under the metrics give what their portable versions do. */
#include "base/processor.h"
#include "base/random.h"
#include "base/tally.h"
#include "metric/evaluator.h"
#include "metric/ranking/ranking.h"
#include "support.h"

#include <math.h>

enum { ROWS = 5 * BLOCK_ROWS + 3, REPLICATES = 20 };

static void means_agree_at_any_scale(void **state) {
    Context *context = *state;
    static const double scales[] = {1, -1e-300, 1e306};
    double *values = test_memory(context, ROWS, sizeof *values);
    Random random = random_stream(1, "means", 0);
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        for (size_t row = 0; row < ROWS; row++) {
            values[row] =
                row == BLOCK_ROWS ? (double)NAN : scales[i] * (1 + random_normal(&random));
        }
        const MeanSample sample = {.values = values, .count = ROWS};
        SampleSums sums[2];
        for (size_t is_quick = 0; is_quick < 2; is_quick++) {
            processor_keep_portable(!is_quick);
            assert_ok(context, sample_sums(context, &sample, &sums[is_quick]));
        }
        assert_int_equal(sums[1].rows, ROWS - 1);
        assert_true(sums[0].mean == sums[1].mean && sums[0].unit == sums[1].unit);
        assert_true(sums[0].squared_residuals == sums[1].squared_residuals);
    }
}

static void assert_same_sums(SampleSums a, SampleSums b) {
    const double unit = a.unit / b.unit;
    const double spread = sqrt(b.squared_residuals);
    assert_int_equal(a.rows, b.rows);
    assert_true(fabs(a.mean - b.mean) <= 1e-14 * fabs(b.mean));
    assert_true(fabs(a.squared_residuals * pow(unit, 2) - b.squared_residuals) <=
                1e-9 * pow(spread, 2));
    assert_true(fabs(a.cubed_residuals * pow(unit, 3) - b.cubed_residuals) <=
                1e-9 * pow(spread, 3));
    assert_true(fabs(a.fourth_residuals * pow(unit, 4) - b.fourth_residuals) <=
                1e-9 * pow(spread, 4));
}

/* Weights of 1 take the plain way, about each block's true mean. */
static void sums_in_one_loop_match_the_plain_ones(void **state) {
    Context *context = *state;
    double *values = test_memory(context, ROWS, sizeof *values);
    double *ones = test_memory(context, ROWS, sizeof *ones);
    Random random = random_stream(1, "sums", 0);
    for (size_t kind = 0; kind < 6; kind++) {
        for (size_t row = 0; row < ROWS; row++) {
            const double noise = random_normal(&random);
            const double kinds[] = {exp(3 * noise),
                                    1e6 + noise,
                                    (double)row,
                                    noise > 1,
                                    row % 64 == 0 ? 1e9 : noise,
                                    1e-70 * (5 + noise)};
            values[row] = kinds[kind];
            ones[row] = 1;
        }
        MeanSample sample = {.values = values, .count = ROWS, .wants_shape = true};
        SampleSums sums[2];
        assert_ok(context, sample_sums(context, &sample, &sums[0]));
        sample.weights = ones;
        assert_ok(context, sample_sums(context, &sample, &sums[1]));
        assert_same_sums(sums[0], sums[1]);
    }
}

static void replicates_agree(void **state) {
    Context *context = *state;
    double *scores = test_memory(context, ROWS, sizeof *scores);
    int32_t *classes = test_memory(context, ROWS, sizeof *classes);
    Random random = random_stream(1, "replicates", 0);
    for (size_t row = 0; row < ROWS; row++) {
        scores[row] = random_uniform(&random);
        classes[row] = random_uniform(&random) < scores[row];
    }
    const ScoredRows rows = {.count = ROWS, .scores = scores, .classes = classes, .positive = 1};
    Ranking ranking;
    assert_ok(context, ranking_build(context, &rows, false, &ranking));
    double replicates[2][REPLICATES];
    for (size_t is_quick = 0; is_quick < 2; is_quick++) {
        processor_keep_portable(!is_quick);
        assert_ok(context,
                  ranking_bootstrap(context, &ranking, RANK_AUC, REPLICATES, replicates[is_quick]));
    }
    assert_memory_equal(replicates[0], replicates[1], sizeof replicates[0]);
}

static void tallies_pass_over_missing_codes(void **state) {
    Context *context = *state;
    enum { MAX_CODES = 28 };
    int32_t *codes = test_memory(context, ROWS, sizeof *codes);
    Random random = random_stream(1, "tallies", 0);
    for (uint32_t code_count = 1; code_count < MAX_CODES; code_count++) {
        size_t expected[MAX_CODES + 1] = {0};
        size_t counts[MAX_CODES] = {0};
        for (size_t row = 0; row < ROWS; row++) {
            codes[row] = (int32_t)random_below(&random, code_count + 1) - 1;
            expected[codes[row] + 1]++;
        }
        tally_codes(codes, ROWS, code_count, counts);
        assert_memory_equal(counts, expected + 1, sizeof counts);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(means_agree_at_any_scale), TEST(sums_in_one_loop_match_the_plain_ones),
        TEST(replicates_agree), TEST(tallies_pass_over_missing_codes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
