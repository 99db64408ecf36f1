/* Telling what a run did with its store. */
#ifndef ASSAY_STUDY_STORE_REPORT_H
#define ASSAY_STUDY_STORE_REPORT_H

#include "report/report.h"
#include "study/trial_cache.h"

/* In prose alone, so that the JSON is that of a run without a store. `cache` may be NULL. */
void report_reuse(const TrialCache *cache, Report *report);

/* All that a shard reports: a mean over its share of the splits would mislead. */
void report_shard(const TrialCache *cache, Report *report);

#endif
