/* Deciding whether each input holds predictions, points or scores, and reading it as such. */
#include "read/results.h"
#include "read/one_dataset.h"
#include "read/predictions/points.h"
#include "read/predictions/sheet.h"
#include "read/scores/folders.h"
#include "read/scores/join.h"
#include "read/scores/layouts.h"
#include "read/scores/roles.h"
#include "read/scores/scale.h"
#include "read/scores/tool.h"
#include "read/stored/stored.h"

static const char *const problem_names[] = {
    [PROBLEM_CLASSIFICATION] = "classification", [PROBLEM_REGRESSION] = "regression", NULL};

#define FLAG(flag, field, type, value, text)                                          \
    {                                                                                 \
        .name = (flag), .kind = (type), .offset = offsetof(PredictionOptions, field), \
        .placeholder = (value), .help = (text)                                        \
    }

static const Parameter prediction_parameters[] = {
    FLAG("actual", actual, PARAMETER_TEXT, "COLUMN", "the column of true classes or values"),
    FLAG("predicted", predicted, PARAMETER_LIST, "COLUMNS",
         "columns of predicted classes or values, one for each model"),
    FLAG("score", score, PARAMETER_LIST, "COLUMNS",
         "columns of scores or probabilities of the positive class, one for each model"),
    FLAG("positive", positive, PARAMETER_TEXT, "CLASS",
         "the class that a high score stands for (default: 1, true or yes)"),
    FLAG("probability", probability, PARAMETER_SWITCH, NULL, "the scores are probabilities"),
    FLAG("threshold", threshold, PARAMETER_NUMBER, "X",
         "predict the positive class from this score up (default: 0.5, for probabilities)"),
    FLAG("id", id, PARAMETER_TEXT, "COLUMN", "the column that matches rows across models"),
    FLAG("fold", fold, PARAMETER_TEXT, "COLUMN", "the column of cross-validation folds"),
    FLAG("weight", weight, PARAMETER_TEXT, "COLUMN", "how much each row counts"),
    {.name = "problem",
     .kind = PARAMETER_CHOICE,
     .offset = offsetof(PredictionOptions, problem),
     .choices = problem_names,
     .placeholder = "KIND",
     .help = "whether the actual values are classes or quantities"},
    FLAG("cost-matrix", cost_matrix, PARAMETER_TEXT, "FILE",
         "costs, with a row for each actual class and a column for each predicted one"),
    FLAG("dataset", dataset, PARAMETER_TEXT, "NAME",
         "read only this data set or task, from a store or a file that has several"),
    {0}};

const OptionGroup prediction_options = {"Predictions", prediction_parameters};

typedef enum Content { CONTENT_PREDICTIONS, CONTENT_POINTS, CONTENT_SCORES } Content;

/* What a header shows. */
typedef struct Verdict {
    const ResultsOptions *options;
    const SheetList *earlier; /* files of predictions; NULL if there is one input */
    Content content;
    const Tool *tool; /* that wrote the scores, or NULL */
    Sheet sheet;
} Verdict;

static bool flags_say_predictions(const PredictionOptions *options) {
    return options->actual != NULL || options->predicted.count > 0 || options->score.count > 0;
}

static bool flags_say_scores(const ScoresOptions *options) {
    return options->value != NULL || options->item != NULL || options->rows != ROWS_GUESS;
}

static Status refuse_without_actual(Context *context, const Table *table) {
    return BAD_INPUT(context,
                     "%s has predictions but no column of actual values (looked for actual, truth, "
                     "label, y, y_true, target and class); name it with --actual, or for a table "
                     "of scores give --rows or --value",
                     table->source);
}

static Status refuse_without_models(Context *context, const Table *table, const Column *actual) {
    return BAD_INPUT(context,
                     "%s has actual values in '%s' but no predictions (looked for predicted, "
                     "prediction, y_pred, score, prob and prob_CLASS); name them with --predicted "
                     "or --score. For a data set use 'assay run', and for a table of scores --rows",
                     table->source, actual->name);
}

static Status judge_header(Context *context, const Table *table, Verdict *verdict) {
    const ResultsOptions *options = verdict->options;
    const bool is_flagged = flags_say_predictions(&options->predictions);
    verdict->content = CONTENT_SCORES;
    verdict->sheet = (Sheet){0};
    verdict->tool = is_flagged ? NULL : find_tool(table, &options->scores);
    if (verdict->tool != NULL || (!is_flagged && flags_say_scores(&options->scores))) {
        return ASSAY_OK;
    }
    if (holds_points(table)) {
        verdict->content = CONTENT_POINTS;
        return ASSAY_OK;
    }
    bool is_part = false;
    if (verdict->earlier != NULL) {
        TRY(sheet_from_part(context, table, options, *verdict->earlier, &verdict->sheet, &is_part));
    }
    TRY(is_part ? ASSAY_OK : sheet_from_header(context, table, options, &verdict->sheet));
    const Column *actual = verdict->sheet.columns[SHEET_ACTUAL];
    const ModelColumns *model = verdict->sheet.model_count > 0 ? verdict->sheet.models : NULL;
    if (is_part || (actual != NULL && model != NULL)) {
        verdict->content = CONTENT_PREDICTIONS;
        return ASSAY_OK;
    }
    if (actual != NULL && is_flagged) {
        return refuse_without_models(context, table, actual);
    }
    /* A log of scored answers may keep each prediction beside its score. */
    const bool may_be_scores = table_lookup(table, "score") != NULL ||
                               table_lookup(table, "correct") != NULL ||
                               table_lookup(table, "value") != NULL;
    const bool predicts = model != NULL && (model->predicted != NULL || model->score == NULL ||
                                            model->score_is_probability);
    return is_flagged || (predicts && !may_be_scores) ? refuse_without_actual(context, table)
                                                      : ASSAY_OK;
}

static Status choose_uses(Context *context, void *state, const Table *header, ColumnUse *uses) {
    Verdict *verdict = state;
    const ResultsOptions *options = verdict->options;
    TRY(judge_header(context, header, verdict));
    if (verdict->tool != NULL) {
        for (size_t index = 0; index < header->column_count; index++) {
            uses[index] = verdict->tool->use_of(&header->columns[index], &options->scores);
        }
        return ASSAY_OK;
    }
    if (verdict->content == CONTENT_SCORES) {
        return scores_choose_uses(context, header, &options->scores, uses);
    }
    if (verdict->content == CONTENT_POINTS) {
        points_choose_uses(header, &options->scores, uses);
        return ASSAY_OK;
    }
    sheet_choose_uses(&verdict->sheet, &options->predictions, uses);
    if (is_weka_predictions(header)) {
        weka_choose_uses(header, uses);
    }
    return ASSAY_OK;
}

static bool labels_recur(const Column *column, size_t row_count) {
    return column->type == COLUMN_NOMINAL && 2 * column->level_count <= row_count;
}

/* Read as a wide table of scores, a data set's features would pass for models. */
static Status refuse_dataset(Context *context, const Table *table, const Sheet *sheet) {
    if (sheet->table == NULL || sheet->columns[SHEET_MODEL] != NULL) {
        return ASSAY_OK;
    }
    const Column *first = table->columns;
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    if (actual != NULL && actual->type != COLUMN_SKIPPED &&
        (actual != first || labels_recur(first, table->row_count))) {
        const bool is_a_models_name = text_equal_folded(actual->name, "y") &&
                                      table_lookup(table, "x") != NULL && first->codes != NULL &&
                                      first->level_count == table->row_count;
        return is_a_models_name ? ASSAY_OK : refuse_without_models(context, table, actual);
    }
    const Column *last = &table->columns[table->column_count - 1];
    const bool names_tasks =
        first->type == COLUMN_NOMINAL && first->level_count == table->row_count;
    const bool has_tasks = names_tasks || sheet->columns[SHEET_ID] != NULL ||
                           sheet->columns[SHEET_FOLD] != NULL ||
                           sheet->columns[SHEET_DATASET] != NULL;
    if (labels_recur(last, table->row_count) && !names_models(last) &&
        last != sheet->columns[SHEET_CLUSTER] && last != sheet->columns[SHEET_REPEAT] &&
        sheet->columns[SHEET_REPEAT] == NULL && !has_tasks) {
        return BAD_INPUT(context,
                         "%s looks like a data set with classes in '%s', not like results; use "
                         "'assay run' on it, or name predictions with --actual and --predicted, or "
                         "for a table of scores give --rows",
                         table->source, last->name);
    }
    return ASSAY_OK;
}

/* What fails as a table of scores may be predictions under unusual names. */
static Status read_frame(Context *context, const Table *table, const Verdict *verdict,
                         Frame *frame) {
    if (verdict->tool != NULL) {
        return verdict->tool->read(context, table, &verdict->options->scores, frame);
    }
    TRY(refuse_dataset(context, table, &verdict->sheet));
    const Status status = frame_from_table(context, table, &verdict->options->scores, frame);
    if (status != ASSAY_BAD_INPUT || verdict->sheet.table == NULL ||
        verdict->sheet.columns[SHEET_MODEL] != NULL) {
        return status;
    }
    const Error cause = *context->error;
    return BAD_INPUT(context,
                     "%s. It was read as a table of scores; for predictions, give --actual with "
                     "--predicted or --score",
                     cause.message);
}

/* What the inputs have given so far. */
typedef struct Gathered {
    SheetList sheets;
    Logs logs;
    Frame *frames;
    size_t frame_count;
    DatasetFilter filter;
} Gathered;

static Status read_input(Context *context, Input input, const ResultsOptions *options,
                         Gathered *gathered, Results *results) {
    if (input_is_database(input)) {
        return BAD_USAGE(context,
                         "%s is a store, which is read on its own; join several with `assay merge`",
                         input.path);
    }
    Table *table;
    NEW(context->arena, table, 1);
    Verdict verdict = {.options = options,
                       .earlier = options->scores.among_several ? &gathered->sheets : NULL};
    const ColumnChooser chooser = {.choose = choose_uses, .state = &verdict};
    TRY(read_table_or_logs(context, input, &options->reading, &chooser, &gathered->logs, table));
    if (table->row_count == 0) {
        return ASSAY_OK;
    }
    TRY(judge_header(context, table, &verdict));
    if (verdict.content == CONTENT_PREDICTIONS) {
        TRY(filter_rows(context, &gathered->filter, verdict.sheet.columns[SHEET_DATASET], table));
        verdict.sheet.row_count = table->row_count;
        if (table->row_count > 0) {
            gathered->sheets.items[gathered->sheets.count++] = verdict.sheet;
        }
        return ASSAY_OK;
    }
    if (verdict.content == CONTENT_POINTS) {
        return add_points(context, table, &options->scores, results);
    }
    return read_frame(context, table, &verdict, &gathered->frames[gathered->frame_count++]);
}

static Status frame_from_logs(Context *context, const LogTable *logs, const ScoresOptions *options,
                              Frame *frame) {
    const Table *table = &logs->table;
    const ScoreColumns columns = {.model = table_lookup(table, "model"),
                                  .value = table_lookup(table, "value"),
                                  .dataset = table_lookup(table, "task"),
                                  .item = table_lookup(table, "item"),
                                  .repeat = table_lookup(table, "repeat"),
                                  .cluster = table_lookup(table, "cluster")};
    TRY(frame_open(context, table, frame));
    TRY(frame_add_columns(context, &columns, frame));
    frame->meaning = ROWS_ITEMS;
    TRY(settle_scale(context, plain_scale("score"), options, frame, NULL));
    frame->scale = scale_with_flags(logs->scales[0], options);
    return ASSAY_OK;
}

static Status join_scores(Context *context, Gathered *gathered, const ScoresOptions *options,
                          Results *results) {
    const bool has_logs = gathered->logs.count > 0;
    LogTable logs;
    if (has_logs) {
        TRY(logs_join(context, &gathered->logs, &logs));
        TRY(frame_from_logs(context, &logs, options, &gathered->frames[gathered->frame_count++]));
    }
    return gathered->frame_count == 0
               ? ASSAY_OK
               : join_frames(context, gathered->frames, gathered->frame_count,
                             has_logs ? &logs : NULL, options, results);
}

Status read_results(Context *context, const Input *inputs, size_t input_count,
                    const ResultsOptions *options, Results *results) {
    *results = (Results){0};
    InputList files;
    const ScoresOptions *scores = &options->scores;
    Gathered gathered = {
        .logs.options = {.value = scores->value != NULL ? scores->value : scores->metric,
                         .cluster = scores->cluster,
                         .items = scores->items,
                         .is_unpaired = !options->predictions.needs_pairing},
        .filter = {.wanted = options->predictions.dataset, .seen.arena = context->arena}};
    ResultsOptions own = *options;
    TRY(expand_folders(context, inputs, input_count, &files));
    if (files.count == 1 && input_is_database(files.items[0])) {
        return read_store(context, files.items[0].path, options, &gathered.filter, results);
    }
    own.scores.among_several = files.count > 1;
    NEW(context->arena, gathered.sheets.items, files.count);
    NEW(context->arena, gathered.frames, files.count);
    for (size_t index = 0; index < files.count; index++) {
        TRY(read_input(context, files.items[index], &own, &gathered, results));
    }
    TRY(join_scores(context, &gathered, &own.scores, results));
    TRY(filter_scores(context, &gathered.filter, &own.scores, results));
    TRY(filter_finish(context, &gathered.filter));
    return gathered.sheets.count == 0
               ? ASSAY_OK
               : assemble_predictions(context, gathered.sheets, options, results);
}
