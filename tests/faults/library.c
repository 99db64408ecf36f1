/* A job of the public calls that the command never makes. It prints what they give. */
#include "job.h"

#include <assay.h>
#include <stdio.h>

#define TRY(call)                           \
    do {                                    \
        const assay_status status = (call); \
        if (status != ASSAY_OK) {           \
            return status;                  \
        }                                   \
    } while (0)

enum { ROWS = 12 };

static const double sizes[ROWS] = {.1, .9, .3, .6, .55, .8, .2, .4, .35, .7, .15, .95};
static const double truths[ROWS] = {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1};
static const int32_t classes[ROWS] = {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1};
static const int32_t groups[ROWS] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5};

typedef struct Held {
    assay_splits *splits;
    assay_table *table;
    assay_request *request;
    assay_report *report;
    char *text;
} Held;

static assay_status use_arrays(Held *held, assay_error *error) {
    assay_estimate estimate;
    TRY(assay_proportion(3, 10, "exact", 0.95, &estimate, error));
    printf("%a\n", estimate.low);
    TRY(assay_metric("auc", truths, sizes, NULL, ROWS, 0.95, &estimate, error));
    printf("%a\n", estimate.low);
    TRY(assay_metric("mae", truths, sizes, sizes, ROWS, 0.95, &estimate, error));
    printf("%a\n", estimate.low);
    assay_test_result result;
    TRY(assay_paired_test("corrected-t", truths, sizes, ROWS, 4, 0.95, &result, error));
    printf("%a\n", result.p);
    TRY(assay_splits_new("cv:folds=3", ROWS, classes, NULL, groups, NULL, 1, &held->splits, error));
    const int32_t *rows = NULL;
    size_t count = 0;
    TRY(assay_splits_rows(held->splits, 1, ASSAY_TEST, &rows, &count, error));
    fwrite(rows, sizeof *rows, count, stdout);
    return ASSAY_OK;
}

static assay_status guess_by_size(void *user, const assay_trial *trial, double *outputs,
                                  assay_error *error) {
    (void)user;
    (void)error;
    for (size_t i = 0; i < trial->test_count; i++) {
        outputs[2 * i + 1] = trial->features[0][trial->test_rows[i]];
        outputs[2 * i] = 1 - outputs[2 * i + 1];
    }
    return ASSAY_OK;
}

static assay_status use_table(Held *held, assay_error *error) {
    static const char *const levels[] = {"no", "yes", "1", "2", "3", "?"};
    TRY(assay_table_new("table", ROWS, &held->table, error));
    TRY(assay_table_add_numbers(held->table, "size", sizes, error));
    TRY(assay_table_add_labels(held->table, "kind", groups, levels, 6, error));
    TRY(assay_table_set_traits(held->table, "kind", ASSAY_CATEGORIES, error));
    TRY(assay_table_add_labels(held->table, "y", classes, levels, 2, error));
    TRY(assay_request_new("run", &held->request, error));
    TRY(assay_request_add_table(held->request, held->table, error));
    TRY(assay_request_set_table(held->request, "test-data", held->table, error));
    TRY(assay_request_set(held->request, "threads", "1", error));
    TRY(assay_request_add_learner(held->request, "mine", "1", guess_by_size, NULL, error));
    TRY(assay_request_execute(held->request, &held->report, error));
    TRY(assay_report_render(held->report, "json", &held->text, error));
    puts(held->text);
    return ASSAY_OK;
}

int library_main(void) {
    Held held = {0};
    assay_error error = {0};
    const bool failed =
        use_arrays(&held, &error) != ASSAY_OK || use_table(&held, &error) != ASSAY_OK;
    assay_text_free(held.text);
    assay_report_free(held.report);
    assay_request_free(held.request);
    assay_table_free(held.table);
    assay_splits_free(held.splits);
    fputs(failed ? error.message : "", stderr);
    return failed;
}
