/* For the reader of a harness's files: a Log while it is being read, with all of its measures. The
 * reader says what the file states; choosing a measure and checking its total are done for it. */
#ifndef ASSAY_FORMATS_LOGS_DRAFT_H
#define ASSAY_FORMATS_LOGS_DRAFT_H

#include "formats/json.h"
#include "formats/logs/corpus.h"
#include "formats/logs/log.h"
#include "formats/logs/long_list.h"
#include "io/path.h"

typedef struct Measure {
    const char *name;
    Aggregation aggregation;
    const char *metric; /* the harness's name for how it aggregates; may be NULL */
    const char *label;  /* see Log */
    double stated;      /* its total; NaN if the log states none */
    double stated_error;
    bool states_direction;
    bool lower_is_better;
    bool is_share;       /* it runs from 0 to 1, whatever its name */
    bool is_price;       /* never the default */
    bool skips_unscored; /* it does not apply to an item that it gives no score */
    const char *fault;   /* the error to give if it is chosen */
} Measure;

/* An answer before its measure is chosen. */
typedef struct DraftAnswer {
    Item item;
    int32_t repeat;
    int32_t later_repeats; /* of a first answer, as draft_next_answer counts them */
    bool is_void;          /* it counts, but was declared invalid */
    size_t first_mark;     /* any before it are of an answer that it replaced */
} DraftAnswer;

/* What one measure gave an answer. */
typedef struct Mark {
    int32_t answer;
    int32_t measure;
    Terms terms;
} Mark;

/* By code: 1 more than the index of its answer, or 0 if it has none. */
typedef struct AnswerPlaces {
    int32_t *places;
    size_t capacity;
} AnswerPlaces;

typedef struct Draft {
    Log log;
    Context *context; /* whose arena lasts only as long as the file is read */
    const LogOptions *options;
    const char *preferred; /* the measure that the log puts first, or NULL */
    const Measure *chosen; /* set by draft_choose */
    bool is_settled;
    Buffer settings;
    Buffer task_args;

    Dictionary item_names;
    Dictionary later_runs; /* an item's code and a repeat other than 0 */
    AnswerPlaces of_items; /* for repeat 0, by the item's code */
    AnswerPlaces of_later_runs;
    size_t answer_count;
    DraftAnswer *answers;
    size_t answer_capacity;
    Mark *marks;
    size_t mark_count, mark_capacity;
    Dictionary measure_names;
    Measure *measures;
    size_t measure_capacity;
} Draft;

typedef struct LogFormat LogFormat;

/* A file that is being read. */
typedef struct LogFile {
    Context *context;
    const LogFormat *format;
    const Source *source;
    Logs *logs;
    const char *folder; /* absolute */
    const char *origin; /* NULL unless it was found below a folder, which this is */
    JsonReader *reader; /* NULL for a binary file */
    const Json *first;  /* the first value in the file, which the reader has just given */
    LongList long_list; /* if it has elements, the source is its outline */
    Draft **drafts;
    size_t draft_count, draft_capacity;
} LogFile;

/* One kind of file that a harness writes. Each is a row in catalog.c. */
struct LogFormat {
    const Harness *harness;
    bool is_binary;
    bool (*recognises)(const LogFile *file);
    Status (*read)(LogFile *file);
    const char *long_list; /* the opening of one that `read` visits (long_list.h), or NULL */
};

extern const LogFormat helm_instances_format;
extern const LogFormat helm_totals_format;
extern const LogFormat inspect_archive_format;
extern const LogFormat inspect_eval_set_format;
extern const LogFormat inspect_json_format;
extern const LogFormat lighteval_details_format;
extern const LogFormat lighteval_totals_format;
extern const LogFormat lm_eval_samples_format;
extern const LogFormat lm_eval_totals_format;
extern const LogFormat mteb_format;
extern const LogFormat promptfoo_format;
extern const LogFormat swebench_lists_format;
extern const LogFormat swebench_nested_format;
extern const LogFormat terminal_bench_format;

/* Adds a Log to the file's, with the file's stem as its model. */
MUST_USE Status draft_start(LogFile *file, Draft **draft);

/* Finds an answer or adds it. Repeats count from 0. The pointer lasts until the next is added. */
MUST_USE Status draft_answer(Draft *draft, Field item, int32_t repeat, DraftAnswer **answer,
                             bool *is_new);

/* As draft_answer, but a second answer is an error at `place`. */
MUST_USE Status draft_new_answer(Draft *draft, const Json *place, Field item, int32_t repeat,
                                 DraftAnswer **answer);

/* Adds an answer as the item's next repeat. */
MUST_USE Status draft_next_answer(Draft *draft, Field item, DraftAnswer **answer);

/* Finds a measure or adds it. The pointer lasts until the next is added. */
MUST_USE Status draft_measure(Draft *draft, Field name, Measure **measure);

MUST_USE Status draft_mark(Draft *draft, const DraftAnswer *answer, const Measure *measure,
                           Terms terms);

/* A number, a truth value or a grade. Anything else fails only if its measure is the chosen one. */
MUST_USE Status draft_mark_json(Draft *draft, const DraftAnswer *answer, Field measure,
                                const Json *value);

/* What an answer cost. Each is NaN if it is unknown. */
typedef struct Usage {
    double cost, input_tokens, output_tokens, tokens, seconds;
} Usage;

/* Whether any option could ask for it. */
bool draft_wants_usage(const Draft *draft);
MUST_USE Status draft_mark_usage(Draft *draft, const DraftAnswer *answer, Usage usage);

/* Takes the fields of --cluster and --by from the record's `details`, or else from the record. */
void draft_take_fields(const Draft *draft, const Json *record, const Json *details,
                       DraftAnswer *answer);

/* Adds KEY=VALUE to a draft's `settings` or `task_args`. */
void settings_add(Buffer *settings, Field key, Field value);

/* Adds an object's members, but for those that do not change the model: seeds, devices, keys. */
void settings_add_members(Buffer *settings, const Json *object);

/* The same for JSON that is an object, or text such as "pretrained=m,revision=2". */
void settings_add_arguments(Buffer *settings, const Json *arguments);

/* A hash of JSON that does not depend on how it is indented. */
uint64_t hash_json(const Json *value, uint64_t seed);

/* Whether --value gives this name, which is then recorded as used. */
bool draft_is_named(Draft *draft, const char *name);

/* Sets `chosen` among the measures so far: that of --value, or else the preferred or the first. */
void draft_choose(Draft *draft);

/* Chooses the measure, gives the Log its answers, and holds them to the stated total. It is done
 * after `read` for any draft that is not yet settled. */
MUST_USE Status draft_settle(Draft *draft);

/* The last of those steps again, for a reader that has changed the Log's answers. */
MUST_USE Status draft_check_total(Draft *draft);

/* Reads a file as its format, and makes Logs of the drafts, which outlast its context. */
MUST_USE Status log_file_read(LogFile *file, LogList *logs);

/* Calls `use` with the first value of a JSON file in `file`'s folder, or with NULL if there is no
 * such file. */
MUST_USE Status log_file_with_sibling(const LogFile *file, const char *name,
                                      Status (*use)(Draft *draft, const Json *json), Draft *draft);

/* The Logs of a file of totals that belongs with `file`, read once for all that ask. The list is
 * empty if it is absent, or if it is damaged and the walk of a folder will tell of that. */
MUST_USE Status log_file_companion(const LogFile *file, const char *path, const LogFormat *format,
                                   LogList *totals);

/* Makes a draft one of a file of totals, which the samples of the same task will replace. */
MUST_USE Status draft_of_totals(Draft *draft);

/* Gives a draft of samples all that a Log of their totals states. */
MUST_USE Status draft_adopt(Draft *draft, const Log *totals);

/* Refuses a file that goes on after its first value. */
MUST_USE Status log_file_check_end(const LogFile *file);

static inline Field field_of(const char *text) {
    return (Field){.text = text, .length = __builtin_strlen(text)};
}

/* NaN unless the value is a finite number, with or without quotes. */
double log_number(const Json *value);

/* 0 unless the value is a count. */
size_t log_count(const Json *value);

/* A score, NaN if there is none, and infinity if it is something else. */
double log_score(const Json *value);

/* A scalar's text; NULL if it is missing, empty or no scalar, or if memory runs out. */
const char *log_text(Arena *arena, const Json *value);

/* A folder's own name, or that of one `levels` further up; NULL if there is none. */
const char *log_folder_name(Arena *arena, const char *folder, size_t levels);

/* A folder spells the slash in a model's name as two underscores. */
const char *log_model_of_folder(Arena *arena, const char *name);

/* The absolute path of the folder that holds a file; "" if it cannot be found. */
const char *log_folder_of(Arena *arena, const char *path);

/* The underscore before a date such as 2025-09-09T13-31-53.431753, or NULL. */
const char *log_find_date(const char *stem);

/* The path of a file beside this one. */
const char *log_sibling(const LogFile *file, const char *name);

/* A path without its last name. */
const char *log_parent(Arena *arena, const char *path);

#endif
