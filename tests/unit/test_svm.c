/* The calibration of support vector machines, on cases whose answer is known. */
#include "support.h"

#include "learn/svm/probability.h"

static void consistent_pairs_give_their_probabilities_back(void **state) {
    (void)state;
    enum { COUNT = 4 };
    const double truth[COUNT] = {0.5, 0.001, 0.3, 0.199};
    double pairwise[COUNT * COUNT];
    double scratch[COUNT * COUNT];
    double coupled[COUNT];
    for (size_t cell = 0; cell < COUNT_OF(pairwise); cell++) {
        pairwise[cell] = truth[cell / COUNT] / (truth[cell / COUNT] + truth[cell % COUNT]);
    }
    couple_pairs(pairwise, COUNT, scratch, coupled);
    for (size_t index = 0; index < COUNT; index++) {
        assert_close(coupled[index], truth[index], 1e-10);
    }
}

static const Example items[] = {{.target = 1, .copies = 8}, {.target = -1, .copies = 3}};
static const Examples examples = {.items = items, .count = COUNT_OF(items)};

static void separate_classes_reach_platts_goals(void **state) {
    (void)state;
    const Sigmoid sigmoid = sigmoid_fit(&examples, (const double[]){2, -1});
    assert_close(sigmoid_apply(sigmoid, 2), 9.0 / 10, 1e-8);
    assert_close(sigmoid_apply(sigmoid, -1), 1.0 / 5, 1e-8);
}

static void a_machine_is_never_turned_round(void **state) {
    (void)state;
    const Sigmoid sigmoid = sigmoid_fit(&examples, (const double[]){-1, 2});
    assert_close(sigmoid.slope, 0, 0);
    assert_close(sigmoid_apply(sigmoid, 5), (8 * 0.9 + 3 * 0.2) / 11, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(consistent_pairs_give_their_probabilities_back),
        TEST(separate_classes_reach_platts_goals),
        TEST(a_machine_is_never_turned_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
