/* The numbers that a ceiling check's verdict rests on, and what the benchmark can still resolve. */
#include "commands/ceiling/report/parts.h"
#include "infer/power.h"
#include "report/section.h"
#include <math.h>

enum { MAX_MODELS_SHOWN = 5, FEW_TASKS = 15 };

static void put_room(Value *rows, const char *name, Estimate bound, const Estimate *gap) {
    Value *row = put_object(rows, NULL);
    put_text(row, "figure", name);
    put_estimate(row, "score", bound);
    if (gap != NULL) {
        put_estimate(row, "gap", *gap);
    }
}

static void tabulate_room(const CeilingCheck *check, Report *report) {
    const Ceiling *ceiling = &check->ceiling;
    Value *rows = report_loose_list(report);
    put_room(rows, "the two leaders' average", ceiling->leaders, NULL);
    put_room(rows, "best on each task", ceiling->bound, &ceiling->gap);
    if (ceiling->cross_fitted_tasks > 0) {
        put_room(rows, "the same, picked on other runs", ceiling->cross_fitted_bound,
                 &ceiling->cross_fitted_gap);
    }
    View *view = report_table(report, "ceiling", rows, "Room for a better model, over %s %ss",
                              number_count(check->scores.task_count).text, task_noun(check));
    view_column(view, "figure", "figure", STYLE_PLAIN);
    view_column(view, check->scores.scale.name, "score", score_style(check));
    view_column(view, "room", "gap", difference_style(check));
}

static void explain_margin(const CeilingCheck *check, Buffer *text) {
    static const char *const sources[] = {
        [MARGIN_GIVEN] = "set by ⟦--margin⟧",
        [MARGIN_FROM_SPREAD] = "a third of the leaders' standard deviation over tasks",
        [MARGIN_FROM_ROOM] = "a quarter of the leaders' distance from a perfect score"};
    const Ceiling *ceiling = &check->ceiling;
    buffer_format(text, "Room of %s or less counts as too little (%s).",
                  difference(check, ceiling->margin).text, sources[ceiling->margin_source]);
    if (ceiling->cross_fitted_tasks > 0) {
        buffer_add(
            text,
            " The best on each task includes luck. Picking winners and leaders on other runs "
            "removes it but misses some real winners, so the true room lies between the two.");
    }
}

static void explain_limits(const CeilingCheck *check, bool stands_alone, Buffer *text) {
    const Ceiling *ceiling = &check->ceiling;
    const NumberText near = difference(check, ceiling->near);
    const NumberText top = score(check, ceiling->top);
    const NumberText bottom = score(check, ceiling->bottom);
    const char *floor_name =
        check->baseline != NULL
            ? arena_format(text->arena, "the floor that %s sets", check->baseline)
            : "the floor";
    if (isnan(ceiling->near) || (isnan(ceiling->top) && isnan(ceiling->bottom))) {
        buffer_add(text, stands_alone ? " If the scores have limits, ⟦--min⟧ and ⟦--max⟧ "
                                        "(or ⟦--chance⟧) check against those too."
                                      : "");
    } else if (isnan(ceiling->bottom)) {
        buffer_format(text, " Scores within %s of %s are at the ceiling.", near.text, top.text);
    } else if (isnan(ceiling->top)) {
        buffer_format(text, " Scores within %s of %s, at %s.", near.text, bottom.text, floor_name);
    } else {
        buffer_format(text, " Scores within %s of %s are at the ceiling, and as near to %s, at %s.",
                      near.text, top.text, bottom.text, floor_name);
    }
}

static void explain_test(const CeilingCheck *check, Buffer *text) {
    const Inference *test = &check->ceiling.test;
    if (isnan(test->p)) {
        buffer_format(text, " The leaders are %s and %s; they could not be tested (%s).",
                      leader_name(check, 0), leader_name(check, 1), test->reason);
    } else {
        const NumberText p = show(test->p, STYLE_PROBABILITY);
        const bool is_bound = p.text[0] == '<' || p.text[0] == '>';
        buffer_format(text, " The leaders are %s and %s (%s of their difference: p %c %s).",
                      leader_name(check, 0), leader_name(check, 1), test->method->title,
                      is_bound ? p.text[0] : '=', p.text + is_bound);
    }
}

void ceiling_put_model(const CeilingCheck *check, size_t model, Value *list) {
    Value *row = put_object(list, NULL);
    put_text(row, "model", check->scores.models[model]);
    put_estimate(row, "mean", check->means[model]);
    put_number(row, "mean_rank", check->mean_ranks[model]);
}

static void tabulate_models(const CeilingCheck *check, Report *report) {
    Value *rows = report_loose_list(report);
    for (size_t place = 0; place < check->scores.model_count; place++) {
        ceiling_put_model(check, (size_t)check->ceiling.order[place], rows);
    }
    View *view = report_table(report, "models", rows, "Models, best first");
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, check->scores.scale.name, "mean", score_style(check));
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

static void tabulate_growth(const CeilingCheck *check, Report *report) {
    const size_t count = check->scores.model_count;
    Value *rows = report_loose_list(report);
    for (size_t drawn = 1; drawn <= count; drawn = next_round_count(drawn, count)) {
        Value *row = put_object(rows, NULL);
        put_count(row, "models", drawn);
        put_number(row, "bound", check->ceiling.growth[drawn - 1]);
    }
    View *view = report_table(report, "growth", rows,
                              "How the best on each task grows with models drawn at random");
    view_column(view, "models", "models", STYLE_PLAIN);
    view_column(view, "best on each task", "bound", score_style(check));
}

static void note_luck(Context *context, const CeilingCheck *check) {
    const Ceiling *ceiling = &check->ceiling;
    const size_t task_count = check->scores.task_count;
    if (ceiling->is_pass_fail && check->scores.repeat_count == 1) {
        add_note(
            context, NOTE_LUCK,
            "Each model ran once on each %s, so one lucky pass makes it look solvable, and more "
            "models bring more luck. Counting only %ss that two models solved takes the best on "
            "each from %s to %s. Run each model several times to tell luck from room.",
            task_noun(check), task_noun(check), score(check, ceiling->bound.value).text,
            score(check, ceiling->second_best_bound).text);
    } else if (check->scores.repeat_count == 1 && ceiling->rule == RULE_ROOM_LEFT) {
        add_note(context, NOTE_LUCK,
                 "Each model has one score on each %s, so the verdict takes every difference "
                 "between them as real. If scores vary from run to run, equal models show room "
                 "too. Run each model several times to tell luck from room.",
                 task_noun(check));
    } else if (check->scores.repeat_count > 1 && ceiling->cross_fitted_tasks < task_count) {
        if (ceiling->cross_fitted_tasks > 0) {
            add_note(context, NOTE_UNEVEN_REPEATS,
                     "On %s of the %s %ss some model ran only once, so luck there cannot be told "
                     "from room, and they are left out of the figures picked on other runs. Run "
                     "every model at least twice on each.",
                     number_count(task_count - ceiling->cross_fitted_tasks).text,
                     number_count(task_count).text, task_noun(check));
        } else {
            add_note(context, NOTE_LUCK,
                     "On most of the %s %ss some model ran only once, so luck there cannot be told "
                     "from room. Run every model at least twice on each.",
                     number_count(task_count).text, task_noun(check));
        }
    }
}

static void note_few_tasks(Context *context, const CeilingCheck *check) {
    const Scores *scores = &check->scores;
    if (scores->task_count < FEW_TASKS && scores->task_kind != TASK_FOLD &&
        check->ceiling.may_have_long_tail) {
        add_note(context, NOTE_WEAK_INTERVAL,
                 "%zu %ss may lack the extreme ones, so the intervals are too narrow if such "
                 "scores have a long tail, as times and costs do. Use %d or more, or take "
                 "logarithms; if the scores have limits, give ⟦--min⟧ and ⟦--max⟧.",
                 scores->task_count, task_noun(check), FEW_TASKS);
    }
}

/* Apart from the verdict, since too few tasks and too little room have different cures. */
static void tell_resolution(const CeilingCheck *check, Report *report) {
    const Ceiling *ceiling = &check->ceiling;
    const NumberText count = number_count(check->scores.task_count);
    if (isinf(ceiling->detectable)) {
        report_paragraph(report,
                         "Resolution: whatever the room, %s %ss are too few to show any difference "
                         "between the leaders. That takes more %ss.",
                         count.text, task_noun(check), task_noun(check));
    } else if (!isnan(ceiling->detectable)) {
        report_paragraph(
            report,
            ceiling->detectable > ceiling->gap.value
                ? "Resolution: %s %ss can show a difference of about %s between the leaders (with "
                  "%s%% power), which is more than the room of %s. More tasks would show smaller "
                  "differences; only harder ones would add room."
                : "Resolution: %s %ss can show a difference of about %s between the leaders (with "
                  "%s%% power), which fits within the room of %s.",
            count.text, task_noun(check), difference(check, ceiling->detectable).text,
            number_exact(100 * USUAL_POWER).text, difference(check, ceiling->gap.value).text);
    }
}

static void state_method(Arena *arena, const CeilingCheck *check, Report *report) {
    const Ceiling *ceiling = &check->ceiling;
    const char *unit = check->scores.design.clusters != NULL ? "cluster" : task_noun(check);
    Buffer intervals = {.arena = arena};
    if (ceiling->resamples > 0) {
        buffer_format(&intervals, "expanded BCa intervals from %s resamples of the %ss",
                      number_count(ceiling->resamples).text, unit);
    } else {
        buffer_format(&intervals, "t intervals over %ss", unit);
    }
    buffer_add(&intervals,
               check->scores.task_kind == TASK_FOLD ? ", widened for their overlap" : "");
    report_method(report,
                  ceiling->cross_fitted_tasks > 0
                      ? "Room was measured to the practical best bound (Cohen 1995), also "
                        "cross-fitted on alternate repeats, with %s."
                      : "Room was measured to the practical best bound (Cohen 1995), with %s.",
                  buffer_text(&intervals));
    if (check->scores.model_count > 2) {
        report_method(report,
                      "The intervals of the leaders' average and of the room allow for the leaders "
                      "having been picked, by picking them again on random halves of the %ss.",
                      task_noun(check));
    }
}

void ceiling_evidence(Context *context, const CeilingCheck *check, bool stands_alone,
                      Report *report) {
    tabulate_room(check, report);
    Buffer text = {.arena = context->arena};
    explain_margin(check, &text);
    if (stands_alone || check->ceiling.rule <= RULE_CEILING) {
        explain_limits(check, stands_alone, &text);
    }
    if (stands_alone || check->scores.model_count > 2) {
        explain_test(check, &text);
    }
    report_paragraph(report, "%s", buffer_text(&text));
    tell_resolution(check, report);
    if (stands_alone && !report_in_section(report)) {
        tabulate_models(check, report);
    }
    if (stands_alone && (check->scores.model_count > 2 || check->ceiling.is_pass_fail)) {
        tabulate_growth(check, report);
    }
    note_luck(context, check);
    note_few_tasks(context, check);
    state_method(context->arena, check, report);
}
