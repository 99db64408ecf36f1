/* Judging a sample of a column's cells. */
#include "roles/facts.h"

#include <math.h>
#include <string.h>

#include "base/dictionary.h"
#include "base/number.h"
#include "data/label.h"
#include "formats/cell.h"

enum { MAX_LABELS = 256 };

/* `label` is NULL for a cell of a numeric column, and `number` NaN for a word. */
static Status add_cell(Dictionary *seen, const char *label, double number, ColumnFacts *facts) {
    int32_t code = 0;
    TRY(label != NULL ? dictionary_add(seen, label, strlen(label), &code)
                      : dictionary_add(seen, (const char *)&number, sizeof number, &code));
    if (seen->count > facts->distinct && facts->labels.count < MAX_LABELS) {
        TRY(text_list_add(seen->arena, &facts->labels,
                          label != NULL ? label
                                        : arena_copy(seen->arena, number_exact(number).text)));
    }
    facts->known++;
    facts->distinct = seen->count;
    facts->are_numbers &= !isnan(number);
    facts->are_whole &= number == floor(number);
    facts->least = fmin(facts->least, number);
    facts->greatest = fmax(facts->greatest, number);
    return ASSAY_OK;
}

static Status add_label(Dictionary *seen, const char *label, ColumnFacts *facts) {
    const Field field = {.text = label, .length = strlen(label)};
    if (is_missing_label(field)) {
        return ASSAY_OK;
    }
    const Cell cell = cell_parse(field);
    const double number = cell.values[isnan(cell.values[MARK_POINT]) ? MARK_COMMA : MARK_POINT];
    return add_cell(seen, label, cell.kind == CELL_NUMBER ? number : NAN, facts);
}

Status column_facts(Arena *arena, const Column *column, size_t row_count, ColumnFacts *facts) {
    *facts = (ColumnFacts){
        .are_numbers = true, .are_whole = true, .least = INFINITY, .greatest = -INFINITY};
    Dictionary seen = {.arena = arena};
    const size_t count = row_count == 0 ? column->level_count : row_count;
    const size_t judged = count < MAX_JUDGED_ROWS ? count : MAX_JUDGED_ROWS;
    for (size_t at = 0; at < judged; at++) {
        const size_t row = at * count / judged;
        if (row_count == 0) {
            TRY(add_label(&seen, column->levels[row], facts));
        } else if (column->type == COLUMN_NOMINAL && !column_is_missing(column, row)) {
            TRY(add_label(&seen, column->levels[column->codes[row]], facts));
        } else if (column->type == COLUMN_NUMERIC && !column_is_missing(column, row)) {
            TRY(add_cell(&seen, NULL, column->numbers[row], facts));
        }
    }
    facts->are_numbers &= facts->known > 0;
    facts->are_whole &= facts->are_numbers;
    return ASSAY_OK;
}

size_t facts_shared_labels(const ColumnFacts *some, const ColumnFacts *all) {
    size_t shared = 0;
    for (size_t index = 0; index < some->labels.count; index++) {
        size_t at = 0;
        while (at < all->labels.count &&
               !labels_equal(some->labels.items[index], all->labels.items[at])) {
            at++;
        }
        shared += at < all->labels.count;
    }
    return shared;
}
