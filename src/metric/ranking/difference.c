/* DeLong's comparison of two models' AUCs on the same rows. */
#include "base/parallel.h"
#include "metric/ranking/steps.h"

/* Placements times twice the other side's size are whole numbers, so that two models with the same
 * order differ by exactly 0. */
typedef struct PlacedModel {
    ScoredRows rows;
    uint32_t *doubled; /* by row */
} PlacedModel;

/* Gives each row of a side how many of the other side are above it, plus how many are not below.
 * The merge avoids branching on which side comes next, which cannot be predicted. */
static void place_sides(const Ranking *ranking, uint32_t *doubled) {
    const RankedSide positives = ranking->positives;
    const RankedSide negatives = ranking->negatives;
    for (size_t p = 0, n = 0; p < positives.count || n < negatives.count;) {
        const uint64_t positive_key = key_at(&positives, p);
        const uint64_t negative_key = key_at(&negatives, n);
        if (positive_key != negative_key) {
            const size_t is_positive = positive_key < negative_key;
            const int32_t *rows[] = {negatives.rows + n, positives.rows + p};
            const size_t others_above[] = {p, n};
            doubled[*rows[is_positive]] = (uint32_t)(2 * others_above[is_positive]);
            p += is_positive;
            n += 1 - is_positive;
            continue;
        }
        const Run tied_positives = run_below(&positives, p, positive_key + 1);
        const Run tied_negatives = run_below(&negatives, n, positive_key + 1);
        for (; p < tied_positives.end; p++) {
            doubled[positives.rows[p]] = (uint32_t)(tied_negatives.start + tied_negatives.end);
        }
        for (; n < tied_negatives.end; n++) {
            doubled[negatives.rows[n]] = (uint32_t)(tied_positives.start + tied_positives.end);
        }
    }
}

static Status place_model(Context *context, void *shared, size_t index) {
    const PlacedModel *model = (const PlacedModel *)shared + index;
    Ranking ranking;
    TRY(ranking_build(context, &model->rows, true, &ranking));
    place_sides(&ranking, model->doubled);
    return ASSAY_OK;
}

/* The sums over the negatives or the positives. */
typedef struct SideSums {
    int64_t count;
    int64_t first;
    int64_t second;
    double mean_difference;
    double squares;
} SideSums;

static AucDifference compare_placed(const ScoredRows *rows, const uint32_t *first,
                                    const uint32_t *second) {
    SideSums sides[2] = {{0}};
    for (size_t row = 0; row < rows->count; row++) {
        SideSums *side = &sides[rows->classes[row] == rows->positive];
        side->count++;
        side->first += first[row];
        side->second += second[row];
    }
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        sides[i].mean_difference =
            (double)(sides[i].first - sides[i].second) / (double)sides[i].count;
    }
    for (size_t row = 0; row < rows->count; row++) {
        SideSums *side = &sides[rows->classes[row] == rows->positive];
        const double deviation = (double)first[row] - (double)second[row] - side->mean_difference;
        side->squares += deviation * deviation;
    }
    const double negatives = (double)sides[0].count;
    const double positives = (double)sides[1].count;
    const double pairs = 2 * positives * negatives;
    const double spread = sides[0].squares * negatives / (negatives - 1) +
                          sides[1].squares * positives / (positives - 1);
    return (AucDifference){.first = (double)sides[0].first / pairs,
                           .second = (double)sides[0].second / pairs,
                           .variance = spread / (pairs * pairs)};
}

Status auc_difference(Context *context, const ScoredRows *first, const double *second_scores,
                      AucDifference *difference) {
    const ArenaMark mark = arena_mark(context->arena);
    PlacedModel models[] = {{.rows = *first}, {.rows = *first}};
    models[1].rows.scores = second_scores;
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        models[i].rows.weights = NULL;
        NEW_UNSET(context->arena, models[i].doubled, first->count);
    }
    TRY(parallel_for(context, COUNT_OF(models), place_model, models));
    *difference = compare_placed(first, models[0].doubled, models[1].doubled);
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
