/* Predicting with an svm. A row's kernel with each support vector serves every pair. */
#include "learn/svm/model.h"

#include "base/parallel.h"

#include <string.h>

enum { BLOCK_ROWS = 128 };

typedef struct QueryBatch {
    const SvmModel *model;
    const int32_t *rows;
    size_t count;
    double *outputs;
} QueryBatch;

typedef struct Scratch {
    double *point;
    double *kernels;  /* by example */
    double *pairwise; /* by side and side, as is `system` */
    double *system;
    double *coupled; /* by side */
} Scratch;

static double pair_output(const SvmModel *model, const Pair *pair, const Scratch *scratch) {
    double output = pair->machine.bias;
    if (pair->slopes != NULL) {
        return output +
               kernel_value(&model->settings, pair->slopes, scratch->point, model->design.width);
    }
    for (size_t index = 0; index < pair->vector_count; index++) {
        output += pair->machine.coefficients[index] * scratch->kernels[pair->vectors[index]];
    }
    return output;
}

static void predict_classes(const SvmModel *model, const Scratch *scratch, double *outputs) {
    const Side *sides = model->sides;
    const size_t count = model->side_count;
    for (size_t index = 0; index < model->pair_count; index++) {
        const Pair *pair = &model->pairs[index];
        scratch->pairwise[(pair->first - sides) * (ptrdiff_t)count + (pair->second - sides)] =
            sigmoid_apply(pair->sigmoid, pair_output(model, pair, scratch));
    }
    couple_pairs(scratch->pairwise, count, scratch->system, scratch->coupled);
    memset(outputs, 0, model->target->class_count * sizeof *outputs);
    for (size_t index = 0; index < count; index++) {
        outputs[sides[index].label] =
            model->pair_count > 0 ? scratch->coupled[index] : sides[index].share;
    }
}

static void predict_row(const SvmModel *model, int32_t row, const Scratch *scratch,
                        double *outputs) {
    const Examples *examples = &model->examples;
    design_fill(&model->design, &row, 1, scratch->point);
    for (size_t index = 0; model->settings.kernel == KERNEL_RBF && index < examples->count;
         index++) {
        if (model->is_vector[index]) {
            scratch->kernels[index] = kernel_value(&model->settings, examples->items[index].point,
                                                   scratch->point, examples->width);
        }
    }
    if (!examples->has_values) {
        predict_classes(model, scratch, outputs);
        return;
    }
    const DesignColumn *scaling = &model->scaling;
    const double offset =
        model->pair_count > 0 ? pair_output(model, model->pairs, scratch) / scaling->scale : 0;
    *outputs = (scaling->centre + offset) / scaling->unit;
}

static Status predict_block(Context *context, void *shared, size_t block) {
    const QueryBatch *batch = shared;
    const SvmModel *model = batch->model;
    Scratch scratch;
    NEW(context->arena, scratch.point, model->design.width);
    NEW(context->arena, scratch.kernels, model->examples.count);
    NEW(context->arena, scratch.pairwise, model->side_count * model->side_count);
    NEW(context->arena, scratch.system, model->side_count * model->side_count);
    NEW(context->arena, scratch.coupled, model->side_count);
    for (size_t place = block * BLOCK_ROWS;
         place < (block + 1) * BLOCK_ROWS && place < batch->count; place++) {
        TRY(progress_poll(context));
        predict_row(model, batch->rows[place], &scratch,
                    batch->outputs + place * target_width(model->target));
    }
    return ASSAY_OK;
}

Status svm_model_predict(Context *context, const void *fitted, const int32_t *rows, size_t count,
                         double *outputs) {
    return parallel_for(context, (count + BLOCK_ROWS - 1) / BLOCK_ROWS, predict_block,
                        &(QueryBatch){fitted, rows, count, outputs});
}
