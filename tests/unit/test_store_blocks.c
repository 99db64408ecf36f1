/* Predictions come back from a store bit for bit. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "store/trials.h"
#include "support.h"

enum { COUNT = 30000 };

static void every_double_survives(void **state) {
    Context *context = *state;
    static const double edges[] = {0,        -0.0,      1,       -1,           NAN,
                                   INFINITY, -INFINITY, DBL_MAX, DBL_TRUE_MIN, DBL_MIN};
    int32_t *rows = test_memory(context, 2 * (size_t)COUNT, sizeof *rows);
    double *values = test_memory(context, 2 * (size_t)COUNT, sizeof *values);
    Random random = random_stream(1, "doubles", 0);
    for (size_t i = 0; i < COUNT; i++) {
        const uint64_t bits = random_bits(&random);
        memcpy(&values[i], &bits, sizeof bits);
        values[i] = isnan(values[i]) ? NAN : values[i];
        rows[i] = INT32_MAX - (int32_t)i;
    }
    memcpy(values, edges, sizeof edges);

    char path[] = "/tmp/assay-store-XXXXXX";
    close(mkstemp(path));
    Store store;
    assert_ok(context, store_open(context, path, STORE_WRITE, &store));
    assert_ok(context,
              store_execute(context, &store,
                            "INSERT INTO entrant VALUES (1, 1, '', '', '', 0, 1, NULL)", ""));
    StoredTrial trial = {.key = {.entrant = 1}};
    assert_ok(context, blocks_format(context->arena, rows, COUNT, 0, values, &trial.blocks));
    assert_true(trial.blocks.count > 1);
    assert_ok(context, stored_trial_insert(context, &store, 1, &trial));
    RecalledTrial found = {.count = COUNT, .rows = rows + COUNT, .outputs = values + COUNT};
    assert_ok(context, stored_trial_find(context, &store, trial.key, &found));
    store_close(&store);
    unlink(path);
    assert_memory_equal(found.rows, rows, COUNT * sizeof *rows);
    assert_memory_equal(found.outputs, values, COUNT * sizeof *values);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_double_survives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
