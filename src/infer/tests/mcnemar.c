/* McNemar's exact test: among the items that just one model passes, is each as likely to be it? */
#include "infer/tests/tests.h"

#include "base/cxx.h"
#include <math.h>

/* Bonett and Price (2012): Wald's interval after adding one item to each kind of disagreement. */
static Estimate difference_of_rates(double only_a, double only_b, double items, double level) {
    const double value = (only_a - only_b) / items;
    const double centre = (only_a - only_b) / (items + 2);
    const double disagreement = (only_a + only_b + 2) / (items + 2);
    const double half_width =
        -normal_quantile((1 - level) / 2) * sqrt((disagreement - centre * centre) / (items + 2));
    return (Estimate){.value = value,
                      .low = fmax(fmin(centre - half_width, value), -1),
                      .high = fmin(fmax(centre + half_width, value), 1),
                      .method = "bonett-price"};
}

/* p = 2 P(Binomial(only_a + only_b, 1/2) <= the fewer), at most 1; 1 if the models never differ. */
Inference mcnemar_from_counts(size_t only_a, size_t only_b, size_t items, double level) {
    const double count = (double)items;
    Inference result = inference_undefined(&mcnemar_test, NULL);
    result.estimate = difference_of_rates((double)only_a, (double)only_b, count, level);
    result.direction = result.estimate.value;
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

static Status compute_mcnemar(Context *context, const Statistic *pair, const SamplingDesign *design,
                              Inference *result) {
    (void)design;
    Discordance found = {0};
    if (pair->data->passes.bits != NULL) {
        found = passes_discordance(&pair->data->passes, pair->a_model, pair->b_model);
    } else {
        for (size_t item = 0; item < pair->count; item++) {
            found.only_a += pair->a[item] > pair->b[item];
            found.only_b += pair->a[item] < pair->b[item];
        }
    }
    *result = mcnemar_from_counts(found.only_a, found.only_b, pair->count, context->level);
    return ASSAY_OK;
}

const Method mcnemar_test = {
    .entry = {.name = "mcnemar",
              .summary =
                  "exact, on the items that one model alone gets right; the default for 0/1"},
    .title = "exact McNemar test",
    .source = "McNemar 1947",
    .abilities = FOR_ITEMS | ONLY_PASS_FAIL,
    .prepare = pack_passes,
    .applies = applies_as_able,
    .compute = compute_mcnemar,
};
