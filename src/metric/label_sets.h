/* Metrics of several labels a row. Each label is a class against the rest, so the ratios of
 * classes.h serve, on margins that are counted here. */
#ifndef ASSAY_METRIC_LABEL_SETS_H
#define ASSAY_METRIC_LABEL_SETS_H

#include "metric/confusion.h"

/* Of one label in one row. A row of classes is a hit, or else one of each of the others. */
typedef enum Event { HIT, MISS, FALSE_ALARM, EVENT_COUNT } Event;

/* The labels that a row has or is given, ascending. */
typedef struct LabelWalk {
    const int32_t *actual;
    const int32_t *actual_end;
    const int32_t *predicted;
    const int32_t *predicted_end;
    int32_t label; /* these two are of the latest step */
    Event event;
} LabelWalk;

LabelWalk label_walk(const ModelPredictions *predictions, size_t row);

/* False when there are no more. */
bool label_step(LabelWalk *walk);

/* As margins_sample, where `slopes` are by label. */
MUST_USE Status label_margins_sample(Arena *arena, const ModelPredictions *predictions,
                                     const ClassCounts *slopes, MeanSample *sample);

/* Replaces a metric of classes by its counterpart for label sets, if it has one. */
MUST_USE Status metric_on_labels(Arena *arena, const Metric **metric);

#endif
