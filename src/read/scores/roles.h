/* Making a Frame of a table of scores that no known tool wrote. */
#ifndef ASSAY_READ_SCORES_ROLES_H
#define ASSAY_READ_SCORES_ROLES_H

#include "read/scores/frame.h"

/* The frame borrows the table. */
MUST_USE Status frame_from_table(Context *context, const Table *table, const ScoresOptions *options,
                                 Frame *frame);

#endif
