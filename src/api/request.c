/* Requests: gathering a command's options and inputs, and executing it. */
#include "assay/request.h"

#include "api/command_line.h"
#include "api/table.h"
#include "base/output_file.h"
#include "command/command.h"
#include "report/figure.h"

static const char learner_option[] = "learner";

struct assay_request {
    Arena arena;
    const Command *command;
    FlagList flags;
    void *settings;
    CommonOptions common;
    Buffer options; /* those set, as a command line has them */
    Input *inputs;
    size_t input_count;
    size_t input_capacity;
    CallbackLearner *learners;
    size_t learner_count;
    size_t learner_capacity;
    size_t named_learner_count;
    const StandIn *stand_ins;
    assay_progress_callback on_progress;
    void *progress_user;
    assay_warning_callback on_warning;
    void *warning_user;
    assay_dialogue_callback on_dialogue;
    void *dialogue_user;
};

/* Parsing options needs no more of a context than memory and an error. */
static Context parsing_context(assay_request *request, Error *error) {
    return (Context){.arena = &request->arena, .error = error};
}

static Status refuse_null(const char *function, assay_error *error) {
    Error failure = {0};
    error_set(&failure, ASSAY_BAD_USAGE, "%s was given NULL for an argument that it needs",
              function);
    return error_deliver(ASSAY_BAD_USAGE, &failure, error);
}

static Status prepare(Context *context, assay_request *request, const char *name) {
    const Entry *entry = NULL;
    TRY(catalog_find(context, &command_catalog, name, &entry));
    request->command = (const Command *)entry;
    request->options.arena = &request->arena;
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

static const Flag *find_flag(const assay_request *request, const char *option) {
    for (size_t i = 0; i < request->flags.count; i++) {
        if (text_equal_loosely(request->flags.items[i].parameter->name, option)) {
            return &request->flags.items[i];
        }
    }
    return NULL;
}

static Status refuse_option(Context *context, const assay_request *request, const char *option) {
    if (text_equal_loosely(option, "plot")) {
        return BAD_USAGE(context, "%s draws no figures; leave out --plot",
                         request->command->entry.name);
    }
    TextList names = {0};
    for (size_t i = 0; i < request->flags.count; i++) {
        const char *name = request->flags.items[i].parameter->name;
        TRY(text_list_add(context->arena, &names, arena_format(context->arena, "--%s", name)));
    }
    const char *typed = arena_format(context->arena, "--%.200s", option);
    TRY(allocated(typed));
    const char *command = request->command->entry.name;
    return BAD_USAGE(context, "%s has no option '%s'; %s", command, typed,
                     suggest_name(context->arena, typed, names.items, names.count));
}

static Status set_option(Context *context, assay_request *request, const char *option,
                         const char *value) {
    const Flag *first = find_flag(request, option);
    if (first == NULL) {
        return refuse_option(context, request, option);
    }
    if (first->group == &output_options) {
        return BAD_USAGE(context,
                         "--%s is only for the command line; render or save the report "
                         "instead",
                         first->parameter->name);
    }
    TRY(allocated(value = arena_copy(context->arena, value)));
    for (const Flag *flag = first; flag < request->flags.items + request->flags.count; flag++) {
        if (text_equal(flag->parameter->name, first->parameter->name)) {
            void *settings = flag->group == &common_options
                                 ? (void *)&request->common
                                 : (char *)request->settings + flag->offset;
            TRY(parameter_set(context, flag->parameter, "--", value, settings));
        }
    }
    command_line_add_option(&request->options, first->parameter, value);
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
    RESERVE(&request->arena, request->inputs, request->input_capacity, request->input_count + 1);
    request->inputs[request->input_count++] = (Input){.path = path, .table = table};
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

static Status add_learner(Context *context, assay_request *request, CallbackLearner learner) {
    if (find_flag(request, learner_option) == NULL) {
        return BAD_USAGE(context, "%s trains nothing, so it takes no learner",
                         request->command->entry.name);
    }
    TRY(allocated(learner.name = arena_copy(context->arena, learner.name)));
    TRY(allocated(learner.identity = arena_copy(context->arena,
                                                learner.identity == NULL ? "" : learner.identity)));
    RESERVE(context->arena, request->learners, request->learner_capacity,
            request->learner_count + 1);
    request->learners[request->learner_count++] = learner;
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
        request->on_dialogue = callback;
        request->dialogue_user = user;
    }
}

static Status check_inputs(Context *context, const assay_request *request) {
    const Command *command = request->command;
    const char *name = command->entry.name;
    const size_t count = request->input_count;
    if (count < command->fewest_inputs || count > command->most_inputs) {
        return BAD_USAGE(context, "%s; write `assay %s %s`, or see `assay help %s`",
                         count < command->fewest_inputs ? "an argument is missing"
                                                        : "too many arguments",
                         name, command->usage, name);
    }
    size_t piped = 0;
    for (size_t i = 0; i < count; i++) {
        piped += request->inputs[i].path != NULL && text_equal(request->inputs[i].path, "-");
    }
    if (piped > 1) {
        return BAD_USAGE(context, "standard input can be read only once; give '-' once");
    }
    return ASSAY_OK;
}

/* NULL unless the flag is one of the command's that name a file, and is given. */
static const char *named_file(const assay_request *request, const Flag *flag) {
    const Parameter *parameter = flag->parameter;
    if (flag->group == &output_options || parameter->kind != PARAMETER_TEXT ||
        parameter->placeholder == NULL || !text_equal(parameter->placeholder, "FILE")) {
        return NULL;
    }
    return *(const char **)((char *)request->settings + flag->offset + parameter->offset);
}

static Status set_table(Context *context, assay_request *request, const char *option,
                        const Table *table) {
    if (!text_equal_loosely(option, "test-data") && !text_equal_loosely(option, "cost-matrix")) {
        return BAD_USAGE(context, "only test-data and cost-matrix take a table, not '%.200s'",
                         option);
    }
    StandIn *added = NULL;
    NEW(context->arena, added, 1);
    TRY(set_option(context, request, option, table->name));
    *added = (StandIn){named_file(request, find_flag(request, option)), table, request->stand_ins};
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

static Status refuse_overwriting(Context *context, const assay_request *request,
                                 const Flag *saver) {
    const char *name = saver->parameter->name;
    const char *path = named_file(request, saver);
    if (path == NULL || !text_starts_folded(name, "save-")) {
        return ASSAY_OK;
    }
    for (size_t i = 0; i < request->input_count; i++) {
        const char *input = request->inputs[i].path;
        if (input != NULL && output_replaces(path, input)) {
            return BAD_USAGE(context, "--%s would overwrite the input '%s'; name another file",
                             name, input);
        }
    }
    for (size_t i = 0; i < request->flags.count; i++) {
        const Flag *flag = &request->flags.items[i];
        const char *other = named_file(request, flag);
        if (flag != saver && other != NULL && output_replaces(path, other)) {
            return BAD_USAGE(context, "--%s and --%s need a file each", name,
                             flag->parameter->name);
        }
    }
    return ASSAY_OK;
}

static Status execute(Context *context, const assay_request *request, Report **report) {
    TRY(check_inputs(context, request));
    for (size_t i = 0; i < request->flags.count; i++) {
        TRY(refuse_overwriting(context, request, &request->flags.items[i]));
    }
    context->seed = (uint64_t)request->common.seed;
    context->level = request->common.level;
    context->stand_ins = request->stand_ins;
    if (request->common.threads > 0) {
        context->threads = (size_t)request->common.threads;
    }
    progress_watch(context, request->on_progress, request->progress_user);
    warnings_watch(context, request->on_warning, request->warning_user);
    const Arguments arguments = {.inputs = request->inputs,
                                 .input_count = request->input_count,
                                 .learners = request->learners,
                                 .learner_count = request->learner_count,
                                 .on_dialogue = request->on_dialogue,
                                 .dialogue_user = request->dialogue_user};
    TRY(allocated(*report = report_new(request->command->entry.name)));
    if (request->common.figures) {
        report_ask_for_figures(*report);
    }
    TRY(command_line_record(context, request->command, &request->options, &arguments, *report));
    TRY(request->command->execute(context, request->settings, &arguments, *report));
    return report_finish(*report, context);
}

assay_status assay_request_execute(const assay_request *request, assay_report **report,
                                   assay_error *error) {
    if (report != NULL) {
        *report = NULL;
    }
    if (request == NULL || report == NULL) {
        return refuse_null(__func__, error);
    }
    Error failure = {0};
    Context context;
    Status status = context_open(&context, &failure);
    if (status == ASSAY_OK) {
        status = execute(&context, request, report);
    }
    context_close(&context);
    if (status != ASSAY_OK) {
        assay_report_free(*report);
        *report = NULL;
    }
    return error_deliver(status, &failure, error);
}
