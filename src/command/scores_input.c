/* Reading a table of scores for a command. */
#include "command/scores_input.h"

#include "command/results_input.h"

Status read_metric_scores(Context *context, Input input, const ReadOptions *reading,
                          const ScoresOptions *options, Scores *scores) {
    ResultsOptions all = {.reading = *reading, .scores = *options};
    TRY(parameters_reset(context, prediction_options.parameters, &all.predictions));
    MetricList metrics;
    Results results;
    TRY(read_command_results(context, &(Arguments){.inputs = &input, .input_count = 1}, &all, NULL,
                             &metrics, &results));
    if (results.score_count == 0) {
        return BAD_INPUT(context, "expected a table of scores, not predictions");
    }
    *scores = results.overall != NULL ? *results.overall : *results.scores;
    return ASSAY_OK;
}
