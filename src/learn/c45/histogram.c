/* Filling histograms of bins by classes, for the features and nodes where that beats sorting. */
#include "learn/c45/search.h"
#include <string.h>

/* What sorting costs for each case, in histogram bins skipped and in cells scanned. */
enum { BINS_PER_CASE = 8, CELLS_PER_CASE = 8 };

static bool suits_histograms(const Search *search, size_t bins, size_t lanes) {
    const size_t count = search->cases.count;
    const size_t most_occupied = bins < count ? bins : count;
    return lanes * bins * search->class_count <= HISTOGRAM_CELLS && bins <= BINS_PER_CASE * count &&
           most_occupied * search->class_count <= CELLS_PER_CASE * count;
}

static void fill_one(const Search *search, const int32_t *codes) {
    const size_t width = search->class_count;
    const Cases cases = search->cases;
    const int32_t *places = search->places;
    const Histogram histogram = search->histogram;
    for (size_t i = 0; i < cases.count; i++) {
        const size_t bin = (uint32_t)(codes[cases.items[i].row] + 1);
        histogram.cells[bin * width + (size_t)places[i]] += cases.items[i].weight;
        histogram.is_occupied[bin] = true;
    }
}

static Histogram lane_histogram(const Search *search, const Pack *pack, size_t lane) {
    return (Histogram){search->histogram.cells + lane * pack->bin_count * search->class_count,
                       search->histogram.is_occupied + lane * (MOST_PACKED_CODES + 1)};
}

/* Gathers a block before it stores, so that the reads from far apart overlap. */
static void fill_pack(const Search *shared_search, const Pack *shared_pack) {
    enum { BLOCK_CASES = 64 };
    /* Copies, which the compiler can see that the stores below leave alone. */
    const Search search = *shared_search;
    const Pack pack = *shared_pack;
    uint8_t block[BLOCK_CASES][PACK_LANES];
    for (size_t start = 0; start < search.cases.count; start += BLOCK_CASES) {
        const Case *cases = search.cases.items + start;
        const size_t left = search.cases.count - start;
        const size_t count = left < BLOCK_CASES ? left : BLOCK_CASES;
        for (size_t i = 0; i < count; i++) {
            memcpy(block[i], pack.bins + (size_t)cases[i].row * PACK_LANES, PACK_LANES);
        }
        for (size_t i = 0; i < count; i++) {
            const double weight = cases[i].weight;
            const size_t place = (size_t)search.places[start + i];
            uint8_t bins[PACK_LANES];
            memcpy(bins, block[i], PACK_LANES);
            for (size_t lane = 0; lane < PACK_LANES; lane++) {
                const Histogram histogram = lane_histogram(&search, &pack, lane);
                histogram.cells[bins[lane] * search.class_count + place] += weight;
                histogram.is_occupied[bins[lane]] = true;
            }
        }
    }
}

static void split_packed(const Search *search, const Pack *pack, size_t first) {
    const CodedFeature *features = search->fit->tables->features + first;
    const size_t count = pack_size(search->fit->dataset, first);
    fill_pack(search, pack);
    for (size_t lane = 0; lane < PACK_LANES; lane++) {
        const Histogram histogram = lane_histogram(search, pack, lane);
        if (lane < count && features[lane].code_count <= MOST_PACKED_CODES) {
            search->splits[first + lane] = split_from_histogram(search, &features[lane], histogram);
        } else {
            memset(histogram.cells, 0, search->class_count * sizeof *histogram.cells);
        }
        histogram.is_occupied[0] = false;
    }
}

static Split split_alone(const Search *search, size_t index) {
    const CodedFeature *feature = &search->fit->tables->features[index];
    if (search->orders[index] != NULL) {
        return split_from_sorted(search, feature, order_at_node(search, index));
    }
    if (!suits_histograms(search, feature->code_count + 1, 1)) {
        return split_from_sorted(search, feature, sort_by_bin(search, feature));
    }
    fill_one(search, feature->codes);
    return split_from_histogram(search, feature, search->histogram);
}

Status split_features(const Search *search) {
    Fit *fit = search->fit;
    for (size_t first = 0; first < fit->dataset->feature_count; first += PACK_LANES) {
        const Pack *pack = &fit->tables->packs[first / PACK_LANES];
        const bool is_packed =
            pack->bins != NULL && suits_histograms(search, pack->bin_count, PACK_LANES);
        if (is_packed) {
            split_packed(search, pack, first);
        }
        for (size_t i = first; i < first + pack_size(fit->dataset, first); i++) {
            const CodedFeature *feature = &fit->tables->features[i];
            if (!is_packed || feature->code_count > MOST_PACKED_CODES) {
                search->splits[i] = split_alone(search, i);
            }
            TRY(fit_spend(fit, search->cases.count));
        }
    }
    return ASSAY_OK;
}
