/* A confusion matrix's names and layout, which both recognising and unfolding it read. */
#ifndef ASSAY_ROLES_PREDICTIONS_MATRIX_PARTS_H
#define ASSAY_ROLES_PREDICTIONS_MATRIX_PARTS_H

#include "roles/predictions/matrix.h"

/* The word for --actual or --predicted where a matrix has no column of classes to name. */
#define BARE_ROWS "rows"

/* The class in `Predicted: yes`, `predicted.as.yes`, `true_0` or `yes (pred)`, or else the whole
 * name. */
const char *matrix_class_in_name(Arena *arena, const char *name, MatrixRows *side);

/* Whether a row or column of this name holds totals. */
bool matrix_is_margin(const char *name);

/* As a file without a header has them. */
bool matrix_is_unnamed(const Resolver *header, size_t index);

/* A square of counts whose rows have no names, as NumPy saves it. Its columns are unnamed or
 * numbered, or else the file's name vouches for it. */
bool matrix_is_bare(const Resolver *header);

/* How many columns are of classes: neither the rows' names nor their totals. */
size_t matrix_width(const Table *table);

/* Whether one of the rows is of the column's class. */
bool matrix_has_row(Arena *arena, const char *const *rows, size_t row_count, const Column *column);

/* The column that names the rows' classes: the first, unless another plainly does. */
const Column *matrix_class_column(const Resolver *header);

/* What the flags, or else the columns' names, or else the corner, say that the rows are. */
MatrixRows matrix_stated_rows(const Resolver *header, const PredictionOptions *options);

#endif
