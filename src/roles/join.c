/* Coding the rows of several tables by their keys. */
#include "roles/join.h"

#include <string.h>

#include "base/dictionary.h"
#include "base/number.h"
#include "base/text.h"
#include "data/levels.h"

typedef struct KeyCoder {
    Join *join;
    Dictionary keys;
    Buffer key;
    size_t *last_side; /* by code: the last side, from 1, that had it */
    size_t *occurrences;
    size_t capacities[2];
} KeyCoder;

static void add_key(Buffer *key, const Column *column, size_t row) {
    const char *text = nominal_text(column, row);
    const size_t digits = strspn(text, "0123456789");
    buffer_add_bytes(key, text,
                     digits > 0 && text_equal(text + digits, ".0") ? digits : strlen(text));
    buffer_add_bytes(key, "", 1);
}

static Status code_row(KeyCoder *coder, const Column *labels, size_t label_count, size_t side,
                       size_t row, int32_t *code) {
    Buffer *key = &coder->key;
    const char *bytes = NULL;
    key->length = 0;
    for (size_t at = 0; at < label_count; at++) {
        add_key(key, &labels[at], row);
    }
    TRY(buffer_finish(key, &bytes));
    TRY(dictionary_add(&coder->keys, bytes, key->length, code));
    RESERVE(key->arena, coder->last_side, coder->capacities[0], coder->keys.count);
    RESERVE(key->arena, coder->occurrences, coder->capacities[1], coder->keys.count);
    if (coder->last_side[*code] != side) {
        coder->last_side[*code] = side;
        coder->occurrences[*code] = 0;
        return ASSAY_OK;
    }
    coder->join->has_duplicates = true;
    if (!coder->join->pairs_duplicates) {
        return ASSAY_OK;
    }
    buffer_format(key, "%zu", ++coder->occurrences[*code]);
    TRY(buffer_finish(key, &bytes));
    return dictionary_add(&coder->keys, bytes, key->length, code);
}

Status join_on_keys(Context *context, JoinSide *sides, size_t count, Join *join) {
    KeyCoder coder = {
        .join = join, .keys = {.arena = context->arena}, .key = {.arena = context->arena}};
    join->has_duplicates = false;
    for (size_t index = 0; index < count; index++) {
        JoinSide *side = &sides[index];
        Column labels[MAX_KEY_COLUMNS];
        size_t label_count = 0;
        for (size_t at = 0; at < MAX_KEY_COLUMNS; at++) {
            if (side->keys[at] != NULL) {
                TRY(column_as_labels(context, side->keys[at], side->row_count,
                                     &labels[label_count++]));
            }
        }
        NEW_UNSET(context->arena, side->codes, side->row_count);
        for (size_t row = 0; row < side->row_count; row++) {
            TRY(code_row(&coder, labels, label_count, index + 1, row, &side->codes[row]));
            TRY(row % UINT16_MAX == 0 ? progress_poll(context) : ASSAY_OK);
        }
    }
    join->code_count = coder.keys.count;
    return ASSAY_OK;
}

Status count_keys(Context *context, JoinSide side, size_t *count) {
    Join join = {0};
    TRY(join_on_keys(context, &side, 1, &join));
    *count = join.code_count;
    return ASSAY_OK;
}

/* 0, 1, 2... as pandas numbers rows, or 1, 2, 3... as R does. */
static bool numbers_rows(const JoinSide *side) {
    const Column *column = side->keys[0];
    double first = 0;
    for (size_t row = 0; row < side->row_count; row++) {
        double number = column->type == COLUMN_NUMERIC ? column->numbers[row] : -1;
        if (column->type == COLUMN_NOMINAL && !column_is_missing(column, row)) {
            const char *text = column->levels[column->codes[row]];
            number = number_parse(text, strlen(text), &number) ? number : -1;
        }
        first = row == 0 && number == 1 ? 1 : first;
        if (number != first + (double)row) {
            return false;
        }
    }
    return true;
}

Status is_shared_key(Context *context, JoinSide *sides, size_t count, bool *is_key) {
    size_t numbered = 0;
    bool are_equally_long = true;
    for (size_t index = 0; index < count; index++) {
        numbered += numbers_rows(&sides[index]);
        are_equally_long &= sides[index].row_count == sides->row_count;
    }
    *is_key = false;
    if (numbered == count) {
        return ASSAY_OK;
    }
    Join join = {0};
    TRY(join_on_keys(context, sides, count, &join));
    /* A file that was numbered afresh has lost its keys, and keeps only its order. */
    *is_key = !join.has_duplicates &&
              !(numbered > 0 && are_equally_long && join.code_count > sides->row_count);
    for (const JoinSide *side = sides + 1; side < sides + count; side++) {
        size_t shared = 0;
        for (size_t row = 0; row < side->row_count; row++) {
            shared += (size_t)side->codes[row] < sides->row_count;
        }
        *is_key &= 2 * shared > side->row_count || 2 * shared > sides->row_count;
    }
    return ASSAY_OK;
}
