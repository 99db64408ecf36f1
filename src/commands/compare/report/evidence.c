/* A comparison's tables and its statement of method. */
#include "commands/compare/report/parts.h"

#include "report/section.h"
#include <math.h>

enum { MAX_PARTS_SHOWN = 20 };

static const char *verdict_of(const Comparison *comparison, const Pair *pair) {
    const bool bayesian = is_bayesian(pair->result.method);
    if (!pair->significant && bayesian && !isnan(pair->result.posterior.equivalent)) {
        return pair->result.posterior.equivalent > comparison->level ? "within the rope"
                                                                     : "undecided";
    }
    if (!pair->significant) {
        return isnan(pair->p_adjusted) ? "not tested" : "could be chance";
    }
    const double gain = pair_gain(comparison, pair).value;
    if (pair_favours_a(comparison, pair)) {
        return gain <= 0 ? "better by rank" : "better";
    }
    return gain >= 0 ? "worse by rank" : "worse";
}

static void put_finding(const Comparison *comparison, const Pair *pair, Value *row) {
    put_estimate(row, "difference", tested_difference(&pair->result));
    put_strength(comparison, pair, row);
    put_text(row, "verdict", verdict_of(comparison, pair));
}

static void view_finding(View *view, const Comparison *comparison, const Method *test) {
    view_column(view, difference_noun(test), "difference", difference_style(comparison));
    if (is_bayesian(test)) {
        view_column(view, "P(better)", "posterior.a_better", STYLE_PROBABILITY);
    } else {
        view_column(view, is_adjusted(comparison) ? "adjusted p" : "p", "p_adjusted",
                    STYLE_PROBABILITY);
    }
    view_column(view, "verdict", "verdict", STYLE_PLAIN);
    view_for(view, AUDIENCE_PEOPLE);
}

static void export_pairs(const Comparison *comparison, const Value *pairs, Report *report) {
    static const char *const columns[] = {"a",          "b",           "difference",
                                          "test",       "statistic",   "p",
                                          "p_adjusted", "significant", "detectable_difference"};
    View *view = report_table(report, "pairs", pairs, "Every pair, as a - b");
    view_for(view, AUDIENCE_PROGRAMS);
    for (size_t index = 0; index < COUNT_OF(columns); index++) {
        view_column(view, columns[index], columns[index], STYLE_PLAIN);
    }
    if (comparison->test->abilities & GIVES_SHIFT) {
        view_column(view, "shift", "shift", STYLE_PLAIN);
    }
    if (is_bayesian(comparison->test)) {
        view_column(view, "a_better", "posterior.a_better", STYLE_PLAIN);
        view_column(view, "equivalent", "posterior.equivalent", STYLE_PLAIN);
        view_column(view, "b_better", "posterior.b_better", STYLE_PLAIN);
    }
    if (comparison->fold_test != NULL) {
        view_column(view, "wins", "wins", STYLE_PLAIN);
        view_column(view, "ties", "ties", STYLE_PLAIN);
        view_column(view, "losses", "losses", STYLE_PLAIN);
    }
}

static void put_contrast(const Comparison *comparison, size_t a, size_t b, Value *rows) {
    const Pair pair = comparison_pair(comparison, a, b);
    Value *row = put_object(rows, NULL);
    put_text(row, "a", comparison->scores.models[a]);
    put_text(row, "b", comparison->scores.models[b]);
    put_finding(comparison, &pair, row);
}

/* All pairs if they are few, each with the better model first. Otherwise every model against the
 * baseline, or else the leader. */
static void tabulate_pairs(Arena *arena, const Comparison *comparison, Report *report) {
    const Scores *scores = &comparison->scores;
    const int32_t *order = comparison->order;
    const bool shows_all =
        comparison->baseline == NO_MODEL && comparison->pair_count <= MAX_ROWS_SHOWN;
    const size_t reference =
        comparison->baseline != NO_MODEL ? comparison->baseline : (size_t)order[0];
    Value *rows = report_loose_list(report);
    for (size_t first = 0; first < scores->model_count; first++) {
        for (size_t second = first + 1; shows_all && second < scores->model_count; second++) {
            put_contrast(comparison, (size_t)order[first], (size_t)order[second], rows);
        }
        if (!shows_all && (size_t)order[first] != reference && !comparison->is_copy[order[first]]) {
            put_contrast(comparison, (size_t)order[first], reference, rows);
        }
    }
    const char *subject =
        shows_all ? scores->scale.name
                  : phrase(arena, "%s from %s", scores->scale.name, scores->models[reference]);
    View *view =
        report_table(report, "differences", rows,
                     is_adjusted(comparison) ? "Differences in %s, with unadjusted %s%% intervals"
                                             : "Differences in %s, with %s%% intervals",
                     subject, level_text(comparison).text);
    view_column(view, "model", "a", STYLE_PLAIN);
    if (shows_all) {
        view_column(view, "against", "b", STYLE_PLAIN);
    }
    view_finding(view, comparison, comparison->test);
    view_limit(view, MAX_ROWS_SHOWN);
}

static void tabulate_models(const Comparison *comparison, Report *report) {
    const Scores *scores = &comparison->scores;
    Value *rows = report_loose_list(report);
    for (size_t place = 0; place < scores->model_count; place++) {
        if (!comparison->is_copy[comparison->order[place]]) {
            put_model(comparison, (size_t)comparison->order[place], rows);
        }
    }
    View *view =
        comparison->data.unpaired
            ? report_table(report, "models", rows, "Models, each on its own %ss, best first",
                           scores_task_noun(scores))
            : report_table(report, "models", rows, "Models over %s %s%s, best first",
                           number_count(scores->task_count).text, scores_task_noun(scores),
                           plural(scores->task_count));
    view_column(view, "model", "model", STYLE_PLAIN);
    if (!report_in_section(report)) {
        view_column(view, scores->scale.name, "mean", score_style(comparison));
    }
    if (comparison->rank_intervals != NULL) {
        view_column(view, "rank", "rank", STYLE_PLAIN);
    }
    if (comparison->rank_intervals != NULL && comparison->baseline == NO_MODEL) {
        view_column(view, "may be best", "in_best_group", STYLE_PLAIN);
    }
    if (scores->task_kind == TASK_DATASET && comparison->mean_ranks != NULL) {
        view_column(view, "mean rank", "mean_rank", STYLE_PLAIN);
    }
    view_for(view, AUDIENCE_PEOPLE);
    view_limit(view, MAX_ROWS_SHOWN);
}

static void tabulate_parts(const Comparison *comparison, Report *report) {
    const bool are_sets = comparison->fold_test != NULL;
    Value *rows = report_loose_list(report);
    for (size_t index = 0; index < comparison->part_count; index++) {
        const Part *part = &comparison->parts[index];
        Value *row = put_object(rows, NULL);
        put_text(row, "name", part->name);
        if (part->count == 0) {
            put_text(row, "verdict", "not tested");
            continue;
        }
        put_count(row, "n", part->count);
        put_finding(comparison, &part->pair, row);
    }
    const char *const *models = comparison->scores.models;
    View *view =
        report_table(report, are_sets ? "datasets" : "tasks", rows,
                     "%s minus %s, testing each %s on its own", models[comparison->leading[0]],
                     models[comparison->leading[1]], are_sets ? "data set" : "task");
    view_column(view, are_sets ? "data set" : "task", "name", STYLE_PLAIN);
    view_column(view, are_sets ? "splits" : "items", "n", STYLE_PLAIN);
    view_finding(view, comparison, are_sets ? comparison->fold_test : comparison->test);
    view_limit(view, MAX_PARTS_SHOWN);
}

/* "two-sided weighted paired t test (Student 1908)" */
static const char *describe_method(Arena *arena, const Comparison *comparison) {
    const Method *test = comparison->test;
    Buffer name = {.arena = arena};
    buffer_add(&name, is_bayesian(test) ? "" : "two-sided ");
    buffer_add(&name, comparison->data.weights != NULL ? "weighted " : "");
    buffer_add(&name, comparison->scores.design.clusters != NULL ? "cluster-robust " : "");
    buffer_add(&name, test->title);
    if (test->source != NULL) {
        buffer_format(&name, " (%s)", test->source);
    }
    return buffer_text(&name);
}

static void state_methods(Arena *arena, const Comparison *comparison, Report *report) {
    static const char *const adjustments[] = {
        [ADJUST_HOLM] = "Holm's adjustment for the number of pairs",
        [ADJUST_BENJAMINI_HOCHBERG] = "Benjamini and Hochberg's false discovery rate",
        [ADJUST_NONE] = "no adjustment for the number of pairs"};
    const char *method = describe_method(arena, comparison);
    if (comparison->pair_count > 1 && !(comparison->test->abilities & ADJUSTS_ITSELF)) {
        method = phrase(
            arena, "%s, with %s", method,
            adjustments[is_adjusted(comparison) ? comparison->options->adjust : ADJUST_NONE]);
    }
    if (comparison->omnibus_name != NULL) {
        report_method(report, "Models were compared by %s, then in pairs by the %s.",
                      omnibus_title(comparison), method);
    } else {
        report_method(report, "Models were compared by the %s.", method);
    }
    if (comparison->fold_test != NULL) {
        report_method(report, "Within each data set, they were compared by the %s.",
                      comparison->fold_test->title);
    }
    if (comparison->test->abilities & GIVES_SHIFT) {
        report_method(report, "A shift is the typical difference that this test is about, and its "
                              "interval comes from the test.");
    }
    if (comparison->rank_intervals != NULL) {
        report_method(
            report,
            "A model's rank is bounded by the numbers of models shown to be better and worse.");
    }
}

void comparison_evidence(Arena *arena, const Comparison *comparison, const Value *pairs,
                         bool stands_alone, Report *report) {
    if (stands_alone) {
        export_pairs(comparison, pairs, report);
    }
    if (report_in_section(report) ? comparison->rank_intervals != NULL
                                  : stands_alone || has_friedman(comparison)) {
        tabulate_models(comparison, report);
    }
    /* Of two models, the answer already says nearly all that the table does. */
    if (stands_alone || comparison->pair_count > 1) {
        tabulate_pairs(arena, comparison, report);
    }
    if (stands_alone && shows_parts(comparison)) {
        tabulate_parts(comparison, report);
    }
    if (comparison->scores.task_count > 1) { /* or else nothing was tested */
        state_methods(arena, comparison, report);
    }
}
