/* Putting several sheets on the same rows, by id or else by position. */
#include "base/ask.h"
#include "base/number.h"
#include "base/order.h"
#include "roles/predictions/sheet.h"
#include <math.h>
#include <string.h>

/* Files saved at different precisions agree to about that of a 32-bit float. */
static const double relative_slack = 1e-6;

/* A code for each row of each sheet; rows with the same code are the same test. */
typedef struct Matching {
    const int32_t **codes;
    size_t code_count;
    size_t *sheets_with; /* by code */
    size_t shared_count;
} Matching;

/* Folds are part of the key only where ids recur without them, so that different folds are seen. */
static Status match_by_id(Context *context, SheetList sheets, bool uses_folds, bool uses_repeats,
                          Join *join, const int32_t **codes) {
    JoinSide *sides = NULL;
    NEW(context->arena, sides, sheets.count);
    for (size_t index = 0; index < sheets.count; index++) {
        const Sheet *sheet = &sheets.items[index];
        sides[index] =
            (JoinSide){{sheet->columns[SHEET_ID], uses_folds ? sheet->columns[SHEET_FOLD] : NULL,
                        uses_repeats ? sheet->columns[SHEET_REPEAT] : NULL},
                       .row_count = sheet->row_count};
    }
    TRY(join_on_keys(context, sides, sheets.count, join));
    for (size_t index = 0; index < sheets.count; index++) {
        codes[index] = sides[index].codes;
    }
    return ASSAY_OK;
}

static Status code_rows(Context *context, SheetList sheets, Matching *matching) {
    NEW(context->arena, matching->codes, sheets.count);
    if (sheets_all_have(sheets, SHEET_ID)) {
        const bool uses_repeats = sheets_all_have(sheets, SHEET_REPEAT);
        Join join = {.pairs_duplicates = true};
        TRY(match_by_id(context, sheets, false, uses_repeats, &join, matching->codes));
        if (join.has_duplicates && sheets_all_have(sheets, SHEET_FOLD)) {
            TRY(match_by_id(context, sheets, true, uses_repeats, &join, matching->codes));
        }
        matching->code_count = join.code_count;
        return ASSAY_OK;
    }
    matching->code_count = sheets.items->place_count;
    for (size_t index = 0; index < sheets.count; index++) {
        matching->codes[index] = sheets.items[index].places;
    }
    return ASSAY_OK;
}

static size_t code_of(const Matching *matching, size_t sheet, size_t row) {
    return matching->codes[sheet] == NULL ? row : (size_t)matching->codes[sheet][row];
}

/* By code, the item that the row is a run of. Without ids, each row is an item. */
static Status find_items(Context *context, SheetList sheets, const Matching *matching,
                         int32_t **items) {
    NEW_UNSET(context->arena, *items, matching->code_count);
    order_ascending(*items, matching->code_count);
    if (!sheets_all_have(sheets, SHEET_ID)) {
        return ASSAY_OK;
    }
    const int32_t **ids = NULL;
    NEW(context->arena, ids, sheets.count);
    TRY(match_by_id(context, sheets, false, false, &(Join){0}, ids));
    for (size_t index = 0; index < sheets.count; index++) {
        for (size_t row = 0; row < sheets.items[index].row_count; row++) {
            (*items)[code_of(matching, index, row)] = ids[index][row];
        }
    }
    return ASSAY_OK;
}

/* Whether the sheet has each of its items equally often, and in each repeat that it names. It then
 * lacks no run, however many another has. `runs` is by item. */
static Status has_even_runs(Arena *arena, const Sheet *sheet, const size_t *runs, size_t count,
                            bool *is_even) {
    size_t due = 0;
    TRY(sheet_count_labels(arena, sheet, SHEET_REPEAT, &due));
    *is_even = true;
    for (size_t item = 0; item < count; item++) {
        due = due == 0 ? runs[item] : due;
        *is_even &= runs[item] == 0 || runs[item] == due;
    }
    return ASSAY_OK;
}

/* Tells one sheet what it lacks of the rows that not all have. */
static Status count_unmatched(Arena *arena, SheetList sheets, size_t index,
                              const Matching *matching, const int32_t *items) {
    Sheet *sheet = &sheets.items[index];
    const ArenaMark mark = arena_mark(arena);
    bool *has_row = NULL;
    size_t *runs = NULL;
    NEW(arena, has_row, matching->code_count);
    NEW(arena, runs, matching->code_count);
    for (size_t row = 0; row < sheet->row_count; row++) {
        has_row[code_of(matching, index, row)] = true;
        runs[items[code_of(matching, index, row)]]++;
    }
    bool is_even = false;
    TRY(has_even_runs(arena, sheet, runs, matching->code_count, &is_even));
    Missing found = {0};
    for (size_t code = 0; code < matching->code_count; code++) {
        found.absent += runs[items[code]] == 0;
        found.lost += runs[items[code]] > 0 && !has_row[code] && !is_even;
    }
    /* Blank rows and ids that were never predicted are counted already, and may be among these. */
    Missing *known = &sheet->missing;
    const size_t count = found.absent + found.lost;
    if (count >= known->absent + known->lost) {
        known->lost = found.lost > known->lost ? found.lost : known->lost;
        known->absent = count - known->lost;
        known->expected = sheet->row_count + count;
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

static Status match_rows(Context *context, SheetList sheets, Matching *matching) {
    *matching = (Matching){0};
    TRY(code_rows(context, sheets, matching));
    NEW(context->arena, matching->sheets_with, matching->code_count);
    for (size_t index = 0; index < sheets.count; index++) {
        for (size_t row = 0; row < sheets.items[index].row_count; row++) {
            matching->shared_count +=
                ++matching->sheets_with[code_of(matching, index, row)] == sheets.count;
        }
    }
    if (matching->shared_count == matching->code_count) {
        return ASSAY_OK;
    }
    int32_t *items = NULL;
    TRY(find_items(context, sheets, matching, &items));
    for (size_t index = 0; index < sheets.count; index++) {
        TRY(count_unmatched(context->arena, sheets, index, matching, items));
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

Status count_missing_rows(Context *context, SheetList sheets) {
    Matching matching;
    return sheets_all_have(sheets, SHEET_ID) ? match_rows(context, sheets, &matching) : ASSAY_OK;
}

/* Cuts every sheet down to the rows that all have, in the first one's order. */
static Status keep_shared(Context *context, SheetList sheets, const Matching *matching) {
    const size_t *sheets_with = matching->sheets_with;
    size_t count = 0;
    int32_t *position = NULL;
    NEW(context->arena, position, matching->code_count);
    for (size_t row = 0; row < sheets.items->row_count; row++) {
        const size_t code = code_of(matching, 0, row);
        position[code] = (int32_t)count;
        count += sheets_with[code] == sheets.count;
    }
    for (size_t index = 0; index < sheets.count; index++) {
        Sheet *sheet = &sheets.items[index];
        int32_t *rows = NULL;
        bool moves = sheet->row_count != count;
        NEW_UNSET(context->arena, rows, count);
        for (size_t row = 0; row < sheet->row_count; row++) {
            const size_t code = code_of(matching, index, row);
            if (sheets_with[code] == sheets.count) {
                rows[position[code]] = (int32_t)row;
                moves |= (size_t)position[code] != row;
            }
        }
        if (moves) {
            TRY(sheet_select(context->arena, sheet, rows, count, sheet));
        } else {
            arena_release(context->arena, rows);
        }
    }
    return ASSAY_OK;
}

/* The first row at which two columns differ, or `count`. */
static size_t first_difference(const Column *a, const Column *b, size_t count) {
    if (a->type == COLUMN_NUMERIC ? a->numbers == b->numbers
                                  : memcmp(a->codes, b->codes, count * sizeof *a->codes) == 0) {
        return count;
    }
    size_t row = 0;
    if (a->type == COLUMN_NUMERIC) {
        while (row < count &&
               fabs(a->numbers[row] - b->numbers[row]) <= relative_slack * fabs(a->numbers[row])) {
            row++;
        }
    }
    while (a->type == COLUMN_NOMINAL && row < count && a->codes[row] == b->codes[row]) {
        row++;
    }
    return row;
}

static const char *cell_words(const Column *column, size_t row, NumberText *number) {
    if (column->type == COLUMN_NOMINAL) {
        return column->levels[column->codes[row]];
    }
    *number = number_exact(column->numbers[row]);
    return number->text;
}

/* Models in one table have the same columns, so any whose first cells differ may name the rows. */
static void offer_ids(Question *question, const Sheet *sheet) {
    const Table *table = sheet->table;
    const size_t sheet_models = table->row_count / sheet->row_count;
    for (size_t index = 0; sheet->header != NULL && index < table->column_count; index++) {
        const Column *column = &sheet->header->table->columns[index];
        const ColumnFacts *facts = resolver_facts(sheet->header, column);
        if (resolved(sheet->header, column)->role == NULL && !column->is_row_index &&
            !facts_have_fractions(facts) && facts->distinct > 1 &&
            2 * facts->distinct * sheet_models >= facts->known) {
            OFFER(question, NULL, {"id", column->name});
        }
    }
}

static Status refuse_difference(Context *context, const Sheet *first, const Sheet *other,
                                SheetRole role, size_t row) {
    const bool has_ids = first->idle_ids != NULL ||
                         (first->columns[SHEET_ID] != NULL && other->columns[SHEET_ID] != NULL);
    const char *cure = "models can be paired only if they agree on this column; ⟦`assay compare "
                       "--unpaired`⟧ needs no pairs";
    if (role == SHEET_ACTUAL) {
        cure = has_ids ? "rows of one id must agree, so check that the files are of one test set; "
                         "separate cohorts need ⟦`assay compare --unpaired`⟧"
                       : "rows were matched by position, so put them in one order or give ⟦--id⟧";
    }
    NumberText numbers[2];
    Question question = question_start(context);
    if (role == SHEET_ACTUAL && !has_ids && first->table == other->table) {
        offer_ids(&question, first);
    }
    return ASK(&question, "%s, column '%s' has '%s' where %s has '%s'; %s",
               sheet_place(context, other, row), other->columns[role]->name,
               cell_words(other->columns[role], row, &numbers[0]), sheet_place(context, first, row),
               cell_words(first->columns[role], row, &numbers[1]), cure);
}

/* Different actual values are refused, unless the samples are independent; any other difference
 * only where models must be paired. */
static Status check_agreement(Context *context, const Sheet *first, const Sheet *other,
                              const PredictionOptions *options, bool *agree) {
    const bool needs_pairing = options->needs_pairing;
    for (SheetRole role = SHEET_ACTUAL; role < SHEET_MODEL; role++) {
        const Column *a = first->columns[role];
        const Column *b = other->columns[role];
        const bool may_differ = role == SHEET_ID || role == SHEET_TIME;
        if (may_differ || a == NULL || b == NULL) {
            *agree &= may_differ || a == b || needs_pairing;
            continue;
        }
        size_t row = 0;
        if (role == SHEET_ACTUAL || role == SHEET_EVENT || is_amount_role(role)) {
            row = first_difference(a, b, first->row_count);
        } else {
            TRY(first_regrouping(context->arena, a, b, first->row_count, &row));
        }
        if (row < first->row_count && !options->are_independent &&
            (role == SHEET_ACTUAL || role == SHEET_EVENT || needs_pairing)) {
            return refuse_difference(context, first, other, role, row);
        }
        *agree &= row == first->row_count;
    }
    return check_same_subgroups(context, first, other, needs_pairing, agree);
}

/* Without ids, only sheets of one length can be matched. */
static const Sheet *find_other_length(SheetList sheets) {
    const bool has_ids = sheets_all_have(sheets, SHEET_ID);
    for (size_t index = 1; !has_ids && index < sheets.count; index++) {
        if (sheets.items[index].place_count != sheets.items->place_count) {
            return &sheets.items[index];
        }
    }
    return NULL;
}

static Status keep_apart(Context *context, const PredictionOptions *options, bool *joined) {
    *joined = false;
    if (options->are_independent) {
        return ASSAY_OK;
    }
    add_note(context, NOTE_UNMATCHED,
             "The models were not tested on the same rows, folds and weights, so each is scored "
             "on its own. Their figures may differ for that reason alone.");
    return ASSAY_OK;
}

static Status refuse_counts(Context *context, const Sheet *sheet) {
    Question question = question_start(context);
    OFFER_COMMAND(&question, "to compare them without pairs", "compare", {"unpaired", NULL});
    return ASK(&question, "%s holds counts, which do not say which rows the models share",
               sheet->table->source);
}

/* Whether they have no ids and lack no row, so that each row is already in its place. */
static bool are_aligned(SheetList sheets) {
    for (const Sheet *sheet = sheets.items; sheet < sheets.items + sheets.count; sheet++) {
        if (sheet->places != NULL || sheet->row_count != sheets.items->place_count) {
            return false;
        }
    }
    return !sheets_all_have(sheets, SHEET_ID);
}

Status join_sheets(Context *context, SheetList sheets, const PredictionOptions *options,
                   bool *joined) {
    const bool needs_pairing = options->needs_pairing;
    *joined = true;
    if (sheets.count == 1) {
        return ASSAY_OK;
    }
    for (const Sheet *sheet = sheets.items; sheet < sheets.items + sheets.count; sheet++) {
        if (sheet->is_counted) {
            return needs_pairing ? refuse_counts(context, sheet)
                                 : keep_apart(context, options, joined);
        }
    }
    const Sheet *odd = find_other_length(sheets);
    if (odd != NULL && needs_pairing) {
        return BAD_INPUT(context,
                         "'%s' has %s rows and '%s' has %s, so they cannot be matched by position; "
                         "name a column that identifies each row with ⟦--id⟧, or for separate "
                         "cohorts use ⟦`assay compare --unpaired`⟧",
                         sheets.items->models->name, number_count(sheets.items->place_count).text,
                         odd->models->name, number_count(odd->place_count).text);
    }
    if (odd != NULL) {
        return keep_apart(context, options, joined);
    }
    const bool needs_matching = !are_aligned(sheets);
    Matching matching = {.code_count = sheets.items->row_count,
                         .shared_count = sheets.items->row_count};
    SheetList shared = sheets;
    TRY(needs_matching ? match_rows(context, sheets, &matching) : ASSAY_OK);
    NEW(context->arena, shared.items, sheets.count);
    memcpy(shared.items, sheets.items, sheets.count * sizeof *sheets.items);
    TRY(needs_matching ? keep_shared(context, shared, &matching) : ASSAY_OK);
    const size_t count = matching.shared_count;
    bool agree = true;
    bool loses_rows = false;
    for (size_t index = 0; index < sheets.count; index++) {
        TRY(check_agreement(context, shared.items, &shared.items[index], options, &agree));
        loses_rows |= sheets.items[index].row_count > count;
    }
    if (!needs_pairing && (loses_rows || !agree)) {
        return keep_apart(context, options, joined);
    }
    if (count == 0) {
        return BAD_INPUT(context, "%s: no row is shared by all the models; check their ids",
                         sheets.items->table->source);
    }
    if (loses_rows) {
        add_note(context, NOTE_UNMATCHED,
                 "Left out %s of %s rows, which some model lacks. If a model skipped the hard "
                 "ones, the rest flatter it.",
                 number_count(matching.code_count - count).text,
                 number_count(matching.code_count).text);
    }
    memcpy(sheets.items, shared.items, sheets.count * sizeof *sheets.items);
    return ASSAY_OK;
}
