/* Building one class's rule set, and optimising it. */
#include "learn/ripper/stage.h"

#include "base/order.h"

#include <math.h>
#include <string.h>

enum { MAX_SURPLUS_BITS = 64 };

#define ROUNDING 1e-9

static double stage_length(const Stage *stage) {
    return stage->clause_bits +
           exceptions_length(stage->total, stage->covered, stage->false_positive_share);
}

/* Counts a clause in (+1) or out (-1), and returns the weight that no other clause covers. */
static Coverage vote(Stage *stage, const Clause *clause, int32_t change) {
    Coverage own = {0};
    for (size_t index = 0; index < clause->place_count; index++) {
        const int32_t place = clause->places[index];
        const bool is_own = stage->votes[place] == (change < 0);
        coverage_add(&own, stage->all.items[place].weight, is_own);
        stage->votes[place] += change;
    }
    coverage_add(&stage->covered, own, change);
    stage->clause_bits += change * clause_length(clause->count, stage->possible_conditions);
    return own;
}

static bool is_mostly_right(Coverage covered) {
    return covered.positive > covered.negative * (1 + ROUNDING);
}

/* From the last clause back to `first`, withdraws each that does not pay for itself. */
static void withdraw_wasteful(Stage *stage, size_t first) {
    double length = stage_length(stage);
    for (size_t index = stage->clause_count; index-- > first;) {
        Clause *clause = &stage->clauses[index];
        const Coverage own = vote(stage, clause, -1);
        const double without = stage_length(stage);
        clause->is_withdrawn = !is_mostly_right(own) || without <= length;
        if (clause->is_withdrawn) {
            length = without;
        } else {
            vote(stage, clause, +1);
        }
    }
}

static void delete_wasteful(Stage *stage) {
    withdraw_wasteful(stage, 0);
    size_t kept = 0;
    for (size_t index = 0; index < stage->clause_count; index++) {
        stage->clauses[kept] = stage->clauses[index];
        kept += !stage->clauses[index].is_withdrawn;
    }
    stage->clause_count = kept;
}

/* The length with a clause at a vacant position, and without the later ones that it makes idle. */
static double length_with(Stage *stage, const Clause *clause, size_t position) {
    vote(stage, clause, +1);
    withdraw_wasteful(stage, position + 1);
    const double length = stage_length(stage);
    for (size_t index = position + 1; index < stage->clause_count; index++) {
        if (stage->clauses[index].is_withdrawn) {
            vote(stage, &stage->clauses[index], +1);
        }
    }
    vote(stage, clause, -1);
    return length;
}

static void add_share(Instances *instances, Instance instance, double share) {
    instance.weight =
        (Coverage){instance.weight.negative * share, instance.weight.positive * share};
    instances->items[instances->count] = instance;
    instances->count += share > 0;
}

/* Deals the open instances into folds, class by class, and keeps one fold for pruning. What another
 * clause covers is left out of it, since the clause at hand cannot change its fate. */
static void deal(Stage *stage) {
    const Instances open = stage->open;
    const size_t folds = (size_t)stage->settings->folds;
    size_t turns[2] = {0, 0};
    order_ascending(stage->order, open.count);
    random_shuffle(&stage->random, stage->order, open.count);
    for (size_t index = 0; index < open.count; index++) {
        const Coverage weight = open.items[stage->order[index]].weight;
        stage->pruning_shares[stage->order[index]] =
            deal_copies(weight.positive + weight.negative, folds, &turns[weight.positive > 0]);
    }
    stage->growing.count = stage->pruning.count = 0;
    for (size_t index = 0; index < open.count; index++) {
        const double share = stage->pruning_shares[index];
        add_share(&stage->growing, open.items[index], 1 - share);
        add_share(&stage->pruning, open.items[index],
                  stage->votes[open.items[index].place] == 0 ? share : 0);
    }
}

/* Grows a clause on from the conditions of `start`, prunes it, and finds what it covers. */
static Status make_clause(Stage *stage, Clause start, bool is_substitute, Clause *clause) {
    *clause = (Clause){0};
    RESERVE(stage->arena, clause->conditions, clause->capacity, start.count + 1);
    for (; clause->count < start.count; clause->count++) {
        clause->conditions[clause->count] = start.conditions[clause->count];
    }
    TRY(clause_grow(stage, clause));
    clause_prune(stage, clause, is_substitute);
    instances_select(stage->dataset, stage->all, clause->conditions, clause->count, true,
                     &stage->passing);
    NEW_UNSET(stage->arena, clause->places, stage->passing.count);
    for (; clause->place_count < stage->passing.count; clause->place_count++) {
        clause->places[clause->place_count] = stage->passing.items[clause->place_count].place;
    }
    return ASSAY_OK;
}

static void close_covered(Stage *stage, const Clause *clause) {
    instances_select(stage->dataset, stage->open, clause->conditions, clause->count, false,
                     &stage->open);
}

/* Adds clauses until one is wrong half the time, or the description has grown too long. */
static Status cover_open(Stage *stage) {
    double shortest = stage_length(stage);
    while (instances_weight(stage->open).positive > 0) {
        Clause clause;
        deal(stage);
        TRY(make_clause(stage, (Clause){0}, false, &clause));
        const Coverage own = vote(stage, &clause, +1);
        shortest = fmin(shortest, stage_length(stage));
        if (!is_mostly_right(own) || stage_length(stage) > shortest + MAX_SURPLUS_BITS) {
            vote(stage, &clause, -1);
            break;
        }
        RESERVE(stage->arena, stage->clauses, stage->clause_capacity, stage->clause_count + 1);
        stage->clauses[stage->clause_count++] = clause;
        close_covered(stage, &clause);
    }
    return ASSAY_OK;
}

/* Keeps a clause, its revision or a replacement: whichever gives the shortest description. */
static Status optimise_clause(Stage *stage, size_t position) {
    Clause *clause = &stage->clauses[position];
    Clause rivals[2];
    vote(stage, clause, -1);
    deal(stage);
    TRY(make_clause(stage, *clause, true, &rivals[0]));
    TRY(make_clause(stage, (Clause){0}, true, &rivals[1]));
    double shortest = length_with(stage, clause, position);
    for (size_t index = 0; index < COUNT_OF(rivals); index++) {
        const double length = length_with(stage, &rivals[index], position);
        if (length < shortest * (1 - ROUNDING)) {
            shortest = length;
            *clause = rivals[index];
        }
    }
    vote(stage, clause, +1);
    close_covered(stage, clause);
    return ASSAY_OK;
}

Status stage_learn(Stage *stage) {
    stage->total = instances_weight(stage->all);
    stage->covered = (Coverage){0};
    stage->clause_bits = 0;
    stage->clause_count = 0;
    memset(stage->votes, 0, stage->all.count * sizeof *stage->votes);
    for (int64_t pass = 0; pass <= stage->settings->optimisations; pass++) {
        instances_select(stage->dataset, stage->all, NULL, 0, true, &stage->open);
        for (size_t position = 0; position < stage->clause_count; position++) {
            TRY(optimise_clause(stage, position));
        }
        TRY(cover_open(stage));
        /* The first pass's clauses get a chance to be improved before any is deleted. */
        if (pass > 0 || stage->settings->optimisations == 0) {
            delete_wasteful(stage);
        }
    }
    return ASSAY_OK;
}
