/* Small helpers that the command's files share. */
#include "cli.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

assay_status fail(assay_error *error, assay_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    /* The user's words may be in it, and it must stay one harmless line. */
    for (unsigned char *at = (unsigned char *)error->message; *at != '\0'; at++) {
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0) {
            at[0] = at[1] = '?';
        } else if (*at < ' ' || *at == 0x7F) {
            *at = '?';
        }
    }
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

bool is_terminal(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && (kind == NULL || strcmp(kind, "dumb") != 0);
}
