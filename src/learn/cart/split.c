/* Choosing a node's test: its examples are put in an order, and each cut of that order is scored.
 */
#include "learn/cart/grower.h"

#include "base/processor.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEW_KEYS = 20, /* up to which insertion beats counting */
    MAX_DIGIT_BITS = 11,
    MAX_ORDERINGS = 8,     /* of a nominal feature's levels, with three classes or more */
    UNPOLLED_WORK = 100000 /* examples times features */
};

/* Rounding decides no tie, and does not make ten rows of weight 0.1 less than one. */
#define ROUNDING 1e-10

typedef struct Search {
    Grower *grower;
    const NodeFacts *facts;
    const Example *examples;
    uint32_t count;
    double least_weight; /* of a side */

    /* The best cut so far. A score is the fall in risk, plus a constant of the node. */
    double score_to_beat;
    int32_t feature;
    uint32_t left_count;
    bool left_is_heavier;
    uint32_t below; /* numeric: the keys on each side */
    uint32_t above;
    bool missing_goes_left;
} Search;

/* The two sides of a cut, as examples cross to the left. */
typedef struct Sides {
    double left_weight;
    double left_sum; /* of residuals */
    double left_squares;
    double right_squares;
} Sides;

static void sort_by_insertion(Keyed *keyed, uint32_t count) {
    for (uint32_t index = 1; index < count; index++) {
        const Keyed moving = keyed[index];
        uint32_t place = index;
        for (; place > 0 && keyed[place - 1].key > moving.key; place--) {
            keyed[place] = keyed[place - 1];
        }
        keyed[place] = moving;
    }
}

static void swap_keyed(Keyed **a, Keyed **b) {
    Keyed *first = *a;
    *a = *b;
    *b = first;
}

/* A radix sort, with digits no wider than the count can pay for. */
static void sort_by_digits(Grower *grower, uint32_t count, uint32_t least, uint32_t greatest) {
    const unsigned bits = 32U - (unsigned)__builtin_clz(greatest - least);
    const unsigned affordable = 33U - (unsigned)__builtin_clz(count);
    const unsigned widest = affordable < MAX_DIGIT_BITS ? affordable : MAX_DIGIT_BITS;
    const unsigned passes = (bits + widest - 1) / widest;
    const unsigned width = (bits + passes - 1) / passes;
    const uint32_t mask = (1U << width) - 1;
    uint32_t starts[1U << MAX_DIGIT_BITS];
    for (unsigned shift = 0; shift < bits; shift += width) {
        const Keyed *from = grower->keyed;
        Keyed *to = grower->spare_keyed;
        memset(starts, 0, (mask + 1) * sizeof *starts);
        for (uint32_t index = 0; index < count; index++) {
            starts[((from[index].key - least) >> shift) & mask]++;
        }
        for (uint32_t digit = 0, total = 0; digit <= mask; digit++) {
            const uint32_t size = starts[digit];
            starts[digit] = total;
            total += size;
        }
        for (uint32_t index = 0; index < count; index++) {
            to[starts[((from[index].key - least) >> shift) & mask]++] = from[index];
        }
        swap_keyed(&grower->keyed, &grower->spare_keyed);
    }
}

/* Orders the examples stably by code + 1, so missing ones come first. False if all are alike. */
static bool order_by_code(const Search *search, const int32_t *codes) {
    Keyed *keyed = search->grower->keyed;
    const uint32_t count = search->count;
    uint32_t least = UINT32_MAX;
    uint32_t greatest = 0;
    for (uint32_t place = 0; place < count; place++) {
        const uint32_t key = (uint32_t)(codes[search->examples[place].row] + 1);
        keyed[place] = (Keyed){key, place};
        least = key < least ? key : least;
        greatest = key > greatest ? key : greatest;
    }
    if (least >= greatest) {
        return false;
    }
    if (count <= FEW_KEYS) {
        sort_by_insertion(keyed, count);
    } else {
        sort_by_digits(search->grower, count, least, greatest);
    }
    return true;
}

KERNEL void move_left(const Search *search, const Example *example, bool has_classes,
                      Sides *sides) {
    const double weight = example->weight;
    sides->left_weight += weight;
    if (has_classes) {
        const double left = search->grower->left_weights[example->label];
        const double right = search->grower->class_weights[example->label] - left;
        sides->left_squares += weight * (2 * left + weight);
        sides->right_squares -= weight * (2 * right - weight);
        search->grower->left_weights[example->label] = left + weight;
    } else {
        sides->left_sum += weight * (example->value - search->facts->prediction);
        sides->left_squares = sides->right_squares = sides->left_sum * sides->left_sum;
    }
}

KERNEL bool score_cuts_for(Search *search, const Keyed *order, bool has_classes) {
    const double weight = search->facts->weight;
    const double least = search->least_weight;
    double to_beat = search->score_to_beat;
    Sides sides = {.right_squares = search->grower->class_squares};
    uint32_t best = 0;
    for (uint32_t cut = 1; cut < search->count; cut++) {
        move_left(search, &search->examples[order[cut - 1].place], has_classes, &sides);
        const double left = sides.left_weight;
        const double right = weight - left;
        const double scaled_score = sides.left_squares * right + sides.right_squares * left;
        const unsigned is_better = scaled_score > to_beat * left * right;
        if ((is_better & (order[cut - 1].key != order[cut].key)) && left >= least &&
            right >= least) {
            to_beat = scaled_score / (left * right) + ROUNDING * search->facts->risk;
            search->left_is_heavier = left >= right;
            best = cut;
        }
    }
    search->score_to_beat = to_beat;
    search->left_count = best > 0 ? best : search->left_count;
    return best > 0;
}

/* Whether some cut between unequal keys beats the best so far. */
static bool score_cuts(Search *search, const Keyed *order) {
    const Grower *grower = search->grower;
    for (size_t index = 0; index < grower->label_count; index++) {
        grower->left_weights[grower->labels[index]] = 0;
    }
    return grower->has_classes ? score_cuts_for(search, order, true)
                               : score_cuts_for(search, order, false);
}

static void try_thresholds(Search *search, int32_t feature, const Keyed *order) {
    if (score_cuts(search, order)) {
        search->feature = feature;
        search->below = order[search->left_count - 1].key;
        search->above = order[search->left_count].key;
        search->missing_goes_left =
            order[0].key == 0 || (order[search->count - 1].key != 0 && search->left_is_heavier);
    }
}

/* Missing values are tried last, then first. The cut that sets them apart scores alike both times,
 * so it always has them on the right. */
static void search_numeric(Search *search, int32_t feature) {
    const Keyed *order = search->grower->keyed;
    uint32_t missing = 0;
    while (order[missing].key == 0) {
        missing++;
    }
    if (missing > 0) {
        Keyed *rotated = search->grower->spare_keyed;
        memcpy(rotated, order + missing, (search->count - missing) * sizeof *order);
        memcpy(rotated + search->count - missing, order, missing * sizeof *order);
        try_thresholds(search, feature, rotated);
    }
    try_thresholds(search, feature, order);
}

static int compare_runs(const void *first, const void *second) {
    const LevelRun *a = first;
    const LevelRun *b = second;
    return a->mean != b->mean ? (a->mean > b->mean) - (a->mean < b->mean)
                              : (a->start > b->start) - (a->start < b->start);
}

/* Fills `spare_keyed` with the levels in order of their mean target, or their share of a class. */
static void order_levels(const Search *search, int32_t label) {
    const Grower *grower = search->grower;
    const Keyed *keyed = grower->keyed;
    size_t run_count = 0;
    for (uint32_t start = 0, end = 0; start < search->count; start = end) {
        double weight = 0;
        double sum = 0;
        for (; end < search->count && keyed[end].key == keyed[start].key; end++) {
            const Example *example = &search->examples[keyed[end].place];
            weight += example->weight;
            sum += example->weight *
                   (grower->has_classes ? (double)(example->label == label) : example->value);
        }
        grower->runs[run_count++] = (LevelRun){start, end - start, sum / weight};
    }
    qsort(grower->runs, run_count, sizeof *grower->runs, compare_runs);
    Keyed *next = grower->spare_keyed;
    for (const LevelRun *run = grower->runs; run < grower->runs + run_count; run++) {
        memcpy(next, keyed + run->start, run->count * sizeof *next);
        next += run->count;
    }
}

/* Moves the heaviest of the labels from `place` on to that place. */
static int32_t next_heaviest_label(const Grower *grower, size_t place) {
    int32_t *labels = grower->labels;
    for (size_t index = place + 1; index < grower->label_count; index++) {
        const int32_t label = labels[index];
        if (grower->class_weights[label] > grower->class_weights[labels[place]]) {
            labels[index] = labels[place];
            labels[place] = label;
        }
    }
    return labels[place];
}

/* For numbers or two classes, one ordering holds the best of all subsets (Fisher 1958). */
static void search_nominal(Search *search, int32_t feature) {
    Grower *grower = search->grower;
    const size_t orderings = grower->label_count > 2 ? grower->label_count : 1;
    for (size_t index = 0; index < orderings && index < MAX_ORDERINGS; index++) {
        order_levels(search, next_heaviest_label(grower, index));
        if (score_cuts(search, grower->spare_keyed)) {
            search->feature = feature;
            swap_keyed(&grower->best_order, &grower->spare_keyed);
        }
    }
}

static int compare_levels(const void *first, const void *second) {
    return *(const int32_t *)first - *(const int32_t *)second;
}

static Status record_levels(const Search *search, BinaryNode *node) {
    Grower *grower = search->grower;
    BinaryTree *tree = &grower->tree;
    const Keyed *order = grower->best_order;
    node->listed_go_left = !search->left_is_heavier;
    node->missing_goes_left = search->left_is_heavier;
    node->start = tree->level_count;
    for (uint32_t index = 0; index < search->count; index++) {
        const bool is_left = index < search->left_count;
        if (order[index].key == 0) {
            node->missing_goes_left = is_left;
        } else if (is_left == node->listed_go_left &&
                   (index == 0 || order[index].key != order[index - 1].key)) {
            RESERVE(grower->arena, tree->levels, grower->level_capacity, tree->level_count + 1);
            tree->levels[tree->level_count++] = (int32_t)order[index].key - 1;
            node->count++;
        }
    }
    if (node->count > 1) {
        qsort(tree->levels + node->start, node->count, sizeof *tree->levels, compare_levels);
    }
    return ASSAY_OK;
}

static void record_threshold(const Search *search, BinaryNode *node) {
    const double *distinct = search->grower->tree.dataset->sorted[search->feature].distinct;
    const bool parts_missing = search->below == 0 || search->above == 0;
    search->grower->last_left_rank = parts_missing ? INT32_MAX : (int32_t)search->below - 1;
    node->missing_goes_left = search->missing_goes_left && !parts_missing;
    node->number =
        parts_missing ? (double)INFINITY
                      : threshold_between(distinct[search->below - 1], distinct[search->above - 1]);
}

/* A step of a Fisher-Yates shuffle, if features are drawn. */
static int32_t next_feature(const Grower *grower, size_t place) {
    int32_t *features = grower->features;
    if (grower->limits.features >= 0) {
        const size_t left = grower->tree.dataset->feature_count - place;
        const size_t drawn = place + random_below(grower->random, (uint32_t)left);
        const int32_t feature = features[drawn];
        features[drawn] = features[place];
        features[place] = feature;
    }
    return features[place];
}

/* A feature that is constant in the node does not count as drawn. */
static Status search_features(Search *search) {
    const Grower *grower = search->grower;
    const Dataset *dataset = grower->tree.dataset;
    int64_t tried = 0;
    for (size_t place = 0; place < dataset->feature_count && tried != grower->limits.features;
         place++) {
        if (place == 0 || place * search->count > UNPOLLED_WORK) {
            TRY(progress_poll(grower->context));
        }
        const int32_t feature = next_feature(grower, place);
        const Column *column = &dataset->features[feature];
        const bool is_numeric = column->type == COLUMN_NUMERIC;
        if (order_by_code(search, is_numeric ? dataset->sorted[feature].ranks : column->codes)) {
            (is_numeric ? search_numeric : search_nominal)(search, feature);
            tried++;
        }
    }
    return ASSAY_OK;
}

Status grower_choose_test(Grower *grower, size_t node) {
    const NodeFacts *facts = &grower->facts[node];
    Search search = {.grower = grower,
                     .facts = facts,
                     .examples = grower->examples.items + facts->start,
                     .count = facts->count,
                     .least_weight = (double)grower->limits.min_leaf *
                                     grower->examples.unit_weight * (1 - ROUNDING),
                     .score_to_beat = -1, /* a cut without gain may open the way, as in parity */
                     .feature = NO_FEATURE};
    if (facts->weight >= 2 * search.least_weight) {
        TRY(search_features(&search));
    }
    if (search.feature == NO_FEATURE) {
        return ASSAY_OK;
    }
    BinaryNode *test = &grower->tree.nodes[node];
    test->feature = search.feature;
    if (grower->tree.dataset->features[search.feature].type != COLUMN_NUMERIC) {
        return record_levels(&search, test);
    }
    record_threshold(&search, test);
    return ASSAY_OK;
}
