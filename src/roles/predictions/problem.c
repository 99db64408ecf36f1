/* Deciding whether predictions are of classes or of quantities. */
#include "roles/predictions/kinds.h"
#include <math.h>

/* 0 and 1, or -1 and 1, which are classes however few the rows. */
static bool are_binary(const WholeNumbers *seen) {
    bool has[3] = {false};
    for (size_t at = 0; at < seen->count; at++) {
        if (fabs(seen->values[at]) > 1) {
            return false;
        }
        has[(int)seen->values[at] + 1] = true;
    }
    return seen->are_few && !(has[0] && has[1]);
}

static bool has_fractions(const Column *column, size_t row_count) {
    if (column == NULL || column->type != COLUMN_NUMERIC) {
        return false;
    }
    const ColumnSummary *summary = column_summary(column, row_count);
    size_t row = summary != NULL && summary->are_integers ? row_count : 0;
    while (row < row_count && column->numbers[row] == floor(column->numbers[row])) {
        row++;
    }
    return row < row_count;
}

static bool gives_class_outputs(SheetList sheets) {
    for (const Sheet *sheet = sheets.items; sheet < sheets.items + sheets.count; sheet++) {
        for (size_t model = 0; model < sheet->model_count; model++) {
            if (sheet->models[model].score != NULL || sheet->models[model].probability_count > 0) {
                return true;
            }
        }
    }
    return false;
}

/* Labels are numbers here only if other data sets' classes share their column, or if they are too
 * long for a double; then, as with other whole numbers, many different ones are quantities. */
static Status restore_numbers(Arena *arena, const Sheet *sheet, const Column **column) {
    const Column *numbers = NULL;
    if ((sheet->dataset != NULL || (*column)->level_count > MAX_CLASS_NUMBERS) &&
        !(*column)->declared) {
        TRY(column_try_numbers(arena, *column, sheet->row_count, &numbers));
    }
    *column = numbers != NULL ? numbers : *column;
    return ASSAY_OK;
}

static Status judge_values(Context *context, Sheet *sheet, TargetKind *problem,
                           const char **reason) {
    TRY(restore_numbers(context->arena, sheet, &sheet->columns[SHEET_ACTUAL]));
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    if (actual->type == COLUMN_NOMINAL) {
        return ASSAY_OK;
    }
    const WholeNumbers seen = whole_numbers(actual->numbers, sheet->row_count);
    if (are_binary(&seen)) {
        return ASSAY_OK;
    }
    bool predicts_fractions = false;
    for (size_t model = 0; model < sheet->model_count; model++) {
        TRY(restore_numbers(context->arena, sheet, &sheet->models[model].predicted));
        predicts_fractions |= has_fractions(sheet->models[model].predicted, sheet->row_count);
    }
    if (look_like_classes(&seen, sheet->row_count) && !predicts_fractions) {
        *reason = " (few whole numbers; ⟦--problem regression⟧ overrides)";
        return ASSAY_OK;
    }
    *problem = TARGET_NUMBERS;
    const bool all_whole = !predicts_fractions && !has_fractions(actual, sheet->row_count);
    *reason = all_whole ? " (⟦--problem classification⟧ overrides)" : "";
    return ASSAY_OK;
}

/* Fractions cannot be predictions of whole or named classes, nor can many numbers be of two. */
static bool holds_scores(const Sheet *sheet, const Column *predicted) {
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    if (whole_numbers(predicted->numbers, sheet->row_count).are_few) {
        return false;
    }
    const size_t label_count = actual->type == COLUMN_NOMINAL
                                   ? actual->level_count
                                   : whole_numbers(actual->numbers, sheet->row_count).count;
    return label_count <= 2 || has_fractions(predicted, sheet->row_count);
}

static void move_scores(Sheet *sheet, const PredictionOptions *options) {
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    if (has_fractions(actual, sheet->row_count)) {
        return;
    }
    for (ModelColumns *model = sheet->models; model < sheet->models + sheet->model_count; model++) {
        const bool is_alone = model->score == NULL && model->probability_count == 0;
        if (is_alone && model->predicted->type == COLUMN_NUMERIC &&
            (options->probability || !isnan(options->threshold) ||
             holds_scores(sheet, model->predicted))) {
            model->score = model->predicted;
            model->predicted = NULL;
        }
    }
}

/* 50% is held as 50, and so would be far from 0.5. */
static Status check_units(Context *context, const Sheet *sheet, const Column *predicted) {
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    if (text_equal(column_unit(actual), column_unit(predicted))) {
        return ASSAY_OK;
    }
    return BAD_INPUT(context, "%s: column '%s' holds %s but '%s' holds %s; write both the same way",
                     sheet->table->source, actual->name, column_unit(actual), predicted->name,
                     column_unit(predicted));
}

static Status need_quantities(Context *context, Sheet *sheet) {
    TRY(sheet_need_numbers(context, sheet, &sheet->columns[SHEET_ACTUAL]));
    for (ModelColumns *model = sheet->models; model < sheet->models + sheet->model_count; model++) {
        const Column *values = model->predicted != NULL ? model->predicted : model->score;
        if (values == NULL) {
            return BAD_INPUT(context,
                             "%s has classes' probabilities but no predicted quantities; name "
                             "their column with ⟦--predicted⟧, or ask for a metric of classes",
                             sheet->table->source);
        }
        model->predicted = values;
        model->score = NULL;
        model->probability_count = 0;
        TRY(sheet_need_numbers(context, sheet, &model->predicted));
        TRY(check_units(context, sheet, model->predicted));
    }
    return ASSAY_OK;
}

Status decide_problem(Context *context, SheetList sheets, const PredictionOptions *options,
                      TargetKind *problem, const char **reason) {
    const bool has_class_flag =
        options->positive != NULL || options->probability || !isnan(options->threshold);
    const int asked = sheet_asked_kind(sheets.items, options);
    if (asked == TARGET_NUMBERS && has_class_flag) {
        return BAD_USAGE(context,
                         "⟦--positive⟧, ⟦--probability⟧ and ⟦--threshold⟧ are for classes, but "
                         "⟦--problem⟧ or the metric asks for regression; drop one");
    }
    *reason = "";
    *problem = asked >= 0 ? (TargetKind)asked : TARGET_CLASSES;
    if (asked < 0 && !has_class_flag && options->cost_matrix == NULL &&
        !gives_class_outputs(sheets)) {
        for (size_t index = 0; index < sheets.count && *problem != TARGET_NUMBERS; index++) {
            TRY(judge_values(context, &sheets.items[index], problem, reason));
        }
    }
    for (size_t index = 0; index < sheets.count; index++) {
        if (*problem == TARGET_NUMBERS) {
            TRY(need_quantities(context, &sheets.items[index]));
        } else {
            move_scores(&sheets.items[index], options);
        }
    }
    return ASSAY_OK;
}
