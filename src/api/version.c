/* The library's version, which the build supplies. */
#include "assay.h"

/* Callers make room for these, so a new field must come out of `reserved`. */
_Static_assert(sizeof(void *) != 8 ||
                   (sizeof(assay_error) == 1064 && sizeof(assay_estimate) == 40 &&
                    sizeof(assay_test_result) == 128),
               "compiled callers rely on these sizes");

const char *assay_version(void) {
    return ASSAY_VERSION;
}
