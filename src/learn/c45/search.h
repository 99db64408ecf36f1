/* Choosing a node's test: the best split on each feature, then the best of those. */
#ifndef ASSAY_LEARN_C45_SEARCH_H
#define ASSAY_LEARN_C45_SEARCH_H

#include "learn/c45/fit.h"

/* The best split on one feature. Information is in bits, summed over the node's cases. */
typedef struct Split {
    bool is_possible;
    double gain;
    double information; /* of the branch taken, with "unknown" as one more */
    int32_t low_rank;   /* numeric: the node's values on either side of the cut */
    int32_t high_rank;
} Split;

/* A case's bin on some feature: its code plus 1. */
typedef struct BinnedCase {
    uint32_t bin;
    uint32_t index; /* among the node's cases */
} BinnedCase;

enum { HISTOGRAM_CELLS = 1 << 13 };

/* Between uses, every cell is 0 and no bin but "unknown" is marked. */
typedef struct Histogram {
    double *cells; /* by bin, then class */
    bool *is_occupied;
} Histogram;

typedef struct Search {
    Fit *fit;
    Split *splits;       /* by feature */
    bool averages_every; /* no feature is left out of the average gain */

    /* The node. Its classes are numbered by their places in the fit's tally. */
    Cases cases;
    int32_t *places; /* by case */
    size_t class_count;
    double weight;
    const double *n_log_n; /* NULL unless every sum of weights is a whole number in the table */

    /* By place: the weights of the cases with a value, and of those below the cut. */
    double *known;
    double *below;
    double *terms;

    Histogram histogram;
    uint32_t *occupied;
    BinnedCase *sorted;
    BinnedCase *spare;

    /* By feature, or NULL for one that keeps none: the order of each node's cases, in the stretch
     * that those cases have in Fit.cases. */
    BinnedCase **orders;
    bool inherits_orders; /* the node's parent left them ready */
    uint32_t *moves;      /* by case; NULL if no feature keeps an order */
} Search;

MUST_USE Status search_open(Fit *fit, Search *search);

/* The fit's tally must be that of `cases`. Leaves `test` alone if no split gains anything. */
MUST_USE Status search_best_test(Search *search, Cases cases, double weight, Test *test);

/* Fills search->splits. */
MUST_USE Status split_features(const Search *search);

/* Empties the cells. Their bins that have cases are the first `bin_count` of search->occupied. */
Split split_from_histogram(const Search *search, const CodedFeature *feature, double *cells,
                           size_t bin_count);
Split split_from_sorted(const Search *search, const CodedFeature *feature,
                        const BinnedCase *sorted);

/* Returns the node's cases in order of bin, in one of the search's two arrays. */
const BinnedCase *sort_by_bin(const Search *search, const CodedFeature *feature);

MUST_USE Status orders_open(Search *search);

/* The node's cases in order of bin, for a feature that keeps an order. */
const BinnedCase *order_at_node(const Search *search, size_t feature);

/* Readies the orders of the node's children, before its cases are grouped. False if it cannot. */
bool orders_hand_down(const Search *search, Test test);

#endif
