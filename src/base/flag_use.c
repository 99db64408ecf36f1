/* Finding a flag that was given and that nothing obeyed. */
#include "base/flag_use.h"

#include <math.h>
#include <string.h>

/* One with a default always has a value, so it never counts as given. */
static bool is_given(const Parameter *parameter, const void *settings) {
    const void *field = (const char *)settings + parameter->offset;
    if (parameter->fallback != NULL) {
        return false;
    }
    switch (parameter->kind) {
    case PARAMETER_SWITCH:
        return *(const bool *)field;
    case PARAMETER_INTEGER:
        return *(const int64_t *)field != -1;
    case PARAMETER_NUMBER:
        return !isnan(*(const double *)field);
    case PARAMETER_TEXT:
        return *(const char *const *)field != NULL;
    case PARAMETER_CHOICE:
        return *(const int *)field != -1;
    case PARAMETER_LIST:
    case PARAMETER_REPEATED:
        break;
    }
    return ((const TextList *)field)->count > 0;
}

static bool is_used(const TextList *used, const char *name) {
    for (size_t i = 0; i < used->count; i++) {
        for (const char *at = used->items[i]; *at != '\0'; at += *at == ' ') {
            const size_t length = strcspn(at, " ");
            if (length == strlen(name) && memcmp(at, name, length) == 0) {
                return true;
            }
            at += length;
        }
    }
    return false;
}

Status refuse_unused_flags(Context *context, const OptionGroup *group, const void *settings,
                           const TextList *used, const char *inputs) {
    for (const Parameter *parameter = group->parameters; parameter->name != NULL; parameter++) {
        if (is_given(parameter, settings) && !is_used(used, parameter->name)) {
            return BAD_USAGE(context, "⟦--%s⟧ does not apply to %s; leave it out", parameter->name,
                             inputs);
        }
    }
    return ASSAY_OK;
}
