/* Newton's method for a logistic regression with a few terms. */
#include "infer/recalibration.h"

#include "base/scalar.h"

#include <math.h>
#include <string.h>

enum { MAX_STEPS = 60 };

static const double TOLERANCE = 1e-7; /* of a step, whose square is what remains */
static const double SINGULAR = 1e-13; /* a pivot, as a share of its diagonal */
static const double ROUNDING = 1e-12; /* of the log-likelihood */

typedef double Square[MAX_TERMS][MAX_TERMS];

static double cube_beyond(double x, double knot) {
    return x > knot ? (x - knot) * (x - knot) * (x - knot) : 0;
}

static void find_terms(const Recalibration *fit, double logit, double *terms) {
    const double x = fmin(fmax(logit, fit->least), fit->greatest);
    const double *knots = fit->knots;
    terms[0] = 1;
    terms[1] = x - knots[0];
    for (size_t term = 2; term < fit->term_count; term++) {
        const double own = knots[term - 2];
        const double inner = knots[fit->term_count - 2];
        const double outer = knots[fit->term_count - 1];
        const double ending =
            cube_beyond(x, inner) * (outer - own) - cube_beyond(x, outer) * (inner - own);
        terms[term] = (cube_beyond(x, own) - ending / (outer - inner)) / (outer - knots[0]) /
                      (outer - knots[0]);
    }
}

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static double fitted_logit(const Recalibration *fit, double logit, double *terms) {
    find_terms(fit, logit, terms);
    return dot(terms, fit->coefficients, fit->term_count) + (fit->term_count == 1 ? logit : 0);
}

double recalibrated(const Recalibration *fit, double logit) {
    double terms[MAX_TERMS];
    return fitted_logit(fit, logit, terms);
}

typedef struct Likelihood {
    double loss;
    double score[MAX_TERMS];
    Square information;
    Square score_variance;
} Likelihood;

static Likelihood likelihood_of(const RiskGroups *groups, const Recalibration *fit,
                                bool is_robust) {
    Likelihood sums = {0};
    for (const RiskGroup *group = groups->items; group < groups->items + groups->count; group++) {
        double terms[MAX_TERMS];
        const double sign = 2 * group->happened - 1;
        const double margin = sign * fitted_logit(fit, group->logit, terms);
        const double odds = exp(-fabs(margin));
        const double residual = sign * (margin > 0 ? odds : 1) / (1 + odds);
        const double variance = odds / ((1 + odds) * (1 + odds));
        const double spread = group->squared_weights * (is_robust ? residual * residual : variance);
        sums.loss += group->weight * (log1p(odds) + fmax(-margin, 0));
        for (size_t i = 0; i < fit->term_count; i++) {
            sums.score[i] += group->weight * residual * terms[i];
            for (size_t j = 0; j < fit->term_count; j++) {
                sums.information[i][j] += group->weight * variance * terms[i] * terms[j];
                sums.score_variance[i][j] += spread * terms[i] * terms[j];
            }
        }
    }
    return sums;
}

/* Gauss and Jordan's elimination, which needs no pivoting on a positive definite matrix. One this
 * small is not worth loading LAPACK for. */
static bool invert(const Likelihood *sums, size_t count, Square inverse) {
    memcpy(inverse, sums->information, sizeof(Square));
    for (size_t pivot = 0; pivot < count; pivot++) {
        const double size = inverse[pivot][pivot];
        if (!(size > SINGULAR * sums->information[pivot][pivot])) {
            return false;
        }
        inverse[pivot][pivot] = 1;
        for (size_t column = 0; column < count; column++) {
            inverse[pivot][column] /= size;
        }
        for (size_t row = 0; row < count; row++) {
            const double factor = row == pivot ? 0 : inverse[row][pivot];
            inverse[row][pivot] -= factor;
            for (size_t column = 0; column < count; column++) {
                inverse[row][column] -= factor * inverse[pivot][column];
            }
        }
    }
    return true;
}

static void find_covariance(const Likelihood *sums, Recalibration *fit) {
    for (size_t i = 0; i < fit->term_count; i++) {
        double half[MAX_TERMS];
        for (size_t j = 0; j < fit->term_count; j++) {
            half[j] = dot(fit->inverse[i], sums->score_variance[j], fit->term_count);
        }
        for (size_t j = 0; j < fit->term_count; j++) {
            fit->covariance[i][j] = dot(half, fit->inverse[j], fit->term_count);
        }
    }
}

/* From a flat line, halving any step that lowers the likelihood. */
bool recalibration_fit(const RiskGroups *groups, bool is_robust, Recalibration *fit) {
    memset(fit->coefficients, 0, sizeof fit->coefficients);
    Likelihood sums = likelihood_of(groups, fit, is_robust);
    double share = 1;
    for (int count = 0; count < MAX_STEPS && invert(&sums, fit->term_count, fit->inverse);
         count++) {
        Recalibration next = *fit;
        double length = 0;
        for (size_t i = 0; i < fit->term_count; i++) {
            const double step = dot(fit->inverse[i], sums.score, fit->term_count);
            next.coefficients[i] += share * step;
            length += fabs(step) / (1 + fabs(fit->coefficients[i]));
        }
        if (length <= TOLERANCE) {
            *fit = next;
            fit->loss = sums.loss;
            find_covariance(&sums, fit);
            return true;
        }
        const Likelihood there = likelihood_of(groups, &next, is_robust);
        const bool gains = there.loss <= sums.loss * (1 + ROUNDING);
        share = gains ? 1 : share / 2;
        sums = gains ? there : sums;
        *fit = gains ? next : *fit;
    }
    return false;
}

double recalibration_error(const Recalibration *fit, double logit) {
    double terms[MAX_TERMS];
    find_terms(fit, logit, terms);
    double variance = 0;
    for (size_t i = 0; i < fit->term_count; i++) {
        variance += terms[i] * dot(fit->covariance[i], terms, fit->term_count);
    }
    return sqrt(fmax(variance, 0));
}

void recalibration_influence(const Recalibration *fit, const RiskGroups *groups, double logit,
                             double *influence) {
    double terms[MAX_TERMS];
    double direction[MAX_TERMS];
    find_terms(fit, logit, terms);
    for (size_t i = 0; i < fit->term_count; i++) {
        direction[i] = dot(fit->inverse[i], terms, fit->term_count);
    }
    for (size_t index = 0; index < groups->count; index++) {
        const RiskGroup *group = &groups->items[index];
        const double chance = expit(fitted_logit(fit, group->logit, terms));
        influence[index] = (group->happened - chance) * dot(direction, terms, fit->term_count);
    }
}
