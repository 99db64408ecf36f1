/* Rows of a table of scores that are runs of an item, or each stand for several. */
#include "roles/scores/tallies.h"

#include "base/limits.h"
#include "base/number.h"
#include "data/table_rows.h"
#include "roles/join.h"
#include "roles/scores/measures.h"
#include <math.h>

static bool is_count(double value) {
    return value >= 0 && value == floor(value);
}

static Status make_shares(Arena *arena, const Column *counts, size_t row_count, Column *passes) {
    double *shares;
    NEW(arena, shares, row_count);
    for (size_t row = 0; row < row_count; row++) {
        shares[row] = passes->numbers[row] / counts->numbers[row];
    }
    passes->numbers = shares;
    return ASSAY_OK;
}

/* With `are_outcomes`, a row is `count` runs that all passed or all failed. */
static Status make_runs(Context *context, const JoinSide *side, bool are_outcomes, Column *passes,
                        Column *counts, Table *table) {
    double total = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        total += counts->numbers[row];
    }
    if (total > FREELY_FILLED_CELLS || total == 0) {
        return BAD_INPUT(context,
                         "%s: column '%s' adds up to no runs, or to more than the limit; leave it "
                         "out with ⟦--ignore⟧",
                         table->source, counts->name);
    }
    int32_t *rows;
    double *values;
    double *repeats;
    double *runs_so_far;
    NEW(context->arena, rows, (size_t)total);
    NEW(context->arena, values, (size_t)total);
    NEW(context->arena, repeats, (size_t)total);
    NEW(context->arena, runs_so_far, table->row_count);
    size_t count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const double passed = passes->numbers[row];
        for (size_t run = 0; run < (size_t)counts->numbers[row]; run++, count++) {
            rows[count] = (int32_t)row;
            values[count] = are_outcomes || isnan(passed) ? passed : (double)run < passed;
            repeats[count] = ++runs_so_far[side->codes[row]];
        }
    }
    TRY(table_keep_rows(context->arena, rows, count, table));
    passes->numbers = values;
    counts->numbers = repeats;
    return ASSAY_OK;
}

Status unfold_tallies(ScoreLayout *layout, const ScoresOptions *options, Table *table) {
    Context *context = layout->resolver.context;
    ScoreColumns *columns = &layout->columns;
    const Column *counts = numbers_named(layout, MEANS_COUNT);
    const bool is_chosen =
        options->value != NULL || (options->metric != NULL && !options->keeps_runs);
    Column *passes = NULL;
    for (Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (passes == NULL && at->type == COLUMN_NUMERIC && counts_passes(layout, at) &&
            (!is_chosen || at == columns->value)) {
            passes = at;
        }
    }
    if (counts == NULL || passes == NULL || (columns->model == NULL && !layout->is_long)) {
        return ASSAY_OK;
    }
    bool are_outcomes = true;
    size_t above = 0; /* rows with more passes than runs */
    bool are_equal = true;
    for (size_t row = 0; row < table->row_count; row++) {
        const double passed = passes->numbers[row];
        if (!is_count(counts->numbers[row]) || !(is_count(passed) || isnan(passed))) {
            return ASSAY_OK;
        }
        are_outcomes &= !(passed > 1);
        are_equal &= counts->numbers[row] == counts->numbers[0];
        above += passed > counts->numbers[row];
    }
    const bool has_runs = columns->item != NULL && columns->repeat == NULL;
    JoinSide side = {.keys = {columns->item, columns->model, columns->dataset},
                     .row_count = table->row_count};
    Join join = {0};
    TRY(has_runs ? join_on_keys(context, &side, 1, &join) : ASSAY_OK);
    /* Beside 0s and 1s, an `n` that varies may be any size of the item. */
    const bool counts_runs =
        !are_outcomes || ((are_equal || text_starts_folded(counts->name, "count")) && has_runs);
    if (!are_outcomes && above > 0) {
        return BAD_INPUT(context,
                         "%s: '%s' is above '%s' in %s of the rows; correct them, or if '%s' does "
                         "not count the runs, leave it out with ⟦--ignore⟧",
                         table->source, passes->name, counts->name, number_count(above).text,
                         counts->name);
    }
    are_outcomes &= join.has_duplicates;
    if (!are_outcomes && !(counts_runs && above == 0)) {
        return ASSAY_OK;
    }
    columns->value = passes;
    layout->holds_shares = !has_runs;
    if (!has_runs) {
        return make_shares(context->arena, counts, table->row_count, passes);
    }
    columns->repeat = counts;
    return make_runs(context, &side, are_outcomes, passes, &table->columns[counts - table->columns],
                     table);
}

/* Whether a column tells of an item or of what a run made of it, and so is no model or setting. */
static bool describes_runs(const ScoreLayout *layout, const Column *column) {
    static const char *const outputs[] = {"answer", "code",   "completion", "error",   "generation",
                                          "output", "reason", "result",     "solution"};
    const Meaning aside = aside_of(layout, column);
    bool is_output = is_named(layout, column, MEANS_PREDICTED);
    for (size_t index = 0; index < COUNT_OF(outputs); index++) {
        is_output |= text_equal_folded(column->name, outputs[index]);
    }
    return is_output || column->is_row_index || meanings_of(layout, column)->measure != NULL ||
           is_named(layout, column, MEANS_COMMENT) || aside == MEANS_DURATION ||
           aside == MEANS_ACTUAL;
}

static bool has_unknown_columns(const ScoreLayout *layout, const Frame *frame) {
    const Table *table = frame->table;
    size_t known = frame->series.count;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        known += at != frame->series.items[0] &&
                 (is_key_column(&layout->columns, at) || is_size_column(&layout->columns, at) ||
                  describes_runs(layout, at));
    }
    return known < table->column_count;
}

Status number_runs(const ScoreLayout *layout, const ScoresOptions *options, Frame *frame) {
    Context *context = layout->resolver.context;
    const ScoreColumns *columns = &layout->columns;
    const size_t row_count = frame->table->row_count;
    if (frame->meaning != ROWS_ITEMS || columns->repeat != NULL || columns->fold != NULL ||
        (columns->item == NULL && columns->dataset == NULL) || options->repeats_in_order) {
        return ASSAY_OK;
    }
    /* Unless runs are asked for, a few second rows are more likely a slip. */
    if (!options->keeps_runs) {
        JoinSide side = {.keys = {columns->item, columns->model, columns->dataset},
                         .row_count = row_count};
        Join join = {0};
        if (has_unknown_columns(layout, frame) || row_count < 2 * frame->keys[KEY_ITEM].count) {
            return ASSAY_OK;
        }
        TRY(join_on_keys(context, &side, 1, &join));
        if (row_count < 2 * join.code_count) {
            return ASSAY_OK;
        }
    }
    return frame_number_repeats(context, frame);
}
