/* Training one support vector machine, by the solver that suits it. */
#include "learn/svm/machine.h"

#include "base/limits.h"

enum { FEW_COLUMNS = 100 };

/* Coordinate descent is quick while the rows are so few that they can all be fitted with ease: a
 * row for each column or, for classes, somewhat under two (Cover 1965). With more, it often runs
 * out of passes far from the optimum. */
static Status solve_linear(Context *context, const SvmProblem *problem, Solution *solution) {
    const size_t width = problem->points.width;
    const size_t few_rows = problem->has_values ? width : width + width / 2;
    const bool is_wide = width > FEW_COLUMNS && problem->points.count < few_rows;
    const bool is_past_newton = width > MAX_SOLVED_COLUMNS || problem->points.sparse != NULL;
    if (is_wide || is_past_newton) {
        TRY(solve_by_liblinear(context, problem, solution));
    }
    if (solution->has_converged || is_past_newton) {
        return ASSAY_OK;
    }
    return solve_by_newton(context, problem, solution);
}

/* An inner fold may leave one class, or nothing. The machine then gives that class's target, or 0.
 */
static bool solve_trivially(const SvmProblem *problem, Solution *solution) {
    bool occurs[2] = {false, false};
    for (size_t example = 0; example < problem->points.count; example++) {
        occurs[problem->targets[example] > 0] |= problem->weights[example] > 0;
    }
    if (problem->has_values || (occurs[0] && occurs[1])) {
        return false;
    }
    solution->bias = occurs[1] - occurs[0];
    for (size_t example = 0; example < problem->points.count; example++) {
        solution->outputs[example] = solution->bias;
    }
    return true;
}

Status machine_train(Context *context, const SvmProblem *problem, KernelCache *cache,
                     Solution *solution) {
    const Points *points = &problem->points;
    *solution = (Solution){0};
    NEW(context->arena, solution->coefficients, cache != NULL ? points->count : points->width);
    NEW(context->arena, solution->outputs, points->count);
    if (solve_trivially(problem, solution)) {
        return ASSAY_OK;
    }
    const ArenaMark mark = arena_mark(context->arena);
    TRY(cache != NULL ? solve_by_smo(context, problem, cache, solution)
                      : solve_linear(context, problem, solution));
    arena_rewind(context->arena, mark);
    if (!solution->has_converged) {
        add_note(context, NOTE_NOT_CONVERGED,
                 "svm's solver stopped short of the optimum, so its results may be poorer than "
                 "they should be. Lower its cost.");
    }
    return ASSAY_OK;
}
