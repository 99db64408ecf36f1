/* The name that a mistaken one was meant to be. base/text.h has the wording for messages. */
#ifndef ASSAY_BASE_SUGGEST_H
#define ASSAY_BASE_SUGGEST_H

#include <stddef.h>

/* The one of `names` that other tools call `unknown`, or else one spelt much like it, or NULL. */
const char *closest_name(const char *unknown, const char *const *names, size_t count);

#endif
