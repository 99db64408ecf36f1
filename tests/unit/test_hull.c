/* The ROC hull on counts too large for a double to multiply. */
#include "support.h"

#include "infer/operating_point/conditions.h"

static const ClassWeights totals = {0x1p31, 0x1p31};

/* Of the hull of two points and the trivial classifiers. */
static size_t corners_with(ClassWeights middle, ClassWeights last) {
    RocPoint items[] = {{.flagged = middle}, {.flagged = last, .model = 1}};
    const PointList points = {.items = items, .count = COUNT_OF(items)};
    Arena arena = {0};
    PointList hull;
    assert_int_equal(hull_of(&arena, &points, totals, &hull), ASSAY_OK);
    arena_free(&arena);
    return hull.count;
}

static void test_the_smallest_bulge_is_a_corner(void **state) {
    (void)state;
    const double n = 0x1p29;
    assert_int_equal(corners_with((ClassWeights){n, n + 1}, (ClassWeights){2 * n + 1, 2 * n + 3}),
                     4);
    assert_int_equal(corners_with((ClassWeights){n, n + 1}, (ClassWeights){2 * n, 2 * n + 2}), 3);
    assert_int_equal(corners_with((ClassWeights){n, n + 1}, (ClassWeights){2 * n - 1, 2 * n + 1}),
                     3);
}

static void test_equal_costs_go_to_the_lower_false_positive_rate(void **state) {
    (void)state;
    const Conditions even = {.prevalence = 0.5, .cost_fp = 1, .cost_fn = 1, .minimises_cost = true};
    const Rates cautious = plain_rates(0.1, 0.6);
    const Rates eager = plain_rates(0.3, 0.8);
    assert_true(is_preferred(&even, cautious, eager));
    assert_false(is_preferred(&even, eager, cautious));
    assert_false(is_preferred(&even, eager, eager));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_smallest_bulge_is_a_corner),
        cmocka_unit_test(test_equal_costs_go_to_the_lower_false_positive_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
