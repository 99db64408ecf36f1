/* Leaderboards: the kernels against plain loops, and the confidence sets against known truths. */
#include "support.h"

#include "base/processor.h"
#include "base/random.h"
#include "base/text.h"
#include "infer/leaderboard/resample.h"
#include <math.h>

typedef struct World {
    size_t models;
    size_t tasks;
    size_t clusters; /* 0 for none; their sizes grow from the first to the last */
    bool pass_fail;
    double spacing; /* each model is truly this much worse than the one before */
} World;

static Scores plain_scores(size_t models, size_t tasks, const double *values) {
    return (Scores){
        .model_count = models, .task_count = tasks, .repeat_count = 1, .values = values};
}

static Scores draw_scores(Context *context, World world, uint64_t replicate) {
    Random random = random_stream(7, "world", replicate);
    double *values = test_memory(context, world.models * world.tasks, sizeof *values);
    int32_t *clusters = test_memory(context, world.tasks, sizeof *clusters);
    double *talents = test_memory(context, world.models * (world.clusters + 1), sizeof *talents);
    for (size_t i = 0; i < world.models * world.clusters; i++) {
        talents[i] = random_normal(&random);
    }
    for (size_t task = 0; task < world.tasks; task++) {
        const double ease = random_normal(&random);
        clusters[task] =
            (int32_t)((double)world.clusters * sqrt((double)task / (double)world.tasks));
        for (size_t model = 0; model < world.models; model++) {
            const double value = ease + talents[(size_t)clusters[task] * world.models + model] +
                                 random_normal(&random) - world.spacing * (double)model;
            values[model * world.tasks + task] = world.pass_fail ? value > 0 : value;
        }
    }
    Scores scores = plain_scores(world.models, world.tasks, values);
    scores.design.clusters = world.clusters > 0 ? clusters : NULL;
    scores.design.cluster_count = world.clusters;
    return scores;
}

static RankInterval *standings_of(Context *context, const Scores *scores) {
    RankInterval *standings = test_memory(context, scores->model_count, sizeof *standings);
    assert_ok(context, leaderboard_standings(context, scores, 400, standings));
    return standings;
}

static void assert_ranks(RankInterval standing, size_t low, size_t rank, size_t high) {
    assert_int_equal(standing.rank_low, low);
    assert_int_equal(standing.rank, rank);
    assert_int_equal(standing.rank_high, high);
    assert_int_equal(standing.may_be_best, low == 1);
}

static void discordance_matches_counting(void **state) {
    Context *context = *state;
    Passes passes;
    for (size_t tasks = 1; tasks < 200; tasks += 21) {
        const Scores scores = draw_scores(context, (World){2, tasks, 0, true, 0.5}, tasks);
        Discordance expected = {0};
        for (size_t task = 0; task < tasks; task++) {
            expected.only_a += scores.values[task] > scores.values[tasks + task];
            expected.only_b += scores.values[task] < scores.values[tasks + task];
        }
        assert_ok(context, passes_pack(context, &scores, &passes));
        const Discordance found = passes_discordance(&passes, 0, 1);
        assert_memory_equal(&found, &expected, sizeof found);
    }
    const Scores partial = plain_scores(2, 2, (double[]){0, 1, 1, 0.5});
    assert_ok(context, passes_pack(context, &partial, &passes));
    assert_null(passes.bits);
}

enum { FEW_RESAMPLES = 8 };

static void assert_signed_sums(const Context *context, const Scores *scores,
                               const Resampled *resampled, size_t model) {
    uint64_t signs[FEW_RESAMPLES * CHUNK_WORDS];
    double sums[FEW_RESAMPLES] = {0};
    double mean = 0;
    const size_t units =
        scores->design.clusters != NULL ? scores->design.cluster_count : scores->task_count;
    for (size_t task = 0; task < scores->task_count; task++) {
        mean += *scores_at(scores, model, task) / (double)scores->task_count;
    }
    for (size_t task = 0; task < scores->task_count; task++) {
        const size_t unit =
            scores->design.clusters != NULL ? (size_t)scores->design.clusters[task] : task;
        if (task % CHUNK_UNITS == 0) {
            const size_t left = units - unit / CHUNK_UNITS * CHUNK_UNITS;
            draw_signs(context->seed, unit / CHUNK_UNITS, left < CHUNK_UNITS ? left : CHUNK_UNITS,
                       FEW_RESAMPLES, signs);
        }
        for (size_t resample = 0; resample < FEW_RESAMPLES; resample++) {
            const uint64_t word = signs[resample * CHUNK_WORDS + unit % CHUNK_UNITS / WORD_BITS];
            sums[resample] += ((word >> unit % WORD_BITS) & 1U ? 1 : -1) *
                              (*scores_at(scores, model, task) - mean);
        }
    }
    for (size_t resample = 0; resample < FEW_RESAMPLES; resample++) {
        assert_close(resampled->errors[model * FEW_RESAMPLES + resample] / resampled->means[model] -
                         sums[resample] / (double)scores->task_count / mean,
                     0, 1e-9);
    }
}

static void kernels_match_signed_sums(void **state) {
    Context *context = *state;
    enum { MODELS = 27 };
    const World worlds[] = {{MODELS, 2117, 0, true, 0.01},
                            {MODELS, 1024, 0, true, 0.01},
                            {MODELS, 1100, 0, false, 0.1},
                            {MODELS, 900, 13, true, 0.01}};
    double means[MODELS];
    double errors[MODELS * FEW_RESAMPLES];
    const Resampled resampled = {FEW_RESAMPLES, means, errors};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        const Scores scores = draw_scores(context, worlds[i], i);
        Passes passes;
        assert_ok(context, passes_pack(context, &scores, &passes));
        for (int by_bits = passes.bits != NULL && scores.design.clusters == NULL; by_bits >= 0;
             by_bits--) {
            assert_ok(context, by_bits ? resample_passes(context, &scores, &passes, &resampled)
                                       : resample_values(context, &scores, &resampled));
            for (size_t model = 0; model < MODELS; model++) {
                assert_signed_sums(context, &scores, &resampled, model);
            }
        }
    }
}

/* Models that are all but equal are the hardest case: the leader owes its place to luck. */
static void sets_hold_the_truth(void **state) {
    Context *context = *state;
    enum { TRIALS = 200, MAX_MISSES = 17 }; /* passed 1 time in 100 at a true 5% */
    const World worlds[] = {{8, 100, 0, true, 1e-9},
                            {8, 60, 0, false, 1e-9},
                            {8, 6, 0, false, 1e-9},
                            {8, 100, 5, true, 1e-9}};
    context->threads = 1;
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        size_t best_missed = 0;
        size_t rank_missed = 0;
        for (size_t trial = 0; trial < TRIALS; trial++) {
            const Scores scores = draw_scores(context, worlds[i], trial);
            const RankInterval *standings = standings_of(context, &scores);
            best_missed += !standings[0].may_be_best;
            rank_missed += standings[3].rank_low > 4 || standings[3].rank_high < 4;
        }
        assert_in_range(best_missed, 0, MAX_MISSES);
        assert_in_range(rank_missed, 0, MAX_MISSES);
    }
}

static void clear_gaps_give_exact_ranks(void **state) {
    Context *context = *state;
    Scores scores = draw_scores(context, (World){4, 2000, 0, true, 0.5}, 0);
    assert_ranks(standings_of(context, &scores)[0], 1, 1, 1);
    assert_ranks(standings_of(context, &scores)[1], 2, 2, 2);
    scores.scale.lower_is_better = true;
    assert_ranks(standings_of(context, &scores)[0], 4, 4, 4);
}

static void ties_and_scant_evidence_stay_open(void **state) {
    Context *context = *state;
    const Scores tied = plain_scores(3, 2, (double[]){0.1, 0.2, 0.3, 0, 0, 0.01});
    assert_ranks(standings_of(context, &tied)[0], 1, 1, 3);
    assert_ranks(standings_of(context, &tied)[1], 1, 1, 3);
    const Scores one_task = plain_scores(2, 1, (double[]){0.9, 0.1});
    assert_ranks(standings_of(context, &one_task)[1], 1, 2, 2);
    const Scores constant_lead = plain_scores(2, 3, (double[]){2, 3, 4, 1, 2, 3});
    assert_ranks(standings_of(context, &constant_lead)[1], 1, 2, 2);
    const Scores alone = plain_scores(1, 3, (double[]){2, 3, 4});
    assert_ranks(standings_of(context, &alone)[0], 1, 1, 1);
}

/* Differences of mean 2.5 and sd 1.87 on five folds: t is 2.99, or 1.99 corrected, against 2.78. */
static void folds_allow_for_overlap(void **state) {
    Context *context = *state;
    Scores scores = plain_scores(2, 5, (double[]){0.5, 1.5, 1.5, 4.5, 4.5, 0, 0, 0, 0, 0});
    RankInterval standings[2];
    assert_ok(context, leaderboard_standings(context, &scores, 20000, standings));
    assert_ranks(standings[1], 2, 2, 2);
    scores.task_kind = TASK_FOLD;
    scores.design.resampling = &(Resampling){.split_count = 5, .folds = 5, .test_ratio = 0.25};
    assert_ok(context, leaderboard_standings(context, &scores, 20000, standings));
    assert_ranks(standings[1], 1, 2, 2);
}

static void threads_and_units_change_nothing(void **state) {
    Context *context = *state;
    enum { MODELS = 30, TASKS = 300, CELLS = MODELS * TASKS };
    const Scores scores = draw_scores(context, (World){MODELS, TASKS, 0, false, 0.03}, 0);
    context->threads = 1;
    const RankInterval *expected = standings_of(context, &scores);
    context->threads = 3;
    const double changes[][2] = {{1, 0}, {1e200, 0}, {1e-200, 0}, {1, 1e9}};
    double *values = test_memory(context, CELLS, sizeof *values);
    const Scores changed = plain_scores(MODELS, TASKS, values);
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        for (size_t cell = 0; cell < CELLS; cell++) {
            values[cell] = scores.values[cell] * changes[i][0] + changes[i][1];
        }
        const RankInterval *found = standings_of(context, &changed);
        for (size_t model = 0; model < MODELS; model++) {
            assert_ranks(found[model], expected[model].rank_low, expected[model].rank,
                         expected[model].rank_high);
        }
    }
}

static void portable_kernels_agree(void **state) {
    Context *context = *state;
    enum { MODELS = 27 };
    for (int pass_fail = 0; pass_fail < 2; pass_fail++) {
        const Scores scores = draw_scores(context, (World){MODELS, 2117, 0, pass_fail, 0.03}, 1);
        const RankInterval *wide = standings_of(context, &scores);
        processor_keep_portable(true);
        const RankInterval *portable = standings_of(context, &scores);
        processor_keep_portable(false);
        for (size_t model = 0; model < MODELS; model++) {
            assert_ranks(portable[model], wide[model].rank_low, wide[model].rank,
                         wide[model].rank_high);
        }
    }
    processor_keep_portable(true);
    discordance_matches_counting(state);
    kernels_match_signed_sums(state);
    processor_keep_portable(false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(discordance_matches_counting), TEST(kernels_match_signed_sums),
        TEST(portable_kernels_agree),       TEST(sets_hold_the_truth),
        TEST(clear_gaps_give_exact_ranks),  TEST(ties_and_scant_evidence_stay_open),
        TEST(folds_allow_for_overlap),      TEST(threads_and_units_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
