/* Groups as units, and what they are made of. */
#include "plan/units.h"

/* Numbers the groups by first appearance, so that splits do not depend on what they are called. */
static Status number_groups(Arena *arena, const Population *population, Units *units) {
    int32_t *of_row;
    int32_t *numbers; /* from 1; 0 until the group is seen */
    NEW_UNSET(arena, of_row, population->row_count);
    NEW(arena, numbers, population->group_count);
    int32_t count = 0;
    for (size_t row = 0; row < population->row_count; row++) {
        int32_t *number = &numbers[population->groups[row]];
        if (*number == 0) {
            *number = ++count;
        }
        of_row[row] = *number - 1;
    }
    arena_release(arena, numbers);
    units->count = (size_t)count;
    units->of_row = units->count == units->row_count ? NULL : of_row;
    return ASSAY_OK;
}

Status units_make(Context *context, const Population *population, size_t fewest,
                  const char *purpose, Units *units) {
    *units = (Units){.count = population->row_count, .row_count = population->row_count};
    if (population->groups != NULL) {
        TRY(number_groups(context->arena, population, units));
    }
    if (units->count < fewest) {
        const char *noun = population->groups == NULL ? "row" : "group";
        const char *column = population->group_name == NULL
                                 ? ""
                                 : arena_format(context->arena, " in '%s'", population->group_name);
        TRY(allocated(column));
        return BAD_INPUT(context, "%s has %zu %s%s%s, too few for %s; %s", population->source,
                         units->count, noun, plural(units->count), column, purpose,
                         units->count < 2 ? "it takes one to train on and another to test"
                                          : "choose a ⟦--plan⟧ with fewer parts, or ⟦--plan loo⟧");
    }
    return ASSAY_OK;
}

Status group_counts_make(Arena *arena, const Units *units, const int32_t *codes, size_t code_count,
                         GroupCounts *group_counts) {
    NEW(arena, group_counts->starts, units->count + 1);
    NEW_UNSET(arena, group_counts->tallies, units->row_count);
    NEW(arena, group_counts->totals, code_count);

    const ArenaMark mark = arena_mark(arena);
    Buckets members;
    size_t *places; /* by code: one past its latest tally */
    TRY(buckets_make(arena, units->of_row, units->count, NULL, units->row_count, &members));
    NEW(arena, places, code_count);
    size_t used = 0;
    for (size_t group = 0; group < units->count; group++) {
        for (size_t i = members.starts[group]; i < members.starts[group + 1]; i++) {
            const int32_t code = codes[members.items[i]];
            if (places[code] <= group_counts->starts[group]) {
                group_counts->tallies[used++] = (Tally){.code = code};
                places[code] = used;
            }
            group_counts->tallies[places[code] - 1].rows++;
            group_counts->totals[code]++;
        }
        group_counts->starts[group + 1] = used;
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}
