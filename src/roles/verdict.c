/* Telling from a header, and the flags, what kind of results a table holds. */
#include "roles/verdict.h"

#include "roles/predictions/points.h"
#include "roles/scores/header.h"

static bool flags_say_predictions(const PredictionOptions *options) {
    return options->actual != NULL || options->predicted.count > 0 || options->score.count > 0;
}

static bool flags_say_scores(const ScoresOptions *options) {
    return options->value != NULL || options->item != NULL || options->rows != ROWS_GUESS;
}

static Status refuse_without_actual(Context *context, const Table *table) {
    return BAD_INPUT(context,
                     "%s has predictions but no column of actual values (looked for actual, truth, "
                     "label, y, y_true, target and class); name it with ⟦--actual⟧, or for a table "
                     "of scores give ⟦--rows⟧ or ⟦--value⟧",
                     table->source);
}

static Status refuse_without_models(Context *context, const Table *table, const Column *actual) {
    return BAD_INPUT(
        context,
        "%s has actual values in '%s' but no predictions (looked for predicted, prediction, "
        "y_pred, score, prob and prob_CLASS); name them with ⟦--predicted⟧ or ⟦--score⟧. For a "
        "data set use 'assay run', and for a table of scores ⟦--rows⟧",
        table->source, actual->name);
}

Status judge_header(Context *context, const Table *table, Verdict *verdict) {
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
    const bool predicts = model != NULL && (model->predicted != NULL || model->score == NULL ||
                                            model->score_is_probability);
    return is_flagged || (predicts && !may_hold_scores(table))
               ? refuse_without_actual(context, table)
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

ColumnChooser verdict_chooser(Verdict *verdict) {
    return (ColumnChooser){.choose = choose_uses, .state = verdict};
}

static bool labels_recur(const Column *column, size_t row_count) {
    return column->type == COLUMN_NOMINAL && 2 * column->level_count <= row_count;
}

Status refuse_dataset(Context *context, const Table *table, const Sheet *sheet) {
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
                         "'assay run' on it, or name predictions with ⟦--actual⟧ and "
                         "⟦--predicted⟧, or for a table of scores give ⟦--rows⟧",
                         table->source, last->name);
    }
    return ASSAY_OK;
}
