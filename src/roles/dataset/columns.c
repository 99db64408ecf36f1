/* Giving each column of a data set's main file its role. */
#include "base/ask.h"
#include "base/date.h"
#include "base/shell_word.h"
#include "data/levels.h"
#include "data/sparse.h"
#include "roles/dataset/draft.h"
#include "roles/subgroups.h"
#include "roles/vocabulary.h"
#include <string.h>

enum {
    JUDGED_LEVELS = 100,
    MIN_DATES_OF_SERIES = 12,   /* fewer only label batches */
    ROWS_PER_TURN = 10,         /* in a series or several, at most one row in so many turns back */
    MIN_ROWS_OF_IDENTIFIER = 20 /* fewer words may all differ by chance */
};

static const char *role_column_name(const DatasetOptions *options, Role role) {
    const char *const names[ROLE_COUNT] = {options->target, options->group, options->time,
                                           options->weight, options->fold_column};
    return names[role];
}

static ColumnUse role_use(const DatasetOptions *options, Role role) {
    if (role == ROLE_TARGET) {
        const int problem = options->problem >= 0 ? options->problem : options->implied_problem;
        if (problem == TARGET_CLASSES) {
            return USE_LABELS;
        }
        return options->problem == TARGET_NUMBERS ? USE_NUMBERS : USE_GUESS;
    }
    if (role == ROLE_WEIGHT) {
        return USE_NUMBERS;
    }
    return role == ROLE_GROUP ? USE_NAMES : USE_GUESS;
}

static bool is_among(Arena *arena, TextList items, const char *name) {
    bool is_found = false;
    for (size_t item = 0; item < items.count; item++) {
        is_found |= text_equal_folded(by_column_name(arena, items.items[item]), name);
    }
    return is_found;
}

Status keep_columns_with_roles(Context *context, DatasetOptions *options, TextList *ignore) {
    const TextList given = *ignore;
    *ignore = (TextList){0};
    for (size_t item = 0; item < given.count; item++) {
        Role role = 0;
        while (role < ROLE_COUNT &&
               (role_column_name(options, role) == NULL ||
                !text_equal_folded(role_column_name(options, role), given.items[item]))) {
            role++;
        }
        if (role == ROLE_TARGET) {
            return BAD_USAGE(context,
                             "column '%s' is given to both ⟦--target⟧ and ⟦--ignore⟧; drop one",
                             given.items[item]);
        }
        if (role == ROLE_COUNT) {
            const bool is_by = is_among(context->arena, options->by, given.items[item]);
            TRY(text_list_add(context->arena, is_by ? &options->ignored_by : ignore,
                              given.items[item]));
        }
    }
    return ASSAY_OK;
}

typedef struct Casting {
    const ReadOptions *reading;
    const DatasetOptions *options;
    ptrdiff_t columns[ROLE_COUNT];
    bool *is_taken; /* by column: it has a role, or --where fixes its value */
} Casting;

static Status cast_named_columns(Context *context, const Table *header, Casting *casting,
                                 ColumnUse *uses) {
    const DatasetOptions *options = casting->options;
    const Column *column = NULL;
    /* The target comes last, to see whether its column is taken. The others may share one. */
    for (size_t step = 1; step <= ROLE_COUNT; step++) {
        const Role role = (Role)(ROLE_COUNT - step);
        const char *name = role_column_name(options, role);
        casting->columns[role] = NO_COLUMN;
        if (name == NULL) {
            continue;
        }
        TRY(table_find(context, header, role_flag(role), name, &column));
        const ptrdiff_t index = column - header->columns;
        if (role == ROLE_TARGET && casting->is_taken[index]) {
            Role rival = ROLE_GROUP;
            while (casting->columns[rival] != index) {
                rival++;
            }
            return BAD_USAGE(context, "column '%s' is given to both ⟦--target⟧ and %s; drop one",
                             column->name, role_flag(rival));
        }
        if (!casting->is_taken[index]) {
            uses[index] = role_use(options, role);
        }
        casting->columns[role] = index;
        casting->is_taken[index] = true;
    }
    return ASSAY_OK;
}

static Status cast_columns(Context *context, void *state, const Table *header, ColumnUse *uses) {
    Casting *casting = state;
    NEW(context->arena, casting->is_taken, header->column_count);
    TRY(cast_named_columns(context, header, casting, uses));
    for (size_t index = 0; index < header->column_count; index++) {
        if (!casting->is_taken[index] &&
            read_tests_column(casting->reading, &header->columns[index])) {
            casting->is_taken[index] = true;
            uses[index] = USE_SKIP;
        }
    }
    for (size_t item = 0; item < casting->options->by.count; item++) {
        const Column *column;
        TRY(table_find(context, header, "⟦--by⟧",
                       by_column_name(context->arena, casting->options->by.items[item]), &column));
        const ptrdiff_t index = column - header->columns;
        const bool is_ignored =
            is_among(context->arena, casting->options->ignored_by, column->name);
        uses[index] = uses[index] == USE_SKIP || is_ignored ? USE_NAMES : uses[index];
        casting->is_taken[index] |= is_ignored;
    }
    for (size_t index = header->column_count; casting->columns[ROLE_TARGET] == NO_COLUMN;) {
        if (index-- == 0) {
            return BAD_INPUT(context,
                             "%s has no column left to be the target; each is ignored or has "
                             "another role",
                             header->source);
        }
        if (!casting->is_taken[index] && !header->columns[index].is_row_index) {
            casting->columns[ROLE_TARGET] = (ptrdiff_t)index;
            casting->is_taken[index] = true;
            uses[index] = role_use(casting->options, ROLE_TARGET);
        }
    }
    return ASSAY_OK;
}

typedef enum Flaw { FLAW_ROW_INDEX, FLAW_FREE_TEXT, FLAW_IDENTIFIER, FLAW_EMPTY, FLAW_NONE } Flaw;

static const char *const flaw_explanations[FLAW_NONE] = {
    [FLAW_ROW_INDEX] = "it only numbers the rows, and their order can give the target away. To use "
                       "it, give it a name",
    [FLAW_FREE_TEXT] = "learners cannot use free text. If the strings are categories, declare them "
                       "as {a,b,...}",
    [FLAW_IDENTIFIER] = "every row has different text, as with names or ids, so nothing learned "
                        "would carry over to new rows. ⟦--ignore⟧ does the same without this note",
    [FLAW_EMPTY] = "every value is missing. ⟦--ignore⟧ does the same without this note"};

static Status find_flaw(Arena *arena, const Column *column, size_t row_count, Flaw *flaw) {
    *flaw = FLAW_NONE;
    if (column->is_row_index || column->is_free_text) {
        *flaw = column->is_row_index ? FLAW_ROW_INDEX : FLAW_FREE_TEXT;
        return ASSAY_OK;
    }
    if (column->declared) {
        return ASSAY_OK;
    }
    if (column_first_known(column, row_count) == row_count) {
        *flaw = FLAW_EMPTY;
    } else if (column->type == COLUMN_NOMINAL && column->level_count >= MIN_ROWS_OF_IDENTIFIER) {
        LevelCounts counts;
        TRY(levels_count(arena, column, row_count, &counts));
        *flaw = counts.occurring == counts.known ? FLAW_IDENTIFIER : FLAW_NONE;
    }
    return ASSAY_OK;
}

static void note_left_out(Context *context, const Table *table, Flaw flaw, const TextList *names) {
    Buffer list = {.arena = context->arena};
    if (flaw == FLAW_ROW_INDEX) {
        buffer_add(&list, "the first column");
    } else {
        buffer_format(&list, "column%s ", plural(names->count));
        buffer_add_names(&list, names->items, names->count, MAX_NAMES_SHOWN);
    }
    add_note(context, NOTE_UNUSED_COLUMN, "%s: left out %s, since %s.", table->name,
             buffer_text(&list), flaw_explanations[flaw]);
}

/* They are not converted, since 01/02/2024 may be in either of two months. */
static void note_unread_dates(Context *context, const Table *table, const Column *column) {
    const size_t judged = column->level_count < JUDGED_LEVELS ? column->level_count : JUDGED_LEVELS;
    const char *example = NULL;
    size_t dates = 0;
    for (size_t level = 0; level < judged && !column->declared; level++) {
        if (date_is_in_other_form(column->levels[level]) && dates++ == 0) {
            example = column->levels[level];
        }
    }
    if (2 * dates > judged) {
        add_note(
            context, NOTE_UNREAD_DATES,
            "%s, column '%s': values such as '%.40s' look like dates, but were read as labels, "
            "which have no order. To use them as dates, write them as 2024-12-31.",
            table->name, column->name, example);
    }
}

static bool is_wanted_as_feature(const DatasetOptions *options, const Column *column) {
    const Table alone = {.columns = (Column *)column, .column_count = 1};
    for (size_t item = 0; item < options->features.count; item++) {
        if (table_lookup(&alone, options->features.items[item]) != NULL) {
            return true;
        }
    }
    return false;
}

/* Takes the ids. Of several kinds of owner, the fewest make the groups, since they hold the rest
 * where one lies within another. */
static Status cast_ids(Context *context, const Table *table, Casting *casting, Draft *draft) {
    const DatasetOptions *options = casting->options;
    size_t fewest = options->group == NULL && !options->is_split_by_time ? SIZE_MAX : 0;
    size_t left = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        left += !casting->is_taken[index] && table->columns[index].type != COLUMN_SKIPPED;
    }
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        if (casting->is_taken[index] || column->type == COLUMN_SKIPPED || column->is_row_index ||
            is_wanted_as_feature(options, column)) {
            continue;
        }
        Identity identity = IDENTIFIES_NOTHING;
        size_t distinct = 0;
        TRY(find_identity(context, column, table->row_count, &identity, &distinct));
        if (identity == IDENTIFIES_OWNERS && distinct < fewest) {
            fewest = distinct;
            casting->columns[ROLE_GROUP] = (ptrdiff_t)index;
            draft->has_guessed_groups = true;
        }
        if (identity == MAY_IDENTIFY_ROWS) {
            const char *word = shell_list(context->arena, &column->name, 1);
            add_warning(context, NOTE_IDENTIFIER,
                        "%s: '%s' goes by one from row to row, as an id does, and ids can give the "
                        "target away. If it is one, add ⟦--ignore %s⟧; if it is a measurement, "
                        "⟦--feature %s⟧",
                        table->name, column->name, word, word);
        }
        /* The only column to learn from is meant for that, unless its name says otherwise. */
        if (identity == IDENTIFIES_ROWS &&
            (left > 1 || header_naming(column->name) != NAMES_UNKNOWN)) {
            casting->is_taken[index] = true;
            draft->has_text_ids |=
                column->type == COLUMN_NOMINAL && (!column->declared || column->is_free_text);
            TRY(text_list_add(context->arena, &draft->id_columns, column->name));
        }
    }
    if (!draft->has_guessed_groups) {
        return ASSAY_OK;
    }
    Column *groups = &table->columns[casting->columns[ROLE_GROUP]];
    casting->is_taken[casting->columns[ROLE_GROUP]] = true;
    TRY(column_as_labels(context, groups, table->row_count, groups));
    return text_list_add(context->arena, &draft->id_columns, groups->name);
}

/* Dates say when each row was made if the file follows them, forwards or backwards and perhaps
 * series by series, or if the header says nothing else. A date of birth does neither. */
static bool dates_the_rows(const Column *column, size_t row_count) {
    double seen[MIN_DATES_OF_SERIES];
    size_t distinct = 0;
    size_t rises = 0;
    size_t falls = 0;
    size_t undated = 0;
    for (size_t row = 0; row < row_count; row++) {
        const double date = column->numbers[row];
        size_t at = 0;
        while (distinct < MIN_DATES_OF_SERIES && at < distinct && seen[at] != date) {
            at++;
        }
        if (distinct < MIN_DATES_OF_SERIES && at == distinct && !column_is_missing(column, row)) {
            seen[distinct++] = date;
        }
        undated += column_is_missing(column, row);
        rises += row > 0 && date > column->numbers[row - 1];
        falls += row > 0 && date < column->numbers[row - 1];
    }
    const bool is_sorted = (rises < falls ? rises : falls) * ROWS_PER_TURN <= rises + falls;
    return distinct == MIN_DATES_OF_SERIES && undated * ROWS_PER_TURN <= row_count &&
           (is_sorted ||
            header_is_among(column->name, " date datetime timestamp time day week month ds "));
}

/* Shuffled folds would test a series between the rows that they train on. Groups already keep each
 * one whole. The only column to learn from is meant for that. */
static void cast_dates(Context *context, const Table *table, Casting *casting) {
    const DatasetOptions *options = casting->options;
    ptrdiff_t found = NO_COLUMN;
    size_t left = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        if (casting->is_taken[index] || column->type == COLUMN_SKIPPED) {
            continue;
        }
        left += !column->is_row_index;
        if (found == NO_COLUMN && column->is_date && !is_wanted_as_feature(options, column) &&
            dates_the_rows(column, table->row_count)) {
            found = (ptrdiff_t)index;
        }
    }
    if (found != NO_COLUMN && casting->columns[ROLE_GROUP] == NO_COLUMN) {
        casting->columns[ROLE_TIME] = found;
        casting->is_taken[found] = left > 1;
        const char *name = table->columns[found].name;
        add_reading(context,
                    "%s: '%s' puts the rows in time, so that the results hold for later ones; "
                    "⟦--feature %s⟧ makes it a feature, and lets the rows be shuffled",
                    table->name, name, shell_list(context->arena, &name, 1));
    }
}

/* The rows' order is taken for their order in time only if no dates say otherwise. */
static Status check_file_order(Context *context, const Table *table, const DatasetOptions *options,
                               const Draft *draft) {
    const Column *unsorted = NULL;
    for (size_t index = ROLE_COUNT; index < draft->column_count; index++) {
        const Column *column = &draft->columns[index];
        if (!column->is_date || is_wanted_as_feature(options, column)) {
            continue;
        }
        size_t row = 1;
        while (row < table->row_count && !(column->numbers[row] < column->numbers[row - 1])) {
            row++;
        }
        if (row >= table->row_count) {
            return ASSAY_OK;
        }
        unsorted = unsorted != NULL ? unsorted : column;
    }
    if (unsorted == NULL) {
        return ASSAY_OK;
    }
    Question question = question_start(context);
    OFFER(&question, "if it says when each row was made", {"time", unsorted->name});
    OFFER(&question, "if the file is in order of time all the same", {"feature", unsorted->name});
    return ASK(&question,
               "%s: ⟦--plan time⟧ would follow the order of the file, but the dates in '%s' do not",
               table->source, unsorted->name);
}

static Status gather_features(Context *context, const Table *table, const bool *is_taken,
                              Draft *draft) {
    TextList left_out[FLAW_NONE] = {0};
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        if (is_taken[index] || column->type == COLUMN_SKIPPED) {
            continue;
        }
        note_unread_dates(context, table, column);
        Flaw flaw = FLAW_NONE;
        TRY(find_flaw(context->arena, column, table->row_count, &flaw));
        if (flaw == FLAW_NONE) {
            draft->columns[draft->column_count++] = *column;
        } else {
            TRY(text_list_add(context->arena, &left_out[flaw], column->name));
            TRY(text_list_add(context->arena, &draft->spare_columns, column->name));
        }
    }
    for (Flaw flaw = 0; flaw < FLAW_NONE; flaw++) {
        if (left_out[flaw].count > 0) {
            note_left_out(context, table, flaw, &left_out[flaw]);
        }
    }
    return ASSAY_OK;
}

static void set_aside_subgroups(Arena *arena, const Table *table, TextList by, Draft *draft) {
    for (size_t item = 0; item < by.count; item++) {
        const Column *column = table_lookup(table, by_column_name(arena, by.items[item]));
        if (column != NULL && draft_find(draft, column->name) == NULL) {
            draft->columns[draft->column_count++] = *column;
            draft->aside_count++;
        }
    }
}

const Column *draft_find(const Draft *draft, const char *name) {
    for (const Column *at = draft->columns; at < draft->columns + draft->column_count; at++) {
        if (at->type != COLUMN_SKIPPED && text_equal(at->name, name)) {
            return at;
        }
    }
    return NULL;
}

/* A column of a sparse block must stand alone to be given a role, tested or left out. */
static bool names_array_column(Arena *arena, const ReadOptions *reading,
                               const DatasetOptions *options) {
    const TextList lists[] = {reading->ignore, reading->where, options->features, options->by};
    bool names = false;
    for (const TextList *list = lists; list < lists + COUNT_OF(lists); list++) {
        for (size_t at = 0; at < list->count; at++) {
            const char *item = list->items[at];
            const char *name = arena_format(arena, "%.*s", (int)strcspn(item, "!=<>:"), item);
            names |= name != NULL && is_array_column_name(name);
        }
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const char *name = role_column_name(options, role);
        names |= name != NULL && is_array_column_name(name);
    }
    return names;
}

Status draft_read(Context *context, Input input, const ReadOptions *reading,
                  const DatasetOptions *options, Table *table, Draft *draft) {
    Casting casting = {.reading = reading, .options = options};
    const ColumnChooser chooser = {.choose = cast_columns,
                                   .state = &casting,
                                   .takes_sparse =
                                       !names_array_column(context->arena, reading, options)};
    TRY(read_table(context, input, reading, &chooser, table));

    *draft = (Draft){.column_count = ROLE_COUNT, .sparse = table->sparse};
    NEW(context->arena, draft->columns, ROLE_COUNT + table->column_count);
    TRY(cast_ids(context, table, &casting, draft));
    if (options->may_guess_time) {
        cast_dates(context, table, &casting);
    }
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const ptrdiff_t index = casting.columns[role];
        draft->columns[role] =
            index == NO_COLUMN ? (Column){.type = COLUMN_SKIPPED} : table->columns[index];
    }
    TRY(gather_features(context, table, casting.is_taken, draft));
    if (options->is_split_by_time && options->time == NULL) {
        TRY(check_file_order(context, table, options, draft));
    }
    set_aside_subgroups(context->arena, table, options->by, draft);
    return draft_settle_rows(context, table, reading, options, draft);
}
