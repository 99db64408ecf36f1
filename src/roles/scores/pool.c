/* Making a suite of the items of several benchmarks. */
#include "roles/scores/pool.h"

#include "base/dictionary.h"
#include "data/levels.h"
#include "formats/read.h"
#include "roles/scores/scale.h"
#include <math.h>
#include <string.h>

enum { NAMES_SHOWN = 3, MAX_GROUP_DEPTH = 16 };

/* Sums of weights below this cannot overflow. */
static const double MAX_WEIGHT = 1e100;

/* A benchmark, a group of them, or the whole suite. */
typedef struct Benchmark {
    BenchmarkStatement stated;
    size_t *items;   /* among the tasks of all the scores; of a group, those that it pools */
    int32_t *strata; /* by item, of a group */
    size_t item_count;
    struct Benchmark *group;
    struct Benchmark **members;
    size_t member_count;
    size_t member_capacity;
    bool is_weighed; /* by --task-weights */
} Benchmark;

typedef struct Pool {
    Context *context;
    const ScoresOptions *options;
    NameFilter *filter;
    Scores *all;
    Dictionary names;
    Benchmark *benchmarks; /* by code of name */
    Benchmark whole;
    TextList unaveraged_totals;
} Pool;

bool holds_benchmarks(const Frame *frame, const Scores *all, const LogTable *logs,
                      const ScoresOptions *options) {
    const Key *keys = frame->keys;
    if (all->task_kind != TASK_ITEM || !frame_has(frame, KEY_DATASET)) {
        return false;
    }
    /* What the user calls clusters are parts of one benchmark. */
    const bool are_clusters = options->cluster != NULL &&
                              keys[KEY_CLUSTER].count == keys[KEY_DATASET].count &&
                              memcmp(keys[KEY_CLUSTER].codes, keys[KEY_DATASET].codes,
                                     frame->table->row_count * sizeof(int32_t)) == 0;
    return logs != NULL || (!are_clusters && !options->keeps_items_in_order &&
                            keys[KEY_DATASET].count < all->task_count);
}

static Status find_benchmark(Pool *pool, const char *name, Benchmark **benchmark) {
    int32_t code;
    TRY(dictionary_add(&pool->names, name, strlen(name), &code));
    *benchmark = &pool->benchmarks[code];
    (*benchmark)->stated.name = name;
    return ASSAY_OK;
}

/* The frame's benchmarks come first, and so keep their codes. */
static Status list_items(Pool *pool, const Frame *frame, const Key *items) {
    Arena *arena = pool->context->arena;
    const Key *names = &frame->keys[KEY_DATASET];
    int32_t *benchmark_of;
    NEW(arena, benchmark_of, items->count);
    for (size_t row = 0; row < frame->table->row_count; row++) {
        if (!frame->left_out[row]) {
            benchmark_of[items->codes[row]] = names->codes[row];
        }
    }
    for (size_t item = 0; item < items->count; item++) {
        pool->benchmarks[benchmark_of[item]].item_count++;
    }
    for (size_t index = 0; index < names->count; index++) {
        Benchmark *benchmark;
        TRY(find_benchmark(pool, names->names[index], &benchmark));
        NEW(arena, benchmark->items, benchmark->item_count);
        benchmark->item_count = 0;
        benchmark->stated.scale = pool->all->scale;
    }
    for (size_t item = 0; item < items->count; item++) {
        Benchmark *benchmark = &pool->benchmarks[benchmark_of[item]];
        benchmark->items[benchmark->item_count++] = item;
    }
    return ASSAY_OK;
}

static Status take_statement(Pool *pool, const BenchmarkStatement *stated) {
    Benchmark *benchmark;
    TRY(find_benchmark(pool, stated->name, &benchmark));
    benchmark->stated = *stated;
    benchmark->stated.scale = scale_with_flags(stated->scale, pool->options);
    return stated->group == NULL ? ASSAY_OK
                                 : find_benchmark(pool, stated->group, &benchmark->group);
}

/* A group has no items of its own, and is not among its own members. */
static bool can_be_group(const Benchmark *group) {
    size_t depth = 0;
    for (const Benchmark *outer = group; outer != NULL && depth < MAX_GROUP_DEPTH; depth++) {
        outer = outer->group;
    }
    return group != NULL && group->item_count == 0 && depth < MAX_GROUP_DEPTH;
}

/* --only and --exclude take a group's members with it. */
static bool is_selected(const NameFilter *filter, const Benchmark *benchmark) {
    bool is_included = false;
    for (const Benchmark *own = benchmark; own != NULL; own = own->group) {
        if (name_filter_excludes(filter, own->stated.name)) {
            return false;
        }
        is_included |= name_filter_includes(filter, NAMES_OF_TASKS, own->stated.name);
    }
    return is_included;
}

/* Leaves it the results of the models that are selected, if it is itself. */
static Status select_within(const Pool *pool, Benchmark *benchmark) {
    const NameFilter *filter = pool->filter;
    const Benchmark all = *benchmark;
    const bool stays = is_selected(filter, benchmark);
    Total *totals;
    NEW(pool->context->arena, totals, all.stated.total_count);
    benchmark->stated.totals = totals;
    benchmark->stated.total_count = benchmark->item_count = 0;
    for (size_t index = 0; stays && index < all.stated.total_count; index++) {
        const char *model = all.stated.totals[index].model;
        totals[benchmark->stated.total_count] = all.stated.totals[index];
        benchmark->stated.total_count += name_filter_includes(filter, NAMES_OF_MODELS, model) &&
                                         !name_filter_excludes(filter, model);
    }
    for (size_t index = 0; stays && index < all.item_count; index++) {
        benchmark->items[benchmark->item_count] = all.items[index];
        benchmark->item_count += scores_list_task(pool->all, all.items[index]);
    }
    return ASSAY_OK;
}

static Status select_benchmarks(Pool *pool) {
    NameFilter *filter = pool->filter;
    Benchmark *end = pool->benchmarks + pool->names.count;
    TRY(name_filter_offer(filter, NAMES_OF_TASKS, pool->names.names, pool->names.count));
    for (const Benchmark *own = pool->benchmarks; own < end; own++) {
        for (size_t index = 0; index < own->stated.total_count; index++) {
            TRY(name_filter_offer(filter, NAMES_OF_MODELS, &own->stated.totals[index].model, 1));
        }
    }
    TRY(select_models(pool->context, filter, pool->all));
    for (Benchmark *own = pool->benchmarks; own < end; own++) {
        TRY(select_within(pool, own));
        /* A group's stated total is no longer true of what is left of it. */
        for (Benchmark *group = own->group; group != NULL && !is_selected(filter, own);
             group = group->group) {
            group->stated.total_count = 0;
        }
    }
    return ASSAY_OK;
}

static bool has_results(const Benchmark *benchmark) {
    return benchmark->item_count + benchmark->stated.total_count + benchmark->member_count > 0;
}

/* Makes each benchmark that has results a member of its group, and that of the next. */
static Status form_groups(Pool *pool) {
    Benchmark *end = pool->benchmarks + pool->names.count;
    for (Benchmark *benchmark = pool->benchmarks; benchmark < end; benchmark++) {
        benchmark->group = can_be_group(benchmark->group) ? benchmark->group : NULL;
    }
    TRY(pool->filter != NULL ? select_benchmarks(pool) : ASSAY_OK);
    for (Benchmark *benchmark = pool->benchmarks; benchmark < end; benchmark++) {
        bool is_new = benchmark->member_count == 0 && has_results(benchmark);
        for (Benchmark *member = benchmark; is_new && member != &pool->whole;) {
            Benchmark *group = member->group != NULL ? member->group : &pool->whole;
            is_new = group->member_count == 0 && !(group < benchmark && has_results(group));
            RESERVE(pool->context->arena, group->members, group->member_capacity,
                    group->member_count + 1);
            group->members[group->member_count++] = member;
            member = group;
        }
    }
    return ASSAY_OK;
}

static Status choose_names(Context *context, void *state, const Table *header, ColumnUse *uses) {
    (void)state;
    if (header->column_count != 2) {
        return BAD_INPUT(context,
                         "%s: ⟦--task-weights⟧ needs two columns, each task's name and its weight",
                         header->source);
    }
    uses[0] = USE_NAMES;
    uses[1] = USE_NUMBERS;
    return ASSAY_OK;
}

static Status take_weight(Pool *pool, const Table *table, const Column *names, size_t row) {
    Context *context = pool->context;
    const char *place = table_place(context->arena, table, row);
    const char *name = nominal_text(names, row);
    const Column *weights = &table->columns[1];
    const double weight = weights->type == COLUMN_NUMERIC ? weights->numbers[row] : NAN;
    const int32_t code = dictionary_find(&pool->names, name, strlen(name));
    if (code < 0) {
        return BAD_INPUT(context, "%s: the results have no task '%s'; %s", place, name,
                         suggest_name(context->arena, name, pool->names.names, pool->names.count));
    }
    Benchmark *benchmark = &pool->benchmarks[code];
    if (!(weight > 0 && weight < MAX_WEIGHT) || benchmark->is_weighed) {
        return BAD_INPUT(context,
                         "%s: '%s' needs one weight, above 0; to leave a task out, use ⟦--exclude⟧",
                         place, name);
    }
    benchmark->is_weighed = true;
    benchmark->stated.weight = weight;
    (benchmark->group != NULL ? benchmark->group : &pool->whole)->stated.weighting = WEIGH_AS_GIVEN;
    return ASSAY_OK;
}

/* Weighs anew each group that has a member in the file. All its members must be. */
static Status read_weights(Pool *pool, const char *path) {
    Context *context = pool->context;
    ReadOptions reading = {0};
    Table table;
    Column names;
    TRY(parameters_reset(context, read_options.parameters, &reading));
    TRY(read_table(context, (Input){.path = path}, &reading,
                   &(ColumnChooser){.choose = choose_names}, &table));
    TRY(column_as_labels(context, table.columns, table.row_count, &names));
    for (size_t row = 0; row < table.row_count; row++) {
        TRY(take_weight(pool, &table, &names, row));
    }
    for (const Benchmark *own = pool->benchmarks; own < pool->benchmarks + pool->names.count;
         own++) {
        const Benchmark *group = own->group != NULL ? own->group : &pool->whole;
        for (size_t index = 0; own->is_weighed && index < group->member_count; index++) {
            const Benchmark *member = group->members[index];
            if (!member->is_weighed && !member->stated.repeats_items) {
                return BAD_INPUT(context,
                                 "%s has no weight for '%s'; add one, or leave the task out with "
                                 "⟦--exclude⟧",
                                 table.source, member->stated.name);
            }
        }
    }
    return ASSAY_OK;
}

/* The flags overrule the logs. Items count alike throughout, but groups stay one task each. */
static Status weigh_as_asked(Pool *pool, Benchmark *top) {
    const ScoresOptions *options = pool->options;
    if (options->task_weights != NULL && options->average != AVERAGE_AS_STATED) {
        return BAD_USAGE(pool->context, "give ⟦--average⟧ or ⟦--task-weights⟧, not both");
    }
    if (options->task_weights != NULL) {
        return read_weights(pool, options->task_weights);
    }
    for (size_t index = 0; options->average == AVERAGE_ITEMS && index < pool->names.count;
         index++) {
        pool->benchmarks[index].stated.weighting = WEIGH_BY_SIZE;
    }
    if (options->average != AVERAGE_AS_STATED) {
        top->stated.weighting = options->average == AVERAGE_ITEMS ? WEIGH_BY_SIZE : WEIGH_ALIKE;
        top->stated.total_count = top->member_count > 0 ? 0 : top->stated.total_count;
    }
    return ASSAY_OK;
}

static Status score_items(const Pool *pool, const Benchmark *benchmark, Scores *scores) {
    TRY(scores_of_items(pool->context, pool->all, benchmark->items, benchmark->item_count, scores));
    /* "BENCHMARK, ITEM" becomes "ITEM". */
    const size_t skipped = strlen(benchmark->stated.name) + strlen(", ");
    const char **items;
    NEW(pool->context->arena, items, scores->task_count);
    for (size_t item = 0; item < scores->task_count; item++) {
        items[item] = scores->tasks[item] + skipped;
    }
    scores->tasks = items;
    scores->scale = benchmark->stated.scale;
    scores->reducer = benchmark->stated.reducer;
    return ASSAY_OK;
}

static bool same_limit(double a, double b) {
    return a == b || (!isfinite(a) && !isfinite(b));
}

/* False, with a note, if the benchmarks' scores cannot be added up. */
static bool find_pooled_scale(Context *context, const Scores *suite, Scale *scale) {
    const Scores *first = NULL;
    for (size_t index = 0; index < suite->benchmark_count; index++) {
        const Scores *own = &suite->benchmarks[index];
        if (own->is_left_out) {
            continue;
        }
        if (first == NULL) {
            first = own;
            *scale = own->scale;
        }
        if (own->scale.lower_is_better != scale->lower_is_better ||
            !same_limit(own->scale.minimum, scale->minimum) ||
            !same_limit(own->scale.maximum, scale->maximum)) {
            add_note(context, NOTE_NOT_POOLED,
                     "There is no overall result, since %s is scored by %s and %s by %s, on "
                     "another scale. To pool them, pick one measure with ⟦--value⟧, give "
                     "⟦--min⟧ and ⟦--max⟧, or leave one out with ⟦--exclude⟧.",
                     first->name, first->scale.name, own->name, own->scale.name);
            return false;
        }
        scale->name = text_equal(own->scale.name, scale->name) ? scale->name : "score";
    }
    return true;
}

/* Gives the suite its benchmarks' items, each in the stratum of its innermost benchmark. */
static Status pool_items(const Pool *pool, Benchmark *group, Scores *suite) {
    Arena *arena = pool->context->arena;
    size_t count = 0;
    for (size_t index = 0; index < group->member_count; index++) {
        count += group->members[index]->item_count;
    }
    NEW_UNSET(arena, group->items, count);
    NEW_UNSET(arena, group->strata, count);
    int32_t first = 0;
    for (size_t index = 0; index < group->member_count; index++) {
        const Benchmark *member = group->members[index];
        const Scores *own = &suite->benchmarks[index];
        for (size_t item = 0; item < member->item_count && !own->is_left_out; item++) {
            group->strata[group->item_count] =
                first + (member->strata != NULL ? member->strata[item] : 0);
            group->items[group->item_count++] = member->items[item];
        }
        first += (int32_t)scores_stratum_count(own);
    }
    const Scores empty = *suite;
    TRY(scores_of_items(pool->context, pool->all, group->items, group->item_count, suite));
    suite->scale = empty.scale;
    suite->benchmarks = empty.benchmarks;
    suite->benchmark_count = empty.benchmark_count;
    suite->weighting = empty.weighting;
    suite->design.stratum_count = empty.design.stratum_count;
    suite->design.strata = group->strata;
    return suite_weigh(arena, suite);
}

/* A model's weighted mean of independent totals, whose variance is sum(w^2 se^2) / sum(w)^2. The
 * value is NaN if it lacks one. */
static Total average_total(const Scores *suite, const char *model) {
    Total sum = {.model = model};
    double weights = 0;
    for (size_t index = 0; index < suite->benchmark_count; index++) {
        const Scores *own = &suite->benchmarks[index];
        const size_t place = scores_find_model(own, model);
        if (own->is_left_out) {
            continue;
        }
        if (place == NO_MODEL) {
            return (Total){.value = NAN};
        }
        const Total *total = &own->totals[place];
        const double weight = benchmark_weight(suite, own, total->count);
        const double error =
            total->is_proportion
                ? sqrt(total->value * (own->scale.maximum - total->value) / total->count)
                : total->standard_error;
        weights += weight;
        sum.value += weight * total->value;
        sum.standard_error = hypot(sum.standard_error, weight * error);
        sum.count += total->count;
    }
    sum.value /= weights;
    sum.standard_error /= weights;
    return sum;
}

/* `first` is a benchmark that counts. Only the models that have every total get an average. */
static Status pool_totals(Arena *arena, const Scores *first, Scores *suite) {
    Total *totals;
    size_t count = 0;
    NEW(arena, totals, first->model_count);
    for (size_t model = 0; model < first->model_count; model++) {
        totals[count] = average_total(suite, first->models[model]);
        count += isnan(totals[count].value) ? 0 : 1;
    }
    return count == 0 ? ASSAY_OK : scores_take_totals(arena, totals, count, suite);
}

/* Much as with items, an average of totals is of the tasks that the most models have. */
static void leave_out_unshared(Scores *suite) {
    Scores *end = suite->benchmarks + suite->benchmark_count;
    const Scores *fullest = suite->benchmarks;
    for (const Scores *own = suite->benchmarks; own < end; own++) {
        fullest =
            fullest->is_left_out || (!own->is_left_out && own->model_count > fullest->model_count)
                ? own
                : fullest;
    }
    for (Scores *own = suite->benchmarks; own < end; own++) {
        own->is_left_out = own->is_left_out || own->model_count < fullest->model_count;
    }
}

/* Averages the benchmarks that have items, or if none has, the totals. */
static Status average_members(Pool *pool, Benchmark *group, Scores *suite) {
    Arena *arena = pool->context->arena;
    bool has_items = false;
    for (size_t index = 0; index < suite->benchmark_count; index++) {
        Scores *own = &suite->benchmarks[index];
        own->is_left_out = group->members[index]->stated.repeats_items || own->task_count == 0;
        has_items |= !own->is_left_out && own->totals == NULL;
    }
    if (!has_items) {
        leave_out_unshared(suite);
    }
    const Scores *counted = NULL;
    size_t count = 0;
    for (size_t index = 0; index < suite->benchmark_count; index++) {
        Scores *own = &suite->benchmarks[index];
        own->is_left_out = own->is_left_out || (has_items && own->totals != NULL);
        counted = own->is_left_out ? counted : own;
        count += !own->is_left_out;
    }
    if (count < (group == &pool->whole ? 2 : 1) ||
        !find_pooled_scale(pool->context, suite, &suite->scale)) {
        return ASSAY_OK;
    }
    for (size_t index = 0; index < suite->benchmark_count; index++) {
        const Scores *own = &suite->benchmarks[index];
        if (own->is_left_out && !group->members[index]->stated.repeats_items) {
            TRY(text_list_add(arena, &pool->unaveraged_totals, own->name));
        }
    }
    return has_items ? pool_items(pool, group, suite) : pool_totals(arena, counted, suite);
}

static Status score_benchmark(Pool *pool, Benchmark *benchmark, Scores *scores) {
    const BenchmarkStatement *stated = &benchmark->stated;
    *scores = (Scores){.scale = stated->scale, .weighting = stated->weighting};
    if (benchmark->member_count > 0) {
        NEW(pool->context->arena, scores->benchmarks, benchmark->member_count);
        scores->benchmark_count = benchmark->member_count;
    }
    for (size_t index = 0; index < benchmark->member_count; index++) {
        TRY(score_benchmark(pool, benchmark->members[index], &scores->benchmarks[index]));
        scores->design.stratum_count += scores_stratum_count(&scores->benchmarks[index]);
    }
    if (stated->total_count > 0) {
        TRY(scores_take_totals(pool->context->arena, stated->totals, stated->total_count, scores));
    } else {
        TRY(benchmark->member_count > 0 ? average_members(pool, benchmark, scores)
                                        : score_items(pool, benchmark, scores));
    }
    scores->name = stated->name;
    scores->weight = stated->weight;
    return scores->task_count == 0 ? ASSAY_OK : settle_chance(pool->context, pool->options, scores);
}

static void note_left_out(const Pool *pool) {
    Context *context = pool->context;
    const TextList *totals = &pool->unaveraged_totals;
    if (totals->count > 0) {
        add_note(context, NOTE_NOT_POOLED,
                 "The overall result leaves out %s, for want of scores by item, or of every "
                 "model's total.",
                 names_text(context->arena, totals->items, totals->count, NAMES_SHOWN));
    }
}

Status make_suite(Context *context, const Frame *frame, const Key *items, const LogTable *logs,
                  const ScoresOptions *options, Scores *scores) {
    Scores all = *scores;
    const size_t stated = logs != NULL ? logs->benchmark_count : 0;
    Pool pool = {context,
                 options,
                 options->filter,
                 &all,
                 .names.arena = context->arena,
                 .whole.stated.name = WHOLE_SUITE_NAME};
    NEW(context->arena, pool.benchmarks,
        (frame != NULL ? frame->keys[KEY_DATASET].count : 0) + 2 * stated);
    TRY(frame != NULL ? list_items(&pool, frame, items) : ASSAY_OK);
    for (size_t index = 0; index < stated; index++) {
        TRY(take_statement(&pool, &logs->benchmarks[index]));
    }
    TRY(form_groups(&pool));
    Benchmark *top = &pool.whole;
    while (top->member_count == 1 && top->stated.total_count == 0) {
        top = top->members[0];
    }
    if (!has_results(top)) {
        return refuse_empty_selection(context);
    }
    TRY(weigh_as_asked(&pool, top));
    TRY(score_benchmark(&pool, top, scores));
    note_left_out(&pool);
    return ASSAY_OK;
}

Status settle_lone_benchmark(Context *context, const ScoresOptions *options, Scores *scores) {
    if (options->average != AVERAGE_AS_STATED || options->task_weights != NULL) {
        return BAD_USAGE(context,
                         "%s is for the items of several tasks, and no column of %s names both; "
                         "leave it out, or call those columns task and item",
                         options->task_weights != NULL ? "⟦--task-weights⟧" : "⟦--average⟧",
                         scores->name);
    }
    return settle_chance(context, options, scores);
}
