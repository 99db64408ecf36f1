/* Which classifier and threshold suit given costs. */
#ifndef ASSAY_COMMANDS_ROC_REPORT_H
#define ASSAY_COMMANDS_ROC_REPORT_H

#include "report/report.h"
#include "roles/results.h"

/* A number that is not given is NaN. */
typedef struct RocOptions {
    double prevalence;
    double cost_fp;
    double cost_fn;
    double max_fpr;
    double min_recall;
    int64_t resamples;
} RocOptions;

extern const OptionGroup roc_options;

/* `results` holds paired predictions on one data set, given points, or both. Their positive
 * class is set against all others. */
MUST_USE Status roc_of_results(Context *context, const Results *results, const RocOptions *options,
                               Report *report, Value *into);

#endif
