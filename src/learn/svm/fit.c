/* Training an svm's machines, and calibrating them on inner folds. */
#include "base/order.h"
#include "learn/svm/model.h"

#include "base/parallel.h"
#include "learn/inner_folds.h"
#include "learn/sparse_design.h"
#include "learn/svm/machine.h"

#include <math.h>
#include <string.h>

static const double ON_MARGIN = 0.01; /* the linear solvers' outputs are no surer than this */

/* The distinct training rows that have weight, side by side. */
typedef struct SvmFit {
    SvmModel *model;
    const Dataset *dataset;
    const int32_t *rows;
    Points points;
    uint8_t *folds; /* of the inner cross-validation */
} SvmFit;

/* A repeated row becomes one row with more weight, so that its copies share an inner fold. */
static Status merge_copies(Context *context, const Training *training, Training *merged) {
    Dataset *dataset = NULL;
    double *weights = NULL;
    int32_t *rows = NULL;
    NEW(context->arena, dataset, 1);
    NEW(context->arena, weights, training->dataset->row_count);
    NEW(context->arena, rows, training->count);
    *dataset = *training->dataset;
    dataset->weights = weights;
    *merged = (Training){
        .dataset = dataset, .rows = rows, .sparse = training->sparse, .seed = training->seed};
    for (size_t index = 0; index < training->count; index++) {
        const int32_t row = training->rows[index];
        if (index == 0 || row != training->rows[index - 1]) {
            rows[merged->count++] = row;
        }
        weights[row] += row_weight(training->dataset, row);
    }
    return ASSAY_OK;
}

/* Gives the rows that have weight, side by side. */
static Status form_sides(Context *context, const Training *training, SvmModel *model,
                         const int32_t **rows) {
    const size_t bounds[] = {0, model->design.count};
    const double whole = 1;
    ClassRows classes = {1, model->design.count, bounds, model->design.rows, NULL, &whole};
    if (!model->has_values) {
        TRY(training_by_class(context, training, &classes));
    }
    NEW(context->arena, model->sides, classes.class_count + 1);
    for (size_t label = 0; label < classes.class_count; label++) {
        const size_t count = classes.starts[label + 1] - classes.starts[label];
        if (count > 0) {
            model->sides[model->side_count++] =
                (Side){(int32_t)label, classes.starts[label], count, classes.shares[label]};
        }
    }
    *rows = classes.rows;
    return ASSAY_OK;
}

/* Each class is dealt by group, or else by time, or else row by row: the first that spreads it over
 * several folds. A class in one fold would be judged only by a machine that had never seen it. */
static Status deal_folds(Arena *arena, const Training *training, SvmFit *fit) {
    const SvmModel *model = fit->model;
    const size_t count = model->design.count;
    const Side *const end = model->sides + model->side_count;
    int32_t *order = NULL;
    int32_t *shuffled = NULL;
    uint8_t *folds = NULL;
    NEW_UNSET(arena, order, count);
    NEW_UNSET(arena, shuffled, count);
    NEW_UNSET(arena, folds, count);
    NEW_UNSET(arena, fit->folds, count);
    order_ascending(order, count);
    Random random = random_stream(training->seed, "svm folds", 0);
    for (const Side *side = model->sides; side < end; side++) {
        random_shuffle(&random, order + side->first, side->count);
    }
    for (size_t turn = 0; turn < count; turn++) {
        shuffled[turn] = fit->rows[order[turn]];
    }
    TRY(fold_by_group(arena, training->dataset, shuffled, count, folds));
    for (const Side *side = model->sides; side < end; side++) {
        uint8_t *own = folds + side->first;
        if (!folds_differ(own, side->count)) {
            TRY(fold_by_time(arena, training->dataset, shuffled + side->first, side->count, own));
        }
        const bool is_spread = folds_differ(own, side->count);
        for (size_t turn = side->first; turn < side->first + side->count; turn++) {
            fit->folds[order[turn]] = is_spread ? folds[turn] : (uint8_t)(turn % LEARNER_FOLDS);
        }
    }
    return ASSAY_OK;
}

/* The default gamma is 1 over the columns' total variance. */
static double default_gamma(const SvmFit *fit) {
    double squares = 0;
    for (size_t place = 0; place < fit->points.count; place++) {
        squares += fit->dataset->weights[fit->rows[place]] * fit->points.squares[place];
    }
    return fit->model->design.total_weight / squares;
}

/* `members` gets the pair's examples, by their places among all. */
static Status pose_pair(Arena *arena, const SvmFit *fit, const Pair *pair, int32_t **members,
                        SvmProblem *problem) {
    const SvmModel *model = fit->model;
    const size_t count = pair->first->count + pair->second->count;
    double *targets = NULL;
    double *weights = NULL;
    NEW_UNSET(arena, *members, count);
    NEW_UNSET(arena, targets, count);
    NEW_UNSET(arena, weights, count);
    for (size_t index = 0; index < count; index++) {
        const bool is_first = index < pair->first->count;
        const size_t place = is_first ? pair->first->first + index
                                      : pair->second->first + index - pair->first->count;
        (*members)[index] = (int32_t)place;
        targets[index] = is_first ? 1 : -1;
        weights[index] = fit->dataset->weights[fit->rows[place]];
    }
    if (model->has_values) {
        design_fill_column(&model->scaling, fit->rows, count, 1, targets);
    }
    *problem = (SvmProblem){.points = fit->points,
                            .targets = targets,
                            .weights = weights,
                            .cost = model->settings.cost,
                            .epsilon = model->has_values ? model->settings.epsilon : 0,
                            .has_values = model->has_values};
    return count == fit->points.count
               ? ASSAY_OK
               : points_select(arena, &fit->points, *members, count, &problem->points);
}

/* Fits the sigmoid to each example's output from a machine that did not see its fold. */
static Status calibrate(Context *context, const SvmFit *fit, const int32_t *members,
                        const SvmProblem *problem, KernelCache *cache, Sigmoid *sigmoid) {
    const size_t count = problem->points.count;
    SvmProblem rest = *problem;
    double *weights = NULL;
    double *held_out = NULL;
    NEW_UNSET(context->arena, weights, count);
    NEW(context->arena, held_out, count);
    rest.weights = weights;
    for (size_t fold = 0; fold < LEARNER_FOLDS; fold++) {
        for (size_t index = 0; index < count; index++) {
            weights[index] = fit->folds[members[index]] == fold ? 0 : problem->weights[index];
        }
        Solution solution;
        TRY(machine_train(context, &rest, cache, &solution));
        for (size_t index = 0; index < count; index++) {
            held_out[index] = weights[index] == 0 ? solution.outputs[index] : held_out[index];
        }
    }
    *sigmoid = sigmoid_fit(problem, held_out);
    return ASSAY_OK;
}

/* On the margin or past it, as a support vector is. */
static bool reaches_margin(const SvmProblem *problem, size_t index, double output) {
    const double target = problem->targets[index];
    return (problem->has_values ? fabs(target - output) - problem->epsilon : 1 - target * output) >=
           -ON_MARGIN;
}

static Status train_pair(Context *context, void *shared, size_t number) {
    const SvmFit *fit = shared;
    const SvmModel *model = fit->model;
    Pair *pair = &model->pairs[number];
    int32_t *members = NULL;
    SvmProblem problem;
    KernelCache *cache = NULL;
    Solution solution;
    TRY(pose_pair(context->arena, fit, pair, &members, &problem));
    if (model->settings.kernel == KERNEL_RBF) {
        NEW(context->arena, cache, 1);
        TRY(kernel_cache_open(context, model->settings.gamma, &problem.points, WORKING_SET, cache));
    }
    TRY(machine_train(context, &problem, cache, &solution));
    pair->bias = solution.bias;
    if (cache == NULL) {
        memcpy(pair->coefficients, solution.coefficients, fit->points.width * sizeof(double));
    }
    for (size_t index = 0; index < problem.points.count; index++) {
        if (cache != NULL && solution.coefficients[index] != 0) {
            pair->coefficients[pair->vector_count] = solution.coefficients[index];
            pair->vectors[pair->vector_count++] = members[index];
        } else if (cache == NULL && reaches_margin(&problem, index, solution.outputs[index])) {
            pair->vectors[pair->vector_count++] = members[index];
        }
    }
    return model->is_calibrated ? calibrate(context, fit, members, &problem, cache, &pair->sigmoid)
                                : ASSAY_OK;
}

static Status add_pair(Arena *arena, SvmModel *model, size_t first, size_t second) {
    Pair *pair = &model->pairs[model->pair_count++];
    *pair = (Pair){.first = &model->sides[first], .second = &model->sides[second]};
    const size_t count = pair->first->count + pair->second->count;
    NEW_UNSET(arena, pair->vectors, count);
    NEW_UNSET(arena, pair->coefficients,
              model->settings.kernel == KERNEL_LINEAR ? model->design.width : count);
    return ASSAY_OK;
}

/* Lists each support vector once, and has the pairs refer to that list. */
static Status gather_vectors(Arena *arena, const SvmFit *fit) {
    SvmModel *model = fit->model;
    int32_t *vectors = NULL;
    int32_t *numbers = NULL; /* by example: 1 more than its place in the list, or 0 */
    int32_t count = 0;
    NEW_UNSET(arena, vectors, fit->points.count);
    NEW(arena, numbers, fit->points.count);
    for (const Pair *pair = model->pairs; pair < model->pairs + model->pair_count; pair++) {
        for (int32_t *vector = pair->vectors; vector < pair->vectors + pair->vector_count;
             vector++) {
            if (numbers[*vector] == 0) {
                vectors[count] = *vector;
                numbers[*vector] = ++count;
            }
            *vector = numbers[*vector] - 1;
        }
    }
    model->vectors.count = (size_t)count;
    return model->settings.kernel == KERNEL_LINEAR
               ? ASSAY_OK
               : points_select(arena, &fit->points, vectors, (size_t)count, &model->vectors);
}

static Status train_pairs(Context *context, SvmFit *fit) {
    SvmModel *model = fit->model;
    const size_t side_count = model->has_values ? 2 : model->side_count;
    NEW(context->arena, model->pairs, side_count * (side_count - 1) / 2);
    for (size_t first = 0; first < side_count; first++) {
        for (size_t second = first + 1; second < side_count; second++) {
            TRY(add_pair(context->arena, model, first, second));
        }
    }
    TRY(parallel_for(context, model->pair_count, train_pair, fit));
    return gather_vectors(context->arena, fit);
}

Status svm_model_fit(Context *context, const Training *training, const void **fitted) {
    const Target *target = &training->dataset->target;
    SvmModel *model = NULL;
    Training merged;
    NEW(context->arena, model, 1);
    *model = (SvmModel){.target = target,
                        .target_name = training->dataset->target_name,
                        .settings = *(const SvmSettings *)training->settings,
                        .has_values = target->kind == TARGET_NUMBERS};
    model->is_calibrated = !model->has_values && !training->classes_suffice;
    *fitted = model;
    TRY(merge_copies(context, training, &merged));
    TRY(design_learn_sparsely(context, &merged, CODE_EVERY_LEVEL, &model->design));
    SvmFit fit = {.model = model, .dataset = merged.dataset};
    TRY(form_sides(context, &merged, model, &fit.rows));
    bool varies = model->side_count > 1;
    if (model->has_values) {
        Column *values = NULL;
        NEW(context->arena, values, 1);
        values->numbers = target->values;
        varies = design_standardise(&model->design, values, &model->scaling);
    }
    if (!varies || model->design.width == 0) {
        return ASSAY_OK;
    }
    TRY(svm_model_points(context->arena, model, fit.rows, model->design.count, &fit.points));
    if (isnan(model->settings.gamma)) {
        model->settings.gamma = default_gamma(&fit);
    }
    TRY(model->is_calibrated ? deal_folds(context->arena, &merged, &fit) : ASSAY_OK);
    return train_pairs(context, &fit);
}
