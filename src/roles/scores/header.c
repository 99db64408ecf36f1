/* Telling from its header whether a table of scores is wide or long, and what each column is. */
#include "roles/scores/header.h"

#include "roles/scores/scale.h"

static const char *const model_names[] = {
    "model",     "models", "model_name", "model_id",        "algorithm", "algorithm_name",
    "system",    "method", "classifier", "classifier_name", "learner",   "learner_id",
    "estimator", "solver", "agent",      "submission",      NULL};
static const char *const dataset_names[] = {"dataset", "data_set",  "dataset_name", "dataset_id",
                                            "task",    "task_name", "benchmark",    NULL};
static const char *const item_names[] = {"item",        "item_id",  "id",          "instance",
                                         "instance_id", "question", "question_id", "example",
                                         "example_id",  "sample",   "sample_id",   "doc_id",
                                         "task_id",     "problem",  "problem_id",  NULL};
static const char *const fold_names[] = {"fold", "fold_id", NULL};
static const char *const repeat_names[] = {"repeat", "repetition", "rep", "replicate", NULL};
static const char *const run_names[] = {"run",     "seed",     "epoch", "trial",
                                        "attempt", "resample", NULL};
static const char *const value_names[] = {"value",  "score",   "result",   "correct", "passed",
                                          "solved", "success", "resolved", "reward",  NULL};
static const char *const training_names[] = {"training_rows", "n_train", NULL};
static const char *const test_names[] = {"test_rows", "n_test", NULL};

/* A column that a flag names is not taken for anything else by its header. */
static void fill_by_name(const Table *table, const char *const *names, ScoreColumns *columns,
                         const Column **role) {
    const Column *column = *role == NULL ? column_among(table, names) : NULL;
    const bool is_free =
        column == columns->cluster || (!is_key_column(columns, column) && column != columns->value);
    if (column != NULL && is_free) {
        *role = column;
    }
}

static Status find_flagged(Context *context, const Table *table, const ScoresOptions *options,
                           ScoreColumns *columns) {
    const struct {
        const char *flag;
        const char *name;
        const Column **column;
    } flags[] = {{"⟦--model⟧", options->model, &columns->model},
                 {"⟦--value⟧", options->value, &columns->value},
                 {"⟦--repeat⟧", options->repeat, &columns->repeat},
                 {"⟦--item⟧", options->item, &columns->item},
                 {"⟦--cluster⟧", options->cluster, &columns->cluster}};
    for (size_t index = 0; index < COUNT_OF(flags); index++) {
        if (flags[index].name == NULL) {
            continue;
        }
        TRY(table_find(context, table, flags[index].flag, flags[index].name, flags[index].column));
        for (size_t other = 0; other < index; other++) {
            const bool each_item_alone =
                flags[index].column == &columns->cluster && flags[other].column == &columns->item;
            if (*flags[other].column == *flags[index].column && !each_item_alone) {
                return BAD_USAGE(context, "%s and %s both name column '%s'; give each its own",
                                 flags[other].flag, flags[index].flag, flags[index].name);
            }
        }
    }
    return ASSAY_OK;
}

static void find_tasks(const Table *table, const ScoresOptions *options, ScoreColumns *columns) {
    const Column *named = columns->item;
    if (named != NULL && name_is_among(named->name, fold_names)) {
        columns->fold = named;
        columns->item = NULL;
    } else if (named != NULL &&
               (name_is_among(named->name, dataset_names) || options->rows == ROWS_DATASETS)) {
        columns->dataset = named;
        columns->item = NULL;
    } else {
        fill_by_name(table, item_names, columns, &columns->item);
    }
    fill_by_name(table, dataset_names, columns, &columns->dataset);
    fill_by_name(table, fold_names, columns, &columns->fold);
    fill_by_name(table, repeat_names, columns, &columns->repeat);
    fill_by_name(table, training_names, columns, &columns->training_rows);
    fill_by_name(table, test_names, columns, &columns->test_rows);
}

static const Column *find_value(const Table *table, const ScoresOptions *options,
                                const ScoreColumns *columns) {
    const Column *measure = NULL;
    for (size_t index = table->column_count; index-- > 0;) {
        const Column *column = &table->columns[index];
        const bool is_named =
            name_is_among(column->name, value_names) || names_a_measure(column->name, options);
        measure = is_named && !is_key_column(columns, column) ? column : measure;
    }
    return measure;
}

/* -m picks the column whose header, or the metric that its header names, is the same. */
static Status find_metric(Context *context, const Table *table, const ScoresOptions *options,
                          ScoreColumns *columns) {
    const char *wanted = scale_from_name(options->metric, options).name;
    columns->value = table_lookup(table, options->metric);
    for (size_t index = 0; columns->value == NULL && index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        columns->value =
            text_equal(scale_from_name(column->name, options).name, wanted) ? column : NULL;
    }
    if (columns->value == NULL) {
        return BAD_USAGE(context,
                         "%s holds scores, and no column of %s; leave out ⟦-m⟧ and choose a column "
                         "with ⟦--value⟧, or name predictions with ⟦--actual⟧ and ⟦--predicted⟧",
                         table->source, options->metric);
    }
    return ASSAY_OK;
}

/* In "id,correct", the header names what was measured, and the file is the model. A lone file may
 * have a model named so beside others. */
static const Column *find_value_of_file(const Table *table, const ScoresOptions *options,
                                        const ScoreLayout *layout) {
    const Column *value = NULL;
    bool has_others = false;
    for (const Column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        if (is_key_column(&layout->columns, column) || is_size_column(&layout->columns, column)) {
            continue;
        }
        if (name_is_among(column->name, value_names) ||
            names_only_a_measure(column->name, options)) {
            value = value == NULL ? column : value;
        } else {
            has_others |= column > layout->first;
        }
    }
    return has_others && !options->among_several ? NULL : value;
}

static void name_tasks_by_first_column(ScoreLayout *layout) {
    ScoreColumns *columns = &layout->columns;
    if (columns->dataset == NULL && columns->item == NULL && layout->first != columns->value &&
        !is_key_column(columns, layout->first) && !is_size_column(columns, layout->first)) {
        const bool is_run = name_is_among(layout->first->name, run_names);
        *(is_run ? &columns->repeat : &columns->dataset) = layout->first;
    }
}

Status find_score_layout(Context *context, const Table *table, const ScoresOptions *options,
                         ScoreLayout *layout) {
    *layout = (ScoreLayout){.first = table->columns};
    ScoreColumns *columns = &layout->columns;
    if (table->column_count > 1 && layout->first->is_row_index) {
        layout->first++;
    }
    TRY(find_flagged(context, table, options, columns));
    if (options->metric != NULL && columns->value == NULL) {
        TRY(find_metric(context, table, options, columns));
    }
    fill_by_name(table, model_names, columns, &columns->model);
    if (options->rows == ROWS_MODELS) {
        *columns = (ScoreColumns){.model = columns->model, .cluster = columns->cluster};
        columns->model = columns->model == NULL ? table->columns : columns->model;
        return ASSAY_OK;
    }
    find_tasks(table, options, columns);
    const bool leads_wide_table = columns->model == NULL && columns->fold == NULL &&
                                  name_is_among(layout->first->name, run_names);
    if (!leads_wide_table) {
        fill_by_name(table, run_names, columns, &columns->repeat);
    }
    if (columns->model == NULL && columns->value == NULL) {
        columns->value = find_value_of_file(table, options, layout);
    }
    if (columns->model == NULL && columns->value != NULL) {
        name_tasks_by_first_column(layout);
    }
    const bool has_tasks = columns->dataset != NULL || columns->item != NULL ||
                           columns->fold != NULL || columns->repeat != NULL;
    const bool rows_are_models = columns->model == layout->first && options->rows == ROWS_GUESS;
    layout->is_long =
        columns->value != NULL || options->model != NULL || (columns->model != NULL && has_tasks);
    if (layout->is_long && columns->value == NULL) {
        columns->value = find_value(table, options, columns);
    } else if (!layout->is_long && !rows_are_models) {
        columns->model = NULL;
    }
    return ASSAY_OK;
}

bool names_values(const Column *column) {
    return name_is_among(column->name, value_names);
}

bool names_models(const Column *column) {
    return name_is_among(column->name, model_names);
}

Status scores_choose_uses(Context *context, const Table *header, const ScoresOptions *options,
                          ColumnUse *uses) {
    ScoreLayout layout;
    TRY(find_score_layout(context, header, options, &layout));
    for (size_t index = 0; index < header->column_count; index++) {
        const Column *column = &header->columns[index];
        if (is_key_column(&layout.columns, column) || (index == 0 && !layout.is_long)) {
            uses[index] = USE_NAMES;
        } else if (column == layout.columns.value || is_size_column(&layout.columns, column)) {
            uses[index] = USE_NUMBERS;
        } else if (layout.columns.value != NULL) {
            uses[index] = USE_SKIP;
        }
    }
    return ASSAY_OK;
}
