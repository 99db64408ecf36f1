/* Keeping the rows that meet the conditions of --where, and dropping the columns of --ignore. */
#include "formats/selection.h"

#include <math.h>
#include <string.h>

#include "base/date.h"
#include "base/number.h"
#include "data/label.h"
#include "data/table_rows.h"
#include "formats/cell.h"
#include "formats/missing_labels.h"

enum { MAX_VALUES_SHOWN = 6 };

typedef struct Condition {
    const char *column;
    const char *value;
    bool is_negated;
    char order; /* '<' or '>' if the value is a bound, else 0 */
    bool takes_equal;
    double bound;
} Condition;

static bool parse_bound(const char *text, double *bound) {
    const Field field = field_trimmed((Field){.text = text, .length = strlen(text)});
    return number_parse(field.text, field.length, bound) ||
           date_parse_iso(field.text, field.length, bound);
}

/* Unless a number or a date follows, < and > are part of the column's name. */
static Status parse_condition(Context *context, const char *text, Condition *condition) {
    const char *equals = strchr(text, '=');
    const char *end = equals != NULL ? equals : text + strlen(text);
    const char *sign = end;
    while (sign > text && *sign != '<' && *sign != '>') {
        sign--;
    }
    *condition = (Condition){.value = (equals != NULL ? equals : sign) + (*text != '\0'),
                             .takes_equal = equals != NULL};
    if (sign > text && (equals == NULL || sign + 1 == equals) &&
        parse_bound(condition->value, &condition->bound)) {
        condition->order = *sign;
        end = sign;
    } else if (equals == NULL || equals == text) {
        return BAD_USAGE(context,
                         "⟦--where⟧ takes COLUMN=VALUE, COLUMN!=VALUE, or one of <, <=, > and >= "
                         "before a number or a date, not '%s'",
                         text);
    } else if (equals[-1] == '!') {
        condition->is_negated = true;
        end--;
    }
    return allocated(condition->column =
                         arena_copy_bytes(context->arena, text, (size_t)(end - text)));
}

bool read_tests_column(const ReadOptions *options, const Column *column) {
    for (size_t i = 0; i < options->where.count; i++) {
        const char *text = options->where.items[i];
        const size_t length = strlen(column->name);
        if (text_starts_folded(text, column->name) && text[length] == '=') {
            return true;
        }
    }
    return false;
}

/* Of several inputs, only one need have the column. `given` is the flag's value. */
static Status find_column(Context *context, const ReadOptions *options, const Table *header,
                          const char *flag, const char *given, const char *name, ptrdiff_t *index) {
    ReadLedger *ledger = options->ledger;
    const Column *column = NULL;
    *index = -1;
    if (ledger != NULL && ledger->has_several && table_lookup(header, name) == NULL) {
        return ASSAY_OK;
    }
    TRY(table_find(context, header, flag, name, &column));
    *index = column - header->columns;
    return ledger == NULL ? ASSAY_OK : text_list_add(context->arena, &ledger->found, given);
}

static Status find_columns(Context *context, Selection *selection, const Table *header) {
    const ReadOptions *options = selection->options;
    NEW(context->arena, selection->is_ignored, header->column_count);
    NEW(context->arena, selection->is_unwanted, header->column_count);
    NEW(context->arena, selection->tested, options->where.count);
    for (size_t i = 0; i < options->ignore.count; i++) {
        const char *name = options->ignore.items[i];
        ptrdiff_t index = 0;
        TRY(find_column(context, options, header, "⟦--ignore⟧", name, name, &index));
        if (index >= 0) {
            selection->is_ignored[index] = true;
        }
    }
    for (size_t i = 0; i < options->where.count; i++) {
        Condition condition;
        TRY(parse_condition(context, options->where.items[i], &condition));
        TRY(find_column(context, options, header, "⟦--where⟧", options->where.items[i],
                        condition.column, &selection->tested[i]));
    }
    return ASSAY_OK;
}

static Status choose_uses(Context *context, void *state, const Table *header, ColumnUse *uses) {
    Selection *selection = state;
    TRY(find_columns(context, selection, header));
    Table *shown = NULL;
    ColumnUse *wanted = NULL;
    NEW(context->arena, shown, 1);
    *shown = *header;
    shown->column_count = 0;
    NEW(context->arena, shown->columns, header->column_count);
    NEW(context->arena, wanted, header->column_count);
    for (size_t index = 0; index < header->column_count; index++) {
        if (!selection->is_ignored[index]) {
            shown->columns[shown->column_count++] = header->columns[index];
        }
    }
    if (shown->column_count == 0) {
        return BAD_USAGE(context, "%s has no column left after ⟦--ignore⟧; name fewer",
                         header->source);
    }
    const ColumnChooser *chooser = selection->chooser;
    TRY(chooser == NULL ? ASSAY_OK : chooser->choose(context, chooser->state, shown, wanted));
    for (size_t index = 0; index < header->column_count; index++) {
        uses[index] = selection->is_ignored[index] ? USE_SKIP : *wanted++;
    }
    for (size_t i = 0; i < selection->options->where.count; i++) {
        const ptrdiff_t index = selection->tested[i];
        if (index >= 0 && uses[index] == USE_SKIP) {
            uses[index] = USE_NAMES;
            selection->is_unwanted[index] = true;
        }
    }
    return ASSAY_OK;
}

ColumnChooser selection_chooser(Selection *selection) {
    const ColumnChooser *chooser = selection->chooser;
    return (ColumnChooser){.choose = choose_uses,
                           .state = selection,
                           .training = chooser != NULL ? chooser->training : NULL,
                           .takes_sparse = chooser != NULL && chooser->takes_sparse,
                           .holds_scores = chooser != NULL ? chooser->holds_scores : NULL};
}

/* Adds to `matches` the rows that have the value. Another spelling counts only if none is exact,
 * so 3.1 is not 3.10 where both occur. An empty value matches a missing one. */
static Status match_value(Arena *arena, const Column *column, size_t row_count, const char *value,
                          bool *matches) {
    const Cell cell = cell_parse_needed((Field){.text = value, .length = strlen(value)});
    const double number = cell.kind == CELL_WORD ? NAN : cell.values[MARK_POINT];
    bool *is_wanted = NULL;
    bool has_exact = false;
    NEW(arena, is_wanted, column->level_count);
    for (size_t level = 0; level < column->level_count; level++) {
        is_wanted[level] = text_equal(column->levels[level], value);
        has_exact |= is_wanted[level];
    }
    for (size_t level = 0; level < column->level_count && !has_exact; level++) {
        is_wanted[level] = labels_equal(column->levels[level], value);
    }
    for (size_t row = 0; row < row_count; row++) {
        if (column_is_missing(column, row)) {
            matches[row] |= cell.kind == CELL_MISSING;
        } else {
            matches[row] |= column->type == COLUMN_NUMERIC ? column->numbers[row] == number
                                                           : is_wanted[column->codes[row]];
        }
    }
    return ASSAY_OK;
}

/* Adds to `is_barred` the rows beyond the bound, and those without a value. */
static Status bar_beyond(Context *context, const Table *table, Column column,
                         const Condition *condition, bool *is_barred) {
    double *values = NULL;
    TRY(clear_missing_labels(context->arena, &column, table->row_count));
    NEW(context->arena, values, column.level_count);
    for (size_t level = 0; level < column.level_count; level++) {
        if (!parse_bound(column.levels[level], &values[level])) {
            return BAD_INPUT(context,
                             "%s, column '%s': '%.60s' is no number or date, so ⟦--where⟧ cannot "
                             "order it; test this column with = or !=",
                             table->source, column.name, column.levels[level]);
        }
    }
    for (size_t row = 0; row < table->row_count; row++) {
        const double value = column.type == COLUMN_NUMERIC       ? column.numbers[row]
                             : column.codes[row] == MISSING_CODE ? NAN
                                                                 : values[column.codes[row]];
        const bool is_within =
            condition->order == '<' ? value < condition->bound : value > condition->bound;
        is_barred[row] |= !is_within && !(condition->takes_equal && value == condition->bound);
    }
    return ASSAY_OK;
}

static Status refuse_value(Context *context, const Table *table, const Column *column,
                           const char *value) {
    Column labels;
    TRY(column_as_labels(context, column, table->row_count, &labels));
    return BAD_INPUT(
        context, "%s has no row with '%s' in column '%s' for ⟦--where⟧; it has %s", table->source,
        value, column->name,
        names_text(context->arena, labels.levels, labels.level_count, MAX_VALUES_SHOWN));
}

/* A row needs one of the values that the column's conditions ask for, and none that they bar. */
static Status test_column(Context *context, const Selection *selection, const Table *table,
                          ptrdiff_t index, bool *is_kept) {
    const TextList *where = &selection->options->where;
    const Column *column = &table->columns[index];
    const char *asked = NULL;
    bool *is_asked = NULL;
    bool *is_barred = NULL;
    NEW(context->arena, is_asked, table->row_count);
    NEW(context->arena, is_barred, table->row_count);
    for (size_t i = 0; i < where->count; i++) {
        Condition condition;
        TRY(parse_condition(context, where->items[i], &condition));
        if (selection->tested[i] == index && condition.order != 0) {
            TRY(bar_beyond(context, table, *column, &condition, is_barred));
        } else if (selection->tested[i] == index) {
            Column own = *column;
            TRY(condition.value[0] == '\0'
                    ? clear_missing_labels(context->arena, &own, table->row_count)
                    : ASSAY_OK);
            TRY(match_value(context->arena, &own, table->row_count, condition.value,
                            condition.is_negated ? is_barred : is_asked));
            asked = condition.is_negated ? asked : condition.value;
        }
    }
    if (asked != NULL && memchr(is_asked, true, table->row_count) == NULL) {
        return refuse_value(context, table, column, asked);
    }
    for (size_t row = 0; row < table->row_count; row++) {
        is_kept[row] &= (asked == NULL || is_asked[row]) && !is_barred[row];
    }
    return ASSAY_OK;
}

static Status keep_rows(Context *context, const Selection *selection, Table *table) {
    const TextList *where = &selection->options->where;
    const size_t row_count = table->row_count;
    TextList applied = {0};
    bool *is_kept = NULL;
    NEW_UNSET(context->arena, is_kept, row_count);
    memset(is_kept, true, row_count);
    for (size_t i = 0; i < where->count; i++) {
        if (selection->tested[i] >= 0) {
            TRY(test_column(context, selection, table, selection->tested[i], is_kept));
            TRY(text_list_add(context->arena, &applied, where->items[i]));
        }
    }
    if (applied.count == 0) {
        return ASSAY_OK;
    }
    if (selection->options->ledger != NULL) {
        int32_t *rows = NULL;
        size_t count = 0;
        TRY(list_kept_rows(context->arena, is_kept, row_count, &rows, &count));
        selection->options->ledger->kept_rows = rows;
    }
    TRY(table_filter(context->arena, is_kept, table));
    if (table->row_count == 0) {
        return BAD_INPUT(context, "%s has no row that meets every ⟦--where⟧; give fewer",
                         table->source);
    }
    add_reading(context, "%s: kept %s of %s rows, where %s", table->source,
                number_count(table->row_count).text, number_count(row_count).text,
                names_text(context->arena, applied.items, applied.count, MAX_VALUES_SHOWN));
    return ASSAY_OK;
}

Status selection_apply(Context *context, const Selection *selection, Table *table) {
    if (selection->options->ledger != NULL) {
        selection->options->ledger->kept_rows = NULL;
    }
    if (selection->is_ignored == NULL) {
        return ASSAY_OK;
    }
    TRY(selection->options->where.count == 0 ? ASSAY_OK : keep_rows(context, selection, table));
    size_t count = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        const Column column = table->columns[index];
        const Column skipped = {.name = column.name,
                                .type = COLUMN_SKIPPED,
                                .is_row_index = column.is_row_index,
                                .is_covariate = column.is_covariate};
        table->columns[count] = selection->is_unwanted[index] ? skipped : column;
        count += !selection->is_ignored[index];
    }
    table->column_count = count;
    return ASSAY_OK;
}

static Status refuse_unfound(Context *context, const TextList *found, const char *flag,
                             const TextList *given) {
    for (size_t i = 0; i < given->count; i++) {
        size_t at = 0;
        while (at < found->count && found->items[at] != given->items[i]) {
            at++;
        }
        if (at == found->count) {
            return BAD_INPUT(context, "no table has the column for '%s' in %s; check its spelling",
                             given->items[i], flag);
        }
    }
    return ASSAY_OK;
}

Status refuse_unfound_columns(Context *context, const ReadOptions *options) {
    TRY(refuse_unfound(context, &options->ledger->found, "⟦--where⟧", &options->where));
    return refuse_unfound(context, &options->ledger->found, "⟦--ignore⟧", &options->ignore);
}
