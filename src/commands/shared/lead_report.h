/* Saying what an answer is for: one benchmark, or an average of several. */
#ifndef ASSAY_COMMANDS_SHARED_LEAD_REPORT_H
#define ASSAY_COMMANDS_SHARED_LEAD_REPORT_H

#include "data/aggregate.h"
#include "report/report.h"

/* If `lead`, from scores_lead, is only one benchmark, the answer and the key `dataset` name it. */
void report_lead(const Scores *scores, const Scores *lead, Report *report, Value *into);

/* For a sentence: "3 tasks, each counting alike", or "the 57 tasks of mmlu, by their items". */
const char *describe_average(Arena *arena, const SuiteAverage *average);

/* Adds the key `average`, and an answer if the other average has another leader. It does nothing
 * for scores that are no suite's average. */
void report_average(const SuiteAverage *average, Scale scale, Report *report, Value *into);

#endif
