/* Requests: every analysis that the command offers, under the same names and options. */
#ifndef ASSAY_REQUEST_H
#define ASSAY_REQUEST_H

#include "core.h"
#include "learner.h"
#include "metric.h"
#include "report.h"
#include "table.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct assay_request assay_request;

/* Starts a request for a command, such as "run" or "ceiling"; or for "metric", which reads as
 * "score" does and reports only one metric's `estimate`, without its interval if "value-only" is
 * set. */
ASSAY_API ASSAY_MUST_USE assay_status assay_request_new(const char *command,
                                                        assay_request **request,
                                                        assay_error *error);

/* Sets an option, named as its flag is without the dashes: ("plan", "cv:folds=5"). A switch takes
 * "yes" or "no". An option that takes several values gains one with each call; any other keeps the
 * last. An unknown name or a value out of range is refused here. Both strings are copied. */
ASSAY_API ASSAY_MUST_USE assay_status assay_request_set(assay_request *request, const char *option,
                                                        const char *value, assay_error *error);

/* Adds what the command line would give without a flag: for most commands a file's path, where "-"
 * is standard input. It is copied. */
ASSAY_API ASSAY_MUST_USE assay_status assay_request_add_argument(assay_request *request,
                                                                 const char *argument,
                                                                 assay_error *error);

/* Adds a table in place of a file. It is borrowed until the request is freed. */
ASSAY_API ASSAY_MUST_USE assay_status assay_request_add_table(assay_request *request,
                                                              const assay_table *table,
                                                              assay_error *error);

/* Gives a table in place of the file that the option "test-data" or "cost-matrix" names. It is
 * borrowed until the request is freed. */
ASSAY_API ASSAY_MUST_USE assay_status assay_request_set_table(assay_request *request,
                                                              const char *option,
                                                              const assay_table *table,
                                                              assay_error *error);

/* Adds a learner, in order among those set with the option "learner". `name` is copied, as is
 * `identity`: any text that changes when the learner's results would, such as its settings or a
 * hash of its code. A store refuses a name that it holds under another identity. If it is NULL, the
 * name alone tells the learner. */
ASSAY_API ASSAY_MUST_USE assay_status assay_request_add_learner(assay_request *request,
                                                                const char *name,
                                                                const char *identity,
                                                                assay_learner_callback callback,
                                                                void *user, assay_error *error);

/* Adds a metric, in order among those set with the option "metric". The definition and its texts
 * are copied; `user` is borrowed until the request is freed. */
ASSAY_API ASSAY_MUST_USE assay_status assay_request_add_metric(
    assay_request *request, const assay_metric_definition *definition, assay_error *error);

/* Adds a split of the caller's own, in place of the option "plan". Its rows are those of the input
 * that was added `input`-th, both counted from 0, and are copied. Add repeated folds repeat by
 * repeat: the design that intervals and tests allow for is read from the rows. */
ASSAY_API ASSAY_MUST_USE assay_status assay_request_add_split(
    assay_request *request, size_t input, const int32_t *training, size_t training_count,
    const int32_t *test, size_t test_count, assay_error *error);

/* Has "run" keep its predictions for assay_report_predictions, unless they would take more than
 * about `most_bytes`. */
ASSAY_API void assay_request_keep_predictions(assay_request *request, size_t most_bytes);

/* Says that the identity of a learner already added may miss a change, as in code that it calls.
 * A run that resumes from a store then trains one stored split again, and stops if it differs. */
ASSAY_API void assay_request_recheck_learner(assay_request *request, const char *name);

/* Says that a learner already added reads the trial's `sparse`. Otherwise sparse features are
 * filled in for it. */
ASSAY_API void assay_request_accept_sparse(assay_request *request, const char *name);

/* Says that the caller will write to `path` afterwards. Executing then fails before any work if
 * that could not be done, or would replace a store or a file that the request reads or writes.
 * Messages call it `option`. Both strings are copied. */
ASSAY_API ASSAY_MUST_USE assay_status assay_request_add_destination(assay_request *request,
                                                                    const char *option,
                                                                    const char *path,
                                                                    assay_error *error);

/* A non-zero return from the callback cancels the request. */
ASSAY_API void assay_request_on_progress(assay_request *request, assay_progress_callback callback,
                                         void *user);

typedef struct assay_note {
    const char *code;
    const char *text;
} assay_note;

/* Called, on the thread that executes the request, with each note that casts doubt on the training
 * to come, so that it can be shown before a long wait. The report has the note too. */
typedef void (*assay_warning_callback)(void *user, const assay_note *note);

ASSAY_API void assay_request_on_warning(assay_request *request, assay_warning_callback callback,
                                        void *user);

typedef struct assay_prompt {
    const char *text;
    int is_question; /* if 0, the person need only read the text, and any reply will do */
} assay_prompt;

/* How "quiz" talks to a person, on the thread that executes the request. Show the text, and return
 * the line that they type, which must last until the next call; NULL ends the quiz. */
typedef const char *(*assay_dialogue_callback)(void *user, const assay_prompt *prompt);

ASSAY_API void assay_request_on_dialogue(assay_request *request, assay_dialogue_callback callback,
                                         void *user);

/* Does the analysis. The caller owns the report, which borrows nothing from the request. */
ASSAY_API ASSAY_MUST_USE assay_status assay_request_execute(const assay_request *request,
                                                            assay_report **report,
                                                            assay_error *error);

ASSAY_API void assay_request_free(assay_request *request);

#ifdef __cplusplus
}
#endif

#endif
