/* Checking a confusion matrix, and turning it into the rows that it counts. */
#include <math.h>
#include <string.h>

#include "base/ask.h"
#include "base/number.h"
#include "data/label.h"
#include "data/levels.h"
#include "formats/reader.h"
#include "roles/predictions/matrix/parts.h"
#include "roles/predictions/sheet.h"

/* A matrix is of one model, so `score` is offered in place of a command that needs several. */
static Status ask_sides(Context *context, const Table *table, bool needs_rivals) {
    const char *command = needs_rivals ? "score" : NULL;
    const char *rows = table->columns->name;
    Question question = question_start(context);
    OFFER_COMMAND(&question, "if its rows are the actual classes", command, {"actual", rows});
    OFFER_COMMAND(&question, "if they are the predicted ones", command, {"predicted", rows});
    return ASK(&question, "%s looks like a confusion matrix, but does not say which way it runs",
               table->source);
}

static bool holds_fractions(const Table *table) {
    bool has_any = false;
    for (size_t index = 1; index <= matrix_width(table); index++) {
        const Column *column = &table->columns[index];
        for (size_t row = 0; column->type == COLUMN_NUMERIC && row < table->row_count; row++) {
            has_any |= column->numbers[row] > floor(column->numbers[row]);
        }
    }
    return has_any;
}

static Status refuse_shares(Context *context, const Table *table) {
    Question question = question_start(context);
    OFFER(&question, "if instead its columns are models and its rows data sets",
          {"rows", "datasets"});
    return ASK(&question,
               "%s looks like a confusion matrix of shares, which do not tell how many rows each "
               "class has; save it with counts",
               table->source);
}

/* Gives a bare matrix a first column, with the classes of the others. Unnamed ones count from 0. */
static Status name_rows(const Resolver *header, Table *table) {
    Arena *arena = header->context->arena;
    const size_t count = table->column_count;
    Column *columns = NULL;
    const char **names = NULL;
    int32_t *codes = NULL;
    NEW(arena, columns, count + 1);
    NEW(arena, names, count);
    NEW(arena, codes, count);
    for (size_t index = 0; index < count; index++) {
        codes[index] = (int32_t)index;
        names[index] = matrix_is_unnamed(header, index) ? arena_format(arena, "%zu", index)
                                                        : table->columns[index].name;
        TRY(allocated(names[index]));
        columns[index + 1] = table->columns[index];
        columns[index + 1].name = names[index];
    }
    columns[0] = (Column){.name = BARE_ROWS,
                          .type = COLUMN_NOMINAL,
                          .codes = codes,
                          .levels = names,
                          .level_count = count};
    table->columns = columns;
    table->column_count++;
    return ASSAY_OK;
}

/* Moves the classes' names to the front. What else only describes the rows is dropped: an index,
 * words, and whatever comes before both the names and the counts. */
static Status lead_with_classes(const Resolver *header, Table *table) {
    Arena *arena = header->context->arena;
    const Column *classes = matrix_class_column(header);
    const TextList *labels = &resolver_facts(header, classes)->labels;
    if (classes == table->columns) {
        return ASSAY_OK;
    }
    bool are_counts_after = true;
    for (const Column *at = table->columns; at < classes; at++) {
        are_counts_after &= !matrix_has_row(arena, labels->items, labels->count, at);
    }
    Column *columns = NULL;
    NEW(arena, columns, table->column_count);
    size_t count = 0;
    columns[count++] = *classes;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const bool describes_rows =
            at->is_row_index || at->type != COLUMN_NUMERIC || (at < classes && are_counts_after);
        if (at != classes &&
            (!describes_rows || matrix_has_row(arena, labels->items, labels->count, at))) {
            columns[count++] = *at;
        }
    }
    table->columns = columns;
    table->column_count = count;
    return ASSAY_OK;
}

/* How far the known counts in a cell's row, or else its column, fall short of the total there. NaN
 * if the matrix has neither total. */
static double shortfall(const Table *table, size_t height, size_t row, const Column *column) {
    const Column *totals = &table->columns[table->column_count - 1];
    const bool is_by_row = matrix_is_margin(totals->name) && totals->type == COLUMN_NUMERIC &&
                           !column_is_missing(totals, row);
    if (!is_by_row && height == table->row_count) {
        return NAN;
    }
    double rest = is_by_row ? totals->numbers[row] : column->numbers[height];
    for (size_t index = 0; index < (is_by_row ? matrix_width(table) : height); index++) {
        const double count =
            is_by_row ? table->columns[1 + index].numbers[row] : column->numbers[index];
        rest -= isnan(count) ? 0 : count;
    }
    return rest;
}

/* A pivot table writes no 0, but leaves several cells off its diagonal blank. */
static bool writes_zeros_as_blanks(Arena *arena, const Table *table, const char *const *rows,
                                   size_t height) {
    size_t blanks = 0;
    for (size_t index = 1; index <= matrix_width(table); index++) {
        const Column *column = &table->columns[index];
        for (size_t row = 0; row < height; row++) {
            const bool is_blank = column_is_missing(column, row);
            if (is_blank ? matrix_has_row(arena, &rows[row], 1, column)
                         : column->numbers[row] == 0) {
                return false;
            }
            blanks += is_blank;
        }
    }
    return blanks > 1;
}

/* A missing count is 0 only if a total or the layout shows it. The first `height` rows are classes.
 */
static Status refuse_missing_counts(Context *context, const Table *table, const char *const *rows,
                                    size_t height) {
    const bool is_pivot = writes_zeros_as_blanks(context->arena, table, rows, height);
    for (size_t index = 1; index <= matrix_width(table); index++) {
        const Column *column = &table->columns[index];
        for (size_t row = 0; row < height; row++) {
            const double rest =
                column_is_missing(column, row) ? shortfall(table, height, row, column) : 0;
            if (isnan(rest) ? !is_pivot : rest != 0) {
                return BAD_INPUT(context,
                                 "%s, column '%s': a count of the confusion matrix is missing, and "
                                 "no total shows it to be 0; fill it in",
                                 table_place(context->arena, table, row), column->name);
            }
        }
    }
    return ASSAY_OK;
}

/* A column that no row matches may be a misspelt class, or no class, as `support` is. */
static Status refuse_stray_columns(Context *context, const Table *table, const Column *rows) {
    Buffer strays = {.arena = context->arena};
    size_t matched = 0;
    for (size_t index = 1; index <= matrix_width(table); index++) {
        const Column *column = &table->columns[index];
        if (matrix_has_row(context->arena, rows->levels, rows->level_count, column)) {
            matched++;
        } else {
            buffer_format(&strays, strays.length > 0 ? ",%s" : "%s", column->name);
        }
    }
    if (strays.length == 0) {
        return ASSAY_OK;
    }
    Question question = question_start(context);
    if (matched > 1 &&
        matched + matrix_is_margin(rows->levels[rows->level_count - 1]) >= rows->level_count) {
        OFFER(&question, "if it is no class", {"ignore", buffer_text(&strays)});
    }
    return ASK(&question,
               "%s looks like a confusion matrix, but has no row for '%.200s'; spell each class "
               "alike in its row and its column, and give a row of zeros to one that has none",
               table->source, buffer_text(&strays));
}

Status unfold_confusion_matrix(Context *context, const PredictionOptions *options, Table *table) {
    Arena *arena = context->arena;
    Resolver resolver;
    TRY(resolver_open(context, table, &resolver));
    TRY(lead_with_classes(&resolver, table));
    TRY(resolver_open(context, table, &resolver));
    const MatrixRows stated = matrix_stated_rows(&resolver, options);
    TRY(matrix_is_bare(&resolver) ? name_rows(&resolver, table) : ASSAY_OK);
    Column first;
    TRY(column_as_labels(context, table->columns, table->row_count, &first));
    TRY(refuse_stray_columns(context, table, &first));
    if (holds_fractions(table)) {
        return refuse_shares(context, table);
    }
    const size_t width = matrix_width(table);
    const char **rows = NULL;
    NEW(arena, rows, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        rows[row] = nominal_text(&first, row);
    }
    for (const Column *at = table->columns + 1; at <= table->columns + width; at++) {
        const Column *column = at;
        TRY(sheet_need_numbers(context, &(Sheet){.table = table, .row_count = table->row_count},
                               &column));
        table->columns[at - table->columns] = *column;
    }
    const size_t height = table->row_count - matrix_is_margin(rows[table->row_count - 1]);
    TRY(refuse_missing_counts(context, table, rows, height));
    if (stated == MATRIX_UNSTATED) {
        return ask_sides(context, table, options->needs_rivals);
    }
    const size_t cell_count = height * width;
    ClassSet classes = class_set_start(arena);
    int32_t *codes = NULL;
    double *counts = NULL;
    NEW(arena, codes, 2 * cell_count);
    NEW(arena, counts, cell_count);
    for (size_t cell = 0; cell < cell_count; cell++) {
        const size_t row = cell / width;
        const Column *column = &table->columns[1 + cell % width];
        const char *const names[2] = {rows[row], column->name};
        for (size_t side = 0; side < 2; side++) {
            const char *label =
                matrix_class_in_name(arena, names[side], &(MatrixRows){MATRIX_UNSTATED});
            TRY(class_set_add(&classes, label));
            codes[side * cell_count + cell] = class_set_find(&classes, label);
        }
        counts[cell] = column_is_missing(column, row) ? 0 : column->numbers[row];
    }
    Column *columns = NULL;
    NEW(arena, columns, 2);
    for (size_t side = 0; side < 2; side++) {
        columns[side] =
            (Column){.name = (side == 0) == (stated == MATRIX_ROWS_ACTUAL) ? "actual" : "predicted",
                     .type = COLUMN_NOMINAL,
                     .declared = true, /* classes, however many numbers name them */
                     .codes = codes + side * cell_count,
                     .levels = classes.names.items,
                     .level_count = classes.names.count};
    }
    *table = (Table){.name = table->name,
                     .source = table->source,
                     .format = stated == MATRIX_ROWS_ACTUAL
                                   ? "a confusion matrix whose rows are actual"
                                   : "a confusion matrix whose rows are predicted",
                     .row_count = cell_count,
                     .column_count = 2,
                     .columns = columns};
    return repeat_counted_rows(context, &(Column){.name = "count", .numbers = counts}, table);
}
