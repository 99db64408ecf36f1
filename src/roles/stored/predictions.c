/* Laying a data set's stored trials end to end as Predictions. */
#include <string.h>

#include "data/refits.h"
#include "roles/stored/dataset.h"
#include "store/blocks.h"
#include "store/register.h"

/* The test rows of all splits, one split after another. */
typedef struct Layout {
    size_t *starts; /* by split, and then their total */
    size_t count;
    int32_t *rows; /* NULL until a learner has been read */
} Layout;

static Status read_layout(Context *context, Store *store, const StoredDataset *dataset,
                          bool is_refit, Layout *layout) {
    const size_t splits = dataset->whole.resampling.split_count;
    sqlite3_stmt *query = NULL;
    *layout = (Layout){0};
    NEW(context->arena, layout->starts, splits + 1);
    TRY(store_query(context, store, &query,
                    is_refit /* whose splits are not kept */
                        ? "SELECT split, sum(json_array_length(predictions)) AS size FROM trial t "
                          "JOIN block ON block.trial = t.id WHERE entrant = ? AND kind = 'test' "
                          "AND json_valid(predictions) GROUP BY split "
                          "HAVING size BETWEEN 1 AND ? ORDER BY split"
                        : "SELECT number, test_count FROM split WHERE dataset = ? AND number >= 0 "
                          "AND test_count BETWEEN 1 AND ? ORDER BY number",
                    "iz", is_refit ? dataset->learners->id : dataset->id,
                    dataset->whole.row_count));
    for (size_t split = 0; split < splits; split++) {
        bool has_row = false;
        TRY(store_next(context, store, query, &has_row));
        if (!has_row || sqlite3_column_int64(query, 0) != (int64_t)split) {
            return store_damaged(context, store, "a trial lacks its split");
        }
        layout->count += (size_t)sqlite3_column_int64(query, 1);
        layout->starts[split + 1] = layout->count;
    }
    return layout->count < INT32_MAX
               ? ASSAY_OK
               : BAD_INPUT(context,
                           "%s has more predictions by each learner on '%s' than the limit of %d "
                           "rows; ⟦`assay run --store`⟧ scores them a split at a time",
                           store->path, dataset->whole.name, INT32_MAX - 1);
}

static Status read_trials(Context *context, Store *store, const StoredDataset *dataset,
                          int64_t learner, const Layout *layout, int32_t *rows, double *outputs) {
    const Target *target = &dataset->whole.actual;
    sqlite3_stmt *query = NULL;
    TRY(store_query(context, store, &query,
                    "SELECT id FROM trial WHERE entrant = ? AND kind = 'test' AND split >= 0 "
                    "ORDER BY split",
                    "i", learner));
    for (size_t split = 0; split < dataset->whole.resampling.split_count; split++) {
        const size_t start = layout->starts[split];
        bool has_row = false;
        TRY(store_next(context, store, query, &has_row));
        TRY(blocks_read(context, store, sqlite3_column_int64(query, 0),
                        layout->starts[split + 1] - start, target->class_count, rows + start,
                        outputs + start * target_width(target)));
        TRY(progress_poll(context));
    }
    for (size_t at = 0; at < layout->count; at++) {
        if ((size_t)rows[at] >= dataset->whole.row_count ||
            (layout->rows != NULL && rows[at] != layout->rows[at])) {
            return store_damaged(context, store, "a trial is not on the rows of its split");
        }
    }
    return ASSAY_OK;
}

static Status read_model(Context *context, Store *store, const StoredDataset *dataset,
                         const StoredLearner *learner, Layout *layout, ModelOutputs *model) {
    Target target = dataset->whole.actual;
    int32_t *rows = NULL;
    double *outputs = NULL;
    NEW_UNSET(context->arena, rows, layout->count);
    NEW_UNSET(context->arena, outputs, layout->count * target_width(&target));
    TRY(read_trials(context, store, dataset, learner->id, layout, rows, outputs));
    if (layout->rows == NULL) {
        layout->rows = rows;
    } else {
        arena_release(context->arena, rows);
    }
    /* Only two classes have a score. */
    target.positive = target.class_count == 2 ? target.positive : MISSING_CODE;
    *model = learner->model;
    return model_take_outputs(context->arena, &target, outputs, layout->count, model);
}

/* A run scores such rows in the order of the data, and resampling them depends on it. */
static Status pool_rows(Context *context, const Layout *layout, size_t row_count,
                        Predictions *predictions) {
    int32_t *places = NULL; /* by row, from 1; then by tested row, from 0 */
    NEW(context->arena, places, row_count);
    for (size_t at = 0; at < layout->count; at++) {
        places[layout->rows[at]] = (int32_t)at + 1;
    }
    size_t count = 0;
    bool is_in_order = true;
    for (size_t row = 0; row < row_count; row++) {
        if (places[row] > 0) {
            places[count] = places[row] - 1;
            is_in_order &= (size_t)places[count] == count;
            count++;
        }
    }
    predictions->resampling = (Resampling){0};
    return is_in_order ? ASSAY_OK
                       : predictions_select(context, predictions, places, count, predictions);
}

static Status mark_splits(Arena *arena, const Layout *layout, const Predictions *whole,
                          Predictions *predictions) {
    int32_t *splits = NULL;
    int32_t *items = NULL;
    int32_t *item_from_one = NULL; /* by row */
    Predictions *population = NULL;
    NEW_UNSET(arena, splits, layout->count);
    NEW_UNSET(arena, items, layout->count);
    NEW(arena, item_from_one, whole->row_count);
    NEW(arena, population, 1);
    int32_t item_count = 0;
    for (size_t at = 0, split = 0; at < layout->count; at++) {
        int32_t *item = &item_from_one[layout->rows[at]];
        split += at == layout->starts[split + 1];
        splits[at] = (int32_t)split;
        *item = *item > 0 ? *item : ++item_count;
        items[at] = *item - 1;
    }
    if ((size_t)item_count < layout->count) {
        predictions->items = items;
        predictions->item_count = (size_t)item_count;
    }
    *population = *whole;
    predictions->population = population;
    predictions->splits = splits;
    predictions->splits_stay_apart = true;
    return ASSAY_OK;
}

static Status read_models(Context *context, Store *store, const StoredDataset *dataset,
                          bool is_refit, Layout *layout, Predictions *predictions) {
    ModelOutputs *models = NULL;
    TRY(read_layout(context, store, dataset, is_refit, layout));
    NEW(context->arena, models, dataset->learner_count);
    size_t model = 0;
    do {
        TRY(read_model(context, store, dataset, &dataset->learners[model], layout, &models[model]));
    } while (++model < dataset->learner_count);
    TRY(predictions_select(context, &dataset->whole, layout->rows, layout->count, predictions));
    predictions->models = models;
    predictions->model_count = dataset->learner_count;
    return ASSAY_OK;
}

/* Replaces each learner by its refit, and leaves none unless all have finished theirs. */
static Status find_refitted(Context *context, Store *store, StoredDataset *dataset) {
    StoredLearner *learners = NULL;
    NEW(context->arena, learners, dataset->learner_count);
    for (size_t i = 0; i < dataset->learner_count; i++) {
        sqlite3_stmt *query = NULL;
        bool has_row = false;
        learners[i] = dataset->learners[i];
        TRY(store_query(context, store, &query,
                        "SELECT r.id FROM entrant e JOIN entrant r ON r.dataset = e.dataset "
                        "AND r.learner = e.learner || ', " STORE_REFIT_VARIANT "' "
                        "AND r.definition = e.definition WHERE e.id = ?1 AND ?2 = "
                        "(SELECT count(*) FROM trial WHERE entrant = r.id AND kind = 'test')",
                        "iz", learners[i].id, dataset->whole.resampling.split_count));
        TRY(store_next(context, store, query, &has_row));
        learners[i].id = has_row ? sqlite3_column_int64(query, 0) : 0;
        dataset->learner_count = has_row ? dataset->learner_count : 0;
    }
    dataset->learners = learners;
    return ASSAY_OK;
}

/* `predictions` are leave-one-out's, as they were laid out. */
static Status read_refits(Context *context, Store *store, StoredDataset dataset, Layout layout,
                          Predictions *predictions) {
    const size_t units = dataset.whole.resampling.split_count;
    Predictions *refits = NULL;
    NEW(context->arena, refits, 1);
    *refits = *predictions;
    predictions->leaves_one_out = true;
    if (dataset.whole.clusters == NULL || !groups_are_folds(units)) {
        dataset.whole.resampling = refit_resampling(dataset.whole.row_count, units);
        TRY(find_refitted(context, store, &dataset));
        if (dataset.learner_count == 0) {
            return ASSAY_OK;
        }
        TRY(read_models(context, store, &dataset, true, &layout, refits));
    }
    predictions->refits = refits;
    return mark_splits(context->arena, &layout, &dataset.whole, refits);
}

Status stored_predictions_read(Context *context, Store *store, const StoredDataset *dataset,
                               Predictions *predictions) {
    Layout layout;
    TRY(read_models(context, store, dataset, false, &layout, predictions));
    if (!text_equal(dataset->combination, "pooled")) {
        return mark_splits(context->arena, &layout, &dataset->whole, predictions);
    }
    if (dataset->whole.resampling.split_count > 1) {
        TRY(read_refits(context, store, *dataset, layout, predictions));
    }
    return pool_rows(context, &layout, dataset->whole.row_count, predictions);
}
