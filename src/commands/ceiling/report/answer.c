/* A ceiling check's verdict and advice, in words for someone who has never heard of one. */
#include "commands/ceiling/report/parts.h"
#include <math.h>

static void tell_floor(const CeilingCheck *check, Buffer *text) {
    const Ceiling *ceiling = &check->ceiling;
    const NumberText best = score(check, ceiling->means[ceiling->order[0]]);
    const NumberText bottom = score(check, ceiling->bottom);
    buffer_format(text, "Floor effect: these %ss are too hard to show which model is better.",
                  task_noun(check));
    if (check->baseline != NULL) {
        buffer_format(text, " Even the best, %s, scores %s, where the baseline, %s, scores %s.",
                      leader_name(check, 0), best.text, check->baseline, bottom.text);
    } else {
        buffer_format(text,
                      isnan(check->scores.chance)
                          ? " Even the best, %s, scores %s, where the worst possible is %s."
                          : " Even the best, %s, scores %s, where the score of guessing is %s.",
                      leader_name(check, 0), best.text, bottom.text);
    }
}

static void tell_ceiling(const CeilingCheck *check, Buffer *text) {
    const Ceiling *ceiling = &check->ceiling;
    buffer_format(text,
                  "Ceiling effect: these %ss are too easy for a better model to stand out. The "
                  "two best models average %s, and the best possible is %s.",
                  task_noun(check), score(check, ceiling->leaders.value).text,
                  score(check, ceiling->top).text);
}

static void tell_apart(const CeilingCheck *check, Buffer *text) {
    const Ceiling *ceiling = &check->ceiling;
    buffer_format(text,
                  "No ceiling effect: these %ss can still tell the two best models apart (%s "
                  "scores %s and %s %s).",
                  task_noun(check), leader_name(check, 0),
                  score(check, ceiling->means[ceiling->order[0]]).text, leader_name(check, 1),
                  score(check, ceiling->means[ceiling->order[1]]).text);
    if (ceiling->gap.value <= ceiling->margin) {
        buffer_format(text,
                      " But little room is in sight: the best model for each %s would beat their "
                      "average by only %s.",
                      task_noun(check), difference(check, ceiling->gap.value).text);
    }
}

static void tell_gap(const CeilingCheck *check, Buffer *text) {
    const Ceiling *ceiling = &check->ceiling;
    const bool is_small = ceiling->rule == RULE_SMALL_GAP;
    const char *task = task_noun(check);
    if (is_small) {
        buffer_format(text,
                      "A ceiling effect is suspected: these %ss may leave too little room for a "
                      "better model to stand out.",
                      task);
    } else if (ceiling->rule == RULE_MAYBE_LUCK) {
        buffer_format(text,
                      "It is unclear whether there is a ceiling effect: these %ss seem to leave "
                      "room for a better model to stand out, but the room may be luck.",
                      task);
    } else {
        buffer_format(
            text, "No ceiling effect: these %ss leave room for a better model to stand out.", task);
    }
    buffer_format(text,
                  is_small ? " Picking the best model for each %s would score %s, which is only %s "
                             "better than the two leaders' average of %s."
                           : " Picking the best model for each %s would score %s, which is %s "
                             "better than the two leaders' average of %s.",
                  task, score(check, ceiling->bound.value).text,
                  difference(check, ceiling->gap.value).text,
                  score(check, ceiling->leaders.value).text);
    if (ceiling->rule == RULE_MAYBE_LUCK) {
        buffer_format(text, " When the picks are scored on other runs, that shrinks to %s.",
                      difference(check, ceiling->cross_fitted_gap.value).text);
    }
}

static void tell_doubt(const CeilingCheck *check, Buffer *text) {
    static const char *const alternatives[] = {[RULE_FLOOR] =
                                                   "a floor (tasks too hard for every model)",
                                               [RULE_CEILING] = "scores close to the best possible",
                                               [RULE_TOLD_APART] = "enough room",
                                               [RULE_SMALL_GAP] = "too little room",
                                               [RULE_MAYBE_LUCK] = "room that is only luck",
                                               [RULE_ROOM_LEFT] = "enough room"};
    const Ceiling *ceiling = &check->ceiling;
    if (ceiling->alternative != ceiling->rule) {
        const Scores *scores = &check->scores;
        const bool clustered = scores->design.clusters != NULL;
        const bool rules_out_luck =
            ceiling->rule == RULE_SMALL_GAP && ceiling->alternative == RULE_MAYBE_LUCK;
        buffer_format(text, " This is not certain: with %s %ss, the intervals also allow %s.",
                      number_count(design_cluster_count(&scores->design, scores->task_count)).text,
                      clustered ? "cluster" : task_noun(check),
                      rules_out_luck ? "more room than that" : alternatives[ceiling->alternative]);
    } else if (isnan(ceiling->gap.high)) {
        buffer_format(text, " This is not certain: %s.", ceiling->gap.reason);
    } else {
        buffer_add(text,
                   " This is not certain: each model ran once, so lucky passes count as room.");
    }
}

void ceiling_answer(Arena *arena, const CeilingCheck *check, Report *report) {
    static void (*const tellers[])(const CeilingCheck *, Buffer *) = {
        [RULE_FLOOR] = tell_floor,   [RULE_CEILING] = tell_ceiling, [RULE_TOLD_APART] = tell_apart,
        [RULE_SMALL_GAP] = tell_gap, [RULE_MAYBE_LUCK] = tell_gap,  [RULE_ROOM_LEFT] = tell_gap};
    Buffer text = {.arena = arena};
    tellers[check->ceiling.rule](check, &text);
    if (!check->ceiling.certain) {
        tell_doubt(check, &text);
    }
    if (check->given->model_count > check->scores.model_count) {
        buffer_format(&text, " Only the top %s of %s models were judged.",
                      number_count(check->scores.model_count).text,
                      number_count(check->given->model_count).text);
    }
    report_answer(report, "%s", buffer_text(&text));
}

static const char *advice_for(const Ceiling *ceiling) {
    static const char *const advice[] = {
        [RULE_FLOOR] = "check that the scoring works, then add easier tasks or give partial credit",
        [RULE_CEILING] = "add harder tasks, or compare the models on something else, such as cost",
        [RULE_TOLD_APART] = "keep using these tasks, and check again when the leaders change",
        [RULE_SMALL_GAP] = "before taking close scores to mean equal models, add harder tasks or "
                           "try a very different model, whose clear win would rule a ceiling out",
        [RULE_MAYBE_LUCK] = "run each model more times on each task, which will show whether the "
                            "room is real",
        [RULE_ROOM_LEFT] =
            "keep these tasks, and add more of them if you need to separate the two leaders"};
    if (ceiling->rule == RULE_ROOM_LEFT && ceiling->is_pass_fail &&
        ceiling->cross_fitted_tasks == 0) {
        return "keep these tasks, run each model several times to learn how much of the room is "
               "luck, and add more tasks if you need to separate the two leaders";
    }
    if (ceiling->rule == RULE_TOLD_APART && ceiling->gap.value <= ceiling->margin) {
        return "keep using these tasks, and prepare harder ones for when a rival catches the "
               "leader";
    }
    return advice[ceiling->rule];
}

void ceiling_advise(const CeilingCheck *check, bool stands_alone, Report *report) {
    report_paragraph(report,
                     stands_alone && check->reversals.suspect_count > 0
                         ? "What to do: check the tasks that favour weaker models; then %s."
                         : "What to do: %s.",
                     advice_for(&check->ceiling));
}
