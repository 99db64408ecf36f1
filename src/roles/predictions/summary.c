/* Leaving out a last row of totals or means. */
#include "base/number.h"
#include "roles/predictions/sheet.h"
#include <math.h>
#include <string.h>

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

/* Someone may be called Max. The row is a summary if its actual value is absent, is no class of the
 * others, or is their sum, mean, spread, median or an extreme. */
static bool last_row_summarises(const Sheet *sheet) {
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    const size_t count = sheet->row_count - 1;
    if (actual == NULL || column_is_missing(actual, count)) {
        return true;
    }
    if (actual->type == COLUMN_NOMINAL) {
        return lone_last_label(actual, sheet->row_count) != NULL;
    }
    const double last = actual->numbers[count];
    const WholeNumbers seen = whole_numbers(actual->numbers, count);
    double sum = 0;
    double squares = 0;
    size_t below = 0;
    size_t above = 0;
    for (size_t row = 0; row < count; row++) {
        sum += actual->numbers[row];
        squares += actual->numbers[row] * actual->numbers[row];
        below += actual->numbers[row] < last;
        above += actual->numbers[row] > last;
    }
    if (look_like_classes(&seen, count)) {
        return below + above == count;
    }
    const double rounding = 0.01;
    const double mean = sum / (double)count;
    const double figures[] = {sum, mean, sqrt((squares - sum * mean) / ((double)count - 1))};
    bool matches = isnan(sum) || below == above || (below + above < count && below * above == 0);
    for (size_t at = 0; at < COUNT_OF(figures); at++) {
        matches |= fabs(figures[at] - last) <= rounding * fmax(fabs(last), 1);
    }
    return matches;
}

Status sheet_drop_summary(Context *context, Sheet *sheet) {
    const Column *first = sheet->table->columns;
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    const Column *places[] = {first->is_row_index ? first : NULL, sheet->columns[SHEET_ID],
                              sheet->columns[SHEET_FOLD], actual};
    for (size_t at = 0; at < COUNT_OF(places) && sheet->row_count > 1; at++) {
        const char *label = lone_last_label(places[at], sheet->row_count);
        if (label == NULL || name_strength(label, MEANS_SUMMARY) != NAME_STRONG ||
            (places[at] == actual ? last_row_predicts_class(sheet, label)
                                  : !last_row_summarises(sheet))) {
            continue;
        }
        add_note(context, NOTE_SUMMARY,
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
