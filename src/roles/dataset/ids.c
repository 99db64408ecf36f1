/* Columns that name a row or its owner, and measure nothing. Ids are often handed out in an order
 * that gives the target away, and a learner knows again an owner that it met in training. */
#include <math.h>

#include "data/levels.h"
#include "data/sparse.h"
#include "roles/dataset/draft.h"
#include "roles/vocabulary.h"

enum {
    MIN_UNNAMED_IDS = 20, /* fewer numbers may run on by chance */
    MIN_NAMED_IDS = 10,   /* and fewer codes of a category may all differ */
    MIN_OWNERS = 3        /* two values under `student` are a yes and a no */
};

static const double NEARLY_ALL = 0.9;

static bool are_whole(const double *values, size_t count) {
    for (size_t row = 0; row < count; row++) {
        if (!isnan(values[row]) && values[row] != floor(values[row])) {
            return false;
        }
    }
    return true;
}

/* Whole numbers that run on without a gap are an index if they count from 0 or 1, or are shuffled.
 * In order from any other start they may as well be the steps of a measurement. */
static Status identity_of_run(Arena *arena, const double *values, size_t count,
                              Identity *identity) {
    double least = INFINITY;
    bool rises = true;
    bool falls = true;
    for (size_t row = 0; row < count; row++) {
        least = fmin(least, values[row]);
        rises &= row == 0 || values[row] > values[row - 1];
        falls &= row == 0 || values[row] < values[row - 1];
    }
    bool *is_seen = NULL;
    NEW(arena, is_seen, count);
    for (size_t row = 0; row < count; row++) {
        const double place = values[row] - least;
        if (!(place < (double)count) || is_seen[(size_t)place]) {
            return ASSAY_OK;
        }
        is_seen[(size_t)place] = true;
    }
    *identity = least == 0 || least == 1 || !(rises || falls) ? IDENTIFIES_ROWS : MAY_IDENTIFY_ROWS;
    return ASSAY_OK;
}

static Identity identity_by_counts(Naming naming, size_t distinct, size_t known) {
    const bool is_of_owner = naming == NAMES_OWNER || naming == NAMES_OWNER_ID;
    if (is_of_owner && distinct < known) {
        return distinct >= (naming == NAMES_OWNER ? MIN_OWNERS : 2) ? IDENTIFIES_OWNERS
                                                                    : IDENTIFIES_NOTHING;
    }
    if (naming == NAMES_UNKNOWN || naming == NAMES_QUANTITY) {
        return distinct == known && distinct >= MIN_UNNAMED_IDS ? IDENTIFIES_ROWS
                                                                : IDENTIFIES_NOTHING;
    }
    const size_t fewest = naming == NAMES_THING ? MIN_NAMED_IDS : 2;
    return distinct >= fewest && (double)distinct >= NEARLY_ALL * (double)known
               ? IDENTIFIES_ROWS
               : IDENTIFIES_NOTHING;
}

Status find_identity(Context *context, const Column *column, size_t row_count, Identity *identity,
                     size_t *distinct) {
    const Naming naming = header_naming(column->name);
    const bool is_named = naming != NAMES_UNKNOWN && naming != NAMES_QUANTITY;
    *identity = IDENTIFIES_NOTHING;
    *distinct = row_count;
    if (column->type == COLUMN_NUMERIC) {
        /* A pipeline may pick an array's columns by place. */
        if (naming == NAMES_QUANTITY || is_array_column_name(column->name) || column->is_date ||
            !are_whole(column->numbers, row_count)) {
            return ASSAY_OK;
        }
    } else if (!is_named && (!column->declared || column->is_free_text)) {
        return ASSAY_OK; /* text, of which a pipeline can make features */
    }
    const ArenaMark mark = arena_mark(context->arena);
    if (column->type == COLUMN_NUMERIC && !is_named) {
        TRY(row_count >= MIN_UNNAMED_IDS
                ? identity_of_run(context->arena, column->numbers, row_count, identity)
                : ASSAY_OK);
    } else {
        Column labels;
        LevelCounts counts;
        TRY(column_as_labels(context, column, row_count, &labels));
        TRY(levels_count(context->arena, &labels, row_count, &counts));
        *identity = identity_by_counts(naming, counts.occurring, counts.known);
        *distinct = counts.occurring;
    }
    arena_rewind(context->arena, mark);
    return progress_poll(context);
}
