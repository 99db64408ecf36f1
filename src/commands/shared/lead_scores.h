/* Choosing, among several tasks' scores, those that a report leads with. */
#ifndef ASSAY_COMMANDS_SHARED_LEAD_SCORES_H
#define ASSAY_COMMANDS_SHARED_LEAD_SCORES_H

#include "report/report.h"
#include "roles/results.h"

/* The only scores, or the pooled ones. Where tasks cannot be pooled, it is the first on which two
 * models can be compared, and then the answer and the key `task` name it. */
MUST_USE Status choose_lead_scores(Context *context, const Results *results, bool is_unpaired,
                                   Report *report, Value *into, const Scores **lead);

#endif
