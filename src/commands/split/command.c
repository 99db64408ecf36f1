/* assay split: the rows that a plan puts in each part, for use in any tool. */
#include "commands/command.h"
#include "commands/shared/study_input.h"
#include "commands/split/report.h"

typedef struct Settings {
    const char *plan;
    const char *save_splits;
    DatasetOptions dataset;
    ReadOptions reading;
} Settings;

static const Parameter parameters[] = {
    {PARAMETER(TEXT, "plan", Settings, plan), .placeholder = "SPEC",
     .help = "how to split the rows, such as cv:folds=5 or holdout:test=0.2 (default: cv, or time "
             "with ⟦--time⟧)"},
    {PARAMETER(TEXT, "save-splits", Settings, save_splits), .placeholder = "FILE",
     .help = "write the splits as CSV, with the columns repeat, fold, row and part"},
    {0},
};

static Status execute(Context *context, const void *options, const Arguments *arguments,
                      Report *report) {
    const Settings *settings = options;
    Spec plan;
    TRY(plan_parse(context, settings->plan, settings->dataset.test_data != NULL,
                   settings->dataset.time != NULL, &plan));
    DatasetOptions roles = settings->dataset;
    roles.implied_problem = -1;
    Dataset dataset;
    TRY(read_for_plan(context, arguments, &settings->reading, roles, settings->plan == NULL, &plan,
                      &dataset));
    /* Some plans draw every repeat as they are made, which would delay the refusal. */
    TRY(check_listing(context, &dataset, plan_repeats(&plan), settings->save_splits));
    const Population population = population_of(&dataset);
    Splits splits;
    TRY(splits_make(context, &plan, &population, &splits));
    TRY(splits_check_training(context, &population, &splits));

    put_text(report_root(report), "plan", plan.text);
    Listing listing = {.dataset = &dataset, .splits = &splits, .path = settings->save_splits};
    const Status status = listing_open(context, &listing);
    return output_close(context, &listing.file,
                        status == ASSAY_OK ? report_splits(context, &listing, report) : status);
}

static const Example examples[] = {
    {"Ten stratified folds, as CSV for another tool",
     "assay split data.csv --save-splits folds.csv"},
    {"Keep each customer's rows on one side",
     "assay split loans.csv --target default --group customer --plan cv:folds=5"},
    {"Training, validation and test parts, as JSON",
     "assay split data.csv --plan holdout:test=0.2,validation=0.2 --format json"},
    {"Train on the past only", "assay split sales.csv --time day --plan time:folds=4,gap=7"},
    {0},
};

static const PlacedGroup groups[] = {
    {&dataset_options, offsetof(Settings, dataset)},
    {&read_options, offsetof(Settings, reading)},
    {0},
};

const Command split_command = {
    .entry = {"split", "make training and test splits, for use in any tool", parameters,
              sizeof(Settings)},
    .usage = "DATA",
    .description = "Splits a data set's rows by a plan, exactly as ⟦`assay run`⟧ does with the "
                   "same options and seed. ⟦`assay list plans`⟧ shows the plans.",
    .examples = examples,
    .has_no_figures = true,
    .groups = groups,
    .min_inputs = 1,
    .max_inputs = 1,
    .execute = execute,
};
