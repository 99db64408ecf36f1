/* How a command that trains gets its learners, data sets, plan and metrics. */
#ifndef ASSAY_COMMANDS_SHARED_STUDY_INPUT_H
#define ASSAY_COMMANDS_SHARED_STUDY_INPUT_H

#include "commands/arguments.h"
#include "experiment/experiment.h"
#include "experiment/external/external.h"
#include "experiment/tuning.h"
#include "roles/dataset.h"

/* A command points its own flags at those of the first four that it takes, and places
 * external_options, dataset_options, tuning_options and read_options at the rest. */
typedef struct StudyOptions {
    TextList learners;
    const char *plan;
    TextList metrics;
    const char *cost_matrix;
    ExternalOptions external;
    DatasetOptions dataset;
    TuningOptions tuning;
    ReadOptions reading;
} StudyOptions;

/* The starts of the rows of those four, for a command whose settings are a `Type` with the member
 * `study`. */
#define LEARNER_FLAG(Type) \
    PARAMETER(REPEATED, "learner", Type, study.learners), .placeholder = "SPEC", .letter = 'l'
#define PLAN_FLAG(Type) PARAMETER(TEXT, "plan", Type, study.plan), .placeholder = "SPEC"
#define METRIC_FLAG(Type) \
    PARAMETER(LIST, "metric", Type, study.metrics), .placeholder = "A,B", .letter = 'm'
#define COST_MATRIX_FLAG(Type)                               \
    PARAMETER(TEXT, "cost-matrix", Type, study.cost_matrix), \
        .placeholder = "FILE",                               \
        .help =                                              \
            "what each mistake costs: a row for each actual class, a column for each predicted"

static inline size_t count_learners(const StudyOptions *options, const Arguments *arguments) {
    return options->learners.count + options->external.learners.count + arguments->learner_count;
}

/* Reads and checks it all. `command` is for messages. */
MUST_USE Status read_study(Context *context, const char *command, const StudyOptions *options,
                           const Arguments *arguments, Study *study);

/* Reads a data set from each input as the plan is to split it, with copies of a row as a group. A
 * plan that `is_default` shrinks to fit the groups that nobody named. */
MUST_USE Status read_for_plan(Context *context, const Arguments *arguments,
                              const ReadOptions *reading, DatasetOptions options, bool is_default,
                              Spec *plan, Dataset *datasets);

/* Gives the default cross-validation no more folds than there are rows or groups. */
MUST_USE Status fit_default_plan(Context *context, size_t units, Spec *plan);

/* The steps of read_study before and after reading, for a caller that sets `datasets` itself. */
MUST_USE Status study_open(Context *context, const char *command, const StudyOptions *options,
                           const Arguments *arguments, Study *study);
MUST_USE Status study_settle(Context *context, const StudyOptions *options, Study *study);

#endif
