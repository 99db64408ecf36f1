/* Class probabilities from a fitted tree. */
#include "learn/c45/tree.h"
#include <string.h>

enum { BLOCK_ROWS = 64 };

/* The part of a row that reaches a node. */
typedef struct Visit {
    const TreeNode *node;
    double fraction;
} Visit;

/* The child that a row goes to, or the node itself if the row lacks its value. */
static inline const TreeNode *step_down(const Tree *tree, const TreeNode *node, size_t row) {
    const Column *column = &tree->dataset->features[node->feature];
    if (column_is_missing(column, row)) {
        return node;
    }
    const size_t branch = column->type == COLUMN_NUMERIC ? column->numbers[row] > node->threshold
                                                         : (size_t)column->codes[row];
    return &tree->nodes[node->first_child + branch];
}

/* Follows tests down to a leaf, or to the first whose value a row lacks. The rows step in turn, so
 * that their reads overlap. */
static void descend(const Tree *tree, const TreeNode **nodes, const int32_t *rows, size_t count) {
    uint8_t moving[BLOCK_ROWS] = {0};
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        moving[left] = (uint8_t)i;
        left += nodes[i]->child_count > 0;
    }
    while (left > 0) {
        size_t kept = 0;
        for (size_t i = 0; i < left; i++) {
            const uint8_t place = moving[i];
            const TreeNode *next = step_down(tree, nodes[place], (size_t)rows[place]);
            moving[kept] = place;
            kept += (size_t)(next != nodes[place]) & (size_t)(next->child_count > 0);
            nodes[place] = next;
        }
        left = kept;
    }
}

/* Puts a row's parts on `pending`, and returns how many there are. */
static size_t divide(const Tree *tree, const TreeNode *node, double fraction, Visit *pending) {
    const TreeNode *children = &tree->nodes[node->first_child];
    double total = 0;
    for (size_t branch = 0; branch < node->child_count; branch++) {
        total += children[branch].weight;
    }
    size_t count = 0;
    for (size_t branch = 0; branch < node->child_count; branch++) {
        if (children[branch].weight > 0) {
            pending[count++] =
                (Visit){&children[branch], fraction * (children[branch].weight / total)};
        }
    }
    return count;
}

static void predict_row(const Tree *tree, int32_t row, const TreeNode *start, Visit *pending,
                        double *probabilities) {
    size_t count = 0;
    pending[count++] = (Visit){start, 1};
    while (count > 0) {
        const Visit visit = pending[--count];
        const TreeNode *node = visit.node;
        descend(tree, &node, &row, 1);
        if (node->child_count > 0) {
            count += divide(tree, node, visit.fraction, &pending[count]);
            continue;
        }
        for (size_t i = 0; i < node->share_count; i++) {
            const ClassShare share = node->shares[i];
            probabilities[share.class_index] += visit.fraction * share.probability;
        }
    }
}

Status tree_predict(Context *context, const Tree *tree, const int32_t *rows, size_t count,
                    double *probabilities) {
    const size_t width = tree->dataset->target.class_count;
    const ArenaMark mark = arena_mark(context->arena);
    Visit *pending;
    NEW_UNSET(context->arena, pending, tree->leaf_count);
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        const size_t length = count - first < BLOCK_ROWS ? count - first : BLOCK_ROWS;
        const TreeNode *nodes[BLOCK_ROWS];
        TRY(progress_poll(context));
        for (size_t i = 0; i < length; i++) {
            nodes[i] = tree->nodes;
        }
        descend(tree, nodes, rows + first, length);
        memset(&probabilities[first * width], 0, length * width * sizeof *probabilities);
        for (size_t i = 0; i < length; i++) {
            predict_row(tree, rows[first + i], nodes[i], pending,
                        &probabilities[(first + i) * width]);
        }
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
