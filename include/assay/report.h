/* Reports: the result of a request, to read as typed values or to render. */
#ifndef ASSAY_REPORT_H
#define ASSAY_REPORT_H

#include "core.h"
#include "table.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct assay_report assay_report;

/* A part of the tree that the JSON output shows. It belongs to its report. Every function on values
 * accepts NULL, which reads as ASSAY_NULL, so that look-ups can be chained. */
typedef struct assay_value assay_value;

typedef enum assay_type {
    ASSAY_NULL = 0,
    ASSAY_BOOLEAN = 1,
    ASSAY_INTEGER = 2,
    ASSAY_NUMBER = 3,
    ASSAY_TEXT = 4,
    ASSAY_LIST = 5,
    ASSAY_OBJECT = 6
} assay_type;

ASSAY_API const assay_value *assay_report_root(const assay_report *report);

/* Follows a path of keys and list indices, such as "results.0.metrics.accuracy". NULL if absent. */
ASSAY_API const assay_value *assay_value_find(const assay_value *value, const char *path);

ASSAY_API assay_type assay_value_type(const assay_value *value);

/* The members of a list or object. Past the end, or on another type, these give 0 or NULL. */
ASSAY_API size_t assay_value_count(const assay_value *value);
ASSAY_API const assay_value *assay_value_at(const assay_value *value, size_t index);
ASSAY_API const char *assay_value_key(const assay_value *object, size_t index);

/* A number, an integer, or a boolean as 0 or 1. NaN for any other type. */
ASSAY_API double assay_value_number(const assay_value *value);

/* NULL for any type but text. */
ASSAY_API const char *assay_value_text(const assay_value *value);

/* Reads an object of `value`, `low`, `high` and `method`. All NaN, with a reason, for any other. */
ASSAY_API assay_estimate assay_value_estimate(const assay_value *value);

/* Renders a report. `format` is a spec, one of those that `assay list formats` shows: "json",
 * "text" or "text:colour=yes". The caller frees `*text` with assay_text_free. */
ASSAY_API ASSAY_MUST_USE assay_status assay_report_render(const assay_report *report,
                                                          const char *format, char **text,
                                                          assay_error *error);

/* The names that "csv:table=NAME" and "svg:figure=NAME" take; a table's may recur. They belong to
 * the report. NULL past the last. */
ASSAY_API const char *assay_report_table_name(const assay_report *report, size_t index);
ASSAY_API const char *assay_report_figure_name(const assay_report *report, size_t index);

/* Refuses a bad format, so that a caller can find out before a long analysis. */
ASSAY_API ASSAY_MUST_USE assay_status assay_format_check(const char *format, assay_error *error);

/* Renders a report to a file, which is replaced whole or not at all. A store, and a file that its
 * request read or wrote, are refused. `on_progress` may be NULL. */
ASSAY_API ASSAY_MUST_USE assay_status assay_report_save(const assay_report *report,
                                                        const char *format, const char *path,
                                                        assay_progress_callback on_progress,
                                                        void *user, assay_error *error);

/* Writes text that was rendered earlier, whole or not at all, and never over a store. */
ASSAY_API ASSAY_MUST_USE assay_status assay_text_save(const char *text, const char *path,
                                                      assay_error *error);

/* Takes the next piece of the text. Any status but ASSAY_OK stops the writing, and is returned. */
typedef assay_status (*assay_write_callback)(void *user, const char *bytes, size_t length);

/* Renders a report in pieces, so that generated data need never be held whole. */
ASSAY_API ASSAY_MUST_USE assay_status assay_report_write(const assay_report *report,
                                                         const char *format,
                                                         assay_write_callback callback, void *user,
                                                         assay_error *error);

/* As assay_report_write, for a front end of another spelling. JSON, and the documents in text,
 * Markdown and LaTeX, name options in its way. */
ASSAY_API ASSAY_MUST_USE assay_status assay_report_write_spelt(const assay_report *report,
                                                               const char *format,
                                                               assay_spelling spelling,
                                                               assay_write_callback callback,
                                                               void *user, assay_error *error);

/* One of the report's own texts, as assay_value_text gave it, in another spelling. It belongs to
 * the report. */
ASSAY_API const char *assay_report_spell(const assay_report *report, const char *text,
                                         assay_spelling spelling);

/* Writes HTML to go inside another page, such as a notebook: the content of the format "html", with
 * no style, script or contents list. `number` keeps the ids of one page's reports apart. */
ASSAY_API ASSAY_MUST_USE assay_status assay_report_embed(const assay_report *report,
                                                         uint32_t number,
                                                         assay_write_callback callback, void *user,
                                                         assay_error *error);

/* As assay_report_embed, for a front end of another spelling. */
ASSAY_API ASSAY_MUST_USE assay_status assay_report_embed_spelt(const assay_report *report,
                                                               uint32_t number,
                                                               assay_spelling spelling,
                                                               assay_write_callback callback,
                                                               void *user, assay_error *error);

/* A cell is in `numbers` or in `texts`, or else it is empty. */
typedef struct assay_column {
    const char *name;
    assay_type type; /* the widest of its cells', up to ASSAY_TEXT; ASSAY_NULL if all are empty */
    size_t row_count;
    const double *numbers;    /* NaN where a cell is no number; a boolean is 0 or 1 */
    const char *const *texts; /* NULL where a cell is no text; itself NULL below ASSAY_TEXT */
} assay_column;

/* Any status but ASSAY_OK stops the reading, and is returned. */
typedef assay_status (*assay_column_callback)(void *user, const assay_column *column);

/* Gives in turn each column that "csv:table=NAME" would write. A NULL `table` is the main one, or
 * generated data. `on_progress` may be NULL, and has the same `user`. */
ASSAY_API ASSAY_MUST_USE assay_status assay_report_columns(const assay_report *report,
                                                           const char *table,
                                                           assay_column_callback callback,
                                                           assay_progress_callback on_progress,
                                                           void *user, assay_error *error);

/* One learner's predictions of the test rows of one data set. It borrows from its report. */
typedef struct assay_predictions {
    assay_table *table;   /* the columns that "save-predictions" writes; the caller frees it */
    const char *positive; /* the positive class; NULL if there is none */
    double test_fraction; /* for the option of that name; NaN if the rows are one test set */
    uint64_t reserved[4]; /* room for later releases' fields */
} assay_predictions;

/* By data set and then learner. There are none without assay_request_keep_predictions. */
ASSAY_API size_t assay_report_predictions_count(const assay_report *report);
ASSAY_API ASSAY_MUST_USE assay_status assay_report_predictions(const assay_report *report,
                                                               size_t index,
                                                               assay_predictions *predictions,
                                                               assay_error *error);

ASSAY_API void assay_text_free(char *text);
ASSAY_API void assay_report_free(assay_report *report);

#ifdef __cplusplus
}
#endif

#endif
