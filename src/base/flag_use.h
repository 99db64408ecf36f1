/* A flag that is given is used or refused. Whatever reads an input lists the flags that it obeys,
 * and any other that was given is then refused, so a new flag cannot be ignored by oversight. */
#ifndef ASSAY_BASE_FLAG_USE_H
#define ASSAY_BASE_FLAG_USE_H

#include "base/parameter.h"

/* `names` are parted by spaces, and borrowed. */
MUST_USE static inline Status flags_use(Arena *arena, TextList *used, const char *names) {
    return used == NULL || names == NULL ? ASSAY_OK : text_list_add(arena, used, names);
}

/* `settings` is the group's struct. `inputs` completes "does not apply to". */
MUST_USE Status refuse_unused_flags(Context *context, const OptionGroup *group,
                                    const void *settings, const TextList *used, const char *inputs);

#endif
