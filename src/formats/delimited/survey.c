/* Turns the tally of each column's cells into a plan for reading it, or into a message. */
#include "formats/delimited/survey.h"

#include "base/ask.h"

enum { FIRST_ROWS = 48, CELLS_PER_STRAY = 20, MIN_CONTRADICTING_CELLS = 5 };

typedef struct Surveyor {
    Context *context;
    const Layout *layout;
    const Table *table;
    Tally *tallies;
    bool saw_all;
    bool uses_mark[2]; /* by DecimalMark: some numeric column needs it */
    bool has_doubt;    /* only all the rows can settle it */
} Surveyor;

static const char *place(const Surveyor *surveyor, size_t column, Sighting cell) {
    Arena *arena = surveyor->context->arena;
    const char *text = arena_format(
        arena, "%s, line %zu, column '%s': '%s'", surveyor->layout->source->path, cell.line,
        surveyor->table->columns[column].name, field_excerpt(arena, cell.field));
    return text != NULL ? text : surveyor->layout->source->path;
}

/* Whether something unusual can be reported now. If not, the survey is repeated on all rows. */
static bool is_certain(Surveyor *surveyor) {
    surveyor->has_doubt |= !surveyor->saw_all;
    return surveyor->saw_all;
}

static Status refuse_cell(Surveyor *surveyor, size_t column, Sighting cell, const char *fault) {
    if (!is_certain(surveyor)) {
        return ASSAY_OK;
    }
    return BAD_INPUT(surveyor->context, "%s %s", place(surveyor, column, cell), fault);
}

/* Codes such as 2, 3, 4 and "5more" are labels; "unknown" among ages is a fault. */
static bool are_strays(const Tally *tally, size_t values, size_t others) {
    return values > others &&
           (others == 1 || others * CELLS_PER_STRAY <= values ||
            (!tally->has_varied_words && tally->has_measurements) ||
            tally->needs_mark[MARK_POINT].count + tally->needs_mark[MARK_COMMA].count > others);
}

static Status choose_reading(Surveyor *surveyor, size_t column, ColumnUse use, Reading *reading) {
    const Tally *tally = &surveyor->tallies[column];
    const bool is_date = tally->kinds[CELL_DATE].count > tally->kinds[CELL_NUMBER].count;
    const Sighting words = tally->kinds[CELL_WORD];
    const Sighting rivals = tally->kinds[is_date ? CELL_NUMBER : CELL_DATE];
    const size_t values = tally->kinds[is_date ? CELL_DATE : CELL_NUMBER].count;
    const size_t others = words.count + rivals.count;
    *reading = is_date ? READ_DATES : READ_NUMBERS;
    if (others == 0) {
        const bool are_labels = use == USE_GUESS && tally->has_long_wholes && !tally->has_fractions;
        *reading = are_labels ? READ_LABELS : *reading;
        return ASSAY_OK;
    }
    const Sighting odd = words.count > 0 ? words : rivals;
    if (use == USE_NUMBERS || are_strays(tally, values, others)) {
        return refuse_cell(surveyor, column, odd,
                           is_date ? "is not a date like the rest of the column; write it as "
                                     "2024-12-31, or as NA if it is missing"
                                   : "is not a number; correct it, or write NA if it is missing");
    }
    *reading = READ_LABELS;
    if (values * WORDS_PER_NOTED_NUMBER >= others && is_certain(surveyor)) {
        add_note(surveyor->context, NOTE_MIXED_COLUMN,
                 "%s and %zu more cell%s of text stand among %zu %s%s, so the column was read as "
                 "labels, which have no order. If the text means a missing value, write NA.",
                 place(surveyor, column, odd), others - 1, plural(others - 1), values,
                 is_date ? "date" : "number", plural(values));
    }
    return ASSAY_OK;
}

/* The mark that the user gave, or else that most of the column's numbers need. */
static DecimalMark own_mark(const Surveyor *surveyor, const Tally *tally) {
    const size_t points = tally->needs_mark[MARK_POINT].count;
    const size_t commas = tally->needs_mark[MARK_COMMA].count;
    if (surveyor->layout->mark != MARK_UNKNOWN || points + commas == 0) {
        return surveyor->layout->mark;
    }
    return commas > points ? MARK_COMMA : MARK_POINT;
}

/* If every number has three digits after the other mark, they are as likely decimals as thousands.
 * Between commas, a quoted "1,234" is plainly the latter. */
static Status check_borrowed_mark(Surveyor *surveyor, size_t column, DecimalMark mark) {
    const Tally *tally = &surveyor->tallies[column];
    const Sighting others = tally->ambiguous[mark == MARK_POINT ? MARK_COMMA : MARK_POINT];
    if (others.count < MIN_CONTRADICTING_CELLS || others.count < tally->kinds[CELL_NUMBER].count ||
        tally->unit != 0 || (mark == MARK_POINT && surveyor->layout->dialect.delimiter != ';') ||
        !is_certain(surveyor)) {
        return ASSAY_OK;
    }
    Question question = question_start(surveyor->context);
    OFFER(&question, "if it parts thousands", {"decimal", mark == MARK_POINT ? "point" : "comma"});
    return ASK(&question,
               "%s and the rest of its column seem to have another decimal mark than other "
               "columns; write all with the same one",
               place(surveyor, column, others));
}

/* For a column whose own numbers do not tell. */
static Status borrow_mark(Surveyor *surveyor, size_t column, DecimalMark *mark) {
    const Sighting *ambiguous = surveyor->tallies[column].ambiguous;
    const char delimiter = surveyor->layout->dialect.delimiter;
    if (surveyor->uses_mark[MARK_POINT] != surveyor->uses_mark[MARK_COMMA]) {
        *mark = surveyor->uses_mark[MARK_POINT] ? MARK_POINT : MARK_COMMA;
        return check_borrowed_mark(surveyor, column, *mark);
    }
    const bool has_commas = ambiguous[MARK_COMMA].count > 0;
    if (!has_commas && ambiguous[MARK_POINT].count == 0) {
        return ASSAY_OK;
    }
    /* 950 beside 1.234 suggests thousands. Without such a number, all have three decimals. */
    const bool has_wholes =
        delimiter != ',' && surveyor->tallies[column].in_unit.count > ambiguous[MARK_POINT].count;
    if (!has_commas && !has_wholes && delimiter != ';' && !surveyor->uses_mark[MARK_COMMA]) {
        *mark = MARK_POINT;
        surveyor->has_doubt |= delimiter != ',' && !surveyor->saw_all;
        return ASSAY_OK;
    }
    if (!is_certain(surveyor)) {
        return ASSAY_OK;
    }
    Question question = question_start(surveyor->context);
    OFFER(&question, "if it has decimals", {"decimal", has_commas ? "comma" : "point"});
    OFFER(&question, "if not", {"decimal", has_commas ? "point" : "comma"});
    return ASK(&question, "%s could have decimals or a thousands separator",
               place(surveyor, column, ambiguous[has_commas ? MARK_COMMA : MARK_POINT]));
}

static Status plan_numbers(Surveyor *surveyor, size_t column, ColumnPlan *plan) {
    const Tally *tally = &surveyor->tallies[column];
    plan->unit = tally->unit;
    plan->has_spread = tally->spreads.count > 0;
    if (plan->mark == MARK_UNKNOWN) {
        TRY(borrow_mark(surveyor, column, &plan->mark));
    }
    if (plan->mark == MARK_POINT && tally->needs_mark[MARK_COMMA].count > 0) {
        return refuse_cell(surveyor, column, tally->needs_mark[MARK_COMMA],
                           "is not a number with a decimal point; correct it, or pass ⟦--decimal "
                           "comma⟧ if the whole file has decimal commas");
    }
    if (plan->mark == MARK_COMMA && tally->needs_mark[MARK_POINT].count > 0) {
        return refuse_cell(surveyor, column, tally->needs_mark[MARK_POINT],
                           "is not a number with a decimal comma; correct it, or pass ⟦--decimal "
                           "point⟧ if the whole file has decimal points");
    }
    if (tally->other_unit.count > 0) {
        const bool first_is_odd = tally->in_unit.count < tally->other_unit.count;
        return refuse_cell(surveyor, column, first_is_odd ? tally->in_unit : tally->other_unit,
                           "is not in the same unit as the rest of the column; write a percent or "
                           "currency sign on all of its numbers, or on none");
    }
    return ASSAY_OK;
}

static Status make_plans(Surveyor *surveyor, const ColumnUse *uses, ColumnPlan *plans) {
    static const Reading fixed_readings[] = {[USE_LABELS] = READ_LABELS,
                                             [USE_NAMES] = READ_NAMES,
                                             [USE_IDS] = READ_NAMES,
                                             [USE_SKIP] = READ_NOTHING};
    for (size_t i = 0; i < surveyor->layout->width; i++) {
        ColumnPlan *plan = &plans[i];
        *plan = (ColumnPlan){.reading = fixed_readings[uses[i]],
                             .mark = own_mark(surveyor, &surveyor->tallies[i]),
                             .is_guessed = uses[i] == USE_GUESS,
                             .may_be_labels =
                                 uses[i] == USE_GUESS && !surveyor->tallies[i].has_fractions,
                             .holds_scores = surveyor->layout->holds_scores};
        if (uses[i] == USE_GUESS || uses[i] == USE_NUMBERS) {
            TRY(choose_reading(surveyor, i, uses[i], &plan->reading));
        }
        if (plan->reading == READ_NUMBERS && plan->mark != MARK_UNKNOWN) {
            surveyor->uses_mark[plan->mark] = true;
        }
    }
    for (size_t i = 0; i < surveyor->layout->width; i++) {
        if (plans[i].reading == READ_NUMBERS) {
            TRY(plan_numbers(surveyor, i, &plans[i]));
        } else if (uses[i] == USE_IDS && !surveyor->saw_all) {
            plans[i] = (ColumnPlan){.reading = READ_NUMBERS, .is_serial = true};
        }
    }
    return ASSAY_OK;
}

static Status survey_rows(Surveyor *surveyor, const ColumnUse *uses, size_t most_rows,
                          Survey *survey) {
    Context *context = surveyor->context;
    NEW(context->arena, surveyor->tallies, surveyor->layout->width);
    TRY(tally_rows(context, surveyor->layout, uses, most_rows, surveyor->tallies,
                   &surveyor->saw_all));
    survey->saw_all = surveyor->saw_all;
    TRY(make_plans(surveyor, uses, survey->plans));
    arena_release(context->arena, surveyor->tallies);
    return ASSAY_OK;
}

Status survey_columns(Context *context, const Layout *layout, const Table *table,
                      const ColumnUse *uses, bool of_all, Survey *survey) {
    const Surveyor fresh = {.context = context, .layout = layout, .table = table};
    NEW(context->arena, survey->plans, layout->width);
    Surveyor surveyor = fresh;
    TRY(survey_rows(&surveyor, uses, of_all ? SIZE_MAX : FIRST_ROWS, survey));
    if (surveyor.has_doubt) {
        surveyor = fresh;
        TRY(survey_rows(&surveyor, uses, SIZE_MAX, survey));
    }
    return ASSAY_OK;
}
