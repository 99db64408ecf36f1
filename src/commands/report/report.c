/* A page with a section for each analysis. */
#include "commands/report/report.h"

static const struct {
    const char *key;
    const char *heading;
    const char *noun;
} names[ANALYSIS_COUNT] = {
    [SCORE] = {"score", "How good is each model?", "scoring"},
    [COMPARISON] = {"comparison", "Which differences are real?", "comparison"},
    [CEILING] = {"ceiling", "Can this benchmark tell the best models apart?", "ceiling check"},
    [ROC] = {"roc", "Which model and threshold suit the costs?", "ROC analysis"},
};

Section page_open_section(Report *report, Analysis analysis) {
    return section_open(report, names[analysis].key, names[analysis].heading);
}

void page_finish(const PagePart parts[ANALYSIS_COUNT], Report *report) {
    for (size_t analysis = 0; analysis < ANALYSIS_COUNT; analysis++) {
        if (parts[analysis].obstacle == NULL) {
            section_lead_report(&parts[analysis].section, parts[analysis].leading_answers);
        }
    }
    for (size_t analysis = ANALYSIS_COUNT; analysis-- > 0;) {
        if (parts[analysis].obstacle == NULL) {
            section_place_answers(&parts[analysis].section, parts[analysis].leading_answers);
        }
    }
    Value *list = put_list(report_root(report), "left_out");
    for (size_t analysis = 0, count = 0; analysis < ANALYSIS_COUNT; analysis++) {
        const char *obstacle = parts[analysis].obstacle;
        if (obstacle == NULL) {
            continue;
        }
        if (count++ == 0) {
            report_heading(report, "What is left out");
        }
        Value *item = put_object(list, NULL);
        put_text(item, "analysis", names[analysis].key);
        put_text(item, "reason", obstacle);
        report_paragraph(report, "There is no %s: %s.", names[analysis].noun, obstacle);
    }
}
