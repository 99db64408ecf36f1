/* What a request holds between being set up and being executed. */
#ifndef ASSAY_API_REQUEST_H
#define ASSAY_API_REQUEST_H

#include "commands/command.h"

/* A file that the caller will write once the request is done. */
typedef struct Destination {
    const char *option;
    const char *path;
    const struct Destination *next;
} Destination;

typedef struct GivenOption {
    const Flag *flag;
    const char *value;
} GivenOption;

struct assay_request {
    Arena arena;
    const Command *command;
    FlagList flags;
    void *settings;
    CommonOptions common;
    GivenOption *options;
    size_t option_count;
    size_t option_capacity;
    Arguments arguments;
    size_t input_capacity;
    size_t learner_capacity;
    size_t named_learner_count;
    size_t metric_capacity;
    size_t most_kept_bytes; /* of predictions; 0 to keep none */
    const StandIn *stand_ins;
    const Destination *destinations;
    assay_progress_callback on_progress;
    void *progress_user;
    assay_warning_callback on_warning;
    void *warning_user;
};

/* NULL unless the flag is one of the command's that name a file, and is given. */
const char *request_named_file(const assay_request *request, const Flag *flag);

#endif
