/* Choosing a node's test: its examples are put in an order, and each cut of that order is scored.
 */
#include "learn/cart/search.h"

#include "base/processor.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEW_RUNS = 64,         /* up to which insertion beats qsort */
    MAX_ORDERINGS = 8,     /* of a nominal feature's levels, with three classes or more */
    UNPOLLED_WORK = 100000 /* examples times features */
};

/* Rounding decides no tie, and does not make ten rows of weight 0.1 less than one. */
#define ROUNDING 1e-10

/* The two sides of a cut, as items cross to the left. */
typedef struct Sides {
    double left_weight;
    double left_sum; /* of residuals */
    double left_squares;
    double right_squares;
} Sides;

/* With all that lies before an edge of the buckets on the left, or with nothing for edge 0. */
KERNEL Sides open_sides(const Search *search, size_t edge, bool has_classes) {
    const Buckets *buckets = &search->buckets;
    Sides sides = {.left_weight = edge > 0 ? buckets->left_weights[edge] : 0,
                   .left_sum = edge > 0 && !has_classes ? buckets->moments[edge][SUM] : 0};
    for (size_t number = 0; has_classes && number < search->class_count; number++) {
        const double left =
            edge > 0 ? buckets->class_weights[edge * search->class_count + number] : 0;
        const double right = search->class_weights[number] - left;
        search->left_weights[number] = left;
        sides.left_squares += left * left;
        sides.right_squares += right * right;
    }
    return sides;
}

KERNEL void move_left(const Search *search, uint32_t place, bool has_classes, Sides *sides) {
    const double weight = search->moments[place][WEIGHT];
    sides->left_weight += weight;
    if (has_classes) {
        const uint32_t number = search->classes[place];
        const double left = search->left_weights[number];
        const double right = search->class_weights[number] - left;
        sides->left_squares += weight * (2 * left + weight);
        sides->right_squares -= weight * (2 * right - weight);
        search->left_weights[number] = left + weight;
    } else {
        sides->left_sum += search->moments[place][SUM];
        sides->left_squares = sides->right_squares = sides->left_sum * sides->left_sum;
    }
}

/* Scores are rarely in order, so the best is found with no branch, and only then its place. */
KERNEL uint32_t score_cuts_for(Search *search, const Keyed *order, uint32_t count, uint32_t edge,
                               bool has_classes) {
    const double weight = search->weight;
    const double least = search->least_weight;
    int64_t *restrict scores = search->scores;
    Sides sides = open_sides(search, edge, has_classes);
    int64_t best = NO_SCORE;
    for (size_t cut = 1; cut < count; cut++) {
        move_left(search, order[cut - 1].place, has_classes, &sides);
        const double left = sides.left_weight;
        const double right = weight - left;
        const double scaled_score = has_classes
                                        ? sides.left_squares * right + sides.right_squares * left
                                        : sides.left_squares * weight;
        const int is_allowed =
            (order[cut - 1].key != order[cut].key) & ((left < right ? left : right) >= least);
        scores[cut] = score_bits(fabs(scaled_score / (left * right)), is_allowed);
        search->left_totals[cut] = left;
        best = scores[cut] > best ? scores[cut] : best;
    }
    if (!(bits_score(best) > search->score_to_beat)) {
        return 0;
    }
    const int64_t equal = score_bits(fdim(bits_score(best), search->tolerance), true);
    uint32_t cut = 1;
    while (scores[cut] < equal) {
        cut++;
    }
    search->score_to_beat = bits_score(best) + search->tolerance;
    search->left_is_heavier = 2 * search->left_totals[cut] >= weight;
    return cut;
}

/* How many of the items lie left of a cut between unequal keys that beats the best so far, or 0. */
static uint32_t score_cuts(Search *search, const Keyed *order, uint32_t count, uint32_t edge) {
    return search->class_count > 0 ? score_cuts_for(search, order, count, edge, true)
                                   : score_cuts_for(search, order, count, edge, false);
}

/* Lists all of the node in `keyed`, by key. Returns the number of items. */
static uint32_t order_all(Search *search, KeyRange range) {
    if (buckets_can_merge(search, range)) {
        return buckets_merge(search, range);
    }
    for (uint32_t place = 0; place < search->count; place++) {
        search->keyed[place] = (Keyed){search->keys[place], place};
    }
    keyed_sort(search, search->count, range);
    return search->count;
}

static bool try_listed(Search *search, uint32_t count, uint32_t edge) {
    const uint32_t cut = score_cuts(search, search->keyed, count, edge);
    if (cut > 0) {
        search->below = search->keyed[cut - 1].key;
        search->above = search->keyed[cut].key;
    }
    return cut > 0;
}

/* A winning cut at an edge puts the buckets on both its sides in contention, so it lies in a run.
 */
static bool try_thresholds(Search *search, KeyRange range) {
    const Buckets *buckets = &search->buckets;
    if (buckets_can_merge(search, range) || !buckets_fill(search, range)) {
        return try_listed(search, order_all(search, range), 0);
    }
    const double edge = bits_score(buckets->best_edge);
    const double best = edge > search->score_to_beat ? edge : search->score_to_beat;
    const double bar = best - 4 * search->tolerance - ROUNDING * best;
    bool has_won = false;
    for (uint32_t end = 0; end < buckets->count && bits_score(buckets->best_bound) >= bar; end++) {
        if (buckets->bounds[end] >= bar) {
            const uint32_t first = end;
            while (end < buckets->count && buckets->bounds[end] >= bar) {
                end++;
            }
            has_won |= try_listed(search, buckets_list(search, first, end), first);
        }
    }
    return has_won;
}

/* Returns the least key. */
static uint32_t replace_key(const Search *search, uint32_t old, uint32_t replacement) {
    uint32_t *keys = search->keys;
    uint32_t least = UINT32_MAX;
    for (size_t place = 0, count = search->count; place < count; place++) {
        keys[place] = keys[place] == old ? replacement : keys[place];
        least = keys[place] < least ? keys[place] : least;
    }
    return least;
}

/* Missing values are tried last, then first. The cut that sets them apart scores alike both times,
 * so it always has them on the right. */
static void search_numeric(Search *search, int32_t feature, KeyRange range) {
    if (range.least > 0) {
        if (try_thresholds(search, range)) {
            search->feature = feature;
            search->missing_goes_left = search->left_is_heavier;
        }
        return;
    }
    const uint32_t last = range.greatest + 1;
    const uint32_t first = replace_key(search, 0, last) - 1;
    if (try_thresholds(search, (KeyRange){first + 1, last})) {
        search->feature = feature;
        search->missing_goes_left = false;
        search->above = search->above == last ? 0 : search->above;
    }
    replace_key(search, last, first);
    if (try_thresholds(search, (KeyRange){first, range.greatest})) {
        search->feature = feature;
        search->missing_goes_left = true;
        search->below = search->below == first ? 0 : search->below;
    }
}

static int compare_runs(const void *first, const void *second) {
    const LevelRun *a = first;
    const LevelRun *b = second;
    return a->mean != b->mean ? (a->mean > b->mean) - (a->mean < b->mean)
                              : (a->start > b->start) - (a->start < b->start);
}

static void sort_runs(LevelRun *runs, size_t count) {
    if (count > FEW_RUNS) {
        qsort(runs, count, sizeof *runs, compare_runs);
        return;
    }
    for (size_t index = 1; index < count; index++) {
        const LevelRun moving = runs[index];
        size_t place = index;
        for (; place > 0 && runs[place - 1].mean > moving.mean; place--) {
            runs[place] = runs[place - 1];
        }
        runs[place] = moving;
    }
}

/* Fills `spare_keyed` with the levels in order of their mean target, or their share of a class. */
static void order_levels(const Search *search, uint32_t count, uint32_t class_number) {
    const Keyed *keyed = search->keyed;
    size_t run_count = 0;
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        double weight = 0;
        double sum = 0;
        for (; end < count && keyed[end].key == keyed[start].key; end++) {
            const Moments *moments = &search->moments[keyed[end].place];
            weight += (*moments)[WEIGHT];
            sum += search->class_count == 0
                       ? (*moments)[SUM]
                       : (*moments)[WEIGHT] * (search->classes[keyed[end].place] == class_number);
        }
        search->runs[run_count++] = (LevelRun){start, end - start, sum / weight};
    }
    sort_runs(search->runs, run_count);
    Keyed *next = search->spare_keyed;
    for (const LevelRun *run = search->runs; run < search->runs + run_count; run++) {
        for (const Keyed *item = keyed + run->start; item < keyed + run->start + run->count;
             item++) {
            *next++ = *item;
        }
    }
}

/* Moves the heaviest of the classes from `place` on to that place. */
static uint32_t next_heaviest_class(const Search *search, size_t place) {
    uint32_t *numbers = search->heaviest;
    for (size_t index = place + 1; index < search->class_count; index++) {
        const uint32_t number = numbers[index];
        if (search->class_weights[number] > search->class_weights[numbers[place]]) {
            numbers[index] = numbers[place];
            numbers[place] = number;
        }
    }
    return numbers[place];
}

/* For numbers or two classes, one ordering holds the best of all subsets (Fisher 1958). */
static void search_nominal(Search *search, int32_t feature, KeyRange range) {
    const uint32_t count = order_all(search, range);
    const size_t orderings = search->class_count > 0 ? search->class_count : 1;
    for (size_t index = 0; index < orderings && index < MAX_ORDERINGS; index++) {
        order_levels(search, count, next_heaviest_class(search, index));
        const uint32_t cut = score_cuts(search, search->spare_keyed, count, 0);
        if (cut > 0) {
            search->feature = feature;
            search->left_count = cut;
            search->best_count = count;
            swap_keyed(&search->best_order, &search->spare_keyed);
        }
    }
}

static int compare_levels(const void *first, const void *second) {
    return *(const int32_t *)first - *(const int32_t *)second;
}

static Status record_levels(Grower *grower, BinaryNode *node) {
    const Search *search = grower->search;
    BinaryTree *tree = &grower->tree;
    const Keyed *order = search->best_order;
    node->listed_go_left = !search->left_is_heavier;
    node->missing_goes_left = search->left_is_heavier;
    node->start = tree->level_count;
    for (uint32_t index = 0; index < search->best_count; index++) {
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

static void record_ranks(const Search *search, BinaryNode *node, NodeFacts *facts) {
    const bool parts_missing = search->below == 0 || search->above == 0;
    facts->last_left_rank = parts_missing ? INT32_MAX : (int32_t)search->below - 1;
    facts->first_right_rank = (int32_t)search->above - 1;
    node->missing_goes_left = search->missing_goes_left && !parts_missing;
}

/* A step of a Fisher-Yates shuffle, if features are drawn. */
static int32_t next_feature(const Grower *grower, size_t place) {
    int32_t *features = grower->search->features;
    if (grower->limits.features >= 0) {
        const size_t left = grower->tree.dataset->feature_count - place;
        const size_t drawn = place + random_below(grower->random, (uint32_t)left);
        const int32_t feature = features[drawn];
        features[drawn] = features[place];
        features[place] = feature;
    }
    return features[place];
}

/* False if the feature is constant in the node. */
static bool search_feature(const Grower *grower, int32_t feature) {
    const Dataset *dataset = grower->tree.dataset;
    const Column *column = &dataset->features[feature];
    const bool is_numeric = column->type == COLUMN_NUMERIC;
    const KeyRange range =
        keys_gather(grower->search, is_numeric ? dataset->sorted[feature].ranks : column->codes);
    if (range.least < range.greatest) {
        (is_numeric ? search_numeric : search_nominal)(grower->search, feature, range);
    }
    return range.least < range.greatest;
}

/* Tries each cut near the best that screening found. */
static void search_finalist(const Grower *grower) {
    Search *search = grower->search;
    const Finalist *finalist = &search->finalist;
    const int32_t feature = finalist->feature;
    const uint32_t count =
        finalist_list(search, grower->bins[feature], grower->tree.dataset->sorted[feature].ranks);
    if (count > 0 && try_listed(search, count, 1)) {
        search->feature = feature;
        search->missing_goes_left =
            finalist->has_missing ? finalist->missing_goes_left : search->left_is_heavier;
    }
    if (bits_score(finalist->score) >
        search->score_to_beat) { /* it only parts the missing values */
        search_feature(grower, feature);
    }
}

/* A feature that is constant in the node does not count as drawn. */
static Status search_features(const Grower *grower) {
    Search *search = grower->search;
    int64_t tried = 0;
    search->finalist.score = NO_SCORE;
    search->finalist.feature = NO_FEATURE;
    for (size_t place = 0;
         place < grower->tree.dataset->feature_count && tried != grower->limits.features &&
         search->score_to_beat < search->perfect_score;
         place++) {
        search->unpolled_work += search->count;
        if (search->unpolled_work > UNPOLLED_WORK) {
            search->unpolled_work = 0;
            TRY(progress_poll(grower->context));
        }
        const int32_t feature = next_feature(grower, place);
        tried += (grower->bins != NULL && screen_feature(search, feature, grower->bins[feature])) ||
                 search_feature(grower, feature);
    }
    if (search->finalist.feature != NO_FEATURE) {
        search_finalist(grower);
    }
    return ASSAY_OK;
}

KERNEL void take_all(const Grower *grower, const NodeFacts *facts) {
    Search *search = grower->search;
    const Example *examples = grower->examples.items + facts->start;
    const bool has_classes = grower->has_classes;
    const int32_t commonest = has_classes ? (int32_t)facts->prediction : 0;
    const double mean =
        has_classes ? grower->class_weights[commonest] / facts->weight : facts->prediction;
    search->class_count = grower->label_count > 2 ? (uint32_t)grower->label_count : 0;
    for (uint32_t number = 0; number < search->class_count; number++) {
        search->class_numbers[grower->labels[number]] = search->heaviest[number] = number;
        search->class_weights[number] = grower->class_weights[grower->labels[number]];
    }
    search->perfect_score = search->class_count > 0 ? INFINITY : facts->risk / (1 + has_classes);
    const Moments units[] = {{1, -mean, mean * mean}, {1, 1 - mean, (1 - mean) * (1 - mean)}};
    Moments *moments = search->moments;
    int32_t *rows = search->rows;
    for (size_t place = 0, count = facts->count; place < count; place++) {
        const Example *example = &examples[place];
        const double residual = example->value - mean;
        rows[place] = example->row;
        moments[place] =
            example->weight * (has_classes ? units[example->label == commonest]
                                           : (Moments){1, residual, residual * residual});
    }
    for (size_t place = 0; search->class_count > 0 && place < facts->count; place++) {
        const uint32_t number = search->class_numbers[examples[place].label];
        search->classes[place] =
            number < search->class_count ? number : 0; /* if it has no weight */
    }
}

DISPATCH(take_examples, take_all, (const Grower *grower, const NodeFacts *facts), (grower, facts))

Status grower_choose_test(Grower *grower, size_t node) {
    const NodeFacts *facts = &grower->facts[node];
    Search *search = grower->search;
    search->count = facts->count;
    search->weight = facts->weight;
    search->tolerance = ROUNDING * facts->risk;
    search->score_to_beat = -1; /* a cut without gain may open the way, as in parity */
    search->feature = NO_FEATURE;
    if (facts->weight >= 2 * search->least_weight) {
        take_examples(grower, facts);
        TRY(search_features(grower));
    }
    if (search->feature == NO_FEATURE) {
        return ASSAY_OK;
    }
    BinaryNode *test = &grower->tree.nodes[node];
    test->feature = search->feature;
    if (grower->tree.dataset->features[search->feature].type != COLUMN_NUMERIC) {
        return record_levels(grower, test);
    }
    record_ranks(search, test, &grower->facts[node]);
    return ASSAY_OK;
}

/* Room for `count` things that hold Moments, which need more alignment than an arena gives. */
static void *allocate_aligned(Arena *arena, size_t count, size_t size) {
    char *bytes = arena_allocate_unset(arena, count * size + sizeof(Moments), 1);
    return bytes == NULL ? NULL : bytes + (0 - (uintptr_t)bytes) % sizeof(Moments);
}

Status grower_open_search(Grower *grower) {
    Arena *arena = grower->arena;
    const Dataset *dataset = grower->tree.dataset;
    const size_t count = grower->examples.count;
    const size_t items = count + (count < MAX_BUCKET_CELLS ? count : MAX_BUCKET_CELLS);
    const size_t labels = dataset->target.class_count;
    Search *search = grower->search = allocate_aligned(arena, 1, sizeof *search);
    TRY(allocated(search));
    TRY(allocated(search->moments = allocate_aligned(arena, items, sizeof(Moments))));
    search->least_weight =
        (double)grower->limits.min_leaf * grower->examples.unit_weight * (1 - ROUNDING);
    search->unpolled_work = UNPOLLED_WORK;
    size_t most_levels = 0;
    NEW_UNSET(arena, search->features, dataset->feature_count);
    for (size_t index = 0; index < dataset->feature_count; index++) {
        const size_t levels = dataset->features[index].level_count;
        most_levels = levels > most_levels ? levels : most_levels;
        search->features[index] = (int32_t)index;
    }
    NEW(arena, search->class_numbers, labels);
    NEW(arena, search->heaviest, labels + 1);
    NEW_UNSET(arena, search->class_weights, labels);
    NEW_UNSET(arena, search->left_weights, labels);
    NEW_UNSET(arena, search->classes, labels > 2 ? items : 0);
    NEW_UNSET(arena, search->rows, count);
    NEW_UNSET(arena, search->keys, count);
    NEW_UNSET(arena, search->scores, count);
    NEW_UNSET(arena, search->left_totals, count);
    NEW_UNSET(arena, search->nexts, count);
    NEW_UNSET(arena, search->keyed, count);
    NEW_UNSET(arena, search->spare_keyed, count);
    NEW_UNSET(arena, search->best_order, most_levels > 0 ? count : 0);
    NEW_UNSET(arena, search->runs, most_levels + 1);
    return ASSAY_OK;
}
