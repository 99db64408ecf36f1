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

TestResult mcnemar_from_counts(size_t only_a, size_t only_b, size_t items, double level) {
    const double count = (double)items;
    TestResult result = test_undefined(&mcnemar_test, NULL);
    result.difference = difference_of_rates((double)only_a, (double)only_b, count, level);
    result.direction = result.difference.value;
    result.statistic = (double)(only_a < only_b ? only_a : only_b);
    result.p = fair_coin_p(only_a, only_b);
    result.df = count - 1;
    result.standard_error =
        sqrt(((double)(only_a + only_b) / count - result.direction * result.direction) / result.df);
    result.least_p = exp2(1 - count);
    result.step = 1 / count;
    return result;
}

static Status pack_passes(Context *context, ComparisonData *data) {
    return passes_pack(context, data->scores, &data->passes);
}

static Status run_mcnemar(Context *context, const Samples *samples, TestResult *result) {
    Discordance found = {0};
    if (samples->data != NULL && samples->data->passes.bits != NULL) {
        found = passes_discordance(&samples->data->passes, samples->a_model, samples->b_model);
    } else {
        for (size_t item = 0; item < samples->count; item++) {
            found.only_a += samples->a[item] > samples->b[item];
            found.only_b += samples->a[item] < samples->b[item];
        }
    }
    *result = mcnemar_from_counts(found.only_a, found.only_b, samples->count, context->level);
    return ASSAY_OK;
}

const Test mcnemar_test = {
    .entry = {.name = "mcnemar",
              .summary =
                  "exact, on the items that one model alone gets right; the default for 0/1"},
    .title = "exact McNemar test",
    .source = "McNemar 1947",
    .abilities = FOR_ITEMS | ONLY_PASS_FAIL,
    .prepare = pack_passes,
    .run = run_mcnemar,
};
