/* The rows and columns of a table of scores that only sum up the others. */
#include "roles/scores/summaries.h"

#include "base/ask.h"
#include <math.h>
#include <string.h>

enum { MAX_DECIMALS = 9, DECIMAL_BASE = 10, MATCHES_PER_MISPRINT = 4 };

typedef enum SummaryKind { NO_SUMMARY, OF_CENTRE, OF_MAXIMUM, OF_MINIMUM, OF_OTHER } SummaryKind;

static SummaryKind summary_kind(const char *name) {
    const HeaderMeanings meanings = header_meanings(name);
    if (!meanings.is_whole[MEANS_SUMMARY]) {
        return meanings.is_whole[MEANS_CONTRAST] ? OF_OTHER : NO_SUMMARY;
    }
    if (meanings.strengths[MEANS_SPREAD] != NAME_ABSENT ||
        meanings.strengths[MEANS_RANK] != NAME_ABSENT || text_starts_folded(name, "median")) {
        return OF_OTHER;
    }
    if (text_starts_folded(name, "max")) {
        return OF_MAXIMUM;
    }
    return text_starts_folded(name, "min") ? OF_MINIMUM : OF_CENTRE;
}

/* The cells across one place of a supposed summary. */
typedef struct Line {
    double sum, count, least, greatest;
    double unit; /* of the finest last decimal place */
} Line;

static const Line empty_line = {.least = INFINITY, .greatest = -INFINITY, .unit = 1};

static double last_place(double value) {
    static const double slack = 1e-6;
    double power = 1;
    for (int place = 0; place < MAX_DECIMALS && fabs(value * power - round(value * power)) > slack;
         place++) {
        power *= DECIMAL_BASE;
    }
    return 1 / power;
}

static void line_add(Line *line, double value) {
    if (!isnan(value)) {
        *line = (Line){line->sum + value, line->count + 1, fmin(line->least, value),
                       fmax(line->greatest, value), fmin(line->unit, last_place(value))};
    }
}

typedef struct Tally {
    size_t matches;
    size_t misses;
} Tally;

/* A mean over tasks may be weighted, so unless `is_strict` it need only lie among them. */
static void tally_add(Tally *tally, SummaryKind kind, const Line *line, double value,
                      bool is_strict) {
    if (isnan(value) || line->count == 0) {
        return;
    }
    const double unit = fmin(line->unit, last_place(value));
    const double slack = (unit == 1 ? 1 : fmin(last_place(value), DECIMAL_BASE * unit) + unit) / 2;
    bool matches = fabs(value - (kind == OF_MAXIMUM ? line->greatest : line->least)) < slack;
    if (kind == OF_CENTRE) {
        matches = fabs(value - line->sum / line->count) <= slack ||
                  fabs(value - line->sum) <= slack * sqrt(line->count) ||
                  (!is_strict && value > line->least && value < line->greatest);
    }
    ++*(matches || kind == OF_OTHER ? &tally->matches : &tally->misses);
}

static bool is_borne_out(Tally tally) {
    return tally.matches >= MATCHES_PER_MISPRINT * tally.misses;
}

/* The numbers of a table, less the columns that have other roles. */
static Status list_numbers(Arena *arena, const Table *table, const ScoreColumns *columns,
                           ColumnList *list) {
    *list = (ColumnList){0};
    NEW(arena, list->items, table->column_count);
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (at->type == COLUMN_NUMERIC && !at->is_row_index && !is_key_column(columns, at)) {
            list->items[list->count++] = at;
        }
    }
    return ASSAY_OK;
}

static bool row_sums_up(const ColumnList *numbers, size_t real_rows, size_t row, SummaryKind kind,
                        bool is_strict) {
    Tally tally = {0};
    for (size_t index = 0; index < numbers->count; index++) {
        Line line = empty_line;
        for (size_t above = 0; above < real_rows; above++) {
            line_add(&line, numbers->items[index]->numbers[above]);
        }
        tally_add(&tally, kind, &line, numbers->items[index]->numbers[row], is_strict);
    }
    return is_borne_out(tally);
}

/* As "Average over 38 data sets" does. */
static bool opens_as_mean(const char *name) {
    return text_starts_folded(name, "average") || text_starts_folded(name, "avg") ||
           text_starts_folded(name, "mean") || text_starts_folded(name, "overall");
}

static bool column_sums_up(const ColumnList *real, size_t row_count, const Column *column,
                           bool is_strict) {
    SummaryKind kind = summary_kind(column->name);
    /* Such a header may be a task's too, so among tasks only its exact values make it a summary. */
    if (kind == NO_SUMMARY && !is_strict && real->count > 2 && opens_as_mean(column->name) &&
        header_meanings(column->name).measure == NULL) {
        kind = OF_CENTRE;
        is_strict = true;
    }
    if (kind == NO_SUMMARY || real->count == 0) {
        return false;
    }
    Tally tally = {0};
    for (size_t row = 0; row < row_count && row < MAX_JUDGED_ROWS; row++) {
        Line line = empty_line;
        for (size_t index = 0; index < real->count; index++) {
            line_add(&line, real->items[index] != column ? real->items[index]->numbers[row] : NAN);
        }
        tally_add(&tally, kind, &line, column->numbers[row], is_strict);
    }
    return is_borne_out(tally);
}

static Status list_real(Arena *arena, const ColumnList *all, ColumnList *real) {
    *real = (ColumnList){0};
    NEW(arena, real->items, all->count);
    for (size_t index = 0; index < all->count; index++) {
        const HeaderMeanings name = header_meanings(all->items[index]->name);
        if (!name.is_whole[MEANS_SUMMARY] && !name.is_whole[MEANS_CONTRAST] &&
            name.strengths[MEANS_COUNT] != NAME_STRONG) {
            real->items[real->count++] = all->items[index];
        }
    }
    return ASSAY_OK;
}

/* The rows up to where the last name that is no summary's first comes. `*first_rows` is by level,
 * and counts from 1. */
static Status count_real_rows(Arena *arena, const Table *table, const Column *names,
                              size_t **first_rows, size_t *count) {
    NEW(arena, *first_rows, names->level_count);
    for (size_t row = table->row_count; row-- > 0;) {
        if (names->codes[row] != MISSING_CODE) {
            (*first_rows)[names->codes[row]] = row + 1;
        }
    }
    for (*count = table->row_count; *count > 0; --*count) {
        const int32_t code = names->codes[*count - 1];
        if (code != MISSING_CODE && (*first_rows)[code] == *count &&
            summary_kind(names->levels[code]) == NO_SUMMARY) {
            break;
        }
    }
    return ASSAY_OK;
}

static bool is_pass_fail(const ColumnList *numbers, size_t row_count) {
    for (size_t index = 0; index < numbers->count; index++) {
        for (size_t row = 0; row < row_count; row++) {
            if (fabs(numbers->items[index]->numbers[row] *
                     (numbers->items[index]->numbers[row] - 1)) > 0) {
                return false;
            }
        }
    }
    return true;
}

static Status mark_rows(Context *context, const Table *table, const ScoreColumns *columns,
                        const Column *names, bool *left_out) {
    size_t *first_rows;
    size_t real_rows;
    ColumnList numbers;
    TRY(count_real_rows(context->arena, table, names, &first_rows, &real_rows));
    TRY(list_numbers(context->arena, table, columns, &numbers));
    ColumnList real;
    TRY(list_real(context->arena, &numbers, &real));
    /* Where a name has a row for each model, what its summary is of cannot be told. */
    const bool is_checked = names->level_count == table->row_count;
    int are_passes = -1;
    for (size_t row = real_rows; real_rows > 0 && row < table->row_count; row++) {
        const int32_t code = names->codes[row];
        if (code == MISSING_CODE || first_rows[code] <= real_rows) {
            continue;
        }
        are_passes = are_passes < 0 ? is_pass_fail(&numbers, table->row_count) : are_passes;
        if (are_passes ||
            (is_checked && !row_sums_up(&real, real_rows, row, summary_kind(names->levels[code]),
                                        names == columns->model))) {
            continue;
        }
        if (first_rows[code] == row + 1 && !left_out[row]) {
            add_note(context, NOTE_SUMMARY,
                     "%s: '%s' looks like a summary of other rows, so it was left out. Rename it "
                     "if it is not.",
                     table_place(context->arena, table, row), names->levels[code]);
        }
        left_out[row] = true;
    }
    return ASSAY_OK;
}

Status mark_summary_rows(Context *context, const Table *table, const ScoreColumns *columns,
                         bool *left_out) {
    /* In a long table a model may be called "max", but then its row names a task. */
    const Column *task = columns->item != NULL ? columns->item : columns->dataset;
    const bool may_be_summary =
        !has_tasks(columns) || (task != NULL && column_is_missing(task, table->row_count - 1));
    const Column *const keys[] = {may_be_summary ? columns->model : NULL, columns->dataset,
                                  columns->item, columns->repeat, columns->fold};
    for (size_t index = 0; index < COUNT_OF(keys); index++) {
        if (keys[index] != NULL && keys[index]->type == COLUMN_NOMINAL) {
            TRY(mark_rows(context, table, columns, keys[index], left_out));
        }
    }
    return ASSAY_OK;
}

Status drop_summary_series(Context *context, bool are_models, Frame *frame) {
    ColumnList *series = &frame->series;
    ColumnList real;
    TRY(list_real(context->arena, series, &real));
    size_t real_rows = frame->table->row_count;
    while (real_rows > 0 && frame->left_out[real_rows - 1]) {
        real_rows--;
    }
    size_t kept = 0;
    for (size_t index = 0; index < series->count; index++) {
        const Column *column = series->items[index];
        const bool may_be_model = are_models &&
                                  (real.count < 2 || summary_kind(column->name) == OF_OTHER) &&
                                  real.count > 0 && column < real.items[real.count - 1];
        const bool is_measure =
            !are_models && header_meanings(column->name).is_whole[MEANS_CONTRAST];
        if (!may_be_model && !is_measure && column_sums_up(&real, real_rows, column, are_models)) {
            add_note(context, NOTE_SUMMARY,
                     "%s: column '%s' looks like a summary of other columns, so it was left out. "
                     "Rename it if it is not.",
                     frame->table->source, column->name);
        } else {
            series->items[kept++] = column;
        }
    }
    series->count = kept;
    return ASSAY_OK;
}

Status lies_on_its_side(Context *context, const Table *table, const ScoreColumns *columns,
                        const Column *names, bool *is_on_side) {
    size_t *first_rows;
    size_t real_rows;
    ColumnList numbers;
    ColumnList real;
    TRY(count_real_rows(context->arena, table, names, &first_rows, &real_rows));
    TRY(list_numbers(context->arena, table, columns, &numbers));
    TRY(list_real(context->arena, &numbers, &real));
    bool in_rows[OF_OTHER + 1] = {0};
    bool in_columns[OF_OTHER + 1] = {0};
    for (size_t row = real_rows; real_rows > 1 && row < table->row_count; row++) {
        const SummaryKind kind = column_is_missing(names, row)
                                     ? NO_SUMMARY
                                     : summary_kind(names->levels[names->codes[row]]);
        in_rows[kind] |= row_sums_up(&real, real_rows, row, kind, true);
    }
    for (size_t index = 0; real.count > 1 && index < numbers.count; index++) {
        const SummaryKind kind = summary_kind(numbers.items[index]->name);
        in_columns[kind] |=
            kind != NO_SUMMARY && column_sums_up(&real, real_rows, numbers.items[index], true);
    }
    const bool has_best_row = in_rows[OF_MAXIMUM] || in_rows[OF_MINIMUM];
    const HeaderMeanings corner = header_meanings(names->name);
    const bool names_tasks = corner.strengths[MEANS_DATASET] + corner.strengths[MEANS_ITEM] > 0;
    const bool is_broad = real.count > real_rows;
    const int signs = has_best_row + in_columns[OF_CENTRE];
    *is_on_side = signs > 0 && !in_rows[OF_CENTRE] && !in_columns[OF_MAXIMUM] &&
                  !in_columns[OF_MINIMUM] && !is_pass_fail(&numbers, table->row_count) &&
                  (signs == 2 || !names_tasks || (has_best_row && is_broad));
    if (!*is_on_side || signs == 2 || is_broad) {
        return ASSAY_OK;
    }
    Question question = question_start(context);
    OFFER(&question, "if each row is a model", {"rows", "models"});
    OFFER(&question, "if each column is", {"rows", "datasets"});
    return ASK(&question, "%s: its summary suggests that the rows named in '%s' are models",
               table->source, names->name);
}
