/* A ceiling check of whatever a user's files held. */
#include "base/moments.h"
#include "commands/ceiling/findings.h"
#include "commands/shared/lead_report.h"
#include "commands/shared/prediction_scores.h"
#include <math.h>

/* The reader applies these flags to tables of scores only. */
static Status apply_limits(Context *context, const ScoresOptions *options, Scores *scores) {
    Scale *scale = &scores->scale;
    scale->minimum = isnan(options->minimum) ? scale->minimum : options->minimum;
    scale->maximum = isnan(options->maximum) ? scale->maximum : options->maximum;
    scores->chance = isnan(options->chance) ? scores->chance : options->chance;
    const Moments all =
        moments_of(scores->values, scores->model_count * scores->task_count * scores->repeat_count);
    if (fmin(all.least, scores->chance) < scale->minimum ||
        fmax(all.greatest, scores->chance) > scale->maximum) {
        return BAD_USAGE(context,
                         "%s: its %s runs from %s to %s; give ⟦--min⟧, ⟦--max⟧ and ⟦--chance⟧ in "
                         "that unit, with limits that hold every score",
                         scores->name, scale->name, number_exact(all.least).text,
                         number_exact(all.greatest).text);
    }
    return ASSAY_OK;
}

Status ceiling_of_results(Context *context, const Results *results, MetricList metrics,
                          const ScoresOptions *limits, const CeilingOptions *options,
                          Report *report) {
    if (scores_benchmark_count(results->scores) > 1) {
        const Scores *lead = scores_lead(results->scores, false);
        report_lead(results->scores, lead, report, report_root(report));
        return ceiling_of_parts(context, lead, results->scores->benchmarks,
                                scores_benchmark_count(results->scores), options, report);
    }
    Scores scores;
    if (scores_benchmark_count(results->scores) == 1) {
        scores = results->scores[0];
    } else {
        TRY(plain_scores_of_predictions(context, results->predictions, results->prediction_count,
                                        metrics, "a ceiling check", &scores));
        TRY(apply_limits(context, limits, &scores));
    }
    return ceiling_of_scores(context, &scores, options, report, report_root(report));
}
