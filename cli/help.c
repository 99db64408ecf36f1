/* Help. A command's page is the text of `assay list commands NAME`. */
#include "cli.h"

static const char opening[] =
    "assay evaluates predictive models: how well one will do on new data, whether it really beats\n"
    "another, and whether a benchmark can still tell them apart.\n"
    "\n"
    "Usage: assay COMMAND [ARGUMENT...] [OPTION...]\n"
    "\n";

static const char closing[] =
    "\n"
    "To begin, compare two learners on a table whose last column is the one to predict:\n"
    "  assay run data.csv -l c45 -l 1r\n"
    "\n"
    "`assay help COMMAND` shows a command's options and examples; `assay --version`, the "
    "version.\n";

assay_status show_help(Invocation *invocation, const char *command) {
    assay_error *error = &invocation->error;
    TRY(fetch_list("commands", command, &invocation->description, error));
    invocation->format = "text"; /* whatever the command itself writes */
    TRY(prepare_output(invocation));
    TRY(print_text(command == NULL ? opening : "", error));
    TRY(write_report(invocation, invocation->description));
    return print_text(command == NULL ? closing : "", error);
}
