/* A table's columns and cells. */
#include "report/tree.h"

#include <float.h>
#include <math.h>
#include <string.h>

void view_column(View *view, const char *header, const char *path, Style style) {
    if (view == NULL) {
        return;
    }
    Report *report = view->report;
    if (header == NULL || path == NULL) { /* a caller's arena_format failed */
        report->out_of_memory = true;
        return;
    }
    ViewColumn *columns = report_grow(report, view->columns, &view->column_capacity,
                                      view->column_count + 1, sizeof *columns);
    if (columns != NULL) {
        view->columns = columns;
        columns[view->column_count++] =
            (ViewColumn){.header = report_copy(report, header),
                         .path = report_copy(report, path),
                         .style = style,
                         .is_detail = report->adds_detail && !view->is_detail};
    }
}

void view_column_beside(View *view, const char *header, const char *path, Style style) {
    view_column(view, header, path, style);
    if (view != NULL && view->column_count > 1) {
        view->columns[view->column_count - 1].takes_decimals = true;
    }
}

void view_keys(View *view, ...) {
    va_list keys;
    va_start(keys, view);
    for (const char *key; (key = va_arg(keys, const char *)) != NULL;) {
        view_column(view, key, key, STYLE_PLAIN);
    }
    va_end(keys);
}

void view_for(View *view, Audience audience) {
    if (view != NULL) {
        view->audience = audience;
    }
}

void put_style(Value *row, Style style) {
    if (row != NULL) {
        ((Container *)row)->has_style = true;
        ((Container *)row)->style = style;
    }
}

void view_limit(View *view, size_t rows) {
    if (view != NULL) {
        view->row_limit = rows;
    }
}

void view_screen_limit(View *view, size_t rows, const char *which) {
    if (view != NULL) {
        view->screen_row_limit = rows;
        view->screen_rows = which;
    }
}

void put_importance(Value *row, double importance) {
    if (row != NULL) {
        ((Container *)row)->importance = (float)fmin(fmax(importance, -FLT_MAX), FLT_MAX);
    }
}

/* NULL if memory ran out. */
static ViewColumn *add_whole_column(View *view, const char *header, size_t count, Style style) {
    view_column(view, header, "", style);
    if (view == NULL || view->report->out_of_memory) {
        return NULL;
    }
    view->column_length = count;
    return &view->columns[view->column_count - 1];
}

static void add_numbers(View *view, const char *header, const double *numbers, size_t count,
                        Style style, bool are_counts) {
    ViewColumn *column = add_whole_column(view, header, count, style);
    double *copy = column == NULL ? NULL : report_allocate(view->report, count, sizeof *copy);
    if (copy != NULL) {
        column->numbers = memcpy(copy, numbers, count * sizeof *copy);
        column->has_counts = are_counts;
    }
}

void view_numbers(View *view, const char *header, const double *numbers, size_t count,
                  Style style) {
    add_numbers(view, header, numbers, count, style, false);
}

void view_counts(View *view, const char *header, const double *counts, size_t count) {
    add_numbers(view, header, counts, count, STYLE_PLAIN, true);
}

void view_texts(View *view, const char *header, const char *const *texts, size_t count) {
    ViewColumn *column = add_whole_column(view, header, count, STYLE_PLAIN);
    const char **copy =
        column == NULL ? NULL : (const char **)report_allocate(view->report, count, sizeof *copy);
    if (copy == NULL) {
        return;
    }
    for (size_t row = 0; row < count; row++) {
        copy[row] = texts[row] == NULL ? NULL : report_copy(view->report, texts[row]);
    }
    column->texts = copy;
}

size_t view_row_count(const View *view) {
    return view->rows == NULL ? view->column_length : assay_value_count(view->rows);
}

const Value *view_cell(const View *view, size_t row, const ViewColumn *column, Scalar *scratch) {
    if (column->numbers != NULL && isfinite(column->numbers[row])) {
        const double number = column->numbers[row] + 0.0;
        *scratch = column->has_counts
                       ? (Scalar){.node.value.tag = ~ASSAY_INTEGER, .integer = (size_t)number}
                       : (Scalar){.node.value.tag = ~ASSAY_NUMBER, .number = number};
        return &scratch->node.value;
    }
    if (column->texts != NULL && column->texts[row] != NULL) {
        *scratch = (Scalar){.node.value.tag = ~ASSAY_TEXT, .text = column->texts[row]};
        return &scratch->node.value;
    }
    return assay_value_find(assay_value_at(view->rows, row), column->path);
}
