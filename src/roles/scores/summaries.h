/* The rows and columns of a table of scores that only sum up the others. */
#ifndef ASSAY_ROLES_SCORES_SUMMARIES_H
#define ASSAY_ROLES_SCORES_SUMMARIES_H

#include "roles/scores/layouts.h"

/* Marks in `left_out` the rows of summaries that end each key column. */
MUST_USE Status mark_summary_rows(Context *context, const Table *table, const ScoreColumns *columns,
                                  bool *left_out);

/* Takes the summaries out of the frame's series, each with a note. */
MUST_USE Status drop_summary_series(Context *context, bool are_models, Frame *frame);

/* Whether the rows that `names` heads are models, by the table's summaries: a maximum or minimum is
 * taken over models, and a mean or total over tasks. It may ask. */
MUST_USE Status lies_on_its_side(Context *context, const Table *table, const ScoreColumns *columns,
                                 const Column *names, bool *is_on_side);

#endif
