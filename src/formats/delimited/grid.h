/* Finding all the cells of some regular rows at once, so that they can be read column by column. */
#ifndef ASSAY_FORMATS_DELIMITED_GRID_H
#define ASSAY_FORMATS_DELIMITED_GRID_H

#include "formats/delimited/scanner.h"

enum { GRID_BYTES = 16 * 1024, GRID_BLOCK_BYTES = 64 };

/* Each row is one line that holds a value, and has exactly `width` cells. A cell has no quote, or
 * one at each end. At least GRID_BLOCK_BYTES of text follow the last row. */
typedef struct Grid {
    const char *text;
    size_t width;
    size_t row_count;
    bool has_returns;                               /* some line ends in CR LF */
    uint16_t starts[GRID_BYTES + GRID_BLOCK_BYTES]; /* by cell, and one more: offsets in `text` */
} Grid;

/* Takes the lines from the cursor that end before `stop`, within GRID_BYTES. False if they are not
 * all regular, or if the processor has no quick way to tell. */
bool grid_find(Dialect dialect, Cursor cursor, const char *stop, size_t width, Grid *grid);

/* Reads a column's first cells while they are at most eight digits and marks, and returns how many.
 * It may stop sooner, and may spoil the values of later rows. */
size_t grid_short_numbers(const Grid *grid, size_t column, char mark, double *values);

/* Likewise for the cells from `row` on that quick_long_cell reads. Returns the first row left. */
size_t grid_long_numbers(const Grid *grid, size_t column, size_t row, char mark, double *values);

/* With any quotes and padding. */
static inline Field grid_cell(const Grid *grid, size_t cell, bool is_last) {
    const char *text = grid->text + grid->starts[cell];
    const char *end = grid->text + grid->starts[cell + 1] - 1;
    return (Field){.text = text, .length = (size_t)(end - text) - (is_last && end[-1] == '\r')};
}

#endif
