/* SWE-bench: a submission's results.json, the harness's report, and the leaderboard's nested file.
 */
#include "base/limits.h"
#include "base/number.h"
#include "read/logs/log.h"

#include <math.h>
#include <string.h>

/* Lite and Verified are parts of the full test set, so its ids say nothing of which one was run. */
enum { FULL_TEST_SET = 2294 };

static const char task_name[] = "SWE-bench";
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

static Status add_instance(Context *context, const LogOptions *options, Log *log, const char *id,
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
        TRY(add_instance(file->context, &file->logs->options, log,
                         json_text(file->context->arena, ids.value), value));
    }
    return ids.is_broken || !ids.is_done ? log_refuse_broken(file, ids.at) : ASSAY_OK;
}

/* By the first telling key, so that a truncated file is known too. */
static bool recognises_lists(const Source *source) {
    static const char *const telling[] = {"resolved", "resolved_ids", "no_generation",
                                          "completed_ids"};
    JsonWalk members = json_walk(source_text(source));
    while (members.closer == '}' && json_arrive(&members)) {
        for (size_t i = 0; i < COUNT_OF(telling); i++) {
            if (json_is(members.key, telling[i]) && json_starts(members.value, '[')) {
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

static bool parse_total(Field text, size_t *total) {
    double number = 0;
    const bool is_total = text.length > 0 && number_parse(text.text, text.length, &number) &&
                          number >= 1 && number <= MOST_LISTED_ITEMS && number == floor(number);
    *total = is_total ? (size_t)number : 0;
    return is_total;
}

static size_t count_ids(Field list) {
    size_t count = 0;
    for (JsonWalk ids = json_walk(list); json_step(&ids);) {
        count++;
    }
    return count;
}

static void note_unjudged(Context *context, const Log *log, size_t judged) {
    if (judged < log->stated_total) {
        add_note(context, "counted-as-failed",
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
    log->task = task_name;
    log->omits_failures = true;
    if (!json_starts(resolved, '[')) {
        return BAD_INPUT(file->context,
                         "%s: has no list of resolved ids; give SWE-bench's file as it was written",
                         log->path);
    }
    if (!json_is_missing(found[TOTAL]) &&
        !parse_total(json_unquoted(found[TOTAL]), &log->stated_total)) {
        return BAD_INPUT(file->context,
                         "%s: total_instances is not a whole number from 1 to %s; mend it",
                         log->path, number_count(MOST_LISTED_ITEMS).text);
    }
    for (size_t key = GENERATED; key < COUNT_OF(list_keys); key++) {
        TRY(add_list(file, log, found[key], 0));
    }
    TRY(add_list(file, log, resolved, 1));
    note_unjudged(file->context, log, count_ids(resolved) + count_ids(found[UNRESOLVED_IDS]));
    if (log->stated_total == 0 && json_starts(found[GENERATED], '[') &&
        json_starts(found[NO_GENERATION], '[')) {
        log->stated_total = log->keys.count; /* between them they hold every instance */
    }
    return name_submission(file->context->arena, log);
}

const LogFormat swebench_lists_format = {
    .name = task_name, .recognises = recognises_lists, .read = read_lists};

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
        log->task = task_name;
        log->preferred = measure_name;
        TRY(allocated(log->model = json_text(file->context->arena, models.key)));
        TRY(add_nested_model(file, log, models.value));
    }
    return log_check_end(file, &models);
}

const LogFormat swebench_nested_format = {
    .name = task_name, .recognises = recognises_nested, .read = read_nested};

/* The instances that the logs are held to. */
typedef struct Benchmark {
    Dictionary ids;
    size_t given_total; /* by --all-items */
    size_t known_total; /* by a log that states it or has every instance */
    bool is_listed;     /* --all-items gave the ids */
} Benchmark;

static Status add_id(Benchmark *benchmark, const char *id) {
    int32_t code = 0;
    TRY(allocated(id));
    return dictionary_add(&benchmark->ids, id, strlen(id), &code);
}

/* JSON strings or records, or the first cell of each line. */
static Status list_ids(Context *context, const Source *source, Benchmark *benchmark) {
    if (source->bytes[0] == '[' || source->bytes[0] == '{') {
        JsonWalk records = json_walk_records(source_text(source));
        while (json_step(&records)) {
            const Field id = json_starts(records.value, '{')
                                 ? json_get(records.value, "instance_id")
                                 : records.value;
            TRY(json_is_missing(id) ? ASSAY_OK : add_id(benchmark, json_text(context->arena, id)));
        }
        return log_check_end(&(LogFile){.context = context, .source = source}, &records);
    }
    for (Cursor cursor = source_cursor(source, 0); cursor.at < cursor.end; skip_line(&cursor)) {
        const char *start = cursor.at + (*cursor.at == '"');
        const char *end = start;
        while (end < cursor.end && strchr(",;\t\"\r\n", *end) == NULL) {
            end++;
        }
        const Field cell = field_trimmed((Field){.text = start, .length = (size_t)(end - start)});
        const char *id = arena_copy_bytes(context->arena, cell.text, cell.length);
        TRY(allocated(id));
        if (*id != '\0' && *id != '#' &&
            !log_value_names("instance_id,instance,id,item,task", id)) {
            TRY(add_id(benchmark, id));
        }
    }
    return ASSAY_OK;
}

static Status read_items_option(Context *context, const char *items, Benchmark *benchmark) {
    const Field text = {.text = items, .length = strlen(items)};
    if (number_parse(text.text, text.length, &(double){0})) {
        return parse_total(text, &benchmark->given_total)
                   ? ASSAY_OK
                   : BAD_USAGE(context,
                               "--all-items must be a whole number from 1 to %s, or a file of ids",
                               number_count(MOST_LISTED_ITEMS).text);
    }
    Source source = {0};
    Status status = source_open(context, items, NULL, &source);
    if (status == ASSAY_OK) {
        status = list_ids(context, &source, benchmark);
    }
    source_close(context, &source);
    benchmark->is_listed = true;
    benchmark->given_total = benchmark->ids.count;
    return status;
}

static Status survey(Context *context, const Log *log, const char *items, Benchmark *benchmark) {
    for (size_t i = 0; i < log->keys.count; i++) {
        const char *id = log->answers[i].item;
        if (benchmark->is_listed && dictionary_find(&benchmark->ids, id, strlen(id)) < 0) {
            return BAD_INPUT(context,
                             "%s: has instance '%s', which %s lacks; give --all-items the ids "
                             "of the set that was run",
                             log->path, id, items);
        }
        TRY(add_id(benchmark, id));
    }
    const size_t total = log->omits_failures ? log->stated_total : log->keys.count;
    benchmark->known_total = total > benchmark->known_total ? total : benchmark->known_total;
    return ASSAY_OK;
}

static Status settle_total(Context *context, const Log *log, const Benchmark *benchmark,
                           size_t *total) {
    const size_t named = benchmark->ids.count;
    const size_t known = benchmark->known_total;
    *total = benchmark->given_total > 0 ? benchmark->given_total : log->stated_total;
    if (*total == 0 && (known < named || known == 0 || known == FULL_TEST_SET)) {
        return BAD_INPUT(
            context,
            "%s: lists the resolved instances but not how many there were; give "
            "--all-items with the total (500 for Verified, 300 for Lite) or a file of ids",
            log->path);
    }
    if (*total == 0) {
        *total = known;
        add_note(context, "assumed-items",
                 "A list of resolved instances does not say how many there were, so it was held to "
                 "the %zu of the other inputs. If it is of a smaller set, read it alone with "
                 "--all-items.",
                 known);
    }
    if (named > *total) {
        return BAD_INPUT(
            context,
            "%s: is to have %zu instances, but the inputs name %zu; check --all-items, "
            "and that all are runs on one set",
            log->path, *total, named);
    }
    return ASSAY_OK;
}

/* An instance that no input names was failed by all, so any name pairs it correctly. */
static Status add_failures(Context *context, const LogOptions *options, const Benchmark *benchmark,
                           Log *log) {
    size_t total = 0;
    TRY(settle_total(context, log, benchmark, &total));
    const size_t named = benchmark->ids.count;
    if (total > named && options->cluster != NULL) {
        return BAD_INPUT(context,
                         "%s: --cluster needs the id of every instance; give --all-items a "
                         "file of them",
                         log->path);
    }
    bool *is_present = NULL;
    NEW(context->arena, is_present, total);
    for (size_t i = 0; i < log->keys.count; i++) {
        const char *id = log->answers[i].item;
        is_present[dictionary_find(&benchmark->ids, id, strlen(id))] = true;
    }
    for (size_t i = 0; i < total; i++) {
        if (!is_present[i]) {
            const char *id = i < named
                                 ? benchmark->ids.names[i]
                                 : arena_format(context->arena, "(unlisted %zu)", i - named + 1);
            TRY(add_instance(context, options, log, id, 0));
        }
    }
    return ASSAY_OK;
}

Status swebench_complete(Context *context, const Logs *logs) {
    const LogOptions *options = &logs->options;
    Benchmark benchmark = {.ids = {.arena = context->arena}};
    TRY(options->items == NULL ? ASSAY_OK : read_items_option(context, options->items, &benchmark));
    bool has_lists = false;
    for (size_t i = 0; i < logs->count; i++) {
        const Log *log = logs->items[i];
        has_lists |= log->omits_failures;
        TRY(log->task == task_name ? survey(context, log, options->items, &benchmark) : ASSAY_OK);
    }
    if (options->items != NULL && !has_lists) {
        return BAD_USAGE(context,
                         "--all-items is for SWE-bench's lists of resolved ids, and no input "
                         "is one; leave it out");
    }
    for (size_t i = 0; i < logs->count; i++) {
        Log *log = logs->items[i];
        const bool is_whole =
            options->items == NULL && log->stated_total > 0 && log->stated_total == log->keys.count;
        if (log->omits_failures && !is_whole) {
            TRY(add_failures(context, options, &benchmark, log));
        }
    }
    return ASSAY_OK;
}
