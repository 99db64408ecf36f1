/* One stage of RIPPER (Cohen 1995): the rules that tell one class from the commoner ones. */
#ifndef ASSAY_LEARN_RIPPER_STAGE_H
#define ASSAY_LEARN_RIPPER_STAGE_H

#include "learn/training.h"

enum { WORD_BITS = 64 };

typedef struct RipperSettings {
    int64_t folds;
    double min_weight;
    int64_t optimisations;
} RipperSettings;

/* Weight outside the stage's class, and in it. */
typedef struct Coverage {
    double negative;
    double positive;
} Coverage;

typedef struct Instance {
    int32_t row;
    int32_t place; /* among the stage's instances */
    Coverage weight;
} Instance;

typedef struct Instances {
    Instance *items; /* by ascending row */
    size_t count;
} Instances;

typedef struct Clause {
    Condition *conditions;
    size_t count;
    size_t capacity;
    int32_t *places; /* of the instances that meet them all */
    size_t place_count;
    bool is_withdrawn;
} Clause;

typedef struct Stage {
    Context *context;
    Arena *arena;
    const Dataset *dataset;
    const RipperSettings *settings;
    Random random;
    double possible_conditions;
    double false_positive_share; /* expected, of all errors */

    Instances all; /* the rows that earlier stages left */
    Coverage total;

    Clause *clauses;
    size_t clause_count;
    size_t clause_capacity;
    int32_t *votes;   /* by place: how many clauses cover it */
    Coverage covered; /* of the instances that have votes */
    double clause_bits;

    /* Scratch, each with room for all. */
    Instances open; /* not covered by the clauses before the one at hand */
    Instances growing;
    Instances pruning;
    Instances passing;
    int32_t *order;
    double *pruning_shares;

    /* By level or rank, and zero between uses. */
    Coverage *bins;
    uint64_t *bins_in_use;
} Stage;

static inline void coverage_add(Coverage *sum, Coverage term, double times) {
    sum->negative += times * term.negative;
    sum->positive += times * term.positive;
}

/* A missing value meets no condition. */
static inline bool row_meets(const Dataset *dataset, const Condition *conditions, size_t count,
                             int32_t row) {
    for (size_t index = 0; index < count; index++) {
        const Condition *test = &conditions[index];
        const Column *feature = &dataset->features[test->feature];
        if (!(test->relation == RELATION_EQUALS    ? feature->codes[row] == test->level
              : test->relation == RELATION_AT_MOST ? feature->numbers[row] <= test->threshold
                                                   : feature->numbers[row] > test->threshold)) {
            return false;
        }
    }
    return true;
}

/* How many levels or distinct values a feature has. */
size_t feature_code_count(const Dataset *dataset, size_t feature);

/* Sets `possible_conditions`: one for each level in `all`, and two for each distinct number. */
MUST_USE Status stage_count_conditions(Stage *stage);

Coverage instances_weight(Instances instances);

/* Keeps those that meet the conditions, or else those that fail them. `kept` may be `from`. */
void instances_select(const Dataset *dataset, Instances from, const Condition *conditions,
                      size_t count, bool meets, Instances *kept);

/* Adds the condition of greatest gain on `growing` until none gains. */
MUST_USE Status clause_grow(Stage *stage, Clause *clause);

/* Keeps the leading conditions that do best on `pruning`: by the clause's precision, or when it is
 * to take another's place, by the accuracy of the whole rule set. */
void clause_prune(Stage *stage, Clause *clause, bool is_substitute);

/* Quinlan's (1995) code lengths, for a clause and for the errors of the stage's rule set. */
double clause_length(size_t conditions, double possible_conditions);
double exceptions_length(Coverage total, Coverage covered, double false_positive_share);

/* Fills `clauses` for the instances in `all`. */
MUST_USE Status stage_learn(Stage *stage);

#endif
