/* Which task and repeat each row of a score table holds, and the resampling behind its splits. */
#include "base/number.h"
#include "base/sort.h"
#include "read/scores_layout.h"
#include <math.h>

enum { USUAL_FOLDS = 10 };

typedef struct Rows {
    const Table *table;
    const ScoreColumns *columns;
    const ScoresOptions *options;
    const bool *left_out;
    Key dataset;
    Key item;
    Key repeat;
    Key fold;
} Rows;

/* What is seen of one data set's splits, taken repeat by repeat. */
typedef struct SplitTally {
    size_t splits;
    size_t repeats;
    int32_t current_repeat;
    size_t folds_in_current;
    size_t most_folds;
    double training_rows;
    double test_rows;
} SplitTally;

static double ratio_from_fraction(double fraction) {
    return fraction / (1 - fraction);
}

Resampling assume_resampling(Context *context, const Table *table, size_t split_count,
                             const ScoresOptions *options) {
    Resampling resampling = {.split_count = split_count, .folds = 1, .test_ratio = 1};
    if (!isnan(options->test_fraction)) {
        resampling.test_ratio = ratio_from_fraction(options->test_fraction);
    } else if (split_count > 1) {
        const size_t folds = split_count < USUAL_FOLDS ? split_count : USUAL_FOLDS;
        resampling.folds = split_count % folds == 0 ? folds : 1;
        resampling.test_ratio = 1 / (double)(folds - 1);
        add_note(context, "assumed-folds",
                 "%s does not say how large its test sets were, so %zu-fold cross-validation was "
                 "assumed. Intervals and tests depend on it: if it is wrong, give --test-fraction.",
                 table->source, folds);
    }
    return resampling;
}

static Resampling resampling_of(Context *context, const Rows *rows, const SplitTally *tally) {
    const bool balanced = tally->most_folds * tally->repeats == tally->splits;
    Resampling resampling = {.split_count = tally->splits,
                             .folds = balanced ? tally->most_folds : 1};
    if (tally->training_rows > 0 && tally->test_rows > 0) {
        resampling.test_ratio = tally->test_rows / tally->training_rows;
        if (resampling.folds > 1 || tally->splits == 1) {
            resampling.tested_rows = (size_t)round(tally->test_rows / (double)tally->repeats);
        }
    } else if (tally->most_folds == 1) {
        return assume_resampling(context, rows->table, tally->splits, rows->options);
    } else if (!isnan(rows->options->test_fraction)) {
        resampling.test_ratio = ratio_from_fraction(rows->options->test_fraction);
    } else {
        resampling.test_ratio = 1 / (double)(tally->most_folds - 1);
    }
    return resampling;
}

static Status add_size(Context *context, const Table *table, const Column *column, size_t row,
                       double *total) {
    if (column == NULL) {
        return ASSAY_OK;
    }
    const double size = column->type == COLUMN_NUMERIC ? column->numbers[row] : NAN;
    if (!(size > 0 && size <= INT32_MAX)) {
        return BAD_INPUT(context,
                         "%s, column '%s': expected a number of rows above 0; correct it or "
                         "remove the column",
                         table_place(context->arena, table, row), column->name);
    }
    *total += size;
    return ASSAY_OK;
}

static Status tally_split(Context *context, const Rows *rows, size_t row, SplitTally *tally) {
    const int32_t repeat = key_code(&rows->repeat, row);
    if (tally->splits++ == 0 || repeat != tally->current_repeat) {
        tally->current_repeat = repeat;
        tally->folds_in_current = 0;
        tally->repeats++;
    }
    if (++tally->folds_in_current > tally->most_folds) {
        tally->most_folds = tally->folds_in_current;
    }
    TRY(add_size(context, rows->table, rows->columns->training_rows, row, &tally->training_rows));
    return add_size(context, rows->table, rows->columns->test_rows, row, &tally->test_rows);
}

/* A row of each split, ordered by repeat and then fold. */
static Status rows_of_splits(Context *context, const Rows *rows, const Key *splits,
                             int32_t **ordered) {
    int32_t *row_of;
    double *rank;
    NEW(context->arena, row_of, splits->count);
    NEW(context->arena, rank, splits->count);
    NEW(context->arena, *ordered, splits->count);
    for (size_t row = rows->table->row_count; row-- > 0;) {
        if (!rows->left_out[row]) {
            row_of[splits->codes[row]] = (int32_t)row;
            rank[splits->codes[row]] = key_code(&rows->repeat, row) * (double)rows->fold.count +
                                       key_code(&rows->fold, row);
        }
    }
    TRY(sort_order(context->arena, rank, splits->count, *ordered));
    for (size_t index = 0; index < splits->count; index++) {
        (*ordered)[index] = row_of[(*ordered)[index]];
    }
    return ASSAY_OK;
}

/* Numbers the splits within each data set. The names are those of the last data set's. */
static Status number_splits(Context *context, const Rows *rows, Key *numbered, Scores *scores) {
    const size_t row_count = rows->table->row_count;
    Key labels;
    Key splits;
    int32_t *ordered;
    TRY(key_from_pair(context, row_count, &rows->repeat, &rows->fold, rows->left_out, &labels));
    TRY(key_from_pair(context, row_count, &rows->dataset, &labels, rows->left_out, &splits));
    TRY(rows_of_splits(context, rows, &splits, &ordered));

    SplitTally *tallies;
    int32_t *number;
    Resampling *resampling;
    NEW(context->arena, tallies, rows->dataset.count);
    NEW(context->arena, resampling, rows->dataset.count);
    NEW(context->arena, number, splits.count);
    NEW(context->arena, numbered->names, splits.count);
    NEW(context->arena, numbered->codes, row_count);
    numbered->count = 0;
    for (size_t index = 0; index < splits.count; index++) {
        const size_t row = (size_t)ordered[index];
        SplitTally *tally = &tallies[key_code(&rows->dataset, row)];
        number[splits.codes[row]] = (int32_t)tally->splits;
        numbered->names[tally->splits] = labels.names[labels.codes[row]];
        TRY(tally_split(context, rows, row, tally));
        numbered->count = tally->splits > numbered->count ? tally->splits : numbered->count;
    }
    for (size_t row = 0; row < row_count; row++) {
        numbered->codes[row] = number[splits.codes[row]];
    }
    for (size_t dataset = 0; dataset < rows->dataset.count; dataset++) {
        resampling[dataset] = resampling_of(context, rows, &tallies[dataset]);
    }
    scores->resampling = resampling;
    return ASSAY_OK;
}

static Status number_rows(Context *context, const Rows *rows, Key *key) {
    *key = (Key){0};
    NEW(context->arena, key->codes, rows->table->row_count);
    for (size_t row = 0; row < rows->table->row_count; row++) {
        key->codes[row] = rows->left_out[row] ? 0 : (int32_t)key->count++;
    }
    return ASSAY_OK;
}

static Status assign_clusters(Context *context, const Rows *rows, const Key *task, Scores *scores) {
    Key cluster;
    TRY(key_from_column(context, rows->table, rows->columns->cluster, rows->left_out, &cluster));
    if (cluster.codes == NULL) {
        return ASSAY_OK;
    }
    int32_t *clusters;
    bool *assigned;
    NEW(context->arena, clusters, task->count);
    NEW(context->arena, assigned, task->count);
    for (size_t row = 0; row < rows->table->row_count; row++) {
        const int32_t code = task->codes[row];
        if (rows->left_out[row]) {
            continue;
        }
        if (assigned[code] && clusters[code] != cluster.codes[row]) {
            return BAD_INPUT(context,
                             "%s, column '%s': this task is in cluster '%s' here and '%s' above; "
                             "--cluster needs one cluster for each task",
                             table_place(context->arena, rows->table, row),
                             rows->columns->cluster->name, cluster.names[cluster.codes[row]],
                             cluster.names[clusters[code]]);
        }
        assigned[code] = true;
        clusters[code] = cluster.codes[row];
    }
    scores->clusters = clusters;
    scores->cluster_count = cluster.count;
    return ASSAY_OK;
}

static Status read_keys(Context *context, Rows *rows, const bool *left_out) {
    const ScoreColumns *columns = rows->columns;
    rows->left_out = left_out;
    TRY(key_from_column(context, rows->table, columns->dataset, left_out, &rows->dataset));
    TRY(key_from_column(context, rows->table, columns->item, left_out, &rows->item));
    TRY(key_from_column(context, rows->table, columns->repeat, left_out, &rows->repeat));
    return key_from_column(context, rows->table, columns->fold, left_out, &rows->fold);
}

/* Tasks are the splits of one data set, or data sets with their splits as repeats. */
static Status place_splits(Context *context, const Rows *rows, RowPlaces *places, Scores *scores) {
    if (rows->dataset.count == 1) {
        scores->task_kind = TASK_FOLD;
        return number_splits(context, rows, &places->task, scores);
    }
    scores->task_kind = TASK_DATASET;
    places->task = rows->dataset;
    return number_splits(context, rows, &places->repeat, scores);
}

static Status place_named_tasks(Context *context, const Rows *rows, RowMeaning meaning,
                                RowPlaces *places, Scores *scores) {
    const size_t row_count = rows->table->row_count;
    Key splits;
    TRY(key_from_pair(context, row_count, &rows->dataset, &rows->item, rows->left_out,
                      &places->task));
    if (places->task.codes != NULL) {
        places->repeat = rows->repeat; /* an item's fold does not tell its scores apart */
    } else {
        TRY(key_from_pair(context, row_count, &rows->repeat, &rows->fold, rows->left_out, &splits));
        const bool folds_are_items = meaning == ROWS_ITEMS && rows->fold.codes != NULL;
        places->task = folds_are_items ? rows->fold : splits;
        places->repeat = folds_are_items ? rows->repeat : places->repeat;
    }
    if (places->task.codes == NULL) {
        TRY(number_rows(context, rows, &places->task));
    }
    scores->task_kind = meaning == ROWS_ITEMS ? TASK_ITEM : TASK_DATASET;
    if (meaning == ROWS_FOLDS) {
        Resampling *resampling;
        NEW(context->arena, resampling, 1);
        *resampling = assume_resampling(context, rows->table, places->task.count, rows->options);
        scores->task_kind = TASK_FOLD;
        scores->resampling = resampling;
    }
    return ASSAY_OK;
}

Status place_rows(Context *context, const Table *table, const ScoreColumns *columns,
                  RowMeaning meaning, const ScoresOptions *options, RowPlaces *places,
                  Scores *scores) {
    Rows rows = {.table = table, .columns = columns, .options = options};
    TRY(read_keys(context, &rows, places->left_out));
    places->repeat = (Key){.count = 1};
    if (meaning == ROWS_FOLDS && columns->fold == NULL && columns->repeat != NULL) {
        /* The column that names tasks, whatever its header, holds each repeat's folds. */
        Key *named = columns->item != NULL ? &rows.item : &rows.dataset;
        rows.fold = *named;
        *named = (Key){.count = 1};
    }
    const bool has_splits = rows.item.codes == NULL && meaning != ROWS_ITEMS &&
                            (rows.fold.codes != NULL || rows.repeat.codes != NULL);
    const bool of_one_dataset = meaning == ROWS_FOLDS;
    const bool of_datasets = columns->dataset != NULL && columns->fold != NULL;
    if (has_splits && (of_one_dataset || of_datasets)) {
        TRY(place_splits(context, &rows, places, scores));
    } else {
        TRY(place_named_tasks(context, &rows, meaning, places, scores));
    }
    scores->task_count = places->task.count;
    scores->tasks = places->task.names;
    scores->repeat_count = places->repeat.count;
    return assign_clusters(context, &rows, &places->task, scores);
}
