/* What the header of a table of scores says of its columns. */
#ifndef ASSAY_ROLES_SCORES_HEADER_H
#define ASSAY_ROLES_SCORES_HEADER_H

#include "formats/read.h"
#include "roles/scores/layouts.h"

typedef struct ScoreLayout {
    ScoreColumns columns;
    bool is_long;
    const Column *first; /* the first column, or the next after a row index */
} ScoreLayout;

MUST_USE Status find_score_layout(Context *context, const Table *table,
                                  const ScoresOptions *options, ScoreLayout *layout);

/* Whether its header is a usual one for the column of models, or of scores of no named kind. */
bool names_models(const Column *column);
bool names_values(const Column *column);

/* How frame_from_table wants the columns of a table with this header. */
MUST_USE Status scores_choose_uses(Context *context, const Table *header,
                                   const ScoresOptions *options, ColumnUse *uses);

#endif
