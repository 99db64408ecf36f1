/* Turning a model's columns into its outputs: checked probabilities, scores and classes. */
#include "base/number.h"
#include "base/parallel.h"
#include "base/scan.h"
#include "data/array.h"
#include "roles/predictions/kinds.h"
#include <math.h>
#include <string.h>

enum { PIECE_ROWS = 1 << 19, CHECKED_ROWS = 256 };

static const double usual_threshold = 0.5;
static const double half_precision_slack = 0.01; /* what 16-bit arithmetic can lose of a sum */

/* Doubles from +0 to 1 order as their bits do, and a loop over bits is vectorised. */
static bool are_plainly_probable(const double values[CHECKED_ROWS]) {
    const uint64_t one = UINT64_C(0x3FF) << 52U;
    uint64_t signs = 0;
    for (size_t i = 0; i < CHECKED_ROWS; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        signs |= bits | (one - bits);
    }
    return signs >> 63U == 0;
}

/* The first row outside [0, 1], or `count`. */
static size_t first_improbable(const double *values, size_t count) {
    size_t row = 0;
    while (count - row >= CHECKED_ROWS && are_plainly_probable(values + row)) {
        row += CHECKED_ROWS;
    }
    while (row < count && values[row] >= 0 && values[row] <= 1) {
        row++;
    }
    return row;
}

static bool has_improbable(const void *values, size_t first, size_t end) {
    return first_improbable((const double *)values + first, end - first) < end - first;
}

static Status as_fractions(Arena *arena, const Column *column, size_t count,
                           const double **values) {
    *values = column->numbers;
    if (column->is_percent) {
        double *fractions = NULL;
        NEW_UNSET(arena, fractions, count);
        for (size_t row = 0; row < count; row++) {
            fractions[row] = column->numbers[row] / 100;
        }
        *values = fractions;
    }
    return ASSAY_OK;
}

static Status check_range(Context *context, const Sheet *sheet, const Column *column,
                          const double *values) {
    const size_t row = first_improbable(values, sheet->row_count);
    if (row == sheet->row_count) {
        return ASSAY_OK;
    }
    return BAD_INPUT(context,
                     "%s, column '%s': %s is not a probability from 0 to 1; correct it, or if the "
                     "column only ranks, call it 'score'",
                     sheet_place(context, sheet, row), column->name,
                     number_exact(values[row]).text);
}

/* Each value may be off by half of its last decimal place, of which two at least are assumed. */
static double rounding_slack(const double *values, size_t count) {
    enum { MAX_SCALE = 1000000 };
    int scale = 100;
    for (size_t at = 0; at < count; at++) {
        while (scale < MAX_SCALE &&
               fabs(values[at] * scale - round(values[at] * scale)) > 1.0 / MAX_SCALE) {
            scale *= 10;
        }
    }
    return fmax(half_precision_slack, (double)count / (2.0 * scale)) + 1.0 / MAX_SCALE;
}

static Status check_sums(Context *context, const Sheet *sheet, const ModelColumns *columns,
                         const double *probabilities) {
    const size_t width = columns->probability_count;
    for (size_t row = 0; row < sheet->row_count; row++) {
        const double *values = probabilities + row * width;
        double sum = 0;
        for (size_t label = 0; label < width; label++) {
            sum += values[label];
        }
        if (fabs(sum - 1) > half_precision_slack && fabs(sum - 1) > rounding_slack(values, width)) {
            return BAD_INPUT(context,
                             "%s: the classes' probabilities add up to %s, not 1; correct them, or "
                             "if each column is a model, list them with ⟦--score⟧",
                             sheet_place(context, sheet, row), number_rounded(sum, 4).text);
        }
    }
    return ASSAY_OK;
}

typedef struct Gathering {
    const ModelColumns *columns;
    size_t row_count;
    size_t piece_rows;
    double *matrix;
} Gathering;

/* A few rows of every column at a time, so that the rows being written stay in the cache. */
static Status gather_piece(Context *context, void *shared, size_t piece) {
    enum { STEP = 64 };
    const Gathering *job = shared;
    const size_t width = job->columns->probability_count;
    const size_t first = piece * job->piece_rows;
    const size_t end =
        job->row_count - first < job->piece_rows ? job->row_count : first + job->piece_rows;
    for (size_t row = first; row < end; row += STEP) {
        const size_t count = end - row < STEP ? end - row : STEP;
        for (size_t label = 0; label < width; label++) {
            const Column *own = job->columns->probabilities[label].column;
            const Column *column =
                own != NULL ? own : job->columns->probabilities[1 - label].column;
            const Array array =
                column->type == COLUMN_ARRAY ? *column->array : array_of_doubles(column->numbers);
            double values[STEP];
            array_numbers(&array, row, count, values);
            for (size_t i = 0; column->is_percent && i < count; i++) {
                values[i] /= 100;
            }
            for (size_t i = 0; i < count; i++) {
                job->matrix[(row + i) * width + label] = own != NULL ? values[i] : 1 - values[i];
            }
        }
    }
    return progress_poll(context);
}

/* Finds the first fault of probabilities that are not plainly sound, if they have one. */
static Status check_probabilities(Context *context, const Sheet *sheet, const ModelColumns *columns,
                                  const double *matrix) {
    for (size_t label = 0; label < columns->probability_count; label++) {
        const Column *column = columns->probabilities[label].column;
        const double *values = NULL;
        if (column != NULL && column->type == COLUMN_NUMERIC) {
            TRY(as_fractions(context->arena, column, sheet->row_count, &values));
            TRY(check_range(context, sheet, column, values));
            TRY(progress_poll(context));
        }
    }
    return check_sums(context, sheet, columns, matrix);
}

/* The summary of a caller's matrix, if these columns are all of it, in its order; else NULL. */
static const ColumnSummary *whole_matrix(const ModelColumns *columns, size_t row_count) {
    const Column *first = columns->probabilities->column;
    for (size_t label = 0; label < columns->probability_count; label++) {
        const Column *column = columns->probabilities[label].column;
        if (column == NULL || column->type != COLUMN_ARRAY || column != first + label) {
            return NULL;
        }
    }
    const ColumnSummary *summary = summary_for(first->summary, first->array->cells, row_count);
    return summary != NULL && summary->level_count == columns->probability_count ? summary : NULL;
}

typedef struct Widening {
    Array floats;
    size_t count;
    double *doubles;
} Widening;

static Status widen_piece(Context *context, void *shared, size_t piece) {
    const Widening *job = shared;
    const size_t first = piece * PIECE_ROWS;
    array_numbers(&job->floats, first,
                  job->count - first < PIECE_ROWS ? job->count - first : PIECE_ROWS,
                  job->doubles + first);
    return progress_poll(context);
}

static Status borrow_matrix(Context *context, const Array *matrix, size_t cell_count,
                            bool keeps_floats, ModelOutputs *outputs) {
    if (matrix->type == ASSAY_FLOAT64) {
        outputs->probabilities = (const void *)matrix->cells;
        return ASSAY_OK;
    }
    if (keeps_floats) {
        outputs->float_probabilities = (const void *)matrix->cells;
        return ASSAY_OK;
    }
    Widening job = {{matrix->cells, ASSAY_FLOAT32, sizeof(float)}, cell_count, NULL};
    NEW_UNSET(context->arena, job.doubles, cell_count);
    outputs->probabilities = job.doubles;
    return parallel_for(context, (cell_count + PIECE_ROWS - 1) / PIECE_ROWS, widen_piece, &job);
}

/* `*likeliest` gets each row's most probable class if that was found on the way, else NULL. */
static Status take_probabilities(Context *context, const Sheet *sheet, const ModelColumns *columns,
                                 bool keeps_floats, ModelOutputs *outputs,
                                 const int32_t **likeliest) {
    const size_t count = sheet->row_count;
    const size_t width = columns->probability_count;
    const ColumnSummary *summary = whole_matrix(columns, count);
    if (summary != NULL) {
        *likeliest = summary->likeliest;
        return borrow_matrix(context, columns->probabilities->column->array, count * width,
                             keeps_floats, outputs);
    }
    Gathering job = {columns, count, CHECKED_ROWS + PIECE_ROWS / width, NULL};
    NEW_UNSET(context->arena, job.matrix, count * width);
    TRY(parallel_for(context, (count + job.piece_rows - 1) / job.piece_rows, gather_piece, &job));
    outputs->probabilities = job.matrix;
    Array matrix = array_of_doubles(job.matrix);
    matrix.stride *= (ptrdiff_t)width;
    TRY(array_likeliest(context, &matrix, count, width, likeliest));
    return *likeliest != NULL && columns->probabilities[0].column != NULL &&
                   columns->probabilities[width - 1].column != NULL
               ? ASSAY_OK
               : check_probabilities(context, sheet, columns, job.matrix);
}

static Status take_positive_scores(Arena *arena, size_t count, const Target *target,
                                   ModelOutputs *outputs) {
    double *scores = NULL;
    NEW_UNSET(arena, scores, count);
    for (size_t row = 0; row < count; row++) {
        scores[row] = outputs->probabilities[row * 2 + (size_t)target->positive];
    }
    outputs->scores = scores;
    outputs->scores_are_probabilities = true;
    return ASSAY_OK;
}

static void note_disagreement(Context *context, const Sheet *sheet, const ModelColumns *columns,
                              const Target *target, const ModelOutputs *outputs) {
    double least_positive = INFINITY;
    double greatest_negative = -INFINITY;
    for (size_t row = 0; row < sheet->row_count; row++) {
        const double score = outputs->scores[row];
        if (outputs->classes[row] == target->positive) {
            least_positive = score < least_positive ? score : least_positive;
        } else {
            greatest_negative = score > greatest_negative ? score : greatest_negative;
        }
    }
    if (greatest_negative > least_positive) {
        add_note(context, NOTE_SCORE_DISAGREES,
                 "%s: no threshold on '%s' gives the classes in '%s'. Check that both are one "
                 "model's, and that a high score stands for '%s'.",
                 sheet->table->source, columns->score->name, columns->predicted->name,
                 target->class_names[target->positive]);
    }
}

/* From the probability of the predicted class to that of the positive one. */
static Status convert_confidence(Context *context, const Sheet *sheet, const ModelColumns *columns,
                                 const Target *target, ModelOutputs *outputs) {
    const char *positive = target->class_names[target->positive];
    double *scores = NULL;
    NEW_UNSET(context->arena, scores, sheet->row_count);
    for (size_t row = 0; row < sheet->row_count; row++) {
        const bool is_positive = outputs->classes[row] == target->positive;
        scores[row] = is_positive ? outputs->scores[row] : 1 - outputs->scores[row];
    }
    outputs->scores = scores;
    add_note(context, NOTE_CONFIDENCE,
             "%s, column '%s' is never below 0.5, so it was read as the probability of the "
             "predicted class. If it is that of '%s', name it alone with ⟦--score⟧.",
             sheet->table->source, columns->score->name, positive);
    return ASSAY_OK;
}

static Status take_scores(Context *context, const Sheet *sheet, const ModelColumns *columns,
                          const PredictionOptions *options, ModelOutputs *outputs) {
    TRY(as_fractions(context->arena, columns->score, sheet->row_count, &outputs->scores));
    outputs->scores_are_probabilities =
        (!columns->score_is_logit || options->probability) &&
        !scan_finds_row(context, sheet->row_count, has_improbable, outputs->scores);
    if (!outputs->scores_are_probabilities &&
        ((columns->score_is_probability && !columns->score_is_logit) || options->probability)) {
        return check_range(context, sheet, columns->score, outputs->scores);
    }
    return ASSAY_OK;
}

typedef struct Thresholding {
    const double *scores;
    size_t count;
    double threshold;
    int32_t positive;
    int32_t *classes;
} Thresholding;

static Status threshold_piece(Context *context, void *shared, size_t piece) {
    const Thresholding job = *(const Thresholding *)shared;
    const size_t first = piece * PIECE_ROWS;
    const size_t end = job.count - first < PIECE_ROWS ? job.count : first + PIECE_ROWS;
    for (size_t row = first; row < end; row++) {
        job.classes[row] = job.scores[row] >= job.threshold ? job.positive : 1 - job.positive;
    }
    return progress_poll(context);
}

static Status classes_by_threshold(Context *context, size_t count, int32_t positive,
                                   ModelOutputs *outputs) {
    Thresholding job = {outputs->scores, count, outputs->threshold, positive, NULL};
    NEW_UNSET(context->arena, job.classes, count);
    outputs->classes = job.classes;
    return parallel_for(context, (count + PIECE_ROWS - 1) / PIECE_ROWS, threshold_piece, &job);
}

/* The probability from which predicting the positive class has the lower expected cost. Each error
 * counts by what it costs beyond the right answer. */
static double implied_threshold(const Target *target) {
    if (target->costs == NULL) {
        return usual_threshold;
    }
    const size_t yes = (size_t)target->positive;
    const size_t no = 1 - yes;
    const double false_alarm = target->costs[2 * no + yes] / 4 - target->costs[2 * no + no] / 4;
    const double miss = target->costs[2 * yes + no] / 4 - target->costs[2 * yes + yes] / 4;
    return false_alarm + miss > 0 ? false_alarm / (false_alarm + miss) : usual_threshold;
}

/* A tie goes to the first class. */
static int32_t cheapest_class(const Target *target, const double *probabilities) {
    const size_t width = target->class_count;
    size_t cheapest = 0;
    double least = INFINITY;
    for (size_t said = 0; said < width; said++) {
        double cost = 0;
        for (size_t label = 0; label < width; label++) {
            cost += probabilities[label] * target->costs[label * width + said];
        }
        cheapest = cost < least ? said : cheapest;
        least = fmin(least, cost);
    }
    return (int32_t)cheapest;
}

/* Bayes' rule: the class of least expected cost, or without costs the likeliest. */
static Status decide_classes(Context *context, size_t count, const Target *target,
                             ModelOutputs *outputs) {
    int32_t *classes = NULL;
    NEW(context->arena, classes, count);
    for (size_t row = 0; row < count; row++) {
        const double *values = outputs->probabilities + row * target->class_count;
        classes[row] = target->costs != NULL ? cheapest_class(target, values)
                                             : most_probable_class(values, target->class_count);
        TRY(row % CHECKED_ROWS == 0 ? progress_poll(context) : ASSAY_OK);
    }
    outputs->classes = classes;
    return ASSAY_OK;
}

Status make_outputs(Context *context, const Sheet *sheet, const ModelColumns *columns,
                    const Target *target, const PredictionOptions *options, ModelOutputs *outputs) {
    *outputs = (ModelOutputs){.name = columns->name};
    switch (target->kind) {
    case TARGET_NUMBERS:
        outputs->values = columns->has_only_quantiles ? NULL : columns->predicted->numbers;
        outputs->summary = columns->has_only_quantiles ? NULL : columns->predicted->summary;
        return target->levels != NULL && columns->quantile_count > 0
                   ? make_quantiles(context, sheet, columns, outputs)
                   : ASSAY_OK;
    case TARGET_TIMES:
        outputs->values = columns->score->numbers;
        return ASSAY_OK;
    case TARGET_LABELS:
    case TARGET_RANKINGS:
        outputs->classes = columns->predicted->codes;
        outputs->rankings = columns->rankings;
        return ASSAY_OK;
    case TARGET_CLASSES:
        break;
    }
    outputs->classes = columns->predicted != NULL ? columns->predicted->codes : NULL;
    const int32_t *likeliest = NULL;
    if (columns->probability_count > 0) {
        const bool is_pair = columns->probability_count == 2;
        const bool keeps_floats = options->keeps_floats && !is_pair && target->costs == NULL;
        TRY(take_probabilities(context, sheet, columns, keeps_floats, outputs, &likeliest));
        TRY(is_pair ? take_positive_scores(context->arena, sheet->row_count, target, outputs)
                    : ASSAY_OK);
    } else if (columns->score != NULL) {
        TRY(take_scores(context, sheet, columns, options, outputs));
        if (columns->score_is_confidence && outputs->classes != NULL) {
            TRY(convert_confidence(context, sheet, columns, target, outputs));
        } else if (columns->predicted != NULL && target->class_count == 2) {
            note_disagreement(context, sheet, columns, target, outputs);
        }
    }
    const bool has_threshold = !isnan(options->threshold);
    if (outputs->scores != NULL && target->class_count == 2 &&
        (has_threshold || (outputs->classes == NULL && outputs->scores_are_probabilities))) {
        outputs->classes = NULL;
        outputs->threshold = has_threshold ? options->threshold : implied_threshold(target);
        outputs->decision_is_assumed = !has_threshold;
        outputs->has_threshold = options->defers_classes;
        return options->defers_classes
                   ? ASSAY_OK
                   : classes_by_threshold(context, sheet->row_count, target->positive, outputs);
    }
    if (outputs->classes == NULL && has_class_probabilities(outputs)) {
        outputs->classes = likeliest;
        outputs->decision_is_assumed = true;
        return likeliest != NULL && target->costs == NULL
                   ? ASSAY_OK
                   : decide_classes(context, sheet->row_count, target, outputs);
    }
    return ASSAY_OK;
}
