/* Leaders picked from many models were partly lucky, so their mean is too high and the gap too
 * small. Picking them on half of the tasks and scoring them on the rest shows by how much. */
#include "base/random.h"
#include "infer/ceiling/series.h"
#include <math.h>

enum { MAX_BLOCKS = 32, HALVINGS = 200 };

/* Tasks are dealt into a few blocks, whole clusters together, so that a halving is cheap. */
typedef struct Blocks {
    size_t count;
    size_t model_count;
    double sizes[MAX_BLOCKS];
    double *totals; /* [model][block], of utilities less the leaders' on the same task */
} Blocks;

static Status deal_blocks(Context *context, const Scores *means, const Utilities *utilities,
                          Blocks *blocks) {
    const size_t units = design_cluster_count(&means->design, means->task_count);
    *blocks = (Blocks){.count = units < MAX_BLOCKS ? units : MAX_BLOCKS,
                       .model_count = means->model_count};
    NEW(context->arena, blocks->totals, means->model_count * blocks->count);
    for (size_t task = 0; task < means->task_count; task++) {
        const size_t block = design_cluster_of(&means->design, task) % blocks->count;
        const double weight = task_weight(means, task);
        blocks->sizes[block] += weight;
        for (size_t model = 0; model < means->model_count; model++) {
            blocks->totals[model * blocks->count + block] +=
                weight * (*scores_at(means, model, task) * utilities->factor -
                          utilities->series[SERIES_LEADERS][task]);
        }
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

/* Each model's mean over the blocks whose bit is set in `half`. */
static void average_half(const Blocks *blocks, uint64_t half, double *means) {
    for (size_t model = 0; model < blocks->model_count; model++) {
        double total = 0;
        double size = 0;
        for (size_t block = 0; block < blocks->count; block++) {
            const double counts = (double)((half >> block) & 1U);
            total += counts * blocks->totals[model * blocks->count + block];
            size += counts * blocks->sizes[block];
        }
        means[model] = size > 0 ? total / size : 0;
    }
}

static uint64_t draw_half(Random *random, size_t count) {
    uint64_t half = 0;
    for (size_t block = 0, wanted = count / 2; wanted > 0; block++) {
        if (random_below(random, (uint32_t)(count - block)) < wanted) {
            half |= UINT64_C(1) << block;
            wanted--;
        }
    }
    return half;
}

/* The mean `scored` of the models that have the greatest `chosen`. */
static double score_best(const double *chosen, const double *scored, size_t count) {
    const double best = moments_of(chosen, count).greatest;
    double total = 0;
    double tied = 0;
    for (size_t model = 0; model < count; model++) {
        total += chosen[model] == best ? scored[model] : 0;
        tied += chosen[model] == best;
    }
    return total / tied;
}

Status find_optimism(Context *context, const Scores *means, const Utilities *utilities,
                     Optimism *optimism) {
    *optimism = (Optimism){0};
    if (means->design.clusters != NULL && means->design.cluster_count < 2) {
        return ASSAY_OK;
    }
    const size_t count = means->model_count;
    Blocks blocks;
    double *chosen;
    double *scored;
    double *weights;
    TRY(deal_blocks(context, means, utilities, &blocks));
    NEW(context->arena, chosen, count);
    NEW(context->arena, scored, count);
    NEW(context->arena, weights, count);
    average_half(&blocks, UINT64_MAX, chosen);
    optimism->best = moments_of(chosen, count).greatest;
    Random random = random_stream(context->seed, "ceiling-halves", 0);
    for (size_t halving = 0; halving < HALVINGS; halving++) {
        const uint64_t half = draw_half(&random, blocks.count);
        average_half(&blocks, half, chosen);
        average_half(&blocks, ~half, scored);
        weigh_leaders(chosen, count, 0, weights);
        for (size_t model = 0; model < count; model++) {
            optimism->leaders -= weights[model] * scored[model] / HALVINGS;
        }
        optimism->best -= score_best(chosen, scored, count) / HALVINGS;
    }
    *optimism = (Optimism){fmax(0, optimism->best), count > 2 ? fmax(0, optimism->leaders) : 0};
    return ASSAY_OK;
}
