/* Listing the rows of each split, in a report and in a file. */
#include "commands/split/report.h"

#include "base/moments.h"
#include "io/output_file.h"

enum {
    MAX_SHOWN_SPLITS = 12,
    MAX_LISTED_ROWS = 500000000, /* over all splits: a report holds them all in memory */
    FLUSH_BYTES = 1 << 16
};

typedef struct Listing {
    const Dataset *dataset;
    const Splits *splits;
    int32_t rarest_class; /* MISSING_CODE for regression */
    Value *rows;          /* the list `splits`; NULL if it would be too long */
    Value *sizes;
    OutputFile file;
    size_t least_tested;
    size_t most_tested;
} Listing;

/* Numbers rows by their place in the file that they came from. */
static Status renumber(Arena *arena, const Dataset *dataset, Rows *part) {
    int32_t *places;
    NEW_UNSET(arena, places, part->count);
    for (size_t i = 0; i < part->count; i++) {
        places[i] = dataset_source_row(dataset, part->rows[i]);
    }
    part->rows = places;
    return ASSAY_OK;
}

static Status flush(Context *context, OutputFile *file, Buffer *lines) {
    const char *text;
    TRY(buffer_finish(lines, &text));
    TRY(output_write(context, file, text, lines->length));
    lines->length = 0;
    return progress_poll(context);
}

static Status save_part(Context *context, OutputFile *file, const Split *split, Rows part,
                        const char *name) {
    Buffer lines = {.arena = context->arena};
    for (size_t i = 0; i < part.count; i++) {
        buffer_format(&lines, "%zu,%zu,%d,%s\n", split->repeat, split->fold, part.rows[i], name);
        if (lines.length >= FLUSH_BYTES || i + 1 == part.count) {
            TRY(flush(context, file, &lines));
        }
    }
    return ASSAY_OK;
}

static Status find_rarest_class(Arena *arena, const Dataset *dataset, int32_t *rarest) {
    const Target *target = &dataset->target;
    size_t *counts;
    NEW(arena, counts, target->class_count);
    for (size_t row = 0; target->classes != NULL && row < dataset->row_count; row++) {
        counts[target->classes[row]]++;
    }
    *rarest = MISSING_CODE;
    for (size_t code = 0; code < target->class_count; code++) {
        if (counts[code] > 0 && (*rarest == MISSING_CODE || counts[code] < counts[*rarest])) {
            *rarest = (int32_t)code;
        }
    }
    return ASSAY_OK;
}

/* One figure that shows whether parts are alike: the rarest class's share, or the mean. */
static double target_mean(const Listing *listing, Rows part) {
    const Target *target = &listing->dataset->target;
    Sum mean = {0};
    for (size_t i = 0; i < part.count; i++) {
        const int32_t row = part.rows[i];
        const double value = target->classes == NULL
                                 ? target->values[row]
                                 : target->classes[row] == listing->rarest_class;
        sum_add(&mean, value / (double)part.count);
    }
    return sum_total(mean);
}

static Value *put_split(Value *list, const Split *split) {
    Value *item = put_object(list, NULL);
    put_count(item, "repeat", split->repeat);
    put_count(item, "fold", split->fold);
    return item;
}

static void put_sizes(Listing *listing, const Split *split) {
    const size_t tested = split->test.count;
    listing->least_tested = tested < listing->least_tested ? tested : listing->least_tested;
    listing->most_tested = tested > listing->most_tested ? tested : listing->most_tested;
    Value *item = put_split(listing->sizes, split);
    put_count(item, "train", split->training.count);
    if (split->validation.count > 0) {
        put_count(item, "validation", split->validation.count);
    }
    put_count(item, "test", tested);
    put_number(item, "train_mean", target_mean(listing, split->training));
    put_number(item, "test_mean", target_mean(listing, split->test));
}

static Status list_split(Context *context, Listing *listing, size_t index) {
    Split split;
    TRY(splits_get(context->arena, listing->splits, index, &split));
    put_sizes(listing, &split);
    Value *item = put_split(listing->rows, &split);
    const char *const names[] = {"train", "validation", "test"};
    Rows parts[] = {split.training, split.validation, split.test};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].count == 0) {
            continue;
        }
        TRY(renumber(context->arena, listing->dataset, &parts[i]));
        put_indices(item, names[i], parts[i].rows, parts[i].count);
        if (listing->file.is_open) {
            TRY(save_part(context, &listing->file, &split, parts[i], names[i]));
        }
    }
    return ASSAY_OK;
}

static Status list_splits(Context *context, Listing *listing) {
    static const char header[] = "repeat,fold,row,part\n";
    if (listing->file.is_open) {
        TRY(output_write(context, &listing->file, header, sizeof header - 1));
    }
    const size_t count = listing->splits->resampling.split_count;
    progress_begin(context, "splitting", count);
    for (size_t index = 0; index < count; index++) {
        const ArenaMark mark = arena_mark(context->arena);
        TRY(list_split(context, listing, index));
        arena_rewind(context->arena, mark);
        progress_advance(context, 1);
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

static bool can_list(const Dataset *dataset, size_t split_count) {
    return split_count * dataset->row_count <= MAX_LISTED_ROWS;
}

Status check_listing(Context *context, const Dataset *dataset, size_t split_count,
                     const char *path) {
    if (path == NULL && !can_list(dataset, split_count)) {
        return BAD_INPUT(context,
                         "%s: so many splits of %s rows pass the limit of %s rows listed in all; "
                         "ask for fewer splits, or write them with ⟦--save-splits FILE⟧",
                         dataset->source, number_count(dataset->row_count).text,
                         number_count(MAX_LISTED_ROWS).text);
    }
    return ASSAY_OK;
}

static Status open_lists(Context *context, const char *path, Listing *listing, Report *report) {
    const size_t count = listing->splits->resampling.split_count;
    TRY(check_listing(context, listing->dataset, count, path));
    listing->sizes = report_loose_list(report);
    if (can_list(listing->dataset, count)) {
        listing->rows = put_list(report_root(report), "splits");
    } else {
        add_note(context, NOTE_UNLISTED, "The splits are too long to list here: read them from %s.",
                 path);
    }
    return path == NULL ? ASSAY_OK : output_open(context, path, &listing->file);
}

static void tell_answer(const char *path, const Listing *listing, Report *report) {
    const Resampling *resampling = &listing->splits->resampling;
    const bool varies = listing->least_tested != listing->most_tested;
    report_answer(report, "Made %s split%s of %s rows: %s. %s tests %s%s%s row%s.",
                  number_count(resampling->split_count).text, plural(resampling->split_count),
                  number_count(listing->dataset->row_count).text, listing->splits->description,
                  resampling->split_count == 1 ? "It" : "Each",
                  varies ? number_count(listing->least_tested).text : "", varies ? " to " : "",
                  number_count(listing->most_tested).text, plural(listing->most_tested));
    if (path != NULL) {
        report_answer(report, "Wrote the rows of each part to %s.", path);
    } else {
        report_answer(report,
                      "To get the rows of each part, add ⟦--save-splits FILE⟧ or ⟦--format json⟧.");
    }
}

static void view_parts(View *view, const Listing *listing) {
    static const char *const keys[] = {"repeat", "fold", "train", "validation", "test"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (assay_value_find(assay_value_at(listing->sizes, 0), keys[i]) != NULL) {
            view_column(view, keys[i], keys[i], STYLE_PLAIN);
        }
    }
}

static void tell_sizes(const Listing *listing, Report *report) {
    const Dataset *dataset = listing->dataset;
    const bool has_classes = listing->rarest_class != MISSING_CODE;
    const Style style = has_classes ? STYLE_PERCENT : STYLE_PLAIN;
    View *view = report_table(report, "sizes", listing->sizes, "Rows in each part, and the %s '%s'",
                              has_classes ? "share of the rarest class," : "mean of",
                              has_classes ? dataset->target.class_names[listing->rarest_class]
                                          : dataset->target_name);
    view_parts(view, listing);
    view_column(view, has_classes ? "share in train" : "mean in train", "train_mean", style);
    view_column(view, has_classes ? "share in test" : "mean in test", "test_mean", style);
    view_limit(view, MAX_SHOWN_SPLITS);
    report_paragraph(report, "Repeats, folds and rows count from 0, and a header is not a row.%s",
                     dataset->held_out_count > 0 ? " Test rows are numbered within the test file."
                                                 : "");
}

Status report_splits(Context *context, const Dataset *dataset, const Splits *splits,
                     const char *path, Report *report) {
    Listing listing = {.dataset = dataset, .splits = splits, .least_tested = SIZE_MAX};
    TRY(find_rarest_class(context->arena, dataset, &listing.rarest_class));
    TRY(open_lists(context, path, &listing, report));
    const Status status = list_splits(context, &listing);
    TRY(listing.file.is_open ? output_close(context, &listing.file, status) : status);
    tell_answer(path, &listing, report);
    tell_sizes(&listing, report);
    if (listing.rows != NULL) {
        View *view = report_table(report, "splits", listing.rows, "The rows in each part");
        view_parts(view, &listing);
        view_for(view, AUDIENCE_PROGRAMS);
    }
    return ASSAY_OK;
}
