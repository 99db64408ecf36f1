/* Selecting a sheet's rows, and changing the types of its columns. */
#include "base/number.h"
#include "roles/predictions/kinds.h"
#include <math.h>
#include <string.h>

const char *sheet_place(Context *context, const Sheet *sheet, size_t row) {
    return table_place(context->arena, sheet->table,
                       sheet->rows == NULL ? row : (size_t)sheet->rows[row]);
}

bool sheets_all_have(SheetList sheets, SheetRole role) {
    for (size_t index = 0; index < sheets.count; index++) {
        if (sheets.items[index].columns[role] == NULL) {
            return false;
        }
    }
    return true;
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
    NEW(arena, model->quantiles, all.quantile_count);
    for (size_t at = 0; at < all.quantile_count; at++) {
        model->quantiles[at] = all.quantiles[at];
        TRY(select_column(arena, rows, count, &model->quantiles[at].column));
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
    NEW(arena, result.covariates, sheet->covariate_count);
    for (size_t index = 0; index < sheet->covariate_count; index++) {
        Covariate *own = &result.covariates[index];
        *own = sheet->covariates[index];
        TRY(column_select(arena, &own->column, rows, count, &own->column));
    }
    NEW(arena, result.models, sheet->model_count);
    for (size_t model = 0; model < sheet->model_count; model++) {
        result.models[model] = sheet->models[model];
        TRY(select_model(arena, rows, count, is_cut, &result.models[model]));
    }
    *selected = result;
    return ASSAY_OK;
}

/* The first row that differs from the first of its code, or the number of rows. */
static size_t first_varying(const Sheet *sheet, const Column *column, const int32_t *codes,
                            const int32_t *firsts) {
    size_t row = column != NULL ? 0 : sheet->row_count;
    for (; row < sheet->row_count; row++) {
        const size_t first = (size_t)firsts[codes[row]];
        if (column->type == COLUMN_NUMERIC
                ? column->numbers[row] != column->numbers[first] &&
                      !(isnan(column->numbers[row]) && isnan(column->numbers[first]))
                : column->codes[row] != column->codes[first]) {
            break;
        }
    }
    return row;
}

Status sheet_collapse(Context *context, const int32_t *codes, size_t count, const char *unit,
                      Sheet *sheet) {
    const Sheet all = *sheet;
    int32_t *firsts = NULL;
    NEW(context->arena, firsts, count);
    for (size_t row = all.row_count; row-- > 0;) {
        firsts[codes[row]] = (int32_t)row;
    }
    TRY(sheet_select(context->arena, &all, firsts, count, sheet));
    for (size_t index = 0; index < SHEET_ROLE_COUNT + all.covariate_count; index++) {
        const bool is_role = index < SHEET_ROLE_COUNT;
        const Column *column =
            is_role ? all.columns[index] : &all.covariates[index - SHEET_ROLE_COUNT].column;
        const size_t row = first_varying(&all, column, codes, firsts);
        if (row == all.row_count) {
            continue;
        }
        if (is_role || all.covariates[index - SHEET_ROLE_COUNT].makes_subgroups) {
            return BAD_INPUT(context,
                             "%s, column '%s': the rows of one %s count as one, so they must agree "
                             "in this column; correct it, or do without it",
                             sheet_place(context, &all, row), column->name, unit);
        }
        sheet->covariates[index - SHEET_ROLE_COUNT].may_slice = false;
    }
    sheet->places = NULL;
    sheet->place_count = count;
    return ASSAY_OK;
}

Status sheet_name_actuals(Arena *arena, const char *const *names, size_t count, Sheet *sheet) {
    Column *named = NULL;
    NEW(arena, named, 1);
    *named = *sheet->columns[SHEET_ACTUAL];
    named->levels = names;
    named->level_count = count;
    sheet->columns[SHEET_ACTUAL] = named;
    return ASSAY_OK;
}

bool sheet_has_quantiles(const Sheet *sheet) {
    bool has_any = sheet->columns[SHEET_LEVEL] != NULL;
    for (size_t model = 0; model < sheet->model_count; model++) {
        has_any |= sheet->models[model].quantile_count > 0;
    }
    return has_any;
}

int sheet_asked_kind(const Sheet *sheet, const PredictionOptions *options) {
    if (sheet->columns[SHEET_QUERY] != NULL || options->query != NULL) {
        return TARGET_RANKINGS;
    }
    if (sheet->columns[SHEET_EVENT] != NULL || options->event != NULL) {
        return TARGET_TIMES;
    }
    if (sheet->has_label_sets || options->labels != NULL) {
        return TARGET_LABELS;
    }
    const int problem = options->problem >= 0 ? options->problem : options->implied_problem;
    return sheet_has_quantiles(sheet) ? TARGET_NUMBERS : problem > TARGET_NUMBERS ? -1 : problem;
}

Status sheet_count_labels(Arena *arena, const Sheet *sheet, SheetRole role, size_t *count) {
    const Column *column = sheet->columns[role];
    bool *is_seen = NULL;
    *count = 0;
    if (column == NULL) {
        return ASSAY_OK;
    }
    NEW(arena, is_seen, column->level_count);
    for (size_t row = 0; row < sheet->row_count; row++) {
        *count += !is_seen[column->codes[row]];
        is_seen[column->codes[row]] = true;
    }
    return ASSAY_OK;
}

Status first_regrouping(Arena *arena, const Column *a, const Column *b, size_t count, size_t *row) {
    const ArenaMark mark = arena_mark(arena);
    size_t *in_a = NULL;
    size_t *in_b = NULL;
    NEW(arena, in_a, a->level_count);
    NEW(arena, in_b, b->level_count);
    for (*row = 0; *row < count && in_a[a->codes[*row]] == in_b[b->codes[*row]]; ++*row) {
        in_a[a->codes[*row]] = in_b[b->codes[*row]] = *row + 1;
    }
    arena_rewind(arena, mark);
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
