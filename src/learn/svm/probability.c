/* From the outputs of two-class machines to class probabilities. */
#include "learn/svm/probability.h"

#include "base/scalar.h"

#include <math.h>

enum { MAX_ITERATIONS = 100, MAX_HALVINGS = 40 };

static const double MIN_GAIN = 1e-12; /* relative to the loss */
static const double RIDGE = 1e-12;
static const double MIN_PAIRWISE = 1e-7; /* keeps the coupling well posed */

double sigmoid_apply(Sigmoid sigmoid, double output) {
    return expit(sigmoid.slope * output + sigmoid.offset);
}

/* The log loss and its derivatives, by slope and then offset. */
typedef struct Loss {
    double value;
    double gradient[2];
    double curvature[2];
    double cross;
} Loss;

static Loss loss_at(const SvmProblem *problem, const double *outputs, const double *goals,
                    Sigmoid sigmoid) {
    Loss loss = {.curvature = {RIDGE, RIDGE}};
    for (size_t index = 0; index < problem->points.count; index++) {
        const double weight = problem->weights[index];
        const double goal = goals[problem->targets[index] > 0];
        const double output = outputs[index];
        const double odds = sigmoid.slope * output + sigmoid.offset;
        const double probability = sigmoid_apply(sigmoid, output);
        const double variance = weight * probability * (1 - probability);
        loss.value += weight * (fmax(odds, 0) + log1p(exp(-fabs(odds))) - goal * odds);
        loss.gradient[0] += weight * (probability - goal) * output;
        loss.gradient[1] += weight * (probability - goal);
        loss.curvature[0] += variance * output * output;
        loss.curvature[1] += variance;
        loss.cross += variance * output;
    }
    return loss;
}

/* Newton's step, halved until it gains (Lin, Lin and Weng 2007). False at the optimum. */
static bool improve(const SvmProblem *problem, const double *outputs, const double *goals,
                    Sigmoid *sigmoid) {
    const Loss loss = loss_at(problem, outputs, goals, *sigmoid);
    const double determinant = loss.curvature[0] * loss.curvature[1] - loss.cross * loss.cross;
    const Sigmoid step = {
        (loss.cross * loss.gradient[1] - loss.curvature[1] * loss.gradient[0]) / determinant,
        (loss.cross * loss.gradient[0] - loss.curvature[0] * loss.gradient[1]) / determinant};
    for (int halvings = 0; halvings < MAX_HALVINGS; halvings++) {
        const Sigmoid next = {sigmoid->slope + ldexp(step.slope, -halvings),
                              sigmoid->offset + ldexp(step.offset, -halvings)};
        const double gain = loss.value - loss_at(problem, outputs, goals, next).value;
        if (gain >= 0) {
            *sigmoid = next;
            return gain > MIN_GAIN * loss.value;
        }
    }
    return false;
}

Sigmoid sigmoid_fit(const SvmProblem *problem, const double *outputs) {
    double totals[2] = {0, 0};
    for (size_t index = 0; index < problem->points.count; index++) {
        totals[problem->targets[index] > 0] += problem->weights[index];
    }
    /* Platt's goals, in place of 0 and 1, keep the slope finite where the classes separate. */
    const double goals[2] = {1 / (totals[0] + 2), (totals[1] + 1) / (totals[1] + 2)};
    const double share = (totals[0] * goals[0] + totals[1] * goals[1]) / (totals[0] + totals[1]);
    const Sigmoid flat = {0, log(share / (1 - share))};
    Sigmoid sigmoid = flat;
    int iterations = 0;
    while (iterations < MAX_ITERATIONS && improve(problem, outputs, goals, &sigmoid)) {
        iterations++;
    }
    return sigmoid.slope > 0 ? sigmoid : flat;
}

/* Solves matrix x = values in place. The matrix is positive definite, so it needs no pivoting. */
static void solve(double *matrix, size_t count, double *values) {
    for (size_t pivot = 0; pivot < count; pivot++) {
        for (size_t row = pivot + 1; row < count; row++) {
            const double factor = matrix[pivot * count + row] / matrix[pivot * count + pivot];
            for (size_t column = row; column < count; column++) {
                matrix[row * count + column] -= factor * matrix[pivot * count + column];
            }
            values[row] -= factor * values[pivot];
        }
    }
    for (size_t row = count; row-- > 0;) {
        for (size_t column = row + 1; column < count; column++) {
            values[row] -= matrix[row * count + column] * values[column];
        }
        values[row] /= matrix[row * count + row];
    }
}

/* It minimises p'Qp where p sums to 1. Adding 1 to all of Q moves no such minimum and makes Q
 * definite, so that p is proportional to its inverse times a vector of ones. */
void couple_pairs(const double *pairwise, size_t count, double *scratch, double *probabilities) {
    for (size_t a = 0; a < count; a++) {
        scratch[a * count + a] = 1;
        probabilities[a] = 1;
    }
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            const double won = fmin(fmax(pairwise[a * count + b], MIN_PAIRWISE), 1 - MIN_PAIRWISE);
            scratch[a * count + b] = 1 - won * (1 - won);
            scratch[a * count + a] += (1 - won) * (1 - won);
            scratch[b * count + b] += won * won;
        }
    }
    solve(scratch, count, probabilities);
    double total = 0;
    for (size_t a = 0; a < count; a++) {
        probabilities[a] = fmax(probabilities[a], 0);
        total += probabilities[a];
    }
    for (size_t a = 0; a < count; a++) {
        probabilities[a] /= total;
    }
}
