/* The calibration and formulas of support vector machines, on cases whose answer is known. */
#include "learning.h"

#include "learn/svm/probability.h"

#include <math.h>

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
static const Examples examples = {.items = items, .count = COUNT_OF(items), .copy_weight = 1};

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

static void a_linear_formula_gives_the_predictions(void **state) {
    Context *context = *state;
    enum { ROWS = 30 };
    static const char *const names[] = {"a", "b"};
    double numbers[ROWS];
    double values[ROWS];
    int32_t classes[ROWS];
    for (int row = 0; row < ROWS; row++) {
        numbers[row] = 1000 + 7 * row;
        values[row] = 50 + row + 3 * (row % 4);
        classes[row] = values[row] > 70;
    }
    const Column feature = {.name = "x", .numbers = numbers};
    const Spec spec = learner_named(context, "svm:kernel=linear");
    const int32_t *rows = row_range(context, 0, ROWS).rows;
    const Target targets[] = {{.kind = TARGET_NUMBERS, .values = values},
                              {.classes = classes, .class_names = names, .class_count = 2}};
    for (size_t index = 0; index < COUNT_OF(targets); index++) {
        const Dataset dataset = {
            .row_count = ROWS, .feature_count = 1, .features = &feature, .target = targets[index]};
        const Training training = {&dataset, rows, ROWS, spec.settings, NULL, 1};
        const void *model = NULL;
        Description form;
        double outputs[2];
        assert_ok(context, learner_of(&spec)->fit(context, &training, &model));
        assert_ok(context, learner_of(&spec)->describe(context, model, &form));
        assert_ok(context, learner_of(&spec)->predict(context, model, &rows[9], 1, outputs));
        assert_close(*form.terms[0].coefficients + *form.terms[1].coefficients * numbers[9],
                     index == 0 ? outputs[0] : log(outputs[0] / outputs[1]), 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(consistent_pairs_give_their_probabilities_back),
        TEST(separate_classes_reach_platts_goals),
        TEST(a_machine_is_never_turned_round),
        TEST(a_linear_formula_gives_the_predictions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
