/* The halves are drawn without regard to the target. Stratified ones would agree more than fresh
 * samples do, and so hide part of the variance that they are there to show. */
#include "experiment/halves.h"

#include "base/number.h"
#include "experiment/failures.h"
#include "experiment/inner_splits.h"
#include "plan/plans.h"
#include "plan/units.h"

/* Fewer leave the luck of the splits in a half's mean, which costs power. */
enum { SPLITS_WANTED = 20 };

/* The order is that of HalfScores, so more repeats only add splits at the end, as a store needs. */
static Status get(Arena *arena, const Splits *splits, size_t index, Split *split) {
    const InnerSplits *halves = splits->state;
    return inner_splits_get(arena, &halves[index % HALF_COUNT], index / HALF_COUNT, split);
}

static const Plan halves_of_plan = {.entry = {.name = "halves"}, .get = get};

static Status draw_halves(Context *context, const Units *units, size_t halving, Rows halves[2]) {
    int32_t *places = NULL;
    int32_t *rows = NULL;
    NEW_UNSET(context->arena, rows, units->row_count);
    const ArenaMark mark = arena_mark(context->arena);
    NEW_UNSET(context->arena, places, units->count);
    for (size_t unit = 0; unit < units->count; unit++) {
        places[unit] = (int32_t)unit;
    }
    Random random = random_stream(context->seed, "halves", halving);
    random_shuffle(&random, places, units->count);
    for (int32_t side = 0; side < 2; side++) {
        size_t count = 0;
        for (size_t row = 0; row < units->row_count; row++) {
            if (places[unit_of(units, row)] % 2 == side) {
                rows[count++] = (int32_t)row;
            }
        }
        halves[side] = (Rows){rows, count};
        rows += count;
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

static Status check_plan(Context *context, const Spec *plan, const DatasetRun *run) {
    if (plan->entry == &time_plan.entry) {
        return BAD_USAGE(context,
                         "the test 'split-half-t' needs two independent halves, which rows in "
                         "order of time do not give; use 'conservative-t'");
    }
    if (plan->entry == &column_plan.entry || run_pools(run)) {
        return BAD_USAGE(context,
                         "the test 'split-half-t' draws several splits afresh in halves of the "
                         "rows, which ⟦--plan %s⟧ cannot; use ⟦--plan cv:repeats=10⟧",
                         plan->text);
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
    const size_t wanted = (SPLITS_WANTED + whole->folds - 1) / whole->folds * whole->folds;
    return wanted < whole->split_count ? wanted : whole->split_count;
}

static Status plan_halves(Context *context, const Spec *plan, DatasetRun *run) {
    TRY(check_plan(context, plan, run));
    const Population population = population_of(&run->dataset);
    Units units;
    TRY(units_make(context, &population, 2, "two halves", &units));
    InnerSplits *halves = NULL;
    NEW(context->arena, halves, HALF_COUNT);
    for (size_t half = 0; half < HALF_COUNT; half += 2) {
        TRY(progress_poll(context));
        Rows rows[2];
        TRY(draw_halves(context, &units, half / 2, rows));
        TRY(split_half(context, plan, &run->dataset, rows[0], half, &halves[half]));
        TRY(split_half(context, plan, &run->dataset, rows[1], half + 1, &halves[half + 1]));
    }
    const size_t count = HALF_COUNT * splits_in_half(&run->splits.resampling);
    run->half_splits = (Splits){.plan = &halves_of_plan,
                                .resampling = {.split_count = count, .folds = 1},
                                .combination = COMBINE_MEAN,
                                .state = halves};
    return ASSAY_OK;
}

Status halves_plan(Context *context, Experiment *experiment) {
    for (size_t i = 0; i < experiment->run_count; i++) {
        TRY(plan_halves(context, experiment->plan, &experiment->runs[i]));
    }
    return ASSAY_OK;
}

static const char *first_cause(const FailureLog *log, const Record *record) {
    for (size_t i = 0; i < log->count; i++) {
        if (log->items[i].job.record == record) {
            return log->items[i].cause;
        }
    }
    return NULL;
}

/* Splits do not fail at random, so a learner that failed on any has no values. */
static void hand_over(Context *context, const Experiment *halves, const DatasetRun *run) {
    for (size_t learner = 0; learner < halves->learner_count; learner++) {
        const Record *record = &run->records[learner];
        const char *cause = first_cause(halves->failures, record);
        if (cause == NULL) {
            run->parent->records[learner].half_values = record->splits.values;
            continue;
        }
        add_note(context, NOTE_FAILED,
                 "%s failed on %s of the %s splits in halves of %s (%s), so its pairs have no "
                 "p-value there. Mend the cause and run again, or use ⟦--test conservative-t⟧.",
                 halves->learners[learner].text, number_count(record->failed_splits).text,
                 number_count(run_split_count(run)).text, run->dataset.name, cause);
    }
}

Status halves_run(Context *context, const Experiment *experiment) {
    FailureLog failures = {.lock = PTHREAD_MUTEX_INITIALIZER};
    Experiment halves;
    TRY(experiment_derive(context->arena, experiment, "training on halves", &halves));
    halves.metrics.count = 1;
    halves.failures = &failures;
    for (size_t i = 0; i < halves.run_count; i++) {
        halves.runs[i].splits = experiment->runs[i].half_splits;
        halves.runs[i].variant = "in halves of the rows";
    }
    const Status status = experiment_run(context, &halves);
    for (size_t i = 0; status == ASSAY_OK && i < halves.run_count; i++) {
        hand_over(context, &halves, &halves.runs[i]);
    }
    arena_free(&failures.arena);
    return status;
}
