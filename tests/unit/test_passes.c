/* Passes as bits, against plain counting. */
#include "support.h"

#include "base/processor.h"
#include "base/random.h"
#include "infer/passes.h"

static Scores two_models(size_t tasks, const double *values) {
    return (Scores){.model_count = 2, .task_count = tasks, .repeat_count = 1, .values = values};
}

static void discordance_matches_counting(void **state) {
    Context *context = *state;
    Passes passes;
    for (size_t tasks = 1; tasks < 200; tasks += 21) {
        Random random = random_stream(7, "passes", tasks);
        double *values = test_memory(context, 2 * tasks, sizeof *values);
        Discordance expected = {0};
        for (size_t task = 0; task < tasks; task++) {
            values[task] = random_uniform(&random) < 0.7;
            values[tasks + task] = random_uniform(&random) < 0.4;
            expected.only_a += values[task] > values[tasks + task];
            expected.only_b += values[task] < values[tasks + task];
        }
        const Scores scores = two_models(tasks, values);
        assert_ok(context, passes_pack(context, &scores, &passes));
        const Discordance found = passes_discordance(&passes, 0, 1);
        assert_memory_equal(&found, &expected, sizeof found);
    }
    const Scores partial = two_models(2, (double[]){0, 1, 1, 0.5});
    assert_ok(context, passes_pack(context, &partial, &passes));
    assert_null(passes.bits);
}

static void portable_kernels_do_too(void **state) {
    processor_keep_portable(true);
    discordance_matches_counting(state);
    processor_keep_portable(false);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(discordance_matches_counting),
                                       TEST(portable_kernels_do_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
