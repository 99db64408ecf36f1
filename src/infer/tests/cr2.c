/* The t test for few or uneven clusters: the paired, Welch or delta-method test, with CR2's error
 * and degrees of freedom. */
#include "infer/tests/tests.h"

#include "infer/interval/cluster_variance.h"

const Target *balanced_classes(const Samples *samples) {
    const ComparisonData *data = samples->data;
    return data != NULL && data->metric != NULL
               ? classes_to_balance(data->metric, &data->predictions->actual)
               : NULL;
}

bool test_uses_cr2(const Test *test, const Samples *samples) {
    return test == &cr2_test || (test == &skew_adjusted_t_test && samples->clusters != NULL);
}

Status error_of_tasks(Context *context, const Samples *samples, const Test *test, MeanSample values,
                      MeanError *found) {
    return test_uses_cr2(test, samples)
               ? cluster_error(context, &values, balanced_classes(samples), found)
               : mean_error(context, &values, found);
}

static Status run_cr2(Context *context, const Samples *samples, TestResult *result) {
    if (samples->a == NULL) {
        return run_measured(context, samples, result);
    }
    return (samples->unpaired ? run_welch : run_paired_t)(context, samples, result);
}

const Test cr2_test = {
    .entry =
        {.name = "cr2",
         .summary =
             "a t test that stays valid for few or uneven clusters or weights, or a rare class"},
    .title = "CR2 t test",
    .source = "Bell and McCaffrey 2002, Imbens and Kolesar 2016",
    .abilities =
        FOR_ITEMS | FOR_DATASETS | FOR_METRICS | FOR_WEIGHTS | FOR_CLUSTERS | ALSO_UNPAIRED,
    .prepare = prepare_influence,
    .run = run_cr2,
};
