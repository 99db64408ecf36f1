/* The loss of multinomial logistic regression, and its first two derivatives.
 *
 * If every class has an equation, adding a constant to all the intercepts changes nothing. A
 * penalty on their sum is then added to the loss, which settles that constant at no cost. */
#include "learn/logistic/likelihood.h"

#include "learn/linear/vectors.h"

#include <math.h>
#include <string.h>

/* What a pass over the rows adds to. */
typedef struct Pass {
    const Likelihood *likelihood;
    double *result;
} Pass;

static size_t term_count(const Likelihood *likelihood) {
    return likelihood->design->width + 1;
}

Status likelihood_open(Context *context, Likelihood *likelihood) {
    likelihood->size = likelihood->equation_count * term_count(likelihood);
    return design_matrix_open(context, likelihood->design, likelihood->equation_count,
                              &likelihood->matrix);
}

/* The softmax of each row, times its factor, and the log of its sum of exponentials. It goes class
 * by class, since one row's scores lie far apart. */
static void normalise_block(const Likelihood *likelihood, ScoredBlock block, const double *factors,
                            double *logs) {
    const size_t height = block.height;
    double *const end = block.scores + likelihood->class_count * height;
    double greatest[BLOCK_HEIGHT];
    double totals[BLOCK_HEIGHT] = {0};
    memcpy(greatest, block.scores, height * sizeof *greatest);
    for (const double *scores = block.scores; scores < end; scores += height) {
        for (size_t row = 0; row < height; row++) {
            greatest[row] = scores[row] > greatest[row] ? scores[row] : greatest[row];
        }
    }
    for (double *scores = block.scores; scores < end; scores += height) {
        vector_add(scores, -1, greatest, height);
        vector_exponentiate(scores, height);
        vector_add(totals, 1, scores, height);
    }
    for (size_t row = 0; row < height; row++) {
        logs[row] = greatest[row] + log(totals[row]);
        totals[row] = factors[row] / totals[row];
    }
    for (double *scores = block.scores; scores < end; scores += height) {
        vector_multiply(scores, totals, scores, height);
    }
}

/* Turns the block's scores into the loss's derivatives by them, and adds up its loss. */
static Status judge_block(Context *context, void *state, ScoredBlock block) {
    (void)context;
    const Pass *pass = state;
    const Likelihood *likelihood = pass->likelihood;
    const Design *design = likelihood->design;
    const int32_t *labels = likelihood->labels + block.start;
    double shares[BLOCK_HEIGHT] = {0};
    double actual_scores[BLOCK_HEIGHT];
    double logs[BLOCK_HEIGHT];
    for (size_t row = 0; row < block.height; row++) {
        shares[row] = design->weights[block.start + row] / design->total_weight;
        actual_scores[row] = block.scores[(size_t)labels[row] * block.height + row];
    }
    normalise_block(likelihood, block, shares, logs);
    double loss = 0;
    for (size_t row = 0; row < block.height; row++) {
        loss += shares[row] * (logs[row] - actual_scores[row]);
        block.scores[(size_t)labels[row] * block.height + row] -= shares[row];
    }
    *pass->result += loss;
    return ASSAY_OK;
}

/* Of the penalty on the intercepts' sum. That sum is then about as stiff as one intercept: any
 * stiffer, and L-BFGS would spend its steps undoing rounding errors in it. */
static double anchor_strength(const Likelihood *likelihood) {
    const double count = (double)likelihood->class_count;
    return likelihood->equation_count == likelihood->class_count ? 1 / (count * count) : 0;
}

static void start_from_penalty(const Likelihood *likelihood, Point *point) {
    const size_t terms = term_count(likelihood);
    double intercepts = 0;
    for (size_t index = 0; index < likelihood->size; index += terms) {
        intercepts += point->coefficients[index];
    }
    const double pull = anchor_strength(likelihood) * intercepts;
    point->loss = pull * intercepts / 2;
    for (size_t first = 0; first < likelihood->size; first += terms) {
        point->gradient[first] = pull;
        for (size_t index = first + 1; index < first + terms; index++) {
            point->gradient[index] = likelihood->penalty * point->coefficients[index];
            point->loss += point->gradient[index] * point->coefficients[index] / 2;
        }
    }
}

Status likelihood_evaluate(Context *context, const Likelihood *likelihood, Point *point) {
    start_from_penalty(likelihood, point);
    return design_matrix_pass(context, &likelihood->matrix, point->coefficients, judge_block,
                              &(Pass){likelihood, &point->loss}, point->gradient);
}

static void find_probabilities(const Likelihood *likelihood, ScoredBlock block) {
    double ones[BLOCK_HEIGHT];
    double logs[BLOCK_HEIGHT];
    for (size_t row = 0; row < BLOCK_HEIGHT; row++) {
        ones[row] = 1;
    }
    normalise_block(likelihood, block, ones, logs);
}

/* Adds X' diag(p_a ([a = b] - p_b)) X for equations a <= b. Each such square is symmetric, so only
 * its own upper triangle is filled. */
static Status add_curvature(Context *context, void *state, ScoredBlock block) {
    const Pass *pass = state;
    const Likelihood *likelihood = pass->likelihood;
    const Design *design = likelihood->design;
    const size_t size = likelihood->size;
    double factors[BLOCK_HEIGHT];
    find_probabilities(likelihood, block);
    for (size_t b = 0; b < likelihood->equation_count; b++) {
        for (size_t a = 0; a <= b; a++) {
            for (size_t row = 0; row < block.height; row++) {
                factors[row] = design->weights[block.start + row] / design->total_weight *
                               block.scores[a * block.height + row] *
                               fabs((a == b) - block.scores[b * block.height + row]);
            }
            TRY(design_matrix_add_gram(
                context, &likelihood->matrix, block, a == b ? 1 : -1, factors,
                pass->result + (b * size + a) * term_count(likelihood), size));
        }
    }
    return ASSAY_OK;
}

/* Mirrors each square's triangle, and adds the penalties. */
static void finish_hessian(const Likelihood *likelihood, double *hessian) {
    const size_t terms = term_count(likelihood);
    const size_t size = likelihood->size;
    for (size_t b = 0; b < likelihood->equation_count; b++) {
        for (size_t a = 0; a <= b; a++) {
            double *square = hessian + (b * size + a) * terms;
            square[0] += anchor_strength(likelihood);
            for (size_t term = 1; term < terms; term++) {
                square[term * size + term] += a == b ? likelihood->penalty : 0;
                for (size_t other = 0; other < term; other++) {
                    square[other * size + term] = square[term * size + other];
                }
            }
        }
    }
}

Status likelihood_hessian(Context *context, const Likelihood *likelihood,
                          const double *coefficients, double *hessian) {
    const size_t size = likelihood->size;
    memset(hessian, 0, size * size * sizeof *hessian);
    TRY(design_matrix_pass(context, &likelihood->matrix, coefficients, add_curvature,
                           &(Pass){likelihood, hessian}, NULL));
    finish_hessian(likelihood, hessian);
    return ASSAY_OK;
}

/* The mean is over the class_count - 1 directions in which scores can change the probabilities. */
static Status add_mean_curvature(Context *context, void *state, ScoredBlock block) {
    const Pass *pass = state;
    const Likelihood *likelihood = pass->likelihood;
    const Design *design = likelihood->design;
    double factors[BLOCK_HEIGHT] = {0};
    find_probabilities(likelihood, block);
    for (size_t row = 0; row < block.height; row++) {
        for (size_t equation = 0; equation < likelihood->equation_count; equation++) {
            const double probability = block.scores[equation * block.height + row];
            factors[row] += probability * fabs(1 - probability);
        }
        factors[row] *= design->weights[block.start + row] / design->total_weight /
                        (double)(likelihood->class_count - 1);
    }
    return design_matrix_add_gram(context, &likelihood->matrix, block, 1, factors, pass->result,
                                  term_count(likelihood));
}

Status likelihood_mean_hessian(Context *context, const Likelihood *likelihood,
                               const double *coefficients, double *square) {
    const size_t terms = term_count(likelihood);
    memset(square, 0, terms * terms * sizeof *square);
    for (size_t term = 1; term < terms; term++) {
        square[term * terms + term] = likelihood->penalty;
    }
    return design_matrix_pass(context, &likelihood->matrix, coefficients, add_mean_curvature,
                              &(Pass){likelihood, square}, NULL);
}

static Status keep_greatest(Context *context, void *state, ScoredBlock block) {
    (void)context;
    const Pass *pass = state;
    for (size_t index = 0; index < pass->likelihood->equation_count * block.height; index++) {
        *pass->result = fmax(*pass->result, fabs(block.scores[index]));
    }
    return ASSAY_OK;
}

Status likelihood_greatest_score(Context *context, const Likelihood *likelihood,
                                 const double *coefficients, double *greatest) {
    *greatest = 0;
    return design_matrix_pass(context, &likelihood->matrix, coefficients, keep_greatest,
                              &(Pass){likelihood, greatest}, NULL);
}
