/* The same model of a sparse block. A row starts from the log-likelihood of a row of zeros, and
 * each of its entries corrects that. */
#include <math.h>

#include "base/limits.h"
#include "learn/naive_bayes/model.h"

static const Column unnamed = {.type = COLUMN_NUMERIC};

/* The workspace's normals become the column's, in units of its spread. False if it has none. */
static bool standardise(const Workspace *space, const Moments *by_class, Conditional *conditional) {
    const size_t width = space->grouped.class_count;
    const Moments all = bayes_pool(by_class, width);
    if (moments_are_constant(all)) {
        return false;
    }
    const double scale = 1 / sqrt(all.variance);
    for (size_t label = 0; label < width; label++) {
        const Moments own = by_class[label];
        space->normals[label] =
            (Moments){own.weight, own.mean * scale, own.variance * scale * scale};
        space->variances[label] = NAN;
    }
    *conditional = (Conditional){.feature = &unnamed, .scale = scale};
    return true;
}

Status bayes_learn_sparse(Context *context, const Workspace *space, NaiveBayes *bayes) {
    enum { ARRAYS = 3 };
    const SparseBlock *block = bayes->block;
    const ClassRows *grouped = &space->grouped;
    const size_t width = grouped->class_count;
    if (width * block->column_count > MAX_DESIGN_CELLS / ARRAYS) {
        return BAD_INPUT(context,
                         "%s: nb cannot hold %zu columns for each of %zu classes; keep fewer",
                         space->training->dataset->source, block->column_count, width);
    }
    Moments *moments = NULL;
    NEW(context->arena, moments, width * block->column_count);
    NEW_UNSET(context->arena, bayes->by_column, block->column_count);
    NEW(context->arena, bayes->logs_of_zeros, width);
    for (size_t label = 0; label < width; label++) {
        const size_t start = grouped->starts[label];
        sparse_moments(block, grouped->rows + start, grouped->weights + start,
                       grouped->starts[label + 1] - start, width, moments + label);
        TRY(progress_poll(context));
    }
    for (size_t column = 0; column < block->column_count; column++) {
        Conditional *conditional = &bayes->conditionals[bayes->conditional_count];
        bayes->by_column[column] = MISSING_CODE;
        if (standardise(space, moments + column * width, conditional)) {
            NEW_UNSET(context->arena, conditional->means, ARRAYS * width);
            conditional->precisions = conditional->means + width;
            conditional->log_deviations = conditional->precisions + width;
            bayes_set_densities(space, conditional);
            bayes_weigh_value(conditional, width, 0, 1, bayes->logs_of_zeros);
            bayes->by_column[column] = (int32_t)bayes->conditional_count++;
        }
    }
    arena_release(context->arena, moments);
    return ASSAY_OK;
}

void bayes_weigh_sparse(const NaiveBayes *bayes, int32_t row, double *logs) {
    const SparseBlock *block = bayes->block;
    for (size_t label = 0; label < bayes->class_count; label++) {
        logs[label] += bayes->logs_of_zeros[label];
    }
    for (int64_t at = block->starts[row]; at < block->starts[row + 1]; at++) {
        const int32_t index = bayes->by_column[block->columns[at]];
        if (index != MISSING_CODE) {
            const Conditional *conditional = &bayes->conditionals[index];
            bayes_weigh_value(conditional, bayes->class_count, 0, -1, logs);
            bayes_weigh_value(conditional, bayes->class_count, block->values[at], 1, logs);
        }
    }
}
