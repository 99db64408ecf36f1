/* Notes on what in a data set would mislead a learner. */
#ifndef ASSAY_LEARN_CAUTIONS_H
#define ASSAY_LEARN_CAUTIONS_H

#include "data/dataset.h"

/* Shares and survey weights are on another scale than the counts that learners take them for. */
void note_weight_scale(Context *context, const Dataset *dataset);

#endif
