/* A C4.5 tree's size and description. */
#include "learn/c45/tree.h"

Complexity c45_complexity(const void *model) {
    const Tree *tree = model;
    const double nodes = (double)tree->node_count;
    const double leaves = (double)tree->leaf_count;
    Complexity size = {.nodes = nodes, .leaves = leaves, .rules = leaves, .parameters = nodes};
    size_t level_end = 1;
    size_t next_level_end = 1;
    for (size_t i = 0; i < tree->node_count; i++) {
        if (i == level_end) {
            level_end = next_level_end;
            size.depth++;
        }
        next_level_end += tree->nodes[i].child_count;
        size.literals += tree->nodes[i].child_count == 0 ? size.depth : 0;
    }
    return size;
}

/* Of equals the first class, as in predicting. */
static int32_t likeliest_class(const TreeNode *node) {
    ClassShare best = node->shares[0];
    for (size_t i = 1; i < node->share_count; i++) {
        const ClassShare share = node->shares[i];
        if (share.probability > best.probability ||
            (share.probability == best.probability && share.class_index < best.class_index)) {
            best = share;
        }
    }
    return best.class_index;
}

static Condition child_condition(const Tree *tree, const TreeNode *node, size_t child) {
    if (tree->dataset->features[node->feature].type == COLUMN_NOMINAL) {
        return (Condition){RELATION_EQUALS, node->feature, .level = (int32_t)child};
    }
    return (Condition){child == 0 ? RELATION_AT_MOST : RELATION_ABOVE, node->feature,
                       .threshold = node->threshold};
}

typedef struct Pending {
    const TreeNode *node;
    Branch branch;
} Pending;

Status c45_describe(Context *context, const void *model, Description *description) {
    const Tree *tree = model;
    Branch *branches = NULL;
    Pending *pending = NULL;
    NEW(context->arena, branches, tree->node_count);
    NEW(context->arena, pending, tree->node_count);
    pending[0].node = tree->nodes;
    for (size_t waiting = 1, count = 0; waiting > 0; count++) {
        const TreeNode *node = pending[--waiting].node;
        Branch *branch = &branches[count];
        *branch = pending[waiting].branch;
        branch->is_leaf = node->child_count == 0;
        branch->prediction = likeliest_class(node);
        for (size_t child = node->child_count; child-- > 0;) {
            const TreeNode *below = &tree->nodes[node->first_child + child];
            pending[waiting++] =
                (Pending){below,
                          {.depth = branch->depth + 1,
                           .condition = child_condition(tree, node, child),
                           .missing_share = below->weight > 0 ? below->weight / node->weight : 0}};
        }
    }
    *description = (Description){.branches = branches, .branch_count = tree->node_count};
    return ASSAY_OK;
}
