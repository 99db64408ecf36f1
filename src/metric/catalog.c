/* The table of metrics, and reading their specs. */
#include "metric/catalog.h"

#include <string.h>

#define METRIC(id) extern const MetricType id##_metric;
#include "metric/catalog.def"
#undef METRIC

static const Entry *const entries[] = {
#define METRIC(id) &id##_metric.entry,
#include "metric/catalog.def"
};

const Catalog metric_catalog = {"metric", entries, COUNT_OF(entries)};

Status metric_parse(Context *context, const char *text, const Metric **metric) {
    const char *name = arena_copy_bytes(context->arena, text, strcspn(text, ":"));
    TRY(allocated(name));
    Spec spec = {.entry = catalog_lookup(&metric_catalog, name)};
    TRY(spec.entry != NULL && spec.entry->parameters != NULL
            ? spec_parse(context, &metric_catalog, text, &spec)
            : catalog_find(context, &metric_catalog, text, &spec.entry));
    Metric *made = NULL;
    NEW(context->arena, made, 1);
    *made = (Metric){strchr(text, '=') != NULL ? text : spec.entry->name,
                     (const MetricType *)spec.entry, spec.settings};
    *metric = made;
    return ASSAY_OK;
}

static Status add_metric(Context *context, const Metric *metric, MetricList *metrics) {
    for (size_t index = 0; index < metrics->count; index++) {
        const Metric *other = metrics->items[index];
        if (metric_target_kind(metric) != metric_target_kind(other)) {
            return BAD_USAGE(context, "%s is for %s but %s is for %s; give ⟦--metric⟧ one kind",
                             other->name, target_kind_noun(metric_target_kind(other)), metric->name,
                             target_kind_noun(metric_target_kind(metric)));
        }
        if (text_equal(metric->name, other->name)) {
            return ASSAY_OK;
        }
    }
    metrics->items[metrics->count++] = metric;
    return ASSAY_OK;
}

static bool is_assignment(const char *piece) {
    return piece[strcspn(piece, ":=")] == '=';
}

Status metrics_parse(Context *context, const TextList *pieces, MetricList *metrics) {
    metrics->count = 0;
    NEW(context->arena, metrics->items, pieces->count);
    for (size_t next = 0; next < pieces->count;) {
        const char *text = pieces->items[next++];
        while (next < pieces->count && strchr(text, ':') && is_assignment(pieces->items[next])) {
            TRY(allocated(text =
                              arena_format(context->arena, "%s,%s", text, pieces->items[next++])));
        }
        const Metric *metric = NULL;
        TRY(metric_parse(context, text, &metric));
        TRY(add_metric(context, metric, metrics));
    }
    return ASSAY_OK;
}

Status metrics_applicable(Context *context, const ModelPredictions *predictions,
                          MetricList *metrics) {
    metrics->count = 0;
    NEW(context->arena, metrics->items, COUNT_OF(entries));
    for (size_t index = 0; index < COUNT_OF(entries); index++) {
        const MetricType *type = (const MetricType *)entries[index];
        const Metric plain = metric_of_type(type);
        const bool is_listed = type->listing == LISTED_FOR_MANY_CLASSES
                                   ? !has_positive_class(&predictions->actual)
                                   : type->listing != LISTED_NEVER;
        if (is_listed && metric_applies(&plain, predictions, NULL)) {
            TRY(metric_parse(context, plain.name, &metrics->items[metrics->count++]));
        }
    }
    return ASSAY_OK;
}
