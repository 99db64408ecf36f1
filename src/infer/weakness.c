/* The weak cells of docs/validity.md, as they can be recognised from the data. */
#include "infer/weakness.h"

#include "infer/tests/tests.h"
#include <math.h>

/* Past this many tasks, or clusters, a mean is near enough to normal that its skew is not worth a
 * pass. */
enum { MAX_SKEWED_UNITS = 2000 };

/* A mean's skew counts once it is beyond both of these; the second is over the number of tasks, and
 * normal samples pass it at most one time in ten. */
static const double MIN_SKEW = 0.1;
static const double SKEW_OF_CHANCE = 3.5;

/* Of passes, or of failures, to be expected in the smaller of two samples. */
static const double MIN_OUTCOMES = 10;

/* A long tail that points against a finding is what a false one looks like. Among many pairs some
 * are skewed by chance, so it takes more to doubt a finding. */
static Status examine_skew(Context *context, const Statistic *pair, const SamplingDesign *design,
                           const Inference *found, Doubts *doubts) {
    const ArenaMark mark = arena_mark(context->arena);
    double skew;
    TRY(difference_skewness(context, pair, design, &skew));
    arena_rewind(context->arena, mark);
    const ComparisonData *data = pair->data;
    const double models = (double)data->scores->model_count;
    const double pairs = data->has_baseline ? models - 1 : models * (models - 1) / 2;
    const double chance = SKEW_OF_CHANCE / (found->df + 1);
    const double against = found->direction > 0 ? -skew : skew;
    doubts->interval = fabs(skew) > fmax(MIN_SKEW, chance);
    doubts->p = against > fmax(MIN_SKEW, chance * sqrt(1 + log(pairs)));
    return ASSAY_OK;
}

static bool has_rare_outcome(const Statistic *pair) {
    const PassCount a = count_passes(pair->a, pair->count);
    const PassCount b = count_passes(pair->b, pair->count);
    const double rate = (a.passes + b.passes) / (a.items + b.items);
    const double smaller = fmin(a.items, b.items);
    return 2 * smaller <= fmax(a.items, b.items) && smaller * fmin(rate, 1 - rate) < MIN_OUTCOMES;
}

Status weakness_doubts(Context *context, const Weakness *weakness, const ComparisonData *data,
                       size_t a, size_t b, const Inference *found, Doubts *doubts) {
    SamplingDesign design;
    const Statistic pair = comparison_data_difference(data, a, b, &design);
    if (weakness->cause == LONG_TAIL) {
        return examine_skew(context, &pair, &design, found, doubts);
    }
    doubts->interval = doubts->p = weakness->cause != RARE_OUTCOME || has_rare_outcome(&pair);
    return ASSAY_OK;
}

static const Weakness uneven_clusters = {UNEVEN_CLUSTERS, &cr2_test};
static const Weakness uneven_weights = {UNEVEN_WEIGHTS, &cr2_test};
static const Weakness rare_class = {RARE_CLASS, &cr2_test};
static const Weakness rare_outcome = {RARE_OUTCOME, &fisher_test};
static const Weakness long_tail = {LONG_TAIL, &skew_adjusted_t_test};

/* Unpaired models each have their own tasks, and so their own clusters. */
static Status is_uneven(Context *context, const Statistic *pair, const SamplingDesign *design,
                        bool *found) {
    const ComparisonData *data = pair->data;
    const size_t sides = data->unpaired ? data->scores->model_count : 1;
    for (size_t model = 0; model < sides && !*found; model++) {
        const double *values = data->metric == NULL ? scores_at(data->scores, model, 0) : NULL;
        const MeanSample tasks = design_sample(design, values, pair->count);
        TRY(clusters_are_uneven(context, &tasks, pair->balanced, found));
    }
    return ASSAY_OK;
}

static const Weakness *weakness_of_even_scores(const Statistic *pair, const SamplingDesign *design,
                                               const Method *test) {
    if (test == &welch_test && pair->units == TASK_ITEM && design->clusters == NULL &&
        scores_are_pass_fail(pair->data->scores)) {
        return &rare_outcome;
    }
    const bool takes_symmetry =
        test == &paired_t_test || test == &welch_test || test == &wilcoxon_test;
    const size_t units = design->clusters != NULL ? design->cluster_count : pair->count;
    return takes_symmetry && units <= MAX_SKEWED_UNITS ? &long_tail : NULL;
}

Status find_weakness(Context *context, const ComparisonData *data, const Method *test,
                     const Weakness **weakness) {
    *weakness = NULL;
    SamplingDesign design;
    const Statistic pair = comparison_data_difference(data, 0, 1, &design);
    const bool uses_cr2 =
        test == &cr2_test || (test == &skew_adjusted_t_test && design.clusters != NULL);
    if (uses_cr2 || cr2_test.applies(&cr2_test, &pair, &design) != FITS) {
        return ASSAY_OK;
    }
    bool found = false;
    if (design.clusters != NULL || design.weights != NULL || pair.balanced != NULL) {
        TRY(is_uneven(context, &pair, &design, &found));
    }
    if (found) {
        *weakness = design.clusters != NULL  ? &uneven_clusters
                    : design.weights != NULL ? &uneven_weights
                                             : &rare_class;
    } else if (data->metric == NULL && design.weights == NULL) {
        *weakness = weakness_of_even_scores(&pair, &design, test);
    }
    return ASSAY_OK;
}
