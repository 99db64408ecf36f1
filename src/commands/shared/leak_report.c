/* The warning for each kind of leak. */
#include "commands/shared/leak_report.h"

#include <math.h>
#include <string.h>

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
    Buffer flag = {.arena = arena};
    bool is_plain = true;
    for (size_t i = 0; i < names->count; i++) {
        TRY(text_list_add(arena, &quoted, arena_format(arena, "'%.200s'", names->items[i])));
        for (const char *at = names->items[i]; i < MAX_NAMED_COLUMNS && *at != '\0'; at++) {
            buffer_add(&flag, i > 0 && at == names->items[i] ? "," : "");
            buffer_add(&flag, *at == ',' ? "\\" : *at == '\'' ? "'\\'" : "");
            buffer_add_bytes(&flag, at, 1);
            is_plain &= strchr(" ,'\"\\$`!&|;<>()[]{}*?#~", *at) == NULL;
        }
    }
    Buffer prose = {.arena = arena};
    buffer_add_names(&prose, quoted.items, quoted.count, MAX_NAMED_COLUMNS);
    TRY(buffer_finish(&prose, &named->prose));
    TRY(buffer_finish(&flag, &named->flag));
    return is_plain ? ASSAY_OK : allocated(named->flag = arena_format(arena, "'%s'", named->flag));
}

static Status warn_of_identifiers(Context *context, const Dataset *dataset, Leakage *leakage) {
    NamedColumns named;
    if (leakage->row_ids.count > 0) {
        TRY(name_columns(context->arena, &leakage->row_ids, &named));
        add_warning(
            context, NOTE_IDENTIFIER,
            "%s: %s %s the rows apart, as an id does. An id says nothing of new rows, but if "
            "ids were handed out in some order it gives the target away and flatters the "
            "results. Unless it is a real measurement, add ⟦--ignore %s⟧",
            dataset->name, named.prose, leakage->row_ids.count == 1 ? "tells" : "each tell",
            named.flag);
    }
    if (leakage->owner_id != NULL) {
        TRY(name_columns(context->arena, &(TextList){.items = &leakage->owner_id, .count = 1},
                         &named));
        add_warning(
            context, NOTE_IDENTIFIER,
            "%s: %s is named like an id, and its values recur. A learner can recognise an id "
            "that it met in training, so the results need not hold for new ones. To test on "
            "new ones, add ⟦--group %s⟧",
            dataset->name, named.prose, named.flag);
    }
    return ASSAY_OK;
}

static void warn_of_duplicates(Context *context, const Dataset *dataset, const Leakage *leakage) {
    const DuplicateRows *found = &leakage->duplicates;
    const NumberText share = show(found->share, STYLE_PERCENT);
    const NumberText chance = show(round(found->chance * 1e3) / 1e3, STYLE_PERCENT);
    const NumberText test = number_count((size_t)dataset_source_row(dataset, found->test_row) + 1);
    const NumberText training =
        number_count((size_t)dataset_source_row(dataset, found->training_row) + 1);
    const char *twin = leakage->row_ids.count > 0 ? "a training row (ids aside)" : "a training row";
    add_warning(context, NOTE_DUPLICATES,
                dataset->held_out_count > 0
                    ? "%s: %s of the test rows have the same features as %s, where chance would "
                      "give about %s; test row %s equals training row %s, counting from 1. A "
                      "learner can recall such rows, which flatters the results if new rows will "
                      "not repeat old ones. Remove them from the file given to ⟦--test-data⟧."
                    : "%s: %s of the test rows have the same features as %s, where chance would "
                      "give about %s; row %s equals row %s, counting from 1. A learner can recall "
                      "such rows, which flatters the results if new rows will not repeat old ones. "
                      "Remove the copies, or give ⟦--group⟧ a column that keeps them together.",
                dataset->name, share.text, twin, chance.text, test.text, training.text);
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
    TRY(warn_of_identifiers(context, dataset, &leakage));
    if (leakage.duplicates.share > 0) {
        warn_of_duplicates(context, dataset, &leakage);
    }
    TRY(warn_of_target_leak(context, dataset, &leakage.by_value, false));
    TRY(warn_of_target_leak(context, dataset, &leakage.by_absence, true));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
