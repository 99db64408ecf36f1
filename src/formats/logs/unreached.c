/* The answers that a run planned and never gave, so that they count as missing. */
#include "formats/logs/log.h"

#include <string.h>

/* The items that any log has of one task. */
typedef struct TaskItems {
    Dictionary names;
    const char **clusters; /* by item; NULL where no log gives one */
    size_t capacity;
} TaskItems;

static Status add_item(TaskItems *items, const char *name, const char *cluster) {
    int32_t code = 0;
    TRY(allocated(name));
    TRY(dictionary_add(&items->names, name, strlen(name), &code));
    RESERVE(items->names.arena, items->clusters, items->capacity, items->names.count);
    items->clusters[code] = cluster != NULL ? cluster : items->clusters[code];
    return ASSAY_OK;
}

static Status add_repeats(Context *context, Log *log, const char *item) {
    for (size_t number = 1; number == 1 || number <= log->planned_repeats; number++) {
        const char *repeat = arena_format(context->arena, "%zu", number);
        TRY(allocated(repeat));
        const char *key = log_key(context->arena, item, repeat);
        TRY(allocated(key));
        if (dictionary_find(&log->keys, key, strlen(key)) < 0) {
            TRY(log_answer(context, log, item, repeat, &(Answer *){NULL}, &(bool){false}));
        }
    }
    return progress_poll(context);
}

/* The items that a log never reached are taken to be those of other logs, and beyond them get
 * numbers. A log that has nothing and states nothing lacks at least one. */
static Status complete_log(Context *context, Log *log, TaskItems *items) {
    const size_t planned = log->planned_items > 0 ? log->planned_items : 1;
    Dictionary own = {.arena = context->arena};
    for (size_t i = 0; i < log->keys.count; i++) {
        const char *item = log->answers[i].item;
        TRY(dictionary_add(&own, item, strlen(item), &(int32_t){0}));
    }
    const size_t reached = own.count;
    for (size_t next = 0, number = 1; own.count < planned; next++) {
        while (next == items->names.count) {
            TRY(add_item(items, arena_format(context->arena, "unreached %zu", number++), NULL));
        }
        const char *item = items->names.names[next];
        TRY(dictionary_add(&own, item, strlen(item), &(int32_t){0}));
    }
    for (size_t i = log->planned_repeats > 1 ? 0 : reached; i < own.count; i++) {
        TRY(add_repeats(context, log, own.names[i]));
    }
    return ASSAY_OK;
}

/* An item whose cluster no log gives has no score either, so `any` cluster serves it. */
static void share_clusters(Log *log, const TaskItems *items, const char *any) {
    for (Answer *answer = log->answers; answer < log->answers + log->keys.count; answer++) {
        if (answer->cluster == NULL && !log_is_scored(log, answer)) {
            const int32_t item = dictionary_find(&items->names, answer->item, strlen(answer->item));
            answer->cluster = items->clusters[item] != NULL ? items->clusters[item] : any;
        }
    }
}

static bool is_whole(const Log *log) {
    bool has_all =
        log->keys.count > 0 && log->keys.count >= log->planned_items * log->planned_repeats;
    for (size_t i = 0; has_all && i < log->keys.count; i++) {
        has_all = log_is_scored(log, &log->answers[i]);
    }
    return has_all;
}

Status logs_add_unreached(Context *context, Log *const *logs, size_t count) {
    Arena *arena = context->arena;
    size_t whole = 0;
    while (whole < count && is_whole(logs[whole])) {
        whole++;
    }
    if (whole == count) {
        return ASSAY_OK;
    }
    Dictionary tasks = {.arena = arena};
    TaskItems *items = NULL;
    int32_t *task_of = NULL;
    const char *any_cluster = NULL;
    NEW(arena, items, count);
    NEW(arena, task_of, count);
    for (size_t i = 0; i < count; i++) {
        const Log *log = logs[i];
        TRY(dictionary_add(&tasks, log->task, strlen(log->task), &task_of[i]));
        items[task_of[i]].names.arena = arena;
        for (const Answer *answer = log->answers; answer < log->answers + log->keys.count;
             answer++) {
            TRY(add_item(&items[task_of[i]], answer->item, answer->cluster));
            any_cluster = any_cluster != NULL ? any_cluster : answer->cluster;
        }
    }
    for (size_t i = whole; i < count; i++) {
        TRY(complete_log(context, logs[i], &items[task_of[i]]));
        share_clusters(logs[i], &items[task_of[i]], any_cluster);
    }
    return ASSAY_OK;
}
