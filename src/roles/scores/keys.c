/* The columns of a score table that name models, tasks and repeats. */
#include "roles/scores/keys.h"

#include "base/ask.h"
#include "base/dictionary.h"
#include "base/text.h"
#include <string.h>

static Status labels_of(Context *context, const Table *table, const Column *column,
                        Column *labels) {
    *labels = *column;
    return column->type == COLUMN_NOMINAL
               ? ASSAY_OK
               : column_as_labels(context, column, table->row_count, labels);
}

Status key_from_column(Context *context, const Table *table, const Column *column,
                       const bool *left_out, Key *key) {
    *key = (Key){.count = 1};
    if (column == NULL) {
        return ASSAY_OK;
    }
    Column labels;
    TRY(labels_of(context, table, column, &labels));
    int32_t *code_from_one;
    NEW(context->arena, code_from_one, labels.level_count);
    NEW(context->arena, key->names, labels.level_count);
    NEW(context->arena, key->codes, table->row_count);
    key->count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const int32_t level = labels.codes[row];
        if (left_out[row]) {
            continue;
        }
        if (level == MISSING_CODE) {
            Question question = question_start(context);
            if (column != table->columns) { /* the first may be no key, but a data set's feature */
                OFFER(&question, "to leave out such rows",
                      {"where", phrase(context->arena, "%s!=", column->name)});
            }
            return ASK(&question,
                       "%s, column '%s': the cell is empty, so the row's scores belong "
                       "nowhere; fill it in or remove the row",
                       table_place(context->arena, table, row), column->name);
        }
        if (code_from_one[level] == 0) {
            key->names[key->count++] = labels.levels[level];
            code_from_one[level] = (int32_t)key->count;
        }
        key->codes[row] = code_from_one[level] - 1;
    }
    return ASSAY_OK;
}

/* "FIRST, SECOND", at a fraction of printf's cost. NULL when memory runs out. */
static const char *name_pair(Arena *arena, const char *first, const char *second) {
    char *name = arena_allocate_unset(arena, strlen(first) + sizeof ", " + strlen(second), 1);
    if (name != NULL) {
        stpcpy(stpcpy(stpcpy(name, first), ", "), second);
    }
    return name;
}

Status key_from_pair(Context *context, size_t row_count, const Key *first, const Key *second,
                     const bool *left_out, Key *pairs) {
    if (first->codes == NULL || second->codes == NULL) {
        *pairs = first->codes == NULL ? *second : *first;
        return ASSAY_OK;
    }
    Dictionary seen = {.arena = context->arena};
    TextList names = {0};
    int32_t *codes;
    NEW(context->arena, codes, row_count);
    int32_t *grid =
        NULL; /* [first][second]: the code plus 1. Where it is small, it spares hashing */
    if (first->count * second->count <= 2 * row_count) {
        NEW(context->arena, grid, first->count * second->count);
    }
    for (size_t row = 0; row < row_count; row++) {
        if (left_out[row]) {
            continue;
        }
        const int32_t pair[] = {first->codes[row], second->codes[row]};
        if (grid != NULL) {
            int32_t *cell = &grid[(size_t)pair[0] * second->count + (size_t)pair[1]];
            *cell = *cell == 0 ? (int32_t)names.count + 1 : *cell;
            codes[row] = *cell - 1;
        } else {
            TRY(dictionary_add(&seen, (const char *)pair, sizeof pair, &codes[row]));
        }
        if ((size_t)codes[row] == names.count) {
            TRY(text_list_add(
                context->arena, &names,
                name_pair(context->arena, first->names[pair[0]], second->names[pair[1]])));
            TRY(names.count % UINT8_MAX == 0 ? progress_poll(context) : ASSAY_OK);
        }
    }
    *pairs = (Key){.codes = codes, .names = names.items, .count = names.count};
    return ASSAY_OK;
}
