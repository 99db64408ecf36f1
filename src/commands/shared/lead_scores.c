/* Choosing, among several tasks' scores, those that a report leads with. */
#include "commands/shared/lead_scores.h"

/* Sets `lead`, unless it is set already, if the scores' models can be compared. */
static Status consider(Context *context, const Scores *scores, bool is_unpaired,
                       const Scores **lead) {
    if (*lead != NULL || scores->model_count < 2) {
        return ASSAY_OK;
    }
    const ArenaMark mark = arena_mark(context->arena);
    Scores shared;
    TRY(scores_match_tasks(context, scores, &shared));
    *lead = is_unpaired || shared.task_count > 0 ? scores : NULL;
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status choose_lead_scores(Context *context, const Results *results, bool is_unpaired,
                          Report *report, Value *into, const Scores **lead) {
    const Scores *scores = results->scores;
    const size_t count = scores_benchmark_count(scores);
    *lead = count == 1 ? scores : NULL;
    TRY(consider(context, scores, is_unpaired, lead));
    for (size_t index = 0; index < count; index++) {
        TRY(consider(context, scores_benchmark(scores, index), is_unpaired, lead));
    }
    if (*lead == NULL) {
        *lead = scores_are_pooled(scores) ? scores : scores_benchmark(scores, 0);
    }
    if (*lead != scores) {
        put_text(into, "dataset", (*lead)->name);
        report_answer(report, "This answer is for %s, one of %zu results that cannot be pooled.",
                      (*lead)->name, count);
    }
    return ASSAY_OK;
}
