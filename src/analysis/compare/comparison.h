/* A comparison's findings, between working them out and reporting them. */
#ifndef ASSAY_ANALYSIS_COMPARE_COMPARISON_H
#define ASSAY_ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/compare.h"
#include "infer/ranks.h"
#include "infer/test.h"

typedef struct Pair {
    size_t a;
    size_t b;
    TestResult result;
    double p_adjusted;
    bool significant;
    bool fragile;      /* significant, but not by the stricter test */
    double detectable; /* if not significant: infinite if no difference could be, NaN if unknown */
} Pair;

typedef struct Comparison {
    Scores scores;         /* one repeat and no gaps; no values if there is no test */
    const double *weights; /* by task; may be NULL */
    const Estimate *means; /* by model */
    double level;
    Adjustment adjust;

    const Test *test;        /* NULL if none applies */
    const int32_t *standing; /* the models, best mean first */
    ModelRanks ranks;
    bool has_omnibus;
    Friedman omnibus;
    double critical_difference;

    Pair *pairs; /* in input order: (0, 1), (0, 2), ... (1, 2), ... */
    size_t pair_count;
    size_t significant_count;
} Comparison;

static inline size_t pair_index(size_t model_count, size_t a, size_t b) {
    return a * (2 * model_count - a - 1) / 2 + (b - a - 1);
}

/* Each fills in the findings, given the members up to `test`. */
MUST_USE Status comparison_test(Context *context, Comparison *comparison);
MUST_USE Status comparison_without_test(Context *context, Comparison *comparison,
                                        const char *reason);

/* The pair of two models in either order. Its difference and lean follow that order; its statistic
 * does not. */
Pair comparison_pair(const Comparison *comparison, size_t a, size_t b);

/* Whether the test's evidence, strong or weak, is that a is the better. */
static inline bool pair_favours_a(const Comparison *comparison, const Pair *pair) {
    return comparison->scores.scale.lower_is_better ? pair->result.lean < 0 : pair->result.lean > 0;
}

static inline bool is_adjusted(const Comparison *comparison) {
    return comparison->pair_count > 1 && comparison->adjust != ADJUST_NONE;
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

void comparison_add_notes(Context *context, const Comparison *comparison);
MUST_USE Status comparison_answer(Context *context, const Comparison *comparison, Report *report);

/* The keys, the tables and the statement of method. */
void comparison_report(const Comparison *comparison, Report *report, Value *into);

#endif
