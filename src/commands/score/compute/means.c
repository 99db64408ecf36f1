/* Scoring a table of scores: each model's mean. */
#include "commands/score/compute.h"

#include "base/moments.h"
#include "commands/shared/inference.h"

Status score_means(Context *context, const Scores *means, size_t model,
                   const IntervalOptions *intervals, Scorecard *card) {
    const double *values = scores_at(means, model, 0);
    const size_t count = moments_of(values, means->task_count).count;
    *card = (Scorecard){.dataset = means->name,
                        .model = means->models[model],
                        .count = count,
                        .optimistic = means->optimistic != NULL && means->optimistic[model],
                        .entry_count = 1};
    card->basis = arena_format(context->arena, "from %s %s%s", number_count(count).text,
                               scores_task_noun(means), plural(count));
    TRY(allocated(card->basis));
    NEW(context->arena, card->entries, 1);
    CardEntry *entry = card->entries;
    entry->scale = means->scale;
    return estimate_scores(context, means, model, intervals, &entry->estimate);
}
