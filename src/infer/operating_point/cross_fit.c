/* What a choice costs on rows that had no part in it. */
#include "base/cxx.h"
#include "base/parallel.h"
#include "base/random.h"
#include "infer/bounds.h"
#include "infer/operating_point/tally.h"
#include <math.h>

/* Folds keep nine rows in ten, so their rates stray from the choice's by only this share of what a
 * resample's do. It was set by simulation. */
static const double RATE_STRAY = 0.7;

typedef struct CrossFit {
    const ChoiceTally *tally;
    size_t fold_count;
    ClassWeights *flagged; /* by repeat and group, when the group is held out */
} CrossFit;

/* Deals out the groups without positives, the mixed ones, those without negatives and the empty
 * ones in turn, so that no fold holds the whole of a class. */
static Status deal_folds(Context *context, const CrossFit *fit, size_t repeat, size_t *folds) {
    const size_t count = fit->tally->group_count;
    Random random = random_stream(context->seed, "roc folds", repeat);
    int32_t *order;
    NEW(context->arena, order, count);
    for (size_t group = 0; group < count; group++) {
        order[group] = (int32_t)group;
    }
    random_shuffle(&random, order, count);
    size_t dealt = 0;
    for (int stratum = 0; stratum < 4; stratum++) {
        for (size_t i = 0; i < count; i++) {
            const ClassWeights totals = fit->tally->totals[order[i]];
            if (stratum ==
                (totals.negatives == 0 ? 2 + (totals.positives == 0) : totals.positives > 0)) {
                folds[order[i]] = dealt++ % fit->fold_count;
            }
        }
    }
    return ASSAY_OK;
}

static Status fit_repeat(Context *context, void *shared, size_t repeat) {
    const CrossFit *fit = shared;
    const size_t count = fit->tally->group_count;
    size_t *folds;
    int32_t *is_training;
    double *cells;
    NEW(context->arena, folds, count);
    NEW(context->arena, is_training, count);
    NEW(context->arena, cells, fit->tally->most_cells);
    TRY(deal_folds(context, fit, repeat, folds));
    for (size_t fold = 0; fold < fit->fold_count; fold++) {
        for (size_t group = 0; group < count; group++) {
            is_training[group] = folds[group] != fold;
        }
        Pick best;
        Pick own;
        choice_tally_pick(fit->tally, is_training, cells, &best, &own);
        for (size_t group = 0; group < count; group++) {
            if (!is_training[group]) {
                fit->flagged[repeat * count + group] =
                    choice_tally_flagged(fit->tally, best, group);
            }
        }
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

/* The held-out rates, and the sandwich variances of ratios over groups. */
typedef struct HeldOut {
    Rates rates;
    double fpr_variance;
    double tpr_variance;
    double covariance;
    double prevalence_variance;
} HeldOut;

static HeldOut summarise(const ChoiceTally *tally, const ClassWeights *flagged) {
    ClassWeights all = {0};
    ClassWeights totals = {0};
    double groups = 0;
    for (size_t group = 0; group < tally->group_count; group++) {
        all.negatives += flagged[group].negatives;
        all.positives += flagged[group].positives;
        totals.negatives += tally->totals[group].negatives;
        totals.positives += tally->totals[group].positives;
        groups += tally->totals[group].negatives + tally->totals[group].positives > 0;
    }
    HeldOut held = {.rates = {fmin(all.negatives / totals.negatives, 1),
                              fmin(all.positives / totals.positives, 1)}};
    const double total = totals.negatives + totals.positives;
    const double correction = groups / (groups - 1);
    for (size_t group = 0; group < tally->group_count; group++) {
        const ClassWeights own = tally->totals[group];
        const Rates pull =
            rates_of((ClassWeights){flagged[group].negatives - held.rates.fpr * own.negatives,
                                    flagged[group].positives - held.rates.tpr * own.positives},
                     totals);
        const double share =
            own.positives - totals.positives / total * (own.positives + own.negatives);
        held.fpr_variance += correction * pull.fpr * pull.fpr;
        held.tpr_variance += correction * pull.tpr * pull.tpr;
        held.covariance += correction * pull.fpr * pull.tpr;
        held.prevalence_variance += correction * pow(share / total, 2);
    }
    return held;
}

/* Wilson's interval on the number of independent rows that would give the same variance (Korn and
 * Graubard 1998). */
static Estimate rate_interval(double level, const ChoiceTally *tally, const HeldOut *held,
                              bool of_positives) {
    const TestRows *rows = &tally->choice->rows;
    const double rate = of_positives ? held->rates.tpr : held->rates.fpr;
    const double variance = of_positives ? held->tpr_variance : held->fpr_variance;
    const double most =
        of_positives ? rows->effective_rows.positives : rows->effective_rows.negatives;
    double count = of_positives ? rows->effective_units.positives : rows->effective_units.negatives;
    if ((rows->units != NULL || rows->predictions->weights != NULL) && rate > 0 && rate < 1) {
        const double tail = (1 + level) / 2;
        const double widening =
            student_quantile(tail, (double)tally->group_count - 1) / normal_quantile(tail);
        count = fmin(rate * (1 - rate) / variance / (widening * widening), most);
    }
    Estimate estimate = wilson_interval(rate * count, count, level);
    estimate.value = rate;
    estimate.method = "cross-fitted";
    return estimate;
}

static double joint_margin(double first, double second, double correlation) {
    return hypot(first + correlation * second,
                 sqrt(fmax(1 - correlation * correlation, 0)) * second);
}

/* Joins the rates' margins, and the prevalence's if it is estimated, by the method of variance
 * estimates recovery (Zou and Donner 2008). */
static Estimate cost_interval(double level, const Choice *choice, const HeldOut *held, Estimate fpr,
                              Estimate tpr) {
    const Conditions *conditions = &choice->conditions;
    const double alarm = (1 - conditions->prevalence) * conditions->cost_fp;
    const double miss = conditions->prevalence * conditions->cost_fn;
    const double spread = sqrt(held->fpr_variance * held->tpr_variance);
    const double correlation =
        choice->rows.units != NULL && spread > 0 ? -held->covariance / spread : 0;
    const double class_gap = conditions->cost_tp + conditions->cost_fn * (1 - tpr.value) -
                             conditions->cost_tn - conditions->cost_fp * fpr.value;
    const double from_prevalence =
        choice->prevalence_is_estimated
            ? normal_quantile((1 + level) / 2) * class_gap * sqrt(held->prevalence_variance)
            : 0;
    const double below =
        joint_margin(alarm * (fpr.value - fpr.low), miss * (tpr.high - tpr.value), correlation);
    const double above =
        joint_margin(alarm * (fpr.high - fpr.value), miss * (tpr.value - tpr.low), correlation);
    const double cost = expected_cost(conditions, held->rates);
    return (Estimate){.value = cost,
                      .low = cost - hypot(below, from_prevalence),
                      .high = cost + hypot(above, from_prevalence),
                      .method = "cross-fitted"};
}

/* A one-sided test of each saving: m tpr - a fpr over always negative, and a (1 - fpr) -
 * m (1 - tpr) over always positive, where m and a are the costs of missing every positive and of
 * flagging every negative. With m = a, both are the gain over flagging at random.
 * Cross-fitting leaves a little of the luck of choosing among models, so with several the tail is
 * halved. */
static bool beats_trivial(double level, const ChoiceTally *tally, const HeldOut *held) {
    const Conditions *conditions = &tally->choice->conditions;
    const double share =
        has_limit(conditions) ? 0.5 : probability_cost(iso_performance_slope(conditions));
    const double two_sided = tally->choice->curve_count > 1 ? level : fmax(2 * level - 1, 0);
    const Estimate fpr = rate_interval(two_sided, tally, held, false);
    const Estimate tpr = rate_interval(two_sided, tally, held, true);
    const double saving = share * tpr.value - (1 - share) * fpr.value - fmax(2 * share - 1, 0);
    return saving > hypot(share * (tpr.value - tpr.low), (1 - share) * (fpr.high - fpr.value));
}

static void widen(Estimate *estimate, double margin, double least, double most) {
    estimate->low = fmax(estimate->value - hypot(estimate->value - estimate->low, margin), least);
    estimate->high = fmin(estimate->value + hypot(estimate->high - estimate->value, margin), most);
}

/* Folds share most of the rows that they choose on, so their errors are not independent, and the
 * intervals of a fixed classifier would cover too little where the choice is unsteady. */
static void allow_for_choice(double level, const Conditions *conditions, ChoiceSpread spread,
                             Stability *stability) {
    const double z = normal_quantile((1 + level) / 2);
    const double least = fmin(conditions->cost_tn, conditions->cost_tp);
    const double most =
        fmax(conditions->cost_tn + conditions->cost_fp, conditions->cost_tp + conditions->cost_fn);
    widen(&stability->cost, z * spread.cost, least, most);
    widen(&stability->fpr, z * RATE_STRAY * spread.rates.fpr, 0, 1);
    widen(&stability->tpr, z * RATE_STRAY * spread.rates.tpr, 0, 1);
}

Status cross_fit_choice(Context *context, const ChoiceTally *tally, ChoiceSpread spread,
                        Stability *stability) {
    const size_t count = tally->group_count;
    CrossFit fit = {.tally = tally,
                    .fold_count = count < CROSS_FIT_FOLDS ? count : CROSS_FIT_FOLDS};
    NEW(context->arena, fit.flagged, CROSS_FIT_REPEATS * count);
    TRY(parallel_for(context, CROSS_FIT_REPEATS, fit_repeat, &fit));
    for (size_t group = 0; group < count; group++) {
        ClassWeights sum = {0};
        for (size_t repeat = 0; repeat < CROSS_FIT_REPEATS; repeat++) {
            sum.negatives += fit.flagged[repeat * count + group].negatives;
            sum.positives += fit.flagged[repeat * count + group].positives;
        }
        fit.flagged[group] =
            (ClassWeights){sum.negatives / CROSS_FIT_REPEATS, sum.positives / CROSS_FIT_REPEATS};
    }
    const HeldOut held = summarise(tally, fit.flagged);
    stability->fold_count = fit.fold_count;
    stability->fpr = rate_interval(context->level, tally, &held, false);
    stability->tpr = rate_interval(context->level, tally, &held, true);
    stability->cost =
        cost_interval(context->level, tally->choice, &held, stability->fpr, stability->tpr);
    stability->beats_trivial |=
        tally->choice->best.model >= 0 && beats_trivial(context->level, tally, &held);
    allow_for_choice(context->level, &tally->choice->conditions, spread, stability);
    return ASSAY_OK;
}
