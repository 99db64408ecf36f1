/* Quoting CSV's fields, and keeping them from being formulas. */
#include "base/csv_field.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

/* A spreadsheet runs a cell that starts with one of these, unless it is a number such as -1. Text
 * that already looks guarded is guarded again, so that a reader can take off exactly one. */
static bool needs_formula_guard(const char *text) {
    const char *first = text + strspn(text, "'");
    double number = 0;
    return *first != '\0' && strchr("=+-@\t\r", *first) != NULL &&
           !number_parse(text, strlen(text), &number);
}

static void add_csv_field(Buffer *buffer, const char *text, bool is_guarded) {
    const size_t length = strlen(text);
    const bool is_padded = length > 0 && (text[0] == ' ' || text[length - 1] == ' ');
    const bool is_quoted = is_padded || strpbrk(text, ",;|\t\"\r\n") != NULL;
    buffer_add_repeated(buffer, '"', is_quoted);
    buffer_add_repeated(buffer, '\'', is_guarded);
    for (const char *quote = strchr(text, '"'); quote != NULL; quote = strchr(text, '"')) {
        buffer_add_bytes(buffer, text, (size_t)(quote - text));
        buffer_add(buffer, "\"\"");
        text = quote + 1;
    }
    buffer_add(buffer, text);
    buffer_add_repeated(buffer, '"', is_quoted);
}

void buffer_add_csv_field(Buffer *buffer, const char *text) {
    add_csv_field(buffer, text, needs_formula_guard(text));
}

void buffer_add_exact_csv_field(Buffer *buffer, const char *text) {
    add_csv_field(buffer, text, false);
}

void csv_next_text(Buffer *line, const char *text) {
    buffer_add(line, ",");
    buffer_add_csv_field(line, text);
}

void csv_next_number(Buffer *line, double value) {
    buffer_add(line, ",");
    if (isfinite(value)) {
        buffer_add_number(line, value);
    }
}
