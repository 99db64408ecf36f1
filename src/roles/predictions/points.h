/* Reading classifiers that are known only by their rates: rows of `model,fpr,tpr`. */
#ifndef ASSAY_ROLES_PREDICTIONS_POINTS_H
#define ASSAY_ROLES_PREDICTIONS_POINTS_H

#include "roles/results.h"

/* From names alone. */
bool holds_points(const Table *table);

void points_choose_uses(const Table *header, const ScoresOptions *options, ColumnUse *uses);

/* Adds the table's points to those of `results`, and says how it was read. */
MUST_USE Status add_points(Context *context, const Table *table, const ScoresOptions *options,
                           Results *results);

#endif
