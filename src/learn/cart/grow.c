/* Growing a binary tree depth first, so that the rows of a small subtree stay in the cache. */
#include "learn/cart/grower.h"

#include <math.h>
#include <string.h>

Status examples_gather(Context *context, Arena *arena, const Training *training,
                       Examples *examples) {
    const Target *target = &training->dataset->target;
    WeightedRows distinct;
    Example *items = NULL;
    TRY(training_distinct(context, arena, training, &distinct));
    NEW_UNSET(arena, items, distinct.count);
    double greatest = 0;
    for (size_t index = 0; target->kind == TARGET_NUMBERS && index < distinct.count; index++) {
        greatest = fmax(greatest, fabs(target->values[distinct.rows[index]]));
    }
    const int weight_exponent = ilogb(fmax(distinct.total, 1));
    *examples = (Examples){items, distinct.count, ldexp(distinct.total, -weight_exponent),
                           ldexp(1, -weight_exponent), greatest > 0 ? ilogb(greatest) : 0};
    for (size_t index = 0; index < distinct.count; index++) {
        const int32_t row = distinct.rows[index];
        items[index] =
            (Example){.row = row, .weight = distinct.weights[index] * examples->unit_weight};
        if (target->kind == TARGET_NUMBERS) {
            items[index].value = ldexp(target->values[row], -examples->value_exponent);
        } else {
            items[index].label = target->classes[row];
        }
    }
    return ASSAY_OK;
}

/* Fills in `class_weights` and `labels`, and returns how many of those there are. */
static size_t weigh_classes(const Grower *grower, const Example *examples, size_t example_count) {
    double *weights = grower->class_weights;
    int32_t *labels = grower->labels;
    for (size_t index = 0; index < grower->label_count; index++) {
        weights[labels[index]] = 0;
    }
    if (grower->tree.dataset->target.class_count == 2) { /* sums in registers are quicker */
        double sums[2] = {0, 0};
        for (const Example *example = examples; example < examples + example_count; example++) {
            const double second = example->weight * example->label;
            sums[0] += example->weight - second;
            sums[1] += second;
        }
        memcpy(weights, sums, sizeof sums);
        labels[0] = sums[0] == 0;
        labels[1] = 1;
        return (size_t)(sums[0] > 0) + (sums[1] > 0);
    }
    size_t count = 0;
    for (const Example *example = examples; example < examples + example_count; example++) {
        labels[count] = example->label;
        count += weights[example->label] == 0 && example->weight > 0;
        weights[example->label] += example->weight;
    }
    return count;
}

static void summarise_classes(Grower *grower, NodeFacts *facts) {
    const double *weights = grower->class_weights;
    const size_t count = weigh_classes(grower, grower->examples.items + facts->start, facts->count);
    int32_t best = grower->labels[0];
    grower->label_count = count;
    double squares = 0;
    facts->weight = 0;
    for (size_t index = 0; index < count; index++) {
        const int32_t label = grower->labels[index];
        facts->weight += weights[label];
        squares += weights[label] * weights[label];
        if (weights[label] > weights[best] || (weights[label] == weights[best] && label < best)) {
            best = label;
        }
    }
    facts->prediction = best;
    facts->risk = count > 1 ? facts->weight - squares / facts->weight : 0;
}

/* Measured from the first value, so that equal values have exactly that mean and no risk. */
static void summarise_values(const Grower *grower, NodeFacts *facts) {
    const Example *examples = grower->examples.items + facts->start;
    double weight = 0;
    double sum = 0;
    for (const Example *example = examples; example < examples + facts->count; example++) {
        weight += example->weight;
        sum += example->weight * (example->value - examples->value);
    }
    const double mean = examples->value + sum / weight;
    double risk = 0;
    for (const Example *example = examples; example < examples + facts->count; example++) {
        risk += example->weight * (example->value - mean) * (example->value - mean);
    }
    facts->weight = weight;
    facts->prediction = mean;
    facts->risk = risk;
}

static Status add_leaf(Grower *grower, uint32_t start, uint32_t count, uint32_t depth) {
    BinaryTree *tree = &grower->tree;
    RESERVE(grower->arena, tree->nodes, grower->node_capacity, tree->node_count + 1);
    RESERVE(grower->arena, grower->facts, grower->facts_capacity, tree->node_count + 1);
    grower->facts[tree->node_count] = (NodeFacts){.start = start, .count = count, .depth = depth};
    tree->nodes[tree->node_count++] = (BinaryNode){.feature = NO_FEATURE};
    return ASSAY_OK;
}

/* A pass of its own, in which the waits for the scattered values overlap. */
static void mark_sides(const Grower *grower, size_t parent) {
    const BinaryNode node = grower->tree.nodes[parent];
    const NodeFacts facts = grower->facts[parent];
    const Example *examples = grower->examples.items + facts.start;
    bool *goes_left = grower->goes_left;
    if (grower->tree.dataset->features[node.feature].type != COLUMN_NUMERIC) {
        for (size_t index = 0; index < facts.count; index++) {
            goes_left[index] = node_sends_left(&grower->tree, &node, examples[index].row);
        }
        return;
    }
    /* As an unsigned number, a missing value's rank is the greatest, and with 1 added the least. */
    const int32_t *ranks = grower->tree.dataset->sorted[node.feature].ranks;
    const uint32_t shift = node.missing_goes_left;
    const uint32_t last_left = (uint32_t)facts.last_left_rank + shift;
    for (size_t index = 0; index < facts.count; index++) {
        goes_left[index] = (uint32_t)ranks[examples[index].row] + shift <= last_left;
    }
}

/* The partition is stable, so that a node's rows ascend and columns are read in order. */
static Status add_children(Grower *grower, size_t parent) {
    BinaryNode *node = &grower->tree.nodes[parent];
    const NodeFacts facts = grower->facts[parent];
    Example *examples = grower->examples.items + facts.start;
    Example *right = grower->spare_examples;
    uint32_t left = 0;
    mark_sides(grower, parent);
    const bool *goes_left = grower->goes_left;
    for (size_t index = 0; index < facts.count; index++) {
        const Example example = examples[index];
        examples[left] = example;
        right[index - left] = example;
        left += goes_left[index];
    }
    memcpy(examples + left, right, (facts.count - left) * sizeof *examples);
    node->left = (uint32_t)grower->tree.node_count;
    TRY(add_leaf(grower, facts.start, left, facts.depth + 1));
    return add_leaf(grower, facts.start + left, facts.count - left, facts.depth + 1);
}

static Status allocate_scratch(Grower *grower) {
    const size_t class_count = grower->tree.dataset->target.class_count;
    NEW(grower->arena, grower->class_weights, class_count);
    NEW(grower->arena, grower->labels, class_count + 1);
    NEW_UNSET(grower->arena, grower->spare_examples, grower->examples.count);
    NEW_UNSET(grower->arena, grower->goes_left, grower->examples.count);
    return grower_open_search(grower);
}

/* Apart from the search, so that the waits for these scattered values overlap. */
static void set_thresholds(const Grower *grower) {
    const Dataset *dataset = grower->tree.dataset;
    for (size_t index = 0; index < grower->tree.node_count; index++) {
        BinaryNode *node = &grower->tree.nodes[index];
        const NodeFacts *facts = &grower->facts[index];
        if (node->feature != NO_FEATURE &&
            dataset->features[node->feature].type == COLUMN_NUMERIC) {
            const double *distinct = dataset->sorted[node->feature].distinct;
            node->number = facts->last_left_rank == INT32_MAX
                               ? (double)INFINITY
                               : threshold_between(distinct[facts->last_left_rank],
                                                   distinct[facts->first_right_rank]);
        }
    }
}

Status grower_grow(Grower *grower) {
    grower->has_classes = grower->tree.dataset->target.kind == TARGET_CLASSES;
    TRY(allocate_scratch(grower));
    TRY(add_leaf(grower, 0, (uint32_t)grower->examples.count, 0));
    uint32_t *pending = NULL;
    NEW_UNSET(grower->arena, pending, grower->examples.count);
    pending[0] = 0;
    for (size_t waiting = 1; waiting > 0;) {
        const size_t node = pending[--waiting];
        NodeFacts *facts = &grower->facts[node];
        if (grower->has_classes) {
            summarise_classes(grower, facts);
        } else {
            summarise_values(grower, facts);
        }
        if (facts->risk > 0 && facts->depth != grower->limits.depth) {
            TRY(grower_choose_test(grower, node));
        }
        if (grower->tree.nodes[node].feature != NO_FEATURE) {
            TRY(add_children(grower, node));
            pending[waiting++] = grower->tree.nodes[node].left + 1;
            pending[waiting++] = grower->tree.nodes[node].left;
        }
    }
    set_thresholds(grower);
    return ASSAY_OK;
}

static void fill_leaf(Grower *grower, NodeFacts facts, BinaryNode *leaf) {
    BinaryTree *tree = &grower->tree;
    *leaf = (BinaryNode){.number = ldexp(facts.prediction, grower->examples.value_exponent),
                         .start = tree->share_count,
                         .feature = NO_FEATURE};
    tree->depth = facts.depth; /* leaves come level by level */
    tree->path_lengths += facts.depth;
    if (grower->has_classes && facts.risk == 0) {
        tree->shares[tree->share_count++] = (ClassShare){(int32_t)facts.prediction, 1};
        leaf->count = 1;
    } else if (grower->has_classes) {
        summarise_classes(grower, &facts);
        for (; leaf->count < grower->label_count; leaf->count++) {
            const int32_t label = grower->labels[leaf->count];
            tree->shares[tree->share_count++] =
                (ClassShare){label, grower->class_weights[label] / facts.weight};
        }
    }
}

Status grower_finish(Grower *grower) {
    BinaryTree *tree = &grower->tree;
    const BinaryNode *grown = tree->nodes;
    uint32_t *kept = NULL; /* by node, now level by level: its index in `grown` */
    NEW_UNSET(grower->arena, tree->nodes, tree->node_count);
    NEW(grower->arena, kept, tree->node_count);
    NEW_UNSET(grower->arena, tree->shares, grower->has_classes ? grower->examples.count : 0);
    tree->node_count = 1;
    for (size_t index = 0; index < tree->node_count; index++) {
        BinaryNode *node = &tree->nodes[index];
        *node = grown[kept[index]];
        if (node->feature == NO_FEATURE) {
            fill_leaf(grower, grower->facts[kept[index]], node);
        } else {
            kept[tree->node_count] = node->left;
            kept[tree->node_count + 1] = node->left + 1;
            node->left = (uint32_t)tree->node_count;
            tree->node_count += 2;
        }
    }
    return ASSAY_OK;
}
