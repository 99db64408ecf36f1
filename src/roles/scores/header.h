/* What the header of a table of scores says of its columns. */
#ifndef ASSAY_ROLES_SCORES_HEADER_H
#define ASSAY_ROLES_SCORES_HEADER_H

#include "roles/scores/layouts.h"

/* Sets `layout->is_long`, and the roles that names and flags give. `columns.value` may stay NULL.
 */
MUST_USE Status find_score_layout(Context *context, const Table *table,
                                  const ScoresOptions *options, ScoreLayout *layout);

/* How frame_from_table wants the columns of a table with this header. */
MUST_USE Status scores_choose_uses(Context *context, const Table *header,
                                   const ScoresOptions *options, ColumnUse *uses);

/* Whether its scores are words, such as pass and fail, that the reader does not take for numbers.
 */
bool value_is_marked(const ScoreLayout *layout);

#endif
