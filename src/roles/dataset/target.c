/* Deciding whether a data set's target holds classes or quantities, and which class is positive. */
#include "base/limits.h"
#include "base/number.h"
#include "data/levels.h"
#include "roles/dataset/draft.h"
#include "roles/positive_class.h"
#include "roles/problem.h"

enum { MIN_ROWS_OF_IDENTIFIER = 10 /* fewer classes may all differ by chance */ };

/* Gives no reason where the user or the file left no doubt. */
static TargetKind decide_problem(const Draft *draft, const DatasetOptions *options,
                                 const char **reason) {
    const Column *column = &draft->columns[ROLE_TARGET];
    *reason = "";
    if (options->problem >= 0) {
        return (TargetKind)options->problem;
    }
    if (column->type == COLUMN_NOMINAL || options->positive != NULL ||
        options->implied_problem == TARGET_CLASSES) {
        return TARGET_CLASSES;
    }
    const WholeNumbers seen = whole_numbers(column->numbers, draft->row_count);
    if (column->is_date) {
        *reason = " on dates, in seconds (⟦--target⟧ picks another column)";
    } else if (look_like_classes(&seen, draft->row_count)) {
        if (options->implied_problem != TARGET_NUMBERS) {
            *reason = " (few whole numbers; ⟦--problem regression⟧ overrides)";
            return TARGET_CLASSES;
        }
        *reason = " (as the metric implies)";
    }
    return TARGET_NUMBERS;
}

static Status check_class_count(Context *context, const Draft *draft, const DatasetOptions *options,
                                const Column *classes, const LevelCounts *counts) {
    const size_t rows = draft_training_rows(draft);
    const size_t occurring = counts->occurring;
    if (occurring == 1) {
        return BAD_INPUT(context,
                         "%s: target '%s' has only one class, '%s', so there is nothing to "
                         "predict; name another column with ⟦--target⟧",
                         draft->source, classes->name, classes->levels[classes->codes[0]]);
    }
    const bool none_recurs = occurring == rows && rows >= MIN_ROWS_OF_IDENTIFIER;
    const bool few_recur = occurring > MAX_CLASS_NUMBERS && 2 * occurring > rows;
    if (none_recurs || (few_recur && options->problem < 0 && !classes->declared)) {
        return BAD_INPUT(context,
                         "%s: target '%s' has %s different values in %s rows, too many to be "
                         "classes; name another column with ⟦--target⟧, or for numbers use "
                         "⟦--problem regression⟧ and its metrics%s",
                         draft->source, classes->name, number_count(occurring).text,
                         number_count(rows).text,
                         none_recurs ? "" : "; ⟦--problem classification⟧ insists");
    }
    if (classes->level_count > MAX_CLASSES) {
        return BAD_INPUT(context,
                         "%s: target '%s' has %s classes, past the limit of %s; name another "
                         "column with ⟦--target⟧, or merge classes",
                         draft->source, classes->name, number_count(classes->level_count).text,
                         number_count(MAX_CLASSES).text);
    }
    return ASSAY_OK;
}

static Status check_held_out_classes(Context *context, const Draft *draft, const char *test_source,
                                     const Column *classes, const LevelCounts *training) {
    size_t unseen = 0;
    const char *example = NULL;
    for (size_t row = draft_training_rows(draft); row < draft->row_count; row++) {
        if (training->rows[classes->codes[row]] == 0 && unseen++ == 0) {
            example = classes->levels[classes->codes[row]];
        }
    }
    if (unseen == 0) {
        return ASSAY_OK;
    }
    if (unseen == draft->held_out_count) {
        return BAD_INPUT(
            context,
            "%s, column '%s': none of its classes occurs in %s (it has '%s' where that "
            "has '%s'); spell them alike",
            test_source, classes->name, draft->source, example, classes->levels[classes->codes[0]]);
    }
    add_note(
        context, NOTE_UNSEEN_CLASS,
        "%s has %s row%s of a class that %s lacks, such as '%s'. No model can get these right: "
        "check the spelling.",
        test_source, number_count(unseen).text, plural(unseen), draft->source, example);
    return ASSAY_OK;
}

/* The classes in an order that does not depend on the rows', unless the file declares one. */
static Status make_classes(Context *context, const Draft *draft, Column *classes) {
    TRY(column_as_labels(context, &draft->columns[ROLE_TARGET], draft->row_count, classes));
    classes->declared &= !classes->is_free_text;
    LevelCounts counts;
    TRY(levels_count(context->arena, classes, draft->row_count, &counts));
    /* Two classes are a two-class problem, with a positive class, however many are declared. */
    if (!classes->declared || counts.occurring == 2) {
        TRY(levels_drop_unused(context->arena, classes, draft->row_count));
    }
    if (!classes->declared && classes->level_count <= MAX_CLASSES) {
        TRY(levels_sort(context->arena, classes, draft->row_count));
    }
    return ASSAY_OK;
}

static Status choose_positive(Context *context, const Draft *draft, const DatasetOptions *options,
                              const LevelCounts *counts, Target *target, Buffer *words) {
    const char *const *names = target->class_names;
    if (options->positive != NULL) {
        TRY(find_positive_class(context, draft->source, names, target->class_count,
                                options->positive, &target->positive));
        if (target->class_count != 2) {
            return BAD_INPUT(context,
                             "%s: ⟦--positive⟧ needs two classes, but target '%s' has %zu; drop it",
                             draft->source, draft->columns[ROLE_TARGET].name, target->class_count);
        }
        buffer_format(words, ", positive '%s'", names[target->positive]);
        return ASSAY_OK;
    }
    target->positive = evident_positive_class(names, target->class_count);
    if (target->class_count == 2 && target->positive == MISSING_CODE) {
        target->positive = counts->rows[0] < counts->rows[1] ? 0 : 1;
        /* The choice matters only to a metric that is asked for: accuracy has no positive class. */
        if (options->implied_problem >= 0) {
            buffer_format(words, ", positive '%s'%s", names[target->positive],
                          counts->rows[0] == counts->rows[1] ? "" : " (rarer)");
        }
    }
    return ASSAY_OK;
}

Status draft_make_target(Context *context, const Draft *draft, const DatasetOptions *options,
                         Target *target, Buffer *words) {
    const char *reason = NULL;
    *target = (Target){.kind = decide_problem(draft, options, &reason), .positive = MISSING_CODE};
    if (target->kind == TARGET_NUMBERS) {
        if (options->positive != NULL) {
            return BAD_USAGE(
                context,
                "⟦--positive⟧ names a class, and ⟦--problem regression⟧ has none; drop one");
        }
        target->values = draft->columns[ROLE_TARGET].numbers;
        buffer_format(words, "regression%s", reason);
        return ASSAY_OK;
    }
    Column classes;
    LevelCounts counts;
    TRY(make_classes(context, draft, &classes));
    TRY(levels_count(context->arena, &classes, draft_training_rows(draft), &counts));
    TRY(check_class_count(context, draft, options, &classes, &counts));
    TRY(check_held_out_classes(context, draft, options->test_data, &classes, &counts));
    target->classes = classes.codes;
    target->class_names = classes.levels;
    target->class_count = classes.level_count;
    const Column *column = &draft->columns[ROLE_TARGET];
    const size_t listed = classes.declared ? column->level_count : classes.level_count;
    if (counts.occurring < listed) {
        buffer_format(words, "%zu of ", counts.occurring);
    }
    buffer_format(words, "%zu classes%s", listed, reason);
    return choose_positive(context, draft, options, &counts, target, words);
}
