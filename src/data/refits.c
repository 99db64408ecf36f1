/* Looking up refits, and sizing those of leave-one-out. */
#include "data/refits.h"

#include "base/text.h"

/* Repeats steady the variance, which narrows an interval by about a tenth. On many rows they would
 * cost far more than a learner's shortcut does. */
enum { REFIT_REPEATS = 5, MAX_REPEATED_UNITS = 2000 };

const ModelRefits *refits_of_model(const Refits *refits, const char *model) {
    for (size_t index = 0; index < refits->model_count; index++) {
        if (text_equal(refits->models[index].model, model)) {
            return &refits->models[index];
        }
    }
    return NULL;
}

Resampling refit_resampling(size_t row_count, size_t unit_count) {
    const size_t pairs = unit_count < 4 ? 2 : unit_count / 2;
    const size_t folds = pairs < REFIT_FOLDS ? pairs : REFIT_FOLDS;
    return (Resampling){.split_count =
                            folds * (unit_count <= MAX_REPEATED_UNITS ? REFIT_REPEATS : 1),
                        .folds = folds,
                        .test_ratio = 1 / (double)(folds - 1),
                        .tested_rows = row_count,
                        .tested_groups = unit_count < row_count ? unit_count : 0};
}

bool resampling_leaves_one_out(const Resampling *resampling) {
    return resampling->folds > REFIT_FOLDS && resampling->folds == resampling->tested_rows &&
           resampling->test_ratio * (double)resampling->folds < 2;
}
