/* McNemar's exact test: among the items that just one model passes, is each as likely to be it? */
#include "infer/tests/tests.h"

#include "base/cxx.h"
#include <math.h>

/* Bonett and Price (2012): Wald's interval after adding one item to each kind of disagreement. */
static Estimate difference_of_rates(double only_a, double only_b, double items, double level) {
    const double value = (only_a - only_b) / items;
    const double centre = (only_a - only_b) / (items + 2);
    const double disagreement = (only_a + only_b + 2) / (items + 2);
    const double reach =
        -normal_quantile((1 - level) / 2) * sqrt((disagreement - centre * centre) / (items + 2));
    return (Estimate){.value = value,
                      .low = fmax(fmin(centre - reach, value), -1),
                      .high = fmin(fmax(centre + reach, value), 1),
                      .method = "bonett-price"};
}

static Status run_mcnemar(Context *context, const Samples *samples, TestResult *result) {
    double only_a = 0;
    double only_b = 0;
    for (size_t item = 0; item < samples->count; item++) {
        only_a += samples->a[item] > samples->b[item];
        only_b += samples->a[item] < samples->b[item];
    }
    const double items = (double)samples->count;
    const double disagreements = only_a + only_b;
    result->difference = difference_of_rates(only_a, only_b, items, context->level);
    result->lean = result->difference.value;
    result->statistic = fmin(only_a, only_b);
    result->p =
        only_a == only_b ? 1 : fmin(1, 2 * binomial_cdf(result->statistic, disagreements, 0.5));
    result->freedom = items - 1;
    result->standard_error =
        sqrt((disagreements / items - result->lean * result->lean) / result->freedom);
    result->least_p = exp2(1 - items);
    result->step = 1 / items;
    return ASSAY_OK;
}

const Test mcnemar_test = {
    .entry = {.name = "mcnemar",
              .summary =
                  "exact, on the items that one model alone gets right; the default for 0/1"},
    .title = "exact McNemar test",
    .source = "McNemar 1947",
    .abilities = FOR_ITEMS | ONLY_PASS_FAIL,
    .run = run_mcnemar,
};
