/* Tables with a row and a column for each class: confusion matrices, and the sides of any such. */
#ifndef ASSAY_ROLES_PREDICTIONS_MATRIX_H
#define ASSAY_ROLES_PREDICTIONS_MATRIX_H

#include "roles/resolver.h"
#include "roles/results.h"

typedef enum MatrixRows { MATRIX_UNSTATED, MATRIX_ROWS_ACTUAL, MATRIX_ROWS_PREDICTED } MatrixRows;

/* What a corner cell says that the rows are. Of two names, as in `true\pred`, the first counts. */
MatrixRows matrix_corner(Arena *arena, const char *corner);

/* From a header and its first cells. */
bool is_confusion_matrix(const Resolver *header, const PredictionOptions *options);

/* The column of classes is wanted as names; a bare matrix has none. */
MUST_USE Status matrix_choose_uses(Context *context, const Table *header, ColumnUse *uses);

/* Fails on a header whose first cells are several matrices, one under another. */
MUST_USE Status refuse_stacked_matrices(const Resolver *header);

/* Replaces the table with the rows that it counts, in columns `actual` and `predicted`. */
MUST_USE Status unfold_confusion_matrix(Context *context, const PredictionOptions *options,
                                        Table *table);

#endif
