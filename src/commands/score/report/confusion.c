/* Telling the confusion matrix, and each class against the rest. */
#include "commands/score/report/parts.h"

#include <math.h>

#include "base/sort.h"

enum {
    MAX_SHOWN_CLASSES = 12, /* in a matrix; past it, the commonest mistakes stand in */
    MAX_SHOWN_MISTAKES = 10
};

/* Without weights it is a count. */
static void put_amount(const DetailsReport *details, Value *parent, const char *key,
                       double amount) {
    if (!details->found->is_weighted) {
        put_count(parent, key, (size_t)amount);
    } else {
        put_number(parent, key, amount);
    }
}

static void put_matrix_row(const DetailsReport *details, const Confusion *confusion, size_t actual,
                           Value *list) {
    for (size_t predicted = 0; predicted < confusion->class_count; predicted++) {
        put_amount(details, list, NULL,
                   confusion->cells[actual * confusion->class_count + predicted]);
    }
}

static void put_matrix(const DetailsReport *details, const Confusion *confusion) {
    Value *matrix = put_object(details->card->result, "confusion");
    Value *names = put_list(matrix, "classes");
    for (size_t label = 0; label < confusion->class_count; label++) {
        put_text(names, NULL, details->card->target->class_names[label]);
    }
    if (confusion->cells == NULL) {
        put_number_or_reason(matrix, "counts", NAN, "a matrix is given for up to 1,000 classes");
        return;
    }
    Value *counts = put_list(matrix, "counts");
    for (size_t label = 0; label < confusion->class_count; label++) {
        put_matrix_row(details, confusion, label, put_list(counts, NULL));
    }
}

static void put_class(const DetailsReport *details, size_t label, Value *row) {
    const ClassEstimates *rates = &details->found->classes[label];
    put_text(row, "class", details->card->target->class_names[label]);
    put_amount(details, row, "actual", details->found->confusion.actual[label]);
    put_amount(details, row, "predicted", details->found->confusion.predicted[label]);
    put_estimate(row, "recall", rates->of[RATE_RECALL]);
    put_estimate(row, "fpr", rates->of[RATE_FPR]);
    put_estimate(row, "specificity", rates->of[RATE_SPECIFICITY]);
    put_estimate(row, "precision", rates->of[RATE_PRECISION]);
    put_estimate(row, "f1", rates->of[RATE_F1]);
}

static const char *amount_noun(const DetailsReport *details) {
    return details->found->is_weighted ? "weight" : "rows";
}

static void show_matrix(const DetailsReport *details, const Confusion *confusion) {
    Value *rows = report_loose_list(details->report);
    for (size_t label = 0; label < confusion->class_count; label++) {
        Value *row = put_object(rows, NULL);
        put_class(details, label, row);
        put_matrix_row(details, confusion, label, put_list(row, "counts"));
    }
    View *view =
        report_table(details->report, "confusion", rows,
                     "Confusion matrix%s: %s by actual class (down) and predicted (across)",
                     details->whose, amount_noun(details));
    view_column(view, "actual", "class", STYLE_PLAIN);
    for (size_t label = 0; label < confusion->class_count; label++) {
        const char *path = phrase(details->arena, "counts.%zu", label);
        view_column(view, details->card->target->class_names[label], path, STYLE_PLAIN);
    }
    view_column(view, "TP rate", "recall", STYLE_PERCENT);
    view_column(view, "FP rate", "fpr", STYLE_PERCENT);
}

static void show_mistakes(const DetailsReport *details, const Confusion *confusion) {
    const size_t width = confusion->class_count;
    size_t top[MAX_SHOWN_MISTAKES + 1];
    size_t count = 0;
    for (size_t cell = 0; cell < width * width; cell++) {
        if (confusion->cells[cell] > 0 && cell / width != cell % width) {
            size_t place = count;
            for (; place > 0 && confusion->cells[top[place - 1]] < confusion->cells[cell];
                 place--) {
                top[place] = top[place - 1];
            }
            top[place] = cell;
            count += count < MAX_SHOWN_MISTAKES;
        }
    }
    if (count == 0) {
        return;
    }
    Value *rows = report_loose_list(details->report);
    for (size_t i = 0; i < count; i++) {
        Value *row = put_object(rows, NULL);
        put_text(row, "actual", details->card->target->class_names[top[i] / width]);
        put_text(row, "predicted", details->card->target->class_names[top[i] % width]);
        put_amount(details, row, "amount", confusion->cells[top[i]]);
    }
    View *view =
        report_table(details->report, "mistakes", rows, "The commonest mistakes%s", details->whose);
    view_keys(view, "actual", "predicted", NULL);
    view_column(view, amount_noun(details), "amount", STYLE_PLAIN);
}

/* Of many classes, text shows the weakest. */
static Status show_classes(const DetailsReport *details) {
    Arena *arena = details->arena;
    const size_t count = details->found->confusion.class_count;
    const bool has_many = count > MAX_SHOWN_CLASSES;
    double *keys = NULL;
    int32_t *order = NULL;
    NEW(arena, keys, count);
    NEW(arena, order, count);
    for (size_t label = 0; has_many && label < count; label++) {
        keys[label] = details->found->classes[label].of[RATE_F1].value;
    }
    TRY(sort_order(arena, keys, count, order));
    Value *rows = report_loose_list(details->report);
    for (size_t i = 0; i < count; i++) {
        put_class(details, (size_t)order[i], put_object(rows, NULL));
    }
    View *view = report_table(details->report, "classes", rows,
                              has_many ? "Each class against the rest%s, lowest f1 first"
                                       : "Each class against the rest%s",
                              details->whose);
    view_limit(view, MAX_SHOWN_CLASSES);
    view_column(view, "class", "class", STYLE_PLAIN);
    view_column(view, amount_noun(details), "actual", STYLE_PLAIN);
    view_column(view, "precision", "precision", STYLE_PERCENT);
    view_column(view, "recall", "recall", STYLE_PERCENT);
    view_column(view, "f1", "f1", STYLE_PERCENT);
    return ASSAY_OK;
}

Status tell_confusion(const DetailsReport *details) {
    const Confusion *confusion = &details->found->confusion;
    put_matrix(details, confusion);
    Value *classes = put_list(details->card->result, "classes");
    for (size_t label = 0; label < confusion->class_count; label++) {
        put_class(details, label, put_object(classes, NULL));
    }
    if (details->whose == NULL) {
        return ASSAY_OK;
    }
    if (confusion->class_count <= MAX_SHOWN_CLASSES) {
        show_matrix(details, confusion);
    } else if (confusion->cells != NULL) {
        show_mistakes(details, confusion);
    }
    return show_classes(details);
}
