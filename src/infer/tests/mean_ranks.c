/* Tests of the gap between two models' mean ranks among all the models (Demsar 2006). */
#include "infer/tests/tests.h"

#include "base/cxx.h"
#include <math.h>

static Status prepare_ranks(Context *context, ComparisonData *data) {
    return rank_models(context, data->scores, NULL, &data->ranks);
}

/* `p_of_gap` is given the size of the gap, in standard errors. */
static Status test_gap(Context *context, const Samples *samples,
                       double (*p_of_gap)(const ComparisonData *data, double z),
                       TestResult *result) {
    TRY(paired_t_test.run(context, samples, result)); /* for the mean difference and its interval */
    const ModelRanks *ranks = &samples->data->ranks;
    const double a = ranks->means[samples->a_model];
    const double b = ranks->means[samples->b_model];
    const double z = (samples->scale.lower_is_better ? a - b : b - a) / rank_gap_error(ranks);
    replace_p_value(z, p_of_gap(samples->data, fabs(z)), z, result);
    result->standard_error = NAN; /* what the test can see is a gap in ranks, not in scores */
    return ASSAY_OK;
}

static double nemenyi_p(const ComparisonData *data, double z) {
    return normal_range_upper(z * M_SQRT2, (double)data->ranks.model_count);
}

static double nemenyi_difference(const ComparisonData *data, double level) {
    return critical_rank_difference(&data->ranks, level);
}

static Status run_nemenyi(Context *context, const Samples *samples, TestResult *result) {
    return test_gap(context, samples, nemenyi_p, result);
}

static double pair_count(const ComparisonData *data) {
    const double k = (double)data->ranks.model_count;
    return data->has_baseline ? k - 1 : k * (k - 1) / 2;
}

static double dunn_p(const ComparisonData *data, double z) {
    return 2 * normal_cdf(-z) * pair_count(data);
}

static double dunn_difference(const ComparisonData *data, double level) {
    return -normal_quantile((1 - level) / (2 * pair_count(data))) * rank_gap_error(&data->ranks);
}

static Status run_dunn(Context *context, const Samples *samples, TestResult *result) {
    return test_gap(context, samples, dunn_p, result);
}

const Test nemenyi_test = {
    .entry = {.name = "nemenyi", .summary = "mean ranks over data sets, for all pairs at once"},
    .title = "Nemenyi test",
    .source = "Nemenyi 1963",
    .abilities = FOR_DATASETS | ADJUSTS_ITSELF,
    .prepare = prepare_ranks,
    .critical_difference = nemenyi_difference,
    .run = run_nemenyi,
};

const Test bonferroni_dunn_test = {
    .entry = {.name = "bonferroni-dunn",
              .summary = "mean ranks over data sets, for a baseline against the rest"},
    .title = "Bonferroni-Dunn test",
    .source = "Dunn 1961",
    .abilities = FOR_DATASETS | ADJUSTS_ITSELF,
    .prepare = prepare_ranks,
    .critical_difference = dunn_difference,
    .run = run_dunn,
};
