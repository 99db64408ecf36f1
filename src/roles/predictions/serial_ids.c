/* Matching rows by ids that are whole numbers, which spares making a label of each of millions. */
#include "roles/predictions/sheet.h"
#include <math.h>
#include <string.h>

enum { MAX_SLOTS_PER_ROW = 8 };

static bool is_plain(const Sheet *file, size_t row_count) {
    const Column *const *columns = file->columns;
    return columns[SHEET_ID] != NULL && columns[SHEET_ID]->type == COLUMN_NUMERIC &&
           file->row_count == row_count && columns[SHEET_FOLD] == NULL &&
           columns[SHEET_REPEAT] == NULL && columns[SHEET_MODEL] == NULL &&
           columns[SHEET_DATASET] == NULL;
}

static bool increase(const double *ids, size_t count) {
    size_t row = 1;
    while (row < count && ids[row - 1] < ids[row]) {
        row++;
    }
    return row == count;
}

/* For each wanted id, its row in `ids`. NULL unless both hold the same dense ids, each once. */
static Status find_rows(Arena *arena, const double *wanted, const double *ids, size_t count,
                        int32_t **rows) {
    double least = INFINITY;
    double greatest = -INFINITY;
    *rows = NULL;
    for (size_t row = 0; row < count; row++) {
        if (ids[row] != floor(ids[row]) || wanted[row] != floor(wanted[row])) {
            return ASSAY_OK;
        }
        least = ids[row] < least ? ids[row] : least;
        greatest = ids[row] > greatest ? ids[row] : greatest;
    }
    if (!(greatest - least < (double)count * MAX_SLOTS_PER_ROW) || count == 0) {
        return ASSAY_OK;
    }
    int32_t *row_from_one = NULL;
    int32_t *found = NULL;
    NEW(arena, row_from_one, (size_t)(greatest - least) + 1);
    NEW_UNSET(arena, found, count);
    for (size_t row = 0; row < count; row++) {
        row_from_one[(size_t)(ids[row] - least)] = (int32_t)row + 1;
    }
    size_t at = 0;
    for (; at < count && wanted[at] >= least && wanted[at] <= greatest; at++) {
        int32_t *slot = &row_from_one[(size_t)(wanted[at] - least)];
        if (*slot == 0) {
            break;
        }
        found[at] = *slot - 1;
        *slot = 0;
    }
    arena_release(arena, row_from_one);
    *rows = at == count ? found : NULL;
    return ASSAY_OK;
}

Status retire_idle_ids(Arena *arena, SheetList files) {
    const size_t count = files.items->row_count;
    int32_t **orders = NULL;
    NEW(arena, orders, files.count);
    for (size_t index = 0; index < files.count; index++) {
        if (!is_plain(&files.items[index], count)) {
            return ASSAY_OK;
        }
        const double *first = files.items->columns[SHEET_ID]->numbers;
        const double *ids = files.items[index].columns[SHEET_ID]->numbers;
        if (index == 0 ? !increase(ids, count) : memcmp(ids, first, count * sizeof *ids) != 0) {
            TRY(find_rows(arena, first, ids, count, &orders[index]));
            if (orders[index] == NULL) {
                return ASSAY_OK;
            }
        }
    }
    if (orders[0] != NULL) {
        arena_release(arena, orders[0]);
    }
    for (size_t index = 0; index < files.count; index++) {
        Sheet *file = &files.items[index];
        file->idle_ids = file->columns[SHEET_ID];
        file->columns[SHEET_ID] = NULL;
        if (index > 0 && orders[index] != NULL) {
            TRY(sheet_select(arena, file, orders[index], count, file));
        }
    }
    return ASSAY_OK;
}
