/* Wilcoxon's signed-rank test. Zero differences are dropped, and ties share their mean rank. */
#include "infer/tests/tests.h"

#include "base/cxx.h"
#include "infer/ranks.h"
#include <math.h>

/* The exact distribution takes cubic time. */
enum { MOST_EXACT_PAIRS = 200 };

typedef struct SignedRanks {
    Midranks ranking; /* of the sizes of the differences that are not 0 */
    double positive;  /* the sum of the ranks where a > b */
    double negative;
} SignedRanks;

static Status rank_differences(Arena *arena, const Samples *samples, const double *differences,
                               SignedRanks *signed_ranks) {
    double *sizes;
    double *slacks;
    bool *is_positive;
    NEW_UNSET(arena, sizes, samples->count);
    NEW_UNSET(arena, slacks, samples->count);
    NEW_UNSET(arena, is_positive, samples->count);
    size_t count = 0;
    for (size_t task = 0; task < samples->count; task++) {
        if (differences[task] != 0) {
            sizes[count] = fabs(differences[task]);
            slacks[count] = rounding_slack(samples->a[task], samples->b[task]);
            is_positive[count++] = differences[task] > 0;
        }
    }
    *signed_ranks = (SignedRanks){0};
    TRY(midranks_new(arena, count, &signed_ranks->ranking));
    TRY(rank_values(arena, sizes, slacks, &signed_ranks->ranking));
    for (size_t index = 0; index < count; index++) {
        double *sum = is_positive[index] ? &signed_ranks->positive : &signed_ranks->negative;
        *sum += signed_ranks->ranking.ranks[index];
    }
    return ASSAY_OK;
}

/* The share of all ways to sign the ranks whose positive sum is at most `statistic`. */
static Status exact_tail(Arena *arena, const Midranks *ranking, double statistic, double *tail) {
    const double units = ranking->tie_term > 0 ? 2 : 1; /* makes every mean rank whole */
    const size_t limit = (size_t)(statistic * units);
    double *ways; /* by the room left below the limit, so that the inner loop runs forwards */
    NEW(arena, ways, limit + 1);
    ways[limit] = 1;
    size_t least_room = limit;
    for (size_t place = 0; place < ranking->count; place++) {
        const size_t rank = (size_t)(ranking->ranks[ranking->order[place]] * units);
        if (rank > limit) {
            break;
        }
        least_room = least_room > rank ? least_room - rank : 0;
        for (size_t room = least_room; room < limit + 1 - rank; room++) {
            ways[room] += ways[room + rank];
        }
    }
    double total = 0;
    for (size_t room = 0; room <= limit; room++) {
        total += ways[room];
    }
    *tail = ldexp(total, -(int)ranking->count);
    return ASSAY_OK;
}

/* With the corrections for ties and for continuity. */
static double normal_tail(const Midranks *ranking, double statistic) {
    const double n = (double)ranking->count;
    const double variance = n * (n + 1) * (2 * n + 1) / 24 - ranking->tie_term / 48;
    return normal_cdf((statistic + 0.5 - n * (n + 1) / 4) / sqrt(variance));
}

static Status run_wilcoxon(Context *context, const Samples *samples, TestResult *result) {
    TRY(paired_t_test.run(context, samples, result)); /* for the mean difference and its interval */
    if (isnan(result->difference.value)) {
        return ASSAY_OK;
    }
    Differences differences;
    TRY(differences_of(context, samples, &differences));
    SignedRanks signed_ranks;
    TRY(rank_differences(context->arena, samples, differences.values, &signed_ranks));
    const double statistic = fmin(signed_ranks.positive, signed_ranks.negative);
    double tail;
    if (signed_ranks.ranking.count <= MOST_EXACT_PAIRS) {
        TRY(exact_tail(context->arena, &signed_ranks.ranking, statistic, &tail));
    } else {
        tail = normal_tail(&signed_ranks.ranking, statistic);
    }
    replace_p_value(statistic, 2 * tail, signed_ranks.positive - signed_ranks.negative, result);
    result->least_p = exp2(1 - (double)samples->count);
    return ASSAY_OK;
}

const Test wilcoxon_test = {
    .entry = {.name = "wilcoxon",
              .summary = "ranks the differences, so no outlier decides; the default for data sets"},
    .title = "Wilcoxon signed-rank test",
    .source = "Wilcoxon 1945",
    .abilities = FOR_ITEMS | FOR_FOLDS | FOR_DATASETS,
    .run = run_wilcoxon,
};
