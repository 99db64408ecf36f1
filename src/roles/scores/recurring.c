/* Telling apart the rows of a table of scores that share their named keys. */
#include "roles/scores/recurring.h"

#include "base/ask.h"
#include "base/number.h"
#include "data/table_rows.h"
#include "roles/scores/measures.h"
#include "roles/scores/model_names.h"
#include "roles/scores/row_groups.h"
#include <math.h>

/* As in a tracker's export, `names` has a name for each run. */
static void offer_runs(Question *question, const ScoreLayout *layout, const ScoresOptions *options,
                       const Column *names) {
    const ScoreColumns *keys = &layout->columns;
    const char *const mean = "for each model's mean over its runs";
    const char *each = arena_format(question->context->arena, "to rank each '%.40s'", names->name);
    if (has_tasks(keys)) {
        OFFER(question, mean, {"repeat", REPEAT_IN_ORDER});
    } else if (first_measure(layout, false) != NULL || keys->value != NULL) {
        OFFER(question, mean, {"item", names->name},
              {options->needs_rivals ? "unpaired" : NULL, NULL});
    }
    if (keys->item == NULL && keys->fold == NULL) {
        OFFER(question, each, {"model", names->name},
              {keys->dataset != NULL ? "ignore" : NULL,
               keys->dataset != NULL ? keys->dataset->name : NULL});
    }
}

/* The option that a comparison needs if no item has a row for every model, or else none. */
static Status find_pairing(const ScoreLayout *layout, const ScoresOptions *options,
                           const Column *models, const Column *items, OfferedOption *option) {
    Grouping by_model;
    Grouping by_item;
    size_t *sizes = NULL;
    bool is_shared = false;
    TRY(group_rows(layout, (JoinSide){.keys = {models}}, &by_model));
    TRY(group_rows(layout, (JoinSide){.keys = {items}}, &by_item));
    NEW(layout->resolver.context->arena, sizes, by_item.count);
    for (size_t row = 0; row < layout->resolver.table->row_count; row++) {
        is_shared |= ++sizes[(size_t)by_item.codes.numbers[row]] == by_model.count;
    }
    *option = (OfferedOption){options->needs_rivals && !is_shared ? "unpaired" : NULL, NULL};
    return ASSAY_OK;
}

/* `column` completes the keys. */
static Status offer_readings(Question *question, const ScoreLayout *layout,
                             const ScoresOptions *options, const Column *column) {
    Arena *arena = question->context->arena;
    const ScoreColumns *keys = &layout->columns;
    const ColumnFacts *facts = resolver_facts(&layout->resolver, column);
    if (facts_are_unique(facts)) {
        if (!facts->are_numbers && facts->known == layout->resolver.table->row_count &&
            question->count == 0) {
            offer_runs(question, layout, options, column);
        }
        return ASSAY_OK;
    }
    const char *label = likeliest_label(facts);
    const bool marks_parts = part_of_mark(label) != PART_UNKNOWN;
    if (!marks_parts && !has_tasks(keys)) {
        OfferedOption pairing;
        TRY(find_pairing(layout, options, keys->model, column, &pairing));
        OFFER(question, arena_format(arena, "if '%.40s' names data sets", column->name),
              {"item", column->name}, {"rows", "datasets"}, pairing);
        OFFER(question, "if test items", {"item", column->name}, pairing);
        if (!facts->are_numbers && options->model == NULL) {
            OFFER(question, "to rank each row", {"rows", "models"});
        }
    } else if (!marks_parts && keys->repeat == NULL && !is_setting(layout, column)) {
        if (keys->item == NULL && keys->fold == NULL && !facts->are_numbers) {
            OFFER(question, arena_format(arena, "if '%.40s' names test items", column->name),
                  {"item", column->name});
        }
        OFFER(question, arena_format(arena, "if '%.40s' tells runs apart", column->name),
              {"repeat", column->name});
    }
    const char *condition = arena_format(arena, "%s=%s", column->name, label);
    if (condition != NULL) {
        OFFER(question, "for one part of the rows", {"where", condition});
    }
    return ASSAY_OK;
}

/* In words. Beside tasks, a number such as `size` may as well describe those. */
static bool is_named_setting(const ScoreLayout *layout, const Column *column) {
    return is_setting(layout, column) &&
           facts_words_recur(resolver_facts(&layout->resolver, column));
}

/* Once the user has said that each row is a model. */
static bool may_tell_models_apart(const ScoreLayout *layout, const Column *column) {
    const ColumnFacts *facts = resolver_facts(&layout->resolver, column);
    return describes_model(layout, column) ||
           (facts->known > 0 && !facts->are_numbers && !facts_are_unique(facts) &&
            !names_measures(layout, column) && !is_named(layout, column, MEANS_COMMENT));
}

/* Of two columns that complete the keys, a setting joins the models' names. */
static Status offer_settings_as_models(Question *question, const ScoreLayout *layout,
                                       const ColumnList *shared) {
    if (shared->count != 2 || has_tasks(&layout->columns) ||
        is_named_setting(layout, shared->items[0]) == is_named_setting(layout, shared->items[1])) {
        return ASSAY_OK;
    }
    const bool starts_with_setting = is_named_setting(layout, shared->items[0]);
    const Column *tasks = shared->items[starts_with_setting];
    const Column *setting = shared->items[!starts_with_setting];
    Grouping groups;
    TRY(group_rows(layout, (JoinSide){.keys = {layout->columns.model, tasks, setting}}, &groups));
    if (groups.count == layout->resolver.table->row_count) {
        OFFER(question, phrase(question->context->arena, "to rank each '%.40s' too", setting->name),
              {"item", tasks->name}, {"rows", "datasets"});
    }
    return ASSAY_OK;
}

/* Where no one column completes the keys, those that most models share may still name tasks. */
static void offer_averages(Question *question, const ScoreLayout *layout,
                           const ColumnList *shared) {
    Arena *arena = question->context->arena;
    const Column *models = layout->columns.model;
    const Column *first = shared->items[0];
    const Column *last = shared->items[shared->count - 1];
    const char *const in_order = REPEAT_IN_ORDER;
    if (has_tasks(&layout->columns)) {
        OFFER(question, "for their mean", {"repeat", in_order});
    } else {
        OFFER(question, phrase(arena, "for their mean on each '%.40s'", first->name),
              {"item", first->name}, {"rows", "datasets"}, {"repeat", in_order});
    }
    if (meanings_of(layout, models)->strengths[MEANS_MODEL] == NAME_WEAK &&
        layout->columns.dataset == NULL && layout->columns.item == NULL) {
        OFFER(question, phrase(arena, "if '%.40s' names the models", last->name),
              {"model", last->name}, {"item", models->name}, {"rows", "datasets"},
              {"repeat", in_order});
    }
}

/* A column under any name holds the tasks if the models share its many names, once each. */
static bool take_as_tasks(ScoreLayout *layout, const Column *column) {
    enum { MIN_TASKS = 5 };
    ScoreColumns *keys = &layout->columns;
    const ColumnFacts *facts = resolver_facts(&layout->resolver, column);
    const bool are_folds = text_starts_folded(column->name, "fold");
    const Column *value = keys->value != NULL ? keys->value : first_measure(layout, false);
    const bool are_ids = name_strength(column->name, MEANS_ITEM) != NAME_ABSENT;
    if (are_ids && !has_tasks(keys) && facts->distinct >= MIN_TASKS &&
        !header_has_word(column->name,
                         " run trial seed config experiment fold split data dataset ")) {
        keys->item = column;
        keys->value = value;
        layout->is_long = true;
        return true;
    }
    /* Beside a plain `value`, the names may be those of unknown measures. */
    if (has_tasks(keys) || may_part_rows(layout, column) || value == NULL ||
        meanings_of(layout, value)->measure == NULL ||
        !(are_folds || (!facts->are_numbers && facts->distinct >= MIN_TASKS))) {
        return false;
    }
    *(are_folds ? &keys->fold : &keys->dataset) = column;
    keys->value = value;
    layout->is_long = true;
    return true;
}

static Status find_what_parts_rows(ScoreLayout *layout, const ScoresOptions *options,
                                   const Grouping *groups) {
    const Table *table = layout->resolver.table;
    Question question = question_start(layout->resolver.context);
    TextList names = {0};
    ColumnList shared = {0};
    NEW(question.context->arena, shared.items, table->column_count);
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (names_measures(layout, at) && resolver_facts(&layout->resolver, at)->distinct > 1) {
            return ASSAY_OK; /* a mixture of measures has its own question */
        }
        if (!is_spare(layout, at) || at->is_date || is_named(layout, at, MEANS_COMMENT) ||
            is_named(layout, at, MEANS_BENCHMARK)) {
            continue;
        }
        const ColumnFacts *facts = resolver_facts(&layout->resolver, at);
        const bool is_crossed = 2 * facts->distinct * groups->count <= 3 * table->row_count;
        const bool may_be_key = !facts->are_numbers || may_part_rows(layout, at) ||
                                (facts->are_whole && (is_crossed || at == layout->first ||
                                                      aside_of(layout, at) != MEANING_COUNT));
        Grouping finer = {0};
        if (may_be_key && facts->distinct > 1) {
            TRY(group_rows(layout, (JoinSide){.keys = {&groups->codes, at}}, &finer));
        }
        if (finer.count == table->row_count && is_crossed && groups->count > 1 &&
            take_as_tasks(layout, at)) {
            return ASSAY_OK;
        }
        if (finer.count > groups->count && is_crossed && !names_runs(at) &&
            names_every_row(at, table->row_count) && may_name_groups(layout, at)) {
            shared.items[shared.count++] = at;
        }
        const size_t offered = question.count;
        if (finer.count == table->row_count) {
            TRY(offer_readings(&question, layout, options, at));
        }
        TRY(question.count > offered ? text_list_add(question.context->arena, &names, at->name)
                                     : ASSAY_OK);
    }
    if (names.count == 0 && shared.count > 0) {
        TRY(offer_settings_as_models(&question, layout, &shared));
        offer_averages(&question, layout, &shared);
        for (size_t index = 0; index < shared.count; index++) {
            TRY(text_list_add(question.context->arena, &names, shared.items[index]->name));
        }
    }
    return names.count == 0
               ? ASSAY_OK
               : ASK(&question, "%s: a model in '%s' has several rows, which differ in %s",
                     table->source, layout->columns.model->name,
                     names_text(question.context->arena, names.items, names.count, MAX_OFFERS));
}

/* A fold's first split is in the first repeat, its next in the second, and so on. */
static Status number_repeats(ScoreLayout *layout, const Column *splits, Table *table) {
    Context *context = layout->resolver.context;
    Grouping folds;
    Grouping pairs;
    size_t *seen = NULL;
    double *repeats = NULL;
    double *numbers = NULL;
    TRY(group_rows(layout, (JoinSide){.keys = {layout->columns.dataset, layout->columns.fold}},
                   &folds));
    TRY(group_rows(layout, (JoinSide){.keys = {&folds.codes, splits}}, &pairs));
    NEW(context->arena, seen, folds.count);
    NEW(context->arena, repeats, pairs.count);
    NEW(context->arena, numbers, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        double *repeat = &repeats[(size_t)pairs.codes.numbers[row]];
        *repeat = *repeat > 0 ? *repeat : (double)++seen[(size_t)folds.codes.numbers[row]];
        numbers[row] = *repeat;
    }
    table->columns[splits - table->columns] =
        (Column){.name = splits->name, .type = COLUMN_NUMERIC, .numbers = numbers};
    layout->columns.repeat = splits;
    return ASSAY_OK;
}

/* mlr3's `iteration` numbers every split, where `fold` starts again in each repeat. */
static Status find_repeats(ScoreLayout *layout, const Grouping *groups, Table *table,
                           bool *is_settled) {
    const Column *repeat = layout->columns.repeat;
    if (repeat != NULL && resolver_facts(&layout->resolver, repeat)->distinct > 1) {
        return ASSAY_OK;
    }
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        Grouping finer = {0};
        if (is_spare(layout, at) && is_named(layout, at, MEANS_FOLD)) {
            TRY(group_rows(layout, (JoinSide){.keys = {&groups->codes, at}}, &finer));
        }
        if (finer.count == table->row_count) {
            *is_settled = true;
            return number_repeats(layout, at, table);
        }
    }
    return ASSAY_OK;
}

/* With whatever else it takes to tell the rows apart. */
static Status offer_models(Question *question, const ScoreLayout *layout,
                           const ScoresOptions *options, const Column *models, bool is_complete) {
    const Table *table = layout->resolver.table;
    OfferedOption rest = {is_complete ? NULL : "repeat", REPEAT_IN_ORDER};
    OfferedOption pairing = {0};
    for (const Column *at = table->columns;
         !is_complete && !has_tasks(&layout->columns) && at < table->columns + table->column_count;
         at++) {
        size_t count = 0;
        if (is_spare(layout, at) && names_every_row(at, table->row_count) &&
            !facts_are_unique(resolver_facts(&layout->resolver, at))) {
            TRY(count_keys(question->context,
                           (JoinSide){{models, at}, .row_count = table->row_count}, &count));
        }
        if (count == table->row_count) {
            rest = (OfferedOption){"item", at->name};
            TRY(find_pairing(layout, options, models, at, &pairing));
        }
    }
    OFFER(question, phrase(question->context->arena, "if '%.40s' does", models->name),
          {"model", models->name}, rest, pairing);
    return ASSAY_OK;
}

Status find_unnamed_models(ScoreLayout *layout, const ScoresOptions *options) {
    Context *context = layout->resolver.context;
    const Table *table = layout->resolver.table;
    ScoreColumns *keys = &layout->columns;
    if (options->among_several || options->repeats_in_order ||
        (!options->needs_rivals && !has_tasks(keys)) ||
        (keys->item != NULL && keys->item->level_count == table->row_count)) {
        return ASSAY_OK;
    }
    Question question = question_start(context);
    JoinSide side = {{keys->dataset, keys->item, keys->repeat, keys->fold},
                     .row_count = table->row_count};
    const Column *found = NULL;
    size_t tasks = 0;
    size_t complete = 0;
    TRY(count_keys(context, side, &tasks));
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        size_t finer = 0;
        side.keys[4] = at;
        if (is_spare(layout, at) && may_name_groups(layout, at) &&
            names_every_row(at, table->row_count)) {
            TRY(count_keys(context, side, &finer));
        }
        if (finer > tasks) {
            const bool is_complete = finer == table->row_count;
            complete += is_complete;
            found = is_complete ? at : found;
            TRY(offer_models(&question, layout, options, at, is_complete));
        }
    }
    if (question.count == 0 || (complete == 1 && options->needs_rivals)) {
        keys->model = found;
        return ASSAY_OK;
    }
    if (!has_tasks(keys)) {
        return ASK(&question, "%s: no header names the models", table->source);
    }
    if (found != NULL && keys->repeat == NULL && !options->needs_rivals) {
        OFFER(&question, "if it tells runs apart", {"repeat", found->name});
    }
    return ASK(&question, "%s: an item or task has a second row, and no header names the models",
               table->source);
}

static bool are_copies(const Table *table, size_t a, size_t b, bool *has_fractions) {
    bool are_same = true;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (at->type == COLUMN_NUMERIC && !at->is_row_index) {
            are_same &= at->numbers[a] == at->numbers[b] ||
                        (column_is_missing(at, a) && column_is_missing(at, b));
            *has_fractions |= at->numbers[a] > floor(at->numbers[a]);
        } else if (at->type == COLUMN_NOMINAL && !at->is_row_index) {
            are_same &= at->codes[a] == at->codes[b];
        }
    }
    return are_same;
}

/* If all the rows that recur are copies, down to their decimals, or have no score, they add
 * nothing. */
static Status drop_copies(const ScoreLayout *layout, const Grouping *groups, Table *table) {
    Context *context = layout->resolver.context;
    const Column *value = layout->columns.value;
    int32_t *firsts = NULL;
    size_t count = 0;
    bool is_plain = false;
    NEW(context->arena, firsts, groups->count);
    for (size_t row = 0; row < table->row_count; row++) {
        const size_t group = (size_t)groups->codes.numbers[row];
        if (group == count) {
            firsts[count++] = (int32_t)row;
        } else if (value != NULL && column_is_missing(value, row) &&
                   column_is_missing(value, (size_t)firsts[group])) {
            is_plain = true;
        } else if (!are_copies(table, (size_t)firsts[group], row, &is_plain)) {
            return ASSAY_OK;
        }
    }
    if (!is_plain) {
        return ASSAY_OK;
    }
    add_note(context, NOTE_DROPPED_ROWS, "%s: left out %s of %s rows, as copies of earlier ones.",
             table->source, number_count(table->row_count - count).text,
             number_count(table->row_count).text);
    return table_keep_rows(context->arena, firsts, count, table);
}

Status settle_recurring_rows(ScoreLayout *layout, const ScoresOptions *options, Table *table) {
    const ScoreColumns *keys = &layout->columns;
    if (keys->model == NULL || !names_every_row(keys->model, table->row_count) ||
        options->repeats_in_order) {
        return ASSAY_OK;
    }
    if (!has_tasks(keys) && options->model == NULL) {
        prefer_own_names(layout);
    }
    bool may_recur = table->row_count <= MAX_JUDGED_ROWS; /* a long table is grouped only at need */
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        may_recur |= is_spare(layout, at);
    }
    Grouping groups = {.count = table->row_count};
    const JoinSide side = {
        .keys = {keys->model, keys->dataset, keys->item, keys->repeat, keys->fold}};
    TRY(may_recur ? group_rows(layout, side, &groups) : ASSAY_OK);
    TRY(groups.count < table->row_count ? drop_copies(layout, &groups, table) : ASSAY_OK);
    const bool is_guessed = options->model == NULL && options->rows == ROWS_GUESS;
    TRY(is_guessed && !has_tasks(keys) ? refuse_crossed_variants(layout) : ASSAY_OK);
    Column *models = &table->columns[keys->model - table->columns];
    const Column *last = NULL;
    TRY(options->model == NULL ? refine_models(layout, names_variants, models, &groups, &last)
                               : ASSAY_OK);
    resolved(&layout->resolver, models)->has_facts = false;
    bool is_settled = groups.count == table->row_count;
    if (!is_settled) { /* settings serve only if they leave a row for each model and task */
        Column settings = *models;
        Grouping finer = groups;
        TRY(refine_models(layout,
                          options->rows == ROWS_MODELS ? may_tell_models_apart
                          : has_tasks(keys)            ? is_named_setting
                                                       : describes_model,
                          &settings, &finer, &last));
        is_settled = finer.count == table->row_count;
        *models = is_settled ? settings : *models;
    }
    if (!is_settled && keys->fold != NULL && options->repeat == NULL) {
        TRY(find_repeats(layout, &groups, table, &is_settled));
    }
    return is_settled ? ASSAY_OK : find_what_parts_rows(layout, options, &groups);
}
