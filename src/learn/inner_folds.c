/* Folds within a training set that respect its groups or times. */
#include "learn/inner_folds.h"

#include <string.h>

#include "base/sort.h"

Status fold_by_group(Arena *arena, const Dataset *dataset, const int32_t *rows, size_t count,
                     uint8_t *folds) {
    memset(folds, 0, count);
    if (dataset->groups == NULL) {
        return ASSAY_OK;
    }
    size_t *turns = NULL; /* by group: from 1, once it is dealt */
    NEW(arena, turns, dataset->groups->level_count);
    for (size_t place = 0, dealt = 0; place < count; place++) {
        size_t *turn = &turns[dataset->groups->codes[rows[place]]];
        *turn = *turn == 0 ? ++dealt : *turn;
        folds[place] = (uint8_t)((*turn - 1) % LEARNER_FOLDS);
    }
    return ASSAY_OK;
}

Status fold_by_time(Arena *arena, const Dataset *dataset, const int32_t *rows, size_t count,
                    uint8_t *folds) {
    memset(folds, 0, count);
    if (dataset->times == NULL) {
        return ASSAY_OK;
    }
    double *ages = NULL;
    int32_t *order = NULL;
    NEW_UNSET(arena, ages, count);
    NEW_UNSET(arena, order, count);
    for (size_t place = 0; place < count; place++) {
        ages[place] = -dataset->times[rows[place]];
    }
    TRY(sort_order(arena, ages, count, order));
    for (size_t rank = 1; rank < count; rank++) {
        const bool is_tied = ages[order[rank]] == ages[order[rank - 1]];
        folds[order[rank]] =
            (uint8_t)(is_tied ? folds[order[rank - 1]] : rank * LEARNER_FOLDS / count);
    }
    return ASSAY_OK;
}

bool folds_differ(const uint8_t *folds, size_t count) {
    return count > 1 && memcmp(folds, folds + 1, count - 1) != 0;
}
