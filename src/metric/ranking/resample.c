/* Bootstrap replicates of a Ranking. */
#include "metric/ranking/resample.h"

#include <string.h>

#include "base/parallel.h"
#include "base/processor.h"
#include "metric/ranking/steps.h"
#include "metric/weighted.h"

/* Adds `size` uniform draws to as many counts. Lemire's (2019) exact method, on both halves of each
 * random word. Bytes keep the counts in the cache: the chance that even eight of them add up to 256
 * is below 1e-270. */
static void draw_counts(Random *stream, uint32_t size, uint8_t *counts) {
    if (size == 0) {
        return;
    }
    Random random = *stream;
    const uint32_t rejected = (0U - size) % size;
    for (uint32_t pairs = size / 2; pairs > 0;) {
        const uint64_t bits = random_bits(&random);
        const uint64_t first = (bits >> 32U) * size;
        const uint64_t second = (bits & UINT32_MAX) * size;
        if ((uint32_t)first >= rejected && (uint32_t)second >= rejected) {
            counts[first >> 32U]++;
            counts[second >> 32U]++;
            pairs--;
        }
    }
    if (size % 2 == 1) {
        counts[random_below(&random, size)]++;
    }
    *stream = random;
}

static Status pool_clusters(Arena *arena, DrawPool *pool) {
    const ScoredRows *rows = pool->rows;
    int32_t *ends = NULL; /* by cluster: its place plus one, or 0 until it is met */
    NEW(arena, ends, rows->cluster_count);
    for (size_t row = 0; row < rows->count; row++) {
        if (weight_at(rows->weights, row) > 0) {
            int32_t *end = &ends[rows->clusters[row]];
            *end = *end == 0 ? (int32_t)++pool->starts[1] : *end;
            pool->places[row] = *end - 1;
        }
    }
    return ASSAY_OK;
}

static size_t stratum_of(const ScoredRows *rows, size_t class_count, size_t row) {
    return class_count == 0 ? rows->classes[row] == rows->positive : (size_t)rows->classes[row];
}

Status draw_pool_make(Arena *arena, const ScoredRows *rows, size_t class_count, DrawPool *pool) {
    const size_t strata = class_count == 0 ? 2 : class_count;
    *pool = (DrawPool){.rows = rows, .stratum_count = rows->clusters != NULL ? 1 : strata};
    NEW(arena, pool->starts, pool->stratum_count + 1);
    NEW(arena, pool->places, rows->count);
    if (rows->clusters != NULL) {
        return pool_clusters(arena, pool);
    }
    for (size_t row = 0; row < rows->count; row++) {
        if (weight_at(rows->weights, row) > 0) {
            pool->places[row] = (int32_t)pool->starts[stratum_of(rows, class_count, row) + 1]++;
        }
    }
    for (size_t stratum = 0; stratum < strata; stratum++) {
        pool->starts[stratum + 1] += pool->starts[stratum];
    }
    for (size_t row = 0; row < rows->count; row++) {
        pool->places[row] += (int32_t)pool->starts[stratum_of(rows, class_count, row)];
    }
    return ASSAY_OK;
}

Status draw_weights(Arena *arena, const DrawPool *pool, Random *random, double **weights) {
    const size_t *starts = pool->starts;
    uint8_t *counts = NULL;
    NEW(arena, counts, starts[pool->stratum_count] + 1);
    for (size_t i = 0; i < pool->stratum_count; i++) {
        draw_counts(random, (uint32_t)(starts[i + 1] - starts[i]), counts + starts[i]);
    }
    NEW_UNSET(arena, *weights, pool->rows->count);
    for (size_t row = 0; row < pool->rows->count; row++) {
        (*weights)[row] = counts[pool->places[row]] * weight_at(pool->rows->weights, row);
    }
    return ASSAY_OK;
}

/* A step, as places among the sorted rows. */
typedef struct StepEnds {
    uint32_t positives;
    uint32_t passed;
    uint32_t tied;
} StepEnds;

typedef struct RankingJob {
    const Ranking *ranking;
    RankMeasure measure;
    DrawPool pool;   /* with weights or clusters */
    StepEnds *steps; /* without them */
    size_t step_count;
    uint32_t **scratch; /* by worker */
    uint8_t **counts;   /* by worker */
} RankingJob;

static Status weighted_replicate(Context *context, const void *shared, Resample *resample) {
    const RankingJob *job = shared;
    double *weights = NULL;
    TRY(draw_weights(context->arena, &job->pool, &resample->random, &weights));
    Ranking drawn;
    TRY(ranking_with_weights(context->arena, job->ranking, weights, &drawn));
    *resample->values = ranking_measure(&drawn, job->measure).value;
    return ASSAY_OK;
}

#ifdef __x86_64__
#include <immintrin.h>

/* Running sums, eight at a time: one product adds up a word's bytes. Returns how many it made. */
WITH_AVX2 static size_t accumulate_avx2(const uint8_t *counts, size_t size, uint32_t *sums) {
    uint32_t total = 0;
    size_t i = 0;
    for (uint64_t word = 0; i + sizeof word <= size; i += sizeof word) {
        memcpy(&word, counts + i, sizeof word);
        word *= UINT64_C(0x0101010101010101);
        const __m256i within = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)word));
        _mm256_storeu_si256((void *)(sums + i),
                            _mm256_add_epi32(within, _mm256_set1_epi32((int)total)));
        total += (uint32_t)(word >> 56U);
    }
    return i;
}
#else
#define accumulate_avx2(...) 0 /* never reached */
#endif

/* drawn[i] becomes the number of draws among a side's first i rows. */
static void draw_running_counts(Random *random, size_t size, uint8_t *counts, uint32_t *drawn) {
    memset(counts, 0, size);
    draw_counts(random, (uint32_t)size, counts);
    drawn[0] = 0;
    size_t i = HAS_AVX2() ? accumulate_avx2(counts, size, drawn + 1) : 0;
    for (uint32_t total = drawn[i]; i < size; i++) {
        total += counts[i];
        drawn[i + 1] = total;
    }
}

static double drawn_auc(const RankingJob *job, const uint32_t *positives,
                        const uint32_t *negatives) {
    uint64_t wrong = 0; /* pairs, doubled so that a tie counts 1 */
    uint32_t above = 0;
    for (size_t i = 0; i < job->step_count; i++) {
        const StepEnds step = job->steps[i];
        wrong += (uint64_t)(positives[step.positives] - above) *
                 (negatives[step.passed] + negatives[step.tied]);
        above = positives[step.positives];
    }
    const uint64_t pairs = 2 * (uint64_t)above * job->ranking->negatives.count;
    return (double)(pairs - wrong) / (double)pairs;
}

static double drawn_average_precision(const RankingJob *job, const uint32_t *positives,
                                      const uint32_t *negatives) {
    double sum = 0;
    uint32_t above = 0;
    for (size_t i = 0; i < job->step_count; i++) {
        const uint32_t found = positives[job->steps[i].positives];
        const uint32_t called = found + negatives[job->steps[i].tied];
        sum += (found - above) * ((double)found / (called + (called == 0)));
        above = found;
    }
    return sum / above;
}

static Status plain_replicate(Context *context, const void *shared, Resample *resample) {
    const RankingJob *job = shared;
    const Ranking *ranking = job->ranking;
    uint32_t *positives = job->scratch[context->worker];
    uint32_t *negatives = positives + ranking->positives.count + 1;
    uint8_t *counts = job->counts[context->worker];
    draw_running_counts(&resample->random, ranking->positives.count, counts, positives);
    draw_running_counts(&resample->random, ranking->negatives.count, counts, negatives);
    resample->values[0] = job->measure == RANK_AVERAGE_PRECISION
                              ? drawn_average_precision(job, positives, negatives)
                              : drawn_auc(job, positives, negatives);
    return ASSAY_OK;
}

static Status prepare_plain(Arena *arena, size_t workers, RankingJob *job) {
    const Ranking *ranking = job->ranking;
    NEW_UNSET(arena, job->steps, ranking->positives.count + 1);
    for (Step step = {0}; next_step(ranking, &step);) {
        job->steps[job->step_count++] = (StepEnds){
            (uint32_t)step.positives.end, (uint32_t)step.passed.end, (uint32_t)step.tied.end};
    }
    NEW_UNSET(arena, job->scratch, workers);
    NEW_UNSET(arena, job->counts, workers);
    for (size_t worker = 0; worker < workers; worker++) {
        NEW_UNSET(arena, job->scratch[worker], ranking->source.count + 2);
        NEW_UNSET(arena, job->counts[worker], ranking->source.count);
    }
    return ASSAY_OK;
}

Status ranking_bootstrap(Context *context, const Ranking *ranking, RankMeasure measure,
                         size_t replicate_count, double *replicates) {
    const ArenaMark mark = arena_mark(context->arena);
    RankingJob job = {.ranking = ranking, .measure = measure};
    Bootstrap bootstrap = {RANKING_PURPOSE, replicate_count, 1, weighted_replicate, &job};
    if (ranking->source.weights == NULL && ranking->source.clusters == NULL) {
        TRY(prepare_plain(context->arena, parallel_workers(context, replicate_count), &job));
        bootstrap.replicate = plain_replicate;
    } else {
        TRY(draw_pool_make(context->arena, &ranking->source, 0, &job.pool));
    }
    TRY(bootstrap_run(context, bootstrap, replicates));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
