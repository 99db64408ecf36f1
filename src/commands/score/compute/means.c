/* Scoring a table of scores: each model's mean. */
#include "commands/score/compute.h"

#include "base/moments.h"
#include "commands/shared/inference.h"
#include "infer/totals.h"

/* One of the entries of several cards, and what it is the mean of. */
typedef struct MeanEntry {
    const ScoreOptions *options;
    size_t place;
    Scores means;
    const Total *totals; /* by model; NULL unless those are all there is */
} MeanEntry;

static size_t entry_count(const ScoreOptions *options) {
    return options->reducers.count > 0 ? options->reducers.count : 1;
}

static Status open_card(Arena *arena, const MeanEntry *mean, size_t model, Scorecard *card) {
    const Scores *means = &mean->means;
    const size_t count = moments_of(scores_at(means, model, 0), means->task_count).count;
    const double stated = mean->totals != NULL ? mean->totals[model].count : 0;
    *card = (Scorecard){.dataset = means->name,
                        .model = means->models[model],
                        .count = stated >= 1 && means->totals != NULL ? (size_t)stated : count,
                        .lacks_count = means->totals != NULL && !(stated >= 1),
                        .basis = "as the file gives it",
                        .optimistic = means->optimistic != NULL && means->optimistic[model],
                        .entry_count = entry_count(mean->options)};
    if (mean->totals == NULL) {
        card->basis = phrase(arena, "from %s %s%s", number_count(count).text,
                             scores_task_noun(means), plural(count));
    }
    NEW(arena, card->entries, card->entry_count);
    return ASSAY_OK;
}

static Status fill_entry(Context *context, const MeanEntry *mean, size_t model, Scorecard *card) {
    const ScoreOptions *options = mean->options;
    TRY(mean->place == 0 ? open_card(context->arena, mean, model, card) : ASSAY_OK);
    CardEntry *entry = &card->entries[mean->place];
    entry->scale = mean->means.scale;
    entry->reducer = options->reducers.count > 0 ? options->reducers.items[mean->place] : NULL;
    if (mean->totals != NULL) { /* it may have a standard error or a count */
        entry->estimate = total_interval(&mean->totals[model], entry->scale, context->level);
        return ASSAY_OK;
    }
    const ArenaMark mark = arena_mark(context->arena);
    Scores own = mean->means;
    const bool has_own_design = own.model_resampling != NULL || scores_are_pooled(&own);
    TRY(has_own_design ? scores_of_model(context, &own, model, &own) : ASSAY_OK);
    TRY(estimate_scores(context, &own, has_own_design ? 0 : model, &options->intervals,
                        &entry->estimate));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

static Status fill_subgroups(Context *context, const MeanEntry *mean, Scorecard *cards) {
    const Scores *means = &mean->means;
    for (size_t model = 0; model < means->model_count && mean->place == 0; model++) {
        NEW(context->arena, cards[model].subgroups, means->subgroup_count);
    }
    size_t filled = 0;
    for (size_t subgroup = 0; subgroup < means->subgroup_count; subgroup++) {
        MeanEntry within = *mean;
        TRY(scores_of_subgroup(context, means, subgroup, &within.means));
        if (within.means.task_count == 0) {
            continue;
        }
        for (size_t model = 0; model < means->model_count; model++) {
            Scorecard *card = &cards[model].subgroups[filled];
            TRY(fill_entry(context, &within, model, card));
            card->dataset = means->name;
            card->subgroup = within.means.name;
            cards[model].subgroup_count = filled + 1;
        }
        filled++;
    }
    for (size_t model = 0; model < means->model_count; model++) {
        const ArenaMark mark = arena_mark(context->arena);
        GapSample sample;
        TRY(gaps_of_scores(context, means, model, NO_MODEL, &sample));
        TRY(scorecard_test_gaps(context, &sample, mean->place, &cards[model]));
        arena_rewind(context->arena, mark);
    }
    return ASSAY_OK;
}

Status score_means(Context *context, const Results *results, size_t benchmark,
                   const ScoreOptions *options, Scorecards *cards) {
    Scorecard *added = NULL;
    for (size_t place = 0; place < entry_count(options); place++) {
        const Scores *all = options->reduced != NULL ? &options->reduced[place] : results->scores;
        const Scores *scores = benchmark == WHOLE_SUITE ? all : scores_benchmark(all, benchmark);
        const bool are_given = scores == all && results->total_count == all->model_count;
        MeanEntry mean = {options, place, .totals = are_given ? results->totals : scores->totals};
        TRY(scores_aggregate(context, scores, &mean.means));
        if (benchmark == WHOLE_SUITE) {
            TRY(scores_match_tasks(context, &mean.means, &mean.means));
        }
        if (benchmark == WHOLE_SUITE && place == 0 && mean.means.task_count > 0) {
            TRY(suite_average(context->arena, &mean.means, &cards->average));
        }
        const size_t count = mean.means.task_count > 0 ? mean.means.model_count : 0;
        TRY(place == 0 ? scorecards_add(context->arena, cards, count, &added) : ASSAY_OK);
        for (size_t model = 0; model < count; model++) {
            TRY(fill_entry(context, &mean, model, &added[model]));
            added[model].is_overall = benchmark == WHOLE_SUITE;
        }
        if (mean.means.subgroups != NULL && count > 0) {
            cards->subgroup_column = mean.means.subgroup_column;
            TRY(fill_subgroups(context, &mean, added));
        }
    }
    return ASSAY_OK;
}
