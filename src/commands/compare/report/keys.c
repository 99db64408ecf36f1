/* A comparison's keys, as JSON shows them. */
#include "commands/compare/report/parts.h"
#include "commands/shared/gaps_report.h"

#include <math.h>

static void put_leader(const Scores *scores, size_t leader, bool is_assumed, Value *into) {
    put_text(into, "metric", scores->scale.name);
    put_text(into, "direction",
             !scale_has_direction(scores->scale) ? "none"
             : scores->scale.lower_is_better     ? "lower"
             : is_assumed                        ? "assumed-higher"
                                                 : "higher");
    put_text(into, "leader", scores->models[leader]);
}

void put_model(const Comparison *comparison, size_t model, Value *list) {
    Value *row = put_object(list, NULL);
    put_text(row, "model", comparison->scores.models[model]);
    put_estimate(row, "mean", comparison->means[model]);
    if (is_of_votes(comparison)) {
        put_estimate(row, "rating", comparison->means[model]);
    }
    if (comparison->prices != NULL) {
        put_number_or_reason(row, "price", comparison->prices[model], "the input gives no price");
        put_boolean(row, "on_frontier", comparison->on_frontier[model]);
    }
    put_number_or_reason(
        row, "mean_rank", comparison->mean_ranks != NULL ? comparison->mean_ranks[model] : NAN,
        "a mean rank needs every model's score on each of the same items or data sets");
    if (comparison->rank_intervals != NULL) {
        const RankInterval *interval = &comparison->rank_intervals[model];
        Value *rank = put_object(row, "rank"); /* an estimate, in whole numbers */
        put_count(rank, "value", interval->rank);
        put_count(rank, "low", interval->rank_low);
        put_count(rank, "high", interval->rank_high);
        put_text(rank, "method", "pairwise");
        put_boolean(row, "in_best_group", interval->may_be_best);
    }
}

void put_strength(const Comparison *comparison, const Pair *pair, Value *row) {
    const char *reason = pair->result.reason;
    put_number_or_reason(row, "p_adjusted", pair->p_adjusted, reason);
    if (pair->result.method != NULL && is_bayesian(pair->result.method)) {
        const Posterior posterior = pair_posterior(comparison, pair);
        Value *shares = put_object(row, "posterior");
        put_number_or_reason(shares, "a_better", posterior.a_greater, reason);
        put_number_or_reason(shares, "equivalent", posterior.equivalent, reason);
        put_number_or_reason(shares, "b_better", posterior.b_greater, reason);
    }
}

static const char *verdict_of(const Comparison *comparison, const Pair *pair) {
    const bool bayesian = is_bayesian(comparison->test);
    if (!pair->significant && bayesian && !isnan(pair->result.posterior.equivalent)) {
        return pair->result.posterior.equivalent > comparison->level ? "within the rope"
                                                                     : "undecided";
    }
    if (!pair->significant) {
        return isnan(pair->p_adjusted) ? "not tested" : "could be chance";
    }
    if (!scale_has_direction(comparison->scores.scale)) {
        return pair->result.direction > 0 ? "higher" : "lower";
    }
    const double gain = pair_gain(comparison, pair).value;
    if (pair_favours_a(comparison, pair)) {
        return gain <= 0 ? "better by rank" : "better";
    }
    return gain >= 0 ? "worse by rank" : "worse";
}

void put_finding(const Comparison *comparison, const Pair *pair, Value *row) {
    put_estimate(row, "difference", tested_difference(&pair->result));
    put_strength(comparison, pair, row);
    put_text(row, "verdict", verdict_of(comparison, pair));
}

static void put_pair(const void *source, size_t index, Value *list) {
    const Comparison *comparison = source;
    const Pair *pair = &comparison->pairs[index];
    const Inference *result = &pair->result;
    Value *row = put_object(list, NULL);
    put_text(row, "a", comparison->scores.models[pair->a]);
    put_text(row, "b", comparison->scores.models[pair->b]);
    put_estimate(row, "difference", result->estimate);
    if (comparison->test->abilities & GIVES_SHIFT) {
        put_estimate(row, "shift", tested_difference(result));
    }
    put_text(row, "test",
             !is_of_totals(comparison) ? comparison->test->entry.name
             : result->reason == NULL  ? result->method->entry.name
                                       : NULL);
    put_number_or_reason(row, "statistic", result->statistic, result->reason);
    if (isfinite(t_degrees_of_freedom(result))) {
        put_number(row, "df", result->df);
    }
    put_number_or_reason(row, "p", result->p, result->reason);
    put_strength(comparison, pair, row);
    put_boolean(row, "significant", pair->significant);
    if (!pair->significant) {
        put_number_or_reason(row, "detectable_difference", pair->detectable,
                             isinf(pair->detectable)
                                 ? "there are too few scores to detect any difference reliably"
                                 : "the test gives no standard error for the difference");
    }
    if (comparison->counts_flips) {
        put_count(row, "items_won", pair->wins);
        put_count(row, "items_lost", pair->losses);
    }
    if (comparison->fold_test != NULL) {
        put_count(row, "wins", pair->wins);
        put_count(row, "ties", comparison->part_count - pair->wins - pair->losses);
        put_count(row, "losses", pair->losses);
    }
}

/* What put_pair reads, in memory that lasts as long as the report. */
static Status keep_for_pairs(Arena *arena, const Comparison *comparison, Comparison **kept) {
    static const Total any_total;
    const char **models;
    NEW(arena, models, comparison->scores.model_count);
    for (size_t model = 0; model < comparison->scores.model_count; model++) {
        TRY(allocated(models[model] = arena_copy(arena, comparison->scores.models[model])));
    }
    Scale scale = comparison->scores.scale;
    scale.name = NULL;
    NEW(arena, *kept, 1);
    **kept = (Comparison){.scores = {.models = models,
                                     .totals = is_of_totals(comparison) ? &any_total : NULL,
                                     .scale = scale},
                          .test = comparison->test,
                          .counts_flips = comparison->counts_flips,
                          .fold_test = comparison->fold_test,
                          .part_count = comparison->part_count,
                          .pairs = comparison->pairs};
    return ASSAY_OK;
}

static void put_omnibus(const Comparison *comparison, Value *into) {
    if (comparison->omnibus_name == NULL) {
        put_text(into, "omnibus", NULL);
        return;
    }
    const Friedman *found = &comparison->omnibus;
    Value *omnibus = put_object(into, "omnibus");
    put_text(omnibus, "test", comparison->omnibus_name);
    put_number(omnibus, "statistic", found->statistic);
    put_number(omnibus, "p", found->p);
    if (has_friedman(comparison)) {
        const char *unanimous = "every data set ranks the models alike, so F is infinite";
        put_number(omnibus, "statistic_uncorrected", found->uncorrected);
        Value *variant = put_object(omnibus, "iman_davenport");
        put_number_or_reason(variant, "statistic", found->iman_davenport, unanimous);
        put_number_or_reason(variant, "p", found->iman_davenport_p, unanimous);
    }
}

static void put_best_group(const Comparison *comparison, Value *into) {
    Value *group = put_list(into, "best_group");
    for (size_t place = 0; place < comparison->scores.model_count; place++) {
        if (comparison->rank_intervals[comparison->order[place]].may_be_best) {
            put_text(group, NULL, comparison->scores.models[comparison->order[place]]);
        }
    }
}

static void put_fragility(const Comparison *comparison, Value *into) {
    const Fragility *fragility = &comparison->fragility;
    Value *object = put_object(into, "fragility");
    put_text(object, "a", comparison->scores.models[comparison->leading[0]]);
    put_text(object, "b", comparison->scores.models[comparison->leading[1]]);
    put_text(object, "unit", fragility->unit);
    put_count(object, "count", fragility->unit_count);
    put_count(object, "tested", fragility->tested);
    put_boolean(object, "changes_conclusion", fragility->decisive.count > 0);
    Value *decisive = put_list(object, "decisive");
    for (size_t index = 0; index < fragility->decisive.count; index++) {
        put_text(decisive, NULL, fragility->decisive.items[index]);
    }
    put_text(object, "most_influential", fragility->most_influential);
    put_number(object, "difference_without",
               comparison->scores.scale.lower_is_better ? -fragility->gain_without
                                                        : fragility->gain_without);
}

Status put_comparison(const Context *context, const Comparison *comparison, Value *into,
                      const Value **pairs) {
    static const char *const designs[] = {
        [TASK_ITEM] = "items", [TASK_FOLD] = "folds", [TASK_DATASET] = "datasets"};
    put_text(into, "design",
             is_of_totals(comparison)    ? "totals"
             : is_of_votes(comparison)   ? "votes"
             : comparison->data.unpaired ? "unpaired"
                                         : designs[comparison->scores.task_kind]);
    put_leader(&comparison->scores, comparison->leading[0], assumes_direction(comparison), into);
    if (comparison->sequence != NULL) {
        put_sequence(comparison, into);
    }
    Value *models = put_list(into, "models");
    for (size_t model = 0; model < comparison->scores.model_count; model++) {
        put_model(comparison, model, models);
    }
    Comparison *kept;
    TRY(keep_for_pairs(comparison->lasting, comparison, &kept));
    *pairs = put_deferred_list(
        into, "pairs", (DeferredItems){comparison->pair_count, put_pair, kept, context->threads});
    put_omnibus(comparison, into);
    put_number_or_reason(into, "critical_difference", comparison->critical_difference,
                         "critical_difference needs three models or more on independent data sets; "
                         "omnibus needs those, or items that are passed or failed");
    if (comparison->rank_intervals != NULL) {
        put_best_group(comparison, into);
    }
    if (comparison->fragility.unit != NULL) {
        put_fragility(comparison, into);
    }
    return ASSAY_OK;
}

Status put_parts(const Context *context, const Comparison *comparison, Value *into) {
    Value *list = NULL;
    for (size_t index = 0; index < comparison->part_count; index++) {
        const Part *part = &comparison->parts[index];
        if (index == 0 || part->is_subgroup != part[-1].is_subgroup) {
            list = put_list(into, part->is_subgroup ? "by_subgroup" : "by_dataset");
        }
        Value *entry = put_object(list, NULL);
        put_text(entry, part->is_subgroup ? "subgroup" : "dataset", part->name);
        if (part->is_subgroup && comparison->gaps.gaps != NULL) {
            put_gap(put_object(entry, "against_rest"), comparison->gaps.gaps[part->subgroup],
                    context->level);
        }
        if (part->within != NULL) {
            const Value *pairs;
            TRY(put_comparison(context, part->within, entry, &pairs));
        } else {
            put_text(entry, "pairs", NULL);
            put_text(entry, "reason",
                     "the models have no scores in common here that can be tested");
        }
    }
    if (comparison->gaps.gaps != NULL) {
        Value *gaps = put_object(into, "gaps");
        put_text(gaps, "a", comparison->scores.models[comparison->focus[0]]);
        put_text(gaps, "b", comparison->scores.models[comparison->focus[1]]);
        put_gap_test(gaps, comparison->gaps, context->level);
    }
    return ASSAY_OK;
}
