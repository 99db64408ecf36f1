/* Choosing a node's test: the best gain ratio among the splits of at least average gain. */
#include "learn/c45/search.h"

/* A split may fall this many bits a case short of the average gain. */
#define AVERAGE_GAIN_ALLOWANCE 1e-3

/* A nominal feature with this many levels for each training case would inflate the average. */
#define MANY_LEVELS_PER_CASE 0.3

/* A value that only rounding puts above a midpoint counts as on it. Relative to the gap. */
#define MIDPOINT_SLACK 1e-9

static bool has_many_levels(const Fit *fit, size_t feature) {
    const CodedFeature *coded = &fit->tables->features[feature];
    return !coded->is_numeric &&
           (double)coded->code_count >= MANY_LEVELS_PER_CASE * fit->weight - TOLERANCE;
}

Status search_open(Fit *fit, Search *search) {
    const Dataset *dataset = fit->dataset;
    *search = (Search){.fit = fit, .averages_every = true};
    for (size_t feature = 0; feature < dataset->feature_count; feature++) {
        search->averages_every &= has_many_levels(fit, feature);
    }
    NEW_UNSET(fit->scratch, search->splits, dataset->feature_count);
    NEW_UNSET(fit->scratch, search->places, fit->cases.count);
    NEW_UNSET(fit->scratch, search->known, dataset->target.class_count);
    NEW_UNSET(fit->scratch, search->below, dataset->target.class_count);
    NEW_UNSET(fit->scratch, search->terms, dataset->target.class_count);
    NEW(fit->scratch, search->histogram.cells, HISTOGRAM_CELLS);
    NEW(fit->scratch, search->histogram.is_occupied, HISTOGRAM_CELLS);
    NEW_UNSET(fit->scratch, search->occupied, HISTOGRAM_CELLS);
    NEW_UNSET(fit->scratch, search->sorted, fit->cases.count);
    NEW_UNSET(fit->scratch, search->spare, fit->cases.count);
    return orders_open(search);
}

static void set_node(Search *search, Cases cases, double weight) {
    const Fit *fit = search->fit;
    search->cases = cases;
    search->weight = weight;
    search->class_count = fit->tally.class_count;
    bool is_tabulated = weight < (double)fit->tables->n_log_n_count;
    for (size_t i = 0; i < cases.count; i++) {
        const Case item = cases.items[i];
        search->places[i] = fit->tally.places[item.class_index];
        is_tabulated = is_tabulated && item.weight == (double)(int64_t)item.weight;
    }
    search->n_log_n = is_tabulated ? fit->tables->n_log_n : NULL;
}

/* Returns false if no split counts towards it. */
static bool average_gain(const Search *search, double *average) {
    double total = 0;
    size_t count = 0;
    for (size_t feature = 0; feature < search->fit->dataset->feature_count; feature++) {
        if (search->splits[feature].is_possible &&
            (search->averages_every || !has_many_levels(search->fit, feature))) {
            total += search->splits[feature].gain;
            count++;
        }
    }
    *average = count > 0 ? total / (double)count : 0;
    return count > 0;
}

/* Of equals, the first. NULL if none gains anything. */
static const Split *best_by_gain_ratio(const Search *search) {
    double average;
    if (!average_gain(search, &average)) {
        return NULL;
    }
    const double least_gain = average - AVERAGE_GAIN_ALLOWANCE * search->weight;
    const Split *best = NULL;
    double best_ratio = 0;
    for (size_t feature = 0; feature < search->fit->dataset->feature_count; feature++) {
        const Split *split = &search->splits[feature];
        if (split->is_possible && split->gain >= least_gain && split->information >= TOLERANCE &&
            split->gain / split->information > best_ratio + TOLERANCE) {
            best = split;
            best_ratio = split->gain / split->information;
        }
    }
    return best;
}

/* The rank of the greatest training value, in any node, that is not above the middle of the cut.
 * The sorted order has test rows too, which must not become thresholds. */
static int32_t threshold_rank(const Fit *fit, const SortedFeature *sorted, const Split *split) {
    if (split->high_rank == split->low_rank + 1) {
        return split->low_rank;
    }
    const double low = sorted->distinct[split->low_rank];
    const double half_gap = sorted->distinct[split->high_rank] / 2 - low / 2;
    const double middle = low + half_gap + half_gap * MIDPOINT_SLACK;
    size_t start = 0;
    size_t end = sorted->known_count;
    while (start < end) {
        const size_t probe = start + (end - start) / 2;
        const int32_t rank = sorted->ranks[sorted->order[probe]];
        if (rank <= split->low_rank ||
            (rank < split->high_rank && sorted->distinct[rank] <= middle)) {
            start = probe + 1;
        } else {
            end = probe;
        }
    }
    for (;;) {
        const int32_t row = sorted->order[--end];
        if (fit->is_training[row] || sorted->ranks[row] == split->low_rank) {
            return sorted->ranks[row];
        }
    }
}

Status search_best_test(Search *search, Cases cases, double weight, Test *test) {
    Fit *fit = search->fit;
    const CodedFeature *features = fit->tables->features;
    set_node(search, cases, weight);
    TRY(split_features(search));
    const Split *best = best_by_gain_ratio(search);
    if (best == NULL) {
        return ASSAY_OK;
    }
    const size_t feature = (size_t)(best - search->splits);
    *test = (Test){.branch_count = features[feature].code_count, .feature = feature};
    if (features[feature].is_numeric) {
        test->branch_count = 2;
        test->threshold_rank = threshold_rank(fit, &fit->dataset->sorted[feature], best);
    }
    return ASSAY_OK;
}
