/* What the parts of an ROC analysis share. */
#ifndef ASSAY_COMMANDS_ROC_COMPUTE_H
#define ASSAY_COMMANDS_ROC_COMPUTE_H

#include "commands/roc/report.h"
#include "infer/operating_point.h"

typedef struct RocFindings {
    Choice choice;
    Stability stability;
    Mix mix;
    const char *positive;          /* NULL for points alone */
    const char *prevalence_source; /* "given", "data" or "assumed" */
} RocFindings;

const char *roc_model_name(const RocFindings *findings, int32_t model);

/* The share of resamples that chose a model; NaN if there were none. */
double roc_win_share(const RocFindings *findings, int32_t model);

/* Few digits, but enough to give the same point. */
NumberText roc_threshold_text(const RocPoint *point);

/* "svm at threshold 0.4". */
void roc_name_point(const RocFindings *findings, const RocPoint *point, Buffer *text);

/* That of the rows; for a given point, that at the prevalence in use. NaN if nothing is flagged. */
double roc_precision(const RocFindings *findings, const RocPoint *point);

typedef struct CostPoint {
    double probability_cost;
    double normalized_cost;
} CostPoint;

/* The cost curve of Drummond and Holte (2006) has a corner for each edge of a hull: the one that
 * ends at `corner`, from 0 to the hull's count. */
CostPoint roc_cost_point(const PointList *hull, size_t corner);

/* The models' numbers, by how good each one's best point is. */
MUST_USE Status roc_rank_models(Arena *arena, const Choice *choice, int32_t **order);

void roc_put_keys(const RocFindings *findings, Report *report, Value *into);
MUST_USE Status roc_answer(Context *context, const RocFindings *findings, Report *report);
MUST_USE Status roc_figures(Context *context, const RocFindings *findings, Report *report);
MUST_USE Status roc_evidence(Context *context, const RocFindings *findings, Report *report);

#endif
