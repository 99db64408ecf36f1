/* The catalog of intervals, and the choice of one for an estimate. */
#include "infer/interval.h"

#include "infer/mean_interval.h"
#include "infer/proportion.h"
#include "metric/weighted.h"

#include <math.h>

static const IntervalMethod t_method = {
    {.name = "t", .summary = "Student's t interval; the default for a mean"},
    "Student's t interval",
    NULL,
};

static const Entry *const entries[] = {
    &wilson_method.entry,   &wald_method.entry, &exact_method.entry,
    &jeffreys_method.entry, &t_method.entry,
};

const Catalog interval_catalog = {"interval", entries, COUNT_OF(entries)};

static const Parameter parameters[] = {
    {.name = "interval",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(IntervalOptions, method),
     .placeholder = "NAME",
     .help = "the kind of interval on one test set; `assay list` names them"},
    {0},
};

const OptionGroup interval_options = {"Intervals", parameters};

/* Leaves `*method` as it is for a NULL name. */
static Status method_find(Context *context, const char *name, const IntervalMethod **method) {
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
    return text_equal(method, "corrected-t") ? "Nadeau and Bengio's corrected t interval" : method;
}

static Estimate apply_to_proportion(Context *context, const IntervalMethod *method,
                                    double successes, double trials) {
    const Estimate estimate = method->of_proportion(successes, trials, context->level);
    if (!text_equal(estimate.method, method->entry.name)) {
        add_note(context, "zero-variance",
                 "At 0%% or 100%% %s has no width, which would claim certainty, so %s is given "
                 "in its place.",
                 method->title, interval_title(estimate.method));
    }
    return estimate;
}

Status proportion_interval(Context *context, double successes, double trials, const char *method,
                           Estimate *estimate) {
    const IntervalMethod *chosen = &wilson_method;
    TRY(method_find(context, method, &chosen));
    if (chosen->of_proportion == NULL) {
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

/* `method` is NULL for the default. */
static Status estimate_sample(Context *context, const MeanSample *sample, Scale scale,
                              bool is_proportion, const IntervalMethod *method,
                              Estimate *estimate) {
    if (method == NULL) {
        method = is_proportion && sample->clusters == NULL ? &wilson_method : &t_method;
    }
    if (is_proportion) {
        scale.minimum = 0;
        scale.maximum = 1;
    }
    if (method->of_proportion == NULL) {
        return mean_t_interval(context, sample, scale, estimate);
    }
    if (!is_proportion) {
        return BAD_USAGE(context,
                         "the interval '%s' is for a proportion, which %s is not; leave "
                         "out --interval",
                         method->entry.name, scale.name);
    }
    if (sample->clusters != NULL) {
        return BAD_USAGE(context,
                         "the interval '%s' needs independent rows, but these come in "
                         "groups; leave out --interval",
                         method->entry.name);
    }
    const Estimate share = weighted_mean(sample->values, sample->weights, sample->count);
    if (isnan(share.value)) {
        *estimate = estimate_undefined(method->entry.name, share.reason);
        return ASSAY_OK;
    }
    double trials = 0;
    TRY(effective_count(context->arena, sample, &trials));
    *estimate = apply_to_proportion(context, method, share.value * trials, trials);
    estimate->value = share.value;
    return ASSAY_OK;
}

Status estimate_on_rows(Context *context, const Outcomes *outcomes, MetricList metrics,
                        const IntervalOptions *options, Estimate *estimates) {
    const IntervalMethod *method = NULL;
    TRY(method_find(context, options == NULL ? NULL : options->method, &method));
    MeanSample sample = {.count = outcomes->count, .weights = outcomes->weights};
    if (outcomes->clusters != NULL) {
        sample.clusters = outcomes->clusters->codes;
        sample.cluster_count = outcomes->clusters->level_count;
    }
    for (size_t index = 0; index < metrics.count; index++) {
        const Metric *metric = metrics.items[index];
        const ArenaMark mark = arena_mark(context->arena);
        MetricTerms terms;
        Estimate mean;
        TRY(metric_terms(context, outcomes, metric, &terms));
        sample.values = terms.values;
        TRY(estimate_sample(context, &sample, metric_scale(metric), metric->is_fraction, method,
                            &mean));
        estimates[index] = metric_from_mean(metric, terms, mean);
        arena_rewind(context->arena, mark);
    }
    return ASSAY_OK;
}

/* Ones and zeros on a scale that is known to reach further, such as percent, are no proportion. */
static bool is_pass_or_fail(const double *values, size_t count, Scale scale) {
    if ((isfinite(scale.minimum) && scale.minimum != 0) ||
        (isfinite(scale.maximum) && scale.maximum != 1)) {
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
    const MeanSample sample = {values, count, NULL, clusters, cluster_count};
    return estimate_sample(context, &sample, scale, is_pass_or_fail(values, count, scale), NULL,
                           estimate);
}
