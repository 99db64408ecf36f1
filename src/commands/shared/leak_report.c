/* The warning for each kind of leak. */
#include "commands/shared/leak_report.h"

#include <math.h>

#include "base/shell_word.h"
#include "infer/leakage.h"
#include "report/report.h"

enum { MAX_NAMED_COLUMNS = 5 };

/* "'a', 'b' and 3 more" to be read, and "a,b" for a flag. */
typedef struct NamedColumns {
    const char *prose;
    const char *flag;
} NamedColumns;

static Status name_columns(Arena *arena, const TextList *names, NamedColumns *named) {
    TextList quoted = {0};
    for (size_t i = 0; i < names->count; i++) {
        TRY(text_list_add(arena, &quoted, arena_format(arena, "'%.200s'", names->items[i])));
    }
    named->prose = names_text(arena, quoted.items, quoted.count, MAX_NAMED_COLUMNS);
    named->flag = shell_list(arena, names->items,
                             names->count < MAX_NAMED_COLUMNS ? names->count : MAX_NAMED_COLUMNS);
    return ASSAY_OK;
}

static void warn_of_duplicates(Context *context, const Dataset *dataset, const Leakage *leakage) {
    const DuplicateRows *found = &leakage->duplicates;
    const NumberText share = show(found->share, STYLE_PERCENT);
    const NumberText chance = show(round(found->chance * 1e3) / 1e3, STYLE_PERCENT);
    const NumberText test = number_count((size_t)dataset_source_row(dataset, found->test_row) + 1);
    const NumberText training =
        number_count((size_t)dataset_source_row(dataset, found->training_row) + 1);
    add_warning(context, NOTE_DUPLICATES,
                dataset->held_out_count > 0
                    ? "%s: %s of the test rows have the same features as a training row, where "
                      "chance would "
                      "give about %s; test row %s equals training row %s, counting from 1. A "
                      "learner can recall such rows, which flatters the results if new rows will "
                      "not repeat old ones. Remove them from the file given to ⟦--test-data⟧."
                    : "%s: %s of the test rows have the same features as a training row, where "
                      "chance would "
                      "give about %s; row %s equals row %s, counting from 1. A learner can recall "
                      "such rows, which flatters the results if new rows will not repeat old ones. "
                      "Remove the copies, or give ⟦--group⟧ a column that keeps them together.",
                dataset->name, share.text, chance.text, test.text, training.text);
}

static Status warn_of_target_leak(Context *context, const Dataset *dataset, const TargetLeak *leak,
                                  bool by_absence) {
    if (leak->features.count == 0) {
        return ASSAY_OK;
    }
    Arena *arena = context->arena;
    NamedColumns named;
    TRY(name_columns(arena, &leak->features, &named));
    const bool is_one = leak->features.count == 1;
    const char *culprit =
        by_absence
            ? arena_format(arena,
                           is_one ? "whether %s is missing" : "whether any one of %s is missing",
                           named.prose)
            : arena_format(arena, is_one ? "%s" : "any one of %s", named.prose);
    const NumberText score = show(1 - leak->error, STYLE_PERCENT);
    const char *evidence =
        dataset->target.classes != NULL
            ? arena_format(
                  arena, is_one ? "has %s balanced accuracy" : "has at least %s balanced accuracy",
                  score.text)
            : arena_format(arena,
                           is_one ? "explains %s of the variance in rank"
                                  : "explains at least %s of the variance in rank",
                           score.text);
    TRY(allocated(culprit));
    TRY(allocated(evidence));
    add_warning(context, NOTE_TARGET_LEAK,
                "%s: %s all but gives '%s' away: cross-validated on its own, it %s. "
                "If it is recorded after the outcome or worked out from it, new rows will not have "
                "it and the results mean nothing. In that case add ⟦--ignore %s⟧",
                dataset->name, culprit, dataset->target_name, evidence, named.flag);
    return ASSAY_OK;
}

Status warn_of_leaks(Context *context, const Dataset *dataset, const Splits *splits) {
    const ArenaMark mark = arena_mark(context->arena);
    Leakage leakage;
    TRY(leakage_find(context, dataset, splits, &leakage));
    if (leakage.duplicates.share > 0) {
        warn_of_duplicates(context, dataset, &leakage);
    }
    TRY(warn_of_target_leak(context, dataset, &leakage.by_value, false));
    TRY(warn_of_target_leak(context, dataset, &leakage.by_absence, true));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
