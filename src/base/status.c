/* Error messages. */
#include "base/status.h"

#include <stdio.h>
#include <string.h>

#include "base/option_marks.h"
#include "base/text.h"

void error_set(Error *error, Status status, const char *format, ...) {
    /* An argument may be the old message. The rest of the room is for marks. */
    char message[2 * sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    options_cut(message, sizeof error->message - 1);
    text_make_printable(message); /* it quotes users' text, and may be cut in mid-character */
    *error = (Error){.status = status};
    memcpy(error->message, message, strlen(message) + 1);
}

/* A caller gets no marks, yet may ask for another spelling. So the room that the marks took, after
 * the message's NUL, keeps where they were, and reserved[0] how many options there are. */
typedef struct OptionPlace {
    uint16_t start;
    uint16_t end;
} OptionPlace;

enum { MAX_OPTIONS = sizeof((Error *)NULL)->message / MARK_BYTES / 2 };

static void hide_marks(Error *error) {
    OptionPlace places[MAX_OPTIONS];
    size_t count = 0;
    const char *end = error->message;
    for (const char *option = NULL; (option = option_find(end, &end)) != NULL && *end != '\0';) {
        const size_t start = (size_t)(option - error->message) - (2 * count + 1) * MARK_BYTES;
        places[count++] =
            (OptionPlace){(uint16_t)start, (uint16_t)(start + (size_t)(end - option))};
    }
    options_unmark(error->message);
    memcpy(strchr(error->message, '\0') + 1, places, count * sizeof *places);
    error->reserved[0] = count;
}

static const char *restore_marks(Arena *arena, const Error *error) {
    const char *message = error->message;
    const size_t length = strnlen(message, sizeof error->message);
    Buffer marked = {.arena = arena};
    size_t done = 0;
    for (size_t i = 0; i < error->reserved[0]; i++) {
        const size_t offset = length + 1 + i * sizeof(OptionPlace);
        OptionPlace place;
        if (offset + sizeof place > sizeof error->message) {
            return NULL;
        }
        memcpy(&place, message + offset, sizeof place);
        if (place.start < done || place.end < place.start || place.end > length) {
            return NULL; /* the caller has rewritten the message */
        }
        buffer_format(&marked, "%.*s" MARK_OPENING "%.*s" MARK_CLOSING, (int)(place.start - done),
                      message + done, place.end - place.start, message + place.start);
        done = place.end;
    }
    buffer_add_bytes(&marked, message + done, length - done);
    return marked.out_of_memory ? NULL : buffer_text(&marked);
}

void assay_error_spell(assay_error *error, assay_spelling spelling) {
    if (error == NULL || error->reserved[0] == 0 || spelling == ASSAY_SPELLING_SHELL) {
        return;
    }
    Arena arena = {0};
    const char *spelt = options_spell(&arena, restore_marks(&arena, error), spelling);
    if (spelt != NULL) {
        const assay_cause cause = error->cause;
        error_set(error, error->status, "%s", spelt);
        error->cause = cause;
    }
    arena_free(&arena);
}

Status error_deliver(Status status, Error *error, assay_error *destination) {
    if (status != ASSAY_OK && error->status == ASSAY_OUT_OF_MEMORY) {
        status = ASSAY_OUT_OF_MEMORY; /* a refused allocation caused whatever else failed */
    }
    if (status == ASSAY_OUT_OF_MEMORY) {
        error_set(error, status, "out of memory; use less data or fewer threads");
    } else if (status == ASSAY_CANCELLED) {
        error_set(error, status, "cancelled");
    } else if (status == ASSAY_OK) {
        *error = (Error){0};
    }
    hide_marks(error);
    error->status = status;
    if (destination != NULL && destination != error) {
        *destination = *error;
    }
    return status;
}
