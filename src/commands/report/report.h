/* A page with a section for each analysis. */
#ifndef ASSAY_COMMANDS_REPORT_REPORT_H
#define ASSAY_COMMANDS_REPORT_REPORT_H

#include "report/section.h"

typedef enum Analysis { SCORE, COMPARISON, CEILING, ROC, ANALYSIS_COUNT } Analysis;

typedef struct PagePart {
    Section section;
    const char *obstacle;   /* why the analysis is left out; else NULL */
    size_t leading_answers; /* how many of its answers open the page */
} PagePart;

Section page_open_section(Report *report, Analysis analysis);

/* Shares out the answers of the closed sections, and says under `left_out` why any is missing. */
void page_finish(const PagePart parts[ANALYSIS_COUNT], Report *report);

#endif
