/* A fitted binary tree, as cart and forest keep it. */
#ifndef ASSAY_LEARN_CART_TREE_H
#define ASSAY_LEARN_CART_TREE_H

#include "learn/learner.h"

enum { NO_FEATURE = -1 };

typedef struct BinaryNode {
    double number;   /* a numeric test's threshold, up to which rows go left; a leaf's prediction */
    size_t start;    /* in `levels` for a nominal test, in `shares` for a leaf */
    uint32_t count;  /* from `start` */
    uint32_t left;   /* the right child follows the left, and both follow their parent */
    int32_t feature; /* NO_FEATURE for a leaf */
    bool missing_goes_left;
    bool listed_go_left; /* nominal: the lighter side's levels are listed, so new ones avoid it */
} BinaryNode;

typedef struct ClassShare {
    int32_t label;
    double share;
} ClassShare;

typedef struct BinaryTree {
    const Dataset *dataset;
    BinaryNode *nodes;
    int32_t *levels; /* ascending for each test */
    ClassShare *shares;
    size_t node_count;
    size_t level_count;
    size_t share_count;
    size_t depth;
    double path_lengths; /* summed over the leaves */
} BinaryTree;

static inline bool node_sends_level_left(const BinaryTree *tree, const BinaryNode *node,
                                         int32_t level) {
    if (node->count == 0) {
        return !node->listed_go_left;
    }
    const int32_t *listed = tree->levels + node->start;
    for (uint32_t left = node->count; left > 1; left -= left / 2) {
        listed += level >= listed[left / 2] ? left / 2 : 0;
    }
    return (*listed == level) == node->listed_go_left;
}

static inline bool node_sends_left(const BinaryTree *tree, const BinaryNode *node, int32_t row) {
    const Column *feature = &tree->dataset->features[node->feature];
    if (feature->type == COLUMN_NUMERIC) {
        const double value = feature->numbers[row];
        return (value <= node->number) | ((value != value) & node->missing_goes_left);
    }
    const int32_t level = feature->codes[row];
    return level == MISSING_CODE ? node->missing_goes_left
                                 : node_sends_level_left(tree, node, level);
}

/* The mean of the trees' outputs. */
MUST_USE Status binary_trees_predict(Context *context, const BinaryTree *trees, size_t tree_count,
                                     const int32_t *rows, size_t count, double *outputs);

/* The greatest depth, and of all else the sum. */
Complexity binary_trees_complexity(const BinaryTree *trees, size_t tree_count);

MUST_USE Status binary_tree_copy(Arena *arena, const BinaryTree *tree, BinaryTree *copy);
MUST_USE Status binary_tree_describe(Arena *arena, const BinaryTree *tree,
                                     Description *description);

#endif
