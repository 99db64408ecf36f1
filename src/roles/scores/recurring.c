/* Telling apart the rows of a table of scores that share their named keys. */
#include "roles/scores/recurring.h"

#include <math.h>
#include <string.h>

#include "base/ask.h"
#include "base/dictionary.h"
#include "base/number.h"
#include "data/table_rows.h"
#include "roles/join.h"
#include "roles/scores/measures.h"
#include "roles/scores/scale.h"

/* The rows in groups, each of which has the same keys. */
typedef struct Grouping {
    Column codes;
    size_t count;
} Grouping;

static Status group_rows(const ScoreLayout *layout, JoinSide side, Grouping *groups) {
    Context *context = layout->resolver.context;
    Join join = {0};
    double *numbers = NULL;
    side.row_count = layout->resolver.table->row_count;
    TRY(join_on_keys(context, &side, 1, &join));
    NEW_UNSET(context->arena, numbers, side.row_count);
    for (size_t row = 0; row < side.row_count; row++) {
        numbers[row] = side.codes[row];
    }
    *groups = (Grouping){{.type = COLUMN_NUMERIC, .numbers = numbers}, join.code_count};
    return ASSAY_OK;
}

static bool is_setting(const ScoreLayout *layout, const Column *column) {
    const HeaderMeanings *name = meanings_of(layout, column);
    return name->strengths[MEANS_PARAMETER] != NAME_ABSENT ||
           name->strengths[MEANS_SIZE] != NAME_ABSENT;
}

bool may_part_rows(const ScoreLayout *layout, const Column *column) {
    return is_setting(layout, column) || is_named(layout, column, MEANS_FOLD) ||
           is_named(layout, column, MEANS_REPEAT) || is_named(layout, column, MEANS_PART) ||
           is_named(layout, column, MEANS_DATASET) || names_runs(column);
}

static bool is_spare(const ScoreLayout *layout, const Column *column) {
    return column->type != COLUMN_SKIPPED && !column->is_row_index &&
           column != layout->columns.value && !is_key_column(&layout->columns, column) &&
           meanings_of(layout, column)->measure == NULL;
}

/* Where a model has several rows, each is renamed as in "vit, img_size=384". */
static Status add_setting(const ScoreLayout *layout, const Column *setting, Column *models) {
    Context *context = layout->resolver.context;
    const size_t row_count = layout->resolver.table->row_count;
    Dictionary names = {.arena = context->arena};
    Column labels;
    size_t *sizes = NULL;
    int32_t *codes = NULL;
    TRY(column_as_labels(context, setting, row_count, &labels));
    NEW(context->arena, sizes, models->level_count);
    NEW(context->arena, codes, row_count);
    for (size_t row = 0; row < row_count; row++) {
        sizes[models->codes[row]]++;
    }
    for (size_t row = 0; row < row_count; row++) {
        const char *name = models->levels[models->codes[row]];
        if (sizes[models->codes[row]] > 1 && !column_is_missing(&labels, row)) {
            name = arena_format(context->arena, "%s%s%s=%s", name, *name != '\0' ? ", " : "",
                                setting->name, labels.levels[labels.codes[row]]);
            TRY(allocated(name));
        }
        TRY(dictionary_add(&names, name, strlen(name), &codes[row]));
    }
    models->codes = codes;
    models->levels = names.names;
    models->level_count = names.count;
    return ASSAY_OK;
}

/* Adds to the models' names each spare column that `qualifies` and tells more rows apart. `*last`
 * becomes the last of them. */
static Status refine_models(const ScoreLayout *layout,
                            bool (*qualifies)(const ScoreLayout *, const Column *), Column *models,
                            Grouping *groups, const Column **last) {
    const Table *table = layout->resolver.table;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        Grouping finer = {0};
        if (groups->count < table->row_count && is_spare(layout, at) && qualifies(layout, at)) {
            TRY(group_rows(layout, (JoinSide){.keys = {&groups->codes, at}}, &finer));
        }
        if (finer.count > groups->count) {
            TRY(add_setting(layout, at, models));
            *groups = finer;
            *last = at;
            resolved(&layout->resolver, at)->role = "part of the models' names";
        }
    }
    return ASSAY_OK;
}

const Column *find_parameter(const ScoreLayout *layout, bool must_vary) {
    const Table *table = layout->resolver.table;
    const Column *found = NULL;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const HeaderMeanings *name = meanings_of(layout, at);
        const bool is_parameter =
            name->strengths[MEANS_PARAMETER] > (name->is_whole[MEANS_PARAMETER] ? NAME_WEAK : 0) ||
            text_starts_folded(at->name, "config/");
        if (is_parameter && (!must_vary || (is_spare(layout, at) &&
                                            resolver_facts(&layout->resolver, at)->distinct > 1))) {
            found = at;
        }
    }
    return found;
}

/* Beside a known parameter, a column of a few values that means nothing else is another. */
static bool is_of_grid(const ScoreLayout *layout, const Column *column) {
    const ColumnFacts *facts = resolver_facts(&layout->resolver, column);
    const Meaning aside = aside_of(layout, column);
    return !column->is_date &&
           (is_setting(layout, column) ||
            ((aside == MEANING_COUNT || aside == MEANS_COUNT) && !may_part_rows(layout, column) &&
             !is_named(layout, column, MEANS_COMMENT) && 2 * facts->distinct <= facts->known));
}

/* Among headers such as mae_a and mae_b, nothing shows which the search was for. */
static Status check_searched_measure(const ScoreLayout *layout, const Column *value) {
    const Table *table = layout->resolver.table;
    Question question = question_start(layout->resolver.context);
    const HeaderMeanings *own = meanings_of(layout, value);
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const HeaderMeanings *name = meanings_of(layout, at);
        if (name->measure == own->measure && !name->is_of_training &&
            aside_of(layout, at) == MEANING_COUNT) {
            OFFER(&question, NULL, {"value", at->name});
        }
    }
    return question.count < 2 || names_only_a_measure(value->name)
               ? ASSAY_OK
               : ASK(&question, "%s: the rows are a search's trials, and several columns hold %s",
                     table->source, own->measure);
}

Status name_by_grid(ScoreLayout *layout, const ScoresOptions *options, Table *table) {
    Context *context = layout->resolver.context;
    ScoreColumns *keys = &layout->columns;
    const Column *parameter = find_parameter(layout, true);
    const Column *value = keys->value != NULL ? keys->value : first_measure(layout, false);
    if (parameter == NULL || value == NULL || layout->measure != NULL || options->model != NULL ||
        options->among_several || options->rows != ROWS_GUESS ||
        (keys->model != NULL && resolver_facts(&layout->resolver, keys->model)->distinct > 1)) {
        return ASSAY_OK;
    }
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (keys->model == NULL && !has_tasks(keys) && (names_runs(at) || at == layout->first) &&
            facts_are_unique(resolver_facts(&layout->resolver, at)) && at != value) {
            return ASSAY_OK; /* the trials may have names of their own */
        }
        if (is_named(layout, at, MEANS_STAGE) &&
            resolver_facts(&layout->resolver, at)->distinct > 1) {
            return ASSAY_OK; /* it may be the log of one run, whose learning rate decays */
        }
    }
    static const char *const unnamed[] = {""};
    Column models = {
        .name = "settings", .type = COLUMN_NOMINAL, .levels = unnamed, .level_count = 1};
    int32_t *codes = NULL;
    NEW(context->arena, codes, table->row_count);
    models.codes = codes;
    Grouping groups;
    const JoinSide side = {.keys = {keys->dataset, keys->item, keys->repeat, keys->fold, &models}};
    TRY(group_rows(layout, side, &groups));
    const Column *host = NULL;
    TRY(refine_models(layout, is_of_grid, &models, &groups, &host));
    if (host == NULL) {
        return ASSAY_OK;
    }
    const bool is_chosen = options->value != NULL || options->metric != NULL;
    TRY(is_chosen ? ASSAY_OK : check_searched_measure(layout, value));
    table->columns[host - table->columns] = models;
    *resolved(&layout->resolver, host) =
        (ResolvedColumn){.meanings = header_meanings("model"), .role = "the models"};
    keys->model = host;
    layout->is_long = has_tasks(keys);
    keys->value = is_chosen || layout->is_long ? value : NULL;
    return ASSAY_OK;
}

/* The most held-out part that it marks, or else its first label. */
static const char *likeliest_label(const ColumnFacts *facts) {
    const char *best = facts->labels.items[0];
    for (size_t at = 1; at < facts->labels.count; at++) {
        const char *label = facts->labels.items[at];
        best = part_of_mark(label) > part_of_mark(best) ? label : best;
    }
    return best;
}

/* A few words that recur, and name neither measures nor parts of the data. */
static bool may_name_groups(const ScoreLayout *layout, const Column *column) {
    const ColumnFacts *facts = resolver_facts(&layout->resolver, column);
    return facts_words_recur(facts) && meanings_of(layout, column)->measure == NULL &&
           !lists_measures(column) && part_of_mark(likeliest_label(facts)) == PART_UNKNOWN;
}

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

static bool names_every_row(const Column *models, size_t row_count) {
    size_t row = 0;
    while (models->type == COLUMN_NOMINAL && row < row_count && !column_is_missing(models, row)) {
        row++;
    }
    return row == row_count;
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

/* Beside a weak header such as `model_type`, a `name` of its own for each row is the model's. */
static void prefer_own_names(ScoreLayout *layout) {
    const Table *table = layout->resolver.table;
    const Column *kinds = layout->columns.model;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (meanings_of(layout, kinds)->strengths[MEANS_MODEL] == NAME_WEAK &&
            text_equal_folded(at->name, "name") && at->type == COLUMN_NOMINAL &&
            at->level_count == table->row_count) {
            layout->columns.model = at;
        }
    }
}

static Status ask_for_label(const ScoreLayout *layout, const ScoresOptions *options,
                            const Column *column, const char *label, const char *mixture) {
    Question question = question_start(layout->resolver.context);
    const char *condition = arena_format(question.context->arena, "%s=%s", column->name, label);
    TRY(allocated(condition));
    const bool is_one_model =
        layout->is_long && layout->columns.model == NULL && !options->among_several;
    const char *command = is_one_model && options->needs_rivals ? "score" : NULL;
    OFFER_COMMAND(&question, "for one part of the rows", command, {"where", condition});
    OFFER_COMMAND(&question, "to average them all the same", command,
                  {column == layout->columns.repeat ? "repeat" : "item", column->name});
    return ASK(&question, "%s: column '%s' mixes %s, whose mean would mislead",
               layout->resolver.table->source, column->name, mixture);
}

Status refuse_unlike_rows(const ScoreLayout *layout, const ScoresOptions *options) {
    const ScoreColumns *keys = &layout->columns;
    const Column *tasks = keys->dataset != NULL ? keys->dataset : keys->item;
    if (options->item != NULL || options->repeat != NULL || options->rows != ROWS_GUESS) {
        return ASSAY_OK;
    }
    const Column *epochs = tasks != NULL ? tasks : keys->repeat;
    if (epochs != NULL && keys->item == NULL &&
        name_strength(epochs->name, MEANS_STAGE) != NAME_ABSENT) {
        const ColumnFacts *facts = resolver_facts(&layout->resolver, epochs);
        return facts->distinct > 1 && facts->are_numbers
                   ? ask_for_label(layout, options, epochs, number_exact(facts->greatest).text,
                                   "the stages of one training run")
                   : ASSAY_OK;
    }
    const Column *index = layout->resolver.table->columns;
    tasks = tasks == NULL && index->is_row_index && index != keys->model ? index : tasks;
    if (tasks == NULL) {
        return ASSAY_OK;
    }
    const ColumnFacts *facts = resolver_facts(&layout->resolver, tasks);
    const char *macro = NULL;
    bool has_training = false;
    bool are_marks = facts->distinct > 1;
    for (size_t at = 0; at < facts->labels.count; at++) {
        const char *label = facts->labels.items[at];
        macro = text_equal_folded(label, "macro avg") ? label : macro;
        has_training |= part_of_mark(label) == PART_TRAINING;
        are_marks &= part_of_mark(label) != PART_UNKNOWN;
    }
    if (macro != NULL && facts->distinct > 1) { /* scikit-learn's classification_report */
        return ask_for_label(layout, options, tasks, macro, "classes and their averages");
    }
    return are_marks && has_training ? ask_for_label(layout, options, tasks, likeliest_label(facts),
                                                     "training and held-out rows")
                                     : ASSAY_OK;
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

/* How many models have the column's commonest word, or 0 if that cannot be told. */
static size_t count_sharing_models(const ScoreLayout *layout, const Column *column) {
    Arena *arena = layout->resolver.context->arena;
    const size_t row_count = layout->resolver.table->row_count;
    Grouping pairs;
    if (!names_every_row(column, row_count) ||
        group_rows(layout, (JoinSide){.keys = {layout->columns.model, column}}, &pairs) !=
            ASSAY_OK) {
        return 0;
    }
    size_t *sharing = arena_allocate(arena, column->level_count, sizeof *sharing);
    size_t most = 0;
    for (size_t row = 0, seen = 0; sharing != NULL && row < row_count; row++) {
        if ((size_t)pairs.codes.numbers[row] == seen) {
            const size_t count = ++sharing[column->codes[row]];
            most = count > most ? count : most;
            seen++;
        }
    }
    return most;
}

/* Tasks and repeats are common to most models, and a run's name is one model's own. Words that a
 * few models share, as their features or their optimiser, are part of what a model is. */
static bool is_part_of_models(const ScoreLayout *layout, const Column *column) {
    if (!has_tasks(&layout->columns) || column->is_date || may_part_rows(layout, column) ||
        is_named(layout, column, MEANS_COMMENT) || !may_name_groups(layout, column)) {
        return false;
    }
    const size_t sharing = count_sharing_models(layout, column);
    return sharing > 1 && 2 * sharing <= layout->columns.model->level_count;
}

/* A model is both its `model` and its `method`. */
static bool names_variants(const ScoreLayout *layout, const Column *column) {
    return is_named(layout, column, MEANS_MODEL) ? may_name_groups(layout, column)
                                                 : is_part_of_models(layout, column);
}

/* A `variant` that every model has each of may be of the test, and not of the models. */
static Status refuse_crossed_variants(const ScoreLayout *layout) {
    const Table *table = layout->resolver.table;
    const Column *models = layout->columns.model;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        bool is_in_doubt = is_spare(layout, at) && names_variants(layout, at) &&
                           meanings_of(layout, at)->is_whole[MEANS_VARIANT] &&
                           models->level_count > 1 && at->level_count > 1 &&
                           at->level_count * models->level_count == table->row_count;
        for (size_t level = 0; is_in_doubt && level < at->level_count; level++) {
            is_in_doubt = !names_known_model(at->levels[level]);
        }
        if (is_in_doubt) {
            Question question = question_start(layout->resolver.context);
            OFFER(&question, "if they are ways to test the models", {"item", at->name},
                  {"rows", "datasets"});
            OFFER(&question, "for one of them",
                  {"where", phrase(question.context->arena, "%s=%s", at->name, *at->levels)});
            OFFER(&question, "to rank each row", {"rows", "models"});
            return ASK(&question, "%s: every model in '%s' has a row for each '%s'", table->source,
                       models->name, at->name);
        }
    }
    return ASSAY_OK;
}

/* Where the tasks are columns, words beside a model's name can only describe the model. */
static bool describes_model(const ScoreLayout *layout, const Column *column) {
    return is_setting(layout, column) ||
           (!resolver_facts(&layout->resolver, column)->are_numbers && !column->is_date &&
            !is_named(layout, column, MEANS_COMMENT) && !names_measures(layout, column) &&
            has_benchmark_columns(layout));
}

Status keep_test_rows(const ScoreLayout *layout, const ScoresOptions *options, Table *table) {
    Context *context = layout->resolver.context;
    const ScoreColumns *keys = &layout->columns;
    const Column *marks = NULL;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        bool are_marks = at->type == COLUMN_NOMINAL && at->level_count > 1 &&
                         at->level_count <= PART_TEST && is_spare(layout, at);
        size_t tests = 0;
        for (size_t level = 0; are_marks && level < at->level_count; level++) {
            are_marks = part_of_mark(at->levels[level]) != PART_UNKNOWN;
            tests += part_of_mark(at->levels[level]) == PART_TEST;
        }
        marks = are_marks && tests == 1 && names_every_row(at, table->row_count) ? at : marks;
    }
    if (marks == NULL || keys->model == NULL || options->repeats_in_order) {
        return ASSAY_OK;
    }
    const JoinSide side = {
        .keys = {keys->model, keys->dataset, keys->item, keys->repeat, keys->fold}};
    const char *test = likeliest_label(resolver_facts(&layout->resolver, marks));
    bool *is_kept;
    NEW_UNSET(context->arena, is_kept, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        is_kept[row] = part_of_mark(marks->levels[marks->codes[row]]) == PART_TEST;
    }
    Grouping groups;
    bool *has_test;
    size_t tested = 0;
    TRY(group_rows(layout, side, &groups));
    NEW(context->arena, has_test, groups.count);
    for (size_t row = 0; row < table->row_count; row++) {
        bool *has = &has_test[(size_t)groups.codes.numbers[row]];
        tested += is_kept[row] && !*has;
        *has |= is_kept[row];
    }
    if (tested < groups.count) {
        return ASSAY_OK;
    }
    add_reading(context, "%s: of the parts in '%s', %s was read; ⟦--where⟧ picks another.",
                table->source, marks->name, test);
    return table_filter(context->arena, is_kept, table);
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
    if (!is_settled && !has_tasks(keys)) { /* settings serve only if they leave a row a model */
        Column settings = *models;
        Grouping finer = groups;
        TRY(refine_models(layout, describes_model, &settings, &finer, &last));
        is_settled = finer.count == table->row_count;
        *models = is_settled ? settings : *models;
    } else if (!is_settled && keys->fold != NULL && options->repeat == NULL) {
        TRY(find_repeats(layout, &groups, table, &is_settled));
    }
    return is_settled ? ASSAY_OK : find_what_parts_rows(layout, options, &groups);
}
