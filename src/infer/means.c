/* The interval of a mean of scores, by default or by name. */
#include "infer/interval.h"

#include "base/moments.h"

#include <math.h>

/* Resamples the scores that are there, less the least of them, which keeps the digits in which
 * they differ. No interval is made of resamples that do not vary. */
static Status resample_mean(Context *context, const Statistic *mean, const SamplingDesign *design,
                            IntervalRequest request, Estimate *estimate) {
    const double *values = mean->terms.values;
    const double least = moments_of(values, mean->count).least;
    double *excesses = NULL;
    double *weights = NULL;
    int32_t *clusters = NULL;
    NEW_UNSET(context->arena, excesses, mean->count);
    NEW_UNSET(context->arena, weights, mean->count);
    NEW_UNSET(context->arena, clusters, mean->count);
    size_t count = 0;
    for (size_t task = 0; task < mean->count; task++) {
        weights[count] = weight_at(design->weights, task);
        clusters[count] = design->clusters == NULL ? 0 : design->clusters[task];
        excesses[count] = values[task] - least;
        count += isnan(values[task]) ? 0 : 1;
    }
    const SamplingDesign present = {.weights = design->weights == NULL ? NULL : weights,
                                    .clusters = design->clusters == NULL ? NULL : clusters,
                                    .cluster_count = design->cluster_count};
    Statistic excess = mean_statistic((MeanSample){.values = excesses, .count = count},
                                      (Scale){.maximum = INFINITY}, 0);
    excess.resamples = request.resamples;
    Inference found;
    TRY(infer(context, request.named, &excess, &present, &found));
    if (found.estimate.high > found.estimate.low) {
        *estimate =
            estimate_within(estimate->value, least + found.estimate.low,
                            least + found.estimate.high, mean->scale, found.estimate.method);
    }
    return ASSAY_OK;
}

Status infer_mean(Context *context, const Statistic *mean, const SamplingDesign *design,
                  IntervalRequest request, Inference *result) {
    TRY(infer(context, choose_method(NULL, mean, design), mean, design, result));
    const Method *named = request.named;
    if (named == NULL || isnan(result->estimate.value) ||
        named->applies(named, mean, design) != FITS) {
        return ASSAY_OK;
    }
    if (named->abilities & DRAWS_RESAMPLES) {
        return resample_mean(context, mean, design, request, &result->estimate);
    }
    Inference found;
    if (named->of_count != NULL && design->weights == NULL) { /* the passes are a whole number */
        const double count = (double)moments_of(mean->terms.values, mean->count).count;
        found = infer_count(named, round(result->estimate.value * count), count, context->level);
    } else {
        TRY(infer(context, named, mean, design, &found));
    }
    *result = isnan(found.estimate.low) ? *result : found;
    return ASSAY_OK;
}
