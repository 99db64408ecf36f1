/* Cohen's kappa. The plain one (1960) follows from the confusion table's margins. With weights
 * (1968), a mistake costs the distance d between the two classes' ranks, or its square, and kappa
 * is 1 - mean d / (the mean d if predictions were independent of the truth). O(rows + classes^2).
 * Checked against scikit-learn's cohen_kappa_score. */
#include "base/number.h"
#include "base/sort.h"
#include "metric/classes.h"

#include <ctype.h>
#include <math.h>

typedef struct Settings {
    int power; /* of the distance; 0 for the plain kappa */
    const char *order;
} Settings;

static const char *const powers[] = {"none", "linear", "quadratic", NULL};

static const Parameter parameters[] = {
    {PARAMETER(CHOICE, "weights", Settings, power), .fallback = "none", .choices = powers,
     .help = "how a mistake's cost grows with the distance between ordered classes"},
    {PARAMETER(TEXT, "order", Settings, order),
     .help = "their order, unless they are numbered or lettered: low/medium/high"},
    {0},
};

static const Settings *settings_of(const MetricInput *input) {
    return input->metric->settings;
}

/* A name's place in a list such as low/medium/high, or NaN. */
static double place_in_list(const char *name, const char *list) {
    const size_t length = strlen(name);
    for (double place = 0; list != NULL; place++) {
        if (strncmp(list, name, length) == 0 && (list[length] == '/' || list[length] == '\0')) {
            return place;
        }
        list = strchr(list, '/');
        list = list != NULL ? list + 1 : NULL;
    }
    return NAN;
}

/* The number in "2", "stage 2" or "2 - fair", or a lone letter's place; else NaN. Words have no
 * order that could be guessed. */
static double place_by_name(const char *name, const char *first_name) {
    static const char digits[] = "0123456789";
    double place = NAN;
    const size_t start = strcspn(name, digits);
    if (number_parse(name, strlen(name), &place)) {
        return place;
    }
    if (isalpha((unsigned char)name[0]) && name[1] == '\0' && strlen(first_name) == 1) {
        return tolower((unsigned char)name[0]);
    }
    const bool is_numbered =
        start == strcspn(first_name, digits) && strncmp(name, first_name, start) == 0 &&
        number_parse(name + start, strspn(name + start, "0123456789."), &place);
    return is_numbered ? place : (double)NAN;
}

/* By class: its rank among them all, or its place in the given order. NULL if that is unknown. */
static Status find_ranks(Arena *arena, const Target *target, const char *list, double **ranks) {
    const size_t count = target->class_count;
    const bool has_names = target->class_names != NULL && (count > 2 || list != NULL);
    double *places = NULL;
    int32_t *order = NULL;
    NEW(arena, places, count);
    NEW(arena, order, count);
    for (size_t label = 0; label < count; label++) {
        places[label] = !has_names ? (double)label
                        : list != NULL
                            ? place_in_list(target->class_names[label], list)
                            : place_by_name(target->class_names[label], target->class_names[0]);
    }
    TRY(sort_order(arena, places, count, order));
    *ranks = places;
    for (size_t rank = 1; rank < count; rank++) {
        *ranks = places[order[rank - 1]] < places[order[rank]] ? *ranks : NULL;
    }
    for (size_t rank = 0; list == NULL && rank < count; rank++) {
        places[order[rank]] = (double)rank;
    }
    return ASSAY_OK;
}

typedef struct Weighted {
    const ModelPredictions *predictions;
    int power;
    double *ranks;
    double *as_actual;    /* by class: its mean distance from a random prediction */
    double *as_predicted; /* and from a random row's class */
    double observed;
    double expected;
} Weighted;

static double distance(const Weighted *of, size_t one, size_t other) {
    const double gap = of->ranks[one] - of->ranks[other];
    return of->power == 1 ? fabs(gap) : gap * gap;
}

static Status weigh(Context *context, const MetricInput *input, Weighted **made) {
    const ModelPredictions *predictions = input->predictions;
    const Confusion *shares = margins_shares(input);
    Weighted *of = NULL;
    NEW(context->arena, of, 1);
    *made = of;
    *of = (Weighted){.predictions = predictions, .power = settings_of(input)->power};
    TRY(find_ranks(context->arena, &predictions->actual, settings_of(input)->order, &of->ranks));
    NEW(context->arena, of->as_actual, shares->class_count);
    NEW(context->arena, of->as_predicted, shares->class_count);
    if (of->ranks == NULL) {
        return ASSAY_OK;
    }
    for (size_t label = 0; label < shares->class_count; label++) {
        for (size_t other = 0; other < shares->class_count; other++) {
            of->as_actual[label] += shares->predicted[other] * distance(of, label, other);
            of->as_predicted[label] += shares->actual[other] * distance(of, label, other);
        }
        of->expected += shares->actual[label] * of->as_actual[label];
        TRY(progress_poll(context));
    }
    const double lighten = weights_lighten(predictions->weights, predictions->count);
    double total = 0;
    for (size_t row = 0; row < predictions->count; row++) {
        const double weight = weight_at(predictions->weights, row) * lighten;
        of->observed += weight * distance(of, (size_t)predictions->actual.classes[row],
                                          (size_t)predicted_class(predictions, row));
        total += weight;
    }
    of->observed /= total;
    return ASSAY_OK;
}

static Status value(Context *context, const MetricInput *input, Measurement *found) {
    if (settings_of(input)->power == 0) {
        return margins_value(context, input, found);
    }
    Weighted *of = NULL;
    TRY(weigh(context, input, &of));
    found->value = 1 - of->observed / of->expected;
    if (of->ranks == NULL) {
        found->reason = settings_of(input)->order != NULL
                            ? "its order leaves out a class"
                            : "the classes' order is unknown; add it, as in order=low/medium/high";
    } else if (!(of->expected > 0)) {
        found->reason = "all rows belong to one class";
    }
    return ASSAY_OK;
}

/* Of 1 - O / E, where O is a mean over rows and E one over pairs of them. */
static double cell_influence(const Weighted *of, size_t actual, size_t predicted) {
    const double ratio = of->observed / of->expected;
    const double on_expected = of->as_actual[actual] + of->as_predicted[predicted] - of->expected;
    return (ratio * on_expected - distance(of, actual, predicted)) / of->expected;
}

static void fill_influence(const void *source, size_t first, size_t count, double *values) {
    const ModelPredictions *predictions = ((const Weighted *)source)->predictions;
    for (size_t i = 0; i < count; i++) {
        values[i] = cell_influence(source, (size_t)predictions->actual.classes[first + i],
                                   (size_t)predicted_class(predictions, first + i));
    }
}

static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    if (settings_of(input)->power == 0) {
        return margins_influence(context, input, sample);
    }
    Weighted *of = NULL;
    TRY(weigh(context, input, &of));
    sample->fill = fill_influence;
    sample->source = of;
    return ASSAY_OK;
}

/* With weights, the row that may be lacking costs half as much as the furthest mistake. All of
 * that would leave no interval on few rows of any use. */
static Status row_effects(Context *context, const MetricInput *input, const double *sizes,
                          RowEffects *effects) {
    TRY(margins_row_effects(context, input, sizes, effects));
    if (settings_of(input)->power == 0) {
        return ASSAY_OK;
    }
    Weighted *of = NULL;
    TRY(weigh(context, input, &of));
    double rows = 0;
    double furthest = 0;
    for (size_t label = 0; of->ranks != NULL && label < input->predictions->actual.class_count;
         label++) {
        rows += sizes[label];
        for (size_t other = 0; other < label; other++) {
            furthest = fmax(furthest, distance(of, label, other));
        }
    }
    effects->fall = fmax(effects->fall, furthest / 2 / of->expected / rows);
    return ASSAY_OK;
}

const MetricType kappa_metric = {
    .entry = {"kappa", "Cohen's agreement beyond chance", parameters, sizeof(Settings)},
    .scale = {.minimum = -1, .maximum = 1},
    .listing = LISTED_ALWAYS,
    .traits = METRIC_SHARES_STATISTICS,
    .value = value,
    .sufficient_statistics = margins_statistics,
    .influence = influence,
    .row_effects = row_effects,
    .baseline = margins_baseline,
    .no_information = margins_no_information,
    .formula = FORMULA_KAPPA,
};

bool metric_orders_classes(const Metric *metric) {
    return metric->type == &kappa_metric && metric->settings != NULL &&
           ((const Settings *)metric->settings)->power > 0;
}
