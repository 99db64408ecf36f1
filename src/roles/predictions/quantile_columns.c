/* Finding the columns that hold predicted quantiles, by their names and their order. */
#include "base/number.h"
#include "io/field.h"
#include "roles/predictions/kinds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct QuantileName {
    double level;      /* NaN if it names none */
    Field owner;       /* what comes before: a model's name, or nothing */
    bool is_plain;     /* it has no other common sense, as `p10` and `0.1` have */
    bool is_numbering; /* it could be the first of a series, as `q1` */
} QuantileName;

static bool is_joiner(char character) {
    return character != '\0' && strchr("_- .=:[(", character) != NULL;
}

/* Drops the word from the end of the text, with whatever joins it to what comes before. */
static bool drop_word(Field *text, const char *words) {
    for (const char *word = words; *word != '\0'; word += *word == ' ') {
        const size_t length = strcspn(word, " ");
        const size_t start = text->length - length;
        const bool fits =
            length <= text->length && (start == 0 || is_joiner(text->text[start - 1]));
        size_t at = 0;
        while (fits && at < length && ascii_lower(text->text[start + at]) == word[at]) {
            at++;
        }
        word += length;
        if (at == length) {
            for (text->length = start;
                 text->length > 0 && is_joiner(text->text[text->length - 1]);) {
                text->length--;
            }
            return true;
        }
    }
    return false;
}

/* `q025` and `q975` are thousandths; other numbers from 1 up are hundredths. */
static double level_of(Field digits, double number) {
    const bool has_point = memchr(digits.text, '.', digits.length) != NULL;
    return !has_point && digits.length == 3 && number != 100 ? number / 1000
           : number >= 1                                     ? number / 100
                                                             : number;
}

/* q10, q0.1, quantile_0.1, p10, 0.1 and 10%; lo-80, Hi 80 and lower_95 for the ends of an interval.
 * Any of them may follow a model's name. */
static QuantileName parse_quantile_name(const char *name) {
    size_t end = strlen(name);
    end -= end > 0 && strchr(")]", name[end - 1]) != NULL;
    const bool is_percent = end > 0 && name[end - 1] == '%';
    end -= is_percent;
    size_t start = end;
    while (start > 0 && (is_digit(name[start - 1]) || name[start - 1] == '.')) {
        start--;
    }
    start += start > 0 && start < end && name[start] == '.'; /* R's Lo.80 */
    const Field digits = {.text = name + start, .length = end - start};
    QuantileName found = {.level = NAN, .owner = {.text = name, .length = start}, .is_plain = true};
    while (found.owner.length > 0 && is_joiner(name[found.owner.length - 1])) {
        found.owner.length--;
    }
    double number = 0;
    if (!number_parse(digits.text, digits.length, &number)) {
        return found;
    }
    const double share = is_percent ? number / 100 : level_of(digits, number);
    if (drop_word(&found.owner, "q ql quantile quant percentile")) {
        found.level = share;
    } else if (drop_word(&found.owner, "lo lower")) {
        found.level = (1 - share) / 2;
    } else if (drop_word(&found.owner, "hi upper")) {
        found.level = (1 + share) / 2;
    } else if (drop_word(&found.owner, "p") || number < 1 || is_percent) {
        found.level = share;
        found.is_plain = false;
    }
    found.is_numbering = digits.length == 1 && number != 5;
    found.level = share > 0 && share < 1 ? round(found.level * 1e9) / 1e9 : (double)NAN;
    return found;
}

static int compare_levels(const void *left, const void *right) {
    const double a = ((const QuantileColumn *)left)->level;
    const double b = ((const QuantileColumn *)right)->level;
    return (a > b) - (a < b);
}

/* Whether the last is above the first in nearly all rows, as no two measurements would be. */
static bool are_in_order(const Sheet *sheet, const Column *first, const Column *last) {
    size_t rises = 0;
    size_t falls = 0;
    if (!resolver_has_rows(sheet->resolver)) {
        return true;
    }
    for (size_t row = 0;
         first->type == COLUMN_NUMERIC && last->type == COLUMN_NUMERIC && row < sheet->row_count;
         row++) {
        rises += last->numbers[row] > first->numbers[row];
        falls += last->numbers[row] < first->numbers[row];
    }
    return rises > 9 * falls;
}

typedef struct Search {
    Sheet *sheet;
    QuantileName *names; /* by column; the level is NaN once it has been dealt with */
    bool is_flagged;     /* the user has named the models */
} Search;

static ModelColumns *model_of(const Sheet *sheet, const Column *column) {
    for (ModelColumns *model = sheet->models; model < sheet->models + sheet->model_count; model++) {
        if (column != NULL && model->predicted == column && model->quantile_count == 0) {
            return model;
        }
    }
    return NULL;
}

/* The column that has the owner's name, alone or before one of `words`. */
static const Column *find_owned(const Sheet *sheet, Field owner, const char *words) {
    const Table *table = sheet->table;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        Field name = {.text = at->name, .length = strlen(at->name)};
        if ((resolver_is_free(sheet->resolver, at) || model_of(sheet, at) != NULL) &&
            !at->is_row_index && (words == NULL || drop_word(&name, words)) &&
            fields_equal(name, owner)) {
            return at;
        }
    }
    return NULL;
}

/* Takes the column from any model that has it as its predictions. */
static void claim_column(Sheet *sheet, const Column *column) {
    ModelColumns *model = model_of(sheet, column);
    if (model != NULL) {
        sheet->model_count--;
        memmove(model, model + 1,
                (size_t)(sheet->models + sheet->model_count - model) * sizeof *model);
    }
    resolver_take(sheet->resolver, column, "a model's outputs", USE_NUMBERS);
}

/* The point forecast that goes with some quantiles, or NULL. */
static const Column *find_point(const Search *search, const ModelColumns *group, Field owner) {
    const Sheet *sheet = search->sheet;
    const Column *point = find_owned(sheet, owner, NULL);
    point = point != NULL ? point : find_owned(sheet, owner, "mean forecast point");
    size_t others = sheet->model_count;
    for (size_t at = 0; at < group->quantile_count; at++) {
        others -= model_of(sheet, group->quantiles[at].column) != NULL;
    }
    if (owner.length == 0 && others == 1 && sheet->model_count == 1 &&
        sheet->models->quantile_count == 0) {
        return sheet->models->predicted;
    }
    return point;
}

/* Gathers the columns that have the same owner as the one at `first`. */
static Status try_group(const Search *search, size_t first) {
    Sheet *sheet = search->sheet;
    const Table *table = sheet->table;
    Arena *arena = sheet->resolver->context->arena;
    const QuantileName name = search->names[first];
    ModelColumns group = {0};
    NEW(arena, group.quantiles, table->column_count - first + 1);
    size_t numberings = 0;
    size_t known = 0;
    bool has_median = false;
    for (size_t index = first; index < table->column_count; index++) {
        QuantileName *other = &search->names[index];
        if (!isnan(other->level) && fields_equal(other->owner, name.owner)) {
            group.quantiles[group.quantile_count++] =
                (QuantileColumn){other->level, &table->columns[index]};
            numberings += other->is_numbering;
            known += model_of(sheet, &table->columns[index]) != NULL;
            has_median |= other->level == 0.5;
            other->level = NAN;
        }
    }
    const size_t count = group.quantile_count;
    const Column *point = find_point(search, &group, name.owner);
    qsort(group.quantiles, count, sizeof *group.quantiles, compare_levels);
    const bool is_alone = numberings == 0 && point == NULL && sheet->model_count == known &&
                          sheet->columns[SHEET_ACTUAL] != NULL;
    const bool is_series = numberings > 1 && group.quantiles[count - 1].level < 0.9;
    const bool is_borne_out =
        count > 1 && !is_series &&
        are_in_order(sheet, group.quantiles->column, group.quantiles[count - 1].column);
    const bool is_wanted = !search->is_flagged || known > 1 || model_of(sheet, point) != NULL;
    const bool is_evident = name.is_plain && !is_series &&
                            (search->is_flagged ? known > 1 : is_alone && name.level != 0.5);
    if (!is_wanted || !(is_borne_out || is_evident)) {
        return ASSAY_OK;
    }
    const Column *median = has_median ? NULL : find_owned(sheet, name.owner, "median");
    if (median != NULL) {
        group.quantiles[group.quantile_count++] = (QuantileColumn){0.5, median};
        qsort(group.quantiles, group.quantile_count, sizeof *group.quantiles, compare_levels);
    }
    for (size_t at = 0; at < group.quantile_count; at++) {
        claim_column(sheet, group.quantiles[at].column);
    }
    group.has_only_quantiles = point == NULL;
    group.predicted = point != NULL ? point : group.quantiles->column;
    claim_column(sheet, group.predicted);
    TRY(allocated(group.name = name.owner.length > 0
                                   ? arena_copy_bytes(arena, name.owner.text, name.owner.length)
                                   : "quantiles"));
    sheet->models[sheet->model_count++] = group;
    return ASSAY_OK;
}

/* scoringutils and the forecast hubs give each quantile a row. Any other column may tell the
 * forecasts apart, so all are parsed. */
static void find_level_column(Sheet *sheet) {
    const Resolver *resolver = sheet->resolver;
    const Table *table = sheet->table;
    const Column *values = sheet->model_count == 0 ? find_value_column(sheet) : NULL;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (!resolver_is_free(resolver, at) || (sheet->model_count == 0 && values == NULL) ||
            !header_is_among(at->name, sheet->columns[SHEET_ACTUAL] != NULL
                                           ? " quantile quantilelevel outputtypeid "
                                           : " quantilelevel outputtypeid ")) {
            continue;
        }
        const ColumnFacts *facts = resolver_facts(resolver, at);
        if (facts->known > 0 &&
            !(facts_are_shares(facts) && facts_have_fractions(facts) && !facts_are_unique(facts))) {
            continue;
        }
        sheet->columns[SHEET_LEVEL] = at;
        resolver_take(resolver, at, "the quantiles' levels", USE_NUMBERS);
        if (values != NULL) {
            sheet->models[sheet->model_count++] = (ModelColumns){.predicted = values};
            resolver_take(resolver, values, "a model's outputs", USE_NUMBERS);
        }
        for (size_t index = 0; index < table->column_count; index++) {
            resolver_want(resolver, &table->columns[index], USE_NAMES);
        }
        return;
    }
}

/* Without actual values, quantiles beside models' names or a mean sum up their results. */
static bool may_hold_forecasts(const Sheet *sheet) {
    const Column *actual = sheet->columns[SHEET_ACTUAL];
    for (size_t model = 0; model < sheet->model_count; model++) {
        if (sheet->models[model].score != NULL || sheet->models[model].probability_count > 0) {
            return false;
        }
    }
    if (actual != NULL) {
        const ColumnFacts *facts = resolver_facts(sheet->resolver, actual);
        return facts->known == 0 || facts->least <= facts->greatest; /* it has some number */
    }
    const Table *table = sheet->table;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const HeaderMeanings *name = &resolved(sheet->resolver, at)->meanings;
        if (name->is_whole[MEANS_MODEL] || name->is_whole[MEANS_DATASET] || name->measure != NULL ||
            name->is_whole[MEANS_MEASURE_NAME]) {
            return table_lookup(table, "output_type_id") != NULL;
        }
    }
    return true;
}

/* Quantiles are only an extra where several columns named as predictions can have none. */
static bool is_mostly_points(const Search *search) {
    const Sheet *sheet = search->sheet;
    const QuantileName *last = NULL;
    size_t owners = 0;
    size_t points = 0;
    for (size_t index = 0; index < sheet->table->column_count; index++) {
        const QuantileName *name = &search->names[index];
        if (isnan(name->level)) {
            points += resolver_strength(sheet->resolver, &sheet->table->columns[index],
                                        MEANS_PREDICTED) != NAME_ABSENT;
        } else {
            owners += last == NULL || !fields_equal(last->owner, name->owner);
            last = name;
        }
    }
    return owners > 0 && points > owners + 1;
}

Status find_quantile_columns(Context *context, const ResultsOptions *options, Sheet *sheet) {
    const PredictionOptions *own = &options->predictions;
    const Table *table = sheet->table;
    const int kind = sheet_asked_kind(sheet, own);
    const bool is_only_assumed = kind == TARGET_CLASSES && own->one_against_rest; /* by roc */
    if ((kind >= 0 && kind != TARGET_NUMBERS && !is_only_assumed) || !may_hold_forecasts(sheet)) {
        return ASSAY_OK;
    }
    Search search = {sheet, .is_flagged = own->predicted.count > 0};
    NEW(context->arena, search.names, table->column_count);
    const bool needs_plain_names = sheet->columns[SHEET_ACTUAL] == NULL && own->actual == NULL &&
                                   !options->scores.among_several;
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = &table->columns[index];
        QuantileName *name = &search.names[index];
        *name = parse_quantile_name(column->name);
        if (isnan(name->level)) {
            continue;
        }
        const ColumnFacts *facts = resolver_facts(sheet->resolver, column);
        if (!(resolver_is_free(sheet->resolver, column) || model_of(sheet, column) != NULL) ||
            (facts->known > 0 && !facts->are_numbers) ||
            (sheet->columns[SHEET_ACTUAL] == NULL &&
             (name->is_numbering || (needs_plain_names && !name->is_plain)))) {
            name->level = NAN;
        }
    }
    if (!search.is_flagged && is_mostly_points(&search)) {
        return ASSAY_OK;
    }
    for (size_t index = 0; index < table->column_count; index++) {
        TRY(isnan(search.names[index].level) ? ASSAY_OK : try_group(&search, index));
    }
    if (!sheet_has_quantiles(sheet)) {
        find_level_column(sheet);
    }
    return ASSAY_OK;
}
