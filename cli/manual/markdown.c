/* The lists in docs/reference/lists, in Markdown. */
#include "manual.h"

#include <ctype.h>
#include <string.h>

/* Prints the text at `key` between two pieces of Markdown, or nothing if there is none. Outside
 * backticks, its own or those of `before`, nothing in it is read as markup. */
static void print_escaped(const char *before, const assay_value *object, const char *key,
                          const char *after) {
    const char *text = text_at(object, key);
    if (*text == '\0') {
        return;
    }
    fputs(before, stdout);
    bool in_code = strchr(before, '`') != NULL;
    for (; *text != '\0'; text++) {
        in_code ^= *text == '`';
        if (!in_code && strchr("\\*<[$~", *text) != NULL) {
            putchar('\\');
        }
        putchar(*text);
    }
    fputs(after, stdout);
}

static void print_entry(const assay_value *entry) {
    print_escaped("- `", entry, "name", "`: ");
    print_escaped("", entry, "summary", "\n");
    const assay_value *parameter = NULL;
    FOR_EACH(parameter, entry, "parameters") {
        const bool has_default = assay_value_find(parameter, "default") != NULL;
        printf("  - `%s=%s`: ", text_at(parameter, "name"),
               has_default ? text_at(parameter, "default") : "...");
        print_escaped("", parameter, "help", "");
        if (strcmp(text_at(parameter, "kind"), "text") != 0) {
            print_escaped(" (", parameter, "accepts", ")");
        }
        putchar('\n');
    }
}

static void print_flag(const assay_value *flag) {
    fputs("- ", stdout);
    print_escaped("`-", flag, "letter", "`, ");
    const char *placeholder = text_at(flag, "placeholder");
    printf("`--%s%s%s`: ", text_at(flag, "name"), *placeholder != '\0' ? " " : "", placeholder);
    print_escaped("", flag, "help", "");
    if (hides_choices(flag)) {
        print_escaped("; one of ", flag, "accepts", "");
    }
    print_escaped(" (default: `", flag, "default", "`)");
    putchar('\n');
}

/* Those of a command's flags that `home` explains: in full if that is the command itself. */
static void print_flags(const assay_value *root, const assay_value *command,
                        const assay_value *home) {
    const assay_value *previous = NULL;
    const assay_value *flag = NULL;
    FOR_EACH(flag, command, "flags") {
        if (home_of(root, command, flag) != home) {
            continue;
        }
        if (home == command) {
            if (!same_field(flag, previous, "group")) {
                print_escaped("\n**", flag, "group", "**\n\n");
            }
            print_flag(flag);
        } else {
            if (previous == NULL) {
                printf("\nAs for [`%s`](#%s):", text_at(home, "name"), text_at(home, "name"));
            }
            print_escaped(previous != NULL ? ", `--" : " `--", flag, "name", "`");
        }
        previous = flag;
    }
    fputs(previous != NULL && home != command ? ".\n" : "", stdout);
}

static void print_command(const assay_value *root, const assay_value *command) {
    const char *name = text_at(command, "name");
    printf("\n## %s\n\n`assay %s %s [OPTION...]`\n", name, name, text_at(command, "usage"));
    print_escaped("\n", command, "description", "\n");
    puts("\n```sh");
    const assay_value *member = NULL;
    FOR_EACH(member, command, "examples") {
        printf("# %s\n%s\n", text_at(member, "purpose"), text_at(member, "line"));
    }
    puts("```");
    print_flags(root, command, command);
    FOR_EACH(member, root, "commands") {
        if (member != command) {
            print_flags(root, command, member);
        }
    }
}

static void print_commands_page(const assay_value *root) {
    const assay_value *command = NULL;
    FOR_EACH(command, root, "commands") {
        printf("- [`%s`](#%s): ", text_at(command, "name"), text_at(command, "name"));
        print_escaped("", command, "summary", "\n");
    }
    FOR_EACH(command, root, "commands") {
        print_command(root, command);
    }
}

void print_markdown_page(const assay_value *root, const Topic *topic) {
    const char *title = topic->title != NULL ? topic->title : "COMMANDS AND FLAGS";
    printf("# %c", *title);
    while (*++title != '\0') {
        putchar(tolower((unsigned char)*title));
    }
    printf("\n\n*Generated from `assay list %s`. Do not edit: run `build/assay_manual_writer "
           "docs/reference/lists`.*\n\n",
           topic->name);
    if (topic->title == NULL) {
        print_commands_page(root);
        return;
    }
    if (topic->flag != NULL) {
        printf(
            "Choose one with `--%s NAME`, or `NAME:KEY=VALUE,KEY=VALUE` if it has parameters.\n\n",
            topic->flag);
    }
    const assay_value *entry = NULL;
    FOR_EACH(entry, root, topic->key) {
        print_entry(entry);
    }
}
