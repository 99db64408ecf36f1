/* Warnings about a test that was named, and does not suit the scores. */
#include "commands/compare/report/parts.h"

#include "commands/shared/inference.h"

enum { MAX_PAIRS_NAMED = 2 };

/* "a against b, a against c and 7 more pairs", or NULL if it holds of none. */
static const char *name_pairs(Arena *arena, const Comparison *comparison,
                              bool (*holds)(const Pair *pair)) {
    const char *const *models = comparison->scores.models;
    Buffer names = {.arena = arena};
    size_t count = 0;
    for (size_t index = 0; index < comparison->pair_count; index++) {
        const Pair *pair = &comparison->pairs[index];
        if (holds(pair) && ++count <= MAX_PAIRS_NAMED) {
            buffer_format(&names, "%s%s against %s", count > 1 ? ", " : "", models[pair->a],
                          models[pair->b]);
        }
    }
    if (count > MAX_PAIRS_NAMED) {
        const size_t more = count - MAX_PAIRS_NAMED;
        buffer_format(&names, " and %s more pair%s", number_count(more).text, plural(more));
    }
    return count > 0 ? buffer_text(&names) : NULL;
}

static bool has_zero_variance(const Pair *pair) {
    return pair->result.zero_variance;
}

static bool any_repeats(const Resampling *each, size_t count) {
    for (size_t i = 0; each != NULL && i < count; i++) {
        if (retests_rows(&each[i])) {
            return true;
        }
    }
    return false;
}

static void note_overlap(Context *context, const Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    const Method *test = scores->task_kind == TASK_FOLD ? comparison->test : comparison->fold_test;
    if (test == NULL) {
        return;
    }
    const char *cure = comparison->data.unpaired ? "conservative-welch" : "conservative-t";
    if (!(test->abilities & FOR_OVERLAP)) {
        add_note(context, NOTE_OVERLAPPING_TRAINING_SETS,
                 "The %s takes folds to be independent, but they share training rows, so it finds "
                 "differences that are not there, above all with repeats. Prefer ⟦--test %s⟧.",
                 test->title, cure);
    } else if ((test->abilities & (COUNTS_REPEATS | ONLY_FIVE_BY_TWO)) &&
               (any_repeats(scores->design.resampling, 1) ||
                any_repeats(scores->task_resampling, scores->task_count) ||
                any_repeats(scores->model_resampling, scores->model_count))) {
        add_note(context, NOTE_OVERLAPPING_TRAINING_SETS,
                 "Repeats reuse the same rows, so the %s can find a difference that is not there "
                 "two or three times as often as it should. Prefer ⟦--test %s⟧.",
                 test->title, cure);
    }
}

void comparison_add_notes(Context *context, const Comparison *comparison) {
    note_overlap(context, comparison);
    const char *constant = name_pairs(context->arena, comparison, has_zero_variance);
    if (constant != NULL) {
        add_note(context, NOTE_ZERO_VARIANCE,
                 "The difference never varies (%s), so a t test has no noise to weigh it against "
                 "and gives no p-value. Check that the scores are not copied or coarsely rounded.",
                 constant);
    }
}
