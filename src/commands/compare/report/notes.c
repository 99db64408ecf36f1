/* Warnings that a comparison's evidence is weaker than it looks. */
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

static bool is_fragile(const Pair *pair) {
    return pair->fragile;
}

static bool is_in_doubt(const Pair *pair) {
    return pair->is_in_doubt;
}

static const struct {
    const char *cause;
    NoteCode code; /* NO_NOTE if it is worth telling only where the tests disagree */
} weaknesses[] = {
    [UNEVEN_CLUSTERS] = {"A few clusters hold much of the evidence", NOTE_UNEVEN_CLUSTERS},
    [UNEVEN_WEIGHTS] = {"A few rows hold much of the weight", NOTE_WEAK_TEST},
    [RARE_CLASS] = {"The metric rests on the few rows of a rare class", NOTE_WEAK_TEST},
    [RARE_OUTCOME] = {"The smaller sample has few passes or few failures", NOTE_WEAK_TEST},
    [LONG_TAIL] = {"The differences have a long tail that points the other way", NO_NOTE}};

static void note_weakness(Context *context, const Comparison *comparison) {
    const Weakness *weakness = comparison->weakness;
    if (weakness == NULL || weaknesses[weakness->cause].code == NO_NOTE ||
        name_pairs(context->arena, comparison, is_in_doubt) == NULL) {
        return;
    }
    add_note(context, weaknesses[weakness->cause].code,
             "%s, so the %s can find a difference that is not there more often than it should. %s: "
             "prefer ⟦--test %s⟧.",
             weaknesses[weakness->cause].cause, comparison->test->title,
             takes_stricter_intervals(comparison)
                 ? "The intervals allow for that, and the p-values do not"
                 : "Its intervals are too narrow, too",
             weakness->better->entry.name);
}

static void note_fragile_pairs(Context *context, const Comparison *comparison) {
    const char *fragile = name_pairs(context->arena, comparison, is_fragile);
    if (fragile == NULL) {
        return;
    }
    const Weakness *weakness = comparison->weakness;
    Buffer cure = {.arena = context->arena};
    if (weakness != NULL) {
        buffer_format(&cure, "go by ⟦--test %s⟧, or confirm it", weakness->better->entry.name);
    } else {
        buffer_add(&cure, "confirm it with ⟦`assay run --test split-half-t`⟧, or");
    }
    add_note(context, NOTE_FRAGILE,
             "The %s finds a difference (%s) that the stricter %s does not. %s, so it may be a "
             "quirk of this sample: %s on new data.",
             comparison->test->title, fragile, comparison->stricter->title,
             weakness != NULL ? weaknesses[weakness->cause].cause : "Repeats reuse the same rows",
             buffer_text(&cure));
}

static bool any_repeats(const Resampling *each, size_t count) {
    for (size_t i = 0; each != NULL && i < count; i++) {
        if (splits_in_one_pass(&each[i]) < (double)each[i].split_count) {
            return true;
        }
    }
    return false;
}

/* Where rows were tested more than once, and the test of folds takes that for more evidence. */
static void note_repeats(Context *context, const Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    const bool are_folds = scores->task_kind == TASK_FOLD;
    const Method *test = are_folds ? comparison->test : comparison->fold_test;
    if (test == NULL || !(test->abilities & (COUNTS_REPEATS | ONLY_FIVE_BY_TWO))) {
        return;
    }
    if (any_repeats(scores->design.resampling, 1) ||
        any_repeats(scores->task_resampling, scores->task_count) ||
        any_repeats(scores->model_resampling, scores->model_count)) {
        add_note(context, NOTE_WEAK_TEST,
                 "Repeats reuse the same rows, so the %s can find a difference that is not there "
                 "%s. For a close call, use ⟦`assay run --test split-half-t`⟧, which trains again "
                 "to measure the variance.",
                 test->title,
                 test->abilities & ONLY_FIVE_BY_TWO
                     ? "up to three times as often as it should"
                     : "twice as often as it should, and its intervals can be too narrow");
    }
}

void comparison_add_notes(Context *context, const Comparison *comparison) {
    const Method *test = comparison->test;
    if (comparison->scores.task_kind == TASK_FOLD && !(test->abilities & FOR_OVERLAP)) {
        add_note(context, NOTE_OVERLAPPING_TRAINING_SETS,
                 "The %s takes folds to be independent, but they share training rows, so it finds "
                 "differences that are not there, above all with repeats. Prefer ⟦--test %s⟧.",
                 test->title, comparison->data.unpaired ? "corrected-welch" : "corrected-t");
    }
    const char *constant = name_pairs(context->arena, comparison, has_zero_variance);
    if (constant != NULL) {
        add_note(context, NOTE_ZERO_VARIANCE,
                 "The difference never varies (%s), so a t test has no noise to weigh it against "
                 "and gives no p-value. Check that the scores are not copied or coarsely rounded.",
                 constant);
    }
    note_weakness(context, comparison);
    note_repeats(context, comparison);
    note_fragile_pairs(context, comparison);
    if (has_friedman(comparison) && comparison->significant_count > 0 &&
        !is_significant(comparison->omnibus.p, comparison->level)) {
        add_note(context, NOTE_FRAGILE,
                 "Some pairs differ, yet Friedman's test finds no difference among the models as a "
                 "whole. The evidence is mixed: confirm it on more data sets.");
    }
    const Fragility *fragility = &comparison->fragility;
    if (fragility->decisive.count > 0 && leading_pair(comparison).significant) {
        add_note(context, NOTE_FRAGILE,
                 "The difference between %s and %s is no longer shown if one %s, such as %s, is "
                 "left out. It rests on little: confirm it on more %ss.",
                 comparison->scores.models[comparison->leading[0]],
                 comparison->scores.models[comparison->leading[1]], fragility->unit,
                 fragility->decisive.items[0], fragility->unit);
    }
    if (comparison->data.unpaired && !compare_is_unpaired(comparison->options)) {
        add_note(context, NOTE_UNPAIRED,
                 "The models were tested on different folds, so they are compared as independent "
                 "samples, which finds fewer real differences. For a sharper test, give every "
                 "model the same folds.");
    }
}
