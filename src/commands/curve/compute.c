/* Measuring a curve. Test scores come from an experiment, so they are those that `run` gives. */
#include "commands/curve/compute.h"

#include <math.h>

#include "base/cxx.h"
#include "base/sort.h"
#include "commands/score/left_out.h"
#include "commands/shared/inference.h"
#include "experiment/refits.h"
#include "learn/cautions.h"
#include "plan/subsets.h"

enum { MIN_DEFAULT_ROWS = 8 };

static Status most_training_rows(Arena *arena, const Splits *splits, size_t *most) {
    const size_t ends[] = {0, splits->resampling.split_count - 1};
    *most = 0;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        Split split;
        TRY(splits_get(arena, splits, ends[i], &split));
        const size_t count = rows_distinct_count(split.training);
        *most = count > *most ? count : *most;
    }
    return ASSAY_OK;
}

/* The values are shares if none is above 1, and otherwise counts. */
static Status read_sizes(Context *context, const TextList *texts, size_t most, double *sizes) {
    for (size_t i = 0; i < texts->count; i++) {
        if (!number_parse(texts->items[i], strlen(texts->items[i]), &sizes[i])) {
            sizes[i] = 0;
        }
    }
    TRY(sort_numbers(context->arena, sizes, texts->count));
    const bool are_counts = sizes[texts->count - 1] > 1;
    for (size_t i = 0; i < texts->count; i++) {
        if (sizes[i] <= 0 || (i > 0 && sizes[i] == sizes[i - 1]) ||
            (are_counts && (sizes[i] != floor(sizes[i]) || sizes[i] > (double)most))) {
            return BAD_USAGE(context,
                             "⟦--over rows⟧ takes different counts up to %zu, which is what the "
                             "plan trains on, or shares such as 'rows=[0.1,0.5,1]'",
                             most);
        }
    }
    return ASSAY_OK;
}

/* Until they are measured, the points' values are the sizes asked for. */
static Status open_sizes(Context *context, const CurveDesign *design, Curve *curve) {
    static const double shares[] = {0.025, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1};
    if (design->base.runs->splits.optimistic) {
        return BAD_USAGE(
            context,
            "⟦--over rows⟧ needs test rows apart from the training rows; choose another ⟦--plan⟧");
    }
    size_t most = 0;
    TRY(most_training_rows(context->arena, &design->base.runs->splits, &most));
    const TextList *given = &design->over.values;
    double *sizes = NULL;
    NEW(context->arena, sizes, given->count + COUNT_OF(shares));
    curve->count = given->count;
    if (given->count > 0) {
        TRY(read_sizes(context, given, most, sizes));
    }
    const double fewest =
        fmax(MIN_DEFAULT_ROWS, (double)design->base.runs->dataset.target.class_count);
    for (size_t i = 0; given->count == 0 && i < COUNT_OF(shares); i++) {
        if (shares[i] * (double)most >= fmin(fewest, (double)most / 2)) {
            sizes[curve->count++] = shares[i];
        }
    }
    NEW(context->arena, curve->points, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        curve->points[i].value = sizes[i];
    }
    return ASSAY_OK;
}

static Status open_points(Context *context, const CurveDesign *design, const Spec *learner,
                          Curve *curve) {
    *curve = (Curve){.learner = learner, .best = SIZE_MAX, .simplest = SIZE_MAX};
    note_peeking(context, learner);
    if (text_equal_folded(design->over.name, "rows")) {
        return open_sizes(context, design, curve);
    }
    if (text_equal_folded(design->over.name, "size") &&
        parameter_find(learner->entry->parameters, "size") == NULL) {
        return BAD_USAGE(
            context,
            "%s has no parameter 'size'; for the size of the training set, write ⟦--over rows⟧",
            learner->entry->name);
    }
    TRY(sweep_make(context, &design->over, learner, design->base.runs->dataset.row_count,
                   design->base.runs->dataset.feature_count, &curve->sweep));
    curve->count = curve->sweep.count;
    NEW(context->arena, curve->points, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        const SweepPoint *point = &curve->sweep.points[i];
        curve->points[i] = (CurvePoint){.label = point->value, .value = point->number};
    }
    return ASSAY_OK;
}

static Status cut_refits(Context *context, const Population *population, SubsetSize size,
                         DatasetRun *run) {
    Splits *whole = NULL;
    NEW(context->arena, whole, 1);
    *whole = run->refit_splits;
    return splits_cut_down(context, population, whole, size, &run->refit_splits);
}

/* A point is a learner on one run or, for rows, a run of one learner. */
static Status open_experiment(Context *context, const CurveDesign *design, const Curve *curve,
                              Experiment *experiment) {
    const bool over_rows = curve->sweep.parameter == NULL;
    *experiment = design->base;
    experiment->run_count = over_rows ? curve->count : 1;
    experiment->learner_count = over_rows ? 1 : curve->count;
    Spec *learners = NULL;
    NEW(context->arena, learners, experiment->learner_count);
    for (size_t i = 0; i < experiment->learner_count; i++) {
        learners[i] = over_rows ? *curve->learner : curve->sweep.points[i].learner;
    }
    experiment->learners = learners;
    NEW(context->arena, experiment->runs, experiment->run_count);
    const Population population = population_of(&design->base.runs->dataset);
    const bool are_counts = curve->points[curve->count - 1].value > 1;
    for (size_t i = 0; i < experiment->run_count; i++) {
        DatasetRun *run = &experiment->runs[i];
        *run = *design->base.runs;
        const double size = curve->points[i].value;
        if (!interval_is_on_rows(design->intervals)) {
            TRY(refits_plan(context, experiment->plan, REFITS_IN_FOLDS, run));
        }
        if (over_rows && (are_counts || size < 1)) {
            const SubsetSize subset =
                are_counts ? (SubsetSize){.rows = (size_t)size} : (SubsetSize){.share = size};
            TRY(splits_cut_down(context, &population, &design->base.runs->splits, subset,
                                &run->splits));
            TRY(run->refit_splits.plan != NULL ? cut_refits(context, &population, subset, run)
                                               : ASSAY_OK);
            TRY(allocated(run->variant = arena_format(context->arena, "trained on %s of the rows",
                                                      number_exact(size).text)));
        }
        /* The .632 estimators correct to the size of the whole data set. */
        if (over_rows && run_is_bootstrapped(run)) {
            run->splits.combination = COMBINE_OUT_OF_BAG;
        }
    }
    return ASSAY_OK;
}

/* Curves are measured one by one, so each is first checked at all its points. */
Status curve_open(Context *context, const CurveDesign *design, const Spec *learner, Curve *curve) {
    TRY(open_points(context, design, learner, curve));
    const ArenaMark mark = arena_mark(context->arena);
    Experiment experiment;
    TRY(open_experiment(context, design, curve, &experiment));
    Dataset dataset = design->base.runs->dataset;
    for (size_t i = 0; i < experiment.learner_count; i++) {
        PreparedLearner prepared;
        TRY(prepared_learner_open(context, &dataset, &experiment.learners[i], design->base.tuning,
                                  &prepared));
    }
    for (size_t i = 0; i < experiment.run_count; i++) {
        TRY(tuning_check_splits(context, &dataset, &experiment.runs[i].splits, experiment.learners,
                                experiment.learner_count, design->base.tuning));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

static Status get_resubstituted(Arena *arena, const Splits *splits, size_t index, Split *split) {
    TRY(splits_get(arena, splits->state, index, split));
    split->test = split->training;
    return ASSAY_OK;
}

/* Tests each split's model on its own training rows; where the plan pools, the first split's alone.
 */
static Status resubstitute(Context *context, const Experiment *tested, Experiment *experiment) {
    static const Plan resubstitution = {.entry = {.name = "resubstitution"},
                                        .get = get_resubstituted};
    TRY(experiment_derive(context->arena, tested, "scoring the training rows", experiment));
    for (DatasetRun *run = experiment->runs; run < experiment->runs + experiment->run_count;
         run++) {
        const DatasetRun *parent = run->parent;
        const bool pools = run_pools(parent);
        run->splits =
            (Splits){.plan = &resubstitution,
                     .resampling = {.split_count = pools ? 1 : run_split_count(parent), .folds = 1},
                     .combination = pools ? COMBINE_POOLED : COMBINE_MEAN,
                     .state = &parent->splits};
        run->variant =
            parent->variant == NULL
                ? "tested on its training rows"
                : arena_format(context->arena, "%s, tested on its training rows", parent->variant);
        TRY(allocated(run->variant));
    }
    return experiment_run(context, experiment);
}

static double mean_training_rows(const DatasetRun *run) {
    double total = 0;
    for (size_t split = 0; split < run_split_count(run); split++) {
        total += (double)run->summaries[split].training_rows;
    }
    return total / (double)run_split_count(run);
}

/* `run` and `record` are those of the resubstitution. */
static Status measure_point(Context *context, const LearnerResult *tested, const DatasetRun *run,
                            const Record *record, CurvePoint *point) {
    point->test = tested->card->entries;
    point->size = record_mean_complexity(run, record).parameters;
    point->value = point->label == NULL ? mean_training_rows(tested->run) : point->value;
    NEW(context->arena, point->training, record->metrics.count);
    if (run_pools(run)) {
        const ArenaMark mark = arena_mark(context->arena);
        ModelPredictions predictions;
        TRY(record_predictions(context, run, record, &predictions));
        predictions.clusters = NULL;
        TRY(estimate_on_rows(context, &predictions, record->metrics, NULL, point->training));
        arena_rewind(context->arena, mark);
        return ASSAY_OK;
    }
    point->split_scores = tested->record->splits.values;
    for (size_t metric = 0; metric < record->metrics.count; metric++) {
        const size_t count = run_split_count(run);
        const Statistic mean = splits_statistic(record->splits.values + metric * count, count,
                                                point->test[metric].scale);
        TRY(estimate_mean(context, mean,
                          (SamplingDesign){.resampling = &tested->run->splits.resampling}, NULL,
                          &point->training[metric]));
    }
    return ASSAY_OK;
}

static Losses losses_of(const CurvePoint *point) {
    const double sign = point->test->scale.lower_is_better ? 1 : -1;
    return (Losses){sign * point->training->value, sign * point->test->estimate.value};
}

static double standard_error_of(const Context *context, const Resampling *resampling,
                                const CurvePoint *point) {
    const Estimate test = point->test->estimate;
    return point->split_scores != NULL
               ? standard_error_over(point->split_scores, resampling)
               : (test.high - test.low) / 2 / normal_quantile((1 + context->level) / 2);
}

static Status judge_settings(Context *context, const Resampling *resampling, Curve *curve) {
    const Parameter *parameter = curve->sweep.parameter;
    Spec *candidates = NULL;
    Merit *merits = NULL;
    NEW(context->arena, candidates, curve->count);
    NEW(context->arena, merits, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        candidates[i] = curve->sweep.points[i].learner;
        merits[i] =
            (Merit){.score = curve->points[i].test->estimate.value, .size = curve->points[i].size};
    }
    const SpecGrid grid = {
        .candidates = candidates, .count = curve->count, .keys = &parameter, .key_count = 1};
    const bool lower_is_better = curve->points->test->scale.lower_is_better;
    curve->best = select_setting(&grid, merits, lower_is_better, 0);
    if (curve->best == SIZE_MAX) {
        return ASSAY_OK;
    }
    const CurvePoint *best = &curve->points[curve->best];
    curve->standard_error = standard_error_of(context, resampling, best);
    curve->simplest = select_setting(&grid, merits, lower_is_better, curve->standard_error);
    for (CurvePoint *point = curve->points; point < curve->points + curve->count; point++) {
        point->verdict = diagnose_fit(losses_of(point), losses_of(best), curve->standard_error,
                                      parameter->simpler * (point->value - best->value));
    }
    const double value = best->value;
    const bool can_go_lower = value > parameter->minimum && (value > 1 || value != floor(value));
    curve->best_is_at_edge = (curve->best == 0 && can_go_lower) ||
                             (curve->best + 1 == curve->count && value < parameter->maximum);
    return ASSAY_OK;
}

static Status judge_sizes(Context *context, const Resampling *resampling, Curve *curve) {
    const double about_half = 0.6;
    const CurvePoint *last = &curve->points[curve->count - 1];
    const CurvePoint *earlier = last - 1;
    while (earlier > curve->points && earlier->value > about_half * last->value) {
        earlier--;
    }
    const double last_error = standard_error_of(context, resampling, last);
    double gain_error = last_error;
    if (last->split_scores != NULL) { /* both have the same test sets, so the splits are paired */
        double *gains = NULL;
        NEW(context->arena, gains, resampling->split_count);
        for (size_t split = 0; split < resampling->split_count; split++) {
            gains[split] = earlier->split_scores[split] - last->split_scores[split];
        }
        gain_error = standard_error_over(gains, resampling);
    }
    curve->earlier = (size_t)(earlier - curve->points);
    curve->trend = diagnose_learning(losses_of(earlier), losses_of(last), gain_error, last_error);
    return ASSAY_OK;
}

Status curve_measure(Context *context, const CurveDesign *design, Curve *curve) {
    Experiment tested;
    Experiment trained;
    RunResults results;
    TRY(open_experiment(context, design, curve, &tested));
    TRY(experiment_run(context, &tested));
    TRY(refits_run(context, &tested));
    TRY(run_estimate(context, &tested, design->intervals, &results));
    TRY(resubstitute(context, &tested, &trained));
    for (size_t i = 0; i < curve->count; i++) {
        const DatasetRun *run = &trained.runs[i / trained.learner_count];
        TRY(measure_point(context, &results.items[i], run, &run->records[i % trained.learner_count],
                          &curve->points[i]));
    }
    const Resampling *resampling = &design->base.runs->splits.resampling;
    return curve->sweep.parameter == NULL ? judge_sizes(context, resampling, curve)
                                          : judge_settings(context, resampling, curve);
}
