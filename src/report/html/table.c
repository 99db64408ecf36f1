/* A table in the page. Each number carries its unrounded value, to be sorted by. */
#include "report/html/html.h"

#include <math.h>

enum { MOST_ROWS = 1000, MOST_CELLS = 20000 };

static void write_cell(const Html *html, const GridColumn *column, const Cell *cell) {
    buffer_add(html->output, column->is_numeric ? "<td class=\"number\"" : "<td");
    if (!isnan(cell->value)) {
        buffer_format(html->output, " data-value=\"%s\"", number_exact(cell->value).text);
    }
    html_text(html, ">", cell->text, "");
    if (cell->low != NULL) {
        html_text(html, " <small>(", cell->low, " to ");
        html_text(html, "", cell->high, ")</small>");
    }
    buffer_add(html->output, "</td>");
}

static void write_grid(const Html *html, const Grid *grid) {
    buffer_add(html->output, "<table>\n<thead><tr>");
    for (size_t i = 0; i < grid->column_count; i++) {
        const GridColumn *column = &grid->columns[i];
        html_text(html,
                  column->is_numeric ? "<th scope=\"col\" class=\"number\">" : "<th scope=\"col\">",
                  column->header, "</th>");
    }
    buffer_add(html->output, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; row < grid->row_count; row++) {
        buffer_add(html->output, "<tr>");
        for (size_t i = 0; i < grid->column_count; i++) {
            write_cell(html, &grid->columns[i], &grid->columns[i].cells[row]);
        }
        buffer_add(html->output, "</tr>\n");
    }
    buffer_add(html->output, "</tbody>\n</table>");
}

/* Never fewer than text would show. */
static size_t most_rows(const Html *html, const View *view) {
    const size_t fitting = 1 + MOST_CELLS / view->column_count;
    const size_t most = fitting < MOST_ROWS ? fitting : MOST_ROWS;
    if (html->all) {
        return SIZE_MAX;
    }
    return view->row_limit > most && view->row_limit != SIZE_MAX ? view->row_limit : most;
}

Status html_table(const Html *html, size_t index) {
    const Block *block = &html->report->blocks[index];
    Buffer *output = html->output;
    Grid grid;
    TRY(grid_of_view(html->context->arena, block->view, most_rows(html, block->view), &grid));
    buffer_format(output, "<figure id=\"part-%zu\"", index);
    html_text(html, " data-table=\"", block->view->name, "\">\n");
    if (*block->text != '\0') {
        html_text(html, "<figcaption><h3>", block->text, "</h3></figcaption>\n");
    }
    html_text(html, "<div class=\"rows\" tabindex=\"0\" role=\"group\" aria-label=\"",
              *block->text != '\0' ? block->text : block->view->name, "\">");
    write_grid(html, &grid);
    buffer_add(output, "</div>\n");
    if (grid.hidden_row_count > 0) {
        buffer_format(output,
                      "<p>These are the first %s of %s rows, and only they are sorted; --format "
                      "html:all=yes gives all.</p>\n",
                      number_count(grid.row_count).text,
                      number_count(grid.row_count + grid.hidden_row_count).text);
    }
    for (size_t i = 0; i < grid.footnotes.count; i++) {
        html_text(html, "<p>", grid.footnotes.items[i], "</p>\n");
    }
    buffer_add(output, "</figure>\n");
    return ASSAY_OK;
}
