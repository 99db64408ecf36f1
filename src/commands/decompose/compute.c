/* What all sources of predictions share. */
#include "commands/decompose/compute.h"

#include <math.h>

#include "base/number.h"

static const double NEAR_THE_LEAST = 1.05; /* times the least possible loss */

static Status add_learner(Arena *arena, TrainingDesign *design, Spec learner,
                          ModelDecomposition names) {
    Decompositions *results = &design->results;
    RESERVE(arena, design->learners, design->capacity, results->count + 1);
    RESERVE(arena, results->items, results->capacity, results->count + 1);
    names.model = learner.text;
    design->learners[results->count] = learner;
    results->items[results->count++] = names;
    return ASSAY_OK;
}

Status decompose_choose_learners(Context *context, const char *over, size_t training_rows,
                                 TrainingDesign *design) {
    const Study *study = design->study;
    for (size_t i = 0; i < study->learner_count; i++) {
        const Spec *learner = &study->learners[i];
        ModelDecomposition names = {.dataset = study->datasets->name};
        if (over == NULL) {
            TRY(add_learner(context->arena, design, *learner, names));
            continue;
        }
        Over parsed;
        Sweep sweep;
        TRY(over_parse(context, over, &parsed));
        TRY(sweep_make(context, &parsed, learner, training_rows, study->datasets->feature_count,
                       &sweep));
        design->results.parameter = sweep.parameter->name;
        names.family = learner->text;
        for (const SweepPoint *point = sweep.points; point < sweep.points + sweep.count; point++) {
            names.setting = point->value;
            names.number = point->number;
            TRY(add_learner(context->arena, design, point->learner, names));
        }
    }
    return ASSAY_OK;
}

Status check_recurrence(Context *context, const RunPredictions *predicted, const char *source,
                        const char *cure) {
    size_t unused = 0;
    bool any_counts = false;
    for (size_t point = 0; point < predicted->point_count; point++) {
        const bool recurs = predicted->starts[point + 1] - predicted->starts[point] > 1;
        unused += !recurs;
        any_counts |= recurs && (predicted->weights == NULL || predicted->weights[point] > 0);
    }
    if (!any_counts) {
        return BAD_INPUT(context,
                         "%s: no test point is predicted twice, so variance cannot be seen; %s",
                         source, cure);
    }
    if (unused > 0) {
        add_note(context, NOTE_UNMATCHED,
                 "%s: %s of %s points were predicted fewer than twice. They show no variance, and "
                 "are left out; %s.",
                 source, number_count(unused).text, number_count(predicted->point_count).text,
                 cure);
    }
    return ASSAY_OK;
}

/* Kohavi and Wolpert's noise is below the Bayes error, so some of their bias and variance is beyond
 * any cure. Without the truth, bias cannot be told from noise. */
static Part dominant_part(const ModelDecomposition *result) {
    const Estimate bias = result->decomposition.parts[PART_CORRECTED_BIAS];
    const Estimate variance = result->decomposition.parts[PART_CORRECTED_VARIANCE];
    const double least =
        part_of(result, result->problem == TARGET_CLASSES ? PART_BAYES_ERROR : PART_NOISE);
    if (result->knows_truth && part_of(result, PART_LOSS) <= NEAR_THE_LEAST * least) {
        return PART_NOISE;
    }
    if (variance.low > bias.high) {
        return PART_VARIANCE;
    }
    return bias.low > variance.high && result->knows_truth ? PART_BIAS : PART_COUNT;
}

Status decompose_model(Context *context, const RunPredictions *predicted,
                       ModelDecomposition *result) {
    result->problem = predicted->actual.kind;
    result->knows_truth = predicted->knows_truth;
    result->run_count = predicted->run_count;
    TRY(decompose(context, predicted, &result->decomposition));
    result->dominant = dominant_part(result);
    return ASSAY_OK;
}

const ModelDecomposition *least_loss(const ModelDecomposition *results, size_t count) {
    const ModelDecomposition *best = results;
    for (const ModelDecomposition *at = results; at < results + count; at++) {
        if (part_of(at, PART_LOSS) < part_of(best, PART_LOSS) || isnan(part_of(best, PART_LOSS))) {
            best = at;
        }
    }
    return best;
}
