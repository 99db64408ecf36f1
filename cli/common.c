/* Small helpers that the command's files share. */
#include "cli.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The length of the character at `text`, or 0 if a terminal might act on it: a C0 or C1 control, a
 * mark that breaks lines or reverses text, or a byte that is not UTF-8. */
static size_t printable_length(const unsigned char *text) {
    if (text[0] < 0x80) {
        return text[0] >= ' ' && text[0] != 0x7F;
    }
    const size_t length = text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : 2;
    unsigned character = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0U) != 0x80) {
            return 0;
        }
        character = character << 6U | (text[i] & 0x3FU);
    }
    const bool is_control = character < 0xA0 || (character >= 0x2028 && character <= 0x202E) ||
                            (character >= 0x2066 && character <= 0x2069);
    return text[0] < 0xC2 || is_control ? 0 : length;
}

static void keep_printable(char *text) {
    while (*text != '\0') {
        const size_t length = printable_length((const unsigned char *)text);
        if (length == 0) {
            *text++ = '?';
        }
        text += length;
    }
}

assay_status fail(assay_error *error, assay_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    keep_printable(error->message); /* the user's words may be in it */
    error->status = status;
    return status;
}

static assay_status execute_list(assay_request *request, const char *topic, const char *name,
                                 assay_report **report, assay_error *error) {
    if (topic != NULL) {
        TRY(assay_request_add_argument(request, topic, error));
    }
    if (name != NULL) {
        TRY(assay_request_add_argument(request, name, error));
    }
    return assay_request_execute(request, report, error);
}

assay_status fetch_list(const char *topic, const char *name, assay_report **report,
                        assay_error *error) {
    assay_request *request = NULL;
    TRY(assay_request_new("list", &request, error));
    const assay_status status = execute_list(request, topic, name, report, error);
    assay_request_free(request);
    return status;
}

const char *text_at(const assay_value *value, const char *path) {
    const char *text = assay_value_text(assay_value_find(value, path));
    return text != NULL ? text : "";
}

const assay_value *described_command(const Invocation *invocation) {
    return assay_value_find(assay_report_root(invocation->description), "commands.0");
}

bool is_terminal(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && (kind == NULL || strcmp(kind, "dumb") != 0);
}
