/* Requests, through the public header alone. */
#include "support.h"

#include <assay.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static assay_request *request_for(const char *command, const char *first, const char *second) {
    assay_request *request = NULL;
    assert_int_equal(assay_request_new(command, &request, NULL), ASSAY_OK);
    assert_true(first == NULL || assay_request_add_argument(request, first, NULL) == ASSAY_OK);
    assert_true(second == NULL || assay_request_add_argument(request, second, NULL) == ASSAY_OK);
    return request;
}

static assay_report *execute(const assay_request *request) {
    assay_report *report = NULL;
    assay_error error;
    if (assay_request_execute(request, &report, &error) != ASSAY_OK) {
        fail_msg("%s", error.message);
    }
    return report;
}

static const assay_value *find(const assay_report *report, const char *path) {
    return assay_value_find(assay_report_root(report), path);
}

static void a_report_outlives_its_request(void **state) {
    (void)state;
    char successes[] = "81";
    assay_request *request = request_for("interval", successes, "263");
    successes[0] = '0';
    assay_report *usual = execute(request);
    assert_int_equal(assay_request_set(request, "level", "0.5", NULL), ASSAY_OK);
    assay_report *narrow = execute(request);
    assay_request_free(request);
    const assay_estimate estimate = assay_value_estimate(find(usual, "estimate"));
    assert_close(estimate.low, 0.2553, 2e-4); /* Newcombe (1998), method 3 */
    assert_true(assay_value_estimate(find(narrow, "estimate")).low > estimate.low);
    char *text = NULL;
    assert_int_equal(assay_report_render(usual, "text", &text, NULL), ASSAY_OK);
    assert_non_null(strstr(text, "30.8%"));
    assay_text_free(text);
    assert_int_equal(assay_report_render(usual, "jsno", &text, NULL), ASSAY_BAD_USAGE);
    assert_null(text);
    assay_report_free(usual);
    assay_report_free(narrow);
}

static void misuse_is_refused_in_words(void **state) {
    Context *context = *state;
    assay_error *error = context->error;
    assay_request *request = NULL;
    assert_refused(context, assay_request_new("intreval", &request, error), "'interval'?");
    assert_null(request);
    assert_refused(context, assay_request_new(NULL, &request, error), "NULL");
    request = request_for("interval", "3", NULL);
    assert_refused(context, assay_request_set(request, "levle", "0.9", error), "'--level'?");
    assert_refused(context, assay_request_set(request, "level", "95", error), "below 1");
    assert_refused(context, assay_request_set(request, "format", "json", error), "command line");
    assert_refused(context, assay_request_add_table(request, NULL, error), "NULL");
    assay_report *report = NULL;
    assert_refused(context, assay_request_execute(request, &report, error), "is missing");
    assert_null(report);
    assay_request_free(request);
    assay_request_free(NULL);
}

static assay_status predict_first_class(void *user, const assay_trial *trial, double *outputs,
                                        assay_error *error) {
    (void)user;
    (void)error;
    for (size_t i = 0; i < trial->test_count * trial->class_count; i++) {
        outputs[i] = i % trial->class_count == 0;
    }
    return ASSAY_OK;
}

static assay_status run_stored_callback(const char *store, const char *identity) {
    assay_request *request = request_for("decompose", "gaussians:rows=10", NULL);
    assay_report *report = NULL;
    assert_false(
        assay_request_set(request, "store", store, NULL) ||
        assay_request_set(request, "resamples", "2", NULL) ||
        assay_request_set(request, "test-rows", "5", NULL) ||
        assay_request_add_learner(request, "mine", identity, predict_first_class, NULL, NULL));
    const assay_status status = assay_request_execute(request, &report, NULL);
    assay_request_free(request);
    assay_report_free(report);
    return status;
}

static void a_store_refuses_a_callback_of_another_identity(void **state) {
    (void)state;
    char store[] = "/tmp/assay-store-XXXXXX";
    close(mkstemp(store));
    assert_int_equal(run_stored_callback(store, "one"), ASSAY_OK);
    assert_int_equal(run_stored_callback(store, "one"), ASSAY_OK);
    assert_int_equal(run_stored_callback(store, "two"), ASSAY_BAD_INPUT);
    assert_int_equal(run_stored_callback(store, NULL), ASSAY_BAD_INPUT);
    unlink(store);
}

static void a_callback_learner_takes_its_place_in_order(void **state) {
    (void)state;
    const double x[] = {1, 2, 3, 4, 5, 6, 7, 8};
    const int32_t y[] = {0, 0, 1, 1, 1, 1, 1, 1};
    assay_table *table = NULL;
    assay_request *request = request_for("run", NULL, NULL);
    assert_false(
        assay_table_new("tiny", COUNT_OF(x), &table, NULL) ||
        assay_table_add_numbers(table, "x", x, NULL) ||
        assay_table_add_labels(table, "y", y, (const char *[]){"a", "b"}, 2, NULL) ||
        assay_request_add_table(request, table, NULL) ||
        assay_request_set(request, "plan", "loo", NULL) ||
        assay_request_set(request, "learner", "baseline", NULL) ||
        assay_request_add_learner(request, "mine", NULL, predict_first_class, NULL, NULL) ||
        assay_request_set(request, "learner", "nb", NULL));
    assay_report *report = execute(request);
    assay_request_free(request);
    assay_table_free(table);
    assert_string_equal(assay_value_text(find(report, "results.1.model")), "mine");
    assert_close(assay_value_number(find(report, "results.0.metrics.accuracy.value")), 0.75, 1e-12);
    assert_close(assay_value_number(find(report, "results.1.metrics.accuracy.value")), 0.25, 1e-12);
    assay_report_free(report);
}

static assay_status predict_class_asked(void *user, const assay_trial *trial, double *outputs,
                                        assay_error *error) {
    (void)user, (void)outputs, (void)error;
    const char *asked = assay_trial_setting(trial, "class");
    for (size_t row = 0; row < trial->test_count; row++) {
        trial->predicted_classes[row] = asked != NULL && *asked == '1';
    }
    return ASSAY_OK;
}

static assay_status draw_curve_over(const char *over, assay_report **report, assay_error *error) {
    assay_request *request =
        request_for("curve", PROJECT_DIRECTORY "/examples/breast_cancer.csv", NULL);
    assert_false(assay_request_set(request, "over", over, NULL) ||
                 assay_request_add_learner(request, "mine", NULL, predict_class_asked, NULL, NULL));
    const assay_status status = assay_request_execute(request, report, error);
    assay_request_free(request);
    return status;
}

static void a_callback_must_read_the_parameter_that_is_varied(void **state) {
    (void)state;
    assay_report *report = NULL;
    assay_error error;
    assert_int_equal(draw_curve_over("depth=[0,1]", &report, &error), ASSAY_BAD_USAGE);
    assert_non_null(strstr(error.message, "never asked for 'depth'"));
    assert_int_equal(draw_curve_over("class=[0,1]", &report, &error), ASSAY_OK);
    const double first = assay_value_number(find(report, "series.0.training.value"));
    assert_close(fmin(first, 1 - first), 212.0 / 569, 1e-3);
    assert_close(assay_value_number(find(report, "series.1.training.value")), 1 - first, 1e-12);
    assay_report_free(report);
}

static int stop_at_once(void *user, const assay_progress *progress) {
    *(bool *)user = progress->stage != NULL && progress->done <= progress->total;
    return 1;
}

static void the_progress_callback_can_cancel(void **state) {
    (void)state;
    assay_request *request =
        request_for("run", PROJECT_DIRECTORY "/examples/breast_cancer.csv", NULL);
    assert_int_equal(assay_request_set(request, "learner", "nb", NULL), ASSAY_OK);
    bool was_called = false;
    assay_request_on_progress(request, stop_at_once, &was_called);
    assay_report *report = NULL;
    assert_int_equal(assay_request_execute(request, &report, NULL), ASSAY_CANCELLED);
    assert_true(was_called);
    assert_null(report);
    assay_request_free(request);
}

static void generated_rows_are_in_the_tree(void **state) {
    (void)state;
    assay_request *request = request_for("generate", "waveform:rows=30", NULL);
    assay_report *report = execute(request);
    char *text = NULL;
    assert_int_equal(assay_report_render(report, "csv", &text, NULL), ASSAY_OK);
    assert_int_equal(assay_value_count(find(report, "rows")), 30);
    assert_string_equal(assay_value_text(find(report, "columns.21")), "y");
    const char *cell = strchr(text, '\n');
    for (size_t row = 0; row < 30; row++) {
        const assay_value *cells = assay_value_at(find(report, "rows"), row);
        for (size_t i = 0; i < 21; i++, cell = strchr(cell + 1, ',')) {
            assert_true(assay_value_number(assay_value_at(cells, i)) == strtod(cell + 1, NULL));
        }
        const char *label = assay_value_text(assay_value_at(cells, 21));
        assert_memory_equal(cell + 1, label, strlen(label));
        cell += 1 + strlen(label);
    }
    assay_text_free(text);
    assay_report_free(report);
    assay_request_free(request);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_report_outlives_its_request),
        TEST(misuse_is_refused_in_words),
        TEST(a_store_refuses_a_callback_of_another_identity),
        TEST(a_callback_learner_takes_its_place_in_order),
        TEST(a_callback_must_read_the_parameter_that_is_varied),
        TEST(generated_rows_are_in_the_tree),
        TEST(the_progress_callback_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
