/* The flags, refusals and notes of intervals and tests. */
#include "commands/shared/inference.h"

#include "base/number.h"
#include "infer/interval/intervals.h"
#include "infer/refits.h"
#include <math.h>
#include <string.h>

static const Parameter parameters[] = {
    {PARAMETER(TEXT, "interval", IntervalOptions, method), .placeholder = "NAME",
     .help = "the kind of interval: one of ⟦`assay list intervals`⟧"},
    {PARAMETER(INTEGER, "resamples", IntervalOptions, resamples), .minimum = 100, .maximum = 1e6,
     .placeholder = "N", .help = "how many resamples a bootstrap interval draws (default: 2000)"},
    {0},
};

const OptionGroup interval_options = {"Intervals", parameters};

static Status read_options(Context *context, const IntervalOptions *options,
                           IntervalRequest *request) {
    const IntervalOptions given = options == NULL ? (IntervalOptions){0} : *options;
    *request = (IntervalRequest){.resamples = given.resamples < 1 ? 0 : (size_t)given.resamples,
                                 .evaluator = given.evaluator};
    if (given.method == NULL) {
        return ASSAY_OK;
    }
    const Method *behind = interval_behind(given.method);
    if (behind != NULL && catalog_lookup(&interval_catalog, given.method) == NULL) {
        return behind->clustered_name != NULL
                   ? BAD_USAGE(context,
                               "the interval '%s' is not chosen by that name: it is the form that "
                               "'%s' takes with clusters",
                               behind->clustered_name, behind->entry.name)
                   : BAD_USAGE(context, "the interval '%s' is not chosen by that name: it is %s",
                               behind->entry.name, behind->entry.summary);
    }
    const Entry *entry = NULL;
    TRY(catalog_find(context, &interval_catalog, given.method, &entry));
    request->named = (const Method *)entry;
    return ASSAY_OK;
}

void note_unused_resamples(Context *context, const IntervalOptions *options) {
    const Entry *named =
        options->method == NULL ? NULL : catalog_lookup(&interval_catalog, options->method);
    if (options->resamples > 0 &&
        (named == NULL || !(((const Method *)named)->abilities & DRAWS_RESAMPLES))) {
        add_note(context, NOTE_UNUSED_RESAMPLES,
                 "⟦--resamples⟧ had no effect, since nothing here is resampled. For a bootstrap "
                 "interval on one test set, give ⟦--interval bca⟧.");
    }
}

static void note_stand_in(Context *context, const Method *named, Estimate estimate) {
    if (named == &wald_interval && text_equal(estimate.method, wilson_score_interval.entry.name)) {
        add_note(context, NOTE_ZERO_VARIANCE,
                 "At 0%% or 100%% Wald's normal approximation has no width, which would claim "
                 "certainty, so Wilson's score interval is given in its place.");
    }
}

Status check_split_interval(Context *context, const IntervalOptions *options, const char *splits,
                            const char *cure) {
    IntervalRequest request;
    TRY(read_options(context, options, &request));
    if (request.named == NULL || (request.named->abilities & FOR_OVERLAP)) {
        return ASSAY_OK;
    }
    return BAD_USAGE(context,
                     "⟦--interval %s⟧ is for one test set, and %s has many, which overlap in their "
                     "training rows; leave the flag out, or %s",
                     request.named->entry.name, splits, cure);
}

Status proportion_interval(Context *context, double successes, double trials, const char *method,
                           Estimate *estimate) {
    IntervalRequest request;
    TRY(read_options(context, &(IntervalOptions){.method = method}, &request));
    if (request.named != NULL && request.named->of_count == NULL) {
        return BAD_USAGE(context,
                         "the interval '%s' is not for a count; choose wilson, wald, exact or "
                         "jeffreys",
                         request.named->entry.name);
    }
    if (!(trials > 0)) {
        return BAD_INPUT(context, "a proportion needs at least one trial");
    }
    if (!(successes >= 0 && successes <= trials)) {
        return BAD_INPUT(context, "there are more successes than trials; give the successes first");
    }
    const Inference found = infer_count(request.named, successes, trials, context->level);
    note_stand_in(context, request.named, found.estimate);
    *estimate = found.estimate;
    if (estimate->reason != NULL) {
        return BAD_INPUT(context, "there is no '%s' interval: %s", estimate->method,
                         estimate->reason);
    }
    return ASSAY_OK;
}

Status estimate_mean(Context *context, Statistic mean, SamplingDesign design,
                     const IntervalOptions *options, Estimate *estimate) {
    IntervalRequest request;
    Inference found;
    TRY(read_options(context, options, &request));
    TRY(infer_mean(context, &mean, &design, request, &found));
    note_stand_in(context, request.named, found.estimate);
    *estimate = found.estimate;
    return ASSAY_OK;
}

Status estimate_scores(Context *context, const Scores *scores, size_t model,
                       const IntervalOptions *options, Estimate *estimate) {
    if (scores->task_kind == TASK_FOLD) {
        TRY(check_split_interval(context, options, scores->name, "give ⟦--rows items⟧"));
    }
    const Statistic mean = scores_statistic(scores, model);
    IntervalRequest request;
    TRY(read_options(context, options, &request));
    TRY(estimate_mean(context, mean, scores->design, options, estimate));
    const Method *named = request.named;
    if (named == NULL || isnan(estimate->value) ||
        named->applies(named, &mean, &scores->design) == FITS) {
        return ASSAY_OK;
    }
    if (named->applies(named, &mean, &scores->design) == MISFIT_NEEDS_LIMITS) {
        return BAD_USAGE(context,
                         "⟦--interval %s⟧ needs the limits of the scores in %s; give ⟦--min⟧ and "
                         "⟦--max⟧, or leave the flag out",
                         named->entry.name, scores->name);
    }
    return BAD_USAGE(context,
                     "⟦--interval %s⟧ does not fit the mean of the scores in %s%s; choose t, "
                     "bootstrap or bca, or leave the flag out",
                     named->entry.name, scores->name,
                     scores->design.clusters != NULL ? ", which come in clusters" : "");
}

static Status refuse_interval(Context *context, const char *name, Misfit misfit,
                              MetricList metrics) {
    static const char *const subjects[MISFIT_COUNT] = {
        [MISFIT_NEEDS_TIMES] = "a measure of rows in time order (⟦--time⟧)",
        [MISFIT_NEEDS_SPLITS] = "a mean over folds or other splits",
        [MISFIT_NEEDS_STRATA] = "a suite's average",
        [MISFIT_NEEDS_PROPORTION] = "a proportion",
        [MISFIT_NEEDS_MEAN] = "a mean over rows",
        [MISFIT_NEEDS_LIMITS] = "a mean over rows whose values have two known limits",
        [MISFIT_NEEDS_CLASS_MEAN] = "a mean over five classes or more",
        [MISFIT_NEEDS_SMOOTH_METRIC] = "a metric such as kappa, average_precision or r2",
        [MISFIT_NEEDS_QUANTILE] = "a metric such as precision_at_recall, lift or median_ae",
        [MISFIT_NEEDS_AUC] = "an AUC",
        [MISFIT_NEEDS_INFLUENCE] = "a metric with a formula for its standard error"};
    if (misfit == MISFIT_CLUSTERS) {
        return BAD_USAGE(context,
                         "the interval '%s' needs independent rows, but these come in groups; "
                         "leave out ⟦--interval⟧",
                         name);
    }
    if (misfit == MISFIT_NEEDS_CLUSTERS) {
        return BAD_USAGE(context,
                         "the interval '%s' is for rows that come in groups; give ⟦--cluster⟧, or "
                         "leave out ⟦--interval⟧",
                         name);
    }
    if (subjects[misfit] == NULL) {
        return BAD_USAGE(context,
                         "the interval '%s' does not fit these rows; leave out ⟦--interval⟧", name);
    }
    return BAD_USAGE(context,
                     "the interval '%s' is for %s, which %s is not%s; leave out ⟦--interval⟧", name,
                     subjects[misfit], metrics.items[0]->name,
                     metrics.count > 1 ? ", nor are the other metrics" : "");
}

static Status check_metrics(Context *context, const ModelPredictions *predictions,
                            MetricList metrics, const Method *named) {
    for (size_t index = 0; index < metrics.count; index++) {
        TRY(metric_check(context, metrics.items[index], predictions));
    }
    const SamplingDesign design = design_of_rows(predictions);
    Misfit told = FITS;
    for (size_t index = 0; index < metrics.count && named != NULL; index++) {
        const Statistic statistic = metric_statistic(predictions, metrics.items[index]);
        const Misfit misfit = named->applies(named, &statistic, &design);
        if (misfit == FITS) {
            return ASSAY_OK;
        }
        told = index == 0 || misfit == MISFIT_CLUSTERS ? misfit : told;
    }
    return told == FITS ? ASSAY_OK : refuse_interval(context, named->entry.name, told, metrics);
}

/* One note for the metrics that share a reason. A repeated note is kept once. */
static Status note_undefined(Context *context, MetricList metrics, const Inference *found,
                             const char *reason) {
    TextList names = {0};
    for (size_t index = 0; index < metrics.count; index++) {
        const Estimate *estimate = &found[index].estimate;
        if (isnan(estimate->value) && text_equal(estimate->reason, reason)) {
            TRY(text_list_add(context->arena, &names, metrics.items[index]->name));
        }
    }
    add_note(context, NOTE_UNDEFINED_METRIC,
             "There is no value for %s where %s. A 0 would mislead, so none is given; judge by "
             "the other metrics.",
             names_text(context->arena, names.items, names.count, names.count), reason);
    return ASSAY_OK;
}

/* Notes on predicted classes come first, then those on scores and on probabilities. */
static Status note_metrics(Context *context, const ModelPredictions *predictions,
                           MetricList metrics, const Inference *found) {
    for (MetricNeed need = NEEDS_CLASSES; need <= NEEDS_VALUES; need++) {
        for (size_t index = 0; index < metrics.count; index++) {
            if (metrics.items[index]->type->need == need) {
                measurement_add_notes(context, predictions, metrics.items[index],
                                      (Measurement){.caveat = found[index].caveat});
            }
        }
    }
    for (size_t index = 0; index < metrics.count; index++) {
        if (isnan(found[index].estimate.value)) {
            TRY(note_undefined(context, metrics, found, found[index].estimate.reason));
        }
    }
    return ASSAY_OK;
}

Status estimate_on_rows(Context *context, const ModelPredictions *predictions, MetricList metrics,
                        const IntervalOptions *options, Estimate *estimates) {
    IntervalRequest request;
    TRY(read_options(context, options, &request));
    TRY(check_metrics(context, predictions, metrics, request.named));
    const ArenaMark mark = arena_mark(context->arena);
    Inference *found = NULL;
    NEW(context->arena, found, metrics.count);
    TRY(infer_metrics(context, predictions, metrics, request, found));
    TRY(note_metrics(context, predictions, metrics, found));
    for (size_t index = 0; index < metrics.count; index++) {
        estimates[index] = found[index].estimate;
        note_stand_in(context, request.named, estimates[index]);
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status estimate_by_class(Context *context, const ModelPredictions *predictions,
                         const IntervalOptions *options, ClassEstimates *classes) {
    IntervalRequest request;
    TRY(read_options(context, options, &request));
    TRY(infer_class_rates(context, predictions, request, classes));
    for (size_t label = 0; label < predictions->actual.class_count; label++) {
        for (size_t rate = 0; rate < RATE_COUNT; rate++) {
            note_stand_in(context, request.named, classes[label].of[rate]);
        }
    }
    return ASSAY_OK;
}

/* A phrase to follow the test's name. */
static const char *objection_to_test(Misfit misfit, const Statistic *difference) {
    static const char *const wrong_units[] = {
        [TASK_ITEM] = "does not apply to the items of one test set",
        [TASK_FOLD] = "does not apply to the folds of one data set",
        [TASK_DATASET] = "does not apply across data sets"};
    static const char *const objections[MISFIT_COUNT] = {
        [MISFIT_UNPAIRED] = "needs the models to have been scored on the same items or data sets",
        [MISFIT_WEIGHTS] = "cannot take weights into account",
        [MISFIT_CLUSTERS] = "cannot take clusters into account",
        [MISFIT_NEEDS_CLUSTERS] = "is for items that come in clusters",
        [MISFIT_NEEDS_STRATA] = "is for the items of several tasks",
        [MISFIT_NEEDS_TWO_CLASSES] = "is only for two classes",
        [MISFIT_NEEDS_SIX_CLUSTERS] = "needs six clusters or more",
        [MISFIT_NEEDS_TIMES] = "is for rows in time order, which ⟦--time⟧ gives",
        [MISFIT_NEEDS_FIVE_BY_TWO] = "needs five repeats of two folds, as from ⟦--plan 5x2⟧",
        [MISFIT_NEEDS_PROPORTION] = "needs scores that are all 0 or 1",
        [MISFIT_NEEDS_MEAN] = "needs a score for each item, which this metric does not have",
        [MISFIT_NEEDS_METRIC] =
            "is only for predictions, with a metric that is not a mean over rows",
        [MISFIT_NEEDS_CLASSES] = "is only for a metric of predicted classes, such as f1",
        [MISFIT_NEEDS_AUC] = "is only for the AUC of predictions on one test set",
        [MISFIT_NEEDS_INFLUENCE] =
            "needs a formula for the standard error, which this metric does not have"};
    if (misfit == MISFIT_NEEDS_AUC && (difference->properties & IS_METRIC)) {
        return "is only for AUC";
    }
    return objections[misfit] != NULL ? objections[misfit] : wrong_units[difference->units];
}

double loss_on(Scale scale, double value) {
    double ideal;
    if (scale.ideal != NULL && number_parse(scale.ideal, strlen(scale.ideal), &ideal)) {
        return fabs(value - ideal);
    }
    return scale.lower_is_better ? value : -value;
}

Status check_rankable(Context *context, Scale scale) {
    if (!scale_has_direction(scale)) {
        return BAD_USAGE(context,
                         "%s is not best at either end, so models cannot be ranked by it; choose "
                         "another metric with ⟦-m⟧, and see each one's with ⟦`assay score`⟧",
                         scale.name);
    }
    return ASSAY_OK;
}

Status choose_test(Context *context, const char *name, const ComparisonData *data,
                   const Method **test) {
    SamplingDesign design;
    const Statistic difference = comparison_data_difference(data, 0, 0, &design);
    const Entry *entry = NULL;
    if (name != NULL) {
        TRY(catalog_find(context, &test_catalog, name, &entry));
    }
    const Method *named = (const Method *)entry;
    *test = choose_method(named, &difference, &design);
    if (named == NULL || *test == named) {
        return ASSAY_OK;
    }
    return BAD_USAGE(context, "the test '%s' %s; use '%s', which is the default here", entry->name,
                     objection_to_test(named->applies(named, &difference, &design), &difference),
                     (*test)->entry.name);
}

Status prepare_test(Context *context, const Method *test, const char *interval,
                    ComparisonData *data) {
    const RefitKind needed = refits_for_test(test);
    if (needed != REFITS_NONE && data->scores->design.resampling->refits == NULL) {
        return needed == REFITS_IN_FOLDS
                   ? BAD_INPUT(context,
                               "%s holds leave-one-out's scores, which have no valid test without "
                               "k-fold refits; compare the learners in ⟦`assay run`⟧, or give "
                               "⟦--test corrected-t⟧ for one that finds too many differences",
                               data->scores->name)
                   : BAD_USAGE(context,
                               "the test '%s' trains the learners again on parts of the rows, so "
                               "saved results are not enough; give it to ⟦`assay run`⟧, with "
                               "⟦--store⟧ if there is one, or use 'conservative-t' here",
                               test->entry.name);
    }
    if (data->metric == NULL) {
        return comparison_data_prepare(context, test, NULL, data);
    }
    const MetricList metrics = {&data->metric, 1};
    IntervalRequest request;
    TRY(read_options(context, &(IntervalOptions){.method = interval}, &request));
    for (size_t model = 0; model < data->predictions->model_count; model++) {
        const ModelPredictions predictions = model_predictions(data->predictions, model);
        TRY(check_metrics(context, &predictions, metrics, request.named));
    }
    TRY(comparison_data_prepare(context, test, request.named, data));
    for (size_t model = 0; model < data->predictions->model_count; model++) {
        const ModelPredictions predictions = model_predictions(data->predictions, model);
        TRY(note_metrics(context, &predictions, metrics, &data->measured[model].own));
    }
    return ASSAY_OK;
}
