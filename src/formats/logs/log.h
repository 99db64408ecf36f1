/* One model's run on one task, as each kind of log gives it. */
#ifndef ASSAY_FORMATS_LOGS_LOG_H
#define ASSAY_FORMATS_LOGS_LOG_H

#include "base/dictionary.h"
#include "formats/json.h"
#include "formats/logs/logs.h"
#include "io/path.h"
#include "io/source.h"

/* One answer to one item. */
typedef struct Answer {
    const char *item;
    const char *repeat;
    const char *cluster;  /* NULL if it has no such field */
    uint64_t fingerprint; /* of the item's content; 0 if unknown */
    size_t first_mark;    /* its marks are consecutive */
    size_t mark_count;
} Answer;

/* What one measure gave an answer. */
typedef struct Mark {
    int32_t measure;
    double value;
} Mark;

typedef struct Measure {
    const char *fault; /* the error to give if it is chosen */
    bool lower_is_better;
} Measure;

typedef struct LogFormat LogFormat;

struct Log {
    const LogFormat *format;
    const char *path;
    const char *model;
    const char *task;       /* NULL if nothing names it */
    const char *filter;     /* one of several ways to score the same answers, or NULL */
    const char *date;       /* may be NULL */
    const char *preferred;  /* the measure that the log puts first, or NULL */
    bool has_totals_only;   /* a summary that lies among the logs */
    bool omits_failures;    /* until swebench_complete adds them */
    size_t stated_total;    /* of items; 0 if unknown */
    size_t planned_items;   /* that the run set out to answer; 0 if unknown */
    size_t planned_repeats; /* likewise; they are numbered from 1 */

    Dictionary keys; /* an answer's index is the code of its repeat and item */
    Answer *answers;
    size_t answer_capacity;
    Mark *marks;
    size_t mark_count, mark_capacity;
    Dictionary measure_names;
    Measure *measures;
    size_t measure_capacity;
};

/* A file that is being read. */
typedef struct LogFile {
    Context *context;
    const LogFormat *format;
    const Source *source;
    Logs *logs;
    JsonReader *reader; /* NULL for an archive */
    const Json *first;  /* the first value in the file, which the reader has just given */
} LogFile;

struct LogFormat {
    const char *name;
    bool (*recognises)(const LogFile *file);
    Status (*read)(LogFile *file);
    bool has_exact_fingerprints; /* if they differ, so do the items, not just their prompts */
};

extern const LogFormat inspect_archive_format;
extern const LogFormat inspect_json_format;
extern const LogFormat lm_eval_format;
extern const LogFormat lm_eval_totals_format;
extern const LogFormat swebench_lists_format;
extern const LogFormat swebench_nested_format;

/* Add the logs below a folder, or in a file's bytes. A file that is no log is left as text. */
MUST_USE Status logs_gather_folder(Context *context, const char *path, const char *encoding,
                                   Logs *logs);
MUST_USE Status logs_gather_file(Context *context, const char *encoding, Logs *logs,
                                 Source *source);

/* Gives the logs that list only some items the others, as failures. */
MUST_USE Status swebench_complete(Context *context, const Logs *logs);

/* Gives named logs an answer without marks for each that they planned and never reached, and gives
 * such answers their item's cluster. */
MUST_USE Status logs_add_unreached(Context *context, Log *const *logs, size_t count);

/* Names the tasks that no path named, and keeps two runs of one model apart. */
MUST_USE Status logs_name(Context *context, Log *const *logs, size_t count);

/* The task with its filter. NULL when memory runs out. */
MUST_USE const char *log_full_task(Arena *arena, const Log *log);

/* The name of the folder that holds a file, or of one `levels` further up; NULL if none does. */
const char *log_folder(Arena *arena, const char *path, size_t levels);

MUST_USE Status log_start(const LogFile *file, Log **log);

/* An answer's entry in `keys`. NULL when memory runs out. */
MUST_USE const char *log_key(Arena *arena, const char *item, const char *repeat);

/* Whether any measure gave the answer a score. */
bool log_is_scored(const Log *log, const Answer *answer);

/* Finds an answer or adds it. Either way it is left without marks. */
MUST_USE Status log_answer(Context *context, Log *log, const char *item, const char *repeat,
                           Answer **answer, bool *is_new);

/* As log_answer, but a second answer is an error at `place`. */
MUST_USE Status log_new_answer(const LogFile *file, Log *log, const Json *place, const char *item,
                               const char *repeat, Answer **answer);

/* Each adds a mark to the answer that was last started. What is no score fails only if its measure
 * is the chosen one. */
MUST_USE Status log_mark(Context *context, Log *log, Answer *answer, const char *measure,
                         double value);
MUST_USE Status log_mark_json(const LogFile *file, Log *log, Answer *answer, const char *measure,
                              const Json *value);

/* Takes the --cluster field from the record's `details`, or else from the record itself. */
MUST_USE Status log_cluster(const LogFile *file, const Json *record, const Json *details,
                            Answer *answer);

/* Whether --value, which may list several names, gives this one. */
bool log_value_names(const char *value, const char *name);

/* Refuses a file that goes on after its first value. */
MUST_USE Status log_check_end(const LogFile *file);

#endif
