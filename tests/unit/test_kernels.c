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
    enum { MAX_CODES = 7 };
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
    const struct CMUnitTest tests[] = {TEST(means_agree_at_any_scale), TEST(replicates_agree),
                                       TEST(tallies_pass_over_missing_codes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
