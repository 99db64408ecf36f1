/* Describing entries, parameters and commands. */
#include "commands/list/report.h"

#include <math.h>

static const char *const kind_names[] = {
    [PARAMETER_SWITCH] = "switch",    [PARAMETER_INTEGER] = "integer",
    [PARAMETER_NUMBER] = "number",    [PARAMETER_TEXT] = "text",
    [PARAMETER_CHOICE] = "choice",    [PARAMETER_LIST] = "list",
    [PARAMETER_REPEATED] = "repeated"};

static const char *group_title(const Flag *flag) {
    return flag->group != NULL ? flag->group->title : "Options";
}

static void describe_parameter(Arena *arena, const Parameter *parameter, Value *object) {
    put_text(object, "name", parameter->name);
    put_text(object, "kind", kind_names[parameter->kind]);
    put_text(object, "help", parameter->help);
    if (parameter->fallback != NULL) {
        put_text(object, "default", parameter->fallback);
    }
    if (parameter->minimum != parameter->maximum) {
        if (isfinite(parameter->minimum)) {
            put_number(object, "minimum", parameter->minimum);
        }
        if (isfinite(parameter->maximum)) {
            put_number(object, "maximum", parameter->maximum);
        }
        put_boolean(object, "exclusive", parameter->exclusive);
    }
    if (parameter->choices != NULL) {
        Value *choices = put_list(object, "choices");
        for (const char *const *choice = parameter->choices; *choice != NULL; choice++) {
            put_text(choices, NULL, *choice);
        }
    }
    Buffer accepted = {.arena = arena};
    parameter_describe_values(parameter, &accepted);
    put_text(object, "accepts", buffer_text(&accepted));
}

static Value *put_entry(Value *list, const Entry *entry) {
    Value *object = put_object(list, NULL);
    put_text(object, "name", entry->name);
    put_text(object, "summary", entry->summary);
    return object;
}

Value *describe_entry(Arena *arena, const Entry *entry, Value *list) {
    Value *object = put_entry(list, entry);
    Value *parameters = put_list(object, "parameters");
    for (const Parameter *at = entry->parameters; at != NULL && at->name != NULL; at++) {
        describe_parameter(arena, at, put_object(parameters, NULL));
    }
    return object;
}

/* A flag that two groups share is shown under the first. */
static Status distinct_flags(Arena *arena, const Command *command, FlagList *flags) {
    TRY(command_flags(arena, command, flags));
    size_t kept = 0;
    for (size_t i = 0; i < flags->count; i++) {
        const FlagList earlier = {.items = flags->items, .count = kept};
        if (flags_find(earlier, flags->items[i].parameter->name) == NULL) {
            flags->items[kept++] = flags->items[i];
        }
    }
    flags->count = kept;
    return ASSAY_OK;
}

static void add_placeholder(Buffer *words, const Parameter *parameter) {
    if (parameter->placeholder != NULL) {
        buffer_add(words, parameter->placeholder);
    } else if (parameter->choices != NULL) {
        for (size_t i = 0; parameter->choices[i] != NULL; i++) {
            buffer_format(words, "%s%s", i > 0 ? "|" : "", parameter->choices[i]);
        }
    } else {
        buffer_add(words, parameter->kind == PARAMETER_INTEGER ? "N" : "VALUE");
    }
}

static void describe_flag(Arena *arena, const Flag *flag, Value *object) {
    const Parameter *parameter = flag->parameter;
    describe_parameter(arena, parameter, object);
    if (parameter->letter != '\0') {
        put_text(object, "letter", (const char[]){parameter->letter, '\0'});
    }
    put_text(object, "group", group_title(flag));
    put_boolean(object, "command_line_only", flag->group == &output_options);
    if (parameter->kind == PARAMETER_SWITCH) {
        return;
    }
    Buffer placeholder = {.arena = arena};
    add_placeholder(&placeholder, parameter);
    put_text(object, "placeholder", buffer_text(&placeholder));
}

Status describe_command(Arena *arena, const Command *command, Value *list) {
    Value *object = put_entry(list, &command->entry);
    put_text(object, "usage", command->usage);
    put_text(object, "description", command->description);
    put_text(object, "format", command->format != NULL ? command->format : "text");
    Value *examples = put_list(object, "examples");
    for (const Example *at = command->examples; at != NULL && at->line != NULL; at++) {
        Value *example = put_object(examples, NULL);
        put_text(example, "purpose", at->purpose);
        put_text(example, "line", at->line);
    }
    FlagList flags;
    TRY(distinct_flags(arena, command, &flags));
    Value *described = put_list(object, "flags");
    for (size_t i = 0; i < flags.count; i++) {
        describe_flag(arena, &flags.items[i], put_object(described, NULL));
    }
    return ASSAY_OK;
}

static void put_term(Value *rows, const char *term, const char *meaning) {
    Value *row = put_object(rows, NULL);
    put_text(row, "term", term);
    put_text(row, "meaning", meaning);
}

void explain_entry(Arena *arena, const Entry *entry, Value *rows) {
    put_term(rows, entry->name, entry->summary);
    for (const Parameter *at = entry->parameters; at != NULL && at->name != NULL; at++) {
        const char *term =
            phrase(arena, "  %s=%s", at->name, at->fallback != NULL ? at->fallback : "...");
        Buffer meaning = {.arena = arena};
        buffer_add(&meaning, at->help);
        if (at->kind != PARAMETER_TEXT) {
            buffer_add(&meaning, " (");
            parameter_describe_values(at, &meaning);
            buffer_add(&meaning, ")");
        }
        put_term(rows, term, buffer_text(&meaning));
    }
}

void show_terms(Report *report, const char *name, const Value *rows, const char *title) {
    View *view = report_table(report, name, rows, "%s", title);
    view_column(view, "", "term", STYLE_PLAIN);
    view_column(view, "", "meaning", STYLE_PLAIN);
}

static void explain_flag(Arena *arena, const Parameter *flag, Value *rows) {
    Buffer term = {.arena = arena};
    Buffer meaning = {.arena = arena};
    if (flag->letter != '\0') {
        buffer_format(&term, "-%c, ", flag->letter);
    }
    buffer_format(&term, "⟦--%s⟧", flag->name);
    if (flag->kind != PARAMETER_SWITCH) {
        buffer_add(&term, " ");
        add_placeholder(&term, flag);
    }
    buffer_add(&meaning, flag->help);
    if (flag->choices != NULL && flag->placeholder != NULL) {
        buffer_add(&meaning, "; one of ");
        parameter_describe_values(flag, &meaning);
    }
    if (flag->fallback != NULL) {
        buffer_format(&meaning, " (default: %s)", flag->fallback);
    }
    put_term(rows, buffer_text(&term), buffer_text(&meaning));
}

Status explain_command(Arena *arena, const Command *command, Report *report) {
    report_answer(report, "assay %s: %s", command->entry.name, command->entry.summary);
    report_heading(report, "Usage");
    report_verbatim(report, "assay %s %s [OPTION...]", command->entry.name, command->usage);
    report_paragraph(report, "%s", command->description);
    report_heading(report, "Examples");
    for (const Example *at = command->examples; at != NULL && at->line != NULL; at++) {
        report_verbatim(report, "# %s\n%s", at->purpose, at->line);
    }
    FlagList flags;
    TRY(distinct_flags(arena, command, &flags));
    Value *rows = NULL;
    for (size_t i = 0; i < flags.count; i++) {
        const char *title = group_title(&flags.items[i]);
        if (i == 0 || !text_equal(title, group_title(&flags.items[i - 1]))) {
            rows = report_loose_list(report);
            show_terms(report, "flags", rows, title);
        }
        explain_flag(arena, flags.items[i].parameter, rows);
    }
    return ASSAY_OK;
}
