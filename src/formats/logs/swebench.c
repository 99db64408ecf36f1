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
enum { RESOLVED, RESOLVED_IDS, TOTAL, GENERATED, NO_GENERATION, UNRESOLVED_IDS };
static const char *const list_keys[] = {
    "resolved",       "resolved_ids", "total_instances", "generated",       "no_generation",
    "unresolved_ids", "no_logs",      "error_ids",       "empty_patch_ids", "incomplete_ids"};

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

static Status add_list(const LogFile *file, Log *log, Field list, double value) {
    JsonWalk ids = json_walk(list);
    while (json_step(&ids) && json_starts(ids.value, '"')) {
        TRY(swebench_add_instance(file->context, &file->logs->options, log,
                                  json_text(file->context->arena, ids.value), value));
    }
    return ids.is_broken || !ids.is_done ? log_refuse_broken(file, ids.at) : ASSAY_OK;
}

/* By the first telling key, so that a truncated file is known too. */
static bool recognises_lists(const Source *source) {
    static const char *const run_report[] = {"resolved", "resolved_ids", "no_generation",
                                             "completed_ids"};
    JsonWalk members = json_walk(source_text(source));
    while (members.closer == '}' && json_arrive(&members)) {
        for (size_t i = 0; i < COUNT_OF(run_report); i++) {
            if (json_is(members.key, run_report[i]) && json_starts(members.value, '[')) {
                return true;
            }
        }
        json_pass(&members);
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
    JsonWalk members = json_walk(source_text(file->source));
    while (json_step(&members)) {
    }
    TRY(log_check_end(file, &members));
    Field found[COUNT_OF(list_keys)];
    json_pick(source_text(file->source), list_keys, COUNT_OF(list_keys), found);
    const Field resolved = found[json_starts(found[RESOLVED_IDS], '[') ? RESOLVED_IDS : RESOLVED];
    Log *log = NULL;
    TRY(log_start(file, &log));
    log->task = swebench_task;
    log->omits_failures = true;
    if (!json_starts(resolved, '[')) {
        return BAD_INPUT(file->context,
                         "%s: has no list of resolved ids; give SWE-bench's file as it was written",
                         log->path);
    }
    if (!json_is_missing(found[TOTAL]) &&
        !swebench_parse_total(json_unquoted(found[TOTAL]), &log->stated_total)) {
        return BAD_INPUT(file->context,
                         "%s: total_instances is not a whole number from 1 to %s; mend it",
                         log->path, number_count(MAX_LISTED_ITEMS).text);
    }
    for (size_t key = GENERATED; key < COUNT_OF(list_keys); key++) {
        TRY(add_list(file, log, found[key], 0));
    }
    TRY(add_list(file, log, resolved, 1));
    note_unjudged(file->context, log, json_count(resolved) + json_count(found[UNRESOLVED_IDS]));
    if (log->stated_total == 0 && json_starts(found[GENERATED], '[') &&
        json_starts(found[NO_GENERATION], '[')) {
        log->stated_total = log->keys.count; /* between them they hold every instance */
    }
    return name_submission(file->context->arena, log);
}

const LogFormat swebench_lists_format = {
    .name = swebench_task, .recognises = recognises_lists, .read = read_lists};

static bool recognises_nested(const Source *source) {
    JsonWalk models = json_walk(source_text(source));
    if (models.closer != '}' || !json_arrive(&models)) {
        return false;
    }
    JsonWalk instances = json_walk(models.value);
    return instances.closer == '}' && json_arrive(&instances) &&
           json_get(instances.value, measure_name).length > 0;
}

static Status add_nested_model(LogFile *file, Log *log, Field model) {
    Arena *arena = file->context->arena;
    JsonWalk instances = json_walk(model);
    while (json_step(&instances)) {
        const char *id = json_text(arena, instances.key);
        TRY(allocated(id));
        Answer *answer = NULL;
        TRY(log_new_answer(file, log, instances.value, id, "1", &answer));
        TRY(log_cluster(file, instances.value, instances.value, answer));
        TRY(cluster_by_repository(arena, &file->logs->options, answer));
        JsonWalk members = json_walk(instances.value);
        while (json_step(&members)) {
            TRY(log_mark_json(file, log, answer, json_text(arena, members.key), members.value));
        }
        TRY(members.is_broken ? log_refuse_broken(file, members.at)
                              : log_advance(file, members.at));
    }
    for (size_t i = 0; i < log->measure_names.count; i++) {
        log->measures[i].lower_is_better =
            log_value_names("cost,api_calls", log->measure_names.names[i]);
    }
    return instances.is_broken ? log_refuse_broken(file, instances.at) : ASSAY_OK;
}

static Status read_nested(LogFile *file) {
    JsonWalk models = json_walk(source_text(file->source));
    while (json_step(&models)) {
        Log *log = NULL;
        TRY(log_start(file, &log));
        log->task = swebench_task;
        log->preferred = measure_name;
        TRY(allocated(log->model = json_text(file->context->arena, models.key)));
        TRY(add_nested_model(file, log, models.value));
    }
    return log_check_end(file, &models);
}

const LogFormat swebench_nested_format = {
    .name = swebench_task, .recognises = recognises_nested, .read = read_nested};
