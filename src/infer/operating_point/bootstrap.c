/* How much the choice of a model and threshold owes to the rows that happened to be tested. */
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "infer/operating_point/tally.h"
#include <math.h>

typedef struct Replicate {
    bool has_both_classes;
    Pick best;
    Pick own;
} Replicate;

typedef struct Bootstrap {
    const ChoiceTally *tally;
    Replicate *replicates;
    size_t count;
} Bootstrap;

static Status draw_replicate(Context *context, void *shared, size_t index) {
    const Bootstrap *bootstrap = shared;
    const ChoiceTally *tally = bootstrap->tally;
    Random random = random_stream(context->seed, "roc bootstrap", index);
    int32_t *counts;
    double *cells;
    NEW(context->arena, counts, tally->group_count);
    NEW_UNSET(context->arena, cells, tally->most_cells);
    for (size_t draw = 0; draw < tally->group_count; draw++) {
        counts[random_below(&random, (uint32_t)tally->group_count)]++;
    }
    Replicate *replicate = &bootstrap->replicates[index];
    replicate->has_both_classes =
        choice_tally_pick(tally, counts, cells, &replicate->best, &replicate->own);
    return ASSAY_OK;
}

static Status bound_threshold(Context *context, const Bootstrap *bootstrap, Estimate *threshold) {
    const Choice *choice = bootstrap->tally->choice;
    double *lows;
    double *highs;
    NEW(context->arena, lows, bootstrap->count);
    NEW(context->arena, highs, bootstrap->count);
    size_t count = 0;
    for (size_t i = 0; i < bootstrap->count; i++) {
        if (bootstrap->replicates[i].has_both_classes) {
            threshold_range(&choice->curves[choice->best.model].candidates,
                            bootstrap->replicates[i].own, &lows[count], &highs[count]);
            count++;
        }
    }
    TRY(sort_numbers(context->arena, lows, count));
    TRY(sort_numbers(context->arena, highs, count));
    const size_t tail = (size_t)((1 - context->level) / 2 * (double)(count - 1));
    threshold->low = fmin(lows[tail], threshold->value);
    threshold->high = fmax(highs[count - 1 - tail], threshold->value);
    threshold->reason = "these rows allow that it is best to give every case the same answer";
    return widen_threshold(context, choice, threshold);
}

static Rates rates_on_all_rows(const Choice *choice, Pick pick) {
    if (pick.model < 0 || choice->curves[pick.model].kind == CURVE_GIVEN) {
        return pick.rates;
    }
    return choice->curves[pick.model].candidates.items[pick.candidate].rates;
}

static ChoiceSpread measure_spread(const Bootstrap *bootstrap) {
    const Choice *choice = bootstrap->tally->choice;
    const Rates chosen = choice->best.rates;
    const double chosen_cost = error_cost(&choice->conditions, chosen);
    ChoiceSpread sums = {0};
    double count = 0;
    for (size_t i = 0; i < bootstrap->count; i++) {
        if (bootstrap->replicates[i].has_both_classes) {
            const Rates rates = rates_on_all_rows(choice, bootstrap->replicates[i].best);
            sums.cost = hypot(sums.cost, error_cost(&choice->conditions, rates) - chosen_cost);
            sums.rates.fpr = hypot(sums.rates.fpr, rates.fpr - chosen.fpr);
            sums.rates.tpr = hypot(sums.rates.tpr, rates.tpr - chosen.tpr);
            count++;
        }
    }
    const double root = sqrt(fmax(count, 1));
    return (ChoiceSpread){sums.cost / root, {sums.rates.fpr / root, sums.rates.tpr / root}};
}

static Status bootstrap_choice(Context *context, const ChoiceTally *tally, size_t resamples,
                               Stability *stability, ChoiceSpread *spread) {
    const Choice *choice = tally->choice;
    Bootstrap bootstrap = {.tally = tally, .count = resamples};
    NEW(context->arena, bootstrap.replicates, resamples);
    TRY(parallel_for(context, resamples, draw_replicate, &bootstrap));
    *spread = measure_spread(&bootstrap);
    const size_t contenders = choice->curve_count + 2;
    NEW(context->arena, stability->win_shares, contenders);
    for (size_t i = 0; i < resamples; i++) {
        if (bootstrap.replicates[i].has_both_classes) {
            stability->win_shares[bootstrap.replicates[i].best.model - ALWAYS_NEGATIVE]++;
            stability->resamples++;
        }
    }
    for (size_t i = 0; i < contenders; i++) {
        stability->win_shares[i] /= (double)stability->resamples;
    }
    if (stability->resamples == 0 || choice->best.model < 0 ||
        choice->curves[choice->best.model].kind != CURVE_OF_SCORES) {
        return ASSAY_OK;
    }
    return bound_threshold(context, &bootstrap, &stability->threshold);
}

static bool can_hold_out(const ChoiceTally *tally) {
    size_t with_negatives = 0;
    size_t with_positives = 0;
    for (size_t group = 0; group < tally->group_count; group++) {
        with_negatives += tally->totals[group].negatives > 0;
        with_positives += tally->totals[group].positives > 0;
    }
    return with_negatives >= 2 && with_positives >= 2;
}

Status measure_stability(Context *context, const Choice *choice, size_t resamples,
                         Stability *stability) {
    const char *reason = "given points have no rows to resample";
    ChoiceTally tally = {0};
    if (choice->rows.predictions != NULL) {
        TRY(choice_tally_build(context, choice, &tally));
        reason = can_hold_out(&tally) ? NULL : "a class has too few independent cases to resample";
    }
    const Estimate unknown = estimate_undefined("cross-fitted", reason);
    *stability = (Stability){
        .reason = reason,
        .group_count = tally.group_count,
        .threshold = estimate_undefined(
            "bootstrap", reason != NULL ? reason : "the chosen classifier has no scores to cut"),
        .cost = unknown,
        .fpr = unknown,
        .tpr = unknown};
    stability->threshold.value = choice->best.threshold;
    if (reason != NULL) {
        return ASSAY_OK;
    }
    ChoiceSpread spread;
    TRY(bootstrap_choice(context, &tally, resamples, stability, &spread));
    return cross_fit_choice(context, &tally, spread, stability);
}
