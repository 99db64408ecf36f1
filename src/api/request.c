/* Requests: gathering a command's options and inputs. */
#include "api/request.h"

#include "api/arguments.h"
#include "api/table.h"
#include "api/unknown_flag.h"
#include "learn/learner.h"
#include "metric/callback.h"
#include "metric/catalog.h"

static const char learner_option[] = "learner";

/* Parsing options needs no more of a context than memory and an error. */
static Context parsing_context(assay_request *request, Error *error) {
    return (Context){.arena = &request->arena, .error = error};
}

static Status prepare(Context *context, assay_request *request, const char *name) {
    const Entry *entry = &metric_command.entry;
    TRY(text_equal(name, entry->name) ? ASSAY_OK
                                      : catalog_find(context, &command_catalog, name, &entry));
    request->command = (const Command *)entry;
    request->arguments.commands = &command_catalog;
    TRY(command_flags(context->arena, request->command, &request->flags));
    TRY(allocated(request->settings = arena_allocate(context->arena, 1, entry->settings_size)));
    TRY(parameters_reset(context, entry->parameters, request->settings));
    for (const PlacedGroup *at = request->command->groups; at != NULL && at->group != NULL; at++) {
        TRY(parameters_reset(context, at->group->parameters,
                             (char *)request->settings + at->offset));
    }
    return parameters_reset(context, common_options.parameters, &request->common);
}

assay_status assay_request_new(const char *command, assay_request **request, assay_error *error) {
    if (request != NULL) {
        *request = NULL;
    }
    if (command == NULL || request == NULL) {
        return refuse_null(__func__, error);
    }
    Error failure = {0};
    Arena arena = {0};
    assay_request *made = arena_allocate(&arena, 1, sizeof *made);
    if (made == NULL) {
        arena_free(&arena);
        return error_deliver(ASSAY_OUT_OF_MEMORY, &failure, error);
    }
    made->arena = arena;
    Context context = parsing_context(made, &failure);
    const Status status = prepare(&context, made, command);
    if (status == ASSAY_OK) {
        *request = made;
    } else {
        assay_request_free(made);
    }
    return error_deliver(status, &failure, error);
}

void assay_request_free(assay_request *request) {
    if (request != NULL) {
        Arena arena = request->arena; /* the request lies within it */
        arena_free(&arena);
    }
}

static Status set_option(Context *context, assay_request *request, const char *option,
                         const char *value) {
    const Flag *first = flags_find(request->flags, option);
    if (first == NULL) {
        return refuse_unknown_flag(context, request->command, request->flags, option);
    }
    if (first->group == &output_options) {
        return BAD_USAGE(context,
                         "⟦--%s⟧ is only for the command line; render or save the report instead",
                         first->parameter->name);
    }
    TRY(allocated(value = arena_copy(context->arena, value)));
    for (const Flag *flag = first; flag < request->flags.items + request->flags.count; flag++) {
        if (text_equal(flag->parameter->name, first->parameter->name)) {
            void *settings = flag->group == &common_options
                                 ? (void *)&request->common
                                 : (char *)request->settings + flag->offset;
            TRY(parameter_set(context, flag->parameter, NULL, value, settings));
        }
    }
    RESERVE(context->arena, request->options, request->option_capacity, request->option_count + 1);
    request->options[request->option_count++] = (GivenOption){first, value};
    request->named_learner_count += text_equal(first->parameter->name, learner_option);
    return ASSAY_OK;
}

assay_status assay_request_set(assay_request *request, const char *option, const char *value,
                               assay_error *error) {
    if (request == NULL || option == NULL || value == NULL) {
        return refuse_null(__func__, error);
    }
    Error failure = {0};
    Context context = parsing_context(request, &failure);
    return error_deliver(set_option(&context, request, option, value), &failure, error);
}

static Status add_input(assay_request *request, const char *path, const Table *table) {
    if (path != NULL) {
        TRY(allocated(path = arena_copy(&request->arena, path)));
    }
    Arguments *arguments = &request->arguments;
    RESERVE(&request->arena, arguments->inputs, request->input_capacity,
            arguments->input_count + 1);
    arguments->inputs[arguments->input_count++] = (Input){.path = path, .table = table};
    return ASSAY_OK;
}

assay_status assay_request_add_argument(assay_request *request, const char *argument,
                                        assay_error *error) {
    if (request == NULL || argument == NULL) {
        return refuse_null(__func__, error);
    }
    return error_deliver(add_input(request, argument, NULL), &(Error){0}, error);
}

assay_status assay_request_add_table(assay_request *request, const assay_table *table,
                                     assay_error *error) {
    if (request == NULL || table == NULL) {
        return refuse_null(__func__, error);
    }
    return error_deliver(add_input(request, NULL, &table->table), &(Error){0}, error);
}

static Status add_destination(assay_request *request, const char *option, const char *path) {
    Destination *added = NULL;
    NEW(&request->arena, added, 1);
    TRY(allocated(added->option = arena_copy(&request->arena, option)));
    TRY(allocated(added->path = arena_copy(&request->arena, path)));
    added->next = request->destinations;
    request->destinations = added;
    return ASSAY_OK;
}

assay_status assay_request_add_destination(assay_request *request, const char *option,
                                           const char *path, assay_error *error) {
    if (request == NULL || option == NULL || path == NULL) {
        return refuse_null(__func__, error);
    }
    return error_deliver(add_destination(request, option, path), &(Error){0}, error);
}

static Status add_learner(Context *context, assay_request *request, CallbackLearner learner) {
    if (flags_find(request->flags, learner_option) == NULL) {
        return BAD_USAGE(context, "%s trains nothing, so it takes no learner",
                         request->command->entry.name);
    }
    TRY(allocated(learner.name = arena_copy(context->arena, learner.name)));
    TRY(allocated(learner.identity = arena_copy(context->arena,
                                                learner.identity == NULL ? "" : learner.identity)));
    Arguments *arguments = &request->arguments;
    RESERVE(context->arena, arguments->learners, request->learner_capacity,
            arguments->learner_count + 1);
    arguments->learners[arguments->learner_count++] = learner;
    return ASSAY_OK;
}

assay_status assay_request_add_learner(assay_request *request, const char *name,
                                       const char *identity, assay_learner_callback callback,
                                       void *user, assay_error *error) {
    if (request == NULL || name == NULL || callback == NULL) {
        return refuse_null(__func__, error);
    }
    Error failure = {0};
    Context context = parsing_context(request, &failure);
    const CallbackLearner learner = {.name = name,
                                     .identity = identity,
                                     .callback = callback,
                                     .user = user,
                                     .position = request->named_learner_count};
    return error_deliver(add_learner(&context, request, learner), &failure, error);
}

static void add_trait(assay_request *request, const char *name, LearnerTrait trait) {
    const size_t count = request != NULL && name != NULL ? request->arguments.learner_count : 0;
    for (size_t i = 0; i < count; i++) {
        CallbackLearner *learner = &request->arguments.learners[i];
        learner->traits |= text_equal(learner->name, name) ? (unsigned)trait : 0;
    }
}

void assay_request_recheck_learner(assay_request *request, const char *name) {
    add_trait(request, name, MAY_CHANGE_UNSEEN);
}

void assay_request_accept_sparse(assay_request *request, const char *name) {
    add_trait(request, name, READS_SPARSE);
}

static Status add_metric(Context *context, assay_request *request,
                         const assay_metric_definition *definition) {
    if (flags_find(request->flags, "metric") == NULL) {
        return BAD_USAGE(context, "%s takes no metric", request->command->entry.name);
    }
    MetricList *own = &request->arguments.metrics;
    const Metric *metric = NULL;
    TRY(metric_from_callback(context, definition, &metric));
    if (metrics_find(*own, metric->name) != NULL) {
        return BAD_USAGE(context, "two metrics are named '%.200s'; rename one", metric->name);
    }
    RESERVE(context->arena, own->items, request->metric_capacity, own->count + 1);
    TRY(set_option(context, request, "metric", metric->name));
    own->items[own->count++] = metric;
    return ASSAY_OK;
}

assay_status assay_request_add_metric(assay_request *request,
                                      const assay_metric_definition *definition,
                                      assay_error *error) {
    if (request == NULL || definition == NULL || definition->name == NULL ||
        definition->callback == NULL) {
        return refuse_null(__func__, error);
    }
    Error failure = {0};
    Context context = parsing_context(request, &failure);
    return error_deliver(add_metric(&context, request, definition), &failure, error);
}

static Status add_split(Context *context, assay_request *request, size_t input, Rows training,
                        Rows test) {
    if (flags_find(request->flags, "plan") == NULL ||
        flags_find(request->flags, learner_option) == NULL) {
        return BAD_USAGE(context, "%s trains nothing, so it takes no splits",
                         request->command->entry.name);
    }
    GivenSplitList *splits = &request->arguments.splits;
    TRY(given_splits_add(context, splits, input, training, test));
    return splits->count == 1 ? set_option(context, request, "plan", "given") : ASSAY_OK;
}

assay_status assay_request_add_split(assay_request *request, size_t input, const int32_t *training,
                                     size_t training_count, const int32_t *test, size_t test_count,
                                     assay_error *error) {
    if (request == NULL || training == NULL || test == NULL) {
        return refuse_null(__func__, error);
    }
    Error failure = {0};
    Context context = parsing_context(request, &failure);
    const Status status = add_split(&context, request, input, (Rows){training, training_count},
                                    (Rows){test, test_count});
    return error_deliver(status, &failure, error);
}

void assay_request_keep_predictions(assay_request *request, size_t most_bytes) {
    if (request != NULL) {
        request->most_kept_bytes = most_bytes;
    }
}

void assay_request_on_progress(assay_request *request, assay_progress_callback callback,
                               void *user) {
    if (request != NULL) {
        request->on_progress = callback;
        request->progress_user = user;
    }
}

void assay_request_on_warning(assay_request *request, assay_warning_callback callback, void *user) {
    if (request != NULL) {
        request->on_warning = callback;
        request->warning_user = user;
    }
}

void assay_request_on_dialogue(assay_request *request, assay_dialogue_callback callback,
                               void *user) {
    if (request != NULL) {
        request->arguments.on_dialogue = callback;
        request->arguments.dialogue_user = user;
    }
}

const char *request_named_file(const assay_request *request, const Flag *flag) {
    const Parameter *parameter = flag->parameter;
    if (flag->group == &output_options || parameter->kind != PARAMETER_TEXT ||
        parameter->placeholder == NULL ||
        !(text_equal(parameter->placeholder, "FILE") ||
          text_equal(parameter->placeholder, "STORE"))) {
        return NULL;
    }
    return *(const char **)((char *)request->settings + flag->offset + parameter->offset);
}

static Status set_table(Context *context, assay_request *request, const char *option,
                        const Table *table) {
    if (!text_equal_loosely(option, "test-data") && !text_equal_loosely(option, "cost-matrix") &&
        !text_equal(option, "qrels")) {
        return BAD_USAGE(
            context, "only test-data, cost-matrix and qrels take a table, not '%.200s'", option);
    }
    StandIn *added = NULL;
    NEW(context->arena, added, 1);
    TRY(set_option(context, request, option, table->name));
    *added = (StandIn){request_named_file(request, flags_find(request->flags, option)), table,
                       request->stand_ins};
    request->stand_ins = added;
    return ASSAY_OK;
}

assay_status assay_request_set_table(assay_request *request, const char *option,
                                     const assay_table *table, assay_error *error) {
    if (request == NULL || option == NULL || table == NULL) {
        return refuse_null(__func__, error);
    }
    Error failure = {0};
    Context context = parsing_context(request, &failure);
    return error_deliver(set_table(&context, request, option, &table->table), &failure, error);
}
