/* Telling a wide table of scores from a long one, and giving its columns their roles. */
#ifndef ASSAY_READ_SCORES_ROLES_H
#define ASSAY_READ_SCORES_ROLES_H

#include "read/read.h"
#include "read/scores/frame.h"

/* Whether its header is a usual one for the column of models. */
bool names_models(const Column *column);

/* How frame_from_table wants the columns of a table with this header. */
MUST_USE Status scores_choose_uses(Context *context, const Table *header,
                                   const ScoresOptions *options, ColumnUse *uses);

/* The frame borrows the table. */
MUST_USE Status frame_from_table(Context *context, const Table *table, const ScoresOptions *options,
                                 Frame *frame);

#endif
