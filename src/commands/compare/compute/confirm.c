/* A second opinion on each pair, where the comparison's test is known to find too much. */
#include "commands/compare/compute.h"

typedef struct Review {
    const Comparison *comparison;
    ComparisonData data; /* prepared for the stricter test */
} Review;

/* A pair that is not in doubt keeps its p-value, so that the adjustment is over the same pairs. */
static Status review_pair(Context *context, const void *shared, Pair *pair, double *p) {
    const Review *review = shared;
    const Comparison *comparison = review->comparison;
    const Weakness *weakness = comparison->weakness;
    Doubts doubts = {.p = true};
    if (weakness != NULL) {
        TRY(weakness_doubts(context, weakness, &review->data, pair->a, pair->b, &pair->result,
                            &doubts));
    }
    pair->is_in_doubt = doubts.p && !(comparison->test->abilities & IS_DISTRIBUTION_FREE);
    *p = pair->result.p;
    if (!doubts.interval && !doubts.p) {
        return ASSAY_OK;
    }
    Inference second;
    TRY(test_pair(context, comparison->stricter, &review->data, pair->a, pair->b, &second));
    *p = pair->is_in_doubt ? second.p : *p;
    if (doubts.interval && takes_stricter_intervals(comparison)) {
        pair->result.estimate = second.estimate;
        pair->has_stricter_interval = true;
    }
    return ASSAY_OK;
}

Status comparison_confirm(Context *context, Comparison *comparison) {
    TRY(find_weakness(context, &comparison->data, comparison->test, &comparison->weakness));
    const Weakness *weakness = comparison->weakness;
    comparison->stricter = weakness != NULL ? weakness->better : comparison->test->stricter;
    if (weakness == NULL && (comparison->stricter == NULL || comparison->significant_count == 0)) {
        return ASSAY_OK;
    }
    Review review = {comparison, comparison->data};
    const double *p;
    TRY(prepare_test(context, comparison->stricter, comparison->options->interval, &review.data));
    TRY(comparison_each_pair(context, comparison, review_pair, &review, &p));
    for (size_t index = 0; index < comparison->pair_count; index++) {
        Pair *pair = &comparison->pairs[index];
        pair->stricter_p = p[index];
        pair->fragile =
            pair->significant && pair->is_in_doubt && !is_significant(p[index], comparison->level);
    }
    return ASSAY_OK;
}
