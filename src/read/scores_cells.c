/* Building Scores from a long or a wide table whose columns have their roles. */
#include "base/dictionary.h"
#include "base/limits.h"
#include "read/scores_layout.h"
#include <math.h>

enum { NAMES_SHOWN = 5 };

typedef struct ColumnList {
    const Column **items;
    size_t count;
} ColumnList;

static bool has_role(const ScoreColumns *columns, const Column *column) {
    return column == columns->model || column == columns->value || column == columns->dataset ||
           column == columns->item || column == columns->fold || column == columns->repeat ||
           column == columns->cluster || column == columns->training_rows ||
           column == columns->test_rows;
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

static Status find_summary_rows(Context *context, const Table *table, const ScoreColumns *columns,
                                bool **left_out) {
    NEW(context->arena, *left_out, table->row_count);
    TRY(mark_summary_rows(context, table, columns->dataset, *left_out));
    TRY(mark_summary_rows(context, table, columns->item, *left_out));
    TRY(mark_summary_rows(context, table, columns->repeat, *left_out));
    return mark_summary_rows(context, table, columns->fold, *left_out);
}

static Status allocate_values(Context *context, const Table *table, Scores *scores,
                              double **values) {
    if (scores->model_count > MOST_MODELS) {
        return BAD_INPUT(context,
                         "%s has %zu models, and the limit is %d; check --rows and --model",
                         table->source, scores->model_count, MOST_MODELS);
    }
    size_t count = 0;
    if (__builtin_mul_overflow(scores->model_count * scores->task_count, scores->repeat_count,
                               &count)) {
        return ASSAY_OUT_OF_MEMORY;
    }
    NEW_UNSET(context->arena, *values, count);
    for (size_t index = 0; index < count; index++) {
        (*values)[index] = NAN;
    }
    scores->values = *values;
    return ASSAY_OK;
}

static size_t cell_of(const Scores *scores, const Key *model, const RowPlaces *places, size_t row) {
    const size_t task =
        (size_t)key_code(model, row) * scores->task_count + (size_t)key_code(&places->task, row);
    return task * scores->repeat_count + (size_t)key_code(&places->repeat, row);
}

static Status refuse_duplicates(Context *context, const Table *table, const Scores *scores,
                                const Key *model, const RowPlaces *places) {
    bool *taken;
    NEW(context->arena, taken, model->count * scores->task_count * scores->repeat_count);
    for (size_t row = 0; row < table->row_count; row++) {
        if (places->left_out[row]) {
            continue;
        }
        const size_t cell = cell_of(scores, model, places, row);
        if (taken[cell]) {
            const bool named = model->codes != NULL;
            return BAD_INPUT(context,
                             "%s: a second row for %s%s'%s'; remove the duplicate, or if these are "
                             "repeated runs, number them in a column and name it with --repeat",
                             table_place(context->arena, table, row),
                             named ? model->names[model->codes[row]] : "", named ? " on " : "",
                             places->task.names[places->task.codes[row]]);
        }
        taken[cell] = true;
    }
    arena_release(context->arena, taken);
    return ASSAY_OK;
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
                            const Scores *scores) {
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
    describe_scores(context, table, scores, buffer_text(&layout));
    return ASSAY_OK;
}

Status scores_from_long(Context *context, const Table *table, ScoreColumns columns,
                        const ScoresOptions *options, Scores *scores) {
    *scores = (Scores){.name = table->name};
    if (columns.value->type != COLUMN_NUMERIC) {
        return BAD_INPUT(context,
                         "%s, column '%s': scores must be numbers; pick another with --value",
                         table->source, columns.value->name);
    }
    if (columns.model != NULL && columns.dataset == NULL && columns.item == NULL &&
        columns.fold == NULL && columns.repeat == NULL) {
        return BAD_INPUT(context,
                         "%s: no column says which task each score is for; name it with --item",
                         table->source);
    }
    RowPlaces places = {0};
    Key model;
    TRY(find_summary_rows(context, table, &columns, &places.left_out));
    TRY(key_from_column(context, table, columns.model, places.left_out, &model));
    if (columns.model == NULL) {
        NEW(context->arena, model.names, 1);
        model.names[0] = table->name;
    }
    scores->model_count = model.count;
    scores->models = model.names;
    const bool is_pass_fail = holds_pass_fail(columns.value, table->row_count, places.left_out);
    const RowMeaning meaning =
        options->rows == ROWS_GUESS ? long_meaning(&columns, is_pass_fail) : options->rows;
    TRY(place_rows(context, table, &columns, meaning, options, &places, scores));
    TRY(settle_scale(context, table, &columns.value, 1, places.left_out, columns.value->name,
                     options, scores));
    double *values;
    TRY(allocate_values(context, table, scores, &values));
    TRY(refuse_duplicates(context, table, scores, &model, &places));
    for (size_t row = 0; row < table->row_count; row++) {
        if (!places.left_out[row]) {
            values[cell_of(scores, &model, &places, row)] = columns.value->numbers[row];
        }
    }
    return describe_long(context, table, &columns, scores);
}

static bool holds_scores(const Column *column, size_t row_count) {
    for (size_t row = 0; column->type == COLUMN_NUMERIC && row < row_count; row++) {
        if (!isnan(column->numbers[row])) {
            return !column->is_date && !column->is_row_index;
        }
    }
    return false;
}

static Status list_score_columns(Context *context, const Table *table, const ScoreColumns *columns,
                                 ColumnList *list, TextList *ignored) {
    NEW(context->arena, list->items, table->column_count);
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        if (has_role(columns, column)) {
            continue;
        }
        if (holds_scores(column, table->row_count)) {
            list->items[list->count++] = column;
        } else if (!column->is_row_index) {
            TRY(text_list_add(context->arena, ignored, column->name));
        }
    }
    while (list->count > 1 && names_a_summary(list->items[list->count - 1]->name)) {
        add_note(context, "summary",
                 "%s: column '%s' looks like a summary of other columns, so it was left out. "
                 "Rename it if it is not.",
                 table->source, list->items[--list->count]->name);
    }
    if (list->count == 0) {
        return BAD_INPUT(context,
                         "%s has no column of scores; expected a column that names each task, "
                         "then a column of numbers for each model",
                         table->source);
    }
    return ASSAY_OK;
}

static Status name_columns(Context *context, const Table *table, const ColumnList *list,
                           const char *const **names) {
    Dictionary seen = {.arena = context->arena};
    for (size_t index = 0; index < list->count; index++) {
        const char *name = list->items[index]->name;
        int32_t code;
        TRY(dictionary_add(&seen, name, __builtin_strlen(name), &code));
        if ((size_t)code != index) {
            return BAD_INPUT(context, "%s: two columns are named '%s'; rename one", table->source,
                             name);
        }
    }
    *names = seen.names;
    return ASSAY_OK;
}

static bool all_pass_fail(const Table *table, const ColumnList *list, const bool *left_out) {
    for (size_t index = 0; index < list->count; index++) {
        if (!holds_pass_fail(list->items[index], table->row_count, left_out)) {
            return false;
        }
    }
    return true;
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

static Status fill_tasks_in_rows(Context *context, const Table *table, const ScoreColumns *columns,
                                 const ColumnList *list, const ScoresOptions *options,
                                 RowPlaces *places, Scores *scores) {
    const RowMeaning meaning =
        options->rows != ROWS_GUESS
            ? options->rows
            : wide_meaning(columns, all_pass_fail(table, list, places->left_out));
    const Key one_model = {.count = 1};
    double *values;
    scores->model_count = list->count;
    TRY(name_columns(context, table, list, &scores->models));
    TRY(place_rows(context, table, columns, meaning, options, places, scores));
    TRY(refuse_duplicates(context, table, scores, &one_model, places));
    TRY(allocate_values(context, table, scores, &values));
    for (size_t model = 0; model < list->count; model++) {
        double *cells = values + model * scores->task_count * scores->repeat_count;
        for (size_t row = 0; row < table->row_count; row++) {
            if (!places->left_out[row]) {
                cells[cell_of(scores, &one_model, places, row)] = list->items[model]->numbers[row];
            }
        }
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

static Status settle_tasks_in_columns(Context *context, const Table *table, const ColumnList *list,
                                      const ScoresOptions *options, const bool *left_out,
                                      Scores *scores) {
    size_t folds = 0;
    while (folds < list->count && text_starts_folded(list->items[folds]->name, "fold")) {
        folds++;
    }
    scores->task_count = list->count;
    scores->repeat_count = 1;
    scores->task_kind = all_pass_fail(table, list, left_out) ? TASK_ITEM : TASK_DATASET;
    if (folds == list->count) {
        Resampling *resampling;
        NEW(context->arena, resampling, 1);
        *resampling = assume_resampling(context, table, folds, options);
        scores->task_kind = TASK_FOLD;
        scores->resampling = resampling;
    }
    return name_columns(context, table, list, &scores->tasks);
}

static Status fill_models_in_rows(Context *context, const Table *table, const ScoreColumns *columns,
                                  const ColumnList *list, const ScoresOptions *options,
                                  bool *left_out, Scores *scores) {
    Key model;
    double *values;
    if (columns->cluster != NULL) {
        return BAD_USAGE(context,
                         "--cluster needs a row for each task, but the rows of %s are models",
                         table->source);
    }
    TRY(mark_summary_rows(context, table, columns->model, left_out));
    TRY(key_from_column(context, table, columns->model, left_out, &model));
    scores->model_count = model.count;
    scores->models = model.names;
    TRY(settle_tasks_in_columns(context, table, list, options, left_out, scores));
    TRY(allocate_values(context, table, scores, &values));
    size_t filled = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        if (left_out[row]) {
            continue;
        }
        if ((size_t)model.codes[row] != filled++) {
            return BAD_INPUT(context,
                             "%s: a second row for model '%s'; remove the duplicate, or if each "
                             "row is one score, name the task's column with --item",
                             table_place(context->arena, table, row),
                             model.names[model.codes[row]]);
        }
        for (size_t task = 0; task < list->count; task++) {
            *values++ = list->items[task]->numbers[row];
        }
    }
    return ASSAY_OK;
}

Status scores_from_wide(Context *context, const Table *table, ScoreColumns columns,
                        const ScoresOptions *options, Scores *scores) {
    *scores = (Scores){.name = table->name};
    ColumnList list = {0};
    TextList ignored = {0};
    RowPlaces places = {0};
    Buffer layout = {.arena = context->arena};
    TRY(list_score_columns(context, table, &columns, &list, &ignored));
    TRY(find_summary_rows(context, table, &columns, &places.left_out));
    if (columns.model != NULL) {
        buffer_add(&layout, "a row for each model");
        TRY(fill_models_in_rows(context, table, &columns, &list, options, places.left_out, scores));
    } else {
        buffer_add(&layout, "a column for each model");
        add_task_roles(&layout, &columns);
        TRY(fill_tasks_in_rows(context, table, &columns, &list, options, &places, scores));
    }
    TRY(settle_scale(context, table, list.items, list.count, places.left_out, NULL, options,
                     scores));
    add_ignored(&layout, &ignored);
    describe_scores(context, table, scores, buffer_text(&layout));
    return ASSAY_OK;
}
