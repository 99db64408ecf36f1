/* A request's options and inputs as a command line. */
#include "api/command_line.h"

#include <inttypes.h>
#include <string.h>

#include "base/shell_word.h"

enum { MAX_NAMES = 3 };

void command_line_add_option(Buffer *options, const Parameter *parameter, const char *value) {
    /* The seed is always given, last. */
    static const char *const left_out[] = {"threads", "figures", "seed"};
    for (size_t i = 0; i < COUNT_OF(left_out); i++) {
        if (text_equal(parameter->name, left_out[i])) {
            return;
        }
    }
    const bool is_switch = parameter->kind == PARAMETER_SWITCH;
    buffer_format(options, " --%s", parameter->name);
    if (text_equal(parameter->name, "external")) { /* a command may hold a secret */
        const char *shown =
            arena_format(options->arena, "%.*s=COMMAND", (int)strcspn(value, "="), value);
        options->out_of_memory |= shown == NULL;
        value = shown == NULL ? "" : shown;
    }
    if (!is_switch || !text_equal(value, "yes")) {
        buffer_add(options, is_switch || *value == '-' ? "=" : " ");
        buffer_add_shell_word(options, value);
    }
}

/* The last part of a path, which for a folder may end in a slash. */
static const char *short_name(const char *path) {
    const char *name = path;
    for (const char *at = path; *at != '\0'; at++) {
        name = *at == '/' && at[1] != '\0' ? at + 1 : name;
    }
    return text_equal(path, "-") ? "standard input" : name;
}

Status command_line_record(Context *context, const Command *command, const Buffer *options,
                           const Arguments *arguments, Report *report) {
    Buffer inputs = {.arena = context->arena};
    TextList names = {0};
    bool has_dash = false;
    for (size_t i = 0; i < arguments->input_count; i++) {
        const char *path = arguments->inputs[i].path;
        if (path != NULL) {
            buffer_add(&inputs, " ");
            buffer_add_shell_word(&inputs, path);
            has_dash |= path[0] == '-' && path[1] != '\0';
            TRY(text_list_add(context->arena, &names, short_name(path)));
        }
    }
    Buffer subject = {.arena = context->arena};
    buffer_add_names(&subject, names.items, names.count, MAX_NAMES);
    const char *words = NULL;
    const char *flags = NULL;
    Provenance provenance = {.seed = context->seed};
    TRY(buffer_finish(&inputs, &words));
    TRY(buffer_finish(options, &flags));
    TRY(buffer_finish(&subject, &provenance.subject));
    if (names.count == arguments->input_count && arguments->learner_count == 0 &&
        context->stand_ins == NULL) {
        provenance.command_line =
            arena_format(context->arena, "assay %s%s%s --seed %" PRIu64 " --format html%s%s",
                         command->entry.name, has_dash ? "" : words, flags, context->seed,
                         has_dash ? " --" : "", has_dash ? words : "");
        TRY(allocated(provenance.command_line));
    }
    report_provenance(report, provenance);
    return ASSAY_OK;
}
