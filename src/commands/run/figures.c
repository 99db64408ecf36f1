/* The figure of a run: each learner's first metric against the size of its models. */
#include "commands/run/report.h"

#include <math.h>

#include "commands/score/report.h"
#include "metric/title.h"
#include "report/points.h"

Status draw_sizes(Arena *arena, const RunResults *results, Report *report) {
    const size_t count = results->experiment->learner_count;
    const Scorecard *cards = results->cards.items;
    const char *metric = metric_title(arena, results->merit_name);
    const bool has_one = results->experiment->run_count == 1;
    const char *title =
        has_one ? phrase(arena, "The %s against model size, on %s", metric, cards->dataset)
                : phrase(arena, "The %s against model size, as means over the data sets", metric);
    Points groups[2]; /* the beaten and the unbeaten */
    double *sizes = NULL;
    TRY(points_open(arena, count, &groups[0]));
    TRY(points_open(arena, count, &groups[1]));
    NEW(arena, sizes, count);
    for (size_t i = 0; i < count; i++) {
        const LearnerMeans *means = &results->means[i];
        const Estimate mean = {.value = means->merit.score, .low = NAN, .high = NAN};
        const char *label = marked_name(arena, &cards[i]);
        sizes[i] = means->merit.size;
        points_add(&groups[means->is_pareto_optimal], sizes[i],
                   has_one ? cards[i].entries->estimate : mean, label);
    }
    Figure *figure = report_figure(
        report, "size", title,
        "A learner is beaten if another is no larger, does no worse, and is better on one count. "
        "That is judged on the points alone, without a test.",
        axis_for_values("mean size (parameters)", sizes, count),
        (Axis){.label = metric, .style = card_entry_style(cards->entries)});
    points_draw(&groups[1], figure, (Series){.name = "unbeaten", .prints_labels = true});
    points_draw(&groups[0], figure, (Series){.name = "beaten", .colour = 1, .prints_labels = true});
    return ASSAY_OK;
}
