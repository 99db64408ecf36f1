/* Dealing rows, or packing groups, into folds afresh for each repeat. */
#include "plan/folds.h"

#include "plan/cautions.h"
#include "plan/packing.h"
#include "plan/parts.h"

/* Repeats are kept up to this many rows in all. Later ones are dealt again when asked for. */
enum { MAX_KEPT_ROWS = 1 << 24 };

typedef struct Folds {
    Units units;
    size_t count;
    uint64_t seed;
    Strata strata;   /* of rows */
    Packing packing; /* of groups */
    size_t kept_repeats;
    int32_t *kept; /* [repeat][row]: the fold */
} Folds;

/* Dealing in turn leaves folds within one row of each other, in all and in each stratum. */
static Status deal_rows(Arena *arena, const Folds *folds, Random *random, int32_t *of_row) {
    int32_t *line;
    NEW_UNSET(arena, line, folds->units.count);
    TRY(strata_line_up(arena, &folds->strata, folds->count, random, line));
    size_t fold = 0;
    for (size_t i = 0; i < folds->units.count; i++) {
        of_row[line[i]] = (int32_t)fold;
        fold = fold + 1 == folds->count ? 0 : fold + 1;
    }
    return ASSAY_OK;
}

static Status deal(Arena *arena, const Folds *folds, size_t repeat, int32_t *of_row) {
    const ArenaMark mark = arena_mark(arena);
    Random random = random_stream(folds->seed, "folds", repeat);
    TRY(folds->units.of_row == NULL ? deal_rows(arena, folds, &random, of_row)
                                    : packing_deal(arena, &folds->packing, &random, of_row));
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

static Status keep_repeats(Context *context, Folds *folds, size_t repeats) {
    const size_t row_count = folds->units.row_count;
    const size_t most = 1 + MAX_KEPT_ROWS / row_count;
    folds->kept_repeats = repeats < most ? repeats : most;
    NEW_UNSET(context->arena, folds->kept, folds->kept_repeats * row_count);
    for (size_t repeat = 0; repeat < folds->kept_repeats; repeat++) {
        TRY(progress_poll(context));
        TRY(deal(context->arena, folds, repeat, folds->kept + repeat * row_count));
    }
    return ASSAY_OK;
}

Status folds_make(Context *context, const Population *population, const void *settings,
                  Splits *splits) {
    const FoldSettings *chosen = settings;
    const size_t repeats = (size_t)chosen->repeats;
    const Target target = stratifying_target(population, chosen->stratify);
    Arena *arena = context->arena;
    Folds *folds;
    NEW(arena, folds, 1);
    folds->count = (size_t)chosen->folds;
    folds->seed = context->seed;
    splits->state = folds;

    const char *purpose = arena_format(arena, "%zu folds", folds->count);
    TRY(allocated(purpose));
    Units *units = &folds->units;
    TRY(units_make(context, population, folds->count, purpose, units));
    TRY(units->of_row == NULL ? strata_make_fine(arena, &target, units, &folds->strata)
                              : packing_make(arena, &target, units, folds->count, &folds->packing));
    TRY(keep_repeats(context, folds, repeats));
    TRY(note_rare_classes(context, population, units, folds->count, "some folds test none"));
    size_up_folds(population->row_count, folds->count, repeats, splits);
    const char *name =
        arena_format(arena, "%s%zu-fold cross-validation", stratified_word(&target), folds->count);
    return describe_splits(arena, name, units, repeats, splits);
}

Status folds_get(Arena *arena, const Splits *splits, size_t index, Split *split) {
    const Folds *folds = splits->state;
    const size_t row_count = folds->units.row_count;
    const size_t repeat = index / folds->count;
    int32_t *of_row;
    if (repeat < folds->kept_repeats) {
        of_row = folds->kept + repeat * row_count;
    } else {
        NEW_UNSET(arena, of_row, row_count);
        TRY(deal(arena, folds, repeat, of_row));
    }
    return split_by_fold(arena, of_row, row_count, index % folds->count, split);
}
