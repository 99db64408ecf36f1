/* Recognising a confusion matrix as it is printed, and turning it into rows. */
#include "roles/predictions/matrix.h"

#include <math.h>
#include <string.h>

#include "base/ask.h"
#include "data/label.h"
#include "roles/predictions/sheet.h"

static MatrixRows side_of_words(Arena *arena, const char *text, size_t length) {
    const char *words = arena_copy_bytes(arena, text, length);
    const HeaderMeanings name = header_meanings(words != NULL ? words : "");
    if (name.strengths[MEANS_PREDICTED] != NAME_ABSENT) {
        return MATRIX_ROWS_PREDICTED;
    }
    return name.strengths[MEANS_ACTUAL] != NAME_ABSENT ? MATRIX_ROWS_ACTUAL : MATRIX_UNSTATED;
}

MatrixRows matrix_corner(Arena *arena, const char *corner) {
    const MatrixRows first = side_of_words(arena, corner, strcspn(corner, "\\/|_ "));
    return first != MATRIX_UNSTATED ? first : side_of_words(arena, corner, strlen(corner));
}

/* The class in `Predicted: yes`, `predicted.as.yes`, `true_0` or `yes (pred)`, or else the whole
 * name. */
static const char *class_in_name(Arena *arena, const char *name, MatrixRows *side) {
    static const char separators[] = "_:=.-( ";
    size_t length = strcspn(name, separators);
    const char *rest = name + length + strspn(name + length, "_:=. ");
    *side = *rest == '\0' ? MATRIX_UNSTATED : side_of_words(arena, name, length);
    if (*side != MATRIX_UNSTATED) {
        const bool has_as = text_starts_folded(rest, "as") && strspn(rest + 2, separators) > 0;
        return has_as ? rest + 3 : rest;
    }
    length = strlen(name);
    while (length > 0 && strchr(separators, name[length - 1]) == NULL) {
        length--;
    }
    const char *last = name + length;
    while (length > 0 && strchr(separators, name[length - 1]) != NULL) {
        length--;
    }
    const char *start = length > 0 ? arena_copy_bytes(arena, name, length) : NULL;
    *side = start == NULL ? MATRIX_UNSTATED : side_of_words(arena, last, strlen(last));
    return *side == MATRIX_UNSTATED ? name : start;
}

static bool is_margin(const char *name) {
    return name_strength(name, MEANS_SUMMARY) == NAME_STRONG || text_equal_folded(name, "all");
}

static size_t count_class_columns(const Table *table) {
    return table->column_count - 1 - is_margin(table->columns[table->column_count - 1].name);
}

static bool names_corner(const Table *table, const char *name) {
    return name != NULL && table_lookup(table, name) == table->columns;
}

static MatrixRows stated_rows(Arena *arena, const Table *table, const PredictionOptions *options) {
    if (names_corner(table, options->actual)) {
        return MATRIX_ROWS_ACTUAL;
    }
    if (options->predicted.count == 1 && names_corner(table, options->predicted.items[0])) {
        return MATRIX_ROWS_PREDICTED;
    }
    MatrixRows columns = MATRIX_UNSTATED;
    class_in_name(arena, table->columns[1].name, &columns);
    if (columns != MATRIX_UNSTATED) {
        return columns == MATRIX_ROWS_ACTUAL ? MATRIX_ROWS_PREDICTED : MATRIX_ROWS_ACTUAL;
    }
    return matrix_corner(arena, table->columns->name);
}

bool is_confusion_matrix(const Resolver *header, const PredictionOptions *options) {
    Arena *arena = header->context->arena;
    const Table *table = header->table;
    const size_t flags = (options->actual != NULL) + options->predicted.count;
    const bool flags_corner =
        names_corner(table, options->actual) ||
        (options->predicted.count == 1 && names_corner(table, options->predicted.items[0]));
    if (table->column_count < 3 || count_class_columns(table) < 2 || options->score.count > 0 ||
        flags != flags_corner) {
        return false;
    }
    const ColumnFacts *rows = resolver_facts(header, table->columns);
    bool is_matrix = facts_are_unique(rows) &&
                     (table->columns->is_row_index || stated_rows(arena, table, options) != 0);
    for (size_t index = 1; is_matrix && index <= count_class_columns(table); index++) {
        MatrixRows side = MATRIX_UNSTATED;
        const char *label = class_in_name(arena, table->columns[index].name, &side);
        size_t row = 0;
        while (row < rows->labels.count &&
               !labels_equal(class_in_name(arena, rows->labels.items[row], &side), label)) {
            row++;
        }
        const ColumnFacts *counts = resolver_facts(header, &table->columns[index]);
        is_matrix = row < rows->labels.count && counts->are_numbers && counts->least >= 0;
    }
    /* Passes by models 0, 1 and 2 on as many items are as square. */
    return is_matrix && rows->known <= 2 * table->column_count;
}

/* Whether a column of counts is headed by the class. */
static bool has_counts_of(const Resolver *header, const char *name) {
    Arena *arena = header->context->arena;
    const Table *table = header->table;
    MatrixRows side = MATRIX_UNSTATED;
    const char *label = class_in_name(arena, name, &side);
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (labels_equal(class_in_name(arena, at->name, &side), label)) {
            const ColumnFacts *counts = resolver_facts(header, at);
            return counts->are_whole && counts->least >= 0 && counts->greatest > 1;
        }
    }
    return false;
}

/* Its first cells go round the classes more than once, with or without a total. */
static bool cycles_through_classes(const Resolver *header, const Column *column) {
    const TextList *labels = &resolver_facts(header, column)->labels;
    const size_t period = labels->count;
    if (period < 2 || column->level_count < 2 * period) {
        return false;
    }
    const size_t class_count = period - is_margin(labels->items[period - 1]);
    bool does = class_count > 1;
    for (size_t row = period; does && row < column->level_count; row++) {
        does = text_equal(column->levels[row], column->levels[row - period]);
    }
    for (size_t index = 0; does && index < class_count; index++) {
        does = has_counts_of(header, labels->items[index]);
    }
    return does;
}

Status refuse_stacked_matrices(const Resolver *header) {
    enum { MAX_LEADING_COLUMNS = 4 };
    const Table *table = header->table;
    for (size_t index = 0; index < table->column_count && index < MAX_LEADING_COLUMNS; index++) {
        const Column *column = &table->columns[index];
        if (cycles_through_classes(header, column)) {
            return BAD_INPUT(header->context,
                             "%s holds several confusion matrices, one under another, which may be "
                             "of different models or rows; save the one to score in a file of its "
                             "own, with only its classes from '%s' and their counts",
                             table->source, column->name);
        }
    }
    return ASSAY_OK;
}

static Status ask_sides(Context *context, const Table *table) {
    Question question = question_start(context);
    OFFER(&question, "if its rows are the actual classes", {"actual", table->columns->name});
    OFFER(&question, "if they are the predicted ones", {"predicted", table->columns->name});
    return ASK(&question,
               "%s looks like a confusion matrix, but its corner does not say which way it runs",
               table->source);
}

static bool holds_fractions(const Table *table) {
    bool has_any = false;
    for (size_t index = 1; index <= count_class_columns(table); index++) {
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

Status unfold_confusion_matrix(Context *context, const PredictionOptions *options, Table *table) {
    Arena *arena = context->arena;
    const MatrixRows stated = stated_rows(arena, table, options);
    if (holds_fractions(table)) {
        return refuse_shares(context, table);
    }
    if (stated == MATRIX_UNSTATED) {
        return ask_sides(context, table);
    }
    Column first;
    TRY(column_as_labels(context, table->columns, table->row_count, &first));
    const size_t width = count_class_columns(table);
    const size_t cell_count = table->row_count * width;
    ClassSet classes = class_set_start(arena);
    int32_t *codes = NULL;
    double *counts = NULL;
    NEW(arena, codes, 2 * cell_count);
    NEW(arena, counts, cell_count);
    for (size_t cell = 0; cell < cell_count; cell++) {
        const size_t row = cell / width;
        const Column *column = &table->columns[1 + cell % width];
        const char *name = column_is_missing(&first, row) ? "" : first.levels[first.codes[row]];
        if (row + 1 == table->row_count && is_margin(name)) {
            break;
        }
        TRY(sheet_need_numbers(context, &(Sheet){.table = table, .row_count = table->row_count},
                               &column));
        const char *const names[2] = {name, column->name};
        for (size_t side = 0; side < 2; side++) {
            const char *label = class_in_name(arena, names[side], &(MatrixRows){MATRIX_UNSTATED});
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
