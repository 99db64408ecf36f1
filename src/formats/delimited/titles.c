/* Tells the lines above a table from its first row. */
#include "formats/delimited/layout.h"

bool is_comment(const SampleRow *row) {
    return row->fields[0].length > 0 && row->fields[0].text[0] == '#';
}

/* A line that can be nothing but a title or a comment. */
static bool is_plain_title(const Sample *sample, size_t index) {
    const SampleRow *row = &sample->rows[index];
    return is_rule_line(row->start) || (row->count != sample->width && is_comment(row)) ||
           (row->count == 1 && sample->width > 1 && !row->fields[0].is_quoted);
}

static size_t most_filled(const Sample *sample) {
    size_t most = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const SampleRow *row = &sample->rows[i];
        most = row->count == sample->width && row->filled > most ? row->filled : most;
    }
    return most;
}

/* A line that is a title if a clear header follows: "Exported by:,Ann,," or "Results, May". */
static bool may_be_title(const Sample *sample, size_t index) {
    const SampleRow *row = &sample->rows[index];
    const Field first = row->fields[0];
    const size_t full = most_filled(sample);
    if (is_plain_title(sample, index) || is_comment(row)) {
        return true;
    }
    if (first.length == 0) {
        return row->filled + 1 < full;
    }
    const bool is_set_apart = index + 2 < sample->count && row[1].follows_gap &&
                              !row[2].follows_gap &&
                              header_evidence(sample, index + 1) == EVIDENCE_OF_NAMES;
    return row->filled < full || row->filled > sample->width || is_set_apart ||
           first.text[first.length - 1] == ':';
}

bool may_be_short_header(const Sample *sample, size_t index) {
    const SampleRow *row = &sample->rows[index];
    const Field first = row->fields[0];
    return row->count > 1 && row->count < sample->width && row->filled == row->count &&
           !row[1].follows_gap && !is_comment(row) && !is_rule_line(row->start) &&
           first.length > 0 && first.text[first.length - 1] != ':';
}

size_t count_title_rows(const Sample *sample) {
    size_t plain = 0;
    while (plain + 1 < sample->count && is_plain_title(sample, plain)) {
        plain++;
    }
    size_t possible = plain;
    bool are_single_cells = true;
    while (possible + 1 < sample->count && may_be_title(sample, possible)) {
        const SampleRow *row = &sample->rows[possible];
        if (row->filled > 1 && !row[1].follows_gap && row->count == sample->width &&
            header_evidence(sample, possible) == EVIDENCE_OF_NAMES &&
            header_evidence(sample, possible + 1) != EVIDENCE_OF_NAMES) {
            return possible;
        }
        are_single_cells &= row->filled == 1 || is_comment(row);
        possible++;
    }
    if (possible == plain) {
        return plain;
    }
    if (may_be_short_header(sample, possible - 1) && row_recurs_below(sample, possible)) {
        return plain;
    }
    const HeaderEvidence evidence = header_evidence(sample, possible);
    const bool stands_out = are_single_cells || sample->rows[possible].follows_gap;
    return evidence == EVIDENCE_OF_NAMES || (evidence != EVIDENCE_OF_DATA && stands_out) ? possible
                                                                                         : plain;
}
