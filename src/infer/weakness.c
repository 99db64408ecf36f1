/* The weak cells of docs/validity.md, as they can be recognised from the data. */
#include "infer/weakness.h"

#include "infer/interval/cluster_variance.h"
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
static Status examine_skew(Context *context, const Samples *samples, const TestResult *found,
                           Doubts *doubts) {
    double skew;
    TRY(difference_skew(context, samples, &skew));
    const ComparisonData *data = samples->data;
    const double models = (double)data->scores->model_count;
    const double pairs = data->has_baseline ? models - 1 : models * (models - 1) / 2;
    const double chance = SKEW_OF_CHANCE / (found->df + 1);
    const double against = found->direction > 0 ? -skew : skew;
    doubts->interval = fabs(skew) > fmax(MIN_SKEW, chance);
    doubts->p = against > fmax(MIN_SKEW, chance * sqrt(1 + log(pairs)));
    return ASSAY_OK;
}

static Status examine_outcomes(Context *context, const Samples *samples, const TestResult *found,
                               Doubts *doubts) {
    (void)context;
    (void)found;
    const PassCount a = count_passes(samples->a, samples->count);
    const PassCount b = count_passes(samples->b, samples->count);
    const double rate = (a.passes + b.passes) / (a.items + b.items);
    const double smaller = fmin(a.items, b.items);
    doubts->interval = doubts->p =
        2 * smaller <= fmax(a.items, b.items) && smaller * fmin(rate, 1 - rate) < MIN_OUTCOMES;
    return ASSAY_OK;
}

static const Weakness uneven_clusters = {&cr2_test, "A few clusters hold much of the evidence",
                                         NOTE_UNEVEN_CLUSTERS, NULL};
static const Weakness uneven_weights = {&cr2_test, "A few rows hold much of the weight",
                                        NOTE_WEAK_TEST, NULL};
static const Weakness rare_class = {&cr2_test, "The metric rests on the few rows of a rare class",
                                    NOTE_WEAK_TEST, NULL};
static const Weakness rare_outcome = {&fisher_test,
                                      "The smaller sample has few passes or few failures",
                                      NOTE_WEAK_TEST, examine_outcomes};
static const Weakness skewed = {&skew_adjusted_t_test,
                                "The differences have a long tail that points the other way",
                                NO_NOTE, examine_skew};

/* Unpaired models each have their own tasks, and so their own clusters. */
static Status is_uneven(Context *context, const ComparisonData *data, bool *found) {
    *found = false;
    const size_t sides = data->unpaired ? data->scores->model_count : 1;
    for (size_t model = 0; model < sides && !*found; model++) {
        const Samples samples = comparison_data_samples(data, model, model);
        const MeanSample tasks = task_sample(&samples, samples.a);
        TRY(clusters_are_uneven(context, &tasks, balanced_classes(&samples), found));
    }
    return ASSAY_OK;
}

static const Weakness *weakness_of_even_scores(const Samples *samples, const Test *test) {
    if (test == &welch_test && samples->design == DESIGN_ITEMS && samples->clusters == NULL &&
        scores_are_pass_fail(samples->data->scores)) {
        return &rare_outcome;
    }
    const bool takes_symmetry =
        test == &paired_t_test || test == &welch_test || test == &wilcoxon_test;
    const size_t units = samples->clusters != NULL ? samples->cluster_count : samples->count;
    return takes_symmetry && units <= MAX_SKEWED_UNITS ? &skewed : NULL;
}

Status find_weakness(Context *context, const ComparisonData *data, const Test *test,
                     const Weakness **weakness) {
    *weakness = NULL;
    const Samples samples = comparison_data_samples(data, 0, 1);
    if (samples.design == DESIGN_FOLDS || test_uses_cr2(test, &samples)) {
        return ASSAY_OK;
    }
    bool found = false;
    if (samples.clusters != NULL || samples.weights != NULL || balanced_classes(&samples) != NULL) {
        TRY(is_uneven(context, data, &found));
    }
    if (found) {
        *weakness = samples.clusters != NULL  ? &uneven_clusters
                    : samples.weights != NULL ? &uneven_weights
                                              : &rare_class;
    } else if (data->metric == NULL && samples.weights == NULL) {
        *weakness = weakness_of_even_scores(&samples, test);
    }
    return ASSAY_OK;
}
