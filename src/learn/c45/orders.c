/* Keeping cases in order of each many-valued feature from a node to its children, which is cheaper
 * than sorting again (Shafer, Agrawal and Mehta 1996). Only a numeric test that divides no case
 * hands its orders down; below any other, the children sort afresh. */
#include "learn/c45/search.h"
#include <string.h>

/* With fewer cases than this for each value, few nodes are large enough for a histogram. */
enum { CASES_PER_VALUE = 4 };

static bool is_usually_sorted(const Fit *fit, const CodedFeature *feature) {
    return feature->code_count > MAX_PACKED_CODES &&
           (feature->code_count * fit->dataset->target.class_count > HISTOGRAM_CELLS ||
            feature->code_count * CASES_PER_VALUE > fit->cases.count);
}

Status orders_open(Search *search) {
    const Fit *fit = search->fit;
    NEW(fit->scratch, search->orders, fit->dataset->feature_count);
    for (size_t feature = 0; feature < fit->dataset->feature_count; feature++) {
        if (is_usually_sorted(fit, &fit->tables->features[feature])) {
            NEW_UNSET(fit->scratch, search->orders[feature], fit->cases.count);
            if (search->moves == NULL) {
                NEW_UNSET(fit->scratch, search->moves, fit->cases.count);
            }
        }
    }
    return ASSAY_OK;
}

static BinnedCase *stretch_of(const Search *search, size_t feature) {
    return search->orders[feature] + (search->cases.items - search->fit->cases.items);
}

const BinnedCase *order_at_node(const Search *search, size_t feature) {
    BinnedCase *order = stretch_of(search, feature);
    if (!search->inherits_orders) {
        memcpy(order, sort_by_bin(search, &search->fit->tables->features[feature]),
               search->cases.count * sizeof *order);
    }
    return order;
}

/* A move is twice the case's index in its child, plus its branch: walk_enter keeps the cases of a
 * branch in order. False if some case lacks the value. */
static bool list_moves(const Search *search, Test test) {
    const int32_t *ranks = search->fit->tables->features[test.feature].codes;
    uint32_t high_count = 0;
    for (uint32_t i = 0; i < search->cases.count; i++) {
        const int32_t rank = ranks[search->cases.items[i].row];
        if (rank == MISSING_CODE) {
            return false;
        }
        const uint32_t is_high = rank > test.threshold_rank;
        search->moves[i] = 2 * (is_high ? high_count : i - high_count) + is_high;
        high_count += is_high;
    }
    return true;
}

/* A stable partition without jumps, a block at a time as in walk.c. */
static void divide_order(const uint32_t *moves, BinnedCase *order, size_t count, BinnedCase *high) {
    enum { BLOCK_CASES = 64 };
    size_t high_count = 0;
    for (size_t start = 0; start < count; start += BLOCK_CASES) {
        const size_t end = count - start < BLOCK_CASES ? count : start + BLOCK_CASES;
        uint64_t sides = 0;
        for (size_t i = end; i-- > start;) {
            const uint32_t move = moves[order[i].index];
            order[i].index = move / 2;
            sides = 2 * sides + move % 2;
        }
        for (size_t i = start; i < end; i++, sides >>= 1U) {
            const BinnedCase item = order[i];
            order[i - high_count] = item;
            high[high_count] = item;
            high_count += sides & 1U;
        }
    }
    memcpy(order + count - high_count, high, high_count * sizeof *high);
}

bool orders_hand_down(const Search *search, Test test) {
    const Fit *fit = search->fit;
    if (search->moves == NULL || !fit->tables->features[test.feature].is_numeric ||
        !list_moves(search, test)) {
        return false;
    }
    for (size_t feature = 0; feature < fit->dataset->feature_count; feature++) {
        if (search->orders[feature] != NULL) {
            divide_order(search->moves, stretch_of(search, feature), search->cases.count,
                         search->spare);
        }
    }
    return true;
}
