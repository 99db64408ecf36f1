/* The figures that a ceiling check's verdict rests on, and what the benchmark can still resolve. */
#include "commands/ceiling/findings.h"
#include "infer/power.h"
#include "report/section.h"
#include <math.h>

enum { MAX_MODELS_SHOWN = 5, FEW_TASKS = 15 };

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
        [MARGIN_GIVEN] = "set by ⟦--margin⟧",
        [MARGIN_FROM_SPREAD] = "a third of the leaders' standard deviation over tasks",
        [MARGIN_FROM_ROOM] = "a quarter of the leaders' distance from a perfect score"};
    const Ceiling *ceiling = &findings->ceiling;
    buffer_format(text, "Room of %s or less counts as too little (%s).",
                  difference(findings, ceiling->margin).text, sources[ceiling->margin_source]);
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
        buffer_add(text, findings->stands_alone ? " If the scores have limits, ⟦--min⟧ and ⟦--max⟧ "
                                                  "(or ⟦--chance⟧) check against those too."
                                                : "");
        return;
    }
    buffer_format(text, " Scores within %s", difference(findings, ceiling->near).text);
    if (!isnan(ceiling->top)) {
        buffer_format(text, " of %s are at the ceiling%s", score(findings, ceiling->top).text,
                      isnan(ceiling->bottom) ? "" : ", and as near");
    }
    if (!isnan(ceiling->bottom)) {
        buffer_format(text, " %s %s, at the floor", isnan(ceiling->top) ? "of" : "to",
                      score(findings, ceiling->bottom).text);
    }
    if (findings->baseline != NULL) {
        buffer_format(text, " that %s sets", findings->baseline);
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
    TRY(buffer_finish(&text, &paragraph));
    report_paragraph(report, "%s", paragraph);
    return ASSAY_OK;
}

static void tabulate_models(const CeilingFindings *findings, Report *report) {
    Value *rows = report_loose_list(report);
    for (size_t place = 0; place < findings->scores.model_count; place++) {
        ceiling_put_model(findings, (size_t)findings->ceiling.order[place], rows);
    }
    View *view = report_table(report, "models", rows, "Models, best first");
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, findings->scores.scale.name, "mean", findings->score_style);
    view_limit(view, MAX_MODELS_SHOWN);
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

static void tabulate_growth(const CeilingFindings *findings, Report *report) {
    const size_t count = findings->scores.model_count;
    Value *rows = report_loose_list(report);
    for (size_t drawn = 1; drawn <= count; drawn = next_round_count(drawn, count)) {
        Value *row = put_object(rows, NULL);
        put_count(row, "models", drawn);
        put_number(row, "bound", findings->ceiling.growth[drawn - 1]);
    }
    View *view = report_table(report, "growth", rows,
                              "How the best on each task grows with models drawn at random");
    view_column(view, "models", "models", STYLE_PLAIN);
    view_column(view, "best on each task", "bound", findings->score_style);
}

static void note_luck(Context *context, const CeilingFindings *findings) {
    const Ceiling *ceiling = &findings->ceiling;
    const size_t task_count = findings->scores.task_count;
    if (ceiling->is_pass_fail && findings->scores.repeat_count == 1) {
        add_note(
            context, NOTE_LUCK,
            "Each model ran once on each %s, so one lucky pass makes it look solvable, and more "
            "models bring more luck. Counting only %ss that two models solved takes the best on "
            "each from %s to %s. Run each model several times to tell luck from room.",
            findings->task, findings->task, score(findings, ceiling->bound.value).text,
            score(findings, ceiling->second_best_bound).text);
    } else if (findings->scores.repeat_count == 1 && ceiling->rule == RULE_ROOM_LEFT) {
        add_note(context, NOTE_LUCK,
                 "Each model has one score on each %s, so the verdict takes every difference "
                 "between them as real. If scores vary from run to run, equal models show room "
                 "too. Run each model several times to tell luck from room.",
                 findings->task);
    } else if (findings->scores.repeat_count > 1 && ceiling->cross_fitted_tasks < task_count) {
        const bool is_crossed = ceiling->cross_fitted_tasks > 0;
        add_note(context, is_crossed ? NOTE_UNEVEN_REPEATS : NOTE_LUCK,
                 "On %s of the %s %ss some model ran only once, so luck there cannot be told from "
                 "room%s. Run every model at least twice on each.",
                 is_crossed ? number_count(task_count - ceiling->cross_fitted_tasks).text : "most",
                 number_count(task_count).text, findings->task,
                 is_crossed ? ", and they are left out of the figures picked on other runs" : "");
    }
}

/* Scores with two limits have no long tail to miss, nor have those that look like accuracies. */
static bool may_have_long_tail(const CeilingFindings *findings) {
    const Ceiling *ceiling = &findings->ceiling;
    bool are_shares = !findings->scores.scale.lower_is_better;
    for (size_t task = 0; task < findings->scores.task_count; task++) {
        are_shares &= ceiling->tasks.worst[task] >= 0 && ceiling->tasks.best[task] <= 1;
    }
    return !are_shares && (isnan(ceiling->top) || isnan(ceiling->worst));
}

static void note_few_tasks(Context *context, const CeilingFindings *findings) {
    const Scores *scores = &findings->scores;
    if (scores->task_count < FEW_TASKS && scores->task_kind != TASK_FOLD &&
        may_have_long_tail(findings)) {
        add_note(context, NOTE_WEAK_INTERVAL,
                 "%zu %ss may lack the extreme ones, so the intervals are too narrow if such "
                 "scores have a long tail, as times and costs do. Use %d or more, or take "
                 "logarithms; if the scores have limits, give ⟦--min⟧ and ⟦--max⟧.",
                 scores->task_count, findings->task, FEW_TASKS);
    }
}

/* Apart from the verdict, since too few tasks and too little room have different cures. */
static void tell_resolution(const CeilingFindings *findings, Report *report) {
    const Ceiling *ceiling = &findings->ceiling;
    const NumberText count = number_count(findings->scores.task_count);
    if (isinf(ceiling->detectable)) {
        report_paragraph(report,
                         "Resolution: whatever the room, %s %ss are too few to show any difference "
                         "between the leaders. That takes more %ss.",
                         count.text, findings->task, findings->task);
    } else if (!isnan(ceiling->detectable)) {
        const bool is_coarse = ceiling->detectable > ceiling->gap.value;
        report_paragraph(
            report,
            "Resolution: %s %ss can show a difference of about %s between the leaders (with %s%% "
            "power), %s the room of %s.%s",
            count.text, findings->task, difference(findings, ceiling->detectable).text,
            number_exact(100 * USUAL_POWER).text,
            is_coarse ? "which is more than" : "which fits within",
            difference(findings, ceiling->gap.value).text,
            is_coarse
                ? " More tasks would show smaller differences; only harder ones would add room."
                : "");
    }
}

static void state_method(const CeilingFindings *findings, Report *report) {
    const Ceiling *ceiling = &findings->ceiling;
    const bool resampled = ceiling->resamples > 0;
    report_method(report,
                  "Room was measured to the practical best bound (Cohen 1995)%s, with %s%s%s%ss%s.",
                  ceiling->cross_fitted_tasks > 0 ? ", also cross-fitted on alternate repeats" : "",
                  resampled ? "expanded BCa intervals from " : "t intervals over ",
                  resampled ? number_count(ceiling->resamples).text : "",
                  resampled ? " resamples of the " : "",
                  findings->scores.design.clusters != NULL ? "cluster" : findings->task,
                  findings->scores.task_kind == TASK_FOLD ? ", widened for their overlap" : "");
    if (findings->scores.model_count > 2) {
        report_method(report,
                      "The intervals of the leaders' average and of the room allow for the leaders "
                      "having been picked, by picking them again on random halves of the %ss.",
                      findings->task);
    }
}

Status ceiling_evidence(Context *context, const CeilingFindings *findings, Report *report) {
    tabulate_room(findings, report);
    TRY(explain_figures(context, findings, report));
    tell_resolution(findings, report);
    if (findings->stands_alone && !report_in_section(report)) {
        tabulate_models(findings, report);
    }
    if (findings->stands_alone &&
        (findings->scores.model_count > 2 || findings->ceiling.is_pass_fail)) {
        tabulate_growth(findings, report);
    }
    note_luck(context, findings);
    note_few_tasks(context, findings);
    state_method(findings, report);
    return ASSAY_OK;
}
