/* Sending cases down a draft tree. A test's cases are laid out as
 *
 *     [branches done] [gap] [branches to come]
 *
 * where the gap is as long as the cases that lack the value. Each branch in turn has its fraction
 * of those written into the gap, which then moves past it. */
#include "learn/c45/walk.h"
#include <string.h>

struct WalkBranch {
    size_t count;    /* of the cases known to take it */
    double fraction; /* of their weight among all known cases; set only if some are unknown */
};

struct WalkFrame {
    Stop stop;
    size_t next_branch;
    size_t unknown_count;
    Case *gap;
    Cases given; /* to the latest child */
};

Status walk_open(Fit *fit, Walk *walk) {
    *walk = (Walk){.fit = fit};
    NEW_UNSET(fit->scratch, walk->spare, fit->cases.count);
    return ASSAY_OK;
}

static const int32_t *codes_of(const Walk *walk, const Test *test) {
    return walk->fit->tables->features[test->feature].codes;
}

/* Moves the cases that have a value to the end, copies the others to `unknown` and counts them. */
static size_t separate_unknown(const int32_t *codes, Cases cases, Case *unknown) {
    size_t unknown_count = 0;
    for (size_t i = cases.count; i-- > 0;) {
        const Case item = cases.items[i];
        cases.items[i + unknown_count] = item;
        unknown[unknown_count] = item;
        unknown_count += codes[item.row] == MISSING_CODE;
    }
    return unknown_count;
}

/* A bit for each of up to 64 cases, set if it is above the threshold. Packs are read where there
 * are any, since they stay in the cache. */
static uint64_t sides_of(const CodedFeature *feature, int32_t threshold, const Case *cases,
                         size_t count) {
    uint64_t sides = 0;
    while (count-- > 0) {
        const size_t row = (size_t)cases[count].row;
        const int32_t rank =
            feature->bins != NULL ? feature->bins[row * PACK_LANES] - 1 : feature->codes[row];
        sides = 2 * sides + (rank > threshold);
    }
    return sides;
}

/* Writes each case to both sides and advances one, since a jump here cannot be predicted. The
 * sides of a block are found first, so that no store's address waits for a load. */
static void group_by_threshold(const Walk *walk, const Test *test, Cases cases,
                               WalkBranch *branches) {
    enum { BLOCK_CASES = 64 };
    const CodedFeature *feature = &walk->fit->tables->features[test->feature];
    Case *high = walk->spare;
    size_t high_count = 0;
    for (size_t start = 0; start < cases.count; start += BLOCK_CASES) {
        const size_t end = cases.count - start < BLOCK_CASES ? cases.count : start + BLOCK_CASES;
        uint64_t sides = sides_of(feature, test->threshold_rank, cases.items + start, end - start);
        for (size_t i = start; i < end; i++, sides >>= 1U) {
            const Case item = cases.items[i];
            cases.items[i - high_count] = item;
            high[high_count] = item;
            high_count += sides & 1U;
        }
    }
    branches[0].count = cases.count - high_count;
    branches[1].count = high_count;
    memcpy(cases.items + branches[0].count, high, high_count * sizeof *high);
}

/* A counting sort. Each count serves for a while as its branch's write position. */
static void group_by_level(const Walk *walk, const Test *test, Cases cases, WalkBranch *branches) {
    const int32_t *codes = codes_of(walk, test);
    memset(branches, 0, test->branch_count * sizeof *branches);
    for (size_t i = 0; i < cases.count; i++) {
        walk->spare[i] = cases.items[i];
        branches[codes[cases.items[i].row]].count++;
    }
    size_t start = 0;
    for (size_t level = 0; level < test->branch_count; level++) {
        const size_t count = branches[level].count;
        branches[level].count = start;
        start += count;
    }
    for (size_t i = 0; i < cases.count; i++) {
        cases.items[branches[codes[walk->spare[i].row]].count++] = walk->spare[i];
    }
    for (size_t level = test->branch_count - 1; level > 0; level--) {
        branches[level].count -= branches[level - 1].count;
    }
}

static void set_fractions(const Case *known, WalkBranch *branches, size_t branch_count) {
    double total = 0;
    for (size_t branch = 0; branch < branch_count; branch++) {
        double weight = 0;
        for (size_t i = 0; i < branches[branch].count; i++) {
            weight += (known++)->weight;
        }
        branches[branch].fraction = weight;
        total += weight;
    }
    for (size_t branch = 0; branch < branch_count; branch++) {
        branches[branch].fraction =
            total < TOLERANCE ? 1 / (double)branch_count : branches[branch].fraction / total;
    }
}

static Status set_unknown_aside(Walk *walk, const Test *test, Cases cases, size_t *count) {
    *count = separate_unknown(codes_of(walk, test), cases, walk->spare);
    if (*count > 0) {
        RESERVE(walk->fit->scratch, walk->unknown, walk->unknown_capacity,
                walk->unknown_count + *count);
        memcpy(walk->unknown + walk->unknown_count, walk->spare, *count * sizeof *walk->spare);
        walk->unknown_count += *count;
    }
    return ASSAY_OK;
}

Status walk_enter(Walk *walk, Stop stop) {
    Fit *fit = walk->fit;
    const Test *test = &fit->nodes[stop.node].test;
    const CodedFeature *feature = &fit->tables->features[test->feature];
    RESERVE(fit->scratch, walk->frames, walk->frame_capacity, walk->depth + 1);
    RESERVE(fit->scratch, walk->branches, walk->branch_capacity,
            walk->branch_count + test->branch_count);
    WalkBranch *branches = walk->branches + walk->branch_count;
    walk->branch_count += test->branch_count;

    size_t unknown_count = 0;
    if (feature->has_missing) {
        TRY(set_unknown_aside(walk, test, stop.cases, &unknown_count));
    }
    const Cases known = {stop.cases.items + unknown_count, stop.cases.count - unknown_count};
    if (feature->is_numeric) {
        group_by_threshold(walk, test, known, branches);
    } else {
        group_by_level(walk, test, known, branches);
    }
    if (unknown_count > 0) {
        set_fractions(known.items, branches, test->branch_count);
    }
    walk->frames[walk->depth++] =
        (WalkFrame){.stop = stop, .unknown_count = unknown_count, .gap = stop.cases.items};
    return fit_spend(fit, stop.cases.count + test->branch_count);
}

/* Takes the latest child's cases back, and moves the gap past those that have a value. */
static void move_gap(const Walk *walk, const Test *test, WalkFrame *frame) {
    if (frame->unknown_count == 0) {
        frame->gap += frame->given.count;
        return;
    }
    const int32_t *codes = codes_of(walk, test);
    for (size_t i = 0; i < frame->given.count; i++) {
        const Case item = frame->given.items[i];
        *frame->gap = item;
        frame->gap += codes[item.row] != MISSING_CODE;
    }
}

static void fill_gap(const Walk *walk, const WalkFrame *frame, double fraction) {
    const size_t first = walk->unknown_count - frame->unknown_count;
    for (size_t i = 0; i < frame->unknown_count; i++) {
        frame->gap[i] = walk->unknown[first + i];
        frame->gap[i].weight *= fraction;
    }
}

bool walk_next(Walk *walk, Stop *stop) {
    WalkFrame *frame = &walk->frames[walk->depth - 1];
    const DraftNode *node = &walk->fit->nodes[frame->stop.node];
    const size_t first_branch = walk->branch_count - node->test.branch_count;
    move_gap(walk, &node->test, frame);
    if (frame->next_branch == node->test.branch_count) {
        fill_gap(walk, frame, 1);
        walk->unknown_count -= frame->unknown_count;
        walk->branch_count = first_branch;
        walk->depth--;
        *stop = frame->stop;
        return false;
    }
    const WalkBranch *branch = &walk->branches[first_branch + frame->next_branch];
    if (frame->unknown_count > 0 && branch->fraction >= TOLERANCE) {
        fill_gap(walk, frame, branch->fraction);
        frame->given = (Cases){frame->gap, frame->unknown_count + branch->count};
    } else {
        frame->given = (Cases){frame->gap + frame->unknown_count, branch->count};
    }
    *stop = (Stop){node->first_child + frame->next_branch++, frame->given};
    return true;
}
