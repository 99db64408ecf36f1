/* Checking the target, times and weights row by row, while each row's line is still known. */
#include "base/date.h"
#include "base/number.h"
#include "base/shell_word.h"
#include "data/levels.h"
#include "data/sparse.h"
#include "formats/cell.h"
#include "formats/missing_labels.h"
#include "roles/dataset/draft.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef bool (*LevelParser)(const char *text, size_t length, double *value);

/* `complaint` follows the first value that does not parse. */
static Status parse_levels(Context *context, const Table *table, LevelParser parse,
                           const char *complaint, Column *column) {
    double *values = NULL;
    NEW(context->arena, values, column->level_count);
    for (size_t level = 0; level < column->level_count; level++) {
        if (!parse(column->levels[level], strlen(column->levels[level]), &values[level])) {
            values[level] = NAN;
        }
    }
    for (size_t row = 0; row < table->row_count; row++) {
        const int32_t code = column->codes[row];
        if (code != MISSING_CODE && isnan(values[code])) {
            return BAD_INPUT(context, "%s, column '%s': '%.60s' %s",
                             table_place(context->arena, table, row), column->name,
                             column->levels[code], complaint);
        }
    }
    return levels_as_numbers(context->arena, column, values, table->row_count, column);
}

static bool parse_number_or_truth(const char *text, size_t length, double *value) {
    return number_parse(text, length, value) || truth_parse(text, length, value);
}

Status require_numbers(Context *context, const Table *table, const char *cure, Column *column) {
    if (column->type != COLUMN_NOMINAL) {
        return ASSAY_OK;
    }
    const char *complaint = NULL;
    TRY(allocated(complaint = arena_format(context->arena, "is not a number; %s", cure)));
    return parse_levels(context, table, parse_number_or_truth, complaint, column);
}

static bool parse_date_or_month(const char *text, size_t length, double *seconds) {
    return date_parse_iso(text, length, seconds) ||
           (length == strlen("yyyy-MM") && text[strlen("yyyy")] == '-' &&
            date_parse_pattern("yyyy-MM", text, length, seconds));
}

/* Whether every number, with its leading zeros, is a date by the pattern in a year near ours. */
static bool parse_digits(const Column *column, size_t row_count, const char *pattern,
                         double *seconds) {
    enum { FIRST_YEAR = 1900, LAST_YEAR = 2100, YEAR_SPAN = 10000 };
    const bool has_point = strchr(pattern, '.') != NULL;
    for (size_t row = 0; row < row_count; row++) {
        const double scaled = column->numbers[row] * (has_point ? YEAR_SPAN : 1);
        const double year = fmod(round(scaled), YEAR_SPAN);
        const int width = (int)strlen(pattern) - has_point;
        char text[NUMBER_TEXT_SIZE];
        seconds[row] = NAN;
        if (!isnan(scaled) &&
            (fabs(scaled - round(scaled)) > 1e-6 || year < FIRST_YEAR || year > LAST_YEAR ||
             scaled > INT32_MAX ||
             snprintf(text, sizeof text, "%0*d", width, (int)round(scaled)) != width ||
             !date_parse_pattern(has_point ? "MMyyyy" : pattern, text, (size_t)width,
                                 &seconds[row]))) {
            return false;
        }
    }
    return true;
}

/* 02032023 and 03.2023 have the year last, so as numbers they are in the wrong order. */
static Status convert_year_last(Context *context, const Table *table, Column *column) {
    static const char *const patterns[] = {"MM.yyyy", "MMyyyy", "ddMMyyyy", "MMddyyyy"};
    const size_t first = column_first_known(column, table->row_count);
    const char *found = NULL;
    double *seconds[2] = {NULL, NULL};
    NEW_UNSET(context->arena, seconds[0], table->row_count);
    NEW_UNSET(context->arena, seconds[1], table->row_count);
    for (size_t at = 0; at < COUNT_OF(patterns) && first < table->row_count; at++) {
        if (!parse_digits(column, table->row_count, patterns[at], seconds[found != NULL])) {
            continue;
        }
        if (found != NULL) {
            return BAD_INPUT(context,
                             "%s, column '%s' holds dates that could have the day or the month "
                             "first; for ⟦--time⟧, write them like 2024-03-09",
                             table->source, column->name);
        }
        found = patterns[at];
    }
    arena_release(context->arena, seconds[1]);
    if (found == NULL) {
        arena_release(context->arena, seconds[0]);
        return ASSAY_OK;
    }
    add_reading(context, "%s: column '%s' holds dates written as %s", table->source, column->name,
                found);
    column->numbers = seconds[0];
    column->is_date = true;
    return ASSAY_OK;
}

/* The first value says whether the times are numbers or dates. */
Status require_times(Context *context, const Table *table, Column *column) {
    if (column->type != COLUMN_NOMINAL) {
        return column->type == COLUMN_SKIPPED || column->is_date
                   ? ASSAY_OK
                   : convert_year_last(context, table, column);
    }
    const size_t row = column_first_known(column, table->row_count);
    const char *first = row < table->row_count ? column->levels[column->codes[row]] : "";
    double number = 0;
    const bool is_date = !number_parse(first, strlen(first), &number);
    TRY(parse_levels(context, table, is_date ? parse_date_or_month : number_parse,
                     "is not a time; ⟦--time⟧ needs all numbers, or all dates with the year first, "
                     "like 2024-03-09 or 2024-03-09 14:05:00",
                     column));
    column->is_date = is_date;
    return ASSAY_OK;
}

static Status settle_weights(Context *context, const Table *table, Draft *draft) {
    Column *weights = &draft->columns[ROLE_WEIGHT];
    if (!draft_has(draft, ROLE_WEIGHT)) {
        if (table->weights != NULL) {
            *weights = (Column){.name = "", .type = COLUMN_NUMERIC, .numbers = table->weights};
            draft->has_format_weights = true;
        }
        return ASSAY_OK;
    }
    if (table->weights != NULL) {
        add_note(context, NOTE_UNUSED_WEIGHTS,
                 "%s: the rows carry weights of their own, but column '%s' was used instead. Drop "
                 "⟦--weight⟧ to use them.",
                 table->name, weights->name);
    }
    TRY(require_numbers(context, table, "⟦--weight⟧ needs numbers from 0 up", weights));
    for (size_t row = 0; row < table->row_count; row++) {
        if (weights->numbers[row] < 0) {
            return BAD_INPUT(
                context,
                "%s, column '%s': the weight %s is negative; ⟦--weight⟧ needs numbers from 0 up",
                table_place(context->arena, table, row), weights->name,
                number_exact(weights->numbers[row]).text);
        }
    }
    return ASSAY_OK;
}

static Status check_total_weight(Context *context, const Draft *draft) {
    double total = 0;
    for (size_t row = 0; row < draft->row_count; row++) {
        total += draft->columns[ROLE_WEIGHT].numbers[row];
    }
    if (total == 0) {
        return BAD_INPUT(context, "%s: every row's weight is 0; at least one must be positive",
                         draft->source);
    }
    if (isinf(total)) {
        return BAD_INPUT(context, "%s: the weights are too large to add up; scale them down",
                         draft->source);
    }
    return ASSAY_OK;
}

/* ROLE_COUNT if the row lacks none. */
static Role first_missing_role(const Draft *draft, size_t row) {
    Role role = 0;
    while (role < ROLE_COUNT &&
           !(draft_has(draft, role) && column_is_missing(&draft->columns[role], row))) {
        role++;
    }
    return role;
}

static Status keep_complete_rows(Arena *arena, Draft *draft) {
    int32_t *kept = NULL;
    size_t count = 0;
    NEW_UNSET(arena, kept, draft->row_count);
    for (size_t row = 0; row < draft->row_count; row++) {
        if (first_missing_role(draft, row) == ROLE_COUNT) {
            kept[count++] = (int32_t)row;
        }
    }
    for (size_t index = 0; index < draft->column_count; index++) {
        TRY(column_select(arena, &draft->columns[index], kept, count, &draft->columns[index]));
    }
    TRY(draft->sparse == NULL ? ASSAY_OK : sparse_select(arena, kept, count, &draft->sparse));
    draft->row_count = count;
    draft->source_rows = kept;
    return ASSAY_OK;
}

static Status settle_missing(Context *context, const Table *table, bool may_drop, Draft *draft) {
    static const char *const nouns[ROLE_COUNT] = {"target", "group", "time", "weight", "fold"};
    size_t count = 0;
    size_t first = 0;
    bool is_one_role = true;
    Role role = ROLE_COUNT;
    for (size_t row = 0; row < draft->row_count; row++) {
        const Role missing = first_missing_role(draft, row);
        if (missing != ROLE_COUNT && count++ == 0) {
            first = row;
            role = missing;
        }
        is_one_role &= missing == ROLE_COUNT || missing == role;
    }
    if (role == ROLE_COUNT) {
        return ASSAY_OK;
    }
    const char *place = table_place(context->arena, table, first);
    const char *name = draft->columns[role].name;
    if (count == draft->row_count) {
        return BAD_INPUT(context,
                         "%s, column '%s': the %s is missing, and no other row is complete either; "
                         "fill it in, or name another column with %s",
                         place, name, nouns[role], role_flag(role));
    }
    if (!may_drop && role == ROLE_GROUP && draft->has_guessed_groups) {
        const char *word = shell_list(context->arena, &name, 1);
        return BAD_INPUT(context,
                         "%s, column '%s': it groups the rows, and is missing here; fill it in, or "
                         "give ⟦--drop-missing⟧ to leave out %s incomplete row%s, or ⟦--ignore %s⟧",
                         place, name, number_count(count).text, plural(count), word);
    }
    if (!may_drop) {
        return BAD_INPUT(context,
                         "%s, column '%s': the %s is missing; fill it in, or give ⟦--drop-missing⟧ "
                         "to leave out %s incomplete row%s",
                         place, name, nouns[role], number_count(count).text, plural(count));
    }
    add_note(
        context, NOTE_DROPPED_ROWS,
        "Left out %s of %s rows for a missing %s%s (first at %s). If such rows differ from the "
        "rest, the results do not speak for them.",
        number_count(count).text, number_count(draft->row_count).text, nouns[role],
        is_one_role ? "" : " or other needed value", place);
    return keep_complete_rows(context->arena, draft);
}

/* Rows keep the numbers that they had before --where. */
static Status number_as_in_file(Arena *arena, const int32_t *kept_rows, Draft *draft) {
    Column rows = {.type = COLUMN_NOMINAL, .codes = kept_rows};
    if (kept_rows != NULL && draft->source_rows != NULL) {
        TRY(column_select(arena, &rows, draft->source_rows, draft->row_count, &rows));
    }
    draft->source_rows = kept_rows != NULL ? rows.codes : draft->source_rows;
    return ASSAY_OK;
}

Status draft_settle_rows(Context *context, const Table *table, const ReadOptions *reading,
                         const DatasetOptions *options, Draft *draft) {
    draft->source = table->source;
    draft->row_count = table->row_count;
    if (options->problem == TARGET_NUMBERS) {
        TRY(require_numbers(context, table, "⟦--problem regression⟧ needs a numeric target",
                            &draft->columns[ROLE_TARGET]));
    }
    TRY(require_times(context, table, &draft->columns[ROLE_TIME]));
    TRY(clear_missing_labels(context->arena, &draft->columns[ROLE_GROUP], table->row_count));
    TRY(settle_weights(context, table, draft));
    TRY(settle_missing(context, table, reading->drop_missing, draft));
    TRY(number_as_in_file(context->arena, reading->ledger->kept_rows, draft));
    return draft_has(draft, ROLE_WEIGHT) ? check_total_weight(context, draft) : ASSAY_OK;
}
