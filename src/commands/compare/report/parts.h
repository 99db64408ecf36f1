/* The parts of a comparison's report. */
#ifndef ASSAY_COMMANDS_COMPARE_REPORT_PARTS_H
#define ASSAY_COMMANDS_COMPARE_REPORT_PARTS_H

#include "commands/compare/report.h"

/* Sets `*pairs` to the list of pairs. */
MUST_USE Status put_comparison(const Context *context, const Comparison *comparison, Value *into,
                               const Value **pairs);
MUST_USE Status put_parts(const Context *context, const Comparison *comparison, Value *into);
void put_leader(const Scores *scores, size_t leader, bool is_assumed, Value *into);
void put_gate(const Scores *scores, const CompareOptions *options, const Requirement *requirements,
              size_t count, bool lacks_results, Value *into);
void put_strength(const Comparison *comparison, const Pair *pair, Value *row);
void put_model(const Comparison *comparison, size_t model, Value *list);

/* The whole of compare_results, for results that are totals. */
MUST_USE Status compare_totals(Context *context, const Results *results,
                               const CompareOptions *options, Report *report, Value *into);

/* It opens an answer that depends on it. */
#define ASSUMED_DIRECTION "If higher is better, "

static inline bool assumes_direction(const Comparison *comparison) {
    return comparison->results != NULL && comparison->results->assumes_direction;
}

/* "p = 0.032" or "p < 0.001". */
const char *describe_p(Arena *arena, double p);

/* "p = 0.032", "adjusted p < 0.001", or a posterior probability. */
const char *describe_strength(Arena *arena, const Comparison *comparison, const Pair *pair);

void comparison_add_notes(Context *context, const Comparison *comparison);
MUST_USE Status comparison_answer(Arena *arena, const Comparison *comparison, Report *report);
void report_gate(Context *context, const Comparison *comparison, Report *report, Value *into);
void comparison_evidence(Arena *arena, const Comparison *comparison, const Value *pairs,
                         bool stands_alone, Report *report);

/* `shows_scores` is false where the models' own intervals are drawn elsewhere. */
MUST_USE Status comparison_figures(Arena *arena, const Comparison *comparison, bool shows_scores,
                                   Report *report);

static inline bool shows_parts(const Comparison *comparison) {
    return comparison->part_count > 0 &&
           (comparison->fold_test != NULL || suite_size(comparison) > 0);
}

static inline const char *difference_noun(const Method *test) {
    return test->abilities & GIVES_SHIFT ? "shift" : "difference";
}

static inline const char *omnibus_title(const Comparison *comparison) {
    return has_friedman(comparison) ? "Friedman's test" : "Cochran's Q test";
}

/* "95" */
static inline NumberText level_text(const Comparison *comparison) {
    const int digits = 12; /* few enough to hide the product's rounding */
    return number_rounded(100 * comparison->level, digits);
}

static inline Style score_style(const Comparison *comparison) {
    return comparison->scores.scale.is_fraction ? STYLE_PERCENT : STYLE_PLAIN;
}

static inline Style difference_style(const Comparison *comparison) {
    return comparison->scores.scale.is_fraction ? STYLE_POINTS : STYLE_PLAIN;
}

#endif
