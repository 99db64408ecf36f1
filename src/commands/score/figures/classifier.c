/* Reliability diagrams and confusion matrices. They are read from the results, so that they cannot
 * differ from them. */
#include "commands/score/figures.h"

#include <math.h>

#include "base/sort.h"
#include "metric/calibration.h"
#include "report/points.h"

enum { MAX_DRAWN_CLASSES = 30, CLASSES_IN_EXCERPT = 20 };

static Status draw_reliability(Context *context, const Value *calibration, Owner owner,
                               Report *report) {
    Arena *arena = context->arena;
    const char *event = assay_value_text(assay_value_find(calibration, "class"));
    const Value *bins = assay_value_find(calibration, "bins");
    const char *name = name_for_owner(arena, "reliability", owner);
    const char *title = arena_format(arena, "Reliability of %s", owner.whose);
    const char *claim = event == NULL ? "probability of the likeliest class"
                                      : arena_format(arena, "probability given to '%s'", event);
    const char *caption = arena_format(
        arena,
        "Rows are put in %d bins by probability; lines are %s%% confidence intervals. Below the "
        "diagonal, the probabilities are too high.",
        CALIBRATION_BINS, number_rounded(100 * context->level, 6).text);
    TRY(allocated(name));
    TRY(allocated(title));
    TRY(allocated(claim));
    TRY(allocated(caption));
    Axis across = {.label = claim, .style = STYLE_PERCENT, .maximum = 1};
    Axis up = across;
    up.label = event == NULL ? "how often it was right" : "how often that was the class";
    Figure *figure = report_figure(report, name, title, caption, across, up);
    figure_add(figure, &(Series){.mark = MARK_LINE, .emphasis = EMPHASIS_REFERENCE, .count = 2});
    Points points;
    TRY(points_open(arena, CALIBRATION_BINS, &points));
    for (size_t i = 0; i < assay_value_count(bins); i++) {
        const Value *bin = assay_value_at(bins, i);
        const size_t rows = (size_t)assay_value_number(assay_value_find(bin, "n"));
        const char *label = arena_format(arena, "%s row%s", number_count(rows).text, plural(rows));
        TRY(allocated(label));
        points_add(&points, assay_value_number(assay_value_find(bin, "probability")),
                   assay_value_estimate(assay_value_find(bin, "observed")), label);
    }
    points_draw(&points, figure, (Series){.mark = MARK_POINTS});
    return ASSAY_OK;
}

static double count_at(const Value *counts, size_t actual, size_t predicted) {
    return assay_value_number(assay_value_at(assay_value_at(counts, actual), predicted));
}

/* A confusion matrix as it is drawn. */
typedef struct Matrix {
    size_t width;
    bool is_excerpt; /* the last row and column hold all the other classes */
    const char *names[MAX_DRAWN_CLASSES];
    double cells[MAX_DRAWN_CLASSES][MAX_DRAWN_CLASSES];
} Matrix;

/* Classes by the largest mistake that they are part of, which keeps a confused pair together. */
static Status order_by_mistakes(Arena *arena, const Value *counts, int32_t *order) {
    const size_t count = assay_value_count(counts);
    double *keys = NULL;
    NEW(arena, keys, count);
    for (size_t actual = 0; actual < count; actual++) {
        for (size_t predicted = 0; predicted < count; predicted++) {
            const double key = actual == predicted ? 0 : -count_at(counts, actual, predicted);
            keys[actual] = fmin(keys[actual], key);
            keys[predicted] = fmin(keys[predicted], key);
        }
    }
    return sort_order(arena, keys, count, order);
}

static Status fill_matrix(Arena *arena, const Target *target, const Value *counts, Matrix *matrix) {
    const size_t count = target->class_count;
    int32_t *order = NULL;
    size_t *places = NULL;
    NEW(arena, order, count);
    NEW(arena, places, count);
    matrix->is_excerpt = count > MAX_DRAWN_CLASSES;
    matrix->width = matrix->is_excerpt ? CLASSES_IN_EXCERPT + 1 : count;
    if (matrix->is_excerpt) {
        TRY(order_by_mistakes(arena, counts, order));
    }
    for (size_t i = 0; i < count; i++) {
        const size_t label = matrix->is_excerpt ? (size_t)order[i] : i;
        const bool is_other = matrix->is_excerpt && i >= CLASSES_IN_EXCERPT;
        places[label] = is_other ? CLASSES_IN_EXCERPT : i;
        matrix->names[places[label]] = is_other ? "(others)" : target->class_names[label];
    }
    for (size_t actual = 0; actual < count; actual++) {
        for (size_t predicted = 0; predicted < count; predicted++) {
            matrix->cells[places[actual]][places[predicted]] += count_at(counts, actual, predicted);
        }
    }
    if (matrix->is_excerpt) { /* it would mix right answers with wrong ones */
        matrix->cells[CLASSES_IN_EXCERPT][CLASSES_IN_EXCERPT] = 0;
    }
    return ASSAY_OK;
}

static Status draw_cells(Arena *arena, const Matrix *matrix, Figure *figure) {
    Points points;
    double *shades = NULL;
    TRY(points_open(arena, matrix->width * matrix->width, &points));
    NEW(arena, shades, matrix->width * matrix->width);
    for (size_t actual = 0; actual < matrix->width; actual++) {
        const bool is_others = matrix->is_excerpt && actual == CLASSES_IN_EXCERPT;
        double total = 0;
        for (size_t predicted = 0; predicted < matrix->width; predicted++) {
            total += matrix->cells[actual][predicted];
        }
        for (size_t predicted = 0; predicted < matrix->width; predicted++) {
            const double amount = matrix->cells[actual][predicted];
            if (amount > 0) {
                const bool is_count = amount == floor(amount) && amount < (double)INT32_MAX;
                const char *label = arena_copy(arena, is_count ? number_count((size_t)amount).text
                                                               : show(amount, STYLE_PLAIN).text);
                TRY(allocated(label));
                shades[points.count] = is_others ? 0 : amount / total;
                points_add_value(&points, (double)predicted, (double)actual, label);
            }
        }
    }
    points_draw(&points, figure,
                (Series){.mark = MARK_CELLS, .shades = shades, .prints_labels = true});
    return ASSAY_OK;
}

static Status draw_confusion(Arena *arena, const Target *target, const Value *counts, Owner owner,
                             Report *report) {
    const char *name = name_for_owner(arena, "confusion", owner);
    Matrix *matrix = NULL;
    NEW(arena, matrix, 1);
    TRY(fill_matrix(arena, target, counts, matrix));
    const char *title =
        matrix->is_excerpt
            ? arena_format(arena, "Confusion matrix of %s: the %d most confused of %s classes",
                           owner.whose, CLASSES_IN_EXCERPT, number_count(target->class_count).text)
            : arena_format(arena, "Confusion matrix of %s", owner.whose);
    TRY(allocated(name));
    TRY(allocated(title));
    Axis across = {.label = "predicted class", .names = matrix->names, .name_count = matrix->width};
    Axis down = across;
    down.label = "actual class";
    return draw_cells(
        arena, matrix,
        report_figure(report, name, title,
                      "The diagonal is right. A cell is darker the more of its actual "
                      "class it holds.",
                      across, down));
}

Status draw_classifiers(Context *context, const Scorecards *cards, Report *report) {
    for (const Scorecard *card = cards->items; card < cards->items + cards->count; card++) {
        const Value *calibration = assay_value_find(card->result, "calibration");
        const Value *counts = assay_value_find(card->result, "confusion.counts");
        const char *whose = model_on_dataset(context->arena, card->model, card->dataset);
        TRY(allocated(whose));
        const Owner owner = {whose, cards->count == 1};
        if (calibration != NULL) {
            TRY(draw_reliability(context, calibration, owner, report));
        }
        if (assay_value_type(counts) == ASSAY_LIST) {
            TRY(draw_confusion(context->arena, card->target, counts, owner, report));
        }
    }
    return ASSAY_OK;
}
