/* assay run: train learners on data sets, and report how well they do. */
#include <string.h>

#include "base/limits.h"
#include "command/command.h"
#include "read/cost_matrix.h"
#include "read/dataset_roles.h"
#include "study/run_report.h"

typedef struct RunSettings {
    TextList learners;
    const char *plan;
    TextList metrics;
    const char *cost_matrix;
    const char *save_predictions;
    const char *save_scores;
    ReadOptions reading;
    DatasetOptions dataset;
    RunAnalyses analyses;
} RunSettings;

static Status refuse_repeated_learner(Context *context, const Spec *learners, size_t count) {
    Dictionary names = {.arena = context->arena};
    for (size_t i = 0; i < count; i++) {
        int32_t code = 0;
        TRY(dictionary_add(&names, learners[i].text, strlen(learners[i].text), &code));
        if ((size_t)code != i) {
            return BAD_USAGE(context, "the learner '%s' is given twice; keep one",
                             learners[i].text);
        }
    }
    return ASSAY_OK;
}

static Status choose_learners(Context *context, const TextList *specs, const Arguments *arguments,
                              Experiment *experiment) {
    const size_t count = specs->count + arguments->learner_count;
    if (count == 0) {
        return BAD_USAGE(context, "run needs a learner, such as -l c45; `assay list learners` "
                                  "shows them all");
    }
    if (count > MOST_MODELS) {
        return BAD_USAGE(context, "run takes at most %d learners, not %zu", MOST_MODELS, count);
    }
    Spec *learners = NULL;
    NEW(context->arena, learners, count);
    for (size_t built_in = 0, own = 0; built_in + own < count;) {
        Spec *learner = &learners[built_in + own];
        if (own < arguments->learner_count && arguments->learners[own].position <= built_in) {
            const CallbackLearner *given = &arguments->learners[own++];
            TRY(learner_from_callback(context->arena, given->name, given->callback, given->user,
                                      learner));
        } else {
            TRY(spec_parse(context, &learner_catalog, specs->items[built_in++], learner));
        }
    }
    experiment->learners = learners;
    experiment->learner_count = count;
    return refuse_repeated_learner(context, learners, count);
}

/* Files of one stem in different folders go by their paths. */
static Status tell_names_apart(Context *context, Subject *subjects, size_t count) {
    Dictionary stems = {.arena = context->arena};
    Dictionary sources = {.arena = context->arena};
    for (size_t i = 0; i < count; i++) {
        const Dataset *dataset = &subjects[i].dataset;
        int32_t code = 0;
        TRY(dictionary_add(&stems, dataset->name, strlen(dataset->name), &code));
        TRY(dictionary_add(&sources, dataset->source, strlen(dataset->source), &code));
        if ((size_t)code != i) {
            return BAD_USAGE(context,
                             "%s is given twice, and would count as two data sets; keep one",
                             dataset->source);
        }
    }
    for (size_t i = 0; stems.count < count && i < count; i++) {
        subjects[i].dataset.name = subjects[i].dataset.source;
    }
    return ASSAY_OK;
}

static Status refuse_mixed_problems(Context *context, const Dataset *first, const Dataset *other) {
    if (first->target.problem == other->target.problem) {
        return ASSAY_OK;
    }
    const bool first_has_classes = first->target.problem == PROBLEM_CLASSIFICATION;
    return BAD_INPUT(context,
                     "%s has classes to predict and %s has numbers, so no metric fits both; run "
                     "them apart, or set --problem",
                     (first_has_classes ? first : other)->source,
                     (first_has_classes ? other : first)->source);
}

static Status read_subjects(Context *context, const RunSettings *settings,
                            const Arguments *arguments, Experiment *experiment) {
    if (settings->dataset.test_data != NULL && arguments->input_count > 1) {
        return BAD_USAGE(context, "--test-data goes with one data set, not %zu; run them apart",
                         arguments->input_count);
    }
    Spec plan;
    TRY(plan_parse(context, settings->plan, settings->dataset.test_data != NULL, &plan));
    DatasetOptions options = settings->dataset;
    options.fold_column = plan_fold_column(&plan);
    options.implied_problem = settings->cost_matrix == NULL ? -1 : PROBLEM_CLASSIFICATION;
    if (experiment->metrics.count > 0) {
        options.implied_problem = (int)metric_problem(experiment->metrics.items[0]);
    }
    experiment->subject_count = arguments->input_count;
    NEW(context->arena, experiment->subjects, arguments->input_count);
    for (size_t i = 0; i < arguments->input_count; i++) {
        Subject *subject = &experiment->subjects[i];
        TRY(read_dataset(context, arguments->inputs[i], &settings->reading, &options,
                         &subject->dataset));
        TRY(refuse_mixed_problems(context, &experiment->subjects[0].dataset, &subject->dataset));
        TRY(read_cost_matrix(context, settings->cost_matrix, &subject->dataset.target));
        const Population population = population_of(&subject->dataset);
        TRY(splits_make(context, &plan, &population, &subject->splits));
    }
    return tell_names_apart(context, experiment->subjects, experiment->subject_count);
}

static Status settle_metrics(Context *context, Experiment *experiment) {
    const Dataset *dataset = &experiment->subjects[0].dataset;
    const bool has_classes = dataset->target.problem == PROBLEM_CLASSIFICATION;
    if (experiment->metrics.count == 0) {
        const char *for_costs[] = {"cost", "accuracy", "error"};
        const char *for_classes[] = {"accuracy", "error"};
        const char *for_values[] = {"rmse", "mae", "mse"};
        TextList names = {.items = for_values, .count = COUNT_OF(for_values)};
        if (dataset->target.costs != NULL) {
            names = (TextList){.items = for_costs, .count = COUNT_OF(for_costs)};
        } else if (has_classes) {
            names = (TextList){.items = for_classes, .count = COUNT_OF(for_classes)};
        }
        return metrics_parse(context, &names, &experiment->metrics);
    }
    if (metric_problem(experiment->metrics.items[0]) != dataset->target.problem) {
        return BAD_USAGE(context, "%s: '%s' holds %s, which %s does not measure; try -m %s",
                         dataset->source, dataset->target_name, has_classes ? "classes" : "numbers",
                         experiment->metrics.items[0]->entry.name,
                         has_classes ? "accuracy" : "rmse");
    }
    return ASSAY_OK;
}

/* The shape of the scores that the comparison will be given. */
static Status check_comparison(Context *context, const CompareOptions *options,
                               const Experiment *experiment) {
    const Subject *first = &experiment->subjects[0];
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
    if (experiment->subject_count > 1) {
        shape.task_kind = TASK_DATASET;
        shape.repeat_count = subject_pools(first) ? 1 : subject_split_count(first);
        shape.resampling = &first->splits.resampling;
    } else if (!subject_pools(first)) {
        shape.task_kind = TASK_FOLD;
        shape.task_count = subject_split_count(first);
        shape.resampling = &first->splits.resampling;
    }
    return compare_check_shape(context, &shape, options);
}

static Status check_before_training(Context *context, const RunSettings *settings,
                                    const Experiment *experiment) {
    for (size_t i = 0; i < experiment->subject_count; i++) {
        const Subject *subject = &experiment->subjects[i];
        TRY(trial_check_metrics(context, &subject->dataset, experiment->metrics));
        if (!subject_pools(subject)) {
            TRY(check_split_interval(context, &settings->analyses.intervals,
                                     subject->splits.description, "use --plan holdout or loo"));
        }
    }
    return check_comparison(context, &settings->analyses.comparison, experiment);
}

static Status train_and_report(Context *context, const RunSettings *settings,
                               Experiment *experiment, OutputFile *score_file, Report *report) {
    if (settings->save_predictions != NULL) {
        TRY(prediction_file_open(context, settings->save_predictions, experiment->prediction_file));
    }
    if (settings->save_scores != NULL) {
        TRY(output_open(context, settings->save_scores, score_file));
    }
    TRY(experiment_run(context, experiment));
    if (settings->save_scores != NULL) {
        TRY(experiment_save_scores(context, experiment, score_file));
    }
    RunAnalyses analyses = settings->analyses;
    analyses.metrics_were_chosen = settings->metrics.count > 0;
    return report_run(context, experiment, &analyses, report);
}

static Status execute(Context *context, const void *given, const Arguments *arguments,
                      Report *report) {
    const RunSettings *settings = given;
    Experiment experiment = {.needs_split_values = settings->save_scores != NULL};
    TRY(choose_learners(context, &settings->learners, arguments, &experiment));
    TRY(metrics_parse(context, &settings->metrics, &experiment.metrics));
    TRY(compare_check_options(context, &settings->analyses.comparison));
    TRY(read_subjects(context, settings, arguments, &experiment));
    TRY(settle_metrics(context, &experiment));
    TRY(check_before_training(context, settings, &experiment));

    PredictionFile predictions = {0};
    OutputFile scores = {0};
    experiment.prediction_file = settings->save_predictions == NULL ? NULL : &predictions;
    Status status = train_and_report(context, settings, &experiment, &scores, report);
    status = output_close(context, &predictions.output, status);
    return output_close(context, &scores, status);
}

static const Parameter parameters[] = {
    {.name = "learner",
     .kind = PARAMETER_REPEATED,
     .offset = offsetof(RunSettings, learners),
     .placeholder = "SPEC",
     .letter = 'l',
     .help = "a learner, such as c45 or 1r:min_bucket=3; repeat it to compare several"},
    {.name = "plan",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(RunSettings, plan),
     .placeholder = "SPEC",
     .help = "how rows are split for training and testing; by default, cv:folds=10"},
    {.name = "metric",
     .kind = PARAMETER_LIST,
     .offset = offsetof(RunSettings, metrics),
     .placeholder = "A,B",
     .letter = 'm',
     .help = "what to measure; learners are compared on the first"},
    {.name = "cost-matrix",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(RunSettings, cost_matrix),
     .placeholder = "FILE",
     .help = "what each mistake costs: a row for each actual class, a column for each predicted"},
    {.name = "save-predictions",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(RunSettings, save_predictions),
     .placeholder = "FILE",
     .help = "write every test row's prediction as CSV"},
    {.name = "save-scores",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(RunSettings, save_scores),
     .placeholder = "FILE",
     .help = "write every split's scores as CSV, for compare and ceiling"},
    {0}};

static const PlacedGroup groups[] = {{&dataset_options, offsetof(RunSettings, dataset)},
                                     {&interval_options, offsetof(RunSettings, analyses.intervals)},
                                     {&compare_options, offsetof(RunSettings, analyses.comparison)},
                                     {&ceiling_options, offsetof(RunSettings, analyses.ceiling)},
                                     {&read_options, offsetof(RunSettings, reading)},
                                     {0}};

static const Example examples[] = {
    {"How well does a decision tree do?", "assay run patients.csv -l c45"},
    {"Does it beat naive Bayes?", "assay run patients.csv -l c45 -l nb --plan cv:repeats=10"},
    {"Keep each customer's rows together",
     "assay run loans.csv --target default --group customer -l c45"},
    {"Compare over many data sets, and check for a ceiling",
     "assay run data/*.arff -l c45 -l 1r --plan holdout:test=0.333,repeats=25"},
    {0}};

const Command run_command = {
    .entry = {.name = "run",
              .summary = "train learners, and estimate how well they will do on new data",
              .parameters = parameters,
              .settings_size = sizeof(RunSettings)},
    .usage = "DATA... -l LEARNER...",
    .description =
        "Trains each learner on part of each data set and tests it on the rest, all on the same "
        "splits. With two or more learners it says whether they differ, and with several data sets "
        "too, whether those leave them room to differ. `assay list` shows the learners, plans and "
        "metrics.",
    .examples = examples,
    .groups = groups,
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .execute = execute};
