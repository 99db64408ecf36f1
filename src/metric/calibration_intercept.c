/* Calibration in the large (Cox 1958): a in logit P(positive) = a + logit p, by weighted maximum
 * likelihood. Above 0, the risks are too low. Undefined if only one class occurs, or no probability
 * has finite odds. Each of Newton's steps is O(rows). Checked against R's glm with an offset. */
#include "metric/calibration.h"

#include <math.h>

enum { MAX_STEPS = 200 };

static const double MAX_INTERCEPT = 200; /* far beyond what the clipped probabilities allow */
static const double TOLERANCE = 1e-8;    /* of a step, whose square is what remains */

typedef struct Fit {
    const ModelPredictions *predictions;
    const char *reason; /* why there is no fit, else NULL */
    double intercept;

    /* Weighted sums at that intercept. */
    double sides[2]; /* of the negatives, and the positives */
    double score;
    double information;
} Fit;

typedef struct Fitted {
    double residual;
    double variance;
} Fitted;

/* Of a row whose odds are multiplied by `factor`. */
static inline Fitted fitted_at(double probability, double happened, double factor) {
    const double odds_for = factor * clipped_share(probability);
    const double odds_against = clipped_share(1 - probability);
    const double shrink = 1 / (odds_for + odds_against);
    return (Fitted){(happened * odds_against - (1 - happened) * odds_for) * shrink,
                    odds_for * shrink * odds_against * shrink};
}

static Fit fit_at(const ModelPredictions *predictions, double lighten, double intercept) {
    Fit fit = {.predictions = predictions, .intercept = intercept};
    const double factor = exp(intercept);
    Forecasts block;
    for (size_t first = 0; first < predictions->count; first += BLOCK_ROWS) {
        forecasts_load(predictions, first, block_length(predictions->count, first), &block);
        for (size_t i = 0; i < block.count; i++) {
            const double weight = weight_at(predictions->weights, first + i) * lighten;
            const Fitted row = fitted_at(block.probabilities[i], block.happened[i], factor);
            fit.sides[0] += weight * (1 - block.happened[i]);
            fit.sides[1] += weight * block.happened[i];
            fit.score += weight * row.residual;
            fit.information += weight * row.variance;
        }
    }
    return fit;
}

/* The score falls as the intercept rises, so a step that leaves the bracket gives way to halving.
 */
static Status fit_statistics(Context *context, const StatisticsRequest *request,
                             const void **statistics) {
    const ModelPredictions *predictions = request->predictions;
    const double lighten = weights_lighten(predictions->weights, predictions->count);
    Fit *fit = NULL;
    NEW(context->arena, fit, 1);
    *statistics = fit;
    double bracket[2] = {-MAX_INTERCEPT, MAX_INTERCEPT};
    for (int count = 0; count < MAX_STEPS; count++) {
        TRY(progress_poll(context));
        *fit = fit_at(predictions, lighten, fit->intercept);
        if (fit->sides[0] == 0 || fit->sides[1] == 0) {
            fit->reason = "all rows belong to one class";
            return ASSAY_OK;
        }
        if (count == 0 &&
            fit->information <= 2 * clipped_share(0) * (fit->sides[0] + fit->sides[1])) {
            fit->reason = "every probability is 0 or 1";
            return ASSAY_OK;
        }
        const double step = fit->score / fit->information;
        bracket[fit->score < 0] = fit->intercept;
        fit->intercept += asinh(step); /* the step itself if it is short, and never a leap */
        if (fabs(step) <= TOLERANCE) {
            return ASSAY_OK;
        }
        if (!(fit->intercept > bracket[0] && fit->intercept < bracket[1])) {
            fit->intercept = (bracket[0] + bracket[1]) / 2;
        }
    }
    fit->reason = "the logistic regression does not converge";
    return ASSAY_OK;
}

static Status value(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    const Fit *fit = input->statistics;
    found->value = fit->intercept;
    found->reason = fit->reason;
    return ASSAY_OK;
}

/* The row's residual over the mean information, which gives the sandwich standard error. */
static void fill_influence(const void *source, size_t first, size_t count, double *values) {
    const Fit *fit = source;
    const double factor = exp(fit->intercept);
    const double inverse = (fit->sides[0] + fit->sides[1]) / fit->information;
    Forecasts block;
    forecasts_load(fit->predictions, first, count, &block);
    for (size_t i = 0; i < count; i++) {
        values[i] = inverse * fitted_at(block.probabilities[i], block.happened[i], factor).residual;
    }
}

static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    (void)context;
    sample->fill = fill_influence;
    sample->source = input->statistics;
    return ASSAY_OK;
}

const MetricType calibration_intercept_metric = {
    .entry = {.name = "calibration_intercept",
              .summary = "what must be added to the predicted log odds; best at 0"},
    .target = OF_TWO_CLASSES,
    .need = NEEDS_PROBABILITIES,
    .scale = {.minimum = -INFINITY, .maximum = INFINITY, .ideal = "0"},
    .value = value,
    .sufficient_statistics = fit_statistics,
    .influence = influence,
};
