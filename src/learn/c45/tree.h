/* A fitted C4.5 tree: the model that the c45 learner returns. */
#ifndef ASSAY_LEARN_C45_TREE_H
#define ASSAY_LEARN_C45_TREE_H

#include "learn/description.h"

typedef struct ClassShare {
    int32_t class_index;
    double probability;
} ClassShare;

/* A test on a nominal feature has a child for each level, in their order. A test on a numeric one
 * has two: the first for values up to and including `threshold`. A row that lacks the value goes to
 * every child, in proportion to their weights. */
typedef struct TreeNode {
    size_t child_count; /* 0 for a leaf */
    size_t first_child; /* children are consecutive, and come after their parent */
    size_t feature;
    double threshold;         /* a training value */
    double weight;            /* of the training rows that reach it */
    const ClassShare *shares; /* of the classes among them; without rows, the parent's */
    size_t share_count;
} TreeNode;

typedef struct Tree {
    const Dataset *dataset;
    const TreeNode *nodes; /* level by level from the root; every one is in use */
    size_t node_count;
    size_t leaf_count; /* includes leaves that no training row reaches */
} Tree;

/* Fills a probability for each class and row. */
MUST_USE Status tree_predict(Context *context, const Tree *tree, const int32_t *rows, size_t count,
                             double *probabilities);

/* A Learner's two functions; `model` is a Tree. */
Complexity c45_complexity(const void *model);
MUST_USE Status c45_describe(Context *context, const void *model, Description *description);

#endif
