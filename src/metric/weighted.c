/* Weighted means and spreads that stay right at any scale. */
#include "metric/weighted.h"

#include "base/moments.h"
#include "base/parallel.h"
#include "base/processor.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Sums run in independent lanes, which the compiler turns into vector instructions. */
enum { LANES = 4, TASK_BLOCKS = PIECE_ROWS / BLOCK_ROWS };

double unit_near(double largest) {
    return ldexp(1, ilogb(fmin(fmax(largest, DBL_MIN), DBL_MAX)));
}

double weights_lighten(const double *weights, size_t count) {
    double largest = 0;
    for (size_t row = 0; weights != NULL && row < count; row++) {
        largest = weights[row] > largest ? weights[row] : largest;
    }
    return largest == 0 ? 1 : 1 / unit_near(largest);
}

size_t sample_block(const MeanSample *sample, size_t first, double values[BLOCK_ROWS]) {
    const size_t count = block_length(sample->count, first);
    if (sample->fill != NULL) {
        sample->fill(sample->source, first, count, values);
    } else {
        memcpy(values, sample->values + first, count * sizeof *values);
    }
    return count;
}

/* Values are in multiples of the block's own unit, and residuals are from its own mean. */
typedef struct BlockSums {
    double unit;
    double total;
    double rows;
    double weight;
    double squared_weights;
    double weighted_residuals; /* of weight^2 * residual */
    double squared_residuals;
    double cubes[4];   /* of weight^3 * residual^index */
    double fourths[5]; /* of weight^4 * residual^index */
} BlockSums;

typedef struct Block {
    size_t count; /* a multiple of LANES; a row that does not count has value and weight 0 */
    double values[BLOCK_ROWS];
    double weights[BLOCK_ROWS];
} Block;

static void block_weigh(const MeanSample *sample, size_t first, size_t count, double lighten,
                        Block *block) {
    const double *weights = sample->weights == NULL ? NULL : sample->weights + first;
    for (size_t i = 0; i < count; i++) {
        const double value = block->values[i];
        const double given = weight_at(weights, i) * lighten;
        const double weight = isnan(value) ? 0 : given;
        block->weights[i] = weight;
        block->values[i] = weight == 0 ? 0 : value;
    }
    for (block->count = count; block->count % LANES != 0; block->count++) {
        block->values[block->count] = block->weights[block->count] = 0;
    }
}

static double lanes_total(const double lanes[LANES]) {
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

static double block_unit(const Block *block) {
    double largest[LANES] = {0};
    for (size_t i = 0; i < block->count; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            const double size = fabs(block->values[i + lane]);
            largest[lane] = size > largest[lane] ? size : largest[lane];
        }
    }
    return unit_near(fmax(fmax(largest[0], largest[1]), fmax(largest[2], largest[3])));
}

/* The total, about a centre. Where that is near the mean, rounding is that of the residuals. */
static double block_total(const Block *block, double shrink, double centre) {
    double totals[LANES] = {0};
    for (size_t i = 0; i < block->count; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            totals[lane] += block->weights[i + lane] * (block->values[i + lane] * shrink - centre);
        }
    }
    return lanes_total(totals);
}

static BlockSums block_sums(const Block *block) {
    double rows[LANES] = {0};
    double weights[LANES] = {0};
    for (size_t i = 0; i < block->count; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            rows[lane] += block->weights[i + lane] == 0 ? 0.0 : 1.0;
            weights[lane] += block->weights[i + lane];
        }
    }
    BlockSums sums = {block_unit(block), .rows = lanes_total(rows), .weight = lanes_total(weights)};
    if (sums.rows == 0) {
        return sums;
    }
    const double shrink = 1 / sums.unit;
    /* A centre of few digits keeps a total of whole numbers exact. */
    const double rough = (float)(block_total(block, shrink, 0) / sums.weight);
    sums.total = rough * sums.weight + block_total(block, shrink, rough);
    const double mean = sums.total / sums.weight;
    double squared_weights[LANES] = {0};
    double weighted[LANES] = {0};
    double squared[LANES] = {0};
    for (size_t i = 0; i < block->count; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            const double weight = block->weights[i + lane];
            const double residual = weight * (block->values[i + lane] * shrink - mean);
            squared_weights[lane] += weight * weight;
            weighted[lane] += weight * residual;
            squared[lane] += residual * residual;
        }
    }
    sums.squared_weights = lanes_total(squared_weights);
    sums.weighted_residuals = lanes_total(weighted);
    sums.squared_residuals = lanes_total(squared);
    return sums;
}

static void add_shape(const Block *block, BlockSums *sums) {
    const double shrink = 1 / sums->unit;
    const double mean = sums->total / sums->weight;
    for (size_t i = 0; i < block->count; i++) {
        const double weight = block->weights[i];
        const double residual = block->values[i] * shrink - mean;
        double term = weight * weight * weight;
        for (size_t power = 0; power < COUNT_OF(sums->cubes); power++) {
            sums->cubes[power] += term;
            sums->fourths[power] += term * weight;
            term *= residual;
        }
        sums->fourths[4] += term * weight;
    }
}

typedef double Lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double))));
typedef int64_t LaneBits __attribute__((vector_size(sizeof(Lanes))));

/* All the sums, the shape's too, of a full block without weights. False if a value is NaN or the
 * total overflows. */
WITH_AVX2 static bool unweighted_sums(const double *values, BlockSums *sums) {
    enum { STEPS = BLOCK_ROWS / LANES };
    const Lanes *steps = (const Lanes *)values;
    Lanes totals = {0};
    LaneBits sizes = {0}; /* the largest; they order as their bits do */
    for (size_t i = 0; i < STEPS; i++) {
        const LaneBits size = (LaneBits)steps[i] & INT64_MAX;
        const LaneBits is_larger = size > sizes;
        sizes = (size & is_larger) | (sizes & ~is_larger);
        totals += steps[i];
    }
    const double total = lanes_total((const double *)&totals);
    if (!isfinite(total)) {
        return false;
    }
    const Lanes largest = (Lanes)sizes;
    const double unit = unit_near(fmax(fmax(largest[0], largest[1]), fmax(largest[2], largest[3])));
    const double shrink = 1 / unit;
    const double rough = (float)(total * shrink / BLOCK_ROWS);
    totals = (Lanes){0};
    for (size_t i = 0; i < STEPS; i++) {
        totals += steps[i] * shrink - rough;
    }
    *sums = (BlockSums){.unit = unit,
                        .total = rough * BLOCK_ROWS + lanes_total((const double *)&totals),
                        .rows = BLOCK_ROWS,
                        .weight = BLOCK_ROWS,
                        .squared_weights = BLOCK_ROWS};
    const double mean = sums->total / BLOCK_ROWS;
    Lanes squares = totals = (Lanes){0};
    Lanes cubes = {0};
    Lanes fourths = {0};
    for (size_t i = 0; i < STEPS; i++) {
        const Lanes residuals = steps[i] * shrink - mean;
        const Lanes square = residuals * residuals;
        totals += residuals;
        squares += square;
        cubes += square * residuals;
        fourths += square * square;
    }
    sums->fourths[0] = BLOCK_ROWS;
    sums->fourths[1] = sums->weighted_residuals = lanes_total((const double *)&totals);
    sums->fourths[2] = sums->squared_residuals = lanes_total((const double *)&squares);
    sums->fourths[3] = lanes_total((const double *)&cubes);
    sums->fourths[4] = lanes_total((const double *)&fourths);
    memcpy(sums->cubes, sums->fourths, sizeof sums->cubes);
    return true;
}

typedef struct Pass {
    const MeanSample *sample;
    double lighten;
    size_t block_count;
    BlockSums *blocks;
} Pass;

static Status sum_blocks(Context *context, void *shared, size_t task) {
    (void)context;
    const Pass *pass = shared;
    Block block;
    for (size_t index = task * TASK_BLOCKS;
         index < (task + 1) * TASK_BLOCKS && index < pass->block_count; index++) {
        const size_t count = sample_block(pass->sample, index * BLOCK_ROWS, block.values);
        const bool is_plain = count == BLOCK_ROWS && pass->sample->weights == NULL && HAS_AVX2();
        if (!is_plain || !unweighted_sums(block.values, &pass->blocks[index])) {
            block_weigh(pass->sample, index * BLOCK_ROWS, count, pass->lighten, &block);
            pass->blocks[index] = block_sums(&block);
            if (pass->sample->wants_shape && pass->blocks[index].rows > 0) {
                add_shape(&block, &pass->blocks[index]);
            }
        }
    }
    return ASSAY_OK;
}

/* The sum of (scale * residual + shift)^power, from those of each power of the residual. */
static double shifted_sum(const double *sums, int power, double scale, double shift) {
    double total = 0;
    double factor = 1;
    for (int index = 0; index <= power; index++) {
        total = total * shift + factor * sums[index];
        factor *= scale * (power - index) / (index + 1);
    }
    return total;
}

/* Moves each block's sums to the common unit and mean (Chan, Golub and LeVeque 1983). */
static SampleSums merge_blocks(const Pass *pass) {
    SampleSums sums = {.unit = DBL_MIN, .lighten = pass->lighten};
    const BlockSums *end = pass->blocks + pass->block_count;
    for (const BlockSums *block = pass->blocks; block < end; block++) {
        sums.unit = fmax(sums.unit, block->unit);
    }
    Sum total = {0};
    Sum weight = {0};
    for (const BlockSums *block = pass->blocks; block < end; block++) {
        sum_add(&total, block->total * (block->unit / sums.unit));
        sum_add(&weight, block->weight);
    }
    sums.weight = sum_total(weight);
    const double mean = sum_total(total) / sums.weight;
    for (const BlockSums *block = pass->blocks; block < end; block++) {
        const double scale = block->unit / sums.unit;
        const double shift = block->rows == 0 ? 0 : block->total / block->weight * scale - mean;
        sums.rows += (size_t)block->rows;
        sums.squared_weights += block->squared_weights;
        sums.squared_residuals += scale * scale * block->squared_residuals +
                                  2 * scale * shift * block->weighted_residuals +
                                  shift * shift * block->squared_weights;
        if (pass->sample->wants_shape) {
            sums.cubed_residuals += shifted_sum(block->cubes, 3, scale, shift);
            sums.fourth_residuals += shifted_sum(block->fourths, 4, scale, shift);
        }
    }
    sums.squared_residuals = fmax(sums.squared_residuals, 0);
    sums.mean = mean * sums.unit;
    return sums;
}

Status sample_sums(Context *context, const MeanSample *sample, SampleSums *sums) {
    const ArenaMark mark = arena_mark(context->arena);
    Pass pass = {.sample = sample,
                 .lighten = weights_lighten(sample->weights, sample->count),
                 .block_count = (sample->count + BLOCK_ROWS - 1) / BLOCK_ROWS};
    NEW_UNSET(context->arena, pass.blocks, pass.block_count);
    const size_t tasks = (pass.block_count + TASK_BLOCKS - 1) / TASK_BLOCKS;
    TRY(tasks > 1 ? parallel_for(context, tasks, sum_blocks, &pass)
                  : sum_blocks(context, &pass, 0));
    *sums = merge_blocks(&pass);
    arena_rewind(context->arena, mark);
    if (sums->rows == 0) {
        sums->reason = sample->weights == NULL ? "there are no values" : "every row has weight 0";
    } else if (!isfinite(sums->mean)) {
        sums->reason = "the values are too large to represent";
    } else if (sums->unit == DBL_MIN && (sums->mean != 0 || sums->squared_residuals > 0)) {
        sums->reason = "the values are too small to represent";
    }
    sums->mean = sums->reason == NULL ? sums->mean : (double)NAN;
    return ASSAY_OK;
}
