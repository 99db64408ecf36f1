/* RunReport what an experiment found. */
#include "commands/run/report.h"

#include <math.h>

#include "commands/run/report/parts.h"
#include "learn/cautions.h"
#include "plan/plans.h"

static void put_estimators(Value *parent, const BootstrapEstimates *estimates) {
    put_estimate(parent, "oob", estimates->out_of_bag);
    put_estimate(parent, "632", estimates->point_632);
    put_estimate(parent, "632plus", estimates->point_632_plus);
}

static void tell_estimators(const RunReport *run_report) {
    const Scorecards *cards = &run_report->findings->cards;
    Value *rows = report_loose_list(run_report->report);
    for (size_t i = 0; i < cards->count; i++) {
        const Scorecard *card = &cards->items[i];
        const BootstrapEstimates *estimates = run_report->findings->bootstrap[i];
        Value *bootstrap = put_object(card->result, "bootstrap");
        for (size_t metric = 0; metric < card->figure_count; metric++) {
            put_estimators(put_object(bootstrap, figure_name(&card->figures[metric])),
                           &estimates[metric]);
        }
        Value *row = put_object(rows, NULL);
        put_text(row, "dataset", card->dataset);
        put_text(row, "model", card->model);
        put_estimators(row, &estimates[0]);
    }
    const CardEntry *first = &cards->items[0].figures[0];
    View *view = report_table(run_report->report, "bootstrap", rows,
                              "The %s by each bootstrap estimator", figure_name(first));
    view_limit(view, MAX_SHOWN_ROWS);
    if (run_report->experiment->run_count > 1) {
        view_column(view, "data set", "dataset", STYLE_PLAIN);
    }
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, "out of bag", "oob", figure_style(first));
    view_column(view, ".632", "632", figure_style(first));
    view_column(view, ".632+", "632plus", figure_style(first));
}

/* Its predictions are scored as one test set, though each came from a model of all the others. */
static void note_leave_one_out(Context *context, const Experiment *experiment) {
    if (experiment->plan->entry == &loo_plan.entry) {
        add_note(context, NOTE_WEAK_INTERVAL,
                 "Leave-one-out's rows are taken as independent, though each helps to predict the "
                 "rest, so intervals can be too narrow, above all for trees and nearest "
                 "neighbours. Prefer ⟦--plan cv:repeats=10⟧%s.",
                 experiment->learner_count > 1
                     ? " with ⟦--test split-half-t⟧, since tests on those rows also find "
                       "differences that are not there"
                     : "");
    }
}

static void name_plans(const RunReport *run_report) {
    const Experiment *experiment = run_report->experiment;
    for (size_t i = 0; i < experiment->run_count; i++) {
        const DatasetRun *run = &experiment->runs[i];
        report_method(run_report->report, "Learners were tested by %s%s.", run->splits.description,
                      experiment->learner_count > 1 ? ", all on the same splits" : "");
        if (run_split_count(run) > 1) {
            report_method(run_report->report,
                          "Training figures are those of a model trained and tested on all rows.");
        }
    }
}

static void note_comparison_limits(const RunReport *run_report) {
    const Experiment *experiment = run_report->experiment;
    const Metric *metric = experiment->metrics.items[0];
    const DatasetRun *first = &experiment->runs[0];
    if (run_is_bootstrapped(first) && first->splits.combination != COMBINE_OUT_OF_BAG) {
        add_note(run_report->context, NOTE_OUT_OF_BAG,
                 "Learners are compared on their out-of-bag scores, since the .632 estimators have "
                 "no known variance. The comparison's means therefore differ from the estimates.");
    }
    if (experiment->run_count > 1 && metric->is_in_target_unit && metric->need == NEEDS_VALUES) {
        add_note(run_report->context, NOTE_MIXED_UNITS,
                 "Each data set's %s is in the unit of its own target, so the sets with the "
                 "largest numbers dominate the means, the test and the ceiling check. Put the "
                 "targets on one scale, or use a metric without a unit.",
                 metric->entry.name);
    }
}

/* The learners' own estimates, where those are what the comparison is of; else NULL. */
static Status reported_means(const RunReport *run_report, const Estimate **means) {
    const Experiment *experiment = run_report->experiment;
    const DatasetRun *first = &experiment->runs[0];
    *means = NULL;
    if (experiment->run_count > 1 ||
        (run_is_bootstrapped(first) && first->splits.combination != COMBINE_OUT_OF_BAG)) {
        return ASSAY_OK;
    }
    Estimate *found = NULL;
    NEW(run_report->context->arena, found, experiment->learner_count);
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        found[learner] = told_card(run_report, 0, learner)->figures->estimate;
    }
    *means = found;
    return ASSAY_OK;
}

static Status compare_learners(const RunReport *run_report, const RunAnalyses *analyses) {
    Context *context = run_report->context;
    const Experiment *experiment = run_report->experiment;
    Value *root = report_root(run_report->report);
    note_comparison_limits(run_report);
    if (experiment->run_count == 1 && run_pools(&experiment->runs[0])) {
        Predictions predictions;
        TRY(experiment_predictions(context, experiment, &experiment->runs[0], &predictions));
        CompareOptions options = analyses->comparison;
        options.interval = analyses->intervals.method;
        return compare_predictions(context, &predictions, experiment->metrics.items[0], &options,
                                   run_report->report, put_object(root, "comparison"));
    }
    Scores scores;
    const Estimate *means = NULL;
    TRY(experiment_scores(context, experiment, &run_report->findings->cards, &scores));
    TRY(reported_means(run_report, &means));
    TRY(compare_scores(context, &scores, means, &analyses->comparison, run_report->report,
                       put_object(root, "comparison")));
    if (experiment->run_count == 1) {
        return ASSAY_OK;
    }
    return ceiling_of_scores(context, &scores, &analyses->ceiling, run_report->report,
                             put_object(root, "ceiling"));
}

static bool finished_everywhere(const Experiment *experiment, size_t learner) {
    size_t failed = 0;
    for (size_t i = 0; i < experiment->run_count; i++) {
        failed += experiment->runs[i].records[learner].failed_splits;
    }
    return failed == 0;
}

/* The experiment and its cards, as if the learners that failed on any split had not been in it. */
static Status keep_finishers(const RunReport *run_report, Experiment *kept, Findings *findings) {
    const Experiment *whole = run_report->experiment;
    Arena *arena = run_report->context->arena;
    Spec *learners = NULL;
    size_t *places = NULL;
    NEW(arena, learners, whole->learner_count);
    NEW(arena, places, whole->learner_count);
    *kept = *whole;
    kept->learners = learners;
    kept->learner_count = 0;
    for (size_t learner = 0; learner < whole->learner_count; learner++) {
        if (finished_everywhere(whole, learner)) {
            places[kept->learner_count] = learner;
            learners[kept->learner_count++] = whole->learners[learner];
        }
    }
    *findings = (Findings){0};
    NEW(arena, findings->cards.items, whole->run_count * kept->learner_count);
    NEW(arena, kept->runs, whole->run_count);
    for (size_t i = 0; i < whole->run_count; i++) {
        DatasetRun *run = &kept->runs[i];
        *run = whole->runs[i];
        run->record_count = kept->learner_count;
        NEW(arena, run->records, kept->learner_count);
        for (size_t learner = 0; learner < kept->learner_count; learner++) {
            run->records[learner] = whole->runs[i].records[places[learner]];
            findings->cards.items[findings->cards.count++] =
                *told_card(run_report, i, places[learner]);
        }
    }
    return ASSAY_OK;
}

/* A gate must not be passed because a rival dropped out. */
static const char *obstacle_to_comparing(const Experiment *kept, const CompareOptions *options) {
    bool has_baseline = options->baseline == NULL;
    for (size_t learner = 0; !has_baseline && learner < kept->learner_count; learner++) {
        has_baseline = text_equal(kept->learners[learner].text, options->baseline);
    }
    if (options->require_better != NULL || options->require_no_worse != NULL) {
        return "a gate is judged only if every learner finishes every split";
    }
    if (kept->learner_count < 2) {
        return "fewer than two learners finished every split";
    }
    return has_baseline ? NULL : "the baseline did not finish every split";
}

static Status compare_finishers(const RunReport *run_report, const RunAnalyses *analyses) {
    Experiment kept;
    Findings findings;
    TRY(keep_finishers(run_report, &kept, &findings));
    const size_t left_out = run_report->experiment->learner_count - kept.learner_count;
    if (left_out == 0) {
        return compare_learners(run_report, analyses);
    }
    const char *obstacle = obstacle_to_comparing(&kept, &analyses->comparison);
    if (obstacle != NULL) {
        put_number_or_reason(report_root(run_report->report), "comparison", NAN, obstacle);
        report_answer(run_report->report, "A learner failed, and there is no comparison: %s.",
                      obstacle);
        return ASSAY_OK;
    }
    report_answer(run_report->report, "%zu learner%s failed, so only the other %zu are compared.",
                  left_out, plural(left_out), kept.learner_count);
    return compare_learners(&(RunReport){run_report->context, &kept, &findings, run_report->report},
                            analyses);
}

Status report_run(Context *context, const Experiment *experiment, const RunAnalyses *analyses,
                  Report *report) {
    Findings findings;
    TRY(experiment_findings(context, experiment, &analyses->intervals, &findings));
    findings.cards.metrics_were_chosen = analyses->metrics_were_chosen;
    findings.cards.comparison_follows = experiment->learner_count > 1;
    const RunReport run_report = {context, experiment, &findings, report};
    name_plans(&run_report);
    TRY(report_scorecards(context, &findings.cards, report));
    if (run_is_bootstrapped(&experiment->runs[0])) {
        tell_estimators(&run_report);
    }
    TRY(tell_failures(&run_report));
    TRY(tell_tuning(&run_report));
    TRY(tell_complexity(&run_report));
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        note_peeking(context, &experiment->learners[learner]);
    }
    note_leave_one_out(context, experiment);
    return experiment->learner_count > 1 ? compare_finishers(&run_report, analyses) : ASSAY_OK;
}
