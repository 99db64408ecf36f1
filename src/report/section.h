/* Sections, for a report that holds several analyses. While one is open, report_root is the
 * section's own object and answers go to its own `answer`, so that an analysis tells its story as
 * it would alone. */
#ifndef ASSAY_REPORT_SECTION_H
#define ASSAY_REPORT_SECTION_H

#include "report/figure.h"

typedef struct Section {
    Report *report;
    const char *key;
    Value *root;
    Value *answer;

    /* The report as it was before. */
    Value *outer_root;
    Value *outer_answer;
    size_t block_count;
    size_t method_count;
} Section;

/* Sections do not nest. */
Section section_open(Report *report, const char *key, const char *heading);
void section_close(const Section *section);

/* Takes back all that the section just closed has told. Its key becomes null. */
void section_discard(const Section *section);

/* Once all are closed, each that was kept is given these two calls: the first in any order, and the
 * second from last to first. Its first `count` answers open the report, and the rest open the
 * section. */
void section_lead_report(const Section *section, size_t count);
void section_place_answers(const Section *section, size_t count);

/* Makes detail of all its evidence. Call it before any answers are placed. */
void section_fold(const Section *section);

/* NULL if it has none. Ask before any answers are placed. */
const Figure *section_first_figure(const Section *section);

/* Makes it the report's main figure, once all answers are placed. It may be NULL. */
void report_lead_with(Report *report, const Figure *figure);

/* Whether other analyses share the report, so that the models' own scores are shown already. */
bool report_in_section(const Report *report);

#endif
