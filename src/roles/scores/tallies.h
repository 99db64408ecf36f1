/* Rows of a table of scores that are runs of an item, or each stand for several. */
#ifndef ASSAY_ROLES_SCORES_TALLIES_H
#define ASSAY_ROLES_SCORES_TALLIES_H

#include "roles/scores/layouts.h"

/* Where `correct` and `count` stand beside an item, makes `table`, which is the layout's, a row for
 * each run, with its number in place of the count. Beside anything else, `correct` becomes a share.
 */
MUST_USE Status unfold_tallies(ScoreLayout *layout, const ScoresOptions *options, Table *table);

/* Where an item's rows have no numbers, and nothing else could tell them apart, numbers them as
 * repeats in the layout's frame. */
MUST_USE Status number_runs(const ScoreLayout *layout, const ScoresOptions *options, Frame *frame);

#endif
