/* Drawing, measuring and saving the splits. */
#include "commands/split/compute.h"

#include "base/moments.h"
#include "base/number.h"

enum {
    MAX_LISTED_ROWS = 500000000, /* over all splits: a report holds them all in memory */
    FLUSH_BYTES = 1 << 16
};

const char *const split_part_names[] = {"train", "validation", "test"};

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

static Status save_part(Context *context, OutputFile *file, const Split *split, Rows part,
                        const char *name) {
    Buffer lines = {.arena = context->arena};
    for (size_t i = 0; i < part.count; i++) {
        buffer_format(&lines, "%zu,%zu,%d,%s\n", split->repeat, split->fold, part.rows[i], name);
        if (lines.length >= FLUSH_BYTES || i + 1 == part.count) {
            TRY(output_write_buffer(context, file, &lines));
            lines.length = 0;
            TRY(progress_poll(context));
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

/* One number that shows whether parts are alike: the rarest class's share, or the mean. */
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

Status listing_open(Context *context, Listing *listing) {
    static const char header[] = "repeat,fold,row,part\n";
    const size_t count = listing->splits->resampling.split_count;
    TRY(check_listing(context, listing->dataset, count, listing->path));
    TRY(find_rarest_class(context->arena, listing->dataset, &listing->rarest_class));
    listing->is_too_long = !can_list(listing->dataset, count);
    listing->least_tested = SIZE_MAX;
    if (listing->path == NULL) {
        return ASSAY_OK;
    }
    TRY(output_open(context, listing->path, &listing->file));
    return output_write(context, &listing->file, header, sizeof header - 1);
}

Status listing_get(Context *context, Listing *listing, size_t index, ListedSplit *listed) {
    Split split;
    TRY(splits_get(context->arena, listing->splits, index, &split));
    const size_t tested = split.test.count;
    listing->least_tested = tested < listing->least_tested ? tested : listing->least_tested;
    listing->most_tested = tested > listing->most_tested ? tested : listing->most_tested;
    listing->has_validation |= split.validation.count > 0;
    *listed = (ListedSplit){.repeat = split.repeat,
                            .fold = split.fold,
                            .parts = {split.training, split.validation, split.test},
                            .training_mean = target_mean(listing, split.training),
                            .test_mean = target_mean(listing, split.test)};
    for (size_t i = 0; i < SPLIT_PARTS; i++) {
        TRY(renumber(context->arena, listing->dataset, &listed->parts[i]));
        if (listing->path != NULL) {
            TRY(save_part(context, &listing->file, &split, listed->parts[i], split_part_names[i]));
        }
    }
    return progress_poll(context);
}
