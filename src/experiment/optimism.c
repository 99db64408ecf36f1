/* Scoring one bootstrap model on its own sample, and on the original rows. */
#include "experiment/optimism.h"

#include <string.h>

static Status select_outputs(Arena *arena, const Record *record, const double *all, Rows rows,
                             const double **selected) {
    const size_t width = target_width(&record->learner.dataset->target);
    double *outputs = NULL;
    NEW_UNSET(arena, outputs, rows.count * width);
    for (size_t i = 0; i < rows.count; i++) {
        memcpy(outputs + i * width, all + (size_t)rows.rows[i] * width, width * sizeof *all);
    }
    *selected = outputs;
    return ASSAY_OK;
}

static Status measure_on(Context *context, const Record *record, const double *all, Rows rows,
                         size_t slot, SplitValues values) {
    const double *outputs = NULL;
    ModelPredictions predictions;
    TRY(select_outputs(context->arena, record, all, rows, &outputs));
    TRY(trial_predictions(context, &record->learner, rows, outputs, &predictions));
    TRY(trial_check_predictions(context, &record->learner, &predictions, record->metrics));
    return split_values_measure(context, &predictions, record->metrics, slot, values);
}

Status optimism_trial(Context *context, const Record *record, const PreparedLearner *learner,
                      size_t slot, const Split *split, Trial *trial) {
    Split whole = *split;
    TRY(first_rows(context->arena, learner->dataset->row_count, &whole.test));
    TRY(learner_cache_trial(context, record->all_rows_cache, learner, slot, &whole, slot, trial));
    TRY(measure_on(context, record, trial->outputs, split->training, slot, record->on_sample));
    TRY(measure_on(context, record, trial->outputs, whole.test, slot, record->on_all_rows));
    /* A store keeps the out-of-bag trial apart, since others read that as held-out predictions. */
    return record->cache != NULL
               ? learner_cache_trial(context, record->cache, learner, slot, split, slot, trial)
               : select_outputs(context->arena, record, trial->outputs, split->test,
                                &trial->outputs);
}
