/* Notes on what makes a split less trustworthy than it looks. */
#include "plan/cautions.h"

#include <math.h>

#include "base/number.h"

enum { MAX_NAMED = 5 };

static Status list_class(Arena *arena, const Target *target, size_t code, TextList *list) {
    return text_list_add(arena, list,
                         target->class_names == NULL
                             ? arena_format(arena, "%zu", code)
                             : arena_format(arena, "'%s'", target->class_names[code]));
}

/* "class 'a' has", or "classes 'a' and 'b' have". */
static Status say_classes_have(Arena *arena, const TextList *classes, const char **words) {
    Buffer buffer = {.arena = arena};
    buffer_add(&buffer, classes->count == 1 ? "class " : "classes ");
    buffer_add_names(&buffer, classes->items, classes->count, MAX_NAMED);
    buffer_add(&buffer, classes->count == 1 ? " has" : " have");
    return buffer_finish(&buffer, words);
}

static Status count_units_by_class(Arena *arena, const Target *target, const Units *units,
                                   size_t *counts) {
    if (units->of_row == NULL) {
        for (size_t row = 0; row < units->row_count; row++) {
            counts[target->classes[row]]++;
        }
        return ASSAY_OK;
    }
    GroupCounts group_counts;
    TRY(group_counts_make(arena, units, target->classes, target->class_count, &group_counts));
    for (size_t i = 0; i < group_counts.starts[units->count]; i++) {
        counts[group_counts.tallies[i].code]++;
    }
    return ASSAY_OK;
}

Status note_rare_classes(Context *context, const Population *population, const Units *units,
                         size_t fewest, const char *effect) {
    const Target *target = &population->target;
    if (target->classes == NULL) {
        return ASSAY_OK;
    }
    Arena *arena = context->arena;
    const ArenaMark mark = arena_mark(arena);
    size_t *counts;
    NEW(arena, counts, target->class_count);
    TRY(count_units_by_class(arena, target, units, counts));
    TextList rare = {0};
    for (size_t code = 0; code < target->class_count; code++) {
        if (counts[code] > 0 && counts[code] < fewest) {
            TRY(list_class(arena, target, code, &rare));
        }
    }
    if (rare.count > 0) {
        const char *classes_have;
        TRY(say_classes_have(arena, &rare, &classes_have));
        const Gist gist = {"A class is too rare for its results to be reliable",
                           population->source};
        add_with_gist(
            context, NOTE_RARE_CLASS, gist,
            "In %s, %s %sfewer than %zu %ss, so %s. Merge so rare a class with another, or "
            "gather more of it.",
            population->source, classes_have, units->of_row == NULL ? "" : "rows in ", fewest,
            unit_noun(units), effect);
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

void note_ignored_times(Context *context, const Population *population, const Plan *plan) {
    if (population->times != NULL) {
        add_note(context, NOTE_TIME_LEAK,
                 "The rows have times, but the plan %s trains on rows later than those it tests, "
                 "which can flatter a model that must predict the future. Use ⟦--plan time⟧ to "
                 "train on the past only.",
                 plan->entry.name);
    }
}

Status note_cut_groups(Context *context, const Population *population, const int32_t *folds) {
    enum { UNSEEN = 0, CUT = -1 };
    if (population->groups == NULL) {
        return ASSAY_OK;
    }
    int32_t *places; /* by group: its fold plus 1, or one of the above */
    NEW(context->arena, places, population->group_count);
    size_t cut_count = 0;
    for (size_t row = 0; row < population->row_count; row++) {
        int32_t *place = &places[population->groups[row]];
        if (*place == UNSEEN) {
            *place = folds[row] + 1;
        } else if (*place != CUT && *place != folds[row] + 1) {
            *place = CUT;
            cut_count++;
        }
    }
    if (cut_count > 0) {
        add_note(context, NOTE_GROUP_LEAK,
                 "The split given for %s puts rows of the same group on both sides, for %s of %s "
                 "groups. A model that has seen a group does better on it than on a new one. Keep "
                 "each group on one side, or let ⟦--plan cv⟧ make the folds.",
                 population->source, number_count(cut_count).text,
                 number_count(population->group_count).text);
    }
    return ASSAY_OK;
}

static void note_early_tests(Context *context, const Population *population, const Split *split) {
    double latest = -INFINITY;
    for (size_t i = 0; i < split->training.count; i++) {
        latest = fmax(latest, population->times[split->training.rows[i]]);
    }
    size_t early = 0;
    for (size_t i = 0; i < split->test.count; i++) {
        early += population->times[split->test.rows[i]] <= latest;
    }
    if (early > 0) {
        add_note(context, NOTE_TIME_LEAK,
                 "In the split given for %s, training runs up to or past the time of %s of the %s "
                 "test rows, which can flatter a model that must predict the future. Test on later "
                 "rows only, as ⟦--plan time⟧ does.",
                 population->source, number_count(early).text,
                 number_count(split->test.count).text);
    }
}

static Status note_untrained_classes(Context *context, const Population *population,
                                     const Split *split) {
    const Target *target = &population->target;
    bool *seen;
    NEW(context->arena, seen, target->class_count);
    for (size_t i = 0; i < split->training.count; i++) {
        seen[target->classes[split->training.rows[i]]] = true;
    }
    TextList untrained = {0};
    for (size_t i = 0; i < split->test.count; i++) {
        const size_t code = (size_t)target->classes[split->test.rows[i]];
        if (!seen[code]) {
            seen[code] = true;
            TRY(list_class(context->arena, target, code, &untrained));
        }
    }
    if (untrained.count > 0) {
        const char *classes_have;
        TRY(say_classes_have(context->arena, &untrained, &classes_have));
        add_note(context, NOTE_RARE_CLASS,
                 "In the split given for %s, %s test rows but no training rows, so no learner can "
                 "get them right. Check that the labels are spelt alike, or add training rows.",
                 population->source, classes_have);
    }
    return ASSAY_OK;
}

Status note_given_split(Context *context, const Population *population, const Split *split) {
    const ArenaMark mark = arena_mark(context->arena);
    int32_t *is_tested;
    NEW(context->arena, is_tested, population->row_count);
    for (size_t i = 0; i < split->test.count; i++) {
        is_tested[split->test.rows[i]] = 1;
    }
    TRY(note_cut_groups(context, population, is_tested));
    if (population->times != NULL) {
        note_early_tests(context, population, split);
    }
    if (population->target.classes != NULL) {
        TRY(note_untrained_classes(context, population, split));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
