/* Choosing a curve's best and simplest settings, and putting its shape into words. */
#include "commands/curve/reading.h"

#include <math.h>

#include "base/cxx.h"
#include "base/moments.h"

enum { MAX_VALUES_NAMED = 4 };

/* Signed so that less is better. */
static double loss(const CurvePoint *point, double score) {
    return point->test->scale.lower_is_better ? score : -score;
}

static double test_loss(const CurvePoint *point) {
    return loss(point, point->test->estimate.value);
}

static double training_loss(const CurvePoint *point) {
    return loss(point, point->training->value);
}

static double standard_error(const Context *context, const CurveDesign *design,
                             const CurvePoint *point) {
    const Estimate test = point->test->estimate;
    return point->split_scores != NULL
               ? standard_error_over(point->split_scores, &design->splits->resampling)
               : (test.high - test.low) / 2 / normal_quantile((1 + context->level) / 2);
}

static Status choose(Context *context, const CurveDesign *design, const Curve *curve,
                     CurveReading *reading) {
    Spec *candidates = NULL;
    Merit *merits = NULL;
    NEW(context->arena, candidates, curve->count);
    NEW(context->arena, merits, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        candidates[i] = curve->sweep.points[i].learner;
        merits[i] =
            (Merit){.score = curve->points[i].test->estimate.value, .size = curve->points[i].size};
    }
    const SpecGrid grid = {.candidates = candidates,
                           .count = curve->count,
                           .keys = &curve->sweep.parameter,
                           .key_count = 1};
    const bool lower_is_better = curve->points->test->scale.lower_is_better;
    reading->best = tuning_select(&grid, merits, lower_is_better, 0);
    if (reading->best != SIZE_MAX) {
        reading->standard_error = standard_error(context, design, &curve->points[reading->best]);
        reading->simplest = tuning_select(&grid, merits, lower_is_better, reading->standard_error);
    }
    return ASSAY_OK;
}

/* The verdict on a setting whose test score is more than a standard error behind the best. */
static const char *verdict_on(const Curve *curve, size_t index, size_t best) {
    const CurvePoint *point = &curve->points[index];
    const CurvePoint *leader = &curve->points[best];
    const double simplicity = curve->sweep.parameter->simpler * (point->value - leader->value);
    if (training_loss(point) > training_loss(leader)) {
        return simplicity < 0 ? "worse" : "underfits";
    }
    return training_loss(point) < training_loss(leader) || simplicity < 0 ? "overfits" : "worse";
}

static Status name_settings(Arena *arena, const Curve *curve, const CurveReading *reading,
                            const char *verdict, const char *meaning, Buffer *words) {
    TextList values = {0};
    for (size_t i = 0; i < curve->count; i++) {
        if (reading->verdicts[i] != NULL && text_equal(reading->verdicts[i], verdict)) {
            TRY(text_list_add(arena, &values, curve->points[i].label));
        }
    }
    if (values.count > 0) {
        buffer_format(words, "%sAt %s=", words->length > 0 ? " " : "",
                      curve->sweep.parameter->name);
        buffer_add_names(words, values.items, values.count, MAX_VALUES_NAMED);
        buffer_add(words, meaning);
    }
    return ASSAY_OK;
}

static Status read_settings(Context *context, const Curve *curve, CurveReading *reading,
                            Buffer *words) {
    const size_t best = reading->best;
    const double limit = test_loss(&curve->points[best]) + fmax(reading->standard_error, 0);
    for (size_t i = 0; i < curve->count; i++) {
        reading->verdicts[i] =
            test_loss(&curve->points[i]) > limit ? verdict_on(curve, i, best) : NULL;
    }
    TRY(name_settings(context->arena, curve, reading, "overfits",
                      " it overfits: it follows the training rows closely, and does worse on new "
                      "ones.",
                      words));
    TRY(name_settings(context->arena, curve, reading, "underfits",
                      " it underfits: it does worse on training and test rows alike.", words));
    TRY(name_settings(context->arena, curve, reading, "worse", " it does worse.", words));
    const double value = curve->points[best].value;
    const Parameter *parameter = curve->sweep.parameter;
    const bool can_go_lower = value > parameter->minimum && (value > 1 || value != floor(value));
    if (words->length == 0) {
        buffer_add(words, "Every value is within one standard error of the best, so the choice "
                          "matters little.");
    } else if ((best == 0 && can_go_lower) ||
               (best + 1 == curve->count && value < parameter->maximum)) {
        buffer_format(words, " The best is the %s value tried, so try any %s ones too.",
                      best == 0 ? "smallest" : "largest", best == 0 ? "smaller" : "larger");
    }
    return ASSAY_OK;
}

/* Both points have the same test sets, so the splits are paired. */
static Status error_of_gain(Context *context, const CurveDesign *design, const CurvePoint *earlier,
                            const CurvePoint *last, double *error) {
    if (last->split_scores == NULL) {
        *error = standard_error(context, design, last);
        return ASSAY_OK;
    }
    double *gains = NULL;
    NEW(context->arena, gains, design->splits->resampling.split_count);
    for (size_t split = 0; split < design->splits->resampling.split_count; split++) {
        gains[split] = earlier->split_scores[split] - last->split_scores[split];
    }
    *error = standard_error_over(gains, &design->splits->resampling);
    return ASSAY_OK;
}

/* Holds the last point against the largest with about half its rows or fewer. */
static Status read_sizes(Context *context, const CurveDesign *design, const Curve *curve,
                         Buffer *words) {
    const double about_half = 0.6;
    const double clear_errors = 2;
    const CurvePoint *last = &curve->points[curve->count - 1];
    const CurvePoint *earlier = last - 1;
    while (earlier > curve->points && earlier->value > about_half * last->value) {
        earlier--;
    }
    double error = 0;
    TRY(error_of_gain(context, design, earlier, last, &error));
    const double gain = test_loss(earlier) - test_loss(last);
    const double gap = test_loss(last) - training_loss(last);
    const Style style = figure_style(last->test);
    if (isnan(gain)) {
        buffer_add(words, "The metric is undefined at these sizes, so the trend is unknown.");
        return ASSAY_OK;
    }
    buffer_format(words, "With %s rows it was %s, ",
                  number_count((size_t)round(earlier->value)).text,
                  show(earlier->test->estimate.value, style).text);
    if (gain > clear_errors * error) {
        buffer_add(words, "so it is still improving: more data would probably help.");
    } else if (gap > clear_errors * standard_error(context, design, last)) {
        buffer_format(words,
                      "so %s. It still overfits, with %s on its own training rows: much more data "
                      "or a simpler model may help.",
                      gain > 0 ? "the gain since is within the noise"
                               : "it has gained nothing since",
                      show(last->training->value, style).text);
    } else {
        buffer_format(words,
                      "and it does about as well on new rows as on its training rows (%s), so more "
                      "data is unlikely to help much. Better features or a more flexible model "
                      "may.",
                      show(last->training->value, style).text);
    }
    return ASSAY_OK;
}

Status curve_read(Context *context, const CurveDesign *design, const Curve *curve,
                  CurveReading *reading) {
    *reading = (CurveReading){.best = SIZE_MAX, .simplest = SIZE_MAX, .standard_error = NAN};
    NEW(context->arena, reading->verdicts, curve->count);
    Buffer words = {.arena = context->arena};
    if (curve->sweep.parameter == NULL) {
        TRY(read_sizes(context, design, curve, &words));
        return buffer_finish(&words, &reading->text);
    }
    TRY(choose(context, design, curve, reading));
    if (reading->best == SIZE_MAX) {
        buffer_add(&words, "The metric is undefined at every value; choose another with ⟦-m⟧.");
    } else {
        TRY(read_settings(context, curve, reading, &words));
    }
    return buffer_finish(&words, &reading->text);
}
