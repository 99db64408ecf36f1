/* The list that holds a log's transcripts, where all the log is one JSON value. simdjson would
 * index all of that at once. But a string cannot hold a line break, so in indented JSON an element
 * ends at the next brace with its own indent, and each can be parsed alone. */
#ifndef ASSAY_FORMATS_LOGS_LONG_LIST_H
#define ASSAY_FORMATS_LOGS_LONG_LIST_H

#include "formats/json.h"

typedef struct LongList {
    const Source *whole;
    Source outline;    /* the whole, with only the first element in the list */
    const char **ends; /* of each element, in the whole */
    size_t count;      /* 0 if there is no such list */
} LongList;

/* `opening` is the list's first line, with its indent and between line breaks. */
MUST_USE Status long_list_find(Context *context, const Source *source, const char *opening,
                               LongList *list);

/* Visits the elements of `parsed`, and then those that an outline leaves out. */
MUST_USE Status long_list_visit(Context *context, const LongList *list, const Json *parsed,
                                Status (*visit)(void *state, const Json *element), void *state);

#endif
