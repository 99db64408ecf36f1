/* Telling leave-one-out's predictions from a test set's, and filling their scorecard. */
#include "commands/score/left_out.h"

#include "infer/refits.h"

/* Whether the splits are the clusters, one each. */
static Status leaves_clusters_out(Arena *arena, const Predictions *predictions, bool *answer) {
    const Column *clusters = predictions->clusters;
    const size_t count = predictions->resampling.split_count;
    *answer = predictions->splits != NULL && !predictions->splits_stay_apart && clusters != NULL &&
              count > 1 && clusters->level_count == count;
    int32_t *splits = NULL; /* by cluster, from 1 */
    NEW(arena, splits, *answer ? count : 0);
    for (size_t row = 0; *answer && row < predictions->row_count; row++) {
        int32_t *split = &splits[clusters->codes[row]];
        *answer = *split == 0 || *split == predictions->splits[row] + 1;
        *split = predictions->splits[row] + 1;
    }
    return ASSAY_OK;
}

Status find_left_out(Arena *arena, const Predictions *predictions, LeftOut *found) {
    *found = (LeftOut){predictions->leaves_one_out, predictions->refits};
    if (found->applies) {
        return ASSAY_OK;
    }
    TRY(leaves_clusters_out(arena, predictions, &found->applies));
    if (found->applies && groups_are_folds(predictions->resampling.split_count)) {
        found->refits = predictions;
    }
    return ASSAY_OK;
}

Status note_left_out_rows(Context *context, const Predictions *predictions) {
    LeftOut left_out;
    TRY(find_left_out(context->arena, predictions, &left_out));
    if (left_out.applies) {
        add_note(context, NOTE_WEAK_INTERVAL,
                 "The predictions on %s are leave-one-out's, taken here as one test set. Its "
                 "intervals are then too narrow, and its scores rank the rows worse than one "
                 "model's would. Make them with ⟦--plan cv⟧ instead.",
                 predictions->name);
    }
    return ASSAY_OK;
}

bool interval_is_on_rows(const IntervalOptions *options) {
    const Method *named = options->method != NULL ? interval_behind(options->method) : NULL;
    return options->method != NULL && (named == NULL || !(named->abilities & FOR_OVERLAP));
}

static Estimate without_refits(const CardEntry *entry) {
    if (ranks_rows(entry->metric)) {
        return estimate_undefined(NULL, "leave-one-out scores each row by another model, so rows "
                                        "cannot be ranked without k-fold refits");
    }
    return __builtin_isnan(entry->estimate.value)
               ? entry->estimate
               : estimate_without_bounds(entry->estimate.value, "refit-t",
                                         "leave-one-out has no valid interval without k-fold "
                                         "refits, which only a run and its store have");
}

Status scorecard_left_out(Context *context, const ModelPredictions *predictions,
                          const SplitValues *refits, Resampling resampling,
                          const IntervalOptions *options, Scorecard *card) {
    if (interval_is_on_rows(options)) {
        return scorecard_on_rows(context, predictions, options, card);
    }
    const ArenaMark mark = arena_mark(context->arena);
    Scorecard folded = *card;
    TRY(scorecard_open(context->arena, card->metrics, &folded));
    TRY(scorecard_on_rows(context, predictions, NULL, card));
    if (refits != NULL) {
        TRY(scorecard_over_splits(context, *refits, resampling, predictions->clusters, options,
                                  &folded));
    }
    for (size_t i = 0; i < card->entry_count; i++) {
        CardEntry *entry = &card->entries[i];
        entry->estimate = refits == NULL
                              ? without_refits(entry)
                              : interval_by_refits(entry->metric, entry->scale, entry->estimate,
                                                   folded.entries[i].estimate);
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

void withhold_class_bounds(ClassEstimates *classes, size_t class_count) {
    for (size_t label = 0; classes != NULL && label < class_count; label++) {
        for (size_t rate = 0; rate < RATE_COUNT; rate++) {
            Estimate *estimate = &classes[label].of[rate];
            if (estimate->reason == NULL) {
                *estimate = estimate_without_bounds(estimate->value, "refit-t",
                                                    "leave-one-out's rows are not independent");
            }
        }
    }
}
