/* What one cell's text can mean. */
#ifndef ASSAY_FORMATS_CELL_H
#define ASSAY_FORMATS_CELL_H

#include "io/field.h"

/* A column of labels with more words than this to each number is taken for what it seems. */
enum { WORDS_PER_NOTED_NUMBER = 4 };

typedef enum CellKind { CELL_MISSING, CELL_NUMBER, CELL_DATE, CELL_WORD } CellKind;
typedef enum DecimalMark { MARK_POINT, MARK_COMMA, MARK_UNKNOWN } DecimalMark;

typedef struct Cell {
    CellKind kind;
    double values[2]; /* by DecimalMark: NaN if it cannot be read with that mark */
    char unit;        /* '%', another code for each currency, or 0 */
    bool has_spread;  /* 85.9 ± 1.2 */
} Cell;

Cell cell_parse(Field field);

/* For a column that must hold numbers, in which true and false are 1 and 0. */
Cell cell_parse_needed(Field field);

/* False unless it is true or false, in any case. */
bool truth_parse(const char *text, size_t length, double *value);

/* Stricter than in a column of numbers, since Na and Nan are names. */
bool is_missing_label(Field field);

/* What tables of scores have for a run that gave none: a dash, or infinity with either sign. */
bool marks_no_score(Field field);

/* A whole number of 2^53 or more, where a double no longer tells neighbours apart. */
bool is_long_whole(Field field, double value);

/* NA may be a code among others, so it is kept until all are known (formats/missing_labels.h). */
static inline bool may_be_code(Field field) {
    return field.length == 2 && field.text[0] == 'N' && field.text[1] == 'A';
}

#endif
