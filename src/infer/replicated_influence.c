/* Balanced repeated replication, in Fay's form. Each replicate gives every group of rows half its
 * weight more or less, by the signs in a row of a Hadamard matrix. The columns are orthogonal, so
 * the mean of sign x metric is half that group's summed influence. Unlike the jackknife's, these
 * steps are long enough for a metric that moves in jumps, as a median does. */
#include "infer/replicated_influence.h"

/* As many as the spans of the long-run variance. More groups are merged with their neighbours. */
enum { MAX_GROUPS = 256 };

/* Of Sylvester's matrix, without its constant column. */
static int hadamard_sign(size_t replicate, size_t group) {
    return __builtin_parityl(replicate & (group + 1)) ? -1 : 1;
}

/* Adds each group's influence, spread evenly over its weight. */
static Status add_groups(Context *context, const MetricEvaluator *evaluator, const int32_t *codes,
                         size_t code_count, double *influence) {
    const ModelPredictions *rows = evaluator->predictions;
    const size_t count = code_count < MAX_GROUPS ? code_count : MAX_GROUPS;
    const double lighten = weights_lighten(rows->weights, rows->count);
    double sums[MAX_GROUPS] = {0};
    double weights[MAX_GROUPS] = {0};
    double total = 0;
    size_t *groups;
    int32_t *copies;
    NEW_UNSET(context->arena, groups, rows->count);
    NEW_UNSET(context->arena, copies, rows->count);
    for (size_t row = 0; row < rows->count; row++) {
        groups[row] = (size_t)codes[row] * count / code_count;
        weights[groups[row]] += weight_at(rows->weights, row) * lighten;
        total += weight_at(rows->weights, row) * lighten;
    }
    size_t replicates = 2;
    while (replicates <= count) {
        replicates *= 2;
    }
    double first = 0; /* is taken off every replicate, so that equal ones cancel exactly */
    for (size_t replicate = 0; replicate < replicates; replicate++) {
        for (size_t row = 0; row < rows->count; row++) {
            copies[row] = 2 + hadamard_sign(replicate, groups[row]);
        }
        double value;
        TRY(evaluator_recount(context, evaluator, copies, &value));
        TRY(progress_poll(context));
        first = replicate == 0 ? value : first;
        for (size_t group = 0; group < count; group++) {
            sums[group] +=
                2 * hadamard_sign(replicate, group) * (value - first) / (double)replicates;
        }
    }
    for (size_t row = 0; row < rows->count; row++) {
        const double weight = weights[groups[row]];
        influence[row] += weight > 0 ? sums[groups[row]] * (total / weight) : 0;
    }
    return ASSAY_OK;
}

Status replicated_influence(Context *context, const Statistic *metric, const SamplingDesign *design,
                            MeanSample *sample) {
    double *influence;
    MetricEvaluator evaluator;
    const Metric *only = metric->metric;
    NEW(context->arena, influence, metric->count);
    TRY(evaluator_open(context, metric->evaluator->predictions, (MetricList){&only, 1},
                       FOR_RESAMPLING, &evaluator));
    TRY(add_groups(context, &evaluator, design->periods, design->period_count, influence));
    if (design->clusters != NULL) {
        TRY(add_groups(context, &evaluator, design->clusters, design->cluster_count, influence));
    }
    *sample = design_sample(design, influence, metric->count);
    return ASSAY_OK;
}
