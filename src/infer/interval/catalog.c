/* The catalog of intervals, and the flags that choose from it. */
#include "infer/interval/catalog.h"

#include "infer/interval/proportion.h"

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
    {{.name = "corrected-t", .summary = "Nadeau and Bengio's, for the mean over splits"},
     "Nadeau and Bengio's corrected t interval",
     NULL,
     INTERVAL_OVER_SPLITS},
};

static const Entry *const entries[] = {
    &wilson_method.entry, &wald_method.entry, &exact_method.entry, &jeffreys_method.entry,
    &methods[0].entry,    &methods[1].entry,  &methods[2].entry,   &methods[3].entry,
    &methods[4].entry,    &methods[5].entry,  &methods[6].entry,   &methods[7].entry,
    &methods[8].entry,    &methods[9].entry,  &methods[10].entry,
};

const Catalog interval_catalog = {"interval", entries, COUNT_OF(entries)};

static const Parameter parameters[] = {
    {.name = "interval",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(IntervalOptions, method),
     .placeholder = "NAME",
     .help = "the kind of interval: one of ⟦`assay list intervals`⟧"},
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

/* A form that a method takes on some data. Reports name it, but it cannot be chosen. */
typedef struct Form {
    const char *name;
    const char *title;
    const char *origin;
} Form;

static const Form forms[] = {
    {"cluster-t", "the cluster-robust t interval", "the form that 't' takes with clusters"},
    {"cluster-delta", "the cluster-robust delta method",
     "the form that 'delta' takes with clusters"},
    {"cluster-delong", "DeLong's method, made cluster-robust",
     "the form that 'delong' takes with clusters"},
    {"cluster-delong-logit", "DeLong's method on the logit scale, made cluster-robust",
     "the form that 'delong-logit' takes with clusters"},
    {"conservative-t", "the corrected t interval, with repeats counted as no new evidence",
     "the default on repeated splits"},
    {"log-t", "a corrected t interval on the log scale",
     "the default for mse, rmse and mae over splits"},
};

static const Form *find_form(const char *name) {
    for (const Form *form = forms; form < forms + COUNT_OF(forms); form++) {
        if (text_equal_loosely(form->name, name)) {
            return form;
        }
    }
    return NULL;
}

Status interval_method_find(Context *context, const char *name, const IntervalMethod **method) {
    *method = NULL;
    if (name == NULL) {
        return ASSAY_OK;
    }
    const Form *form = find_form(name);
    if (form != NULL) {
        return BAD_USAGE(context, "the interval '%s' is not chosen by that name: it is %s",
                         form->name, form->origin);
    }
    const Entry *entry = NULL;
    TRY(catalog_find(context, &interval_catalog, name, &entry));
    *method = (const IntervalMethod *)entry;
    return ASSAY_OK;
}

const char *interval_title(const char *method) {
    const Entry *entry = catalog_lookup(&interval_catalog, method);
    if (entry != NULL) {
        return ((const IntervalMethod *)entry)->title;
    }
    const Form *form = find_form(method);
    return form != NULL ? form->title : method;
}

void note_unused_resamples(Context *context, const IntervalOptions *options) {
    const Entry *named =
        options->method == NULL ? NULL : catalog_lookup(&interval_catalog, options->method);
    if (options->resamples > 0 &&
        (named == NULL || !is_bootstrap_kind(((const IntervalMethod *)named)->kind))) {
        add_note(context, NOTE_UNUSED_RESAMPLES,
                 "⟦--resamples⟧ had no effect, since nothing here is resampled. For a bootstrap "
                 "interval on one test set, give ⟦--interval bca⟧.");
    }
}
