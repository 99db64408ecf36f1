/* What the steps of one fit share: the training cases, and the tree while it is a draft.
 * Quinlan (1993), C4.5: Programs for Machine Learning; and (1996), JAIR 4, for release 8. */
#ifndef ASSAY_LEARN_C45_FIT_H
#define ASSAY_LEARN_C45_FIT_H

#include "learn/c45/tree.h"
#include "learn/learner.h"

/* Weights, gains and error counts closer than this are equal, as in Weka's J48. */
#define TOLERANCE 1e-6

typedef struct C45Settings {
    double confidence;
    int64_t min_leaf;
} C45Settings;

/* A feature of either kind as small whole numbers: its levels, or the ranks of its values. */
typedef struct CodedFeature {
    const int32_t *codes; /* by row */
    size_t code_count;
    bool is_numeric;
    bool has_missing;
    const uint8_t *bins; /* its lane of a Pack, or NULL */
} CodedFeature;

enum { PACK_LANES = 8, MAX_PACKED_CODES = 63 };

/* Consecutive features, side by side, so that one pass over a node fills all their histograms.
 * A bin is a code plus 1, which makes "unknown" bin 0. A feature with too many codes is left 0. */
typedef struct Pack {
    const uint8_t *bins; /* by row, then lane; NULL if too few of the features fit */
    size_t bin_count;
} Pack;

/* The number of features in the pack that starts at `first`. */
static inline size_t pack_size(const Dataset *dataset, size_t first) {
    const size_t left = dataset->feature_count - first;
    return left < PACK_LANES ? left : PACK_LANES;
}

/* Shared by all fits on a data set. */
typedef struct C45Tables {
    const CodedFeature *features;
    const Pack *packs;
    const double *n_log_n; /* in bits, by n */
    size_t n_log_n_count;
} C45Tables;

/* A training row, or the fraction of it that reaches a node. */
typedef struct Case {
    int32_t row;
    int32_t class_index;
    double weight;
} Case;

/* A node's cases: a stretch of Fit.cases, which is reordered in place. */
typedef struct Cases {
    Case *items;
    size_t count;
} Cases;

typedef struct Test {
    size_t branch_count; /* 0 if there is no test */
    size_t feature;
    int32_t threshold_rank; /* numeric: the highest that takes the first branch */
} Test;

typedef struct ClassWeight {
    int32_t class_index;
    double weight;
} ClassWeight;

typedef struct DraftNode {
    Test test;
    size_t first_child;
    double training_errors;      /* of its subtree as grown */
    double leaf_training_errors; /* the same, were it a leaf */

    bool inherits_orders; /* set by its parent, for the search */

    /* Set by pruning. */
    double errors; /* of its subtree, as estimated */
    double leaf_errors;
    double weight;
    size_t case_count;
    size_t first_class; /* in Fit.class_weights */
    size_t class_count;
    bool divides_cases; /* some test in its subtree is on a feature with missing values */
} DraftNode;

/* The classes among some cases. Its cost follows those present, not those of the data set. */
typedef struct Tally {
    ClassWeight *classes;
    size_t class_count;
    int32_t *places; /* by class: an index into `classes`, or -1 */
} Tally;

typedef struct Fit {
    Context *context;
    Arena *scratch;
    const Dataset *dataset;
    const C45Settings *settings;
    const C45Tables *tables;

    Cases cases;
    double weight;
    const bool *is_training; /* by row */
    Tally tally;
    size_t work; /* since the last poll */

    DraftNode *nodes; /* the root is first; pruning leaves some unreachable */
    size_t node_count;
    size_t node_capacity;
    ClassWeight *class_weights;
    size_t class_weight_count;
    size_t class_weight_capacity;
} Fit;

/* Counts `steps` of a few nanoseconds each, and polls for cancellation now and then. */
static inline Status fit_spend(Fit *fit, size_t steps) {
    enum { STEPS_BETWEEN_POLLS = 1 << 16 };
    fit->work += steps;
    if (fit->work < STEPS_BETWEEN_POLLS) {
        return ASSAY_OK;
    }
    fit->work = 0;
    return progress_poll(fit->context);
}

typedef struct TallySummary {
    double weight;
    double errors; /* the weight outside the commonest class */
} TallySummary;

MUST_USE Status tally_open(Arena *arena, size_t class_count, Tally *tally);

/* Starts afresh with these cases. */
void tally_cases(Tally *tally, Cases cases);
void tally_add(Tally *tally, const ClassWeight *classes, size_t count);
TallySummary tally_summary(const Tally *tally);

MUST_USE Status c45_tabulate(Context *context, const Dataset *dataset, C45Tables *tables);

/* Grows and prunes the draft. */
MUST_USE Status c45_grow(Fit *fit);

/* Copies what is left of the draft to the context's arena. */
MUST_USE Status c45_finish(const Fit *fit, Tree *tree);

#endif
