/* Running the checks for leaks. */
#include "infer/leakage.h"

#include "infer/leakage/checks.h"

Status leakage_find(Context *context, const Dataset *dataset, const Splits *splits,
                    Leakage *leakage) {
    *leakage = (Leakage){0};
    bool *is_row_id = NULL;
    NEW(context->arena, is_row_id, dataset->feature_count);
    TRY(find_identifiers(context, dataset, is_row_id, leakage));
    const int32_t *originals = NULL;
    if (splits != NULL && !splits->optimistic) {
        TRY(find_duplicates(context, dataset, splits, is_row_id, &leakage->duplicates, &originals));
    }
    return find_target_leaks(context, dataset,
                             dataset->groups != NULL ? dataset->groups->codes : originals, leakage);
}
