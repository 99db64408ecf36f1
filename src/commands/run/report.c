/* The report of what an experiment found. */
#include "commands/run/report.h"
#include "commands/score/report.h"

#include <math.h>

#include "learn/cautions.h"
#include "plan/plans.h"

static void put_estimators(Value *parent, const BootstrapEstimates *estimates) {
    put_estimate(parent, "oob", estimates->out_of_bag);
    put_estimate(parent, "632", estimates->point_632);
    put_estimate(parent, "632plus", estimates->point_632_plus);
}

static void report_estimators(const RunResults *results, Report *report) {
    const Scorecards *cards = &results->cards;
    Value *rows = report_loose_list(report);
    for (size_t i = 0; i < cards->count; i++) {
        const Scorecard *card = &cards->items[i];
        const BootstrapEstimates *estimates = results->items[i].bootstrap;
        Value *bootstrap = put_object(card->result, "bootstrap");
        for (size_t metric = 0; metric < card->entry_count; metric++) {
            put_estimators(put_object(bootstrap, card_entry_name(&card->entries[metric])),
                           &estimates[metric]);
        }
        Value *row = put_object(rows, NULL);
        put_text(row, "dataset", card->dataset);
        put_text(row, "model", card->model);
        put_estimators(row, &estimates[0]);
    }
    const CardEntry *first = &cards->items[0].entries[0];
    View *view = report_table(report, "bootstrap", rows, "The %s by each bootstrap estimator",
                              card_entry_name(first));
    view_limit(view, MAX_SHOWN_ROWS);
    if (results->experiment->run_count > 1) {
        view_column(view, "data set", "dataset", STYLE_PLAIN);
    }
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, "out of bag", "oob", card_entry_style(first));
    view_column(view, ".632", "632", card_entry_style(first));
    view_column(view, ".632+", "632plus", card_entry_style(first));
}

/* Its predictions are scored as one test set, though each came from a model of all the others. */
static void note_leave_one_out(Context *context, const Experiment *experiment) {
    if (experiment->plan->entry == &loo_plan.entry) {
        add_note(context, NOTE_WEAK_INTERVAL,
                 "Leave-one-out's rows are taken as independent, though each helps to predict the "
                 "rest, so intervals can be too narrow, above all for trees and nearest "
                 "neighbours. %s",
                 experiment->learner_count > 1
                     ? "Prefer ⟦--plan cv:repeats=10⟧ with ⟦--test split-half-t⟧, since tests on "
                       "those rows also find differences that are not there."
                     : "Prefer ⟦--plan cv:repeats=10⟧.");
    }
}

static void name_plans(const Experiment *experiment, Report *report) {
    for (size_t i = 0; i < experiment->run_count; i++) {
        const DatasetRun *run = &experiment->runs[i];
        report_method(report,
                      experiment->learner_count > 1
                          ? "Learners were tested by %s, all on the same splits."
                          : "Learners were tested by %s.",
                      run->splits.description);
        if (run_split_count(run) > 1) {
            report_method(report,
                          "Training figures are those of a model trained and tested on all rows.");
        }
    }
}

static void note_comparison_limits(Context *context, const Experiment *experiment) {
    if (run_uses_632(experiment->runs)) {
        add_note(context, NOTE_OUT_OF_BAG,
                 "Learners are compared on their out-of-bag scores, since the .632 estimators have "
                 "no known variance. The comparison's means therefore differ from the estimates.");
    }
}

static Status compare_learners(Context *context, const RunResults *results,
                               const RunAnalyses *analyses, Report *report) {
    const Experiment *experiment = results->experiment;
    Value *root = report_root(report);
    note_comparison_limits(context, experiment);
    if (experiment->run_count == 1 && run_pools(experiment->runs)) {
        Predictions predictions;
        TRY(run_predictions(context, results, &predictions));
        CompareOptions options = analyses->comparison;
        options.interval = analyses->intervals.method;
        return compare_predictions(context, &predictions, experiment->metrics.items[0], &options,
                                   report, put_object(root, "comparison"));
    }
    Scores scores;
    const Estimate *means = NULL;
    TRY(run_scores(context, results, &scores, &means));
    TRY(compare_scores(context, &scores, means, &analyses->comparison, report,
                       put_object(root, "comparison")));
    if (experiment->run_count == 1) {
        return ASSAY_OK;
    }
    CeilingCheck check;
    TRY(ceiling_of_scores(context, &scores, &analyses->ceiling, &check));
    return report_ceiling(context, &check, report, put_object(root, "ceiling"));
}

/* A gate must not be passed because a rival dropped out. */
static const char *obstacle_to_comparing(const RunResults *results, const CompareOptions *options) {
    bool has_baseline = options->baseline == NULL;
    for (size_t i = 0; !has_baseline && i < results->finisher_count; i++) {
        has_baseline =
            text_equal(results->cards.items[results->finishers[i]].model, options->baseline);
    }
    if (options->require_better != NULL || options->require_no_worse != NULL) {
        return "a gate is judged only if every learner finishes every split";
    }
    if (results->finisher_count < 2) {
        return "fewer than two learners finished every split";
    }
    return has_baseline ? NULL : "the baseline did not finish every split";
}

static Status compare_finishers(Context *context, const RunResults *results,
                                const RunAnalyses *analyses, Report *report) {
    const size_t left_out = results->experiment->learner_count - results->finisher_count;
    if (left_out > 0) {
        const char *obstacle = obstacle_to_comparing(results, &analyses->comparison);
        if (obstacle != NULL) {
            put_number_or_reason(report_root(report), "comparison", NAN, obstacle);
            report_answer(report, "A learner failed, and there is no comparison: %s.", obstacle);
            return ASSAY_OK;
        }
        report_answer(report, "%zu learner%s failed, so only the other %zu are compared.", left_out,
                      plural(left_out), results->finisher_count);
    }
    return compare_learners(context, results, analyses, report);
}

Status report_run(Context *context, const RunResults *results, const RunAnalyses *analyses,
                  Report *report) {
    const Experiment *experiment = results->experiment;
    name_plans(experiment, report);
    TRY(report_scorecards(context, &results->cards, report));
    if (run_is_bootstrapped(experiment->runs)) {
        report_estimators(results, report);
    }
    TRY(report_failures(context, results, report));
    TRY(report_tuning(context, results, report));
    TRY(report_sizes(context, results, report));
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        note_peeking(context, &experiment->learners[learner]);
    }
    note_leave_one_out(context, experiment);
    return experiment->learner_count > 1 ? compare_finishers(context, results, analyses, report)
                                         : ASSAY_OK;
}
