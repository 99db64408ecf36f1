/* Deciding how to read each column. A survey of the first rows nearly always holds for the rest; if
 * a later cell does not fit, all rows are surveyed. So every fault is worded here, and the code
 * that fills the columns only has to be quick. */
#ifndef ASSAY_FORMATS_DELIMITED_SURVEY_H
#define ASSAY_FORMATS_DELIMITED_SURVEY_H

#include "formats/delimited/layout.h"

/* Cells of one kind, and the first of them. */
typedef struct Sighting {
    size_t count;
    size_t line;
    Field field;
} Sighting;

typedef struct Tally {
    Sighting kinds[CELL_WORD + 1];
    Sighting needs_mark[2]; /* by DecimalMark: numbers that only it can read */
    Sighting ambiguous[2];  /* 1.234 and 1,234, by the mark under which they are not whole */
    Sighting spreads;
    Sighting in_unit; /* numbers other than 0 in the unit of the first */
    Sighting other_unit;
    char unit;
    bool has_measurements; /* numbers too large or too fine to be codes */
    bool has_fractions;
    bool has_long_wholes;
    bool has_varied_words;
} Tally;

/* Counts the kinds of cell in up to `most_rows` rows, in the columns that may be numeric, and
 * refuses a malformed row. */
MUST_USE Status tally_rows(Context *context, const Layout *layout, const ColumnUse *uses,
                           size_t most_rows, Tally *tallies, bool *saw_all);

typedef enum Reading { READ_NOTHING, READ_NUMBERS, READ_DATES, READ_LABELS, READ_NAMES } Reading;

typedef struct ColumnPlan {
    Reading reading;
    DecimalMark mark; /* unknown while no number has had one */
    char unit;
    bool has_spread;
    bool is_guessed;
    bool may_be_labels; /* so far only whole numbers, which must stay apart */
    bool holds_scores;
    bool is_serial; /* ids, tried as whole numbers since a dictionary of millions is slow */
} ColumnPlan;

typedef struct Survey {
    ColumnPlan *plans;
    bool saw_all;
} Survey;

/* With `of_all` false, it surveys the first rows only, unless they leave a doubt. */
MUST_USE Status survey_columns(Context *context, const Layout *layout, const Table *table,
                               const ColumnUse *uses, bool of_all, Survey *survey);

#endif
