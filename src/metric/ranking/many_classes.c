/* Measures of many classes, from one ranking of each class against the rest. Hand and Till's (2001)
 * mean over pairs is the mean of those AUCs once every class is given the same total weight. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "metric/ranking/resample.h"
#include "metric/ranking/steps.h"
#include "metric/weighted.h"

static Status class_totals(Arena *arena, const ScoredRows *rows, const double *weights,
                           double **totals) {
    NEW(arena, *totals, rows->stride);
    for (size_t row = 0; row < rows->count; row++) {
        (*totals)[rows->classes[row]] += weight_at(weights, row);
    }
    return ASSAY_OK;
}

/* Makes each class's weights add up to 1. `balanced` may be `weights`. */
static void balance(const ScoredRows *rows, const double *weights, const double *totals,
                    double *balanced) {
    for (size_t row = 0; row < rows->count; row++) {
        const double weight = weight_at(weights, row);
        balanced[row] = weight > 0 ? weight / totals[rows->classes[row]] : 0;
    }
}

/* The class's scores are copied together, since the sort passes over them twice. */
static Status rank_class(Context *context, ScoredRows rows, size_t code, bool keep_rows,
                         Ranking *ranking) {
    double *scores = NULL;
    NEW_UNSET(context->arena, scores, rows.count);
    for (size_t row = 0; row < rows.count; row++) {
        scores[row] = rows.scores[row * rows.stride + code];
    }
    rows.scores = scores;
    rows.stride = 1;
    rows.positive = (int32_t)code;
    return ranking_build(context, &rows, keep_rows, ranking);
}

/* Classes are measured a batch at a time, and added up in order, whatever the threads. */
typedef struct Batch {
    ScoredRows rows;
    ClassMean *means;
    size_t mean_count;
    const double *totals;
    size_t first_class;
    double *influences; /* [place in the batch][mean][row]; may be NULL */
} Batch;

static double *influence_at(const Batch *batch, size_t place, size_t mean) {
    return batch->influences + (place * batch->mean_count + mean) * batch->rows.count;
}

static Status measure_class(Context *context, void *shared, size_t place) {
    const Batch *batch = shared;
    const size_t code = batch->first_class + place;
    const bool has_rows = batch->totals[code] > 0;
    Ranking ranking;
    if (has_rows) {
        TRY(rank_class(context, batch->rows, code, batch->influences != NULL, &ranking));
    }
    for (size_t i = 0; i < batch->mean_count; i++) {
        const ClassMean *mean = &batch->means[i];
        mean->by_class[code] =
            has_rows ? ranking_measure(&ranking, mean->measure).value : (double)NAN;
        if (has_rows && batch->influences != NULL) {
            ranking_influence(&ranking, mean->measure, mean->by_class[code],
                              influence_at(batch, place, i));
        }
    }
    return ASSAY_OK;
}

static void add_influences(const Batch *batch, size_t place) {
    for (size_t i = 0; i < batch->mean_count; i++) {
        const double *own = influence_at(batch, place, i);
        for (size_t row = 0; row < batch->rows.count; row++) {
            batch->means[i].influence[row] += own[row];
        }
    }
}

static Status measure_classes(Context *context, Batch *batch) {
    const size_t class_count = batch->rows.stride;
    const size_t row_count = batch->rows.count;
    if (batch->means[0].influence == NULL) {
        return parallel_for(context, class_count, measure_class, batch);
    }
    const size_t workers = parallel_workers(context, class_count);
    NEW_UNSET(context->arena, batch->influences, workers * batch->mean_count * row_count);
    for (size_t i = 0; i < batch->mean_count; i++) {
        memset(batch->means[i].influence, 0, row_count * sizeof(double));
    }
    for (; batch->first_class < class_count; batch->first_class += workers) {
        const size_t left = class_count - batch->first_class;
        const size_t size = left < workers ? left : workers;
        TRY(parallel_for(context, size, measure_class, batch));
        for (size_t place = 0; place < size; place++) {
            if (batch->totals[batch->first_class + place] > 0) {
                add_influences(batch, place);
            }
        }
    }
    return ASSAY_OK;
}

/* The chain rule through balancing: a row's weight also dilutes the rest of its class. */
static Status unbalance_influence(Arena *arena, const Batch *batch, double present,
                                  double *influence) {
    const ScoredRows *rows = &batch->rows;
    double *means = NULL;
    NEW(arena, means, rows->stride);
    for (size_t row = 0; row < rows->count; row++) {
        means[rows->classes[row]] += rows->weights[row] * influence[row];
    }
    double total = 0;
    for (size_t code = 0; code < rows->stride; code++) {
        total += batch->totals[code];
    }
    for (size_t row = 0; row < rows->count; row++) {
        const int32_t code = rows->classes[row];
        if (rows->weights[row] > 0) {
            influence[row] =
                (influence[row] - means[code]) * (total / batch->totals[code]) / present;
        }
    }
    return ASSAY_OK;
}

static Status average_classes(Arena *arena, const Batch *batch, ClassMean *mean) {
    double sum = 0;
    double present = 0;
    for (size_t code = 0; code < batch->rows.stride; code++) {
        sum += batch->totals[code] > 0 ? mean->by_class[code] : 0;
        present += batch->totals[code] > 0;
    }
    mean->found = (RankValue){.value = sum / present, .variance = NAN};
    mean->found.reason = isnan(mean->found.value) ? "fewer than two classes have rows" : NULL;
    for (size_t row = 0; mean->influence != NULL && row < batch->rows.count; row++) {
        mean->influence[row] /= present;
    }
    return mean->influence != NULL && mean->measure == RANK_HAND_TILL
               ? unbalance_influence(arena, batch, present, mean->influence)
               : ASSAY_OK;
}

Status many_class_means(Context *context, const ScoredRows *rows, ClassMean *means, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (means[i].by_class == NULL) {
            NEW_UNSET(context->arena, means[i].by_class, rows->stride);
        }
    }
    const ArenaMark mark = arena_mark(context->arena);
    double *totals = NULL;
    TRY(class_totals(context->arena, rows, rows->weights, &totals));
    Batch batch = {.rows = *rows, .means = means, .mean_count = count, .totals = totals};
    if (means[0].measure == RANK_HAND_TILL) {
        double *balanced = NULL;
        NEW_UNSET(context->arena, balanced, rows->count);
        balance(rows, rows->weights, totals, balanced);
        batch.rows.weights = balanced;
    }
    TRY(measure_classes(context, &batch));
    for (size_t i = 0; i < count; i++) {
        TRY(average_classes(context->arena, &batch, &means[i]));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

/* One class is ranked at a time, and each replicate is drawn again for it, to save memory. */
typedef struct ClassJob {
    DrawPool pool;
    Ranking ranking;
    RankMeasure measure;
} ClassJob;

static Status class_replicate(Context *context, const void *shared, Resample *resample) {
    const ClassJob *job = shared;
    double *weights = NULL;
    TRY(draw_weights(context->arena, &job->pool, &resample->random, &weights));
    if (job->measure == RANK_HAND_TILL) {
        double *totals = NULL;
        TRY(class_totals(context->arena, job->pool.rows, weights, &totals));
        balance(job->pool.rows, weights, totals, weights);
    }
    Ranking drawn;
    TRY(ranking_with_weights(context->arena, &job->ranking, weights, &drawn));
    *resample->values = ranking_measure(&drawn, job->measure).value;
    return ASSAY_OK;
}

Status many_class_bootstrap(Context *context, const ScoredRows *rows, RankMeasure measure,
                            size_t replicate_count, double *replicates) {
    const ArenaMark mark = arena_mark(context->arena);
    ClassJob job = {.measure = measure};
    const Bootstrap bootstrap = {RANKING_PURPOSE, replicate_count, 1, class_replicate, &job};
    double *sums = NULL;
    double *present = NULL; /* by replicate: the classes that it has drawn */
    NEW(context->arena, sums, replicate_count);
    NEW(context->arena, present, replicate_count);
    TRY(draw_pool_make(context->arena, rows, rows->stride, &job.pool));
    for (size_t code = 0; code < rows->stride; code++) {
        const ArenaMark class_mark = arena_mark(context->arena);
        TRY(rank_class(context, *rows, code, true, &job.ranking));
        if (job.ranking.positives.count > 0) {
            TRY(bootstrap_run(context, bootstrap, replicates));
            for (size_t i = 0; i < replicate_count; i++) {
                sums[i] += isnan(replicates[i]) ? 0 : replicates[i];
                present[i] += !isnan(replicates[i]);
            }
        }
        arena_rewind(context->arena, class_mark);
    }
    for (size_t i = 0; i < replicate_count; i++) {
        replicates[i] = sums[i] / present[i];
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
