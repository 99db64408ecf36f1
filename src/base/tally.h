/* Counting codes. */
#ifndef ASSAY_BASE_TALLY_H
#define ASSAY_BASE_TALLY_H

#include <stddef.h>
#include <stdint.h>

/* Adds to counts[code] for each code below `code_count`. Negative codes are passed over. */
void tally_codes(const int32_t *codes, size_t count, size_t code_count, size_t *counts);

#endif
