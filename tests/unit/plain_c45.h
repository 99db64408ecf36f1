/* C4.5 by its definition, with no thought for speed: what the learner is held to. */
#ifndef ASSAY_TESTS_PLAIN_C45_H
#define ASSAY_TESTS_PLAIN_C45_H

#include "learn/learner.h"

typedef struct PlainNode {
    size_t child_count;
    struct PlainNode *children;
    size_t feature;
    double threshold;
    double weight;
    double *class_weights;
} PlainNode;

typedef struct PlainTree {
    PlainNode root;
    size_t raisings;
} PlainTree;

PlainTree plain_c45(Context *context, const Training *training, double confidence, double min_leaf);

#endif
