/* Saying which benchmark an answer is for. */
#ifndef ASSAY_COMMANDS_SHARED_LEAD_REPORT_H
#define ASSAY_COMMANDS_SHARED_LEAD_REPORT_H

#include "data/scores.h"
#include "report/report.h"

/* If `lead`, from scores_lead, is only one benchmark, the answer and the key `dataset` name it. */
void report_lead(const Scores *scores, const Scores *lead, Report *report, Value *into);

#endif
