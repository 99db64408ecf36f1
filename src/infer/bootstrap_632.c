/* Blending the out-of-bag and training values of a metric. */
#include "infer/bootstrap_632.h"

#include <math.h>

static const double IN_BAG_SHARE = 0.632;

static Estimate moved_to(Estimate estimate, double value, Scale scale) {
    if (isnan(estimate.value)) {
        return estimate;
    }
    if (isnan(value)) {
        return estimate_undefined(estimate.method, "the metric is undefined on the training rows");
    }
    const double shift = value - estimate.value;
    estimate.value = value;
    if (!isnan(estimate.low)) {
        estimate.low = fmin(value, fmax(estimate.low + shift, scale.minimum));
        estimate.high = fmax(value, fmin(estimate.high + shift, scale.maximum));
    }
    return estimate;
}

static Estimate stretched(Estimate estimate, Estimate over) {
    if (!isnan(estimate.low)) {
        estimate.low = fmin(estimate.low, over.low);
        estimate.high = fmax(estimate.high, over.high);
    }
    return estimate;
}

void bootstrap_632_allow_for_bias(BootstrapEstimates *estimates) {
    estimates->point_632 = stretched(estimates->point_632, estimates->out_of_bag);
    estimates->point_632_plus = stretched(estimates->point_632_plus, estimates->out_of_bag);
}

/* What .632+ adds to .632, with all three figures as losses: the paper's equations 31 and 32. */
static double overfitting_penalty(double out_of_bag, double training, double no_information) {
    if (isnan(no_information)) {
        return NAN;
    }
    if (out_of_bag <= training || no_information <= training) {
        return 0;
    }
    const double excess = fmin(out_of_bag, no_information) - training;
    const double rate = excess / (no_information - training);
    const double left_out = 1 - IN_BAG_SHARE;
    return excess * left_out * IN_BAG_SHARE * rate / (1 - left_out * rate);
}

BootstrapEstimates bootstrap_632(Estimate out_of_bag, double training, double no_information,
                                 Scale scale) {
    const double blend = training + IN_BAG_SHARE * (out_of_bag.value - training);
    const double sign = scale.lower_is_better ? 1 : -1;
    const double penalty =
        overfitting_penalty(sign * out_of_bag.value, sign * training, sign * no_information);
    return (BootstrapEstimates){.out_of_bag = out_of_bag,
                                .point_632 = moved_to(out_of_bag, blend, scale),
                                .point_632_plus =
                                    moved_to(out_of_bag, blend + sign * penalty, scale)};
}
