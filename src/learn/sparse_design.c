/* Standardising a sparse block from its entries alone, in O(entries + columns). */
#include "learn/sparse_design.h"

#include <math.h>

#include "base/limits.h"
#include "learn/sparse_moments.h"

bool is_solvable_in_full(const Dataset *dataset) {
    return dataset->feature_count <= MAX_SOLVED_COLUMNS &&
           dataset->feature_count * dataset->row_count <= FREELY_FILLED_CELLS;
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
    arena_release(arena, moments);
    *sparse = (SparseDesign){block, places, scales, shifts};
    design->sparse = sparse;
    return progress_poll(context);
}

Status sparse_design_encode(Arena *arena, const Design *design, const int32_t *rows, size_t count,
                            SparseBlock *encoded) {
    const SparseDesign *sparse = design->sparse;
    const SparseBlock *block = sparse->block;
    size_t entries = 0;
    for (size_t index = 0; index < count; index++) {
        entries += (size_t)(block->starts[rows[index] + 1] - block->starts[rows[index]]);
    }
    int64_t *starts = NULL;
    int32_t *columns = NULL;
    double *values = NULL;
    NEW(arena, starts, count + 1);
    NEW_UNSET(arena, columns, entries);
    NEW_UNSET(arena, values, entries);
    int64_t end = 0;
    for (size_t index = 0; index < count; starts[++index] = end) {
        for (int64_t at = block->starts[rows[index]]; at < block->starts[rows[index] + 1]; at++) {
            const int32_t place = sparse->places[block->columns[at]];
            if (place != MISSING_CODE) {
                columns[end] = place;
                values[end++] = block->values[at] * sparse->scales[place];
            }
        }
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
    design->columns = columns;
    return ASSAY_OK;
}
