/* What c45 works out once for a data set. None of it bears on which tree is grown. */
#include "learn/c45/fit.h"
#include <math.h>

/* The table of n log n covers every count of rows, and heavier weights up to this total. */
#define MAX_TABULATED_WEIGHT 262144.0

/* With fewer features, a pass for each is quicker than a pack. */
enum { MIN_PACKED_FEATURES = 3 };

static CodedFeature code_feature(const Dataset *dataset, size_t feature) {
    const Column *column = &dataset->features[feature];
    if (column->type == COLUMN_NUMERIC) {
        const SortedFeature *sorted = &dataset->sorted[feature];
        return (CodedFeature){.codes = sorted->ranks,
                              .code_count = sorted->distinct_count,
                              .is_numeric = true,
                              .has_missing = sorted->known_count < dataset->row_count};
    }
    CodedFeature coded = {.codes = column->codes, .code_count = column->level_count};
    for (size_t row = 0; row < dataset->row_count; row++) {
        coded.has_missing |= column->codes[row] == MISSING_CODE;
    }
    return coded;
}

static Status tabulate_n_log_n(Arena *arena, const Dataset *dataset, C45Tables *tables) {
    double weight = 0;
    for (size_t row = 0; dataset->weights != NULL && row < dataset->row_count; row++) {
        weight += dataset->weights[row];
    }
    const size_t most =
        (size_t)fmax((double)dataset->row_count, fmin(weight, MAX_TABULATED_WEIGHT));
    double *table;
    NEW(arena, table, most + 1);
    for (size_t n = 2; n <= most; n++) {
        table[n] = (double)n * log2((double)n);
    }
    tables->n_log_n = table;
    tables->n_log_n_count = most + 1;
    return ASSAY_OK;
}

static Status pack_features(Arena *arena, CodedFeature *features, size_t count, size_t row_count,
                            Pack *pack) {
    size_t lanes[PACK_LANES];
    size_t lane_count = 0;
    for (size_t lane = 0; lane < count; lane++) {
        if (features[lane].code_count <= MAX_PACKED_CODES) {
            lanes[lane_count++] = lane;
        }
    }
    if (lane_count < MIN_PACKED_FEATURES) {
        return ASSAY_OK;
    }
    uint8_t *bins;
    NEW(arena, bins, row_count * PACK_LANES);
    for (size_t i = 0; i < lane_count; i++) {
        const CodedFeature feature = features[lanes[i]];
        for (size_t row = 0; row < row_count; row++) {
            bins[row * PACK_LANES + lanes[i]] = (uint8_t)(feature.codes[row] + 1);
        }
        features[lanes[i]].bins = bins + lanes[i];
        if (feature.code_count >= pack->bin_count) {
            pack->bin_count = feature.code_count + 1;
        }
    }
    pack->bins = bins;
    return ASSAY_OK;
}

Status c45_tabulate(Context *context, const Dataset *dataset, C45Tables *tables) {
    CodedFeature *features;
    Pack *packs;
    NEW(context->arena, features, dataset->feature_count);
    NEW(context->arena, packs, dataset->feature_count / PACK_LANES + 1);
    for (size_t first = 0; first < dataset->feature_count; first += PACK_LANES) {
        const size_t count = pack_size(dataset, first);
        for (size_t feature = first; feature < first + count; feature++) {
            TRY(progress_poll(context));
            features[feature] = code_feature(dataset, feature);
        }
        TRY(pack_features(context->arena, features + first, count, dataset->row_count,
                          &packs[first / PACK_LANES]));
    }
    tables->features = features;
    tables->packs = packs;
    return tabulate_n_log_n(context->arena, dataset, tables);
}
