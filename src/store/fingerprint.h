/* Telling whether a data set or a file has changed. */
#ifndef ASSAY_STORE_FINGERPRINT_H
#define ASSAY_STORE_FINGERPRINT_H

#include <stdio.h>

#include "data/dataset.h"

enum { FINGERPRINT_DIGITS = 64 };

typedef struct Fingerprint {
    char text[FINGERPRINT_DIGITS + 1];
} Fingerprint;

/* SHA-256 of all that a plan or a learner can see: not the file's name, format or ignored columns,
 * nor the costs or positive class. It is the same on every machine, and must never change. */
MUST_USE Status dataset_fingerprint(Context *context, const Dataset *dataset,
                                    Fingerprint *fingerprint);

/* SHA-256 of what can be read from here on. */
Fingerprint file_fingerprint(FILE *file);

Fingerprint text_fingerprint(const char *text);

#endif
