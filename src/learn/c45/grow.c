/* Growing a tree. A finished subtree is collapsed if it does not lower the training error, and is
 * otherwise pruned. */
#include "learn/c45/prune.h"
#include "learn/c45/search.h"

#define MIN_ERRORS_SAVED 1e-3

static Status add_nodes(Fit *fit, size_t count, bool inherit_orders) {
    RESERVE(fit->scratch, fit->nodes, fit->node_capacity, fit->node_count + count);
    for (size_t i = 0; i < count; i++) {
        fit->nodes[fit->node_count++].inherits_orders = inherit_orders;
    }
    return ASSAY_OK;
}

static Status grow_node(Fit *fit, Search *search, Pruner *pruner, Walk *walk, Stop stop) {
    tally_cases(&fit->tally, stop.cases);
    const TallySummary summary = tally_summary(&fit->tally);
    Test test = {0};
    if (summary.errors >= TOLERANCE &&
        summary.weight >= 2 * (double)fit->settings->min_leaf - TOLERANCE) {
        search->inherits_orders = fit->nodes[stop.node].inherits_orders;
        TRY(search_best_test(search, stop.cases, summary.weight, &test));
    }
    fit->nodes[stop.node] = (DraftNode){.test = test,
                                        .first_child = fit->node_count,
                                        .training_errors = summary.errors,
                                        .leaf_training_errors = summary.errors};
    TRY(prune_begin(pruner, stop, summary));
    if (test.branch_count == 0) {
        return ASSAY_OK;
    }
    TRY(add_nodes(fit, test.branch_count, orders_hand_down(search, test)));
    return walk_enter(walk, stop);
}

/* A collapsed node keeps the errors of its full subtree, since those are what its ancestors are
 * judged by. Its descendants are the latest nodes, so their room is used again. */
static Status close_node(Fit *fit, Pruner *pruner, Stop stop) {
    DraftNode *node = &fit->nodes[stop.node];
    node->training_errors = 0;
    for (size_t branch = 0; branch < node->test.branch_count; branch++) {
        node->training_errors += fit->nodes[node->first_child + branch].training_errors;
    }
    if (node->training_errors < node->leaf_training_errors - MIN_ERRORS_SAVED) {
        return prune_node(pruner, stop);
    }
    prune_to_leaf(node);
    fit->node_count = node->first_child;
    return ASSAY_OK;
}

Status c45_grow(Fit *fit) {
    Search search;
    Pruner pruner;
    Walk walk;
    TRY(search_open(fit, &search));
    TRY(pruner_open(fit, &pruner));
    TRY(walk_open(fit, &walk));
    TRY(add_nodes(fit, 1, false));
    Stop stop = {.node = 0, .cases = fit->cases};
    TRY(grow_node(fit, &search, &pruner, &walk, stop));
    while (walk.depth > 0) {
        if (walk_next(&walk, &stop)) {
            TRY(grow_node(fit, &search, &pruner, &walk, stop));
        } else {
            TRY(close_node(fit, &pruner, stop));
        }
    }
    return ASSAY_OK;
}
