/* Where a standard test finds too many differences, and the test that does not. */
#ifndef ASSAY_INFER_WEAKNESS_H
#define ASSAY_INFER_WEAKNESS_H

#include "infer/test.h"

/* What cannot be trusted of one pair's result. */
typedef struct Doubts {
    bool interval;
    bool p;
} Doubts;

typedef struct Weakness {
    const Test *better;
    const char *cause; /* starts a sentence: "A few clusters hold much of the evidence" */
    NoteCode code;     /* NO_NOTE if it is worth telling only where the tests disagree */

    /* NULL if it puts every pair in doubt. It may leave scratch in the arena. */
    Status (*examine)(Context *context, const Samples *samples, const TestResult *found,
                      Doubts *doubts);
} Weakness;

/* The weakness that `test` may have on this comparison, or NULL. */
MUST_USE Status find_weakness(Context *context, const ComparisonData *data, const Test *test,
                              const Weakness **weakness);

#endif
