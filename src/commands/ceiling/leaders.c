/* The two leaders, as `compare` and `power` see them on the same scores. */
#include "commands/ceiling/compute.h"

#include "commands/compare/compute.h"
#include "commands/power/compute/auc.h"
#include "commands/shared/inference.h"
#include "commands/shared/prediction_scores.h"
#include <math.h>

static bool is_by_auc(const CeilingCheck *check) {
    return check->predictions != NULL && (check->metric->type->traits & METRIC_IS_AUC);
}

/* Predictions by an AUC or by rmse are compared as such, though the items' scores are others. */
static void describe_comparison(const CeilingCheck *check, ComparisonData *data) {
    const Scores *means = check->field.means;
    *data = (ComparisonData){.scores = means, .weights = means->design.weights};
    if (check->predictions == NULL) {
        return;
    }
    const Metric *metric = check->metric;
    if (is_by_auc(check) || metric->type->root_of != NULL) {
        *data = (ComparisonData){.metric = metric, .predictions = check->predictions};
    }
}

/* Holm's adjustment multiplies a p-value by 1 at least, and by the number of pairs at most. Only in
 * between do the other pairs have to be tested. */
static Status tell_apart(Context *context, ComparisonData data, size_t a, size_t b, Field *field) {
    const double count = (double)field->means->model_count;
    Comparison comparison = {.options = &(CompareOptions){.adjust = ADJUST_HOLM},
                             .lasting = context->arena,
                             .scores = *field->means,
                             .data = data};
    const Method *test;
    TRY(choose_test(context, NULL, &data, &test));
    TRY(prepare_test(context, test, NULL, &data));
    TRY(test_pair(context, test, &data, a < b ? a : b, a < b ? b : a, &field->test));
    field->leaders_differ = is_significant(field->test.p * count * (count - 1) / 2, context->level);
    if (is_significant(field->test.p, context->level) && !field->leaders_differ) {
        comparison.scores.values = data.metric != NULL ? NULL : comparison.scores.values;
        TRY(comparison_test(context, &comparison));
        field->leaders_differ = comparison_pair(&comparison, a, b).significant;
    }
    return ASSAY_OK;
}

/* `power` refuses leaders whose differences have no spread. Their test may still know what it could
 * have seen. */
static Status find_detectable(Context *context, const Scores *scores, double prevalence, size_t a,
                              size_t b, Field *field) {
    const Inference *test = &field->test;
    const double alpha = 1 - context->level;
    Scores pair;
    Pilot pilot;
    TRY(scores_of_pair(context, scores, a, b, &pair));
    TRY(pilot_measure(context, &pair, 0, 1, false, &pilot));
    double detectable = detectable_difference(test, detectable_shift(test->df, alpha, USUAL_POWER));
    if (pilot.deviation > 0) {
        const PowerOptions options = {.deviation = NAN,
                                      .difference = NAN,
                                      .items = -1,
                                      .power = USUAL_POWER,
                                      .cluster_size = NAN,
                                      .prevalence = prevalence};
        PowerAnalysis analysis;
        TRY(power_compute(context, &pair, &options, &analysis));
        detectable = analysis.solution.detectable;
    }
    const bool is_blind =
        test->least_p >= alpha || detectable > scores->scale.maximum - scores->scale.minimum;
    field->detectable = is_blind ? INFINITY : detectable > 0 ? detectable : NAN;
    return ASSAY_OK;
}

Status estimate_model_mean(Context *context, const CeilingCheck *check, const Scores *means,
                           size_t model, Estimate *estimate) {
    if (!is_by_auc(check)) {
        return estimate_scores(context, means, model, NULL, estimate);
    }
    const ModelPredictions own = model_predictions(
        check->predictions, scores_find_model(check->field.means, means->models[model]));
    const Metric *auc = check->metric;
    return estimate_on_rows(context, &own, (MetricList){&auc, 1}, &(IntervalOptions){0}, estimate);
}

static Status add_own_error(Context *context, size_t model, CeilingCheck *check) {
    Estimate own;
    TRY(estimate_model_mean(context, check, check->field.means, model, &own));
    check->field.least_below += (own.value - own.low) / 2;
    check->field.least_above += (own.high - own.value) / 2;
    return ASSAY_OK;
}

Status test_leaders(Context *context, size_t a, size_t b, CeilingCheck *check) {
    const ArenaMark mark = arena_mark(context->arena);
    ComparisonData data;
    Scores pilot = check->scores;
    double prevalence = NAN;
    describe_comparison(check, &data);
    TRY(tell_apart(context, data, a, b, &check->field));
    if (is_by_auc(check)) {
        TRY(add_own_error(context, a, check));
        TRY(add_own_error(context, b, check));
        Predictions set = *check->predictions;
        const Results results = {.predictions = &set, .prediction_count = 1};
        TRY(is_auc_pilot(&results, check->metric, false)
                ? auc_pilot_scores(context, &results, check->metric, &prevalence, &pilot)
                : plain_scores_of_predictions(context, check->predictions, 1,
                                              (MetricList){&check->metric, 1}, "a ceiling check",
                                              AS_PSEUDO_VALUES, &pilot));
    }
    TRY(find_detectable(context, &pilot, prevalence, a, b, &check->field));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
