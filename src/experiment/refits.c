/* Halves and nested folds are drawn without regard to the target. Stratified ones would agree more
 * than fresh samples do, and so hide part of the variance that they are there to show.
 * Leave-one-out's folds are those of plain cross-validation, whose test they borrow. */
#include "experiment/refits.h"

#include "base/number.h"
#include "base/order.h"
#include "experiment/failures.h"
#include "experiment/inner_splits.h"
#include "experiment/nested.h"
#include "plan/given.h"
#include "plan/parts.h"
#include "plan/plans.h"

/* Fewer leave the luck of the splits in a half's mean, which costs power. */
enum { SPLITS_WANTED_IN_HALF = 20 };

static const struct {
    const char *test;
    const char *stream;
    const char *stage;
    const char *variant;
} schemes[] = {
    [REFITS_IN_HALVES] = {"split-half-t", "halves", "training on halves", "in halves of the rows"},
    [REFITS_NESTED] = {"nested-cv", "nested folds", "training on nested folds", "in nested folds"},
    [REFITS_IN_FOLDS] = {"refit-t", NULL, "training on folds", STORE_REFIT_VARIANT},
};

/* Shuffles the units anew for each repeat, and deals them to the parts in turn: [repeat][row]. */
static Status deal_rows(Context *context, const Units *units, RefitKind kind, size_t part_count,
                        size_t repeats, const uint8_t **dealt) {
    uint8_t *parts = NULL;
    int32_t *places = NULL;
    NEW_UNSET(context->arena, parts, repeats * units->row_count);
    *dealt = parts;
    const ArenaMark mark = arena_mark(context->arena);
    NEW_UNSET(context->arena, places, units->count);
    for (size_t repeat = 0; repeat < repeats; repeat++) {
        Random random = random_stream(context->seed, schemes[kind].stream, repeat);
        order_randomly(&random, places, units->count);
        for (size_t row = 0; row < units->row_count; row++) {
            *parts++ = (uint8_t)((size_t)places[unit_of(units, row)] % part_count);
        }
        TRY(progress_poll(context));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

/* Tests the rows of two parts, which may be one, and trains on the rest. */
static Status hold_out(Arena *arena, const uint8_t *dealt, size_t row_count, FoldPair held,
                       Split *split) {
    uint8_t *parts = NULL;
    NEW_UNSET(arena, parts, row_count);
    for (size_t row = 0; row < row_count; row++) {
        parts[row] =
            dealt[row] == held.first || dealt[row] == held.second ? PART_TEST : PART_TRAINING;
    }
    return split_by_part(arena, &(Units){.count = row_count, .row_count = row_count}, parts, split);
}

/* The order is that of ModelRefits, so more repeats only add splits at the end, as a store needs.
 */
static Status get_in_half(Arena *arena, const Splits *splits, size_t index, Split *split) {
    const InnerSplits *halves = splits->state;
    return inner_splits_get(arena, &halves[index % HALF_COUNT], index / HALF_COUNT, split);
}

static Status get_nested(Arena *arena, const Splits *splits, size_t index, Split *split) {
    (void)index;
    const Refits *refits = splits->state;
    return hold_out(arena, refits->folds + split->repeat * refits->row_count, refits->row_count,
                    nested_pair(split->fold), split);
}

static const Plan halves_of_plan = {.entry = {.name = "halves"}, .get = get_in_half};
static const Plan nested_folds = {.entry = {.name = "nested folds"}, .get = get_nested};

static Status check_plan(Context *context, const Spec *plan, const DatasetRun *run) {
    const char *test = schemes[run->refits.kind].test;
    if (((const Plan *)plan->entry)->follows_time) {
        return BAD_USAGE(context,
                         "the test '%s' needs independent parts, which rows in order of time do "
                         "not give; use 'conservative-t'",
                         test);
    }
    if (plan->entry == &column_plan.entry || plan_is_given(plan) || run_pools(run)) {
        return BAD_USAGE(context,
                         "the test '%s' draws several splits afresh, which ⟦--plan %s⟧ cannot; use "
                         "⟦--plan cv:repeats=10⟧",
                         test, plan->text);
    }
    return ASSAY_OK;
}

static Status split_half(Context *context, const Spec *plan, const Dataset *dataset, Rows rows,
                         size_t half, InnerSplits *inner) {
    Error error = {0};
    const Status status = splits_within(context, dataset, plan, rows, half, inner, &error);
    if (status == ASSAY_BAD_INPUT || status == ASSAY_BAD_USAGE) {
        return BAD_INPUT(context,
                         "%s: the test 'split-half-t' applies ⟦--plan %s⟧ to half of the %s, and "
                         "those are too few for it; ask for fewer folds, or use 'conservative-t'",
                         dataset->source, plan->text, dataset->groups != NULL ? "groups" : "rows");
    }
    return status;
}

/* Whole repeats, and never more than the plan's own. */
static size_t splits_in_half(const Resampling *whole) {
    const size_t wanted = (SPLITS_WANTED_IN_HALF + whole->folds - 1) / whole->folds * whole->folds;
    return wanted < whole->split_count ? wanted : whole->split_count;
}

static Status plan_halves(Context *context, const Spec *plan, const Units *units, DatasetRun *run) {
    const uint8_t *sides = NULL;
    InnerSplits *halves = NULL;
    TRY(deal_rows(context, units, REFITS_IN_HALVES, 2, HALF_COUNT / 2, &sides));
    NEW(context->arena, halves, HALF_COUNT);
    for (size_t half = 0; half < HALF_COUNT; half += 2, sides += units->row_count) {
        TRY(progress_poll(context));
        Split both = {0};
        TRY(hold_out(context->arena, sides, units->row_count, (FoldPair){0, 0}, &both));
        TRY(split_half(context, plan, &run->dataset, both.test, half, &halves[half]));
        TRY(split_half(context, plan, &run->dataset, both.training, half + 1, &halves[half + 1]));
    }
    const size_t count = HALF_COUNT * splits_in_half(&run->splits.resampling);
    run->refit_splits = (Splits){
        .plan = &halves_of_plan, .resampling = {.split_count = count, .folds = 1}, .state = halves};
    return ASSAY_OK;
}

static Status plan_nested(Context *context, const Units *units, DatasetRun *run) {
    if (units->count < MIN_NESTED_UNITS) {
        return BAD_INPUT(context,
                         "%s has %zu %ss, and the test 'nested-cv' needs two for each of %d folds; "
                         "use 'conservative-t'",
                         run->dataset.source, units->count, unit_noun(units), NESTED_FOLDS);
    }
    Refits *refits = &run->refits;
    const Column *groups = run->dataset.groups;
    refits->row_count = units->row_count;
    refits->rows = (SamplingDesign){.weights = run->dataset.weights,
                                    .clusters = groups != NULL ? groups->codes : NULL,
                                    .cluster_count = groups != NULL ? groups->level_count : 0};
    run->refit_splits = (Splits){
        .plan = &nested_folds,
        .resampling = {.split_count = (size_t)NESTED_REPEATS * NESTED_PAIRS, .folds = NESTED_PAIRS},
        .state = refits};
    return deal_rows(context, units, REFITS_NESTED, NESTED_FOLDS, NESTED_REPEATS, &refits->folds);
}

static Status plan_folds(Context *context, const Units *units, DatasetRun *run) {
    const Resampling sizes = refit_resampling(units->row_count, units->count);
    const char *text = arena_format(context->arena, "cv:folds=%zu,repeats=%zu", sizes.folds,
                                    sizes.split_count / sizes.folds);
    TRY(allocated(text));
    Spec plan;
    Rows rows;
    InnerSplits inner;
    TRY(plan_parse(context, text, false, false, &plan));
    TRY(first_rows(context->arena, units->row_count, &rows));
    TRY(splits_within(context, &run->dataset, &plan, rows, 0, &inner, context->error));
    run->refit_splits = inner.splits;
    run->refit_splits.resampling = sizes;
    run->refit_splits.combination = COMBINE_MEAN;
    return ASSAY_OK;
}

Status refits_plan(Context *context, const Spec *plan, RefitKind kind, DatasetRun *run) {
    if (kind == REFITS_NONE || (kind == REFITS_IN_FOLDS && !run_leaves_one_out(run))) {
        return ASSAY_OK;
    }
    run->refits.kind = kind;
    TRY(kind == REFITS_IN_FOLDS ? ASSAY_OK : check_plan(context, plan, run));
    if (run_is_own_refit(run)) {
        return ASSAY_OK;
    }
    const Population population = population_of(&run->dataset);
    Units units;
    TRY(units_make(context, &population, 2, "two halves", &units));
    if (kind == REFITS_IN_HALVES) {
        return plan_halves(context, plan, &units, run);
    }
    return kind == REFITS_NESTED ? plan_nested(context, &units, run)
                                 : plan_folds(context, &units, run);
}

static const char *first_cause(const FailureLog *log, const Record *record) {
    for (size_t i = 0; log != NULL && i < log->count; i++) {
        if (log->items[i].job.record == record) {
            return log->items[i].cause;
        }
    }
    return NULL;
}

/* Splits do not fail at random, so a learner that failed on any has no refit. */
static void hand_over(Context *context, const Experiment *refitted, const DatasetRun *run) {
    const RefitKind kind = run->parent->refits.kind;
    for (size_t learner = 0; learner < refitted->learner_count; learner++) {
        const Record *record = &run->records[learner];
        const char *cause = first_cause(refitted->failures, record);
        if (cause == NULL) {
            run->parent->records[learner].refit = record;
            continue;
        }
        add_note(context, NOTE_FAILED,
                 kind == REFITS_IN_FOLDS
                     ? "%s failed on %s of the %s splits %s beside those of %s (%s), so it has no "
                       "interval, and its pairs no p-value. Mend the cause and run again."
                     : "%s failed on %s of the %s splits %s of %s (%s), so its pairs have no "
                       "p-value there. Mend the cause and run again, or use ⟦--test "
                       "conservative-t⟧.",
                 refitted->learners[learner].text, number_count(record->failed_splits).text,
                 number_count(run_split_count(run)).text, schemes[kind].variant, run->dataset.name,
                 cause);
    }
}

/* Keeps the derived runs that have splits to train on. */
static Status choose_runs(Arena *arena, const Experiment *experiment, Experiment *refitted) {
    refitted->run_count = 0;
    for (size_t i = 0; i < experiment->run_count; i++) {
        const DatasetRun *parent = &experiment->runs[i];
        for (size_t learner = 0; run_is_own_refit(parent) && learner < experiment->learner_count;
             learner++) {
            parent->records[learner].refit = &parent->records[learner];
        }
        if (parent->refit_splits.plan == NULL) {
            continue;
        }
        const RefitKind kind = parent->refits.kind;
        DatasetRun *run = &refitted->runs[refitted->run_count++];
        *run = refitted->runs[i];
        run->splits = parent->refit_splits;
        run->nested = kind == REFITS_NESTED ? &parent->refits : NULL;
        run->variant = parent->variant == NULL
                           ? schemes[kind].variant
                           : arena_format(arena, "%s, %s", parent->variant, schemes[kind].variant);
        TRY(allocated(run->variant));
        refitted->stage = schemes[kind].stage;
        refitted->metrics.count = kind == REFITS_IN_FOLDS ? refitted->metrics.count : 1;
    }
    return ASSAY_OK;
}

Status refits_run(Context *context, const Experiment *experiment) {
    Experiment refitted;
    TRY(experiment_derive(context->arena, experiment, NULL, &refitted));
    TRY(choose_runs(context->arena, experiment, &refitted));
    if (refitted.run_count == 0) {
        return ASSAY_OK;
    }
    FailureLog failures = {.lock = PTHREAD_MUTEX_INITIALIZER};
    refitted.failures = experiment->failures != NULL ? &failures : NULL;
    const Status status = experiment_run(context, &refitted);
    for (size_t i = 0; status == ASSAY_OK && i < refitted.run_count; i++) {
        hand_over(context, &refitted, &refitted.runs[i]);
    }
    arena_free(&failures.arena);
    return status;
}
