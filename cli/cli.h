/* The assay command. It knows the library only through its public header, and learns which commands
 * and flags there are from the report of `assay list commands`. */
#ifndef ASSAY_CLI_H
#define ASSAY_CLI_H

#include <assay.h>
#include <stdbool.h>
#include <stdio.h>

#define TRY(call)                                 \
    do {                                          \
        const assay_status tried_status = (call); \
        if (tried_status != ASSAY_OK) {           \
            return tried_status;                  \
        }                                         \
    } while (0)

/* One run of the command. main frees what it holds. */
typedef struct Invocation {
    assay_request *request;
    assay_report *description; /* of the command and its flags */
    assay_report *formats;     /* fetched only to match an extension */
    assay_report *report;
    const char *format; /* NULL until given or settled */
    const char *path;   /* NULL for standard output */
    const char *plot;   /* a file or folder for figures, or NULL */
    bool quiet;
    assay_error error;
} Invocation;

/* common.c */

/* Sets the error and returns `status`. */
__attribute__((format(printf, 3, 4))) assay_status fail(assay_error *error, assay_status status,
                                                        const char *format, ...);

/* The report of `assay list [TOPIC [NAME]]`. */
assay_status fetch_list(const char *topic, const char *name, assay_report **report,
                        assay_error *error);

/* The text at `path`, or "" if there is none. */
const char *text_at(const assay_value *value, const char *path);

/* The command's entry in `description`: its name, flags and usual format. */
const assay_value *described_command(const Invocation *invocation);

bool is_terminal(FILE *stream);

/* flags.c: `words` follow the command's name, and end with NULL. */
bool asks_for(char *const *words, const char *flag, const char *short_flag);
assay_status parse_words(Invocation *invocation, char *const *words);

/* help.c: `command` is NULL for the overview. */
assay_status show_help(Invocation *invocation, const char *command);

/* output.c */

/* Settles the format, and refuses what would only fail once the work was done. */
assay_status prepare_output(Invocation *invocation);
bool has_format(const Invocation *invocation, const char *name);
bool has_figure_format(const Invocation *invocation);
assay_status write_report(Invocation *invocation, const assay_report *report);
assay_status print_text(const char *text, assay_error *error);
assay_status save_report(Invocation *invocation, const assay_report *report, const char *format,
                         const char *path);

/* plot.c: the first follows prepare_output, and asks for figures if they will be used. */
assay_status prepare_figures(Invocation *invocation);
assay_status write_figures(Invocation *invocation);

/* progress.c: executes the request, with a progress bar, until it ends or a signal stops it. */
assay_status execute_watched(Invocation *invocation);

/* signals.c */

/* Makes a closed pipe or a file size limit an error that can be reported. */
void ignore_write_signals(void);

/* Between these two, Ctrl-C and its kin only ask to stop. If one came, the second dies by it. */
void hold_stop_signals(void);
void release_stop_signals(void);
bool stop_was_asked(void);

#endif
