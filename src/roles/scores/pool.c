/* Making a suite of the items of several benchmarks. */
#include "roles/scores/pool.h"

#include "roles/scores/scale.h"
#include <math.h>
#include <string.h>

enum { NAMES_SHOWN = 3 };

typedef struct Benchmark {
    size_t *items;
    size_t item_count;
    bool repeats_items; /* another filter of a benchmark before it */
} Benchmark;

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
    return logs != NULL || (!are_clusters && keys[KEY_DATASET].count < all->task_count);
}

static Status list_items(Context *context, const Frame *frame, const Key *items,
                         Benchmark *benchmarks) {
    const Key *names = &frame->keys[KEY_DATASET];
    int32_t *benchmark_of;
    NEW(context->arena, benchmark_of, items->count);
    for (size_t row = 0; row < frame->table->row_count; row++) {
        if (!frame->left_out[row]) {
            benchmark_of[items->codes[row]] = names->codes[row];
        }
    }
    for (size_t item = 0; item < items->count; item++) {
        benchmarks[benchmark_of[item]].item_count++;
    }
    for (Benchmark *benchmark = benchmarks; benchmark < benchmarks + names->count; benchmark++) {
        NEW(context->arena, benchmark->items, benchmark->item_count);
        benchmark->item_count = 0;
    }
    for (size_t item = 0; item < items->count; item++) {
        Benchmark *benchmark = &benchmarks[benchmark_of[item]];
        benchmark->items[benchmark->item_count++] = item;
    }
    return ASSAY_OK;
}

static void take_from_logs(const LogTable *logs, const ScoresOptions *options, Benchmark *benchmark,
                           Scores *scores) {
    const Column *names = table_lookup(&logs->table, "task");
    for (size_t level = 0; level < names->level_count; level++) {
        if (text_equal(names->levels[level], scores->name)) {
            scores->scale = scale_with_flags(logs->scales[level], options);
            benchmark->repeats_items = logs->repeats_items[level];
        }
    }
}

/* "BENCHMARK, ITEM" becomes "ITEM". */
static Status name_benchmark(Context *context, const char *name, Scores *scores) {
    const size_t skipped = strlen(name) + strlen(", ");
    const char **items;
    NEW(context->arena, items, scores->task_count);
    for (size_t item = 0; item < scores->task_count; item++) {
        items[item] = scores->tasks[item] + skipped;
    }
    scores->name = name;
    scores->tasks = items;
    return ASSAY_OK;
}

static bool same_limit(double a, double b) {
    return a == b || (!isfinite(a) && !isfinite(b));
}

/* False, with a note, if the benchmarks' scores cannot be added up. */
static bool find_pooled_scale(Context *context, const Benchmark *benchmarks, Scores *suite) {
    const Scores *first = suite->benchmarks;
    Scale *scale = &suite->scale;
    *scale = first->scale;
    for (size_t index = 1; index < suite->design.stratum_count; index++) {
        const Scores *own = &suite->benchmarks[index];
        if (benchmarks[index].repeats_items) {
            continue;
        }
        if (own->scale.lower_is_better != scale->lower_is_better ||
            !same_limit(own->scale.minimum, scale->minimum) ||
            !same_limit(own->scale.maximum, scale->maximum)) {
            add_note(context, NOTE_NOT_POOLED,
                     "There is no overall result, since %s is scored by %s and %s by %s, on "
                     "another scale. To pool them, pick one measure with ⟦--value⟧, or give "
                     "⟦--min⟧ and ⟦--max⟧.",
                     first->name, first->scale.name, own->name, own->scale.name);
            return false;
        }
        scale->name = text_equal(own->scale.name, scale->name) ? scale->name : "score";
    }
    return true;
}

/* Gives the suite the items that can be pooled, each in the stratum of its benchmark. */
static Status pool_items(Context *context, const Scores *all, const Benchmark *benchmarks,
                         const ScoresOptions *options, Scores *suite) {
    Benchmark pooled = {0};
    TextList passed_over = {0};
    int32_t *strata;
    NEW(context->arena, pooled.items, all->task_count);
    NEW(context->arena, strata, all->task_count);
    for (size_t index = 0; index < suite->design.stratum_count; index++) {
        const Benchmark *benchmark = &benchmarks[index];
        if (benchmark->repeats_items) {
            TRY(text_list_add(context->arena, &passed_over, suite->benchmarks[index].name));
        } else {
            for (size_t item = 0; item < benchmark->item_count; item++) {
                strata[pooled.item_count] = (int32_t)index;
                pooled.items[pooled.item_count++] = benchmark->items[item];
            }
        }
    }
    if (suite->design.stratum_count - passed_over.count < 2 ||
        !find_pooled_scale(context, benchmarks, suite)) {
        return ASSAY_OK;
    }
    if (passed_over.count > 0) {
        Buffer names = {.arena = context->arena};
        buffer_add_names(&names, passed_over.items, passed_over.count, NAMES_SHOWN);
        add_note(context, NOTE_FIRST_FILTER,
                 "The overall result takes only each task's first filter, so that no item counts "
                 "twice. It leaves out %s.",
                 buffer_text(&names));
    }
    const Scores empty = *suite;
    TRY(scores_of_items(context, all, pooled.items, pooled.item_count, suite));
    suite->name = empty.name;
    suite->scale = empty.scale;
    suite->benchmarks = empty.benchmarks;
    suite->design.stratum_count = empty.design.stratum_count;
    suite->design.strata = strata;
    return settle_chance(context, options, suite);
}

Status make_suite(Context *context, const Frame *frame, const Key *items, const LogTable *logs,
                  const ScoresOptions *options, Scores *scores) {
    const Scores all = *scores;
    const Key *names = &frame->keys[KEY_DATASET];
    Benchmark *benchmarks;
    Scores *each;
    NEW(context->arena, benchmarks, names->count);
    NEW(context->arena, each, names->count);
    TRY(list_items(context, frame, items, benchmarks));
    for (size_t index = 0; index < names->count; index++) {
        Benchmark *benchmark = &benchmarks[index];
        TRY(scores_of_items(context, &all, benchmark->items, benchmark->item_count, &each[index]));
        TRY(name_benchmark(context, names->names[index], &each[index]));
        if (logs != NULL) {
            take_from_logs(logs, options, benchmark, &each[index]);
        }
        TRY(settle_chance(context, options, &each[index]));
    }
    if (names->count == 1) {
        *scores = *each;
        return ASSAY_OK;
    }
    *scores = (Scores){.name = "overall", .design.stratum_count = names->count, .benchmarks = each};
    return pool_items(context, &all, benchmarks, options, scores);
}
