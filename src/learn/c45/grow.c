/* Growing a full tree, and collapsing the subtrees that do not lower the training error. */
#include "learn/c45/search.h"
#include "learn/c45/walk.h"

#define LEAST_ERRORS_SAVED 1e-3

static Status add_nodes(Fit *fit, size_t count, bool inherit_orders) {
    RESERVE(fit->scratch, fit->nodes, fit->node_capacity, fit->node_count + count);
    for (size_t i = 0; i < count; i++) {
        fit->nodes[fit->node_count++].inherits_orders = inherit_orders;
    }
    return ASSAY_OK;
}

static Status grow_node(Fit *fit, Search *search, Walk *walk, Stop stop) {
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
                                        .errors = summary.errors,
                                        .leaf_errors = summary.errors};
    if (test.branch_count == 0) {
        return ASSAY_OK;
    }
    TRY(add_nodes(fit, test.branch_count, orders_hand_down(search, test)));
    return walk_enter(walk, stop);
}

/* A collapsed node keeps the errors of its full subtree, since those are what its ancestors are
 * judged by. Its descendants are the latest nodes, so their room is used again. */
static void collapse_if_useless(Fit *fit, DraftNode *node) {
    node->errors = 0;
    for (size_t branch = 0; branch < node->test.branch_count; branch++) {
        node->errors += fit->nodes[node->first_child + branch].errors;
    }
    if (node->errors >= node->leaf_errors - LEAST_ERRORS_SAVED) {
        node->test.branch_count = 0;
        fit->node_count = node->first_child;
    }
}

Status c45_grow(Fit *fit) {
    Search search;
    Walk walk;
    TRY(search_open(fit, &search));
    TRY(walk_open(fit, &walk));
    TRY(add_nodes(fit, 1, false));
    Stop stop = {.node = 0, .cases = fit->cases};
    TRY(grow_node(fit, &search, &walk, stop));
    while (walk.depth > 0) {
        if (walk_next(&walk, &stop)) {
            TRY(grow_node(fit, &search, &walk, stop));
        } else {
            collapse_if_useless(fit, &fit->nodes[stop.node]);
        }
    }
    return ASSAY_OK;
}
