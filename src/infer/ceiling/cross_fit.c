/* The bound without luck: winners and leaders are chosen on alternate repeats and scored on the
 * others, both ways round. Tied models share a place, so the order of models does not matter. */
#include "base/moments.h"
#include "infer/ceiling/series.h"
#include <math.h>

enum { HALVES = 2, LEADERS = 2 };

typedef struct Halves {
    size_t model_count;
    size_t task_count;
    double tolerance;
    double *utilities[HALVES]; /* [model][task] */
    bool *lacking;             /* by task: some model has only one score */
} Halves;

static void split_cell(const double *values, size_t count, double factor, double *means) {
    Sum sums[HALVES] = {0};
    size_t seen = 0;
    for (size_t repeat = 0; repeat < count; repeat++) {
        if (!isnan(values[repeat])) {
            sum_add(&sums[seen++ % HALVES], values[repeat] * factor);
        }
    }
    const size_t second = seen / HALVES;
    means[0] = sum_total(sums[0]) / (double)(seen - second);
    means[1] = second == 0 ? NAN : sum_total(sums[1]) / (double)second;
}

static Status split_repeats(Context *context, const Scores *scores, double factor, Halves *halves) {
    NEW(context->arena, halves->lacking, scores->task_count);
    NEW(context->arena, halves->utilities[0], scores->model_count * scores->task_count);
    NEW(context->arena, halves->utilities[1], scores->model_count * scores->task_count);
    for (size_t model = 0; model < scores->model_count; model++) {
        for (size_t task = 0; task < scores->task_count; task++) {
            double means[HALVES];
            split_cell(scores_at(scores, model, task), scores->repeat_count, factor, means);
            halves->utilities[0][model * scores->task_count + task] = means[0];
            halves->utilities[1][model * scores->task_count + task] = means[1];
            halves->lacking[task] |= isnan(means[1]) != 0;
        }
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

void weigh_leaders(const double *means, size_t count, double tolerance, double *weights) {
    double first = -INFINITY;
    double second = -INFINITY;
    for (size_t model = 0; model < count; model++) {
        second = fmax(second, fmin(first, means[model]));
        first = fmax(first, means[model]);
    }
    const double clear = first > second + tolerance ? 1 : 0;
    double tied = 0;
    for (size_t model = 0; model < count; model++) {
        tied += fabs(means[model] - second) <= tolerance;
    }
    for (size_t model = 0; model < count; model++) {
        const bool is_tied = fabs(means[model] - second) <= tolerance;
        const double places = is_tied ? (LEADERS - clear) / tied : means[model] > second;
        weights[model] = places / LEADERS;
    }
}

static Status choose_leaders(Context *context, const Scores *scores, const Halves *halves,
                             const double *choosing, double **weights) {
    double *means;
    double *covered;
    NEW(context->arena, means, halves->model_count);
    NEW(context->arena, covered, halves->task_count);
    NEW(context->arena, *weights, halves->model_count);
    for (size_t model = 0; model < halves->model_count; model++) {
        for (size_t task = 0; task < halves->task_count; task++) {
            covered[task] =
                halves->lacking[task] ? NAN : choosing[model * halves->task_count + task];
        }
        means[model] = mean_over_tasks(scores, covered);
    }
    weigh_leaders(means, halves->model_count, halves->tolerance, *weights);
    return ASSAY_OK;
}

static void score_task(const Halves *halves, size_t half, const double *weights, size_t task,
                       Utilities *utilities) {
    const size_t stride = halves->task_count;
    const double *choosing = halves->utilities[half] + task;
    const double *scoring = halves->utilities[1 - half] + task;
    double best = -INFINITY;
    for (size_t model = 0; model < halves->model_count; model++) {
        best = choosing[model * stride] > best ? choosing[model * stride] : best;
    }
    double winners = 0;
    double total = 0;
    double leaders = 0;
    for (size_t model = 0; model < halves->model_count; model++) {
        const double wins = choosing[model * stride] >= best - halves->tolerance;
        winners += wins;
        total += wins * scoring[model * stride];
        leaders += weights[model] * scoring[model * stride];
    }
    utilities->series[SERIES_CROSS_BOUND][task] += total / winners / HALVES;
    utilities->series[SERIES_CROSS_GAP][task] += (total / winners - leaders) / HALVES;
}

Status cross_fit(Context *context, const Scores *scores, Utilities *utilities, size_t *covered) {
    const ArenaMark mark = arena_mark(context->arena);
    Halves halves = {.model_count = scores->model_count,
                     .task_count = scores->task_count,
                     .tolerance = utilities->tolerance};
    *covered = 0;
    if (scores->repeat_count > 1) {
        TRY(split_repeats(context, scores, utilities->factor, &halves));
        for (size_t task = 0; task < scores->task_count; task++) {
            *covered += !halves.lacking[task];
        }
    }
    /* A minority of tasks cannot speak for the benchmark. */
    *covered = *covered < 2 || 2 * *covered < scores->task_count ? 0 : *covered;
    for (size_t task = 0; task < scores->task_count; task++) {
        const double start = *covered == 0 || halves.lacking[task] ? NAN : 0;
        utilities->series[SERIES_CROSS_BOUND][task] = utilities->series[SERIES_CROSS_GAP][task] =
            start;
    }
    for (size_t half = 0; *covered > 0 && half < HALVES; half++) {
        double *weights;
        TRY(choose_leaders(context, scores, &halves, halves.utilities[half], &weights));
        for (size_t task = 0; task < scores->task_count; task++) {
            if (!halves.lacking[task]) {
                score_task(&halves, half, weights, task, utilities);
            }
            TRY(progress_poll(context));
        }
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
