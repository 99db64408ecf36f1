/* The command's entry: flags in, one request to the library, a report out. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

enum { EXIT_BAD_USAGE = 2, EXIT_GATE_NOT_MET = 3 };

static assay_status show_version(assay_error *error) {
    char line[64];
    snprintf(line, sizeof line, "assay %s\n", assay_version());
    return print_text(line, error);
}

static assay_status run_command(Invocation *invocation, const char *name, char *const *words) {
    TRY(assay_request_new(name, &invocation->request, &invocation->error));
    TRY(fetch_list("commands", name, &invocation->description, &invocation->error));
    TRY(parse_words(invocation, words));
    TRY(prepare_output(invocation));
    TRY(prepare_figures(invocation));
    TRY(execute_watched(invocation));
    TRY(write_report(invocation, invocation->report));
    return write_figures(invocation);
}

static bool is_help(const char *word) {
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static assay_status dispatch(Invocation *invocation, char *const *words) {
    if (words[0] == NULL || is_help(words[0]) || asks_for(words, "--help", "-h")) {
        while (*words != NULL && is_help(*words)) {
            words++;
        }
        return show_help(invocation, *words == NULL || **words == '-' ? NULL : *words);
    }
    if (strcmp(words[0], "version") == 0 || asks_for(words, "--version", NULL)) {
        return show_version(&invocation->error);
    }
    if (words[0][0] == '-') {
        return fail(&invocation->error, ASSAY_BAD_USAGE,
                    "a command must come before '%s'; `assay help` lists them", words[0]);
    }
    return run_command(invocation, words[0], words + 1);
}

static bool is_false(const assay_value *root, const char *path) {
    return assay_value_number(assay_value_find(root, path)) == 0;
}

/* A report can be written in full, and still tell of a failure. */
static int judge_report(const assay_report *report) {
    const assay_value *root = assay_report_root(report);
    const size_t failures = assay_value_count(assay_value_find(root, "failures"));
    if (failures > 0) {
        fprintf(stderr, "assay: %zu run%s of external learners failed; the report says why\n",
                failures, failures == 1 ? "" : "s");
        return EXIT_FAILURE;
    }
    if (is_false(root, "complete")) {
        fputs("assay: the merged store was written, but lacks trials; the report says which\n",
              stderr);
        return EXIT_FAILURE;
    }
    return is_false(root, "gate.passed") || is_false(root, "comparison.gate.passed")
               ? EXIT_GATE_NOT_MET
               : EXIT_SUCCESS;
}

static int complain(const assay_error *error) {
    fprintf(stderr, "assay: %s\n", error->message);
    return error->status == ASSAY_BAD_USAGE ? EXIT_BAD_USAGE : EXIT_FAILURE;
}

int main(int count, char **words) {
    ignore_write_signals();
    Invocation invocation = {0};
    const int exit_status = dispatch(&invocation, words + (count > 0)) == ASSAY_OK
                                ? judge_report(invocation.report)
                                : complain(&invocation.error);
    assay_request_free(invocation.request);
    assay_report_free(invocation.description);
    assay_report_free(invocation.formats);
    assay_report_free(invocation.report);
    return exit_status;
}
