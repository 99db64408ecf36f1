/* The report of some curves. */
#include <math.h>
#include <string.h>

#include "commands/curve/reading.h"
#include "report/figure.h"

static const char *axis_name(const Curve *curve) {
    return curve->sweep.parameter == NULL ? "rows" : curve->sweep.parameter->name;
}

static void put_place(Value *entry, const CurvePoint *point) {
    if (isnan(point->value)) {
        put_text(entry, "setting", point->label);
    } else {
        put_number(entry, "setting", point->value);
    }
}

static void put_scores(Value *entry, const CurvePoint *point, size_t metric) {
    put_estimate(entry, "training", point->training[metric]);
    put_estimate(entry, "test", point->test[metric].estimate);
}

static void put_series(const CurveDesign *design, const Curve *curve, const CurveReading *reading,
                       Value *series) {
    for (size_t metric = 0; metric < design->metrics.count; metric++) {
        for (size_t i = 0; i < curve->count; i++) {
            Value *entry = put_object(series, NULL);
            put_text(entry, "model", curve->learner->text);
            put_text(entry, "metric", design->metrics.items[metric]->entry.name);
            put_place(entry, &curve->points[i]);
            put_scores(entry, &curve->points[i], metric);
            put_boolean(entry, "best", i == reading->best);
            put_boolean(entry, "one_standard_error", i == reading->simplest);
            put_text(entry, "verdict", reading->verdicts[i]);
        }
    }
}

static void put_choice(Value *result, const char *key, const Curve *curve, size_t index) {
    if (index != SIZE_MAX) {
        Value *entry = put_object(result, key);
        put_place(entry, &curve->points[index]);
        put_scores(entry, &curve->points[index], 0);
    }
}

static void put_result(const CurveDesign *design, const Curve *curve, const CurveReading *reading,
                       Value *result) {
    put_text(result, "dataset", design->dataset->name);
    put_text(result, "model", curve->learner->text);
    put_text(result, "metric", design->metrics.items[0]->entry.name);
    put_choice(result, "best", curve, reading->best);
    put_choice(result, "one_standard_error", curve, reading->simplest);
    if (reading->best != SIZE_MAX) {
        put_number(result, "standard_error", reading->standard_error);
    }
}

static const char *remark_on(const CurveReading *reading, size_t index) {
    if (index == reading->best) {
        return "best";
    }
    if (index == reading->simplest) {
        return "simplest near the best";
    }
    return reading->verdicts[index] == NULL ? "" : reading->verdicts[index];
}

static void tabulate(const Curve *curve, const CurveReading *reading, size_t metric,
                     Report *report) {
    Value *rows = report_loose_list(report);
    for (size_t i = 0; i < curve->count; i++) {
        const CurvePoint *point = &curve->points[i];
        Value *row = put_object(rows, NULL);
        if (point->label == NULL) {
            put_count(row, "value", (size_t)round(point->value));
        } else {
            put_text(row, "value", point->label);
        }
        put_scores(row, point, metric);
        put_text(row, "remark", remark_on(reading, i));
    }
    const CardEntry *figure = &curve->points->test[metric];
    View *view = report_table(report, "curve", rows, "%s of %s against %s", figure_name(figure),
                              curve->learner->text, axis_name(curve));
    view_for(view, AUDIENCE_PEOPLE);
    view_column(view, axis_name(curve), "value", STYLE_PLAIN);
    view_column(view, "training", "training", figure_style(figure));
    view_column(view, "test", "test", figure_style(figure));
    if (metric == 0 && reading->best != SIZE_MAX) {
        view_column(view, "reading", "remark", STYLE_PLAIN);
    }
}

static void tabulate_for_programs(const Value *series, Report *report) {
    static const char *const columns[][2] = {{"model", "model"},
                                             {"metric", "metric"},
                                             {"setting", "setting"},
                                             {"training", "training.value"},
                                             {"training_low", "training.low"},
                                             {"training_high", "training.high"},
                                             {"test", "test.value"},
                                             {"test_low", "test.low"},
                                             {"test_high", "test.high"},
                                             {"best", "best"},
                                             {"one_standard_error", "one_standard_error"}};
    View *view = report_table(report, "series", series, "Every point");
    view_for(view, AUDIENCE_PROGRAMS);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        view_column(view, columns[i][0], columns[i][1], STYLE_PLAIN);
    }
}

static Status answer(Context *context, const CurveDesign *design, const Curve *curve,
                     const CurveReading *reading, Report *report) {
    const bool has_best = reading->best != SIZE_MAX;
    const CurvePoint *point = &curve->points[has_best ? reading->best : curve->count - 1];
    const Style style = figure_style(point->test);
    const Estimate test = point->test->estimate;
    Buffer words = {.arena = context->arena};
    buffer_format(&words, "On %s, %s ", design->dataset->name, curve->learner->text);
    if (isnan(test.value)) {
        buffer_format(&words, "has no test %s.", figure_name(point->test));
    } else {
        if (has_best) {
            buffer_format(&words, "does best at %s=%s, where it ", axis_name(curve), point->label);
        } else {
            buffer_format(&words, "trained on %s rows ",
                          number_count((size_t)round(point->value)).text);
        }
        buffer_format(&words, "has a test %s of %s", figure_name(point->test),
                      show(test.value, style).text);
        if (!isnan(test.low)) {
            buffer_format(&words, " (%s)", show_interval(test, style).text);
        }
        buffer_add(&words, ".");
    }
    if (reading->simplest != reading->best) {
        point = &curve->points[reading->simplest];
        buffer_format(&words, " The simplest setting within one standard error is %s=%s, with %s.",
                      axis_name(curve), point->label,
                      show(point->test->estimate.value, style).text);
    }
    const char *text = NULL;
    TRY(buffer_finish(&words, &text));
    report_answer(report, "%s %s", text, reading->text);
    return ASSAY_OK;
}

static Status note_optimism(Context *context, const Curve *curve) {
    Buffer list = {.arena = context->arena};
    for (size_t i = 0; i < curve->count; i++) {
        buffer_format(&list, "%c%s", i == 0 ? '[' : ',', curve->points[i].label);
    }
    buffer_add(&list, "]");
    const char *values = NULL;
    TRY(buffer_finish(&list, &values));
    const Spec *learner = &curve->sweep.points->learner; /* whose text ends with the value */
    const int stem = (int)(strlen(learner->text) - strlen(curve->points->label));
    const char *cure =
        learner_is_callback(learner)
            ? "let the learner tune it on its training rows"
            : arena_format(context->arena, "let ⟦`assay run`⟧ tune it: ⟦-l '%.*s%s'⟧", stem,
                           learner->text, values);
    TRY(allocated(cure));
    add_note(context, NOTE_OPTIMISTIC,
             "The best %s was picked by its test score, so that score is too good by some luck. "
             "For an honest one, %s",
             axis_name(curve), cure);
    return ASSAY_OK;
}

static void name_methods(const Context *context, const CurveDesign *design, const Curve *curve,
                         Report *report) {
    const Combination combination = design->splits->combination;
    report_method(report, "Every point is measured on the same splits, by %s.",
                  design->splits->description);
    if (curve->points->test->estimate.method != NULL) {
        report_method(report, "Bands are %s%% confidence intervals, each for its own point.",
                      number_rounded(100 * context->level, 6).text);
    }
    if (curve->sweep.parameter == NULL) {
        report_method(report, "Each smaller training set lies within the larger ones.%s",
                      combination == COMBINE_632 || combination == COMBINE_632_PLUS
                          ? " Test scores are out of the bag, without the .632 correction."
                          : "");
    }
}

Status report_curves(Context *context, const CurveDesign *design, const Curve *curves, size_t count,
                     Report *report) {
    Value *root = report_root(report);
    put_text(root, "over", axis_name(curves));
    Value *results = put_list(root, "results");
    Value *series = put_list(root, "series");
    tabulate_for_programs(series, report);
    for (const Curve *curve = curves; curve < curves + count; curve++) {
        CurveReading reading;
        TRY(curve_read(context, design, curve, &reading));
        put_result(design, curve, &reading, put_object(results, NULL));
        put_series(design, curve, &reading, series);
        TRY(answer(context, design, curve, &reading, report));
        for (size_t metric = 0; metric < design->metrics.count; metric++) {
            if (report_wants_figures(report)) {
                TRY(draw_curve(context, design, curve, &reading, metric, report));
            }
            tabulate(curve, &reading, metric, report);
        }
        if (reading.best != SIZE_MAX) {
            TRY(note_optimism(context, curve));
        }
    }
    name_methods(context, design, curves, report);
    return ASSAY_OK;
}
