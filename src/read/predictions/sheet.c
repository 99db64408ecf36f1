/* Cutting a table's rows into sheets, and dealing with missing values. */
#include "read/predictions/sheet.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/scan.h"
#include "read/scores/keys.h"
#include <math.h>
#include <string.h>

const char *sheet_place(Context *context, const Sheet *sheet, size_t row) {
    return table_place(context->arena, sheet->table,
                       sheet->rows == NULL ? row : (size_t)sheet->rows[row]);
}

static Status select_column(Arena *arena, const int32_t *rows, size_t count,
                            const Column **column) {
    if (*column == NULL) {
        return ASSAY_OK;
    }
    Column *selected = NULL;
    NEW(arena, selected, 1);
    TRY(column_select(arena, *column, rows, count, selected));
    *column = selected;
    return ASSAY_OK;
}

static bool is_empty(const Column *column, const int32_t *rows, size_t count) {
    size_t at = 0;
    while (at < count && column_is_missing(column, (size_t)rows[at])) {
        at++;
    }
    return at == count;
}

/* In a file of several models or data sets, a column that is empty throughout these rows belongs
 * to another, provided that something is left. */
static Status select_model(Arena *arena, const int32_t *rows, size_t count, bool drops_empty,
                           ModelColumns *model) {
    const ModelColumns all = *model;
    NEW(arena, model->probabilities, all.probability_count);
    model->probability_count = 0;
    for (size_t at = 0; at < all.probability_count; at++) {
        ClassColumn entry = all.probabilities[at];
        const bool is_last_hope = at + 1 == all.probability_count && all.predicted == NULL &&
                                  model->probability_count == 0;
        if (!drops_empty || is_last_hope || !is_empty(entry.column, rows, count)) {
            TRY(select_column(arena, rows, count, &entry.column));
            model->probabilities[model->probability_count++] = entry;
        }
    }
    if (drops_empty && all.predicted != NULL && all.score != NULL &&
        is_empty(all.score, rows, count)) {
        model->score = NULL;
    }
    TRY(select_column(arena, rows, count, &model->predicted));
    return select_column(arena, rows, count, &model->score);
}

static Status select_indices(Arena *arena, const int32_t *rows, size_t count,
                             const int32_t **indices) {
    Column column = {.type = COLUMN_NOMINAL, .codes = *indices};
    if (*indices != NULL) {
        TRY(column_select(arena, &column, rows, count, &column));
    }
    *indices = *indices != NULL ? column.codes : rows;
    return ASSAY_OK;
}

Status sheet_select(Arena *arena, const Sheet *sheet, const int32_t *rows, size_t count,
                    Sheet *selected) {
    Sheet result = *sheet;
    const bool is_cut =
        sheet->columns[SHEET_MODEL] != NULL || sheet->columns[SHEET_DATASET] != NULL;
    result.columns[SHEET_MODEL] = result.columns[SHEET_DATASET] = NULL;
    result.row_count = count;
    TRY(select_indices(arena, rows, count, &result.rows));
    TRY(select_indices(arena, rows, count, &result.places));
    for (size_t role = 0; role < SHEET_ROLE_COUNT; role++) {
        TRY(select_column(arena, rows, count, &result.columns[role]));
    }
    NEW(arena, result.models, sheet->model_count);
    for (size_t model = 0; model < sheet->model_count; model++) {
        result.models[model] = sheet->models[model];
        TRY(select_model(arena, rows, count, is_cut, &result.models[model]));
    }
    *selected = result;
    return ASSAY_OK;
}

Status sheet_need_labels(Context *context, const Sheet *sheet, const Column **column) {
    if (*column == NULL || (*column)->type == COLUMN_NOMINAL) {
        return ASSAY_OK;
    }
    Column *labels = NULL;
    NEW(context->arena, labels, 1);
    TRY(column_as_labels(context, *column, sheet->row_count, labels));
    *column = labels;
    return ASSAY_OK;
}

static bool parse_label(const Column *column, size_t row, double *value) {
    *value = NAN;
    const char *label = column_is_missing(column, row) ? NULL : column->levels[column->codes[row]];
    return label == NULL || number_parse(label, strlen(label), value);
}

Status column_try_numbers(Arena *arena, const Column *column, size_t row_count,
                          const Column **numbers) {
    double first = 0;
    *numbers = column->type == COLUMN_NUMERIC ? column : NULL;
    if (*numbers != NULL || !parse_label(column, 0, &first)) {
        return ASSAY_OK;
    }
    Column *result = NULL;
    double *values = NULL;
    NEW(arena, result, 1);
    NEW_UNSET(arena, values, row_count);
    for (size_t row = 0; row < row_count; row++) {
        if (!parse_label(column, row, &values[row])) {
            arena_release(arena, values);
            return ASSAY_OK;
        }
    }
    *result = (Column){.name = column->name, .type = COLUMN_NUMERIC, .numbers = values};
    *numbers = result;
    return ASSAY_OK;
}

Status sheet_need_numbers(Context *context, const Sheet *sheet, const Column **column) {
    const Column *given = *column;
    if (given == NULL) {
        return ASSAY_OK;
    }
    TRY(column_try_numbers(context->arena, given, sheet->row_count, column));
    if (*column != NULL) {
        return ASSAY_OK;
    }
    size_t row = 0;
    double value = 0;
    while (parse_label(given, row, &value)) {
        row++;
    }
    return BAD_INPUT(context, "%s, column '%s': expected a number, not '%s'; correct it",
                     sheet_place(context, sheet, row), given->name,
                     given->levels[given->codes[row]]);
}

/* The last row's label, if no other row has it. */
static const char *lone_last_label(const Column *column, size_t row_count) {
    const size_t last = row_count - 1;
    if (column == NULL || column->type != COLUMN_NOMINAL || column_is_missing(column, last)) {
        return NULL;
    }
    size_t row = 0;
    while (column->codes[row] != column->codes[last]) {
        row++;
    }
    return row == last ? column->levels[column->codes[last]] : NULL;
}

/* A rare class may be called "max", but then the row predicts a class too. */
static bool last_row_predicts_class(const Sheet *sheet, const char *label) {
    const ModelColumns *model = sheet->models;
    const Column *predicted = sheet->model_count > 0 ? model->predicted : NULL;
    if (predicted == NULL || predicted->type != COLUMN_NOMINAL) {
        return sheet->model_count == 0 || (predicted == NULL && model->score == NULL) ||
               sheet->columns[SHEET_ACTUAL]->level_count <= 2;
    }
    const char *guess = lone_last_label(predicted, sheet->row_count);
    double number = 0;
    return guess != NULL ? text_equal(guess, label) || !number_parse(guess, strlen(guess), &number)
                         : !column_is_missing(predicted, sheet->row_count - 1);
}

Status sheet_drop_summary(Context *context, Sheet *sheet) {
    const Column *first = sheet->table->columns;
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    const Column *places[] = {first->is_row_index ? first : NULL, sheet->columns[SHEET_ID],
                              sheet->columns[SHEET_FOLD], actual};
    for (size_t at = 0; at < COUNT_OF(places) && sheet->row_count > 1; at++) {
        const char *label = lone_last_label(places[at], sheet->row_count);
        if (label == NULL || !names_a_summary(label) ||
            (places[at] == actual && last_row_predicts_class(sheet, label))) {
            continue;
        }
        add_note(context, "summary",
                 "%s: '%s' looks like a summary of other rows, so it was left out. Rename it if it "
                 "is a prediction.",
                 sheet_place(context, sheet, sheet->row_count - 1), label);
        Table *shorter = NULL;
        NEW(context->arena, shorter, 1);
        *shorter = *sheet->table;
        shorter->row_count = --sheet->row_count;
        sheet->table = shorter;
        break;
    }
    return ASSAY_OK;
}

/* The rows that lack a value, and the first such cell. */
typedef struct Gaps {
    bool *in_row; /* NULL while there is none */
    size_t count;
    size_t first_row;
    const Column *first_column;
} Gaps;

/* False only if no value is missing. Its loops have no branches, so they are vectorised. */
static bool may_have_gaps(const void *source, size_t first, size_t end) {
    const Column *column = source;
    if (column->type == COLUMN_NUMERIC) {
        const uint64_t infinity = UINT64_C(0x7FF) << 52U; /* only a NaN's size is greater */
        uint64_t signs = 0;
        for (size_t row = first; row < end; row++) {
            uint64_t bits = 0;
            memcpy(&bits, &column->numbers[row], sizeof bits);
            signs |= infinity - (bits & (UINT64_MAX >> 1U));
        }
        return signs >> 63U != 0;
    }
    uint32_t signs = 0;
    for (size_t row = first; row < end; row++) {
        signs |= (uint32_t)column->codes[row];
    }
    return signs >> 31U != 0;
}

static Status find_column_gaps(Context *context, const Column *column, size_t row_count,
                               Gaps *gaps) {
    if (column == NULL || !scan_finds_row(context, row_count, may_have_gaps, column)) {
        return ASSAY_OK;
    }
    for (size_t row = 0; row < row_count; row++) {
        if (!column_is_missing(column, row)) {
            continue;
        }
        if (gaps->in_row == NULL) {
            NEW(context->arena, gaps->in_row, row_count);
        }
        if (gaps->count == 0 || row < gaps->first_row) {
            gaps->first_row = row;
            gaps->first_column = column;
        }
        gaps->count += !gaps->in_row[row];
        gaps->in_row[row] = true;
    }
    return ASSAY_OK;
}

static Status find_gaps(Context *context, const Sheet *sheet, Gaps *gaps) {
    *gaps = (Gaps){0};
    for (size_t role = 0; role < SHEET_ROLE_COUNT; role++) {
        TRY(find_column_gaps(context, sheet->columns[role], sheet->row_count, gaps));
    }
    for (size_t index = 0; index < sheet->model_count; index++) {
        const ModelColumns *model = &sheet->models[index];
        TRY(find_column_gaps(context, model->predicted, sheet->row_count, gaps));
        TRY(find_column_gaps(context, model->score, sheet->row_count, gaps));
        for (size_t at = 0; at < model->probability_count; at++) {
            TRY(find_column_gaps(context, model->probabilities[at].column, sheet->row_count, gaps));
        }
    }
    return ASSAY_OK;
}

static Status add_sheet(Context *context, const Sheet *sheet, SheetList *sheets) {
    RESERVE(context->arena, sheets->items, sheets->capacity, sheets->count + 1);
    sheets->items[sheets->count++] = *sheet;
    return progress_poll(context);
}

/* Adds one model of a sheet, on the rows that it has in full. */
static Status add_complete_rows(Context *context, Sheet sheet, size_t model, SheetList *sheets) {
    sheet.models += model;
    sheet.model_count = 1;
    Gaps gaps;
    TRY(find_gaps(context, &sheet, &gaps));
    if (gaps.count > 0 && gaps.count == sheet.row_count) {
        return BAD_INPUT(context,
                         "%s, column '%s': a value is missing here, and in every other row",
                         sheet_place(context, &sheet, gaps.first_row), gaps.first_column->name);
    }
    if (gaps.count > 0) {
        add_note(context, "dropped-rows",
                 "Left out %s row%s with a missing value (first: %s, column '%s'). If such rows "
                 "are the hard ones, the results are too good.",
                 number_count(gaps.count).text, plural(gaps.count),
                 sheet_place(context, &sheet, gaps.first_row), gaps.first_column->name);
    }
    int32_t *rows = NULL;
    size_t count = 0;
    NEW_UNSET(context->arena, rows, sheet.row_count);
    for (size_t row = 0; row < sheet.row_count; row++) {
        rows[count] = (int32_t)row;
        count += gaps.count == 0 || !gaps.in_row[row];
    }
    TRY(sheet_select(context->arena, &sheet, rows, count, &sheet));
    return add_sheet(context, &sheet, sheets);
}

static Status add_checked(Context *context, Sheet sheet, bool drop_missing, SheetList *sheets) {
    sheet.places = NULL;
    sheet.place_count = sheet.row_count;
    Gaps gaps;
    TRY(find_gaps(context, &sheet, &gaps));
    if (gaps.count == 0) {
        return add_sheet(context, &sheet, sheets);
    }
    if (!drop_missing) {
        return BAD_INPUT(context,
                         "%s, column '%s': the value is missing; fill it in, or give "
                         "--drop-missing to leave out %s such row%s",
                         sheet_place(context, &sheet, gaps.first_row), gaps.first_column->name,
                         number_count(gaps.count).text, plural(gaps.count));
    }
    for (size_t model = 0; model < sheet.model_count; model++) {
        TRY(add_complete_rows(context, sheet, model, sheets));
    }
    return ASSAY_OK;
}

/* Group g has the rows from order[starts[g]] to before order[starts[g + 1]]. */
static Status sort_by_key(Arena *arena, const Key *key, size_t row_count, int32_t **order,
                          size_t **starts) {
    NEW_UNSET(arena, *order, row_count);
    NEW(arena, *starts, key->count + 2);
    size_t *next = *starts + 1;
    for (size_t row = 0; row < row_count; row++) {
        next[key_code(key, row) + 1]++;
    }
    for (size_t group = 0; group < key->count; group++) {
        next[group + 1] += next[group];
    }
    for (size_t row = 0; row < row_count; row++) {
        (*order)[next[key_code(key, row)]++] = (int32_t)row;
    }
    return ASSAY_OK;
}

static Status name_after_cell(Arena *arena, const char *cell, Sheet *sheet) {
    for (size_t index = 0; index < sheet->model_count; index++) {
        ModelColumns *model = &sheet->models[index];
        model->name =
            sheet->model_count == 1 ? cell : arena_format(arena, "%s:%s", cell, model->name);
        TRY(allocated(model->name));
    }
    return ASSAY_OK;
}

Status sheet_cut(Context *context, const Sheet *whole, bool drop_missing, SheetList *sheets) {
    if (whole->columns[SHEET_MODEL] == NULL && whole->columns[SHEET_DATASET] == NULL) {
        return add_checked(context, *whole, drop_missing, sheets);
    }
    Key datasets;
    Key models;
    Key groups;
    bool *none = NULL;
    NEW(context->arena, none, whole->row_count);
    TRY(key_from_column(context, whole->table, whole->columns[SHEET_DATASET], none, &datasets));
    TRY(key_from_column(context, whole->table, whole->columns[SHEET_MODEL], none, &models));
    if (whole->columns[SHEET_MODEL] != NULL && models.count > MOST_MODELS) {
        return BAD_INPUT(context, "%s names more than the limit of %s models; check column '%s'",
                         whole->table->source, number_count(MOST_MODELS).text,
                         whole->columns[SHEET_MODEL]->name);
    }
    TRY(key_from_pair(context, whole->row_count, &datasets, &models, none, &groups));
    int32_t *order = NULL;
    size_t *starts = NULL;
    TRY(sort_by_key(context->arena, &groups, whole->row_count, &order, &starts));
    for (size_t group = 0; group < groups.count; group++) {
        const int32_t *rows = order + starts[group];
        Sheet sheet;
        TRY(sheet_select(context->arena, whole, rows, starts[group + 1] - starts[group], &sheet));
        sheet.dataset = datasets.codes == NULL ? NULL : datasets.names[datasets.codes[rows[0]]];
        if (models.codes != NULL) {
            TRY(name_after_cell(context->arena, models.names[models.codes[rows[0]]], &sheet));
        }
        TRY(add_checked(context, sheet, drop_missing, sheets));
    }
    return ASSAY_OK;
}
