/* Reading a judge's rating of every item beside trusted labels for a few: a row for each model and
 * item, a file for each model, or two columns for each. */
#ifndef ASSAY_ROLES_JUDGED_JUDGED_H
#define ASSAY_ROLES_JUDGED_JUDGED_H

#include "roles/layout.h"

enum { JUDGE, TRUSTED, MODEL, ITEM, CLUSTER };

MUST_USE Status find_judged_columns(const Resolver *resolver, const ResultsOptions *options,
                                    const Column **columns, bool *is_judged);

/* Without --judge, the labels must be lacking for some of the items that the judge rated. */
bool lacks_labels(const RoleTable *given, const ResultsOptions *options);

/* Replaces each table that has models side by side with one for each model. */
MUST_USE Status split_models(Arena *arena, const ScoresOptions *options, RoleTable **tables,
                             size_t *count);

#endif
