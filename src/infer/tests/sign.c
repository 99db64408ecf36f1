/* The sign test, and the binomial p-value that it shares with McNemar's. */
#include "infer/tests/tests.h"

#include <math.h>

/* From here on, four terms of Stirling's series are right to the last digit. */
enum { MIN_FOR_STIRLING = 30 };

/* ln n! less Stirling's approximation of it. */
static double stirling_error(double n) {
    const double x = 1 / (n * n);
    return (1.0 / 12 - x * (1.0 / 360 - x * (1.0 / 1260 - x / 1680))) / n;
}

/* The chance of exactly these counts, in Loader's (2000) form, where nothing large cancels. */
static double chance_of_counts(double fewer, double more) {
    const double tosses = fewer + more;
    const double excess = (more - fewer) / tosses;
    return sqrt(tosses / (2 * M_PI * fewer * more)) *
           exp(stirling_error(tosses) - stirling_error(fewer) - stirling_error(more) -
               fewer * log1p(-excess) - more * log1p(excess));
}

double fair_coin_p(size_t heads, size_t tails) {
    const int fewer = (int)(heads < tails ? heads : tails);
    const int tosses = (int)(heads + tails);
    if (tosses - 2 * fewer <= 1) {
        return 1;
    }
    double term = 1;
    double sum = 1;
    if (fewer < MIN_FOR_STIRLING) {
        for (int count = 1; count <= fewer; count++) {
            term = term * (tosses - count + 1) / count;
            sum += term;
        }
        return ldexp(sum, 1 - tosses);
    }
    for (int count = fewer; term > DBL_EPSILON; count--) {
        term *= (double)count / (tosses - count + 1);
        sum += term;
    }
    return 2 * sum * chance_of_counts(fewer, tosses - fewer);
}

/* p = 2 P(Binomial(wins + losses, 1/2) <= the fewer). Ties are left out. O(n). */
static Status compute_sign(Context *context, const Statistic *pair, const SamplingDesign *design,
                           Inference *result) {
    TRY(compute_t_test(context, pair, design,
                       result)); /* for the mean difference and its interval */
    size_t above = 0;
    size_t below = 0;
    for (size_t task = 0; task < pair->count; task++) {
        const double difference = pair->a[task] - pair->b[task];
        const double slack = rounding_slack(pair->a[task], pair->b[task]);
        above += difference > slack;
        below += difference < -slack;
    }
    replace_p_value((double)(above < below ? above : below), fair_coin_p(above, below),
                    (double)above - (double)below, result);
    result->least_p = exp2(1 - (double)pair->count);
    return ASSAY_OK;
}

const Method sign_test = {
    .entry = {.name = "sign", .summary = "counts wins and losses, whatever their size"},
    .title = "sign test",
    .abilities = FOR_ITEMS | FOR_FOLDS | FOR_DATASETS,
    .applies = applies_as_able,
    .compute = compute_sign,
};
