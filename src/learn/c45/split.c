/* The best split on one feature, from a histogram of bins by classes or from the cases in order.
 *
 * The entropy of cases with class weights w and total W, summed over the cases, is
 * W log W - sum(w log w), so all that is needed is n log n. */
#include "base/processor.h"
#include "learn/c45/search.h"
#include <math.h>
#include <string.h>

/* Each side of a cut needs this share of the mean class's weight, up to a limit. */
#define MIN_SIDE_SHARE 0.1
#define MIN_SIDE_LIMIT 25.0

/* The two entry points have a copy of each kernel with the table and one without. */

/* `table` is NULL unless `n` is sure to be in it. */
KERNEL double n_log_n(const double *table, double n) {
    if (table != NULL) {
        return table[(int64_t)n];
    }
    return n < TOLERANCE ? 0 : n * log2(n);
}

/* The cases whose value is known. */
typedef struct Known {
    double weight;
    double entropy;
} Known;

/* Starts search->known with all of the node's cases, and search->below with none. */
KERNEL void reset_classes(const Search *search) {
    const ClassWeight *classes = search->fit->tally.classes;
    for (size_t place = 0; place < search->class_count; place++) {
        search->known[place] = classes[place].weight;
        search->below[place] = 0;
    }
}

KERNEL Known sum_known(const Search *search, const double *table) {
    Known known = {0};
    for (size_t place = 0; place < search->class_count; place++) {
        search->terms[place] = n_log_n(table, search->known[place]);
        known.weight += search->known[place];
        known.entropy -= search->terms[place];
    }
    known.entropy += n_log_n(table, known.weight);
    return known;
}

/* `branch_terms` is the sum of n log n over the branches' weights. */
KERNEL double split_information(const Search *search, const double *table, Known known,
                                double branch_terms) {
    return n_log_n(table, search->weight) - branch_terms -
           n_log_n(table, search->weight - known.weight);
}

/* The cuts of a numeric feature, offered from lowest to highest. */
typedef struct Cuts {
    Known known;
    double least_side;
    double margin; /* by which a later cut must gain more */
    size_t count;
    double best_gain;
    double best_below;
    uint32_t low_bin;
    uint32_t high_bin;
} Cuts;

KERNEL Cuts start_cuts(const Search *search, Known known) {
    const Fit *fit = search->fit;
    const double share = MIN_SIDE_SHARE * known.weight / (double)fit->dataset->target.class_count;
    const double limited = share < MIN_SIDE_LIMIT ? share : MIN_SIDE_LIMIT;
    const double min_leaf = (double)fit->settings->min_leaf;
    return (Cuts){.known = known,
                  .least_side = (limited > min_leaf ? limited : min_leaf) - TOLERANCE,
                  .margin = TOLERANCE * search->weight};
}

/* `class_terms` is the sum of n log n over the classes on both sides. */
KERNEL void offer_cut(Cuts *cuts, const double *table, double below, double class_terms,
                      uint32_t low_bin, uint32_t high_bin) {
    const double above = cuts->known.weight - below;
    if (below < cuts->least_side || above < cuts->least_side) {
        return;
    }
    cuts->count++;
    const double gain =
        cuts->known.entropy - (n_log_n(table, below) + n_log_n(table, above) - class_terms);
    if (gain > cuts->best_gain + cuts->margin) {
        cuts->best_gain = gain;
        cuts->best_below = below;
        cuts->low_bin = low_bin;
        cuts->high_bin = high_bin;
    }
}

/* Release 8 charges the best cut for the bits that it takes to say which one it is. */
KERNEL Split best_cut(const Search *search, const double *table, const Cuts *cuts) {
    if (cuts->best_gain == 0) {
        return (Split){0};
    }
    const double count = (double)cuts->count;
    const double gain = cuts->best_gain - search->fit->tables->n_log_n[cuts->count] / count;
    const double branch_terms =
        n_log_n(table, cuts->best_below) + n_log_n(table, cuts->known.weight - cuts->best_below);
    return (Split){.is_possible = gain >= cuts->margin,
                   .gain = gain,
                   .information = split_information(search, table, cuts->known, branch_terms),
                   .low_rank = (int32_t)cuts->low_bin - 1,
                   .high_rank = (int32_t)cuts->high_bin - 1};
}

/* The branches of a nominal feature. */
typedef struct Levels {
    double branch_terms;
    double class_terms;
    size_t large_count; /* of those with at least min_leaf */
} Levels;

KERNEL void add_level(const Search *search, const double *table, Levels *levels, double weight) {
    levels->branch_terms += n_log_n(table, weight);
    levels->large_count += weight > (double)search->fit->settings->min_leaf - TOLERANCE;
}

KERNEL Split split_by_level(const Search *search, const double *table, Known known, Levels levels) {
    const double gain = known.entropy - (levels.branch_terms - levels.class_terms);
    return (Split){.is_possible = levels.large_count >= 2,
                   .gain = gain < TOLERANCE ? 0 : gain,
                   .information = split_information(search, table, known, levels.branch_terms)};
}

KERNEL Split cut_histogram(const Search *search, const double *table, Known known,
                           double *histogram, size_t bin_count) {
    const size_t width = search->class_count;
    Cuts cuts = start_cuts(search, known);
    double below = 0;
    for (size_t i = 0; i + 1 < bin_count; i++) {
        double *cells = histogram + search->occupied[i] * width;
        double class_terms = 0;
        double bin_weight = 0;
        for (size_t place = 0; place < width; place++) {
            const double weight = search->below[place] + cells[place];
            bin_weight += cells[place];
            cells[place] = 0;
            search->below[place] = weight;
            class_terms += n_log_n(table, weight) + n_log_n(table, search->known[place] - weight);
        }
        below += bin_weight;
        offer_cut(&cuts, table, below, class_terms, search->occupied[i], search->occupied[i + 1]);
    }
    if (bin_count > 0) {
        memset(histogram + search->occupied[bin_count - 1] * width, 0, width * sizeof *histogram);
    }
    return best_cut(search, table, &cuts);
}

KERNEL Split branch_histogram(const Search *search, const double *table, Known known,
                              double *histogram, size_t bin_count) {
    const size_t width = search->class_count;
    Levels levels = {0};
    for (size_t i = 0; i < bin_count; i++) {
        double *cells = histogram + search->occupied[i] * width;
        double weight = 0;
        for (size_t place = 0; place < width; place++) {
            weight += cells[place];
            levels.class_terms += n_log_n(table, cells[place]);
            cells[place] = 0;
        }
        add_level(search, table, &levels, weight);
    }
    return split_by_level(search, table, known, levels);
}

KERNEL Split split_histogram(const Search *search, const double *table, const CodedFeature *feature,
                             double *histogram, size_t bin_count) {
    reset_classes(search);
    for (size_t place = 0; feature->has_missing && place < search->class_count; place++) {
        search->known[place] -= histogram[place];
        histogram[place] = 0;
    }
    const Known known = sum_known(search, table);
    return feature->is_numeric ? cut_histogram(search, table, known, histogram, bin_count)
                               : branch_histogram(search, table, known, histogram, bin_count);
}

/* Moving a case across the cut changes the terms of its own class alone. */
KERNEL Split cut_sorted(const Search *search, const double *table, Known known,
                        const BinnedCase *sorted, size_t count) {
    Cuts cuts = start_cuts(search, known);
    double class_terms = n_log_n(table, known.weight) - known.entropy;
    double below = 0;
    int32_t next_place = count > 0 ? search->places[sorted[0].index] : 0;
    for (size_t i = 0; i + 1 < count; i++) {
        const int32_t place = next_place; /* read a step ahead, since the stores wait for it */
        next_place = search->places[sorted[i + 1].index];
        const double moved = search->cases.items[sorted[i].index].weight;
        const double weight = search->below[place] + moved;
        const double term = n_log_n(table, weight) + n_log_n(table, search->known[place] - weight);
        class_terms += term - search->terms[place];
        search->terms[place] = term;
        search->below[place] = weight;
        below += moved;
        if (sorted[i].bin != sorted[i + 1].bin) {
            offer_cut(&cuts, table, below, class_terms, sorted[i].bin, sorted[i + 1].bin);
        }
    }
    return best_cut(search, table, &cuts);
}

/* A second pass over each level's cases collects and clears the classes that the first met. */
KERNEL Split branch_sorted(const Search *search, const double *table, Known known,
                           const BinnedCase *sorted, size_t count) {
    Levels levels = {0};
    for (size_t start = 0, end = 0; start < count; start = end) {
        double weight = 0;
        for (; end < count && sorted[end].bin == sorted[start].bin; end++) {
            const uint32_t index = sorted[end].index;
            search->below[search->places[index]] += search->cases.items[index].weight;
            weight += search->cases.items[index].weight;
        }
        for (size_t i = start; i < end; i++) {
            double *class_weight = &search->below[search->places[sorted[i].index]];
            levels.class_terms += n_log_n(table, *class_weight);
            *class_weight = 0;
        }
        add_level(search, table, &levels, weight);
    }
    return split_by_level(search, table, known, levels);
}

KERNEL Split split_sorted(const Search *search, const double *table, const CodedFeature *feature,
                          const BinnedCase *sorted) {
    reset_classes(search);
    size_t count = search->cases.count;
    for (; count > 0 && sorted->bin == 0; sorted++, count--) {
        search->known[search->places[sorted->index]] -= search->cases.items[sorted->index].weight;
    }
    const Known known = sum_known(search, table);
    return feature->is_numeric ? cut_sorted(search, table, known, sorted, count)
                               : branch_sorted(search, table, known, sorted, count);
}

Split split_from_histogram(const Search *search, const CodedFeature *feature, double *cells,
                           size_t bin_count) {
    const double *table = search->n_log_n;
    return table != NULL ? split_histogram(search, table, feature, cells, bin_count)
                         : split_histogram(search, NULL, feature, cells, bin_count);
}

Split split_from_sorted(const Search *search, const CodedFeature *feature,
                        const BinnedCase *sorted) {
    const double *table = search->n_log_n;
    return table != NULL ? split_sorted(search, table, feature, sorted)
                         : split_sorted(search, NULL, feature, sorted);
}
