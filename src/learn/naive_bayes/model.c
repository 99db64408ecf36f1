/* Estimating one feature's class-conditional distribution, and applying it. */
#include "learn/naive_bayes/model.h"
#include "base/processor.h"

#include <math.h>
#include <string.h>

/* A class whose variance is below this share of the feature's own is taken to be constant. */
static const double CONSTANT_SHARE = 1e-9;

/* In standard units these keep every square finite, however far out a test value lies. */
static const double MIN_VARIANCE = 1e-60;
static const double FARTHEST_VALUE = 1e100;

/* A level that no training row has exists only if the file declares it. Otherwise its presence in
 * the test rows would change the model. */
static bool level_is_known(const Column *feature, const double *counts, size_t class_count) {
    return feature->declared || counts[most_probable_class(counts, class_count)] > 0;
}

double bayes_count_levels(const Workspace *space, const Column *feature, double *counts) {
    const ClassRows *grouped = &space->grouped;
    const size_t width = grouped->class_count;
    for (size_t label = 0; label < width; label++) {
        double total = 0;
        for (size_t place = grouped->starts[label]; place < grouped->starts[label + 1]; place++) {
            const int32_t code = feature->codes[grouped->rows[place]];
            if (code != MISSING_CODE) {
                counts[(size_t)code * width + label] += grouped->weights[place];
                total += grouped->weights[place];
            }
        }
        space->totals[label] = total;
    }
    double known_levels = 0;
    for (size_t level = 0; level < feature->level_count; level++) {
        known_levels += level_is_known(feature, counts + level * width, width);
    }
    return known_levels;
}

double bayes_log_chance(double count, double total, double levels) {
    return log((count + 1) / (total + levels));
}

Status bayes_learn_nominal(Arena *arena, const Workspace *space, Conditional *conditional) {
    const Column *feature = conditional->feature;
    const size_t width = space->grouped.class_count;
    double *counts = NULL;
    NEW(arena, counts, feature->level_count * width);
    const double known_levels = bayes_count_levels(space, feature, counts);
    for (size_t level = 0; level < feature->level_count; level++) {
        double *cells = counts + level * width;
        if (level_is_known(feature, cells, width)) {
            for (size_t label = 0; label < width; label++) {
                cells[label] = bayes_log_chance(cells[label], space->totals[label], known_levels);
            }
        }
    }
    conditional->log_chances = counts;
    return ASSAY_OK;
}

/* Fills the workspace with the training values in standard units. False if they do not vary. */
static bool standardise(const Workspace *space, size_t skipped, Conditional *conditional) {
    double least = INFINITY;
    double greatest = -INFINITY;
    const double *numbers = conditional->feature->numbers;
    for (size_t index = 0; index < space->training->count; index++) { /* in the column's order */
        const size_t place = space->places[index];
        if (place == NO_PLACE) {
            continue;
        }
        const double value = place == skipped ? (double)NAN : numbers[space->training->rows[index]];
        space->values[place] = value;
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
    }
    const double centre = least / 2 + greatest / 2;
    const double scale = 1 / (greatest / 2 - least / 2);
    if (least >= greatest || !isfinite(scale)) {
        return false;
    }
    for (size_t place = 0; place < space->grouped.count; place++) {
        space->values[place] = (space->values[place] - centre) * scale;
    }
    conditional->centre = centre;
    conditional->scale = scale;
    return true;
}

static Moments normal_of(const double *values, const double *weights, size_t count) {
    Moments normal = {0};
    for (size_t index = 0; index < count; index++) {
        if (!isnan(values[index])) {
            normal.weight += weights[index];
            normal.mean += weights[index] * values[index];
        }
    }
    if (normal.weight == 0) {
        return normal;
    }
    normal.mean /= normal.weight;
    for (size_t index = 0; index < count; index++) {
        const double offset = values[index] - normal.mean;
        normal.variance += isnan(offset) ? 0 : weights[index] * offset * offset;
    }
    normal.variance /= normal.weight;
    return normal;
}

Moments bayes_pool(const Moments *normals, size_t count) {
    Moments all = {0};
    for (size_t label = 0; label < count; label++) {
        all.weight += normals[label].weight;
        all.mean += normals[label].weight * normals[label].mean;
    }
    all.mean /= all.weight;
    for (size_t label = 0; label < count; label++) {
        const double offset = normals[label].mean - all.mean;
        all.variance +=
            normals[label].weight / all.weight * (normals[label].variance + offset * offset);
    }
    return all;
}

/* A constant class would have a spike for a density, which would outvote every other feature. It is
 * given the variance of one more row, drawn from all classes. */
static double usable_variance(Moments normal, Moments all) {
    const bool constant = normal.variance < CONSTANT_SHARE * all.variance;
    return fmax(constant ? all.variance / (normal.weight + 1) : normal.variance, MIN_VARIANCE);
}

void bayes_set_densities(const Workspace *space, const Conditional *conditional) {
    const size_t width = space->grouped.class_count;
    const Moments all = bayes_pool(space->normals, width);
    for (size_t label = 0; label < width; label++) {
        const Moments normal = space->normals[label].weight > 0 ? space->normals[label] : all;
        const double variance = usable_variance(normal, all);
        conditional->means[label] = normal.mean;
        if (variance != space->variances[label]) {
            space->variances[label] = variance;
            conditional->precisions[label] = 1 / (2 * variance);
            conditional->log_deviations[label] = log(variance) / 2;
        }
    }
}

Status bayes_learn_numeric(Arena *arena, const Workspace *space, size_t skipped,
                           Conditional *conditional) {
    const ClassRows *grouped = &space->grouped;
    const size_t width = grouped->class_count;
    if (!standardise(space, skipped, conditional)) {
        return ASSAY_OK;
    }
    NEW(arena, conditional->means, width);
    NEW(arena, conditional->precisions, width);
    NEW(arena, conditional->log_deviations, width);
    for (size_t label = 0; label < width; label++) {
        const size_t start = grouped->starts[label];
        space->normals[label] = normal_of(space->values + start, grouped->weights + start,
                                          grouped->starts[label + 1] - start);
        space->variances[label] = NAN;
    }
    bayes_set_densities(space, conditional);
    return ASSAY_OK;
}

Status bayes_workspace(Context *context, const Training *training, Workspace *space) {
    TRY(training_by_class(context, training, &space->grouped));
    NEW_UNSET(context->arena, space->values, space->grouped.count);
    NEW(context->arena, space->totals, space->grouped.class_count);
    NEW(context->arena, space->variances, space->grouped.class_count);
    NEW(context->arena, space->normals, space->grouped.class_count);
    NEW_UNSET(context->arena, space->places, training->count);
    size_t *seen = NULL;
    NEW(context->arena, seen, space->grouped.class_count);
    space->training = training;
    for (size_t index = 0; index < training->count; index++) {
        const int32_t row = training->rows[index];
        const int32_t label = training->dataset->target.classes[row];
        space->places[index] = row_weight(training->dataset, row) > 0
                                   ? space->grouped.starts[label] + seen[label]++
                                   : NO_PLACE;
    }
    return ASSAY_OK;
}

static void weigh_nominal(const Conditional *conditional, size_t width, const int32_t *rows,
                          size_t count, double *restrict logs) {
    for (size_t index = 0; index < count; index++, logs += width) {
        const int32_t code = conditional->feature->codes[rows[index]];
        if (code != MISSING_CODE) {
            for (size_t label = 0; label < width; label++) {
                logs[label] += conditional->log_chances[(size_t)code * width + label];
            }
        }
    }
}

KERNEL void weigh_value(const Conditional *conditional, size_t width, double number, double sign,
                        double *restrict logs) {
    double value = (number - conditional->centre) * conditional->scale;
    if (isnan(value)) {
        return;
    }
    value = fabs(value) > FARTHEST_VALUE ? copysign(FARTHEST_VALUE, value) : value;
    for (size_t label = 0; label < width; label++) {
        const double offset = value - conditional->means[label];
        logs[label] -= sign * (offset * offset * conditional->precisions[label] +
                               conditional->log_deviations[label]);
    }
}

void bayes_weigh_value(const Conditional *conditional, size_t width, double number, double sign,
                       double *logs) {
    weigh_value(conditional, width, number, sign, logs);
}

KERNEL void weigh_numeric(const Conditional *conditional, size_t width, const int32_t *rows,
                          size_t count, double *restrict logs) {
    for (size_t index = 0; index < count; index++, logs += width) {
        weigh_value(conditional, width, conditional->feature->numbers[rows[index]], 1, logs);
    }
}

WITH_AVX2 static void weigh_numeric_with_avx2(const Conditional *conditional, size_t width,
                                              const int32_t *rows, size_t count,
                                              double *restrict logs) {
    weigh_numeric(conditional, width, rows, count, logs);
}

void bayes_weigh(const Conditional *conditional, size_t width, const int32_t *rows, size_t count,
                 double *logs) {
    if (conditional->feature->type == COLUMN_NOMINAL) {
        weigh_nominal(conditional, width, rows, count, logs);
    } else if (count > 1 && HAS_AVX2()) {
        weigh_numeric_with_avx2(conditional, width, rows, count, logs);
    } else {
        weigh_numeric(conditional, width, rows, count, logs);
    }
}
