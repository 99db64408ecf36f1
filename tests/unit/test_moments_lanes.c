/* The moments of long series, which are summed in lanes, against a closed form. */
#include "support.h"

#include "base/moments.h"
#include "base/processor.h"
#include <math.h>

static void long_series_are_right_on_any_processor(void **state) {
    const size_t counts[] = {255, 256, 257, 1000, 4099};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        const size_t count = counts[i / 2];
        const size_t gaps = i % 2;
        double *values = test_memory(*state, count + 1, sizeof *values);
        values[0] = NAN;
        for (size_t index = 0; index < count; index++) {
            values[1 + index] = 1e9 + (double)(index * 7919 % count);
        }
        const Moments wide = moments_of(values + 1 - gaps, count + gaps);
        processor_keep_portable(true);
        const Moments portable = moments_of(values + 1 - gaps, count + gaps);
        processor_keep_portable(false);
        const double n = (double)count;
        assert_true(wide.mean == portable.mean && wide.deviation == portable.deviation);
        assert_true(wide.count == count && wide.least == 1e9 && wide.greatest == 1e9 + n - 1);
        assert_true(wide.mean == 1e9 + (n - 1) / 2);
        assert_close(wide.deviation, sqrt(n * (n + 1) / 12), 1e-14);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(long_series_are_right_on_any_processor)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
