/* The calibration slope (Cox 1958): b in the logistic regression logit P(positive) = a + b logit p,
 * by weighted maximum likelihood. Below 1, the probabilities are too extreme. Undefined unless the
 * two classes' probabilities overlap, since b is otherwise infinite or not identified. Each of
 * Newton's steps is O(rows). Checked against scikit-learn's unpenalised LogisticRegression. */
#include "base/scalar.h"
#include "metric/calibration.h"

#include <math.h>

/* On many rows, a fit to about SAMPLED_ROWS of them gives the first line. */
enum { MAX_STEPS = 200, SAMPLED_ROWS = 1 << 15 };

static const double TOLERANCE = 1e-7; /* of a step, whose square is what remains */
static const double SHORT_STEP = 0.5; /* in any row's logit, which cannot lower the likelihood */

typedef struct Line {
    double intercept;
    double slope;
} Line;

typedef struct Fit {
    const ModelPredictions *predictions;
    const double *logits; /* centred */
    double lighten;
    size_t stride;      /* from one row that is used to the next */
    double reach;       /* of the centred logits from 0 */
    const char *reason; /* why there is no fit, else NULL */
    Line line;

    /* Weighted sums at `line`. */
    double weight;
    double loss;           /* the negative log-likelihood, or NaN if it was not needed */
    Line score;            /* the log-likelihood's gradient */
    double information[3]; /* of p (1 - p) times the powers of the logit */
} Fit;

static bool is_positive(const ModelPredictions *predictions, size_t row) {
    return predictions->actual.classes[row] == scored_class(&predictions->actual);
}

static Fit fit_at(Fit fit, Line line, bool needs_loss) {
    fit = (Fit){fit.predictions,
                fit.logits,
                fit.lighten,
                fit.stride,
                fit.reach,
                .line = line,
                .loss = needs_loss ? 0 : NAN};
    for (size_t row = 0; row < fit.predictions->count; row += fit.stride) {
        const double weight = weight_at(fit.predictions->weights, row) * fit.lighten;
        if (weight > 0) {
            const double x = fit.logits[row];
            const double sign = 2.0 * is_positive(fit.predictions, row) - 1;
            const double margin = sign * (line.intercept + line.slope * x);
            const double odds = exp(-fabs(margin));
            const double likelier = 1 / (1 + odds);
            const double ends[] = {1, odds}; /* a branch here would often be mispredicted */
            const double residual = weight * sign * ends[margin > 0] * likelier;
            const double variance = weight * odds * likelier * likelier;
            fit.weight += weight;
            fit.loss += needs_loss ? weight * (log1p(odds) + fmax(-margin, 0)) : 0;
            fit.score.intercept += residual;
            fit.score.slope += residual * x;
            fit.information[0] += variance;
            fit.information[1] += variance * x;
            fit.information[2] += variance * x * x;
        }
    }
    return fit;
}

/* The inverse of the information, times a gradient. */
static Line solve(const Fit *fit, Line score) {
    const double *sums = fit->information;
    const double mean = sums[1] / sums[0];
    const double slope = (score.slope - mean * score.intercept) / (sums[2] - mean * sums[1]);
    return (Line){score.intercept / sums[0] - mean * slope, slope};
}

/* Newton's method, halving any step that lowers the likelihood. */
static Status maximise(Context *context, Line start, Fit *fit) {
    *fit = fit_at(*fit, start, false);
    Line step = solve(fit, fit->score);
    for (int count = 0; count < MAX_STEPS; count++) {
        TRY(progress_poll(context));
        const Line line = {fit->line.intercept + step.intercept, fit->line.slope + step.slope};
        const double length = fabs(step.intercept) + fabs(step.slope) * fit->reach;
        const bool is_long = !(length <= SHORT_STEP);
        if (is_long && isnan(fit->loss)) {
            *fit = fit_at(*fit, fit->line, true);
        }
        if (length <= TOLERANCE) {
            fit->line = line;
            return ASSAY_OK;
        }
        const Fit next = fit_at(*fit, line, is_long);
        if (is_long && !(next.loss <= fit->loss)) {
            step = (Line){step.intercept / 2, step.slope / 2};
        } else {
            *fit = next;
            step = solve(fit, fit->score);
        }
    }
    fit->reason = "the logistic regression does not converge";
    return ASSAY_OK;
}

/* Also centres the logits where the classes overlap, which keeps the information well conditioned.
 */
static const char *find_overlap(const ModelPredictions *predictions, double *logits,
                                double *reach) {
    double lows[2] = {INFINITY, INFINITY};
    double highs[2] = {-INFINITY, -INFINITY};
    for (size_t row = 0; row < predictions->count; row++) {
        if (weight_at(predictions->weights, row) > 0) {
            const bool side = is_positive(predictions, row);
            lows[side] = logits[row] < lows[side] ? logits[row] : lows[side];
            highs[side] = logits[row] > highs[side] ? logits[row] : highs[side];
        }
    }
    if (isinf(lows[0]) || isinf(lows[1])) {
        return "all rows belong to one class";
    }
    if (fmin(lows[0], lows[1]) == fmax(highs[0], highs[1])) {
        return "the probabilities do not vary";
    }
    if (highs[0] <= lows[1] || highs[1] <= lows[0]) {
        return "the probabilities separate the classes";
    }
    const double centre = (fmax(lows[0], lows[1]) + fmin(highs[0], highs[1])) / 2;
    for (size_t row = 0; row < predictions->count; row++) {
        logits[row] -= centre;
    }
    *reach = fmax(fmax(highs[0], highs[1]) - centre, centre - fmin(lows[0], lows[1]));
    return NULL;
}

static Status fit_statistics(Context *context, const StatisticsRequest *request,
                             const void **statistics) {
    const ModelPredictions *predictions = request->predictions;
    Fit *fit = NULL;
    double *logits = NULL;
    NEW(context->arena, fit, 1);
    NEW_UNSET(context->arena, logits, predictions->count);
    for (size_t row = 0; row < predictions->count; row++) {
        const double p = probability_of(predictions, row, scored_class(&predictions->actual));
        logits[row] = log(clipped_share(p) / clipped_share(1 - p));
    }
    *fit = (Fit){predictions, logits, weights_lighten(predictions->weights, predictions->count),
                 .stride = 1};
    fit->reason = find_overlap(predictions, logits, &fit->reach);
    *statistics = fit;
    if (fit->reason != NULL) {
        return ASSAY_OK;
    }
    Fit sampled = *fit;
    sampled.stride = predictions->count / SAMPLED_ROWS;
    if (sampled.stride > 1) {
        TRY(maximise(context, (Line){0}, &sampled));
        TRY(sampled.reason == NULL ? maximise(context, sampled.line, fit) : ASSAY_OK);
    }
    const bool is_done = sampled.stride > 1 && sampled.reason == NULL && fit->reason == NULL;
    return is_done ? ASSAY_OK : maximise(context, (Line){0}, fit);
}

static Status value(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    const Fit *fit = input->statistics;
    found->value = fit->line.slope;
    found->reason = fit->reason;
    return ASSAY_OK;
}

/* An M-estimator's influence is the inverse of the mean information times the row's score, which
 * makes the standard error the sandwich one (Huber 1967). */
static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    const Fit *fit = input->statistics;
    double *values = NULL;
    NEW_UNSET(context->arena, values, sample->count);
    for (size_t row = 0; row < sample->count; row++) {
        const double x = fit->logits[row];
        const double residual =
            is_positive(input->predictions, row) - expit(fit->line.intercept + fit->line.slope * x);
        values[row] = fit->weight * solve(fit, (Line){residual, residual * x}).slope;
    }
    sample->values = values;
    return ASSAY_OK;
}

const MetricType calibration_slope_metric = {
    .entry = {.name = "calibration_slope",
              .summary = "the slope of the outcome's log odds on the predicted ones; best at 1"},
    .target = OF_TWO_CLASSES,
    .need = NEEDS_PROBABILITIES,
    .scale = {.minimum = -INFINITY, .maximum = INFINITY, .ideal = "1"},
    .value = value,
    .sufficient_statistics = fit_statistics,
    .influence = influence,
};
