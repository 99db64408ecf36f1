/* Intervals for a proportion (Brown, Cai and DasGupta 2001). */
#include "infer/interval/proportion.h"

#include "base/cxx.h"
#include "infer/interval.h"
#include "infer/interval/mean.h"

#include <math.h>

/* Beyond this the beta distribution function loses too many digits. */
static const double MAX_BETA_TRIALS = 1e12;

/* Up to this, the library's quantiles agree with bisection, and are far quicker. */
static const double MAX_QUANTILE_TRIALS = 1e6;

/* Equal weights give Kish's variance, but for this share of it. */
static const double ROUNDING = 1e-6;

/* A weighted count is few if it rounds to 4 or less, unless it is a trace, which taking it from the
 * trials could round away. */
static const double TRACE = 1e-6;
static const double FEW_OUTCOMES = 4.5;

/* Each interval holds its share, and reaches 0 or 1 exactly when the share does. */
static Estimate bounded(const IntervalMethod *method, double share, double low, double high) {
    if (isnan(low) || isnan(high)) {
        return (Estimate){share, NAN, NAN, method->entry.name, "its ends could not be computed"};
    }
    return (Estimate){.value = share,
                      .low = share == 0 ? 0 : fmin(fmax(low, 0), share),
                      .high = share == 1 ? 1 : fmax(fmin(high, 1), share),
                      .method = method->entry.name};
}

Estimate wilson_interval(double successes, double trials, double level) {
    if (!(trials > 0)) {
        return estimate_undefined(wilson_method.entry.name, "there are no trials");
    }
    const double share = successes / trials;
    const double z = critical_value(level, INFINITY);
    const double centre = successes + z * z / 2;
    const double reach = z * sqrt(successes * (1 - share) + z * z / 4);
    return bounded(&wilson_method, share, (centre - reach) / (trials + z * z),
                   (centre + reach) / (trials + z * z));
}

static Estimate wald_interval(double successes, double trials, double level) {
    const double share = successes / trials;
    if (share == 0 || share == 1) {
        return wilson_interval(successes, trials, level); /* Wald's would have no width */
    }
    const double reach = critical_value(level, INFINITY) * sqrt(share * (1 - share) / trials);
    return bounded(&wald_method, share, share - reach, share + reach);
}

/* The quantile within [low, high], by bisection. Library inverses can be far off for large counts,
 * where the distribution function is still sound. */
static double beta_root(double chance, double alpha, double beta, double low, double high) {
    if (alpha >= 0.5 && beta >= 0.5 && alpha + beta <= MAX_QUANTILE_TRIALS) {
        return beta_quantile(chance, alpha, beta);
    }
    double middle = (low + high) / 2;
    while (low < middle && middle < high) {
        const double below = beta_cdf(middle, alpha, beta);
        if (isnan(below)) {
            return NAN;
        }
        *(below < chance ? &low : &high) = middle;
        middle = (low + high) / 2;
    }
    return middle;
}

/* Quantiles of beta distributions, with `prior` added to the count on the far side of each end. */
static Estimate beta_interval(const IntervalMethod *method, double prior, double successes,
                              double trials, double level) {
    const double tail = (1 - level) / 2;
    const double failures = trials - successes;
    const double share = successes / trials;
    if (trials > MAX_BETA_TRIALS) {
        return (Estimate){share, NAN, NAN, method->entry.name,
                          "this method takes at most 1e12 trials; use wilson"};
    }
    return bounded(method, share,
                   beta_root(tail, successes + (1 - prior), failures + prior, 0, share),
                   beta_root(1 - tail, successes + prior, failures + (1 - prior), share, 1));
}

static Estimate exact_interval(double successes, double trials, double level) {
    return beta_interval(&exact_method, 1, successes, trials, level);
}

static Estimate jeffreys_interval(double successes, double trials, double level) {
    return beta_interval(&jeffreys_method, 0.5, successes, trials, level);
}

/* Wilson's end near the limit is too far from it after a few rare outcomes: at worst, coverage is
 * 84% (Brown, Cai and DasGupta 2001). */
static const IntervalMethod *default_method(double successes, double trials) {
    const double rarer = fmin(successes, trials - successes);
    return rarer > TRACE && rarer < FEW_OUTCOMES && trials <= MAX_BETA_TRIALS ? &exact_method
                                                                              : &wilson_method;
}

double effective_trials(double share, double kish_count, double variance) {
    const double spread = share * (1 - share);
    const bool is_wider = spread > 0 && variance * kish_count > spread * (1 + ROUNDING);
    return is_wider ? fmax(spread / variance, 1) : kish_count;
}

static Estimate apply_to_proportion(Context *context, const IntervalMethod *method,
                                    double successes, double trials) {
    method = method != NULL ? method : default_method(successes, trials);
    const Estimate estimate = method->of_proportion(successes, trials, context->level);
    if (!text_equal(estimate.method, method->entry.name)) {
        add_note(context, NOTE_ZERO_VARIANCE,
                 "At 0%% or 100%% %s has no width, which would claim certainty, so %s is given "
                 "in its place.",
                 method->title, interval_title(estimate.method));
    }
    return estimate;
}

Estimate share_interval(Context *context, const IntervalMethod *method, double share,
                        double trials) {
    Estimate estimate = apply_to_proportion(context, method, share * trials, trials);
    estimate.value = share;
    return estimate;
}

Status proportion_interval(Context *context, double successes, double trials, const char *method,
                           Estimate *estimate) {
    const IntervalMethod *chosen = NULL;
    TRY(interval_method_find(context, method, &chosen));
    if (chosen != NULL && chosen->of_proportion == NULL) {
        return BAD_USAGE(context,
                         "the interval '%s' is not for a count; choose wilson, wald, exact or "
                         "jeffreys",
                         chosen->entry.name);
    }
    if (!(trials > 0)) {
        return BAD_INPUT(context, "a proportion needs at least one trial");
    }
    if (!(successes >= 0 && successes <= trials)) {
        return BAD_INPUT(context, "there are more successes than trials; give the successes first");
    }
    *estimate = apply_to_proportion(context, chosen, successes, trials);
    if (estimate->reason != NULL) {
        return BAD_INPUT(context, "there is no '%s' interval: %s", estimate->method,
                         estimate->reason);
    }
    return ASSAY_OK;
}

Estimate estimate_passes(Context *context, size_t passes, size_t count) {
    return share_interval(context, NULL, (double)passes / (double)count, (double)count);
}

const IntervalMethod wilson_method = {
    {.name = "wilson", .summary = "Wilson's score interval; the default for a proportion"},
    "Wilson's score interval",
    wilson_interval,
    INTERVAL_PROPORTION,
};

const IntervalMethod wald_method = {
    {.name = "wald", .summary = "the normal approximation for a proportion; often too narrow"},
    "Wald's normal approximation",
    wald_interval,
    INTERVAL_PROPORTION,
};

const IntervalMethod exact_method = {
    {.name = "exact",
     .summary = "Clopper and Pearson's; the default if an outcome occurs 1 to 4 times"},
    "Clopper and Pearson's exact interval",
    exact_interval,
    INTERVAL_PROPORTION,
};

const IntervalMethod jeffreys_method = {
    {.name = "jeffreys", .summary = "the Bayesian interval for a proportion, with Jeffreys' prior"},
    "the equal-tailed interval under Jeffreys' prior",
    jeffreys_interval,
    INTERVAL_PROPORTION,
};
