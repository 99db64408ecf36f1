/* The rows of each split, as their file numbers them. */
#ifndef ASSAY_COMMANDS_SPLIT_COMPUTE_H
#define ASSAY_COMMANDS_SPLIT_COMPUTE_H

#include "io/output_file.h"
#include "plan/plan.h"

typedef struct Listing {
    const Dataset *dataset;
    const Splits *splits;
    const char *path; /* gets the rows of each part as CSV; may be NULL */
    OutputFile file;
    bool is_too_long;     /* for a report to hold */
    int32_t rarest_class; /* MISSING_CODE for regression */

    /* Of the splits listed so far. */
    bool has_validation;
    size_t least_tested;
    size_t most_tested;
} Listing;

enum { SPLIT_PARTS = 3 };

extern const char *const split_part_names[SPLIT_PARTS];

typedef struct ListedSplit {
    size_t repeat;
    size_t fold;
    Rows parts[SPLIT_PARTS];
    double training_mean; /* the rarest class's share, or the target's mean */
    double test_mean;
} ListedSplit;

/* Refuses more splits than a report can list, unless they go to a `path`. */
MUST_USE Status check_listing(Context *context, const Dataset *dataset, size_t split_count,
                              const char *path);

/* Given the data set, splits and path. The caller closes `file`. */
MUST_USE Status listing_open(Context *context, Listing *listing);

/* Draws a split and saves it. They come one at a time, since all of them may not fit in memory. */
MUST_USE Status listing_get(Context *context, Listing *listing, size_t index, ListedSplit *listed);

#endif
