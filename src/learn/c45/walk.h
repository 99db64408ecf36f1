/* Sending cases down a draft tree, depth first, in place and without recursion. */
#ifndef ASSAY_LEARN_C45_WALK_H
#define ASSAY_LEARN_C45_WALK_H

#include "learn/c45/fit.h"

/* A node, and the cases that reach it. */
typedef struct Stop {
    size_t node;
    Cases cases;
} Stop;

typedef struct WalkFrame WalkFrame;
typedef struct WalkBranch WalkBranch;

typedef struct Walk {
    Fit *fit;
    Case *spare;
    WalkFrame *frames; /* the tests entered and not yet left */
    size_t depth;
    size_t frame_capacity;
    WalkBranch *branches; /* of those tests */
    size_t branch_count;
    size_t branch_capacity;
    Case *unknown; /* the cases that lack their values, as they arrived */
    size_t unknown_count;
    size_t unknown_capacity;
} Walk;

MUST_USE Status walk_open(Fit *fit, Walk *walk);

/* Groups a stop's cases by the branches of its node's test. */
MUST_USE Status walk_enter(Walk *walk, Stop stop);

/* Gives the next child of the innermost test and returns true. After the last child it leaves the
 * test, gives the test's own stop, whose cases have their weights back, and returns false. A caller
 * may reorder the cases that it is given. */
bool walk_next(Walk *walk, Stop *stop);

#endif
