/* Picks each task's measure, checks that items pair, and makes one long table of all the logs. */
#include "base/number.h"
#include "formats/logs/log.h"

#include <math.h>
#include <string.h>

enum { MAX_LOGS_SHOWN = 6, MAX_NAMES_SHOWN = 8 };

enum { TASK, MODEL, ITEM, REPEAT, VALUE, CLUSTER, COLUMN_COUNT };
static const char *const column_names[] = {"task", "model", "item", "repeat", "value", "cluster"};

/* Words in the name of a measure that runs from 0 to 1. */
static const char *const share_words[] = {"acc", "match", "f1", "pass", "precision", "recall"};

/* The first log that gave an item of a task a fingerprint. */
typedef struct Witness {
    const Log *log;
    uint64_t fingerprint;
} Witness;

typedef struct Task {
    const Log *first;
    const char *measure;
    bool lower_is_better;
    bool has_grades_only; /* 0, a half and 1 */
    bool has_shares_only;
    bool is_mismatched;
    Dictionary items;
    Witness *witnesses;
    size_t witness_capacity;
} Task;

typedef struct Join {
    Context *context;
    const LogOptions *options;
    Task *tasks;
    Dictionary levels[COLUMN_COUNT];
    int32_t *codes[COLUMN_COUNT];
    double *values;
    size_t row_count;
    size_t scored;
    size_t unscored;
    size_t unscored_logs;
    const Log *first_unscored;
    MissingList unscored_tasks;
} Join;

static const char *measure_list(Arena *arena, const Log *log) {
    Buffer names = {.arena = arena};
    buffer_add_names(&names, log->measure_names.names, log->measure_names.count, MAX_NAMES_SHOWN);
    return buffer_text(&names);
}

/* A part of a dictionary, SCORER.KEY, also answers to its scorer or its key; and a scorer that
 * vitals names by its call, to the function's name. */
static int32_t find_measure(Arena *arena, const Log *log, const char *wanted) {
    int32_t near = -1;
    for (size_t i = 0; wanted != NULL && i < log->measure_names.count; i++) {
        const char *name = log->measure_names.names[i];
        if (log_value_names(wanted, name)) {
            return (int32_t)i;
        }
        const char *dot = strchr(name, '.');
        const char *head = arena_copy_bytes(arena, name, strcspn(name, ".("));
        if (near < 0 && ((head != NULL && log_value_names(wanted, head)) ||
                         (dot != NULL && log_value_names(wanted, dot + 1)))) {
            near = (int32_t)i;
        }
    }
    return near;
}

/* Accuracy is acc to lm-evaluation-harness, and elsewhere the mean of the usual score. */
static const char *asked_name(Arena *arena, const Log *log, const char *value) {
    if (value == NULL || !text_equal_folded(value, "accuracy") ||
        find_measure(arena, log, value) >= 0) {
        return value;
    }
    return log->format == &lm_eval_format ? "acc" : NULL;
}

static Status choose_measure(const Join *join, const Log *log, const Task *task, int32_t *measure) {
    Context *context = join->context;
    Arena *arena = context->arena;
    const char *asked = asked_name(arena, log, join->options->value);
    const char *wanted = task->measure != NULL ? task->measure : asked;
    *measure = find_measure(arena, log, wanted != NULL ? wanted : log->preferred);
    if (*measure < 0 && asked != NULL && task->measure != NULL) {
        *measure = find_measure(arena, log, asked);
    }
    if (*measure < 0 && asked != NULL) {
        return BAD_INPUT(context, "%s: has no score named '%s'; for ⟦--value⟧ it offers %s",
                         log->path, asked, measure_list(arena, log));
    }
    if (*measure < 0 && wanted != NULL &&
        (log->measure_names.count > 1 || task->first->measure_names.count > 1)) {
        return BAD_INPUT(context,
                         "%s: lacks '%s', by which %s is scored; it offers %s, so pick with "
                         "⟦--value⟧ a score that both have",
                         log->path, wanted, task->first->path, measure_list(arena, log));
    }
    *measure = *measure < 0 ? 0 : *measure;
    const char *name = log->measure_names.names[*measure];
    if (task->measure != NULL && !text_equal(task->measure, name)) {
        add_note(context, NOTE_DIFFERENT_SCORERS,
                 "Task '%s' is scored by '%s' in one log and by '%s' in another. A difference may "
                 "come from the scorers; score both runs alike.",
                 log->task, task->measure, name);
    }
    const char *fault = log->measures[*measure].fault;
    if (fault != NULL && log->measure_names.count > 1) {
        return BAD_INPUT(context, "%s; pick another of %s with ⟦--value⟧", fault,
                         measure_list(arena, log));
    }
    return fault == NULL ? ASSAY_OK : BAD_INPUT(context, "%s; log one number for each item", fault);
}

static Status check_pairing(const Join *join, Task *task, const Log *log, const Answer *answer) {
    Context *context = join->context;
    if (answer->fingerprint == 0 || task->is_mismatched || join->options->is_unpaired) {
        return ASSAY_OK;
    }
    int32_t code = 0;
    TRY(dictionary_add(&task->items, answer->item, strlen(answer->item), &code));
    RESERVE(context->arena, task->witnesses, task->witness_capacity, task->items.count);
    Witness *witness = &task->witnesses[code];
    if (witness->log == NULL) {
        *witness = (Witness){.log = log, .fingerprint = answer->fingerprint};
    }
    const bool is_exact = log->format->has_exact_fingerprints;
    if (witness->fingerprint == answer->fingerprint || witness->log == log ||
        witness->log->format->has_exact_fingerprints != is_exact) {
        return ASSAY_OK;
    }
    if (is_exact) {
        return BAD_INPUT(
            context,
            "%s: doc_id %s has another doc_hash in %s, so they are different documents and cannot "
            "be paired; run both on one version of the data, or compare them ⟦--unpaired⟧",
            log->path, answer->item, witness->log->path);
    }
    task->is_mismatched = true;
    add_note(context, NOTE_DIFFERENT_INPUTS,
             "Sample '%s' has one input in %s and another in %s. Samples are paired by id, which "
             "is right if only the prompt changed; if the data were shuffled, use ⟦--unpaired⟧.",
             answer->item, witness->log->path, log->path);
    return ASSAY_OK;
}

static double value_of(const Log *log, const Answer *answer, int32_t measure) {
    double value = NAN;
    for (size_t i = answer->first_mark; i < answer->first_mark + answer->mark_count; i++) {
        value = log->marks[i].measure == measure ? log->marks[i].value : value;
    }
    return value;
}

static Status add_row(Join *join, const Log *log, const char *task, const Answer *answer,
                      double value) {
    const char *cluster = join->options->cluster;
    if (cluster != NULL && answer->cluster == NULL) {
        return BAD_INPUT(join->context,
                         "%s: item '%s' has no field '%s'; give ⟦--cluster⟧ a field of every "
                         "item's doc or metadata, or repo for SWE-bench",
                         log->path, answer->item, cluster);
    }
    const char *const cells[COLUMN_COUNT] = {task,           log->model, answer->item,
                                             answer->repeat, NULL,       answer->cluster};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (cells[i] != NULL) {
            TRY(dictionary_add(&join->levels[i], cells[i], strlen(cells[i]),
                               &join->codes[i][join->row_count]));
        }
    }
    join->values[join->row_count++] = value;
    return progress_poll(join->context);
}

/* Blank rows, by which the answers count as missing. A task that no log scores can have none. */
static Status add_unscored(Join *join, const Log *log, int32_t measure) {
    Arena *arena = join->context->arena;
    const char *task = log_full_task(arena, log);
    TRY(allocated(task));
    const bool has_rows = dictionary_find(&join->levels[TASK], task, strlen(task)) >= 0;
    size_t count = 0;
    for (const Answer *answer = log->answers; answer < log->answers + log->keys.count; answer++) {
        if (isnan(value_of(log, answer, measure))) {
            TRY(has_rows ? add_row(join, log, task, answer, NAN) : ASSAY_OK);
            count++;
        }
    }
    if (count > 0) {
        join->unscored += count;
        join->first_unscored = join->unscored_logs++ == 0 ? log : join->first_unscored;
    }
    const Missing all = {.model = log->model, .unit = "run", .lost = count, .expected = count};
    return has_rows ? ASSAY_OK : missing_add(arena, &join->unscored_tasks, all);
}

static void describe_log(Context *context, const Log *log, const char *task, int32_t measure,
                         size_t scored) {
    const bool has_choice = log->measure_names.count > 1;
    add_reading(context, "%s: %s log of '%s' on '%s'; %s score%s by '%s'%s%s", log->path,
                log->format->name, log->model, task, number_count(scored).text, plural(scored),
                log->measure_names.names[measure], has_choice ? "; ⟦--value⟧ picks from " : "",
                has_choice ? measure_list(context->arena, log) : "");
}

static Status add_scored(Join *join, const Log *log, bool is_described, int32_t *chosen) {
    Arena *arena = join->context->arena;
    const char *name = log_full_task(arena, log);
    TRY(allocated(name));
    const int32_t code = dictionary_find(&join->levels[TASK], name, strlen(name));
    Task *task = &join->tasks[code >= 0 ? (size_t)code : join->levels[TASK].count];
    if (code < 0) { /* it gets its level only with its first row */
        *task = (Task){.first = log,
                       .has_grades_only = true,
                       .has_shares_only = true,
                       .items = {.arena = arena}};
    }
    int32_t measure = 0;
    TRY(choose_measure(join, log, task, &measure));
    *chosen = measure;
    task->measure = code < 0 ? log->measure_names.names[measure] : task->measure;
    task->lower_is_better |= log->measures[measure].lower_is_better;
    const size_t first_row = join->row_count;
    for (const Answer *answer = log->answers; answer < log->answers + log->keys.count; answer++) {
        const double value = value_of(log, answer, measure);
        if (!isnan(value)) {
            task->has_shares_only &= value >= 0 && value <= 1;
            task->has_grades_only &= value == 0 || value == 1 || 2 * value == 1;
            TRY(check_pairing(join, task, log, answer));
            TRY(add_row(join, log, name, answer, value));
        }
    }
    const size_t scored = join->row_count - first_row;
    join->scored += scored;
    if (is_described) {
        describe_log(join->context, log, name, measure, scored);
    }
    return ASSAY_OK;
}

static Status make_scale(Context *context, const Task *task, Scale *scale) {
    const char *name = task->measure;
    const size_t call = strrchr(name, ')') == name + strlen(name) - 1 ? strcspn(name, "(") : 0;
    *scale = (Scale){.lower_is_better = task->lower_is_better, .minimum = NAN, .maximum = NAN};
    if (task->first->format == &lm_eval_format && text_equal(name, "perplexity")) {
        add_note(context, NOTE_LOG_LIKELIHOOD,
                 "Under 'perplexity' the harness logs each document's log-likelihood. Their mean "
                 "is shown, so higher is better; the perplexity is exp(-mean).");
        *scale = (Scale){.name = "log-likelihood", .minimum = NAN, .maximum = 0};
        return ASSAY_OK;
    }
    scale->is_fraction = task->has_grades_only;
    for (size_t i = 0; i < COUNT_OF(share_words); i++) {
        scale->is_fraction |= task->has_shares_only && strstr(name, share_words[i]) != NULL;
    }
    if (scale->is_fraction) {
        scale->minimum = 0;
        scale->maximum = 1;
    }
    return allocated(scale->name = call > 0 ? arena_copy_bytes(context->arena, name, call) : name);
}

static Status make_table(const Join *join, const char *source, LogTable *joined) {
    Arena *arena = join->context->arena;
    const size_t task_count = join->levels[TASK].count;
    Column *columns = NULL;
    BenchmarkStatement *benchmarks = NULL;
    NEW(arena, columns, COLUMN_COUNT);
    NEW(arena, benchmarks, task_count);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        columns[i] = (Column){.name = column_names[i],
                              .type = COLUMN_NOMINAL,
                              .codes = join->codes[i],
                              .levels = join->levels[i].names,
                              .level_count = join->levels[i].count};
    }
    columns[VALUE] =
        (Column){.name = column_names[VALUE], .type = COLUMN_NUMERIC, .numbers = join->values};
    Dictionary unfiltered = {.arena = arena};
    for (size_t i = 0; i < task_count; i++) {
        const char *name = join->tasks[i].first->task;
        benchmarks[i].name = join->levels[TASK].names[i];
        benchmarks[i].repeats_items = dictionary_find(&unfiltered, name, strlen(name)) >= 0;
        TRY(dictionary_add(&unfiltered, name, strlen(name), &(int32_t){0}));
        TRY(make_scale(join->context, &join->tasks[i], &benchmarks[i].scale));
    }
    *joined = (LogTable){
        .table = {.name = task_count == 1 ? join->levels[TASK].names[0] : "logs",
                  .source = source,
                  .format = "evaluation logs",
                  .row_count = join->row_count,
                  .column_count = join->options->cluster != NULL ? COLUMN_COUNT : CLUSTER,
                  .columns = columns},
        .benchmarks = benchmarks,
        .benchmark_count = task_count,
        .unscored_tasks = join->unscored_tasks};
    return ASSAY_OK;
}

static Status refuse_unscored(Context *context, const Log *log) {
    return BAD_INPUT(context, "%s: %s", log->path,
                     log->has_totals_only
                         ? "holds only totals; give the samples_*.jsonl that lm_eval writes with "
                           "--log_samples"
                         : "has no scored items; log the samples, and score the run");
}

/* Whether a run that gave no score was made again, with scores. */
static bool was_retried(const Logs *logs, const Log *log) {
    for (size_t i = 0; log->task != NULL && log->date != NULL && i < logs->count; i++) {
        const Log *other = logs->items[i];
        if (other->mark_count > 0 && other->task != NULL && other->date != NULL &&
            text_equal(other->model, log->model) && text_equal(other->task, log->task) &&
            strcmp(other->date, log->date) >= 0) {
            return true;
        }
    }
    return false;
}

/* A log without scores stays, as a run that lacks them all. */
static Status keep_runs(Context *context, const Logs *logs, Log **kept, size_t *count) {
    for (size_t i = 0; i < logs->count; i++) {
        Log *log = logs->items[i];
        if (log->mark_count == 0 && was_retried(logs, log)) {
            add_note(context, NOTE_UNSCORED,
                     "%s has no scored items, and was left out for a later run that has.",
                     log->path);
        } else if (!log->has_totals_only) {
            kept[(*count)++] = log;
        }
    }
    return *count > 0 ? ASSAY_OK : refuse_unscored(context, logs->items[0]);
}

static void describe_join(const Join *join, size_t log_count, const char *source) {
    Context *context = join->context;
    const size_t models = join->levels[MODEL].count;
    const size_t tasks = join->levels[TASK].count;
    if (log_count > MAX_LOGS_SHOWN) {
        add_reading(context, "%s: %s scores of %zu model%s on %zu task%s; '%s' is scored by '%s'",
                    source, number_count(join->scored).text, models, plural(models), tasks,
                    plural(tasks), join->levels[TASK].names[0], join->tasks[0].measure);
    }
    if (join->unscored > 0) {
        add_note(context, NOTE_UNSCORED,
                 "%s answer%s in %s%s had no score and %s left out, not counted as 0. If they "
                 "failed for being hard, the scores are too good; run them again.",
                 number_count(join->unscored).text, plural(join->unscored),
                 join->first_unscored->path, join->unscored_logs > 1 ? " and other logs" : "",
                 join->unscored == 1 ? "was" : "were");
    }
}

Status logs_join(Context *context, const Logs *logs, LogTable *joined) {
    Arena *arena = context->arena;
    Log **kept = NULL;
    size_t count = 0;
    NEW(arena, kept, logs->count);
    TRY(swebench_complete(context, logs));
    TRY(keep_runs(context, logs, kept, &count));
    TRY(logs_name(context, kept, count));
    TRY(logs_add_unreached(context, kept, count));
    size_t most_rows = 0;
    for (size_t i = 0; i < count; i++) {
        most_rows += kept[i]->keys.count;
    }
    Join join = {.context = context, .options = &logs->options};
    NEW(arena, join.tasks, count);
    NEW(arena, join.values, most_rows);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        join.levels[i].arena = arena;
        NEW(arena, join.codes[i], most_rows);
    }
    int32_t *measures = NULL;
    NEW(arena, measures, count);
    for (size_t i = 0; i < count; i++) {
        TRY(kept[i]->mark_count > 0
                ? add_scored(&join, kept[i], count <= MAX_LOGS_SHOWN, &measures[i])
                : ASSAY_OK);
    }
    if (join.row_count == 0) {
        return refuse_unscored(context, kept[0]);
    }
    for (size_t i = 0; i < count; i++) {
        TRY(add_unscored(&join, kept[i], measures[i]));
    }
    const char *source = text_equal(kept[0]->path, kept[count - 1]->path)
                             ? kept[0]->path
                             : arena_format(arena, "%s and the other logs", kept[0]->path);
    TRY(allocated(source));
    describe_join(&join, count, source);
    return make_table(&join, source, joined);
}
