/* Finding the positive class. */
#include "read/positive_class.h"
#include "base/number.h"
#include "base/text.h"
#include <string.h>

static bool is_same_label(const char *a, const char *b) {
    double first = 0;
    double second = 0;
    return text_equal_folded(a, b) || (number_parse(a, strlen(a), &first) &&
                                       number_parse(b, strlen(b), &second) && first == second);
}

int32_t evident_positive_class(const char *const *names, size_t count) {
    static const struct {
        const char *negative;
        const char *positive;
    } pairs[] = {{"0", "1"}, {"-1", "1"}, {"false", "true"}, {"no", "yes"}};
    for (size_t pair = 0; count == 2 && pair < COUNT_OF(pairs); pair++) {
        for (int32_t positive = 0; positive < 2; positive++) {
            if (is_same_label(names[positive], pairs[pair].positive) &&
                is_same_label(names[1 - positive], pairs[pair].negative)) {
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
        if (is_same_label(names[index], wanted)) {
            *positive = (int32_t)index;
            match_count++;
            if (text_equal(names[index], wanted)) {
                return ASSAY_OK;
            }
        }
    }
    return match_count == 1 ? ASSAY_OK
                            : BAD_INPUT(context, "%s has no class '%s' for --positive; %s", source,
                                        wanted, suggest_name(context->arena, wanted, names, count));
}
