/* A ceiling check's keys, and the figures that its verdict rests on. */
#include "analysis/ceiling/findings.h"
#include <math.h>

enum { MOST_MODELS_SHOWN = 5 };

static void put_model(const CeilingFindings *findings, size_t model, Value *list) {
    Value *row = put_object(list, NULL);
    put_text(row, "model", findings->scores.models[model]);
    put_estimate(row, "mean", findings->means[model]);
    put_number(row, "mean_rank", findings->mean_ranks[model]);
}

static void put_task_count(Value *tasks, const char *key, double count) {
    if (isnan(count)) {
        put_number_or_reason(tasks, key, count, "the scores' limits are not known");
    } else {
        put_count(tasks, key, (size_t)count);
    }
}

void ceiling_put_keys(const CeilingFindings *findings, Value *into) {
    const Ceiling *ceiling = &findings->ceiling;
    put_text(into, "verdict", ceiling_verdict(ceiling->rule));
    put_boolean(into, "certain", ceiling->certain);
    put_estimate(into, "bound", ceiling->bound);
    put_estimate(into, "gap", ceiling->gap);
    put_estimate(into, "cross_fitted_bound", ceiling->cross_fitted_bound);
    put_estimate(into, "cross_fitted_gap", ceiling->cross_fitted_gap);
    put_number(into, "margin", ceiling->margin);

    Value *leaders = put_object(into, "leaders");
    put_text(leaders, "a", leader_name(findings, 0));
    put_text(leaders, "b", leader_name(findings, 1));
    put_estimate(leaders, "mean", ceiling->leaders);
    put_text(leaders, "test", ceiling->test.test->entry.name);
    put_number_or_reason(leaders, "p", ceiling->test.p, ceiling->test.reason);

    Value *models = put_list(into, "models");
    for (size_t model = 0; model < findings->scores.model_count; model++) {
        put_model(findings, model, models);
    }
    Value *tasks = put_object(into, "tasks");
    put_count(tasks, "count", findings->scores.task_count);
    put_task_count(tasks, "all_solved", ceiling->all_solved);
    put_task_count(tasks, "none_solved", ceiling->none_solved);
}

static void put_figure(Value *rows, const char *name, Estimate bound, const Estimate *gap) {
    Value *row = put_object(rows, NULL);
    put_text(row, "figure", name);
    put_estimate(row, "score", bound);
    if (gap != NULL) {
        put_estimate(row, "gap", *gap);
    }
}

static void tabulate_room(const CeilingFindings *findings, Report *report) {
    const Ceiling *ceiling = &findings->ceiling;
    Value *rows = report_loose_list(report);
    put_figure(rows, "the two leaders' average", ceiling->leaders, NULL);
    put_figure(rows, "best on each task", ceiling->bound, &ceiling->gap);
    if (ceiling->cross_fitted_tasks > 0) {
        put_figure(rows, "the same, picked on other runs", ceiling->cross_fitted_bound,
                   &ceiling->cross_fitted_gap);
    }
    View *view = report_table(report, "ceiling", rows, "Room for a better model, over %s %ss",
                              number_count(findings->scores.task_count).text, findings->task);
    view_column(view, "figure", "figure", STYLE_PLAIN);
    view_column(view, findings->scores.scale.name, "score", findings->score_style);
    view_column(view, "room", "gap", findings->difference_style);
}

static void explain_margin(const CeilingFindings *findings, Buffer *text) {
    static const char *const sources[] = {
        [MARGIN_GIVEN] = "set by --margin",
        [MARGIN_FROM_SPREAD] = "a third of the leaders' standard deviation over tasks",
        [MARGIN_FROM_ROOM] = "a quarter of the leaders' distance from a perfect score"};
    const Ceiling *ceiling = &findings->ceiling;
    buffer_format(text, "Room of %s or less counts as too little (%s).",
                  show(ceiling->margin, findings->difference_style).text,
                  sources[ceiling->margin_source]);
    if (ceiling->cross_fitted_tasks > 0) {
        buffer_add(
            text,
            " The best on each task includes luck. Picking winners and leaders on other runs "
            "removes it but misses some real winners, so the true room lies between the two.");
    }
}

static void explain_limits(const CeilingFindings *findings, Buffer *text) {
    const Ceiling *ceiling = &findings->ceiling;
    if (isnan(ceiling->near) || (isnan(ceiling->top) && isnan(ceiling->bottom))) {
        return;
    }
    buffer_format(text, " Scores within %s", show(ceiling->near, findings->difference_style).text);
    if (!isnan(ceiling->top)) {
        buffer_format(text, " of %s are at the ceiling%s",
                      show(ceiling->top, findings->score_style).text,
                      isnan(ceiling->bottom) ? "" : ", and as near");
    }
    if (!isnan(ceiling->bottom)) {
        buffer_format(text, " %s %s, at the floor", isnan(ceiling->top) ? "of" : "to",
                      show(ceiling->bottom, findings->score_style).text);
    }
    buffer_add(text, ".");
}

static void explain_test(const CeilingFindings *findings, Buffer *text) {
    const TestResult *test = &findings->ceiling.test;
    buffer_format(text, " The leaders are %s and %s", leader_name(findings, 0),
                  leader_name(findings, 1));
    if (isnan(test->p)) {
        buffer_format(text, "; they could not be tested (%s).", test->reason);
    } else {
        const NumberText p = show(test->p, STYLE_PROBABILITY);
        const bool is_bound = p.text[0] == '<' || p.text[0] == '>';
        buffer_format(text, " (%s of their difference: p %c %s).", test->test->title,
                      is_bound ? p.text[0] : '=', p.text + is_bound);
    }
}

static Status explain_figures(Context *context, const CeilingFindings *findings, Report *report) {
    const Ceiling *ceiling = &findings->ceiling;
    Buffer text = {.arena = context->arena};
    const char *paragraph;
    explain_margin(findings, &text);
    if (findings->stands_alone || ceiling->rule <= RULE_CEILING) {
        explain_limits(findings, &text);
    }
    if (findings->stands_alone || findings->scores.model_count > 2) {
        explain_test(findings, &text);
    }
    if (ceiling->is_pass_fail) {
        buffer_format(&text, " Of the %s %ss, %s %s solved by every model and %s by none.",
                      number_count(findings->scores.task_count).text, findings->task,
                      number_count((size_t)ceiling->all_solved).text,
                      ceiling->all_solved == 1 ? "was" : "were",
                      number_count((size_t)ceiling->none_solved).text);
    }
    TRY(buffer_finish(&text, &paragraph));
    report_paragraph(report, "%s", paragraph);
    return ASSAY_OK;
}

static void tabulate_models(const CeilingFindings *findings, Report *report) {
    Value *rows = report_loose_list(report);
    for (size_t place = 0; place < findings->scores.model_count; place++) {
        put_model(findings, (size_t)findings->ceiling.order[place], rows);
    }
    View *view = report_table(report, "models", rows, "Models, best first");
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, findings->scores.scale.name, "mean", findings->score_style);
    view_limit(view, MOST_MODELS_SHOWN);
}

static double score_from_share(const CeilingFindings *findings, double solved) {
    const Scale *scale = &findings->scores.scale;
    const double high = scale->lower_is_better ? 1 - solved : solved;
    return (1 - high) * scale->minimum + high * scale->maximum;
}

/* 1, 2, 5, 10, 20, 50 and so on, ending at `last`. */
static size_t next_round_count(size_t count, size_t last) {
    size_t leading = count;
    while (leading >= 10) {
        leading /= 10;
    }
    const size_t next = leading == 2 ? count / 2 * 5 : count * 2;
    return count < last && next > last ? last : next;
}

static Status explain_luck(Context *context, const CeilingFindings *findings, Report *report,
                           Value *into) {
    const Scores *scores = &findings->scores;
    size_t *tasks_by_solvers;
    TRY(count_solvers(context, scores, &tasks_by_solvers));
    const size_t solved_twice = scores->task_count - tasks_by_solvers[0] - tasks_by_solvers[1];
    const double bound_of_two =
        score_from_share(findings, (double)solved_twice / (double)scores->task_count);
    Value *luck = put_object(into, "luck");
    put_number(luck, "bound_solved_twice", bound_of_two);
    Value *growth = put_list(luck, "growth");
    for (size_t drawn = 1; drawn <= scores->model_count;
         drawn = next_round_count(drawn, scores->model_count)) {
        Value *row = put_object(growth, NULL);
        put_count(row, "models", drawn);
        put_number(row, "bound",
                   score_from_share(findings, share_solved_by_any(tasks_by_solvers,
                                                                  scores->model_count, drawn)));
    }
    View *view = report_table(report, "growth", growth,
                              "How the best on each task grows with models drawn at random");
    view_column(view, "models", "models", STYLE_PLAIN);
    view_column(view, "best on each task", "bound", findings->score_style);
    add_note(context, "luck",
             "Each model ran once on each %s, so one lucky pass makes it look solvable, and more "
             "models bring more luck. Counting only %ss that two models solved takes the best on "
             "each from %s to %s. Run each model several times to tell luck from room.",
             findings->task, findings->task,
             show(findings->ceiling.bound.value, findings->score_style).text,
             show(bound_of_two, findings->score_style).text);
    return ASSAY_OK;
}

static void state_method(const CeilingFindings *findings, Report *report) {
    const Ceiling *ceiling = &findings->ceiling;
    const bool resampled = ceiling->resamples > 0;
    report_method(report,
                  "Room was measured to the practical best bound (Cohen 1995)%s, with %s%s%s%ss%s.",
                  ceiling->cross_fitted_tasks > 0 ? ", also cross-fitted on alternate repeats" : "",
                  resampled ? "expanded percentile intervals from " : "t intervals over ",
                  resampled ? number_count(ceiling->resamples).text : "",
                  resampled ? " resamples of the " : "",
                  findings->scores.clusters != NULL ? "cluster" : findings->task,
                  findings->scores.task_kind == TASK_FOLD ? ", widened for their overlap" : "");
}

Status ceiling_evidence(Context *context, const CeilingFindings *findings, Report *report,
                        Value *into) {
    const Ceiling *ceiling = &findings->ceiling;
    const size_t task_count = findings->scores.task_count;
    tabulate_room(findings, report);
    TRY(explain_figures(context, findings, report));
    if (findings->stands_alone) {
        tabulate_models(findings, report);
    }
    if (ceiling->is_pass_fail && findings->scores.repeat_count == 1) {
        TRY(explain_luck(context, findings, report, into));
    } else if (findings->scores.repeat_count > 1 && ceiling->cross_fitted_tasks < task_count) {
        add_note(context, ceiling->cross_fitted_tasks > 0 ? "uneven-repeats" : "luck",
                 "On %s of the %s %ss some model ran only once, so luck there cannot be told from "
                 "room, and they are left out of the figures picked on other runs. Run every "
                 "model at least twice on each.",
                 ceiling->cross_fitted_tasks > 0
                     ? number_count(task_count - ceiling->cross_fitted_tasks).text
                     : "most",
                 number_count(task_count).text, findings->task);
    }
    state_method(findings, report);
    return ASSAY_OK;
}
