/* Predicting with an svm. A row's kernel with each support vector serves every pair. */
#include "learn/svm/model.h"

#include "base/parallel.h"
#include "learn/linear/vectors.h"
#include "learn/sparse_design.h"

#include <math.h>

enum { BLOCK_ROWS = 128 };

typedef struct QueryBatch {
    const SvmModel *model;
    const int32_t *rows;
    size_t count;
    double *outputs;
} QueryBatch;

typedef struct Scratch {
    double *pairwise; /* by side and side, as is `system` */
    double *system;
    double *coupled; /* by side, as are the rest */
    size_t *votes;
    double *totals;
} Scratch;

Status svm_model_points(Arena *arena, const SvmModel *model, const int32_t *rows, size_t count,
                        Points *points) {
    *points = (Points){.count = count, .width = model->design.width};
    if (model->design.sparse != NULL) {
        SparseBlock *entries = NULL;
        NEW(arena, entries, 1);
        TRY(sparse_design_encode(arena, &model->design, rows, count, entries));
        points->sparse = entries;
    } else {
        double *values = NULL;
        NEW_UNSET(arena, values, count * model->design.width);
        design_fill(&model->design, rows, count, values);
        points->values = values;
    }
    return points_measure(arena, points);
}

/* Fills decisions[pair * points->count + point] with each machine's output. */
static Status decide(Context *context, const SvmModel *model, const Points *points,
                     double *decisions) {
    const bool is_linear = model->settings.kernel == KERNEL_LINEAR;
    const float **kernel = NULL;
    const float **own = NULL;
    if (!is_linear) {
        TRY(kernel_matrix(context, model->settings.gamma, &model->vectors, points, points->count,
                          &kernel));
        NEW_UNSET(context->arena, own, model->vectors.count);
    }
    for (size_t number = 0; number < model->pair_count; number++, decisions += points->count) {
        const Pair *pair = &model->pairs[number];
        TRY(progress_poll(context));
        for (size_t point = 0; point < points->count; point++) {
            decisions[point] = pair->bias;
            if (points->sparse != NULL) {
                decisions[point] += sparse_dot(points->sparse, point, pair->coefficients);
            } else if (is_linear) {
                decisions[point] +=
                    vector_dot(pair->coefficients, point_at(points, point), points->width);
            }
        }
        if (!is_linear) {
            for (size_t index = 0; index < pair->vector_count; index++) {
                own[index] = kernel[pair->vectors[index]];
            }
            kernel_rows_add(own, pair->coefficients, pair->vector_count, 0, points->count,
                            decisions);
        }
    }
    return ASSAY_OK;
}

/* The side that wins most pairs; of equals, that with the greatest sum of outputs in its favour. */
static size_t elect(const SvmModel *model, const double *decisions, size_t stride,
                    const Scratch *scratch) {
    size_t *votes = scratch->votes;
    double *totals = scratch->totals;
    for (size_t side = 0; side < model->side_count; side++) {
        votes[side] = 0;
        totals[side] = 0;
    }
    for (size_t number = 0; number < model->pair_count; number++) {
        const ptrdiff_t first = model->pairs[number].first - model->sides;
        const ptrdiff_t second = model->pairs[number].second - model->sides;
        const double decision = decisions[number * stride];
        votes[decision >= 0 ? first : second]++;
        totals[first] += decision;
        totals[second] -= decision;
    }
    size_t best = 0;
    for (size_t side = 1; side < model->side_count; side++) {
        if (votes[side] != votes[best] ? votes[side] > votes[best] : totals[side] > totals[best]) {
            best = side;
        }
    }
    return best;
}

/* The class comes from the votes, so that it is the same with or without probabilities. */
static void predict_class(const SvmModel *model, const double *decisions, size_t stride,
                          const Scratch *scratch, double *outputs) {
    const Side *sides = model->sides;
    const size_t count = model->side_count;
    const size_t chosen = (size_t)sides[elect(model, decisions, stride, scratch)].label;
    for (size_t label = 0; label < model->target->class_count; label++) {
        outputs[label] = model->is_calibrated ? 0 : NAN;
    }
    if (!model->is_calibrated) {
        outputs[chosen] = 1;
        return;
    }
    for (size_t number = 0; number < model->pair_count; number++) {
        const Pair *pair = &model->pairs[number];
        scratch->pairwise[(pair->first - sides) * (ptrdiff_t)count + (pair->second - sides)] =
            sigmoid_apply(pair->sigmoid, decisions[number * stride]);
    }
    couple_pairs(scratch->pairwise, count, scratch->system, scratch->coupled);
    for (size_t side = 0; side < count; side++) {
        outputs[sides[side].label] = scratch->coupled[side];
    }
    impose_class(outputs, model->target->class_count, chosen);
}

static void predict_shares(const SvmModel *model, double *outputs) {
    for (size_t label = 0; label < model->target->class_count; label++) {
        outputs[label] = 0;
    }
    for (const Side *side = model->sides; side < model->sides + model->side_count; side++) {
        outputs[side->label] = side->share;
    }
}

static Status predict_block(Context *context, void *shared, size_t block) {
    const QueryBatch *batch = shared;
    const SvmModel *model = batch->model;
    const DesignColumn *scaling = &model->scaling;
    const size_t start = block * BLOCK_ROWS;
    const size_t count = batch->count - start < BLOCK_ROWS ? batch->count - start : BLOCK_ROWS;
    Points points;
    Scratch scratch;
    double *decisions = NULL;
    NEW_UNSET(context->arena, decisions, model->pair_count * count);
    NEW(context->arena, scratch.pairwise, model->side_count * model->side_count);
    NEW(context->arena, scratch.system, model->side_count * model->side_count);
    NEW(context->arena, scratch.coupled, model->side_count);
    NEW(context->arena, scratch.votes, model->side_count);
    NEW(context->arena, scratch.totals, model->side_count);
    TRY(svm_model_points(context->arena, model, batch->rows + start, count, &points));
    TRY(decide(context, model, &points, decisions));
    for (size_t place = 0; place < count; place++) {
        double *outputs = batch->outputs + (start + place) * target_width(model->target);
        TRY(progress_poll(context));
        if (model->has_values) {
            const double offset = model->pair_count > 0 ? decisions[place] / scaling->scale : 0;
            *outputs = (scaling->centre + offset) / scaling->unit;
        } else if (model->pair_count == 0) {
            predict_shares(model, outputs);
        } else {
            predict_class(model, decisions + place, count, &scratch, outputs);
        }
    }
    return ASSAY_OK;
}

Status svm_model_predict(Context *context, const void *fitted, const int32_t *rows, size_t count,
                         double *outputs) {
    return parallel_for(context, (count + BLOCK_ROWS - 1) / BLOCK_ROWS, predict_block,
                        &(QueryBatch){fitted, rows, count, outputs});
}
