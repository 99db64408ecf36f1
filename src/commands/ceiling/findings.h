/* A ceiling check's findings, between working them out and telling them. */
#ifndef ASSAY_COMMANDS_CEILING_FINDINGS_H
#define ASSAY_COMMANDS_CEILING_FINDINGS_H

#include "commands/ceiling/ceiling.h"
#include "infer/ceiling.h"

typedef struct CeilingFindings {
    Scores scores;        /* of the models judged, on the tasks that every model has */
    size_t field_size;    /* the number of models before --top */
    const char *baseline; /* may be NULL */
    Reversals reversals;  /* among the whole field */
    Ceiling ceiling;
    Estimate *means; /* by model */
    const double *mean_ranks;
    const char *task; /* what one is called */
    Style score_style;
    Style difference_style;
    bool stands_alone; /* rather than inside a report that already shows the scores */
} CeilingFindings;

static inline const char *leader_name(const CeilingFindings *findings, size_t place) {
    return findings->scores.models[findings->ceiling.order[place]];
}

static inline NumberText score(const CeilingFindings *findings, double value) {
    return show(value, findings->score_style);
}

static inline NumberText difference(const CeilingFindings *findings, double value) {
    return show(value, findings->difference_style);
}

/* As ceiling_of_scores on `overall`, at the root, with the keys of each of `parts` under
 * `by_dataset`.
 */
MUST_USE Status ceiling_of_parts(Context *context, const Scores *overall, const Scores *parts,
                                 size_t part_count, const CeilingOptions *options, Report *report);

/* The verdict, its reason and how sure it is. */
MUST_USE Status ceiling_answer(Context *context, const CeilingFindings *findings, Report *report);

/* What to do next. */
void ceiling_advise(const CeilingFindings *findings, Report *report);

void ceiling_put_model(const CeilingFindings *findings, size_t model, Value *list);
void ceiling_put_suspects(const CeilingFindings *findings, Value *list);
void ceiling_put_keys(const CeilingFindings *findings, Value *into);

/* The figures that the verdict rests on, and what the benchmark can resolve. */
MUST_USE Status ceiling_evidence(Context *context, const CeilingFindings *findings, Report *report);

/* `findings->scores` task by task, the bound against the number of models, and difficulty. */
MUST_USE Status ceiling_figures(Context *context, const CeilingFindings *findings, Report *report);

/* Which tasks tell models apart and which look wrong, and a table of them all for programs. */
MUST_USE Status ceiling_tell_tasks(Context *context, const CeilingFindings *findings,
                                   Report *report);

#endif
