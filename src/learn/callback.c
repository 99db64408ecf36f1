/* A caller's own learner. It trains and predicts in one call, so `fit` only keeps the training rows
 * and each `predict` is one trial. */
#include "assay/learner.h"
#include "data/predictions.h"
#include "data/sparse.h"
#include "learn/learner.h"

#include <math.h>
#include <stdatomic.h>

/* Loose enough for probabilities that were computed in single precision. */
static const double TOTAL_TOLERANCE = 1e-4;

typedef struct Callback {
    Learner learner;
    assay_learner_callback function;
    void *user;
    const char *identity; /* in quotes, so that even an empty one differs from a built-in learner */
    const char *parameter;
    const char *value;
} Callback;

/* Never parsed: it is how a store tells that the learner of one name has changed. */
static const Parameter definition[] = {{PARAMETER(TEXT, "identity", Callback, identity)}, {0}};

typedef struct PendingTrial {
    const Callback *callback;
    const Dataset *dataset;
    assay_trial trial; /* but for its test rows */
} PendingTrial;

/* What lies behind the trial that a callback is given. */
typedef struct OpenTrial {
    assay_trial trial;
    const Callback *callback;
    atomic_bool *was_setting_read;
} OpenTrial;

const char *assay_trial_setting(const assay_trial *trial, const char *name) {
    const OpenTrial *open = (const OpenTrial *)trial;
    if (open == NULL || name == NULL || open->callback->parameter == NULL ||
        !text_equal(open->callback->parameter, name)) {
        return NULL;
    }
    atomic_store(open->was_setting_read, true);
    return open->callback->value;
}

static Status codes_as_numbers(Arena *arena, const int32_t *codes, size_t count,
                               const double **numbers) {
    double *converted = NULL;
    NEW_UNSET(arena, converted, count);
    for (size_t row = 0; row < count; row++) {
        converted[row] = codes[row] == MISSING_CODE ? (double)NAN : (double)codes[row];
    }
    *numbers = converted;
    return ASSAY_OK;
}

static Status describe_source(Arena *arena, const Dataset *dataset, assay_trial *trial) {
    int32_t *rows = NULL;
    NEW_UNSET(arena, rows, dataset->row_count);
    for (size_t row = 0; row < dataset->row_count; row++) {
        rows[row] = dataset_source_row(dataset, (int32_t)row);
    }
    trial->source = dataset->source;
    trial->target_name = dataset->target_name;
    trial->row_count = dataset->row_count;
    trial->held_out_count = dataset->held_out_count;
    trial->source_rows = rows;
    trial->groups = dataset->groups == NULL ? NULL : dataset->groups->codes;
    trial->times = dataset->times;
    if (dataset->is_in_time_order) {
        TRY(codes_as_numbers(arena, rows, dataset->row_count, &trial->times));
    }
    trial->spare_count = dataset->spare_columns.count;
    trial->spare_names = dataset->spare_columns.items;
    return ASSAY_OK;
}

static Status describe_features(Arena *arena, const Dataset *dataset, assay_trial *trial) {
    const char **names = NULL;
    const double **features = NULL;
    size_t *level_counts = NULL;
    const char *const **level_names = NULL;
    NEW(arena, names, dataset->feature_count);
    NEW(arena, features, dataset->feature_count);
    NEW(arena, level_counts, dataset->feature_count);
    NEW(arena, level_names, dataset->feature_count);
    for (size_t index = 0; index < dataset->feature_count; index++) {
        const Column *feature = &dataset->features[index];
        names[index] = feature->name;
        features[index] = feature->numbers;
        if (feature->type == COLUMN_NOMINAL) {
            level_counts[index] = feature->level_count;
            level_names[index] = feature->levels;
            TRY(codes_as_numbers(arena, feature->codes, dataset->row_count, &features[index]));
        }
    }
    trial->feature_names = names;
    trial->features = features;
    trial->level_counts = level_counts;
    trial->level_names = level_names;
    return ASSAY_OK;
}

/* Prepares the fields that all of a data set's trials share. */
static Status prepare(Context *context, const Dataset *dataset, const void *settings,
                      const void **prepared) {
    const Callback *callback = settings;
    const SparseBlock *block = learner_sparse(&callback->learner, settings, dataset);
    assay_trial *trial = NULL;
    assay_sparse *sparse = NULL;
    NEW(context->arena, trial, 1);
    if (block != NULL) {
        NEW(context->arena, sparse, 1);
        *sparse = (assay_sparse){block->column_count, block->starts, block->columns, block->values};
    }
    *trial = (assay_trial){.dataset = dataset->name,
                           .feature_count = dataset->feature_count,
                           .class_count = dataset->target.class_count,
                           .class_names = dataset->target.class_names,
                           .sparse = sparse};
    *prepared = trial;
    TRY(block != NULL ? ASSAY_OK : describe_features(context->arena, dataset, trial));
    return describe_source(context->arena, dataset, trial);
}

static Status fit(Context *context, const Training *training, const void **model) {
    const Dataset *dataset = training->dataset;
    const Target *target = &dataset->target;
    PendingTrial *pending = NULL;
    double *targets = NULL;
    double *weights = NULL;
    NEW(context->arena, pending, 1);
    NEW_UNSET(context->arena, targets, training->count);
    if (dataset->weights != NULL) {
        NEW_UNSET(context->arena, weights, training->count);
    }
    for (size_t index = 0; index < training->count; index++) {
        const int32_t row = training->rows[index];
        targets[index] = target_scalar(target, (size_t)row);
        if (weights != NULL) {
            weights[index] = dataset->weights[row];
        }
    }
    *pending =
        (PendingTrial){training->settings, dataset, *(const assay_trial *)training->prepared};
    pending->trial.classes_suffice = training->classes_suffice;
    pending->trial.seed = training->seed;
    pending->trial.training_count = training->count;
    pending->trial.training_rows = training->rows;
    pending->trial.training_targets = targets;
    pending->trial.training_weights = weights;
    *model = pending;
    return ASSAY_OK;
}

static bool are_unset(const double *outputs, size_t count) {
    for (size_t label = 0; label < count; label++) {
        if (!isnan(outputs[label])) {
            return false;
        }
    }
    return true;
}

/* What is wrong with one row's outputs, or NULL. Probabilities are made to sum to 1. */
static const char *settle_outputs(const Target *target, int32_t chosen, double margin,
                                  double *outputs) {
    if (target->kind == TARGET_NUMBERS) {
        return isfinite(outputs[0]) ? NULL : "no finite prediction";
    }
    if (chosen < MISSING_CODE || chosen >= (int32_t)target->class_count) {
        return "a class that does not exist";
    }
    if (chosen != MISSING_CODE && are_unset(outputs, target->class_count)) {
        const bool has_margin = target->class_count == 2 && !isnan(margin);
        outputs[chosen] = has_margin ? margin_as_output(chosen == 1 ? margin : -margin) : 1;
        return isinf(margin) ? "an infinite margin" : NULL;
    }
    double total = 0;
    for (size_t label = 0; label < target->class_count; label++) {
        if (!isfinite(outputs[label]) || outputs[label] < 0) {
            return "a probability that is missing, infinite or negative";
        }
        total += outputs[label];
    }
    if (fabs(total - 1) > TOTAL_TOLERANCE) {
        return "probabilities that do not sum to 1";
    }
    for (size_t label = 0; label < target->class_count; label++) {
        outputs[label] = fabs(outputs[label]) / total; /* -0 would read as overruled */
    }
    if (chosen != MISSING_CODE) {
        impose_class(outputs, target->class_count, (size_t)chosen);
    }
    return NULL;
}

static Status call(Context *context, const PendingTrial *pending, const assay_trial *trial,
                   double *outputs) {
    const Callback *callback = pending->callback;
    assay_error cause = {0};
    atomic_bool was_setting_read = false;
    const OpenTrial open = {*trial, callback, &was_setting_read};
    const Status status = callback->function(callback->user, &open.trial, outputs, &cause);
    if (status == ASSAY_OK && callback->parameter != NULL && !atomic_load(&was_setting_read)) {
        return BAD_USAGE(context,
                         "the learner '%s' never asked for '%s', so ⟦--over⟧ would change nothing; "
                         "vary another parameter, or read this one with assay_trial_setting",
                         callback->learner.entry.name, callback->parameter);
    }
    if (status == ASSAY_OK || status == ASSAY_CANCELLED || status == ASSAY_OUT_OF_MEMORY) {
        return status;
    }
    cause.message[sizeof cause.message - 1] = '\0';
    return FAIL(context, ASSAY_LEARNER_FAILED, "%s: the learner '%s' failed: %s",
                pending->dataset->source, callback->learner.entry.name,
                cause.message[0] == '\0' ? "it gave no cause" : cause.message);
}

static Status predict(Context *context, const void *model, const int32_t *rows, size_t count,
                      double *outputs) {
    const PendingTrial *pending = model;
    const Dataset *dataset = pending->dataset;
    const size_t width = target_width(&dataset->target);
    assay_trial trial = pending->trial;
    trial.test_count = count;
    trial.test_rows = rows;
    for (size_t index = 0; index < count * width; index++) {
        outputs[index] = NAN; /* so that one left unset is caught */
    }
    NEW_UNSET(context->arena, trial.predicted_classes, count);
    NEW_UNSET(context->arena, trial.margins, count);
    for (size_t index = 0; index < count; index++) {
        trial.predicted_classes[index] = MISSING_CODE;
        trial.margins[index] = NAN;
    }
    TRY(call(context, pending, &trial, outputs));
    for (size_t index = 0; index < count; index++) {
        const char *fault = settle_outputs(&dataset->target, trial.predicted_classes[index],
                                           trial.margins[index], outputs + index * width);
        if (fault != NULL) {
            return FAIL(context, ASSAY_LEARNER_FAILED,
                        "%s: the learner '%s' gave %s for row %d, counted from 0", dataset->source,
                        pending->callback->learner.entry.name, fault, (int)rows[index]);
        }
    }
    return ASSAY_OK;
}

Status learner_from_callback(Arena *arena, const char *name, const char *identity, unsigned traits,
                             assay_learner_callback callback, void *user, Spec *learner) {
    Callback *wrapped = NULL;
    const char *copy = arena_copy(arena, name);
    TRY(allocated(copy));
    NEW(arena, wrapped, 1);
    wrapped->learner =
        (Learner){.entry = {copy, "the caller's own learner", definition, sizeof(Callback)},
                  .traits = LEARNS_CLASSES | LEARNS_VALUES | IS_USERS_OWN | traits,
                  .prepare = prepare,
                  .prepare_sparse = prepare,
                  .fit = fit,
                  .predict = predict};
    wrapped->function = callback;
    wrapped->user = user;
    TRY(allocated(wrapped->identity = arena_format(arena, "'%s'", identity)));
    *learner = (Spec){.text = copy, .entry = &wrapped->learner.entry, .settings = wrapped};
    return ASSAY_OK;
}

bool learner_is_callback(const Spec *learner) {
    return learner_of(learner)->fit == fit;
}

Status callback_with(Arena *arena, const Spec *learner, const char *parameter, const char *value,
                     Spec *changed) {
    const Callback *plain = learner->settings;
    Callback *varied = NULL;
    NEW(arena, varied, 1);
    *varied = *plain;
    varied->parameter = parameter;
    varied->value = value;
    *changed = (Spec){.text = arena_format(arena, "%s:%s=%s", learner->text, parameter, value),
                      .entry = learner->entry,
                      .settings = varied};
    return allocated(changed->text);
}
