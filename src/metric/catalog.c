/* The table of metrics, reading their specs, and the choice where none is asked for. */
#include "metric/catalog.h"

#include "metric/aliases.h"

#include <string.h>

#define METRIC(id) extern const MetricType id##_metric;
#include "metric/catalog.def"
#undef METRIC

static const Entry *const entries[] = {
#define METRIC(id) &id##_metric.entry,
#include "metric/catalog.def"
};

const Catalog metric_catalog = {"metric", entries, COUNT_OF(entries)};

const char *const preferred_metrics[] = {
    "cost",  "accuracy", "auc", "log_loss", "f1", "average_precision", "balanced_accuracy",
    "kappa", "rmse",     "mae", "r2",       NULL};

/* NULL if there is none. */
static Status find_type(Context *context, const char *name, const MetricType **type) {
    static const char negated[] = "neg_";
    *type = metric_type_named(&metric_catalog, name);
    if (*type != NULL || !text_starts_folded(name, negated)) {
        return ASSAY_OK;
    }
    const MetricType *loss = metric_type_named(&metric_catalog, name + strlen(negated));
    TRY(loss != NULL ? metric_type_negated(context->arena, loss, type) : ASSAY_OK);
    return loss == NULL || *type != NULL
               ? ASSAY_OK
               : BAD_USAGE(context,
                           "neg_ is for losses such as log_loss and rmse; ask for %s itself, whose "
                           "direction is known",
                           loss->entry.name);
}

Status metric_parse(Context *context, const char *text, const Metric **metric) {
    const size_t length = strcspn(text, ":");
    const char *name = arena_copy_bytes(context->arena, text, length);
    const MetricType *type = NULL;
    TRY(allocated(name));
    TRY(find_type(context, name, &type));
    Spec spec = {.entry = (const Entry *)type};
    if (type != NULL && (type->entry.parameters != NULL || text[length] != '\0')) {
        const Catalog own = {metric_catalog.noun, &(const Entry *){&type->entry}, 1};
        const char *plain = arena_format(context->arena, "%s%s", type->entry.name, text + length);
        TRY(allocated(plain));
        TRY(spec_parse(context, &own, plain, &spec));
    } else if (type == NULL) {
        TRY(catalog_find(context, &metric_catalog, name, &spec.entry));
    }
    Metric *made = NULL;
    NEW(context->arena, made, 1);
    const bool is_own_name =
        strchr(text, '=') == NULL && text_equal_loosely(name, spec.entry->name);
    *made = (Metric){is_own_name ? spec.entry->name : text, (const MetricType *)spec.entry,
                     spec.settings};
    *metric = made;
    return ASSAY_OK;
}

const Metric *metrics_find(MetricList metrics, const char *name) {
    for (size_t index = 0; index < metrics.count; index++) {
        if (text_equal(metrics.items[index]->name, name)) {
            return metrics.items[index];
        }
    }
    return NULL;
}

static Status add_metric(Context *context, const Metric *metric, MetricList *metrics) {
    const Metric *first = metrics->count > 0 ? metrics->items[0] : metric;
    if (metric_target_kind(metric) != metric_target_kind(first)) {
        return BAD_USAGE(context, "%s is for %s but %s is for %s; give ⟦--metric⟧ one kind",
                         first->name, target_kind_noun(metric_target_kind(first)), metric->name,
                         target_kind_noun(metric_target_kind(metric)));
    }
    if (metrics_find(*metrics, metric->name) == NULL) {
        metrics->items[metrics->count++] = metric;
    }
    return ASSAY_OK;
}

static bool is_assignment(const char *piece) {
    return piece[strcspn(piece, ":=")] == '=';
}

Status metrics_parse(Context *context, const TextList *pieces, MetricList own,
                     MetricList *metrics) {
    metrics->count = 0;
    NEW(context->arena, metrics->items, pieces->count);
    for (size_t next = 0; next < pieces->count;) {
        const char *text = pieces->items[next++];
        while (next < pieces->count && strchr(text, ':') && is_assignment(pieces->items[next])) {
            TRY(allocated(text =
                              arena_format(context->arena, "%s,%s", text, pieces->items[next++])));
        }
        const Metric *metric = metrics_find(own, text);
        if (metric == NULL) {
            TRY(metric_parse(context, text, &metric));
        }
        TRY(add_metric(context, metric, metrics));
    }
    return ASSAY_OK;
}

/* Classes at a threshold that nobody chose say little of a model: where positives are rare, one
 * that never predicts any may have the best accuracy. Stated costs would show that up. */
static bool may_lead(const Metric *metric, const ModelPredictions *predictions) {
    const bool is_arbitrary = predictions->model.decision_is_assumed &&
                              metric->type->need == NEEDS_CLASSES &&
                              metric->type->target != OF_CLASSES_WITH_COSTS;
    return !is_arbitrary && metric_applies(metric, predictions, NULL);
}

static bool may_lead_all(const Metric *metric, const Predictions *sets, size_t set_count) {
    for (size_t set = 0; set < set_count; set++) {
        for (size_t model = 0; model < sets[set].model_count; model++) {
            const ModelPredictions predictions = model_predictions(&sets[set], model);
            if (!may_lead(metric, &predictions)) {
                return false;
            }
        }
    }
    return true;
}

Status metric_default(Context *context, const Predictions *sets, size_t set_count,
                      const Metric **metric) {
    for (size_t index = 0; preferred_metrics[index] != NULL; index++) {
        TRY(metric_parse(context, preferred_metrics[index], metric));
        if (may_lead_all(*metric, sets, set_count)) {
            return ASSAY_OK;
        }
    }
    return BAD_INPUT(
        context,
        "%s: no one metric suits every model's predictions; if some give classes and "
        "others scores, give ⟦--threshold⟧, or for more than two classes ⟦-m accuracy⟧",
        sets->name);
}

static Status add_if_listed(Context *context, const Entry *entry,
                            const ModelPredictions *predictions, MetricList *metrics) {
    const Metric *metric = NULL;
    const MetricListing listing = ((const MetricType *)entry)->listing;
    if (listing == LISTED_NEVER ||
        (listing == LISTED_FOR_MANY_CLASSES && has_positive_class(&predictions->actual))) {
        return ASSAY_OK;
    }
    TRY(metric_parse(context, entry->name, &metric));
    return metric_applies(metric, predictions, NULL) ? add_metric(context, metric, metrics)
                                                     : ASSAY_OK;
}

Status metrics_applicable(Context *context, const ModelPredictions *predictions,
                          MetricList *metrics) {
    metrics->count = 0;
    NEW(context->arena, metrics->items, COUNT_OF(entries));
    for (size_t index = 0; preferred_metrics[index] != NULL && metrics->count == 0; index++) {
        const Metric *metric = NULL;
        TRY(metric_parse(context, preferred_metrics[index], &metric));
        TRY(may_lead(metric, predictions) ? add_metric(context, metric, metrics) : ASSAY_OK);
    }
    for (size_t index = 0; index < COUNT_OF(entries); index++) {
        TRY(add_if_listed(context, entries[index], predictions, metrics));
    }
    return ASSAY_OK;
}

Status metrics_for_trials(Context *context, const Target *target, MetricList *metrics) {
    const char *for_classes[] = {"cost", "accuracy", "error"};
    const char *for_numbers[] = {"rmse", "mae", "mse"};
    const size_t skipped = target->costs == NULL;
    const TextList names =
        target->kind == TARGET_CLASSES
            ? (TextList){.items = for_classes + skipped, .count = COUNT_OF(for_classes) - skipped}
            : (TextList){.items = for_numbers, .count = COUNT_OF(for_numbers)};
    return metrics_parse(context, &names, (MetricList){0}, metrics);
}
