/* The tree of values, typed access to it, and the JSON format. */
#include "support.h"

#include "report/format.h"
#include <math.h>
#include <string.h>

static const char *json_of(Context *context, Report *report) {
    Buffer output = {.arena = context->arena};
    assert_ok(context, report_finish(report, context));
    assert_ok(context, report_render(context, report, "json", &output));
    assay_report_free(report);
    return buffer_text(&output);
}

static void json_has_the_promised_shape(void **state) {
    Context *context = *state;
    Report *report = report_new("demo");
    Value *row = put_object(put_list(report_root(report), "results"), NULL);
    put_count(row, "n", SIZE_MAX);
    put_boolean(row, "certain", true);
    put_estimate(row, "mean", (Estimate){0.1, -0.0, 1e300, "t", NULL});
    put_indices(row, "rows", (const int32_t[]){0, 10, INT32_MAX}, 3);
    put_list(row, "none");
    report_answer(report, "It is %s.", "so");
    report_method(report, "A method.");
    report_method(report, "A method.");
    add_note(context, NOTE_LUCK, "Lucky.");
    add_reading(context, "A file.");
    assert_string_equal(
        json_of(context, report),
        "{\n  \"schema\": 1,\n  \"command\": \"demo\",\n"
        "  \"notes\": [\n    {\"code\": \"luck\", \"text\": \"Lucky.\"}\n  ],\n"
        "  \"answer\": [\n    \"It is so.\"\n  ],\n"
        "  \"results\": [\n    {\n      \"n\": 18446744073709551615,\n      \"certain\": true,\n"
        "      \"mean\": {\"value\": 0.1, \"low\": 0, \"high\": 1e+300, \"method\": \"t\"},\n"
        "      \"rows\": [0,10,2147483647],\n      \"none\": []\n    }\n  ],\n"
        "  \"inputs\": [\n    \"A file.\"\n  ],\n  \"methods\": [\n    \"A method.\"\n  ]\n}\n");
}

static void an_undefined_number_is_null_with_one_reason(void **state) {
    Report *report = report_new("demo");
    Value *pair = put_object(report_root(report), "pair");
    put_number(pair, "statistic", INFINITY);
    put_number_or_reason(pair, "p", NAN, "no spread");
    put_number_or_reason(pair, "q", NAN, "a later reason");
    put_text(pair, "reason", "a third");
    put_estimate(report_root(report), "mean", (Estimate){1, NAN, NAN, "t", "one value"});
    put_number(put_list(put_object(report_root(report), "curve"), "points"), NULL, NAN);
    const char *json = json_of(*state, report);
    assert_non_null(
        strstr(json, "{\"statistic\": null, \"reason\": \"no spread\", \"p\": null, \"q\": null}"));
    assert_non_null(strstr(json, "\"high\": null, \"method\": \"t\", \"reason\": \"one value\"}"));
    assert_non_null(strstr(json, "\"points\": [null],\n    \"reason\": \"not defined"));
}

static void text_is_escaped_and_always_utf8(void **state) {
    Report *report = report_new("demo");
    put_text(report_root(report), "k\"\xff", "a\\\n\x1b\x7f\xc2\x9b \xed\xa0\x80 \u65e5\xe6");
    assert_non_null(strstr(json_of(*state, report),
                           "\"k\\\"\uFFFD\": \"a\\\\\\n\\u001b\\u007f\\u009b \uFFFD\uFFFD\uFFFD "
                           "\u65e5\uFFFD\""));
}

static void a_long_text_comes_out_whole(void **state) {
    Context *context = *state;
    Buffer text = {.arena = context->arena};
    for (size_t i = 0; i < 9; i++) {
        buffer_add_repeated(&text, 'x', 3000 * i);
        buffer_add(&text, "\u65e5");
    }
    Report *report = report_new("demo");
    put_text(report_root(report), "text", buffer_text(&text));
    assert_non_null(strstr(json_of(context, report), buffer_text(&text)));
}

static void text_is_copied_from_a_reused_buffer(void **state) {
    (void)state;
    Report *report = report_new("demo");
    Value *list = put_list(report_root(report), "names");
    char name[] = "a";
    put_text(list, NULL, name);
    name[0] = 'b';
    put_text(list, NULL, name);
    assert_string_equal(assay_value_text(assay_value_at(list, 0)), "a");
    assert_string_equal(assay_value_text(assay_value_at(list, 1)), "b");
    assay_report_free(report);
}

static void paths_lead_through_keys_and_indices(void **state) {
    (void)state;
    Report *report = report_new("demo");
    Value *row = put_object(put_list(report_root(report), "results"), NULL);
    put_count(row, "f0", 7);
    put_estimate(row, "f0.5", (Estimate){2, 1, 3, "t", NULL});
    put_indices(row, "rows", (const int32_t[]){4, 9}, 2);
    const Value *root = assay_report_root(report);
    assert_close(assay_value_number(assay_value_find(root, "results.0.f0")), 7, 0);
    assert_close(assay_value_estimate(assay_value_find(root, "results.0.f0.5")).high, 3, 0);
    assert_int_equal(assay_value_type(assay_value_find(root, "results.0.rows.1")), ASSAY_INTEGER);
    assert_close(assay_value_number(assay_value_find(root, "results.0.rows.1")), 9, 0);
    assert_string_equal(assay_value_key(row, 1), "f0.5");
    const char *absent[] = {
        "results.1",  "results.x", "results.-1",         "result",
        "results..0", "schema.0",  "results.0.rows.1.0", "results.18446744073709551616"};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        assert_null(assay_value_find(root, absent[i]));
    }
    assert_non_null(assay_value_estimate(row).reason);
    assay_report_free(report);
}

static void null_reads_as_nothing(void **state) {
    (void)state;
    put_estimate(put_object(NULL, "a"), "b", estimate_undefined(NULL, NULL));
    assert_int_equal(assay_value_type(NULL), ASSAY_NULL);
    assert_int_equal(assay_value_count(NULL), 0);
    assert_null(assay_value_find(assay_report_root(NULL), "a"));
    assert_null(assay_value_key(NULL, 0));
    assert_null(assay_value_text(assay_value_at(NULL, 0)));
    assert_true(isnan(assay_value_estimate(NULL).value));
    assay_report_free(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_long_text_comes_out_whole),
        TEST(json_has_the_promised_shape),
        TEST(an_undefined_number_is_null_with_one_reason),
        TEST(text_is_escaped_and_always_utf8),
        TEST(text_is_copied_from_a_reused_buffer),
        TEST(paths_lead_through_keys_and_indices),
        TEST(null_reads_as_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
