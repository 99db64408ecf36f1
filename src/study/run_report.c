/* Telling what an experiment found. */
#include "study/run_report.h"

#include <math.h>

#include "base/moments.h"

enum { MOST_SHOWN_ROWS = 40 };

typedef struct Telling {
    Context *context;
    const Experiment *experiment;
    const Finding *findings; /* [subject][learner] */
    Report *report;
    size_t shown_metrics;
} Telling;

static Style style_of(const Metric *metric) {
    return metric->is_fraction ? STYLE_PERCENT : STYLE_PLAIN;
}

static const Finding *finding_at(const Telling *telling, size_t subject, size_t learner) {
    return &telling->findings[subject * telling->experiment->learner_count + learner];
}

static void put_result(const Telling *telling, size_t subject_index, size_t learner,
                       Value *result) {
    const Subject *subject = &telling->experiment->subjects[subject_index];
    const Finding *finding = finding_at(telling, subject_index, learner);
    const MetricList metrics = telling->experiment->metrics;
    put_text(result, "dataset", subject->dataset.name);
    put_text(result, "model", telling->experiment->learners[learner].text);
    put_count(result, "n", subject->splits.resampling.tested_rows);
    put_boolean(result, "optimistic", is_optimistic(subject, learner));
    Value *estimates = put_object(result, "metrics");
    Value *training = put_object(result, "training");
    Value *bootstrap = finding->bootstrap == NULL ? NULL : put_object(result, "bootstrap");
    for (size_t metric = 0; metric < metrics.count; metric++) {
        const char *name = metrics.items[metric]->entry.name;
        put_estimate(estimates, name, finding->estimates[metric]);
        put_number_or_reason(training, name, subject->records[learner].training_values[metric],
                             "the metric is undefined on the training rows");
        if (finding->bootstrap != NULL) {
            Value *estimators = put_object(bootstrap, name);
            put_estimate(estimators, "oob", finding->bootstrap[metric].out_of_bag);
            put_estimate(estimators, "632", finding->bootstrap[metric].point_632);
            put_estimate(estimators, "632plus", finding->bootstrap[metric].point_632_plus);
        }
    }
}

static Value *put_results(const Telling *telling) {
    Value *results = put_list(report_root(telling->report), "results");
    for (size_t subject = 0; subject < telling->experiment->subject_count; subject++) {
        for (size_t learner = 0; learner < telling->experiment->learner_count; learner++) {
            put_result(telling, subject, learner, put_object(results, NULL));
        }
    }
    return results;
}

/* A learner's name for people, who should not miss that its figure is too good. */
static const char *marked_name(const Telling *telling, size_t learner) {
    const char *name = telling->experiment->learners[learner].text;
    return is_optimistic(&telling->experiment->subjects[0], learner)
               ? arena_format(telling->context->arena, "%s (optimistic)", name)
               : name;
}

/* The metric on test rows and on training rows, from the results at `place` in each row. */
static Status add_metric_columns(Arena *arena, View *view, const char *header, const char *place,
                                 const Metric *metric) {
    const char *test = arena_format(arena, "%smetrics.%s", place, metric->entry.name);
    const char *training = arena_format(arena, "%straining.%s", place, metric->entry.name);
    TRY(allocated(header));
    TRY(allocated(test));
    TRY(allocated(training));
    view_column(view, header, test, style_of(metric));
    view_column(view, "on training", training, style_of(metric));
    return ASSAY_OK;
}

static Status table_by_learner(const Telling *telling) {
    const Experiment *experiment = telling->experiment;
    Value *rows = report_loose_list(telling->report);
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        Value *row = put_object(rows, NULL);
        const char *name = marked_name(telling, learner);
        TRY(allocated(name));
        put_text(row, "name", name);
        put_result(telling, 0, learner, row);
    }
    View *view =
        report_table(telling->report, "results", rows,
                     "On test rows, with %s%% intervals, and on the rows used for training",
                     number_rounded(100 * telling->context->level, 6).text);
    view_column(view, "learner", "name", STYLE_PLAIN);
    view_limit(view, MOST_SHOWN_ROWS);
    for (size_t i = 0; i < telling->shown_metrics; i++) {
        const Metric *metric = experiment->metrics.items[i];
        TRY(add_metric_columns(telling->context->arena, view, metric->entry.name, "", metric));
    }
    return ASSAY_OK;
}

static Status table_by_dataset(const Telling *telling, const Value *rows, const Metric *metric) {
    Arena *arena = telling->context->arena;
    View *view = report_table(
        telling->report, metric->entry.name, rows,
        "Each learner's %s on test rows, with %s%% intervals, and on the rows used for training",
        metric->entry.name, number_rounded(100 * telling->context->level, 6).text);
    view_column(view, "data set", "0.dataset", STYLE_PLAIN);
    view_column(view, "rows", "0.n", STYLE_PLAIN);
    view_limit(view, MOST_SHOWN_ROWS);
    for (size_t learner = 0; learner < telling->experiment->learner_count; learner++) {
        const char *place = arena_format(arena, "%zu.", learner);
        TRY(allocated(place));
        TRY(add_metric_columns(arena, view, marked_name(telling, learner), place, metric));
    }
    return ASSAY_OK;
}

static Status tables_by_dataset(const Telling *telling) {
    Value *rows = report_loose_list(telling->report);
    for (size_t subject = 0; subject < telling->experiment->subject_count; subject++) {
        Value *row = put_list(rows, NULL);
        for (size_t learner = 0; learner < telling->experiment->learner_count; learner++) {
            put_result(telling, subject, learner, put_object(row, NULL));
        }
    }
    for (size_t metric = 0; metric < telling->shown_metrics; metric++) {
        TRY(table_by_dataset(telling, rows, telling->experiment->metrics.items[metric]));
    }
    return ASSAY_OK;
}

static Status table_of_estimators(const Telling *telling, const Value *results) {
    static const char *const columns[][2] = {
        {"out of bag", "oob"}, {".632", "632"}, {".632+", "632plus"}};
    const Metric *metric = telling->experiment->metrics.items[0];
    View *view = report_table(telling->report, "bootstrap", results,
                              "The %s by each bootstrap estimator", metric->entry.name);
    if (telling->experiment->subject_count > 1) {
        view_column(view, "data set", "dataset", STYLE_PLAIN);
    }
    view_column(view, "learner", "model", STYLE_PLAIN);
    view_limit(view, MOST_SHOWN_ROWS);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const char *path = arena_format(telling->context->arena, "bootstrap.%s.%s",
                                        metric->entry.name, columns[i][1]);
        TRY(allocated(path));
        view_column(view, columns[i][0], path, style_of(metric));
    }
    return ASSAY_OK;
}

static void answer_for_one_dataset(const Telling *telling) {
    const Experiment *experiment = telling->experiment;
    const Metric *metric = experiment->metrics.items[0];
    const double sign = metric->lower_is_better ? -1 : 1;
    size_t best = 0;
    for (size_t learner = 1; learner < experiment->learner_count; learner++) {
        const double leading = sign * finding_at(telling, 0, best)->estimates[0].value;
        if (isnan(leading) ||
            sign * finding_at(telling, 0, learner)->estimates[0].value > leading) {
            best = learner;
        }
    }
    const Subject *subject = &experiment->subjects[0];
    const Estimate estimate = finding_at(telling, 0, best)->estimates[0];
    const char *name = experiment->learners[best].text;
    if (isnan(estimate.value)) {
        report_answer(telling->report, "On %s, the %s of %s is undefined: %s.",
                      subject->dataset.name, metric->entry.name, name, estimate.reason);
        return;
    }
    Buffer interval = {.arena = telling->context->arena};
    if (!isnan(estimate.low)) {
        buffer_format(&interval, " (%s%% interval %s)",
                      number_rounded(100 * telling->context->level, 6).text,
                      show_interval(estimate, style_of(metric)).text);
    }
    report_answer(telling->report, "On %s, %s's %s is %s%s, by %s.%s", subject->dataset.name, name,
                  metric->entry.name, show(estimate.value, style_of(metric)).text,
                  buffer_text(&interval), subject->splits.description,
                  is_optimistic(subject, best) ? " That is optimistic: expect worse on new data."
                                               : "");
}

static Status answer_for_one_learner(const Telling *telling) {
    const Experiment *experiment = telling->experiment;
    const Metric *metric = experiment->metrics.items[0];
    double *values = NULL;
    NEW(telling->context->arena, values, experiment->subject_count);
    for (size_t subject = 0; subject < experiment->subject_count; subject++) {
        values[subject] = finding_at(telling, subject, 0)->estimates[0].value;
    }
    const Moments moments = moments_of(values, experiment->subject_count);
    const Style style = style_of(metric);
    report_answer(telling->report, "Over %zu data set%s, %s's %s averages %s, from %s to %s.",
                  moments.count, plural(moments.count), experiment->learners[0].text,
                  metric->entry.name, show(moments.mean, style).text,
                  show(moments.least, style).text, show(moments.greatest, style).text);
    return ASSAY_OK;
}

static void note_optimism(Context *context, const Experiment *experiment) {
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        if ((learner_of(&experiment->learners[learner])->traits & PEEKS_AT_TEST_ROWS) != 0) {
            add_note(context, "optimistic",
                     "%s chooses its model by looking at the test rows, so its figures are an "
                     "upper bound, not what to expect on new data. The fewer rows a test part "
                     "has, the more they flatter it.",
                     experiment->learners[learner].text);
        }
    }
}

static void name_methods(const Telling *telling) {
    const Experiment *experiment = telling->experiment;
    for (size_t i = 0; i < experiment->subject_count; i++) {
        const Subject *subject = &experiment->subjects[i];
        report_method(telling->report, "Learners were tested by %s%s.", subject->splits.description,
                      experiment->learner_count > 1 ? ", all on the same splits" : "");
        for (size_t metric = 0; metric < telling->shown_metrics; metric++) {
            report_method(telling->report, "For %s, intervals are by %s.",
                          experiment->metrics.items[metric]->entry.name,
                          interval_title(finding_at(telling, i, 0)->estimates[metric].method));
        }
        if (subject_split_count(subject) > 1) {
            report_method(telling->report,
                          "Training figures are those of a model trained and tested on all rows.");
        }
    }
}

static Status tell_results(const Telling *telling) {
    const Experiment *experiment = telling->experiment;
    const Value *results = put_results(telling);
    if (experiment->subject_count == 1) {
        answer_for_one_dataset(telling);
        TRY(table_by_learner(telling));
    } else {
        if (experiment->learner_count == 1) {
            TRY(answer_for_one_learner(telling));
        }
        TRY(tables_by_dataset(telling));
    }
    if (subject_is_bootstrapped(&experiment->subjects[0])) {
        TRY(table_of_estimators(telling, results));
    }
    note_optimism(telling->context, experiment);
    name_methods(telling);
    return ASSAY_OK;
}

static void note_comparison_limits(const Telling *telling) {
    const Experiment *experiment = telling->experiment;
    const Metric *metric = experiment->metrics.items[0];
    const Subject *first = &experiment->subjects[0];
    if (subject_is_bootstrapped(first) && first->splits.combination != COMBINE_OUT_OF_BAG) {
        add_note(telling->context, "out-of-bag",
                 "Learners are compared on their out-of-bag scores, since the .632 estimators have "
                 "no known variance. The comparison's means therefore differ from the estimates.");
    }
    if (experiment->subject_count > 1 && metric->need == NEEDS_VALUES) {
        add_note(telling->context, "mixed-units",
                 "Each data set's %s is in the unit of its own target, so the sets with the "
                 "largest numbers dominate the means, the test and the ceiling check. Put the "
                 "targets on one scale, or use a metric without a unit.",
                 metric->entry.name);
    }
}

static Status compare_learners(const Telling *telling, const RunAnalyses *analyses) {
    Context *context = telling->context;
    const Experiment *experiment = telling->experiment;
    Value *root = report_root(telling->report);
    note_comparison_limits(telling);
    if (experiment->subject_count == 1 && subject_pools(&experiment->subjects[0])) {
        Predictions predictions;
        TRY(experiment_predictions(context, experiment, &experiment->subjects[0], &predictions));
        return compare_predictions(context, &predictions, experiment->metrics.items[0],
                                   &analyses->comparison, telling->report,
                                   put_object(root, "comparison"));
    }
    Scores scores;
    TRY(experiment_scores(context, experiment, telling->findings, &scores));
    TRY(compare_scores(context, &scores, &analyses->comparison, telling->report,
                       put_object(root, "comparison")));
    if (experiment->subject_count == 1) {
        return ASSAY_OK;
    }
    return ceiling_of_scores(context, &scores, &analyses->ceiling, telling->report,
                             put_object(root, "ceiling"));
}

Status report_run(Context *context, const Experiment *experiment, const RunAnalyses *analyses,
                  Report *report) {
    Finding *findings = NULL;
    NEW(context->arena, findings, experiment->subject_count * experiment->learner_count);
    const Telling telling = {context, experiment, findings, report, analyses->shown_metrics};
    for (size_t subject = 0; subject < experiment->subject_count; subject++) {
        for (size_t learner = 0; learner < experiment->learner_count; learner++) {
            TRY(experiment_finding(context, experiment, &experiment->subjects[subject], learner,
                                   &analyses->intervals, findings++));
        }
    }
    TRY(tell_results(&telling));
    return experiment->learner_count > 1 ? compare_learners(&telling, analyses) : ASSAY_OK;
}
