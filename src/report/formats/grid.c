/* Turning a view into cells. */
#include "report/formats/grid.h"

#include "report/style.h"
#include <math.h>
#include <string.h>

enum { MAX_FOOTNOTES = 4, MAX_LIST_ITEMS = 12 };

static const char undefined_cell[] = "n/a";

static Status add_footnote(Arena *arena, Grid *grid, const char *subject, const char *reason) {
    if (reason == NULL || reason == general_reason || grid->footnotes.count == MAX_FOOTNOTES) {
        return ASSAY_OK;
    }
    const char *footnote = arena_format(arena, "%s: %s", subject, reason);
    TRY(allocated(footnote));
    for (size_t i = 0; i < grid->footnotes.count; i++) {
        if (text_equal(grid->footnotes.items[i], footnote)) {
            return ASSAY_OK;
        }
    }
    return text_list_add(arena, &grid->footnotes, footnote);
}

/* The reason beside the null at `path`. */
static Status find_reason(Arena *arena, const Value *row, const char *path, const char **reason) {
    const char *dot = strrchr(path, '.');
    const char *beside = arena_format(arena, "%.*sreason", dot ? (int)(dot - path + 1) : 0, path);
    TRY(allocated(beside));
    *reason = assay_value_text(assay_value_find(row, beside));
    return ASSAY_OK;
}

static bool is_count(const Value *value, Style style) {
    return assay_value_type(value) == ASSAY_INTEGER && style == STYLE_PLAIN;
}

static void add_scalar(Buffer *words, const Value *value, Style style) {
    const assay_type type = assay_value_type(value);
    const double number = assay_value_number(value);
    if (type == ASSAY_TEXT) {
        buffer_add(words, assay_value_text(value));
    } else if (type == ASSAY_BOOLEAN) {
        buffer_add(words, number != 0 ? "yes" : "no");
    } else if (is_count(value, style) && number < 0x1p63) {
        buffer_add(words, number_count((size_t)number).text);
    } else {
        buffer_add(words, isnan(number) ? undefined_cell : show(number, style).text);
    }
}

static Status fill_words(Arena *arena, const Value *value, Style style, Cell *cell) {
    Buffer words = {.arena = arena};
    const size_t count = assay_value_count(value);
    if (assay_value_type(value) < ASSAY_LIST) {
        add_scalar(&words, value, style);
    }
    for (size_t i = 0; i < count && i < MAX_LIST_ITEMS; i++) {
        buffer_add(&words, i > 0 ? ", " : "");
        add_scalar(&words, assay_value_at(value, i), style);
    }
    if (count > MAX_LIST_ITEMS) {
        buffer_format(&words, " and %s more", number_count(count - MAX_LIST_ITEMS).text);
    }
    return buffer_finish(&words, &cell->text);
}

static Status fill_number(Arena *arena, Grid *grid, Estimate number, Precision precision,
                          Cell *cell) {
    if (isnan(number.value)) {
        cell->text = undefined_cell;
        return add_footnote(arena, grid, undefined_cell, number.reason);
    }
    const Digits digits = digits_of(number, precision);
    cell->text = arena_format(arena, "%s%s", digits.value.text, style_unit(precision.style));
    TRY(allocated(cell->text));
    if (isnan(number.low) && isnan(number.high)) {
        return add_footnote(arena, grid, "No interval", number.reason);
    }
    TRY(allocated(cell->low = arena_copy(arena, isnan(number.low) ? "n/a" : digits.low.text)));
    TRY(allocated(cell->high = arena_copy(arena, isnan(number.high) ? "n/a" : digits.high.text)));
    return add_footnote(arena, grid, undefined_cell, number.reason);
}

/* Fills the cell at once, unless it holds a number that must wait for the column's precision. */
static Status read_cell(Arena *arena, const Value *row, const ViewColumn *source,
                        const Value *value, Cell *cell, Estimate *number) {
    const assay_type type = assay_value_type(value);
    *number = bare_number(NAN);
    if (value == NULL || type == ASSAY_TEXT) {
        cell->text = value == NULL ? "" : assay_value_text(value);
    } else if (type == ASSAY_NULL) {
        TRY(find_reason(arena, row, source->path, &number->reason));
        cell->text = number->reason == NULL ? "" : NULL;
    } else if (value_is_estimate(value)) {
        *number = assay_value_estimate(value);
    } else if (type == ASSAY_NUMBER || (type == ASSAY_INTEGER && !is_count(value, source->style))) {
        number->value = assay_value_number(value);
    } else {
        return fill_words(arena, value, source->style, cell);
    }
    return ASSAY_OK;
}

static Status fill_column(Context *context, const View *view, size_t index, Estimate *numbers,
                          Grid *grid) {
    Arena *arena = context->arena;
    const ViewColumn *source = &view->columns[index];
    GridColumn *column = &grid->columns[index];
    column->header = assay_report_spell(view->report, source->header, context->spelling);
    NEW(arena, column->cells, grid->row_count);
    for (size_t i = 0; i < grid->row_count; i++) {
        Scalar scratch;
        const Value *value = view_cell(view, i, source, &scratch);
        TRY(read_cell(arena, assay_value_at(view->rows, i), source, value, &column->cells[i],
                      &numbers[i]));
        column->cells[i].text =
            assay_report_spell(view->report, column->cells[i].text, context->spelling);
        numbers[i].reason = assay_report_spell(view->report, numbers[i].reason, context->spelling);
        column->cells[i].value =
            isnan(numbers[i].value) ? assay_value_number(value) : numbers[i].value;
        column->is_numeric |= column->cells[i].text == NULL || is_count(value, source->style);
    }
    const Precision precision = precision_of(numbers, grid->row_count, source->style);
    for (size_t i = 0; i < grid->row_count; i++) {
        if (column->cells[i].text == NULL) {
            const Container *row = (const Container *)assay_value_at(view->rows, i);
            const bool has_style = assay_value_count((const Value *)row) > 0 && row->has_style;
            TRY(fill_number(arena, grid, numbers[i],
                            has_style ? precision_of(&numbers[i], 1, row->style) : precision,
                            &column->cells[i]));
        }
    }
    return ASSAY_OK;
}

Status grid_of_view(Context *context, const View *view, size_t most_rows, Grid *grid) {
    Arena *arena = context->arena;
    const size_t rows = view_row_count(view);
    *grid = (Grid){.column_count = view->column_count,
                   .row_count = rows < most_rows ? rows : most_rows};
    grid->hidden_row_count = rows - grid->row_count;
    NEW(arena, grid->columns, grid->column_count);
    Estimate *numbers = NULL;
    NEW(arena, numbers, grid->row_count);
    for (size_t i = 0; i < grid->column_count; i++) {
        TRY(fill_column(context, view, i, numbers, grid));
    }
    return ASSAY_OK;
}
