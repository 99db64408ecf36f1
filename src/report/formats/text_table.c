/* Laying a grid out in the width of the page. In turn, until it fits: prose in the last column is
 * wrapped, a long table on the screen loses its intervals, long names are shortened, and the
 * columns are dealt into blocks. */
#include "report/formats/text_table.h"

#include "base/scalar.h"
#include "report/display.h"
#include <string.h>

enum {
    GAP = 2,
    NARROWEST_NAME = 22,
    NAME_IN_BLOCKS = 32, /* where the table must be split anyway */
    NARROWEST_PROSE = 36,
    MAX_SCREEN_ROWS_IN_BLOCKS = 6
};

static const char interval_frame[] = " ( to )";

typedef struct Measure {
    size_t header;
    size_t text;
    size_t low; /* 0 in a column without intervals */
    size_t high;
    bool wraps;
} Measure;

typedef struct Layout {
    const Page *page;
    Grid *grid;
    Measure *measures;
    size_t owed; /* spaces that are written only if something follows them on the line */
} Layout;

static size_t interval_width(const Measure *measure) {
    return measure->low == 0 ? 0 : measure->low + measure->high + strlen(interval_frame);
}

/* If names were cut to `name_width`. */
static size_t column_width(const Layout *layout, size_t column, size_t name_width) {
    const Measure *measure = &layout->measures[column];
    size_t cells = measure->text + interval_width(measure);
    if (!layout->grid->columns[column].is_numeric) {
        cells = min_size(cells, measure->wraps ? NARROWEST_PROSE : name_width);
    }
    return max_size(cells, min_size(measure->header, name_width));
}

static size_t table_width(const Layout *layout, size_t name_width) {
    size_t width = PAGE_INDENT;
    for (size_t i = 0; i < layout->grid->column_count; i++) {
        width += (i > 0 ? GAP : 0) + column_width(layout, i, name_width);
    }
    return width;
}

static void measure_columns(Layout *layout) {
    const Grid *grid = layout->grid;
    for (size_t i = 0; i < grid->column_count; i++) {
        GridColumn *column = &grid->columns[i];
        Measure measure = {.header = display_width(column->header)};
        const bool may_wrap = i > 0 && i + 1 == grid->column_count && !column->is_numeric;
        for (size_t row = 0; row < grid->row_count; row++) {
            Cell *cell = &column->cells[row];
            measure.text = max_size(measure.text, display_width(cell->text));
            measure.wraps |= may_wrap && strchr(cell->text, ' ') != NULL;
            if (cell->low != NULL) {
                measure.low = max_size(measure.low, strlen(cell->low));
                measure.high = max_size(measure.high, strlen(cell->high));
            }
        }
        layout->measures[i] = measure;
    }
}

/* All columns are shortened together, so that a name reads the same in each. */
static Status shorten_to(Layout *layout, size_t name_width) {
    const Grid *grid = layout->grid;
    const char ***names = NULL;
    size_t count = 0;
    NEW(layout->page->arena, names, grid->column_count * (grid->row_count + 1));
    for (size_t i = 0; i < grid->column_count; i++) {
        GridColumn *column = &grid->columns[i];
        names[count++] = &column->header;
        const bool holds_names = !column->is_numeric && !layout->measures[i].wraps;
        for (size_t row = 0; holds_names && row < grid->row_count; row++) {
            names[count++] = &column->cells[row].text;
        }
    }
    TRY(shorten_names(layout->page->arena, names, count, name_width));
    measure_columns(layout);
    return ASSAY_OK;
}

static Status drop_intervals(Layout *layout) {
    Grid *grid = layout->grid;
    bool had_any = false;
    for (size_t i = 0; i < grid->column_count; i++) {
        had_any |= layout->measures[i].low > 0;
        for (size_t row = 0; row < grid->row_count; row++) {
            grid->columns[i].cells[row].low = NULL;
        }
    }
    measure_columns(layout);
    return had_any ? text_list_add(layout->page->arena, &grid->footnotes,
                                   "The intervals do not fit here")
                   : ASSAY_OK;
}

static Status fit_names(Layout *layout) {
    if (table_width(layout, SIZE_MAX) <= PAGE_WIDTH) {
        return ASSAY_OK;
    }
    for (size_t width = PAGE_WIDTH; width >= NARROWEST_NAME; width--) {
        if (table_width(layout, width) <= PAGE_WIDTH) {
            return shorten_to(layout, width);
        }
    }
    return shorten_to(layout, NAME_IN_BLOCKS);
}

static void write_piece(Layout *layout, const char *text, Tone tone) {
    if (*text != '\0') {
        buffer_add_repeated(layout->page->output, ' ', layout->owed);
        layout->owed = 0;
        tone_begin(layout->page, tone);
        buffer_add(layout->page->output, text);
        tone_end(layout->page, tone);
    }
}

static void write_padded(Layout *layout, const char *text, size_t width, bool to_right, Tone tone) {
    const size_t spare = width - display_width(text);
    layout->owed += to_right ? spare : 0;
    write_piece(layout, text, tone);
    layout->owed += to_right ? 0 : spare;
}

static void write_interval(Layout *layout, const Cell *cell, const Measure *measure) {
    layout->owed += interval_width(measure);
    if (cell->low == NULL) {
        return;
    }
    const size_t unused = measure->low + measure->high - strlen(cell->low) - strlen(cell->high);
    Buffer *output = layout->page->output;
    buffer_add(output, " ");
    tone_begin(layout->page, TONE_FAINT);
    buffer_format(output, "(%s to %s)", cell->low, cell->high);
    tone_end(layout->page, TONE_FAINT);
    layout->owed = unused;
}

/* `row` is NULL for the header. The cell starts at `position` on the line. */
static void write_cell(Layout *layout, size_t index, const size_t *row, size_t position) {
    const GridColumn *column = &layout->grid->columns[index];
    const Measure *measure = &layout->measures[index];
    const size_t width = column_width(layout, index, SIZE_MAX);
    if (row == NULL) {
        const bool to_right = column->is_numeric && measure->low == 0;
        write_padded(layout, column->header, width, to_right, TONE_STRONG);
        return;
    }
    const Cell *cell = &column->cells[*row];
    if (measure->wraps) {
        buffer_add_repeated(layout->page->output, ' ', *cell->text != '\0' ? layout->owed : 0);
        display_wrap(layout->page->output, cell->text, position, PAGE_WIDTH);
    } else if (measure->low == 0) {
        write_padded(layout, cell->text, width, column->is_numeric, TONE_PLAIN);
    } else {
        write_padded(layout, cell->text, measure->text, true, TONE_PLAIN);
        write_interval(layout, cell, measure);
        layout->owed += width - measure->text - interval_width(measure);
    }
}

/* The first column, then those from `first` to before `end`. */
static void write_line(Layout *layout, const size_t *row, size_t first, size_t end) {
    layout->owed = PAGE_INDENT;
    write_cell(layout, 0, row, PAGE_INDENT);
    size_t position = PAGE_INDENT + column_width(layout, 0, SIZE_MAX) + GAP;
    for (size_t i = first; i < end; i++) {
        layout->owed += GAP;
        write_cell(layout, i, row, position);
        position += column_width(layout, i, SIZE_MAX) + GAP;
    }
    buffer_add(layout->page->output, "\n");
}

static size_t block_end(const Layout *layout, size_t first) {
    size_t width = PAGE_INDENT + column_width(layout, 0, SIZE_MAX);
    size_t end = first;
    for (; end < layout->grid->column_count; end++) {
        width += GAP + column_width(layout, end, SIZE_MAX);
        if (width > PAGE_WIDTH && end > first) {
            break;
        }
    }
    return end;
}

Status write_grid(const Page *page, Grid *grid) {
    Layout layout = {.page = page, .grid = grid};
    NEW(page->arena, layout.measures, grid->column_count);
    measure_columns(&layout);
    if (page->is_screen && grid->row_count > MAX_SCREEN_ROWS_IN_BLOCKS &&
        table_width(&layout, NARROWEST_NAME) > PAGE_WIDTH) {
        TRY(drop_intervals(&layout));
    }
    TRY(fit_names(&layout));
    bool has_headers = false;
    for (size_t i = 0; i < grid->column_count; i++) {
        has_headers |= layout.measures[i].header > 0;
    }
    size_t first = 1;
    do {
        const size_t end = block_end(&layout, first);
        buffer_add(page->output, first > 1 ? "\n" : "");
        if (has_headers) {
            write_line(&layout, NULL, first, end);
        }
        for (size_t row = 0; row < grid->row_count; row++) {
            write_line(&layout, &row, first, end);
        }
        first = end;
    } while (first < grid->column_count);
    return ASSAY_OK;
}
