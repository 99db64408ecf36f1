/* Running the checks for leaks. */
#include "experiment/leaks.h"

#include "base/random.h"
#include "experiment/leaks/checks.h"

enum { MAX_NAMED_COLUMNS = 5 };

/* Reservoir sampling (Vitter 1985), with a reservoir for each class. */
Status draw_some_rows(Context *context, const Dataset *dataset, size_t most, bool by_class,
                      int32_t **rows, size_t *count) {
    const size_t strata = by_class ? dataset->target.class_count : 1;
    uint32_t *seen = NULL;
    int32_t *kept = NULL;
    NEW(context->arena, seen, strata);
    NEW_UNSET(context->arena, kept, strata * most);
    Random random = random_stream(context->seed, "leaks", 0);
    for (size_t row = 0; row < dataset->row_count; row++) {
        if (dataset->weights != NULL && dataset->weights[row] == 0) {
            continue;
        }
        const size_t stratum = by_class ? (size_t)dataset->target.classes[row] : 0;
        const uint32_t before = seen[stratum]++;
        const size_t place = before < most ? before : random_below(&random, before + 1);
        if (place < most) {
            kept[stratum * most + place] = (int32_t)row;
        }
    }
    *count = 0;
    for (size_t stratum = 0; stratum < strata; stratum++) {
        for (size_t i = 0; i < most && i < seen[stratum]; i++) {
            kept[(*count)++] = kept[stratum * most + i];
        }
    }
    random_shuffle(&random, kept, *count);
    *rows = kept;
    return ASSAY_OK;
}

Status name_columns(Arena *arena, const TextList *names, NamedColumns *named) {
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

Status warn_of_leaks(Context *context, const Dataset *dataset, const Splits *splits) {
    const ArenaMark mark = arena_mark(context->arena);
    bool *is_row_id = NULL;
    NEW(context->arena, is_row_id, dataset->feature_count);
    TRY(warn_of_identifiers(context, dataset, is_row_id));
    const int32_t *originals = NULL;
    if (splits != NULL && !splits->optimistic) {
        TRY(warn_of_duplicates(context, dataset, splits, is_row_id, &originals));
    }
    TRY(warn_of_giveaways(context, dataset,
                          dataset->groups != NULL ? dataset->groups->codes : originals));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
