/* The design of a sparse block. Its rows are scaled but stay sparse, so centring is left to whoever
 * multiplies them: a column of the design is the scaled value less its shift. A column that most
 * rows fill, as a year does, may lie any distance from 0. It is centred at once, and has no shift.
 */
#ifndef ASSAY_LEARN_SPARSE_DESIGN_H
#define ASSAY_LEARN_SPARSE_DESIGN_H

#include "data/sparse.h"
#include "learn/design.h"

typedef struct CentredColumn {
    int32_t column; /* of the block */
    double mean;
} CentredColumn;

struct SparseDesign {
    const SparseBlock *block;
    const int32_t *places; /* by column of the block: that of the design, or MISSING_CODE */
    const double *scales;  /* by column of the design, as are the shifts */
    const double *shifts;
    const CentredColumn *centred; /* ascending */
    size_t centred_count;
};

/* As design_learn, or from the sparse block that the training has. */
MUST_USE Status design_learn_sparsely(Context *context, const Training *training,
                                      LevelCoding coding, Design *design);

/* The given rows' scaled values, by column of the design. */
MUST_USE Status sparse_design_encode(Arena *arena, const Design *design, const int32_t *rows,
                                     size_t count, SparseBlock *encoded);

/* Gives a sparse design its `columns`, which only a description needs. */
MUST_USE Status design_name_columns(Arena *arena, Design *design);

/* Whether the exact solvers of a full table could take the data set, and would not be slow. */
bool is_solvable_in_full(const Dataset *dataset);

static inline double sparse_dot(const SparseBlock *block, size_t row, const double *slopes) {
    double sum = 0;
    for (int64_t at = block->starts[row]; at < block->starts[row + 1]; at++) {
        sum += block->values[at] * slopes[block->columns[at]];
    }
    return sum;
}

#endif
