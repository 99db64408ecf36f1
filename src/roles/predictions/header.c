/* Giving the columns of a prediction file their roles, by flag or by name. */
#include "roles/predictions/sheet.h"
#include "roles/scores/keys.h"
#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Of a role's two lists, the second counts only if no column is in the first. */
static const struct {
    const char *flag;
    const char *const *names[2];
} roles[SHEET_ROLE_COUNT] = {
    [SHEET_ACTUAL] = {"⟦--actual⟧",
                      {NAMES("actual", "actuals", "truth", "y_true", "ytrue", "y_test", "true",
                             "true_label", "true_class", "actual_label", "actual_class",
                             "ground_truth", "gold", "gold_label", "obs", "observed"),
                       NAMES("label", "labels", "y", "target", "class")}},
    [SHEET_ID] = {"⟦--id⟧",
                  {NAMES("row_ids", "row_id", "rowindex", "_row"),
                   NAMES("id", "item", "item_id", "sample_id", "example_id", "instance_id")}},
    [SHEET_FOLD] = {"⟦--fold⟧", {NAMES("fold", "fold_id", "cv_fold", "kfold"), NAMES("resample")}},
    [SHEET_REPEAT] = {"⟦--repeat⟧", {NAMES("repeat", "repetition", "rep")}},
    [SHEET_WEIGHT] = {"⟦--weight⟧", {NAMES("sample_weight"), NAMES("weight", "weights")}},
    [SHEET_CLUSTER] = {"⟦--cluster⟧", {NAMES("cluster")}},
    [SHEET_SUBGROUP] = {"⟦--by⟧", {NULL}},
    [SHEET_MODEL] = {"⟦--model⟧",
                     {NAMES("model", "model_name"),
                      NAMES("learner", "learner_id", "algorithm", "classifier", "_config")}},
    [SHEET_DATASET] = {NULL, {NAMES("dataset", "data_set")}}};

static const char *const *const predicted_names = NAMES(
    "predicted", "prediction", "predictions", "pred", "preds", "y_pred", "ypred", "y_hat", "yhat",
    "predicted_label", "predicted_class", "pred_label", "pred_class", "_pred_class", "_pred");
static const char *const *const score_names = NAMES("score", "scores", "y_score", "logit");
static const char *const *const probability_names =
    NAMES("prob", "probs", "proba", "probability", "y_prob", "y_proba", "pred_prob", "pred_proba",
          "y_pred_prob", "y_pred_proba", "predicted_prob", "predicted_probability");
static const char *const *const class_prefixes = NAMES("prob", "proba", "probability", ".pred");

/* A column of subgroups may have another role too. */
static bool is_taken(const Sheet *sheet, const Column *column) {
    for (size_t role = 0; role < SHEET_ROLE_COUNT; role++) {
        if (sheet->columns[role] == column && role != SHEET_SUBGROUP) {
            return true;
        }
    }
    for (size_t model = 0; model < sheet->model_count; model++) {
        if (sheet->models[model].predicted == column || sheet->models[model].score == column) {
            return true;
        }
    }
    return false;
}

/* The first column after `after`, or from the start, that has such a name and no role. */
static const Column *next_named(const Sheet *sheet, const char *const *names, const Column *after) {
    const Column *end = sheet->table->columns + sheet->table->column_count;
    for (const Column *column = after == NULL ? sheet->table->columns : after + 1;
         names != NULL && column < end; column++) {
        if (name_is_among(column->name, names) && !is_taken(sheet, column)) {
            return column;
        }
    }
    return NULL;
}

static void add_model(Sheet *sheet, const Column *column, bool is_score) {
    sheet->models[sheet->model_count++] =
        (ModelColumns){.name = column->name,
                       .predicted = is_score ? NULL : column,
                       .score = is_score ? column : NULL,
                       .score_is_probability = name_is_among(column->name, probability_names)};
}

static Status add_flagged_models(Context *context, const char *flag, const TextList *names,
                                 bool are_scores, Sheet *sheet) {
    for (size_t index = 0; index < names->count; index++) {
        const Column *column = NULL;
        TRY(table_find(context, sheet->table, flag, names->items[index], &column));
        if (is_taken(sheet, column)) {
            return BAD_USAGE(context,
                             "%s names column '%s', which has a role already; name it once", flag,
                             column->name);
        }
        add_model(sheet, column, are_scores);
    }
    return ASSAY_OK;
}

static Status find_flagged(Context *context, const ResultsOptions *options, Sheet *sheet) {
    const PredictionOptions *own = &options->predictions;
    const char *const names[SHEET_ROLE_COUNT] = {
        [SHEET_ACTUAL] = own->actual, [SHEET_ID] = own->id,
        [SHEET_FOLD] = own->fold,     [SHEET_REPEAT] = options->scores.repeat,
        [SHEET_WEIGHT] = own->weight, [SHEET_CLUSTER] = options->scores.cluster,
        [SHEET_SUBGROUP] = own->by,   [SHEET_MODEL] = options->scores.model};
    for (size_t role = 0; role < SHEET_ROLE_COUNT; role++) {
        if (names[role] != NULL) {
            TRY(table_find(context, sheet->table, roles[role].flag, names[role],
                           &sheet->columns[role]));
        }
    }
    TRY(add_flagged_models(context, "⟦--predicted⟧", &own->predicted, false, sheet));
    return add_flagged_models(context, "⟦--score⟧", &own->score, true, sheet);
}

static const Column *find_by_name(const Sheet *sheet, SheetRole role, const Column **rival) {
    for (size_t list = 0; list < COUNT_OF(roles[role].names); list++) {
        const Column *column = next_named(sheet, roles[role].names[list], NULL);
        if (column != NULL) {
            *rival = next_named(sheet, roles[role].names[list], column);
            return column;
        }
    }
    return NULL;
}

/* Where `.row` names the rows, tidymodels keeps its resamples in `id` and `id2`. */
static void find_tidymodels_folds(Sheet *sheet) {
    if (sheet->columns[SHEET_FOLD] == NULL && table_lookup(sheet->table, ".row") != NULL) {
        const Column *outer = next_named(sheet, NAMES("id"), NULL);
        const Column *inner = next_named(sheet, NAMES("id2"), NULL);
        sheet->columns[SHEET_FOLD] = inner != NULL ? inner : outer;
        if (inner != NULL && sheet->columns[SHEET_REPEAT] == NULL) {
            sheet->columns[SHEET_REPEAT] = outer;
        }
    }
}

static const char *class_after_prefix(const char *name) {
    for (const char *const *prefix = class_prefixes; *prefix != NULL; prefix++) {
        const char *rest = text_starts_folded(name, *prefix) ? name + strlen(*prefix) : "";
        if (rest[0] != '\0' && strchr("_. ", rest[0]) != NULL && rest[1] != '\0') {
            return rest + 1;
        }
    }
    return NULL;
}

static void add_named_models(Sheet *sheet, const char *const *names, bool are_scores) {
    for (const Column *column = next_named(sheet, names, NULL); column != NULL;
         column = next_named(sheet, names, column)) {
        add_model(sheet, column, are_scores);
    }
}

/* A predicted column and a column of scores are one model. */
static void merge_pair(Sheet *sheet) {
    ModelColumns *models = sheet->models;
    if (sheet->model_count == 2 && models[0].predicted != NULL && models[1].score != NULL) {
        models[1].predicted = models[0].predicted;
        models[0] = models[1];
        sheet->model_count = 1;
    }
}

static Status find_usual_models(Arena *arena, Sheet *sheet) {
    const Table *table = sheet->table;
    add_named_models(sheet, predicted_names, false);
    if (sheet->model_count == 0 && table_lookup(table, "truth") != NULL) {
        add_named_models(sheet, NAMES("response"), false);
    }
    const size_t predicted_count = sheet->model_count;
    add_named_models(sheet, probability_names, true);

    ModelColumns by_class = {0};
    NEW(arena, by_class.probabilities, table->column_count);
    for (size_t index = 0; sheet->model_count == predicted_count && index < table->column_count;
         index++) {
        const ClassColumn found = {class_after_prefix(table->columns[index].name),
                                   &table->columns[index]};
        if (found.class_name != NULL && !is_taken(sheet, found.column)) {
            by_class.probabilities[by_class.probability_count++] = found;
        }
    }
    if (by_class.probability_count > 0 && predicted_count <= 1) {
        by_class.predicted = sheet->models[0].predicted;
        sheet->models[0] = by_class;
        sheet->model_count = 1;
    } else if (sheet->model_count == predicted_count) {
        add_named_models(sheet, score_names, true);
    }
    merge_pair(sheet);
    if (sheet->model_count == 1) {
        sheet->models[0].name = NULL;
    }
    return ASSAY_OK;
}

Status sheet_from_header(Context *context, const Table *table, const ResultsOptions *options,
                         Sheet *sheet) {
    *sheet = (Sheet){.table = table, .row_count = table->row_count};
    NEW(context->arena, sheet->models, table->column_count + 1);
    TRY(find_flagged(context, options, sheet));
    if (sheet->model_count == 0) {
        TRY(find_usual_models(context->arena, sheet));
    } else {
        merge_pair(sheet);
    }
    for (SheetRole role = 0; role < SHEET_ROLE_COUNT; role++) {
        const Column *rival = NULL;
        if (sheet->columns[role] == NULL) {
            sheet->columns[role] = find_by_name(sheet, role, &rival);
        }
        if (role == SHEET_ACTUAL && rival != NULL && sheet->model_count > 0) {
            return BAD_INPUT(
                context, "%s: the actual values could be in '%s' or '%s'; pick one with ⟦--actual⟧",
                table->source, sheet->columns[role]->name, rival->name);
        }
    }
    find_tidymodels_folds(sheet);
    return ASSAY_OK;
}

static bool is_from_caret(const Sheet *sheet, const PredictionOptions *options) {
    const ModelColumns *model = sheet->models;
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    return options->predicted.count == 0 && sheet->model_count == 1 && model->score == NULL &&
           model->probability_count == 0 && actual != NULL && text_equal(actual->name, "obs");
}

static ColumnUse use_of(SheetRole role) {
    switch (role) {
    case SHEET_ID:
        return USE_IDS;
    case SHEET_WEIGHT:
        return USE_NUMBERS;
    case SHEET_SUBGROUP:
        return USE_LABELS;
    default:
        return USE_NAMES;
    }
}

void sheet_choose_uses(const Sheet *sheet, const PredictionOptions *options, ColumnUse *uses) {
    const Column *first = sheet->table->columns;
    const ColumnUse others = is_from_caret(sheet, options) ? USE_GUESS : USE_SKIP;
    for (size_t index = 0; index < sheet->table->column_count; index++) {
        uses[index] = first[index].is_row_index ? USE_IDS : others;
    }
    for (size_t role = SHEET_ROLE_COUNT; role-- > SHEET_ID;) {
        if (sheet->columns[role] != NULL) {
            uses[sheet->columns[role] - first] = use_of((SheetRole)role);
        }
    }
    const int problem = options->problem >= 0 ? options->problem : options->implied_problem;
    ColumnUse actual = problem == TARGET_CLASSES ? USE_LABELS : USE_GUESS;
    for (size_t index = 0; index < sheet->model_count; index++) {
        const ModelColumns *model = &sheet->models[index];
        const bool has_more = model->score != NULL || model->probability_count > 0;
        actual = has_more && problem != TARGET_NUMBERS ? USE_LABELS : actual;
        if (model->predicted != NULL) {
            const bool holds_labels = has_more && actual == USE_LABELS;
            uses[model->predicted - first] = holds_labels ? USE_LABELS : USE_GUESS;
        }
        if (model->score != NULL) {
            uses[model->score - first] = USE_NUMBERS;
        }
        for (size_t at = 0; at < model->probability_count; at++) {
            uses[model->probabilities[at].column - first] = USE_NUMBERS;
        }
    }
    if (sheet->columns[SHEET_ACTUAL] != NULL) {
        uses[sheet->columns[SHEET_ACTUAL] - first] = actual;
    }
}

Status sheet_find_caret_columns(Context *context, const PredictionOptions *options, Sheet *sheet) {
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    if (!is_from_caret(sheet, options) || actual->type != COLUMN_NOMINAL) {
        return ASSAY_OK;
    }
    ModelColumns *model = sheet->models;
    NEW(context->arena, model->probabilities, actual->level_count);
    for (size_t level = 0; level < actual->level_count; level++) {
        const Column *column = table_lookup(sheet->table, actual->levels[level]);
        if (column == NULL || is_taken(sheet, column)) {
            return ASSAY_OK;
        }
        model->probabilities[level] = (ClassColumn){actual->levels[level], column};
    }
    model->probability_count = actual->level_count;
    return ASSAY_OK;
}
