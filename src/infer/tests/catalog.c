/* The catalog of tests. */
#include "infer/tests/tests.h"

static const Entry *const tests[] = {
    &five_by_two_f_test.entry, &five_by_two_t_test.entry,
    &bayes_test.entry,         &bonferroni_dunn_test.entry,
    &bootstrap_test.entry,     &conservative_t_test.entry,
    &corrected_t_test.entry,   &corrected_welch_test.entry,
    &cr2_test.entry,           &delong_test.entry,
    &delta_test.entry,         &fisher_test.entry,
    &mcnemar_test.entry,       &nemenyi_test.entry,
    &paired_t_test.entry,      &permutation_test.entry,
    &sign_test.entry,          &skew_adjusted_t_test.entry,
    &split_half_t_test.entry,  &welch_test.entry,
    &wilcoxon_test.entry,
};

const Catalog test_catalog = {.noun = "test", .entries = tests, .count = COUNT_OF(tests)};
