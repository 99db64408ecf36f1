/* Harrell's concordance (Harrell et al. 1982): of the pairs of rows in which one is known to have
 * had the event first, the share in which it has the higher score. A tie in scores counts half. Two
 * events at one time are no such pair, but an event and a censoring are. A pair's weight is the
 * product of its rows'. Undefined without such a pair. O(n log n). The value and the infinitesimal
 * jackknife's variance were checked against R's survival::concordance. */
#include "metric/metric.h"

#include "base/sort.h"

#include <math.h>

/* A model this far below chance has more likely been given the wrong way round. */
static const double REVERSED_BELOW = 0.4;

typedef struct Pairs {
    const int32_t *order; /* by time, and at one time the events first */
    const int32_t *ranks; /* by row: of its score, from 1 */

    /* By row, the weight of the rows that it is paired with. */
    double *comparable;
    double *concordant;

    /* Of all pairs, and of all rows. */
    double comparable_weight;
    double concordant_weight;
    double row_weight;
} Pairs;

static Status order_rows(Arena *arena, const ModelPredictions *predictions, Pairs *pairs) {
    const size_t count = predictions->count;
    const double *scores = predictions->model.values;
    int32_t *order = NULL;
    int32_t *ranks = NULL;
    uint64_t *keys = NULL;
    NEW_UNSET(arena, order, count);
    NEW_UNSET(arena, ranks, count);
    NEW_UNSET(arena, keys, count);
    TRY(sort_order(arena, scores, count, order));
    int32_t rank = 0;
    for (size_t at = 0; at < count; at++) {
        rank += at == 0 || scores[order[at]] != scores[order[at - 1]];
        ranks[order[at]] = rank;
    }
    size_t events = 0;
    size_t others = count;
    for (size_t row = 0; row < count; row++) {
        const size_t place = predictions->actual.events[row] > 0 ? events++ : --others;
        keys[place] = sort_key(predictions->actual.values[row]);
        order[place] = (int32_t)row;
    }
    pairs->order = order;
    pairs->ranks = ranks;
    return sort_keys(arena, keys, order, count);
}

/* A Fenwick tree of weights by rank. */
static void add_at(double *tree, size_t size, size_t rank, double weight) {
    for (; rank <= size; rank += rank & (0 - rank)) {
        tree[rank] += weight;
    }
}

static double sum_up_to(const double *tree, size_t rank) {
    double sum = 0;
    for (; rank > 0; rank &= rank - 1) {
        sum += tree[rank];
    }
    return sum;
}

/* Forwards, pairs each row with the events before it. Backwards, each event with the rows after it.
 * Rows with one time and outcome enter the tree together, so they are not paired. */
static Status sweep(Context *context, const ModelPredictions *predictions, bool is_forwards,
                    Pairs *pairs) {
    const size_t count = predictions->count;
    const Target *actual = &predictions->actual;
    const double lighten = weights_lighten(predictions->weights, count);
    double *tree = NULL;
    NEW(context->arena, tree, count + 1);
    const int32_t *order = is_forwards ? pairs->order : pairs->order + count - 1;
    const ptrdiff_t step = is_forwards ? 1 : -1;
    double entered = 0;
    for (ptrdiff_t at = 0, waiting = 0; at < (ptrdiff_t)count; at++) {
        const int32_t row = order[at * step];
        for (int32_t last = order[waiting * step]; actual->values[last] != actual->values[row] ||
                                                   actual->events[last] != actual->events[row];
             last = order[++waiting * step]) {
            if (!is_forwards || actual->events[last] > 0) {
                const double weight = weight_at(predictions->weights, (size_t)last) * lighten;
                add_at(tree, count, (size_t)pairs->ranks[last], weight);
                entered += weight;
            }
        }
        if (is_forwards || actual->events[row] > 0) {
            const size_t rank = (size_t)pairs->ranks[row];
            const double lower = (sum_up_to(tree, rank - 1) + sum_up_to(tree, rank)) / 2;
            pairs->comparable[row] += entered;
            pairs->concordant[row] += is_forwards ? entered - lower : lower;
        }
    }
    return progress_poll(context);
}

static Status count_pairs(Context *context, const StatisticsRequest *request,
                          const void **statistics) {
    const ModelPredictions *predictions = request->predictions;
    const Pairs *earlier = request->earlier;
    Pairs *pairs = NULL;
    NEW(context->arena, pairs, 1);
    if (earlier != NULL) {
        *pairs = (Pairs){.order = earlier->order, .ranks = earlier->ranks};
    } else {
        TRY(order_rows(context->arena, predictions, pairs));
    }
    NEW(context->arena, pairs->comparable, predictions->count);
    NEW(context->arena, pairs->concordant, predictions->count);
    TRY(sweep(context, predictions, true, pairs));
    TRY(sweep(context, predictions, false, pairs));
    const double lighten = weights_lighten(predictions->weights, predictions->count);
    for (size_t row = 0; row < predictions->count; row++) {
        const double weight = weight_at(predictions->weights, row) * lighten;
        pairs->comparable_weight += weight * pairs->comparable[row] / 2;
        pairs->concordant_weight += weight * pairs->concordant[row] / 2;
        pairs->row_weight += weight;
    }
    *statistics = pairs;
    return ASSAY_OK;
}

static Status measure(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    const Pairs *pairs = input->statistics;
    found->value = pairs->concordant_weight / pairs->comparable_weight;
    if (!(pairs->comparable_weight > 0)) {
        found->reason = "no row is known to have had the event before another";
    } else if (found->value < REVERSED_BELOW) {
        found->caveat = "c_index takes a higher score to mean an earlier event, and is well below "
                        "0.5 here. If the model predicts times or survival, negate its scores.";
    }
    return ASSAY_OK;
}

static void fill_influence(const void *source, size_t first, size_t count, double *values) {
    const Pairs *pairs = source;
    const double value = pairs->concordant_weight / pairs->comparable_weight;
    for (size_t i = 0; i < count; i++) {
        values[i] = (pairs->concordant[first + i] - value * pairs->comparable[first + i]) *
                    (pairs->row_weight / pairs->comparable_weight);
    }
}

static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    (void)context;
    sample->fill = fill_influence;
    sample->source = input->statistics;
    return ASSAY_OK;
}

const MetricType c_index_metric = {
    .entry = {.name = "c_index",
              .summary = "Harrell's concordance: how often the earlier event has the higher score"},
    .target = OF_TIMES,
    .need = NEEDS_VALUES,
    .scale.maximum = 1,
    .listing = LISTED_ALWAYS,
    .value = measure,
    .sufficient_statistics = count_pairs,
    .influence = influence,
};
