/* A view as cells of text, rounded for people but not yet laid out or escaped for any format. */
#ifndef ASSAY_REPORT_FORMATS_GRID_H
#define ASSAY_REPORT_FORMATS_GRID_H

#include "report/tree.h"

typedef struct Cell {
    const char *text; /* a number comes with its unit */
    const char *low;  /* the ends of its interval, or NULL */
    const char *high;
    double value; /* unrounded; NaN unless it is a number */
} Cell;

typedef struct GridColumn {
    const char *header;
    bool is_numeric;
    Cell *cells;
} GridColumn;

typedef struct Grid {
    GridColumn *columns;
    size_t column_count;
    size_t row_count;
    size_t hidden_row_count;
    TextList footnotes; /* why some cells are undefined */
} Grid;

/* Of the view's first `most_rows` rows. The grid borrows from the report. */
MUST_USE Status grid_of_view(Context *context, const View *view, size_t most_rows, Grid *grid);

/* Of the rows and columns that the screen has room for. */
MUST_USE Status grid_for_screen(Context *context, const View *view, Grid *grid);

#endif
