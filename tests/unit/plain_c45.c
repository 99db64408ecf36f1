/* C4.5 by its definition: recursive, on values and not ranks, with every sum made afresh. A sample
 * is a weight for each row of the data set. */
#include "plain_c45.h"
#include "base/cxx.h"
#include "support.h"
#include <math.h>

#define SMALL 1e-6

typedef struct Plain {
    Context *context;
    const Dataset *dataset;
    const double *training;
    double confidence;
    double min_leaf;
    size_t raisings;
} Plain;

typedef struct Candidate {
    PlainNode test;
    bool is_possible;
    double gain;
    double ratio;
} Candidate;

static double *zeros(const Plain *plain, size_t count) {
    return test_memory(plain->context, count, sizeof(double));
}

static double sum(const double *values, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += values[i];
    }
    return total;
}

static double entropy(const double *weights, size_t count) {
    const double total = sum(weights, count);
    double bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits -= weights[i] > 0 ? weights[i] / total * log2(weights[i] / total) : 0;
    }
    return bits;
}

/* One past the last if the value is missing. */
static size_t branch_of(const Plain *plain, const PlainNode *test, size_t row) {
    const Column *column = &plain->dataset->features[test->feature];
    if (column_is_missing(column, row)) {
        return test->child_count;
    }
    return column->type == COLUMN_NUMERIC ? column->numbers[row] > test->threshold
                                          : (size_t)column->codes[row];
}

static double *branch_weights(const Plain *plain, const PlainNode *test, const double *sample) {
    double *weights = zeros(plain, test->child_count + 1);
    for (size_t row = 0; row < plain->dataset->row_count; row++) {
        weights[branch_of(plain, test, row)] += sample[row];
    }
    return weights;
}

static double *branch_sample(const Plain *plain, const PlainNode *test, const double *sample,
                             size_t branch) {
    const double *weights = branch_weights(plain, test, sample);
    const double known = sum(weights, test->child_count);
    const double fraction = known < SMALL ? 1 / (double)test->child_count : weights[branch] / known;
    double *part = zeros(plain, plain->dataset->row_count);
    for (size_t row = 0; row < plain->dataset->row_count; row++) {
        const size_t taken = branch_of(plain, test, row);
        if (taken == branch) {
            part[row] = sample[row];
        } else if (taken == test->child_count && fraction >= SMALL) {
            part[row] = sample[row] * fraction;
        }
    }
    return part;
}

static double information_gain(const Plain *plain, const PlainNode *test, const double *sample) {
    const Target *target = &plain->dataset->target;
    const size_t width = target->class_count;
    double *cells = zeros(plain, test->child_count * width);
    double *known = zeros(plain, width);
    for (size_t row = 0; row < plain->dataset->row_count; row++) {
        const size_t branch = branch_of(plain, test, row);
        if (branch < test->child_count) {
            cells[branch * width + (size_t)target->classes[row]] += sample[row];
            known[target->classes[row]] += sample[row];
        }
    }
    double gain = sum(known, width) * entropy(known, width);
    for (size_t branch = 0; branch < test->child_count; branch++) {
        gain -= sum(cells + branch * width, width) * entropy(cells + branch * width, width);
    }
    return gain / sum(sample, plain->dataset->row_count);
}

/* The least value in the sample that is above `floor`; INFINITY if there is none. */
static double next_value(const Plain *plain, size_t feature, const double *sample, double floor) {
    const double *values = plain->dataset->features[feature].numbers;
    double next = INFINITY;
    for (size_t row = 0; row < plain->dataset->row_count; row++) {
        next = sample[row] > 0 && values[row] > floor && values[row] < next ? values[row] : next;
    }
    return next;
}

static Candidate numeric_candidate(const Plain *plain, size_t feature, const double *sample) {
    Candidate best = {0};
    PlainNode test = {.child_count = 2, .feature = feature, .threshold = -INFINITY};
    double cut_count = 0;
    while (isfinite(test.threshold = next_value(plain, feature, sample, test.threshold))) {
        const double *sides = branch_weights(plain, &test, sample);
        const double share = 0.1 * sum(sides, 2) / (double)plain->dataset->target.class_count;
        if (fmin(sides[0], sides[1]) < fmax(plain->min_leaf, fmin(share, 25)) - SMALL) {
            continue;
        }
        cut_count++;
        const double gain = information_gain(plain, &test, sample);
        if (gain > best.gain + SMALL) {
            best = (Candidate){.test = test, .gain = gain};
        }
    }
    if (best.gain > 0) {
        best.gain -= log2(cut_count) / sum(sample, plain->dataset->row_count);
        best.is_possible = best.gain >= SMALL;
        const double low = best.test.threshold;
        const double middle = (low + next_value(plain, feature, sample, low)) / 2;
        double next;
        while ((next = next_value(plain, feature, plain->training, best.test.threshold)) <=
               middle + 1e-12) {
            best.test.threshold = next;
        }
    }
    return best;
}

static Candidate nominal_candidate(const Plain *plain, size_t feature, const double *sample) {
    const PlainNode test = {.child_count = plain->dataset->features[feature].level_count,
                            .feature = feature};
    const double *weights = branch_weights(plain, &test, sample);
    size_t large_count = 0;
    for (size_t branch = 0; branch < test.child_count; branch++) {
        large_count += weights[branch] > plain->min_leaf - SMALL;
    }
    return (Candidate){.test = test,
                       .is_possible = large_count >= 2,
                       .gain = information_gain(plain, &test, sample)};
}

static bool has_few_levels(const Plain *plain, size_t feature) {
    const Column *column = &plain->dataset->features[feature];
    return column->type == COLUMN_NUMERIC ||
           (double)column->level_count <
               0.3 * sum(plain->training, plain->dataset->row_count) - SMALL;
}

static PlainNode choose_test(const Plain *plain, const double *sample) {
    const size_t count = plain->dataset->feature_count;
    Candidate *candidates = test_memory(plain->context, count, sizeof *candidates);
    bool any_has_few = false;
    for (size_t i = 0; i < count; i++) {
        any_has_few |= has_few_levels(plain, i);
    }
    double total_gain = 0;
    double averaged = 0;
    for (size_t i = 0; i < count; i++) {
        candidates[i] = plain->dataset->features[i].type == COLUMN_NUMERIC
                            ? numeric_candidate(plain, i, sample)
                            : nominal_candidate(plain, i, sample);
        if (candidates[i].is_possible && (!any_has_few || has_few_levels(plain, i))) {
            total_gain += candidates[i].gain;
            averaged++;
        }
    }
    Candidate best = {0};
    for (size_t i = 0; i < count && averaged > 0; i++) {
        Candidate candidate = candidates[i];
        if (candidate.is_possible && candidate.gain >= total_gain / averaged - 1e-3) {
            candidate.ratio =
                candidate.gain / entropy(branch_weights(plain, &candidate.test, sample),
                                         candidate.test.child_count + 1);
            best = candidate.ratio > best.ratio + SMALL ? candidate : best;
        }
    }
    return best.test;
}

static void count_classes(const Plain *plain, PlainNode *node, const double *sample) {
    node->class_weights = zeros(plain, plain->dataset->target.class_count);
    node->weight = sum(sample, plain->dataset->row_count);
    for (size_t row = 0; row < plain->dataset->row_count; row++) {
        node->class_weights[plain->dataset->target.classes[row]] += sample[row];
    }
}

static double leaf_errors(const Plain *plain, const PlainNode *node) {
    double most = 0;
    for (size_t i = 0; i < plain->dataset->target.class_count; i++) {
        most = fmax(most, node->class_weights[i]);
    }
    return node->weight - most;
}

/* Returns the training errors of the subtree before any of it was collapsed. */
static double grow(const Plain *plain, PlainNode *node, const double *sample) {
    *node = choose_test(plain, sample);
    count_classes(plain, node, sample);
    if (node->child_count == 0) {
        return leaf_errors(plain, node);
    }
    node->children = test_memory(plain->context, node->child_count, sizeof *node->children);
    double errors = 0;
    for (size_t branch = 0; branch < node->child_count; branch++) {
        errors += grow(plain, &node->children[branch], branch_sample(plain, node, sample, branch));
    }
    if (errors >= leaf_errors(plain, node) - 1e-3) {
        node->child_count = 0;
    }
    return errors;
}

static double upper_limit(const Plain *plain, double n, double errors) {
    if (errors < 1) {
        const double for_none = n * (1 - pow(plain->confidence, 1 / n));
        return (1 - errors) * for_none + errors * upper_limit(plain, n, 1);
    }
    if (errors + 0.5 >= n) {
        return fmax(n, errors);
    }
    const double z = normal_quantile(1 - plain->confidence);
    const double rate = (errors + 0.5) / n;
    return n * (rate + z * z / (2 * n) + z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n))) /
           (1 + z * z / n);
}

static double estimate(const Plain *plain, PlainNode node, const double *sample) {
    if (node.child_count == 0) {
        count_classes(plain, &node, sample);
        return node.weight < SMALL ? 0 : upper_limit(plain, node.weight, leaf_errors(plain, &node));
    }
    double errors = 0;
    for (size_t branch = 0; branch < node.child_count; branch++) {
        errors +=
            estimate(plain, node.children[branch], branch_sample(plain, &node, sample, branch));
    }
    return errors;
}

static void prune(Plain *plain, PlainNode *node, const double *sample) {
    count_classes(plain, node, sample);
    if (node->child_count == 0) {
        return;
    }
    const PlainNode *largest = node->children;
    for (size_t branch = 0; branch < node->child_count; branch++) {
        PlainNode *child = &node->children[branch];
        prune(plain, child, branch_sample(plain, node, sample, branch));
        largest = child->weight > largest->weight - SMALL ? child : largest;
    }
    const double as_leaf = estimate(plain, (PlainNode){0}, sample);
    const double as_tree = estimate(plain, *node, sample);
    const double as_branch = estimate(plain, *largest, sample);
    if (as_leaf < fmin(as_tree, as_branch) + 0.1 + SMALL) {
        node->child_count = 0;
    } else if (as_branch < as_tree + 0.1 + SMALL) {
        plain->raisings++;
        *node = *largest;
        prune(plain, node, sample);
    }
}

PlainTree plain_c45(Context *context, const Training *training, double confidence,
                    double min_leaf) {
    const Dataset *dataset = training->dataset;
    Plain plain = {
        .context = context, .dataset = dataset, .confidence = confidence, .min_leaf = min_leaf};
    double *sample = zeros(&plain, dataset->row_count);
    for (size_t i = 0; i < training->count; i++) {
        const int32_t row = training->rows[i];
        sample[row] += dataset->weights != NULL ? dataset->weights[row] : 1;
    }
    plain.training = sample;
    PlainTree tree;
    grow(&plain, &tree.root, sample);
    prune(&plain, &tree.root, sample);
    tree.raisings = plain.raisings;
    return tree;
}
