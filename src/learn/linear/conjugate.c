/* Conjugate gradients (Hestenes and Stiefel 1952) on (X'WX + penalty I) b = X'Wy, where W has the
 * rows' shares of the weight. From b = 0 they stay in the span of the rows, and so end at the
 * shortest of equally good solutions. A step is one pass over X. */
#include "learn/linear/conjugate.h"

#include "learn/linear/design_matrix.h"
#include "learn/linear/vectors.h"

enum { MAX_STEPS = 10000 };

static const double TOLERANCE = 1e-9; /* of the residual's length, as a share of the first */

typedef struct Weighing {
    const Design *design;
    const DesignColumn *target; /* if not NULL, it takes the place of X b */
} Weighing;

static Status weigh_block(Context *context, void *state, ScoredBlock block) {
    (void)context;
    const Weighing *weighing = state;
    const Design *design = weighing->design;
    if (weighing->target != NULL) {
        design_fill_column(weighing->target, design->rows + block.start, block.height, 1,
                           block.scores);
    }
    for (size_t row = 0; row < block.height; row++) {
        block.scores[row] *= design->weights[block.start + row] / design->total_weight;
    }
    return ASSAY_OK;
}

Status solve_by_conjugate_gradients(Context *context, const DesignColumn *target, double penalty,
                                    Formula *formula, bool *has_converged) {
    const Design *design = &formula->design;
    const size_t size = design->width + 1;
    const ArenaMark mark = arena_mark(context->arena);
    DesignMatrix matrix;
    double *residual = NULL;
    double *direction = NULL;
    double *product = NULL;
    TRY(design_matrix_open(context, design, 1, &matrix));
    NEW(context->arena, residual, size);
    NEW(context->arena, direction, size);
    NEW(context->arena, product, size);
    TRY(design_matrix_pass(context, &matrix, direction, weigh_block, &(Weighing){design, target},
                           residual));
    residual[0] = 0; /* all is centred, so the intercept is 0 */
    double squares = vector_dot(residual, residual, size);
    const double goal = TOLERANCE * TOLERANCE * squares;
    double kept = 0;
    for (size_t step = 0; step < MAX_STEPS && squares > goal; step++) {
        for (size_t term = 0; term < size; term++) {
            direction[term] = residual[term] + kept * direction[term];
            product[term] = penalty * direction[term];
        }
        TRY(design_matrix_pass(context, &matrix, direction, weigh_block, &(Weighing){design, NULL},
                               product));
        product[0] = 0;
        const double curvature = vector_dot(direction, product, size);
        if (!(curvature > 0)) {
            break;
        }
        vector_add(formula->coefficients, squares / curvature, direction, size);
        vector_add(residual, -squares / curvature, product, size);
        const double before = squares;
        squares = vector_dot(residual, residual, size);
        kept = squares / before;
    }
    *has_converged = squares <= goal;
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
