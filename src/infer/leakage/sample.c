/* The random sample of rows, and the features, on which the checks for leaks work. */
#include "base/random.h"
#include "infer/leakage/checks.h"

/* Reservoir sampling (Vitter 1985), with a reservoir for each class. */
Status draw_some_rows(Context *context, const Dataset *dataset, size_t most, bool by_class,
                      int32_t **rows, size_t *count) {
    const size_t strata = by_class ? dataset->target.class_count : 1;
    uint32_t *seen = NULL;
    int32_t *kept = NULL;
    NEW(context->arena, seen, strata);
    NEW_UNSET(context->arena, kept, strata * most);
    Random random = random_stream(context->seed, "leaks", 0);
    for (size_t row = 0; row < dataset->row_count; row++) {
        if (dataset->weights != NULL && dataset->weights[row] == 0) {
            continue;
        }
        const size_t stratum = by_class ? (size_t)dataset->target.classes[row] : 0;
        const uint32_t before = seen[stratum]++;
        const size_t place = before < most ? before : random_below(&random, before + 1);
        if (place < most) {
            kept[stratum * most + place] = (int32_t)row;
        }
    }
    *count = 0;
    for (size_t stratum = 0; stratum < strata; stratum++) {
        for (size_t i = 0; i < most && i < seen[stratum]; i++) {
            kept[(*count)++] = kept[stratum * most + i];
        }
    }
    random_shuffle(&random, kept, *count);
    *rows = kept;
    return ASSAY_OK;
}

Status sample_features(Arena *arena, const Dataset *dataset, const int32_t *rows, size_t count,
                       size_t min_count, Sampled *sampled) {
    enum { MAX_SPARSE_FEATURES = 1000 };
    const SparseBlock *block = dataset->sparse;
    *sampled = (Sampled){.dataset = dataset, .feature_count = dataset->feature_count};
    if (block == NULL) {
        return ASSAY_OK;
    }
    int32_t *indices = NULL;
    uint64_t *zeros = NULL;
    uint32_t *counts = NULL;
    size_t found = 0;
    size_t capacity = 0;
    NEW(arena, counts, block->column_count);
    for (size_t i = 0; i < count; i++) {
        for (int64_t at = block->starts[rows[i]]; at < block->starts[rows[i] + 1]; at++) {
            if (++counts[block->columns[at]] == min_count) {
                RESERVE(arena, indices, capacity, found + 1);
                indices[found++] = block->columns[at];
            }
        }
    }
    NEW_UNSET(arena, zeros, found);
    for (size_t i = 0; i < found; i++) {
        zeros[i] = count - counts[indices[i]];
    }
    TRY(found == 0 ? ASSAY_OK : sort_keys(arena, zeros, indices, found));
    NEW_UNSET(arena, sampled->cells, dataset->row_count);
    sampled->indices = indices;
    sampled->feature_count = found < MAX_SPARSE_FEATURES ? found : MAX_SPARSE_FEATURES;
    return ASSAY_OK;
}

Column sampled_feature(const Sampled *sampled, size_t feature, const int32_t *rows, size_t count) {
    const SparseBlock *block = sampled->dataset->sparse;
    if (block == NULL) {
        return sampled->dataset->features[feature];
    }
    for (size_t i = 0; i < count; i++) {
        sampled->cells[rows[i]] =
            sparse_cell(block, (size_t)rows[i], (size_t)sampled->indices[feature]);
    }
    return (Column){.numbers = sampled->cells};
}
