/* A deferred list against the same list made at once. */
#include "support.h"

#include "report/report.h"

static void put_item(const void *source, size_t index, Value *list) {
    Value *row = put_object(list, NULL);
    put_text(row, "name", source);
    put_number(row, "inverse", 1 / (double)index);
    put_count(put_object(row, "inner"), "index", index);
}

static void assert_same_json(const Report *expected, const Report *found) {
    char *texts[2];
    assert_int_equal(assay_report_render(expected, "json", &texts[0], NULL), ASSAY_OK);
    assert_int_equal(assay_report_render(found, "json", &texts[1], NULL), ASSAY_OK);
    assert_string_equal(texts[0], texts[1]);
    assay_text_free(texts[0]);
    assay_text_free(texts[1]);
}

static void deferred_lists_read_as_plain_ones(void **state) {
    (void)state;
    const size_t counts[] = {0, 1, 64, 65, 4096, 9001};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        Report *plain = report_new("test");
        Report *deferred = report_new("test");
        Value *list = put_list(report_root(plain), "rows");
        for (size_t index = 0; index < counts[i]; index++) {
            put_item("a\"b", index, list);
        }
        const Value *rows = put_deferred_list(
            report_root(deferred), "rows", (DeferredItems){counts[i], put_item, "a\"b", 1 + i % 3});
        assert_same_json(plain, deferred);
        assert_int_equal(assay_value_count(rows), counts[i]);
        for (size_t index = 0; index < counts[i]; index++) {
            const Value *found = assay_value_find(assay_value_at(rows, index), "inner.index");
            assert_close(assay_value_number(found), (double)index, 0);
        }
        assert_null(assay_value_at(rows, counts[i]));
        assert_ptr_equal(assay_value_at(rows, 0), assay_value_at(rows, 0));
        assay_report_free(plain);
        assay_report_free(deferred);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(deferred_lists_read_as_plain_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
