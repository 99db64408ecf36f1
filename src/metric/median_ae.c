/* The median absolute error. Where exactly half of the weight lies on each side of a gap, it is the
 * gap's middle. O(n): only the errors near the median are sorted. Checked against scikit-learn's
 * median_absolute_error. */
#include "base/moments.h"
#include "base/sort.h"
#include "metric/mover.h"

/* Errors are first counted in buckets, by the leading bits of their keys, if they are this many. */
enum { MIN_BUCKETED_ROWS = 1 << 15, BUCKET_SHIFT = 47, BUCKETS = 1 << 16 };

static const double MAX_Z = 60;       /* of any level and design effect but the most extreme */
static const double ROUNDING = 1e-13; /* of a share of the weight */

/* The errors around the median, in order. */
typedef struct Middle {
    size_t count;
    uint64_t *keys;
    double *passed; /* the share of all the weight up to and with each */
    double size;    /* Kish's effective number of rows */
} Middle;

static uint64_t key_of(const ModelPredictions *predictions, size_t row) {
    return sort_key(fabs(predictions->model.values[row] - predictions->actual.values[row]));
}

static size_t bucket_of(uint64_t key) {
    return (key >> BUCKET_SHIFT) % BUCKETS;
}

/* The buckets that any interval could reach, and the weight below them. */
typedef struct Window {
    size_t first;
    size_t last;
    double below;
} Window;

static Status narrow_window(Arena *arena, const ModelPredictions *predictions, double lighten,
                            double total, double span, Window *window) {
    double *weights = NULL;
    NEW(arena, weights, BUCKETS);
    for (size_t row = 0; row < predictions->count; row++) {
        weights[bucket_of(key_of(predictions, row))] +=
            weight_at(predictions->weights, row) * lighten;
    }
    double passed = 0;
    for (size_t bucket = 0; bucket < BUCKETS && passed <= (0.5 + span) * total; bucket++) {
        if (passed < (0.5 - span) * total) {
            *window = (Window){.first = bucket, .below = passed};
        }
        window->last = bucket;
        passed += weights[bucket];
    }
    return ASSAY_OK;
}

static Status find_middle(Context *context, const StatisticsRequest *request,
                          const void **statistics) {
    const ModelPredictions *predictions = request->predictions;
    const double lighten = weights_lighten(predictions->weights, predictions->count);
    Sum sum = {predictions->weights == NULL ? (double)predictions->count : 0, 0};
    double squares = sum.rounded;
    for (size_t row = 0; predictions->weights != NULL && row < predictions->count; row++) {
        const double weight = predictions->weights[row] * lighten;
        sum_add(&sum, weight);
        squares += weight * weight;
    }
    const double total = sum_total(sum);
    Middle *middle = NULL;
    int32_t *rows = NULL;
    NEW(context->arena, middle, 1);
    NEW_UNSET(context->arena, middle->keys, predictions->count);
    NEW_UNSET(context->arena, rows, predictions->count);
    middle->size = total * total / squares;
    Window window = {.last = BUCKETS};
    if (predictions->count >= MIN_BUCKETED_ROWS) {
        TRY(narrow_window(context->arena, predictions, lighten, total,
                          level_margin(0.5, middle->size, MAX_Z), &window));
    }
    for (size_t row = 0; row < predictions->count; row++) {
        const uint64_t key = key_of(predictions, row);
        if (bucket_of(key) - window.first <= window.last - window.first &&
            weight_at(predictions->weights, row) > 0) {
            middle->keys[middle->count] = key;
            rows[middle->count++] = (int32_t)row;
        }
    }
    TRY(sort_keys(context->arena, middle->keys, rows, middle->count));
    NEW_UNSET(context->arena, middle->passed, middle->count);
    sum = (Sum){window.below, 0};
    for (size_t i = 0; i < middle->count; i++) {
        sum_add(&sum, weight_at(predictions->weights, (size_t)rows[i]) * lighten);
        middle->passed[i] = sum_total(sum) / total;
    }
    *statistics = middle;
    return ASSAY_OK;
}

/* The least error by which more than `level` of the weight is passed, or else the greatest. */
static double error_at(const Middle *middle, double level) {
    size_t place = 0;
    while (place + 1 < middle->count && middle->passed[place] <= level) {
        place++;
    }
    return sort_key_value(middle->keys[place]);
}

static double median_of(const Middle *middle) {
    const double lower = error_at(middle, 0.5 - ROUNDING);
    return lower + (error_at(middle, 0.5 + ROUNDING) - lower) / 2;
}

static Status value(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    found->value = median_of(input->statistics);
    return ASSAY_OK;
}

typedef struct Influence {
    const ModelPredictions *predictions;
    uint64_t median; /* its key */
    double slope;
} Influence;

static void fill_influence(const void *source, size_t first, size_t count, double *values) {
    const Influence *of = source;
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = key_of(of->predictions, first + i);
        values[i] = of->slope / 2 * ((key > of->median) - (key < of->median));
    }
}

/* Half the quantile function's slope, with the sign of the row's side. The slope is taken across
 * the interval (McKean and Schrader 1984). */
static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    const Middle *middle = input->statistics;
    const double span = fmin(level_margin(0.5, middle->size, SLOPE_SPAN), 0.5);
    Influence *source = NULL;
    NEW(context->arena, source, 1);
    *source = (Influence){input->predictions, sort_key(median_of(middle)),
                          (error_at(middle, 0.5 + span) - error_at(middle, 0.5 - span)) / 2 / span};
    sample->fill = fill_influence;
    sample->source = source;
    return ASSAY_OK;
}

/* Between order statistics, which assumes nothing of the errors. With fewer than about six rows the
 * median may lie above them all. */
static Status mover_margins(Context *context, const MetricInput *input, double z,
                            RowEffects *margins) {
    (void)context;
    const Middle *middle = input->statistics;
    const double span = level_margin(0.5, middle->size, z);
    *margins = margins_between(median_of(middle), error_at(middle, 0.5 - span),
                               span < 0.5 ? error_at(middle, 0.5 + span) : (double)INFINITY);
    return ASSAY_OK;
}

/* The widest gap within the interval that lies beside the median, and has a tie at either end. */
static Coarseness coarseness(const MetricInput *input) {
    const Middle *middle = input->statistics;
    const double span = level_margin(0.5, middle->size, SLOPE_SPAN);
    const double median = median_of(middle);
    const uint64_t *keys = middle->keys;
    Coarseness found = {0};
    for (size_t i = 0; i + 1 < middle->count; i++) {
        const double lower = sort_key_value(keys[i]);
        const double upper = sort_key_value(keys[i + 1]);
        const bool has_tie = (i > 0 && keys[i - 1] == keys[i]) ||
                             (i + 2 < middle->count && keys[i + 2] == keys[i + 1]);
        if (has_tie && lower <= median && median <= upper &&
            fabs(middle->passed[i] - 0.5) <= span) {
            found.jump = fmax(found.jump, upper - lower);
        }
    }
    return found;
}

static const Stepped stepped = {coarseness};

const MetricType median_ae_metric = {
    .entry = {.name = "median_ae", .summary = "the median absolute error"},
    .target = OF_NUMBERS,
    .need = NEEDS_VALUES,
    .scale = {.lower_is_better = true, .maximum = INFINITY},
    .unit = UNIT_OF_TARGET,
    .traits = METRIC_IS_STEPPED,
    .value = value,
    .sufficient_statistics = find_middle,
    .influence = influence,
    .mover_margins = mover_margins,
    .details = &stepped,
};
