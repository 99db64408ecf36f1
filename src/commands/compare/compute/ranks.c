/* The models' ranks, who may be the best, and whether any differs. */
#include "commands/compare/compute.h"

#include "base/moments.h"
#include <math.h>

/* On a task that s of k models pass, a passer's midrank is (s + 1) / 2 and the others' is k / 2
 * more. So the mean ranks follow from the means, and nothing need be sorted. */
static Status rank_passes(Arena *arena, Comparison *comparison) {
    const size_t count = comparison->scores.model_count;
    double *ranks;
    NEW(arena, ranks, count);
    Sum passers = {0};
    for (size_t model = 0; model < count; model++) {
        sum_add(&passers, comparison->means[model].value);
    }
    for (size_t model = 0; model < count; model++) {
        const double lead = (double)count * comparison->means[model].value - sum_total(passers);
        ranks[model] =
            ((double)count + 1 + (comparison->scores.scale.lower_is_better ? lead : -lead)) / 2;
    }
    comparison->mean_ranks = ranks;
    return ASSAY_OK;
}

static Status find_mean_ranks(Context *context, Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    const bool is_wanted =
        scores->model_count > 2 || requested_omnibus(comparison->options) != NULL;
    const bool has_omnibus = is_wanted && scores->task_count > 1 &&
                             scores->design.clusters == NULL && comparison->data.weights == NULL;
    if (scores->task_kind == TASK_ITEM &&
        (comparison->data.passes.bits != NULL || scores_are_pass_fail(scores))) {
        if (has_omnibus) {
            comparison->omnibus_name = "cochran";
            comparison->omnibus = cochran_test(scores);
        }
        return rank_passes(context->arena, comparison);
    }
    ModelRanks ranks;
    TRY(rank_models(context, scores, comparison->data.weights, &ranks));
    comparison->mean_ranks = ranks.means;
    if (has_omnibus && scores->task_kind == TASK_DATASET) {
        comparison->omnibus_name = "friedman";
        comparison->omnibus = friedman_test(&ranks);
        comparison->critical_difference = critical_rank_difference(&ranks, comparison->level);
    }
    return ASSAY_OK;
}

/* A model ranks below all that are shown to beat it, and above all that it is shown to beat. */
static void rank_by_tests(const Comparison *comparison, RankInterval *rank_intervals) {
    const size_t count = comparison->scores.model_count;
    for (size_t place = 0, rank = 1; place < count; place++) {
        const size_t model = (size_t)comparison->order[place];
        if (comparison->means[model].value !=
            comparison->means[comparison->order[rank - 1]].value) {
            rank = place + 1;
        }
        rank_intervals[model] = (RankInterval){rank, 1, count, true};
    }
    for (size_t index = 0; index < comparison->pair_count; index++) {
        const Pair *pair = &comparison->pairs[index];
        const bool favours_a = pair_favours_a(comparison, pair);
        RankInterval *winner = &rank_intervals[favours_a ? pair->a : pair->b];
        RankInterval *loser = &rank_intervals[favours_a ? pair->b : pair->a];
        if (pair->significant && winner->rank < loser->rank) {
            winner->rank_high--;
            loser->rank_low++;
            loser->may_be_best = false;
        }
    }
}

/* A leaderboard takes unweighted rows, and on folds the corrected t test's variance. It must not
 * tell apart the models that a stricter test, which was asked for, cannot. */
static bool suits_leaderboard(const Comparison *comparison) {
    const unsigned abilities = comparison->test->abilities;
    const bool is_stricter = (abilities & FOR_OVERLAP) && !(abilities & COUNTS_REPEATS);
    return has_paired_values(comparison) && comparison->data.weights == NULL && !is_stricter;
}

Status comparison_rank(Context *context, Comparison *comparison) {
    if (has_paired_values(comparison)) {
        TRY(find_mean_ranks(context, comparison));
    }
    if (comparison->test->critical_difference != NULL) {
        comparison->critical_difference =
            comparison->test->critical_difference(&comparison->data, comparison->level);
    }
    if (comparison->scores.model_count < 3) {
        return ASSAY_OK;
    }
    NEW(context->arena, comparison->rank_intervals, comparison->scores.model_count);
    if (!suits_leaderboard(comparison)) {
        rank_by_tests(comparison, comparison->rank_intervals);
        return ASSAY_OK;
    }
    const size_t asked = comparison->data.resamples;
    comparison->rank_resamples = asked > 0 ? asked : LEADERBOARD_RESAMPLES;
    return leaderboard_standings(context, &comparison->scores, comparison->rank_resamples,
                                 comparison->rank_intervals);
}
