/* variance = (sum over entries of w (x - mean)^2 + the zeros' weight * mean^2) / weight. */
#include "learn/sparse_moments.h"

void sparse_moments(const SparseBlock *block, const int32_t *rows, const double *weights,
                    size_t count, size_t stride, Moments *moments) {
    double total = 0;
    for (size_t place = 0; place < count; place++) {
        total += weights[place];
        for (int64_t at = block->starts[rows[place]]; at < block->starts[rows[place] + 1]; at++) {
            Moments *own = &moments[(size_t)block->columns[at] * stride];
            own->weight += weights[place];
            own->mean += weights[place] * block->values[at];
        }
    }
    for (size_t column = 0; total > 0 && column < block->column_count; column++) {
        Moments *own = &moments[column * stride];
        own->mean /= total;
        own->variance = (total - own->weight) / total * own->mean * own->mean;
        own->weight = total;
    }
    for (size_t place = 0; place < count; place++) {
        const double share = weights[place] / total;
        for (int64_t at = block->starts[rows[place]]; at < block->starts[rows[place] + 1]; at++) {
            Moments *own = &moments[(size_t)block->columns[at] * stride];
            const double offset = block->values[at] - own->mean;
            own->variance += share * offset * offset;
        }
    }
}
