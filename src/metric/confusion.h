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
MUST_USE Status confusion_table(Context *context, const Outcomes *outcomes, Confusion *confusion);
MUST_USE Status confusion_margins(Context *context, const Outcomes *outcomes, Confusion *confusion);

#endif
