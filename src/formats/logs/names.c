/* Names the tasks and models of logs, so that what should pair does and no two runs merge. */
#include "formats/logs/log.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* What may tell two runs of a model apart, in order of preference. */
typedef enum Tag { TAG_NONE, TAG_FOLDER, TAG_DATE, TAG_FILE, TAG_PATH, TAG_COUNT } Tag;

const char *log_folder(Arena *arena, const char *path, size_t levels) {
    char resolved[PATH_MAX];
    const char *folder = arena_format(arena, "%.*s.", (int)(path_file_name(path) - path), path);
    if (folder == NULL || realpath(folder, resolved) == NULL) {
        return NULL;
    }
    for (char *slash = strrchr(resolved, '/'); slash != NULL; slash = strrchr(resolved, '/')) {
        if (levels-- == 0) {
            return slash[1] != '\0' ? arena_copy(arena, slash + 1) : NULL;
        }
        *slash = '\0';
    }
    return NULL;
}

const char *log_full_task(Arena *arena, const Log *log) {
    return log->filter == NULL ? log->task : arena_format(arena, "%s (%s)", log->task, log->filter);
}

/* A pipe or a renamed file is taken to be of the one task that other logs name. */
static void name_tasks(Log *const *logs, size_t count) {
    const char *named = NULL;
    bool is_one = true;
    for (size_t i = 0; i < count; i++) {
        named = named == NULL ? logs[i]->task : named;
        is_one &= logs[i]->task == NULL || text_equal(named, logs[i]->task);
    }
    for (size_t i = 0; i < count; i++) {
        if (logs[i]->task == NULL) {
            logs[i]->task = named != NULL && is_one ? named : "unnamed task";
        }
    }
}

static const char *tag_text(Arena *arena, const Log *log, Tag tag) {
    const char *text = tag == TAG_FOLDER ? log_folder(arena, log->path, 0)
                       : tag == TAG_DATE ? log->date
                       : tag == TAG_FILE ? path_stem(arena, log->path)
                       : tag == TAG_PATH ? log->path
                                         : NULL;
    return text != NULL ? text : "";
}

/* Marks each log that has the same model, task and tag as another. */
static Status find_clashes(Arena *arena, Log *const *logs, size_t count, Tag tag, bool *clashes) {
    Dictionary keys = {.arena = arena};
    size_t *firsts = NULL;
    NEW(arena, firsts, count);
    for (size_t i = 0; i < count; i++) {
        const Log *log = logs[i];
        const char *key =
            arena_format(arena, "%s\n%s\n%s\n%s", log->model, log->task,
                         log->filter != NULL ? log->filter : "", tag_text(arena, log, tag));
        TRY(allocated(key));
        const size_t known = keys.count;
        int32_t code = 0;
        TRY(dictionary_add(&keys, key, strlen(key), &code));
        if (keys.count > known) {
            firsts[code] = i;
        } else {
            clashes[i] = clashes[firsts[code]] = true;
        }
    }
    return ASSAY_OK;
}

static Status rename_run(Context *context, Log *log, Tag tag) {
    if (tag == TAG_COUNT) {
        return BAD_INPUT(context, "%s: the run of '%s' is given twice; give it once", log->path,
                         log->model);
    }
    add_note(context, NOTE_SAME_MODEL,
             "There are several runs of '%s' on one task. They are kept apart, as models named by "
             "their %s; leave out any that is stale.",
             log->model,
             tag == TAG_FOLDER ? "folders"
             : tag == TAG_DATE ? "dates"
                               : "files");
    return allocated(log->model = arena_format(context->arena, "%s (%s)", log->model,
                                               tag_text(context->arena, log, tag)));
}

Status logs_name(Context *context, Log *const *logs, size_t count) {
    Arena *arena = context->arena;
    name_tasks(logs, count);
    Dictionary models = {.arena = arena};
    int32_t *codes = NULL;
    Tag *tags = NULL;     /* by model: the first that parts all of its runs */
    bool *clashes = NULL; /* [tag][log] */
    NEW(arena, codes, count);
    NEW(arena, tags, count);
    NEW(arena, clashes, count * TAG_COUNT);
    for (Tag tag = TAG_NONE; tag < TAG_COUNT; tag++) {
        TRY(find_clashes(arena, logs, count, tag, clashes + tag * count));
        for (size_t i = 0; i < count; i++) {
            TRY(dictionary_add(&models, logs[i]->model, strlen(logs[i]->model), &codes[i]));
            tags[codes[i]] += clashes[tag * count + i] && tags[codes[i]] == tag;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const Tag tag = tags[codes[i]];
        if (tag == TAG_COUNT ? clashes[TAG_PATH * count + i] : tag == TAG_FOLDER || clashes[i]) {
            TRY(rename_run(context, logs[i], tag));
        }
    }
    return ASSAY_OK;
}
