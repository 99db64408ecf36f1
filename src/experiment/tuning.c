/* Scoring each setting of a grid inside a training set, and choosing among them. */
#include "experiment/tuning.h"

#include <math.h>
#include <string.h>

#include "base/moments.h"
#include "base/parallel.h"
#include "experiment/inner_splits.h"
#include "infer/interval.h"

static const double ONE_STANDARD_ERROR_LEVEL = 0.6826894921370859;
static const double ROUNDING = 1e-12; /* scores this near, for their size, are tied */

const char *const selection_names[] = {"best", "one-se", NULL};

static const Parameter parameters[] = {
    {.name = "inner-plan",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(TuningOptions, inner_plan),
     .placeholder = "SPEC",
     .help = "how a training set is split to choose from a list such as k=[1,5,15] (default: "
             "cv:folds=5, or time:folds=5 where rows have an order in time)"},
    {.name = "select",
     .kind = PARAMETER_CHOICE,
     .offset = offsetof(TuningOptions, selection),
     .fallback = "best",
     .choices = selection_names,
     .placeholder = "RULE",
     .help = "take the best setting, or the simplest within one standard error of it"},
    {0}};

const OptionGroup tuning_options = {.title = "Tuning", .parameters = parameters};

Status tuning_open(Context *context, const TuningOptions *options, const Metric *metric,
                   const Spec *outer_plan, bool has_times, Tuning *tuning) {
    *tuning = (Tuning){.metric = metric, .selection = (Selection)options->selection};
    return inner_plans_make(context, options->inner_plan, outer_plan, has_times, tuning);
}

/* Of two values of a parameter that are numbers, switches or choices. */
static double difference_in(const Parameter *key, const Spec *a, const Spec *b) {
    const void *first = (const char *)a->settings + key->offset;
    const void *second = (const char *)b->settings + key->offset;
    switch (key->kind) {
    case PARAMETER_INTEGER:
        return (double)*(const int64_t *)first - (double)*(const int64_t *)second;
    case PARAMETER_NUMBER:
        return *(const double *)first - *(const double *)second;
    case PARAMETER_SWITCH:
        return *(const bool *)first - *(const bool *)second;
    case PARAMETER_CHOICE:
        return *(const int *)first - *(const int *)second;
    default:
        return 0;
    }
}

/* Positive if `a` is simpler than `b`: by the first listed key that says, else by size. */
static double simplicity_over(const SpecGrid *grid, const Merit *merits, size_t a, size_t b) {
    for (size_t i = 0; i < grid->key_count; i++) {
        const Parameter *key = grid->keys[i];
        const double lead =
            key->simpler * difference_in(key, &grid->candidates[a], &grid->candidates[b]);
        if (lead != 0) {
            return lead;
        }
    }
    const double lead = merits[b].size - merits[a].size;
    return isnan(lead) ? 0 : lead;
}

size_t tuning_select(const SpecGrid *grid, const Merit *merits, bool lower_is_better,
                     double slack) {
    const double sign = lower_is_better ? -1 : 1;
    double best = -INFINITY;
    for (size_t i = 0; i < grid->count; i++) {
        best = fmax(best, sign * merits[i].score);
    }
    const double least = best - (slack > 0 ? slack : 0) - ROUNDING * fabs(best);
    size_t chosen = SIZE_MAX;
    for (size_t i = 0; i < grid->count; i++) {
        if (!(sign * merits[i].score >= least)) {
            continue;
        }
        const double lead = chosen == SIZE_MAX ? 1 : simplicity_over(grid, merits, i, chosen);
        if (lead > 0 || (lead == 0 &&
                         sign * (merits[i].score - merits[chosen].score) > ROUNDING * fabs(best))) {
            chosen = i;
        }
    }
    return chosen;
}

typedef struct Tuner {
    const PreparedLearner *learner;
    Rows validation;
    InnerSplits inner; /* beside a validation part, only its `training` is set */
    size_t replicate;
    Merit *merits; /* by candidate */
} Tuner;

static Status measure(Context *context, const Tuner *tuner, Rows rows, const double *outputs,
                      bool needs_error, Merit *merit) {
    const Metric *metric = tuner->learner->tuning->metric;
    const MetricList metrics = {&metric, 1};
    ModelPredictions predictions;
    TRY(trial_predictions(context, tuner->learner, rows, outputs, &predictions));
    Context narrow = *context;
    narrow.level = ONE_STANDARD_ERROR_LEVEL;
    const IntervalOptions options = {.is_unadjusted = true};
    Estimate estimate;
    TRY(needs_error ? estimate_on_rows(&narrow, &predictions, metrics, &options, &estimate)
                    : metrics_measure(context, &predictions, metrics, &estimate));
    merit->score = estimate.value;
    merit->standard_error = needs_error ? (estimate.high - estimate.low) / 2 : NAN;
    return ASSAY_OK;
}

static Status measure_one_set(Context *context, const Tuner *tuner, Rows rows,
                              const double *outputs, Merit *merit) {
    const bool needs_error = tuner->learner->tuning->selection == SELECT_ONE_STANDARD_ERROR;
    return measure(context, tuner, rows, outputs, needs_error, merit);
}

static Status assess_on_validation(Context *context, const Tuner *tuner,
                                   const PreparedLearner *candidate, Merit *merit) {
    const Split split = {.training = tuner->inner.training, .test = tuner->validation};
    Trial trial;
    TRY(trial_run(context, candidate, &split, tuner->replicate, &trial));
    merit->size = trial.complexity.parameters;
    return measure_one_set(context, tuner, split.test, trial.outputs, merit);
}

/* Plans that test each row at most once, and so make one test set. */
typedef struct Pool {
    int32_t *rows;
    double *outputs;
    size_t count;
    bool *is_done;     /* by split: a shortcut has put its outputs in place */
    double usual_size; /* stands for that of each model that the shortcut spares */
} Pool;

static Status open_pool(Context *context, const Tuner *tuner, const PreparedLearner *candidate,
                        Pool *pool) {
    const Rows rows = tuner->inner.training;
    *pool = (Pool){0};
    NEW_UNSET(context->arena, pool->rows, rows.count);
    NEW(context->arena, pool->outputs, rows.count * target_width(&candidate->dataset->target));
    NEW(context->arena, pool->is_done, rows.count);
    if (trial_has_shortcut(candidate, &tuner->inner.splits, rows.count)) {
        TRY(trial_shortcut(context, candidate, rows, pool->outputs, pool->is_done));
        Fitted fitted;
        TRY(trial_fit(context, candidate, rows, (Rows){0}, tuner->replicate, &fitted));
        pool->usual_size = fitted_complexity(&fitted).parameters;
    }
    return ASSAY_OK;
}

static Status add_to_pool(Context *context, const Tuner *tuner, const PreparedLearner *candidate,
                          size_t index, Pool *pool, double *size) {
    if (pool->is_done[index]) {
        pool->rows[pool->count++] = tuner->inner.training.rows[index];
        *size = pool->usual_size;
        return ASSAY_OK;
    }
    const size_t width = target_width(&candidate->dataset->target);
    const ArenaMark mark = arena_mark(context->arena);
    Split split;
    Trial trial;
    TRY(inner_splits_get(context->arena, &tuner->inner, index, &split));
    TRY(trial_run(context, candidate, &split, tuner->replicate, &trial));
    memcpy(pool->rows + pool->count, split.test.rows, split.test.count * sizeof *pool->rows);
    memcpy(pool->outputs + pool->count * width, trial.outputs,
           split.test.count * width * sizeof *pool->outputs);
    pool->count += split.test.count;
    *size = trial.complexity.parameters;
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

static Status assess_pooled(Context *context, const Tuner *tuner, const PreparedLearner *candidate,
                            Merit *merit) {
    const size_t split_count = tuner->inner.splits.resampling.split_count;
    Pool pool;
    TRY(open_pool(context, tuner, candidate, &pool));
    for (size_t index = 0; index < split_count; index++) {
        TRY(progress_poll(context));
        double size = 0;
        TRY(add_to_pool(context, tuner, candidate, index, &pool, &size));
        merit->size += size;
    }
    return measure_one_set(context, tuner, (Rows){pool.rows, pool.count}, pool.outputs, merit);
}

double standard_error_over(const double *scores, const Resampling *resampling) {
    const Moments moments = moments_of(scores, resampling->split_count);
    const double count = (double)moments.count;
    const double share = resampling->folds > 1 ? 1 / fmin(count, (double)resampling->folds)
                                               : 1 / count + resampling->test_ratio;
    return moments.deviation * sqrt(share);
}

static Status assess_over_splits(Context *context, const Tuner *tuner,
                                 const PreparedLearner *candidate, Merit *merit) {
    const Resampling *resampling = &tuner->inner.splits.resampling;
    double *scores = NULL;
    NEW_UNSET(context->arena, scores, resampling->split_count);
    for (size_t index = 0; index < resampling->split_count; index++) {
        TRY(progress_poll(context));
        const ArenaMark mark = arena_mark(context->arena);
        Split split;
        Trial trial;
        TRY(inner_splits_get(context->arena, &tuner->inner, index, &split));
        TRY(trial_run(context, candidate, &split, tuner->replicate, &trial));
        TRY(measure(context, tuner, split.test, trial.outputs, false, merit));
        scores[index] = merit->score;
        merit->size += trial.complexity.parameters;
        arena_rewind(context->arena, mark);
    }
    merit->score = moments_of(scores, resampling->split_count).mean;
    merit->standard_error = standard_error_over(scores, resampling);
    return ASSAY_OK;
}

static Status assess(Context *context, void *shared, size_t index) {
    const Tuner *tuner = shared;
    const PreparedLearner *candidate = &tuner->learner->candidates[index];
    const Splits *splits = &tuner->inner.splits;
    Merit *merit = &tuner->merits[index];
    if (tuner->validation.count > 0) {
        return assess_on_validation(context, tuner, candidate, merit);
    }
    if (splits->combination == COMBINE_POOLED) {
        return assess_pooled(context, tuner, candidate, merit);
    }
    return assess_over_splits(context, tuner, candidate, merit);
}

/* Notes on models that are thrown away would mislead, so they are dropped. */
static Status assess_all(const Context *context, Tuner *tuner) {
    Journal unread = {0};
    Context own = *context;
    own.journal = &unread;
    const Status status = parallel_for(&own, tuner->learner->spec->grid->count, assess, tuner);
    arena_free(&unread.arena);
    return status;
}

static Choice choose(Context *context, const PreparedLearner *learner, Merit *merits) {
    const Tuning *tuning = learner->tuning;
    const SpecGrid *grid = learner->spec->grid;
    const bool lower_is_better = tuning->metric->lower_is_better;
    size_t chosen = tuning_select(grid, merits, lower_is_better, 0);
    if (chosen == SIZE_MAX) {
        add_note(context, NOTE_UNTUNED,
                 "In %s, a training set has too few rows, or too few of a class, to measure %s on "
                 "a part of it, so %s took its simplest setting there. Train on more rows, or tune "
                 "on another metric.",
                 learner->dataset->source, tuning->metric->entry.name, learner->spec->text);
        for (size_t i = 0; i < grid->count; i++) {
            merits[i].score = 0;
        }
        return (Choice){tuning_select(grid, merits, lower_is_better, 0), NAN};
    }
    if (tuning->selection == SELECT_ONE_STANDARD_ERROR) {
        chosen = tuning_select(grid, merits, lower_is_better, merits[chosen].standard_error);
    }
    return (Choice){chosen, merits[chosen].score};
}

Status tuning_choose(Context *context, const PreparedLearner *learner, Rows training,
                     Rows validation, size_t replicate, Choice *choice) {
    const ArenaMark mark = arena_mark(context->arena);
    const size_t count = learner->spec->grid->count;
    Tuner tuner = {.learner = learner,
                   .validation = validation,
                   .inner = {.training = training},
                   .replicate = replicate};
    NEW(context->arena, tuner.merits, count);
    for (size_t i = 0; i < count; i++) {
        tuner.merits[i].score = NAN;
    }
    if (validation.count == 0) {
        TRY(inner_splits_make(context, learner, training, replicate, &tuner.inner));
    }
    if (validation.count > 0 || tuner.inner.splits.resampling.split_count > 0) {
        TRY(assess_all(context, &tuner));
    }
    *choice = choose(context, learner, tuner.merits);
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
