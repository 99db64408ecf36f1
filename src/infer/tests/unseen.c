/* What no test of grades can rule out: rare items, of which the sample has none, on which one model
 * scores at a limit. A share w of them moves that model's mean by w times its room to the limit,
 * and n items lack them with the chance (1 - w)^n. So a lead d has a p-value of (1 - d / room)^n at
 * least, and the interval reaches as far as that is not significant. A sample that lacks them errs
 * on one side only, so that side takes the whole level. The rule is assay's own. O(1) a pair. */
#include "infer/tests/tests.h"

#include "base/cxx.h"
#include "infer/bounds.h"
#include "infer/power.h"
#include <math.h>

Status find_rooms(Context *context, ComparisonData *data) {
    const Scores *scores = data->scores;
    const Scale scale = scores->scale; /* guessed limits would let the unit change a verdict */
    if (!isfinite(scale.maximum - scale.minimum)) {
        return ASSAY_OK;
    }
    ModelRoom *rooms;
    NEW(context->arena, rooms, scores->model_count);
    for (size_t model = 0; model < scores->model_count; model++) {
        const SamplingDesign items = {.weights = data->weights};
        SampleSummary mean;
        TRY(summarise_sample(context,
                             design_sample(&items, scores_at(scores, model, 0), scores->task_count),
                             VARIANCE_SANDWICH, NULL, &mean));
        rooms[model] = (ModelRoom){mean.value - scale.minimum, scale.maximum - mean.value,
                                   mean.effective_count};
    }
    data->rooms = rooms;
    return ASSAY_OK;
}

/* One model's move, which would raise a - b if `sign` is 1, and lower it if -1. Returns how far it
 * reaches towards 0. */
static double allow_for_move(double room, double count, double sign, double level,
                             Inference *result) {
    Estimate *difference = &result->estimate;
    if (!(room > 0 && count > 0)) {
        return 0;
    }
    const double reach = room * -expm1(log1p(-level) / count);
    difference->low = fmin(difference->low, difference->value + sign * reach);
    difference->high = fmax(difference->high, difference->value + sign * reach);
    if (sign * difference->value > 0) {
        return 0;
    }
    result->p = fmax(result->p, exp(count * log1p(-fmin(fabs(difference->value) / room, 1))));
    return reach;
}

void allow_for_unseen_items(const Statistic *pair, double level, Inference *result) {
    if (isnan(result->p) || isnan(result->estimate.low)) {
        return;
    }
    const ModelRoom a = pair->data->rooms[pair->a_model];
    const ModelRoom b = pair->data->rooms[pair->b_model];
    double reach = allow_for_move(a.below, a.count, -1, level, result);
    reach = fmax(reach, allow_for_move(b.above, b.count, -1, level, result));
    reach = fmax(reach, allow_for_move(a.above, a.count, 1, level, result));
    reach = fmax(reach, allow_for_move(b.below, b.count, 1, level, result));

    /* To be found with the usual power, a true lead must clear that reach, not just the noise. */
    const double error = result->standard_error;
    if (reach > error) { /* which spares most pairs the quantiles */
        const double margin = normal_quantile(USUAL_POWER);
        result->standard_error =
            fmax(error, (reach + margin * error) / (critical_value(level, result->df) + margin));
    }
}
