/* Every method that a sentence can name has its source, and every source its full reference. */
#include "support.h"

#include "infer/interval.h"
#include "infer/test.h"
#include "report/paper.h"
#include <string.h>

static PaperMethods methods_of(Context *context, const char *sentence) {
    Report *report = report_new("test");
    PaperMethods methods;
    report_method(report, "%s", sentence);
    assert_int_equal(paper_methods(context, report, &methods), ASSAY_OK);
    assay_report_free(report);
    return methods;
}

static size_t count_years(const char *text) {
    size_t count = 0;
    for (; *text != '\0'; text++) {
        count += *text == ' ' && strspn(text + 1, "0123456789") == 4;
    }
    return count;
}

static void assert_sourced(Context *context, const Catalog *catalog, const char *textbook) {
    for (size_t i = 0; i < catalog->count; i++) {
        const Method *method = (const Method *)catalog->entries[i];
        const PaperMethods methods =
            methods_of(context, method->source != NULL ? phrase(context->arena, "By %s (%s).",
                                                                method->title, method->source)
                                                       : method->title);
        assert_int_equal(methods.references.count, count_years(methods.paragraph));
        if (methods.references.count == 0 && strstr(methods.paragraph, "assay's own") == NULL &&
            strstr(textbook, phrase(context->arena, " %s ", method->entry.name)) == NULL) {
            fail_msg("src/report/paper.c has no source for %s", method->entry.name);
        }
    }
}

static void every_interval_and_test_has_a_source(void **state) {
    assert_sourced(*state, &interval_catalog, " wald t delta ");
    assert_sourced(*state, &test_catalog, " delta paired-t permutation sign ");
}

static void a_method_is_cited_once(void **state) {
    const PaperMethods methods =
        methods_of(*state, "By nDCG@10 and Holm's adjustment, and Holm's adjustment.");
    assert_non_null(strstr(methods.paragraph,
                           "By nDCG@10 (Järvelin and Kekäläinen 2002) and Holm's adjustment "
                           "(Holm 1979), and Holm's adjustment."));
    assert_int_equal(methods.references.count, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_interval_and_test_has_a_source),
                                       TEST(a_method_is_cited_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
