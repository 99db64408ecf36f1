/* What the models made of each task, and how the bound grows with their number. */
#include "base/moments.h"
#include "base/sort.h"
#include "infer/ceiling/series.h"
#include <math.h>

/* Pass/fail tasks hold two values at most, and need only be counted. */
static Status sort_utilities(Arena *arena, double *utilities, size_t count) {
    double least = utilities[0];
    double greatest = utilities[0];
    for (size_t model = 1; model < count; model++) {
        least = utilities[model] < least ? utilities[model] : least;
        greatest = utilities[model] > greatest ? utilities[model] : greatest;
    }
    size_t low = 0;
    size_t high = 0;
    for (size_t model = 0; model < count; model++) {
        low += utilities[model] == least;
        high += utilities[model] == greatest;
    }
    if (low + high < count) {
        return sort_numbers(arena, utilities, count);
    }
    for (size_t place = 0; place < count; place++) {
        utilities[place] = place < low ? least : greatest;
    }
    return ASSAY_OK;
}

static void profile_task(const double *sorted, size_t count, const Utilities *utilities,
                         size_t task, Ceiling *ceiling) {
    TaskProfile *tasks = &ceiling->tasks;
    const double top = ceiling->top * utilities->factor;
    const double best = sorted[count - 1];
    const bool differs = best - sorted[0] > utilities->tolerance;
    Sum total = {0};
    size_t solvers = 0;
    for (size_t place = 0; place < count; place++) {
        sum_add(&total, sorted[place]);
        solvers += sorted[place] >= top - utilities->tolerance;
    }
    tasks->best[task] = best / utilities->factor;
    tasks->worst[task] = (differs ? sorted[0] : best) / utilities->factor;
    tasks->mean[task] = (differs ? sum_total(total) / (double)count : best) / utilities->factor;
    tasks->solvers[task] = isnan(top) ? NAN : (double)solvers;
    tasks->discriminating += differs;
    tasks->all_solved += solvers == count;
    tasks->none_solved += best <= ceiling->worst * utilities->factor + utilities->tolerance;
}

/* The best of k models drawn from m is at place j or lower, counted from 1 at the worst, with
 * probability C(j, k) / C(m, k). Each such step down costs the distance between two places. */
static double expected_best(const double *by_place, size_t count, size_t drawn) {
    double best = by_place[count - 1];
    double no_higher = 1;
    for (size_t place = count - 1; place >= drawn; place--) {
        no_higher *= (double)(place + 1 - drawn) / (double)(place + 1);
        best -= no_higher * (by_place[place] - by_place[place - 1]);
    }
    return best;
}

static Status find_growth(Context *context, const Scores *means, const Sum *totals, double weight,
                          double factor, Ceiling *ceiling) {
    const size_t count = means->model_count;
    double *by_place;
    NEW(context->arena, by_place, count);
    NEW(context->arena, ceiling->growth, count);
    for (size_t place = 0; place < count; place++) {
        by_place[place] = sum_total(totals[place]) / weight;
    }
    for (size_t drawn = 1; drawn <= count; drawn++) {
        ceiling->growth[drawn - 1] = expected_best(by_place, count, drawn) / factor;
        TRY(progress_poll(context));
    }
    ceiling->second_best_bound = by_place[count - 2] / factor;
    return ASSAY_OK;
}

Status profile_tasks(Context *context, const Scores *means, const Utilities *utilities,
                     Ceiling *ceiling) {
    const size_t count = means->model_count;
    double *sorted;
    Sum weight = {0};
    Sum *totals; /* by place, from the worst */
    NEW(context->arena, ceiling->tasks.best, means->task_count);
    NEW(context->arena, ceiling->tasks.worst, means->task_count);
    NEW(context->arena, ceiling->tasks.mean, means->task_count);
    NEW(context->arena, ceiling->tasks.solvers, means->task_count);
    NEW(context->arena, sorted, count);
    NEW(context->arena, totals, count);
    for (size_t task = 0; task < means->task_count; task++) {
        for (size_t model = 0; model < count; model++) {
            sorted[model] = *scores_at(means, model, task) * utilities->factor;
        }
        TRY(sort_utilities(context->arena, sorted, count));
        profile_task(sorted, count, utilities, task, ceiling);
        for (size_t place = 0; place < count; place++) {
            sum_add(&totals[place], task_weight(means, task) * sorted[place]);
        }
        sum_add(&weight, task_weight(means, task));
        TRY(progress_poll(context));
    }
    return find_growth(context, means, totals, sum_total(weight), utilities->factor, ceiling);
}
