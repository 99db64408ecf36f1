/* A forest's quick estimate of what a numeric feature offers a node: its best cut between quantiles
 * of the training rows. One pass over a byte for each example gives it. */
#include "learn/cart/search.h"

#include "base/processor.h"

#include <stddef.h>

enum {
    MASK_BITS = 64,
    BATCH = 8,
    FEW_EXAMPLES = 20, /* up to which sorting is quicker */
    BINS = 64,
    MISSING_BIN = BINS,
    LEAST_TAIL_ROWS = 4,
    TAIL_GROWTH = 4,
    FEW_BINS = 8 /* a node that lies within so few may hide a far better cut */
};

typedef double Pair __attribute__((vector_size(2 * sizeof(double)), may_alias));

/* The rows for the next bin, with `done` in those before and `left` to place. The bins that are
 * left share those equally, but shrink geometrically towards each end: a few extreme rows often
 * hold much of the target's variance, and would be lost among a 64th of all. */
static size_t bin_size(size_t done, size_t left, size_t bins_left) {
    size_t tail_bins = 0;
    for (size_t rows = (done + left) / BINS; rows > LEAST_TAIL_ROWS; rows /= TAIL_GROWTH) {
        tail_bins++;
    }
    if (bins_left <= tail_bins + 1) {
        return bins_left == 1 ? left : left - left / TAIL_GROWTH;
    }
    const size_t share = (left + bins_left - tail_bins - 1) / (bins_left - tail_bins);
    const size_t most = LEAST_TAIL_ROWS + (TAIL_GROWTH - 1) * done;
    return share < most ? share : most;
}

/* Equal values share a bin. Returns the number of bins, and other rows than those of `is_training`
 * get any. */
static size_t fill_bins(const SortedFeature *sorted, size_t row_count, const bool *is_training,
                        size_t training_count, uint8_t *bins) {
    size_t left = training_count;
    for (size_t place = sorted->known_count; place < row_count; place++) {
        bins[sorted->order[place]] = MISSING_BIN;
        left -= is_training[sorted->order[place]];
    }
    const size_t known = left;
    size_t count = 0;
    for (size_t place = 0; left > 0; count++) {
        const size_t later = left - bin_size(known - left, left, BINS - count);
        int32_t last = 0;
        for (; left > later; place++) {
            last = sorted->order[place];
            bins[last] = (uint8_t)count;
            left -= is_training[last];
        }
        for (; left > 0 && sorted->ranks[sorted->order[place]] == sorted->ranks[last]; place++) {
            bins[sorted->order[place]] = (uint8_t)count;
            left -= is_training[sorted->order[place]];
        }
    }
    return count;
}

Status examples_bin(Context *context, const Dataset *dataset, const Examples *examples,
                    const uint8_t *const **binned) {
    const uint8_t **features = NULL;
    bool *is_training = NULL;
    NEW(context->arena, features, dataset->feature_count);
    NEW(context->arena, is_training, dataset->row_count);
    for (size_t index = 0; index < examples->count; index++) {
        is_training[examples->items[index].row] = true;
    }
    for (size_t feature = 0; examples->count > FEW_EXAMPLES && feature < dataset->feature_count;
         feature++) {
        const SortedFeature *sorted = &dataset->sorted[feature];
        if (dataset->features[feature].type == COLUMN_NUMERIC &&
            sorted->distinct_count > FEW_BINS) {
            uint8_t *bins = NULL;
            TRY(progress_poll(context));
            NEW_UNSET(context->arena, bins, dataset->row_count);
            const size_t count =
                fill_bins(sorted, dataset->row_count, is_training, examples->count, bins);
            features[feature] = count > FEW_BINS ? bins : NULL;
        }
    }
    *binned = features;
    return ASSAY_OK;
}

/* By bin, of the cut after it: the left side's weight, and each side's squared sums. */
typedef struct Cuts {
    double weights[BINS];
    double left_squares[BINS];
    double right_squares[BINS];
    int64_t scores[BINS];
} Cuts;

KERNEL void cut_moments(const Pair *sums, bool missing_goes_left, Cuts *cuts) {
    Pair running = missing_goes_left ? sums[MISSING_BIN] : (Pair){0};
    for (size_t bin = 0; bin < BINS; bin++) {
        running += sums[bin];
        cuts->weights[bin] = running[WEIGHT];
        cuts->left_squares[bin] = running[SUM] * running[SUM];
    }
}

KERNEL void cut_classes(const Search *search, const double *sums, bool missing_goes_left,
                        Cuts *cuts) {
    memset(cuts, 0, offsetof(Cuts, scores));
    for (size_t number = 0; number < search->class_count; number++, sums += BINS + 1) {
        const double total = search->class_weights[number];
        double lefts[BINS];
        double running = missing_goes_left ? sums[MISSING_BIN] : 0;
        for (size_t bin = 0; bin < BINS; bin++) {
            lefts[bin] = running += sums[bin];
        }
        for (size_t bin = 0; bin < BINS; bin++) {
            cuts->weights[bin] += lefts[bin];
            cuts->left_squares[bin] += lefts[bin] * lefts[bin];
            cuts->right_squares[bin] += (total - lefts[bin]) * (total - lefts[bin]);
        }
    }
}

KERNEL int64_t best_cut(const Search *search, Cuts *cuts, bool has_classes) {
    const double *right_squares = has_classes ? cuts->right_squares : cuts->left_squares;
    int64_t best = NO_SCORE;
    size_t occupied = 1;
    for (size_t bin = 1; bin < BINS; bin++) {
        occupied += cuts->weights[bin] > cuts->weights[bin - 1];
    }
    for (size_t bin = 0; bin < BINS; bin++) {
        const double left = cuts->weights[bin];
        const double right = search->weight - left;
        const double scaled_score = cuts->left_squares[bin] * right + right_squares[bin] * left;
        const int64_t score =
            score_bits(scaled_score / (left * right),
                       (left >= search->least_weight) & (right >= search->least_weight));
        cuts->scores[bin] = score;
        best = score > best ? score : best;
    }
    return occupied > FEW_BINS ? best : NO_SCORE;
}

/* Notes the first cut with the finalist's score, and the sums of the bins before it. */
KERNEL void locate_cut(Search *search, const Cuts *cuts, const Pair *sums,
                       const double *class_sums) {
    Finalist *finalist = &search->finalist;
    size_t below = 0;
    while (cuts->scores[below] != finalist->score) {
        below++;
    }
    size_t above = below + 1;
    while (above < BINS && cuts->weights[above] == cuts->weights[below]) {
        above++;
    }
    finalist->below = (uint8_t)below;
    finalist->above = (uint8_t)above;
    Pair total = sums != NULL && finalist->missing_goes_left ? sums[MISSING_BIN] : (Pair){0};
    for (size_t bin = 0; sums != NULL && bin < below; bin++) {
        total += sums[bin];
    }
    for (size_t number = 0; number < search->class_count; number++, class_sums += BINS + 1) {
        double weight = finalist->missing_goes_left ? class_sums[MISSING_BIN] : 0;
        for (size_t bin = 0; bin < below; bin++) {
            weight += class_sums[bin];
        }
        total[WEIGHT] += finalist->class_weights[number] = weight;
    }
    finalist->moments = (Moments){total[WEIGHT], total[SUM]};
}

/* Adds some examples to their bins' sums. All the bins are read first, so that the waits overlap.
 */
KERNEL void deal_batch(const Search *search, const uint8_t *bins, size_t start, size_t count,
                       bool has_classes, Pair *sums, double *class_sums) {
    const Moments *moments = search->moments + start;
    size_t cells[BATCH];
    for (size_t index = 0; index < count; index++) {
        const size_t bin = bins[search->rows[start + index]];
        cells[index] =
            bin + (has_classes ? (size_t)search->classes[start + index] * (BINS + 1) : 0);
    }
    for (size_t index = 0; index < count; index++) {
        if (has_classes) {
            class_sums[cells[index]] += moments[index][WEIGHT];
        } else {
            sums[cells[index]] += *(const Pair *)&moments[index];
        }
    }
}

KERNEL bool screen_as(Search *search, int32_t feature, const uint8_t *bins, bool has_classes) {
    Pair sums[BINS + 1];
    double class_sums[MAX_SCREENED_CLASSES * (BINS + 1)];
    if (has_classes) {
        memset(class_sums, 0, (size_t)search->class_count * (BINS + 1) * sizeof *class_sums);
    } else {
        memset(sums, 0, sizeof sums);
    }
    size_t start = 0;
    for (; start + BATCH <= search->count; start += BATCH) {
        deal_batch(search, bins, start, BATCH, has_classes, sums, class_sums);
    }
    for (; start < search->count; start++) {
        deal_batch(search, bins, start, 1, has_classes, sums, class_sums);
    }
    bool has_missing = !has_classes && sums[MISSING_BIN][WEIGHT] > 0;
    for (size_t number = 0; has_classes && number < search->class_count; number++) {
        has_missing |= class_sums[number * (BINS + 1) + MISSING_BIN] > 0;
    }
    bool is_screened = false;
    for (unsigned side = 0; side <= has_missing; side++) {
        Finalist *finalist = &search->finalist;
        Cuts cuts;
        has_classes ? cut_classes(search, class_sums, side, &cuts) : cut_moments(sums, side, &cuts);
        const int64_t score = best_cut(search, &cuts, has_classes);
        is_screened |= score >= 0;
        if (score > finalist->score) {
            finalist->feature = feature;
            finalist->score = score;
            finalist->has_missing = has_missing;
            finalist->missing_goes_left = side;
            locate_cut(search, &cuts, has_classes ? NULL : sums, class_sums);
        }
    }
    return is_screened;
}

KERNEL void screen(Search *search, int32_t feature, const uint8_t *bins, bool *is_screened) {
    *is_screened = search->class_count > 0 ? screen_as(search, feature, bins, true)
                                           : screen_as(search, feature, bins, false);
}

DISPATCH(screen_quickly, screen,
         (Search * search, int32_t feature, const uint8_t *bins, bool *is_screened),
         (search, feature, bins, is_screened))

bool screen_feature(Search *search, int32_t feature, const uint8_t *bins) {
    bool is_screened = false;
    if (bins != NULL && search->count > FEW_EXAMPLES + 2 * search->class_count &&
        search->class_count <= MAX_SCREENED_CLASSES) {
        screen_quickly(search, feature, bins, &is_screened);
    }
    return is_screened;
}

uint32_t finalist_list(Search *search, const uint8_t *bins, const int32_t *ranks) {
    const Finalist *finalist = &search->finalist;
    if (finalist->above == MISSING_BIN) {
        return 0;
    }
    const int32_t *rows = search->rows;
    const unsigned below = finalist->below;
    const unsigned span = finalist->above - below;
    Keyed *keyed = search->keyed;
    size_t count = 0;
    for (size_t start = 0, end = search->count; start < end; start += MASK_BITS) {
        uint64_t near = 0;
        for (size_t place = start + MASK_BITS < end ? start + MASK_BITS : end; place-- > start;) {
            near = 2 * near + (bins[rows[place]] - below <= span);
        }
        for (; near != 0; near &= near - 1) {
            keyed[count++].place = (uint32_t)start + (uint32_t)__builtin_ctzll(near);
        }
    }
    KeyRange range = {UINT32_MAX, 0};
    for (size_t index = 0; index < count; index++) {
        keyed[index].key = (uint32_t)ranks[rows[keyed[index].place]] + 1;
        key_range_add(&range, keyed[index].key);
    }
    keyed_sort(search, (uint32_t)count, range);
    search->buckets.moments[1] = finalist->moments;
    search->buckets.left_weights[1] = finalist->moments[WEIGHT];
    memcpy(search->buckets.class_weights + search->class_count, finalist->class_weights,
           search->class_count * sizeof *finalist->class_weights);
    return (uint32_t)count;
}
