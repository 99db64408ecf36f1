/* Running the checks for leaks. */
#include "infer/leakage.h"

#include "infer/leakage/checks.h"

Status leakage_find(Context *context, const Dataset *dataset, const Splits *splits,
                    Leakage *leakage) {
    *leakage = (Leakage){0};
    const int32_t *originals = NULL;
    if (splits != NULL && !splits->optimistic) {
        TRY(find_duplicates(context, dataset, splits, &leakage->duplicates, &originals));
    }
    return find_target_leaks(context, dataset,
                             dataset->groups != NULL ? dataset->groups->codes : originals, leakage);
}
