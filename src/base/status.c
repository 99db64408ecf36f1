/* Error messages. */
#include "base/status.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* Messages quote users' text, which may hold anything, and may be cut in mid-character. */
static void keep_printable(char *message) {
    const size_t length = strlen(message);
    size_t kept = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character = 0;
        const size_t size = utf8_decode(message + at, length - at, &character);
        if (size == 0 || is_control_character(character)) {
            message[kept++] = character == '\n' || character == '\t' ? ' ' : '?';
        } else {
            memmove(message + kept, message + at, size);
            kept += size;
        }
        at += size == 0 ? 1 : size;
    }
    message[kept] = '\0';
}

void error_set(Error *error, Status status, const char *format, ...) {
    /* An argument may be the old message. */
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    keep_printable(message);
    memcpy(error->message, message, strlen(message) + 1);
    error->status = status;
}

void error_prefix(Error *error, const char *format, ...) {
    char prefix[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    error_set(error, error->status, "%s: %s", prefix, error->message);
}

Status error_deliver(Status status, Error *error, assay_error *destination) {
    if (status == ASSAY_OUT_OF_MEMORY) {
        error_set(error, status, "out of memory; use less data or fewer threads");
    } else if (status == ASSAY_CANCELLED) {
        error_set(error, status, "cancelled");
    } else if (status == ASSAY_OK) {
        error->message[0] = '\0';
    }
    error->status = status;
    if (destination != NULL && destination != error) {
        *destination = *error;
    }
    return status;
}
