/* The columns of a score table that name models, tasks and repeats. */
#include "roles/scores/keys.h"

#include "base/dictionary.h"
#include "base/text.h"

static char fold_character(char character) {
    const bool separates = character == ' ' || character == '-' || character == '.';
    return (char)(separates ? '_' : ascii_lower(character));
}

static bool names_match(const char *name, const char *usual) {
    while (*name == ' ') {
        name++;
    }
    for (; *usual != '\0' && fold_character(*name) == *usual; usual++) {
        name++;
    }
    while (*name == ' ') {
        name++;
    }
    return *name == '\0' && *usual == '\0';
}

bool name_is_among(const char *name, const char *const *names) {
    for (; *names != NULL; names++) {
        if (names_match(name, *names)) {
            return true;
        }
    }
    return false;
}

const Column *column_among(const Table *table, const char *const *names) {
    for (size_t index = 0; index < table->column_count; index++) {
        if (name_is_among(table->columns[index].name, names)) {
            return &table->columns[index];
        }
    }
    return NULL;
}

bool names_a_summary(const char *name) {
    static const char *const summaries[] = {
        "mean",  "average", "avg",       "avg_",         "total",    "overall", "sum",
        "max",   "maximum", "min",       "minimum",      "median",   "std",     "sd",
        "stdev", "std_dev", "mean_rank", "average_rank", "avg_rank", NULL};
    return name_is_among(name, summaries);
}

static Status labels_of(Context *context, const Table *table, const Column *column,
                        Column *labels) {
    *labels = *column;
    return column->type == COLUMN_NOMINAL
               ? ASSAY_OK
               : column_as_labels(context, column, table->row_count, labels);
}

Status mark_summary_rows(Context *context, const Table *table, const Column *column,
                         bool *left_out) {
    if (column == NULL || column->type != COLUMN_NOMINAL) {
        return ASSAY_OK;
    }
    /* A summary comes after the first row of every real task: an item may be called "max". */
    size_t *first_line;
    NEW(context->arena, first_line, column->level_count);
    size_t last_real = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const int32_t code = column->codes[row];
        if (code != MISSING_CODE && first_line[code] == 0) {
            first_line[code] = row + 1;
            last_real = names_a_summary(column->levels[code]) ? last_real : row + 1;
        }
    }
    for (size_t row = last_real; last_real > 0 && row < table->row_count; row++) {
        const int32_t code = column->codes[row];
        if (code == MISSING_CODE || first_line[code] <= last_real) {
            continue;
        }
        if (first_line[code] == row + 1 && !left_out[row]) {
            add_note(context, NOTE_SUMMARY,
                     "%s: '%s' looks like a summary of other rows, so it was left out. Rename it "
                     "if it is not.",
                     table_place(context->arena, table, row), column->levels[code]);
        }
        left_out[row] = true;
    }
    return ASSAY_OK;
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
            return BAD_INPUT(context,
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
    for (size_t row = 0; row < row_count; row++) {
        if (left_out[row]) {
            continue;
        }
        const int32_t pair[] = {first->codes[row], second->codes[row]};
        TRY(dictionary_add(&seen, (const char *)pair, sizeof pair, &codes[row]));
        if (seen.count > names.count) {
            TRY(text_list_add(context->arena, &names,
                              arena_format(context->arena, "%s, %s", first->names[pair[0]],
                                           second->names[pair[1]])));
            TRY(progress_poll(context));
        }
    }
    *pairs = (Key){.codes = codes, .names = names.items, .count = names.count};
    return ASSAY_OK;
}
