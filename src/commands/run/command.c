/* assay run: train learners on data sets, and report how well they do. */
#include "commands/command.h"
#include "commands/run/report.h"
#include "commands/score/left_out.h"
#include "commands/shared/inference.h"
#include "commands/shared/leak_report.h"
#include "commands/shared/store_report.h"
#include "commands/shared/study_input.h"
#include "commands/shared/study_report.h"
#include "experiment/failures.h"
#include "experiment/refits.h"
#include "infer/refits.h"

typedef struct RunSettings {
    StudyOptions study;
    const char *save_predictions;
    const char *save_scores;
    StoreOptions store;
    RunAnalyses analyses;
} RunSettings;

/* The shape of the scores that the comparison will be given. */
static Status check_comparison(Context *context, const CompareOptions *options,
                               const Experiment *experiment) {
    const DatasetRun *first = &experiment->runs[0];
    Resampling resampling =
        run_pools(first) ? run_refit_resampling(first) : first->splits.resampling;
    resampling.refits = &first->refits;
    TextList names = {0};
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        TRY(text_list_add(context->arena, &names, experiment->learners[learner].text));
    }
    Scores shape = {.name = first->dataset.name,
                    .scale = metric_scale(experiment->metrics.items[0]),
                    .model_count = names.count,
                    .models = names.items,
                    .task_kind = TASK_ITEM,
                    .task_count = 1,
                    .repeat_count = 1};
    if (experiment->run_count > 1) {
        shape.task_kind = TASK_DATASET;
        shape.repeat_count = run_pools(first) ? 1 : run_split_count(first);
        shape.task_resampling = &first->splits.resampling;
    } else if (!run_compares_rows(first, options)) {
        shape.task_kind = TASK_FOLD;
        shape.task_count = resampling.split_count;
        shape.design.resampling = &resampling;
    }
    return compare_check_shape(context, &shape, options);
}

/* Those that the test needs; else leave-one-out's, unless all that would use them is asked to take
 * its rows as one test set. */
static RefitKind refits_wanted(const RunAnalyses *analyses, const Experiment *experiment) {
    const CompareOptions *options = &analyses->comparison;
    const bool compares = experiment->learner_count > 1;
    const Entry *test = options->test != NULL ? catalog_lookup(&test_catalog, options->test) : NULL;
    const RefitKind kind = compares ? refits_for_test((const Method *)test) : REFITS_NONE;
    if (kind != REFITS_NONE) {
        return kind;
    }
    return interval_is_on_rows(&analyses->intervals) && (!compares || compare_tests_rows(options))
               ? REFITS_NONE
               : REFITS_IN_FOLDS;
}

static Status plan_refits(Context *context, const RunAnalyses *analyses, Experiment *experiment) {
    const RefitKind kind = refits_wanted(analyses, experiment);
    const Metric *metric = experiment->metrics.items[0];
    if (kind == REFITS_NESTED && !metric_has_influence(metric)) {
        return BAD_USAGE(context,
                         "the test 'nested-cv' needs a formula for the standard error, which %s "
                         "does not have; use 'split-half-t'",
                         metric->name);
    }
    for (size_t i = 0; i < experiment->run_count; i++) {
        TRY(refits_plan(context, experiment->plan, kind, &experiment->runs[i]));
    }
    return ASSAY_OK;
}

static Status check_before_training(Context *context, const RunSettings *settings,
                                    Experiment *experiment) {
    for (size_t i = 0; i < experiment->run_count; i++) {
        const DatasetRun *run = &experiment->runs[i];
        if (!run_pools(run)) {
            TRY(check_split_interval(context, &settings->analyses.intervals,
                                     run->splits.description, "use ⟦--plan holdout⟧ or loo"));
        }
    }
    if (experiment->learner_count == 1) { /* else the comparison knows whether it draws them */
        note_unused_resamples(context, &settings->analyses.intervals);
    }
    TRY(plan_refits(context, &settings->analyses, experiment));
    TRY(check_comparison(context, &settings->analyses.comparison, experiment));
    for (size_t i = 0; i < experiment->run_count; i++) {
        const DatasetRun *run = &experiment->runs[i];
        const Splits *const trained_on[] = {&run->splits, &run->refit_splits};
        for (size_t j = 0; j < COUNT_OF(trained_on); j++) {
            TRY(tuning_check_splits(context, &run->dataset, trained_on[j], experiment->learners,
                                    experiment->learner_count, experiment->tuning));
        }
        TRY(warn_of_leaks(context, &run->dataset, &run->splits));
    }
    return ASSAY_OK;
}

static Status train(Context *context, Experiment *experiment) {
    TRY(experiment_run(context, experiment));
    return refits_run(context, experiment);
}

static Status train_and_report(Context *context, const RunSettings *settings,
                               Experiment *experiment, OutputFile *score_file, Report *report) {
    if (settings->save_predictions != NULL) {
        TRY(prediction_file_open(context, settings->save_predictions, experiment->prediction_file));
    }
    if (settings->save_scores != NULL) {
        TRY(output_open(context, settings->save_scores, score_file));
    }
    TRY(trial_cache_close(context, experiment->cache, train(context, experiment)));
    if (settings->store.shard != NULL) {
        report_shard(experiment->cache, report);
        return report_failures(context, &(RunResults){.experiment = experiment}, report);
    }
    if (settings->save_scores != NULL) {
        TRY(run_save_scores(context, experiment, score_file));
    }
    RunResults results;
    TRY(run_estimate(context, experiment, &settings->analyses.intervals, &results));
    TRY(run_summarise(context, &results));
    TRY(run_subgroups(context, &settings->analyses.intervals, &results));
    results.cards.metrics_were_chosen = settings->study.metrics.count > 0;
    results.cards.comparison_follows = experiment->learner_count > 1;
    RunAnalyses analyses = settings->analyses;
    analyses.comparison.drop_missing = settings->study.reading.drop_missing;
    TRY(report_run(context, &results, &analyses, report));
    describe_experiment(context->arena, experiment, report);
    report_reuse(experiment->cache, report);
    return ASSAY_OK;
}

static Status check_saving(Context *context, const RunSettings *settings) {
    if (settings->store.shard != NULL &&
        (settings->save_predictions != NULL || settings->save_scores != NULL)) {
        return BAD_USAGE(context, "a shard has only part of what ⟦--save-predictions⟧ and "
                                  "⟦--save-scores⟧ write; give them to a run on the merged store");
    }
    return ASSAY_OK;
}

static Status execute(Context *context, const void *given, const Arguments *arguments,
                      Report *report) {
    const RunSettings *settings = given;
    TRY(compare_check_options(context, &settings->analyses.comparison));
    TRY(check_saving(context, settings));
    TrialCache *cache = NULL;
    TRY(trial_cache_new(context, &settings->store, &cache));
    Study study;
    TRY(read_study(context, "run", &settings->study, arguments, &study));
    Experiment experiment;
    TRY(experiment_open(context, &study, &experiment));
    experiment.cache = cache;
    experiment.is_frugal = settings->study.metrics.count > 0;
    experiment.needs_split_values = settings->save_scores != NULL;
    TRY(check_before_training(context, settings, &experiment));
    TRY(experiment_keep_predictions(
        &experiment, settings->store.shard == NULL ? arguments->kept_predictions : NULL));

    Arena kept_arena = {0};
    KeptPredictions kept = {&kept_arena, SIZE_MAX, .lock = PTHREAD_MUTEX_INITIALIZER};
    const bool needs_own = experiment.kept_predictions == NULL && study.datasets->subgroups != NULL;
    Status status = experiment_keep_predictions(&experiment, needs_own ? &kept : NULL);

    PredictionFile predictions = {0};
    OutputFile scores = {0};
    experiment.prediction_file = settings->save_predictions == NULL ? NULL : &predictions;
    FailureLog failures = {.lock = PTHREAD_MUTEX_INITIALIZER};
    experiment.failures = &failures;
    if (status == ASSAY_OK) {
        status = train_and_report(context, settings, &experiment, &scores, report);
    }
    arena_free(&kept_arena);
    arena_free(&failures.arena);
    status = output_close(context, &predictions.output, status);
    return output_close(context, &scores, status);
}

static const Parameter parameters[] = {
    {LEARNER_FLAG(RunSettings),
     .help = "a learner, such as c45, 1r:min_bucket=3 or, to tune it, knn:k=[1,5,15]; repeat it to "
             "compare several"},
    {PLAN_FLAG(RunSettings), .help = "how rows are split for training and testing (default: "
                                     "cv:folds=10, or time with ⟦--time⟧)"},
    {METRIC_FLAG(RunSettings), .help = "what to measure; learners are compared on the first"},
    {COST_MATRIX_FLAG(RunSettings)},
    {PARAMETER(LIST, "by", RunSettings, study.dataset.by), .placeholder = "COLUMNS",
     .help = "give each subgroup's metrics too, and test the gaps"},
    {PARAMETER(TEXT, "save-predictions", RunSettings, save_predictions), .placeholder = "FILE",
     .help = "write every test row's prediction as CSV"},
    {PARAMETER(TEXT, "save-scores", RunSettings, save_scores), .placeholder = "FILE",
     .help = "write every split's scores as CSV, for compare and ceiling"},
    {0},
};

static const PlacedGroup groups[] = {{&dataset_options, offsetof(RunSettings, study.dataset)},
                                     {&tuning_options, offsetof(RunSettings, study.tuning)},
                                     {&external_options, offsetof(RunSettings, study.external)},
                                     {&store_options, offsetof(RunSettings, store)},
                                     {&interval_options, offsetof(RunSettings, analyses.intervals)},
                                     {&compare_options, offsetof(RunSettings, analyses.comparison)},
                                     {&ceiling_options, offsetof(RunSettings, analyses.ceiling)},
                                     {&read_options, offsetof(RunSettings, study.reading)},
                                     {0}};

static const Example examples[] = {
    {"How well does a decision tree do?", "assay run patients.csv -l c45"},
    {"Does it beat naive Bayes?", "assay run patients.csv -l c45 -l nb --plan cv:repeats=10"},
    {"The same, by a test with more power, for more training",
     "assay run patients.csv -l c45 -l nb --plan cv:repeats=10 --test nested-cv"},
    {"Tune a parameter without flattering the estimate",
     "assay run patients.csv -l 'c45:min_leaf=[2,5,20]'"},
    {"Evaluate a program of your own",
     "assay run patients.csv -l c45 --external 'mine=./learn {train} {test} {out}'"},
    {"Keep finished work, and go on from it when run again",
     "assay run patients.csv -l c45 -l forest --store study.db"},
    {"Keep each customer's rows together",
     "assay run loans.csv --target default --group customer -l c45"},
    {"Compare over many data sets, and check for a ceiling",
     "assay run data/*.arff -l c45 -l 1r --plan holdout:test=0.333,repeats=25"},
    {0}};

const Command run_command = {
    .entry = {"run", "train learners, and estimate how well they will do on new data", parameters,
              sizeof(RunSettings)},
    .usage = "DATA... -l LEARNER...",
    .description = "Trains each learner on part of each data set and tests it on the rest, all on "
                   "the same splits. With two or more learners it says whether they differ; with "
                   "several data sets too, whether those are too easy or too hard to show a "
                   "difference. ⟦`assay list`⟧ shows the learners, plans and metrics.",
    .examples = examples,
    .groups = groups,
    .min_inputs = 1,
    .max_inputs = SIZE_MAX,
    .execute = execute};
