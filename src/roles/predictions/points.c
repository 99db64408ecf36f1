/* Reading rows of `model,fpr,tpr`. */
#include "roles/predictions/points.h"
#include "base/number.h"
#include "roles/predictions/sheet.h"
#include <math.h>

enum { FALSE_RATE, TRUE_RATE, THRESHOLD, MODEL, POINT_COLUMN_COUNT };

static const Column *find_column(const Table *table, size_t role) {
    static const Meaning meanings[POINT_COLUMN_COUNT] = {MEANS_FALSE_RATE, MEANS_TRUE_RATE,
                                                         MEANS_THRESHOLD, MEANS_MODEL};
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (header_meanings(at->name).is_whole[meanings[role]] ||
            (role == MODEL && text_equal_folded(at->name, "name"))) {
            return at;
        }
    }
    return NULL;
}

bool holds_points(const Table *table) {
    return find_column(table, FALSE_RATE) != NULL && find_column(table, TRUE_RATE) != NULL;
}

/* The threshold is read as a name, since the first of a curve is often "inf". */
void points_choose_uses(const Table *header, const ScoresOptions *options, ColumnUse *uses) {
    for (size_t index = 0; index < header->column_count; index++) {
        uses[index] = options->model != NULL ? USE_NAMES : USE_SKIP;
    }
    for (size_t role = 0; role < POINT_COLUMN_COUNT; role++) {
        const Column *column = find_column(header, role);
        if (column != NULL) {
            uses[column - header->columns] = role <= TRUE_RATE ? USE_NUMBERS : USE_NAMES;
        }
    }
}

static Status read_rate(Context *context, const Table *table, const Column *column, size_t row,
                        double *rate) {
    *rate = column->numbers[row] / (column->is_percent ? 100 : 1);
    if (*rate >= 0 && *rate <= 1) {
        return ASSAY_OK;
    }
    return BAD_INPUT(context, "%s, column '%s': expected a rate from 0 to 1, such as 0.14 or 14%%",
                     table_place(context->arena, table, row), column->name);
}

static double threshold_at(const Column *column, size_t row) {
    if (column == NULL || column_is_missing(column, row)) {
        return NAN;
    }
    if (column->type == COLUMN_NUMERIC) {
        return column->numbers[row];
    }
    const char *text = column->levels[column->codes[row]];
    char plain[NUMBER_TEXT_SIZE];
    size_t length = 0;
    for (; text[length] != '\0' && length < sizeof plain; length++) {
        plain[length] = (char)(text[length] == ',' ? '.' : text[length]);
    }
    double value = 0;
    return number_parse(plain, length, &value) ? value : NAN;
}

Status add_points(Context *context, const Table *table, const ScoresOptions *options,
                  Results *results) {
    const Sheet sheet = {.table = table, .row_count = table->row_count};
    const Column *columns[POINT_COLUMN_COUNT];
    for (size_t role = 0; role < POINT_COLUMN_COUNT; role++) {
        columns[role] = find_column(table, role);
    }
    if (options->model != NULL) {
        TRY(table_find(context, table, "⟦--model⟧", options->model, &columns[MODEL]));
    }
    TRY(sheet_need_numbers(context, &sheet, &columns[FALSE_RATE]));
    TRY(sheet_need_numbers(context, &sheet, &columns[TRUE_RATE]));
    TRY(sheet_need_labels(context, &sheet, &columns[MODEL]));
    size_t capacity = results->point_count;
    RESERVE(context->arena, results->points, capacity, results->point_count + table->row_count);
    const Column *models = columns[MODEL];
    for (size_t row = 0; row < table->row_count; row++) {
        if (models != NULL && column_is_missing(models, row)) {
            return BAD_INPUT(context, "%s, column '%s': the name is missing; fill it in",
                             table_place(context->arena, table, row), models->name);
        }
        GivenPoint *point = &results->points[results->point_count++];
        point->model = models == NULL ? table->name : models->levels[models->codes[row]];
        point->threshold = threshold_at(columns[THRESHOLD], row);
        TRY(read_rate(context, table, columns[FALSE_RATE], row, &point->false_positive_rate));
        TRY(read_rate(context, table, columns[TRUE_RATE], row, &point->true_positive_rate));
    }
    add_reading(context, "%s: %s, %s point%s; false positive rate '%s', true positive rate '%s'",
                table->source, table->format, number_count(table->row_count).text,
                plural(table->row_count), columns[FALSE_RATE]->name, columns[TRUE_RATE]->name);
    return ASSAY_OK;
}
