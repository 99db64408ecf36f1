/* The table that the three shells' completions share. A row is 'LIST|WORD|NEXT|DESCRIPTION': WORD
 * is one of LIST, and NEXT names the list that the word after it comes from. "files" stands for the
 * shell's own list, and "none" for a value that cannot be guessed; a switch has no NEXT.
 * COMMAND-flags holds a command's flags, and LIST:WORD a word's parameters. */
#include "manual.h"

#include <string.h>

enum { LONGEST_LIST_NAME = 200 };

/* Quotes and backslashes go outside the quotes, where bash, zsh and fish agree on them. */
static void print_row(const char *list, const char *prefix, const char *word, const char *next,
                      const char *description) {
    printf("        '%s|%s%s|%s|", list, prefix, word, next);
    for (const char *at = description; *at != '\0'; at++) {
        if (*at == '\'' || *at == '\\') {
            printf("'\\%c'", *at);
        } else if (*at != '`') {
            putchar(*at);
        }
    }
    puts("' \\");
}

static const char *list_of_values(const assay_value *flag) {
    const char *name = text_at(flag, "name");
    const char *placeholder = text_at(flag, "placeholder");
    if (*placeholder == '\0') {
        return "";
    }
    if (strcmp(name, "test") == 0) {
        return "all-tests";
    }
    for (const Topic *topic = topics; topic->name != NULL; topic++) {
        if (topic->flag != NULL && strcmp(topic->flag, name) == 0) {
            return topic->name;
        }
    }
    if (strcmp(name, "inner-plan") == 0) {
        return "plans";
    }
    const bool is_path =
        strstr(placeholder, "FILE") || strstr(placeholder, "PATH") || strstr(placeholder, "STORE");
    return is_path ? "files" : "none";
}

static void print_flag(const char *command, const assay_value *flag) {
    const char *name = text_at(flag, "name");
    const char *next = list_of_values(flag);
    char choices[LONGEST_LIST_NAME];
    snprintf(choices, sizeof choices, "%s--%s", command, name);
    const assay_value *choice = NULL;
    FOR_EACH(choice, flag, "choices") {
        print_row(choices, "", assay_value_text(choice), "", "");
        next = choices;
    }
    char flags[LONGEST_LIST_NAME];
    snprintf(flags, sizeof flags, "%s-flags", command);
    print_row(flags, "--", name, next, text_at(flag, "help"));
    if (*text_at(flag, "letter") != '\0') {
        print_row(flags, "-", text_at(flag, "letter"), next, text_at(flag, "help"));
    }
}

static const char *list_of_arguments(const assay_value *command) {
    static const char *const exceptions[][2] = {
        {"list", "topics"}, {"generate", "generators"}, {"interval", "none"}};
    for (size_t i = 0; i < sizeof exceptions / sizeof *exceptions; i++) {
        if (strcmp(text_at(command, "name"), exceptions[i][0]) == 0) {
            return exceptions[i][1];
        }
    }
    return "files";
}

static void print_entry(const Topic *topic, const assay_value *entry) {
    const char *name = text_at(entry, "name");
    const bool is_command = assay_value_find(entry, "flags") != NULL;
    print_row(topic->name, "", name, is_command ? list_of_arguments(entry) : "",
              text_at(entry, "summary"));
    const assay_value *member = NULL;
    FOR_EACH(member, entry, "flags") {
        print_flag(name, member);
    }
    char parameters[LONGEST_LIST_NAME];
    snprintf(parameters, sizeof parameters, "%s:%s", topic->name, name);
    FOR_EACH(member, entry, "parameters") {
        print_row(parameters, text_at(member, "name"), "=", "", text_at(member, "help"));
    }
}

/* --test also takes two tests of all models at once, which the catalog of paired tests lacks. */
static void print_all_tests(const assay_value *root) {
    const assay_value *test = NULL;
    FOR_EACH(test, root, "tests") {
        print_row("all-tests", "", text_at(test, "name"), "", text_at(test, "summary"));
    }
    print_row("all-tests", "", "friedman", "", "whether any models differ, by their ranks");
    print_row("all-tests", "", "cochran", "", "whether any models differ, on 0/1 items");
}

void print_completion_table(const assay_value *root) {
    for (const Topic *topic = topics; topic->name != NULL; topic++) {
        print_row("topics", "", topic->name, topic->name, "");
        const assay_value *entry = NULL;
        FOR_EACH(entry, root, topic->key) {
            print_entry(topic, entry);
        }
    }
    print_all_tests(root);
    print_row("commands", "", "help", "commands", "show a command's options and examples");
    print_row("-flags", "--", "help", "", "show the commands");
    print_row("-flags", "--", "version", "", "show the version");
}
