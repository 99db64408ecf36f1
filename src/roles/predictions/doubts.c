/* Asking which columns hold the truth and the predictions, with the readings that the values allow.
 */
#include "base/ask.h"
#include "roles/positive_class.h"
#include "roles/predictions/sheet.h"

/* Fewer rows may be parted by a threshold by chance, or by a good model. */
enum { MIN_ROWS_BESIDE_RIVAL = 8, MIN_ROWS_ALONE = 50, MAX_TRUTHS_OFFERED = 2 };

/* Columns that were not parsed are known by their first cells. */
static const ColumnFacts *facts_of(const Sheet *sheet, const Column *column) {
    const Resolver *header = sheet->header;
    return resolver_facts(header, &header->table->columns[column - sheet->table->columns]);
}

static bool is_spare(const Sheet *sheet, const Column *column) {
    return resolved(sheet->resolver, column)->role == NULL && !column->is_row_index &&
           resolver_strength(sheet->resolver, column, MEANS_ITEM) == NAME_ABSENT;
}

static bool may_predict(const ColumnFacts *outputs, const ColumnFacts *truth, bool as_score) {
    if (as_score) {
        return truth->distinct == 2 && facts_may_be_classes(truth) && outputs->are_numbers;
    }
    if (facts_have_fractions(outputs) && truth->are_numbers && truth->distinct > 2) {
        const double overlap = (outputs->greatest < truth->greatest ? outputs : truth)->greatest -
                               (outputs->least > truth->least ? outputs : truth)->least;
        return 2 * overlap > truth->greatest - truth->least &&
               2 * overlap > outputs->greatest - outputs->least;
    }
    return outputs->known > 0 && 2 * facts_shared_labels(outputs, truth) > outputs->labels.count &&
           2 * outputs->labels.count >= truth->labels.count;
}

static bool is_score(const ColumnFacts *outputs, const ColumnFacts *truth) {
    return truth->distinct == 2 && facts_have_fractions(outputs) && facts_are_shares(outputs);
}

static void offer_pair(Question *question, const Sheet *sheet, const Column *actual,
                       const Column *outputs, bool as_score) {
    const TextList *classes = &facts_of(sheet, actual)->labels;
    const bool needs_positive =
        as_score && evident_positive_class(classes->items, classes->count) == MISSING_CODE;
    const char *when = arena_format(question->context->arena, "if '%.40s' predicts '%.40s'",
                                    outputs->name, actual->name);
    OFFER(question, when, {"actual", actual->name},
          {as_score ? "score" : "predicted", outputs->name},
          {needs_positive ? "positive" : NULL, classes->items[classes->count - 1]});
}

/* The last columns are the likeliest to be outcomes and outputs. */
static void offer_outputs(Question *question, const Sheet *sheet, const Column *actual) {
    const ColumnFacts *truth = facts_of(sheet, actual);
    for (size_t index = sheet->table->column_count; index-- > 0 && question->count < 2;) {
        const Column *column = &sheet->table->columns[index];
        const ColumnFacts *facts = facts_of(sheet, column);
        if (column != actual && is_spare(sheet, column) &&
            may_predict(facts, truth, is_score(facts, truth))) {
            offer_pair(question, sheet, actual, column, is_score(facts, truth));
        }
    }
}

static void offer_run(Question *question, const Column *target) {
    OFFER_COMMAND(question, "if it is a data set to train on", "run", {"target", target->name},
                  {"learner", "cart"});
}

Status ask_for_outputs(Context *context, const Sheet *sheet) {
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    Question question = question_start(context);
    offer_outputs(&question, sheet, actual);
    if (sheet->table->column_count > 1) {
        offer_run(&question, actual);
    }
    return ASK(&question,
               "%s has actual values in '%s' but no predictions; name them with ⟦--predicted⟧ or "
               "⟦--score⟧, or for a table of scores give ⟦--rows⟧",
               sheet->table->source, actual->name);
}

Status ask_if_dataset(Context *context, const Sheet *sheet, const Column *classes) {
    Question question = question_start(context);
    offer_outputs(&question, sheet, classes);
    offer_run(&question, classes);
    return ASK(&question,
               "%s looks like a data set with classes in '%s', not like results; name predictions "
               "with ⟦--actual⟧ and ⟦--predicted⟧, or for a table of scores give ⟦--rows⟧",
               sheet->table->source, classes->name);
}

bool may_be_truth(const Sheet *sheet, const Column *column) {
    const ModelColumns *model = sheet->models;
    const ColumnFacts *truth = facts_of(sheet, column);
    if (!is_spare(sheet, column)) {
        return false;
    }
    if (model->predicted != NULL) {
        const ColumnFacts *outputs = facts_of(sheet, model->predicted);
        return may_predict(outputs, truth, is_score(outputs, truth));
    }
    if (model->score != NULL) {
        return may_predict(facts_of(sheet, model->score), truth, true);
    }
    return facts_may_be_classes(truth) && truth->distinct > 1 &&
           truth->distinct <= model->probability_count + 1;
}

Status ask_for_actual(Context *context, const Sheet *sheet) {
    const Table *table = sheet->table;
    const ModelColumns *model = sheet->models;
    Question question = question_start(context);
    for (size_t index = table->column_count;
         sheet->model_count > 0 && index-- > 0 && question.count < MAX_TRUTHS_OFFERED;) {
        const Column *column = &table->columns[index];
        if (!may_be_truth(sheet, column)) {
            continue;
        }
        if (sheet->model_count == 1 && model->predicted == NULL && model->score != NULL) {
            offer_pair(&question, sheet, column, model->score, true);
        } else {
            OFFER(&question, arena_format(context->arena, "if they are in '%.40s'", column->name),
                  {"actual", column->name});
        }
    }
    const Column *value = find_value_column(sheet);
    if (value != NULL && is_spare(sheet, value) && facts_of(sheet, value)->are_numbers) {
        OFFER(&question, arena_format(context->arena, "if '%.40s' scores each answer", value->name),
              {"value", value->name});
    }
    return ASK(&question,
               "%s has predictions but no column of actual values; name it with ⟦--actual⟧, or for "
               "a table of scores give ⟦--rows⟧ or ⟦--value⟧",
               table->source);
}

Status refuse_own_label(Context *context, const PredictionOptions *options, const Sheet *sheet) {
    const Table *table = sheet->table;
    const Column *label = sheet->columns[SHEET_ACTUAL];
    const ModelColumns *model = sheet->models;
    if (label == NULL || options->actual != NULL || sheet->model_count != 1 ||
        model->predicted != NULL || sheet->row_count < MIN_ROWS_BESIDE_RIVAL ||
        name_strength(label->name, MEANS_ACTUAL) != NAME_WEAK) {
        return ASSAY_OK;
    }
    const ScoreRelation relation = relate_score(label, model->score, sheet->row_count, 0);
    if (!relation.is_threshold && !relation.is_confidence) {
        return ASSAY_OK;
    }
    Question question = question_start(context);
    for (size_t index = table->column_count; index-- > 0 && question.count < MAX_TRUTHS_OFFERED;) {
        const Column *column = &table->columns[index];
        if (is_spare(sheet, column) &&
            may_predict(facts_of(sheet, label), facts_of(sheet, column), false)) {
            OFFER(&question, arena_format(context->arena, "if '%.40s' is the truth", column->name),
                  {"actual", column->name}, {"predicted", label->name},
                  {"score", model->score->name});
        }
    }
    if (question.count == 0 &&
        (sheet->row_count < MIN_ROWS_ALONE || !(relation.cuts_at_half || relation.is_confidence))) {
        return ASSAY_OK;
    }
    OFFER(&question, arena_format(context->arena, "if '%.40s' is the truth", label->name),
          {"actual", label->name});
    return relation.is_threshold ? ASK(&question,
                                       "%s: '%s' is just a threshold on '%s', so it may be the "
                                       "model's own prediction",
                                       table->source, label->name, model->score->name)
                                 : ASK(&question,
                                       "%s: '%s' may be the model's own prediction, since '%s' is "
                                       "never low, like the "
                                       "confidence in one",
                                       table->source, label->name, model->score->name);
}
