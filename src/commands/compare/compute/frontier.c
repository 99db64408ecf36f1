/* Score against price: the models that no other matches on both and beats on one. */
#include "commands/compare/compute.h"

#include "base/moments.h"
#include <math.h>

static bool dominates(const Comparison *comparison, size_t one, size_t other) {
    const double a = comparison->means[one].value;
    const double b = comparison->means[other].value;
    const double gain = comparison->scores.scale.lower_is_better ? b - a : a - b;
    const double saving = comparison->prices[other] - comparison->prices[one];
    const double least_gain = rounding_slack(a, b);
    const double least_saving = rounding_slack(comparison->prices[one], comparison->prices[other]);
    return gain >= -least_gain && saving >= -least_saving &&
           (gain > least_gain || saving > least_saving);
}

Status comparison_frontier(Context *context, Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    if (comparison->options->price == NULL) {
        return ASSAY_OK;
    }
    double *prices;
    bool *on_frontier;
    size_t priced = 0;
    NEW(context->arena, prices, scores->model_count);
    NEW(context->arena, on_frontier, scores->model_count);
    for (size_t model = 0; scores->prices != NULL && model < scores->model_count; model++) {
        Scores costs = *scores; /* weighted as the score is, so that both are of one mix of tasks */
        costs.values = scores->prices;
        prices[model] = scores_mean(&costs, model);
        priced += isnan(prices[model]) ? 0 : 1;
    }
    if (priced < 2) {
        return BAD_INPUT(context, "%s: ⟦--price⟧ needs the '%s' of two models or more",
                         scores->name, comparison->options->price);
    }
    comparison->prices = prices;
    comparison->on_frontier = on_frontier;
    for (size_t model = 0; model < scores->model_count; model++) {
        on_frontier[model] = !isnan(prices[model] + comparison->means[model].value);
        for (size_t other = 0; other < scores->model_count && on_frontier[model]; other++) {
            on_frontier[model] = !dominates(comparison, other, model);
        }
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}
