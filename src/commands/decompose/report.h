/* The report of a bias and variance study. */
#ifndef ASSAY_COMMANDS_DECOMPOSE_REPORT_H
#define ASSAY_COMMANDS_DECOMPOSE_REPORT_H

#include "commands/decompose/compute.h"
#include "report/report.h"

MUST_USE Status report_decompositions(Context *context, const Decompositions *results,
                                      Report *report);

/* The parts of one family's loss against its parameter. */
MUST_USE Status draw_sweep(Context *context, const ModelDecomposition *results, size_t count,
                           const ModelDecomposition *best, const char *parameter, Report *report);

/* The parts of each result's loss. */
MUST_USE Status draw_decompositions(Context *context, const Decompositions *results,
                                    Report *report);

#endif
