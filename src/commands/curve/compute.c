/* Measuring a curve. Test scores come from an experiment, so they are those that `run` gives. */
#include "commands/curve/compute.h"

#include <math.h>

#include "base/moments.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "commands/run/compute.h"
#include "infer/interval/splits.h"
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
    if (design->splits->optimistic) {
        return BAD_USAGE(
            context,
            "⟦--over rows⟧ needs test rows apart from the training rows; choose another ⟦--plan⟧");
    }
    size_t most = 0;
    TRY(most_training_rows(context->arena, design->splits, &most));
    const TextList *given = &design->over.values;
    double *sizes = NULL;
    NEW(context->arena, sizes, given->count + COUNT_OF(shares));
    curve->count = given->count;
    if (given->count > 0) {
        TRY(read_sizes(context, given, most, sizes));
    }
    const double fewest = fmax(MIN_DEFAULT_ROWS, (double)design->dataset->target.class_count);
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
    *curve = (Curve){.learner = learner};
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
    TRY(sweep_make(context, &design->over, learner, design->dataset->row_count,
                   design->dataset->feature_count, &curve->sweep));
    curve->count = curve->sweep.count;
    NEW(context->arena, curve->points, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        const SweepPoint *point = &curve->sweep.points[i];
        curve->points[i] = (CurvePoint){.label = point->value, .value = point->number};
    }
    return ASSAY_OK;
}

/* A point is a learner on one run or, for rows, a run of one learner. */
static Status open_experiment(Context *context, const CurveDesign *design, const Curve *curve,
                              Experiment *experiment) {
    const bool over_rows = curve->sweep.parameter == NULL;
    *experiment = (Experiment){.run_count = over_rows ? curve->count : 1,
                               .learner_count = over_rows ? 1 : curve->count,
                               .metrics = design->metrics,
                               .tuning = design->tuning,
                               .plan = design->plan,
                               .cache = design->cache};
    Spec *learners = NULL;
    NEW(context->arena, learners, experiment->learner_count);
    for (size_t i = 0; i < experiment->learner_count; i++) {
        learners[i] = over_rows ? *curve->learner : curve->sweep.points[i].learner;
    }
    experiment->learners = learners;
    NEW(context->arena, experiment->runs, experiment->run_count);
    const Population population = population_of(design->dataset);
    const bool are_counts = curve->points[curve->count - 1].value > 1;
    for (size_t i = 0; i < experiment->run_count; i++) {
        DatasetRun *run = &experiment->runs[i];
        *run = (DatasetRun){
            .dataset = *design->dataset, .splits = *design->splits, .whole_splits = design->splits};
        const double size = curve->points[i].value;
        if (over_rows && (are_counts || size < 1)) {
            TRY(splits_cut_down(context, &population, design->splits,
                                are_counts ? (SubsetSize){.rows = (size_t)size}
                                           : (SubsetSize){.share = size},
                                &run->splits));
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
    Dataset dataset = *design->dataset;
    for (size_t i = 0; i < experiment.learner_count; i++) {
        PreparedLearner prepared;
        TRY(prepared_learner_open(context, &dataset, &experiment.learners[i], design->tuning,
                                  &prepared));
    }
    for (size_t i = 0; i < experiment.run_count; i++) {
        TRY(trial_check_splits(context, &dataset, &experiment.runs[i].splits, experiment.learners,
                               experiment.learner_count, design->tuning));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

/* One point's models on their own training rows. Where the plan pools, the first split's alone. */
typedef struct ResubstitutionJob {
    const CurveDesign *design;
    const DatasetRun *run;
    const PreparedLearner *learner;
    const LearnerCache *cache;
    SplitValues scores;
    double *sizes;
    Estimate *estimates;
} ResubstitutionJob;

typedef struct ResubstitutionJobs {
    ResubstitutionJob *points;
    size_t split_count;
} ResubstitutionJobs;

static Status resubstitute(Context *context, void *shared, size_t index) {
    const ResubstitutionJobs *jobs = shared;
    const ResubstitutionJob *job = &jobs->points[index / jobs->split_count];
    const size_t place = index % jobs->split_count;
    const CurveDesign *design = job->design;
    Split split;
    Trial trial;
    ModelPredictions predictions;
    TRY(splits_get(context->arena, &job->run->splits, place, &split));
    split.test = split.training;
    TRY(learner_cache_trial(context, job->cache, job->learner, place, &split, place, &trial));
    TRY(trial_predictions(context, job->learner, split.test, trial.outputs, &predictions));
    job->sizes[place] = trial.complexity.parameters;
    progress_advance(context, 1);
    return run_pools(job->run)
               ? estimate_on_rows(context, &predictions, design->metrics, NULL, job->estimates)
               : split_values_measure(context, &predictions, design->metrics, place, job->scores);
}

static Status open_resubstitution_caches(Context *context, const CurveDesign *design,
                                         const ResubstitutionJobs *jobs, size_t count) {
    TRY(trial_cache_open(context, design->cache, design->plan, design->metrics));
    for (ResubstitutionJob *job = jobs->points; job < jobs->points + count; job++) {
        CachedDataset *dataset = NULL;
        NEW(context->arena, dataset, 1);
        *dataset = *job->run->records->cache->dataset;
        dataset->split_count = jobs->split_count;
        const char *cut = dataset->variant;
        TRY(allocated(dataset->variant =
                          arena_format(context->arena, "%s%stested on its training rows",
                                       cut == NULL ? "" : cut, cut == NULL ? "" : ", ")));
        TRY(trial_cache_add_learner(context, dataset, job->learner->spec, job->learner, false,
                                    &job->cache));
    }
    return trial_cache_start(context, design->cache);
}

static double mean_training_rows(const DatasetRun *run) {
    double total = 0;
    for (size_t split = 0; split < run_split_count(run); split++) {
        total += (double)run->summaries[split].training_rows;
    }
    return total / (double)run_split_count(run);
}

static void finish_point(const Context *context, const ResubstitutionJob *job, size_t learner,
                         CurvePoint *point) {
    const DatasetRun *run = job->run;
    const size_t count = job->scores.split_count;
    point->size = moments_of(job->sizes, count).mean;
    point->training = job->estimates;
    point->value = point->label == NULL ? mean_training_rows(run) : point->value;
    if (run_pools(run)) {
        return;
    }
    point->split_scores = run_values(run, learner, 0);
    for (size_t metric = 0; metric < job->design->metrics.count; metric++) {
        point->training[metric] =
            estimate_over_splits(job->scores.values + metric * count, &run->splits.resampling,
                                 point->test[metric].scale, context->level);
    }
}

Status curve_measure(Context *context, const CurveDesign *design, Curve *curve) {
    Experiment experiment;
    Findings findings;
    TRY(open_experiment(context, design, curve, &experiment));
    TRY(experiment_run(context, &experiment));
    TRY(experiment_findings(context, &experiment, design->intervals, &findings));

    const DatasetRun *first = experiment.runs;
    ResubstitutionJobs jobs = {.split_count = run_pools(first) ? 1 : run_split_count(first)};
    NEW(context->arena, jobs.points, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        ResubstitutionJob *job = &jobs.points[i];
        const DatasetRun *run = first + i / experiment.learner_count;
        *job = (ResubstitutionJob){.design = design,
                                   .run = run,
                                   .learner = &run->records[i % experiment.learner_count].learner};
        TRY(split_values_open(context->arena, design->metrics.count, jobs.split_count,
                              &job->scores));
        NEW(context->arena, job->sizes, jobs.split_count);
        NEW(context->arena, job->estimates, design->metrics.count);
    }
    if (design->cache != NULL) {
        TRY(open_resubstitution_caches(context, design, &jobs, curve->count));
    }
    progress_begin(context, "scoring the training rows", curve->count * jobs.split_count);
    TRY(parallel_for(context, curve->count * jobs.split_count, resubstitute, &jobs));
    for (size_t i = 0; i < curve->count; i++) {
        curve->points[i].test = findings.cards.items[i].figures;
        finish_point(context, &jobs.points[i], i % experiment.learner_count, &curve->points[i]);
    }
    return ASSAY_OK;
}
