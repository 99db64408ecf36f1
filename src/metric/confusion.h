/* The confusion table: the weight of the rows with each actual and predicted class. */
#ifndef ASSAY_METRIC_CONFUSION_H
#define ASSAY_METRIC_CONFUSION_H

#include "metric/metric.h"

typedef struct Confusion {
    size_t class_count;
    double *cells;     /* [actual][predicted]; from confusion_margins, counts or NULL */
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

/* Precision TP / (TP + FP), recall TP / (TP + FN), specificity TN / (TN + FP), the false positive
 * rate FP / (TN + FP), and F1 2 TP / (2 TP + FP + FN). Each is undefined where its whole is 0. */
Ratio rate_ratio(Rate rate, ClassCounts counts);

typedef struct ClassRatio {
    Ratio (*terms)(const Metric *metric, ClassCounts counts); /* both linear in the counts */
    const char *undefined;                                    /* the reason, where the whole is 0 */
    const char *caveat; /* a note, where a mean leaves out such a class; may be NULL */
} ClassRatio;

extern const ClassRatio class_rates[RATE_COUNT];

static inline const char *rate_undefined_reason(Rate rate) {
    return class_rates[rate].undefined;
}

/* Whether the metric, on this target, is one of the positive class's rates. */
bool metric_is_class_rate(const Metric *metric, const Target *target, Rate *rate);

#endif
