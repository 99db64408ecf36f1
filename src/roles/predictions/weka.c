/* Weka's prediction CSV: `inst#,actual,predicted,error`, then for classes either `prediction`, the
 * probability of the predicted class, or `distribution` and a nameless column for each further one.
 */
#include "base/limits.h"
#include "base/number.h"
#include "roles/predictions/sheet.h"
#include <math.h>
#include <string.h>

/* By name, since a spreadsheet or pandas may have moved the columns, or put an index first. */
bool is_weka_predictions(const Table *table) {
    static const char *const names[] = {"inst#", "actual", "predicted", "error"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        if (table_lookup(table, names[index]) == NULL) {
            return false;
        }
    }
    return true;
}

/* NULL if it predicts quantities. Attributes that follow it may have either name. */
static const Column *first_probability(const Table *table) {
    const Column *one = table_lookup(table, "prediction");
    const Column *all = table_lookup(table, "distribution");
    return one == NULL || (all != NULL && all < one) ? all : one;
}

/* This reader calls a nameless column "column6", and pandas "Unnamed: 5". */
static size_t distribution_width(const Table *table) {
    const Column *first = first_probability(table);
    size_t width = first != NULL && first == table_lookup(table, "distribution");
    while (width > 0 && first + width < table->columns + table->column_count &&
           (text_starts_folded(first[width].name, "column") ||
            text_starts_folded(first[width].name, "Unnamed: "))) {
        width++;
    }
    return width;
}

void weka_choose_uses(const Table *header, ColumnUse *uses) {
    const Column *columns = header->columns;
    const Column *first = first_probability(header);
    const size_t width = distribution_width(header);
    uses[table_lookup(header, "inst#") - columns] = USE_NUMBERS;
    uses[table_lookup(header, "actual") - columns] = first != NULL ? USE_NAMES : USE_GUESS;
    uses[table_lookup(header, "predicted") - columns] = first != NULL ? USE_NAMES : USE_GUESS;
    if (first == NULL) {
        return;
    }
    ColumnUse *probabilities = uses + (first - columns);
    probabilities[0] = USE_NUMBERS;
    for (size_t index = 0; index < width; index++) {
        probabilities[index] = USE_NAMES;
    }
}

/* Codes "2:republican" as class 1, and enters its name. "?" and "1:?" are missing. */
static Status read_labels(Context *context, const Sheet *sheet, const char **names,
                          size_t *class_count, const Column **column) {
    TRY(sheet_need_labels(context, sheet, column));
    Column *result = NULL;
    int32_t *codes = NULL;
    NEW(context->arena, result, 1);
    NEW_UNSET(context->arena, codes, sheet->row_count);
    for (size_t row = 0; row < sheet->row_count; row++) {
        const int32_t code = (*column)->codes[row];
        const char *label = code == MISSING_CODE ? "?" : (*column)->levels[code];
        const size_t digits = strspn(label, "0123456789");
        double number = 0;
        if (text_equal(label, "?") || text_equal(label + digits, ":?")) {
            codes[row] = MISSING_CODE;
            continue;
        }
        if (label[digits] != ':' || !number_parse(label, digits, &number) || number < 1 ||
            number > MAX_CLASSES) {
            return BAD_INPUT(context, "%s, column '%s': expected a label like '1:yes', not '%s'",
                             sheet_place(context, sheet, row), (*column)->name, label);
        }
        codes[row] = (int32_t)number - 1;
        const char **name = &names[codes[row]];
        if (*name != NULL && !text_equal(*name, label + digits + 1)) {
            return BAD_INPUT(context,
                             "%s, column '%s': '%s' has the number that '%s' has elsewhere; keep "
                             "the predictions of each data set in a file of their own",
                             sheet_place(context, sheet, row), (*column)->name, label, *name);
        }
        *name = label + digits + 1;
        *class_count = (size_t)number > *class_count ? (size_t)number : *class_count;
    }
    *result =
        (Column){.name = (*column)->name, .type = COLUMN_NOMINAL, .codes = codes, .levels = names};
    result->level_count = MAX_CLASSES;
    *column = result;
    return ASSAY_OK;
}

/* A star marks the predicted class's probability. */
static Status without_stars(Context *context, const Sheet *sheet, const Column **column) {
    if ((*column)->type != COLUMN_NOMINAL) {
        return ASSAY_OK;
    }
    Column *plain = NULL;
    const char **levels = NULL;
    NEW(context->arena, plain, 1);
    NEW(context->arena, levels, (*column)->level_count);
    *plain = **column;
    for (size_t level = 0; level < plain->level_count; level++) {
        levels[level] = plain->levels[level] + (plain->levels[level][0] == '*');
    }
    plain->levels = levels;
    *column = plain;
    return sheet_need_numbers(context, sheet, column);
}

/* Of two classes, the one that was not predicted has the rest of the probability. */
static Status share_of_class(Context *context, const Sheet *sheet, int32_t label,
                             const Column **column) {
    const Column *given = first_probability(sheet->table);
    TRY(sheet_need_numbers(context, sheet, &given));
    Column *result = NULL;
    double *shares = NULL;
    NEW(context->arena, result, 1);
    NEW_UNSET(context->arena, shares, sheet->row_count);
    for (size_t row = 0; row < sheet->row_count; row++) {
        const bool is_predicted = sheet->models->predicted->codes[row] == label;
        shares[row] = is_predicted ? given->numbers[row] : 1 - given->numbers[row];
    }
    *result = (Column){.name = given->name, .type = COLUMN_NUMERIC, .numbers = shares};
    *column = result;
    return ASSAY_OK;
}

static Status read_classes(Context *context, Sheet *sheet) {
    const size_t width = distribution_width(sheet->table);
    ModelColumns *model = sheet->models;
    const char **names = NULL;
    size_t count = width;
    NEW(context->arena, names, MAX_CLASSES + width);
    TRY(read_labels(context, sheet, names, &count, &sheet->columns[SHEET_ACTUAL]));
    TRY(read_labels(context, sheet, names, &count, &model->predicted));
    model->probability_count = width == 0 && count == 2 ? 2 : width;
    NEW(context->arena, model->probabilities, model->probability_count);
    for (size_t label = 0; label < model->probability_count; label++) {
        ClassColumn *entry = &model->probabilities[label];
        entry->class_name = names[label] != NULL
                                ? names[label]
                                : arena_format(context->arena, "class %zu", label + 1);
        TRY(allocated(entry->class_name));
        if (width > 0) {
            entry->column = first_probability(sheet->table) + label;
            TRY(without_stars(context, sheet, &entry->column));
        } else {
            TRY(share_of_class(context, sheet, (int32_t)label, &entry->column));
        }
    }
    return ASSAY_OK;
}

/* The count of instances starts again in each fold. */
static Status find_folds(Context *context, Sheet *sheet) {
    const Column *instances = table_lookup(sheet->table, "inst#");
    TRY(sheet_need_numbers(context, sheet, &instances));
    Column *column = NULL;
    double *folds = NULL;
    NEW(context->arena, column, 1);
    NEW(context->arena, folds, sheet->row_count);
    for (size_t row = 1; row < sheet->row_count; row++) {
        folds[row] = folds[row - 1] + (instances->numbers[row] == 1);
    }
    *column = (Column){.name = instances->name, .type = COLUMN_NUMERIC, .numbers = folds};
    sheet->columns[SHEET_FOLD] = folds[sheet->row_count - 1] > 0 ? column : NULL;
    return ASSAY_OK;
}

Status weka_translate(Context *context, Sheet *sheet) {
    const Table *table = sheet->table;
    sheet->columns[SHEET_ACTUAL] = table_lookup(table, "actual");
    sheet->models[0] = (ModelColumns){.predicted = table_lookup(table, "predicted")};
    sheet->model_count = 1;
    if (first_probability(table) != NULL) {
        TRY(read_classes(context, sheet));
    }
    return sheet->columns[SHEET_FOLD] == NULL ? find_folds(context, sheet) : ASSAY_OK;
}
