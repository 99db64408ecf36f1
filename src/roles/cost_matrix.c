/* Reading a cost matrix and binding it to a target's classes. */
#include "roles/cost_matrix.h"
#include "formats/read.h"
#include "roles/predictions/class_set.h"
#include "roles/predictions/matrix.h"
#include <math.h>

/* Numerals that name classes would pass for a row of costs, so the header is never guessed. */
static const ReadOptions matrix_reading = {.header = HEADER_YES, .skip = -1};

static Status choose_uses(Context *context, void *state, const Table *header, ColumnUse *uses) {
    (void)context;
    (void)state;
    for (size_t index = 0; index < header->column_count; index++) {
        uses[index] = index == 0 ? USE_NAMES : USE_NUMBERS;
    }
    return ASSAY_OK;
}

/* For each class, its place among `names`. Names of other classes are passed over. */
static Status bind_names(Context *context, const Table *table, const char *side,
                         const TextList *names, ClassSet *classes, size_t **places) {
    size_t *counts = NULL;
    NEW(context->arena, counts, classes->names.count);
    NEW(context->arena, *places, classes->names.count);
    for (size_t place = 0; place < names->count; place++) {
        const int32_t label = class_set_find(classes, names->items[place]);
        if (label != MISSING_CODE) {
            (*places)[label] = place;
            counts[label]++;
        }
    }
    for (size_t label = 0; label < classes->names.count; label++) {
        if (counts[label] != 1) {
            return BAD_INPUT(context,
                             "%s has %s %s for class '%s'; a cost matrix names each predicted "
                             "class once in its header, and each actual class once in its first "
                             "column",
                             table->source, counts[label] == 0 ? "no" : "more than one", side,
                             classes->names.items[label]);
        }
    }
    return ASSAY_OK;
}

static Status bind_classes(Context *context, const Table *table, const Target *target,
                           size_t **rows, size_t **columns) {
    Arena *arena = context->arena;
    ClassSet classes = class_set_start(arena);
    for (size_t label = 0; label < target->class_count; label++) {
        TRY(class_set_add(&classes, target->class_names[label]));
    }
    if (classes.names.count < target->class_count) {
        return BAD_INPUT(context, "%s: some classes differ only in case or spelling; rename them",
                         table->source);
    }
    Column first;
    TextList row_names = {0};
    TextList column_names = {0};
    TRY(column_as_labels(context, table->columns, table->row_count, &first));
    for (size_t row = 0; row < table->row_count; row++) {
        const int32_t code = first.codes[row];
        TRY(text_list_add(arena, &row_names, code == MISSING_CODE ? "" : first.levels[code]));
    }
    for (size_t index = 1; index < table->column_count; index++) {
        TRY(text_list_add(arena, &column_names, table->columns[index].name));
    }
    TRY(bind_names(context, table, "column", &column_names, &classes, columns));
    return bind_names(context, table, "row", &row_names, &classes, rows);
}

Status read_cost_matrix(Context *context, const char *path, Target *target) {
    if (path == NULL) {
        return ASSAY_OK;
    }
    if (target->kind != TARGET_CLASSES) {
        return BAD_INPUT(context, "⟦--cost-matrix⟧ needs classes, but the actual values were read "
                                  "as quantities; drop it, or give ⟦--problem classification⟧");
    }
    const ColumnChooser chooser = {.choose = choose_uses};
    Table table;
    size_t *rows = NULL;
    size_t *columns = NULL;
    TRY(read_table(context, (Input){.path = path}, &matrix_reading, &chooser, &table));
    TRY(bind_classes(context, &table, target, &rows, &columns));

    const size_t count = target->class_count;
    const bool is_turned =
        matrix_corner(context->arena, table.columns->name) == MATRIX_ROWS_PREDICTED;
    double *costs = NULL;
    NEW(context->arena, costs, count * count);
    for (size_t cell = 0; cell < count * count; cell++) {
        const size_t row = rows[is_turned ? cell % count : cell / count];
        const Column *column = &table.columns[columns[is_turned ? cell / count : cell % count] + 1];
        costs[cell] = column->type == COLUMN_NUMERIC ? column->numbers[row] : NAN;
        if (!isfinite(costs[cell])) {
            return BAD_INPUT(context, "%s, column '%s': expected a cost; write 0 for none",
                             table_place(context->arena, &table, row), column->name);
        }
    }
    target->costs = costs;
    add_reading(context, "%s: costs for %zu classes; %s", table.source, count,
                is_turned ? "rows are predicted, columns actual"
                          : "rows are actual, columns predicted");
    return ASSAY_OK;
}
