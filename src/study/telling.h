/* The parts of a run's report. */
#ifndef ASSAY_STUDY_TELLING_H
#define ASSAY_STUDY_TELLING_H

#include "study/findings.h"

enum { MOST_SHOWN_ROWS = 40 };

typedef struct Telling {
    Context *context;
    const Experiment *experiment;
    const Findings *findings; /* its cards have been reported */
    Report *report;
} Telling;

static inline const Scorecard *told_card(const Telling *telling, size_t subject, size_t learner) {
    return &telling->findings->cards.items[subject * telling->experiment->learner_count + learner];
}

/* What each split chose from each grid, and the honest estimate beside the best in hindsight. */
MUST_USE Status tell_tuning(const Telling *telling);

/* The models' mean size, and the learners that no other beats on both it and the first metric. */
MUST_USE Status tell_complexity(const Telling *telling);

#endif
