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

Status find_mean_ranks(Context *context, Comparison *comparison) {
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

bool models_are_level(const Comparison *comparison, size_t a, size_t b) {
    if (orders_by_rank(comparison)) {
        return comparison->mean_ranks[a] == comparison->mean_ranks[b];
    }
    const Estimate *means = comparison->means;
    return fabs(means[a].value - means[b].value) <= rounding_slack(means[a].value, means[b].value);
}

/* A model ranks below all that are shown to beat it, and above all that it is shown to beat. If no
 * verdict is false, every interval holds, so under Holm's adjustment they all hold at once. */
static void rank_by_tests(const Comparison *comparison, RankInterval *intervals) {
    const size_t count = comparison->scores.model_count;
    for (size_t place = 0, rank = 1; place < count; place++) {
        const size_t model = (size_t)comparison->order[place];
        rank = models_are_level(comparison, model, (size_t)comparison->order[rank - 1]) ? rank
                                                                                        : place + 1;
        intervals[model] = (RankInterval){.rank = rank, .rank_low = 1, .rank_high = count};
    }
    for (const Pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count;
         pair++) {
        const bool favours_a = pair_favours_a(comparison, pair);
        intervals[favours_a ? pair->a : pair->b].rank_high -= pair->significant;
        intervals[favours_a ? pair->b : pair->a].rank_low += pair->significant;
    }
    /* Tests of ranks can go round in a circle, which must not leave a rank outside its interval. */
    for (RankInterval *own = intervals; own < intervals + count; own++) {
        own->rank_low = own->rank_low < own->rank ? own->rank_low : own->rank;
        own->rank_high = own->rank_high > own->rank ? own->rank_high : own->rank;
        own->may_be_best = own->rank_low == 1;
    }
}

Status comparison_rank(Context *context, Comparison *comparison) {
    if (comparison->test->critical_difference != NULL) {
        comparison->critical_difference =
            comparison->test->critical_difference(&comparison->data, comparison->level);
    }
    if (comparison->scores.model_count > 2 && !lacks_errors(comparison) &&
        scale_has_direction(comparison->scores.scale)) {
        NEW(context->arena, comparison->rank_intervals, comparison->scores.model_count);
        rank_by_tests(comparison, comparison->rank_intervals);
    }
    return ASSAY_OK;
}
