/* Copies a template from standard input to standard output, filling in its marks. */
#include "manual.h"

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

int main(void) {
    assay_report *list = NULL;
    assay_error error;
    if (fetch_list(NULL, NULL, &list, &error) != ASSAY_OK) {
        fprintf(stderr, "assay_manual: %s\n", error.message);
        return EXIT_FAILURE;
    }
    char line[LONGEST_LINE];
    while (fgets(line, sizeof line, stdin) != NULL) {
        fill_line(line, assay_report_root(list));
    }
    assay_report_free(list);
    return fflush(stdout) != 0 || ferror(stdout) || ferror(stdin) ? EXIT_FAILURE : EXIT_SUCCESS;
}
