/* Turning a pruned draft into a Tree. */
#include "learn/c45/fit.h"

/* Lists the nodes that pruning left, level by level, and returns how many there are. */
static size_t list_reachable(const Fit *fit, size_t *order) {
    size_t count = 0;
    order[count++] = 0;
    for (size_t i = 0; i < count; i++) {
        const DraftNode *draft = &fit->nodes[order[i]];
        for (size_t branch = 0; branch < draft->test.branch_count; branch++) {
            order[count++] = draft->first_child + branch;
        }
    }
    return count;
}

/* What a root without weight has in place of a parent's shares. */
static Status share_evenly(Arena *arena, size_t class_count, TreeNode *root) {
    ClassShare *shares;
    NEW_UNSET(arena, shares, class_count);
    for (size_t i = 0; i < class_count; i++) {
        shares[i] = (ClassShare){(int32_t)i, 1 / (double)class_count};
    }
    root->shares = shares;
    root->share_count = class_count;
    return ASSAY_OK;
}

static void copy_shares(const Fit *fit, const DraftNode *draft, ClassShare *shares) {
    const ClassWeight *classes = fit->class_weights + draft->first_class;
    for (size_t i = 0; i < draft->class_count; i++) {
        shares[i] = (ClassShare){classes[i].class_index, classes[i].weight / draft->weight};
    }
}

/* Its children start with its shares, and keep them if they have no weight. */
static void copy_test(const Fit *fit, const Test *test, TreeNode *node, TreeNode *children) {
    node->child_count = test->branch_count;
    node->feature = test->feature;
    if (fit->tables->features[test->feature].is_numeric) {
        node->threshold = fit->dataset->sorted[test->feature].distinct[test->threshold_rank];
    }
    for (size_t branch = 0; branch < test->branch_count; branch++) {
        children[branch].shares = node->shares;
        children[branch].share_count = node->share_count;
    }
}

Status c45_finish(const Fit *fit, Tree *tree) {
    Arena *arena = fit->context->arena;
    size_t *order;
    NEW_UNSET(fit->scratch, order, fit->node_count);
    const size_t count = list_reachable(fit, order);
    TreeNode *nodes;
    ClassShare *shares;
    NEW(arena, nodes, count);
    NEW_UNSET(arena, shares, fit->class_weight_count);
    *tree = (Tree){.dataset = fit->dataset, .nodes = nodes, .node_count = count};
    if (fit->nodes[0].weight == 0) {
        TRY(share_evenly(arena, fit->dataset->target.class_count, nodes));
    }
    size_t next_child = 1;
    for (size_t i = 0; i < count; i++) {
        const DraftNode *draft = &fit->nodes[order[i]];
        nodes[i].weight = draft->weight;
        if (draft->weight > 0) {
            copy_shares(fit, draft, shares + draft->first_class);
            nodes[i].shares = shares + draft->first_class;
            nodes[i].share_count = draft->class_count;
        }
        if (draft->test.branch_count == 0) {
            tree->leaf_count++;
            continue;
        }
        nodes[i].first_child = next_child;
        copy_test(fit, &draft->test, &nodes[i], &nodes[next_child]);
        next_child += draft->test.branch_count;
    }
    return ASSAY_OK;
}
