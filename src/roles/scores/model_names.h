/* Joining to a model's name the settings and variants that tell its rows apart. */
#ifndef ASSAY_ROLES_SCORES_MODEL_NAMES_H
#define ASSAY_ROLES_SCORES_MODEL_NAMES_H

#include "roles/scores/row_groups.h"

/* Adds to the models' names each spare column that `qualifies` and tells more rows apart. `*last`
 * becomes the last of them. */
MUST_USE Status refine_models(const ScoreLayout *layout,
                              bool (*qualifies)(const ScoreLayout *, const Column *),
                              Column *models, Grouping *groups, const Column **last);

/* The last column that is plainly a parameter of a search, or NULL. */
const Column *find_parameter(const ScoreLayout *layout, bool must_vary);

/* Where a search's grid has no column that tells models apart, each of its points is a model, as
 * "max_depth=3, lambda=1". `table` is the layout's. */
MUST_USE Status name_by_grid(ScoreLayout *layout, const ScoresOptions *options, Table *table);

/* Beside a weak header such as `model_type`, a `name` of its own for each row is the model's. */
void prefer_own_names(ScoreLayout *layout);

/* A model is both its `model` and its `method`. */
bool names_variants(const ScoreLayout *layout, const Column *column);

/* A `variant` that every model has each of may be of the test, and not of the models. */
MUST_USE Status refuse_crossed_variants(const ScoreLayout *layout);

/* Where the tasks are columns, words beside a model's name can only describe the model. */
bool describes_model(const ScoreLayout *layout, const Column *column);

#endif
