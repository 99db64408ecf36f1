/* Error messages. */
#include "base/status.h"

#include <stdio.h>
#include <string.h>

#include "base/option_marks.h"
#include "base/text.h"

void error_set(Error *error, Status status, const char *format, ...) {
    /* An argument may be the old message. */
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_make_printable(message); /* it quotes users' text, and may be cut in mid-character */
    memcpy(error->message, message, strlen(message) + 1);
    error->status = status;
}

Status error_deliver(Status status, Error *error, assay_error *destination) {
    if (status != ASSAY_OK && error->status == ASSAY_OUT_OF_MEMORY) {
        status = ASSAY_OUT_OF_MEMORY; /* see context_close */
    }
    if (status == ASSAY_OUT_OF_MEMORY) {
        error_set(error, status, "out of memory; use less data or fewer threads");
    } else if (status == ASSAY_CANCELLED) {
        error_set(error, status, "cancelled");
    } else if (status == ASSAY_OK) {
        error->message[0] = '\0';
    }
    options_unmark(error->message);
    error->status = status;
    if (destination != NULL && destination != error) {
        *destination = *error;
    }
    return status;
}
