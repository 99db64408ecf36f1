/* What the models made of each task, and how the bound grows with their number. */
#include "base/moments.h"
#include "base/sort.h"
#include "infer/ceiling/series.h"
#include <math.h>

/* Pass/fail tasks hold two values at most, and need only be counted. */
static Status sort_merits(Arena *arena, double *merits, size_t count) {
    double least = merits[0];
    double greatest = merits[0];
    for (size_t model = 1; model < count; model++) {
        least = merits[model] < least ? merits[model] : least;
        greatest = merits[model] > greatest ? merits[model] : greatest;
    }
    size_t low = 0;
    size_t high = 0;
    for (size_t model = 0; model < count; model++) {
        low += merits[model] == least;
        high += merits[model] == greatest;
    }
    if (low + high < count) {
        return sort_numbers(arena, merits, count);
    }
    for (size_t place = 0; place < count; place++) {
        merits[place] = place < low ? least : greatest;
    }
    return ASSAY_OK;
}

static void profile_task(const double *sorted, size_t count, const Merits *merits, size_t task,
                         Ceiling *ceiling) {
    TaskProfile *tasks = &ceiling->tasks;
    const double top = ceiling->top * merits->factor;
    const double best = sorted[count - 1];
    const bool differs = best - sorted[0] > merits->tolerance;
    Sum total = {0};
    size_t solvers = 0;
    for (size_t place = 0; place < count; place++) {
        sum_add(&total, sorted[place]);
        solvers += sorted[place] >= top - merits->tolerance;
    }
    tasks->best[task] = best / merits->factor;
    tasks->worst[task] = (differs ? sorted[0] : best) / merits->factor;
    tasks->mean[task] = (differs ? sum_total(total) / (double)count : best) / merits->factor;
    tasks->solvers[task] = isnan(top) ? NAN : (double)solvers;
    tasks->discriminating += differs;
    tasks->all_solved += solvers == count;
    tasks->none_solved += best <= ceiling->worst * merits->factor + merits->tolerance;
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

static Status find_growth(Context *context, const Scores *means, const Sum *totals, double factor,
                          Ceiling *ceiling) {
    const size_t count = means->model_count;
    double *by_place;
    NEW(context->arena, by_place, count);
    NEW(context->arena, ceiling->growth, count);
    for (size_t place = 0; place < count; place++) {
        by_place[place] = sum_total(totals[place]) / (double)means->task_count;
    }
    for (size_t drawn = 1; drawn <= count; drawn++) {
        ceiling->growth[drawn - 1] = expected_best(by_place, count, drawn) / factor;
        TRY(progress_poll(context));
    }
    ceiling->second_best_bound = by_place[count - 2] / factor;
    return ASSAY_OK;
}

Status profile_tasks(Context *context, const Scores *means, const Merits *merits,
                     Ceiling *ceiling) {
    const size_t count = means->model_count;
    double *sorted;
    Sum *totals; /* by place, from the worst */
    NEW(context->arena, ceiling->tasks.best, means->task_count);
    NEW(context->arena, ceiling->tasks.worst, means->task_count);
    NEW(context->arena, ceiling->tasks.mean, means->task_count);
    NEW(context->arena, ceiling->tasks.solvers, means->task_count);
    NEW(context->arena, sorted, count);
    NEW(context->arena, totals, count);
    for (size_t task = 0; task < means->task_count; task++) {
        for (size_t model = 0; model < count; model++) {
            sorted[model] = *scores_at(means, model, task) * merits->factor;
        }
        TRY(sort_merits(context->arena, sorted, count));
        profile_task(sorted, count, merits, task, ceiling);
        for (size_t place = 0; place < count; place++) {
            sum_add(&totals[place], sorted[place]);
        }
        TRY(progress_poll(context));
    }
    return find_growth(context, means, totals, merits->factor, ceiling);
}
