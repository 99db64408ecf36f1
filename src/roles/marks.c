/* Reading words as scores. */
#include "roles/marks.h"

#include "base/number.h"
#include "roles/vocabulary.h"
#include <math.h>
#include <string.h>

/* NaN for any other word. */
static double score_of_mark(const char *word) {
    return header_is_among(word, " pass passed true yes correct good accept accepted win ") ? 1
           : header_is_among(word,
                             " fail failed false no incorrect wrong bad reject rejected loss ")
               ? 0
           : header_is_among(word, " tie draw partial ") ? 0.5
                                                         : NAN;
}

bool facts_are_marks(const ColumnFacts *facts) {
    bool are_marks = facts->known > 0;
    for (size_t index = 0; are_marks && index < facts->labels.count; index++) {
        are_marks = !isnan(score_of_mark(facts->labels.items[index]));
    }
    return are_marks;
}

Status read_marks(Context *context, const Table *table, const Column **column) {
    const Column *words = *column;
    if (words->type == COLUMN_NUMERIC) {
        return ASSAY_OK;
    }
    double *scores; /* by level */
    double *numbers;
    Column *read;
    NEW(context->arena, scores, words->level_count);
    NEW_UNSET(context->arena, numbers, table->row_count);
    NEW(context->arena, read, 1);
    for (size_t level = 0; level < words->level_count; level++) {
        const char *word = words->levels[level];
        if (!number_parse(word, strlen(word), &scores[level])) {
            scores[level] = score_of_mark(word);
        }
    }
    for (size_t row = 0; row < table->row_count; row++) {
        const int32_t level = words->codes[row];
        numbers[row] = level == MISSING_CODE ? NAN : scores[level];
        if (level != MISSING_CODE && isnan(numbers[row])) {
            return BAD_INPUT(context,
                             "%s, column '%s': '%s' is no score; write a number, pass or fail, or "
                             "leave it blank",
                             table_place(context->arena, table, row), words->name,
                             words->levels[level]);
        }
    }
    *read = (Column){.name = words->name, .type = COLUMN_NUMERIC, .numbers = numbers};
    *column = read;
    return ASSAY_OK;
}
