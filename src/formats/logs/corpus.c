/* Each corpus metric as a function of a few sums over its items, and the jackknife of those. */
#include "formats/logs/corpus.h"

#include "base/moments.h"
#include <math.h>

/* Of the two terms; or for classes, a confusion table's cells by 2 * actual + predicted. */
enum { TN, FP, FN, TP, SUM_COUNT };

typedef struct Sums {
    double of[SUM_COUNT];
} Sums;

static bool is_of_classes(Aggregation aggregation) {
    return aggregation == AGGREGATE_F1 || aggregation == AGGREGATE_MCC;
}

static Sums add_item(Aggregation aggregation, Sums sums, Terms terms, double times) {
    if (is_of_classes(aggregation)) {
        sums.of[2 * (terms.first == 1) + (terms.second == 1)] += times;
    } else {
        sums.of[0] += times * terms.first;
        sums.of[1] += times * terms.second;
    }
    return sums;
}

/* F1 and MCC are 0 where their denominators are, as in scikit-learn. */
static double metric_of(Aggregation aggregation, Sums sums) {
    const double *s = sums.of;
    switch (aggregation) {
    case AGGREGATE_MEAN:
    case AGGREGATE_RATIO:
        return s[0] / s[1];
    case AGGREGATE_PERPLEXITY:
        return exp(-s[0] / s[1]);
    case AGGREGATE_BITS_PER_BYTE:
        return -s[0] / s[1] / log(2);
    case AGGREGATE_F1:
        return s[TP] == 0 ? 0 : 2 * s[TP] / (2 * s[TP] + s[FP] + s[FN]);
    case AGGREGATE_MCC: {
        const double margins =
            (s[TP] + s[FP]) * (s[TP] + s[FN]) * (s[TN] + s[FP]) * (s[TN] + s[FN]);
        return margins == 0 ? 0 : (s[TP] * s[TN] - s[FP] * s[FN]) / sqrt(margins);
    }
    }
    return NAN;
}

static bool is_class(double term) {
    return term == 0 || term == 1;
}

bool corpus_pseudo_values(Aggregation aggregation, Terms *terms, size_t count) {
    Sums sums = {0};
    double n = 0;
    for (const Terms *item = terms; item < terms + count; item++) {
        if (isnan(item->first)) {
            continue;
        }
        if (is_of_classes(aggregation) && !(is_class(item->first) && is_class(item->second))) {
            return false;
        }
        sums = add_item(aggregation, sums, *item, 1);
        n++;
    }
    const double whole = metric_of(aggregation, sums);
    Sum shifts = {0};
    for (Terms *item = terms; item < terms + count; item++) {
        if (!isnan(item->first)) {
            const double rest = metric_of(aggregation, add_item(aggregation, sums, *item, -1));
            item->first = n > 1 ? rest - whole : 0;
            sum_add(&shifts, item->first);
        }
    }
    bool is_defined = n == 0 || isfinite(whole + sum_total(shifts));
    for (Terms *item = terms; item < terms + count; item++) {
        item->first = whole + (n - 1) * (sum_total(shifts) / n - item->first);
        is_defined &= !isinf(item->first);
    }
    return is_defined;
}
