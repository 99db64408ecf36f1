/* The flags that say how to read predictions. */
#include "base/flag_use.h"
#include "roles/problem.h"
#include "roles/results.h"

#define FLAG(flag, field, type, value, text)                                          \
    {                                                                                 \
        .name = (flag), .kind = (type), .offset = offsetof(PredictionOptions, field), \
        .placeholder = (value), .help = (text)                                        \
    }

static const Parameter prediction_parameters[] = {
    FLAG("actual", actual, PARAMETER_TEXT, "COLUMN", "the column of true classes or values"),
    FLAG("predicted", predicted, PARAMETER_LIST, "COLUMNS",
         "columns of predicted classes or values, one for each model"),
    FLAG("score", score, PARAMETER_LIST, "COLUMNS",
         "columns of scores or probabilities of the positive class, one for each model"),
    FLAG("positive", positive, PARAMETER_TEXT, "CLASS",
         "the class that a high score stands for (default: 1, true or yes)"),
    FLAG("probability", probability, PARAMETER_SWITCH, NULL, "the scores are probabilities"),
    FLAG("threshold", threshold, PARAMETER_NUMBER, "X",
         "predict the positive class from this score up (default: 0.5, for probabilities)"),
    FLAG("id", id, PARAMETER_TEXT, "COLUMN", "the column that matches rows across models"),
    FLAG("fold", fold, PARAMETER_TEXT, "COLUMN", "the column of cross-validation folds"),
    FLAG("weight", weight, PARAMETER_TEXT, "COLUMN", "how much each row counts"),
    {.name = "problem",
     .kind = PARAMETER_CHOICE,
     .offset = offsetof(PredictionOptions, problem),
     .choices = target_kind_names,
     .placeholder = "KIND",
     .help = "whether the actual values are classes or quantities"},
    FLAG("cost-matrix", cost_matrix, PARAMETER_TEXT, "FILE",
         "costs, with a row for each actual class and a column for each predicted one"),
    FLAG("dataset", dataset, PARAMETER_TEXT, "NAME",
         "read only this data set or task, from a store or a file that has several"),
    {0}};

const OptionGroup prediction_options = {"Predictions", prediction_parameters};

static const Parameter target_parameters[] = {
    FLAG("labels", labels, PARAMETER_TEXT, "SEPARATOR",
         "each cell holds several labels, parted by this"),
    FLAG("query", query, PARAMETER_TEXT, "COLUMN",
         "the column of queries, each of whose rows are ranked by their scores"),
    FLAG("qrels", qrels, PARAMETER_TEXT, "FILE", "the relevance judgments for TREC runs"),
    FLAG("event", event, PARAMETER_TEXT, "COLUMN",
         "the actual values are times, censored where this column marks no event"),
    {0}};

const OptionGroup target_options = {"Other kinds of target", target_parameters};

Status results_refuse_unused(Context *context, const ResultsOptions *options, const TextList *used,
                             const char *inputs) {
    TRY(refuse_unused_flags(context, &prediction_options, &options->predictions, used, inputs));
    TRY(refuse_unused_flags(context, &target_options, &options->predictions, used, inputs));
    TRY(refuse_unused_flags(context, &scores_options, &options->scores, used, inputs));
    return refuse_unused_flags(context, &read_options, &options->reading, used, inputs);
}
