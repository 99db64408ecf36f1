/* Finds the logs in a file or below a folder. */
#include "formats/logs/log.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

static const LogFormat *const text_formats[] = {&lm_eval_format, &inspect_json_format,
                                                &lm_eval_totals_format, &swebench_lists_format,
                                                &swebench_nested_format};

/* A named file that does not start with JSON is for another reader to judge. In a folder, it may be
 * a damaged log. */
static Status gather_text(LogFile *file, bool is_in_folder) {
    enum { LOG_DEPTH = 3 }; /* to the members of a log's samples */
    const Source *source = file->source;
    const char *start = source->bytes;
    const char first = json_peek(&start, start + source->length);
    if (first != '{' && first != '[') {
        return ASSAY_OK;
    }
    JsonReader reader;
    json_open(file->context, source, 0, &reader);
    file->reader = &reader;
    file->first = json_next(&reader, first == '{' ? LOG_DEPTH : 1);
    for (size_t i = 0; i < COUNT_OF(text_formats) && file->first != NULL && file->format == NULL;
         i++) {
        file->format = text_formats[i]->recognises(file) ? text_formats[i] : NULL;
    }
    const Status status =
        json_close(&reader, file->format == NULL ? ASSAY_OK : file->format->read(file));
    file->reader = NULL;
    return status == ASSAY_BAD_INPUT && file->format == NULL && !is_in_folder ? ASSAY_OK : status;
}

static Status gather_file(Context *context, const char *encoding, Logs *logs, bool is_in_folder,
                          Source *source) {
    LogFile file = {.context = context, .source = source, .logs = logs};
    if (inspect_archive_format.recognises(&file)) {
        file.format = &inspect_archive_format;
        return file.format->read(&file);
    }
    TRY(source_as_text(file.context, encoding, source));
    return gather_text(&file, is_in_folder);
}

Status logs_gather_file(Context *context, const char *encoding, Logs *logs, Source *source) {
    return gather_file(context, encoding, logs, false, source);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static Status gather_found(Context *context, const char *found, const char *encoding, Logs *logs) {
    if (!path_has_extension(found, ".eval") && !path_has_extension(found, ".json") &&
        !path_has_extension(found, ".jsonl")) {
        return ASSAY_OK;
    }
    const char *path = arena_copy(context->arena, found);
    TRY(allocated(path));
    Source source = {0};
    Status status = source_open_bytes(context, path, &source);
    if (status == ASSAY_OK) {
        status = gather_file(context, encoding, logs, true, &source);
    }
    source_close(context, &source);
    return status;
}

static Status gather_tree(Context *context, FTS *tree, const char *encoding, Logs *logs,
                          TextList *others) {
    for (FTSENT *entry = fts_read(tree); entry != NULL; entry = fts_read(tree)) {
        TRY(progress_poll(context));
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR ||
                   entry->fts_info == FTS_NS) {
            return BAD_INPUT(context, "%s: cannot be read: %s", entry->fts_path,
                             strerror(entry->fts_errno));
        } else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) {
            const size_t known = logs->count;
            TRY(gather_found(context, entry->fts_path, encoding, logs));
            if (logs->count == known) {
                TRY(text_list_add(context->arena, others,
                                  arena_copy(context->arena, entry->fts_name)));
            }
        }
    }
    return errno == ENOMEM ? ASSAY_OUT_OF_MEMORY : ASSAY_OK; /* a whole walk ends with errno 0 */
}

Status logs_gather_folder(Context *context, const char *path, const char *encoding, Logs *logs) {
    enum { MAX_NAMES_SHOWN = 3, WALK_BYTES = 64 * 1024 };
    char *roots[] = {arena_copy(context->arena, path), NULL};
    TRY(allocated(roots[0]));
    /* glibc's fts_open crashes if it is refused memory. */
    FTS *tree =
        memory_has_room(WALK_BYTES) ? fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name) : NULL;
    TRY(allocated(tree));
    const size_t known = logs->count;
    TextList others = {0};
    const Status status = gather_tree(context, tree, encoding, logs, &others);
    fts_close(tree);
    TRY(status);
    if (logs->count == known) {
        return BAD_INPUT(context,
                         "%s: is a directory with no logs of lm-evaluation-harness, Inspect or "
                         "SWE-bench; name the files in it",
                         path);
    }
    if (others.count > 0) {
        Buffer names = {.arena = context->arena};
        buffer_add_names(&names, others.items, others.count, MAX_NAMES_SHOWN);
        add_reading(context, "%s: ignored what is not a log: %s", path, buffer_text(&names));
    }
    return ASSAY_OK;
}
