/* The size and the rows of each split. */
#include "commands/split/report.h"

enum { MAX_SHOWN_SPLITS = 12 };

/* `rows` is NULL if the listing is too long. */
static void put_split(const ListedSplit *split, Value *sizes, Value *rows) {
    Value *items[] = {put_object(sizes, NULL), put_object(rows, NULL)};
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        put_count(items[i], "repeat", split->repeat);
        put_count(items[i], "fold", split->fold);
    }
    for (size_t i = 0; i < SPLIT_PARTS; i++) {
        const Rows part = split->parts[i];
        if (part.count > 0) {
            put_count(items[0], split_part_names[i], part.count);
            put_indices(items[1], split_part_names[i], part.rows, part.count);
        }
    }
    put_number(items[0], "train_mean", split->training_mean);
    put_number(items[0], "test_mean", split->test_mean);
}

static void answer(const Listing *listing, Report *report) {
    const size_t count = listing->splits->resampling.split_count;
    const NumberText rows = number_count(listing->dataset->row_count);
    const NumberText most = number_count(listing->most_tested);
    const char *plan = listing->splits->description;
    if (listing->least_tested != listing->most_tested) {
        report_answer(report, "Made %s splits of %s rows: %s. Each tests %s to %s rows.",
                      number_count(count).text, rows.text, plan,
                      number_count(listing->least_tested).text, most.text);
    } else {
        report_answer(report,
                      count == 1 ? "Made %s split of %s rows: %s. It tests %s row%s."
                                 : "Made %s splits of %s rows: %s. Each tests %s row%s.",
                      number_count(count).text, rows.text, plan, most.text,
                      plural(listing->most_tested));
    }
    if (listing->path != NULL) {
        report_answer(report, "Wrote the rows of each part to %s.", listing->path);
    } else {
        report_answer(report,
                      "To get the rows of each part, add ⟦--save-splits FILE⟧ or ⟦--format json⟧.");
    }
}

static void view_parts(View *view, const Listing *listing) {
    view_keys(view, "repeat", "fold", "train", NULL);
    if (listing->has_validation) {
        view_keys(view, "validation", NULL);
    }
    view_keys(view, "test", NULL);
}

static void show_sizes(const Listing *listing, const Value *sizes, Report *report) {
    const Dataset *dataset = listing->dataset;
    const bool has_classes = listing->rarest_class != MISSING_CODE;
    const Style style = has_classes ? STYLE_PERCENT : STYLE_PLAIN;
    View *view = report_table(
        report, "sizes", sizes,
        has_classes ? "Rows in each part, and the share of the rarest class, '%s'"
                    : "Rows in each part, and the mean of '%s'",
        has_classes ? dataset->target.class_names[listing->rarest_class] : dataset->target_name);
    view_parts(view, listing);
    view_column(view, has_classes ? "share in train" : "mean in train", "train_mean", style);
    view_column(view, has_classes ? "share in test" : "mean in test", "test_mean", style);
    view_limit(view, MAX_SHOWN_SPLITS);
    report_paragraph(report, "Repeats, folds and rows count from 0, and a header is not a row.%s",
                     dataset->held_out_count > 0 ? " Test rows are numbered within the test file."
                                                 : "");
}

Status report_splits(Context *context, Listing *listing, Report *report) {
    Value *sizes = report_loose_list(report);
    Value *rows = listing->is_too_long ? NULL : put_list(report_root(report), "splits");
    const size_t count = listing->splits->resampling.split_count;
    progress_begin(context, "splitting", count);
    for (size_t index = 0; index < count; index++) {
        const ArenaMark mark = arena_mark(context->arena);
        ListedSplit split;
        TRY(listing_get(context, listing, index, &split));
        put_split(&split, sizes, rows);
        arena_rewind(context->arena, mark);
        progress_advance(context, 1);
    }
    answer(listing, report);
    show_sizes(listing, sizes, report);
    if (listing->is_too_long) {
        add_note(context, NOTE_UNLISTED, "The splits are too long to list here: read them from %s.",
                 listing->path);
    } else {
        View *view = report_table(report, "splits", rows, "The rows in each part");
        view_parts(view, listing);
        view_for(view, AUDIENCE_PROGRAMS);
    }
    return ASSAY_OK;
}
