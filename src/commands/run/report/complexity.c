/* RunReport how large each learner's models were, beside how well they did. */
#include "commands/run/report/parts.h"

#include <math.h>

#include "commands/score/figures.h"
#include "report/points.h"

/* One learner on one data set, or its means over all of them. */
typedef struct Standing {
    double value; /* of the first metric */
    double size;  /* NaN for a model that assay cannot see */
    size_t unbeaten_count;
} Standing;

static void put_mean(Value *object, const char *key, double total, size_t count) {
    if (!isnan(total)) {
        put_number(object, key, total / (double)count);
    }
}

/* Returns the mean size. What does not apply to a kind of model is left out. */
static double put_complexity(Value *result, const Complexity *complexities, size_t count) {
    Complexity total = {0};
    for (size_t i = 0; i < count; i++) {
        total.nodes += complexities[i].nodes;
        total.leaves += complexities[i].leaves;
        total.depth += complexities[i].depth;
        total.rules += complexities[i].rules;
        total.literals += complexities[i].literals;
        total.parameters += complexities[i].parameters;
    }
    if (isnan(total.parameters)) {
        return NAN;
    }
    Value *object = put_object(result, "complexity");
    put_mean(object, "nodes", total.nodes, count);
    put_mean(object, "leaves", total.leaves, count);
    put_mean(object, "depth", total.depth, count);
    put_mean(object, "rules", total.rules, count);
    put_mean(object, "literals", total.literals, count);
    put_mean(object, "parameters", total.parameters, count);
    return total.parameters / (double)count;
}

/* To beat is to be no worse on either count, and better on one. A learner that peeks at the test
 * rows beats none that does not. */
static bool is_unbeaten(const RunReport *run_report, size_t run, const Standing *standings,
                        size_t learner) {
    const Scorecard *cards = told_card(run_report, run, 0);
    const double sign = cards->figures[0].scale.lower_is_better ? -1 : 1;
    for (size_t rival = 0; rival < run_report->experiment->learner_count; rival++) {
        const double lead = sign * (standings[rival].value - standings[learner].value);
        const double saving = standings[learner].size - standings[rival].size;
        if (lead >= 0 && saving >= 0 && (lead > 0 || saving > 0) &&
            (cards[learner].optimistic || !cards[rival].optimistic)) {
            return false;
        }
    }
    return !isnan(standings[learner].value);
}

static void add_subject(const RunReport *run_report, size_t index, Standing *standings,
                        Standing *means) {
    const Experiment *experiment = run_report->experiment;
    const DatasetRun *run = &experiment->runs[index];
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        const Scorecard *card = told_card(run_report, index, learner);
        standings[learner].value = card->figures[0].estimate.value;
        standings[learner].size =
            put_complexity(card->result, run->records[learner].complexities, run_split_count(run));
    }
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        means[learner].value += standings[learner].value / (double)experiment->run_count;
        means[learner].size += standings[learner].size / (double)experiment->run_count;
        if (!isnan(standings[learner].size)) {
            const bool unbeaten = is_unbeaten(run_report, index, standings, learner);
            put_boolean(told_card(run_report, index, learner)->result, "pareto_optimal", unbeaten);
            means[learner].unbeaten_count += unbeaten;
        }
    }
}

static Status add_row(const RunReport *run_report, size_t learner, Standing mean, Value *rows) {
    const size_t run_count = run_report->experiment->run_count;
    const char *mark = mean.unbeaten_count > 0 ? "yes" : "no";
    if (run_count > 1) {
        mark = arena_format(run_report->context->arena, "on %zu of %zu", mean.unbeaten_count,
                            run_count);
        TRY(allocated(mark));
    }
    Value *row = put_object(rows, NULL);
    put_text(row, "model", run_report->experiment->learners[learner].text);
    put_number(row, "value", mean.value);
    put_number(row, "size", round(10 * mean.size) / 10);
    put_text(row, "unbeaten", mark);
    return ASSAY_OK;
}

static void show_sizes(const RunReport *run_report, const Value *rows, size_t row_count) {
    const CardEntry *figure = told_card(run_report, 0, 0)->figures;
    View *view = report_table(run_report->report, "complexity", rows, "Mean size beside %s%s",
                              figure_name(figure),
                              run_report->experiment->run_count > 1 ? ", over the data sets" : "");
    view_limit(view, MAX_SHOWN_ROWS);
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, figure_name(figure), "value", figure_style(figure));
    view_column(view, "size", "size", STYLE_PLAIN);
    if (row_count > 1) {
        view_column(view, "unbeaten on both", "unbeaten", STYLE_PLAIN);
    }
    report_method(run_report->report,
                  "Size counts a model's parameters: a tree's nodes, a rule list's rules and "
                  "conditions, or else the numbers that it stores.");
}

static Status draw_sizes(const RunReport *run_report, const Standing *means) {
    const Experiment *experiment = run_report->experiment;
    Arena *arena = run_report->context->arena;
    const Scorecard *cards = told_card(run_report, 0, 0);
    const char *metric = figure_name(cards->figures);
    const bool has_one = experiment->run_count == 1;
    const char *title = arena_format(arena, "The %s against model size, %s%s", metric,
                                     has_one ? "on " : "as means over the data sets",
                                     has_one ? cards->dataset : "");
    TRY(allocated(title));
    Points groups[2]; /* the beaten and the unbeaten */
    double *sizes = NULL;
    TRY(points_open(arena, experiment->learner_count, &groups[0]));
    TRY(points_open(arena, experiment->learner_count, &groups[1]));
    NEW(arena, sizes, experiment->learner_count);
    for (size_t i = 0; i < experiment->learner_count; i++) {
        const Estimate mean = {.value = means[i].value, .low = NAN, .high = NAN};
        const char *label = marked_name(arena, &cards[i]);
        TRY(allocated(label));
        sizes[i] = means[i].size;
        points_add(&groups[is_unbeaten(run_report, 0, means, i)], sizes[i],
                   has_one ? cards[i].figures->estimate : mean, label);
    }
    Figure *figure = report_figure(
        run_report->report, "size", title,
        "A learner is beaten if another is no larger, does no worse, and is better on one count. "
        "That is judged on the points alone, without a test.",
        axis_for_values("mean size (parameters)", sizes, experiment->learner_count),
        (Axis){.label = metric, .style = figure_style(cards->figures)});
    points_draw(&groups[1], figure, (Series){.name = "unbeaten", .prints_labels = true});
    points_draw(&groups[0], figure, (Series){.name = "beaten", .colour = 1, .prints_labels = true});
    return ASSAY_OK;
}

Status tell_complexity(const RunReport *run_report) {
    const Experiment *experiment = run_report->experiment;
    Standing *standings = NULL;
    Standing *means = NULL;
    NEW(run_report->context->arena, standings, experiment->learner_count);
    NEW(run_report->context->arena, means, experiment->learner_count);
    for (size_t run = 0; run < experiment->run_count; run++) {
        add_subject(run_report, run, standings, means);
    }
    Value *rows = report_loose_list(run_report->report);
    size_t row_count = 0;
    for (size_t learner = 0; learner < experiment->learner_count; learner++) {
        if (!isnan(means[learner].size)) {
            TRY(add_row(run_report, learner, means[learner], rows));
            row_count++;
        }
    }
    if (row_count > 0) {
        show_sizes(run_report, rows, row_count);
    }
    return row_count > 1 && report_wants_figures(run_report->report) ? draw_sizes(run_report, means)
                                                                     : ASSAY_OK;
}
