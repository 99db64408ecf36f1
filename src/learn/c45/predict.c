/* Class probabilities from a fitted tree. */
#include "learn/c45/tree.h"
#include <string.h>

enum { ROWS_BETWEEN_POLLS = 64 };

/* The part of a row that reaches a node. */
typedef struct Visit {
    const TreeNode *node;
    double fraction;
} Visit;

/* Follows tests down to a leaf, or to the first whose value the row lacks. */
static const TreeNode *descend(const Tree *tree, const TreeNode *node, size_t row) {
    while (node->child_count > 0) {
        const Column *column = &tree->dataset->features[node->feature];
        if (column_is_missing(column, row)) {
            break;
        }
        const size_t branch = column->type == COLUMN_NUMERIC
                                  ? column->numbers[row] > node->threshold
                                  : (size_t)column->codes[row];
        node = &tree->nodes[node->first_child + branch];
    }
    return node;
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

static void predict_row(const Tree *tree, size_t row, Visit *pending, double *probabilities) {
    size_t count = 0;
    pending[count++] = (Visit){tree->nodes, 1};
    while (count > 0) {
        const Visit visit = pending[--count];
        const TreeNode *node = descend(tree, visit.node, row);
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
    for (size_t i = 0; i < count; i++) {
        if (i % ROWS_BETWEEN_POLLS == 0) {
            TRY(progress_poll(context));
        }
        memset(&probabilities[i * width], 0, width * sizeof *probabilities);
        predict_row(tree, (size_t)rows[i], pending, &probabilities[i * width]);
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
