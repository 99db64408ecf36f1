/* Settling the roles in a table of scores that only its values show. */
#include "roles/scores/roles.h"

#include "base/number.h"
#include "formats/cell.h"
#include "roles/scores/header.h"
#include "roles/scores/scale.h"
#include <math.h>
#include <string.h>

static Status find_lone_value(Context *context, const Table *table, ScoreColumns *columns) {
    TextList names = {0};
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        if (column->type == COLUMN_NUMERIC && !column->is_row_index &&
            !is_key_column(columns, column) && !is_size_column(columns, column)) {
            columns->value = column;
            TRY(text_list_add(context->arena, &names, column->name));
        }
    }
    if (names.count == 0) {
        return BAD_INPUT(context, "%s has no column of numbers; name the scores' with ⟦--value⟧",
                         table->source);
    }
    if (names.count > 1) {
        Buffer list = {.arena = context->arena};
        buffer_add_names(&list, names.items, names.count, 5);
        return BAD_INPUT(context,
                         "%s: the scores could be in any of %s; pick one with ⟦--value⟧, or give "
                         "⟦--rows models⟧ if each is a task",
                         table->source, buffer_text(&list));
    }
    return ASSAY_OK;
}

/* Turns a column whose names all parse into numbers; leaves any other alone. */
static Status parse_names(Context *context, bool (*parse)(const char *, size_t, double *),
                          size_t row_count, Column *column) {
    if (column->type != COLUMN_NOMINAL) {
        return ASSAY_OK;
    }
    double *levels;
    NEW(context->arena, levels, column->level_count);
    for (size_t level = 0; level < column->level_count; level++) {
        if (!parse(column->levels[level], strlen(column->levels[level]), &levels[level])) {
            return ASSAY_OK;
        }
    }
    double *numbers;
    NEW_UNSET(context->arena, numbers, row_count);
    for (size_t row = 0; row < row_count; row++) {
        numbers[row] = column->codes[row] == MISSING_CODE ? NAN : levels[column->codes[row]];
    }
    *column = (Column){.name = column->name, .type = COLUMN_NUMERIC, .numbers = numbers};
    return ASSAY_OK;
}

static Status restore_numbers(Context *context, size_t row_count, Column *column) {
    return parse_names(context, number_parse, row_count, column);
}

/* True and false are passes and fails, but beside numbers they more likely describe the rows. */
static Status restore_passes(Context *context, Table *table, const ScoreColumns *columns) {
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        if (column->type == COLUMN_NUMERIC && index > 0 && !is_key_column(columns, column)) {
            return ASSAY_OK;
        }
    }
    for (size_t index = 0; index < table->column_count; index++) {
        Column *column = &table->columns[index];
        if (column->level_count > 0 && !is_key_column(columns, column)) {
            TRY(parse_names(context, truth_parse, table->row_count, column));
        }
    }
    return ASSAY_OK;
}

/* Numbers that name tasks are whole, and are not just 0 and 1 over and over. */
static bool looks_like_scores(const Column *column, size_t row_count) {
    static const double greatest_id = 1e40; /* a double that large is whole only by its size */
    bool is_pass_fail = row_count > 2;
    for (size_t row = 0; column->type == COLUMN_NUMERIC && row < row_count; row++) {
        const double value = column->numbers[row];
        if (value > floor(value) || fabs(value) > greatest_id) {
            return true;
        }
        is_pass_fail &= !(value < 0 || value > 1);
    }
    return column->type == COLUMN_NUMERIC && is_pass_fail;
}

/* Numbers that name tasks usually rise; others may be scores that restore_numbers cannot read. */
static bool could_be_scores(const Column *names, const Column *numbers, size_t row_count) {
    if (numbers->type == COLUMN_NUMERIC) {
        size_t row = 1;
        while (row < row_count && numbers->numbers[row - 1] <= numbers->numbers[row]) {
            row++;
        }
        return row < row_count;
    }
    size_t count = 0;
    for (size_t level = 0; level < names->level_count; level++) {
        const char *name = names->levels[level];
        count += name[strspn(name, "0123456789.,% ")] == '\0' && strpbrk(name, ".,%") != NULL;
    }
    return 2 * count > names->level_count;
}

/* In "dataset,model,baseline", a column of scores only happens to be called "model". */
static Status unmask_wide_table(Context *context, Table *table, ScoreLayout *layout) {
    Column *column = &table->columns[layout->columns.model - table->columns];
    Column numbers = *column;
    TRY(restore_numbers(context, table->row_count, &numbers));
    if (looks_like_scores(&numbers, table->row_count)) {
        *column = numbers;
        layout->columns.model = NULL;
        layout->is_long = false;
    }
    return ASSAY_OK;
}

/* The first column of a wide table names the tasks, unless it plainly holds a model's scores. */
static Status settle_first_column(Context *context, Table *table, ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    Column *first = table->columns;
    const bool has_tasks = columns->dataset != NULL || columns->item != NULL;
    if (is_key_column(columns, first) || columns->model != NULL) {
        return ASSAY_OK;
    }
    Column numbers = *first;
    TRY(restore_numbers(context, table->row_count, &numbers));
    const bool is_numeric = numbers.type == COLUMN_NUMERIC;
    if (first->is_row_index && is_numeric) {
        const bool next_names_tasks =
            layout->first->type == COLUMN_NOMINAL && !is_key_column(columns, layout->first);
        columns->dataset = next_names_tasks && !has_tasks ? layout->first : columns->dataset;
    } else if (looks_like_scores(&numbers, table->row_count) || (is_numeric && has_tasks)) {
        *first = numbers;
        if (!has_tasks && columns->fold == NULL) {
            add_note(context, NOTE_FIRST_COLUMN,
                     "%s: the first column, '%s', holds numbers like scores, so it was read as a "
                     "model. If it names the tasks, give ⟦--item⟧.",
                     table->source, first->name);
        }
    } else if (columns->item == NULL) {
        *(columns->dataset == NULL ? &columns->dataset : &columns->item) = first;
        if (could_be_scores(first, &numbers, table->row_count)) {
            add_note(context, NOTE_FIRST_COLUMN,
                     "%s: the first column, '%s', was read as the tasks' names. If it holds a "
                     "model's scores, add a column of names before it.",
                     table->source, first->name);
        }
    }
    return ASSAY_OK;
}

Status frame_from_table(Context *context, const Table *table, const ScoresOptions *options,
                        Frame *frame) {
    Table *own;
    NEW(context->arena, own, 1);
    *own = *table;
    NEW(context->arena, own->columns, table->column_count);
    memcpy(own->columns, table->columns, table->column_count * sizeof *own->columns);
    ScoreLayout layout;
    ScoreColumns *columns = &layout.columns;
    TRY(find_score_layout(context, own, options, &layout));
    if (layout.is_long && columns->value == NULL && options->model == NULL &&
        columns->model != NULL) {
        TRY(unmask_wide_table(context, own, &layout));
    }
    if (!layout.is_long) {
        TRY(restore_passes(context, own, columns));
        TRY(settle_first_column(context, own, &layout));
        TRY(frame_from_wide(context, own, columns, options, frame));
    } else {
        TRY(columns->value == NULL ? find_lone_value(context, own, columns) : ASSAY_OK);
        const char *measure = names_values(columns->value) ? "score" : columns->value->name;
        TRY(frame_from_long(context, own, columns, scale_from_name(measure, options), options,
                            frame));
    }
    const bool says_datasets =
        columns->dataset != NULL && text_starts_folded(columns->dataset->name, "data");
    frame->kind_is_guessed = options->rows != ROWS_DATASETS && !says_datasets;
    if (frame->kind_is_guessed && frame->meaning == ROWS_DATASETS && options->rows != ROWS_FOLDS &&
        !isnan(options->test_fraction) && columns->fold == NULL && columns->repeat == NULL) {
        return BAD_USAGE(context,
                         "⟦--test-fraction⟧ is for splits of one data set, and nothing in %s says "
                         "that it holds those; give ⟦--rows folds⟧ too",
                         own->source);
    }
    return ASSAY_OK;
}
