/* Where a standard test finds too many differences, and the test that does not. */
#ifndef ASSAY_INFER_WEAKNESS_H
#define ASSAY_INFER_WEAKNESS_H

#include "infer/test.h"

/* What cannot be trusted of one pair's result. */
typedef struct Doubts {
    bool interval;
    bool p;
} Doubts;

typedef enum WeaknessCause {
    UNEVEN_CLUSTERS,
    UNEVEN_WEIGHTS,
    RARE_CLASS,
    RARE_OUTCOME, /* in the smaller of two samples */
    LONG_TAIL
} WeaknessCause;

typedef struct Weakness {
    WeaknessCause cause;
    const Method *better;
} Weakness;

/* The weakness that `test` may have on this comparison, or NULL. */
MUST_USE Status find_weakness(Context *context, const ComparisonData *data, const Method *test,
                              const Weakness **weakness);

/* `found` is the test's result on models a and b. */
MUST_USE Status weakness_doubts(Context *context, const Weakness *weakness,
                                const ComparisonData *data, size_t a, size_t b,
                                const Inference *found, Doubts *doubts);

#endif
