/* What a fitted model is, in terms common to all learners, so that one piece of code can print,
 * count and code any tree, rule list or formula. */
#ifndef ASSAY_LEARN_DESCRIPTION_H
#define ASSAY_LEARN_DESCRIPTION_H

#include "data/dataset.h"

typedef enum Relation {
    RELATION_ALWAYS,
    RELATION_EQUALS,  /* nominal: `level` */
    RELATION_DIFFERS, /* nominal: any but `level` */
    RELATION_AMONG,   /* nominal: `levels` */
    RELATION_AT_MOST, /* numeric: `threshold`, as are the next three */
    RELATION_ABOVE,
    RELATION_AT_LEAST,
    RELATION_BELOW,
    RELATION_MISSING
} Relation;

typedef struct Condition {
    Relation relation;
    size_t feature;
    double threshold;
    int32_t level;
    const bool *levels; /* by level */
    bool takes_missing; /* a row that lacks the value meets it */
} Condition;

bool condition_holds(const Condition *condition, const Dataset *dataset, int32_t row);

/* A tree's nodes run depth first from the root, whose condition is RELATION_ALWAYS. */
typedef struct Branch {
    size_t depth;
    Condition condition; /* that leads here from the parent */
    bool is_leaf;
    double prediction; /* of a leaf: its value, or its class's index */
    double
        missing_share; /* where a row that lacks the value is divided: the part that comes here */
} Branch;

typedef struct Rule {
    const Condition *conditions; /* all must hold; the default rule has none */
    size_t condition_count;
    double prediction;
} Rule;

typedef struct Term {
    const char *name;           /* "(intercept)", "age", "colour = red" */
    const double *coefficients; /* one for each equation, in the features' own units */
} Term;

/* A learner fills in the one form that its model has, or none. */
typedef struct Description {
    const char *summary; /* a sentence on what the model is; may be NULL beside a form */

    const Branch *branches;
    size_t branch_count;

    const Rule *rules; /* the first that a row meets decides */
    size_t rule_count;

    const Term *terms;
    size_t term_count;
    const char *const *equations; /* what each column of coefficients predicts */
    size_t equation_count;

    /* The model's outputs maximise a likelihood with this many free parameters, not counting a
     * regression's variance; effective ones under a penalty. 0 if it has no such likelihood. */
    double likelihood_parameters;
} Description;

/* A model's size. What does not apply to it is NaN. */
typedef struct Complexity {
    double nodes;
    double leaves;
    double depth;
    double rules;
    double literals;   /* the conditions in all rules, or on all paths to leaves */
    double parameters; /* the numbers that it stores: every model has some */
} Complexity;

static inline Complexity complexity_of_parameters(double parameters) {
    const double none = __builtin_nan("");
    return (Complexity){none, none, none, none, none, parameters};
}

#endif
