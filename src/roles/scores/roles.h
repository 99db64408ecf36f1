/* Making a Frame of a table of scores that no known tool wrote. */
#ifndef ASSAY_ROLES_SCORES_ROLES_H
#define ASSAY_ROLES_SCORES_ROLES_H

#include "roles/scores/frame.h"

/* The frame borrows the table. */
MUST_USE Status frame_from_table(Context *context, const Table *table, const ScoresOptions *options,
                                 Frame *frame);

#endif
