/* Recognising a confusion matrix as it is printed, and turning it into rows. */
#include "roles/predictions/matrix.h"

#include <math.h>
#include <string.h>

#include "base/ask.h"
#include "base/number.h"
#include "data/array.h"
#include "data/label.h"
#include "data/levels.h"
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

/* A quick way to rule out a caller's many columns of probabilities. */
static bool starts_with_fraction(const Column *column) {
    double first = 0;
    if (column->array != NULL && column->level_count > 0) {
        array_numbers(column->array, 0, 1, &first);
    }
    return first > floor(first);
}

/* Whether a column of counts is headed by the class. */
static bool has_counts_of(const Resolver *header, const char *name) {
    Arena *arena = header->context->arena;
    const Table *table = header->table;
    MatrixRows side = MATRIX_UNSTATED;
    const char *label = class_in_name(arena, name, &side);
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (!starts_with_fraction(at) &&
            labels_equal(class_in_name(arena, at->name, &side), label)) {
            const ColumnFacts *counts = resolver_facts(header, at);
            return counts->are_whole && counts->least >= 0 && counts->greatest > 1;
        }
    }
    return false;
}

/* Whether its cells, each once, head columns of counts. Numbers may be a class's own counts, so
 * they need a header that names a side. Models or data sets set against each other are no classes.
 */
static bool lists_classes(const Resolver *header, const Column *column) {
    Arena *arena = header->context->arena;
    const Table *table = header->table;
    const ColumnFacts *facts = resolver_facts(header, column);
    const HeaderMeanings *name = &resolved(header, column)->meanings;
    const TextList *firsts = &resolver_facts(header, table->columns)->labels;
    if (!facts_are_unique(facts) || facts->known > table->column_count ||
        name->is_whole[MEANS_MODEL] || name->is_whole[MEANS_DATASET] ||
        (facts->are_numbers &&
         (matrix_corner(arena, column->name) == MATRIX_UNSTATED ||
          has_row(arena, firsts->items, firsts->count, column) ||
          has_row(arena, facts->labels.items, facts->labels.count, column)))) {
        return false;
    }
    size_t counted = 0;
    for (size_t index = 0; index < facts->labels.count; index++) {
        counted += has_counts_of(header, facts->labels.items[index]);
    }
    return counted > 1 && 2 * counted > facts->labels.count;
}

/* The column that names the rows' classes: the first, unless another plainly does. */
static const Column *class_column(const Resolver *header) {
    const Table *table = header->table;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const uint8_t *strengths = resolved(header, at)->meanings.strengths;
        const bool names_side =
            strengths[MEANS_ACTUAL] != NAME_ABSENT || strengths[MEANS_PREDICTED] != NAME_ABSENT;
        if ((names_side || !starts_with_fraction(at)) && lists_classes(header, at)) {
            return at;
        }
    }
    return table->columns;
}

static bool names_corner(const Resolver *header, const char *name) {
    return name != NULL &&
           (is_bare(header) ? text_equal(name, BARE_ROWS)
                            : table_lookup(header->table, name) == class_column(header));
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
    if (lists_classes(header, class_column(header))) {
        return true;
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
    uses[class_column(&resolver) - header->columns] = is_bare(&resolver) ? USE_NUMBERS : USE_NAMES;
    return ASSAY_OK;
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

/* Moves the classes' names to the front. What else only describes the rows is dropped: an index,
 * words, and whatever comes before both the names and the counts. */
static Status lead_with_classes(const Resolver *header, Table *table) {
    Arena *arena = header->context->arena;
    const Column *classes = class_column(header);
    const TextList *labels = &resolver_facts(header, classes)->labels;
    if (classes == table->columns) {
        return ASSAY_OK;
    }
    bool are_counts_after = true;
    for (const Column *at = table->columns; at < classes; at++) {
        are_counts_after &= !has_row(arena, labels->items, labels->count, at);
    }
    Column *columns = NULL;
    NEW(arena, columns, table->column_count);
    size_t count = 0;
    columns[count++] = *classes;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const bool describes_rows =
            at->is_row_index || at->type != COLUMN_NUMERIC || (at < classes && are_counts_after);
        if (at != classes &&
            (!describes_rows || has_row(arena, labels->items, labels->count, at))) {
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
    const bool is_by_row = is_margin(totals->name) && totals->type == COLUMN_NUMERIC &&
                           !column_is_missing(totals, row);
    if (!is_by_row && height == table->row_count) {
        return NAN;
    }
    double rest = is_by_row ? totals->numbers[row] : column->numbers[height];
    for (size_t index = 0; index < (is_by_row ? count_class_columns(table) : height); index++) {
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
    for (size_t index = 1; index <= count_class_columns(table); index++) {
        const Column *column = &table->columns[index];
        for (size_t row = 0; row < height; row++) {
            const bool is_blank = column_is_missing(column, row);
            if (is_blank ? has_row(arena, &rows[row], 1, column) : column->numbers[row] == 0) {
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
    for (size_t index = 1; index <= count_class_columns(table); index++) {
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
    TRY(lead_with_classes(&resolver, table));
    TRY(resolver_open(context, table, &resolver));
    const MatrixRows stated = stated_rows(&resolver, options);
    TRY(is_bare(&resolver) ? name_rows(&resolver, table) : ASSAY_OK);
    Column first;
    TRY(column_as_labels(context, table->columns, table->row_count, &first));
    TRY(refuse_stray_columns(context, table, &first));
    if (holds_fractions(table)) {
        return refuse_shares(context, table);
    }
    const size_t width = count_class_columns(table);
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
    const size_t height = table->row_count - is_margin(rows[table->row_count - 1]);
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
