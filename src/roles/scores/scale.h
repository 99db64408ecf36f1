/* The direction and limits of a table's scores. */
#ifndef ASSAY_ROLES_SCORES_SCALE_H
#define ASSAY_ROLES_SCORES_SCALE_H

#include "roles/scores/frame.h"
#include "roles/vocabulary.h"

/* Higher is better, and there are no limits. */
Scale plain_scale(const char *name);

/* What a column's name suggests of its scores; a plain scale if nothing. */
Scale scale_from_name(const char *name, const ScoresOptions *options);

/* Whether that is more than the assumption that higher is better. */
bool says_direction(const char *name, const ScoresOptions *options);

/* Whether the name is a measure's and no more, so that it cannot be a model's: "test_error". */
bool names_only_a_measure(const char *name);

/* Whether two names, such as "acc" and "test_accuracy", are of one measure and no more. */
bool are_one_measure(const char *a, const char *b, const ScoresOptions *options);

/* By a measure in the file's name, as in results_rmse.csv. */
Direction direction_of_file(const Frame *frame);

/* Sets the frame's scale from the flags, a guess, and the values, which may overrule the guess.
 * Refuses a value outside the limits that flags give. `is_pass_fail` may be NULL. The direction
 * counts as assumed unless a flag gives it, lower is better, or the scores are passes. */
MUST_USE Status settle_scale(Context *context, Scale guess, const ScoresOptions *options,
                             Frame *frame, bool *is_pass_fail);

Scale scale_with_flags(Scale scale, const ScoresOptions *options);

/* Without a percent sign, only their sizes can show that models' scores are in different units.
 * It asks where they plainly do, and otherwise may add a note. */
MUST_USE Status check_one_unit(Context *context, const Scores *scores,
                               const ScoresOptions *options);

/* From --chance, or else the mean of a model named baseline or ZeroR. */
MUST_USE Status settle_chance(Context *context, const ScoresOptions *options, Scores *scores);

/* Refuses a cell that is infinite, or outside --min and --max. */
MUST_USE Status check_score(Context *context, const Table *table, const Column *column, size_t row,
                            const ScoresOptions *options);

#endif
