/* Standardising a sparse block from its entries alone, in O(entries + columns). */
#include "learn/sparse_design.h"

#include <math.h>

#include "base/limits.h"
#include "learn/sparse_moments.h"

bool is_solvable_in_full(const Dataset *dataset) {
    return dataset->feature_count <= MAX_SOLVED_COLUMNS &&
           dataset->feature_count * dataset->row_count <= FREELY_FILLED_CELLS;
}

/* Those with an entry in most of the design's rows, so that filling them at most doubles them. */
static Status list_centred(Arena *arena, const Design *design, const Moments *moments,
                           SparseDesign *sparse) {
    const SparseBlock *block = sparse->block;
    uint32_t *counts = NULL;
    size_t entries = 0;
    NEW(arena, counts, block->column_count);
    for (const int32_t *row = design->rows; row < design->rows + design->count; row++) {
        for (int64_t at = block->starts[*row]; at < block->starts[*row + 1]; at++, entries++) {
            counts[block->columns[at]]++;
        }
    }
    CentredColumn *centred = NULL;
    NEW_UNSET(arena, centred, entries / (design->count / 2 + 1));
    for (size_t column = 0; column < block->column_count; column++) {
        if (sparse->places[column] != MISSING_CODE && counts[column] > design->count / 2) {
            centred[sparse->centred_count++] =
                (CentredColumn){(int32_t)column, moments[column].mean};
        }
    }
    sparse->centred = centred;
    arena_release(arena, counts);
    return ASSAY_OK;
}

Status design_learn_sparsely(Context *context, const Training *training, LevelCoding coding,
                             Design *design) {
    Arena *arena = context->arena;
    const SparseBlock *block = training->sparse;
    if (block == NULL) {
        return design_learn(context, training, coding, design);
    }
    TRY(design_open(context, training, design));
    Moments *moments = NULL;
    int32_t *places = NULL;
    NEW(arena, moments, block->column_count);
    NEW_UNSET(arena, places, block->column_count);
    sparse_moments(block, design->rows, design->weights, design->count, 1, moments);
    for (size_t column = 0; column < block->column_count; column++) {
        places[column] =
            moments_are_constant(moments[column]) ? MISSING_CODE : (int32_t)design->width++;
    }
    double *scales = NULL;
    double *shifts = NULL;
    SparseDesign *sparse = NULL;
    NEW_UNSET(arena, scales, design->width);
    NEW_UNSET(arena, shifts, design->width);
    NEW(arena, sparse, 1);
    for (size_t column = 0; column < block->column_count; column++) {
        if (places[column] != MISSING_CODE) {
            scales[places[column]] = 1 / sqrt(moments[column].variance);
            shifts[places[column]] = moments[column].mean * scales[places[column]];
        }
    }
    *sparse = (SparseDesign){block, places, scales, .shifts = shifts};
    TRY(list_centred(arena, design, moments, sparse));
    for (size_t index = 0; index < sparse->centred_count; index++) {
        shifts[places[sparse->centred[index].column]] = 0;
    }
    arena_release(arena, moments);
    design->sparse = sparse;
    return progress_poll(context);
}

/* Merges the row's entries with the centred columns. Returns how many it wrote. */
static int64_t encode_row(const SparseDesign *sparse, int32_t row, int32_t *columns,
                          double *values) {
    const SparseBlock *block = sparse->block;
    const CentredColumn *centred = sparse->centred;
    const CentredColumn *const centred_end = centred + sparse->centred_count;
    int64_t count = 0;
    for (int64_t at = block->starts[row], end = block->starts[row + 1];
         at < end || centred < centred_end;) {
        const int32_t held = at < end ? block->columns[at] : INT32_MAX;
        const bool is_centred = centred < centred_end && centred->column <= held;
        const int32_t column = is_centred ? centred->column : held;
        const double value = column == held ? block->values[at++] : 0;
        const double centre = is_centred ? centred++->mean : 0;
        const int32_t place = sparse->places[column];
        if (place != MISSING_CODE) {
            columns[count] = place;
            values[count++] = (value - centre) * sparse->scales[place];
        }
    }
    return count;
}

Status sparse_design_encode(Arena *arena, const Design *design, const int32_t *rows, size_t count,
                            SparseBlock *encoded) {
    const SparseDesign *sparse = design->sparse;
    const SparseBlock *block = sparse->block;
    size_t entries = count * sparse->centred_count;
    for (size_t index = 0; index < count; index++) {
        entries += (size_t)(block->starts[rows[index] + 1] - block->starts[rows[index]]);
    }
    int64_t *starts = NULL;
    int32_t *columns = NULL;
    double *values = NULL;
    NEW(arena, starts, count + 1);
    NEW_UNSET(arena, columns, entries);
    NEW_UNSET(arena, values, entries);
    for (size_t index = 0; index < count; index++) {
        const int64_t start = starts[index];
        starts[index + 1] =
            start + encode_row(sparse, rows[index], columns + start, values + start);
    }
    *encoded =
        (SparseBlock){count, design->width, .starts = starts, .columns = columns, .values = values};
    return ASSAY_OK;
}

Status design_name_columns(Arena *arena, Design *design) {
    const SparseDesign *sparse = design->sparse;
    if (sparse == NULL) {
        return ASSAY_OK;
    }
    DesignColumn *columns = NULL;
    Column *features = NULL;
    NEW(arena, columns, design->width);
    NEW(arena, features, design->width);
    for (size_t column = 0; column < sparse->block->column_count; column++) {
        const int32_t place = sparse->places[column];
        if (place != MISSING_CODE) {
            const double scale = sparse->scales[place];
            TRY(allocated(features[place].name = sparse_column_name(arena, sparse->block, column)));
            columns[place] =
                (DesignColumn){&features[place], .unit = 1, .centre = sparse->shifts[place] / scale,
                               .scale = scale};
        }
    }
    for (size_t index = 0; index < sparse->centred_count; index++) {
        const CentredColumn centred = sparse->centred[index];
        columns[sparse->places[centred.column]].centre = centred.mean;
    }
    design->columns = columns;
    return ASSAY_OK;
}
