/* What `assay model` reports. */
#ifndef ASSAY_COMMANDS_MODEL_REPORT_H
#define ASSAY_COMMANDS_MODEL_REPORT_H

#include "commands/model/compute.h"
#include "report/report.h"

/* People are shown at most `lines` of one model; for 0, as many as suit the format. */
MUST_USE Status report_models(Context *context, const ModelResults *results, size_t lines,
                              Report *report);

/* Fills in a model's JSON object, and gives its list `rules`. */
MUST_USE Status put_model_result(Context *context, const ModelResult *model, const char *text,
                                 Value *result, Value **rules);

/* The model as lines that are safe for a terminal. */
MUST_USE Status model_text(Arena *arena, const ModelSummary *summary, const char **text);

/* All that a row must meet to reach the segment, bar failing the earlier rules. */
MUST_USE Status segment_conditions(Arena *arena, const ModelSummary *summary,
                                   const Segment *segment, const char **text);

/* A name from the data, with its control characters spelt out. */
void buffer_add_safe(Buffer *buffer, const char *name);

/* Each leaf or rule against its coverage. */
MUST_USE Status draw_rules(Arena *arena, const ModelResult *model, Report *report);

#endif
