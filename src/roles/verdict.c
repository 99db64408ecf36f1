/* Telling from a header, its first cells and the flags what kind of results a table holds. */
#include "roles/verdict.h"

#include <math.h>
#include <string.h>

#include "roles/predictions/matrix.h"
#include "roles/predictions/points.h"
#include "roles/scores/header.h"

enum { MIN_DATASET_ROWS = 20, MAX_SCALE_RATIO = 10 };

static bool flags_say_predictions(const PredictionOptions *options) {
    return options->actual != NULL || options->predicted.count > 0 || options->score.count > 0;
}

static bool flags_say_scores(const ScoresOptions *options) {
    return options->value != NULL || options->item != NULL || options->rows != ROWS_GUESS;
}

/* `reference` beside `score` is an answer and its mark: one score cannot rank its many values. */
static bool is_marked_answer(const Sheet *sheet) {
    const Resolver *resolver = sheet->resolver;
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    const Column *score = sheet->models->score;
    if (sheet->models->predicted != NULL || score == NULL || score != find_value_column(sheet) ||
        resolver_strength(resolver, actual, MEANS_ACTUAL) == NAME_STRONG) {
        return false;
    }
    const ColumnFacts *facts = resolver_facts(resolver, actual);
    return facts->distinct > 2 &&
           (resolver_facts(resolver, score)->are_whole || sheet->columns[SHEET_MODEL] != NULL ||
            (!facts->are_numbers && facts_are_unique(facts)));
}

/* Outputs without actual values may be kept beside the marks that they earned. */
static bool lacks_actual(const Sheet *sheet) {
    const ModelColumns *model = sheet->models;
    if (sheet->model_count == 0 || sheet->has_weak_outputs ||
        (model->predicted == NULL && model->score != NULL && !model->score_is_probability)) {
        return false;
    }
    const Column *value = find_value_column(sheet);
    return value == NULL || may_be_truth(sheet, value);
}

static Status find_roles(Context *context, const Table *table, Verdict *verdict, bool *is_part) {
    *is_part = false;
    if (verdict->earlier != NULL) {
        TRY(sheet_from_part(context, table, verdict->options, *verdict->earlier, &verdict->sheet,
                            is_part));
    }
    return *is_part ? ASSAY_OK
                    : sheet_from_header(context, table, verdict->options, &verdict->sheet);
}

static Status judge_roles(Context *context, const Table *header, Verdict *verdict) {
    const bool is_flagged = flags_say_predictions(&verdict->options->predictions);
    Sheet *sheet = &verdict->sheet;
    bool is_part = false;
    TRY(find_roles(context, header, verdict, &is_part));
    sheet->header = sheet->resolver;
    const bool has_actual = sheet->columns[SHEET_ACTUAL] != NULL;
    const bool has_outputs = sheet->model_count > 0 || sheet->may_have_class_columns;
    if (is_part || (has_actual && has_outputs && (is_flagged || !is_marked_answer(sheet)))) {
        verdict->content = CONTENT_PREDICTIONS;
        return ASSAY_OK;
    }
    if (has_actual) {
        return is_flagged ? ask_for_outputs(context, sheet) : ASSAY_OK;
    }
    return is_flagged || lacks_actual(sheet) ? ask_for_actual(context, sheet) : ASSAY_OK;
}

static Status judge_header(Context *context, const Table *given, Verdict *verdict) {
    const ResultsOptions *options = verdict->options;
    const bool is_flagged = flags_say_predictions(&options->predictions);
    verdict->content = CONTENT_SCORES;
    verdict->tool = is_flagged ? NULL : find_tool(given, &options->scores);
    if (verdict->tool != NULL || (!is_flagged && flags_say_scores(&options->scores))) {
        return ASSAY_OK;
    }
    Table *header = NULL;
    Resolver resolver;
    NEW(context->arena, header, 1);
    *header = *given; /* its first cells are wanted afterwards */
    TRY(resolver_open(context, header, &resolver));
    if (holds_points(header)) {
        verdict->content = CONTENT_POINTS;
    } else if (is_confusion_matrix(&resolver, &options->predictions)) {
        verdict->content = CONTENT_CONFUSION;
    }
    return verdict->content == CONTENT_SCORES ? judge_roles(context, header, verdict) : ASSAY_OK;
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
    switch (verdict->content) {
    case CONTENT_SCORES:
        return scores_choose_uses(context, header, &options->scores, uses);
    case CONTENT_POINTS:
        points_choose_uses(header, &options->scores, uses);
        break;
    case CONTENT_CONFUSION:
        for (size_t index = 0; index < header->column_count; index++) {
            uses[index] = index == 0 ? USE_NAMES : USE_NUMBERS;
        }
        break;
    case CONTENT_PREDICTIONS:
        resolver_copy_uses(verdict->sheet.resolver, uses);
        if (is_weka_predictions(header)) {
            weka_choose_uses(header, uses);
        }
        break;
    }
    return ASSAY_OK;
}

ColumnChooser verdict_chooser(Verdict *verdict) {
    return (ColumnChooser){.choose = choose_uses, .state = verdict};
}

static bool labels_recur(const Column *column, size_t row_count) {
    return column->type == COLUMN_NOMINAL && 2 * column->level_count <= row_count;
}

static bool means_nothing(const HeaderMeanings *name) {
    return memchr(name->is_whole, true, sizeof name->is_whole) == NULL &&
           name->strengths[MEANS_ITEM] == NAME_ABSENT;
}

/* Whether its columns of numbers differ in size as no models' scores do. A header that names a
 * measure shows that the table holds results after all. */
static bool has_unlike_features(const Sheet *sheet, const Column *classes) {
    const Table *table = sheet->table;
    double least = INFINITY;
    double greatest = 0;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const HeaderMeanings *name = &resolved(sheet->resolver, at)->meanings;
        if (name->strengths[MEANS_MEASURE] != 0 || name->strengths[MEANS_VALUE] != 0) {
            return false;
        }
        const ColumnFacts *facts = resolver_facts(sheet->resolver, at);
        const double size = fmax(fabs(facts->least), fabs(facts->greatest));
        if (at != classes && !at->is_row_index && facts->are_numbers && size > 0 &&
            (means_nothing(name) || name->is_whole[MEANS_PROBABILITY])) {
            least = fmin(least, size);
            greatest = fmax(greatest, size);
        }
    }
    return greatest > MAX_SCALE_RATIO * least;
}

/* `sheet` is the header's. */
static Status refuse_dataset(Context *context, const Table *table, const Sheet *sheet) {
    if (sheet->table == NULL || sheet->columns[SHEET_MODEL] != NULL) {
        return ASSAY_OK;
    }
    const Column *names = sheet->table->columns;
    const Column *first = table->columns;
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    const bool names_tasks =
        first->type == COLUMN_NOMINAL && first->level_count == table->row_count;
    if (actual != NULL && table->columns[actual - names].type != COLUMN_SKIPPED &&
        (actual != names || labels_recur(first, table->row_count))) {
        /* Beside a column that names tasks, `y` or `reference` may be a model like the others. */
        const ColumnFacts *facts = resolver_facts(sheet->resolver, actual);
        const bool is_a_model =
            names_tasks && !resolver_facts(sheet->resolver, names)->are_numbers &&
            resolver_strength(sheet->resolver, actual, MEANS_ACTUAL) == NAME_WEAK &&
            (table_lookup(table, "x") != NULL ||
             (facts_have_fractions(facts) && !has_unlike_features(sheet, NULL)));
        return is_a_model ? ASSAY_OK : ask_for_outputs(context, sheet);
    }
    const Column *last = &names[table->column_count - 1];
    const ColumnFacts *facts = resolver_facts(sheet->resolver, last);
    if (resolved(sheet->resolver, last)->role != NULL || sheet->columns[SHEET_REPEAT] != NULL) {
        return ASSAY_OK;
    }
    const bool has_tasks = names_tasks || sheet->columns[SHEET_ID] != NULL ||
                           sheet->columns[SHEET_FOLD] != NULL ||
                           sheet->columns[SHEET_DATASET] != NULL;
    const bool has_words = labels_recur(&table->columns[last - names], table->row_count);
    const bool is_binary = facts->are_whole && facts->distinct <= 2;
    const bool is_dataset =
        (has_words && !has_tasks) ||
        ((has_words || is_binary) && table->row_count >= MIN_DATASET_ROWS &&
         sheet->columns[SHEET_DATASET] == NULL && has_unlike_features(sheet, last));
    return is_dataset ? ask_if_dataset(context, sheet, last) : ASSAY_OK;
}

Status verdict_finish(Context *context, Table *table, Verdict *verdict) {
    const Resolver *header = verdict->sheet.header;
    const PredictionOptions *options = &verdict->options->predictions;
    Sheet *sheet = &verdict->sheet;
    if (verdict->content == CONTENT_CONFUSION) {
        ResultsOptions rest = *verdict->options;
        rest.predictions.actual = NULL;
        rest.predictions.predicted.count = 0;
        verdict->content = CONTENT_PREDICTIONS;
        TRY(unfold_confusion_matrix(context, options, table));
        TRY(sheet_from_header(context, table, &rest, sheet));
        sheet->is_counted = true;
        return ASSAY_OK;
    }
    if (verdict->content != CONTENT_PREDICTIONS) {
        return verdict->content == CONTENT_SCORES ? refuse_dataset(context, table, sheet)
                                                  : ASSAY_OK;
    }
    bool is_part = false;
    TRY(find_roles(context, table, verdict, &is_part));
    sheet->header = header;
    if (!is_part && sheet->columns[SHEET_ACTUAL] == NULL) {
        return ask_for_actual(context, sheet);
    }
    if (!is_part && sheet->model_count == 0) {
        return ask_for_outputs(context, sheet);
    }
    return is_weka_predictions(table) ? ASSAY_OK
                                      : sheet_settle_rows(context, options, table, sheet);
}
