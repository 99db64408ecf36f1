/* Reading, counting and rearranging the levels of a nominal column. */
#include "data/levels.h"
#include "base/dictionary.h"
#include "base/number.h"
#include "base/parallel.h"
#include "base/tally.h"
#include "data/label.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* New levels, and the new code of each old one that occurs. */
typedef struct Recoding {
    int32_t *codes;
    const char **levels;
    size_t level_count;
} Recoding;

static Status recoding_start(Arena *arena, const Column *column, size_t most_levels,
                             Recoding *recoding) {
    *recoding = (Recoding){0};
    NEW(arena, recoding->codes, column->level_count);
    NEW(arena, recoding->levels, most_levels);
    for (size_t level = 0; level < column->level_count; level++) {
        recoding->codes[level] = MISSING_CODE;
    }
    return ASSAY_OK;
}

static void recoding_keep(Recoding *recoding, const Column *column, size_t level) {
    recoding->codes[level] = (int32_t)recoding->level_count;
    recoding->levels[recoding->level_count++] = column->levels[level];
}

static Status recode(Arena *arena, const Recoding *recoding, Column *column, size_t row_count) {
    int32_t *codes = NULL;
    NEW_UNSET(arena, codes, row_count);
    for (size_t row = 0; row < row_count; row++) {
        const int32_t code = column->codes[row];
        codes[row] = code == MISSING_CODE ? MISSING_CODE : recoding->codes[code];
    }
    column->codes = codes;
    column->summary = NULL;
    column->levels = recoding->levels;
    column->level_count = recoding->level_count;
    return ASSAY_OK;
}

enum { PIECE_ROWS = 1 << 19 };

typedef struct Translation {
    const int32_t *recoding; /* from MISSING_CODE on */
    size_t row_count;
    const int32_t *old;
    int32_t *codes;
} Translation;

static Status translate_piece(Context *context, void *shared, size_t piece) {
    (void)context;
    const Translation job = *(const Translation *)shared;
    const size_t first = piece * PIECE_ROWS;
    const size_t end = job.row_count - first < PIECE_ROWS ? job.row_count : first + PIECE_ROWS;
    for (size_t row = first; row < end; row++) {
        job.codes[row] = job.recoding[job.old[row] - MISSING_CODE];
    }
    return ASSAY_OK;
}

Status codes_translate(Context *context, const int32_t *recoding, size_t level_count,
                       size_t row_count, const int32_t **codes) {
    size_t same = 0;
    while (same < level_count && recoding[same] == (int32_t)same) {
        same++;
    }
    if (same == level_count) {
        return ASSAY_OK;
    }
    int32_t *with_missing = NULL;
    NEW_UNSET(context->arena, with_missing, 1 + level_count);
    with_missing[0] = MISSING_CODE;
    memcpy(with_missing + 1, recoding, level_count * sizeof *recoding);
    Translation job = {with_missing, row_count, *codes, NULL};
    NEW_UNSET(context->arena, job.codes, row_count);
    *codes = job.codes;
    return parallel_for(context, (row_count + PIECE_ROWS - 1) / PIECE_ROWS, translate_piece, &job);
}

void count_codes(const ColumnSummary *summary, const int32_t *codes, size_t row_count,
                 size_t level_count, size_t *rows) {
    summary = summary_for(summary, codes, row_count);
    if (summary != NULL && summary->level_count <= level_count) {
        memcpy(rows, summary->level_rows, summary->level_count * sizeof *rows);
    } else {
        tally_codes(codes, row_count, level_count, rows);
    }
}

Status levels_count(Arena *arena, const Column *column, size_t row_count, LevelCounts *counts) {
    *counts = (LevelCounts){0};
    NEW(arena, counts->rows, column->level_count);
    count_codes(column->summary, column->codes, row_count, column->level_count, counts->rows);
    for (size_t level = 0; level < column->level_count; level++) {
        counts->occurring += counts->rows[level] > 0;
        counts->known += counts->rows[level];
    }
    return ASSAY_OK;
}

Status levels_drop_unused(Arena *arena, Column *column, size_t row_count) {
    LevelCounts counts;
    Recoding recoding;
    TRY(levels_count(arena, column, row_count, &counts));
    TRY(recoding_start(arena, column, counts.occurring, &recoding));
    for (size_t level = 0; level < column->level_count; level++) {
        if (counts.rows[level] > 0) {
            recoding_keep(&recoding, column, level);
        }
    }
    return recode(arena, &recoding, column, row_count);
}

Status levels_order_by_appearance(Arena *arena, Column *column, size_t row_count) {
    Recoding recoding;
    TRY(recoding_start(arena, column, column->level_count, &recoding));
    for (size_t row = 0; row < row_count; row++) {
        const int32_t code = column->codes[row];
        if (code != MISSING_CODE && recoding.codes[code] == MISSING_CODE) {
            recoding_keep(&recoding, column, (size_t)code);
        }
    }
    return recode(arena, &recoding, column, row_count);
}

typedef struct SortKey {
    double number; /* infinite for a word */
    const char *text;
    size_t level;
} SortKey;

static int compare_keys(const void *left, const void *right) {
    const SortKey *a = left;
    const SortKey *b = right;
    if (a->number != b->number) {
        return a->number < b->number ? -1 : 1;
    }
    return strcmp(a->text, b->text);
}

Status levels_sort(Arena *arena, Column *column, size_t row_count) {
    SortKey *keys = NULL;
    NEW(arena, keys, column->level_count);
    for (size_t level = 0; level < column->level_count; level++) {
        const char *text = column->levels[level];
        double number = 0;
        keys[level] =
            (SortKey){number_parse(text, strlen(text), &number) ? number : INFINITY, text, level};
    }
    qsort(keys, column->level_count, sizeof *keys, compare_keys);
    Recoding recoding;
    TRY(recoding_start(arena, column, column->level_count, &recoding));
    for (size_t rank = 0; rank < column->level_count; rank++) {
        recoding_keep(&recoding, column, keys[rank].level);
    }
    return recode(arena, &recoding, column, row_count);
}

static Status level_key(const char *level, bool is_loose, Buffer *key) {
    if (is_loose) {
        return label_key(level, key);
    }
    key->length = 0;
    buffer_add(key, level);
    return buffer_finish(key, &level);
}

static Status match_levels(Arena *arena, const Column *known, const Column *column, bool is_loose,
                           Recoding *recoding) {
    Dictionary keys = {.arena = arena};
    Buffer key = {.arena = arena};
    int32_t *first_levels = NULL;
    NEW(arena, first_levels, known->level_count);
    for (size_t level = known->level_count; level-- > 0;) {
        int32_t code = 0;
        TRY(level_key(known->levels[level], is_loose, &key));
        TRY(dictionary_add(&keys, buffer_text(&key), key.length, &code));
        first_levels[code] = (int32_t)level;
    }
    for (size_t level = 0; level < column->level_count; level++) {
        if (recoding->codes[level] == MISSING_CODE) {
            TRY(level_key(column->levels[level], is_loose, &key));
            const int32_t code = dictionary_find(&keys, buffer_text(&key), key.length);
            recoding->codes[level] = code < 0 ? MISSING_CODE : first_levels[code];
        }
    }
    return ASSAY_OK;
}

Status levels_extend(Arena *arena, const Column *known, Column *column, size_t row_count) {
    TRY(levels_drop_unused(arena, column, row_count));
    Recoding recoding;
    TRY(recoding_start(arena, column, known->level_count + column->level_count, &recoding));
    for (; recoding.level_count < known->level_count; recoding.level_count++) {
        recoding.levels[recoding.level_count] = known->levels[recoding.level_count];
    }
    TRY(match_levels(arena, known, column, false, &recoding));
    if (!known->declared || !column->declared) {
        TRY(match_levels(arena, known, column, true, &recoding));
    }
    for (size_t level = 0; level < column->level_count; level++) {
        if (recoding.codes[level] == MISSING_CODE) {
            recoding_keep(&recoding, column, level);
        }
    }
    return recode(arena, &recoding, column, row_count);
}

Status levels_as_numbers(Arena *arena, const Column *column, const double *by_level,
                         size_t row_count, Column *numeric) {
    double *numbers;
    NEW_UNSET(arena, numbers, row_count);
    for (size_t row = 0; row < row_count; row++) {
        numbers[row] = column->codes[row] == MISSING_CODE ? NAN : by_level[column->codes[row]];
    }
    *numeric = (Column){.name = column->name, .type = COLUMN_NUMERIC, .numbers = numbers};
    return ASSAY_OK;
}
