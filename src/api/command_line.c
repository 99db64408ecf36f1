/* Quoting a request's options and inputs for a shell. */
#include "api/command_line.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NAMES = 3 };

static const char bare_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                      "0123456789_-+=.,:/@%";

static bool is_printable(const char *word) {
    for (size_t left = strlen(word); left > 0;) {
        uint32_t character = 0;
        const size_t length = utf8_decode(word, left, &character);
        if (length == 0 || is_control_character(character)) {
            return false;
        }
        word += length;
        left -= length;
    }
    return true;
}

/* A word that could not be copied from a page is spelt byte by byte, as $'\012'. */
static void add_word(Buffer *line, const char *before, const char *word) {
    buffer_add(line, before);
    if (*word != '\0' && word[strspn(word, bare_characters)] == '\0') {
        buffer_add(line, word);
        return;
    }
    const bool is_spelt = !is_printable(word);
    buffer_add(line, is_spelt ? "$'" : "'");
    for (const char *at = word; *at != '\0'; at++) {
        if (is_spelt && strchr(bare_characters, *at) == NULL) {
            buffer_format(line, "\\%03o", (unsigned char)*at);
        } else if (*at == '\'') {
            buffer_add(line, "'\\''");
        } else {
            buffer_add_bytes(line, at, 1);
        }
    }
    buffer_add(line, "'");
}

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
    if (!is_switch || !text_equal(value, "yes")) {
        add_word(options, is_switch || *value == '-' ? "=" : " ", value);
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
            add_word(&inputs, " ", path);
            has_dash |= path[0] == '-' && path[1] != '\0';
            TRY(text_list_add(context->arena, &names, short_name(path)));
        }
    }
    Buffer subject = {.arena = context->arena};
    buffer_add_names(&subject, names.items, names.count, MOST_NAMES);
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
