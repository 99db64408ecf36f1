/* Leaving one row out of naive Bayes by taking it from its class's sums, a feature at a time. */
#include "learn/naive_bayes/model.h"

#include "learn/softmax.h"

#include <math.h>

/* A sum that loses all but this share of itself has too few digits left. */
static const double MIN_SHARE_LEFT = 1e-4;

enum { PLACES_PER_POLL = 256 };

typedef struct Omissions {
    Workspace space;
    Workspace spare; /* for learning a feature again */
    const Training *training;
    size_t width;
    double *outputs;
} Omissions;

static size_t class_at(const Omissions *omissions, size_t index) {
    return (size_t)omissions->training->dataset->target.classes[omissions->training->rows[index]];
}

static void weigh_row(const Omissions *omissions, const Conditional *conditional, size_t index) {
    bayes_weigh(conditional, omissions->width, &omissions->training->rows[index], 1,
                omissions->outputs + index * omissions->width);
}

/* Starts the rows' outputs with the logs of the priors. */
static Status start_rows(Context *context, const Omissions *omissions, bool *is_done) {
    const ClassRows *grouped = &omissions->space.grouped;
    const Training *training = omissions->training;
    double *class_weights = NULL;
    double total = 0;
    NEW(context->arena, class_weights, omissions->width);
    for (size_t index = 0; index < training->count; index++) {
        const double weight = row_weight(training->dataset, training->rows[index]);
        const size_t own = class_at(omissions, index);
        class_weights[own] += weight;
        total += weight;
    }
    for (size_t index = 0; index < training->count; index++) {
        const double weight = row_weight(training->dataset, training->rows[index]);
        const size_t own = class_at(omissions, index);
        const double whole =
            grouped->starts[own + 1] - grouped->starts[own] == 1 ? total : class_weights[own];
        /* A count that loses a very heavy row may have no more left than Laplace's 1. */
        is_done[index] = whole - weight >= MIN_SHARE_LEFT * whole &&
                         weight * MIN_SHARE_LEFT * MIN_SHARE_LEFT < 1;
        for (size_t label = 0; label < omissions->width; label++) {
            omissions->outputs[index * omissions->width + label] =
                log((class_weights[label] - (label == own ? weight : 0)) / (total - weight));
        }
        TRY(index % PLACES_PER_POLL == 0 ? progress_poll(context) : ASSAY_OK);
    }
    return ASSAY_OK;
}

static Status omit_from_nominal(Context *context, const Omissions *omissions,
                                const Column *feature) {
    const Workspace *space = &omissions->space;
    const Training *training = omissions->training;
    Conditional conditional = {.feature = feature};
    double *counts = NULL;
    size_t *holders = NULL; /* by level: its rows that have weight */
    NEW(context->arena, counts, feature->level_count * omissions->width);
    NEW(context->arena, holders, feature->level_count);
    TRY(bayes_learn_nominal(context->arena, space, &conditional));
    const double levels = bayes_count_levels(space, feature, counts);
    for (size_t place = 0; place < space->grouped.count; place++) {
        const int32_t code = feature->codes[space->grouped.rows[place]];
        if (code != MISSING_CODE) {
            holders[code]++;
        }
    }
    for (size_t index = 0; index < training->count; index++) {
        const int32_t code = feature->codes[training->rows[index]];
        const double weight = row_weight(training->dataset, training->rows[index]);
        if (code == MISSING_CODE ||
            (!feature->declared && holders[code] <= (weight > 0 ? 1U : 0U))) {
            continue;
        }
        const size_t own = class_at(omissions, index);
        const size_t cell = (size_t)code * omissions->width + own;
        const double kept = conditional.log_chances[cell];
        conditional.log_chances[cell] =
            bayes_log_chance(counts[cell] - weight, space->totals[own] - weight, levels);
        weigh_row(omissions, &conditional, index);
        conditional.log_chances[cell] = kept;
    }
    return ASSAY_OK;
}

/* Welford's update, run backwards. False if too little is left to trust. */
static bool take_away(Moments *normal, double value, double weight) {
    const double left = normal->weight - weight;
    if (left < MIN_SHARE_LEFT * normal->weight) {
        return false;
    }
    const double offset = value - normal->mean;
    const double variance = normal->variance - weight / left * offset * offset;
    if (variance < MIN_SHARE_LEFT * normal->variance) {
        return false;
    }
    *normal =
        (Moments){left, normal->mean - weight / left * offset, variance * (normal->weight / left)};
    return true;
}

/* Few rows of a class can hold nearly all its weight or spread, so in all this costs no more than
 * predicting does. */
static Status learn_without(Arena *arena, const Omissions *omissions, const Column *feature,
                            size_t index) {
    const ArenaMark mark = arena_mark(arena);
    Conditional conditional = {.feature = feature};
    TRY(bayes_learn_numeric(arena, &omissions->spare, omissions->space.places[index],
                            &conditional));
    if (conditional.means != NULL) {
        weigh_row(omissions, &conditional, index);
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

static Status omit_from_numeric(Context *context, const Omissions *omissions,
                                const Column *feature) {
    const Workspace *space = &omissions->space;
    Conditional conditional = {.feature = feature};
    TRY(bayes_learn_numeric(context->arena, space, NO_PLACE, &conditional));
    for (size_t index = 0; conditional.means != NULL && index < omissions->training->count;
         index++) {
        TRY(index % PLACES_PER_POLL == 0 ? progress_poll(context) : ASSAY_OK);
        if (isnan(feature->numbers[omissions->training->rows[index]])) {
            continue;
        }
        const size_t place = omissions->space.places[index];
        Moments *normal = &space->normals[class_at(omissions, index)];
        const Moments kept = *normal;
        if (place == NO_PLACE ||
            take_away(normal, space->values[place], space->grouped.weights[place])) {
            bayes_set_densities(space, &conditional);
            weigh_row(omissions, &conditional, index);
            *normal = kept;
        } else {
            TRY(learn_without(context->arena, omissions, feature, index));
        }
    }
    return ASSAY_OK;
}

Status bayes_leave_one_out(Context *context, const Training *training, double *outputs,
                           bool *is_done) {
    const Dataset *dataset = training->dataset;
    const size_t width = dataset->target.class_count;
    Omissions omissions = {.training = training, .width = width, .outputs = outputs};
    TRY(bayes_workspace(context, training, &omissions.space));
    TRY(bayes_workspace(context, training, &omissions.spare));
    TRY(start_rows(context, &omissions, is_done));
    for (size_t index = 0; index < dataset->feature_count; index++) {
        const Column *feature = &dataset->features[index];
        const ArenaMark mark = arena_mark(context->arena);
        TRY(progress_poll(context));
        TRY(feature->type == COLUMN_NOMINAL ? omit_from_nominal(context, &omissions, feature)
                                            : omit_from_numeric(context, &omissions, feature));
        arena_rewind(context->arena, mark);
    }
    for (size_t index = 0; index < training->count; index++) {
        softmax(outputs + index * width, width);
        is_done[index] = is_done[index] && !rounding_picks_class(dataset, outputs + index * width);
    }
    return ASSAY_OK;
}
