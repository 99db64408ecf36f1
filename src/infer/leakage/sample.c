/* The random sample of rows on which the checks for leaks work. */
#include "base/random.h"
#include "infer/leakage/checks.h"

/* Reservoir sampling (Vitter 1985), with a reservoir for each class. */
Status draw_some_rows(Context *context, const Dataset *dataset, size_t most, bool by_class,
                      int32_t **rows, size_t *count) {
    const size_t strata = by_class ? dataset->target.class_count : 1;
    uint32_t *seen = NULL;
    int32_t *kept = NULL;
    NEW(context->arena, seen, strata);
    NEW_UNSET(context->arena, kept, strata * most);
    Random random = random_stream(context->seed, "leaks", 0);
    for (size_t row = 0; row < dataset->row_count; row++) {
        if (dataset->weights != NULL && dataset->weights[row] == 0) {
            continue;
        }
        const size_t stratum = by_class ? (size_t)dataset->target.classes[row] : 0;
        const uint32_t before = seen[stratum]++;
        const size_t place = before < most ? before : random_below(&random, before + 1);
        if (place < most) {
            kept[stratum * most + place] = (int32_t)row;
        }
    }
    *count = 0;
    for (size_t stratum = 0; stratum < strata; stratum++) {
        for (size_t i = 0; i < most && i < seen[stratum]; i++) {
            kept[(*count)++] = kept[stratum * most + i];
        }
    }
    random_shuffle(&random, kept, *count);
    *rows = kept;
    return ASSAY_OK;
}
