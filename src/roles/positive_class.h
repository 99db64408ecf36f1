/* Which of two classes is the positive one, for data sets and prediction files alike. */
#ifndef ASSAY_ROLES_POSITIVE_CLASS_H
#define ASSAY_ROLES_POSITIVE_CLASS_H

#include "data/table.h"

/* The index of the second of 0/1, -1/1, false/true or no/yes, however the two are spelt and
 * ordered. MISSING_CODE for any other classes. */
int32_t evident_positive_class(const char *const *names, size_t count);

/* The class that --positive names, exactly or in another spelling. `source` is for the message. */
MUST_USE Status find_positive_class(Context *context, const char *source, const char *const *names,
                                    size_t count, const char *wanted, int32_t *positive);

#endif
