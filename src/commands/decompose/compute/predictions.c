/* Bias and variance from predictions that were made elsewhere. */
#include "commands/decompose/compute.h"

#include <math.h>

#include "base/buckets.h"

static const char CURE[] = "give a column for each training set with ⟦--predicted A,B,C⟧, or a "
                           "long file with id and repeat columns";

static Status check_outputs(Context *context, const Predictions *predictions) {
    TRY(target_require_scalar(context, &predictions->actual, predictions->name));
    for (size_t i = 0; i < predictions->model_count; i++) {
        const ModelOutputs *model = &predictions->models[i];
        if (model->values == NULL && model->classes == NULL) {
            return BAD_INPUT(context,
                             "%s: '%s' ranks the rows but predicts no class; give ⟦--threshold⟧",
                             predictions->name, model->name);
        }
    }
    return ASSAY_OK;
}

static double prediction_at(const ModelOutputs *model, size_t row) {
    return model->values != NULL ? model->values[row] : model->classes[row];
}

/* `points` has one row for each. */
static RunPredictions test_points_of(const Predictions *points) {
    const Column *clusters = points->clusters;
    return (RunPredictions){.point_count = points->row_count,
                            .actual = points->actual,
                            .weights = points->weights,
                            .clusters = clusters == NULL ? NULL : clusters->codes,
                            .cluster_count = clusters == NULL ? 0 : clusters->level_count};
}

static Status add_result(Context *context, const RunPredictions *predicted, const char *model,
                         const char *dataset, Matching matching, Decompositions *results) {
    TRY(check_recurrence(context, predicted, dataset, CURE));
    RESERVE(context->arena, results->items, results->capacity, results->count + 1);
    ModelDecomposition *result = &results->items[results->count++];
    *result = (ModelDecomposition){
        .model = model, .dataset = dataset, .number = NAN, .matching = matching};
    return decompose_model(context, predicted, result);
}

static Status decompose_columns(Context *context, const Predictions *predictions,
                                Decompositions *results) {
    const size_t width = predictions->model_count;
    size_t *starts = NULL;
    int32_t *runs = NULL;
    double *values = NULL;
    NEW(context->arena, starts, predictions->row_count + 1);
    NEW_UNSET(context->arena, runs, predictions->row_count * width);
    NEW_UNSET(context->arena, values, predictions->row_count * width);
    for (size_t row = 0; row < predictions->row_count; row++) {
        starts[row + 1] = starts[row] + width;
        for (size_t run = 0; run < width; run++) {
            runs[row * width + run] = (int32_t)run;
            values[row * width + run] = prediction_at(&predictions->models[run], row);
        }
    }
    RunPredictions predicted = test_points_of(predictions);
    predicted.run_count = width;
    predicted.starts = starts;
    predicted.runs = runs;
    predicted.predictions = values;
    return add_result(context, &predicted, predictions->name, predictions->name, MATCHED_BY_COLUMN,
                      results);
}

/* The rows of each test point: by id or, without ids, by their place within each repeat. */
static Status find_points(Context *context, const Predictions *predictions, Buckets *points) {
    const size_t row_count = predictions->row_count;
    if (predictions->items != NULL) {
        return buckets_make(context->arena, predictions->items, predictions->item_count, NULL,
                            row_count, points);
    }
    const size_t split_count = predictions->resampling.split_count;
    int32_t *places = NULL;
    int32_t *sizes = NULL;
    NEW(context->arena, places, row_count);
    NEW(context->arena, sizes, split_count);
    for (size_t row = 0; row < row_count; row++) {
        places[row] = sizes[predictions->splits[row]]++;
    }
    for (size_t split = 1; split < split_count; split++) {
        if (sizes[split] != sizes[0]) {
            return BAD_INPUT(context, "%s: its splits do not test the same points; %s",
                             predictions->name, CURE);
        }
    }
    return buckets_make(context->arena, places, (size_t)sizes[0], NULL, row_count, points);
}

/* Each point's first row, and each prediction's run: its split, or else its turn at that point. */
static Status order_rows(Context *context, const Predictions *predictions, const Buckets *points,
                         int32_t *firsts, int32_t *runs) {
    for (size_t point = 0; point < points->count; point++) {
        const size_t start = points->starts[point];
        firsts[point] = points->items[start];
        const double actual = target_scalar(&predictions->actual, (size_t)firsts[point]);
        for (size_t at = start; at < points->starts[point + 1]; at++) {
            const int32_t row = points->items[at];
            if (target_scalar(&predictions->actual, (size_t)row) != actual) {
                return BAD_INPUT(context,
                                 "%s: rows %d and %d should be one test point, but their actual "
                                 "values differ; %s",
                                 predictions->name, firsts[point] + 1, row + 1, CURE);
            }
            runs[at] =
                predictions->splits != NULL ? predictions->splits[row] : (int32_t)(at - start);
        }
    }
    return ASSAY_OK;
}

static Status decompose_repeats(Context *context, const Predictions *predictions,
                                Decompositions *results) {
    Buckets points;
    int32_t *firsts = NULL;
    int32_t *runs = NULL;
    double *values = NULL;
    TRY(find_points(context, predictions, &points));
    NEW(context->arena, firsts, points.count);
    NEW(context->arena, runs, predictions->row_count);
    NEW(context->arena, values, predictions->row_count);
    TRY(order_rows(context, predictions, &points, firsts, runs));
    Predictions distinct;
    TRY(predictions_select(context, predictions, firsts, points.count, &distinct));
    RunPredictions predicted = test_points_of(&distinct);
    predicted.starts = points.starts;
    predicted.runs = runs;
    predicted.predictions = values;
    for (size_t at = 0; at < predictions->row_count; at++) {
        predicted.run_count =
            (size_t)runs[at] < predicted.run_count ? predicted.run_count : (size_t)runs[at] + 1;
    }
    for (size_t i = 0; i < predictions->model_count; i++) {
        for (size_t at = 0; at < predictions->row_count; at++) {
            values[at] = prediction_at(&predictions->models[i], (size_t)points.items[at]);
        }
        TRY(add_result(context, &predicted, predictions->models[i].name, predictions->name,
                       predictions->items != NULL ? MATCHED_BY_ID : MATCHED_BY_PLACE, results));
    }
    return ASSAY_OK;
}

Status decompose_predictions(Context *context, const Predictions *predictions,
                             Decompositions *results) {
    TRY(check_outputs(context, predictions));
    const bool has_folds = predictions->resampling.folds > 1;
    if (predictions->items == NULL && (predictions->splits == NULL || has_folds)) {
        return decompose_columns(context, predictions, results);
    }
    if (has_folds) {
        add_note(
            context, NOTE_OVERLAPPING_TRAINING_SETS,
            "%s comes from cross-validation, whose training sets are more alike than fresh samples "
            "would be, so some variance passes for bias. Bootstrap samples show more of it.",
            predictions->name);
    }
    return decompose_repeats(context, predictions, results);
}
