/* Taking the words for a missing value out of a column's levels. */
#include "formats/missing_labels.h"

#include <string.h>

#include "formats/cell.h"

static bool is_missing_word(const char *label) {
    return is_missing_label((Field){.text = label, .length = strlen(label)});
}

/* All are short and in capitals, and at least two are as short as NA: not just YES and NO. */
static bool are_codes(const Column *column) {
    enum { MAX_CODE_LETTERS = 5 };
    size_t pairs = 0;
    for (size_t level = 0; level < column->level_count; level++) {
        const char *label = column->levels[level];
        const size_t length = strspn(label, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        if (is_missing_word(label)) {
            continue;
        }
        if (label[length] != '\0' || length > MAX_CODE_LETTERS) {
            return false;
        }
        pairs += length == strlen("NA");
    }
    return pairs >= 2;
}

Status clear_missing_labels(Arena *arena, Column *column, size_t row_count) {
    size_t count = 0;
    while (count < column->level_count && !is_missing_word(column->levels[count])) {
        count++;
    }
    if (count == column->level_count || column->declared) {
        return ASSAY_OK;
    }
    const bool has_codes = are_codes(column);
    const char **levels = NULL;
    int32_t *recoding = NULL;
    int32_t *codes = NULL;
    NEW(arena, levels, column->level_count);
    NEW(arena, recoding, column->level_count);
    NEW_UNSET(arena, codes, row_count);
    count = 0;
    for (size_t level = 0; level < column->level_count; level++) {
        const char *label = column->levels[level];
        const bool is_kept = !is_missing_word(label) || (has_codes && text_equal(label, "NA"));
        levels[count] = label;
        recoding[level] = is_kept ? (int32_t)count++ : MISSING_CODE;
    }
    for (size_t row = 0; row < row_count; row++) {
        codes[row] = column->codes[row] < 0 ? MISSING_CODE : recoding[column->codes[row]];
    }
    column->levels = levels;
    column->level_count = count;
    column->codes = codes;
    return ASSAY_OK;
}
