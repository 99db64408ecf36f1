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
    double weight;
    double risk; /* its weight times its Gini index or variance */
    double prediction;
} NodeFacts;

/* An example's place in its node, and the rank or level by which it is ordered. */
typedef struct Keyed {
    uint32_t key;
    uint32_t place;
} Keyed;

/* The examples of a node that share a level. */
typedef struct LevelRun {
    uint32_t start;
    uint32_t count;
    double mean; /* of the target, or of one class's indicator */
} LevelRun;

typedef struct Grower {
    Context *context;
    Arena *arena;
    GrowthLimits limits;
    Random *random;
    Examples examples; /* reordered, so that each node's are together */
    bool has_classes;

    BinaryTree tree;
    NodeFacts *facts; /* by node */
    size_t node_capacity;
    size_t facts_capacity;
    size_t level_capacity;

    /* Of the node at hand. */
    double *class_weights;
    double *left_weights;
    int32_t *labels; /* those that occur */
    size_t label_count;
    double class_squares;
    int32_t last_left_rank; /* of a numeric test */

    /* Scratch. */
    int32_t *features;
    Example *spare_examples;
    Keyed *keyed;
    Keyed *spare_keyed;
    Keyed *best_order;
    LevelRun *runs;
} Grower;

MUST_USE Status examples_gather(Context *context, Arena *arena, const Training *training,
                                Examples *examples);

/* Needs `context`, `arena`, `limits`, `examples` and `tree.dataset` set, and `random` if features
 * are drawn. The leaves are empty until grower_finish. */
MUST_USE Status grower_grow(Grower *grower);

/* Drops the nodes that pruning cut off, and fills in the leaves. */
MUST_USE Status grower_finish(Grower *grower);

/* Gives a node the test that lowers its risk most; it stays a leaf if no test is allowed. */
MUST_USE Status grower_choose_test(Grower *grower, size_t node);

/* Cuts back to the least subtree that minimises risk / total weight + alpha * leaves. */
MUST_USE Status grower_prune(Grower *grower, double alpha);

/* The alpha that predicts held-out examples best, in the examples' own scale. */
MUST_USE Status grower_choose_alpha(const Grower *grown, uint64_t seed, double *alpha);

#endif
