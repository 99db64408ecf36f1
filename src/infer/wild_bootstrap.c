/* Each draw's t statistic, as a function of the supposed truth. */
#include "infer/wild_bootstrap.h"

#include "base/processor.h"
#include "base/random.h"
#include <math.h>

/* The weightiest clusters get Webb's weights. A sum over the many others is all but normal, and is
 * drawn as such, which bounds the time. */
enum { MAX_WEIGHTED = 32 };

/* The sums that are linear in the weights, for each side: of its residual r and its leverage k, and
 * of its share h times the cluster's whole r and k. */
enum { SUM_R, SUM_K, SUM_HR, SUM_HK, SIDE_SUMS, MAX_SUMS = WILD_SIDES * SIDE_SUMS };
enum { SQUARE_TERMS = 3, MAX_ROWS = MAX_WEIGHTED + MAX_SUMS };

/* A draw whose weights are alike, wherever u is not 0, gives back the sample's own t but for
 * rounding. */
static const double TIE = 1e-9;

typedef double Quad __attribute__((vector_size(4 * sizeof(double)), aligned(8), may_alias));
typedef int64_t QuadMask __attribute__((vector_size(4 * sizeof(int64_t))));

/* t* = (above[0] + above[1] d) / sqrt(below[0] + below[1] d + below[2] d^2) */
typedef struct DrawBlock {
    Quad above[2];
    Quad below[SQUARE_TERMS];
} DrawBlock;

/* What each row of the weights multiplies. */
typedef struct Terms {
    size_t weighted; /* rows of Webb's weights, after which come any of normal ones */
    size_t rows;
    size_t sides;
    double linear[MAX_ROWS][MAX_SUMS];
    double squares[MAX_WEIGHTED][SQUARE_TERMS]; /* of u^2, by the power of d */
    double other_squares[SQUARE_TERMS];
    double share_products[WILD_SIDES][WILD_SIDES];
} Terms;

static size_t block_count(size_t draws) {
    return (draws + 3) / 4;
}

/* Sixteen bits make one of Webb's weights: one its sign, and the rest its size. */
static void draw_webb(Random *random, float weights[4]) {
    static const float choices[] = {0.70710678F, 1, 1.22474487F, -0.70710678F, -1, -1.22474487F};
    uint64_t bits = random_bits(random);
    for (size_t draw = 0; draw < 4; draw++, bits >>= 16U) {
        weights[draw] = choices[((bits & 0x7FFFU) * 3 >> 15U) + (bits & 0x8000U ? 3 : 0)];
    }
}

/* Weights are laid out [block of four draws][row][draw]. Those that pad the last block are 0. */
Status wild_weights_draw(Context *context, size_t cluster_count, size_t draws,
                         WildWeights *weights) {
    const size_t rows = cluster_count > MAX_WEIGHTED ? MAX_ROWS : cluster_count;
    float *values;
    NEW_UNSET(context->arena, values, block_count(draws) * rows * 4);
    for (size_t row = 0; row < rows; row++) {
        Random random = random_stream(context->seed, "wild cluster", row);
        for (size_t block = 0; block < block_count(draws); block++) {
            float *own = values + (block * rows + row) * 4;
            draw_webb(&random, own);
            for (size_t draw = 0; row >= MAX_WEIGHTED && draw < 4; draw++) {
                own[draw] = (float)random_normal(&random);
            }
        }
        for (size_t draw = draws; draw % 4 != 0; draw++) {
            values[(draw / 4 * rows + row) * 4 + draw % 4] = 0;
        }
        TRY(progress_poll(context));
    }
    *weights = (WildWeights){values, rows, draws};
    return ASSAY_OK;
}

/* About the size of u at an end of the interval. The factors are unrelated, so that clusters tie
 * only if they are alike, and the order of the rows cannot decide which gets which weights. */
static double importance(const WildSample *sample, const WildCluster *cluster) {
    const double leverage = wild_leverage(sample, cluster);
    return fabs(wild_residual(cluster) + 0.0731 * leverage) + 1.9173 * leverage +
           0.0419 * cluster->share[0] + 0.0137 * cluster->residual[0];
}

/* The most important clusters, in order. Returns how many. */
static size_t find_weightiest(const WildSample *sample, size_t chosen[MAX_WEIGHTED + 1]) {
    double keys[MAX_WEIGHTED + 1];
    size_t count = 0;
    for (size_t index = 0; index < sample->count; index++) {
        const double key = importance(sample, &sample->clusters[index]);
        size_t place = count;
        for (; place > 0 && keys[place - 1] < key; place--) {
            keys[place] = keys[place - 1];
            chosen[place] = chosen[place - 1];
        }
        keys[place] = key;
        chosen[place] = index;
        count += count < MAX_WEIGHTED;
    }
    return count;
}

static void terms_of_cluster(const WildSample *sample, const WildCluster *cluster, double *linear,
                             double *squares) {
    const double residual = wild_residual(cluster);
    const double leverage = wild_leverage(sample, cluster);
    for (size_t side = 0; side < sample->sides; side++, linear += SIDE_SUMS) {
        linear[SUM_R] = cluster->residual[side];
        linear[SUM_K] = sample->part[side] * cluster->share[side];
        linear[SUM_HR] = cluster->share[side] * residual;
        linear[SUM_HK] = cluster->share[side] * leverage;
    }
    squares[0] += residual * residual;
    squares[1] += 2 * residual * leverage;
    squares[2] += leverage * leverage;
}

/* Cholesky's factor of the sums' covariance, a column to a row, turns independent normal weights
 * into those sums. A sum that the earlier ones determine, as with equal clusters, adds no row. */
static void factor_covariance(double covariance[MAX_SUMS][MAX_SUMS], size_t count,
                              double (*rows)[MAX_SUMS]) {
    for (size_t column = 0; column < count; column++) {
        double root = 0;
        for (size_t sum = column; sum < count; sum++) {
            double left = covariance[sum][column];
            for (size_t before = 0; before < column; before++) {
                left -= rows[before][sum] * rows[before][column];
            }
            root = sum == column && left > TIE * covariance[sum][sum] ? sqrt(left) : root;
            rows[column][sum] = root > 0 ? left / root : 0;
        }
    }
}

static Status find_terms(Arena *arena, const WildSample *sample, Terms *terms) {
    const size_t sums = sample->sides * SIDE_SUMS;
    size_t chosen[MAX_WEIGHTED + 1] = {0};
    bool *is_weighted;
    NEW(arena, is_weighted, sample->count);
    *terms = (Terms){.weighted = find_weightiest(sample, chosen), .sides = sample->sides};
    terms->rows = terms->weighted + (sample->count > MAX_WEIGHTED ? sums : 0);
    for (size_t row = 0; row < terms->weighted; row++) {
        is_weighted[chosen[row]] = true;
        terms_of_cluster(sample, &sample->clusters[chosen[row]], terms->linear[row],
                         terms->squares[row]);
    }
    double covariance[MAX_SUMS][MAX_SUMS] = {{0}};
    for (size_t index = 0; index < sample->count; index++) {
        const WildCluster *cluster = &sample->clusters[index];
        for (size_t side = 0; side < WILD_SIDES; side++) {
            terms->share_products[side][0] += cluster->share[side] * cluster->share[0];
            terms->share_products[side][1] += cluster->share[side] * cluster->share[1];
        }
        if (is_weighted[index]) {
            continue;
        }
        double linear[MAX_SUMS];
        terms_of_cluster(sample, cluster, linear, terms->other_squares);
        for (size_t sum = 0; sum < sums; sum++) {
            for (size_t other = 0; other <= sum; other++) {
                covariance[sum][other] += linear[sum] * linear[other];
            }
        }
    }
    factor_covariance(covariance, sums, terms->linear + terms->weighted);
    return ASSAY_OK;
}

#define QUAD_OF(floats) ((Quad){(floats)[0], (floats)[1], (floats)[2], (floats)[3]})

KERNEL void sum_side(const Terms *terms, size_t side, const float *weights, Quad sums[SIDE_SUMS]) {
    Quad totals[SIDE_SUMS] = {{0}};
    for (size_t row = 0; row < terms->rows; row++) {
        const Quad weight = QUAD_OF(weights + 4 * row);
#pragma GCC unroll 4
        for (size_t sum = 0; sum < SIDE_SUMS; sum++) {
            totals[sum] += weight * terms->linear[row][side * SIDE_SUMS + sum];
        }
    }
#pragma GCC unroll 4
    for (size_t sum = 0; sum < SIDE_SUMS; sum++) {
        sums[sum] = totals[sum];
    }
}

/* With each side's refitted mean m = sum(v u), the squared residuals add up to
 * sum(v^2 u^2) - 2 sum over sides of m sum(v u h) + sum over pairs of sides of m m' sum(h h'). */
KERNEL void fill_blocks(const Terms *terms, const WildWeights *all, DrawBlock *blocks) {
    for (size_t at = 0; at < block_count(all->draws); at++) {
        const float *weights = all->values + at * all->rows * 4;
        DrawBlock block = {.above = {{0}}};
        for (size_t row = 0; row < terms->weighted; row++) {
            const Quad weight = QUAD_OF(weights + 4 * row);
#pragma GCC unroll 3
            for (size_t power = 0; power < SQUARE_TERMS; power++) {
                block.below[power] += weight * weight * terms->squares[row][power];
            }
        }
        Quad sums[WILD_SIDES][SIDE_SUMS];
        for (size_t side = 0; side < terms->sides; side++) {
            sum_side(terms, side, weights, sums[side]);
        }
        for (size_t side = 0; side < terms->sides; side++) {
            const Quad *own = sums[side];
            Quad constant = -2 * own[SUM_HR];
            Quad slope = -2 * own[SUM_HK];
            for (size_t other = 0; other < terms->sides; other++) {
                constant += sums[other][SUM_R] * terms->share_products[side][other];
                slope += sums[other][SUM_K] * terms->share_products[side][other];
            }
            block.above[0] += own[SUM_R];
            block.above[1] += own[SUM_K];
            block.below[0] += own[SUM_R] * constant;
            block.below[1] += own[SUM_R] * slope + own[SUM_K] * constant;
            block.below[2] += own[SUM_K] * slope;
        }
#pragma GCC unroll 3
        for (size_t power = 0; power < SQUARE_TERMS; power++) {
            block.below[power] += terms->other_squares[power];
        }
        blocks[at] = block;
    }
}

DISPATCH(fill_draws, fill_blocks, (const Terms *terms, const WildWeights *all, DrawBlock *blocks),
         (terms, all, blocks))

Status wild_bootstrap(Arena *arena, const WildSample *sample, const WildWeights *weights,
                      WildDraws *draws) {
    Terms terms;
    DrawBlock *blocks;
    TRY(find_terms(arena, sample, &terms));
    NEW_UNSET(arena, blocks, block_count(weights->draws));
    fill_draws(&terms, weights, blocks);
    *draws = (WildDraws){blocks, weights->draws};
    return ASSAY_OK;
}

KERNEL void count_blocks(const WildDraws *draws, double d, int64_t *count) {
    const double square = d * d * (1 - TIE);
    const DrawBlock *end = draws->blocks + block_count(draws->draws);
    QuadMask beyond = {0};
    for (const DrawBlock *block = draws->blocks; block < end; block++) {
        const Quad above = block->above[0] + block->above[1] * d;
        const Quad below = block->below[0] + (block->below[1] + block->below[2] * d) * d;
        beyond -= above * above > square * below;
    }
    *count = beyond[0] + beyond[1] + beyond[2] + beyond[3];
}

DISPATCH(count_beyond, count_blocks, (const WildDraws *draws, double d, int64_t *count),
         (draws, d, count))

double wild_p_value(const WildDraws *draws, double d) {
    int64_t count;
    count_beyond(draws, d, &count);
    return (double)(count + 1) / (double)(draws->draws + 1);
}
