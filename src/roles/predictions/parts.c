/* Predictions and actual values that are kept in separate files. */
#include "base/ask.h"
#include "base/number.h"
#include "base/order.h"
#include "data/levels.h"
#include "roles/predictions/sheet.h"
#include "roles/subgroups.h"
#include <string.h>

static bool holds_only_actuals(const Sheet *sheet) {
    return sheet->model_count == 0;
}

static NameStrength actual_strength(const Sheet *sheet) {
    return name_strength(sheet->columns[SHEET_ACTUAL]->name, MEANS_ACTUAL);
}

static const Sheet *find_actuals(SheetList files) {
    const Sheet *found = NULL;
    for (const Sheet *file = files.items; file < files.items + files.count; file++) {
        if (holds_only_actuals(file)) {
            return file;
        }
        found = found == NULL && file->columns[SHEET_ACTUAL] != NULL ? file : found;
    }
    return found;
}

static bool has_any(const Table *table, TextList names) {
    size_t at = 0;
    while (at < names.count && table_lookup(table, names.items[at]) == NULL) {
        at++;
    }
    return at < names.count;
}

static size_t count_roles(const Sheet *sheet) {
    size_t count = sheet->table->columns->is_row_index;
    for (size_t role = 0; role < SHEET_ROLE_COUNT; role++) {
        count += sheet->columns[role] != NULL &&
                 (role != SHEET_TIME || !resolver_is_free(sheet->resolver, sheet->columns[role]));
    }
    for (size_t index = 0; index < sheet->table->column_count; index++) {
        count += sheet->resolver->columns[index].makes_subgroups;
    }
    return count;
}

/* A table of scores may call its first column "class", or two of its models x and y. */
static bool is_answer_key(const Sheet *sheet) {
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    return count_roles(sheet) >= sheet->table->column_count ||
           (actual != sheet->table->columns && table_lookup(sheet->table, "x") == NULL);
}

/* A table of marked answers may keep each prediction beside its score. */
static bool surely_predicts(const Sheet *sheet) {
    return find_value_column(sheet) == NULL && !sheet->has_weak_outputs &&
           (sheet->models->score == NULL || sheet->models->score_is_probability);
}

Status sheet_from_part(Context *context, const Table *table, const ResultsOptions *options,
                       SheetList earlier, Sheet *sheet, bool *is_part) {
    ResultsOptions here = *options;
    PredictionOptions *own = &here.predictions;
    if (own->actual != NULL && own->predicted.count == 1 &&
        text_equal(own->actual, own->predicted.items[0])) { /* the first file holds the truth */
        own->actual = earlier.count == 0 ? own->actual : NULL;
        own->predicted.count = earlier.count > 0;
    }
    const bool names_models = has_any(table, own->predicted) || has_any(table, own->score);
    if (!names_models) {
        own->predicted = own->score = (TextList){0};
    }
    if (own->actual != NULL && table_lookup(table, own->actual) == NULL) {
        own->actual = NULL;
    }
    const char **optional[] = {&own->weight,         &own->cost_fp,    &own->cost_fn,
                               &own->event,          &own->query,      &own->fold,
                               &here.scores.cluster, &here.scores.time};
    for (size_t at = 0; at < COUNT_OF(optional); at++) {
        if (*optional[at] != NULL && table_lookup(table, *optional[at]) == NULL) {
            *optional[at] = NULL;
        }
    }
    own->by = (TextList){0};
    for (size_t at = 0; at < options->predictions.by.count; at++) {
        const char *item = options->predictions.by.items[at];
        if (table_lookup(table, by_column_name(context->arena, item)) != NULL) {
            TRY(text_list_add(context->arena, &own->by, item));
        }
    }
    if (options->predictions.event != NULL || options->predictions.query != NULL) {
        own->implied_problem = options->predictions.event != NULL ? TARGET_TIMES : TARGET_RANKINGS;
    }
    TRY(sheet_from_header(context, table, &here, sheet));
    if (sheet->columns[SHEET_ACTUAL] != NULL) {
        *is_part = sheet->model_count == 0 && (own->actual != NULL || is_answer_key(sheet));
    } else {
        *is_part =
            sheet->model_count > 0 && (names_models || earlier.count > 0 || surely_predicts(sheet));
    }
    return ASSAY_OK;
}

Status demote_labels(Context *context, SheetList files) {
    const Sheet *key = NULL;
    NameStrength best = NAME_ABSENT;
    for (const Sheet *file = files.items; file < files.items + files.count; file++) {
        if (holds_only_actuals(file) && (key == NULL || actual_strength(file) > best)) {
            key = file;
            best = actual_strength(file);
        }
    }
    for (Sheet *file = files.items; key != NULL && file < files.items + files.count; file++) {
        const Column *label = file->columns[SHEET_ACTUAL];
        if (file == key || label == NULL || actual_strength(file) != NAME_WEAK ||
            file->model_count > 1 || file->models->predicted != NULL) {
            continue;
        }
        const ScoreRelation relation = relate_score(label, file->models->score, file->row_count, 0);
        if (holds_only_actuals(file) ? best == NAME_STRONG
                                     : relation.is_threshold || relation.is_confidence) {
            file->models->predicted = label;
            file->model_count = 1;
            file->columns[SHEET_ACTUAL] = NULL;
        } else if (holds_only_actuals(file) && key == files.items && files.count == 2) {
            Question question = question_start(context);
            OFFER(&question, "if the first file holds the truth and the second predictions",
                  {"actual", key->columns[SHEET_ACTUAL]->name}, {"predicted", label->name});
            return ASK(&question, "%s has actual values in '%s' but no predictions, like %s",
                       file->table->source, label->name, key->table->source);
        }
    }
    return ASSAY_OK;
}

static const char *id_at(const Sheet *sheet, size_t row) {
    return nominal_text(sheet->columns[SHEET_ID], row);
}

static Status find_rows_by_id(Context *context, const Sheet *key, Sheet *file, int32_t *rows) {
    JoinSide sides[] = {{{key->columns[SHEET_ID]}, .row_count = key->row_count},
                        {{file->columns[SHEET_ID]}, .row_count = file->row_count}};
    TRY(join_on_keys(context, sides, COUNT_OF(sides), &(Join){0}));
    for (size_t row = 0; row < key->row_count; row++) {
        if ((size_t)sides[0].codes[row] != row) {
            return BAD_INPUT(context, "%s: id '%s' has an actual value already; keep one row of it",
                             sheet_place(context, key, row), id_at(key, row));
        }
    }
    bool *is_predicted = NULL;
    size_t unpredicted = key->row_count;
    NEW(context->arena, is_predicted, key->row_count);
    for (size_t row = 0; row < file->row_count; row++) {
        rows[row] = sides[1].codes[row];
        if ((size_t)rows[row] >= key->row_count) {
            return BAD_INPUT(context, "%s: id '%s' is not in %s; check that they are one test set",
                             sheet_place(context, file, row), id_at(file, row), key->table->source);
        }
        unpredicted -= !is_predicted[rows[row]];
        is_predicted[rows[row]] = true;
    }
    file->missing.absent = unpredicted;
    if (unpredicted > 0) {
        add_note(context, NOTE_UNMATCHED,
                 "%s has no prediction for %s of the %s rows in %s, so they are left out. If they "
                 "are the hard ones, the results are too good.",
                 file->table->source, number_count(unpredicted).text,
                 number_count(key->row_count).text, key->table->source);
    }
    return ASSAY_OK;
}

/* The file gets a copy of each column that it lacks, since recoding frees the old codes. */
static Status lend_columns(Context *context, const Sheet *key, Sheet *file) {
    const bool has_ids = key->columns[SHEET_ID] != NULL && file->columns[SHEET_ID] != NULL;
    int32_t *rows = NULL;
    NEW_UNSET(context->arena, rows, file->row_count);
    order_ascending(rows, file->row_count);
    if (has_ids) {
        TRY(find_rows_by_id(context, key, file, rows));
    } else if (key->row_count != file->row_count) {
        return BAD_INPUT(context,
                         "%s has %s rows and %s has %s, so they cannot be matched by position; "
                         "name a column that identifies each row with ⟦--id⟧",
                         key->table->source, number_count(key->row_count).text, file->table->source,
                         number_count(file->row_count).text);
    }
    Sheet lent = *key;
    lent.model_count = 0;
    lent.columns[SHEET_ID] = NULL;
    TRY(sheet_select(context->arena, &lent, rows, file->row_count, &lent));
    for (size_t role = 0; role < SHEET_MODEL; role++) {
        file->columns[role] =
            file->columns[role] != NULL ? file->columns[role] : lent.columns[role];
    }
    TRY(sheet_add_covariates(context->arena, &lent, file));
    add_reading(context, "%s takes its actual values from %s, matched by %s", file->table->source,
                key->table->source, has_ids || file->idle_ids != NULL ? "id" : "position");
    return ASSAY_OK;
}

/* Reading the parts overlooked a flag's column where it was absent, but one of them must have it.
 */
static Status check_flags(Context *context, const ResultsOptions *options, const Sheet *key,
                          const Sheet *file) {
    const PredictionOptions *own = &options->predictions;
    const char *const flags[][2] = {
        {"⟦--actual⟧", own->actual},       {"⟦--weight⟧", own->weight},
        {"⟦--cost-fp⟧", own->cost_fp},     {"⟦--cost-fn⟧", own->cost_fn},
        {"⟦--event⟧", own->event},         {"⟦--query⟧", own->query},
        {"⟦--fold⟧", own->fold},           {"⟦--cluster⟧", options->scores.cluster},
        {"⟦--time⟧", options->scores.time}};
    const Column *column = NULL;
    for (size_t at = 0; at < COUNT_OF(flags); at++) {
        if (flags[at][1] != NULL && table_lookup(file->table, flags[at][1]) == NULL) {
            TRY(table_find(context, key->table, flags[at][0], flags[at][1], &column));
        }
    }
    const bool by_score = own->predicted.count == 0;
    const TextList models = by_score ? own->score : own->predicted;
    return models.count == 0
               ? ASSAY_OK
               : table_find(context, file->table, by_score ? "⟦--score⟧" : "⟦--predicted⟧",
                            models.items[0], &column);
}

Status join_parts(Context *context, const ResultsOptions *options, SheetList *files) {
    const Sheet *found = find_actuals(*files);
    if (found == NULL) {
        return BAD_INPUT(context,
                         "%s has predictions, but no file has actual values; name their column "
                         "with ⟦--actual⟧, or for a table of scores give ⟦--rows⟧ or ⟦--value⟧",
                         files->items->table->source);
    }
    const Sheet key = *found;
    const Sheet *idle = holds_only_actuals(&key) ? found : NULL;
    SheetList checked = {0};
    for (Sheet *file = files->items; file < files->items + files->count; file++) {
        if (file->columns[SHEET_ACTUAL] == NULL) {
            TRY(check_flags(context, options, &key, file));
            TRY(checked.count > 0 || options->reading.drop_missing
                    ? ASSAY_OK
                    : sheet_cut(context, &key, false, &checked));
            TRY(lend_columns(context, &key, file));
            idle = idle == found ? NULL : idle;
        } else if (file != found && holds_only_actuals(file)) {
            idle = file;
        }
    }
    if (idle != NULL) {
        return BAD_INPUT(context,
                         "%s has actual values in '%s' but no predictions; name them with "
                         "⟦--predicted⟧ or ⟦--score⟧, or leave the file out",
                         idle->table->source, idle->columns[SHEET_ACTUAL]->name);
    }
    if (holds_only_actuals(&key)) {
        const size_t place = (size_t)(found - files->items);
        files->count--;
        memmove(files->items + place, found + 1, (files->count - place) * sizeof *found);
    }
    return ASSAY_OK;
}
