/* Copies a template from standard input to standard output, filling in its marks; or, given a
 * folder, writes there a page of Markdown for each topic. */
#include "manual.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 1024 };

const Topic topics[] = {
    {"learners", "learners", "LEARNERS", "learner"},
    {"plans", "plans", "PLANS", "plan"},
    {"metrics", "metrics", "METRICS", "metric"},
    {"tests", "tests", "TESTS", "test"},
    {"intervals", "intervals", "INTERVALS", "interval"},
    {"generators", "generators", "GENERATORS", NULL},
    {"formats", "formats", "OUTPUT FORMATS", "format"},
    {"input-formats", "input_formats", "INPUT FORMATS", "input-format"},
    {"notes", "note_codes", "NOTE CODES", NULL},
    {"commands", "commands", NULL, NULL},
    {0},
};

static void fill_line(const char *line, const assay_value *root) {
    if (strcmp(line, "@TITLE@\n") == 0) {
        printf(".TH ASSAY 1 \"\" \"assay %s\" \"User Commands\"\n", assay_version());
    } else if (strcmp(line, "@COMMANDS@\n") == 0) {
        print_commands(root);
    } else if (strcmp(line, "@TOPICS@\n") == 0) {
        print_topics(root);
    } else if (strcmp(line, "@TABLE@\n") == 0) {
        print_completion_table(root);
    } else {
        fputs(line, stdout);
    }
}

static bool finish_output(void) {
    return fflush(stdout) == 0 && !ferror(stdout);
}

static bool fill_template(const assay_value *root) {
    char line[LONGEST_LINE];
    while (fgets(line, sizeof line, stdin) != NULL) {
        fill_line(line, root);
    }
    return finish_output() && !ferror(stdin);
}

static bool write_pages(const assay_value *root, const char *folder) {
    for (const Topic *topic = topics; topic->name != NULL; topic++) {
        char path[PATH_MAX];
        const int length = snprintf(path, sizeof path, "%s/%s.md", folder, topic->name);
        if (length >= PATH_MAX || freopen(path, "w", stdout) == NULL) {
            return false;
        }
        print_markdown_page(root, topic);
        if (!finish_output()) {
            return false;
        }
    }
    return true;
}

int main(int count, char **words) {
    assay_report *list = NULL;
    assay_error error;
    if (fetch_list(NULL, NULL, &list, &error) != ASSAY_OK) {
        fprintf(stderr, "assay_manual: %s\n", error.message);
        return EXIT_FAILURE;
    }
    const assay_value *root = assay_report_root(list);
    const bool is_done = count > 1 ? write_pages(root, words[1]) : fill_template(root);
    if (!is_done) {
        perror(count > 1 ? words[1] : "assay_manual");
    }
    assay_report_free(list);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
