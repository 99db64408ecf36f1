/* Judging whether a table holds predictions, points or scores. */
#ifndef ASSAY_ROLES_VERDICT_H
#define ASSAY_ROLES_VERDICT_H

#include "roles/predictions/sheet.h"
#include "roles/scores/tool.h"

typedef enum Content { CONTENT_PREDICTIONS, CONTENT_POINTS, CONTENT_SCORES } Content;

/* What a header shows. */
typedef struct Verdict {
    const ResultsOptions *options;
    const SheetList *earlier; /* files of predictions; NULL if there is one input */
    Content content;
    const Tool *tool; /* that wrote the scores, or NULL */
    Sheet sheet;
} Verdict;

/* Fills in all but the verdict's first two fields, from the names of the columns. */
MUST_USE Status judge_header(Context *context, const Table *table, Verdict *verdict);

/* Judges the header as a file is read, and asks for the columns that its content needs. */
ColumnChooser verdict_chooser(Verdict *verdict);

/* Read as a wide table of scores, a data set's features would pass for models. */
MUST_USE Status refuse_dataset(Context *context, const Table *table, const Sheet *sheet);

#endif
