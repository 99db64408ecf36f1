/* A table in the page. Each number carries its unrounded value, to be sorted by. */
#include "report/html/html.h"

#include "base/option_marks.h"
#include "report/display.h"
#include <math.h>

enum {
    MAX_ROWS = 1000,
    MAX_CELLS = 20000,
    MAX_UNSCROLLED_ROWS = 20,
    LONGEST_UNWRAPPED = 28 /* in characters */
};

/* Intervals get a column of their own under the same header, so that the values line up. */
static bool has_intervals(const GridColumn *column, size_t row_count) {
    for (size_t row = 0; row < row_count; row++) {
        if (column->cells[row].low != NULL) {
            return true;
        }
    }
    return false;
}

static void write_cell(const Html *html, const Cell *cell, bool is_numeric, bool with_interval) {
    const bool wraps = display_width(cell->text) > LONGEST_UNWRAPPED;
    buffer_add(html->output, is_numeric ? "<td class=\"number\"" : "<td");
    buffer_add(html->output, wraps && !is_numeric ? " class=\"long\"" : "");
    if (!isnan(cell->value)) {
        buffer_format(html->output, " data-value=\"%s\"", number_exact(cell->value).text);
    }
    html_text(html, ">", cell->text, "</td>");
    if (cell->low != NULL) {
        html_text(html, "<td class=\"interval\">(", cell->low, " to ");
        html_text(html, "", cell->high, ")</td>");
    } else if (with_interval) {
        buffer_add(html->output, "<td></td>");
    }
}

static Status write_grid(const Html *html, const Grid *grid) {
    bool *is_double;
    NEW(html->context->arena, is_double, grid->column_count);
    buffer_add(html->output, "<table>\n<thead><tr>");
    for (size_t i = 0; i < grid->column_count; i++) {
        const GridColumn *column = &grid->columns[i];
        is_double[i] = has_intervals(column, grid->row_count);
        buffer_format(html->output, "<th scope=\"col\"%s%s", is_double[i] ? " colspan=\"2\"" : "",
                      column->is_numeric ? " class=\"number\"" : "");
        html_text(html, ">", column->header, "</th>");
    }
    buffer_add(html->output, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; row < grid->row_count; row++) {
        buffer_add(html->output, "<tr>");
        for (size_t i = 0; i < grid->column_count; i++) {
            const GridColumn *column = &grid->columns[i];
            write_cell(html, &column->cells[row], column->is_numeric, is_double[i]);
        }
        buffer_add(html->output, "</tr>\n");
    }
    buffer_add(html->output, "</tbody>\n</table>");
    return ASSAY_OK;
}

/* Never fewer than text would show. */
static size_t most_rows(const Html *html, const View *view) {
    const size_t fitting = 1 + MAX_CELLS / view->column_count;
    const size_t most = fitting < MAX_ROWS ? fitting : MAX_ROWS;
    if (html->all) {
        return SIZE_MAX;
    }
    return view->row_limit > most && view->row_limit != SIZE_MAX ? view->row_limit : most;
}

Status html_table(const Html *html, size_t index) {
    const Block *block = &html->report->blocks[index];
    Buffer *output = html->output;
    Grid grid;
    TRY(grid_of_view(html->context, block->view, most_rows(html, block->view), &grid));
    html_start_block(html, "figure", index);
    html_text(html, " data-table=\"", block->view->name, "\">\n");
    if (*block->text != '\0') {
        html_text(html, "<figcaption><h3>", block->text, "</h3></figcaption>\n");
    }
    const bool scrolls = grid.row_count > MAX_UNSCROLLED_ROWS;
    buffer_add(output, scrolls ? "<div class=\"rows tall\"" : "<div class=\"rows\"");
    html_text(html, " tabindex=\"0\" role=\"group\" aria-label=\"",
              *block->text != '\0' ? block->text : block->view->name, "\">");
    TRY(write_grid(html, &grid));
    buffer_add(output, "</div>\n");
    if (grid.hidden_row_count > 0) {
        const char *option =
            options_spell(html->context->arena, "⟦--format html:all=yes⟧", ASSAY_SPELLING_SHELL);
        TRY(allocated(option));
        buffer_format(
            output,
            "<p>These are the first %s of %s rows, and only they are sorted; %s gives all.</p>\n",
            number_count(grid.row_count).text,
            number_count(grid.row_count + grid.hidden_row_count).text, option);
    } else if (scrolls) {
        buffer_format(output, "<p class=\"hint\">Scroll the table for all %s rows.</p>\n",
                      number_count(grid.row_count).text);
    }
    for (size_t i = 0; i < grid.footnotes.count; i++) {
        html_text(html, "<p>", grid.footnotes.items[i], "</p>\n");
    }
    buffer_add(output, "</figure>\n");
    return ASSAY_OK;
}
