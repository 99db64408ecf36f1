/* The confusion table: the weight of the rows with each actual and predicted class. */
#ifndef ASSAY_METRIC_CONFUSION_H
#define ASSAY_METRIC_CONFUSION_H

#include "metric/metric.h"

typedef struct Confusion {
    size_t class_count;
    double *cells;     /* [actual][predicted]; NULL from confusion_margins */
    double *actual;    /* by class: the sum of its row */
    double *predicted; /* the sum of its column */
    double *right;     /* the diagonal */
    double total;
} Confusion;

/* Both need predicted classes. The whole table takes memory in the square of the classes. */
MUST_USE Status confusion_table(Context *context, const ModelPredictions *predictions,
                                Confusion *confusion);
MUST_USE Status confusion_margins(Context *context, const ModelPredictions *predictions,
                                  Confusion *confusion);

/* One class against the rest. */
typedef struct ClassCounts {
    double right;
    double actual;
    double predicted;
    double total;
} ClassCounts;

static inline ClassCounts confusion_class(const Confusion *confusion, size_t label) {
    return (ClassCounts){confusion->right[label], confusion->actual[label],
                         confusion->predicted[label], confusion->total};
}

typedef enum Rate { RATE_PRECISION, RATE_RECALL, RATE_SPECIFICITY, RATE_FPR, RATE_F1 } Rate;
enum { RATE_COUNT = RATE_F1 + 1 };

typedef struct Ratio {
    double part;
    double whole;
} Ratio;

/* Both terms are linear in the counts. */
Ratio rate_ratio(Rate rate, ClassCounts counts);

/* Why a rate whose whole is 0 is undefined. */
const char *rate_undefined_reason(Rate rate);

/* Whether the metric, on this target, is one of the positive class's rates. */
bool metric_is_class_rate(const Metric *metric, const Target *target, Rate *rate);

#endif
