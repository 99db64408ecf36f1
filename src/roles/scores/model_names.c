/* Joining to a model's name the settings and variants that tell its rows apart. */
#include "roles/scores/model_names.h"

#include "base/ask.h"
#include "base/dictionary.h"
#include "roles/scores/measures.h"
#include "roles/scores/scale.h"
#include <string.h>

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

Status refine_models(const ScoreLayout *layout,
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

void prefer_own_names(ScoreLayout *layout) {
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

bool names_variants(const ScoreLayout *layout, const Column *column) {
    return is_named(layout, column, MEANS_MODEL) ? may_name_groups(layout, column)
                                                 : is_part_of_models(layout, column);
}

Status refuse_crossed_variants(const ScoreLayout *layout) {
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

bool describes_model(const ScoreLayout *layout, const Column *column) {
    return is_setting(layout, column) ||
           (!resolver_facts(&layout->resolver, column)->are_numbers && !column->is_date &&
            !is_named(layout, column, MEANS_COMMENT) && !names_measures(layout, column) &&
            has_benchmark_columns(layout));
}
