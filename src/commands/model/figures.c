/* The figure of a fitted model. */
#include "commands/model/report.h"

#include "report/points.h"

enum { MAX_COLOURS = 6, MAX_NUMBERED_RULES = 30 };

static double number_at(const Value *rule, const char *key) {
    return assay_value_number(assay_value_find(rule, key));
}

/* A few are numbered as in the table; for many, the conditions show on hover. */
static Status add_rule(Arena *arena, const Value *rules, size_t index, const char *height,
                       Points *points) {
    const Value *rule = assay_value_at(rules, index);
    const char *label = assay_value_count(rules) <= MAX_NUMBERED_RULES
                            ? arena_format(arena, "#%zu", index + 1)
                            : arena_format(arena, "#%zu: %s", index + 1,
                                           assay_value_text(assay_value_find(rule, "conditions")));
    if (number_at(rule, "coverage") > 0) {
        points_add_value(points, number_at(rule, "coverage"), number_at(rule, height), label);
    }
    return allocated(label);
}

Status draw_rules(Arena *arena, const ModelSummary *summary, const Value *rules, Report *report) {
    const Target *target = &summary->dataset->target;
    const size_t count = assay_value_count(rules);
    const bool has_classes = model_summary_has_classes(summary);
    const char *height = has_classes ? "precision" : "prediction";
    const char *title = arena_format(arena, "Each %s of %s on %s",
                                     summary->description.branch_count > 0 ? "leaf" : "rule",
                                     summary->name, summary->dataset->name);
    TRY(allocated(title));
    Points points;
    TRY(points_open(arena, count, &points));
    for (size_t i = 0; i < count; i++) {
        TRY(add_rule(arena, rules, i, height, &points));
    }
    Axis across =
        axis_for_values("coverage: share of the training rows", points.places, points.count);
    across.style = STYLE_PERCENT;
    Figure *figure =
        report_figure(report, "rules", title,
                      "Measured on the training rows. Those at the left rest on few rows, and are "
                      "the least to be trusted.",
                      across,
                      (Axis){.label = has_classes ? height : summary->dataset->target_name,
                             .style = has_classes ? STYLE_PERCENT : STYLE_PLAIN});
    Series look = {.prints_labels = count <= MAX_NUMBERED_RULES};
    if (!has_classes || target->class_count > MAX_COLOURS) {
        points_draw(&points, figure, look);
        return ASSAY_OK;
    }
    points.count = 0;
    for (look.colour = 0; look.colour < target->class_count; look.colour++) {
        for (size_t i = 0; i < count; i++) {
            if ((size_t)summary->segments[i].prediction == look.colour) {
                TRY(add_rule(arena, rules, i, height, &points));
            }
        }
        TRY(allocated(look.name =
                          arena_format(arena, "predicts %s", target->class_names[look.colour])));
        points_draw(&points, figure, look);
    }
    return ASSAY_OK;
}
