/* Choosing, among several tasks' scores, those that a report leads with. */
#ifndef ASSAY_ANALYSIS_LEAD_SCORES_H
#define ASSAY_ANALYSIS_LEAD_SCORES_H

#include "read/results.h"
#include "report/report.h"

/* The only scores, or the pooled ones. Where tasks cannot be pooled, it is the first on which two
 * models can be compared, and then the answer and the key `task` name it. */
MUST_USE Status choose_lead_scores(Context *context, const Results *results, bool is_unpaired,
                                   Report *report, Value *into, const Scores **lead);

#endif
