/* Joining stores in one transaction. */
#include "commands/merge/compute.h"

#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static Status merge_input(Context *context, const char *path, Store *output, MergeCounts *counts) {
    /* A second connection to the output would wait for the first for ever. */
    if (is_same_file(output->path, path)) {
        return ASSAY_OK;
    }
    Store input;
    Status status = store_open(context, path, STORE_READ, &input);
    if (status == ASSAY_OK) {
        status = store_merge(context, &input, output, counts);
    }
    store_close(&input);
    return status;
}

static Status merge_inputs(Context *context, Store *output, Merged *merged) {
    NEW(context->arena, merged->counts, merged->input_count);
    TRY(store_open(context, merged->path, STORE_WRITE, output));
    TRY(store_begin(context, output));
    TRY(store_gaps(context, output, &merged->gaps));
    merged->held = merged->gaps.finished;
    progress_begin(context, "merging", merged->input_count);
    for (size_t i = 0; i < merged->input_count; i++) {
        TRY(merge_input(context, merged->inputs[i].path, output, &merged->counts[i]));
        progress_advance(context, 1);
    }
    TRY(store_gaps(context, output, &merged->gaps));
    TRY(store_absent_shards(context, output, &merged->shards));
    return store_commit(context, output);
}

/* So that a mistyped name costs no wait, and is not taken for the output yet to be made. */
static Status check_inputs(Context *context, const Merged *merged) {
    for (size_t i = 0; i < merged->input_count; i++) {
        if (merged->inputs[i].path == NULL) {
            return BAD_USAGE(context, "merge takes the names of stores, not tables");
        }
        Store input;
        const Status status = store_open(context, merged->inputs[i].path, STORE_READ, &input);
        store_close(&input);
        TRY(status);
    }
    return ASSAY_OK;
}

Status merge_stores(Context *context, Merged *merged) {
    TRY(check_inputs(context, merged));
    struct stat facts;
    const bool existed = lstat(merged->path, &facts) == 0;
    Store output = {0};
    const Status status = merge_inputs(context, &output, merged);
    const bool was_made = !existed && output.database != NULL;
    store_close(&output);
    if (status != ASSAY_OK && was_made) {
        unlink(merged->path);
    }
    return status;
}
