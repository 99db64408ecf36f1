/* The figure of a fitted model. */
#include "commands/model/report.h"

#include "report/points.h"

enum { MAX_COLOURS = 6, MAX_NUMBERED_RULES = 30 };

/* A few are numbered as in the table; for many, the conditions show on hover. */
static Status add_rule(Arena *arena, const ModelResult *model, size_t index, Points *points) {
    const ModelSummary *summary = &model->summary;
    const Segment *segment = &summary->segments[index];
    const RuleMeasures *rule = &model->rules[index];
    const char *label = phrase(arena, "#%zu", index + 1);
    if (summary->segment_count > MAX_NUMBERED_RULES) {
        TRY(segment_conditions(arena, summary, segment, &label));
        label = phrase(arena, "#%zu: %s", index + 1, label);
    }
    if (rule->coverage > 0) {
        points_add_value(points, rule->coverage,
                         model_summary_has_classes(summary) ? rule->precision : segment->prediction,
                         label);
    }
    return ASSAY_OK;
}

Status draw_rules(Arena *arena, const ModelResult *model, Report *report) {
    const ModelSummary *summary = &model->summary;
    const Target *target = &summary->dataset->target;
    const size_t count = summary->segment_count;
    const bool has_classes = model_summary_has_classes(summary);
    const char *title = phrase(arena, "Each %s of %s on %s",
                               summary->description.branch_count > 0 ? "leaf" : "rule",
                               summary->name, summary->dataset->name);
    Points points;
    TRY(points_open(arena, count, &points));
    for (size_t i = 0; i < count; i++) {
        TRY(add_rule(arena, model, i, &points));
    }
    Axis across =
        axis_for_values("coverage: share of the training rows", points.places, points.count);
    across.style = STYLE_PERCENT;
    Figure *figure =
        report_figure(report, "rules", title,
                      "Measured on the training rows. Those at the left rest on few rows, and are "
                      "the least to be trusted.",
                      across,
                      (Axis){.label = has_classes ? "precision" : summary->dataset->target_name,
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
                TRY(add_rule(arena, model, i, &points));
            }
        }
        look.name = phrase(arena, "predicts %s", target->class_names[look.colour]);
        points_draw(&points, figure, look);
    }
    return ASSAY_OK;
}
