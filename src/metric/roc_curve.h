/* The ROC curve of two classes' scores, for metrics that read it at one cutoff. */
#ifndef ASSAY_METRIC_ROC_CURVE_H
#define ASSAY_METRIC_ROC_CURVE_H

#include "metric/mover.h"
#include "metric/ranking/ranking.h"

typedef struct RocSide {
    const RankedSide *rows;
    const double *passed; /* by place, the share of the weight before it; NULL without weights */
    double share;         /* of both sides' weight */
    double size;          /* its rows; with weights, Kish's effective number */
} RocSide;

typedef struct RocCurve {
    const Ranking *ranking;
    RocSide positives;
    RocSide negatives;
    const char *reason; /* why there is no curve, else NULL */
} RocCurve;

/* Its sufficient statistics. O(n log n), and O(n) in a recount. */
MUST_USE Status roc_curve_statistics(Context *context, const StatisticsRequest *request,
                                     const void **statistics);

/* The metric on the diagonal: the curve of two sides that each have all the rows' scores. */
MUST_USE Status roc_curve_no_information(Context *context, const MetricInput *input, double *value);

/* Gives `found` the curve's reasons for no value or no interval. False if it has no value. */
bool roc_curve_check(const RocCurve *curve, Measurement *found);

/* The rows that the whole is worth, for a part of it in which positives have this share. Without
 * weights it is their number. */
static inline double roc_curve_size(const RocCurve *curve, double precision) {
    return 1 / ((1 - precision) * curve->positives.share / curve->positives.size +
                precision * curve->negatives.share / curve->negatives.size);
}

typedef struct Rates {
    double tpr;
    double fpr;
} Rates;

/* The rows that have one score. */
typedef struct RocSegment {
    double score;
    Rates above;   /* of flagging those that score more */
    Rates through; /* and these too */
} RocSegment;

/* Where the rates, in this mixture, first pass `level`: {0, 1} asks for a false positive rate. A
 * level that is met but for rounding is not passed. Below 0 and from 1 up, the segment is an end of
 * the curve. O(log n). */
RocSegment roc_crossing(const RocCurve *curve, Rates mixture, double level);

/* The curve's corners, which follow each score that positives have. */
typedef struct RocCorner {
    RocSegment segment;
    size_t positive_end;
    size_t negative_end;
} RocCorner;

/* `for (RocCorner at = roc_corners_from(curve, score); roc_next_corner(curve, &at);)` walks down
 * from that score, in O(n). */
RocCorner roc_corners_from(const RocCurve *curve, double score);
bool roc_next_corner(const RocCurve *curve, RocCorner *corner);

/* Influence values that depend only on a row's class and on whether it is flagged. */
typedef struct CutoffInfluence {
    double score;
    double tied_share; /* rows above `score` are flagged, and those at it by this much */
    double base[2];    /* by whether the row is positive */
    double if_flagged[2];
} CutoffInfluence;

MUST_USE Status cutoff_sample(Arena *arena, const RocCurve *curve, CutoffInfluence influence,
                              MeanSample *sample);

/* Members of a MetricType. */
#define OF_ROC_CURVE                                                                               \
    .target = OF_TWO_CLASSES, .need = NEEDS_SCORES, .sufficient_statistics = roc_curve_statistics, \
    .no_information = roc_curve_no_information

#endif
