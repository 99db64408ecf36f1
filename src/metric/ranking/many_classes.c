/* Measures of many classes, from one ranking of each class against the rest. Hand and Till's (2001)
 * mean over pairs is the mean of those AUCs once every class is given the same total weight. */
#include <math.h>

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

static Status rank_class(Context *context, ScoredRows rows, size_t code, bool keep_rows,
                         Ranking *ranking) {
    rows.scores += code;
    rows.positive = (int32_t)code;
    return ranking_build(context, &rows, keep_rows, ranking);
}

/* Classes are measured a batch at a time, and added up in order, whatever the threads. */
typedef struct Batch {
    ScoredRows rows;
    RankMeasure measure;
    const double *totals;
    size_t first_class;
    double *values;     /* by class */
    double *influences; /* [place in the batch][row]; may be NULL */
} Batch;

static Status measure_class(Context *context, void *shared, size_t place) {
    const Batch *batch = shared;
    const size_t code = batch->first_class + place;
    batch->values[code] = NAN;
    if (batch->totals[code] > 0) {
        Ranking ranking;
        TRY(rank_class(context, batch->rows, code, batch->influences != NULL, &ranking));
        batch->values[code] = ranking_measure(&ranking, batch->measure).value;
        if (batch->influences != NULL) {
            ranking_influence(&ranking, batch->measure,
                              batch->influences + place * batch->rows.count);
        }
    }
    return ASSAY_OK;
}

static Status measure_classes(Context *context, Batch *batch, double *influence) {
    const size_t class_count = batch->rows.stride;
    const size_t row_count = batch->rows.count;
    if (influence == NULL) {
        return parallel_for(context, class_count, measure_class, batch);
    }
    const size_t workers = parallel_workers(context, class_count);
    NEW_UNSET(context->arena, batch->influences, workers * row_count);
    for (size_t row = 0; row < row_count; row++) {
        influence[row] = 0;
    }
    for (; batch->first_class < class_count; batch->first_class += workers) {
        const size_t left = class_count - batch->first_class;
        const size_t size = left < workers ? left : workers;
        TRY(parallel_for(context, size, measure_class, batch));
        for (size_t place = 0; place < size; place++) {
            const bool has_rows = batch->totals[batch->first_class + place] > 0;
            for (size_t row = 0; has_rows && row < row_count; row++) {
                influence[row] += batch->influences[place * row_count + row];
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

Status many_class_measure(Context *context, const ScoredRows *rows, RankMeasure measure,
                          RankValue *mean, double *by_class, double *influence) {
    const ArenaMark mark = arena_mark(context->arena);
    double *totals = NULL;
    TRY(class_totals(context->arena, rows, rows->weights, &totals));
    Batch batch = {.rows = *rows, .measure = measure, .totals = totals, .values = by_class};
    if (by_class == NULL) {
        NEW_UNSET(context->arena, batch.values, rows->stride);
    }
    if (measure == RANK_HAND_TILL) {
        double *balanced = NULL;
        NEW_UNSET(context->arena, balanced, rows->count);
        balance(rows, rows->weights, totals, balanced);
        batch.rows.weights = balanced;
    }
    TRY(measure_classes(context, &batch, influence));
    double sum = 0;
    double present = 0;
    for (size_t code = 0; code < rows->stride; code++) {
        sum += totals[code] > 0 ? batch.values[code] : 0;
        present += totals[code] > 0;
    }
    *mean = (RankValue){.value = sum / present, .variance = NAN};
    mean->reason = isnan(mean->value) ? "fewer than two classes have rows" : NULL;
    for (size_t row = 0; influence != NULL && row < rows->count; row++) {
        influence[row] /= present;
    }
    if (influence != NULL && measure == RANK_HAND_TILL) {
        TRY(unbalance_influence(context->arena, &batch, present, influence));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

/* One class is ranked at a time, and each replicate is drawn again for it, to save memory. */
typedef struct ClassBootstrap {
    DrawPool pool;
    Ranking ranking;
    RankMeasure measure;
    double *sums;    /* by replicate */
    double *present; /* by replicate: the classes that it has drawn */
} ClassBootstrap;

static Status add_class_to_replicate(Context *context, void *shared, size_t replicate) {
    const ClassBootstrap *bootstrap = shared;
    double *weights = NULL;
    TRY(draw_weights(context, &bootstrap->pool, replicate, &weights));
    if (bootstrap->measure == RANK_HAND_TILL) {
        double *totals = NULL;
        TRY(class_totals(context->arena, bootstrap->pool.rows, weights, &totals));
        balance(bootstrap->pool.rows, weights, totals, weights);
    }
    double value = 0;
    TRY(ranking_reweigh(context->arena, &bootstrap->ranking, bootstrap->measure, weights, &value));
    if (!isnan(value)) {
        bootstrap->sums[replicate] += value;
        bootstrap->present[replicate]++;
    }
    return ASSAY_OK;
}

Status many_class_bootstrap(Context *context, const ScoredRows *rows, RankMeasure measure,
                            size_t replicate_count, double *replicates) {
    const ArenaMark mark = arena_mark(context->arena);
    ClassBootstrap bootstrap = {.measure = measure};
    NEW(context->arena, bootstrap.sums, replicate_count);
    NEW(context->arena, bootstrap.present, replicate_count);
    TRY(draw_pool_make(context->arena, rows, rows->stride, &bootstrap.pool));
    for (size_t code = 0; code < rows->stride; code++) {
        const ArenaMark class_mark = arena_mark(context->arena);
        TRY(rank_class(context, *rows, code, true, &bootstrap.ranking));
        if (bootstrap.ranking.positives.count > 0) {
            TRY(parallel_for(context, replicate_count, add_class_to_replicate, &bootstrap));
        }
        arena_rewind(context->arena, class_mark);
    }
    for (size_t replicate = 0; replicate < replicate_count; replicate++) {
        replicates[replicate] = bootstrap.sums[replicate] / bootstrap.present[replicate];
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
