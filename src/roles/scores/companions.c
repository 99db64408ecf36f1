/* The columns that accompany scores: each run's price, and each item's subgroup. */
#include "roles/scores/companions.h"

#include "base/dictionary.h"
#include <math.h>
#include <string.h>

typedef struct Gathering {
    Context *context;
    const Frame *stack;
    const Key *tasks;
    const Scores *scores;
    double *prices; /* [model][task]: the mean so far */
    uint32_t *priced_runs;
    int32_t *subgroups;
    Dictionary subgroup_names;
} Gathering;

/* In these two, the part's rows recur from row `first` of the stack up to `end`. */
static Status gather_prices(Gathering *job, const Frame *part, const Column *prices, size_t first,
                            size_t end) {
    Context *context = job->context;
    if (part->series_role == KEY_MODEL && part->series.count > 1) {
        return BAD_USAGE(context,
                         "⟦--price⟧ needs each model's own prices, but a row of %s has several "
                         "models; give a row for each model and item",
                         part->table->source);
    }
    for (size_t row = first; row < end; row++) {
        const size_t own = (row - first) % part->table->row_count;
        if (job->stack->left_out[row] || column_is_missing(prices, own)) {
            continue;
        }
        const double price = prices->type == COLUMN_NUMERIC ? prices->numbers[own] : NAN;
        if (!(price >= 0 && isfinite(price))) {
            return BAD_INPUT(context, "%s, column '%s': a price must be a number from 0 up",
                             frame_place(context->arena, job->stack, row), prices->name);
        }
        const size_t model = (size_t)key_code(&job->stack->keys[KEY_MODEL], row);
        const size_t cell = model * job->scores->task_count + (size_t)job->tasks->codes[row];
        job->prices[cell] += (price - job->prices[cell]) / ++job->priced_runs[cell];
    }
    return ASSAY_OK;
}

static Status gather_subgroups(Gathering *job, const Frame *part, const Column *column,
                               size_t first, size_t end) {
    Context *context = job->context;
    Column labels;
    TRY(column_as_labels(context, column, part->table->row_count, &labels));
    for (size_t row = first; row < end; row++) {
        if (job->stack->left_out[row]) {
            continue;
        }
        const int32_t label = labels.codes[(row - first) % part->table->row_count];
        const char *name = label == MISSING_CODE ? "(blank)" : labels.levels[label];
        int32_t *subgroup = &job->subgroups[job->tasks->codes[row]];
        int32_t code;
        TRY(dictionary_add(&job->subgroup_names, name, strlen(name), &code));
        if (*subgroup != MISSING_CODE && *subgroup != code) {
            return BAD_INPUT(context,
                             "%s: this %s has '%s' in column '%s' here and '%s' before; ⟦--by⟧ "
                             "needs one value for each",
                             frame_place(context->arena, job->stack, row),
                             scores_task_noun(job->scores), name, column->name,
                             job->subgroup_names.names[*subgroup]);
        }
        *subgroup = code;
    }
    return ASSAY_OK;
}

static Status gather_part(Gathering *job, const Frame *part, bool is_of_logs,
                          const ScoresOptions *options, size_t first, size_t end) {
    const Column *column;
    if (options->price != NULL) {
        TRY(table_find(job->context, part->table, "⟦--price⟧",
                       is_of_logs ? "price" : options->price, &column));
        TRY(gather_prices(job, part, column, first, end));
    }
    if (options->by != NULL) {
        TRY(table_find(job->context, part->table, "⟦--by⟧", is_of_logs ? "subgroup" : options->by,
                       &column));
        TRY(gather_subgroups(job, part, column, first, end));
    }
    return ASSAY_OK;
}

Status add_companions(Context *context, const Frame *frame, const Key *tasks, const LogTable *logs,
                      const ScoresOptions *options, Scores *scores) {
    Arena *arena = context->arena;
    const size_t cells = options->price != NULL ? scores->model_count * scores->task_count : 0;
    const size_t grouped = options->by != NULL ? scores->task_count : 0;
    Gathering job = {context, frame, tasks, scores, .subgroup_names.arena = arena};
    NEW(arena, job.prices, cells);
    NEW(arena, job.priced_runs, cells);
    NEW(arena, job.subgroups, grouped);
    for (size_t task = 0; task < grouped; task++) {
        job.subgroups[task] = MISSING_CODE;
    }
    /* A stack has rows for each series of each part; a lone frame's series share its rows. */
    const bool is_stack = frame->part_count > 0;
    const Frame *parts = is_stack ? frame->parts : frame;
    size_t first = 0;
    for (const Frame *part = parts; part < parts + (is_stack ? frame->part_count : 1); part++) {
        const size_t end = first + part->table->row_count * (is_stack ? part->series.count : 1);
        TRY(gather_part(&job, part, logs != NULL && part->table == &logs->table, options, first,
                        end));
        first = end;
    }
    for (size_t cell = 0; cell < cells; cell++) {
        job.prices[cell] = job.priced_runs[cell] > 0 ? job.prices[cell] : NAN;
    }
    scores->prices = cells > 0 ? job.prices : NULL;
    scores->subgroups = grouped > 0 ? job.subgroups : NULL;
    scores->subgroup_names = job.subgroup_names.names;
    scores->subgroup_count = job.subgroup_names.count;
    scores->subgroup_column = options->by;
    return ASSAY_OK;
}
