/* Making a Frame of a long or a wide table whose columns have their roles. */
#include "roles/scores/layouts.h"

#include "base/number.h"
#include "roles/scores/scale.h"
#include <math.h>
#include <stdio.h>

enum { NAMES_SHOWN = 5, MIN_RANKED_MODELS = 3, MIN_RANKED_TASKS = 5 };

bool is_key_column(const ScoreColumns *columns, const Column *column) {
    return column == columns->model || column == columns->dataset || column == columns->item ||
           column == columns->fold || column == columns->repeat || column == columns->cluster;
}

bool is_size_column(const ScoreColumns *columns, const Column *column) {
    return column == columns->training_rows || column == columns->test_rows;
}

static bool has_role(const ScoreColumns *columns, const Column *column) {
    return column == columns->value || is_key_column(columns, column) ||
           is_size_column(columns, column);
}

static void add_role(Buffer *layout, const char *role, const Column *column) {
    if (column != NULL) {
        buffer_format(layout, ", %s '%s'", role, column->name);
    }
}

static void add_task_roles(Buffer *layout, const ScoreColumns *columns) {
    add_role(layout, "tasks named by", columns->dataset);
    add_role(layout, columns->dataset == NULL ? "tasks named by" : "and", columns->item);
    add_role(layout, "repeats by", columns->repeat);
    add_role(layout, "folds by", columns->fold);
    add_role(layout, "clusters by", columns->cluster);
}

static void add_ignored(Buffer *layout, const TextList *ignored) {
    if (ignored->count > 0) {
        buffer_add(layout, "; ignored ");
        buffer_add_names(layout, ignored->items, ignored->count, NAMES_SHOWN);
    }
}

static Status read_sizes(Context *context, const Frame *frame, const Column *column,
                         const double **sizes) {
    for (size_t row = 0; row < frame->table->row_count; row++) {
        const double size = column->type == COLUMN_NUMERIC ? column->numbers[row] : NAN;
        if (!frame->left_out[row] && !(size > 0 && size <= INT32_MAX)) {
            return BAD_INPUT(context,
                             "%s, column '%s': expected a number of rows above 0; correct it or "
                             "remove the column",
                             frame_place(context->arena, frame, row), column->name);
        }
    }
    *sizes = column->numbers;
    return ASSAY_OK;
}

Status frame_add_columns(Context *context, const ScoreColumns *columns, Frame *frame) {
    const Table *table = frame->table;
    const Column *const keys[KEY_COUNT] = {
        [KEY_MODEL] = columns->model, [KEY_DATASET] = columns->dataset,
        [KEY_ITEM] = columns->item,   [KEY_REPEAT] = columns->repeat,
        [KEY_FOLD] = columns->fold,   [KEY_CLUSTER] = columns->cluster};
    for (size_t role = 0; role < KEY_COUNT; role++) {
        TRY(key_from_column(context, table, keys[role], frame->left_out, &frame->keys[role]));
    }
    if (columns->training_rows != NULL && columns->test_rows != NULL && columns->item == NULL) {
        TRY(read_sizes(context, frame, columns->training_rows, &frame->training_rows));
        TRY(read_sizes(context, frame, columns->test_rows, &frame->test_rows));
        frame->repeats_are_splits = columns->repeat != NULL;
    }
    return columns->value == NULL ? ASSAY_OK : frame_add_series(context, frame, columns->value);
}

Status frame_from_columns(Context *context, const Table *table, const ScoreColumns *columns,
                          Frame *frame) {
    /* In a long table a model may be called "max", but then its row names a task. */
    const Column *task = columns->item != NULL ? columns->item : columns->dataset;
    const bool may_be_summary =
        columns->value == NULL || (task != NULL && column_is_missing(task, table->row_count - 1));
    const Column *const summarised[] = {may_be_summary ? columns->model : NULL, columns->dataset,
                                        columns->item, columns->repeat, columns->fold};
    TRY(frame_open(context, table, frame));
    for (size_t index = 0; index < COUNT_OF(summarised); index++) {
        TRY(mark_summary_rows(context, table, summarised[index], frame->left_out));
    }
    return frame_add_columns(context, columns, frame);
}

static RowMeaning long_meaning(const ScoreColumns *columns, bool is_pass_fail) {
    if (columns->item != NULL) {
        return ROWS_ITEMS;
    }
    if (columns->dataset != NULL) {
        return is_pass_fail && columns->fold == NULL ? ROWS_ITEMS : ROWS_DATASETS;
    }
    return ROWS_FOLDS;
}

static Status describe_long(Context *context, const Table *table, const ScoreColumns *columns,
                            Frame *frame) {
    TextList ignored = {0};
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        if (!has_role(columns, column) && !column->is_row_index) {
            TRY(text_list_add(context->arena, &ignored, column->name));
        }
    }
    Buffer layout = {.arena = context->arena};
    buffer_format(&layout, "scores in '%s'", columns->value->name);
    add_role(&layout, "models in", columns->model);
    add_task_roles(&layout, columns);
    add_ignored(&layout, &ignored);
    return buffer_finish(&layout, &frame->layout);
}

Status frame_from_long(Context *context, const Table *table, const ScoreColumns *columns,
                       Scale guess, const ScoresOptions *options, Frame *frame) {
    if (columns->model != NULL && columns->dataset == NULL && columns->item == NULL &&
        columns->fold == NULL && columns->repeat == NULL) {
        return BAD_INPUT(context,
                         "%s: no column says which task each score is for; name it with ⟦--item⟧",
                         table->source);
    }
    TRY(frame_from_columns(context, table, columns, frame));
    if (columns->model == NULL) {
        TRY(frame_name_by_file(context, frame));
    }
    bool is_pass_fail;
    TRY(settle_scale(context, guess, options, frame, &is_pass_fail));
    frame->meaning =
        options->rows == ROWS_GUESS ? long_meaning(columns, is_pass_fail) : options->rows;
    return describe_long(context, table, columns, frame);
}

static bool holds_scores(const Column *column, size_t row_count) {
    for (size_t row = 0; column->type == COLUMN_NUMERIC && row < row_count; row++) {
        if (!isnan(column->numbers[row])) {
            return !column->is_date && !column->is_row_index;
        }
    }
    return false;
}

bool leaves_out_summary(Context *context, const Table *table, const Column *column) {
    if (names_a_summary(column->name)) {
        add_note(context, NOTE_SUMMARY,
                 "%s: column '%s' looks like a summary of other columns, so it was left out. "
                 "Rename it if it is not.",
                 table->source, column->name);
        return true;
    }
    return false;
}

/* A column without one score is a model or task that lacks them all, unless it is a margin. */
static bool lacks_every_score(const Table *table, size_t index) {
    static const char *const remarks[] = {"note",    "notes", "comment", "comments", "remark",
                                          "remarks", "error", "errors",  NULL};
    const Column *column = &table->columns[index];
    char unnamed[sizeof "column" + sizeof(NumberText)];
    snprintf(unnamed, sizeof unnamed, "column%zu", index + 1);
    bool is_blank = column->type == COLUMN_NUMERIC && !column->is_row_index;
    for (size_t row = 0; is_blank && row < table->row_count; row++) {
        is_blank = isnan(column->numbers[row]);
    }
    return is_blank && !text_equal(column->name, unnamed) &&
           !text_starts_folded(column->name, "unnamed: ") &&
           !name_is_among(column->name, remarks) && !names_a_summary(column->name);
}

/* Those that lack every score come last. */
static Status list_score_columns(Context *context, const Table *table, const ScoreColumns *columns,
                                 ColumnList *list, TextList *ignored) {
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        if (has_role(columns, column)) {
            continue;
        }
        if (holds_scores(column, table->row_count)) {
            list->items[list->count++] = column;
        } else if (!column->is_row_index && !lacks_every_score(table, index)) {
            TRY(text_list_add(context->arena, ignored, column->name));
        }
    }
    while (list->count > 1 && leaves_out_summary(context, table, list->items[list->count - 1])) {
        list->count--;
    }
    if (list->count == 0) {
        return BAD_INPUT(context,
                         "%s has no column of scores; expected a column that names each task, "
                         "then a column of numbers for each model",
                         table->source);
    }
    for (size_t index = 0; index < table->column_count; index++) {
        if (!has_role(columns, &table->columns[index]) && lacks_every_score(table, index)) {
            list->items[list->count++] = &table->columns[index];
        }
    }
    return ASSAY_OK;
}

static RowMeaning wide_meaning(const ScoreColumns *columns, bool is_pass_fail) {
    const bool names_tasks = columns->dataset != NULL || columns->item != NULL;
    if (columns->fold != NULL && columns->dataset != NULL && columns->item == NULL) {
        return ROWS_DATASETS;
    }
    if (is_pass_fail || (names_tasks && columns->fold != NULL)) {
        return ROWS_ITEMS;
    }
    if (!names_tasks && (columns->fold != NULL || columns->repeat != NULL)) {
        return ROWS_FOLDS;
    }
    return columns->cluster != NULL ? ROWS_ITEMS : ROWS_DATASETS;
}

/* Whether every row ranks the models from 1, with tied ones sharing their mean rank. */
static bool holds_ranks(const Frame *frame) {
    size_t ranked = frame->series.count;
    while (!holds_scores(frame->series.items[ranked - 1], frame->table->row_count)) {
        ranked--;
    }
    const double count = (double)ranked;
    for (size_t row = 0; row < frame->table->row_count; row++) {
        double sum = 0;
        for (size_t index = 0; index < ranked; index++) {
            const double rank = frame->series.items[index]->numbers[row];
            sum += rank >= 1 && rank <= count && 2 * rank == floor(2 * rank) ? rank : NAN;
        }
        if (!frame->left_out[row] && sum != count * (count + 1) / 2) {
            return false;
        }
    }
    return count >= MIN_RANKED_MODELS && frame->table->row_count >= MIN_RANKED_TASKS;
}

static Status settle_models_in_columns(Context *context, const ScoreColumns *columns,
                                       const ScoresOptions *options, Frame *frame) {
    Scale guess = plain_scale("score");
    if (holds_ranks(frame)) {
        guess.name = "rank";
        guess.lower_is_better = true;
    }
    bool is_pass_fail;
    TRY(frame_name_series(context, frame, KEY_MODEL));
    TRY(settle_scale(context, guess, options, frame, &is_pass_fail));
    frame->meaning =
        options->rows == ROWS_GUESS ? wide_meaning(columns, is_pass_fail) : options->rows;
    return ASSAY_OK;
}

static Status settle_tasks_in_columns(Context *context, const ScoresOptions *options,
                                      Frame *frame) {
    if (frame_has(frame, KEY_CLUSTER)) {
        return BAD_USAGE(context,
                         "⟦--cluster⟧ needs a row for each task, but the rows of %s are models",
                         frame->table->source);
    }
    const ColumnList *list = &frame->series;
    size_t folds = 0;
    while (folds < list->count && text_starts_folded(list->items[folds]->name, "fold")) {
        folds++;
    }
    bool is_pass_fail;
    TRY(frame_name_series(context, frame, KEY_ITEM));
    TRY(settle_scale(context, plain_scale("score"), options, frame, &is_pass_fail));
    frame->meaning = is_pass_fail ? ROWS_ITEMS : ROWS_DATASETS;
    frame->meaning = folds == list->count ? ROWS_FOLDS : frame->meaning;
    return ASSAY_OK;
}

Status frame_from_wide(Context *context, const Table *table, const ScoreColumns *columns,
                       const ScoresOptions *options, Frame *frame) {
    TextList ignored = {0};
    Buffer layout = {.arena = context->arena};
    TRY(frame_from_columns(context, table, columns, frame));
    TRY(list_score_columns(context, table, columns, &frame->series, &ignored));
    if (columns->model != NULL) {
        buffer_add(&layout, "a row for each model");
        TRY(settle_tasks_in_columns(context, options, frame));
    } else {
        buffer_add(&layout, "a column for each model");
        add_task_roles(&layout, columns);
        TRY(settle_models_in_columns(context, columns, options, frame));
    }
    add_ignored(&layout, &ignored);
    return buffer_finish(&layout, &frame->layout);
}
