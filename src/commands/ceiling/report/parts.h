/* The parts of a ceiling check's report. `stands_alone` is false where it is part of a run's. */
#ifndef ASSAY_COMMANDS_CEILING_REPORT_PARTS_H
#define ASSAY_COMMANDS_CEILING_REPORT_PARTS_H

#include "commands/ceiling/report.h"

static inline const char *leader_name(const CeilingCheck *check, size_t place) {
    return check->scores.models[check->ceiling.order[place]];
}

static inline const char *task_noun(const CeilingCheck *check) {
    return scores_task_noun(&check->scores);
}

static inline Style score_style(const CeilingCheck *check) {
    return check->scores.scale.is_fraction ? STYLE_PERCENT : STYLE_PLAIN;
}

static inline Style difference_style(const CeilingCheck *check) {
    return check->scores.scale.is_fraction ? STYLE_POINTS : STYLE_PLAIN;
}

static inline NumberText score(const CeilingCheck *check, double value) {
    return show(value, score_style(check));
}

static inline NumberText difference(const CeilingCheck *check, double value) {
    return show(value, difference_style(check));
}

/* The verdict, its reason and how sure it is. */
void ceiling_answer(Arena *arena, const CeilingCheck *check, Report *report);

/* What to do next. */
void ceiling_advise(const CeilingCheck *check, bool stands_alone, Report *report);

/* What the verdict rests on, and what the benchmark can resolve. */
void ceiling_evidence(Context *context, const CeilingCheck *check, bool stands_alone,
                      Report *report);
void ceiling_put_model(const CeilingCheck *check, size_t model, Value *list);

/* The scores task by task, the bound against the number of models, and difficulty. */
MUST_USE Status ceiling_figures(Arena *arena, const CeilingCheck *check, Report *report);

/* Which tasks tell models apart and which look wrong, and a table of them all for programs. */
MUST_USE Status ceiling_tell_tasks(Context *context, const CeilingCheck *check, Report *report);
void ceiling_put_suspects(const CeilingCheck *check, Value *list);

#endif
