/* Sections of a report that holds several analyses. */
#include "report/section.h"

#include "report/tree.h"
#include <string.h>

Section section_open(Report *report, const char *key, const char *heading) {
    Section section = {.report = report,
                       .key = key,
                       .root = put_object(report->root, key),
                       .outer_root = report->root,
                       .outer_answer = report->answer,
                       .block_count = report->block_count,
                       .method_count = report->methods.count};
    section.answer = put_list(section.root, "answer");
    report->root = section.root;
    report->answer = section.answer;
    report_heading(report, "%s", heading);
    return section;
}

void section_close(const Section *section) {
    section->report->root = section->outer_root;
    section->report->answer = section->outer_answer;
}

void section_discard(const Section *section) {
    Report *report = section->report;
    report->block_count = section->block_count;
    report->methods.count = section->method_count;
    if (section->root != NULL) {
        ((Container *)report->root)->count--;
    }
    put_text(report->root, section->key, NULL);
}

static const char *answer_at(const Section *section, size_t index) {
    return assay_value_text(assay_value_at(section->answer, index));
}

static bool is_among(const Value *texts, const char *text) {
    for (size_t index = 0; index < assay_value_count(texts); index++) {
        if (text_equal(assay_value_text(assay_value_at(texts, index)), text)) {
            return true;
        }
    }
    return false;
}

void section_lead_report(const Section *section, size_t count) {
    Value *opening = section->report->answer;
    for (size_t index = 0; index < count && index < assay_value_count(section->answer); index++) {
        if (section->report->out_of_memory) {
            return; /* a sentence may be missing */
        }
        if (!is_among(opening, answer_at(section, index))) {
            put_text(opening, NULL, report_marked(section->report, answer_at(section, index)));
        }
    }
}

void section_place_answers(const Section *section, size_t count) {
    Report *report = section->report;
    size_t place = section->block_count + 1; /* after the heading */
    for (size_t index = count; index < assay_value_count(section->answer); index++) {
        if (report->out_of_memory || is_among(report->answer, answer_at(section, index))) {
            continue;
        }
        report_paragraph(report, "%s", report_marked(report, answer_at(section, index)));
        if (report->out_of_memory) {
            return;
        }
        Block *blocks = report->blocks;
        const size_t last = report->block_count - 1;
        const Block paragraph = blocks[last];
        memmove(blocks + place + 1, blocks + place, (last - place) * sizeof *blocks);
        blocks[place++] = paragraph;
    }
}

static size_t section_end(const Section *section) {
    const Report *report = section->report;
    size_t end = section->block_count + 1;
    while (end < report->block_count && report->blocks[end].kind != BLOCK_HEADING) {
        end++;
    }
    return end;
}

void section_fold(const Section *section) {
    for (size_t i = section->block_count + 1, end = section_end(section); i < end; i++) {
        section->report->blocks[i].is_detail = true;
    }
}

const Figure *section_first_figure(const Section *section) {
    const Report *report = section->report;
    for (size_t i = section->block_count + 1, end = section_end(section); i < end; i++) {
        if (report->blocks[i].figure != NULL) {
            return report->blocks[i].figure;
        }
    }
    return NULL;
}

void report_lead_with(Report *report, const Figure *figure) {
    for (size_t i = 0; figure != NULL && i < report->block_count; i++) {
        const Block block = report->blocks[i];
        if (block.figure == figure) {
            memmove(report->blocks + 1, report->blocks, i * sizeof block);
            report->blocks[0] = block;
            return;
        }
    }
}

bool report_in_section(const Report *report) {
    return report->root != NULL && ((const Container *)report->root)->parent != NULL;
}
