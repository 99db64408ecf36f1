/* An ROC analysis, from predictions and given points to a Report. */
#include "commands/roc/compute.h"
#include "base/dictionary.h"
#include <math.h>
#include <string.h>

enum { MAX_NAMES = 5 };

static const Parameter roc_parameters[] = {
    {.name = "prevalence",
     .kind = PARAMETER_NUMBER,
     .offset = offsetof(RocOptions, prevalence),
     .maximum = 1,
     .exclusive = true,
     .placeholder = "X",
     .help = "the share of positives where the model will be used (default: the data's)"},
    {.name = "cost-fp",
     .kind = PARAMETER_NUMBER,
     .offset = offsetof(RocOptions, cost_fp),
     .maximum = INFINITY,
     .placeholder = "X",
     .help = "the cost of a false positive (default: 1)"},
    {.name = "cost-fn",
     .kind = PARAMETER_NUMBER,
     .offset = offsetof(RocOptions, cost_fn),
     .maximum = INFINITY,
     .placeholder = "X",
     .help = "the cost of a false negative, a missed positive (default: 1)"},
    {.name = "max-fpr",
     .kind = PARAMETER_NUMBER,
     .offset = offsetof(RocOptions, max_fpr),
     .maximum = 1,
     .placeholder = "X",
     .help = "choose the highest recall with at most this false positive rate"},
    {.name = "min-recall",
     .kind = PARAMETER_NUMBER,
     .offset = offsetof(RocOptions, min_recall),
     .maximum = 1,
     .placeholder = "X",
     .help = "choose the lowest false positive rate with at least this recall"},
    {.name = "resamples",
     .kind = PARAMETER_INTEGER,
     .offset = offsetof(RocOptions, resamples),
     .fallback = "1000",
     .minimum = 20,
     .maximum = 1000000,
     .placeholder = "N",
     .help = "bootstrap resamples behind the threshold's interval"},
    {0}};

const OptionGroup roc_options = {.title = "Costs and limits", .parameters = roc_parameters};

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
    if (results->prediction_count > 0 &&
        results->predictions->actual.problem == PROBLEM_REGRESSION) {
        return BAD_INPUT(context,
                         "%s predicts numbers, and ROC curves are for classes; use ⟦`assay "
                         "score`⟧, or ⟦--problem classification⟧ if the numbers are labels",
                         results->predictions->name);
    }
    return ASSAY_OK;
}

static Status take_rows(Context *context, const Predictions *predictions, RocFindings *findings) {
    const Target *actual = &predictions->actual;
    TestRows *rows = &findings->choice.rows;
    if (actual->positive == MISSING_CODE) {
        Buffer names = {.arena = context->arena};
        buffer_add_names(&names, actual->class_names, actual->class_count, MAX_NAMES);
        return BAD_INPUT(context,
                         "%s has the classes %s, and an ROC curve sets one against the rest; name "
                         "it with ⟦--positive⟧",
                         predictions->name, buffer_text(&names));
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
    findings->prevalence_source = predictions != NULL ? "data" : "assumed";
    findings->prevalence_source = is_given ? "given" : findings->prevalence_source;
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

Status roc_of_results(Context *context, const Results *results, const RocOptions *options,
                      Report *report, Value *into) {
    RocFindings findings = {.choice.rows.totals = {1, 1}};
    Choice *choice = &findings.choice;
    TRY(check_results(context, results));
    if (results->prediction_count > 0) {
        TRY(take_rows(context, results->predictions, &findings));
    }
    TRY(take_conditions(context, options, &findings));
    TRY(list_curves(context, results, choice));
    TRY(choose_operating_point(context, choice));
    TRY(measure_stability(context, choice, (size_t)options->resamples, &findings.stability));
    findings.mix = hull_mix(&choice->hull, &choice->conditions);

    roc_put_keys(&findings, report, into);
    TRY(roc_answer(context, &findings, report));
    TRY(roc_figures(context, &findings, report));
    return roc_evidence(context, &findings, report);
}
