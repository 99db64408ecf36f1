/* t and F tests for the folds of one data set, whose training sets overlap. */
#include "infer/tests/tests.h"

#include "base/cxx.h"
#include "base/moments.h"
#include <math.h>

/* A spread within repeats that is below this share of the whole comes of rounding. */
static const double NO_SPREAD = 1e-10;

double corrected_error(Differences differences, const Samples *samples) {
    return differences.deviation *
           sqrt(1 / (double)samples->count + samples->resampling->test_ratio);
}

static Status run_corrected_t(Context *context, const Samples *samples, TestResult *result) {
    Differences differences;
    TRY(differences_of(context, samples, &differences));
    const StudentMean estimate = {.method = "corrected-t",
                                  .mean = differences.mean,
                                  .standard_error = corrected_error(differences, samples),
                                  .df = (double)samples->count - 1};
    student_conclude(estimate, samples->scale, context->level, result);
    return ASSAY_OK;
}

/* The root of the mean variance within repeats. */
static double within_repeat_deviation(Differences differences, size_t repeats, size_t folds) {
    if (differences.deviation == 0) {
        return 0;
    }
    double squares = 0; /* in units of the whole deviation, so as not to overflow */
    for (size_t repeat = 0; repeat < repeats; repeat++) {
        const double part = moments_of(differences.values + repeat * folds, folds).deviation /
                            differences.deviation;
        squares += part * part;
    }
    const double share = sqrt(squares / (double)repeats);
    return share > NO_SPREAD ? differences.deviation * share : 0;
}

/* Repeats reuse the same rows, so this gives the variance of a single pass over k folds, and lets
 * repeats only steady its estimate. The factor is never below the corrected test's. */
static Status run_conservative_t(Context *context, const Samples *samples, TestResult *result) {
    Differences differences;
    TRY(differences_of(context, samples, &differences));
    const size_t folds = samples->resampling->folds;
    const double ratio = samples->resampling->test_ratio;
    StudentMean estimate = {.method = "conservative-t", .mean = differences.mean};
    if (folds > 1 && samples->count % folds == 0) {
        const size_t repeats = samples->count / folds;
        const double factor = 1 / (double)folds + fmax(1 / (double)(folds - 1), ratio);
        estimate.standard_error =
            within_repeat_deviation(differences, repeats, folds) * sqrt(factor);
        estimate.df = (double)(samples->count - repeats);
    } else {
        const double implied_folds = fmin(1 + 1 / ratio, (double)samples->count);
        estimate.standard_error = differences.deviation * sqrt(1 / implied_folds + ratio);
        estimate.df = (double)samples->count - 1;
    }
    student_conclude(estimate, samples->scale, context->level, result);
    return ASSAY_OK;
}

/* Both 5x2 tests take the variance within repeats as that of one fold's difference. The mean's is
 * no greater, so it gives a safe interval. */
static Status start_five_by_two(Context *context, const Samples *samples, Differences *differences,
                                TestResult *result) {
    const size_t repeats = FIVE_BY_TWO_SPLITS / 2;
    TRY(differences_of(context, samples, differences));
    const StudentMean estimate = {.method = "5x2cv",
                                  .mean = differences->mean,
                                  .standard_error =
                                      within_repeat_deviation(*differences, repeats, 2),
                                  .df = (double)repeats};
    student_conclude(estimate, samples->scale, context->level, result);
    return ASSAY_OK;
}

static Status run_five_by_two_t(Context *context, const Samples *samples, TestResult *result) {
    Differences differences;
    TRY(start_five_by_two(context, samples, &differences, result));
    if (result->standard_error > 0) {
        const double t = differences.values[0] / result->standard_error;
        replace_p_value(t, 2 * student_upper(fabs(t), result->df), t, result);
    }
    return ASSAY_OK;
}

static Status run_five_by_two_f(Context *context, const Samples *samples, TestResult *result) {
    Differences differences;
    TRY(start_five_by_two(context, samples, &differences, result));
    if (result->standard_error > 0) {
        double f = 0;
        for (size_t split = 0; split < FIVE_BY_TWO_SPLITS; split++) {
            const double t = differences.values[split] / result->standard_error;
            f += t * t / FIVE_BY_TWO_SPLITS;
        }
        replace_p_value(f, fisher_upper(f, FIVE_BY_TWO_SPLITS, result->df), differences.mean,
                        result);
    }
    return ASSAY_OK;
}

const Test five_by_two_t_test = {
    .entry = {.name = "5x2cv-t",
              .summary = "for five repeats of two folds; it rests on the first fold's difference"},
    .title = "5x2cv t test",
    .source = "Dietterich 1998",
    .abilities = FOR_FOLDS | FOR_OVERLAP | ONLY_FIVE_BY_TWO,
    .run = run_five_by_two_t,
};

const Test five_by_two_f_test = {
    .entry = {.name = "5x2cv-f",
              .summary = "for five repeats of two folds; it uses all ten differences"},
    .title = "5x2cv F test",
    .source = "Alpaydin 1999",
    .abilities = FOR_FOLDS | FOR_OVERLAP | ONLY_FIVE_BY_TWO,
    .run = run_five_by_two_f,
};

const Test corrected_t_test = {
    .entry = {.name = "corrected-t",
              .summary = "allows for overlapping training sets; the default for folds"},
    .title = "corrected t test",
    .source = "Nadeau and Bengio 2003",
    .abilities = FOR_FOLDS | FOR_OVERLAP | COUNTS_REPEATS,
    .stricter = &conservative_t_test,
    .run = run_corrected_t,
};

const Test conservative_t_test = {
    .entry = {.name = "conservative-t",
              .summary = "as corrected-t, but repeats of the folds count as no new evidence"},
    .title = "conservative t test",
    .abilities = FOR_FOLDS | FOR_OVERLAP,
    .run = run_conservative_t,
};
