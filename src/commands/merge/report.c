/* What a merged store holds, and what it still lacks. */
#include "commands/merge/report.h"

enum { MAX_ROWS_SHOWN = 12 };

static void report_inputs(const Merged *merged, Report *report) {
    Value *rows = put_list(report_root(report), "stores");
    for (size_t i = 0; i < merged->input_count; i++) {
        Value *row = put_object(rows, NULL);
        put_text(row, "store", merged->inputs[i].path);
        put_count(row, "added", merged->counts[i].added);
        put_count(row, "repeated", merged->counts[i].repeated);
    }
    View *view = report_table(report, "stores", rows, "Trials from each store");
    view_keys(view, "store", "added", "repeated", NULL);
    view_limit(view, MAX_ROWS_SHOWN);
}

static void report_gaps(Context *context, const Merged *merged, Report *report) {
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
    view_keys(view, "dataset", "model", "finished", "expected", NULL);
    view_limit(view, MAX_ROWS_SHOWN);
    add_note(context, NOTE_INCOMPLETE,
             "%s is incomplete, and gives no figure for what is unfinished. %s.", merged->path,
             merged->shards.advice);
}

void report_merge(Context *context, const Merged *merged, Report *report) {
    const Gaps *gaps = &merged->gaps;
    Value *root = report_root(report);
    put_text(root, "store", merged->path);
    put_boolean(root, "complete", gaps->count == 0 && gaps->expected > 0);
    put_count(root, "finished", gaps->finished);
    put_count(root, "expected", gaps->expected);
    if (gaps->expected == 0) {
        report_answer(report, "%s is empty: no run had begun in any of the stores.", merged->path);
    } else if (gaps->count == 0) {
        report_answer(report, "%s holds all %s trials. Nothing is missing.", merged->path,
                      number_count(gaps->finished).text);
    } else {
        report_answer(report, "%s holds %s of %s trials, with %s missing.", merged->path,
                      number_count(gaps->finished).text, number_count(gaps->expected).text,
                      number_count(gaps->expected - gaps->finished).text);
    }
    if (merged->held > 0) {
        add_reading(context, "%s: held %s trial%s already, which it keeps.", merged->path,
                    number_count(merged->held).text, plural(merged->held));
    }
    report_inputs(merged, report);
    report_gaps(context, merged, report);
}
