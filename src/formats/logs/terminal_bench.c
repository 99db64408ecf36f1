/* Terminal-Bench: AGENT/RUN/results.json, with a record for each trial of a task. */
#include "formats/logs/draft.h"

#include <math.h>

static const Harness terminal_bench = {.name = "Terminal-Bench"};
static const char measure_name[] = "resolved";

/* A run with no trials has resolved_ids too, and would pass for SWE-bench's. */
static bool recognises(const LogFile *file) {
    const Json *trials = json_get(file->first, "results");
    const Json *trial = json_first(trials);
    return trial == NULL
               ? json_starts(trials, '[') && json_get(file->first, "n_resolved") != NULL
               : json_get(trial, "task_id") != NULL && json_get(trial, "is_resolved") != NULL;
}

/* The harness itself puts every agent's runs in one folder, called runs. */
static Status read_metadata(Draft *draft, const Json *metadata) {
    Arena *arena = draft->context->arena;
    Log *log = &draft->log;
    const char *folder = log_folder_name(arena, log->folder, 1);
    const char *agent = log_text(arena, json_get(metadata, "agent_name"));
    const char *data = log_text(arena, json_get(metadata, "dataset_name"));
    if (folder == NULL || text_equal(folder, "runs")) {
        folder = agent != NULL ? agent : log_folder_name(arena, log->folder, 0);
    }
    log->model = folder != NULL ? folder : log->model;
    log->origin = log->is_in_folder ? log->origin : log_parent(arena, log->folder);
    log->task = terminal_bench.name;
    log->planned_items = json_count(json_get(metadata, "task_ids"));
    log->planned_repeats = log_count(json_get(metadata, "n_attempts"));
    settings_add(&draft->settings, field_of("agent"), field_of(or_empty(agent)));
    settings_add(&draft->settings, field_of("model"),
                 json_content(json_get(metadata, "model_name")));
    settings_add(&draft->settings, field_of("dataset"), field_of(or_empty(data)));
    settings_add_members(&draft->settings, json_get(metadata, "agent_kwargs"));
    return ASSAY_OK;
}

/* An agent that does not count its tokens reports 0. */
static double tokens_of(const Json *trial, const char *key) {
    const double tokens = log_number(json_get(trial, key));
    return tokens > 0 ? tokens : NAN;
}

/* A trial without a verdict counts as a failure, as it does for the harness. */
static Status read_results(LogFile *file) {
    Draft *draft = NULL;
    Measure *measure = NULL;
    TRY(log_file_check_end(file));
    if (json_first(json_get(file->first, "results")) == NULL) {
        return BAD_INPUT(file->context, "%s: has no trials; run the agent again, or remove the run",
                         file->source->path);
    }
    TRY(draft_start(file, &draft));
    TRY(log_file_with_sibling(file, "run_metadata.json", read_metadata, draft));
    TRY(draft_measure(draft, field_of(measure_name), &measure));
    measure->stated = log_number(json_get(file->first, "accuracy"));
    for (const Json *trial = json_first(json_get(file->first, "results")); trial != NULL;
         trial = trial->next) {
        DraftAnswer *answer = NULL;
        const double verdict = log_score(json_get(trial, "is_resolved"));
        draft->log.failed_unjudged += isnan(verdict) ? 1 : 0;
        TRY(draft_next_answer(draft, json_content(json_get(trial, "task_id")), &answer));
        draft_take_fields(draft, trial, trial, answer);
        TRY(draft_mark(draft, answer, draft->measures, (Terms){verdict == 1, 1}));
        TRY(draft_mark_usage(draft, answer,
                             (Usage){NAN, tokens_of(trial, "total_input_tokens"),
                                     tokens_of(trial, "total_output_tokens"), NAN, NAN}));
    }
    return ASSAY_OK;
}

const LogFormat terminal_bench_format = {
    .harness = &terminal_bench, .recognises = recognises, .read = read_results};
