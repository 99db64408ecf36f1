/* Sparing most of a node's examples from being sorted, without changing its best cut.
 *
 * One pass sums them into buckets of adjoining keys, which gives the score of each cut between two
 * buckets. Adding examples to a side never lowers its risk. So a cut inside a bucket leaves at
 * least the risk of those before the bucket plus that of those after it, and most buckets cannot
 * win. */
#include "learn/cart/search.h"

#include "base/processor.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FEW_EXAMPLES =
        48, /* up to which sorting is quicker; three times as many with several classes */
    FEW_BUCKETS = 8,
    BUCKET_EXAMPLES = 4 /* on average; more would loosen the bounds */
};

/* Key k is in bucket (k - least) * scale / 2^32. Each bucket's sums go to the edge after it. */
KERNEL void deal_as(Search *search, uint32_t least, uint64_t scale, bool has_classes, bool links) {
    Buckets *buckets = &search->buckets;
    const size_t width = search->class_count;
    const uint32_t *restrict keys = search->keys;
    const uint32_t *restrict classes = search->classes;
    const Moments *moments = search->moments;
    uint32_t *restrict nexts = search->nexts;
    if (has_classes) {
        memset(buckets->class_weights, 0, (buckets->count + 1) * width * sizeof(double));
    } else {
        memset(buckets->moments, 0, (buckets->count + 1) * sizeof(Moments));
    }
    if (links) {
        memset(buckets->firsts, 0, buckets->count * sizeof *buckets->firsts);
    }
    for (uint32_t place = search->count; place-- > 0;) {
        const size_t bucket = (keys[place] - least) * scale >> 32U;
        if (has_classes) {
            buckets->class_weights[(bucket + 1) * width + classes[place]] += moments[place][WEIGHT];
        } else {
            buckets->moments[bucket + 1] += moments[place];
        }
        if (links) {
            nexts[place] = buckets->firsts[bucket];
            buckets->firsts[bucket] = place + 1;
        }
    }
}

bool buckets_can_merge(const Search *search, KeyRange range) {
    const size_t keys = range.greatest - range.least + 1;
    const size_t cells = keys * (search->class_count > 0 ? search->class_count : 1);
    return keys <= MAX_BUCKETS && cells <= MAX_BUCKET_CELLS && cells < search->count;
}

KERNEL void merge(Search *search, uint32_t least, uint32_t *merged) {
    const Buckets *buckets = &search->buckets;
    const uint32_t width = search->class_count;
    const uint32_t first = search->count;
    uint32_t count = 0;
    width > 0 ? deal_as(search, least, UINT64_C(1) << 32U, true, false)
              : deal_as(search, least, UINT64_C(1) << 32U, false, false);
    for (uint32_t bucket = 0; width == 0 && bucket < buckets->count; bucket++) {
        search->keyed[count] = (Keyed){least + bucket, first + count};
        search->moments[first + count] = buckets->moments[bucket + 1];
        count += buckets->moments[bucket + 1][WEIGHT] > 0;
    }
    for (uint32_t bucket = 0; width > 0 && bucket < buckets->count; bucket++) {
        for (uint32_t number = 0; number < width; number++) {
            const double weight = buckets->class_weights[(bucket + 1) * width + number];
            search->keyed[count] = (Keyed){least + bucket, first + count};
            search->moments[first + count][WEIGHT] = weight;
            search->classes[first + count] = number;
            count += weight > 0;
        }
    }
    *merged = count;
}

DISPATCH(merge_quickly, merge, (Search * search, uint32_t least, uint32_t *merged),
         (search, least, merged))

uint32_t buckets_merge(Search *search, KeyRange range) {
    uint32_t count = 0;
    search->buckets.count = range.greatest - range.least + 1;
    merge_quickly(search, range.least, &count);
    return count;
}

/* These two turn the buckets' sums into running ones. For now the scores hold only the squared
 * sums, and a bound what its bucket's examples would score if each had a side of its own. */
KERNEL void accumulate_moments(Buckets *buckets) {
    Moments running = {0};
    for (size_t edge = 1; edge <= buckets->count; edge++) {
        buckets->bounds[edge - 1] = buckets->moments[edge][SQUARES];
        running += buckets->moments[edge];
        buckets->moments[edge] = running;
        buckets->left_weights[edge] = running[WEIGHT];
        buckets->left_scores[edge] = buckets->right_scores[edge] = running[SUM] * running[SUM];
    }
}

KERNEL void accumulate_classes(Search *search) {
    Buckets *buckets = &search->buckets;
    const size_t width = search->class_count;
    double *own = buckets->class_weights;
    for (size_t edge = 0; edge <= buckets->count; edge++, own += width) {
        const double *before = edge > 0 ? own - width : own;
        double weight = 0;
        double left = 0;
        double right = 0;
        for (size_t number = 0; number < width; number++) {
            own[number] += before[number];
            const double rest = search->class_weights[number] - own[number];
            weight += own[number];
            left += own[number] * own[number];
            right += rest * rest;
        }
        buckets->left_weights[edge] = weight;
        buckets->left_scores[edge] = left;
        buckets->right_scores[edge] = right;
    }
    for (size_t bucket = 0; bucket < buckets->count; bucket++) {
        buckets->bounds[bucket] = buckets->left_weights[bucket + 1] - buckets->left_weights[bucket];
    }
}

KERNEL void fill(Search *search, uint32_t least, uint64_t scale) {
    Buckets *buckets = &search->buckets;
    const size_t count = buckets->count;
    const double weight = search->weight;
    const double lightest = search->least_weight;
    if (search->class_count > 0) {
        deal_as(search, least, scale, true, true);
        accumulate_classes(search);
    } else {
        deal_as(search, least, scale, false, true);
        accumulate_moments(buckets);
    }
    int64_t best = NO_SCORE;
    for (size_t edge = 1; edge < count; edge++) {
        const double left = buckets->left_weights[edge];
        const double right = fabs(weight - left);
        buckets->left_scores[edge] /= left + DBL_MIN;
        buckets->right_scores[edge] /= right + DBL_MIN;
        const int64_t score = score_bits(buckets->left_scores[edge] + buckets->right_scores[edge],
                                         (left >= lightest) & (right >= lightest));
        best = score > best ? score : best;
    }
    buckets->best_edge = best;
    buckets->left_scores[0] = buckets->right_scores[count] = 0;
    for (size_t bucket = 0; bucket < count; bucket++) {
        buckets->bounds[bucket] += buckets->left_scores[bucket] + buckets->right_scores[bucket + 1];
        const int64_t bound = score_bits(buckets->bounds[bucket], true);
        best = bound > best ? bound : best;
    }
    buckets->best_bound = best;
}

DISPATCH(fill_quickly, fill, (Search * search, uint32_t least, uint64_t scale),
         (search, least, scale))

bool buckets_fill(Search *search, KeyRange range) {
    const uint64_t keys = (uint64_t)range.greatest - range.least + 1;
    const uint32_t width = search->class_count > 0 ? search->class_count : 1;
    uint32_t count = search->count / (BUCKET_EXAMPLES + width / 4);
    count = count < MAX_BUCKETS ? count : MAX_BUCKETS;
    count = count * width <= MAX_BUCKET_CELLS ? count : MAX_BUCKET_CELLS / width;
    count = count <= keys ? count : (uint32_t)keys;
    if (search->count <= (width > 1 ? 3U : 1U) * FEW_EXAMPLES || count < FEW_BUCKETS) {
        return false;
    }
    search->buckets.count = count;
    fill_quickly(search, range.least, ((uint64_t)count << 32U) / keys);
    return true;
}

uint32_t buckets_list(Search *search, uint32_t first, uint32_t end) {
    KeyRange range = {UINT32_MAX, 0};
    uint32_t count = 0;
    for (uint32_t bucket = first; bucket < end; bucket++) {
        for (uint32_t next = search->buckets.firsts[bucket]; next > 0;
             next = search->nexts[next - 1]) {
            const uint32_t key = search->keys[next - 1];
            search->keyed[count++] = (Keyed){key, next - 1};
            key_range_add(&range, key);
        }
    }
    keyed_sort(search, count, range);
    return count;
}
