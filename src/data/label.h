/* When two spellings are one label. Every reader follows this rule: labels are the same if they are
 * the same number (1, 1.0, 1.0e+00, True), or are equal after Unicode normalisation and the folding
 * of case and of spaces. Codes such as 1E5, and numerals with more digits than a double tells
 * apart, are not numbers here. */
#ifndef ASSAY_DATA_LABEL_H
#define ASSAY_DATA_LABEL_H

#include "base/text.h"

bool labels_equal(const char *a, const char *b);

/* Replaces the text of `key` with what all spellings of the label share. */
MUST_USE Status label_key(const char *label, Buffer *key);

#endif
