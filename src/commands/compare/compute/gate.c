/* Requirements that a model must meet, for use as a gate in continuous integration. */
#include "commands/compare/compute.h"

#include "base/cxx.h"
#include "commands/shared/missing.h"
#include "infer/power.h"
#include <math.h>

static const double MAX_ITEMS_NEEDED = 1e12;

/* Every comparison with NaN is false, so an undefined result meets nothing and shows no loss. A
 * real loss that is more likely than not within the tolerance may yet pass on more items. */
static GateOutcome judge_whole(const Comparison *comparison, bool must_be_better,
                               const Pair *pair) {
    const Estimate gain = pair_gain(comparison, pair);
    const double tolerance = must_be_better ? 0 : comparison->options->tolerance;
    if ((pair->significant && pair_favours_a(comparison, pair)) ||
        (!must_be_better && gain.low >= -tolerance)) {
        return GATE_MET;
    }
    /* One who may stop at any item could stop where the estimate is at its worst. */
    const double shown = comparison->sequence != NULL ? gain.high : gain.value;
    return pair->significant && shown <= -tolerance ? GATE_LOSS_SHOWN : GATE_INCONCLUSIVE;
}

static double least_gain(const Comparison *comparison, const Pair *pair) {
    const double low = pair_gain(comparison, pair).low;
    return isnan(low) ? -INFINITY : low;
}

/* The standard error shrinks as the root of the count, and must fit z(level) + z(80%) times into
 * the tolerance and any lead. Where the models seldom differ the interval shrinks as the count
 * itself, and that sets a least number. It is rounded up to two digits. */
static double count_items_needed(const Comparison *comparison, const Requirement *requirement) {
    const Pair *pair = &requirement->hardest;
    const Estimate gain = pair_gain(comparison, pair);
    const double tolerance = requirement->must_be_better ? 0 : comparison->options->tolerance;
    const double margin = tolerance + fmax(gain.value, 0);
    const double alpha =
        requirement->must_be_better ? comparison_threshold(comparison, 0) : 1 - comparison->level;
    const double shift = critical_value(1 - alpha, INFINITY) + normal_quantile(USUAL_POWER);
    const double growth = fmax(pow(shift * pair->result.standard_error / margin, 2),
                               (gain.value - gain.low) / margin);
    const double count = (double)comparison->scores.task_count * growth;
    const double step = pow(10, fmax(floor(log10(count)) - 1, 0));
    const bool can_grow = comparison->scores.task_kind == TASK_ITEM && !comparison->data.unpaired &&
                          comparison->estimates == NULL;
    return can_grow && growth > 1 && count < MAX_ITEMS_NEEDED ? ceil(count / step) * step : NAN;
}

static Status record_loss(Arena *arena, const Part *part, Pair pair, bool is_shown,
                          Requirement *requirement) {
    const Part *worst = requirement->worst_part;
    const bool is_first_shown = is_shown && requirement->failed_parts.count == 0;
    if (worst == NULL || is_first_shown ||
        (is_shown && pair_gain(part->within, &pair).value <
                         pair_gain(worst->within, &requirement->worst_pair).value)) {
        requirement->worst_part = part;
        requirement->worst_pair = pair;
    }
    const GateOutcome outcome = is_shown ? GATE_LOSS_SHOWN : GATE_INCONCLUSIVE;
    requirement->outcome = outcome > requirement->outcome ? outcome : requirement->outcome;
    return is_shown ? text_list_add(arena, &requirement->failed_parts, part->name) : ASSAY_OK;
}

/* A part fails if its interval at the level 1 - alpha lies wholly beyond the tolerance. A group
 * keeps half of its alpha and its members share the rest, so Bonferroni's bound holds over all. */
static Status judge_part(Context *context, const Comparison *whole, const Part *part, double alpha,
                         Requirement *requirement) {
    alpha /= part->member_count > 0 ? 2 : 1;
    for (size_t index = 0; index < part->member_count; index++) {
        TRY(judge_part(context, whole, &part->members[index], alpha / (double)part->member_count,
                       requirement));
    }
    const Scores *scores = part->within != NULL ? &part->within->scores : part->given;
    const char *const *models = whole->scores.models;
    if (scores == NULL) {
        return ASSAY_OK;
    }
    Pair pair = {scores_find_model(scores, models[requirement->hardest.a]),
                 .b = scores_find_model(scores, models[requirement->hardest.b])};
    if (part->within == NULL || pair.a == NO_MODEL || pair.b == NO_MODEL) {
        /* Absent items are counted elsewhere, but not a total, nor an unpaired task on its own. */
        requirement->shortfall.own += (scores->totals != NULL || whole->data.unpaired) &&
                                      pair.a == NO_MODEL && pair.b != NO_MODEL;
        return ASSAY_OK;
    }
    context->level = 1 - alpha;
    const Status status = comparison_test_pair(context, part->within, &pair);
    context->level = whole->level;
    TRY(status);
    const Estimate gain = pair_gain(part->within, &pair);
    const double limit = -whole->options->tolerance;
    const bool is_one_item =
        scores->totals == NULL && scores->task_count == 1; /* it shows nothing */
    const double slack =
        rounding_slack(part->within->means[pair.a].value, part->within->means[pair.b].value);
    return gain.high < limit || (isnan(gain.high) && gain.value < limit - slack && !is_one_item)
               ? record_loss(context->arena, part, pair, !isnan(gain.high), requirement)
               : ASSAY_OK;
}

static Status judge_rival(Context *context, const Comparison *comparison,
                          Requirement *requirement) {
    const bool must_be_better = requirement->must_be_better;
    requirement->outcome = judge_whole(comparison, must_be_better, &requirement->hardest);
    requirement->items_needed = requirement->outcome == GATE_INCONCLUSIVE
                                    ? count_items_needed(comparison, requirement)
                                    : NAN;
    const size_t parts =
        must_be_better || comparison->fold_test != NULL ? 0 : comparison->part_count;
    for (size_t index = 0; index < parts; index++) {
        TRY(judge_part(context, comparison, &comparison->parts[index],
                       (1 - comparison->level) / (double)(parts * requirement->rival_count),
                       requirement));
    }
    return ASSAY_OK;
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

/* With a baseline the other models are no rivals, but pairing, and a suite's average, drop for all
 * what any one lacks. */
static bool bears_on_gate(const Comparison *comparison, size_t other) {
    return comparison->baseline == NO_MODEL || other == comparison->baseline ||
           (other != NO_MODEL &&
            (!comparison->data.unpaired || scores_are_pooled(&comparison->scores)));
}

static Shortfall find_shortfall(const Comparison *comparison, const MissingList *gaps, size_t model,
                                Shortfall shortfall) {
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
    const size_t rival_count =
        comparison->baseline != NO_MODEL ? 1 : comparison->scores.model_count - 1;
    Shortfall of_totals = {0};
    for (size_t rival = 0, judged = 0; rival < comparison->scores.model_count; rival++) {
        if (rival == model || (comparison->baseline != NO_MODEL && rival != comparison->baseline)) {
            continue;
        }
        Requirement against = {must_be_better, comparison_pair(comparison, model, rival),
                               .rival_count = rival_count};
        TRY(judge_rival(context, comparison, &against));
        of_totals = against.shortfall.own > of_totals.own ? against.shortfall : of_totals;
        if (judged++ == 0 || is_harder(comparison, &against, worst)) {
            *worst = against;
        }
    }
    MissingList gaps = {0}; /* leaving them out could hide a crash */
    TRY(list_gaps(context, comparison, &gaps));
    comparison->lacks_results = gaps.count + of_totals.own > 0;
    worst->shortfall = find_shortfall(comparison, &gaps, model, of_totals);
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
