/* Finds the styles that show a number as a date or a time. */
#include "formats/xlsx/workbook.h"

#include <string.h>

enum { MAX_FORMAT_ID = 65535 };

/* The number formats that the standard builds in, with those of East Asia and Thailand. */
static const struct {
    size_t first, last;
    NumberStyle style;
} built_in[] = {{14, 17, STYLE_DATE}, {18, 21, STYLE_TIME}, {22, 22, STYLE_DATE},
                {27, 31, STYLE_DATE}, {32, 33, STYLE_TIME}, {34, 36, STYLE_DATE},
                {45, 47, STYLE_TIME}, {50, 58, STYLE_DATE}, {71, 74, STYLE_DATE},
                {75, 76, STYLE_TIME}, {77, 77, STYLE_DATE}, {78, 80, STYLE_TIME},
                {81, 81, STYLE_DATE}};

/* Passes over literal text, and over a colour or a locale in brackets; [h] is elapsed hours. */
static size_t skip_literal(Field code, size_t at) {
    const char first = code.text[at];
    if (first == '\\' || first == '_' || first == '*') {
        return at + 2;
    }
    if (first != '"' && first != '[') {
        return at;
    }
    const char *end = memchr(code.text + at + 1, first == '"' ? '"' : ']', code.length - at - 1);
    if (end == NULL) {
        return code.length;
    }
    const size_t length = (size_t)(end - code.text) - at - 1;
    const bool is_elapsed = first == '[' && length >= 1 && length <= 2 &&
                            strchr("hms", ascii_lower(code.text[at + 1])) != NULL;
    return is_elapsed ? at : at + length + 2;
}

/* An m is the month, unless there are hours or seconds and no year or day. */
static NumberStyle style_of(Field code) {
    NumberStyle style = STYLE_PLAIN;
    for (size_t at = 0; at < code.length;) {
        const size_t next = skip_literal(code, at);
        const char letter = next > at ? ' ' : ascii_lower(code.text[at]);
        if (style == STYLE_PLAIN && (letter == '0' || letter == '#')) {
            return STYLE_PLAIN;
        }
        if (letter == 'y' || letter == 'd') {
            return STYLE_DATE;
        }
        if (letter == 'h' || letter == 's' || letter == '[') {
            style = STYLE_TIME;
        } else if (letter == 'm' && style == STYLE_PLAIN) {
            style = STYLE_DATE;
        }
        at = next > at ? next : at + 1;
    }
    return style;
}

typedef struct Styles {
    Workbook *workbook;
    unsigned char *by_format; /* a NumberStyle for each id */
    bool is_in_formats;       /* and not in those of conditional formatting */
    bool is_in_cell_styles;   /* and not in the named styles that those derive from */
} Styles;

static Status start_in_styles(PartReader *reader, const Element *element) {
    Styles *styles = reader->state;
    Workbook *workbook = styles->workbook;
    const int64_t id = element_count(element, "numFmtId", MAX_FORMAT_ID);
    styles->is_in_formats |= text_equal(element->name, "numFmts");
    styles->is_in_cell_styles |= text_equal(element->name, "cellXfs");
    if (styles->is_in_formats && id >= 0) {
        styles->by_format[id] = (unsigned char)style_of(element_attribute(element, "formatCode"));
    } else if (styles->is_in_cell_styles && text_equal(element->name, "xf")) {
        RESERVE(workbook->package.context->arena, workbook->styles, workbook->style_capacity,
                workbook->style_count + 1);
        workbook->styles[workbook->style_count++] =
            id >= 0 ? (NumberStyle)styles->by_format[id] : STYLE_PLAIN;
    }
    return ASSAY_OK;
}

static Status end_in_styles(PartReader *reader, const char *name) {
    Styles *styles = reader->state;
    styles->is_in_formats &= !text_equal(name, "numFmts");
    reader->is_done = text_equal(name, "cellXfs");
    return ASSAY_OK;
}

Status workbook_read_styles(Workbook *workbook, const char *part) {
    Styles styles = {.workbook = workbook};
    NEW(workbook->package.context->arena, styles.by_format, MAX_FORMAT_ID + 1);
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        memset(styles.by_format + built_in[i].first, (int)built_in[i].style,
               built_in[i].last - built_in[i].first + 1);
    }
    PartReader reader = {.start = start_in_styles, .end = end_in_styles, .state = &styles};
    return package_read(&workbook->package, part, &reader);
}
