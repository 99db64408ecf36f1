/* Views of the training rows that several learners share. */
#include "learn/training.h"

#include <math.h>

Status training_weight(Context *context, const Training *training, double *total) {
    *total = 0;
    for (size_t index = 0; index < training->count; index++) {
        *total += row_weight(training->dataset, training->rows[index]);
    }
    if (*total == 0) {
        return BAD_INPUT(context,
                         "%s: every training row of a split has weight 0; remove the rows "
                         "without weight",
                         training->dataset->source);
    }
    if (!isfinite(*total)) {
        return BAD_INPUT(context, "%s: the weights are too large to add up; scale them down",
                         training->dataset->source);
    }
    return ASSAY_OK;
}

Status training_distinct(Context *context, Arena *arena, const Training *training,
                         WeightedRows *distinct) {
    TRY(training_weight(context, training, &distinct->total));
    NEW_UNSET(arena, distinct->rows, training->count);
    NEW_UNSET(arena, distinct->weights, training->count);
    size_t count = 0;
    for (size_t index = 0; index < training->count; index++) {
        const int32_t row = training->rows[index];
        const double weight = row_weight(training->dataset, row);
        if (count > 0 && distinct->rows[count - 1] == row) {
            distinct->weights[count - 1] += weight;
        } else if (weight > 0) {
            distinct->rows[count] = row;
            distinct->weights[count++] = weight;
        }
    }
    distinct->count = count;
    return ASSAY_OK;
}

double deal_copies(double weight, size_t folds, size_t *turn) {
    if (weight < 2) {
        *turn = *turn + 1 == folds ? 0 : *turn + 1;
        return *turn == 0;
    }
    const double copies = floor(weight);
    const double end = (double)*turn + copies;
    *turn = (size_t)fmod(end, (double)folds);
    return floor(end / (double)folds) / copies;
}

bool rounding_picks_class(const Dataset *dataset, const double *probabilities) {
    static const double NEARLY_ALL = 1 - 1e-9;
    if (dataset->weights == NULL) {
        return false;
    }
    const size_t width = dataset->target.class_count;
    const double greatest = probabilities[most_probable_class(probabilities, width)];
    size_t rivals = 0;
    for (size_t label = 0; label < width; label++) {
        rivals += probabilities[label] >= NEARLY_ALL * greatest;
    }
    return rivals > 1;
}

Status training_by_class(Context *context, const Training *training, ClassRows *grouped) {
    const Dataset *dataset = training->dataset;
    const size_t class_count = dataset->target.class_count;
    double total = 0;
    size_t *ends = NULL;
    int32_t *rows = NULL;
    double *weights = NULL;
    double *shares = NULL;
    TRY(training_weight(context, training, &total));
    NEW(context->arena, ends, class_count + 2);
    NEW_UNSET(context->arena, rows, training->count);
    NEW_UNSET(context->arena, weights, training->count);
    NEW(context->arena, shares, class_count);

    /* A counting sort. Class c is counted at c + 2, so that filling it leaves its end at c + 1. */
    for (size_t index = 0; index < training->count; index++) {
        const int32_t row = training->rows[index];
        ends[dataset->target.classes[row] + 2] += row_weight(dataset, row) > 0;
    }
    for (size_t label = 0; label < class_count; label++) {
        ends[label + 2] += ends[label + 1];
    }
    for (size_t index = 0; index < training->count; index++) {
        const int32_t row = training->rows[index];
        const int32_t label = dataset->target.classes[row];
        const double weight = row_weight(dataset, row);
        if (weight > 0) {
            const size_t place = ends[label + 1]++;
            rows[place] = row;
            weights[place] = weight;
            shares[label] += weight;
        }
    }
    for (size_t label = 0; label < class_count; label++) {
        shares[label] /= total;
    }
    *grouped = (ClassRows){class_count, ends[class_count], ends, rows, weights, shares};
    return ASSAY_OK;
}
