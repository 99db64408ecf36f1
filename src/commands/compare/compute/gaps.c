/* The missing results that bear on a gate. Leaving them out can hide a crash. */
#include "commands/compare/compute.h"

#include <math.h>

/* Cells in which another model has a value: on a data set that this one was not run on, or on a
 * split where its metric is undefined. */
static size_t count_empty_cells(const Scores *scores, size_t model) {
    size_t count = 0;
    for (size_t cell = 0; cell < scores->task_count * scores->repeat_count; cell++) {
        size_t other = isnan(scores_at(scores, model, 0)[cell]) ? 0 : scores->model_count;
        while (other < scores->model_count && isnan(scores_at(scores, other, 0)[cell])) {
            other++;
        }
        count += other < scores->model_count;
    }
    return count;
}

Status list_gate_gaps(Context *context, const Given *given, bool is_unpaired, MissingList *list) {
    *list = (MissingList){0};
    TRY(given->results != NULL ? list_missing(context, given->results, is_unpaired, list)
                               : ASSAY_OK);
    const Scores *scores = &given->scores;
    if (is_unpaired || scores->values == NULL || scores->gaps != NULL || !scores_have_nan(scores)) {
        return ASSAY_OK;
    }
    /* These scores were worked out here, so no reader has seen their gaps. */
    for (size_t model = 0; model < scores->model_count; model++) {
        const Missing empty = {.model = scores->models[model],
                               .absent = count_empty_cells(scores, model)};
        TRY(empty.absent > 0 ? missing_add(context->arena, list, empty) : ASSAY_OK);
    }
    return ASSAY_OK;
}

/* With a baseline the other models are no rivals, but pairing drops for all what any one lacks. */
static bool bears_on_gate(const Comparison *comparison, size_t other) {
    return comparison->baseline == NO_MODEL || other == comparison->baseline ||
           (other != NO_MODEL && !comparison->data.unpaired);
}

Shortfall find_shortfall(const Comparison *comparison, const MissingList *gaps, size_t model) {
    Shortfall shortfall = {0};
    for (size_t index = 0; index < gaps->count; index++) {
        const Missing *missing = &gaps->items[index];
        const size_t count = missing->absent + missing->lost;
        const size_t owner = scores_find_model(&comparison->scores, missing->model);
        if (owner == model) {
            shortfall.own = count > shortfall.own ? count : shortfall.own;
        } else if (count > shortfall.of_rival && bears_on_gate(comparison, owner)) {
            shortfall.of_rival = count;
            shortfall.rival = missing->model;
        }
    }
    return shortfall;
}
