/* What lm-evaluation-harness's totals and samples share. */
#ifndef ASSAY_FORMATS_LOGS_LM_EVAL_H
#define ASSAY_FORMATS_LOGS_LM_EVAL_H

#include "formats/logs/draft.h"

extern const Harness lm_eval_harness;

/* --value exact_match,strict-match picks a filter too, as the harness's own keys do. Of a task's
 * drafts, which run from `first` to the file's last, it marks the others unwanted. */
void lm_eval_pick_filters(LogFile *file, size_t first);

#endif
