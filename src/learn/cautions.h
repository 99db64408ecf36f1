/* Notes on what would make a learner's results mislead. */
#ifndef ASSAY_LEARN_CAUTIONS_H
#define ASSAY_LEARN_CAUTIONS_H

#include "learn/learner.h"

/* For each command that tests a learner. It says nothing of an honest one. */
void note_peeking(Context *context, const Spec *learner);

#endif
