/* The public calls for a comparison that may stop early. */
#include "assay/monitor.h"

#include "api/arguments.h"
#include "base/number.h"
#include "base/text.h"
#include "infer/sequential.h"
#include <math.h>
#include <string.h>

_Static_assert((int)ASSAY_UNDECIDED == (int)UNDECIDED && (int)ASSAY_EQUIVALENT == (int)EQUIVALENT,
               "one meaning");

/* A saved state is these, each model's sum, and the masses. */
enum { STATE_VERSION, STATE_COUNT, STATE_DECISION, STATE_STOPPED_AT, STATE_HEAD };
enum { VERSION = 1 };

struct assay_monitor {
    Arena arena;
    const char **models;
    SequentialTest test;
    int decision;
    size_t stopped_at;
};

static Status check_settings(Context *context, const char *const *models,
                             const SequentialTest *test) {
    if (test->model_count < 2 || test->model_count > MAX_SEQUENTIAL_MODELS) {
        return BAD_USAGE(context, "a monitor compares from 2 to %d models", MAX_SEQUENTIAL_MODELS);
    }
    for (size_t model = 0; model < test->model_count; model++) {
        bool is_taken = models[model] == NULL || text_equal(models[model], "equivalent");
        for (size_t earlier = 0; earlier < model && !is_taken; earlier++) {
            is_taken = text_equal(models[earlier], models[model]);
        }
        if (is_taken) {
            return BAD_USAGE(context,
                             "each model needs a name of its own, other than 'equivalent'");
        }
    }
    const double range = test->scale.maximum - test->scale.minimum;
    if (!(range > 0 && isfinite(range))) {
        return BAD_USAGE(context, "⟦--min⟧ must be less than ⟦--max⟧, and both finite");
    }
    if (!(test->tolerance >= 0 && test->tolerance < range)) {
        return BAD_USAGE(context, "⟦--tolerance⟧ is in the scores' unit, from 0 to under %s",
                         number_exact(range).text);
    }
    return test->level >= 0.5 ? ASSAY_OK
                              : BAD_USAGE(context, "⟦--level⟧ is the confidence, such as 0.95");
}

static Status open_monitor(Context *context, const char *const *models, SequentialTest test,
                           assay_monitor **made) {
    TRY(check_settings(context, models, &test));
    Arena arena = {0};
    assay_monitor *monitor = arena_allocate(&arena, 1, sizeof *monitor);
    TRY(allocated(monitor));
    *monitor = (assay_monitor){.arena = arena, .test = test, .decision = UNDECIDED};
    *made = monitor;
    NEW(&monitor->arena, monitor->models, test.model_count);
    for (size_t model = 0; model < test.model_count; model++) {
        TRY(allocated(monitor->models[model] = arena_copy(&monitor->arena, models[model])));
    }
    return sequential_open(&monitor->arena, &monitor->test);
}

assay_status assay_monitor_new(const char *const *models, size_t count, double minimum,
                               double maximum, int lower_is_better, double tolerance, double level,
                               assay_monitor **monitor, assay_error *error) {
    if (monitor != NULL) {
        *monitor = NULL;
    }
    if (models == NULL || monitor == NULL) {
        return refuse_null(__func__, error);
    }
    const SequentialTest test = {
        .model_count = count,
        .scale = {.lower_is_better = lower_is_better != 0, .minimum = minimum, .maximum = maximum},
        .tolerance = tolerance,
        .level = level};
    Call call;
    TRY(call_open_at_level(&call, level, error));
    const Status status = call_close(&call, open_monitor(&call.context, models, test, monitor));
    if (status != ASSAY_OK) {
        assay_monitor_free(*monitor);
        *monitor = NULL;
    }
    return status;
}

assay_status assay_monitor_add(assay_monitor *monitor, const double *scores, assay_error *error) {
    if (monitor == NULL || scores == NULL) {
        return refuse_null(__func__, error);
    }
    SequentialTest *test = &monitor->test;
    for (size_t model = 0; model < test->model_count; model++) {
        if (!(scores[model] >= test->scale.minimum && scores[model] <= test->scale.maximum)) {
            Error failure = {0};
            error_set(&failure, ASSAY_BAD_INPUT,
                      "item %zu: the score of %s is %s, but must be from %s to %s; give a failed "
                      "run the worst score, or make a monitor with wider limits",
                      test->count + 1, monitor->models[model],
                      isnan(scores[model]) ? "missing" : number_exact(scores[model]).text,
                      number_exact(test->scale.minimum).text,
                      number_exact(test->scale.maximum).text);
            return error_deliver(ASSAY_BAD_INPUT, &failure, error);
        }
    }
    sequential_add(test, scores);
    if (monitor->decision == UNDECIDED) {
        monitor->decision = sequential_decision(test);
        monitor->stopped_at = monitor->decision == UNDECIDED ? 0 : test->count;
    }
    return ASSAY_OK;
}

int assay_monitor_decision(const assay_monitor *monitor, size_t *stopped_at) {
    if (stopped_at != NULL) {
        *stopped_at = monitor != NULL ? monitor->stopped_at : 0;
    }
    return monitor != NULL ? monitor->decision : UNDECIDED;
}

size_t assay_monitor_count(const assay_monitor *monitor) {
    return monitor != NULL ? monitor->test.count : 0;
}

assay_estimate assay_monitor_difference(const assay_monitor *monitor, size_t a, size_t b) {
    return monitor != NULL && a < monitor->test.model_count && b < monitor->test.model_count &&
                   a != b
               ? sequential_difference(&monitor->test, a, b).estimate
               : estimate_undefined(NULL, "these are not two of the models");
}

static size_t mass_count(const SequentialTest *test) {
    return test->model_count * test->model_count * GRID_POINTS;
}

size_t assay_monitor_save(const assay_monitor *monitor, double *state, size_t capacity) {
    if (monitor == NULL) {
        return 0;
    }
    const SequentialTest *test = &monitor->test;
    const size_t size = STATE_HEAD + test->model_count + mass_count(test);
    if (state != NULL && capacity >= size) {
        state[STATE_VERSION] = VERSION;
        state[STATE_COUNT] = (double)test->count;
        state[STATE_DECISION] = monitor->decision;
        state[STATE_STOPPED_AT] = (double)monitor->stopped_at;
        memcpy(state + STATE_HEAD, test->sums, test->model_count * sizeof *state);
        memcpy(state + STATE_HEAD + test->model_count, test->masses,
               mass_count(test) * sizeof *state);
    }
    return size;
}

/* Each pair's masses add up to the count of items. */
static bool is_sound(const SequentialTest *test, const double *state) {
    const double count = state[STATE_COUNT];
    bool is_whole = state[STATE_VERSION] == VERSION && count >= 0 && count < 0x1p53 &&
                    state[STATE_STOPPED_AT] >= 0 && state[STATE_STOPPED_AT] <= count &&
                    state[STATE_DECISION] >= EQUIVALENT &&
                    state[STATE_DECISION] < (double)test->model_count;
    const double *masses = state + STATE_HEAD + test->model_count;
    for (size_t pair = 0; pair < test->model_count * test->model_count; pair++) {
        const size_t model = pair / test->model_count;
        double left = model == pair % test->model_count ? 0 : count;
        for (size_t point = 0; point < GRID_POINTS; point++, masses++) {
            is_whole &= *masses >= 0;
            left -= *masses;
        }
        is_whole &= fabs(left) < 0.5 && isfinite(state[STATE_HEAD + model]);
    }
    return is_whole;
}

assay_status assay_monitor_resume(assay_monitor *monitor, const double *state, size_t count,
                                  assay_error *error) {
    if (monitor == NULL || state == NULL) {
        return refuse_null(__func__, error);
    }
    SequentialTest *test = &monitor->test;
    if (count != assay_monitor_save(monitor, NULL, 0) || !is_sound(test, state)) {
        Error failure = {0};
        error_set(&failure, ASSAY_BAD_INPUT,
                  count > 0 && state[STATE_VERSION] > VERSION
                      ? "this monitor was saved by a later release of assay; upgrade"
                      : "the saved monitor is damaged, or is of other models; start it again");
        return error_deliver(ASSAY_BAD_INPUT, &failure, error);
    }
    test->count = (size_t)state[STATE_COUNT];
    monitor->decision = (int)state[STATE_DECISION];
    monitor->stopped_at = (size_t)state[STATE_STOPPED_AT];
    memcpy(test->sums, state + STATE_HEAD, test->model_count * sizeof *state);
    memcpy(test->masses, state + STATE_HEAD + test->model_count, mass_count(test) * sizeof *state);
    sequential_restore(test);
    return ASSAY_OK;
}

void assay_monitor_free(assay_monitor *monitor) {
    if (monitor != NULL) {
        Arena arena = monitor->arena;
        arena_free(&arena);
    }
}

void assay_random_order(uint64_t seed, int32_t *order, size_t count) {
    if (order != NULL && count <= INT32_MAX) {
        sequential_order(seed, order, count);
    }
}
