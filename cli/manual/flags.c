/* What the manual page and the Markdown both ask of a flag. */
#include "manual.h"

#include <string.h>

bool same_field(const assay_value *a, const assay_value *b, const char *key) {
    return strcmp(text_at(a, key), text_at(b, key)) == 0;
}

const assay_value *home_of(const assay_value *root, const assay_value *command,
                           const assay_value *flag) {
    if (strcmp(text_at(flag, "group"), "Options") == 0) {
        return command;
    }
    const assay_value *earlier = NULL;
    const assay_value *other = NULL;
    FOR_EACH(earlier, root, "commands") {
        FOR_EACH(other, earlier, "flags") {
            if (same_field(flag, other, "name") && same_field(flag, other, "help") &&
                same_field(flag, other, "default")) {
                return earlier;
            }
        }
    }
    return command;
}

bool hides_choices(const assay_value *flag) {
    return assay_value_find(flag, "choices") && !strchr(text_at(flag, "placeholder"), '|');
}
