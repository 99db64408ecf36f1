/* The plain scanner of fields, which handles every dialect and quirk. */
#include "formats/delimited/scanner.h"

#include <string.h>

static const char *skip_padding(Dialect dialect, const char *at, const char *end) {
    while (at < end && is_blank(*at) && (*at != '\t' || dialect.delimiter != '\t')) {
        at++;
    }
    return at;
}

/* `at` is the delimiter, gap or line end that follows a field. */
static FieldEnd leave_field(Dialect dialect, Cursor *cursor, const char *at) {
    const char *end = cursor->end;
    if (at < end && !is_line_end(*at)) {
        const bool may_close_row = dialect.delimiter == ' ' || dialect.is_markdown;
        at = may_close_row ? skip_padding(dialect, at + 1, end) : at + 1;
        if (!may_close_row || (at < end && !is_line_end(*at))) {
            cursor->at = at;
            return FIELD_MORE;
        }
    }
    cursor->at = at;
    skip_line(cursor);
    return FIELD_LAST;
}

static bool ends_field(Dialect dialect, const char *at, const char *end) {
    if (at == end || is_line_end(*at)) {
        return true;
    }
    if (dialect.delimiter != ' ') {
        return *at == dialect.delimiter;
    }
    return *at == '\t' ||
           (*at == ' ' && (!dialect.has_wide_gaps || (at + 1 < end && is_blank(at[1]))));
}

/* Markdown's emphasis, as in **85.9**, is no part of a value. */
static Field without_emphasis(Field field) {
    while (field.length > 2 && field.text[0] == field.text[field.length - 1] &&
           (field.text[0] == '*' || field.text[0] == '`')) {
        field.text++;
        field.length -= 2;
    }
    return field;
}

static FieldEnd scan_bare(Dialect dialect, Cursor *cursor, const char *start, Field *field) {
    const char *at = start;
    while (!ends_field(dialect, at, cursor->end)) {
        if (dialect.is_markdown && at[0] == '\\' && at + 1 < cursor->end && at[1] == '|') {
            field->has_escapes = true;
            at++;
        }
        at++;
    }
    field->text = start;
    field->length = (size_t)(at - start);
    *field = field_trimmed(*field);
    if (dialect.is_markdown) {
        *field = without_emphasis(*field);
    }
    return leave_field(dialect, cursor, at);
}

static const char *find_closing_quote(const char *at, const char *end, bool *has_escapes) {
    while ((at = memchr(at, '"', (size_t)(end - at))) != NULL && at + 1 < end && at[1] == '"') {
        *has_escapes = true;
        at += 2;
    }
    return at;
}

FieldEnd scan_field(Dialect dialect, Cursor *cursor, Field *field) {
    const char *end = cursor->end;
    const char *start = skip_padding(dialect, cursor->at, end);
    *field = (Field){.text = start};
    if (start == end || *start != '"' || dialect.is_markdown) {
        return scan_bare(dialect, cursor, start, field);
    }
    bool has_escapes = false;
    const char *closing = find_closing_quote(start + 1, end, &has_escapes);
    if (closing == NULL) {
        return FIELD_UNCLOSED;
    }
    size_t lines = 0;
    for (const char *at = start + 1; at < closing; at++) {
        lines += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
    }
    const char *after = closing + 1;
    if (dialect.delimiter != ' ' || after == end || !is_blank(*after)) {
        after = skip_padding(dialect, after, end);
        if (!ends_field(dialect, after, end)) {
            field->has_stray_quote = true;
            return lines == 0 ? scan_bare(dialect, cursor, start, field) : FIELD_UNCLOSED;
        }
    }
    *field = field_trimmed((Field){.text = start + 1,
                                   .length = (size_t)(closing - start - 1),
                                   .is_quoted = true,
                                   .has_escapes = has_escapes});
    cursor->line += lines;
    return leave_field(dialect, cursor, after);
}

static bool is_empty_row(Dialect dialect, Cursor *cursor) {
    Field field;
    FieldEnd ending = FIELD_MORE;
    while (ending == FIELD_MORE) {
        ending = scan_field(dialect, cursor, &field);
        if (field.length > 0 || ending == FIELD_UNCLOSED) {
            return false;
        }
    }
    return true;
}

bool next_row(Dialect dialect, Cursor *cursor, const char *stop) {
    while (cursor->at < stop) {
        Cursor ahead = *cursor;
        if (!is_empty_row(dialect, &ahead)) {
            if (dialect.is_markdown) {
                cursor->at = skip_padding(dialect, cursor->at, cursor->end);
                cursor->at += *cursor->at == '|';
            }
            return true;
        }
        *cursor = ahead;
    }
    return false;
}

static bool is_guarded_formula(Field field) {
    size_t guards = 0;
    while (guards < field.length && field.text[guards] == '\'') {
        guards++;
    }
    return guards > 0 && guards < field.length && strchr("=+-@\t\r", field.text[guards]) != NULL;
}

Status field_unescape(Dialect dialect, Field *field, Buffer *scratch) {
    if (is_guarded_formula(*field)) {
        field->text++;
        field->length--;
    }
    if (!field->has_escapes) {
        return ASSAY_OK;
    }
    const char *escape = dialect.is_markdown ? "\\|" : "\"\"";
    scratch->length = 0;
    for (size_t i = 0; i < field->length; i++) {
        i += i + 1 < field->length && memcmp(field->text + i, escape, 2) == 0;
        buffer_add_bytes(scratch, field->text + i, 1);
    }
    field->length = scratch->length;
    return buffer_finish(scratch, &field->text);
}
