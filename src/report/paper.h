/* A report's methods as a paper states them: one paragraph, and the works that it cites. */
#ifndef ASSAY_REPORT_PAPER_H
#define ASSAY_REPORT_PAPER_H

#include "base/text.h"
#include "report/report.h"

/* The sentences on the data, the design and the metric, which open the paragraph. */
void report_study(Report *report, const char *sentences);

typedef struct PaperMethods {
    const char *paragraph;
    TextList references; /* in full, in alphabetical order */
} PaperMethods;

/* Of a finished report. */
MUST_USE Status paper_methods(const Context *context, const Report *report, PaperMethods *methods);

#endif
