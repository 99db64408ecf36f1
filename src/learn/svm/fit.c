/* Training an svm's machines, and calibrating them on inner folds. */
#include "learn/svm/model.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "learn/inner_folds.h"

#include <math.h>

enum { COPIES_OF_MEAN_WEIGHT = 4 };

static const double ROUNDING = 1e-6; /* of one copy */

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
    *merged = (Training){.dataset = dataset, .rows = rows, .seed = training->seed};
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
    if (!model->examples.has_values) {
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
static Status deal_folds(Arena *arena, const Training *training, const SvmModel *model,
                         const int32_t *rows, Example *examples) {
    const size_t count = model->design.count;
    const Side *const end = model->sides + model->side_count;
    int32_t *order = NULL;
    int32_t *shuffled = NULL;
    uint8_t *folds = NULL;
    NEW_UNSET(arena, order, count);
    NEW_UNSET(arena, shuffled, count);
    NEW_UNSET(arena, folds, count);
    for (size_t place = 0; place < count; place++) {
        order[place] = (int32_t)place;
    }
    Random random = random_stream(training->seed, "svm folds", 0);
    for (const Side *side = model->sides; side < end; side++) {
        random_shuffle(&random, order + side->first, side->count);
    }
    for (size_t turn = 0; turn < count; turn++) {
        shuffled[turn] = rows[order[turn]];
    }
    TRY(fold_by_group(arena, training->dataset, shuffled, count, folds));
    for (const Side *side = model->sides; side < end; side++) {
        uint8_t *own = folds + side->first;
        if (!folds_differ(own, side->count)) {
            TRY(fold_by_time(arena, training->dataset, shuffled + side->first, side->count, own));
        }
        const bool is_spread = folds_differ(own, side->count);
        for (size_t turn = side->first; turn < side->first + side->count; turn++) {
            examples[order[turn]].fold = is_spread ? folds[turn] : turn % LEARNER_FOLDS;
        }
    }
    return ASSAY_OK;
}

static bool divides_weights(const Design *design, const double *weights, double unit) {
    bool divides = design->total_weight / unit <= MAX_SVM_ROWS;
    for (size_t place = 0; divides && place < design->count; place++) {
        divides = fabs(remainder(weights[design->rows[place]] / unit, 1)) <= ROUNDING;
    }
    return divides;
}

/* LIBSVM has no row weights, so a row is repeated. This is the weight of one copy. */
static double choose_copy_weight(Context *context, const Design *design, const double *weights) {
    double least = INFINITY;
    for (size_t place = 0; place < design->count; place++) {
        least = fmin(least, weights[design->rows[place]]);
    }
    if (divides_weights(design, weights, least)) {
        return least;
    }
    if (divides_weights(design, weights, 1)) {
        return 1;
    }
    add_note(context, NOTE_ROUNDED_WEIGHTS,
             "svm weighs a row by repeating it, so its weights were rounded, most often to "
             "quarters of their mean. Its results may differ a little from an exact fit's; give "
             "small whole weights to avoid that.");
    return design->total_weight / fmin(COPIES_OF_MEAN_WEIGHT * (double)design->count, MAX_SVM_ROWS);
}

/* It rounds each class's running total, so that light rows keep their share and no class is lost.
 */
static void count_copies(const SvmModel *model, const double *weights, const int32_t *rows,
                         Example *examples) {
    for (const Side *side = model->sides; side < model->sides + model->side_count; side++) {
        double owed = 0;
        for (size_t place = side->first; place < side->first + side->count; place++) {
            owed += weights[rows[place]] / model->examples.copy_weight;
            const double copies = fmax(round(owed), place == side->first);
            examples[place].copies = (size_t)copies;
            owed -= copies;
        }
    }
}

/* The default gamma is 1 over the columns' total variance. */
static Status gather_examples(Context *context, const Training *training, const int32_t *rows,
                              SvmModel *model) {
    const Design *design = &model->design;
    double *points = NULL;
    Example *examples = NULL;
    NEW_UNSET(context->arena, points, design->count * design->width);
    NEW(context->arena, examples, design->count);
    design_fill(design, rows, design->count, points);
    double squares = 0;
    for (size_t place = 0; place < design->count; place++) {
        const double weight = training->dataset->weights[rows[place]];
        const double *point = points + place * design->width;
        examples[place] = (Example){.point = point};
        if (model->examples.has_values) {
            design_fill_column(&model->scaling, &rows[place], 1, 1, &examples[place].target);
        }
        squares += weight * kernel_value(&(SvmSettings){.kernel = KERNEL_LINEAR}, point, point,
                                         design->width);
    }
    if (isnan(model->settings.gamma)) {
        model->settings.gamma = design->total_weight / squares;
    }
    model->examples.copy_weight = choose_copy_weight(context, design, training->dataset->weights);
    model->settings.cost *= model->examples.copy_weight;
    count_copies(model, training->dataset->weights, rows, examples);
    model->examples.items = examples;
    model->examples.count = design->count;
    model->examples.width = design->width;
    return deal_folds(context->arena, training, model, rows, examples);
}

static size_t pair_member(const Pair *pair, size_t index) {
    return index < pair->first->count ? pair->first->first + index
                                      : pair->second->first + index - pair->first->count;
}

typedef struct PairFit {
    const SvmSettings *settings;
    Examples examples;
    Machine *machine;
    double *held_out; /* by example: the output of the machine that did not see its fold */
} PairFit;

/* Task 0 trains on every example, and each of the others without one fold. */
static Status train_machine(Context *context, void *shared, size_t task) {
    const PairFit *fit = shared;
    if (task == 0) {
        return machine_train(context, fit->settings, &fit->examples, fit->machine);
    }
    Examples kept = fit->examples;
    Example *items = NULL;
    Machine machine = {0};
    NEW_UNSET(context->arena, items, kept.count);
    NEW(context->arena, machine.coefficients, kept.count);
    for (size_t index = 0; index < kept.count; index++) {
        items[index] = kept.items[index];
        items[index].copies *= items[index].fold != task - 1;
    }
    kept.items = items;
    TRY(machine_train(context, fit->settings, &kept, &machine));
    for (size_t index = 0; index < kept.count; index++) {
        if (items[index].copies == 0) {
            fit->held_out[index] =
                machine_output(fit->settings, &kept, &machine, items[index].point);
            TRY(progress_poll(context));
        }
    }
    return ASSAY_OK;
}

static void keep_vectors(const SvmModel *model, Pair *pair) {
    for (size_t index = 0; index < pair->first->count + pair->second->count; index++) {
        const double coefficient = pair->machine.coefficients[index];
        const size_t member = pair_member(pair, index);
        if (coefficient != 0) {
            pair->machine.coefficients[pair->vector_count] = coefficient;
            pair->vectors[pair->vector_count++] = member;
        }
        for (size_t column = 0; pair->slopes != NULL && column < model->design.width; column++) {
            pair->slopes[column] += coefficient * model->examples.items[member].point[column];
        }
    }
}

static Status train_pair(Context *context, void *shared, size_t number) {
    const SvmModel *model = shared;
    Pair *pair = &model->pairs[number];
    const bool has_values = model->examples.has_values;
    PairFit fit = {&model->settings, model->examples, &pair->machine, NULL};
    Example *items = NULL;
    fit.examples.count = pair->first->count + pair->second->count;
    NEW_UNSET(context->arena, items, fit.examples.count);
    NEW(context->arena, fit.held_out, fit.examples.count);
    for (size_t index = 0; index < fit.examples.count; index++) {
        items[index] = model->examples.items[pair_member(pair, index)];
        if (!has_values) {
            items[index].target = index < pair->first->count ? 1 : -1;
        }
    }
    fit.examples.items = items;
    TRY(parallel_for(context, has_values ? 1 : 1 + LEARNER_FOLDS, train_machine, &fit));
    if (!has_values) {
        pair->sigmoid = sigmoid_fit(&fit.examples, fit.held_out);
    }
    keep_vectors(model, pair);
    return ASSAY_OK;
}

static Status add_pair(Arena *arena, SvmModel *model, size_t first, size_t second) {
    Pair *pair = &model->pairs[model->pair_count++];
    *pair = (Pair){.first = &model->sides[first], .second = &model->sides[second]};
    NEW(arena, pair->machine.coefficients, pair->first->count + pair->second->count);
    NEW(arena, pair->vectors, pair->first->count + pair->second->count);
    if (model->settings.kernel == KERNEL_LINEAR) {
        NEW(arena, pair->slopes, model->design.width);
    }
    return ASSAY_OK;
}

static Status train_pairs(Context *context, SvmModel *model) {
    const size_t side_count = model->examples.has_values ? 2 : model->side_count;
    NEW(context->arena, model->pairs, side_count * (side_count - 1) / 2);
    NEW(context->arena, model->is_vector, model->examples.count);
    for (size_t first = 0; first < side_count; first++) {
        for (size_t second = first + 1; second < side_count; second++) {
            TRY(add_pair(context->arena, model, first, second));
        }
    }
    TRY(parallel_for(context, model->pair_count, train_pair, model));
    for (const Pair *pair = model->pairs; pair < model->pairs + model->pair_count; pair++) {
        for (size_t index = 0; index < pair->vector_count; index++) {
            model->vector_count += !model->is_vector[pair->vectors[index]];
            model->is_vector[pair->vectors[index]] = true;
        }
    }
    return ASSAY_OK;
}

Status svm_model_fit(Context *context, const Training *training, const void **fitted) {
    const Target *target = &training->dataset->target;
    SvmModel *model = NULL;
    Training merged;
    const int32_t *rows = NULL;
    NEW(context->arena, model, 1);
    *model = (SvmModel){.target = target,
                        .target_name = training->dataset->target_name,
                        .settings = *(const SvmSettings *)training->settings,
                        .examples.has_values = target->kind == TARGET_NUMBERS};
    *fitted = model;
    TRY(merge_copies(context, training, &merged));
    TRY(design_learn(context, &merged, CODE_EVERY_LEVEL, &model->design));
    TRY(form_sides(context, &merged, model, &rows));
    bool varies = model->side_count > 1;
    if (model->examples.has_values) {
        Column *values = NULL;
        NEW(context->arena, values, 1);
        values->numbers = target->values;
        varies = design_standardise(&model->design, values, &model->scaling);
    }
    if (!varies || model->design.width == 0) {
        return ASSAY_OK;
    }
    TRY(gather_examples(context, &merged, rows, model));
    return train_pairs(context, model);
}
