/* Finding where a model fails. Half of the rows propose slices, and the other half test them. */
#ifndef ASSAY_INFER_SLICES_H
#define ASSAY_INFER_SLICES_H

#include "data/bins.h"
#include "infer/gaps.h"

enum { MAX_SLICES = 5 };

/* The rows whose bin runs from `first` to `last`. */
typedef struct SliceTerm {
    const Bins *bins;
    int32_t first;
    int32_t last;
} SliceTerm;

typedef struct Slice {
    SliceTerm terms[2];
    size_t term_count;
    double evidence; /* on the rows that proposed it, about in standard errors */
} Slice;

static inline bool slice_holds(const Slice *slice, int32_t row) {
    bool holds = true;
    for (const SliceTerm *term = slice->terms; term < slice->terms + slice->term_count; term++) {
        const int32_t bin = term->bins->labels.codes[row];
        holds &= (bin >= term->first) & (bin <= term->last);
    }
    return holds;
}

/* Rows of the predictions, ascending. */
typedef struct Half {
    int32_t *rows;
    size_t count;
} Half;

/* At random, keeping each cluster whole; rows in time order go by alternate spans. */
MUST_USE Status halve_rows(Context *context, const Predictions *pooled, Half *search, Half *test);

/* Up to MAX_SLICES, the likeliest first, each weak on rows that those before it lack. */
MUST_USE Status propose_slices(Context *context, const Predictions *pooled, size_t model,
                               const Metric *metric, Half search, Slice *slices, size_t *count);

/* The slice's gap to the rest of `half`, as one of `family` tests. A better slice has p = 1. */
MUST_USE Status test_slice(Context *context, const Predictions *pooled, size_t model,
                           const Metric *metric, const Slice *slice, Half half, size_t family,
                           double variance_factor, Gap *gap);

#endif
