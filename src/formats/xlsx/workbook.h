/* A workbook in SpreadsheetML (ECMA-376): its sheets, and what their cells refer to. */
#ifndef ASSAY_FORMATS_XLSX_WORKBOOK_H
#define ASSAY_FORMATS_XLSX_WORKBOOK_H

#include "formats/xlsx/package.h"

typedef struct Worksheet {
    const char *name;
    const char *part;
    bool is_hidden;
} Worksheet;

/* A date or a time is a number of days, which only its cell's style tells from other numbers. */
typedef enum NumberStyle { STYLE_PLAIN, STYLE_DATE, STYLE_TIME } NumberStyle;

typedef struct Workbook {
    Package package;
    Worksheet *sheets; /* those of cells, and not of a chart */
    size_t sheet_count, sheet_capacity;
    TextList strings;
    NumberStyle *styles;
    size_t style_count, style_capacity;
    bool counts_from_1904;
    bool awaits_calculation; /* its writer asks that formulas be worked out on opening */
} Workbook;

MUST_USE Status workbook_open(Context *context, const Source *source, Workbook *workbook);
MUST_USE Status workbook_read_styles(Workbook *workbook, const char *part);

typedef enum SheetContent { SHEET_IS_EMPTY, SHEET_HAS_CELLS, SHEET_HAS_TABLE } SheetContent;

/* A table is at least two rows of at least two cells. `first_cells` end with the second such. */
MUST_USE Status worksheet_survey(Workbook *workbook, const Worksheet *sheet, SheetContent *content,
                                 TextList *first_cells);

/* As CSV with a line for each row, and without its empty columns. `mark` is the decimal mark. */
MUST_USE Status worksheet_as_text(Workbook *workbook, const Worksheet *sheet, char mark,
                                  Source *text);

#endif
