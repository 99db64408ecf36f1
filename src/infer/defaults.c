/* Which method is the default. */
#include "infer/interval/intervals.h"
#include "infer/tests/tests.h"

/* Beyond this, a t interval that allows for unseen extremes holds too, and is narrower. */
enum { MAX_FEW_UNITS = 500 };

/* What a row of the table can ask of the design, beside the statistic's properties. */
enum {
    IN_STRATA = 1U << 23U,
    ON_ITEMS = 1U << 24U,
    ON_FOLDS = ON_ITEMS << TASK_FOLD,
    ON_DATASETS = ON_ITEMS << TASK_DATASET,
    ON_FEW = 1U << 27U, /* MAX_FEW_UNITS or fewer */
    IN_CLUSTERS = 1U << 28U,
    IN_TIME_ORDER = 1U << 29U,
    IN_REPEATS = 1U << 30U /* of the same rows, by folds or other splits */
};

/* The default is the first whose conditions all hold, and that applies. The last of each part
 * applies to all that is left. */
static const struct {
    unsigned conditions;
    const Method *method;
} defaults[] = {
    {IS_DIFFERENCE | IN_TIME_ORDER, &diebold_mariano_test},
    {IS_DIFFERENCE | ON_ITEMS, &stratified_test},
    {IS_DIFFERENCE | IS_STEPPED | IN_CLUSTERS, &cr2_test},
    {IS_DIFFERENCE | IN_CLUSTERS, &wild_cluster_test},

    {IS_DIFFERENCE | IS_AUC, &adjusted_delong_test},
    {IS_DIFFERENCE | IS_METRIC | IN_CLUSTERS, &cr2_test},
    {IS_DIFFERENCE | IS_METRIC, &adjusted_delta_test},
    {IS_DIFFERENCE | IS_METRIC | HAS_INFLUENCE, &skew_adjusted_t_test},
    {IS_DIFFERENCE | IS_METRIC, &bootstrap_test},

    {IS_DIFFERENCE | IS_UNPAIRED | ON_FOLDS | IN_REPEATS, &conservative_welch_test},
    {IS_DIFFERENCE | IS_UNPAIRED | ON_FOLDS, &corrected_welch_test},
    {IS_DIFFERENCE | IS_UNPAIRED, &two_proportions_test},

    {IS_DIFFERENCE | ON_FOLDS, &refit_t_test},
    {IS_DIFFERENCE | ON_FOLDS | IN_REPEATS, &conservative_t_test},
    {IS_DIFFERENCE | ON_FOLDS, &corrected_t_test},
    {IS_DIFFERENCE | IN_CLUSTERS, &cr2_test},
    {IS_DIFFERENCE | ON_ITEMS, &mcnemar_score_test},
    {IS_DIFFERENCE | ON_DATASETS, &wilcoxon_test},
    {IS_DIFFERENCE, &skew_adjusted_t_test},

    {IS_METRIC, &mover_interval},
    {IN_TIME_ORDER, &long_run_interval},
    {IN_STRATA | IS_MEAN, &stratified_interval},
    {ON_FOLDS | IS_MEAN, &log_t_interval},
    {ON_FOLDS, &conservative_t_interval},

    {IN_CLUSTERS | IS_METRIC, &macro_jackknife_interval},
    {IN_CLUSTERS | HAS_CLUSTER_TOTALS, &cr2_interval},
    {IN_CLUSTERS | IS_RATE, &t_interval},
    {IS_INFLATED, &delta_interval},

    {IS_UNADJUSTED | IS_PROPORTION, &wilson_score_interval},
    {IS_UNADJUSTED | IS_MEAN, &t_interval},
    {IS_UNADJUSTED | IS_AUC, &delong_interval},
    {IS_UNADJUSTED | IS_QUICK_TO_RESAMPLE, &bca_interval},
    {IS_UNADJUSTED | HAS_INFLUENCE, &delta_interval},

    {IS_PROPORTION, &wilson_or_exact_interval},
    {IS_MEAN | ON_ITEMS | ON_FEW, &gaffke_interval},
    {IS_MEAN | ON_ITEMS, &guarded_t_interval},
    {IS_METRIC, &macro_jackknife_interval},
    {IS_METRIC, &adjusted_delta_interval},
    {IS_MEAN, &adjusted_t_interval},
    {IS_AUC, &adjusted_delong_interval},
    {IS_QUICK_TO_RESAMPLE, &bca_interval},
    {HAS_INFLUENCE, &delta_interval},
    {0, &bca_interval},
};

/* Unpaired models each have their own splits. */
static bool has_repeats(const Statistic *statistic, const SamplingDesign *design) {
    const ComparisonData *data = statistic->data;
    for (size_t model = 0;
         data != NULL && data->resamplings != NULL && model < data->scores->model_count; model++) {
        if (retests_rows(&data->resamplings[model])) {
            return true;
        }
    }
    return design->resampling != NULL && retests_rows(design->resampling);
}

const Method *choose_method(const Method *named, const Statistic *statistic,
                            const SamplingDesign *design) {
    if (named != NULL && named->applies(named, statistic, design) == FITS) {
        return named;
    }
    const unsigned holding = statistic->properties | (unsigned)ON_ITEMS << statistic->units |
                             (statistic->count <= MAX_FEW_UNITS ? ON_FEW : 0U) |
                             (design->strata != NULL ? IN_STRATA : 0U) |
                             (design->clusters != NULL ? IN_CLUSTERS : 0U) |
                             (design->periods != NULL ? IN_TIME_ORDER : 0U) |
                             (has_repeats(statistic, design) ? IN_REPEATS : 0U);
    const Method *method = NULL;
    for (size_t row = 0; row < COUNT_OF(defaults); row++) {
        method = defaults[row].method;
        if ((defaults[row].conditions & ~holding) == 0 &&
            method->applies(method, statistic, design) == FITS) {
            break;
        }
    }
    return method;
}
