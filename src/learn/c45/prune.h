/* Pruning each subtree as soon as it is grown, while its cases are still together. */
#ifndef ASSAY_LEARN_C45_PRUNE_H
#define ASSAY_LEARN_C45_PRUNE_H

#include "learn/c45/walk.h"

typedef struct Pruner {
    Fit *fit;
    Walk walk;
    double log_confidence;
    double deviate;
} Pruner;

MUST_USE Status pruner_open(Fit *fit, Pruner *pruner);

/* Records a node's classes, which the fit's tally must hold, and its errors were it a leaf. */
MUST_USE Status prune_begin(Pruner *pruner, Stop stop, TallySummary summary);

/* For a test whose children are pruned. It reorders the cases. */
MUST_USE Status prune_node(Pruner *pruner, Stop stop);

void prune_to_leaf(DraftNode *node);

#endif
