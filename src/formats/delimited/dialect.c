/* Picks the delimiter under which a file's first rows agree best on their number of fields. */
#include "base/limits.h"
#include "formats/delimited/layout.h"

#include <string.h>

enum { MAX_SAMPLE_ROWS = 64, MIN_SAMPLE_ROWS = 8, SAMPLE_BYTES = 256 * 1024, MIN_RULE = 3 };

/* Of equals the earlier wins, since commas and spaces also occur inside values. */
static const struct {
    const char *name;
    Dialect dialect;
} candidates[] = {
    {"tab", {.delimiter = '\t'}},  {"semicolon", {.delimiter = ';'}},
    {"bar", {.delimiter = '|'}},   {"comma", {.delimiter = ','}},
    {"space", {.delimiter = ' '}}, {"space", {.delimiter = ' ', .has_wide_gaps = true}}};

static Status sample_row(Arena *arena, Dialect dialect, Cursor *cursor, SampleRow *row,
                         FieldEnd *ending) {
    size_t capacity = 0;
    do {
        RESERVE(arena, row->fields, capacity, row->count + 1);
        Field *field = &row->fields[row->count];
        *ending = scan_field(dialect, cursor, field);
        row->filled += field->length > 0;
        row->has_stray_quote |= field->has_stray_quote;
        row->count++;
    } while (*ending == FIELD_MORE && row->count <= MAX_COLUMNS);
    return ASSAY_OK;
}

static void find_width(Sample *sample) {
    for (size_t i = 0; i < sample->count; i++) {
        const size_t width = sample->rows[i].count;
        size_t agreement = 0;
        for (size_t j = i; j < sample->count && width > 1 && width != sample->width; j++) {
            agreement += sample->rows[j].count == width && !sample->rows[j].has_stray_quote;
        }
        if (agreement > sample->agreement) {
            sample->agreement = agreement;
            sample->width = width;
        }
    }
}

static const char *line_start(const char *at, const char *limit) {
    while (at > limit && !is_line_end(at[-1])) {
        at--;
    }
    return at;
}

static Status sample_rows(Arena *arena, Cursor start, Dialect dialect, Sample *sample) {
    *sample = (Sample){.dialect = dialect, .width = 1, .end = start};
    NEW(arena, sample->rows, MAX_SAMPLE_ROWS);
    Cursor cursor = start;
    FieldEnd ending = FIELD_LAST;
    while (ending == FIELD_LAST && sample->count < MAX_SAMPLE_ROWS &&
           (sample->count < MIN_SAMPLE_ROWS || cursor.at - start.at < SAMPLE_BYTES) &&
           next_row(dialect, &cursor, cursor.end)) {
        SampleRow *row = &sample->rows[sample->count++];
        *row = (SampleRow){.start = cursor, .follows_gap = cursor.line > sample->end.line};
        row->start.at = line_start(cursor.at, start.at);
        TRY(sample_row(arena, dialect, &cursor, row, &ending));
        sample->end = cursor;
    }
    find_width(sample);
    return ASSAY_OK;
}

bool is_rule_line(Cursor cursor) {
    size_t dashes = 0;
    size_t longest = 0;
    bool has_bar = false;
    for (const char *at = cursor.at; at < cursor.end && !is_line_end(*at); at++) {
        if (strchr("-=|+: \t", *at) == NULL) {
            return false;
        }
        dashes = *at == '-' || *at == '=' ? dashes + 1 : 0;
        longest = dashes > longest ? dashes : longest;
        has_bar |= *at == '|';
    }
    return longest >= (has_bar ? 1 : MIN_RULE);
}

static bool looks_like_markdown(const Sample *sample) {
    size_t framed = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const SampleRow *row = &sample->rows[i];
        if (row->count > 1 && is_rule_line(row->start) && i > 0 && row[-1].count > 1) {
            return true;
        }
        framed +=
            row->count > 2 && row->fields[0].length == 0 && row->fields[row->count - 1].length == 0;
    }
    return framed > 0 && framed == sample->count;
}

/* True if every use of the delimiter could be part of a number. */
static bool is_only_between_digits(const Sample *sample) {
    for (size_t i = 0; i < sample->count; i++) {
        const SampleRow *row = &sample->rows[i];
        for (size_t j = 1; j < row->count; j++) {
            const char *text = row->fields[j].text;
            if (row->fields[j].length == 0 || row->fields[j - 1].length == 0 ||
                !is_digit(text[0]) || !is_digit(text[-2])) {
                return false;
            }
        }
    }
    return true;
}

static bool is_better(const Sample *sample, const Sample *best) {
    if (sample->agreement <= best->agreement) {
        return false;
    }
    if (sample->dialect.delimiter != ' ' || best->dialect.delimiter == ' ') {
        return true;
    }
    /* Spaces in values must not hide the ragged rows of a file with a real delimiter. */
    return sample->agreement * 2 > sample->count &&
           (best->agreement * 2 < best->count || is_only_between_digits(best));
}

static Status parse_delimiter(Context *context, const char *text, char *delimiter) {
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (text_equal_folded(text, candidates[i].name)) {
            *delimiter = candidates[i].dialect.delimiter;
            return ASSAY_OK;
        }
    }
    text = text_equal(text, "\\t") ? "\t" : text;
    if (strlen(text) != 1 || (*text & 0x80) != 0 ||
        strchr("\"\r\n.+-eE0123456789", *text) != NULL) {
        return BAD_USAGE(context,
                         "⟦--delimiter '%s'⟧ cannot separate cells; give one character, or comma, "
                         "semicolon, tab, bar or space",
                         text);
    }
    *delimiter = *text;
    return ASSAY_OK;
}

Status sample_best_dialect(Context *context, Cursor start, const char *delimiter, Sample *sample) {
    char given = '\0';
    if (delimiter != NULL) {
        TRY(parse_delimiter(context, delimiter, &given));
    }
    const Dialect first = {.delimiter = (char)(given != '\0' ? given : ',')};
    Sample usual;
    TRY(sample_rows(context->arena, start, first, &usual));
    *sample = usual;
    sample->agreement = 0;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        const Dialect dialect = candidates[i].dialect;
        if ((given != '\0' && dialect.delimiter != given) ||
            memchr(start.at, dialect.delimiter, (size_t)(usual.end.at - start.at)) == NULL) {
            continue;
        }
        Sample tried = usual;
        if (dialect.delimiter != first.delimiter || dialect.has_wide_gaps) {
            TRY(sample_rows(context->arena, start, dialect, &tried));
        }
        if (dialect.delimiter == '|' && looks_like_markdown(&tried)) {
            return sample_rows(context->arena, start,
                               (Dialect){.delimiter = '|', .is_markdown = true}, sample);
        }
        if (is_better(&tried, sample)) {
            *sample = tried;
        }
    }
    return ASSAY_OK;
}
