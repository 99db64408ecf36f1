/* Finding and reading the times of results. */
#include "roles/times.h"

#include "base/date.h"
#include "base/sort.h"
#include "data/levels.h"
#include "roles/dataset/draft.h"
#include <math.h>

/* Fewer dates are the labels of batches, such as the days on which an evaluation ran. */
enum { MIN_DATES = 4, ROWS_PER_UNDATED = 10 };

/* NULL stands for ISO 8601. Of those with the day or the month first, a column may fit both. */
static const char *const patterns[] = {NULL,
                                       "yyyy-MM",
                                       "M/d/yyyy",
                                       "d/M/yyyy",
                                       "M/d/yy",
                                       "d/M/yy",
                                       "M-d-yyyy",
                                       "d-M-yyyy",
                                       "d.M.yyyy",
                                       "d MMM yyyy",
                                       "d-MMM-yyyy",
                                       "d-MMM-yy",
                                       "MMM d, yyyy",
                                       "MMM yyyy",
                                       "M/d/yyyy H:mm",
                                       "d/M/yyyy H:mm",
                                       "d.M.yyyy H:mm",
                                       "M/d/yyyy H:mm:ss",
                                       "d/M/yyyy H:mm:ss",
                                       "d.M.yyyy H:mm:ss"};

/* Ids and versions such as 101-2 and 1.2.3 fit the patterns too, but not in the years 1900 to 2099.
 */
static bool parse_date(const char *pattern, const char *text, double *seconds) {
    static const double earliest = -2208988800;
    static const double latest = 4102444800;
    if (pattern == NULL) {
        return date_parse_iso(text, strlen(text), seconds);
    }
    return date_parse_pattern(pattern, text, strlen(text), seconds) && *seconds >= earliest &&
           *seconds < latest;
}

/* Numbers count if their header says so: 20240309, or seconds since 1970. */
static bool holds_dates(const Resolver *resolver, const Column *column) {
    if (column->is_date) {
        return true;
    }
    const ColumnFacts *facts = resolver_facts(resolver, column);
    if (facts->are_numbers || facts->known == 0) {
        const HeaderMeanings *name = &resolved(resolver, column)->meanings;
        return name->is_whole[MEANS_DATE] && name->strengths[MEANS_DATE] == NAME_STRONG;
    }
    size_t dates = 0;
    for (size_t label = 0;
         label < facts->labels.count && 2 * (label - dates) <= facts->labels.count; label++) {
        size_t form = 0;
        while (form < COUNT_OF(patterns) &&
               !parse_date(patterns[form], facts->labels.items[label], &(double){0})) {
            form++;
        }
        dates += form < COUNT_OF(patterns);
    }
    return 2 * dates > facts->labels.count;
}

const Column *find_dates(const Resolver *resolver, const Column *const *keys, size_t key_count) {
    const Table *table = resolver->table;
    const Column *best = NULL;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        bool may_serve = resolver_is_free(resolver, at);
        for (size_t key = 0; key < key_count; key++) {
            may_serve |= at == keys[key];
        }
        if (!may_serve || !holds_dates(resolver, at)) {
            continue;
        }
        resolver_want(resolver, at, USE_NAMES);
        if (best == NULL ||
            resolver_facts(resolver, at)->distinct > resolver_facts(resolver, best)->distinct) {
            best = at;
        }
    }
    return best;
}

/* One pattern's reading of a column's levels. */
typedef struct Reading {
    double *seconds; /* NaN where it does not fit */
    size_t unread;
} Reading;

/* Gives up once more than `most_unread` levels have not fitted. */
static Status read_levels(Arena *arena, const Column *column, const char *pattern,
                          size_t most_unread, Reading *reading) {
    *reading = (Reading){0};
    NEW_UNSET(arena, reading->seconds, column->level_count);
    for (size_t level = 0; level < column->level_count && reading->unread <= most_unread; level++) {
        if (!parse_date(pattern, column->levels[level], &reading->seconds[level])) {
            reading->seconds[level] = NAN;
            reading->unread++;
        }
    }
    return ASSAY_OK;
}

static Status order_alike(Arena *arena, const double *a, const double *b, size_t count,
                          bool *are_alike) {
    int32_t *order;
    NEW_UNSET(arena, order, count);
    TRY(sort_order(arena, a, count, order));
    *are_alike = true;
    for (size_t place = 1; place < count; place++) {
        *are_alike &= !(b[order[place]] < b[order[place - 1]]);
    }
    return ASSAY_OK;
}

/* The pattern that fits most levels; `seconds` is NULL if none fits half. */
static Status read_dates(Arena *arena, const Column *column, Reading *best, bool *is_ambiguous) {
    *best = (Reading){NULL, column->level_count / 2};
    *is_ambiguous = false;
    for (size_t form = 0; form < COUNT_OF(patterns); form++) {
        Reading reading;
        TRY(read_levels(arena, column, patterns[form], best->unread, &reading));
        if (reading.unread == best->unread && best->seconds != NULL) {
            bool are_alike;
            TRY(order_alike(arena, best->seconds, reading.seconds, column->level_count,
                            &are_alike));
            *is_ambiguous |= !are_alike;
        } else if (reading.unread <= best->unread) {
            *best = reading;
            *is_ambiguous = false;
            continue;
        }
        arena_release(arena, reading.seconds);
    }
    return ASSAY_OK;
}

/* Leaves `*times` NULL unless they make a series. */
static Status keep_if_series(Arena *arena, const double *numbers, size_t count,
                             const double **times) {
    double *filled;
    double seen[MIN_DATES];
    size_t distinct = 0;
    size_t undated = 0;
    NEW_UNSET(arena, filled, count);
    for (size_t row = 0; row < count; row++) {
        size_t at = 0;
        while (at < distinct && seen[at] != numbers[row]) {
            at++;
        }
        if (at == distinct && at < MIN_DATES && !isnan(numbers[row])) {
            seen[distinct++] = numbers[row];
        }
        undated += isnan(numbers[row]) ? 1 : 0;
        filled[row] = isnan(numbers[row]) ? INFINITY : numbers[row];
    }
    *times = distinct == MIN_DATES && undated * ROWS_PER_UNDATED <= count ? filled : NULL;
    return ASSAY_OK;
}

Status read_times(Context *context, const Table *table, const Column *column, bool is_named,
                  const double **times) {
    *times = NULL;
    Column parsed = *column;
    Reading dates = {0};
    bool is_ambiguous = false;
    if (column->type == COLUMN_NOMINAL) {
        TRY(read_dates(context->arena, column, &dates, &is_ambiguous));
    }
    if (is_ambiguous) {
        return BAD_INPUT(context,
                         "%s, column '%s' holds dates that could have the day or the month first, "
                         "and their order matters; write them like 2024-03-09, or leave them out "
                         "with ⟦--ignore⟧",
                         table->source, column->name);
    }
    if (dates.seconds != NULL && (dates.unread == 0 || !is_named)) {
        TRY(levels_as_numbers(context->arena, column, dates.seconds, table->row_count, &parsed));
    } else {
        /* Labels may be numbers, and numbers may be dates with the year last. */
        const Error before = *context->error;
        Status status = require_times(context, table, &parsed);
        if (status == ASSAY_OK && column->type == COLUMN_NOMINAL) {
            status = require_times(context, table, &parsed);
        }
        if (status == ASSAY_BAD_INPUT && !is_named) {
            *context->error = before;
            return ASSAY_OK;
        }
        TRY(status);
    }
    if (is_named || parsed.type != COLUMN_NUMERIC) {
        *times = parsed.numbers;
        return ASSAY_OK;
    }
    return keep_if_series(context->arena, parsed.numbers, table->row_count, times);
}
