/* Giving the columns of a prediction file their roles. */
#include "roles/predictions/sheet.h"
#include <float.h>
#include <stdlib.h>
#include <string.h>

static bool is_model_key(const Resolver *resolver, const Column *column, const void *sheet);
static bool repeats_labels(const Resolver *resolver, const Column *column, const void *sheet);
static bool suits_outputs(const Resolver *resolver, const Column *column, const void *state);

/* In the order in which they are claimed. */
static const Claim claims[SHEET_ROLE_COUNT] = {
    [SHEET_ACTUAL] = {"the actual values", "actual", MEANS_ACTUAL, USE_GUESS, TIE_ASK,
                      .fits = suits_outputs},
    [SHEET_ID] = {"the ids", "id", MEANS_ITEM, USE_IDS, TIE_MOST_DISTINCT,
                  .needs_strong_name = true},
    [SHEET_FOLD] = {"the folds", "fold", MEANS_FOLD, USE_NAMES, TIE_FIRST, .needs_whole_name = true,
                    .fits = repeats_labels},
    [SHEET_REPEAT] = {"the repeats", "repeat", MEANS_REPEAT, USE_NAMES, TIE_FIRST,
                      .needs_strong_name = true},
    [SHEET_WEIGHT] = {"the weights", "weight", MEANS_WEIGHT, USE_NUMBERS, TIE_ASK,
                      .needs_strong_name = true},
    [SHEET_CLUSTER] = {"the clusters", "cluster", MEANS_CLUSTER, USE_NAMES, TIE_FIRST,
                       .needs_strong_name = true},
    [SHEET_SUBGROUP] = {"the subgroups", "by", MEANING_COUNT, USE_NAMES, TIE_FIRST},
    [SHEET_MODEL] = {"the models", "model", MEANS_MODEL, USE_NAMES, TIE_MOST_DISTINCT,
                     .needs_whole_name = true, .fits = is_model_key},
    [SHEET_DATASET] = {"the data sets", NULL, MEANS_DATASET, USE_NAMES, TIE_FIRST,
                       .needs_strong_name = true}};

static bool repeats_labels(const Resolver *resolver, const Column *column, const void *sheet) {
    (void)sheet;
    return !facts_are_unique(resolver_facts(resolver, column));
}

/* `method` may as well be a feature. It names models if each has the same actual values. */
static bool is_model_key(const Resolver *resolver, const Column *column, const void *sheet) {
    const Column *actual = ((const Sheet *)sheet)->columns[SHEET_ACTUAL];
    const size_t row_count = resolver->table->row_count;
    Column labels;
    uint64_t *digests = NULL;
    if (actual == NULL ||
        column_as_labels(resolver->context, column, row_count, &labels) != ASSAY_OK ||
        digest_groups(resolver->context->arena, actual, &labels, row_count, &digests) != ASSAY_OK) {
        return false;
    }
    size_t level = 1;
    while (level < labels.level_count && digests[level] == digests[0]) {
        level++;
    }
    return level == labels.level_count;
}

static bool suits_outputs(const Resolver *resolver, const Column *column, const void *state) {
    const Sheet *sheet = state;
    const ColumnFacts *facts = resolver_facts(resolver, column);
    if (sheet->model_count == 0 || sheet->models->predicted == NULL) {
        return sheet->model_count == 0 || facts_may_be_classes(facts);
    }
    const ColumnFacts *predicted = resolver_facts(resolver, sheet->models->predicted);
    return facts_have_fractions(predicted) ? facts->are_numbers || facts->distinct == 2
                                           : (facts->are_whole && predicted->are_whole) ||
                                                 facts_shared_labels(facts, predicted) > 0;
}

static Status claim_role(Sheet *sheet, SheetRole role) {
    Claim claim = claims[role];
    claim.state = sheet;
    TRY(resolve_name(sheet->resolver, &claim, &sheet->columns[role]));
    claim.fits = NULL; /* actual values that suit nothing are refused later, with the reason */
    return role == SHEET_ACTUAL ? resolve_name(sheet->resolver, &claim, &sheet->columns[role])
                                : ASSAY_OK;
}

static void add_model(Sheet *sheet, const Column *column, bool is_score) {
    const uint8_t *strengths = resolved(sheet->resolver, column)->meanings.strengths;
    resolver_take(sheet->resolver, column, "a model's outputs", is_score ? USE_NUMBERS : USE_GUESS);
    sheet->models[sheet->model_count++] =
        (ModelColumns){.name = column->name,
                       .predicted = is_score ? NULL : column,
                       .score = is_score ? column : NULL,
                       .score_is_probability = strengths[MEANS_PROBABILITY] == NAME_STRONG,
                       .score_is_logit = strengths[MEANS_LOGIT] != NAME_ABSENT};
}

static Status add_flagged_models(Context *context, const char *flag, const TextList *names,
                                 bool are_scores, Sheet *sheet) {
    for (size_t index = 0; index < names->count; index++) {
        const Column *column = NULL;
        TRY(table_find(context, sheet->table, flag, names->items[index], &column));
        if (resolved(sheet->resolver, column)->role != NULL) {
            return BAD_USAGE(context,
                             "%s names column '%s', which has a role already; name it once", flag,
                             column->name);
        }
        add_model(sheet, column, are_scores);
    }
    return ASSAY_OK;
}

/* A column of subgroups may have another role too, so it is left free. */
static Status find_flagged(Context *context, const ResultsOptions *options, Sheet *sheet) {
    const PredictionOptions *own = &options->predictions;
    const char *const names[SHEET_ROLE_COUNT] = {[SHEET_ACTUAL] = own->actual,
                                                 [SHEET_ID] = own->id,
                                                 [SHEET_FOLD] = own->fold,
                                                 [SHEET_REPEAT] = options->scores.repeat,
                                                 [SHEET_WEIGHT] = own->weight,
                                                 [SHEET_CLUSTER] = options->scores.cluster,
                                                 [SHEET_MODEL] = options->scores.model};
    for (size_t role = 0; role < SHEET_ROLE_COUNT; role++) {
        TRY(resolve_flag(sheet->resolver, &claims[role], names[role], &sheet->columns[role]));
    }
    if (own->by != NULL) {
        TRY(table_find(context, sheet->table, "⟦--by⟧", own->by, &sheet->columns[SHEET_SUBGROUP]));
        resolver_want(sheet->resolver, sheet->columns[SHEET_SUBGROUP], USE_NAMES);
    }
    TRY(add_flagged_models(context, "⟦--predicted⟧", &own->predicted, false, sheet));
    return add_flagged_models(context, "⟦--score⟧", &own->score, true, sheet);
}

/* Where `.row` names the rows, tidymodels keeps its resamples in `id` and `id2`. */
static void find_tidymodels_roles(Sheet *sheet) {
    const Column *row = table_lookup(sheet->table, ".row");
    const Column *outer = table_lookup(sheet->table, "id");
    const Column *inner = table_lookup(sheet->table, "id2");
    const Column *found[SHEET_ROLE_COUNT] = {[SHEET_ID] = row,
                                             [SHEET_FOLD] = inner != NULL ? inner : outer,
                                             [SHEET_REPEAT] = inner != NULL ? outer : NULL};
    for (size_t role = 0; row != NULL && role < SHEET_ROLE_COUNT; role++) {
        if (found[role] != NULL && sheet->columns[role] == NULL &&
            resolver_is_free(sheet->resolver, found[role])) {
            sheet->columns[role] = found[role];
            resolver_take(sheet->resolver, found[role], claims[role].noun, claims[role].use);
        }
    }
}

/* `score` says "a model's result" more strongly than "a margin", but here the others decide. */
static NameStrength output_strength(const Sheet *sheet, const Column *column, Meaning meaning) {
    const HeaderMeanings *name = &resolved(sheet->resolver, column)->meanings;
    if (!resolver_is_free(sheet->resolver, column) ||
        (meaning == MEANS_PREDICTED && name->strengths[MEANS_CONFIDENCE] != NAME_ABSENT)) {
        return NAME_ABSENT;
    }
    if (name->strengths[meaning] == NAME_STRONG &&
        class_after_prefix(sheet->resolver->context->arena, column->name) != NULL &&
        !text_starts_folded(column->name, ".pred_class")) {
        return NAME_ABSENT; /* `prob_a` is not `proba` */
    }
    return meaning == MEANS_MARGIN && name->is_whole[meaning]
               ? NAME_STRONG
               : resolver_strength(sheet->resolver, column, meaning);
}

/* Beside a prediction, a score without one number in it, such as a vector, is left unread. */
static bool is_unusable(const Sheet *sheet, const Column *column, Meaning meaning) {
    if (meaning == MEANS_PREDICTED || sheet->model_count == 0) {
        return false;
    }
    const ColumnFacts *facts = resolver_facts(sheet->resolver, column);
    return facts->known > 0 && facts->least > facts->greatest;
}

/* Adds a model for each column that is named so. A probability that its name does not vouch for
 * must look like one. Returns whether there was any. */
static bool add_named_models(Sheet *sheet, Meaning meaning, NameStrength strength) {
    const Table *table = sheet->table;
    const size_t known = sheet->model_count;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const bool must_show =
            meaning == MEANS_CONFIDENCE || (meaning == MEANS_PROBABILITY && strength == NAME_WEAK);
        if (output_strength(sheet, at, meaning) == strength && !is_unusable(sheet, at, meaning) &&
            (!must_show || at->is_percent ||
             facts_are_shares(resolver_facts(sheet->resolver, at)))) {
            add_model(sheet, at, meaning != MEANS_PREDICTED);
        }
    }
    return sheet->model_count > known;
}

/* A predicted column and a column of scores are one model. */
static void merge_pair(Sheet *sheet) {
    ModelColumns *models = sheet->models;
    if (sheet->model_count == 2 && models[0].score == NULL && models[0].predicted != NULL &&
        models[1].score != NULL && models[1].predicted == NULL) {
        models[1].predicted = models[0].predicted;
        models[0] = models[1];
        sheet->model_count = 1;
    }
}

/* A confidence goes with one predicted class. Alone, `predicted_score` is itself the prediction. */
static void add_confidence(Sheet *sheet) {
    const Resolver *resolver = sheet->resolver;
    const Table *table = sheet->table;
    const size_t known = sheet->model_count;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const uint8_t *strengths = resolved(resolver, at)->meanings.strengths;
        if (known == 0 && strengths[MEANS_CONFIDENCE] != NAME_ABSENT &&
            strengths[MEANS_PREDICTED] == NAME_STRONG && resolver_is_free(resolver, at)) {
            add_model(sheet, at, false);
        }
    }
    const Column *classes = known == 0 ? sheet->columns[SHEET_ACTUAL] : sheet->models->predicted;
    if (known <= 1 && sheet->model_count == known && classes != NULL &&
        facts_may_be_classes(resolver_facts(resolver, classes))) {
        add_named_models(sheet, MEANS_CONFIDENCE, NAME_STRONG);
    }
}

static bool gives_scores(const Sheet *sheet) {
    const ModelColumns *last = &sheet->models[sheet->model_count - (sheet->model_count > 0)];
    return last->score != NULL || last->probability_count > 0;
}

static Status find_evident_models(Context *context, Sheet *sheet) {
    add_named_models(sheet, MEANS_PREDICTED, NAME_STRONG);
    if (!add_named_models(sheet, MEANS_PROBABILITY, NAME_STRONG)) {
        TRY(find_prefixed_class_columns(context->arena, sheet));
    }
    if (!gives_scores(sheet) && !add_named_models(sheet, MEANS_MARGIN, NAME_STRONG)) {
        add_named_models(sheet, MEANS_LOGIT, NAME_STRONG);
    }
    return ASSAY_OK;
}

/* `label` beside `groundtruth` is what the model said, if its values bear that out. */
static void add_weaker_label(Sheet *sheet) {
    const Resolver *resolver = sheet->resolver;
    const Table *table = sheet->table;
    const ColumnFacts *actual = resolver_facts(resolver, sheet->columns[SHEET_ACTUAL]);
    ModelColumns *model = sheet->models;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (model->predicted != NULL || output_strength(sheet, at, MEANS_ACTUAL) != NAME_WEAK ||
            !resolved(resolver, at)->meanings.is_whole[MEANS_ACTUAL]) {
            continue;
        }
        const ColumnFacts *facts = resolver_facts(resolver, at);
        if (!facts_may_be_classes(facts) || !facts_may_be_classes(actual)) {
            continue;
        }
        resolver_want(resolver, at, USE_LABELS);
        const ScoreRelation relation = relate_score(at, model->score, table->row_count, 0);
        const bool is_borne_out =
            !resolver_has_rows(resolver) ||
            (sheet->model_count == 0
                 ? !columns_agree(at, sheet->columns[SHEET_ACTUAL], table->row_count)
                 : relation.is_threshold || relation.is_confidence);
        if (is_borne_out && 2 * facts_shared_labels(facts, actual) >= facts->labels.count) {
            resolver_take(resolver, at, "a model's outputs", USE_LABELS);
            model->predicted = at;
            sheet->model_count = 1;
        }
    }
}

/* `rf_prob` is of the model whose predictions of 0 and 1 are a threshold on it. */
static void add_matching_probabilities(Sheet *sheet) {
    const Table *table = sheet->table;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (output_strength(sheet, at, MEANS_PROBABILITY) != NAME_WEAK ||
            !facts_are_shares(resolver_facts(sheet->resolver, at))) {
            continue;
        }
        resolver_want(sheet->resolver, at, USE_GUESS);
        for (size_t index = 0; index < sheet->model_count; index++) {
            ModelColumns *model = &sheet->models[index];
            const ScoreRelation relation = relate_score(model->predicted, at, table->row_count, 2);
            if (model->score == NULL && model->predicted->type == COLUMN_NUMERIC &&
                relation.is_threshold && relation.high_label == 1) {
                model->score = at;
                resolver_take(sheet->resolver, at, "a model's outputs", USE_NUMBERS);
                break;
            }
        }
    }
}

/* Beside a truth that is plainly named so, columns under any names are models if all of them have
 * its labels or range, and most follow it. */
static Status add_unnamed_models(Sheet *sheet) {
    enum { MIN_ROWS = 20 };
    const Resolver *resolver = sheet->resolver;
    const Table *table = sheet->table;
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    const ColumnFacts *truth = resolver_facts(resolver, actual);
    const Column **found = NULL;
    size_t count = 0;
    size_t tracking = 0;
    NEW(resolver->context->arena, found, table->column_count);
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const HeaderMeanings *name = &resolved(resolver, at)->meanings;
        if (!resolver_is_free(resolver, at) || at->is_row_index ||
            name->strengths[MEANS_ITEM] != NAME_ABSENT || name->is_whole[MEANS_DATE] ||
            name->is_whole[MEANS_DURATION] || name->is_whole[MEANS_FOLD] ||
            name->is_whole[MEANS_SPREAD]) {
            continue;
        }
        if (truth->known < MIN_ROWS || name->strengths[MEANS_ACTUAL] != NAME_ABSENT ||
            name->strengths[MEANS_SPREAD] != NAME_ABSENT ||
            name->strengths[MEANS_PARAMETER] == NAME_WEAK || name->measure != NULL ||
            !may_predict(resolver_facts(resolver, at), truth, false)) {
            return ASSAY_OK;
        }
        found[count++] = at;
        tracking += !resolver_has_rows(resolver) || column_tracks(at, actual, table->row_count);
    }
    for (size_t index = 0; index < count && 2 * tracking > count; index++) {
        add_model(sheet, found[index], false);
    }
    return ASSAY_OK;
}

/* Columns under any names that are filled in only for held-out rows are models, unless a header
 * shows that the table is one of scores. */
static void add_held_out_models(Sheet *sheet) {
    const Resolver *resolver = sheet->resolver;
    const Table *table = sheet->table;
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    const Column *marks = find_training_marks(sheet);
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const bool *is_whole = resolved(resolver, at)->meanings.is_whole;
        if (marks == NULL || is_whole[MEANS_MEASURE] || is_whole[MEANS_VALUE] ||
            is_whole[MEANS_MODEL]) {
            return;
        }
    }
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const HeaderMeanings *name = &resolved(resolver, at)->meanings;
        if (!resolver_is_free(resolver, at) || name->strengths[MEANS_SPREAD] != NAME_ABSENT ||
            memchr(name->is_whole, true, sizeof name->is_whole) != NULL ||
            !is_blank_in_training(sheet, marks, at)) {
            continue;
        }
        const ColumnFacts *facts = resolver_facts(resolver, at);
        const ColumnFacts *truth = actual != NULL ? resolver_facts(resolver, actual) : facts;
        if (facts->known == 0 || (facts->are_numbers && truth->are_numbers) ||
            (actual != NULL && may_predict(facts, truth, false))) {
            add_model(sheet, at, false);
        }
    }
}

/* Where no header says "actual", the one prediction may name its truth. But `rf` beside `rf_pred`
 * may be the model's probability, or a copy. */
static void take_subject_as_actual(Sheet *sheet) {
    const Resolver *resolver = sheet->resolver;
    const Column *predicted = sheet->model_count == 1 ? sheet->models->predicted : NULL;
    const Column *subject = predicted != NULL ? find_named_target(sheet, predicted) : NULL;
    if (subject != NULL && header_subject(subject->name) == header_subject(predicted->name) &&
        may_predict(resolver_facts(resolver, predicted), resolver_facts(resolver, subject),
                    false) &&
        !(resolver_has_rows(resolver) && columns_agree(predicted, subject, sheet->row_count))) {
        sheet->columns[SHEET_ACTUAL] = subject;
        resolver_take(resolver, subject, claims[SHEET_ACTUAL].noun, USE_GUESS);
    }
}

/* Whether `column` gives the classes of `other` under names that the actual values do not use. */
static Status is_respelling(const Sheet *sheet, const Column *column, const Column *other,
                            bool *is_same) {
    const Resolver *resolver = sheet->resolver;
    const ColumnFacts *truth = resolver_facts(resolver, sheet->columns[SHEET_ACTUAL]);
    const ColumnFacts *own = resolver_facts(resolver, column);
    const ColumnFacts *others = resolver_facts(resolver, other);
    *is_same = own->distinct == others->distinct && !(own->are_numbers && others->are_numbers) &&
               facts_shared_labels(own, truth) == 0 && facts_shared_labels(others, truth) > 0;
    if (*is_same && resolver_has_rows(resolver)) {
        JoinSide alone = {{other}, .row_count = sheet->row_count};
        JoinSide both = {{column, other}, .row_count = sheet->row_count};
        Join joins[2] = {0};
        TRY(join_on_keys(resolver->context, &alone, 1, &joins[0]));
        TRY(join_on_keys(resolver->context, &both, 1, &joins[1]));
        *is_same = joins[0].code_count == joins[1].code_count;
    }
    return ASSAY_OK;
}

/* As `x_pred` has in `x`. Where names alone leave a doubt, the values must bear it out. */
static bool has_own_target(const Sheet *sheet, const Column *predicted) {
    const Column *target = find_named_target(sheet, predicted);
    if (target == NULL || (header_subject(sheet->columns[SHEET_ACTUAL]->name) != 0 &&
                           header_subject(target->name) == header_subject(predicted->name))) {
        return target != NULL;
    }
    resolver_want(sheet->resolver, target, USE_GUESS);
    return resolver_has_rows(sheet->resolver) && target->type != COLUMN_SKIPPED &&
           facts_have_fractions(resolver_facts(sheet->resolver, predicted)) ==
               facts_have_fractions(resolver_facts(sheet->resolver, target)) &&
           !columns_agree(predicted, target, sheet->row_count) &&
           relative_distance(predicted, target, sheet->row_count) <
               relative_distance(predicted, sheet->columns[SHEET_ACTUAL], sheet->row_count);
}

/* Of several predictions, one is no model if it is of another target, or only respells another. */
static Status drop_false_models(Sheet *sheet) {
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    ModelColumns *models = sheet->models;
    for (size_t index = sheet->model_count; index-- > 0;) {
        const Column *column = models[index].predicted;
        bool is_false = false;
        bool is_of_another = false;
        for (size_t at = 0; column != NULL && at < sheet->model_count && !is_false; at++) {
            const Column *other = models[at].predicted;
            if (other != NULL && other != column) {
                TRY(is_respelling(sheet, column, other, &is_false));
                is_of_another |= is_named_for(other, actual) && !is_named_for(column, actual) &&
                                 has_own_target(sheet, column);
            }
        }
        if (is_of_another && resolver_has_rows(sheet->resolver)) {
            add_reading(sheet->resolver->context,
                        "%s: '%s' predicts another target; to score it, give ⟦--actual⟧ '%s'",
                        sheet->table->source, column->name, find_named_target(sheet, column)->name);
        }
        if (is_false || is_of_another) {
            resolved(sheet->resolver, column)->role = "no model's outputs";
            memmove(&models[index], &models[index + 1],
                    (sheet->model_count-- - index) * sizeof *models);
        }
    }
    return ASSAY_OK;
}

/* `y_pred` is a stronger name than `x_pred`, but beside `y` it does not predict `x`. */
static void add_own_predictions(Sheet *sheet) {
    const Table *table = sheet->table;
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    if (header_subject(actual->name) == 0 ||
        find_named_target(sheet, sheet->models->predicted) == NULL) {
        return;
    }
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (output_strength(sheet, at, MEANS_PREDICTED) == NAME_WEAK && is_named_for(at, actual)) {
            add_model(sheet, at, false);
        }
    }
}

/* Those that take the actual values to recognise. */
static Status find_other_models(Context *context, const PredictionOptions *options, Sheet *sheet) {
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    if (actual != NULL) {
        add_own_predictions(sheet);
        TRY(drop_false_models(sheet));
    }
    if (actual != NULL && !gives_scores(sheet) && sheet->model_count <= 1) {
        TRY(find_class_columns(context, sheet));
    }
    if (!gives_scores(sheet)) {
        add_confidence(sheet);
    }
    if (sheet->model_count == 0 && find_value_column(sheet) == NULL) {
        add_named_models(sheet, MEANS_PREDICTED, NAME_WEAK);
        if (sheet->model_count > 1) {
            add_matching_probabilities(sheet);
        } else if ((actual == NULL ||
                    facts_may_be_classes(resolver_facts(sheet->resolver, actual))) &&
                   !add_named_models(sheet, MEANS_PROBABILITY, NAME_WEAK)) {
            add_named_models(sheet, MEANS_LOGIT, NAME_WEAK);
        }
        sheet->has_weak_outputs = sheet->model_count > 0;
    }
    TRY(actual != NULL && sheet->has_weak_outputs ? drop_false_models(sheet) : ASSAY_OK);
    merge_pair(sheet);
    if (actual == NULL) {
        take_subject_as_actual(sheet);
    }
    if (actual != NULL && sheet->model_count <= 1 &&
        (options->actual != NULL ||
         resolver_strength(sheet->resolver, actual, MEANS_ACTUAL) == NAME_STRONG)) {
        add_weaker_label(sheet);
    }
    if (actual != NULL && sheet->model_count == 0 &&
        resolver_strength(sheet->resolver, actual, MEANS_ACTUAL) == NAME_STRONG) {
        TRY(add_unnamed_models(sheet));
    }
    if (sheet->model_count == 0) {
        add_held_out_models(sheet);
    }
    if (sheet->model_count == 1) {
        sheet->models[0].name = NULL;
    }
    return ASSAY_OK;
}

const Column *find_value_column(const Sheet *sheet) {
    const Table *table = sheet->table;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (resolver_strength(sheet->resolver, at, MEANS_VALUE) == NAME_STRONG &&
            at != sheet->columns[SHEET_ACTUAL]) {
            return at;
        }
    }
    return NULL;
}

static bool is_long_label(const char *cell) {
    const size_t digits = strspn(cell, "0123456789");
    return digits > DBL_DIG && cell[digits] == '\0';
}

/* Whether two of the first cells are different whole numbers that one double would stand for. */
static bool needs_exact_labels(const Column *column) {
    enum { CELLS_COMPARED = 256 }; /* some formats show every label, and this is quadratic */
    for (size_t at = 0; column != NULL && at < column->level_count && at < CELLS_COMPARED; at++) {
        const char *cell = column->levels[at];
        for (size_t other = 0; other < at && is_long_label(cell); other++) {
            const char *before = column->levels[other];
            if (is_long_label(before) && !text_equal(before, cell) &&
                strtod(before, NULL) == strtod(cell, NULL)) {
                return true;
            }
        }
    }
    return false;
}

/* Scores make the actual values classes, and their spellings can then be joined as they are read.
 */
static void choose_label_uses(const Sheet *sheet, const PredictionOptions *options) {
    const int problem = options->problem >= 0 ? options->problem : options->implied_problem;
    const bool is_exact =
        problem != TARGET_NUMBERS && needs_exact_labels(sheet->columns[SHEET_ACTUAL]);
    ColumnUse actual = problem == TARGET_CLASSES || is_exact ? USE_LABELS : USE_GUESS;
    for (size_t index = 0; index < sheet->model_count; index++) {
        const ModelColumns *model = &sheet->models[index];
        const bool has_more = model->score != NULL || model->probability_count > 0;
        actual = has_more && problem != TARGET_NUMBERS ? USE_LABELS : actual;
        if (model->predicted != NULL && (has_more || is_exact) && actual == USE_LABELS) {
            resolved(sheet->resolver, model->predicted)->use = USE_LABELS;
        }
    }
    if (sheet->columns[SHEET_ACTUAL] != NULL) {
        resolved(sheet->resolver, sheet->columns[SHEET_ACTUAL])->use = actual;
    }
}

Status sheet_from_header(Context *context, const Table *table, const ResultsOptions *options,
                         Sheet *sheet) {
    *sheet = (Sheet){.table = table, .row_count = table->row_count};
    NEW(context->arena, sheet->models, table->column_count + 1);
    NEW(context->arena, sheet->resolver, 1);
    TRY(resolver_open(context, table, sheet->resolver));
    TRY(find_flagged(context, options, sheet));
    const bool has_flagged_models = sheet->model_count > 0;
    TRY(has_flagged_models ? ASSAY_OK : find_evident_models(context, sheet));
    TRY(claim_role(sheet, SHEET_ACTUAL));
    if (has_flagged_models) {
        merge_pair(sheet);
    } else {
        TRY(find_other_models(context, &options->predictions, sheet));
    }
    find_part_column(sheet, &options->reading);
    find_tidymodels_roles(sheet);
    for (SheetRole role = SHEET_ID; role < SHEET_ROLE_COUNT; role++) {
        TRY(role == SHEET_SUBGROUP ? ASSAY_OK : claim_role(sheet, role));
    }
    TRY(find_unnamed_ids(context, options->scores.among_several, sheet));
    want_row_weights(sheet);
    const Column *targets = find_target_names(sheet);
    if (targets != NULL) {
        resolver_want(sheet->resolver, targets, USE_NAMES);
    }
    choose_label_uses(sheet, &options->predictions);
    return ASSAY_OK;
}
