/* An ROC analysis of predictions and given points. */
#include "commands/roc/compute.h"
#include "base/dictionary.h"
#include "base/sort.h"
#include <math.h>
#include <string.h>

enum { MAX_NAMES = 5 };

static Status check_results(Context *context, const Results *results) {
    if (results->scores != NULL) {
        return BAD_INPUT(
            context,
            "%s holds finished scores, and ROC curves need each row's actual class and prediction; "
            "name them with ⟦--actual⟧ and ⟦--score⟧, or give rows of model,fpr,tpr",
            scores_benchmark(results->scores, 0)->name);
    }
    if (results->prediction_count > 1) {
        return BAD_INPUT(context,
                         "the input holds %zu data sets, among them '%s' and '%s', and a threshold "
                         "suits only one; choose it with ⟦--dataset⟧",
                         results->prediction_count, results->predictions[0].name,
                         results->predictions[1].name);
    }
    if (results->prediction_count > 0 && results->predictions->actual.kind != TARGET_CLASSES) {
        return BAD_INPUT(context,
                         "%s predicts %s, and ROC curves are for classes; use ⟦`assay "
                         "score`⟧, or ⟦--problem classification⟧ if the numbers are labels",
                         results->predictions->name,
                         target_kind_noun(results->predictions->actual.kind));
    }
    return ASSAY_OK;
}

static Status take_rows(Context *context, const Predictions *predictions, RocFindings *findings) {
    const Target *actual = &predictions->actual;
    TestRows *rows = &findings->choice.rows;
    if (actual->positive == MISSING_CODE) {
        return BAD_INPUT(
            context,
            "%s has the classes %s, and an ROC curve sets one against the rest; name "
            "it with ⟦--positive⟧",
            predictions->name,
            names_text(context->arena, actual->class_names, actual->class_count, MAX_NAMES));
    }
    TRY(test_rows_of(context, predictions, actual->positive, rows));
    findings->positive = actual->class_names[actual->positive];
    if (!(rows->totals.positives > 0 && rows->totals.negatives > 0)) {
        return BAD_INPUT(context,
                         "%s row of %s is of the positive class, '%s', and an ROC curve needs "
                         "both classes; add rows of the other",
                         rows->totals.positives > 0 ? "every" : "no", predictions->name,
                         findings->positive);
    }
    return ASSAY_OK;
}

static Status take_cost_matrix(Context *context, const TestRows *rows, const RocOptions *options,
                               Conditions *conditions) {
    const Target *actual = &rows->predictions->actual;
    if (!isnan(options->cost_fp) || !isnan(options->cost_fn)) {
        return BAD_USAGE(context,
                         "⟦--cost-matrix⟧ sets ⟦--cost-fp⟧ and ⟦--cost-fn⟧; give it or them");
    }
    if (actual->class_count != 2) {
        return BAD_USAGE(context, "one class against the rest has only two costs; give ⟦--cost-fp⟧ "
                                  "and ⟦--cost-fn⟧ in place of ⟦--cost-matrix⟧");
    }
    const size_t positive = (size_t)rows->positive;
    const size_t negative = 1 - positive;
    conditions->cost_tn = actual->costs[2 * negative + negative];
    conditions->cost_tp = actual->costs[2 * positive + positive];
    conditions->cost_fp = actual->costs[2 * negative + positive] - conditions->cost_tn;
    conditions->cost_fn = actual->costs[2 * positive + negative] - conditions->cost_tp;
    if (conditions->cost_fp < 0 || conditions->cost_fn < 0) {
        return BAD_INPUT(context, "in ⟦--cost-matrix⟧ an error costs less than the right answer; "
                                  "give costs, not gains, with a row for each actual class");
    }
    return ASSAY_OK;
}

static Status take_conditions(Context *context, const RocOptions *options, RocFindings *findings) {
    Choice *choice = &findings->choice;
    const Predictions *predictions = choice->rows.predictions;
    const ClassWeights totals = choice->rows.totals;
    const bool is_given = !isnan(options->prevalence);
    choice->prevalence_is_estimated = !is_given && predictions != NULL;
    findings->prevalence_source = is_given              ? PREVALENCE_GIVEN
                                  : predictions != NULL ? PREVALENCE_OF_DATA
                                                        : PREVALENCE_ASSUMED;
    choice->conditions = (Conditions){
        .prevalence = is_given ? options->prevalence
                               : totals.positives / (totals.positives + totals.negatives),
        .cost_fp = isnan(options->cost_fp) ? 1 : options->cost_fp,
        .cost_fn = isnan(options->cost_fn) ? 1 : options->cost_fn,
        .max_fpr = options->max_fpr,
        .min_recall = options->min_recall};
    if (predictions != NULL && predictions->actual.costs != NULL) {
        TRY(take_cost_matrix(context, &choice->rows, options, &choice->conditions));
    }
    if (choice->conditions.cost_fp == 0 && choice->conditions.cost_fn == 0) {
        return BAD_USAGE(context, "neither kind of error has a cost, so no classifier is better "
                                  "than another; set ⟦--cost-fp⟧ or ⟦--cost-fn⟧ above 0");
    }
    return ASSAY_OK;
}

/* Given points that share a name are one model's curve. */
static Status list_curves(Context *context, const Results *results, Choice *choice) {
    const Predictions *predictions = choice->rows.predictions;
    const size_t tested = predictions != NULL ? predictions->model_count : 0;
    Dictionary names = {.arena = context->arena};
    int32_t *codes;
    NEW(context->arena, codes, results->point_count);
    for (size_t i = 0; i < results->point_count; i++) {
        const char *name = results->points[i].model;
        TRY(dictionary_add(&names, name, strlen(name), &codes[i]));
    }
    choice->curve_count = tested + names.count;
    NEW(context->arena, choice->curves, choice->curve_count);
    for (size_t model = 0; model < tested; model++) {
        choice->curves[model].name = predictions->models[model].name;
    }
    for (size_t i = 0; i < results->point_count; i++) {
        const GivenPoint *given = &results->points[i];
        const Rates rates = {given->false_positive_rate, given->true_positive_rate};
        const RocPoint point = {.flagged = {rates.fpr * choice->rows.totals.negatives,
                                            rates.tpr * choice->rows.totals.positives},
                                .rates = rates,
                                .threshold = given->threshold,
                                .next_score = NAN,
                                .model = (int32_t)tested + codes[i]};
        RocCurve *curve = &choice->curves[point.model];
        curve->name = given->model;
        curve->kind = CURVE_GIVEN;
        TRY(point_list_add(context->arena, &curve->points, &point));
    }
    return ASSAY_OK;
}

/* Smaller for a better point. */
static double point_loss(const Conditions *conditions, Rates rates) {
    if (!has_limit(conditions)) {
        return error_cost(conditions, rates);
    }
    return isnan(conditions->max_fpr) ? rates.fpr : -rates.tpr;
}

static Status rank_curves(Arena *arena, RocFindings *findings) {
    const Choice *choice = &findings->choice;
    double *losses;
    NEW(arena, losses, choice->curve_count);
    NEW(arena, findings->order, choice->curve_count);
    for (size_t model = 0; model < choice->curve_count; model++) {
        const RocCurve *curve = &choice->curves[model];
        losses[model] = findings->advice != ADVICE_STATE_COSTS
                            ? point_loss(&choice->conditions, curve->best.rates)
                        : curve->kind == CURVE_OF_SCORES ? -curve->auc.value
                                                         : 0;
    }
    return sort_order(arena, losses, choice->curve_count, findings->order);
}

static bool has_thresholds(const Results *results, const Choice *choice) {
    bool found = false;
    for (size_t model = 0; model < choice->curve_count; model++) {
        found |= choice->curves[model].kind == CURVE_OF_SCORES;
    }
    for (size_t i = 0; i < results->point_count; i++) {
        found |= !isnan(results->points[i].threshold);
    }
    return found;
}

static Advice advise(const Results *results, const RocOptions *options,
                     const RocFindings *findings) {
    const Choice *choice = &findings->choice;
    const Predictions *predictions = choice->rows.predictions;
    const bool is_stated = !isnan(options->cost_fp) || !isnan(options->cost_fn) ||
                           has_limit(&choice->conditions) ||
                           (predictions != NULL && predictions->actual.costs != NULL);
    if (!is_stated && has_thresholds(results, choice)) {
        return ADVICE_STATE_COSTS;
    }
    return findings->stability.beats_trivial ? ADVICE_USE_BEST : ADVICE_USE_NONE;
}

Status roc_compute(Context *context, const Results *results, const RocOptions *options,
                   RocFindings *findings) {
    *findings = (RocFindings){.choice.rows.totals = {1, 1}};
    Choice *choice = &findings->choice;
    TRY(check_results(context, results));
    if (results->prediction_count > 0) {
        TRY(take_rows(context, results->predictions, findings));
    }
    TRY(take_conditions(context, options, findings));
    TRY(list_curves(context, results, choice));
    TRY(choose_operating_point(context, choice));
    TRY(measure_stability(context, choice, (size_t)options->resamples, &findings->stability));
    findings->mix = hull_mix(&choice->hull, &choice->conditions);
    findings->advice = advise(results, options, findings);
    return rank_curves(context->arena, findings);
}

const char *roc_model_name(const RocFindings *findings, int32_t model) {
    if (model < 0) {
        return model == ALWAYS_NEGATIVE ? "always negative" : "always positive";
    }
    return findings->choice.curves[model].name;
}

double roc_win_share(const RocFindings *findings, int32_t model) {
    const double *shares = findings->stability.win_shares;
    return shares != NULL ? shares[model - ALWAYS_NEGATIVE] : NAN;
}

double roc_precision(const RocFindings *findings, const RocPoint *point) {
    const Choice *choice = &findings->choice;
    const bool has_rows = point->model < 0 ? choice->rows.predictions != NULL
                                           : choice->curves[point->model].kind != CURVE_GIVEN;
    const double prevalence = choice->conditions.prevalence;
    const double right = has_rows ? point->flagged.positives : prevalence * point->rates.tpr;
    const double wrong = has_rows ? point->flagged.negatives : (1 - prevalence) * point->rates.fpr;
    return right / (right + wrong);
}
