/* Features that name a row or its owner, and measure nothing. */
#include <math.h>

#include "data/levels.h"
#include "infer/leakage/checks.h"

enum { MIN_IDS = 20 };

typedef enum Identity { IDENTIFIES_ROWS, IDENTIFIES_OWNERS, IDENTIFIES_NOTHING } Identity;

static bool is_small_letter(char character) {
    return character >= 'a' && character <= 'z';
}

/* Words part at anything but a letter, and where a capital follows a small letter. */
static size_t word_length(const char *text) {
    size_t length = 0;
    while (is_small_letter(ascii_lower(text[length])) &&
           (length == 0 || is_small_letter(text[length]) || !is_small_letter(text[length - 1]))) {
        length++;
    }
    return length;
}

static bool is_named_like_id(const char *name) {
    static const char *const anywhere[] = {"id", "uid", "uuid", "guid", "identifier"};
    static const char *const alone[] = {"index", "idx", "key", "row", "rowid", "userid", "serial"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(alone); i++) {
        found |= text_equal_folded(name, alone[i]);
    }
    for (const char *at = name; *at != '\0';) {
        const size_t length = word_length(at);
        for (size_t i = 0; i < COUNT_OF(anywhere); i++) {
            found |= length == strlen(anywhere[i]) && text_starts_folded(at, anywhere[i]);
        }
        at += length == 0 ? 1 : length;
    }
    return found;
}

static bool are_whole(const double *values, size_t count) {
    for (size_t row = 0; row < count; row++) {
        if (!isnan(values[row]) && values[row] != floor(values[row])) {
            return false;
        }
    }
    return true;
}

/* Whether the values are a run of consecutive numbers in any order, but for dropped rows. */
static Status numbers_the_rows(Arena *arena, const Dataset *dataset, const double *values,
                               size_t count, bool *answer) {
    const size_t span = (size_t)dataset_source_row(dataset, (int32_t)count - 1) + 1;
    bool *is_seen = NULL; /* by remainder, which tells apart values less than `span` apart */
    NEW(arena, is_seen, span);
    double least = INFINITY;
    double greatest = -INFINITY;
    *answer = false;
    for (size_t row = 0; row < count; row++) {
        least = fmin(least, values[row]);
        greatest = fmax(greatest, values[row]);
        if (isnan(values[row]) || !(greatest - least < (double)span)) {
            return ASSAY_OK;
        }
        const size_t place = (size_t)(values[row] - values[0] + (double)span) % span;
        if (is_seen[place]) {
            return ASSAY_OK;
        }
        is_seen[place] = true;
    }
    *answer = true;
    return ASSAY_OK;
}

static Status identity_of(Context *context, const Dataset *dataset, const Column *column,
                          Identity *identity) {
    const size_t count = dataset->row_count - dataset->held_out_count;
    const bool is_named = is_named_like_id(column->name);
    *identity = IDENTIFIES_NOTHING;
    if (column->type == COLUMN_NUMERIC) {
        bool counts_rows = false;
        if (count < MIN_IDS || column->is_date || !are_whole(column->numbers, count)) {
            return ASSAY_OK;
        }
        TRY(numbers_the_rows(context->arena, dataset, column->numbers, count, &counts_rows));
        if (counts_rows || !is_named) {
            *identity = counts_rows ? IDENTIFIES_ROWS : IDENTIFIES_NOTHING;
            return ASSAY_OK;
        }
    } else if (column->level_count < MIN_IDS) {
        return ASSAY_OK;
    }
    Column labels;
    LevelCounts counts;
    TRY(column_as_labels(context, column, count, &labels));
    TRY(levels_count(context->arena, &labels, count, &counts));
    const double nearly_all = 0.9;
    if (counts.occurring < MIN_IDS) {
        return ASSAY_OK;
    }
    if ((double)counts.occurring >= (is_named ? nearly_all : 1) * (double)counts.known) {
        *identity = IDENTIFIES_ROWS;
    } else if (is_named && dataset->groups == NULL) {
        *identity = IDENTIFIES_OWNERS;
    }
    return ASSAY_OK;
}

Status find_identifiers(Context *context, const Dataset *dataset, bool *is_row_id,
                        Leakage *leakage) {
    for (size_t feature = 0; feature < dataset->feature_count; feature++) {
        const Column *column = &dataset->features[feature];
        const ArenaMark mark = arena_mark(context->arena);
        Identity identity = IDENTIFIES_NOTHING;
        TRY(identity_of(context, dataset, column, &identity));
        arena_rewind(context->arena, mark);
        is_row_id[feature] = identity == IDENTIFIES_ROWS;
        if (is_row_id[feature]) {
            TRY(text_list_add(context->arena, &leakage->row_ids, column->name));
        } else if (identity == IDENTIFIES_OWNERS && leakage->owner_id == NULL) {
            leakage->owner_id = column->name;
        }
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}
