/* The search of one node's features for its best cut.
 *
 * A cut's score is the fall in risk, plus a constant of the node: the sum over its two sides of
 * (squared sums / weight). The sums are each class's weight, or else that of the residuals. A node
 * with two classes takes one's indicator as its target, since the Gini index is twice its variance.
 */
#ifndef ASSAY_LEARN_CART_SEARCH_H
#define ASSAY_LEARN_CART_SEARCH_H

#include "learn/cart/grower.h"

#include <string.h>

enum { MAX_BUCKETS = 1024, MAX_BUCKET_CELLS = 8 * MAX_BUCKETS, MAX_SCREENED_CLASSES = 64 };

/* Of one example or several: the weight, and the weighted residuals and their squares. */
typedef double Moments __attribute__((vector_size(4 * sizeof(double)), may_alias));
enum { WEIGHT, SUM, SQUARES };

/* An item's place in the search, and the rank or level by which it is ordered. */
typedef struct Keyed {
    uint32_t key;
    uint32_t place;
} Keyed;

typedef struct KeyRange {
    uint32_t least;
    uint32_t greatest;
} KeyRange;

/* The items of a node that share a level. */
typedef struct LevelRun {
    uint32_t start;
    uint32_t count;
    double mean; /* of the target, or of one class's indicator */
} LevelRun;

/* The node's examples, summed over adjoining ranges of their keys. Edge b comes before bucket b. */
typedef struct Buckets {
    Moments moments[MAX_BUCKETS + 1];           /* by edge, of all before it */
    double class_weights[2 * MAX_BUCKET_CELLS]; /* likewise, by edge and class */
    double left_scores[MAX_BUCKETS + 1];        /* by edge: each side's part of its score */
    double right_scores[MAX_BUCKETS + 1];
    double left_weights[MAX_BUCKETS + 1];
    double bounds[MAX_BUCKETS];   /* no cut within a bucket, or at its edges, scores more */
    uint32_t firsts[MAX_BUCKETS]; /* 1 more than the place of its first example, or 0 */
    uint32_t count;
    int64_t best_edge; /* the best score of a cut at an edge, as score_bits gives it */
    int64_t best_bound;
} Buckets;

/* The screened feature that offers most, and its best cut. */
typedef struct Finalist {
    int32_t feature;
    int64_t score;
    uint8_t below; /* the bins on each side that hold some example */
    uint8_t above;
    bool has_missing;
    bool missing_goes_left;
    Moments moments; /* of all to the left of bin `below` */
    double class_weights[MAX_SCREENED_CLASSES];
} Finalist;

struct Search {
    Buckets buckets;
    Finalist finalist;

    /* The node. Its examples are the first items, and any merged ones follow. */
    uint32_t count;
    double weight;
    double least_weight;  /* of a side */
    double tolerance;     /* scores this close are equal */
    double perfect_score; /* of a cut that leaves no risk, after which the search stops */
    uint32_t class_count; /* of those that occur, if there are three or more; else 0 */
    double *class_weights;
    int32_t *rows;     /* by example */
    uint32_t *keys;    /* by example, for the feature at hand */
    Moments *moments;  /* by item */
    uint32_t *classes; /* by item, numbered within the node */

    /* The best cut so far. */
    double score_to_beat;
    int32_t feature;
    bool left_is_heavier;
    uint32_t below; /* numeric: the keys on each side, and 0 for missing values */
    uint32_t above;
    bool missing_goes_left;
    Keyed *best_order; /* nominal */
    uint32_t best_count;
    uint32_t left_count;

    /* Scratch. */
    size_t unpolled_work;
    int32_t *features;
    uint32_t *class_numbers; /* by label */
    uint32_t *heaviest;      /* the classes, put in order as they are needed */
    double *left_weights;    /* by class */
    uint32_t *nexts;         /* by example, as Buckets' `firsts` */
    int64_t *scores;         /* by cut */
    double *left_totals;
    Keyed *keyed;
    Keyed *spare_keyed;
    LevelRun *runs;
};

/* Scores are not negative, so they compare as their bits do, and those comparisons need no branch.
 * A cut that is not allowed gets the bits of a NaN, which are below any score's. */
enum { NO_SCORE = -1 };

static inline int64_t score_bits(double score, int is_allowed) {
    int64_t bits = 0;
    memcpy(&bits, &score, sizeof bits);
    return bits | ((int64_t)is_allowed - 1);
}

static inline double bits_score(int64_t bits) {
    double score = 0;
    memcpy(&score, &bits, sizeof score);
    return score;
}

static inline void key_range_add(KeyRange *range, uint32_t key) {
    range->least = key < range->least ? key : range->least;
    range->greatest = key > range->greatest ? key : range->greatest;
}

static inline void swap_keyed(Keyed **a, Keyed **b) {
    Keyed *first = *a;
    *a = *b;
    *b = first;
}

/* Sets each example's key to its code plus 1, so that missing values have 0. */
KeyRange keys_gather(const Search *search, const int32_t *codes);

/* Orders the first `count` of `keyed`, whose keys lie within `range`. Equal keys keep their order.
 */
void keyed_sort(Search *search, uint32_t count, KeyRange range);

/* Whether the keys are few enough to have a bucket each. */
bool buckets_can_merge(const Search *search, KeyRange range);

/* Makes one item of the examples with the same key and class, lists these in `keyed` by key, and
 * returns their number. */
uint32_t buckets_merge(Search *search, KeyRange range);

/* Deals the examples into buckets, and bounds their scores. False if sorting them all is quicker.
 */
bool buckets_fill(Search *search, KeyRange range);

/* Lists in `keyed`, by key, the examples of the buckets from `first` up to `end`. Returns how many.
 */
uint32_t buckets_list(Search *search, uint32_t first, uint32_t end);

/* Screens a feature, and makes it the finalist if its best cut between bins is the best so far.
 * False where there are no bins, or they would save no time or be too coarse. */
bool screen_feature(Search *search, int32_t feature, const uint8_t *bins);

/* Lists in `keyed`, by key, the examples in the two bins beside the finalist's cut, and sums those
 * to their left at edge 1 of the buckets. Returns how many it lists. */
uint32_t finalist_list(Search *search, const uint8_t *bins, const int32_t *ranks);

#endif
