/* What was evaluated, on what and by which metric: the opening of a paper's methods. */
#ifndef ASSAY_COMMANDS_SHARED_STUDY_REPORT_H
#define ASSAY_COMMANDS_SHARED_STUDY_REPORT_H

#include "data/results.h"
#include "report/report.h"

struct Experiment;

/* Each comes after the analyses, whose metric and design it reads from the report. */
void describe_results(Arena *arena, const Results *results, Report *report);
void describe_experiment(Arena *arena, const struct Experiment *experiment, Report *report);

#endif
