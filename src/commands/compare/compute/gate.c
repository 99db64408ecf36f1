/* Requirements that a model must meet, for use as a gate in continuous integration. */
#include "commands/compare/compute.h"

#include "commands/shared/missing.h"
#include <math.h>

/* Every comparison with NaN is false, so an undefined result meets nothing. */
static bool is_met(const Comparison *comparison, bool must_be_better, const Pair *pair) {
    const bool is_better = pair->significant && pair_favours_a(comparison, pair);
    return is_better ||
           (!must_be_better && pair_gain(comparison, pair).low >= -comparison->options->tolerance);
}

static double least_gain(const Comparison *comparison, const Pair *pair) {
    const double low = pair_gain(comparison, pair).low;
    return isnan(low) ? -INFINITY : low;
}

static Requirement judge_pair(const Comparison *comparison, bool must_be_better, size_t model,
                              size_t rival) {
    const Pair pair = comparison_pair(comparison, model, rival);
    return (Requirement){.must_be_better = must_be_better,
                         .hardest = pair,
                         .outcome =
                             is_met(comparison, must_be_better, &pair) ? GATE_MET : GATE_NOT_MET};
}

static bool is_harder(const Comparison *comparison, const Requirement *one,
                      const Requirement *other) {
    if (one->outcome != other->outcome) {
        return one->outcome > other->outcome;
    }
    return least_gain(comparison, &one->hardest) < least_gain(comparison, &other->hardest);
}

/* Cells in which another model has a value: on a data set that this one was not run on, or on a
 * split where its metric is undefined. */
static size_t count_empty_cells(const Scores *scores, size_t model) {
    size_t count = 0;
    for (size_t cell = 0; cell < scores->task_count * scores->repeat_count; cell++) {
        size_t other = isnan(scores_at(scores, model, 0)[cell]) ? 0 : scores->model_count;
        while (other < scores->model_count && isnan(scores_at(scores, other, 0)[cell])) {
            other++;
        }
        count += other < scores->model_count;
    }
    return count;
}

/* What each model lacks. A model may have two entries, which count the same gaps in two ways. */
static Status list_gaps(Context *context, const Comparison *comparison, MissingList *list) {
    const bool is_unpaired = compare_is_unpaired(comparison->options);
    if (comparison->results != NULL) {
        TRY(list_missing(context, comparison->results, is_unpaired, list));
    }
    const Scores *scores = &comparison->unmatched;
    if (is_unpaired || scores->values == NULL || scores->gaps != NULL || !scores_have_nan(scores)) {
        return ASSAY_OK;
    }
    /* These scores were worked out here, so no reader has seen their gaps. */
    for (size_t model = 0; model < scores->model_count; model++) {
        const Missing empty = {.model = scores->models[model],
                               .absent = count_empty_cells(scores, model)};
        TRY(empty.absent > 0 ? missing_add(context->arena, list, empty) : ASSAY_OK);
    }
    return ASSAY_OK;
}

/* With a baseline the other models are no rivals, but pairing drops for all what any one lacks. */
static bool bears_on_gate(const Comparison *comparison, size_t other) {
    return comparison->baseline == NO_MODEL || other == comparison->baseline ||
           (other != NO_MODEL && !comparison->data.unpaired);
}

static Shortfall find_shortfall(const Comparison *comparison, const MissingList *gaps,
                                size_t model) {
    Shortfall shortfall = {0};
    for (size_t index = 0; index < gaps->count; index++) {
        const Missing *missing = &gaps->items[index];
        const size_t count = missing->absent + missing->lost;
        const size_t owner = scores_find_model(&comparison->scores, missing->model);
        if (owner == model) {
            shortfall.own = count > shortfall.own ? count : shortfall.own;
        } else if (count > shortfall.of_rival && bears_on_gate(comparison, owner)) {
            shortfall.of_rival = count;
            shortfall.rival = missing->model;
        }
    }
    return shortfall;
}

static Status judge(Context *context, Comparison *comparison, const char *name,
                    bool must_be_better) {
    size_t model;
    TRY(find_model(context, &comparison->scores,
                   must_be_better ? "require-better" : "require-no-worse", name, &model));
    if (model == NO_MODEL) {
        return ASSAY_OK;
    }
    Requirement *worst = &comparison->requirements[comparison->requirement_count++];
    size_t rival_count = 0;
    for (size_t rival = 0; rival < comparison->scores.model_count; rival++) {
        if (rival == model || (comparison->baseline != NO_MODEL && rival != comparison->baseline)) {
            continue;
        }
        const Requirement against = judge_pair(comparison, must_be_better, model, rival);
        if (rival_count++ == 0 || is_harder(comparison, &against, worst)) {
            *worst = against;
        }
    }
    worst->rival_count = rival_count;
    MissingList gaps = {0}; /* leaving them out could hide a crash */
    TRY(list_gaps(context, comparison, &gaps));
    comparison->lacks_results = gaps.count > 0;
    worst->shortfall = find_shortfall(comparison, &gaps, model);
    if (worst->shortfall.own + worst->shortfall.of_rival > 0 &&
        !comparison->options->drop_missing) {
        worst->outcome = GATE_LACKS_RESULTS;
    }
    return ASSAY_OK;
}

Status comparison_gate(Context *context, Comparison *comparison) {
    TRY(judge(context, comparison, comparison->options->require_better, true));
    return judge(context, comparison, comparison->options->require_no_worse, false);
}
