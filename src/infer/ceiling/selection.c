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
        blocks->sizes[block]++;
        for (size_t model = 0; model < means->model_count; model++) {
            blocks->totals[model * blocks->count + block] +=
                *scores_at(means, model, task) * utilities->factor -
                utilities->series[SERIES_LEADERS][task];
        }
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

/* Each model's mean over the blocks whose bit is set in `half`, of which there must be some. */
static void average_half(const Blocks *blocks, uint64_t half, double *means) {
    for (size_t model = 0; model < blocks->model_count; model++) {
        double total = 0;
        double size = 0;
        for (size_t block = 0; block < blocks->count; block++) {
            const double counts = (double)((half >> block) & 1U);
            total += counts * blocks->totals[model * blocks->count + block];
            size += counts * blocks->sizes[block];
        }
        means[model] = total / size;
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

Status leaders_optimism(Context *context, const Scores *means, const Utilities *utilities,
                        double *optimism) {
    *optimism = 0;
    if (means->model_count == 2 ||
        (means->design.clusters != NULL && means->design.cluster_count < 2)) {
        return ASSAY_OK;
    }
    Blocks blocks;
    double *halves;
    double *weights;
    TRY(deal_blocks(context, means, utilities, &blocks));
    NEW(context->arena, halves, means->model_count);
    NEW(context->arena, weights, means->model_count);
    Random random = random_stream(context->seed, "ceiling-halves", 0);
    for (size_t halving = 0; halving < HALVINGS; halving++) {
        const uint64_t half = draw_half(&random, blocks.count);
        average_half(&blocks, half, halves);
        weigh_leaders(halves, means->model_count, 0, weights);
        average_half(&blocks, ~half, halves);
        for (size_t model = 0; model < means->model_count; model++) {
            *optimism -= weights[model] * halves[model] / HALVINGS;
        }
    }
    *optimism = fmax(0, *optimism);
    return ASSAY_OK;
}
