/* Telling a wide table of scores from a long one, and giving its columns their roles. */
#include "read/scores/roles.h"

#include "base/number.h"
#include "read/scores/layouts.h"
#include "read/scores/scale.h"
#include <math.h>
#include <string.h>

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

typedef struct Layout {
    ScoreColumns columns;
    bool is_long;
    const Column *first; /* the first column, or the next after a row index */
} Layout;

static bool is_key(const ScoreColumns *columns, const Column *column) {
    return column == columns->model || column == columns->dataset || column == columns->item ||
           column == columns->fold || column == columns->repeat || column == columns->cluster;
}

static bool is_size(const ScoreColumns *columns, const Column *column) {
    return column == columns->training_rows || column == columns->test_rows;
}

/* A column that a flag names is not taken for anything else by its header. */
static void fill_by_name(const Table *table, const char *const *names, ScoreColumns *columns,
                         const Column **role) {
    const Column *column = *role == NULL ? column_among(table, names) : NULL;
    const bool is_free =
        column == columns->cluster || (!is_key(columns, column) && column != columns->value);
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
    } flags[] = {{"--model", options->model, &columns->model},
                 {"--value", options->value, &columns->value},
                 {"--repeat", options->repeat, &columns->repeat},
                 {"--item", options->item, &columns->item},
                 {"--cluster", options->cluster, &columns->cluster}};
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
        measure = is_named && !is_key(columns, column) ? column : measure;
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
                         "%s holds scores, and no column of %s; leave out -m and choose a column "
                         "with --value, or name predictions with --actual and --predicted",
                         table->source, options->metric);
    }
    return ASSAY_OK;
}

/* In "id,correct", the header names what was measured, and the file is the model. A lone file may
 * have a model named so beside others. */
static const Column *find_value_of_file(const Table *table, const ScoresOptions *options,
                                        const Layout *layout) {
    const Column *value = NULL;
    bool has_others = false;
    for (const Column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        if (is_key(&layout->columns, column) || is_size(&layout->columns, column)) {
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

static void name_tasks_by_first_column(Layout *layout) {
    ScoreColumns *columns = &layout->columns;
    if (columns->dataset == NULL && columns->item == NULL && layout->first != columns->value &&
        !is_key(columns, layout->first) && !is_size(columns, layout->first)) {
        const bool is_run = name_is_among(layout->first->name, run_names);
        *(is_run ? &columns->repeat : &columns->dataset) = layout->first;
    }
}

/* From the header alone. */
static Status find_layout(Context *context, const Table *table, const ScoresOptions *options,
                          Layout *layout) {
    *layout = (Layout){.first = table->columns};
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

bool names_models(const Column *column) {
    return name_is_among(column->name, model_names);
}

Status scores_choose_uses(Context *context, const Table *header, const ScoresOptions *options,
                          ColumnUse *uses) {
    Layout layout;
    TRY(find_layout(context, header, options, &layout));
    for (size_t index = 0; index < header->column_count; index++) {
        const Column *column = &header->columns[index];
        if (is_key(&layout.columns, column) || (index == 0 && !layout.is_long)) {
            uses[index] = USE_NAMES;
        } else if (column == layout.columns.value || is_size(&layout.columns, column)) {
            uses[index] = USE_NUMBERS;
        } else if (layout.columns.value != NULL) {
            uses[index] = USE_SKIP;
        }
    }
    return ASSAY_OK;
}

static Status find_lone_value(Context *context, const Table *table, ScoreColumns *columns) {
    TextList names = {0};
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        if (column->type == COLUMN_NUMERIC && !column->is_row_index && !is_key(columns, column) &&
            !is_size(columns, column)) {
            columns->value = column;
            TRY(text_list_add(context->arena, &names, column->name));
        }
    }
    if (names.count == 0) {
        return BAD_INPUT(context, "%s has no column of numbers; name the scores' with --value",
                         table->source);
    }
    if (names.count > 1) {
        Buffer list = {.arena = context->arena};
        buffer_add_names(&list, names.items, names.count, 5);
        return BAD_INPUT(context,
                         "%s: the scores could be in any of %s; pick one with --value, or give "
                         "--rows models if each is a task",
                         table->source, buffer_text(&list));
    }
    return ASSAY_OK;
}

static bool parse_truth(const char *text, size_t length, double *value) {
    (void)length;
    *value = text_equal_folded(text, "true");
    return *value != 0 || text_equal_folded(text, "false");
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
    double *numbers;
    NEW_UNSET(context->arena, numbers, row_count);
    for (size_t row = 0; row < row_count; row++) {
        numbers[row] = column->codes[row] == MISSING_CODE ? NAN : levels[column->codes[row]];
    }
    *column = (Column){.name = column->name, .type = COLUMN_NUMERIC, .numbers = numbers};
    return ASSAY_OK;
}

static Status restore_numbers(Context *context, size_t row_count, Column *column) {
    return parse_names(context, number_parse, row_count, column);
}

/* True and false are passes and fails, but beside numbers they more likely describe the rows. */
static Status restore_passes(Context *context, Table *table, const ScoreColumns *columns) {
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        if (column->type == COLUMN_NUMERIC && index > 0 && !is_key(columns, column)) {
            return ASSAY_OK;
        }
    }
    for (size_t index = 0; index < table->column_count; index++) {
        Column *column = &table->columns[index];
        if (column->level_count > 0 && !is_key(columns, column)) {
            TRY(parse_names(context, parse_truth, table->row_count, column));
        }
    }
    return ASSAY_OK;
}

/* Numbers that name tasks are whole, and are not just 0 and 1 over and over. */
static bool looks_like_scores(const Column *column, size_t row_count) {
    bool is_pass_fail = row_count > 2;
    for (size_t row = 0; column->type == COLUMN_NUMERIC && row < row_count; row++) {
        const double value = column->numbers[row];
        if (value > floor(value)) {
            return true;
        }
        is_pass_fail &= !(value < 0 || value > 1);
    }
    return column->type == COLUMN_NUMERIC && is_pass_fail;
}

/* Numbers that name tasks usually rise; others may be scores that restore_numbers cannot read. */
static bool could_be_scores(const Column *names, const Column *numbers, size_t row_count) {
    if (numbers->type == COLUMN_NUMERIC) {
        size_t row = 1;
        while (row < row_count && numbers->numbers[row - 1] <= numbers->numbers[row]) {
            row++;
        }
        return row < row_count;
    }
    size_t count = 0;
    for (size_t level = 0; level < names->level_count; level++) {
        const char *name = names->levels[level];
        count += name[strspn(name, "0123456789.,% ")] == '\0' && strpbrk(name, ".,%") != NULL;
    }
    return 2 * count > names->level_count;
}

/* In "dataset,model,baseline", a column of scores only happens to be called "model". */
static Status unmask_wide_table(Context *context, Table *table, Layout *layout) {
    Column *column = &table->columns[layout->columns.model - table->columns];
    Column numbers = *column;
    TRY(restore_numbers(context, table->row_count, &numbers));
    if (looks_like_scores(&numbers, table->row_count)) {
        *column = numbers;
        layout->columns.model = NULL;
        layout->is_long = false;
    }
    return ASSAY_OK;
}

/* The first column of a wide table names the tasks, unless it plainly holds a model's scores. */
static Status settle_first_column(Context *context, Table *table, Layout *layout) {
    ScoreColumns *columns = &layout->columns;
    Column *first = table->columns;
    const bool has_tasks = columns->dataset != NULL || columns->item != NULL;
    if (is_key(columns, first) || columns->model != NULL) {
        return ASSAY_OK;
    }
    Column numbers = *first;
    TRY(restore_numbers(context, table->row_count, &numbers));
    const bool is_numeric = numbers.type == COLUMN_NUMERIC;
    if (first->is_row_index && is_numeric) {
        const bool next_names_tasks =
            layout->first->type == COLUMN_NOMINAL && !is_key(columns, layout->first);
        columns->dataset = next_names_tasks && !has_tasks ? layout->first : columns->dataset;
    } else if (looks_like_scores(&numbers, table->row_count) || (is_numeric && has_tasks)) {
        *first = numbers;
        if (!has_tasks && columns->fold == NULL) {
            add_note(context, "first-column",
                     "%s: the first column, '%s', holds numbers like scores, so it was read as a "
                     "model. If it names the tasks, give --item.",
                     table->source, first->name);
        }
    } else if (columns->item == NULL) {
        *(columns->dataset == NULL ? &columns->dataset : &columns->item) = first;
        if (could_be_scores(first, &numbers, table->row_count)) {
            add_note(context, "first-column",
                     "%s: the first column, '%s', was read as the tasks' names. If it holds a "
                     "model's scores, add a column of names before it.",
                     table->source, first->name);
        }
    }
    return ASSAY_OK;
}

Status frame_from_table(Context *context, const Table *table, const ScoresOptions *options,
                        Frame *frame) {
    Table *own;
    NEW(context->arena, own, 1);
    *own = *table;
    NEW(context->arena, own->columns, table->column_count);
    memcpy(own->columns, table->columns, table->column_count * sizeof *own->columns);
    Layout layout;
    ScoreColumns *columns = &layout.columns;
    TRY(find_layout(context, own, options, &layout));
    if (layout.is_long && columns->value == NULL && options->model == NULL &&
        columns->model != NULL) {
        TRY(unmask_wide_table(context, own, &layout));
    }
    if (!layout.is_long) {
        TRY(restore_passes(context, own, columns));
        TRY(settle_first_column(context, own, &layout));
        TRY(frame_from_wide(context, own, columns, options, frame));
    } else {
        TRY(columns->value == NULL ? find_lone_value(context, own, columns) : ASSAY_OK);
        const char *measure =
            name_is_among(columns->value->name, value_names) ? "score" : columns->value->name;
        TRY(frame_from_long(context, own, columns, scale_from_name(measure, options), options,
                            frame));
    }
    const bool says_datasets =
        columns->dataset != NULL && text_starts_folded(columns->dataset->name, "data");
    frame->kind_is_guessed = options->rows != ROWS_DATASETS && !says_datasets;
    if (frame->kind_is_guessed && frame->meaning == ROWS_DATASETS && options->rows != ROWS_FOLDS &&
        !isnan(options->test_fraction) && columns->fold == NULL && columns->repeat == NULL) {
        return BAD_USAGE(context,
                         "--test-fraction is for splits of one data set, and nothing in %s says "
                         "that it holds those; give --rows folds too",
                         own->source);
    }
    return ASSAY_OK;
}
