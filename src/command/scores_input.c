/* Reading a table of scores for a command. */
#include "command/scores_input.h"

#include "metric/metric.h"

bool find_metric_scale(const char *name, Scale *scale) {
    const Entry *entry = catalog_lookup(&metric_catalog, name);
    if (entry != NULL) {
        *scale = metric_scale((const Metric *)entry);
    }
    return entry != NULL;
}

Status read_metric_scores(Context *context, Input input, const ReadOptions *reading,
                          const ScoresOptions *options, Scores *scores) {
    ScoresOptions with_metrics = *options;
    with_metrics.find_scale = find_metric_scale;
    return read_scores(context, input, reading, &with_metrics, scores);
}
