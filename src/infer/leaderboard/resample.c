/* Signed sums of residuals: by popcount for passes and failures, else by tables of partial sums. */
#include "infer/leaderboard/resample.h"

#include "base/moments.h"
#include "base/parallel.h"
#include "base/processor.h"
#include "base/random.h"
#include <math.h>
#include <string.h>

enum {
    PASS_BLOCK = 25, /* models that share one drawing of the signs */
    VALUE_BLOCK = 8, /* models summed side by side */
    BYTE_BITS = 8,
    BYTE_VALUES = 1U << BYTE_BITS,
    MIN_EXPONENT = -1000
};

typedef struct Job {
    const Scores *scores;
    const Passes *passes;
    const Resampled *resampled;
    double factor; /* a power of two that brings the greatest score near 1 */
} Job;

static size_t at_most(size_t count, size_t limit) {
    return count < limit ? count : limit;
}

void draw_signs(uint64_t seed, size_t chunk, size_t units, size_t resamples, uint64_t *signs) {
    Random random = random_stream(seed, "leaderboard", chunk);
    for (size_t resample = 0; resample < resamples; resample++) {
        for (size_t word = 0; word * WORD_BITS < units; word++) {
            const size_t spare = WORD_BITS - at_most(units - word * WORD_BITS, WORD_BITS);
            signs[resample * CHUNK_WORDS + word] = random_bits(&random) >> spare;
        }
    }
}

/* Adds to each resample's count the bits that have a plus sign. */
KERNEL void count_plus(const uint64_t *restrict bits, const uint64_t *restrict signs,
                       size_t resamples, int32_t *restrict counts) {
    for (size_t resample = 0; resample < resamples; resample++) {
        int32_t count = 0;
#pragma GCC unroll 16
        for (size_t word = 0; word < CHUNK_WORDS; word++) {
            count += __builtin_popcountll(bits[word] & signs[resample * CHUNK_WORDS + word]);
        }
        counts[resample] += count;
    }
}

WITH_AVX2 static void count_plus_avx2(const uint64_t *bits, const uint64_t *signs, size_t resamples,
                                      int32_t *counts) {
    count_plus(bits, signs, resamples, counts);
}

/* `counts` is [model][resample], with a last row for a model that passes every task. */
static Status count_block(Context *context, const Job *job, size_t first, size_t models,
                          int32_t *counts) {
    const size_t resamples = job->resampled->resamples;
    const size_t tasks = job->scores->task_count;
    uint64_t *signs = NULL;
    NEW(context->arena, signs, resamples * CHUNK_WORDS);
    for (size_t chunk = 0; chunk * CHUNK_UNITS < tasks; chunk++) {
        const size_t start = chunk * CHUNK_WORDS;
        const size_t bytes = at_most(job->passes->words - start, CHUNK_WORDS) * sizeof *signs;
        draw_signs(context->seed, chunk, at_most(tasks - chunk * CHUNK_UNITS, CHUNK_UNITS),
                   resamples, signs);
        for (size_t row = 0; row <= models; row++) {
            uint64_t bits[CHUNK_WORDS] = {0};
            if (row < models) {
                memcpy(bits, job->passes->bits + (first + row) * job->passes->words + start, bytes);
            } else {
                memset(bits, UINT8_MAX, bytes);
            }
            if (HAS_AVX2()) {
                count_plus_avx2(bits, signs, resamples, counts + row * resamples);
            } else {
                count_plus(bits, signs, resamples, counts + row * resamples);
            }
        }
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

/* Residuals add up to 0, so their signed sum is twice the sum of those with a plus. */
static Status resample_pass_block(Context *context, void *shared, size_t block) {
    const Job *job = shared;
    const size_t resamples = job->resampled->resamples;
    const size_t first = block * PASS_BLOCK;
    const size_t models = at_most(job->scores->model_count - first, PASS_BLOCK);
    const double tasks = (double)job->scores->task_count;
    int32_t *counts = NULL;
    NEW(context->arena, counts, (models + 1) * resamples);
    TRY(count_block(context, job, first, models, counts));
    const int32_t *pluses = counts + models * resamples;
    for (size_t row = 0; row < models; row++) {
        const double mean = (double)job->passes->totals[first + row] / tasks;
        double *errors = job->resampled->errors + (first + row) * resamples;
        job->resampled->means[first + row] = mean;
        for (size_t resample = 0; resample < resamples; resample++) {
            errors[resample] =
                (counts[row * resamples + resample] - mean * pluses[resample]) * (2 / tasks);
        }
    }
    return ASSAY_OK;
}

Status resample_passes(Context *context, const Scores *scores, const Passes *passes,
                       const Resampled *resampled) {
    Job job = {scores, passes, resampled, 1};
    return parallel_for(context, (scores->model_count + PASS_BLOCK - 1) / PASS_BLOCK,
                        resample_pass_block, &job);
}

/* One number for each model of a block. */
typedef struct Lanes {
    double of[VALUE_BLOCK];
} Lanes;

KERNEL Lanes lanes_add(Lanes a, Lanes b) {
#pragma GCC unroll 8
    for (size_t lane = 0; lane < VALUE_BLOCK; lane++) {
        a.of[lane] += b.of[lane];
    }
    return a;
}

/* Adds to each resample's sum the residuals that have a plus sign. The 256 sums of eight residuals
 * are made once, so a byte of signs costs one addition (the method of four Russians). */
KERNEL void sum_plus(const Lanes *restrict residuals, size_t units, const uint64_t *restrict signs,
                     size_t resamples, Lanes *restrict sums) {
    Lanes table[BYTE_VALUES];
    table[0] = (Lanes){0};
    for (size_t first = 0; first < units; first += BYTE_BITS) {
        for (size_t bit = 0; bit < at_most(units - first, BYTE_BITS); bit++) {
            const size_t filled = (size_t)1 << bit;
            for (size_t byte = 0; byte < filled; byte++) {
                table[filled + byte] = lanes_add(table[byte], residuals[first + bit]);
            }
        }
        for (size_t resample = 0; resample < resamples; resample++) {
            const uint64_t word = signs[resample * CHUNK_WORDS + first / WORD_BITS];
            sums[resample] = lanes_add(sums[resample], table[(uint8_t)(word >> first % WORD_BITS)]);
        }
    }
}

WITH_AVX2 static void sum_plus_avx2(const Lanes *residuals, size_t units, const uint64_t *signs,
                                    size_t resamples, Lanes *sums) {
    sum_plus(residuals, units, signs, resamples, sums);
}

/* Sets the model's mean, and adds its residuals to their tasks or clusters. */
static void gather_residuals(const Job *job, size_t model, Lanes *residuals) {
    const Scores *scores = job->scores;
    const double *values = scores_at(scores, model, 0);
    Sum sum = {0};
    for (size_t task = 0; task < scores->task_count; task++) {
        sum_add(&sum, values[task] * job->factor);
    }
    const double mean = sum_total(sum) / (double)scores->task_count;
    job->resampled->means[model] = mean;
    for (size_t task = 0; task < scores->task_count; task++) {
        const size_t unit =
            scores->design.clusters != NULL ? (size_t)scores->design.clusters[task] : task;
        residuals[unit].of[model % VALUE_BLOCK] += values[task] * job->factor - mean;
    }
}

static Status resample_value_block(Context *context, void *shared, size_t block) {
    const Job *job = shared;
    const Scores *scores = job->scores;
    const size_t resamples = job->resampled->resamples;
    const size_t units =
        scores->design.clusters != NULL ? scores->design.cluster_count : scores->task_count;
    const size_t first = block * VALUE_BLOCK;
    const size_t end = at_most(first + VALUE_BLOCK, scores->model_count);
    Lanes *residuals = NULL;
    Lanes *sums = NULL;
    uint64_t *signs = NULL;
    NEW(context->arena, residuals, units);
    NEW(context->arena, sums, resamples);
    NEW(context->arena, signs, resamples * CHUNK_WORDS);
    for (size_t model = first; model < end; model++) {
        gather_residuals(job, model, residuals);
    }
    for (size_t start = 0; start < units; start += CHUNK_UNITS) {
        const size_t count = at_most(units - start, CHUNK_UNITS);
        draw_signs(context->seed, start / CHUNK_UNITS, count, resamples, signs);
        if (HAS_AVX2()) {
            sum_plus_avx2(residuals + start, count, signs, resamples, sums);
        } else {
            sum_plus(residuals + start, count, signs, resamples, sums);
        }
        TRY(progress_poll(context));
    }
    for (size_t model = first; model < end; model++) {
        for (size_t resample = 0; resample < resamples; resample++) {
            job->resampled->errors[model * resamples + resample] =
                2 * sums[resample].of[model - first] / (double)scores->task_count;
        }
    }
    return ASSAY_OK;
}

Status resample_values(Context *context, const Scores *scores, const Resampled *resampled) {
    double greatest = 0;
    for (size_t cell = 0; cell < scores->model_count * scores->task_count; cell++) {
        greatest = fabs(scores->values[cell]) > greatest ? fabs(scores->values[cell]) : greatest;
    }
    const int exponent = greatest > 0 ? ilogb(greatest) : 0;
    Job job = {scores, NULL, resampled,
               ldexp(1, exponent > MIN_EXPONENT ? -exponent : -MIN_EXPONENT)};
    return parallel_for(context, (scores->model_count + VALUE_BLOCK - 1) / VALUE_BLOCK,
                        resample_value_block, &job);
}
