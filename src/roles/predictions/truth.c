/* Finding the actual values where no header names them. */
#include "roles/positive_class.h"
#include "roles/predictions/sheet.h"
#include <string.h>

enum { MIN_ROWS = 20 };

bool want_possible_truths(const Sheet *sheet) {
    const Resolver *resolver = sheet->resolver;
    const Table *table = sheet->table;
    const Column *predicted = sheet->models->predicted;
    if (predicted == NULL || sheet->has_weak_outputs || find_value_column(sheet) != NULL) {
        return false;
    }
    const bool is_unseen = resolver_facts(resolver, predicted)->known == 0;
    bool has_any = false;
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (is_unseen ? resolver_is_free(resolver, at) && resolver_facts(resolver, at)->are_numbers
                      : may_be_truth(sheet, at)) {
            resolver_want(resolver, at, resolved(resolver, predicted)->use);
            has_any = true;
        }
    }
    return has_any;
}

/* An earlier value or another model's output follows the predictions as well as the truth does. */
static bool names_a_stand_in(const char *name) {
    static const char *const words[] = {"lag",   "prev",  "last", "prior", "old",
                                        "naive", "model", "base", "roll"};
    bool is_named = false;
    for (size_t index = 0; index < COUNT_OF(words); index++) {
        for (const char *at = name; *at != '\0'; at++) {
            is_named |= (at == name || strchr("_ .-", at[-1]) != NULL) &&
                        text_starts_folded(at, words[index]);
        }
    }
    return is_named;
}

Status find_evident_truth(const Sheet *sheet, const Column **actual) {
    static const double plain_distance = 0.5;
    const Column *predicted = sheet->models->predicted;
    Truth *truths = NULL;
    size_t count = 0;
    *actual = NULL;
    TRY(rank_truths(sheet, &truths, &count));
    if (count == 0 || sheet->model_count != 1 || predicted == NULL || sheet->row_count < MIN_ROWS ||
        truths->distance == 0 || truths->distance >= TRACKING_DISTANCE ||
        names_a_stand_in(truths->column->name)) {
        return ASSAY_OK;
    }
    /* Any feature may be of yes and no, and the predictions may well follow it. */
    const TextList *labels = &resolver_facts(sheet->resolver, truths->column)->labels;
    const bool is_flag = evident_positive_class(labels->items, labels->count) != MISSING_CODE;
    const bool is_alone = count == 1 || truths[1].distance >= TRACKING_DISTANCE;
    if (follows_pycaret(sheet, truths->column) ||
        (is_alone && !is_flag && truths->distance < plain_distance)) {
        *actual = truths->column;
    }
    return ASSAY_OK;
}
