/* SWE-bench: a submission's results.json, the harness's report, and the leaderboard's nested file.
 */
#include "formats/logs/swebench.h"

#include "base/limits.h"
#include "base/number.h"
#include <math.h>
#include <string.h>

const Harness swebench_harness = {.name = "SWE-bench"};
static const char measure_name[] = "resolved";

/* A report's submitted_ids are not here, as they may lie outside the data set. */
static const char *const unresolved_keys[] = {"generated",     "no_generation", "unresolved_ids",
                                              "no_logs",       "error_ids",     "empty_patch_ids",
                                              "incomplete_ids"};

/* An id reads OWNER__REPOSITORY-NUMBER. */
void swebench_take_repository(Arena *arena, const LogOptions *options, Item *item) {
    const char *dash = strrchr(item->name, '-');
    const bool is_cluster = item->cluster == NULL && log_value_bit(options->cluster, "repo") != 0;
    if (dash == NULL || (!is_cluster && options->by.count == 0)) {
        return;
    }
    const char *repository = phrase(arena, "%.*s", (int)(dash - item->name), item->name);
    const char *given = item->subgroup;
    item->cluster = is_cluster ? repository : item->cluster;
    item->subgroup = NULL;
    for (size_t place = 0; place < options->by.count; place++) {
        const char *field = log_subgroup_field(arena, given, place);
        const bool is_wanted =
            field[0] == '\0' && text_equal_folded(options->by.items[place], "repo");
        item->subgroup = log_subgroup_add(arena, item->subgroup, is_wanted ? repository : field);
    }
}

/* A later verdict on an id replaces an earlier one. */
static Status add_list(Draft *draft, const Json *list, double value) {
    Context *context = draft->context;
    for (const Json *id = json_first(list); id != NULL; id = id->next) {
        if (!json_starts(id, '"')) {
            return BAD_INPUT(context,
                             "%s, line %zu: an instance's id is not a string; give SWE-bench's "
                             "file as it was written",
                             draft->log.path, json_line(id));
        }
        DraftAnswer *answer = NULL;
        TRY(draft_answer(draft, json_content(id), 0, &answer, &(bool){false}));
        swebench_take_repository(context->arena, draft->options, &answer->item);
        TRY(draft_mark(draft, answer, draft->measures, (Terms){value, 1}));
        TRY(progress_poll(context));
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
static void name_submission(Arena *arena, Log *log) {
    const char *name = log->model;
    for (size_t levels = 0;
         name != NULL && (text_equal(name, "results") || text_equal(name, "report")); levels++) {
        name = log_folder_name(arena, log->folder, levels);
    }
    log->model = name != NULL ? name : log->model;
}

bool swebench_parse_total(Field text, size_t *total) {
    double number = 0;
    const bool is_total = text.length > 0 && number_parse(text.text, text.length, &number) &&
                          number >= 1 && number <= MAX_LISTED_ITEMS && number == floor(number);
    *total = is_total ? (size_t)number : 0;
    return is_total;
}

static Status read_lists(LogFile *file) {
    TRY(log_file_check_end(file));
    const Json *report = file->first;
    const Json *total = json_get(report, "total_instances");
    const Json *resolved = json_get(report, "resolved_ids");
    resolved = json_starts(resolved, '[') ? resolved : json_get(report, "resolved");
    const Json *stated = json_get(report, "resolved_instances");
    Draft *draft = NULL;
    TRY(draft_start(file, &draft));
    TRY(draft_measure(draft, field_of(measure_name), &(Measure *){NULL}));
    Log *log = &draft->log;
    log->task = swebench_harness.name;
    log->omits_failures = true;
    if (!json_starts(resolved, '[')) {
        return BAD_INPUT(file->context,
                         "%s: has no list of resolved ids; give SWE-bench's file as it was written",
                         log->path);
    }
    if (!json_is_missing(total) &&
        !swebench_parse_total(json_unquoted(total), &log->planned_items)) {
        return BAD_INPUT(file->context,
                         "%s: total_instances is not a whole number from 1 to %s; mend it",
                         log->path, number_count(MAX_LISTED_ITEMS).text);
    }
    if (!isnan(log_number(stated)) && log_count(stated) != json_count(resolved)) {
        return BAD_INPUT(file->context,
                         "%s: states %zu resolved instances, but lists %zu; give SWE-bench's file "
                         "as it was written",
                         log->path, log_count(stated), json_count(resolved));
    }
    for (size_t key = 0; key < COUNT_OF(unresolved_keys); key++) {
        TRY(add_list(draft, json_get(report, unresolved_keys[key]), 0));
    }
    TRY(add_list(draft, resolved, 1));
    const size_t judged = json_count(resolved) + json_count(json_get(report, "unresolved_ids"));
    log->failed_unjudged = log->planned_items > judged ? log->planned_items - judged : 0;
    if (log->planned_items == 0 && json_starts(json_get(report, "generated"), '[') &&
        json_starts(json_get(report, "no_generation"), '[')) {
        log->planned_items = draft->answer_count; /* between them they hold every instance */
    }
    name_submission(file->context->arena, log);
    return ASSAY_OK;
}

const LogFormat swebench_lists_format = {
    .harness = &swebench_harness, .recognises = recognises_lists, .read = read_lists};

static bool recognises_nested(const LogFile *file) {
    const Json *model = json_starts(file->first, '{') ? json_first(file->first) : NULL;
    return json_starts(model, '{') && json_get(json_first(model), measure_name) != NULL;
}

static Status add_nested_model(Draft *draft, const Json *model) {
    for (const Json *instance = json_first(model); instance != NULL; instance = instance->next) {
        DraftAnswer *answer = NULL;
        TRY(draft_new_answer(draft, instance, json_key(instance), 0, &answer));
        draft_take_fields(draft, instance, instance, answer);
        swebench_take_repository(draft->context->arena, draft->options, &answer->item);
        for (const Json *member = json_first(instance); member != NULL; member = member->next) {
            TRY(draft_mark_json(draft, answer, json_key(member), member));
        }
        TRY(progress_poll(draft->context));
    }
    for (size_t i = 0; i < draft->measure_names.count; i++) {
        Measure *measure = &draft->measures[i];
        measure->states_direction = measure->lower_is_better =
            log_value_bit("cost,api_calls", measure->name) != 0;
    }
    return ASSAY_OK;
}

static Status read_nested(LogFile *file) {
    for (const Json *model = json_first(file->first); model != NULL; model = model->next) {
        Draft *draft = NULL;
        TRY(draft_start(file, &draft));
        draft->log.task = swebench_harness.name;
        draft->preferred = measure_name;
        TRY(allocated(draft->log.model = json_key_text(file->context->arena, model)));
        TRY(add_nested_model(draft, model));
    }
    return log_file_check_end(file);
}

const LogFormat swebench_nested_format = {
    .harness = &swebench_harness, .recognises = recognises_nested, .read = read_nested};
