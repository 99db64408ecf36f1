/* Putting a score table's tasks in time order. */
#include "roles/scores/times.h"

#include "base/order.h"
#include "roles/join.h"
#include "roles/scores/measures.h"
#include "roles/times.h"
#include <math.h>

/* How many different rows these columns have; any may be NULL. */
static Status count_rows(const ScoreLayout *layout, const Column *const *columns, size_t count,
                         size_t *found) {
    Context *context = layout->resolver.context;
    const Table *table = layout->resolver.table;
    const ArenaMark mark = arena_mark(context->arena);
    double *codes;
    NEW(context->arena, codes, table->row_count);
    const Column groups = {.type = COLUMN_NUMERIC, .numbers = codes};
    *found = 1;
    for (const Column *const *at = columns; at < columns + count; at++) {
        if (*at != NULL) {
            Join join = {0};
            JoinSide side = {.keys = {&groups, *at}, .row_count = table->row_count};
            TRY(join_on_keys(context, &side, 1, &join));
            for (size_t row = 0; row < table->row_count; row++) {
                codes[row] = side.codes[row];
            }
            *found = join.code_count;
        }
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

#define COUNT_ROWS(layout, found, ...)                  \
    count_rows(layout, (const Column *[]){__VA_ARGS__}, \
               sizeof((const Column *[]){__VA_ARGS__}) / sizeof(const Column *), found)

/* In a table with a row for each model, date and store, the column of stores; or NULL. */
static Status find_series(const ScoreLayout *layout, const ScoreColumns *keys,
                          const Column **series) {
    const Table *table = layout->resolver.table;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const ColumnFacts *facts = resolver_facts(&layout->resolver, at);
        size_t rows = 0;
        if (resolver_is_free(&layout->resolver, at) && at != keys->time && at != keys->value &&
            !facts_have_fractions(facts) && 2 * facts->distinct <= facts->known &&
            !is_named(layout, at, MEANS_MEASURE_NAME)) {
            TRY(COUNT_ROWS(layout, &rows, keys->model, keys->dataset, keys->repeat, keys->time,
                           at));
        }
        if (rows == table->row_count) {
            *series = at;
            break;
        }
    }
    return ASSAY_OK;
}

/* The other keys do not tell the rows apart. An id that recurs over time is a series, and like any
 * recurring id a cluster. Where models are columns, rows need no names. */
static Status name_by_time(const ScoreLayout *layout, bool has_ids, ScoreColumns *keys,
                           bool *fits) {
    size_t rows = 0;
    keys->item = keys->item == keys->time ? NULL : keys->item;
    TRY(COUNT_ROWS(layout, &rows, keys->model, keys->dataset, keys->item, keys->repeat,
                   keys->time));
    *fits = rows == layout->resolver.table->row_count;
    if (!*fits && keys->model == NULL) {
        *fits = !has_ids && keys->dataset == NULL && keys->repeat == NULL;
        keys->item = NULL;
        return ASSAY_OK;
    }
    if (!*fits && keys->item == NULL) {
        TRY(find_series(layout, keys, &keys->item));
        *fits = keys->item != NULL;
    }
    keys->cluster = keys->cluster == NULL && has_ids ? keys->item : keys->cluster;
    keys->time_names_items = keys->item != NULL;
    keys->item = keys->item != NULL ? keys->item : keys->time;
    return ASSAY_OK;
}

/* Dates that are each one model's own say when it was made or run. */
static Status models_share_dates(const ScoreLayout *layout, bool *do_share) {
    size_t dates = 0;
    size_t pairs = 0;
    size_t models = 0;
    TRY(COUNT_ROWS(layout, &dates, layout->dates));
    TRY(COUNT_ROWS(layout, &models, layout->columns.model));
    TRY(COUNT_ROWS(layout, &pairs, layout->dates, layout->columns.model));
    *do_share = 3 * pairs > 2 * dates * models;
    return ASSAY_OK;
}

static Status fit_times(const ScoreLayout *layout, const ScoresOptions *options, ScoreColumns *keys,
                        bool *fits) {
    const bool is_asked = options->time != NULL;
    const bool has_ids = keys->item != NULL && keys->item != keys->time;
    if (keys->item == NULL && keys->dataset != NULL && options->rows != ROWS_DATASETS &&
        !is_named(layout, keys->dataset, MEANS_DATASET)) {
        keys->item = keys->dataset;
        keys->dataset = NULL;
    }
    size_t rows = 0;
    TRY(COUNT_ROWS(layout, &rows, keys->model, keys->dataset, keys->item, keys->repeat));
    if (rows == layout->resolver.table->row_count && has_tasks(keys)) {
        size_t tasks = 0;
        size_t dated = 0;
        TRY(COUNT_ROWS(layout, &tasks, keys->dataset, keys->item));
        TRY(COUNT_ROWS(layout, &dated, keys->dataset, keys->item, keys->time));
        *fits = is_asked || (keys->item != NULL && dated == tasks);
        return ASSAY_OK;
    }
    *fits = is_asked;
    TRY(is_asked ? ASSAY_OK : models_share_dates(layout, fits));
    return *fits ? name_by_time(layout, has_ids, keys, fits) : ASSAY_OK;
}

Status settle_times(ScoreLayout *layout, const ScoresOptions *options) {
    ScoreColumns keys = layout->columns;
    if (layout->dates == NULL || keys.fold != NULL || options->repeats_in_order ||
        options->rows == ROWS_FOLDS || options->rows == ROWS_MODELS) {
        return ASSAY_OK;
    }
    keys.time = layout->dates;
    TRY(read_times(layout->resolver.context, layout->resolver.table, keys.time,
                   options->time != NULL, &keys.times));
    bool fits = false;
    TRY(keys.times != NULL ? fit_times(layout, options, &keys, &fits) : ASSAY_OK);
    if (fits) {
        layout->is_long |= keys.model != NULL;
        layout->columns = keys;
        resolver_take(&layout->resolver, keys.time, "the times", USE_NAMES);
    }
    if (fits && layout->is_long && keys.value == NULL) {
        layout->columns.value = first_measure(layout, false);
    }
    return ASSAY_OK;
}

Status assign_periods(Context *context, const Frame *frame, const Key *tasks,
                      const ScoresOptions *options, Scores *scores) {
    if (frame->times == NULL || scores->task_kind == TASK_FOLD) {
        return ASSAY_OK;
    }
    double *times;
    NEW_UNSET(context->arena, times, tasks->count);
    for (size_t task = 0; task < tasks->count; task++) {
        times[task] = NAN;
    }
    for (size_t row = 0; row < frame->table->row_count; row++) {
        if (!frame->left_out[row] && !isnan(frame->times[row])) {
            times[tasks->codes[row]] = frame->times[row];
        }
    }
    for (size_t row = 0; row < frame->table->row_count; row++) {
        const double time = frame->left_out[row] ? 0 : times[tasks->codes[row]];
        if (frame->left_out[row] || frame->times[row] == time ||
            (isnan(frame->times[row]) && !isnan(time))) {
            continue;
        }
        const char *fault =
            isnan(time) ? "this item has no time" : "this item has another time elsewhere";
        if (options->time != NULL) {
            return BAD_INPUT(context, "%s: %s; ⟦--time⟧ needs one time for each item",
                             frame_place(context->arena, frame, row), fault);
        }
        add_reading(context, "%s: %s, so the dates were not used",
                    frame_place(context->arena, frame, row), fault);
        return ASSAY_OK;
    }
    return dense_ranks(context->arena, times, tasks->count, &scores->design.periods,
                       &scores->design.period_count);
}
