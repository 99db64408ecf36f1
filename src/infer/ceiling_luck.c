/* How the bound on pass/fail tasks grows with the number of models. */
#include "infer/ceiling.h"

Status count_solvers(Context *context, const Scores *scores, size_t **tasks_by_solvers) {
    const double solved =
        scores->scale.lower_is_better ? scores->scale.minimum : scores->scale.maximum;
    uint32_t *solvers;
    NEW(context->arena, *tasks_by_solvers, scores->model_count + 1);
    NEW(context->arena, solvers, scores->task_count);
    for (size_t model = 0; model < scores->model_count; model++) {
        for (size_t task = 0; task < scores->task_count; task++) {
            solvers[task] += *scores_at(scores, model, task) == solved;
        }
    }
    for (size_t task = 0; task < scores->task_count; task++) {
        (*tasks_by_solvers)[solvers[task]]++;
    }
    arena_release(context->arena, solvers);
    return ASSAY_OK;
}

/* A task with s solvers among m models is missed with probability C(m - s, drawn) / C(m, drawn). */
double share_solved_by_any(const size_t *tasks_by_solvers, size_t model_count, size_t drawn) {
    double missed = 1;
    double solved = 0;
    double tasks = 0;
    for (size_t solvers = 0; solvers <= model_count; solvers++) {
        solved += (double)tasks_by_solvers[solvers] * (1 - missed);
        tasks += (double)tasks_by_solvers[solvers];
        const size_t others = model_count - solvers;
        missed *= others > drawn ? (double)(others - drawn) / (double)others : 0;
    }
    return solved / tasks;
}
