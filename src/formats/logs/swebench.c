/* SWE-bench: a submission's results.json, the harness's report, and the leaderboard's nested file.
 */
#include "formats/logs/swebench.h"

#include "base/limits.h"
#include "base/number.h"
#include <math.h>
#include <string.h>

const char swebench_task[] = "SWE-bench";
static const char measure_name[] = "resolved";

/* A report's submitted_ids are not here, as they may lie outside the data set. */
static const char *const unresolved_keys[] = {"generated",     "no_generation", "unresolved_ids",
                                              "no_logs",       "error_ids",     "empty_patch_ids",
                                              "incomplete_ids"};

/* An id reads OWNER__REPOSITORY-NUMBER. */
static Status cluster_by_repository(Arena *arena, const LogOptions *options, Answer *answer) {
    const char *dash = strrchr(answer->item, '-');
    if (answer->cluster != NULL || dash == NULL || !log_value_names(options->cluster, "repo")) {
        return ASSAY_OK;
    }
    return allocated(answer->cluster =
                         arena_copy_bytes(arena, answer->item, (size_t)(dash - answer->item)));
}

Status swebench_add_instance(Context *context, const LogOptions *options, Log *log, const char *id,
                             double value) {
    Answer *answer = NULL;
    bool is_new = false;
    TRY(allocated(id));
    TRY(log_answer(context, log, id, "1", &answer, &is_new));
    TRY(cluster_by_repository(context->arena, options, answer));
    TRY(log_mark(context, log, answer, measure_name, value));
    return progress_poll(context);
}

static Status add_list(const LogFile *file, Log *log, const Json *list, double value) {
    for (const Json *id = json_first(list); id != NULL; id = id->next) {
        if (!json_starts(id, '"')) {
            return BAD_INPUT(file->context,
                             "%s, line %zu: an instance's id is not a string; give SWE-bench's "
                             "file as it was written",
                             log->path, json_line(id));
        }
        TRY(swebench_add_instance(file->context, &file->logs->options, log,
                                  json_text(file->context->arena, id), value));
    }
    return ASSAY_OK;
}

static bool recognises_lists(const LogFile *file) {
    static const char *const keys[] = {"resolved", "resolved_ids", "no_generation",
                                       "completed_ids"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (json_starts(json_get(file->first, keys[i]), '[')) {
            return true;
        }
    }
    return false;
}

/* A submission is laid out as NAME/results/results.json. */
static Status name_submission(Arena *arena, Log *log) {
    const char *name = path_stem(arena, log->path);
    TRY(allocated(log->model = name));
    for (size_t levels = 0;
         name != NULL && (text_equal(name, "results") || text_equal(name, "report")); levels++) {
        name = log_folder(arena, log->path, levels);
    }
    log->model = name != NULL ? name : log->model;
    return ASSAY_OK;
}

bool swebench_parse_total(Field text, size_t *total) {
    double number = 0;
    const bool is_total = text.length > 0 && number_parse(text.text, text.length, &number) &&
                          number >= 1 && number <= MAX_LISTED_ITEMS && number == floor(number);
    *total = is_total ? (size_t)number : 0;
    return is_total;
}

static void note_unjudged(Context *context, const Log *log, size_t judged) {
    if (judged < log->stated_total) {
        add_note(context, NOTE_COUNTED_AS_FAILED,
                 "%s has no verdict on %zu of its %zu instances (no patch, or an error). They "
                 "count as unresolved, as they do for SWE-bench; if the harness was at fault, run "
                 "them again.",
                 log->path, log->stated_total - judged, log->stated_total);
    }
}

static Status read_lists(LogFile *file) {
    TRY(log_check_end(file));
    const Json *report = file->first;
    const Json *total = json_get(report, "total_instances");
    const Json *resolved = json_get(report, "resolved_ids");
    resolved = json_starts(resolved, '[') ? resolved : json_get(report, "resolved");
    Log *log = NULL;
    TRY(log_start(file, &log));
    log->task = swebench_task;
    log->omits_failures = true;
    if (!json_starts(resolved, '[')) {
        return BAD_INPUT(file->context,
                         "%s: has no list of resolved ids; give SWE-bench's file as it was written",
                         log->path);
    }
    if (!json_is_missing(total) &&
        !swebench_parse_total(json_unquoted(total), &log->stated_total)) {
        return BAD_INPUT(file->context,
                         "%s: total_instances is not a whole number from 1 to %s; mend it",
                         log->path, number_count(MAX_LISTED_ITEMS).text);
    }
    for (size_t key = 0; key < COUNT_OF(unresolved_keys); key++) {
        TRY(add_list(file, log, json_get(report, unresolved_keys[key]), 0));
    }
    TRY(add_list(file, log, resolved, 1));
    note_unjudged(file->context, log,
                  json_count(resolved) + json_count(json_get(report, "unresolved_ids")));
    if (log->stated_total == 0 && json_starts(json_get(report, "generated"), '[') &&
        json_starts(json_get(report, "no_generation"), '[')) {
        log->stated_total = log->keys.count; /* between them they hold every instance */
    }
    return name_submission(file->context->arena, log);
}

const LogFormat swebench_lists_format = {
    .name = swebench_task, .recognises = recognises_lists, .read = read_lists};

static bool recognises_nested(const LogFile *file) {
    const Json *model = json_starts(file->first, '{') ? json_first(file->first) : NULL;
    return json_starts(model, '{') && json_get(json_first(model), measure_name) != NULL;
}

static Status add_nested_model(LogFile *file, Log *log, const Json *model) {
    Arena *arena = file->context->arena;
    for (const Json *instance = json_first(model); instance != NULL; instance = instance->next) {
        const char *id = json_key_text(arena, instance);
        TRY(allocated(id));
        Answer *answer = NULL;
        TRY(log_new_answer(file, log, instance, id, "1", &answer));
        TRY(log_cluster(file, instance, instance, answer));
        TRY(cluster_by_repository(arena, &file->logs->options, answer));
        for (const Json *member = json_first(instance); member != NULL; member = member->next) {
            TRY(log_mark_json(file, log, answer, json_key_text(arena, member), member));
        }
        TRY(progress_poll(file->context));
    }
    for (size_t i = 0; i < log->measure_names.count; i++) {
        log->measures[i].lower_is_better =
            log_value_names("cost,api_calls", log->measure_names.names[i]);
    }
    return ASSAY_OK;
}

static Status read_nested(LogFile *file) {
    for (const Json *model = json_first(file->first); model != NULL; model = model->next) {
        Log *log = NULL;
        TRY(log_start(file, &log));
        log->task = swebench_task;
        log->preferred = measure_name;
        TRY(allocated(log->model = json_key_text(file->context->arena, model)));
        TRY(add_nested_model(file, log, model));
    }
    return log_check_end(file);
}

const LogFormat swebench_nested_format = {
    .name = swebench_task, .recognises = recognises_nested, .read = read_nested};
