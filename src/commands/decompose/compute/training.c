/* Training learners on many training sets, drawn from a generator or from a data set. */
#include "commands/decompose/compute.h"

#include <math.h>

#include "base/number.h"
#include "base/parallel.h"
#include "commands/shared/leak_report.h"
#include "data/levels.h"
#include "experiment/inner_splits.h"
#include "experiment/tuning.h"
#include "generate/generator.h"
#include "learn/cautions.h"
#include "plan/plans.h"

enum { SAMPLED_REPEATS = 8 };

typedef struct Runs {
    const TrainingDesign *design;
    RunPredictions predicted;
    double *predictions;
    const PreparedLearner *learner; /* the one in training, and its cache */
    const LearnerCache *cache;
    bool is_rechecking;
    const Spec *plan; /* or the generator */
    Rows fixed_test;  /* the rows that every run tests; empty if each split has its own */

    const Spec *generator;

    /* From a data set. Point p is row first_point + p. */
    Splits splits;
    size_t first_point;
} Runs;

/* With a threshold, the learner is shown the two classes as 0 and 1. */
static Status prepare_learner(Context *context, const Runs *runs, Dataset *dataset,
                              const Spec *spec, PreparedLearner *learner) {
    const Target target = dataset->target;
    if (!isnan(runs->design->threshold) && target.kind == TARGET_CLASSES) {
        double *values = NULL;
        NEW(context->arena, values, dataset->row_count);
        for (size_t row = 0; row < dataset->row_count; row++) {
            values[row] = target.classes[row] == target.positive;
        }
        dataset->target =
            (Target){.kind = TARGET_NUMBERS, .values = values, .positive = MISSING_CODE};
    }
    return prepared_learner_open(context, dataset, spec, &runs->design->study->tuning, learner);
}

static double prediction_of(const Runs *runs, const double *outputs, size_t index) {
    const Target *target = &runs->predicted.actual;
    if (target->kind == TARGET_NUMBERS) {
        return outputs[index];
    }
    if (!isnan(runs->design->threshold)) {
        return outputs[index] >= runs->design->threshold ? target->positive : 1 - target->positive;
    }
    return most_probable_class(outputs + index * target->class_count, target->class_count);
}

/* A point's runs ascend. */
static size_t find_slot(const RunPredictions *predicted, size_t point, size_t run) {
    size_t low = predicted->starts[point];
    for (size_t high = predicted->starts[point + 1]; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *((size_t)predicted->runs[middle] <= run ? &low : &high) = middle;
    }
    return low;
}

static Status train_and_record(Context *context, Runs *runs, const PreparedLearner *learner,
                               const Split *split, size_t run) {
    if (runs->is_rechecking) {
        return learner_cache_recheck(context, runs->cache, learner, run, split, run);
    }
    Trial trial;
    TRY(learner_cache_trial(context, runs->cache, learner, run, split, run, &trial));
    for (size_t i = 0; i < split->test.count; i++) {
        const size_t point = (size_t)split->test.rows[i] - runs->first_point;
        runs->predictions[find_slot(&runs->predicted, point, run)] =
            prediction_of(runs, trial.outputs, i);
    }
    progress_advance(context, 1);
    return progress_poll(context);
}

static Status draw_test_points(Context *context, Sample *sample, size_t count, double *truths) {
    Random random = random_stream(context->seed, "test points", 0);
    return sample_draw(context, sample, &random, 0, count, truths);
}

/* A learner sees one data set, so each run's holds the test points and then its training rows. */
static Status draw_run(Context *context, const Runs *runs, size_t run, Sample *sample,
                       Split *split) {
    const size_t test_count = runs->predicted.point_count;
    const size_t training_count = (size_t)((const Recipe *)runs->generator->settings)->rows;
    Rows all;
    TRY(first_rows(context->arena, test_count + training_count, &all));
    *split = (Split){.training = {all.rows + test_count, training_count},
                     .test = {all.rows, test_count}};
    TRY(sample_new(context->arena, runs->generator, all.count, sample));
    TRY(draw_test_points(context, sample, test_count, NULL));
    Random random = random_stream(context->seed, "training set", run);
    return sample_draw(context, sample, &random, test_count, training_count, NULL);
}

static Status run_on_generator(Context *context, void *shared, size_t run) {
    Runs *runs = shared;
    Sample sample;
    Split split;
    PreparedLearner learner;
    TRY(draw_run(context, runs, run, &sample, &split));
    TRY(prepare_learner(context, runs, &sample.dataset, runs->learner->spec, &learner));
    return train_and_record(context, runs, &learner, &split, run);
}

static Status get_split(Arena *arena, const Runs *runs, size_t run, Split *split) {
    if (runs->generator == NULL) {
        TRY(splits_get(arena, &runs->splits, run, split));
    }
    if (runs->fixed_test.count > 0) {
        split->test = runs->fixed_test;
    }
    return ASSAY_OK;
}

static Status run_on_dataset(Context *context, void *shared, size_t run) {
    Runs *runs = shared;
    Split split = {0};
    TRY(get_split(context->arena, runs, run, &split));
    return train_and_record(context, runs, runs->learner, &split, run);
}

/* `tested` is the mean number of rows that a run tests. */
static Status check_prediction_count(Context *context, const TrainingDesign *design,
                                     size_t run_count, double tested) {
    if ((double)run_count * tested <= MAX_DESIGN_CELLS) {
        return ASSAY_OK;
    }
    return BAD_USAGE(context,
                     "%s training sets, each tested on about %s rows, pass the %s predictions that "
                     "decompose keeps of a learner; ask for fewer than %s sets with %s, or test on "
                     "fewer rows",
                     number_count(run_count).text, number_count((size_t)ceil(tested)).text,
                     number_count(MAX_DESIGN_CELLS).text,
                     number_count((size_t)(MAX_DESIGN_CELLS / ceil(tested))).text,
                     design->runs_flag);
}

/* Making a plan may draw every repeat, so its size is judged first from a few of them. */
static Status check_plan_size(Context *context, const Runs *runs, const Population *population) {
    const size_t repeats = plan_repeats(runs->plan);
    const ArenaMark mark = arena_mark(context->arena);
    Spec plan = *runs->plan;
    if (repeats > SAMPLED_REPEATS) {
        TRY(spec_with(context, runs->plan, "repeats", number_count(SAMPLED_REPEATS).text, &plan));
    }
    Splits few;
    TRY(splits_make(context, &plan, population, &few));
    const size_t count = few.resampling.split_count;
    const size_t sampled = count < SAMPLED_REPEATS ? count : SAMPLED_REPEATS;
    double tested = (double)runs->fixed_test.count;
    if (tested == 0 && few.resampling.folds > 1) {
        tested = (double)few.resampling.tested_rows / (double)few.resampling.folds;
    } else if (tested == 0) {
        for (size_t index = 0; index < sampled; index++) {
            Split split;
            TRY(splits_get(context->arena, &few, index, &split));
            tested += (double)split.test.count / (double)sampled;
        }
    }
    const size_t run_count = count / plan_repeats(&plan) * repeats;
    arena_rewind(context->arena, mark);
    return check_prediction_count(context, runs->design, run_count, tested);
}

/* Steps each tested point's cursor on, and if `slots` is not NULL first writes the run there. */
static Status walk_runs(Context *context, const Runs *runs, size_t *cursors, int32_t *slots) {
    size_t total = 0;
    for (size_t run = 0; run < runs->predicted.run_count; run++) {
        const ArenaMark mark = arena_mark(context->arena);
        Split split = {0};
        TRY(get_split(context->arena, runs, run, &split));
        total += split.test.count;
        if (total > MAX_DESIGN_CELLS) { /* the sampled repeats were smaller than most */
            return check_prediction_count(context, runs->design, runs->predicted.run_count,
                                          (double)total / (double)(run + 1));
        }
        for (size_t i = 0; i < split.test.count; i++) {
            const size_t slot = cursors[(size_t)split.test.rows[i] - runs->first_point]++;
            if (slots != NULL) {
                slots[slot] = (int32_t)run;
            }
        }
        arena_rewind(context->arena, mark);
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

/* A counting sort of the tests by point. Filling moves each start up one place, to its own. */
static Status lay_out_predictions(Context *context, Runs *runs) {
    const size_t point_count = runs->predicted.point_count;
    size_t *starts = NULL;
    int32_t *slots = NULL;
    NEW(context->arena, starts, point_count + 2);
    TRY(walk_runs(context, runs, starts + 2, NULL));
    for (size_t i = 2; i < point_count + 2; i++) {
        starts[i] += starts[i - 1];
    }
    NEW(context->arena, slots, starts[point_count + 1]);
    NEW(context->arena, runs->predictions, starts[point_count + 1]);
    TRY(walk_runs(context, runs, starts + 1, slots));
    runs->predicted.starts = starts;
    runs->predicted.runs = slots;
    runs->predicted.predictions = runs->predictions;
    return ASSAY_OK;
}

static Status name_variant(Arena *arena, const Runs *runs, const char **variant) {
    const Target *target = &runs->predicted.actual;
    *variant = runs->fixed_test.count > 0 ? "tested on fixed rows" : NULL;
    return isnan(runs->design->threshold)
               ? ASSAY_OK
               : allocated(*variant = arena_format(arena, "fitted to 1 for '%s'",
                                                   target->class_names[target->positive]));
}

static Status open_caches(Context *context, const Runs *runs, const Dataset *dataset,
                          const PreparedLearner *learners, const LearnerCache **caches) {
    TrialCache *cache = runs->design->cache;
    CachedDataset *cached = NULL;
    NEW(context->arena, cached, 1);
    TRY(trial_cache_open(context, cache, runs->plan, (MetricList){0}));
    TRY(trial_cache_add_dataset(context, cache, dataset, &runs->splits, cached));
    TRY(name_variant(context->arena, runs, &cached->variant));
    for (size_t i = 0; i < runs->design->results.count; i++) {
        TRY(trial_cache_add_learner(context, cached, learners[i].spec, &learners[i], false,
                                    &caches[i]));
    }
    return trial_cache_start(context, cache);
}

/* A run's data set is larger than the test points, which are all that a store is told of. */
static Status check_first_run(Context *context, const Runs *runs) {
    const TrainingDesign *design = runs->design;
    const ArenaMark mark = arena_mark(context->arena);
    Sample sample;
    Split split;
    TRY(draw_run(context, runs, 0, &sample, &split));
    for (size_t i = 0; i < design->results.count; i++) {
        PreparedLearner learner;
        InnerSplits inner;
        TRY(prepare_learner(context, runs, &sample.dataset, &design->learners[i], &learner));
        if (learner.tuning != NULL && learner.tuning->plan_was_given) {
            TRY(inner_splits_make(context, &learner, split.training, 0, &inner));
        }
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

/* Every learner is first tried against `dataset`, so that none is refused after others train. */
static Status train_all(Context *context, Runs *runs, const Dataset *given, Task task) {
    Dataset dataset = *given;
    const TrainingDesign *design = runs->design;
    if (!isnan(design->threshold) &&
        (dataset.target.class_count != 2 || dataset.target.positive == MISSING_CODE)) {
        return BAD_USAGE(
            context, "⟦--threshold⟧ is for a target of two classes, which %s lacks; leave it out",
            dataset.source);
    }
    TRY(runs->generator != NULL
            ? check_first_run(context, runs)
            : tuning_check_splits(context, given, &runs->splits, design->learners,
                                  design->results.count, &design->study->tuning));
    PreparedLearner *learners = NULL;
    NEW(context->arena, learners, design->results.count);
    for (size_t i = 0; i < design->results.count; i++) {
        TRY(prepare_learner(context, runs, &dataset, &design->learners[i], &learners[i]));
        note_peeking(context, &design->learners[i]);
    }
    const LearnerCache **caches = NULL;
    NEW(context->arena, caches, design->results.count);
    if (design->cache != NULL) {
        TRY(open_caches(context, runs, given, learners, caches));
    }
    progress_begin(context, "training", design->results.count * runs->predicted.run_count);
    for (size_t i = 0; i < design->results.count; i++) {
        runs->learner = &learners[i];
        runs->cache = caches[i];
        for (size_t number = 0; caches[i] != NULL && number < caches[i]->recheck_count; number++) {
            Runs rechecking = *runs;
            rechecking.is_rechecking = true;
            TRY(task(context, &rechecking, caches[i]->recheck_slots[number]));
        }
        TRY(parallel_for(context, runs->predicted.run_count, task, runs));
        TRY(decompose_model(context, &runs->predicted, &design->results.items[i]));
    }
    return ASSAY_OK;
}

Status decompose_generator(Context *context, TrainingDesign *design, const Spec *generator,
                           size_t run_count, size_t test_count) {
    const Recipe *recipe = generator->settings;
    if (((double)recipe->rows + (double)test_count) * (double)recipe->features > MAX_DESIGN_CELLS) {
        return BAD_USAGE(context,
                         "%s: %s training rows and %s test points of %s features pass the limit of "
                         "%s values; ask for fewer features, or fewer %s",
                         generator->text, number_count((size_t)recipe->rows).text,
                         number_count(test_count).text, number_count((size_t)recipe->features).text,
                         number_count(MAX_DESIGN_CELLS).text,
                         test_count > (size_t)recipe->rows ? "points with ⟦--test-rows⟧" : "rows");
    }
    TRY(check_prediction_count(context, design, run_count, (double)test_count));
    Sample *sample = NULL;
    double *truths = NULL;
    NEW(context->arena, sample, 1);
    TRY(sample_new(context->arena, generator, test_count, sample));
    NEW(context->arena, truths, test_count * target_width(&sample->dataset.target));
    TRY(draw_test_points(context, sample, test_count, truths));
    Runs runs = {.design = design,
                 .generator = generator,
                 .plan = generator,
                 .splits = {.description = "fresh samples",
                            .resampling = {.split_count = run_count, .folds = 1}},
                 .predicted = {.point_count = test_count,
                               .run_count = run_count,
                               .actual = sample->dataset.target,
                               .knows_truth = true}};
    if (runs.predicted.actual.kind == TARGET_NUMBERS) {
        runs.predicted.actual.values = truths;
        runs.predicted.noise_variance = generator_of(generator)->least_loss(recipe);
    } else {
        runs.predicted.probabilities = truths;
    }
    TRY(first_rows(context->arena, test_count, &runs.fixed_test));
    TRY(lay_out_predictions(context, &runs));
    design->results.generator = generator;
    design->results.dataset = &sample->dataset;
    return train_all(context, &runs, &sample->dataset, run_on_generator);
}

/* The test points are the test file's rows, or else all rows. */
static Status choose_points(Context *context, const Dataset *dataset, Runs *runs) {
    const size_t first =
        dataset->held_out_count > 0 ? dataset->row_count - dataset->held_out_count : 0;
    RunPredictions *predicted = &runs->predicted;
    Rows all;
    TRY(first_rows(context->arena, dataset->row_count, &all));
    runs->first_point = first;
    runs->fixed_test = (Rows){all.rows + first, dataset->held_out_count};
    predicted->point_count = dataset->row_count - first;
    predicted->weights = dataset->weights == NULL ? NULL : dataset->weights + first;
    if (dataset->groups != NULL) {
        predicted->clusters = dataset->groups->codes + first;
        predicted->cluster_count = dataset->groups->level_count;
    }
    return target_select(context->arena, &dataset->target, all.rows + first, predicted->point_count,
                         &predicted->actual);
}

/* The rows that training sets are drawn from. */
static Status training_population(Context *context, const Dataset *dataset,
                                  Population *population) {
    *population = population_of(dataset);
    population->row_count -= population->held_out_count;
    population->held_out_count = 0;
    if (dataset->groups != NULL && dataset->held_out_count > 0) {
        Column groups = *dataset->groups;
        TRY(levels_order_by_appearance(context->arena, &groups, population->row_count));
        population->groups = groups.codes;
        population->group_count = groups.level_count;
    }
    return ASSAY_OK;
}

Status decompose_dataset(Context *context, TrainingDesign *design) {
    const Dataset *dataset = design->study->datasets;
    const Spec *plan = &design->study->plan;
    Runs runs = {.design = design, .plan = plan};
    Population population;
    TRY(training_population(context, dataset, &population));
    TRY(choose_points(context, dataset, &runs));
    TRY(check_plan_size(context, &runs, &population));
    TRY(splits_make(context, plan, &population, &runs.splits));
    TRY(splits_check_training(context, &population, &runs.splits));
    TRY(warn_of_leaks(context, dataset, dataset->held_out_count > 0 ? NULL : &runs.splits));
    runs.predicted.run_count = runs.splits.resampling.split_count;
    TRY(lay_out_predictions(context, &runs));
    const char *cure =
        arena_format(context->arena, "ask for more repeats with %s", design->runs_flag);
    TRY(allocated(cure));
    TRY(check_recurrence(context, &runs.predicted, dataset->source, cure));
    design->results.dataset = dataset;
    design->results.splits = runs.splits;
    if (runs.splits.plan != &bootstrap_plan) {
        add_note(context, NOTE_OVERLAPPING_TRAINING_SETS,
                 "The training sets of %s are more alike than fresh samples would be, so some "
                 "variance passes for bias. Leave out ⟦--plan⟧ to draw bootstrap samples.",
                 runs.splits.description);
    }
    return train_all(context, &runs, dataset, run_on_dataset);
}
