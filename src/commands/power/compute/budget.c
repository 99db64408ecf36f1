/* With n votes or labels, the variance is per_unit / n + least, and a difference d needs a standard
 * error of d / z: for a test, z(level) + z(power), and for an interval z(level). */
#include "commands/power/compute/budget.h"

#include "base/cxx.h"
#include "base/number.h"
#include "infer/bounds.h"
#include <math.h>

static Status check_options(Context *context, const Scores *scores, const PowerOptions *options) {
    if (options->unpaired || !isnan(options->cluster_size)) {
        return BAD_USAGE(context,
                         "%s gives its own design, so ⟦--unpaired⟧, ⟦--cluster-size⟧ and ⟦--icc⟧ "
                         "do not apply; name any clusters with ⟦--cluster⟧",
                         scores->name);
    }
    return check_difference_unit(context, scores->scale, options->difference);
}

/* Votes are as one label each, with a judge of no use and no end of items. */
static Status measure(Context *context, const Budget *budget, Corrected *pilot) {
    const ModelEstimates *estimates = budget->estimates;
    if (estimates->source == FROM_VOTES) {
        const Inference found =
            rating_difference(&estimates->ratings, budget->a, budget->b, context->level);
        const double count = estimates->ratings.vote_total;
        *pilot = (Corrected){.inference = found,
                             .label_count = (size_t)round(count),
                             .per_label = found.standard_error * found.standard_error * count};
        return ASSAY_OK;
    }
    *pilot = estimates->corrected[budget->a];
    return budget->b == NO_MODEL
               ? ASSAY_OK
               : judged_difference(context, &estimates->judging, budget->a, budget->b, pilot);
}

Status budget_compute(Context *context, const ModelEstimates *estimates,
                      const PowerOptions *options, Budget *budget) {
    const Scores *scores = &estimates->scores;
    *budget = (Budget){.estimates = estimates,
                       .a = (size_t)estimates->order[0],
                       .b = scores->model_count > 1 ? (size_t)estimates->order[1] : NO_MODEL,
                       .power = options->power,
                       .difference = options->difference};
    TRY(check_options(context, scores, options));
    TRY(options->pair != NULL ? find_pair(context, scores, options->pair, &budget->a, &budget->b)
                              : ASSAY_OK);
    Corrected pilot;
    TRY(measure(context, budget, &pilot));
    if (pilot.inference.reason != NULL) {
        return BAD_INPUT(context, "%s: there is no spread to plan from, since %s", scores->name,
                         pilot.inference.reason);
    }
    const bool is_pair = budget->b != NO_MODEL;
    const bool has_judge = estimates->source == FROM_JUDGE;
    budget->have = (double)pilot.label_count;
    budget->most = has_judge ? (double)pilot.item_count : INFINITY;
    budget->planned = options->items < 0 ? budget->have : (double)options->items;
    if (is_pair && isnan(budget->difference) && options->items < 0 &&
        pilot.inference.direction != 0) {
        budget->difference = fabs(pilot.inference.direction);
        budget->difference_is_pilots = true;
    }
    const double z =
        critical_value(context->level, INFINITY) + (is_pair ? normal_quantile(options->power) : 0);

    /* Past the items that the judge has rated, every label is of a new one. */
    const double alone = pilot.per_label + (has_judge ? pilot.least_variance * budget->most : 0);
    const double wanted = pow(budget->difference / z, 2);
    const double within = pilot.per_label / (wanted - pilot.least_variance);
    budget->reachable = z * sqrt(budget->planned <= budget->most
                                     ? pilot.per_label / budget->planned + pilot.least_variance
                                     : alone / budget->planned);
    budget->needed_alone = has_judge ? ceil(alone / wanted) : NAN;
    budget->needed = within > 0 && within <= budget->most ? ceil(within) : budget->needed_alone;
    budget->least_difference = z * sqrt(alone / budget->most);
    return ASSAY_OK;
}
