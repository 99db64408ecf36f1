/* The generated parts of the manual page, in roff. */
#include "manual.h"

#include <string.h>

/* Keeps roff from reading text as a request, or curling the quotes and dashes that users copy. */
static void print_escaped(const char *text) {
    fputs(*text == '.' ? "\\&" : "", stdout);
    bool in_code = false;
    for (; *text != '\0'; text++) {
        switch (*text) {
        case '\\':
            fputs("\\e", stdout);
            break;
        case '-':
            fputs("\\-", stdout);
            break;
        case '\'':
            fputs("\\(aq", stdout);
            break;
        case '`':
            in_code = !in_code;
            fputs(in_code ? "\\fB" : "\\fR", stdout);
            break;
        case '\n':
            fputs("\n\\&", stdout);
            break;
        default:
            putchar(*text);
        }
    }
}

/* Prints the text at `key` between two pieces of roff, or nothing if there is none. */
static void print_field(const char *before, const assay_value *object, const char *key,
                        const char *after) {
    if (*text_at(object, key) != '\0') {
        fputs(before, stdout);
        print_escaped(text_at(object, key));
        fputs(after, stdout);
    }
}

static void print_flag(const assay_value *flag) {
    puts(".TP");
    print_field("\\fB\\-", flag, "letter", "\\fR, ");
    print_field("\\fB\\-\\-", flag, "name", "\\fR");
    print_field(" \\fI", flag, "placeholder", "\\fR");
    print_field("\n", flag, "help", "");
    if (hides_choices(flag)) {
        print_field("; one of ", flag, "accepts", "");
    }
    print_field(" (default: ", flag, "default", ")");
    putchar('\n');
}

static void print_own_flags(const assay_value *root, const assay_value *command) {
    const assay_value *previous = NULL;
    const assay_value *flag = NULL;
    FOR_EACH(flag, command, "flags") {
        if (home_of(root, command, flag) == command) {
            if (!same_field(flag, previous, "group")) {
                print_field(".PP\n", flag, "group", ":\n");
            }
            print_flag(flag);
            previous = flag;
        }
    }
}

static void print_shared_flags(const assay_value *root, const assay_value *command) {
    const assay_value *home = NULL;
    const assay_value *flag = NULL;
    FOR_EACH(home, root, "commands") {
        size_t count = 0;
        FOR_EACH(flag, command, "flags") {
            if (home != command && home_of(root, command, flag) == home) {
                if (count++ == 0) {
                    print_field(".PP\nAs for \\fBassay ", home, "name", "\\fR:");
                }
                print_field(count > 1 ? ",\n\\fB\\-\\-" : "\n\\fB\\-\\-", flag, "name", "\\fR");
            }
        }
        fputs(count > 0 ? ".\n" : "", stdout);
    }
}

void print_commands(const assay_value *root) {
    const assay_value *command = NULL;
    FOR_EACH(command, root, "commands") {
        print_field(".TP 12\n\\fB", command, "name", "\\fR\n");
        print_field("", command, "summary", "\n");
    }
    FOR_EACH(command, root, "commands") {
        print_field(".SS assay ", command, "name", "\n");
        print_field("\\fBassay ", command, "name", "\\fR ");
        print_field("", command, "usage", " [OPTION...]\n");
        print_field(".PP\n", command, "description", "\n");
        const assay_value *example = NULL;
        FOR_EACH(example, command, "examples") {
            print_field(".IP \"\" 4\n# ", example, "purpose", "\n");
            print_field(".br\n\\fB", example, "line", "\\fR\n");
        }
        print_own_flags(root, command);
        print_shared_flags(root, command);
    }
}

static void print_entry(const assay_value *entry) {
    print_field(".TP\n\\fB", entry, "name", "\\fR\n");
    print_field("", entry, "summary", "\n");
    const assay_value *parameter = NULL;
    FOR_EACH(parameter, entry, "parameters") {
        print_field(".RS\n.TP\n\\fB", parameter, "name", "\\fR=");
        print_escaped(assay_value_find(parameter, "default") ? text_at(parameter, "default")
                                                             : "...");
        print_field("\n", parameter, "help", "");
        if (strcmp(text_at(parameter, "kind"), "text") != 0) {
            print_field(" (", parameter, "accepts", ")");
        }
        puts("\n.RE");
    }
}

void print_topics(const assay_value *root) {
    for (const Topic *topic = topics; topic->title != NULL; topic++) {
        printf(".SH %s\n", topic->title);
        if (topic->flag != NULL) {
            fputs("Chosen with \\fB\\-\\-", stdout);
            print_escaped(topic->flag);
            puts("\\fR.");
        }
        const assay_value *entry = NULL;
        FOR_EACH(entry, root, topic->key) {
            print_entry(entry);
        }
    }
}
