/* The direction and limits of a table's scores. */
#ifndef ASSAY_ROLES_SCORES_SCALE_H
#define ASSAY_ROLES_SCORES_SCALE_H

#include "roles/scores/frame.h"

/* Higher is better, and there are no limits. */
Scale plain_scale(const char *name);

/* What a column's name suggests of its scores; a plain scale if nothing. */
Scale scale_from_name(const char *name, const ScoresOptions *options);

/* Whether a column of this name holds a measure whose direction is known: "c45_error". */
bool names_a_measure(const char *name, const ScoresOptions *options);

/* Whether the name is a measure's and no more, so that it cannot be a model's: "test_error". */
bool names_only_a_measure(const char *name, const ScoresOptions *options);

/* Sets the frame's scale from the flags, a guess, and the values, which may overrule the guess.
 * Refuses a value outside the limits that flags give. `is_pass_fail` may be NULL. */
MUST_USE Status settle_scale(Context *context, Scale guess, const ScoresOptions *options,
                             Frame *frame, bool *is_pass_fail);

Scale scale_with_flags(Scale scale, const ScoresOptions *options);

/* Without a percent sign, only their sizes can show that models' scores are in different units. */
void note_mixed_units(Context *context, const Scores *scores);

/* From --chance, or else the mean of a model named baseline or ZeroR. */
MUST_USE Status settle_chance(Context *context, const ScoresOptions *options, Scores *scores);

#endif
