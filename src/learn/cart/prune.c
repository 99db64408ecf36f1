/* Cost-complexity pruning, and the choice of its alpha by cross-validation. */
#include "base/order.h"
#include "learn/cart/grower.h"

#include "learn/inner_folds.h"

#include <math.h>

enum {
    ENOUGH_HELD_OUT = 2000, /* after this many, further folds change little */
    ALPHA_COUNT = 64
};

#define ROUNDING 1e-12

typedef struct Subtree {
    double cost; /* risk plus penalties */
    double loss; /* on held-out examples */
    bool is_leaf;
} Subtree;

/* The best subtree under each node. `losses` are those of the nodes as leaves, and may be NULL. */
static void find_subtrees(const Grower *grower, double alpha, const double *losses,
                          Subtree *subtrees) {
    const double penalty = alpha * grower->facts[0].weight;
    for (size_t index = grower->tree.node_count; index-- > 0;) {
        const BinaryNode *node = &grower->tree.nodes[index];
        Subtree best = {grower->facts[index].risk + penalty, losses ? losses[index] : 0, true};
        if (node->feature != NO_FEATURE) {
            const Subtree *children = &subtrees[node->left];
            const double cost = children[0].cost + children[1].cost;
            if (cost < best.cost * (1 - ROUNDING)) {
                best = (Subtree){cost, children[0].loss + children[1].loss, false};
            }
        }
        subtrees[index] = best;
    }
}

Status grower_prune(Grower *grower, double alpha) {
    Subtree *subtrees = NULL;
    NEW(grower->arena, subtrees, grower->tree.node_count);
    find_subtrees(grower, alpha, NULL, subtrees);
    for (size_t index = 0; index < grower->tree.node_count; index++) {
        if (subtrees[index].is_leaf) {
            grower->tree.nodes[index].feature = NO_FEATURE;
        }
    }
    return ASSAY_OK;
}

/* From the root's impurity, which leaves only the root, down by factors of the square root of 2. */
static double candidate_alpha(const Grower *grown, size_t step) {
    return grown->facts[0].risk / grown->facts[0].weight * exp2(-(double)step / 2);
}

/* Adds an example's error, or squared error, to each node on its path. */
static void add_losses(const Grower *grower, const Example *example, double *losses) {
    for (size_t index = 0;;) {
        const BinaryNode *node = &grower->tree.nodes[index];
        const double prediction = grower->facts[index].prediction;
        const double error =
            grower->has_classes ? example->label != prediction : example->value - prediction;
        losses[index] += example->weight * error * error;
        if (node->feature == NO_FEATURE) {
            return;
        }
        index = node->left + !node_sends_left(&grower->tree, node, example->row);
    }
}

static void add_share(Examples *examples, Example example, double share) {
    example.weight *= share;
    examples->items[examples->count] = example;
    examples->count += example.weight > 0;
}

/* How the examples are dealt: in a random order, and one by one unless they have `folds`. */
typedef struct FoldAssignment {
    int32_t *order;
    const uint8_t *folds; /* by place in `order`; may be NULL */
} FoldAssignment;

static Status assign_folds(const Grower *grown, uint64_t seed, FoldAssignment *assignment) {
    const Dataset *dataset = grown->tree.dataset;
    const size_t count = grown->examples.count;
    int32_t *rows = NULL;
    uint8_t *folds = NULL;
    NEW_UNSET(grown->arena, assignment->order, count);
    NEW_UNSET(grown->arena, rows, count);
    NEW_UNSET(grown->arena, folds, count);
    Random random = random_stream(seed, "pruning", 0);
    order_randomly(&random, assignment->order, count);
    for (size_t place = 0; place < count; place++) {
        rows[place] = grown->examples.items[assignment->order[place]].row;
    }
    TRY(fold_by_group(grown->arena, dataset, rows, count, folds));
    if (!folds_differ(folds, count)) {
        TRY(fold_by_time(grown->arena, dataset, rows, count, folds));
    }
    assignment->folds = folds_differ(folds, count) ? folds : NULL;
    return ASSAY_OK;
}

/* Dealt one by one from turn `fold` on, those that land in the last fold are held out. */
static Status hold_out(const Grower *grown, FoldAssignment assignment, size_t fold, Examples *kept,
                       Examples *held_out) {
    const Examples *all = &grown->examples;
    double *shares = NULL;
    *kept = *held_out = (Examples){.unit_weight = all->unit_weight};
    NEW_UNSET(grown->arena, shares, all->count);
    NEW_UNSET(grown->arena, kept->items, all->count);
    NEW_UNSET(grown->arena, held_out->items, all->count);
    for (size_t index = 0, turn = fold; index < all->count; index++) {
        const double weight = all->items[assignment.order[index]].weight / all->unit_weight;
        shares[assignment.order[index]] = assignment.folds != NULL
                                              ? assignment.folds[index] == fold
                                              : deal_copies(weight, LEARNER_FOLDS, &turn);
    }
    for (size_t index = 0; index < all->count; index++) {
        add_share(kept, all->items[index], 1 - shares[index]);
        add_share(held_out, all->items[index], shares[index]);
    }
    return ASSAY_OK;
}

/* Adds one fold's loss at each candidate. */
static Status validate_fold(const Grower *grown, FoldAssignment assignment, size_t fold,
                            double *totals) {
    Grower grower = {.context = grown->context,
                     .arena = grown->arena,
                     .limits = grown->limits,
                     .tree = {.dataset = grown->tree.dataset}};
    Examples held_out;
    TRY(hold_out(grown, assignment, fold, &grower.examples, &held_out));
    TRY(grower_grow(&grower));
    double *losses = NULL;
    Subtree *subtrees = NULL;
    NEW(grower.arena, losses, grower.tree.node_count);
    NEW(grower.arena, subtrees, grower.tree.node_count);
    for (size_t index = 0; index < held_out.count; index++) {
        TRY(progress_poll(grower.context));
        add_losses(&grower, &held_out.items[index], losses);
    }
    for (size_t step = 0; step < ALPHA_COUNT; step++) {
        TRY(progress_poll(grower.context));
        find_subtrees(&grower, candidate_alpha(grown, step), losses, subtrees);
        totals[step] += subtrees[0].loss;
    }
    return ASSAY_OK;
}

Status grower_choose_alpha(const Grower *grown, uint64_t seed, double *alpha) {
    const size_t count = grown->examples.count;
    double totals[ALPHA_COUNT] = {0};
    *alpha = 0;
    if (grown->tree.node_count == 1) {
        return ASSAY_OK;
    }
    FoldAssignment assignment;
    TRY(assign_folds(grown, seed, &assignment));
    for (size_t fold = 0; fold < LEARNER_FOLDS && fold * count / LEARNER_FOLDS < ENOUGH_HELD_OUT;
         fold++) {
        const ArenaMark mark = arena_mark(grown->arena);
        TRY(validate_fold(grown, assignment, fold, totals));
        arena_rewind(grown->arena, mark);
    }
    size_t best = 0;
    for (size_t step = 1; step < ALPHA_COUNT; step++) {
        best = totals[step] < totals[best] * (1 - ROUNDING) ? step : best;
    }
    *alpha = candidate_alpha(grown, best);
    return ASSAY_OK;
}
