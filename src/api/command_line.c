/* A request's options and inputs as a command line. */
#include "api/command_line.h"

#include <inttypes.h>
#include <string.h>

#include "base/ask.h"
#include "base/shell_word.h"

enum { MAX_NAMES = 3 };

/* Unless it cannot change a result. */
static void add_option(Buffer *options, const Parameter *parameter, const char *value) {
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

/* Whether a command line can say all that the request holds. */
static bool has_only_words(const assay_request *request) {
    bool has_table = request->stand_ins != NULL;
    for (size_t i = 0; i < request->arguments.input_count; i++) {
        has_table |= request->arguments.inputs[i].path == NULL;
    }
    return !has_table && request->arguments.learner_count == 0 &&
           request->arguments.metrics.count == 0 && request->arguments.splits.count == 0;
}

Status command_line_record(Context *context, const assay_request *request, Report *report) {
    Buffer options = {.arena = context->arena};
    for (size_t i = 0; i < request->option_count; i++) {
        add_option(&options, request->options[i].flag->parameter, request->options[i].value);
    }
    Buffer inputs = {.arena = context->arena};
    TextList names = {0};
    bool has_dash = false;
    for (size_t i = 0; i < request->arguments.input_count; i++) {
        const char *path = request->arguments.inputs[i].path;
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
    Provenance provenance = {.seed = context->seed, .level = context->level};
    TRY(buffer_finish(&inputs, &words));
    TRY(buffer_finish(&options, &flags));
    TRY(buffer_finish(&subject, &provenance.subject));
    if (has_only_words(request)) {
        provenance.command_line =
            arena_format(context->arena, "assay %s%s%s --seed %" PRIu64 " --format html%s%s",
                         request->command->entry.name, has_dash ? "" : words, flags, context->seed,
                         has_dash ? " --" : "", has_dash ? words : "");
        TRY(allocated(provenance.command_line));
    }
    report_provenance(report, provenance);
    return ASSAY_OK;
}

/* The options of an offer, each with the space before it. */
typedef struct Offer {
    const char *command; /* "" for the user's own */
    TextList options;
} Offer;

static Status parse_offer(Arena *arena, const char *text, const char *end, Offer *offer) {
    *offer = (Offer){.command = ""};
    const char *start = text;
    bool is_quoted = false;
    for (const char *at = text; at <= end; at++) {
        if (at > start && (at == end || (!is_quoted && strncmp(at, " --", strlen(" --")) == 0))) {
            const char *part = arena_format(arena, "%.*s", (int)(at - start), start);
            TRY(start == text && *start != ' ' ? allocated(offer->command = part)
                                               : text_list_add(arena, &offer->options, part));
            start = at;
        }
        is_quoted ^= *at == '\'' && (is_quoted || at[-1] != '\\');
    }
    return ASSAY_OK;
}

static bool option_is(const char *option, const Parameter *parameter) {
    const char *name = option + strlen(" --");
    const size_t length = strcspn(name, " =");
    return length == strlen(parameter->name) && memcmp(name, parameter->name, length) == 0;
}

static bool takes_all(const assay_request *request, const Offer *offer) {
    size_t taken = 0;
    for (size_t i = 0; i < offer->options.count; i++) {
        size_t at = 0;
        while (at < request->flags.count &&
               !option_is(offer->options.items[i], request->flags.items[at].parameter)) {
            at++;
        }
        taken += at < request->flags.count;
    }
    return taken == offer->options.count;
}

/* What selects rows and columns adds up, and any other option is replaced. */
static bool is_kept(GivenOption given, const Offer *offer) {
    const Parameter *parameter = given.flag->parameter;
    const bool is_for_reading = given.flag->group == &read_options;
    const bool adds_up = is_for_reading && (parameter->kind == PARAMETER_LIST ||
                                            parameter->kind == PARAMETER_REPEATED);
    for (size_t i = 0; i < offer->options.count && !adds_up; i++) {
        if (option_is(offer->options.items[i], parameter)) {
            return false;
        }
    }
    return is_for_reading || *offer->command == '\0';
}

static void add_whole_command(Buffer *message, const assay_request *request, const Offer *offer) {
    buffer_format(message, "run `" MARK_OPENING "assay %s",
                  *offer->command != '\0' ? offer->command : request->command->entry.name);
    for (size_t i = 0; i < request->arguments.input_count; i++) {
        const char *path = request->arguments.inputs[i].path;
        buffer_add(message, path[0] == '-' && path[1] != '\0' ? " ./" : " ");
        buffer_add_shell_word(message, path);
    }
    for (size_t i = 0; i < request->option_count; i++) {
        if (is_kept(request->options[i], offer)) {
            add_option(message, request->options[i].flag->parameter, request->options[i].value);
        }
    }
    for (size_t i = 0; i < offer->options.count; i++) {
        buffer_add(message, offer->options.items[i]);
    }
    if (request->common.seed != 1) {
        buffer_format(message, " --seed %" PRId64, request->common.seed);
    }
    buffer_add(message, MARK_CLOSING "`");
}

static void add_options_alone(Buffer *message, const Offer *offer) {
    if (*offer->command == '\0') {
        buffer_add(message, "add ");
    } else {
        buffer_format(message, "use ⟦`assay %s`⟧ with ", offer->command);
    }
    for (size_t i = 0; i < offer->options.count; i++) {
        buffer_format(message, "%s" MARK_OPENING "%s" MARK_CLOSING, i > 0 ? " and " : "",
                      offer->options.items[i] + 1);
    }
}

static Status complete_offers(const assay_request *request, const char *text, bool in_whole,
                              Buffer *message) {
    for (const char *mark = NULL; (mark = strstr(text, OFFER_OPENING)) != NULL;) {
        const char *end = NULL;
        Offer offer;
        option_find(mark, &end);
        buffer_add_bytes(message, text, (size_t)(mark - text));
        TRY(parse_offer(message->arena, mark + strlen(OFFER_OPENING), end, &offer));
        if (*offer.command == '\0' && !takes_all(request, &offer)) {
            offer.command = "score"; /* which takes every option for reading results */
        }
        if (in_whole) {
            add_whole_command(message, request, &offer);
        } else {
            add_options_alone(message, &offer);
        }
        text = end + (*end == '\0' ? 0 : MARK_BYTES);
    }
    buffer_add(message, text);
    return buffer_finish(message, &text);
}

void command_line_complete_offers(Context *context, const assay_request *request) {
    /* Python's spelling is longer than the shell's, and must fit too. */
    enum { MAX_BYTES = sizeof context->error->message * 4 / 5 };
    const char *text = context->error->message;
    if (strstr(text, OFFER_OPENING) == NULL) {
        return;
    }
    bool in_whole = has_only_words(request);
    for (size_t i = 0; i < request->option_count; i++) {
        in_whole &= !text_equal(request->options[i].flag->parameter->name, "external");
    }
    Buffer message = {.arena = context->arena};
    Status status = complete_offers(request, text, in_whole, &message);
    if (in_whole && message.length > MAX_BYTES) {
        message = (Buffer){.arena = context->arena};
        status = complete_offers(request, text, false, &message);
    }
    if (status == ASSAY_OK) {
        error_set(context->error, ASSAY_BAD_INPUT, "%s", buffer_text(&message));
    }
}
