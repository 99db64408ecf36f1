/* The report of how large each learner's models were, beside how well they did. */
#include "commands/run/report.h"

#include <math.h>

#include "commands/score/figures.h"
#include "report/points.h"

/* What does not apply to a kind of model is left out. */
static void put_complexity(const LearnerResult *result) {
    const Complexity size = result->complexity;
    const char *const keys[] = {"nodes", "leaves", "depth", "rules", "literals", "parameters"};
    const double counts[] = {size.nodes, size.leaves,   size.depth,
                             size.rules, size.literals, size.parameters};
    Value *object = put_object(result->card->result, "complexity");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!isnan(counts[i])) {
            put_number(object, keys[i], counts[i]);
        }
    }
    put_boolean(result->card->result, "pareto_optimal", result->is_pareto_optimal);
}

static Status add_row(Arena *arena, const RunResults *results, size_t learner, Value *rows) {
    const size_t run_count = results->experiment->run_count;
    const LearnerMeans *means = &results->means[learner];
    const char *mark = means->pareto_count > 0 ? "yes" : "no";
    if (run_count > 1) {
        TRY(allocated(mark = arena_format(arena, "on %zu of %zu", means->pareto_count, run_count)));
    }
    Value *row = put_object(rows, NULL);
    put_text(row, "model", results->experiment->learners[learner].text);
    put_number(row, "value", means->merit.score);
    put_number(row, "size", round(10 * means->merit.size) / 10);
    put_text(row, "unbeaten", mark);
    return ASSAY_OK;
}

static void show_sizes(const RunResults *results, const Value *rows, size_t row_count,
                       Report *report) {
    const CardEntry *entry = results->cards.items->figures;
    View *view =
        report_table(report, "complexity", rows,
                     results->experiment->run_count > 1 ? "Mean size beside %s, over the data sets"
                                                        : "Mean size beside %s",
                     figure_name(entry));
    view_limit(view, MAX_SHOWN_ROWS);
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, figure_name(entry), "value", figure_style(entry));
    view_column(view, "size", "size", STYLE_PLAIN);
    if (row_count > 1) {
        view_column(view, "unbeaten on both", "unbeaten", STYLE_PLAIN);
    }
    report_method(report,
                  "Size counts a model's parameters: a tree's nodes, a rule list's rules and "
                  "conditions, or else the numbers that it stores.");
}

static Status draw_sizes(Arena *arena, const RunResults *results, Report *report) {
    const size_t count = results->experiment->learner_count;
    const Scorecard *cards = results->cards.items;
    const char *metric = figure_name(cards->figures);
    const bool has_one = results->experiment->run_count == 1;
    const char *title =
        has_one
            ? arena_format(arena, "The %s against model size, on %s", metric, cards->dataset)
            : arena_format(arena, "The %s against model size, as means over the data sets", metric);
    TRY(allocated(title));
    Points groups[2]; /* the beaten and the unbeaten */
    double *sizes = NULL;
    TRY(points_open(arena, count, &groups[0]));
    TRY(points_open(arena, count, &groups[1]));
    NEW(arena, sizes, count);
    for (size_t i = 0; i < count; i++) {
        const LearnerMeans *means = &results->means[i];
        const Estimate mean = {.value = means->merit.score, .low = NAN, .high = NAN};
        const char *label = marked_name(arena, &cards[i]);
        TRY(allocated(label));
        sizes[i] = means->merit.size;
        points_add(&groups[means->is_pareto_optimal], sizes[i],
                   has_one ? cards[i].figures->estimate : mean, label);
    }
    Figure *figure = report_figure(
        report, "size", title,
        "A learner is beaten if another is no larger, does no worse, and is better on one count. "
        "That is judged on the points alone, without a test.",
        axis_for_values("mean size (parameters)", sizes, count),
        (Axis){.label = metric, .style = figure_style(cards->figures)});
    points_draw(&groups[1], figure, (Series){.name = "unbeaten", .prints_labels = true});
    points_draw(&groups[0], figure, (Series){.name = "beaten", .colour = 1, .prints_labels = true});
    return ASSAY_OK;
}

Status report_sizes(Context *context, const RunResults *results, Report *report) {
    for (size_t i = 0; i < results->cards.count; i++) {
        if (!isnan(results->items[i].complexity.parameters)) {
            put_complexity(&results->items[i]);
        }
    }
    Value *rows = report_loose_list(report);
    size_t row_count = 0;
    for (size_t learner = 0; learner < results->experiment->learner_count; learner++) {
        if (!isnan(results->means[learner].merit.size)) {
            TRY(add_row(context->arena, results, learner, rows));
            row_count++;
        }
    }
    if (row_count > 0) {
        show_sizes(results, rows, row_count, report);
    }
    return row_count > 1 && report_wants_figures(report)
               ? draw_sizes(context->arena, results, report)
               : ASSAY_OK;
}
