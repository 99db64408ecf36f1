/* The catalog of intervals, and those for a count or a plain mean. */
#include "infer/interval.h"

#include "infer/interval/adjusted.h"
#include "infer/interval/clusters.h"
#include "infer/interval/proportion.h"

#include <math.h>

static const IntervalMethod methods[] = {
    {{.name = "adjusted-t",
      .summary = "Student's, stretched towards a long tail; the default for a mean"},
     "Student's t interval, adjusted for skew",
     NULL,
     INTERVAL_ADJUSTED_T},
    {{.name = "adjusted-delong", .summary = "Wilson's with DeLong's variance; the default for auc"},
     "DeLong's method, adjusted for small samples",
     NULL,
     INTERVAL_ADJUSTED_DELONG},
    {{.name = "adjusted-delta",
      .summary = "the delta method, widened on few rows; the default for other metrics"},
     "the delta method, adjusted for small samples",
     NULL,
     INTERVAL_ADJUSTED_DELTA},
    {{.name = "t", .summary = "Student's t interval; too narrow for skewed values"},
     "Student's t interval",
     NULL,
     INTERVAL_T},
    {{.name = "delong", .summary = "DeLong's normal interval; too narrow for an auc near 1"},
     "DeLong's method",
     NULL,
     INTERVAL_DELONG},
    {{.name = "delong-logit", .summary = "DeLong's on the logit scale; better for an auc near 1"},
     "DeLong's method on the logit scale",
     NULL,
     INTERVAL_DELONG_LOGIT},
    {{.name = "bca", .summary = "the bias-corrected bootstrap, for any metric"},
     "the bias-corrected and accelerated (BCa) bootstrap",
     NULL,
     INTERVAL_BCA},
    {{.name = "bootstrap", .summary = "the percentile bootstrap, stratified by class"},
     "the percentile bootstrap",
     NULL,
     INTERVAL_PERCENTILE},
    {{.name = "delta", .summary = "the delta method, for any metric; the default for ece"},
     "the delta method",
     NULL,
     INTERVAL_DELTA},
    {{.name = "cr2",
      .summary = "allows for few and uneven clusters; the default for clustered rows"},
     "the bias-reduced cluster-robust method (CR2)",
     NULL,
     INTERVAL_CR2},
};

static const Entry *const entries[] = {
    &wilson_method.entry, &wald_method.entry, &exact_method.entry, &jeffreys_method.entry,
    &methods[0].entry,    &methods[1].entry,  &methods[2].entry,   &methods[3].entry,
    &methods[4].entry,    &methods[5].entry,  &methods[6].entry,   &methods[7].entry,
    &methods[8].entry,    &methods[9].entry,
};

const Catalog interval_catalog = {"interval", entries, COUNT_OF(entries)};

static const Parameter parameters[] = {
    {.name = "interval",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(IntervalOptions, method),
     .placeholder = "NAME",
     .help = "the kind of interval on one test set: one of `assay list intervals`"},
    {.name = "resamples",
     .kind = PARAMETER_INTEGER,
     .offset = offsetof(IntervalOptions, resamples),
     .minimum = 100,
     .maximum = 1e6,
     .placeholder = "N",
     .help = "how many resamples a bootstrap interval draws (default: 2000)"},
    {0},
};

const OptionGroup interval_options = {"Intervals", parameters};

Status interval_method_find(Context *context, const char *name, const IntervalMethod **method) {
    *method = NULL;
    if (name != NULL) {
        const Entry *entry = NULL;
        TRY(catalog_find(context, &interval_catalog, name, &entry));
        *method = (const IntervalMethod *)entry;
    }
    return ASSAY_OK;
}

const char *interval_title(const char *method) {
    const Entry *entry = catalog_lookup(&interval_catalog, method);
    if (entry != NULL) {
        return ((const IntervalMethod *)entry)->title;
    }
    if (text_equal(method, "cluster-t")) {
        return "the cluster-robust t interval";
    }
    if (text_equal(method, "cluster-delta")) {
        return "the cluster-robust delta method";
    }
    if (text_equal(method, "cluster-delong")) {
        return "DeLong's method, made cluster-robust";
    }
    if (text_equal(method, "cluster-delong-logit")) {
        return "DeLong's method on the logit scale, made cluster-robust";
    }
    if (text_equal(method, "conservative-t")) {
        return "the corrected t interval, with repeats counted as no new evidence";
    }
    if (text_equal(method, "log-t")) {
        return "a corrected t interval on the log scale";
    }
    return text_equal(method, "corrected-t") ? "Nadeau and Bengio's corrected t interval" : method;
}

static Estimate apply_to_proportion(Context *context, const IntervalMethod *method,
                                    double successes, double trials) {
    method = method != NULL ? method : default_proportion_method(successes, trials);
    const Estimate estimate = method->of_proportion(successes, trials, context->level);
    if (!text_equal(estimate.method, method->entry.name)) {
        add_note(context, "zero-variance",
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

bool suits_proportion(Scale scale) {
    return (!isfinite(scale.minimum) || scale.minimum == 0) &&
           (!isfinite(scale.maximum) || scale.maximum == 1);
}

Estimate estimate_passes(Context *context, size_t passes, size_t count) {
    return share_interval(context, NULL, (double)passes / (double)count, (double)count);
}

static bool is_pass_or_fail(const double *values, size_t count, Scale scale) {
    if (!suits_proportion(scale)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        if (values[index] != 0 && values[index] != 1 && !isnan(values[index])) {
            return false;
        }
    }
    return true;
}

Status estimate_mean(Context *context, const double *values, size_t count, const int32_t *clusters,
                     size_t cluster_count, Scale scale, Estimate *estimate) {
    const MeanSample sample = {.values = values,
                               .count = count,
                               .clusters = clusters,
                               .cluster_count = cluster_count,
                               .wants_shape = true};
    const bool is_proportion = is_pass_or_fail(values, count, scale);
    if (is_proportion) {
        scale.minimum = 0;
        scale.maximum = 1;
    }
    if (clusters != NULL) {
        return cluster_mean_interval(context, &sample, scale, is_proportion, estimate);
    }
    MeanError found;
    TRY(mean_error(context, &sample, &found));
    if (!is_proportion) {
        *estimate = adjusted_t_interval(context, found, scale);
    } else if (isnan(found.mean)) {
        *estimate = estimate_undefined(wilson_method.entry.name, found.reason);
    } else {
        *estimate = share_interval(context, NULL, found.mean, found.effective_count);
    }
    return ASSAY_OK;
}
