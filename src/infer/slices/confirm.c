/* Halving the rows, and testing a slice on one half. */
#include "infer/slices.h"

#include "base/random.h"

#include <math.h>

Status halve_rows(Context *context, const Predictions *pooled, Half *search, Half *test) {
    const Column *clusters = pooled->clusters;
    const size_t count = clusters != NULL ? clusters->level_count : pooled->row_count;
    const size_t spans = pooled->periods != NULL ? 2 * time_span_count(pooled->period_count) : 0;
    *search = *test = (Half){0};
    NEW_UNSET(context->arena, search->rows, pooled->row_count);
    NEW_UNSET(context->arena, test->rows, pooled->row_count);
    bool *is_tested;
    NEW(context->arena, is_tested, count);
    Random random = random_stream(context->seed, "slices", 0);
    for (size_t unit = 0, wanted = (count + 1) / 2; unit < count; unit++) {
        is_tested[unit] = random_below(&random, (uint32_t)(count - unit)) < wanted;
        wanted -= is_tested[unit];
    }
    for (size_t row = 0; row < pooled->row_count; row++) {
        const bool tests =
            clusters != NULL ? is_tested[clusters->codes[row]]
            : spans > 0 && spans <= pooled->period_count
                ? (size_t)pooled->periods[row] * spans / pooled->period_count % 2 == 1
                : is_tested[row];
        Half *half = tests ? test : search;
        half->rows[half->count] = (int32_t)row;
        half->count += weight_at(pooled->weights, row) > 0;
    }
    return ASSAY_OK;
}

/* Parts of a column that are as wide as the term, and of which it is one. */
static size_t stratum_of(const SliceTerm *term, int32_t row) {
    const Bins *bins = term->bins;
    const int32_t bin = bins->labels.codes[row];
    const int32_t width = term->last - term->first + 1;
    const bool is_missing = bins->has_missing && (size_t)bin + 1 == bins->labels.level_count;
    return is_missing ? bins->labels.level_count
                      : (size_t)((bin + (width - term->first % width) % width) / width);
}

/* The slice is group 0. A metric such as AUC or R2 rises as rows of unlike risk are pooled, so the
 * rest is then measured in parts like the slice. */
static Status group_rows(Context *context, const Slice *slice, Half half, bool is_stratified,
                         Column *groups) {
    double *keys;
    NEW_UNSET(context->arena, keys, half.count);
    for (size_t at = 0; at < half.count; at++) {
        double key = 0;
        for (size_t index = 0; index < slice->term_count && is_stratified; index++) {
            const SliceTerm *term = &slice->terms[index];
            key = key * (double)(term->bins->labels.level_count + 1) +
                  (double)stratum_of(term, half.rows[at]);
        }
        keys[at] = slice_holds(slice, half.rows[at]) ? 0 : 1 + key;
    }
    return column_as_labels(context, &(Column){.numbers = keys}, half.count, groups);
}

/* Gives each group the same mix of classes, on which a metric such as average precision depends. */
static Status level_base_rates(Arena *arena, const Column *groups, Predictions *rows) {
    const size_t classes = rows->actual.class_count;
    double *cells; /* [group][class], and last all groups together */
    double *totals;
    double *weights;
    NEW(arena, cells, (groups->level_count + 1) * classes);
    NEW(arena, totals, groups->level_count + 1);
    NEW_UNSET(arena, weights, rows->row_count);
    double *all = cells + groups->level_count * classes;
    for (size_t row = 0; row < rows->row_count; row++) {
        const double weight = weight_at(rows->weights, row);
        cells[(size_t)groups->codes[row] * classes + (size_t)rows->actual.classes[row]] += weight;
        all[rows->actual.classes[row]] += weight;
        totals[groups->codes[row]] += weight;
        totals[groups->level_count] += weight;
    }
    for (size_t row = 0; row < rows->row_count; row++) {
        const size_t group = (size_t)groups->codes[row];
        const size_t label = (size_t)rows->actual.classes[row];
        weights[row] = weight_at(rows->weights, row) * (all[label] / totals[groups->level_count]) /
                       (cells[group * classes + label] / totals[group]);
    }
    rows->weights = weights;
    return ASSAY_OK;
}

Status test_slice(Context *context, const Predictions *pooled, size_t model, const Metric *metric,
                  const Slice *slice, Half half, size_t family, double variance_factor, Gap *gap) {
    Arena *arena = context->arena;
    const ArenaMark mark = arena_mark(arena);
    const MetricType *type = metric->type;
    Predictions rows = *pooled;
    rows.models += model;
    rows.model_count = 1;
    rows.subgroups = NULL;
    rows.items = NULL;
    TRY(predictions_select(context, &rows, half.rows, half.count, &rows));
    Column groups;
    const bool is_stratified = !metric_has_row_losses(metric) && type->need != NEEDS_CLASSES;
    TRY(group_rows(context, slice, half, is_stratified, &groups));
    *gap = (Gap){estimate_undefined(NULL, "the other half has no such rows"), NAN, 0};
    if (groups.level_count > 0 && text_equal(groups.levels[0], "0")) {
        const bool reads_base_rate = is_stratified && type->need == NEEDS_SCORES &&
                                     !(type->traits & METRIC_IS_AUC) && rows.actual.classes != NULL;
        TRY(reads_base_rate ? level_base_rates(arena, &groups, &rows) : ASSAY_OK);
        Buckets buckets;
        GapSample sample;
        GapTest test;
        NEW(arena, test.gaps, groups.level_count);
        TRY(buckets_make(arena, groups.codes, groups.level_count, NULL, half.count, &buckets));
        TRY(gaps_of_metric(context, &rows, metric, 0, NO_MODEL, buckets, &sample));
        sample.variance_factor = variance_factor;
        TRY(test_gaps(context, &sample, (double)family, &test));
        *gap = test.gaps[0];
        const bool is_worse = type->scale.lower_is_better ? gap->statistic > 0 : gap->statistic < 0;
        gap->p = is_worse || isnan(gap->p) ? gap->p : 1;
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}
