/* Each class against the rest, with intervals. */
#ifndef ASSAY_INFER_INTERVAL_CLASSES_H
#define ASSAY_INFER_INTERVAL_CLASSES_H

#include "infer/interval.h"
#include "metric/confusion.h"

typedef struct ClassEstimates {
    Estimate precision;
    Estimate recall;
    Estimate specificity;
    Estimate fpr;
    Estimate f1;
} ClassEstimates;

Estimate *class_rate(ClassEstimates *estimates, Rate rate);

double ratio_share(Ratio ratio);

/* F1 is 2J / (1 + J) for Jaccard's J, a proportion: of the rows that are, or are called, the class,
 * those that are both. */
Ratio rate_as_proportion(Rate rate, ClassCounts counts);
Estimate rate_from_proportion(Rate rate, ClassCounts counts, Estimate found);

/* Fills one for each declared class; it needs predicted classes. Intervals
 * are a proportion's default, or one named for proportions, or with clusters CR2 unless t is named.
 * An undefined rate is NaN with a reason, and gets no note. `options` may be NULL. */
MUST_USE Status estimate_by_class(Context *context, const ModelPredictions *predictions,
                                  const IntervalOptions *options, ClassEstimates *classes);

#endif
