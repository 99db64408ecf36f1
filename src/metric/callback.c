/* A type made at run time, whose value is that of the caller's function. */
#include "metric/callback.h"

#include "base/number.h"
#include "metric/probability.h"

#include <math.h>
#include <string.h>

/* How far, relative to a limit's size, rounding may carry a value past it. */
static const double ROUNDING = 1e-9;

/* The identity is a parameter so that a store's definitions hold it. */
static const Parameter parameters[] = {
    {PARAMETER(TEXT, "identity", assay_metric_definition, identity)}, {0}};

static double output_at(const MetricInput *input, const assay_metric_rows *rows, size_t row,
                        size_t column) {
    const ModelPredictions *predictions = input->predictions;
    switch (input->metric->type->need) {
    case NEEDS_CLASSES:
        return predicted_class(predictions, row);
    case NEEDS_VALUES:
        return predictions->model.values[row];
    case NEEDS_LISTS: /* which no callback declares */
    case NEEDS_QUANTILES:
        return NAN;
    case NEEDS_SCORES:
    case NEEDS_PROBABILITIES:
        break;
    }
    if (rows->class_count == 2 && predictions->model.scores != NULL) {
        return predictions->model.scores[row];
    }
    const size_t label = rows->class_count == 2 ? (size_t)rows->positive : column;
    return predictions->model.probabilities[row * rows->class_count + label];
}

/* Leaves out the rows of weight 0. */
static Status gather_rows(Arena *arena, const MetricInput *input, assay_metric_rows *rows) {
    const ModelPredictions *predictions = input->predictions;
    const Target *target = &predictions->actual;
    const MetricNeed need = input->metric->type->need;
    const bool is_wide =
        (need == NEEDS_SCORES || need == NEEDS_PROBABILITIES) && target->class_count != 2;
    const size_t width = is_wide ? target->class_count : 1;
    double *actual = NULL;
    double *outputs = NULL;
    double *weights = NULL;
    NEW_UNSET(arena, actual, predictions->count);
    NEW_UNSET(arena, outputs, predictions->count * width);
    NEW_UNSET(arena, weights, predictions->count);
    *rows = (assay_metric_rows){.actual = actual,
                                .outputs = outputs,
                                .width = width,
                                .weights = weights,
                                .class_count = target->class_count,
                                .class_names = target->class_names,
                                .positive =
                                    target->class_count == 2 ? scored_class(target) : MISSING_CODE};
    for (size_t row = 0; row < predictions->count; row++) {
        if (weight_at(predictions->weights, row) > 0) {
            for (size_t column = 0; column < width; column++) {
                outputs[rows->count * width + column] = output_at(input, rows, row, column);
            }
            actual[rows->count] = target_scalar(target, row);
            weights[rows->count++] = weight_at(predictions->weights, row);
        }
    }
    return ASSAY_OK;
}

static Status call(Context *context, const MetricInput *input, Measurement *found) {
    const assay_metric_definition *given = input->metric->settings;
    const ArenaMark mark = arena_mark(context->arena);
    assay_metric_rows rows;
    assay_error cause = {0};
    TRY(gather_rows(context->arena, input, &rows));
    const Status status = given->callback(given->user, &rows, &found->value, &cause);
    arena_rewind(context->arena, mark);
    if (status == ASSAY_CANCELLED || status == ASSAY_OUT_OF_MEMORY) {
        return status;
    }
    if (status != ASSAY_OK) {
        cause.message[sizeof cause.message - 1] = '\0';
        return BAD_INPUT(context, "the metric '%s' failed: %s", given->name,
                         cause.message[0] == '\0' ? "it gave no cause" : cause.message);
    }
    const Scale scale = input->metric->type->scale;
    if (found->value < scale.minimum - ROUNDING * (1 + fabs(scale.minimum)) ||
        found->value > scale.maximum + ROUNDING * (1 + fabs(scale.maximum))) {
        return BAD_USAGE(
            context,
            "the metric '%s' gave %s, which is outside its range; correct its minimum and maximum",
            given->name, number_exact(found->value).text);
    }
    found->reason = isnan(found->value) ? "the callback gives none" : NULL;
    return ASSAY_OK;
}

static Status check_definition(Context *context, const assay_metric_definition *given) {
    const char *name = given->name;
    const size_t length = strlen(name);
    if (length == 0 || strpbrk(name, ",:=") != NULL || name[0] == ' ' || name[length - 1] == ' ') {
        return BAD_USAGE(
            context,
            "'%.200s' cannot name a metric; leave out commas, colons, = and spaces at its ends",
            name);
    }
    if (text_equal_folded(name, "mean")) {
        return BAD_USAGE(context, "'%s' stands for no metric; give yours another name", name);
    }
    if ((unsigned)given->need > ASSAY_NEEDS_VALUES) {
        return BAD_USAGE(context, "the metric '%.200s' has an unknown `need`", name);
    }
    return given->minimum < given->maximum
               ? ASSAY_OK
               : BAD_USAGE(context, "the metric '%.200s' needs a minimum below its maximum", name);
}

Status metric_from_callback(Context *context, const assay_metric_definition *definition,
                            const Metric **metric) {
    static const MetricNeed needs[] = {[ASSAY_NEEDS_CLASSES] = NEEDS_CLASSES,
                                       [ASSAY_NEEDS_SCORES] = NEEDS_SCORES,
                                       [ASSAY_NEEDS_PROBABILITIES] = NEEDS_PROBABILITIES,
                                       [ASSAY_NEEDS_VALUES] = NEEDS_VALUES};
    assay_metric_definition *own = NULL;
    MetricType *type = NULL;
    Metric *made = NULL;
    NEW(context->arena, own, 1);
    NEW(context->arena, type, 1);
    NEW(context->arena, made, 1);
    *own = *definition;
    if (own->minimum == 0 && own->maximum == 0) {
        own->minimum = -INFINITY;
        own->maximum = INFINITY;
    }
    TRY(check_definition(context, own));
    TRY(allocated(own->name = arena_copy(context->arena, own->name)));
    TRY(allocated(own->identity =
                      arena_copy(context->arena, own->identity == NULL ? "" : own->identity)));
    *type = (MetricType){.entry = {own->name, "a metric of the caller's", parameters, sizeof *own},
                         .target = own->need == ASSAY_NEEDS_VALUES ? OF_NUMBERS : OF_CLASSES,
                         .need = needs[own->need],
                         .scale = {.lower_is_better = own->lower_is_better != 0,
                                   .minimum = own->minimum,
                                   .maximum = own->maximum},
                         .value = call};
    *made = (Metric){own->name, type, own};
    *metric = made;
    return ASSAY_OK;
}
