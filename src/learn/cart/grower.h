/* Growing and pruning a binary tree (Breiman, Friedman, Olshen and Stone 1984). */
#ifndef ASSAY_LEARN_CART_GROWER_H
#define ASSAY_LEARN_CART_GROWER_H

#include "learn/cart/tree.h"
#include "learn/training.h"

/* A distinct training row. */
typedef struct Example {
    int32_t row;
    int32_t label;
    double weight;
    double value;
} Example;

/* Weights and values are scaled by powers of two, so that their squares stay in range. */
typedef struct Examples {
    Example *items; /* by ascending row */
    size_t count;
    double weight;      /* their total */
    double unit_weight; /* that of one row */
    int value_exponent; /* a target is its example's value times 2 to this power */
} Examples;

typedef struct GrowthLimits {
    int64_t depth; /* negative for none */
    int64_t min_leaf;
    int64_t features; /* drawn at random for each split; negative for all, in order */
} GrowthLimits;

/* What is known of a node while its tree is being fitted. */
typedef struct NodeFacts {
    uint32_t start; /* of its examples */
    uint32_t count;
    uint32_t depth;
    int32_t last_left_rank; /* of a numeric test; INT32_MAX if only missing values go right */
    int32_t first_right_rank;
    double weight;
    double risk; /* its weight times its Gini index or variance */
    double prediction;
} NodeFacts;

typedef struct Search Search;

typedef struct Grower {
    Context *context;
    Arena *arena;
    GrowthLimits limits;
    Random *random;
    const uint8_t *const *bins; /* of examples_bin; NULL to search every feature exactly */
    Examples examples;          /* reordered, so that each node's are together */
    bool has_classes;

    BinaryTree tree;
    NodeFacts *facts; /* by node */
    size_t node_capacity;
    size_t facts_capacity;
    size_t level_capacity;

    /* Of the node at hand. */
    double *class_weights;
    int32_t *labels; /* those that occur */
    size_t label_count;

    /* Scratch. */
    Example *spare_examples;
    bool *goes_left;
    Search *search;
} Grower;

MUST_USE Status examples_gather(Context *context, Arena *arena, const Training *training,
                                Examples *examples);

/* By feature and row, the quantile of the examples in which it lies; NULL for a feature that is
 * nominal or has few values. */
MUST_USE Status examples_bin(Context *context, const Dataset *dataset, const Examples *examples,
                             const uint8_t *const **binned);

/* Needs `context`, `arena`, `limits`, `examples` and `tree.dataset` set, and `random` if features
 * are drawn. The leaves are empty until grower_finish. */
MUST_USE Status grower_grow(Grower *grower);

/* Drops the nodes that pruning cut off, and fills in the leaves. */
MUST_USE Status grower_finish(Grower *grower);

/* Makes `search`, which grower_choose_test needs. */
MUST_USE Status grower_open_search(Grower *grower);

/* Gives a node the test that lowers its risk most; it stays a leaf if no test is allowed. */
MUST_USE Status grower_choose_test(Grower *grower, size_t node);

/* Cuts back to the least subtree that minimises risk / total weight + alpha * leaves. */
MUST_USE Status grower_prune(Grower *grower, double alpha);

/* The alpha that predicts held-out examples best, in the examples' own scale. */
MUST_USE Status grower_choose_alpha(const Grower *grown, uint64_t seed, double *alpha);

#endif
