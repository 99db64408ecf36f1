/* Filling histograms of bins by classes, for the features and nodes where that beats sorting. */
#include "base/processor.h"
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

enum { BLOCK_CASES = 64 };

/* Some cases' cells in every lane's histogram, and a bit for each bin that a lane has met. */
typedef struct CellBlock {
    uint16_t cells[BLOCK_CASES][PACK_LANES];
    uint64_t seen[PACK_LANES];
} CellBlock;

static const uint8_t *case_bins(const Search *search, const Pack *pack, size_t index) {
    return pack->bins + (size_t)search->cases.items[index].row * PACK_LANES;
}

static void find_cells(const Search *search, const Pack *pack, size_t start, size_t count,
                       CellBlock *block) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bins = case_bins(search, pack, start + i);
        for (size_t lane = 0; lane < PACK_LANES; lane++) {
            block->cells[i][lane] =
                (uint16_t)((lane * pack->bin_count + bins[lane]) * search->class_count +
                           (size_t)search->places[start + i]);
            block->seen[lane] |= UINT64_C(1) << bins[lane];
        }
    }
}

#ifdef __x86_64__
#include <immintrin.h>

WITH_AVX2 static void find_cells_avx2(const Search *shared_search, const Pack *shared_pack,
                                      size_t start, size_t count, CellBlock *block) {
    /* Copies, which the compiler can see that the stores below leave alone. */
    const Search search = *shared_search;
    const Pack pack = *shared_pack;
    const __m128i width = _mm_set1_epi16((int16_t)search.class_count);
    const __m128i starts =
        _mm_mullo_epi16(_mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7),
                        _mm_set1_epi16((int16_t)(pack.bin_count * search.class_count)));
    const __m256i one = _mm256_set1_epi64x(1);
    __m256i *seen = (void *)block->seen;
    __m256i low = _mm256_loadu_si256(seen);
    __m256i high = _mm256_loadu_si256(seen + 1);
    for (size_t i = 0; i < count; i++) {
        const __m128i bins = _mm_loadu_si64(case_bins(&search, &pack, start + i));
        const __m128i places =
            _mm_add_epi16(starts, _mm_set1_epi16((int16_t)search.places[start + i]));
        _mm_storeu_si128((void *)block->cells[i],
                         _mm_add_epi16(_mm_mullo_epi16(_mm_cvtepu8_epi16(bins), width), places));
        low |= _mm256_sllv_epi64(one, _mm256_cvtepu8_epi64(bins));
        high |= _mm256_sllv_epi64(one, _mm256_cvtepu8_epi64(_mm_srli_epi64(bins, 32)));
    }
    _mm256_storeu_si256(seen, low);
    _mm256_storeu_si256(seen + 1, high);
}
#else
#define find_cells_avx2 find_cells /* never reached */
#endif

/* Finds a block's cells before it stores, so that the reads from far apart overlap. */
static void fill_pack(const Search *search, const Pack *pack, CellBlock *block) {
    const bool has_avx2 = HAS_AVX2();
    double *cells = search->histogram.cells;
    memset(block->seen, 0, sizeof block->seen);
    for (size_t start = 0; start < search->cases.count; start += BLOCK_CASES) {
        const Case *cases = search->cases.items + start;
        const size_t left = search->cases.count - start;
        const size_t count = left < BLOCK_CASES ? left : BLOCK_CASES;
        (has_avx2 ? find_cells_avx2 : find_cells)(search, pack, start, count, block);
        for (size_t i = 0; i < count; i++) {
            const double weight = cases[i].weight;
            size_t own[PACK_LANES];
            for (size_t lane = 0; lane < PACK_LANES; lane++) {
                own[lane] = block->cells[i][lane];
            }
            for (size_t lane = 0; lane < PACK_LANES; lane++) {
                cells[own[lane]] += weight;
            }
        }
    }
}

/* These two list in search->occupied the bins that have cases, "unknown" aside, and count them. */
static size_t list_seen(const Search *search, uint64_t seen) {
    size_t count = 0;
    for (seen &= ~UINT64_C(1); seen != 0; seen &= seen - 1) {
        search->occupied[count++] = (uint32_t)__builtin_ctzll(seen);
    }
    return count;
}

static size_t list_occupied(const Search *search, size_t last_bin) {
    size_t count = 0;
    for (size_t bin = 1; bin <= last_bin; bin++) {
        search->occupied[count] = (uint32_t)bin;
        count += search->histogram.is_occupied[bin];
        search->histogram.is_occupied[bin] = false;
    }
    return count;
}

static void split_packed(const Search *search, const Pack *pack, size_t first) {
    const CodedFeature *features = search->fit->tables->features + first;
    const size_t count = pack_size(search->fit->dataset, first);
    CellBlock block;
    fill_pack(search, pack, &block);
    for (size_t lane = 0; lane < PACK_LANES; lane++) {
        double *cells = search->histogram.cells + lane * pack->bin_count * search->class_count;
        if (lane < count && features[lane].code_count <= MAX_PACKED_CODES) {
            search->splits[first + lane] = split_from_histogram(
                search, &features[lane], cells, list_seen(search, block.seen[lane]));
        } else {
            memset(cells, 0, search->class_count * sizeof *cells);
        }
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
    return split_from_histogram(search, feature, search->histogram.cells,
                                list_occupied(search, feature->code_count));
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
            if (!is_packed || feature->code_count > MAX_PACKED_CODES) {
                search->splits[i] = split_alone(search, i);
            }
            TRY(fit_spend(fit, search->cases.count));
        }
    }
    return ASSAY_OK;
}
