/* A t test for folds whose variance is measured, by repeating the study in disjoint halves of the
 * rows. Two halves are independent, so (d1 - d2)^2 / 2 is unbiased for the variance of a difference
 * found on half of the rows (Nadeau and Bengio 2003). All the rows give about half of that. */
#include "infer/tests/tests.h"

#include <math.h>

enum { MIN_HALVINGS = 5 };

/* The mean of a - b in one half, over the splits where both are defined; NaN if there is none. */
static double half_difference(const HalfScores *halves, const Samples *samples, size_t half) {
    const double *a = halves->values[samples->a_model] + half;
    const double *b = halves->values[samples->b_model] + half;
    double mean = 0;
    double count = 0;
    for (size_t i = 0; i < halves->split_count * HALF_COUNT; i += HALF_COUNT) {
        if (!isnan(a[i]) && !isnan(b[i])) {
            const double difference = a[i] - b[i];
            const bool is_rounding = fabs(difference) <= rounding_slack(a[i], b[i]);
            mean += ((is_rounding ? 0 : difference) - mean) / ++count;
        }
    }
    return count > 0 ? mean : NAN;
}

typedef struct Disagreement {
    double norm; /* the root of the sum of (d1 - d2)^2 */
    double halvings;
} Disagreement;

static Disagreement disagreement_of(const HalfScores *halves, const Samples *samples) {
    Disagreement found = {0};
    for (size_t half = 0; half < HALF_COUNT; half += 2) {
        const double first = half_difference(halves, samples, half);
        const double second = half_difference(halves, samples, half + 1);
        if (!isnan(first) && !isnan(second)) {
            const bool is_rounding = fabs(first - second) <= rounding_slack(first, second);
            found.norm = hypot(found.norm, is_rounding ? 0 : first - second);
            found.halvings++;
        }
    }
    return found;
}

static void give_up(const char *reason, double mean, TestResult *result) {
    *result = test_undefined(result->test, reason);
    result->difference.value = result->direction = mean;
}

static Status run_split_half_t(Context *context, const Samples *samples, TestResult *result) {
    const Resampling *resampling = samples->resampling;
    const HalfScores *halves = resampling->halves;
    Differences differences;
    TRY(differences_of(context, samples, &differences));
    if (halves->values[samples->a_model] == NULL || halves->values[samples->b_model] == NULL) {
        give_up("a learner failed on halves of the rows", differences.mean, result);
        return ASSAY_OK;
    }
    const Disagreement found = disagreement_of(halves, samples);
    if (found.halvings < MIN_HALVINGS) {
        give_up("the metric is undefined in too many halves of the rows", differences.mean, result);
        return ASSAY_OK;
    }
    /* So few halvings can agree by luck, and the corrected t test's error guards against that. */
    const double least = corrected_error(differences, samples);
    /* The halvings all reuse one sample, so even endless ones would leave units - 1. */
    const size_t units =
        resampling->tested_groups > 0 ? resampling->tested_groups : resampling->tested_rows;
    const StudentMean estimate = {.method = "split-half-t",
                                  .mean = differences.mean,
                                  .standard_error =
                                      fmax(found.norm / (2 * sqrt(found.halvings)), least),
                                  .df = 1 / (1 / found.halvings + 1 / fmax(1, (double)units - 1))};
    student_conclude(estimate, samples->scale, context->level, result);
    return ASSAY_OK;
}

static Status check_halves(Context *context, ComparisonData *data) {
    if (data->scores->design.resampling->halves == NULL) {
        return BAD_USAGE(context,
                         "the test 'split-half-t' trains the learners again on halves of the rows, "
                         "so saved results are not enough; give it to ⟦`assay run`⟧, with "
                         "⟦--store⟧ if there is one, or use 'conservative-t' here");
    }
    return ASSAY_OK;
}

const Test split_half_t_test = {
    .entry = {.name = "split-half-t",
              .summary = "for `run`: trains again on halves of the rows to measure the variance"},
    .title = "split-half t test",
    .abilities = FOR_FOLDS | FOR_OVERLAP | NEEDS_HALVES,
    .prepare = check_halves,
    .run = run_split_half_t,
};
