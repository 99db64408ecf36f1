/* Recognising a confusion matrix as it is printed, and turning it into rows. */
#include "roles/predictions/matrix.h"

#include <math.h>
#include <string.h>

#include "base/ask.h"
#include "base/number.h"
#include "data/label.h"
#include "formats/reader.h"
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

/* The word for --actual or --predicted where a matrix has no column of classes to name. */
static const char BARE_ROWS[] = "rows";

/* As a file without a header has them. */
static bool is_unnamed(const Resolver *header, size_t index) {
    return text_equal(header->table->columns[index].name,
                      phrase(header->context->arena, "column%zu", index + 1));
}

/* A square of counts whose rows have no names, as NumPy saves it. Its columns are unnamed or
 * numbered, or else the file's name vouches for it. */
static bool is_bare(const Resolver *header) {
    const Table *table = header->table;
    const size_t width = table->column_count;
    const size_t height =
        resolver_has_rows(header) ? table->row_count : table->columns->level_count;
    const bool is_vouched = table->name != NULL && strcasestr(table->name, "confus") != NULL;
    bool is_so = width > 1 && !table->columns->is_row_index &&
                 matrix_corner(header->context->arena, table->columns->name) == MATRIX_UNSTATED &&
                 (height == width || (is_vouched && !resolver_has_rows(header) && height < width &&
                                      height == glimpsed_rows(width)));
    double greatest = 0;
    for (size_t index = 0; is_so && index < width; index++) {
        const Column *column = &table->columns[index];
        is_so = (is_vouched || is_unnamed(header, index) ||
                 text_equal(column->name, number_exact((double)index).text)) &&
                resolver_facts(header, column)->are_whole &&
                resolver_facts(header, column)->least >= 0;
        greatest = is_so ? fmax(greatest, resolver_facts(header, column)->greatest) : 0;
    }
    return greatest > 1;
}

static size_t count_class_columns(const Table *table) {
    return table->column_count - 1 - is_margin(table->columns[table->column_count - 1].name);
}

static bool names_corner(const Resolver *header, const char *name) {
    return name != NULL &&
           (is_bare(header) ? text_equal(name, BARE_ROWS)
                            : table_lookup(header->table, name) == header->table->columns);
}

static MatrixRows flagged_rows(const Resolver *header, const PredictionOptions *options) {
    if (names_corner(header, options->actual)) {
        return MATRIX_ROWS_ACTUAL;
    }
    return options->predicted.count == 1 && names_corner(header, options->predicted.items[0])
               ? MATRIX_ROWS_PREDICTED
               : MATRIX_UNSTATED;
}

static MatrixRows stated_rows(const Resolver *header, const PredictionOptions *options) {
    Arena *arena = header->context->arena;
    const MatrixRows flagged = flagged_rows(header, options);
    if (flagged != MATRIX_UNSTATED) {
        return flagged;
    }
    MatrixRows columns = MATRIX_UNSTATED;
    class_in_name(arena, header->table->columns[1].name, &columns);
    if (columns != MATRIX_UNSTATED) {
        return columns == MATRIX_ROWS_ACTUAL ? MATRIX_ROWS_PREDICTED : MATRIX_ROWS_ACTUAL;
    }
    return matrix_corner(arena, header->table->columns->name);
}

/* Whether one of the rows is of the column's class. */
static bool has_row(Arena *arena, const char *const *rows, size_t row_count, const Column *column) {
    const ArenaMark mark = arena_mark(arena);
    MatrixRows side = MATRIX_UNSTATED;
    const char *label = class_in_name(arena, column->name, &side);
    size_t row = 0;
    while (row < row_count && !labels_equal(class_in_name(arena, rows[row], &side), label)) {
        row++;
    }
    arena_rewind(arena, mark);
    return row < row_count;
}

bool is_confusion_matrix(const Resolver *header, const PredictionOptions *options) {
    Arena *arena = header->context->arena;
    const Table *table = header->table;
    const size_t flags = (options->actual != NULL) + options->predicted.count;
    if (options->score.count > 0 || flags != (flagged_rows(header, options) != MATRIX_UNSTATED)) {
        return false;
    }
    if (is_bare(header)) {
        return true;
    }
    if (table->column_count < 3 || count_class_columns(table) < 2) {
        return false;
    }
    const ColumnFacts *rows = resolver_facts(header, table->columns);
    const bool is_stated = stated_rows(header, options) != MATRIX_UNSTATED;
    /* Passes by models 0, 1 and 2 on as many items are as square. */
    if (!facts_are_unique(rows) || !(table->columns->is_row_index || is_stated) ||
        rows->known > 2 * table->column_count) {
        return false;
    }
    const size_t width = count_class_columns(table);
    size_t matched = 0;
    size_t counted = 0;
    bool are_shares = true;
    for (const Column *at = table->columns + 1; at <= table->columns + width; at++) {
        if (has_row(arena, rows->labels.items, rows->labels.count, at)) {
            const ColumnFacts *counts = resolver_facts(header, at);
            matched++;
            counted += counts->are_whole && counts->least >= 0 && counts->greatest > 1;
            are_shares &= counts->are_numbers && counts->least >= 0;
        }
    }
    /* A flawed matrix is still no table of scores, and a large one shows only its first rows. */
    const size_t shown = rows->known < width ? rows->known : width;
    return (matched == width && are_shares) || (counted > 0 && 2 * counted + is_stated > shown);
}

Status matrix_choose_uses(Context *context, const Table *header, ColumnUse *uses) {
    Resolver resolver;
    TRY(resolver_open(context, header, &resolver));
    uses[0] = is_bare(&resolver) ? USE_NUMBERS : USE_NAMES;
    return ASSAY_OK;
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
        names[index] = is_unnamed(header, index) ? arena_format(arena, "%zu", index)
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

/* A column that no row matches may be a misspelt class, or no class, as `support` is. */
static Status refuse_stray_columns(Context *context, const Table *table, const Column *rows) {
    Buffer strays = {.arena = context->arena};
    size_t matched = 0;
    for (size_t index = 1; index <= count_class_columns(table); index++) {
        const Column *column = &table->columns[index];
        if (has_row(context->arena, rows->levels, rows->level_count, column)) {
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
        matched + is_margin(rows->levels[rows->level_count - 1]) >= rows->level_count) {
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
    const MatrixRows stated = stated_rows(&resolver, options);
    TRY(is_bare(&resolver) ? name_rows(&resolver, table) : ASSAY_OK);
    Column first;
    TRY(column_as_labels(context, table->columns, table->row_count, &first));
    TRY(refuse_stray_columns(context, table, &first));
    if (holds_fractions(table)) {
        return refuse_shares(context, table);
    }
    if (stated == MATRIX_UNSTATED) {
        return ask_sides(context, table, options->needs_rivals);
    }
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
