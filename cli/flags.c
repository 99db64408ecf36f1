/* Turning the words of a command line into a request. */
#include "cli.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 200 };

typedef struct Parser {
    Invocation *invocation;
    const assay_value *command;
    char *const *next;
} Parser;

bool asks_for(char *const *words, const char *flag, const char *short_flag) {
    for (; *words != NULL && strcmp(*words, "--") != 0; words++) {
        if (strcmp(*words, flag) == 0 || (short_flag != NULL && strcmp(*words, short_flag) == 0)) {
            return true;
        }
    }
    return false;
}

/* "-" is standard input, and "-3" or "-.5" a number. */
static bool looks_like_flag(const char *word) {
    return word[0] == '-' && word[1] != '\0' && strchr("0123456789.", word[1]) == NULL;
}

/* As in the library, a long name may be in any case, and have underscores for dashes. */
static bool same_letter(char known, char typed, size_t length) {
    const int folded = typed == '_' ? '-' : tolower((unsigned char)typed);
    return known == typed || (length > 1 && known == folded);
}

/* The flag whose `key` ("name" or "letter") is the first `length` bytes of `text`, or NULL. */
static const assay_value *find_flag(const Parser *parser, const char *key, const char *text,
                                    size_t length) {
    const assay_value *flags = assay_value_find(parser->command, "flags");
    for (size_t i = 0; length > 0 && i < assay_value_count(flags); i++) {
        const char *known = text_at(assay_value_at(flags, i), key);
        size_t same = 0;
        while (same < length && known[same] != '\0' &&
               same_letter(known[same], text[same], length)) {
            same++;
        }
        if (same == length && known[same] == '\0') {
            return assay_value_at(flags, i);
        }
    }
    return NULL;
}

static bool is_flag_in_place_of_value(const Parser *parser, const char *word) {
    return strncmp(word, "--", 2) == 0 ||
           (word[0] == '-' && find_flag(parser, "letter", word + 1, strlen(word + 1)) != NULL);
}

static bool is_for_command_line(const assay_value *flag) {
    return assay_value_number(assay_value_find(flag, "command_line_only")) != 0;
}

static assay_status set_flag(Invocation *invocation, const assay_value *flag, const char *value) {
    const char *name = text_at(flag, "name");
    if (!is_for_command_line(flag)) {
        return assay_request_set(invocation->request, name, value, &invocation->error);
    }
    if (strcmp(name, "format") == 0) {
        invocation->format = value;
    } else if (strcmp(name, "output") == 0) {
        const bool is_standard = strcmp(value, "-") == 0 || strcmp(value, "/dev/stdout") == 0;
        invocation->path = is_standard ? NULL : value;
    } else if (strcmp(name, "plot") == 0) {
        invocation->plot = value;
    } else if (strcmp(name, "quiet") == 0) {
        invocation->quiet = true;
    }
    return ASSAY_OK;
}

/* `value` is what was joined to the flag, or NULL. */
static assay_status take_flag(Parser *parser, const assay_value *flag, const char *value) {
    assay_error *error = &parser->invocation->error;
    const char *name = text_at(flag, "name");
    if (strcmp(text_at(flag, "kind"), "switch") == 0) {
        if (value != NULL && is_for_command_line(flag)) {
            return fail(error, ASSAY_BAD_USAGE, "--%s takes no value", name);
        }
        return set_flag(parser->invocation, flag, value != NULL ? value : "yes");
    }
    if (value == NULL) {
        if (*parser->next == NULL || is_flag_in_place_of_value(parser, *parser->next)) {
            return fail(error, ASSAY_BAD_USAGE, "--%s needs a value; write --%s %s", name, name,
                        text_at(flag, "placeholder"));
        }
        value = *parser->next++;
    }
    return set_flag(parser->invocation, flag, value);
}

static assay_status take_long_flag(Parser *parser, const char *text) {
    const size_t length = strcspn(text, "=");
    const assay_value *flag = find_flag(parser, "name", text, length);
    if (flag != NULL) {
        return take_flag(parser, flag, text[length] == '=' ? text + length + 1 : NULL);
    }
    /* The library words the refusal, since it can suggest the nearest name. */
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    return assay_request_set(parser->invocation->request, name, "", &parser->invocation->error);
}

static assay_status take_short_flag(Parser *parser, const char *text) {
    assay_error *error = &parser->invocation->error;
    const assay_value *spelt_out = find_flag(parser, "name", text, strcspn(text, "="));
    if (spelt_out != NULL) {
        return fail(error, ASSAY_BAD_USAGE, "a long option takes two dashes; did you mean '--%s'?",
                    text_at(spelt_out, "name"));
    }
    const assay_value *flag = find_flag(parser, "letter", text, 1);
    if (flag == NULL) {
        const char *command = text_at(parser->command, "name");
        return fail(error, ASSAY_BAD_USAGE, "%s has no option '-%s'; see `assay help %s`", command,
                    text, command);
    }
    return take_flag(parser, flag, text[1] == '\0' ? NULL : text + 1 + (text[1] == '='));
}

assay_status parse_words(Invocation *invocation, char *const *words) {
    Parser parser = {invocation, described_command(invocation), words};
    bool flags_ended = false;
    while (*parser.next != NULL) {
        const char *word = *parser.next++;
        if (flags_ended || !looks_like_flag(word)) {
            TRY(assay_request_add_argument(invocation->request, word, &invocation->error));
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else {
            TRY(word[1] == '-' ? take_long_flag(&parser, word + 2)
                               : take_short_flag(&parser, word + 1));
        }
    }
    return ASSAY_OK;
}
