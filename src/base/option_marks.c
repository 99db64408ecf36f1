/* Spelling the options that a message marks. */
#include "base/option_marks.h"

#include <string.h>

static const char OPENING[] = "⟦";
static const char CLOSING[] = "⟧";

enum { MARK_BYTES = sizeof OPENING - 1 };

/* The same brackets round anything else are a user's text. */
void options_unmark(char *text) {
    for (char *at = strstr(text, OPENING); at != NULL; at = strstr(at + 1, OPENING)) {
        const char *option = at + MARK_BYTES;
        if (*option != '-' && *option != '`') {
            continue;
        }
        char *end = strstr(option, CLOSING);
        if (end != NULL) {
            memmove(end, end + MARK_BYTES, strlen(end + MARK_BYTES) + 1);
        }
        memmove(at, option, strlen(option) + 1);
    }
}
