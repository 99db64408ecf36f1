/* Welch's t test, for models that were scored on different tasks. */
#include "infer/tests/tests.h"

#include <math.h>

static Status measure_sides(Context *context, const Samples *samples, const Test *test,
                            MeanError *a, MeanError *b) {
    TRY(error_of_tasks(context, samples, test, task_sample(samples, samples->a), a));
    return error_of_tasks(context, samples, test, task_sample(samples, samples->b), b);
}

static void conclude(const Context *context, const Samples *samples, MeanError a, MeanError b,
                     const char *method, TestResult *result) {
    const double difference = a.mean - b.mean;
    if (a.reason != NULL || b.reason != NULL) {
        *result =
            test_undefined(result->test, samples->clusters != NULL
                                             ? "a test needs two clusters or more of each model"
                                             : "a test needs two scores or more of each model");
        result->difference.value = result->direction = difference;
        return;
    }
    StudentMean estimate = {.method = method,
                            .mean =
                                fabs(difference) <= rounding_slack(a.mean, b.mean) ? 0 : difference,
                            .standard_error = hypot(a.error, b.error),
                            .df = a.df + b.df};
    if (estimate.standard_error > 0) { /* Satterthwaite's, in shares so as not to overflow */
        estimate.df = 1 / (pow(a.error / estimate.standard_error, 4) / a.df +
                           pow(b.error / estimate.standard_error, 4) / b.df);
    }
    student_conclude(estimate, samples->scale, context->level, result);
}

Status run_welch(Context *context, const Samples *samples, TestResult *result) {
    MeanError a;
    MeanError b;
    TRY(measure_sides(context, samples, result->test, &a, &b));
    const char *usual = samples->clusters != NULL ? "cluster-welch" : "welch";
    conclude(context, samples, a, b, result->test == &cr2_test ? "cr2" : usual, result);
    return ASSAY_OK;
}

/* Turns a variance of s^2 / J into (1/J + test rows / training rows) s^2. */
static MeanError allow_for_overlap(MeanError side, const Resampling *resampling) {
    side.error *= sqrt(1 + side.effective_count * resampling->test_ratio);
    return side;
}

static Status run_corrected_welch(Context *context, const Samples *samples, TestResult *result) {
    const Resampling *of_b =
        samples->b_resampling != NULL ? samples->b_resampling : samples->resampling;
    MeanError a;
    MeanError b;
    TRY(measure_sides(context, samples, result->test, &a, &b));
    conclude(context, samples, allow_for_overlap(a, samples->resampling),
             allow_for_overlap(b, of_b), "corrected-welch", result);
    return ASSAY_OK;
}

const Test welch_test = {
    .entry = {.name = "welch", .summary = "two independent means; the default for unpaired items"},
    .title = "Welch t test",
    .source = "Welch 1947",
    .abilities = FOR_ITEMS | FOR_FOLDS | FOR_DATASETS | FOR_WEIGHTS | FOR_CLUSTERS | ONLY_UNPAIRED,
    .run = run_welch,
};

const Test corrected_welch_test = {
    .entry = {.name = "corrected-welch",
              .summary =
                  "welch, allowing for overlapping training sets; the default for unpaired folds"},
    .title = "corrected Welch t test",
    .abilities = FOR_FOLDS | FOR_OVERLAP | COUNTS_REPEATS | ONLY_UNPAIRED,
    .run = run_corrected_welch,
};
