/* DeLong's comparison of two models' AUCs on the same rows. */
#include <math.h>

#include "base/parallel.h"
#include "metric/ranking/steps.h"

/* Placements times twice the other side's size are whole numbers, so that two models with the same
 * order differ by exactly 0. */
typedef struct PlacedModel {
    ScoredRows rows;
    uint32_t *doubled; /* by row */
    size_t positive_count;
    int64_t doubled_wins;
} PlacedModel;

static inline void place_run(const RankedSide *side, Run run, size_t value, uint32_t *doubled) {
    for (size_t i = run.start; i < run.end; i++) {
        doubled[side->rows[i]] = (uint32_t)value;
    }
}

/* Gives each row how many of the other side are above it, plus how many are not below. */
static void place_sides(const Ranking *ranking, uint32_t *doubled) {
    for (Step step = {0}; next_step(ranking, &step);) {
        const Run positives = step.positives;
        place_run(&ranking->negatives, step.passed, 2 * positives.start, doubled);
        place_run(&ranking->negatives, step.tied, positives.start + positives.end, doubled);
        place_run(&ranking->positives, positives, step.tied.start + step.tied.end, doubled);
    }
}

/* The sum over the negatives: twice the pairs in the right order, ties counting half. */
static int64_t doubled_wins(const PlacedModel *model) {
    int64_t wins = 0;
    for (size_t row = 0; row < model->rows.count; row++) {
        wins += model->doubled[row] * (model->rows.classes[row] != model->rows.positive);
    }
    return wins;
}

static Status place_model(Context *context, void *shared, size_t index) {
    PlacedModel *model = (PlacedModel *)shared + index;
    Ranking ranking;
    TRY(ranking_build(context, &model->rows, true, &ranking));
    place_sides(&ranking, model->doubled);
    model->positive_count = ranking.positives.count;
    model->doubled_wins = doubled_wins(model);
    return ASSAY_OK;
}

static AucDifference compare_placed(const PlacedModel *first, const PlacedModel *second) {
    const ScoredRows *rows = &first->rows;
    const double positives = (double)first->positive_count;
    const double negatives = (double)rows->count - positives;
    const double lead = (double)(first->doubled_wins - second->doubled_wins);
    const double means[] = {lead / negatives, -lead / positives};
    const double corrections[] = {negatives / (negatives - 1), positives / (positives - 1)};
    double spread = 0;
    for (size_t row = 0; row < rows->count; row++) {
        const size_t side = rows->classes[row] == rows->positive;
        const double deviation = (double)first->doubled[row] - second->doubled[row] - means[side];
        spread += corrections[side] * deviation * deviation;
    }
    const double pairs = 2 * positives * negatives;
    return (AucDifference){.first = (double)first->doubled_wins / pairs,
                           .second = (double)second->doubled_wins / pairs,
                           .variance =
                               fmin(positives, negatives) < 2 ? NAN : spread / (pairs * pairs)};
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
    *difference = compare_placed(&models[0], &models[1]);
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
