/* Telling a comparison. */
#include "commands/compare/report/parts.h"

#include "commands/compare/compute/sequence.h"
#include "commands/shared/inference.h"
#include "commands/shared/lead_report.h"
#include "commands/shared/model_estimates_report.h"
#include "report/section.h"

/* Other sections of a page, or the parts of a run on several data sets, may draw the resamples. */
static bool draws_no_resamples(const Comparison *comparison, bool stands_alone,
                               const Report *report) {
    return (stands_alone || comparison->scores.task_kind != TASK_DATASET) &&
           !report_in_section(report) && comparison->part_count == 0 &&
           leading_pair(comparison).result.resamples == 0;
}

static Status tell(Context *context, const Comparison *comparison, Report *report, Value *into) {
    const bool stands_alone = into == report_root(report);
    const bool is_suite = suite_size(comparison) > 0;
    const Value *pairs;
    if (is_suite) {
        report_lead(comparison->results->scores, comparison->lead, report, into);
    }
    const bool are_sets = comparison->fold_test != NULL;
    TRY(are_sets ? put_parts(context, comparison, into) : ASSAY_OK);
    TRY(put_comparison(context, comparison, into, &pairs));
    TRY(are_sets ? ASSAY_OK : put_parts(context, comparison, into));
    comparison_add_notes(context, comparison);
    if (draws_no_resamples(comparison, stands_alone, report)) {
        const IntervalOptions intervals = interval_options_of(comparison->options);
        note_unused_resamples(context, &intervals);
    }
    TRY(comparison_figures(context->arena, comparison, stands_alone && !report_in_section(report),
                           report));
    TRY(comparison_evidence(context->arena, comparison, pairs, stands_alone, report));
    report_gate(context, comparison, report, into);
    TRY(comparison_answer(context->arena, comparison, report, into));
    if (comparison->estimates != NULL && !report_in_section(report)) { /* the scores' has it */
        tell_source(context, comparison->estimates, report);
    }
    return ASSAY_OK;
}

Status compare_scores(Context *context, const Scores *scores, const Estimate *means,
                      const CompareOptions *options, Report *report, Value *into) {
    Comparison comparison = {.options = options,
                             .lasting = value_arena(into),
                             .means = means,
                             .rows = options->rows,
                             .metric = options->metric};
    TRY(comparison_of_scores(context, scores, &comparison));
    return tell(context, &comparison, report, into);
}

Status compare_predictions(Context *context, const Predictions *predictions, const Metric *metric,
                           const CompareOptions *options, Report *report, Value *into) {
    Comparison comparison = {.options = options, .lasting = value_arena(into)};
    TRY(comparison_of_predictions(context, predictions, 1, metric, &comparison));
    return tell(context, &comparison, report, into);
}

Status compare_results(Context *context, const Results *results, const Metric *metric,
                       const CompareOptions *options, Report *report, Value *into) {
    TRY(check_against_results(context, results, options));
    Comparison comparison = {.options = options, .lasting = value_arena(into)};
    TRY(comparison_of_results(context, results, metric, &comparison));
    return tell(context, &comparison, report, into);
}

Status compare_sequence(Context *context, const Sequence *sequence, const CompareOptions *options,
                        Report *report) {
    Value *root = report_root(report);
    Comparison comparison = {.options = options,
                             .lasting = value_arena(root),
                             .results = &sequence->results,
                             .sequence = sequence};
    ModelEstimates estimates;
    TRY(estimates_of_sequence(context, &sequence->scores, &sequence->test, &estimates));
    TRY(comparison_of_estimates(context, &estimates, &comparison));
    return tell(context, &comparison, report, root);
}
