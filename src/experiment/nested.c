/* Measuring the trials of nested cross-validation. */
#include "experiment/nested.h"

#include <math.h>
#include <string.h>

#include "metric/evaluator.h"

FoldPair nested_pair(size_t index) {
    FoldPair pair = {.first = index};
    while (pair.first > pair.second) {
        pair.first -= ++pair.second;
    }
    return pair;
}

Status nested_open(Arena *arena, const Refits *refits, Record *record) {
    NEW(arena, record->nested_values, (size_t)NESTED_REPEATS * NESTED_FOLDS * NESTED_FOLDS);
    NEW(arena, record->nested_influence, NESTED_REPEATS * refits->row_count);
    return ASSAY_OK;
}

static Status keep_influence(Context *context, const ModelPredictions *predictions,
                             MetricList metric, Rows rows, double *influence) {
    MetricEvaluator evaluator;
    MeanSample sample;
    TRY(evaluator_open(context, predictions, metric, FOR_RESAMPLING, &evaluator));
    TRY(evaluator_influence(context, &evaluator, metric.items[0], &sample));
    for (size_t first = 0; first < rows.count; first += BLOCK_ROWS) {
        double block[BLOCK_ROWS];
        const size_t count = sample_block(&sample, first, block);
        for (size_t i = 0; i < count; i++) {
            influence[rows.rows[first + i]] = block[i];
        }
    }
    return ASSAY_OK;
}

/* The first of the pair is tested. */
static Status measure_fold(Context *context, const Refits *refits, const Record *record,
                           const Split *split, const double *outputs, FoldPair pair) {
    const size_t width = target_width(&record->learner.dataset->target);
    const size_t start = split->repeat * refits->row_count;
    int32_t *rows = NULL;
    double *own = NULL;
    NEW_UNSET(context->arena, rows, split->test.count);
    NEW_UNSET(context->arena, own, split->test.count * width);
    Rows fold = {.rows = rows};
    for (size_t i = 0; i < split->test.count; i++) {
        if (refits->folds[start + (size_t)split->test.rows[i]] == pair.first) {
            memcpy(own + fold.count * width, outputs + i * width, width * sizeof *own);
            rows[fold.count++] = split->test.rows[i];
        }
    }
    ModelPredictions predictions;
    Estimate measured;
    TRY(trial_predictions(context, &record->learner, fold, own, &predictions));
    TRY(metrics_measure(context, &predictions, record->metrics, &measured));
    record
        ->nested_values[(split->repeat * NESTED_FOLDS + pair.first) * NESTED_FOLDS + pair.second] =
        measured.value;
    return pair.first == pair.second && !isnan(measured.value)
               ? keep_influence(context, &predictions, record->metrics, fold,
                                record->nested_influence + start)
               : ASSAY_OK;
}

Status nested_measure(Context *context, const Refits *refits, const Record *record,
                      const Split *split, const double *outputs) {
    const FoldPair pair = nested_pair(split->fold);
    TRY(measure_fold(context, refits, record, split, outputs, pair));
    return pair.first == pair.second ? ASSAY_OK
                                     : measure_fold(context, refits, record, split, outputs,
                                                    (FoldPair){pair.second, pair.first});
}
