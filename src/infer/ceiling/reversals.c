/* Tasks on which weaker models do better. Each task's scores are correlated, over models, with the
 * ranks of the models' totals on the other tasks. If the two are unrelated, that correlation has
 * variance 1 / (models - 1); ranks keep its tails light, so one very weak model proves nothing.
 * Only negative correlations are tested, each at twice its one-sided p-value, which is its chance
 * given that sign: the many sound tasks then do not dilute the adjustment. */
#include "base/cxx.h"
#include "base/sort.h"
#include "infer/adjust.h"
#include "infer/ceiling/review.h"
#include "infer/ceiling/series.h"
#include <math.h>

enum { MIN_MODELS = 3 };

/* Each array is by model. */
typedef struct Workspace {
    size_t count;
    double tolerance; /* between totals */
    double *totals;
    double *own;
    double *rest;
    double *ranks;
    int32_t *order; /* by `rest`, kept from task to task since it hardly changes */
} Workspace;

/* Insertion is quickest on an order that is nearly right. It gives up after a few moves a model. */
static bool mend_order(const Workspace *work) {
    enum { MOVES_A_MODEL = 16 };
    size_t moves = 0;
    for (size_t next = 1; next < work->count; next++) {
        const int32_t model = work->order[next];
        size_t place = next;
        for (; place > 0 && work->rest[work->order[place - 1]] > work->rest[model]; place--) {
            work->order[place] = work->order[place - 1];
        }
        work->order[place] = model;
        moves += next - place;
        if (moves > MOVES_A_MODEL * work->count) {
            return false;
        }
    }
    return true;
}

/* Midranks, centred on 0. */
static Status rank_rest(Arena *arena, const Workspace *work) {
    if (!mend_order(work)) {
        TRY(sort_order(arena, work->rest, work->count, work->order));
    }
    for (size_t first = 0, end = 0; first < work->count; first = end) {
        const double last_tied = work->rest[work->order[first]] + work->tolerance;
        while (end < work->count && work->rest[work->order[end]] <= last_tied) {
            end++;
        }
        for (size_t place = first; place < end; place++) {
            work->ranks[work->order[place]] = ((double)(first + end) - (double)work->count) / 2;
        }
    }
    return ASSAY_OK;
}

static Status correlate(Arena *arena, const Workspace *work, double tolerance,
                        double *correlation) {
    double mean = 0;
    bool differs = false;
    for (size_t model = 0; model < work->count; model++) {
        work->rest[model] = work->totals[model] - work->own[model];
        mean += work->own[model] - work->own[0];
        differs |= fabs(work->own[model] - work->own[0]) > tolerance;
    }
    *correlation = NAN;
    if (!differs) {
        return ASSAY_OK;
    }
    mean /= (double)work->count;
    TRY(rank_rest(arena, work));
    double products = 0;
    double own_squares = 0;
    double rank_squares = 0;
    for (size_t model = 0; model < work->count; model++) {
        const double deviation = work->own[model] - work->own[0] - mean;
        products += deviation * work->ranks[model];
        own_squares += deviation * deviation;
        rank_squares += work->ranks[model] * work->ranks[model];
    }
    if (rank_squares > 0) {
        *correlation = fmax(-1, fmin(1, products / sqrt(own_squares * rank_squares)));
    }
    return ASSAY_OK;
}

static Status open_workspace(Arena *arena, const Scores *means, const Utilities *utilities,
                             Workspace *work) {
    *work = (Workspace){.count = means->model_count,
                        .tolerance = utilities->tolerance * (double)means->task_count};
    NEW(arena, work->totals, work->count);
    NEW(arena, work->own, work->count);
    NEW(arena, work->rest, work->count);
    NEW(arena, work->ranks, work->count);
    NEW(arena, work->order, work->count);
    for (size_t model = 0; model < work->count; model++) {
        const double mean = scores_mean(means, model);
        work->totals[model] = mean * utilities->factor * (double)means->task_count;
    }
    return sort_order(arena, work->totals, work->count, work->order);
}

static Status pick_suspects(Context *context, size_t count, Reversals *reversals) {
    TRY(adjust_p_values(context->arena, ADJUST_BENJAMINI_HOCHBERG, reversals->p, count));
    for (size_t task = 0; task < count; task++) {
        reversals->suspect_count += is_significant(reversals->p[task], context->level);
    }
    if (reversals->suspect_count == 0) {
        return ASSAY_OK;
    }
    NEW(context->arena, reversals->suspects, count);
    return sort_order(context->arena, reversals->correlations, count, reversals->suspects);
}

Status find_reversals(Context *context, const Scores *means, Reversals *reversals) {
    const Utilities utilities = utilities_of(means);
    const bool applies = means->model_count >= MIN_MODELS && means->task_kind != TASK_FOLD;
    const double root = sqrt((double)means->model_count - 1);
    Workspace work;
    *reversals = (Reversals){0};
    NEW(context->arena, reversals->correlations, means->task_count);
    NEW(context->arena, reversals->p, means->task_count);
    TRY(open_workspace(context->arena, means, &utilities, &work));
    for (size_t task = 0; task < means->task_count; task++) {
        double correlation = NAN;
        if (applies) {
            for (size_t model = 0; model < work.count; model++) {
                work.own[model] = *scores_at(means, model, task) * utilities.factor;
            }
            TRY(correlate(context->arena, &work, utilities.tolerance, &correlation));
        }
        reversals->correlations[task] = correlation;
        reversals->p[task] = correlation < 0 ? 2 * normal_cdf(correlation * root) : NAN;
        TRY(progress_poll(context));
    }
    return pick_suspects(context, means->task_count, reversals);
}
