/* `assay merge`: one store from several, such as a run's shards. */
#include "store/merge.h"

#include <sys/stat.h>
#include <unistd.h>

#include "commands/command.h"
#include "store/gaps.h"

enum { MAX_ROWS_SHOWN = 12 };

typedef struct MergeSettings {
    const char *output;
} MergeSettings;

typedef struct Merged {
    MergeCounts *counts; /* by input */
    size_t held;         /* trials that the output had already */
    Gaps gaps;
    AbsentShards shards;
} Merged;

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

static Status merge_inputs(Context *context, const Arguments *arguments, const char *path,
                           Store *output, Merged *merged) {
    NEW(context->arena, merged->counts, arguments->input_count);
    TRY(store_open(context, path, STORE_WRITE, output));
    TRY(store_begin(context, output));
    TRY(store_gaps(context, output, &merged->gaps));
    merged->held = merged->gaps.finished;
    progress_begin(context, "merging", arguments->input_count);
    for (size_t i = 0; i < arguments->input_count; i++) {
        TRY(merge_input(context, arguments->inputs[i].path, output, &merged->counts[i]));
        progress_advance(context, 1);
    }
    TRY(store_gaps(context, output, &merged->gaps));
    TRY(store_absent_shards(context, output, &merged->shards));
    return store_commit(context, output);
}

/* So that a mistyped name costs no wait, and is not taken for the output yet to be made. */
static Status check_inputs(Context *context, const Arguments *arguments) {
    for (size_t i = 0; i < arguments->input_count; i++) {
        if (arguments->inputs[i].path == NULL) {
            return BAD_USAGE(context, "merge takes the names of stores, not tables");
        }
        Store input;
        const Status status = store_open(context, arguments->inputs[i].path, STORE_READ, &input);
        store_close(&input);
        TRY(status);
    }
    return ASSAY_OK;
}

static void tell_inputs(const Arguments *arguments, const Merged *merged, Report *report) {
    Value *rows = put_list(report_root(report), "stores");
    for (size_t i = 0; i < arguments->input_count; i++) {
        Value *row = put_object(rows, NULL);
        put_text(row, "store", arguments->inputs[i].path);
        put_count(row, "added", merged->counts[i].added);
        put_count(row, "repeated", merged->counts[i].repeated);
    }
    View *view = report_table(report, "stores", rows, "Trials from each store");
    view_column(view, "store", "store", STYLE_PLAIN);
    view_column(view, "added", "added", STYLE_PLAIN);
    view_column(view, "repeated", "repeated", STYLE_PLAIN);
    view_limit(view, MAX_ROWS_SHOWN);
}

static void tell_gaps(Context *context, const char *path, const Merged *merged, Report *report) {
    const Gaps *gaps = &merged->gaps;
    Value *rows = put_list(report_root(report), "missing");
    put_indices(report_root(report), "missing_shards", merged->shards.items,
                gaps->count > 0 ? merged->shards.count : 0);
    if (gaps->count == 0) {
        return;
    }
    for (const Gap *gap = gaps->items; gap < gaps->items + gaps->count; gap++) {
        Value *row = put_object(rows, NULL);
        put_text(row, "dataset", gap->dataset);
        put_text(row, "model", gap->learner);
        put_count(row, "finished", gap->finished);
        put_count(row, "expected", gap->expected);
    }
    View *view = report_table(report, "missing", rows, "Unfinished");
    view_column(view, "dataset", "dataset", STYLE_PLAIN);
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, "finished", "finished", STYLE_PLAIN);
    view_column(view, "expected", "expected", STYLE_PLAIN);
    view_limit(view, MAX_ROWS_SHOWN);
    add_note(context, NOTE_INCOMPLETE,
             "%s is incomplete, and gives no figure for what is unfinished. %s.", path,
             merged->shards.advice);
}

static void tell(Context *context, const Arguments *arguments, const char *path,
                 const Merged *merged, Report *report) {
    const Gaps *gaps = &merged->gaps;
    Value *root = report_root(report);
    put_text(root, "store", path);
    put_boolean(root, "complete", gaps->count == 0 && gaps->expected > 0);
    put_count(root, "finished", gaps->finished);
    put_count(root, "expected", gaps->expected);
    if (gaps->expected == 0) {
        report_answer(report, "%s is empty: no run had begun in any of the stores.", path);
    } else if (gaps->count == 0) {
        report_answer(report, "%s holds all %s trials. Nothing is missing.", path,
                      number_count(gaps->finished).text);
    } else {
        report_answer(report, "%s holds %s of %s trials, with %s missing.", path,
                      number_count(gaps->finished).text, number_count(gaps->expected).text,
                      number_count(gaps->expected - gaps->finished).text);
    }
    if (merged->held > 0) {
        add_reading(context, "%s: held %s trial%s already, which it keeps.", path,
                    number_count(merged->held).text, plural(merged->held));
    }
    tell_inputs(arguments, merged, report);
    tell_gaps(context, path, merged, report);
}

static Status execute(Context *context, const void *settings, const Arguments *arguments,
                      Report *report) {
    const char *path = ((const MergeSettings *)settings)->output;
    if (path == NULL) {
        return BAD_USAGE(context, "merge needs a store to write; name it with ⟦-o⟧");
    }
    TRY(check_inputs(context, arguments));
    struct stat facts;
    const bool existed = lstat(path, &facts) == 0;
    Store output = {0};
    Merged merged = {0};
    const Status status = merge_inputs(context, arguments, path, &output, &merged);
    const bool was_made = !existed && output.database != NULL;
    store_close(&output);
    if (status == ASSAY_OK) {
        tell(context, arguments, path, &merged, report);
    } else if (was_made) {
        unlink(path);
    }
    return status;
}

static const Parameter parameters[] = {{.name = "output",
                                        .kind = PARAMETER_TEXT,
                                        .offset = offsetof(MergeSettings, output),
                                        .placeholder = "STORE",
                                        .letter = 'o',
                                        .help = "the store to make, or to add to"},
                                       {0}};

static const Example examples[] = {
    {"Join the shards of a run", "assay merge shard-*.db -o study.db"},
    {"Add one that finished late", "assay merge shard-7.db -o study.db"},
    {0}};

const Command merge_command = {
    .entry = {.name = "merge",
              .summary = "join stores, such as the shards of a run",
              .parameters = parameters,
              .settings_size = sizeof(MergeSettings)},
    .usage = "STORE... -o STORE",
    .description = "Joins stores that ⟦`assay run --store`⟧ made with one seed and plan, and says "
                   "what is still missing. Results that two stores share must agree; if any store "
                   "is refused, none is joined. The same run with the merged store then trains "
                   "nothing, and reports what one machine would have.",
    .examples = examples,
    .min_inputs = 1,
    .max_inputs = SIZE_MAX,
    .execute = execute};
