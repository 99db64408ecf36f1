/* Tied blocks, AUC and average precision, each in one pass over a Ranking. */
#include <math.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "metric/ranking/steps.h"
#include "metric/weighted.h"

enum { LEAST_PARALLEL_ROWS = 1 << 15 };

bool ranking_next(const Ranking *ranking, TiedBlock *block) {
    const uint64_t positive_key = key_at(&ranking->positives, block->positive_end);
    const uint64_t negative_key = key_at(&ranking->negatives, block->negative_end);
    const uint64_t key = positive_key < negative_key ? positive_key : negative_key;
    if (key == NO_KEY) {
        return false;
    }
    const Run positives = run_below(&ranking->positives, block->positive_end, key + 1);
    const Run negatives = run_below(&ranking->negatives, block->negative_end, key + 1);
    *block = (TiedBlock){.score = 0.0 - sort_key_value(key),
                         .positives = positives.weight,
                         .negatives = negatives.weight,
                         .positive_end = positives.end,
                         .negative_end = negatives.end};
    return true;
}

/* Over one side's rows, of how much of the other side is above each, ties counting half. */
typedef struct Overtaken {
    double sum;
    double squares;
} Overtaken;

static inline void add_overtaken(Overtaken *overtaken, double weight, double above) {
    overtaken->sum += weight * above;
    overtaken->squares += weight * above * above;
}

/* The variance of the mean of one side's placements. */
static double placement_variance(Overtaken overtaken, double count, double other_count) {
    const double spread = fmax(overtaken.squares - overtaken.sum * (overtaken.sum / count), 0);
    return spread / (count - 1) / count / (other_count * other_count);
}

/* The variance is that of DeLong, DeLong and Clarke-Pearson (1988). */
static RankValue auc_of(const Ranking *ranking) {
    const double positives = ranking->positives.weight;
    const double negatives = ranking->negatives.weight;
    /* A power of two, so that whole counts stay exact and no product of weights overflows. */
    const double scale = ranking->positives.weights == NULL ? 1 : ldexp(1, -ilogb(positives));
    Overtaken wrong = {0};
    Overtaken right = {0};
    double above = 0;
    for (Step step = {0}; next_step(ranking, &step);) {
        const double here = scale * step.positives.weight;
        add_overtaken(&wrong, here, step.false_positives - step.tied.weight / 2);
        add_overtaken(&right, step.passed.weight, above);
        add_overtaken(&right, step.tied.weight, above + here / 2);
        above += here;
    }
    const bool is_separated = right.sum == 0 || wrong.sum == 0;
    return (RankValue){.value = right.sum / (right.sum + wrong.sum),
                       .variance = is_separated
                                       ? 0
                                       : placement_variance(wrong, positives, negatives) +
                                             placement_variance(right, negatives, positives)};
}

/* The variance is the sum of the squared influence values (see influence.c). Those hold sums over
 * later steps; multiplied out, their squares need only sums over earlier ones. */
static RankValue average_precision_of(const Ranking *ranking) {
    double hits = 0;   /* the sum over positives of the precision at each */
    double misses = 0; /* of 1 - precision */
    double mixed = 0;  /* of their product */
    double squares = 0;
    for (Step step = {0}; next_step(ranking, &step);) {
        const double here = step.positives.weight;
        if (here > 0) {
            const double called = step.true_positives + step.false_positives;
            const double miss = step.false_positives / called;
            const double hit = here * (step.true_positives / called);
            hits += hit;
            misses += here * miss;
            squares +=
                here / called * (hit * miss + 2 * (mixed - miss * misses)) + here * miss * miss;
            mixed += hit * miss;
        }
    }
    const double positives = hits + misses;
    const double rows = positives + ranking->negatives.weight;
    squares += misses / positives * (2 * mixed - misses);
    return (RankValue){.value = hits / positives,
                       .variance = fmax(squares, 0) / (positives * positives) * rows / (rows - 1)};
}

RankValue ranking_measure(const Ranking *ranking, RankMeasure measure) {
    if (ranking->positives.weight == 0) {
        return (RankValue){NAN, "no row is positive", NAN};
    }
    if (ranking->negatives.weight == 0 && measure != RANK_AVERAGE_PRECISION) {
        return (RankValue){NAN, "no row is negative", NAN};
    }
    RankValue found =
        measure == RANK_AVERAGE_PRECISION ? average_precision_of(ranking) : auc_of(ranking);
    if (ranking->positives.count < 2 || ranking->negatives.count < 2 ||
        ranking->positives.weights != NULL || ranking->source.clusters != NULL) {
        found.variance = NAN;
    }
    return found;
}

typedef struct BothMeasures {
    const Ranking *ranking;
    RankValue *values[2]; /* by RankMeasure */
} BothMeasures;

static Status measure_one(Context *context, void *shared, size_t measure) {
    (void)context;
    const BothMeasures *both = shared;
    *both->values[measure] = ranking_measure(both->ranking, (RankMeasure)measure);
    return ASSAY_OK;
}

Status ranking_measure_both(Context *context, const Ranking *ranking, RankValue *auc,
                            RankValue *average_precision) {
    BothMeasures both = {ranking, {[RANK_AUC] = auc, [RANK_AVERAGE_PRECISION] = average_precision}};
    Context team = *context;
    team.threads = ranking->source.count < LEAST_PARALLEL_ROWS ? 1 : context->threads;
    return parallel_for(&team, COUNT_OF(both.values), measure_one, &both);
}

static Status reweigh_side(Arena *arena, const double *row_weights, RankedSide *side) {
    double *weights = NULL;
    NEW_UNSET(arena, weights, side->count);
    double total = 0;
    for (size_t i = 0; i < side->count; i++) {
        weights[i] = row_weights[side->rows[i]];
        total += weights[i];
    }
    side->weights = weights;
    side->weight = total;
    return ASSAY_OK;
}

Status ranking_reweigh(Arena *arena, const Ranking *ranking, RankMeasure measure,
                       const double *weights, double *value) {
    const ArenaMark mark = arena_mark(arena);
    Ranking reweighed = *ranking;
    TRY(reweigh_side(arena, weights, &reweighed.positives));
    TRY(reweigh_side(arena, weights, &reweighed.negatives));
    *value = ranking_measure(&reweighed, measure).value;
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

Status ranking_recount(Arena *arena, const Ranking *ranking, RankMeasure measure,
                       const int32_t *counts, double *value) {
    const ArenaMark mark = arena_mark(arena);
    double *weights = NULL;
    NEW_UNSET(arena, weights, ranking->source.count);
    for (size_t row = 0; row < ranking->source.count; row++) {
        weights[row] = counts[row] * weight_at(ranking->source.weights, row);
    }
    TRY(ranking_reweigh(arena, ranking, measure, weights, value));
    arena_rewind(arena, mark);
    return ASSAY_OK;
}
