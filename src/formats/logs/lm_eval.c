/* lm-evaluation-harness: MODEL/samples_TASK_DATE.jsonl, with a record for each document and filter.
 */
#include "formats/logs/log.h"

#include <string.h>

/* Any other key of a record holds a metric. */
static const char *const record_keys[] = {"doc_id",    "doc",         "filter",         "metrics",
                                          "doc_hash",  "resps",       "filtered_resps", "target",
                                          "arguments", "prompt_hash", "target_hash"};

static const char samples_prefix[] = "samples_";

typedef struct Samples {
    LogFile *file;
    size_t first;          /* the index of its first Log */
    Dictionary filters;    /* a code counts Logs from there */
    Dictionary unfiltered; /* the documents of a file that names no filters */
    size_t *sightings;     /* of each */
    size_t sighting_capacity;
} Samples;

static bool is_named_samples(const char *path) {
    return text_starts_folded(path_file_name(path), samples_prefix);
}

static bool recognises_samples(const LogFile *file) {
    const Json *record = json_starts(file->first, '[') ? json_first(file->first) : file->first;
    return json_get(record, "doc_id") != NULL &&
           (is_named_samples(file->source->path) || json_starts(json_get(record, "doc"), '{') ||
            json_starts(json_get(record, "metrics"), '[') ||
            json_starts(json_get(record, "resps"), '[') ||
            json_starts(json_get(record, "filtered_resps"), '['));
}

/* Before 0.4.7 filters had no names, but each wrote all the documents in turn. */
static Status number_filter(Samples *samples, const char *item, const char **filter) {
    Arena *arena = samples->file->context->arena;
    int32_t code = 0;
    TRY(dictionary_add(&samples->unfiltered, item, strlen(item), &code));
    RESERVE(arena, samples->sightings, samples->sighting_capacity, samples->unfiltered.count);
    return allocated(*filter = arena_format(arena, "filter %zu", ++samples->sightings[code]));
}

static Status log_of_filter(Samples *samples, const char *filter, const Json *metrics, Log **log) {
    const size_t known = samples->filters.count;
    int32_t code = 0;
    TRY(dictionary_add(&samples->filters, filter, strlen(filter), &code));
    if (samples->filters.count == known) {
        *log = samples->file->logs->items[samples->first + (size_t)code];
        return ASSAY_OK;
    }
    TRY(log_start(samples->file, log));
    (*log)->filter = text_equal(filter, "none") ? NULL : filter;
    return allocated((*log)->preferred =
                         json_text(samples->file->context->arena, json_first(metrics)));
}

static Status add_metrics(const LogFile *file, Log *log, Answer *answer, const Json *record) {
    for (const Json *member = json_first(record); member != NULL; member = member->next) {
        const Field name = json_key(member);
        size_t key = 0;
        while (key < COUNT_OF(record_keys) && !field_is(name, record_keys[key])) {
            key++;
        }
        if (key == COUNT_OF(record_keys)) {
            TRY(log_mark_json(file, log, answer, json_key_text(file->context->arena, member),
                              member));
        }
    }
    return ASSAY_OK;
}

static Status add_record(Samples *samples, const Json *record) {
    const LogFile *file = samples->file;
    Arena *arena = file->context->arena;
    const Json *id = json_get(record, "doc_id");
    const Json *named = json_get(record, "filter");
    const Json *hash = json_get(record, "doc_hash");
    if (json_is_missing(id)) {
        return BAD_INPUT(file->context, "%s, line %zu: the record has no doc_id; mend or remove it",
                         file->source->path, json_line(record));
    }
    const char *item = json_text(arena, id);
    const char *filter = json_text(arena, named);
    TRY(allocated(item));
    TRY(json_is_missing(named) ? number_filter(samples, item, &filter) : allocated(filter));
    Log *log = NULL;
    Answer *answer = NULL;
    TRY(log_of_filter(samples, filter, json_get(record, "metrics"), &log));
    TRY(log_new_answer(file, log, record, item, "1", &answer));
    if (!json_is_missing(hash)) {
        answer->fingerprint = hash_bytes(hash->text.text, hash->text.length, 0);
    }
    TRY(log_cluster(file, record, json_get(record, "doc"), answer));
    return add_metrics(file, log, answer, record);
}

/* The underscore before a date such as 2025-09-09T13-31-53.431753, or NULL. */
static const char *find_date(const char *stem) {
    static const char shape[] = "_0000-00-00T";
    for (const char *at = strchr(stem, '_'); at != NULL; at = strchr(at + 1, '_')) {
        size_t i = 0;
        while (shape[i] != '\0' && (shape[i] == '0' ? is_digit(at[i]) : at[i] == shape[i])) {
            i++;
        }
        if (shape[i] == '\0') {
            return at;
        }
    }
    return NULL;
}

static Status name_from_path(Arena *arena, Log *log) {
    const char *stem = path_stem(arena, text_equal(log->path, "standard input") ? "-" : log->path);
    TRY(allocated(log->model = stem));
    if (!is_named_samples(stem)) {
        return ASSAY_OK;
    }
    const char *task = stem + strlen(samples_prefix);
    const char *date = find_date(task);
    const char *folder = log_folder(arena, log->path, 0);
    log->model = folder != NULL ? folder : stem;
    log->date = date != NULL ? date + 1 : NULL;
    log->task = arena_copy_bytes(arena, task, date != NULL ? (size_t)(date - task) : strlen(task));
    return allocated(log->task);
}

static Status apply_totals(Arena *arena, const Json *totals, Log *log) {
    const Json *model = json_get(totals, "model_name");
    if (json_starts(model, '"') && !json_is(model, "")) {
        TRY(allocated(log->model = json_text(arena, model)));
    }
    const Json *directions = json_get(json_get(totals, "higher_is_better"), log->task);
    for (size_t i = 0; i < log->measure_names.count; i++) {
        log->measures[i].lower_is_better =
            field_is(json_unquoted(json_get(directions, log->measure_names.names[i])), "false");
    }
    return ASSAY_OK;
}

/* The run's results_DATE.json knows the model, and which way each metric is better. */
static Status name_run(Context *context, Log *log) {
    TRY(name_from_path(context->arena, log));
    if (log->date == NULL) {
        return ASSAY_OK;
    }
    const int folder_length = (int)(path_file_name(log->path) - log->path);
    const char *path =
        arena_format(context->arena, "%.*sresults_%s.json", folder_length, log->path, log->date);
    TRY(allocated(path));
    if ((path = path_find_sibling(context->arena, path, ".json")) == NULL) {
        return ASSAY_OK;
    }
    Source totals = {0};
    Status status = source_open(context, path, NULL, &totals);
    if (status == ASSAY_OK) {
        JsonReader reader;
        json_open(context, &totals, 0, &reader);
        status = json_close(&reader, apply_totals(context->arena, json_next(&reader, 1), log));
    }
    source_close(context, &totals);
    return status;
}

/* --value exact_match,strict-match picks a filter too, as the harness's own keys do. */
static void keep_named_filters(Logs *logs, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < logs->count; i++) {
        const char *filter = logs->items[i]->filter;
        if (log_value_names(logs->options.value, filter != NULL ? filter : "none")) {
            logs->items[kept++] = logs->items[i];
        }
    }
    logs->count = kept > first ? kept : logs->count;
}

static Status read_samples(LogFile *file) {
    Context *context = file->context;
    Logs *logs = file->logs;
    Samples samples = {.file = file,
                       .first = logs->count,
                       .filters = {.arena = context->arena},
                       .unfiltered = {.arena = context->arena}};
    json_rewind(file->reader);
    for (const Json *record = NULL; (record = json_next_record(file->reader, 1)) != NULL;) {
        TRY(add_record(&samples, record));
    }
    TRY(file->reader->status);
    if (samples.unfiltered.count > 0 && samples.filters.count == 1) {
        logs->items[samples.first]->filter = NULL;
    } else if (samples.unfiltered.count > 0) {
        add_note(context, NOTE_UNNAMED_FILTERS,
                 "%s repeats its documents without naming filters, as versions before 0.4.7 do. "
                 "Each pass is kept apart, numbered in the order of the task's filter_list.",
                 file->source->path);
    }
    keep_named_filters(logs, samples.first);
    for (size_t i = samples.first; i < logs->count; i++) {
        TRY(name_run(context, logs->items[i]));
    }
    return ASSAY_OK;
}

const LogFormat lm_eval_format = {.name = "lm-evaluation-harness",
                                  .recognises = recognises_samples,
                                  .read = read_samples,
                                  .has_exact_fingerprints = true};

static bool recognises_totals(const LogFile *file) {
    return json_starts(json_get(file->first, "results"), '{') &&
           (json_starts(json_get(file->first, "versions"), '{') ||
            json_starts(json_get(file->first, "configs"), '{'));
}

static Status read_totals(LogFile *file) {
    Log *log = NULL;
    TRY(log_start(file, &log));
    log->has_totals_only = true;
    return ASSAY_OK;
}

const LogFormat lm_eval_totals_format = {
    .name = "lm-evaluation-harness", .recognises = recognises_totals, .read = read_totals};
