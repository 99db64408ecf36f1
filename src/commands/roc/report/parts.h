/* The parts of an ROC analysis's report. */
#ifndef ASSAY_COMMANDS_ROC_REPORT_PARTS_H
#define ASSAY_COMMANDS_ROC_REPORT_PARTS_H

#include "commands/roc/report.h"

/* Few digits, but enough to give the same point. */
NumberText roc_threshold_text(const RocPoint *point);

/* "svm at threshold 0.4". */
const char *roc_point_name(Arena *arena, const RocFindings *findings, const RocPoint *point);

void roc_put_keys(const RocFindings *findings, Report *report);
void roc_answer(Context *context, const RocFindings *findings, Report *report);
MUST_USE Status roc_figures(Context *context, const RocFindings *findings, Report *report);
MUST_USE Status roc_evidence(Context *context, const RocFindings *findings, Report *report);

#endif
