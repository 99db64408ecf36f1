/* Settling the roles in a table of scores that only its values show. */
#include "roles/scores/roles.h"

#include "base/ask.h"
#include "base/dictionary.h"
#include "base/number.h"
#include "data/levels.h"
#include "formats/cell.h"
#include "roles/join.h"
#include "roles/marks.h"
#include "roles/scores/header.h"
#include "roles/scores/measures.h"
#include "roles/scores/model_names.h"
#include "roles/scores/recurring.h"
#include "roles/scores/row_groups.h"
#include "roles/scores/scale.h"
#include "roles/scores/summaries.h"
#include "roles/scores/tallies.h"
#include "roles/scores/times.h"
#include "roles/scores/turned.h"
#include "roles/scores/unlike_rows.h"
#include <math.h>
#include <string.h>

enum { MAX_FEW_ROWS = 12, MAX_MARKS_SHOWN = 8 };

static Status find_lone_value(Context *context, const Table *table, ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    Question question = question_start(context);
    TextList names = {0};
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (at->type == COLUMN_NUMERIC && header_is_among(at->name, " overall composite ")) {
            columns->value = at;
            return ASSAY_OK;
        }
        const Meaning aside = aside_of(layout, at);
        const bool is_aside =
            aside != MEANING_COUNT &&
            (is_named(layout, at, aside) || aside == MEANS_SPREAD || aside == MEANS_STANDARD_ERROR);
        if (at->type == COLUMN_NUMERIC && !at->is_row_index && !is_key_column(columns, at) &&
            !is_aside) {
            columns->value = at;
            TRY(text_list_add(context->arena, &names, at->name));
            OFFER(&question, NULL, {"value", at->name});
        }
    }
    if (names.count == 0) {
        return BAD_INPUT(context, "%s has no column of numbers; name the scores' with ⟦--value⟧",
                         table->source);
    }
    return names.count == 1
               ? ASSAY_OK
               : ASK(&question, "%s: the scores could be in any of %s", table->source,
                     names_text(context->arena, names.items, names.count, MAX_OFFERS + 1));
}

/* Turns a column whose names all parse into numbers; leaves any other alone. */
static Status parse_names(Context *context, bool (*parse)(const char *, size_t, double *),
                          size_t row_count, Column *column) {
    if (column->type != COLUMN_NOMINAL) {
        return ASSAY_OK;
    }
    double *levels;
    NEW(context->arena, levels, column->level_count);
    for (size_t level = 0; level < column->level_count; level++) {
        if (!parse(column->levels[level], strlen(column->levels[level]), &levels[level])) {
            return ASSAY_OK;
        }
    }
    return levels_as_numbers(context->arena, column, levels, row_count, column);
}

static Status restore_numbers(Context *context, size_t row_count, Column *column) {
    return parse_names(context, number_parse, row_count, column);
}

/* True and false are passes and fails, but beside numbers they more likely describe the rows. */
static Status restore_passes(Context *context, Table *table, const ScoreColumns *columns) {
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        if (column->type == COLUMN_NUMERIC && index > 0 && !is_key_column(columns, column)) {
            return ASSAY_OK;
        }
    }
    for (size_t index = 0; index < table->column_count; index++) {
        Column *column = &table->columns[index];
        if (column->level_count > 0 && !is_key_column(columns, column)) {
            TRY(parse_names(context, truth_parse, table->row_count, column));
        }
    }
    return ASSAY_OK;
}

static Status restore_marks(Context *context, Table *table, ScoreLayout *layout) {
    const Column *words = layout->columns.value;
    const Column *numbers = words;
    TRY(read_marks(context, table, &numbers));
    Buffer key = {.arena = context->arena};
    bool *is_listed;
    NEW(context->arena, is_listed, words->level_count);
    for (size_t row = 0, listed = 0; row < table->row_count && listed < MAX_MARKS_SHOWN; row++) {
        if (!column_is_missing(words, row) && !is_listed[words->codes[row]]) {
            is_listed[words->codes[row]] = true;
            buffer_format(&key, "%s'%s' as %s", listed++ > 0 ? ", " : "",
                          words->levels[words->codes[row]],
                          number_exact(numbers->numbers[row]).text);
        }
    }
    add_reading(context, "%s: in '%s', counted %s", table->source, words->name, buffer_text(&key));
    table->columns[words - table->columns] = *numbers;
    resolved(&layout->resolver, words)->has_facts = false;
    return ASSAY_OK;
}

/* Numbers that name tasks are whole, and are not just 0 and 1 over and over. */
static bool looks_like_scores(const Column *column, size_t row_count) {
    static const double greatest_id = 1e40; /* a double that large is whole only by its size */
    bool is_pass_fail = row_count > 2;
    for (size_t row = 0; column->type == COLUMN_NUMERIC && row < row_count; row++) {
        const double value = column->numbers[row];
        if (value > floor(value) || fabs(value) > greatest_id) {
            return true;
        }
        is_pass_fail &= !(value < 0 || value > 1);
    }
    return column->type == COLUMN_NUMERIC && is_pass_fail;
}

/* Numbers that name tasks usually rise. If they do not, and the next column has whole numbers in
 * their range, they are as likely to be scores; so are cells such as "80%" and "0,8". */
static bool could_be_scores(const ScoreLayout *layout, const Column *numbers) {
    const Table *table = layout->resolver.table;
    const ColumnFacts *own = resolver_facts(&layout->resolver, table->columns);
    if (table->column_count == 1 || table->columns->declared || table->columns->is_date) {
        return false;
    }
    if (numbers->type != COLUMN_NUMERIC) {
        return own->are_numbers && (!own->are_whole || strchr(*own->labels.items, '%') != NULL);
    }
    size_t row = 1;
    while (row < table->row_count && numbers->numbers[row - 1] <= numbers->numbers[row]) {
        row++;
    }
    const ColumnFacts *next = resolver_facts(&layout->resolver, &table->columns[1]);
    return row < table->row_count && next->are_whole && next->greatest > 1 &&
           own->least <= next->greatest && next->least <= own->greatest;
}

/* In "dataset,model,baseline", a column of scores only happens to be called "model". */
static Status unmask_wide_table(Context *context, Table *table, ScoreLayout *layout) {
    Column *column = &table->columns[layout->columns.model - table->columns];
    Column numbers = *column;
    TRY(restore_numbers(context, table->row_count, &numbers));
    if (looks_like_scores(&numbers, table->row_count)) {
        *column = numbers;
        layout->columns.model = NULL;
        layout->is_long = false;
        resolved(&layout->resolver, column)->has_facts = false;
    }
    return ASSAY_OK;
}

/* The first column of a wide table names the tasks, unless it plainly holds a model's scores. */
static Status settle_first_column(Context *context, Table *table, ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    Column *first = table->columns;
    const bool is_keyed = columns->dataset != NULL || columns->item != NULL;
    if (is_key_column(columns, first) || columns->model != NULL) {
        return ASSAY_OK;
    }
    Column numbers = *first;
    TRY(restore_numbers(context, table->row_count, &numbers));
    const bool is_numeric = numbers.type == COLUMN_NUMERIC;
    if (first->is_row_index && is_numeric) {
        const bool next_names_tasks =
            layout->first->type == COLUMN_NOMINAL && !is_key_column(columns, layout->first);
        columns->dataset = next_names_tasks && !is_keyed ? layout->first : columns->dataset;
    } else if (looks_like_scores(&numbers, table->row_count) || (is_numeric && is_keyed)) {
        *first = numbers;
        resolved(&layout->resolver, first)->has_facts = false;
    } else if (columns->item == NULL) {
        *(columns->dataset == NULL ? &columns->dataset : &columns->item) = first;
        if (could_be_scores(layout, &numbers)) {
            Question question = question_start(context);
            OFFER(&question, "if it names the tasks", {"item", first->name}, {"rows", "datasets"});
            return ASK(&question,
                       "%s: the first column, '%s', may hold a model's scores; if so, add a column "
                       "of the tasks' names before it",
                       table->source, first->name);
        }
    }
    return ASSAY_OK;
}

static bool is_unique_text(const Column *column, size_t row_count) {
    return column->type == COLUMN_NOMINAL && column->level_count == row_count;
}

static bool has_words(const ScoreLayout *layout, const Column *column) {
    return !resolver_facts(&layout->resolver, column)->are_numbers;
}

/* As a question or a file's name does. */
static bool names_an_item(const char *name) {
    const char *dot = strrchr(name, '.');
    return strchr(name, '?') != NULL ||
           (dot != NULL && strspn(dot + 1, "abcdefghijklmnopqrstuvwxyz") == strlen(dot + 1) &&
            strlen(dot) <= strlen(".jpeg"));
}

/* Under a header that says nothing, a few short names, none of them a data set's. */
static bool may_name_models(const ScoreLayout *layout, const Column *column) {
    enum { MAX_PLAIN_MODELS = 50, MAX_NAME_BYTES = 60 };
    bool may = is_unique_text(column, layout->resolver.table->row_count) &&
               has_words(layout, column) && column->level_count <= MAX_PLAIN_MODELS &&
               header_naming(column->name) == NAMES_UNKNOWN &&
               name_strength(column->name, MEANS_ACTUAL) == NAME_ABSENT;
    for (size_t level = 0; may && level < column->level_count; level++) {
        const char *name = column->levels[level];
        may = strlen(name) <= MAX_NAME_BYTES && !names_an_item(name) &&
              name_strength(name, MEANS_BENCHMARK) == NAME_ABSENT &&
              !text_starts_folded(name, "fold");
    }
    return may;
}

/* No header names the models or the tasks, and some name measures. The rows may be one model's
 * tasks, or else models, or a search's trials. */
static Status settle_unnamed_rows(Context *context, const Table *table,
                                  const ScoresOptions *options, ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    const Column *value = columns->value != NULL ? columns->value : first_measure(layout, true);
    const Column *index = table->columns;
    const Column *names =
        index->is_row_index && is_unique_text(index, table->row_count) && has_words(layout, index)
            ? index
            : NULL;
    const Column *parameter = find_parameter(layout, false);
    bool has_errors = false;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const HeaderMeanings *name = meanings_of(layout, at);
        names = names_runs(at) && is_unique_text(at, table->row_count) ? at : names;
        has_errors |= name->strengths[MEANS_STANDARD_ERROR] != NAME_ABSENT;
    }
    if (value == NULL || options->rows != ROWS_GUESS || options->among_several ||
        (has_tasks(columns) && parameter == NULL)) {
        return ASSAY_OK;
    }
    const bool are_named = may_name_models(layout, layout->first) &&
                           facts_have_fractions(resolver_facts(&layout->resolver, value));
    if (names == NULL && options->needs_rivals && are_named) {
        names = layout->first; /* one model's tasks would leave nothing to compare */
    }
    names = table_lookup(table, "support") == NULL ? names : NULL; /* or they are classes */
    if (names != NULL && (options->needs_rivals || has_errors || parameter != NULL) &&
        (columns->value != NULL || parameter != NULL)) {
        const bool is_chosen = options->value != NULL || options->metric != NULL;
        *columns = (ScoreColumns){.model = names, .value = is_chosen ? columns->value : NULL};
        layout->is_long = false;
        return ASSAY_OK;
    }
    const Column *first = layout->first;
    const bool may_be_models =
        columns->value != NULL &&
        (options->needs_rivals ||
         (are_named && table->row_count <= MAX_FEW_ROWS && table_lookup(table, "support") == NULL));
    if ((parameter == NULL && !may_be_models) || first == value ||
        (parameter == NULL &&
         !(has_words(layout, first) && is_unique_text(first, table->row_count)))) {
        return ASSAY_OK;
    }
    Question question = question_start(context);
    if (facts_are_unique(resolver_facts(&layout->resolver, first))) {
        OFFER(&question, "to rank the rows", {"model", first->name}, {"value", value->name});
    }
    if (!options->needs_rivals) {
        OFFER(&question, "if they are one model's items", {"rows", "items"},
              {"value", value->name});
    }
    return parameter != NULL
               ? ASK(&question, "%s: with '%s' beside '%s', the rows look like a search's trials",
                     table->source, parameter->name, value->name)
               : ASK(&question,
                     "%s holds one model's '%s', unless the rows named in '%s' are models",
                     table->source, value->name, first->name);
}

/* Fractions in no order are one more measure. In order, they may be a setting that was swept. */
static bool holds_unknown_measure(const ScoreLayout *layout, const Column *column) {
    const size_t row_count = layout->resolver.table->row_count;
    Column numbers = *column;
    bool rises = false;
    bool falls = false;
    if (restore_numbers(layout->resolver.context, row_count, &numbers) != ASSAY_OK ||
        !facts_have_fractions(resolver_facts(&layout->resolver, column)) ||
        is_setting(layout, column) || header_naming(column->name) != NAMES_UNKNOWN) {
        return false;
    }
    for (size_t row = 1; numbers.type == COLUMN_NUMERIC && row < row_count; row++) {
        rises |= numbers.numbers[row] > numbers.numbers[row - 1];
        falls |= numbers.numbers[row] < numbers.numbers[row - 1];
    }
    return rises && falls;
}

static void name_tasks_by_first_column(ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    const Column *first = layout->first;
    if (columns->dataset == NULL && columns->item == NULL && first != columns->value &&
        first->type != COLUMN_SKIPPED && !names_only_a_measure(first->name) &&
        !is_named(layout, first, MEANS_ACTUAL) && !is_key_column(columns, first) &&
        !is_size_column(columns, first) && !holds_unknown_measure(layout, first)) {
        *(is_named(layout, first, MEANS_REPEAT) ? &columns->repeat : &columns->dataset) = first;
    }
}

static bool all_start_with(const Column *column, const char *prefix) {
    bool all_do = column != NULL && column->type == COLUMN_NOMINAL;
    for (size_t level = 0; all_do && level < column->level_count; level++) {
        all_do = text_starts_folded(column->levels[level], prefix);
    }
    return all_do;
}

/* Beside folds, a `seed` that tells no rows apart is only a record of each run's seed. */
static Status check_repeats(Context *context, const Table *table, ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    if (columns->fold == NULL ||
        meanings_of(layout, columns->repeat)->strengths[MEANS_REPEAT] != NAME_WEAK) {
        return ASSAY_OK;
    }
    const JoinSide others = {
        .keys = {columns->model, columns->dataset, columns->item, columns->fold},
        .row_count = table->row_count};
    size_t count;
    TRY(count_keys(context, others, &count));
    columns->repeat = count == table->row_count ? NULL : columns->repeat;
    return ASSAY_OK;
}

/* What a header calls an item may be a fold, a data set, or only the row's number. */
static Status check_items(Context *context, const Table *table, ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    const Column *item = columns->item;
    if (columns->fold == NULL && all_start_with(item, "fold")) {
        columns->fold = item;
        columns->item = NULL;
        return ASSAY_OK;
    }
    if (!layout->is_long || columns->model == NULL || columns->value == NULL ||
        (columns->fold == NULL && columns->dataset == NULL)) {
        return ASSAY_OK;
    }
    size_t with_item;
    size_t with_fold;
    size_t without_item;
    JoinSide side = {.keys = {columns->model, columns->dataset, columns->repeat, item},
                     .row_count = table->row_count};
    if (is_unique_text(item, table->row_count)) {
        side.keys[3] = columns->fold;
        TRY(count_keys(context, side, &without_item));
        columns->item = without_item == table->row_count ? NULL : item;
        return ASSAY_OK;
    }
    if (columns->fold == NULL) {
        return ASSAY_OK;
    }
    TRY(count_keys(context, side, &with_item));
    side.keys[4] = columns->fold;
    TRY(count_keys(context, side, &with_fold));
    if (with_fold == with_item) { /* as it should be, since an item is in one fold */
        return ASSAY_OK;
    }
    const bool is_fold = meanings_of(layout, columns->fold)->strengths[MEANS_FOLD] == NAME_STRONG ||
                         (text_starts_folded(item->name, "task") &&
                          !resolver_facts(&layout->resolver, columns->value)->are_whole);
    if (is_fold) {
        columns->dataset = columns->dataset != NULL ? columns->dataset : item;
        columns->item = NULL;
    } else if (columns->repeat == NULL) {
        columns->repeat = columns->fold;
        columns->fold = NULL;
    }
    return ASSAY_OK;
}

/* One side of each name such as "Fold1.Rep2". */
static Status take_part(Arena *arena, const Column *whole, size_t row_count, bool is_second,
                        const Column **part) {
    Dictionary names = {.arena = arena};
    Column *column;
    int32_t *codes;
    NEW(arena, column, 1);
    NEW(arena, codes, row_count);
    for (size_t row = 0; row < row_count; row++) {
        codes[row] = MISSING_CODE;
        if (!column_is_missing(whole, row)) {
            const char *name = whole->levels[whole->codes[row]];
            name += is_second ? strcspn(name, ".") : 0;
            name += *name == '.';
            TRY(dictionary_add(&names, name, strcspn(name, "."), &codes[row]));
        }
    }
    *column = (Column){.name = whole->name,
                       .type = COLUMN_NOMINAL,
                       .codes = codes,
                       .levels = names.names,
                       .level_count = names.count};
    *part = column;
    return ASSAY_OK;
}

/* caret names its splits Fold1.Rep2, or if they are drawn at random Resample01. */
static Status read_split_names(Arena *arena, Table *table, ScoreColumns *columns) {
    const Column *splits = columns->fold;
    if (columns->repeat == NULL && all_start_with(splits, "resample")) {
        columns->repeat = splits;
        columns->fold = NULL;
    } else if (columns->repeat == NULL && all_start_with(splits, "fold") &&
               splits->level_count > 0 && strstr(splits->levels[0], ".Rep") != NULL) {
        const Column *folds;
        TRY(take_part(arena, splits, table->row_count, true, &columns->repeat));
        TRY(take_part(arena, splits, table->row_count, false, &folds));
        table->columns[splits - table->columns] = *folds;
    }
    return ASSAY_OK;
}

/* Rows under a header that says nothing are models if most are well-known ones, and no column is.
 * Since `linear` may name a task, that takes a known data set among the columns. */
static Status has_known_models_as_rows(const ScoreLayout *layout, const Column *names,
                                       bool *is_on_side) {
    const Table *table = layout->resolver.table;
    const HeaderMeanings *corner = meanings_of(layout, names);
    size_t known = 0;
    for (size_t level = 0; level < names->level_count && level < MAX_FEW_ROWS; level++) {
        known += names_known_model(names->levels[level]);
    }
    bool is_in_doubt = known > 1 && (2 * known > names->level_count || 2 * known > MAX_FEW_ROWS) &&
                       corner->strengths[MEANS_DATASET] + corner->strengths[MEANS_ITEM] == 0;
    bool has_benchmark = false;
    for (const Column *at = names + 1; at < table->columns + table->column_count; at++) {
        is_in_doubt &= !names_known_model(at->name);
        has_benchmark |= meanings_of(layout, at)->strengths[MEANS_BENCHMARK] != NAME_ABSENT;
    }
    *is_on_side = is_in_doubt && has_benchmark;
    if (!is_in_doubt || has_benchmark) {
        return ASSAY_OK;
    }
    Question question = question_start(layout->resolver.context);
    OFFER(&question, "if each row is a model", {"rows", "models"}, {"model", names->name});
    OFFER(&question, "if each column is", {"rows", "datasets"});
    return ASK(&question, "%s: the rows in '%s' have the names of models", table->source,
               names->name);
}

/* A wide table's first column names tasks, unless its summaries or names show it to name models. */
static Status settle_wide_table(Context *context, Table *table, const ScoresOptions *options,
                                ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    TRY(restore_passes(context, table, columns));
    TRY(settle_first_column(context, table, layout));
    TRY(columns->model == NULL ? settle_times(layout, options) : ASSAY_OK);
    const Column *names = columns->dataset != NULL ? columns->dataset : columns->item;
    bool is_on_side = false;
    if (options->rows == ROWS_GUESS && options->item == NULL && columns->model == NULL &&
        columns->cluster == NULL && columns->time == NULL && columns->fold == NULL &&
        columns->repeat == NULL && names != NULL && is_unique_text(names, table->row_count)) {
        TRY(lies_on_its_side(context, table, columns, names, &is_on_side));
        TRY(is_on_side ? ASSAY_OK : has_known_models_as_rows(layout, names, &is_on_side));
    }
    if (is_on_side) {
        *columns = (ScoreColumns){.model = names};
    }
    return ASSAY_OK;
}

/* A tracker gives each run an `ID` of its own, which names no item. */
static bool holds_run_ids(const ScoreLayout *layout, const ScoresOptions *options) {
    const Column *ids = layout->columns.item;
    return options->item == NULL && !options->among_several &&
           (text_equal_folded(ids->name, "id") || text_equal_folded(ids->name, "uuid")) &&
           is_unique_text(ids, layout->resolver.table->row_count);
}

/* A `checkpoint` that belongs to one seed names a run. If other words group the runs, those may
 * name the models. */
static Status set_aside_run_names(Context *context, const Table *table, ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    if (columns->model == NULL || columns->repeat == NULL || !layout->is_long ||
        meanings_of(layout, columns->model)->strengths[MEANS_MODEL] != NAME_WEAK ||
        resolver_facts(&layout->resolver, columns->repeat)->distinct < 2) {
        return ASSAY_OK;
    }
    size_t runs;
    const size_t names = columns->model->level_count;
    JoinSide side = {{columns->model, columns->repeat}, .row_count = table->row_count};
    TRY(count_keys(context, side, &runs));
    for (const Column *at = table->columns;
         runs == names && at < table->columns + table->column_count; at++) {
        size_t count = 0;
        if (is_spare(layout, at) && may_name_groups(layout, at)) {
            side.keys[0] = at;
            TRY(count_keys(context, side, &count));
        }
        if (count == runs && at->level_count < names && names_every_row(at, table->row_count)) {
            columns->model = at;
            break;
        }
    }
    return ASSAY_OK;
}

/* A `split` that is numbered marks no training or test rows, but one of several draws of them. */
static void take_numbered_splits(const Table *table, ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    const Column *splits = numbers_named(layout, MEANS_PART);
    if (splits == NULL || !layout->is_long || columns->item != NULL || columns->fold != NULL ||
        columns->repeat != NULL || !header_is_among(splits->name, " split ")) {
        return;
    }
    const ColumnFacts *facts = resolver_facts(&layout->resolver, splits);
    if (facts->are_whole && facts->least <= 1 && facts->distinct > PART_TEST &&
        facts->distinct < table->row_count) {
        columns->repeat = splits;
    }
}

static Status settle_roles(Context *context, Table *table, const ScoresOptions *options,
                           ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    if (columns->value == NULL && options->model == NULL && columns->model != NULL &&
        options->rows != ROWS_MODELS) {
        TRY(unmask_wide_table(context, table, layout));
    }
    TRY(options->model == NULL ? set_aside_run_names(context, table, layout) : ASSAY_OK);
    take_numbered_splits(table, layout);
    TRY(name_by_grid(layout, options, table));
    const bool has_folds = columns->fold != NULL &&
                           meanings_of(layout, columns->fold)->strengths[MEANS_FOLD] == NAME_STRONG;
    if (columns->model == NULL && columns->dataset == NULL && columns->item == NULL && !has_folds &&
        options->repeat == NULL) {
        TRY(settle_unnamed_rows(context, table, options, layout));
    }
    if (columns->model == NULL && layout->is_long) {
        TRY(find_unnamed_models(layout, options));
    }
    if (columns->model == NULL && layout->is_long) {
        name_tasks_by_first_column(layout);
    }
    TRY(columns->model != NULL || layout->is_long ? settle_times(layout, options) : ASSAY_OK);
    if (layout->is_long && columns->model != NULL &&
        (columns->item == NULL || holds_run_ids(layout, options)) && columns->dataset == NULL &&
        options->repeat == NULL && columns->value != NULL &&
        is_unique_text(columns->model, table->row_count) && table->row_count > 1) {
        /* With one row a model, its `ID`, `seed` or `epoch` only describes the run. */
        const bool is_chosen = options->value != NULL || options->metric != NULL;
        *columns = (ScoreColumns){.model = columns->model,
                                  .cluster = columns->cluster,
                                  .value = is_chosen ? columns->value : NULL};
        layout->is_long = false;
    }
    if (columns->repeat != NULL && options->repeat == NULL) {
        TRY(check_repeats(context, table, layout));
    }
    if (columns->item != NULL && options->item == NULL) {
        TRY(check_items(context, table, layout));
    }
    TRY(unfold_tallies(layout, options, table));
    TRY(read_split_names(context->arena, table, columns));
    TRY(columns->time_names_items ? ASSAY_OK : settle_recurring_rows(layout, options, table));
    if (layout->is_long) {
        return columns->value == NULL ? find_lone_value(context, table, layout) : ASSAY_OK;
    }
    if (columns->model != NULL && (columns->value != NULL || options->model != NULL) &&
        !options->repeats_in_order &&
        !facts_are_unique(resolver_facts(&layout->resolver, columns->model))) {
        Question question = question_start(context);
        OFFER(&question, "if each model's rows are the same splits or seeds, in order",
              {"repeat", REPEAT_IN_ORDER});
        return ASK(
            &question,
            "%s: no column says which item or task each score is for (⟦--item⟧ would name one)",
            table->source);
    }
    return settle_wide_table(context, table, options, layout);
}

Status frame_from_table(Context *context, const Table *table, const ScoresOptions *options,
                        Frame *frame) {
    Table *own;
    NEW(context->arena, own, 1);
    *own = *table;
    NEW(context->arena, own->columns, table->column_count);
    memcpy(own->columns, table->columns, table->column_count * sizeof *own->columns);
    if (has_measures_as_rows(own, options)) {
        TRY(turn_table(context, own));
    }
    ScoreLayout layout;
    ScoreColumns *columns = &layout.columns;
    TRY(find_score_layout(context, own, options, &layout));
    size_t row_count = own->row_count;
    TRY(keep_test_rows(&layout, options, own));
    TRY(own->row_count < row_count ? find_score_layout(context, own, options, &layout) : ASSAY_OK);
    row_count = own->row_count;
    TRY(keep_main_measure(&layout, own));
    TRY(own->row_count < row_count ? find_score_layout(context, own, options, &layout) : ASSAY_OK);
    TRY(value_is_marked(&layout) ? restore_marks(context, own, &layout) : ASSAY_OK);
    TRY(settle_roles(context, own, options, &layout));
    TRY(refuse_unlike_rows(&layout, options));
    TRY(layout.is_long ? frame_from_long(&layout, options, frame)
                       : frame_from_wide(&layout, options, frame));
    TRY(number_runs(&layout, options, frame));
    const bool says_datasets =
        columns->dataset != NULL && text_starts_folded(columns->dataset->name, "data");
    frame->kind_is_guessed = options->rows != ROWS_DATASETS && !says_datasets;
    return ASSAY_OK;
}
