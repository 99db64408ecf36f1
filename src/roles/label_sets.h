/* Cells that hold several labels: `a;b`, or a list as JSON, Python, NumPy or R writes it. */
#ifndef ASSAY_ROLES_LABEL_SETS_H
#define ASSAY_ROLES_LABEL_SETS_H

#include "base/text.h"
#include "data/table.h"

/* Whether the cell is in brackets. */
bool is_label_list(const char *cell);

/* Replaces the items of `labels` with the cell's. `separator` may be NULL for a list. */
MUST_USE Status split_labels(Arena *arena, const char *cell, const char *separator,
                             TextList *labels);

/* What the cells of some columns show. */
typedef struct SetEvidence {
    const char *separator; /* NULL if nothing suggests several labels a row */
    const char *example;   /* a cell that does */
    bool is_plain;         /* all cells are lists that could not be sequences or tuples */
} SetEvidence;

/* The first column is of actual values. Any that is not nominal is passed over. */
MUST_USE Status look_for_label_sets(Arena *arena, const Column *const *columns, size_t count,
                                    SetEvidence *evidence);

#endif
