/* A loss with its sign turned, so that higher is better. Each function calls the loss's own. */
#include "metric/aliases.h"

static const MetricType *loss_of(const Metric *metric) {
    return metric->type->negation_of;
}

static void row_losses(const MetricInput *input, size_t first, size_t count, double *values) {
    loss_of(input->metric)->row_losses(input, first, count, values);
    for (size_t i = 0; i < count; i++) {
        values[i] = 0 - values[i]; /* and never -0 */
    }
}

static Status value(Context *context, const MetricInput *input, Measurement *found) {
    TRY(loss_of(input->metric)->value(context, input, found));
    found->value = -found->value;
    return ASSAY_OK;
}

static void fill_negated(const void *source, size_t first, size_t count, double *values) {
    double block[BLOCK_ROWS];
    (void)sample_block(source, first, block);
    for (size_t i = 0; i < count; i++) {
        values[i] = -block[i];
    }
}

static Status influence(Context *context, const MetricInput *input, MeanSample *sample) {
    MeanSample *of_loss = NULL;
    NEW(context->arena, of_loss, 1);
    *of_loss = *sample;
    sample->fill = fill_negated;
    sample->source = of_loss;
    return loss_of(input->metric)->influence(context, input, of_loss);
}

static Status mover_margins(Context *context, const MetricInput *input, double z,
                            RowEffects *margins) {
    TRY(loss_of(input->metric)->mover_margins(context, input, z, margins));
    *margins = (RowEffects){margins->rise, margins->fall};
    return ASSAY_OK;
}

static double rare_loss(const Metric *metric, size_t rows) {
    return -loss_of(metric)->rare_loss(metric, rows);
}

static double baseline(const Metric *metric, const Baseline *constant) {
    return -loss_of(metric)->baseline(metric, constant);
}

static Status no_information(Context *context, const MetricInput *input, double *found) {
    TRY(loss_of(input->metric)->no_information(context, input, found));
    *found = -*found;
    return ASSAY_OK;
}

static void turn(Scale *scale) {
    const double minimum = scale->minimum;
    scale->minimum = 0 - scale->maximum;
    scale->maximum = 0 - minimum;
    scale->lower_is_better = !scale->lower_is_better;
}

static void narrow_scale(const Metric *metric, const Target *target, Scale *scale) {
    turn(scale);
    loss_of(metric)->narrow_scale(metric, target, scale);
    turn(scale);
}

#define WRAP(member) type->member = loss->member != NULL ? (member) : NULL

/* Rates and shares have intervals that count from 0 to 1, and ece one that knows which way noise
 * moves it. scikit-learn negates none of those. */
Status metric_type_negated(Arena *arena, const MetricType *loss, const MetricType **negated) {
    *negated = NULL;
    if (!loss->scale.lower_is_better || loss->need == NEEDS_CLASSES ||
        (loss->traits & (METRIC_IS_PROPORTION | METRIC_IS_INFLATED))) {
        return ASSAY_OK;
    }
    MetricType *type = NULL;
    NEW(arena, type, 1);
    *type = *loss;
    TRY(allocated(type->entry.name = arena_format(arena, "neg_%s", loss->entry.name)));
    type->negation_of = loss;
    turn(&type->scale);
    WRAP(row_losses);
    WRAP(value);
    WRAP(influence);
    WRAP(mover_margins);
    WRAP(rare_loss);
    WRAP(baseline);
    WRAP(no_information);
    WRAP(narrow_scale);
    *negated = type;
    return loss->root_of != NULL ? metric_type_negated(arena, loss->root_of, &type->root_of)
                                 : ASSAY_OK;
}
