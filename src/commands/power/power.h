/* How many items a comparison needs, and the smallest difference that given items can show. */
#ifndef ASSAY_COMMANDS_POWER_POWER_H
#define ASSAY_COMMANDS_POWER_POWER_H

#include "base/parameter.h"
#include "data/scores.h"
#include "report/report.h"

typedef struct PowerOptions {
    double deviation;
    double difference;
    int64_t items; /* -1 if not given */
    double power;
    bool unpaired;
    double cluster_size;
    double correlation; /* within a cluster */
    const char *pair;
} PowerOptions;

extern const OptionGroup power_options;

/* Refuses flags that are missing or at odds, before any file is read. */
MUST_USE Status power_check_options(Context *context, const PowerOptions *options, bool has_pilot);

/* `scores` are the pilot's, or NULL to work from the options' figures. */
MUST_USE Status power_analyse(Context *context, const Scores *scores, const PowerOptions *options,
                              Report *report, Value *into);

#endif
