/* With placements of variance s1^2 among positives and s0^2 among negatives, an AUC on n rows has
 * the variance (s1^2 / p + s0^2 / (1 - p)) / n at the prevalence p (DeLong et al. 1988). */
#include "commands/power/compute/auc.h"

#include "commands/compare/compute.h"
#include "commands/shared/prediction_scores.h"
#include <math.h>

static double binormal_deviation(const PowerAnalysis *analysis, double gain) {
    const PlannedTest *test = &analysis->test;
    const double low = analysis->auc;
    double variance = binormal_covariance(low, low, 1);
    if (isnan(analysis->width)) {
        variance += binormal_covariance(low + gain, low + gain, 1);
        variance = test->unpaired ? variance / 2
                                  : variance - 2 * binormal_covariance(low, low + gain,
                                                                       analysis->score_correlation);
    }
    return sqrt(variance / (test->prevalence * (1 - test->prevalence)));
}

double binormal_detectable(const PowerAnalysis *analysis) {
    enum { BISECTIONS = 40 };
    if (isnan(analysis->items)) {
        return NAN;
    }
    PlannedTest test = analysis->test;
    double too_small = 0;
    double enough = 1 - analysis->auc;
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = (too_small + enough) / 2;
        test.deviation = binormal_deviation(analysis, middle);
        *(planned_power(&test, middle, analysis->items) >= test.power ? &enough : &too_small) =
            middle;
    }
    return enough < 1 - analysis->auc ? enough : INFINITY;
}

Status assume_binormal_scores(Context *context, PowerAnalysis *analysis) {
    if (isnan(analysis->width) && analysis->auc + analysis->difference >= 1) {
        return BAD_USAGE(context, "⟦--auc⟧ is the lower of the two AUCs, so with ⟦--difference⟧ it "
                                  "must add up to less than 1");
    }
    const double gain =
        isnan(analysis->difference) ? binormal_detectable(analysis) : analysis->difference;
    analysis->test.deviation = binormal_deviation(analysis, isfinite(gain) ? gain : 0);
    return ASSAY_OK;
}

bool is_auc_pilot(const Results *results, const Metric *metric, bool unpaired) {
    bool fits =
        (metric->type->traits & METRIC_IS_AUC) && (results->prediction_count == 1 || unpaired);
    for (size_t set = 0; set < results->prediction_count; set++) {
        const Predictions *own = &results->predictions[set];
        fits &= has_positive_class(&own->actual) && own->splits == NULL && own->weights == NULL;
    }
    return fits;
}

static size_t count_positives(const Predictions *set) {
    size_t count = 0;
    for (size_t row = 0; row < set->row_count; row++) {
        count += set->actual.classes[row] == set->actual.positive;
    }
    return count;
}

/* A class's pseudo-values lie s / (its share) from the AUC, so their part of the variance is
 * s^2 / share. Each is moved so as to have the planned share there. */
static Status move_to_prevalence(Context *context, const Predictions *set, double prevalence,
                                 Scores *scores) {
    const double own = (double)count_positives(set) / (double)set->row_count;
    const double factors[2] = {sqrt((1 - own) / (1 - prevalence)), sqrt(own / prevalence)};
    double *values;
    NEW_UNSET(context->arena, values, scores_size(scores));
    for (size_t model = 0; model < scores->model_count; model++) {
        const double auc = scores_mean(scores, model);
        for (size_t row = 0; row < scores->task_count; row++) {
            values[model * scores->task_count + row] =
                auc + (*scores_at(scores, model, row) - auc) *
                          factors[set->actual.classes[row] == set->actual.positive];
        }
    }
    scores->values = values;
    return ASSAY_OK;
}

Status auc_pilot_scores(Context *context, const Results *results, const Metric *metric,
                        double *prevalence, Scores *scores) {
    const Predictions *sets = results->predictions;
    const size_t count = results->prediction_count;
    size_t positives = 0;
    size_t rows = 0;
    for (size_t set = 0; set < count; set++) {
        positives += count_positives(&sets[set]);
        rows += sets[set].row_count;
    }
    *prevalence = isnan(*prevalence) ? (double)positives / (double)rows : *prevalence;
    Scores *each;
    NEW(context->arena, each, count);
    for (size_t set = 0; set < count; set++) {
        TRY(plain_scores_of_predictions(context, &sets[set], 1,
                                        (MetricList){.items = &metric, .count = 1}, "power",
                                        AS_PSEUDO_VALUES, &each[set]));
        if (count > 1 && each[set].design.clusters != NULL) {
            return BAD_INPUT(context,
                             "%s has clusters, which a pilot of several cohorts cannot carry; plan "
                             "from one of them",
                             sets[set].name);
        }
        TRY(move_to_prevalence(context, &sets[set], *prevalence, &each[set]));
    }
    *scores = each[0];
    return count > 1 ? scores_side_by_side(context, each, count, scores) : ASSAY_OK;
}
