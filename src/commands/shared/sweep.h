/* A sweep: one learner at each of several values of one parameter, as --over asks. */
#ifndef ASSAY_COMMANDS_SHARED_SWEEP_H
#define ASSAY_COMMANDS_SHARED_SWEEP_H

#include "base/catalog.h"

enum { MAX_SWEEP_VALUES = 1000 };

/* What --over says. */
typedef struct Over {
    const char *name;
    TextList values; /* empty if it gave none */
} Over;

/* Reads `k`, `k=[1,5,15]`, `k=1,5,15` or `k=1..15`. */
MUST_USE Status over_parse(Context *context, const char *text, Over *over);

typedef struct SweepPoint {
    const char *value; /* as typed */
    double number;     /* NaN where the parameter is not numeric */
    Spec learner;      /* with that value */
} SweepPoint;

typedef struct Sweep {
    const Parameter *parameter;
    SweepPoint *points; /* distinct; numbers ascend, and other values are in the order given */
    size_t count;       /* at least 2 */
} Sweep;

/* The values are those of `over`, else of a grid on that parameter in the learner's spec, else a
 * spread that suits the parameter and a data set of this size. */
MUST_USE Status sweep_make(Context *context, const Over *over, const Spec *learner,
                           size_t row_count, size_t feature_count, Sweep *sweep);

#endif
