/* Finding the positive class. */
#include "roles/positive_class.h"
#include "data/label.h"

int32_t evident_positive_class(const char *const *names, size_t count) {
    static const struct {
        const char *negative;
        const char *positive;
    } pairs[] = {{"0", "1"}, {"-1", "1"}, {"no", "yes"}};
    for (size_t pair = 0; count == 2 && pair < COUNT_OF(pairs); pair++) {
        for (int32_t positive = 0; positive < 2; positive++) {
            if (labels_equal(names[positive], pairs[pair].positive) &&
                labels_equal(names[1 - positive], pairs[pair].negative)) {
                return positive;
            }
        }
    }
    return MISSING_CODE;
}

Status find_positive_class(Context *context, const char *source, const char *const *names,
                           size_t count, const char *wanted, int32_t *positive) {
    size_t match_count = 0;
    for (size_t index = 0; index < count; index++) {
        if (labels_equal(names[index], wanted)) {
            *positive = (int32_t)index;
            match_count++;
            if (text_equal(names[index], wanted)) {
                return ASSAY_OK;
            }
        }
    }
    return match_count == 1
               ? ASSAY_OK
               : BAD_INPUT(context, "%s has no class '%s' for ⟦--positive⟧; %s", source, wanted,
                           suggest_name(context->arena, wanted, names, count));
}
