/* The report of what a run did with its store. */
#ifndef ASSAY_COMMANDS_SHARED_STORE_REPORT_H
#define ASSAY_COMMANDS_SHARED_STORE_REPORT_H

#include "experiment/trial_cache.h"
#include "report/report.h"

/* In prose alone, so that the JSON is that of a run without a store. `cache` may be NULL. */
void report_reuse(const TrialCache *cache, Report *report);

/* All that a shard reports: a mean over its share of the splits would mislead. */
void report_shard(const TrialCache *cache, Report *report);

#endif
