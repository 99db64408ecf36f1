/* Metrics' names for people. */
#include "support.h"

#include "metric/catalog.h"
#include "metric/title.h"
#include <string.h>

static void titles_take_their_parameters(void **state) {
    static const char *const cases[][2] = {
        {"auc", "AUC"},           {"roc_auc", "AUC"},
        {"ndcg", "nDCG"},         {"ndcg@10", "nDCG@10"},
        {"precision_at", "P@10"}, {"fbeta:beta=2", "F2"},
        {"r2", "R\u00B2"},        {"ece:bins=15", "ECE (bins=15)"},
        {"acc_norm", "acc_norm"}, {"sensitivity", "sensitivity"},
        {"a:{b}", "a:{b}"},       {"", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(metric_title(((Context *)*state)->arena, cases[i][0]), cases[i][1]);
    }
}

static void every_metric_has_one(void **state) {
    for (size_t i = 0; i < metric_catalog.count; i++) {
        const char *name = metric_catalog.entries[i]->name;
        assert_null(strpbrk(metric_title(((Context *)*state)->arena, name), "_{}"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(titles_take_their_parameters),
                                       TEST(every_metric_has_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
