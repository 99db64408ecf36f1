/* Coding each cell of several labels as a set. */
#include "base/ask.h"
#include "data/label.h"
#include "formats/missing_labels.h"
#include "io/field.h"
#include "roles/label_sets.h"
#include "roles/predictions/kinds.h"

#include <stdlib.h>
#include <string.h>

/* Among lists an empty set is `[]`, so there an empty cell stays missing. */
static Status fill_empty_cells(Context *context, const Sheet *file, const Column **column) {
    TRY(sheet_need_labels(context, file, column));
    const Column *given = *column;
    if (given == NULL || (given->level_count > 0 && is_label_list(given->levels[0]))) {
        return ASSAY_OK;
    }
    Column *filled = NULL;
    const char **levels = NULL;
    int32_t *codes = NULL;
    NEW(context->arena, filled, 1);
    NEW(context->arena, levels, given->level_count + 1);
    NEW_UNSET(context->arena, codes, file->row_count);
    for (size_t level = 0; level <= given->level_count; level++) {
        levels[level] = level < given->level_count ? given->levels[level] : "[]";
    }
    for (size_t row = 0; row < file->row_count; row++) {
        codes[row] =
            column_is_missing(given, row) ? (int32_t)given->level_count : given->codes[row];
    }
    *filled = (Column){.name = given->name,
                       .type = COLUMN_NOMINAL,
                       .codes = codes,
                       .levels = levels,
                       .level_count = given->level_count + 1};
    *column = filled;
    return clear_missing_labels(context->arena, filled, file->row_count);
}

static bool has_gaps(const Sheet *file) {
    const Column *columns[] = {file->columns[SHEET_ACTUAL], file->models->predicted};
    bool found = false;
    for (size_t at = 0; at < COUNT_OF(columns); at++) {
        for (size_t row = 0; columns[at] != NULL && row < file->row_count; row++) {
            found |= column_is_missing(columns[at], row);
        }
    }
    return found;
}

static Status ask_if_sets(Context *context, const Sheet *file, const SetEvidence *evidence) {
    Question question = question_start(context);
    OFFER_COMMAND(&question, "if it does", file->takes_all_kinds ? NULL : "score",
                  {"labels", evidence->separator});
    OFFER(&question, "if each cell is one class", {"problem", "classification"},
          {has_gaps(file) ? "drop-missing" : NULL, NULL});
    const Field example = {.text = evidence->example, .length = strlen(evidence->example)};
    return ASK(&question, "%s: a cell such as '%s' may hold several labels", file->table->source,
               field_excerpt(context->arena, example));
}

Status find_label_sets(Context *context, const PredictionOptions *options, Sheet *file) {
    if (options->labels != NULL) {
        file->has_label_sets = true;
        TRY(fill_empty_cells(context, file, &file->columns[SHEET_ACTUAL]));
        for (size_t model = 0; model < file->model_count; model++) {
            TRY(fill_empty_cells(context, file, &file->models[model].predicted));
        }
        return ASSAY_OK;
    }
    const Column *columns[2] = {file->columns[SHEET_ACTUAL],
                                file->model_count > 0 ? file->models->predicted : NULL};
    const Column **first = columns + (columns[0] == NULL);
    const size_t count = (size_t)(columns[0] != NULL) + (columns[1] != NULL);
    SetEvidence evidence = {0};
    const int kind = sheet_asked_kind(file, options);
    if (options->problem < 0 && (kind < 0 || kind == TARGET_CLASSES) &&
        !is_weka_predictions(file->table)) {
        TRY(look_for_label_sets(context->arena, first, count, &evidence));
    }
    file->has_label_sets = evidence.is_plain;
    return evidence.separator == NULL || evidence.is_plain ? ASSAY_OK
                                                           : ask_if_sets(context, file, &evidence);
}

/* The distinct sets of a data set, as they are gathered. */
typedef struct SetBuilder {
    Context *context;
    const char *separator;
    size_t width; /* of lists of indicators; 0 if cells name their labels */
    Dictionary labels;
    Dictionary sets; /* by the bytes of their labels */
    TextList cells;  /* by set, as it was first written */
    size_t *starts;
    size_t start_capacity;
    int32_t *members;
    size_t member_capacity;
    TextList pieces; /* scratch, as is the next */
    Buffer key;
} SetBuilder;

static int compare_codes(const void *left, const void *right) {
    return (*(const int32_t *)left > *(const int32_t *)right) -
           (*(const int32_t *)left < *(const int32_t *)right);
}

static bool are_indicators(const TextList *pieces) {
    size_t at = 0;
    while (at < pieces->count &&
           (labels_equal(pieces->items[at], "0") || labels_equal(pieces->items[at], "1"))) {
        at++;
    }
    return at == pieces->count;
}

/* As labels, lists of one length that hold only 0 and 1 would say nearly the same of every row. */
static Status find_width(SetBuilder *builder, SheetList sheets) {
    size_t width = 0;
    for (const Sheet *sheet = sheets.items; sheet < sheets.items + sheets.count; sheet++) {
        const Column *actual = sheet->columns[SHEET_ACTUAL];
        bool *is_seen = NULL;
        NEW(builder->context->arena, is_seen, actual->level_count);
        for (size_t row = 0; row < sheet->row_count; row++) {
            if (is_seen[actual->codes[row]]) {
                continue;
            }
            is_seen[actual->codes[row]] = true;
            TRY(split_labels(builder->context->arena, actual->levels[actual->codes[row]],
                             builder->separator, &builder->pieces));
            const size_t count = builder->pieces.count;
            if (count < 2 || (width > 0 && count != width) || !are_indicators(&builder->pieces)) {
                return ASSAY_OK;
            }
            width = count;
        }
    }
    builder->width = width;
    return ASSAY_OK;
}

/* Writes the codes of the pieces, ascending and each once. */
static Status code_pieces(SetBuilder *builder, int32_t *members, size_t *count) {
    const TextList *pieces = &builder->pieces;
    size_t found = 0;
    for (size_t at = 0; at < pieces->count; at++) {
        if (builder->width > 0) {
            members[found] = (int32_t)at;
            found += labels_equal(pieces->items[at], "1");
        } else {
            TRY(label_key(pieces->items[at], &builder->key));
            TRY(dictionary_add(&builder->labels, buffer_text(&builder->key), builder->key.length,
                               &members[found++]));
        }
    }
    qsort(members, found, sizeof *members, compare_codes);
    *count = 0;
    for (size_t at = 0; at < found; at++) {
        if (at == 0 || members[at] != members[at - 1]) {
            members[(*count)++] = members[at];
        }
    }
    return ASSAY_OK;
}

static Status add_set(SetBuilder *builder, const char *cell, int32_t *code) {
    Arena *arena = builder->context->arena;
    const size_t known = builder->sets.count;
    RESERVE(arena, builder->starts, builder->start_capacity, known + 2);
    RESERVE(arena, builder->members, builder->member_capacity,
            builder->starts[known] + builder->pieces.count + 1);
    int32_t *members = builder->members + builder->starts[known];
    size_t count = 0;
    TRY(code_pieces(builder, members, &count));
    TRY(dictionary_add(&builder->sets, (const char *)members, count * sizeof *members, code));
    builder->starts[known + 1] = builder->starts[known] + count;
    return builder->sets.count > known ? text_list_add(arena, &builder->cells, cell) : ASSAY_OK;
}

/* The column is left without levels, since more sets may follow. */
static Status code_column(SetBuilder *builder, const Sheet *sheet, const Column **column) {
    Context *context = builder->context;
    const Column *given = *column;
    Column *coded = NULL;
    int32_t *codes = NULL;
    int32_t *set_from_one = NULL; /* by level */
    NEW(context->arena, coded, 1);
    NEW_UNSET(context->arena, codes, sheet->row_count);
    NEW(context->arena, set_from_one, given->level_count);
    for (size_t row = 0; row < sheet->row_count; row++) {
        int32_t *known = &set_from_one[given->codes[row]];
        if (*known == 0) {
            const char *cell = given->levels[given->codes[row]];
            TRY(split_labels(context->arena, cell, builder->separator, &builder->pieces));
            if (builder->width > 0 &&
                (builder->pieces.count != builder->width || !are_indicators(&builder->pieces))) {
                return BAD_INPUT(
                    context,
                    "%s, column '%s': expected a 0 or 1 for each of %zu labels, as "
                    "the actual values have; cut any probabilities at a threshold first",
                    sheet_place(context, sheet, row), given->name, builder->width);
            }
            TRY(add_set(builder, cell, known));
            ++*known;
            TRY(progress_poll(context));
        }
        codes[row] = *known - 1;
    }
    *coded = (Column){.name = given->name, .type = COLUMN_NOMINAL, .codes = codes};
    *column = coded;
    return ASSAY_OK;
}

static Status code_sheet(SetBuilder *builder, Sheet *sheet) {
    Context *context = builder->context;
    TRY(code_column(builder, sheet, &sheet->columns[SHEET_ACTUAL]));
    for (ModelColumns *model = sheet->models; model < sheet->models + sheet->model_count; model++) {
        if (model->predicted == NULL) {
            return BAD_INPUT(context,
                             "%s has several labels a row, so it needs the labels that were "
                             "predicted, not scores; name their column with ⟦--predicted⟧",
                             sheet->table->source);
        }
        *model = (ModelColumns){.name = model->name, .predicted = model->predicted};
        TRY(sheet_need_labels(context, sheet, &model->predicted));
        TRY(code_column(builder, sheet, &model->predicted));
    }
    return ASSAY_OK;
}

Status settle_labels(Context *context, SheetList sheets, const char *separator, Target *target) {
    Arena *arena = context->arena;
    SetBuilder builder = {context, separator, .labels.arena = arena, .sets.arena = arena,
                          .key.arena = arena};
    for (Sheet *sheet = sheets.items; sheet < sheets.items + sheets.count; sheet++) {
        TRY(sheet_need_labels(context, sheet, &sheet->columns[SHEET_ACTUAL]));
    }
    TRY(find_width(&builder, sheets));
    for (Sheet *sheet = sheets.items; sheet < sheets.items + sheets.count; sheet++) {
        TRY(code_sheet(&builder, sheet));
    }
    for (Sheet *sheet = sheets.items; sheet < sheets.items + sheets.count; sheet++) {
        TRY(sheet_name_actuals(arena, builder.cells.items, builder.cells.count, sheet));
    }
    LabelSets *sets = NULL;
    NEW(arena, sets, 1);
    *sets = (LabelSets){builder.width > 0 ? builder.width : builder.labels.count, builder.starts,
                        builder.members};
    target->sets = sets;
    return ASSAY_OK;
}
