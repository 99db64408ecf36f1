/* Using a fitted binary tree: predictions, size and description. */
#include "learn/cart/tree.h"

#include "base/order.h"

#include <math.h>
#include <string.h>

/* Rows pass through one tree a block at a time, so that both stay in the cache. */
enum { BLOCK_ROWS = 1024 };

enum { REUSE = 8 }; /* how often a value must be read, for copying it to pay */

/* The rows descend in step, so that their waits for memory overlap. They do only if no store's
 * address waits on such a load, which is why those that have arrived are dropped in a second loop.
 */
static void find_leaves(const BinaryTree *tree, const int32_t *rows, uint32_t count,
                        uint32_t *leaves) {
    struct {
        uint32_t place;
        uint32_t node;
    } moving[BLOCK_ROWS];
    bool goes_on[BLOCK_ROWS];
    const BinaryTree own = *tree;
    for (uint32_t place = 0; place < count; place++) {
        moving[place].place = place;
        moving[place].node = leaves[place] = 0;
    }
    for (uint32_t left = own.node_count > 1 ? count : 0; left > 0;) {
        for (uint32_t index = 0; index < left; index++) {
            const BinaryNode *node = &own.nodes[moving[index].node];
            moving[index].node =
                node->left + !node_sends_left(&own, node, rows[moving[index].place]);
        }
        for (uint32_t index = 0; index < left; index++) {
            leaves[moving[index].place] = moving[index].node;
            goes_on[index] = own.nodes[moving[index].node].feature != NO_FEATURE;
        }
        uint32_t kept = 0;
        for (uint32_t index = 0; index < left; index++) {
            moving[kept] = moving[index];
            kept += goes_on[index];
        }
        left = kept;
    }
}

static void add_outputs(const BinaryTree *tree, const BinaryNode *node, double scale,
                        double *outputs) {
    if (tree->dataset->target.kind == TARGET_NUMBERS) {
        *outputs += node->number * scale;
    }
    for (size_t index = node->start; index < node->start + node->count; index++) {
        outputs[tree->shares[index].label] += tree->shares[index].share * scale;
    }
}

/* Copies a block of rows so that they lie together, and numbers them from 0. */
static Status compact_block(Arena *arena, size_t count, const Column **features,
                            size_t feature_count, const int32_t **rows) {
    Column *copies = NULL;
    int32_t *places = NULL;
    NEW_UNSET(arena, copies, feature_count);
    NEW_UNSET(arena, places, count);
    for (size_t feature = 0; feature < feature_count; feature++) {
        TRY(column_select(arena, &(*features)[feature], *rows, count, &copies[feature]));
    }
    order_ascending(places, count);
    *features = copies;
    *rows = places;
    return ASSAY_OK;
}

Status binary_trees_predict(Context *context, const BinaryTree *trees, size_t tree_count,
                            const int32_t *rows, size_t count, double *outputs) {
    const size_t width = target_width(&trees->dataset->target);
    /* A power of two is exact, so tied votes stay tied, and it keeps the sum from overflowing. */
    const double scale = ldexp(1, -ilogb((double)(2 * tree_count - 1)));
    uint32_t leaves[BLOCK_ROWS];
    memset(outputs, 0, count * width * sizeof *outputs);
    for (size_t start = 0; start < count; start += BLOCK_ROWS) {
        const size_t length = count - start < BLOCK_ROWS ? count - start : BLOCK_ROWS;
        const ArenaMark mark = arena_mark(context->arena);
        const int32_t *block = rows + start;
        Dataset dataset = *trees->dataset;
        if (dataset.feature_count <= tree_count * trees->depth / REUSE) {
            TRY(compact_block(context->arena, length, &dataset.features, dataset.feature_count,
                              &block));
        }
        for (size_t number = 0; number < tree_count; number++) {
            BinaryTree tree = trees[number];
            tree.dataset = &dataset;
            TRY(progress_poll(context));
            find_leaves(&tree, block, (uint32_t)length, leaves);
            for (size_t index = 0; index < length; index++) {
                add_outputs(&tree, &tree.nodes[leaves[index]], scale,
                            outputs + (start + index) * width);
            }
        }
        arena_rewind(context->arena, mark);
    }
    for (size_t index = 0; index < count * width; index++) {
        outputs[index] /= (double)tree_count * scale;
    }
    return ASSAY_OK;
}

Complexity binary_trees_complexity(const BinaryTree *trees, size_t tree_count) {
    Complexity size = {0};
    for (const BinaryTree *tree = trees; tree < trees + tree_count; tree++) {
        size.nodes += (double)tree->node_count;
        size.leaves += ((double)tree->node_count + 1) / 2;
        size.depth = fmax(size.depth, (double)tree->depth);
        size.literals += tree->path_lengths;
    }
    size.rules = size.leaves;
    size.parameters = size.nodes; /* a test or a prediction each */
    return size;
}

static void *copy_array(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = arena_allocate_unset(arena, count, size);
    return copy == NULL || count == 0 ? copy : memcpy(copy, items, count * size);
}

Status binary_tree_copy(Arena *arena, const BinaryTree *tree, BinaryTree *copy) {
    *copy = *tree;
    copy->nodes = copy_array(arena, tree->nodes, tree->node_count, sizeof *tree->nodes);
    copy->levels = copy_array(arena, tree->levels, tree->level_count, sizeof *tree->levels);
    copy->shares = copy_array(arena, tree->shares, tree->share_count, sizeof *tree->shares);
    TRY(allocated(copy->nodes));
    TRY(allocated(copy->levels));
    return allocated(copy->shares);
}

static Status describe_side(Arena *arena, const BinaryTree *tree, const BinaryNode *node,
                            bool is_left, Condition *condition) {
    const Column *feature = &tree->dataset->features[node->feature];
    *condition = (Condition){.relation = is_left ? RELATION_AT_MOST : RELATION_ABOVE,
                             .feature = (size_t)node->feature,
                             .threshold = node->number,
                             .takes_missing = node->missing_goes_left == is_left};
    if (feature->type == COLUMN_NUMERIC) {
        if (!is_left && isinf(node->number)) {
            condition->relation = RELATION_MISSING;
        }
        return ASSAY_OK;
    }
    const bool is_listed = node->listed_go_left == is_left;
    if (is_listed && node->count == 0) {
        condition->relation = RELATION_MISSING;
        return ASSAY_OK;
    }
    bool *levels = NULL;
    size_t count = 0;
    int32_t last[2] = {0, 0}; /* of the levels that fail it, and that meet it */
    NEW(arena, levels, feature->level_count);
    for (int32_t level = 0; level < (int32_t)feature->level_count; level++) {
        levels[level] = node_sends_level_left(tree, node, level) == is_left;
        last[levels[level]] = level;
        count += levels[level];
    }
    condition->relation = RELATION_AMONG;
    condition->levels = levels;
    if (count == 1 || count + 1 == feature->level_count) {
        condition->relation = count == 1 ? RELATION_EQUALS : RELATION_DIFFERS;
        condition->level = last[count == 1];
    }
    return ASSAY_OK;
}

Status binary_tree_describe(Arena *arena, const BinaryTree *tree, Description *description) {
    size_t *sizes = NULL;  /* by node, of its subtree */
    size_t *places = NULL; /* by node, in depth-first order */
    Branch *branches = NULL;
    NEW(arena, sizes, tree->node_count);
    NEW(arena, places, tree->node_count);
    NEW(arena, branches, tree->node_count);
    for (size_t index = tree->node_count; index-- > 0;) {
        const BinaryNode *node = &tree->nodes[index];
        sizes[index] =
            node->feature == NO_FEATURE ? 1 : 1 + sizes[node->left] + sizes[node->left + 1];
    }
    for (size_t index = 0; index < tree->node_count; index++) {
        const BinaryNode *node = &tree->nodes[index];
        Branch *branch = &branches[places[index]];
        branch->is_leaf = node->feature == NO_FEATURE;
        branch->prediction = branch->is_leaf ? node->number : 0;
        for (size_t side = 0; side < 2 && !branch->is_leaf; side++) {
            const size_t place = places[index] + 1 + side * sizes[node->left];
            places[node->left + side] = place;
            branches[place].depth = branch->depth + 1;
            TRY(describe_side(arena, tree, node, side == 0, &branches[place].condition));
        }
    }
    *description = (Description){.branches = branches, .branch_count = tree->node_count};
    return ASSAY_OK;
}
