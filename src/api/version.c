/* The library's version, which the build supplies. */
#include "assay/core.h"

const char *assay_version(void) {
    return ASSAY_VERSION;
}
