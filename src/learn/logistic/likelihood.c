/* The loss of multinomial logistic regression, and its first two derivatives.
 *
 * If every class has an equation, adding a constant to all the intercepts changes nothing. A
 * penalty on their sum is then added to the loss, which settles that constant at no cost. */
#include "learn/logistic/likelihood.h"

#include "learn/linear/vectors.h"
#include "learn/softmax.h"

#include <math.h>
#include <string.h>

typedef struct Block {
    const double *columns;
    size_t start;
    size_t height;
} Block;

static size_t term_count(const Likelihood *likelihood) {
    return likelihood->design->width + 1;
}

static Block block_at(const Likelihood *likelihood, size_t start) {
    return (Block){likelihood->blocks + start * term_count(likelihood), start,
                   block_height(start, likelihood->design->count)};
}

Status likelihood_open(Context *context, Likelihood *likelihood) {
    const Design *design = likelihood->design;
    likelihood->size = likelihood->equation_count * term_count(likelihood);
    NEW_UNSET(context->arena, likelihood->blocks, design->count * term_count(likelihood));
    NEW_UNSET(context->arena, likelihood->scores, likelihood->class_count * BLOCK_HEIGHT);
    for (size_t start = 0; start < design->count; start += BLOCK_HEIGHT) {
        const size_t height = block_height(start, design->count);
        double *columns = likelihood->blocks + start * term_count(likelihood);
        TRY(progress_poll(context));
        for (size_t row = 0; row < height; row++) {
            columns[row] = 1;
        }
        for (size_t column = 0; column < design->width; column++) {
            design_fill_column(&design->columns[column], design->rows + start, height, 1,
                               columns + (column + 1) * height);
        }
    }
    return ASSAY_OK;
}

static void score_block(const Likelihood *likelihood, Block block, const double *coefficients) {
    const size_t terms = term_count(likelihood);
    memset(likelihood->scores, 0, likelihood->class_count * block.height * sizeof(double));
    for (size_t equation = 0; equation < likelihood->equation_count; equation++) {
        for (size_t term = 0; term < terms; term++) {
            vector_add(likelihood->scores + equation * block.height,
                       coefficients[equation * terms + term], block.columns + term * block.height,
                       block.height);
        }
    }
}

/* The softmax of each row, times its factor, and the log of its sum of exponentials. It goes class
 * by class, since one row's scores lie far apart. */
static void normalise_block(const Likelihood *likelihood, size_t height, const double *factors,
                            double *logs) {
    double *const end = likelihood->scores + likelihood->class_count * height;
    double greatest[BLOCK_HEIGHT];
    double totals[BLOCK_HEIGHT] = {0};
    memcpy(greatest, likelihood->scores, height * sizeof *greatest);
    for (const double *scores = likelihood->scores; scores < end; scores += height) {
        for (size_t row = 0; row < height; row++) {
            greatest[row] = scores[row] > greatest[row] ? scores[row] : greatest[row];
        }
    }
    for (double *scores = likelihood->scores; scores < end; scores += height) {
        vector_add(scores, -1, greatest, height);
        vector_exponentiate(scores, height);
        vector_add(totals, 1, scores, height);
    }
    for (size_t row = 0; row < height; row++) {
        logs[row] = greatest[row] + log(totals[row]);
        totals[row] = factors[row] / totals[row];
    }
    for (double *scores = likelihood->scores; scores < end; scores += height) {
        for (size_t row = 0; row < height; row++) {
            scores[row] *= totals[row];
        }
    }
}

/* Turns the block's scores into the loss's derivatives by them, and returns its loss. */
static double judge_block(const Likelihood *likelihood, Block block) {
    const Design *design = likelihood->design;
    const int32_t *labels = likelihood->labels + block.start;
    double shares[BLOCK_HEIGHT] = {0};
    double actual_scores[BLOCK_HEIGHT];
    double logs[BLOCK_HEIGHT];
    for (size_t row = 0; row < block.height; row++) {
        shares[row] = design->weights[block.start + row] / design->total_weight;
        actual_scores[row] = likelihood->scores[(size_t)labels[row] * block.height + row];
    }
    normalise_block(likelihood, block.height, shares, logs);
    double loss = 0;
    for (size_t row = 0; row < block.height; row++) {
        loss += shares[row] * (logs[row] - actual_scores[row]);
        likelihood->scores[(size_t)labels[row] * block.height + row] -= shares[row];
    }
    return loss;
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
    const size_t terms = term_count(likelihood);
    start_from_penalty(likelihood, point);
    for (size_t start = 0; start < likelihood->design->count; start += BLOCK_HEIGHT) {
        const Block block = block_at(likelihood, start);
        TRY(progress_poll(context));
        score_block(likelihood, block, point->coefficients);
        point->loss += judge_block(likelihood, block);
        for (size_t equation = 0; equation < likelihood->equation_count; equation++) {
            for (size_t term = 0; term < terms; term++) {
                point->gradient[equation * terms + term] +=
                    vector_dot(likelihood->scores + equation * block.height,
                               block.columns + term * block.height, block.height);
            }
        }
    }
    return ASSAY_OK;
}

/* Adds X' diag(p_a ([a = b] - p_b)) X for equations a <= b; the scores hold probabilities. That
 * square is symmetric, so only its own upper triangle is filled. */
static void add_curvature(const Likelihood *likelihood, Block block, size_t a, size_t b,
                          double *square) {
    const Design *design = likelihood->design;
    double curvatures[BLOCK_HEIGHT];
    double weighted[BLOCK_HEIGHT];
    for (size_t row = 0; row < block.height; row++) {
        curvatures[row] = design->weights[block.start + row] / design->total_weight *
                          likelihood->scores[a * block.height + row] *
                          ((a == b) - likelihood->scores[b * block.height + row]);
    }
    for (size_t term = 0; term < term_count(likelihood); term++) {
        for (size_t row = 0; row < block.height; row++) {
            weighted[row] = curvatures[row] * block.columns[term * block.height + row];
        }
        for (size_t other = 0; other <= term; other++) {
            square[term * likelihood->size + other] +=
                vector_dot(weighted, block.columns + other * block.height, block.height);
        }
    }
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
    for (size_t start = 0; start < likelihood->design->count; start += BLOCK_HEIGHT) {
        const Block block = block_at(likelihood, start);
        TRY(progress_poll(context));
        score_block(likelihood, block, coefficients);
        for (size_t row = 0; row < block.height; row++) {
            softmax(likelihood->scores + row, likelihood->class_count, block.height);
        }
        for (size_t b = 0; b < likelihood->equation_count; b++) {
            for (size_t a = 0; a <= b; a++) {
                add_curvature(likelihood, block, a, b,
                              hessian + (b * size + a) * term_count(likelihood));
            }
        }
    }
    finish_hessian(likelihood, hessian);
    return ASSAY_OK;
}

double likelihood_greatest_score(const Likelihood *likelihood, const double *coefficients) {
    double greatest = 0;
    for (size_t start = 0; start < likelihood->design->count; start += BLOCK_HEIGHT) {
        const Block block = block_at(likelihood, start);
        score_block(likelihood, block, coefficients);
        for (size_t index = 0; index < likelihood->equation_count * block.height; index++) {
            greatest = fmax(greatest, fabs(likelihood->scores[index]));
        }
    }
    return greatest;
}
