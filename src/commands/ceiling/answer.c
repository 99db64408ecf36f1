/* A ceiling check's verdict and advice, in words for someone who has never heard of one. */
#include "commands/ceiling/findings.h"
#include <math.h>

static void tell_floor(const CeilingFindings *findings, Buffer *text) {
    const Ceiling *ceiling = &findings->ceiling;
    const NumberText bottom = score(findings, ceiling->bottom);
    buffer_format(text,
                  "Floor effect: these %ss are too hard to show which model is better. Even the "
                  "best, %s, scores %s, where ",
                  findings->task, leader_name(findings, 0),
                  score(findings, ceiling->means[ceiling->order[0]]).text);
    if (findings->baseline != NULL) {
        buffer_format(text, "the baseline, %s, scores %s.", findings->baseline, bottom.text);
    } else {
        buffer_format(text, "%s is %s.",
                      isnan(findings->scores.chance) ? "the worst possible"
                                                     : "the score of guessing",
                      bottom.text);
    }
}

static void tell_ceiling(const CeilingFindings *findings, Buffer *text) {
    const Ceiling *ceiling = &findings->ceiling;
    buffer_format(text,
                  "Ceiling effect: these %ss are too easy for a better model to stand out. The "
                  "two best models average %s, and the best possible is %s.",
                  findings->task, score(findings, ceiling->leaders.value).text,
                  score(findings, ceiling->top).text);
}

static void tell_apart(const CeilingFindings *findings, Buffer *text) {
    const Ceiling *ceiling = &findings->ceiling;
    buffer_format(text,
                  "No ceiling effect: these %ss can still tell the two best models apart (%s "
                  "scores %s and %s %s).",
                  findings->task, leader_name(findings, 0),
                  score(findings, ceiling->means[ceiling->order[0]]).text, leader_name(findings, 1),
                  score(findings, ceiling->means[ceiling->order[1]]).text);
    if (ceiling->gap.value <= ceiling->margin) {
        buffer_format(text,
                      " But little room is in sight: the best model for each %s would beat their "
                      "average by only %s.",
                      findings->task, difference(findings, ceiling->gap.value).text);
    }
}

static void tell_gap(const CeilingFindings *findings, Buffer *text) {
    const Ceiling *ceiling = &findings->ceiling;
    const bool is_small = ceiling->rule == RULE_SMALL_GAP;
    const char *task = findings->task;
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
                  " Picking the best model for each %s would score %s, which is %s%s better than "
                  "the two leaders' average of %s.",
                  task, score(findings, ceiling->bound.value).text, is_small ? "only " : "",
                  difference(findings, ceiling->gap.value).text,
                  score(findings, ceiling->leaders.value).text);
    if (ceiling->rule == RULE_MAYBE_LUCK) {
        buffer_format(text, " When the picks are scored on other runs, that shrinks to %s.",
                      difference(findings, ceiling->cross_fitted_gap.value).text);
    }
}

static void tell_doubt(const CeilingFindings *findings, Buffer *text) {
    static const char *const rivals[] = {[RULE_FLOOR] = "a floor (tasks too hard for every model)",
                                         [RULE_CEILING] = "scores close to the best possible",
                                         [RULE_TOLD_APART] = "enough room",
                                         [RULE_SMALL_GAP] = "too little room",
                                         [RULE_MAYBE_LUCK] = "room that is only luck",
                                         [RULE_ROOM_LEFT] = "enough room"};
    const Ceiling *ceiling = &findings->ceiling;
    if (ceiling->certain) {
        return;
    }
    buffer_add(text, " This is not certain: ");
    if (ceiling->rival != ceiling->rule) {
        const Scores *scores = &findings->scores;
        const bool clustered = scores->design.clusters != NULL;
        const bool rules_out_luck =
            ceiling->rule == RULE_SMALL_GAP && ceiling->rival == RULE_MAYBE_LUCK;
        buffer_format(
            text, "with %s %ss, the intervals also allow %s.",
            number_count(clustered ? scores->design.cluster_count : scores->task_count).text,
            clustered ? "cluster" : findings->task,
            rules_out_luck ? "more room than that" : rivals[ceiling->rival]);
    } else if (isnan(ceiling->gap.high)) {
        buffer_format(text, "%s.", ceiling->gap.reason);
    } else {
        buffer_add(text, "each model ran once, so lucky passes count as room.");
    }
}

Status ceiling_answer(Context *context, const CeilingFindings *findings, Report *report) {
    static void (*const tellers[])(const CeilingFindings *, Buffer *) = {
        [RULE_FLOOR] = tell_floor,   [RULE_CEILING] = tell_ceiling, [RULE_TOLD_APART] = tell_apart,
        [RULE_SMALL_GAP] = tell_gap, [RULE_MAYBE_LUCK] = tell_gap,  [RULE_ROOM_LEFT] = tell_gap};
    Buffer text = {.arena = context->arena};
    const char *answer;
    tellers[findings->ceiling.rule](findings, &text);
    tell_doubt(findings, &text);
    if (findings->field_size > findings->scores.model_count) {
        buffer_format(&text, " Only the top %s of %s models were judged.",
                      number_count(findings->scores.model_count).text,
                      number_count(findings->field_size).text);
    }
    TRY(buffer_finish(&text, &answer));
    report_answer(report, "%s", answer);
    return ASSAY_OK;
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

void ceiling_advise(const CeilingFindings *findings, Report *report) {
    const bool has_suspects = findings->stands_alone && findings->reversals.suspect_count > 0;
    report_paragraph(report, "What to do: %s%s.",
                     has_suspects ? "check the tasks that favour weaker models; then " : "",
                     advice_for(&findings->ceiling));
}
