/* Follows a field's rows down through structs, lists and runs to its arrays of single values. */
#include "formats/arrow/cells.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static Status add_cells(const Cells *cells, Rows rows);

static Status add_members(const Cells *cells, Rows rows) {
    const struct ArrowArrayView *view = cells->view;
    Rows inner = {.count = rows.count, .start = rows.start + view->offset};
    if (rows.places != NULL || view->null_count != 0) {
        int64_t *places = NULL;
        NEW_UNSET(&cells->import->scratch, places, rows.count);
        for (size_t row = 0; row < rows.count; row++) {
            const int64_t place = place_of(view, rows, row);
            places[row] = place == NULL_PLACE ? NULL_PLACE : place + view->offset;
        }
        inner.places = places;
    }
    Cells member = *cells;
    for (size_t i = 0; i < cells->type->child_count; i++) {
        member.type = &cells->type->children[i];
        member.view = view->children[i];
        TRY(add_cells(&member, inner));
        member.column += member.type->column_count;
    }
    return ASSAY_OK;
}

static Status add_runs(const Cells *cells, Rows rows) {
    const struct ArrowArrayView *ends = cells->view->children[0];
    int64_t *places = NULL;
    NEW_UNSET(&cells->import->scratch, places, rows.count);
    int64_t run = 0;
    for (size_t row = 0; row < rows.count; row++) {
        const int64_t place = rows.places != NULL ? rows.places[row] : rows.start + (int64_t)row;
        const int64_t at = place + cells->view->offset;
        if (place != NULL_PLACE && run > 0 && ArrowArrayViewGetIntUnsafe(ends, run - 1) > at) {
            run = 0;
        }
        while (run + 1 < ends->length && ArrowArrayViewGetIntUnsafe(ends, run) <= at) {
            run++;
        }
        places[row] = place == NULL_PLACE ? NULL_PLACE : run;
    }
    Cells values = *cells;
    values.type = cells->type->children;
    values.view = cells->view->children[1];
    return add_cells(&values, (Rows){.count = rows.count, .places = places});
}

/* An empty list is taken as missing. */
static Status add_elements(const Cells *cells, Rows rows, size_t first_row) {
    const size_t width = cells->type->width;
    int64_t *places = NULL;
    NEW_UNSET(&cells->import->scratch, places, rows.count);
    for (size_t row = 0; row < rows.count; row++) {
        const int64_t place = place_of(cells->view, rows, row);
        int64_t length = 0;
        if (place != NULL_PLACE) {
            list_extent(cells->view, place, &places[row], &length);
        }
        if (length == 0) {
            places[row] = NULL_PLACE;
        } else if ((size_t)length != width) {
            const char *name = cells->column->name;
            return BAD_INPUT(cells->context,
                             "%s, row %zu, column '%.*s': has a list of %" PRId64 ", where earlier "
                             "rows have %zu; make them one length, or drop the column",
                             cells->import->source->path, first_row + row,
                             (int)(strrchr(name, '_') - name), name, length, width);
        }
    }
    Cells element = *cells;
    element.type = cells->type->children;
    element.view = cells->view->children[0];
    for (size_t i = 0; i < width; i++) {
        TRY(add_cells(&element, (Rows){.count = rows.count, .places = places}));
        element.column += element.type->column_count;
        for (size_t row = 0; row < rows.count; row++) {
            places[row] += places[row] != NULL_PLACE;
        }
    }
    return ASSAY_OK;
}

static bool rows_fit(const struct ArrowArrayView *view, Rows rows) {
    bool fit = rows.places != NULL || rows.start + (int64_t)rows.count <= view->length;
    for (size_t row = 0; rows.places != NULL && row < rows.count; row++) {
        fit &= rows.places[row] >= NULL_PLACE && rows.places[row] < view->length;
    }
    return fit;
}

static Status add_cells(const Cells *cells, Rows rows) {
    size_t wanted = 0;
    while (wanted < cells->type->column_count && !cells->column[wanted].is_wanted) {
        wanted++;
    }
    if (wanted == cells->type->column_count || rows.count == 0) {
        return ASSAY_OK;
    }
    if (!rows_fit(cells->view, rows)) {
        return arrow_refuse(cells->import->source, EINVAL, "an array is shorter than its parent");
    }
    const ArenaMark mark = arena_mark(&cells->import->scratch);
    switch (cells->type->kind) {
    case KIND_STRUCT:
        TRY(add_members(cells, rows));
        break;
    case KIND_RUNS:
        TRY(add_runs(cells, rows));
        break;
    case KIND_LIST:
        TRY(add_elements(cells, rows, cells->column[wanted].count));
        break;
    default:
        TRY(add_flat_cells(cells, rows));
    }
    arena_rewind(&cells->import->scratch, mark);
    return ASSAY_OK;
}

Status import_cells(Import *import, size_t field, const struct ArrowArrayView *view) {
    const Cells cells = {.import = import,
                         .context = import->source->context,
                         .type = &import->fields[field],
                         .view = view,
                         .column = import->columns + import->first_columns[field]};
    return add_cells(&cells, (Rows){.count = (size_t)view->length});
}
