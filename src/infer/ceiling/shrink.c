/* The gap without luck. The task-by-model variance of the true scores has an unbiased estimate and
 * an interval whatever their distribution. Only the value's step from that variance to the best on
 * each task takes them to be normal. */
#include "base/cxx.h"
#include "infer/ceiling/components.h"
#include <math.h>

/* The posterior is worked out on so many tasks, and cells, at most. */
enum { MAX_TASKS = 4000, MAX_CELLS = 200000, MIN_TASKS = 200 };

/* A task's own noise is pooled with the rest's, as if that had so many degrees of freedom. */
static const double POOLED_DF = 4;

/* By task: the variance over models of their scores less their abilities, less what the noise
 * between runs adds to it. Their mean is the two-way analysis of variance's interaction. */
static Status analyse_variance(Context *context, Runs *runs, double *interactions) {
    const Scores *scores = runs->scores;
    const double models = (double)scores->model_count;
    const double tasks = (double)scores->task_count;
    double *residuals;
    double *dfs;
    double *singles; /* by task: the share of the models that ran once */
    NEW(context->arena, residuals, scores->model_count);
    NEW(context->arena, dfs, scores->task_count);
    NEW(context->arena, singles, scores->task_count);
    Sum noise = {0};
    Sum weight = {0};
    for (size_t task = 0; task < scores->task_count; task++) {
        for (size_t model = 0; model < scores->model_count; model++) {
            const Moments cell = moments_of(scores_at(scores, model, task), scores->repeat_count);
            residuals[model] = cell.mean * runs->factor - runs->abilities[model];
            if (cell.count < 2) {
                singles[task] += 1 / models;
                continue;
            }
            const double variance = pow(cell.deviation * runs->factor, 2);
            interactions[task] -= variance / (double)cell.count / models;
            runs->noises[task] += variance * (double)(cell.count - 1);
            dfs[task] += (double)(cell.count - 1);
            sum_add(&noise, task_weight(scores, task) * variance);
            sum_add(&weight, task_weight(scores, task));
        }
        const double deviation = moments_of(residuals, scores->model_count).deviation;
        interactions[task] += deviation * deviation * tasks / (tasks - 1);
        TRY(progress_poll(context));
    }
    runs->noise = sum_total(noise) / sum_total(weight);
    for (size_t task = 0; task < scores->task_count; task++) {
        runs->noises[task] =
            (runs->noises[task] + POOLED_DF * runs->noise) / (dfs[task] + POOLED_DF);
        interactions[task] -= singles[task] * runs->noises[task];
    }
    return ASSAY_OK;
}

/* How far the models score above their abilities on a task. */
static double ease_of(const Runs *runs, size_t task) {
    double total = 0;
    for (size_t model = 0; model < runs->means->model_count; model++) {
        total += *scores_at(runs->means, model, task) * runs->factor - runs->abilities[model];
    }
    return total / (double)runs->means->model_count;
}

typedef struct Normal {
    double mean;
    double variance;
} Normal;

/* The mean and variance of the greater of two independent normal values (Clark 1961). */
static Normal greater_of(Normal a, Normal b) {
    const double spread = sqrt(a.variance + b.variance);
    const double lead = a.mean - b.mean;
    if (!(fabs(lead) < 8 * spread)) {
        return lead > 0 ? a : b;
    }
    const double wins = normal_cdf(lead / spread);
    const double density = spread * exp(-pow(lead / spread, 2) / 2) / sqrt(2 * M_PI);
    const double above_b = lead * wins + density;
    const double square =
        (lead * lead + a.variance) * wins + b.variance * (1 - wins) + lead * density;
    return (Normal){b.mean + above_b, fmax(square - above_b * above_b, 0)};
}

/* For other scores: each is the sum of a model's, a task's, a task-by-model and a run's part, the
 * last two normal. A cell's residual keeps the share of its variance that is not noise. */
static Status normal_gaps(Context *context, const Runs *runs, double *gaps) {
    const size_t count = runs->means->model_count;
    for (size_t index = 0; index < runs->task_count; index++) {
        const size_t task = runs->tasks[index];
        const double ease = ease_of(runs, task);
        Normal best = {-INFINITY, 0};
        double leaders = 0;
        for (size_t model = 0; model < count; model++) {
            const double utility = *scores_at(runs->means, model, task) * runs->factor;
            const double noise =
                runs->noises[task] / (double)scores_count_runs(runs->scores, model, task);
            const double kept =
                runs->interaction > 0 ? runs->interaction / (runs->interaction + noise) : 0;
            const double ability = runs->abilities[model];
            const Normal truth = {ability + kept * (utility - ability - ease), kept * noise};
            best = greater_of(best, truth);
            leaders += model < 2 ? truth.mean / 2 : 0;
        }
        gaps[index] = best.mean - leaders;
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

/* A sample takes one task from each of as many stretches, at a place that follows no period. */
static Status choose_tasks(Arena *arena, Runs *runs) {
    const double golden_ratio = (sqrt(5) - 1) / 2;
    const size_t all = runs->scores->task_count;
    const double affordable = fmax(MAX_CELLS / (double)runs->scores->model_count, MIN_TASKS);
    runs->task_count = (size_t)fmin((double)all, fmin(affordable, MAX_TASKS));
    size_t *tasks;
    NEW(arena, tasks, runs->task_count);
    for (size_t index = 0; index < runs->task_count; index++) {
        const size_t first = index * all / runs->task_count;
        const size_t end = (index + 1) * all / runs->task_count;
        tasks[index] =
            first + (size_t)(fmod((double)index * golden_ratio, 1) * (double)(end - first));
    }
    runs->tasks = tasks;
    return ASSAY_OK;
}

/* A model that is best nowhere, and trails the leaders by more than the gap, adds nothing to the
 * bound. Its effects, as a baseline's, may be large enough to pass the others' luck off as skill.
 */
static bool is_contender(const Scores *means, const Utilities *utilities, size_t model,
                         double least) {
    const double *scores = scores_at(means, model, 0);
    bool contends = scores_mean(means, model) * utilities->factor >= least;
    for (size_t task = 0; task < means->task_count && !contends; task++) {
        contends = scores[task] * utilities->factor == utilities->series[SERIES_BOUND][task];
    }
    return contends;
}

/* The runs of the contenders, from best to worst. */
static Status open_runs(Context *context, const Scores *scores, const Scores *means,
                        const Utilities *utilities, const Ceiling *ceiling, double gap,
                        Runs *runs) {
    const double least = ceiling->means[ceiling->order[1]] * utilities->factor - gap;
    size_t *members;
    size_t count = 0;
    *runs = (Runs){.factor = utilities->factor};
    NEW(context->arena, members, scores->model_count);
    NEW(context->arena, runs->abilities, scores->model_count);
    NEW(context->arena, runs->noises, scores->task_count);
    for (size_t place = 0; place < scores->model_count; place++) {
        members[count] = (size_t)ceiling->order[place];
        runs->abilities[count] = ceiling->means[members[count]] * runs->factor;
        count += place < 2 || is_contender(means, utilities, members[count], least);
    }
    Scores *kept;
    NEW(context->arena, kept, 2);
    TRY(scores_of_models(context, scores, members, count, &kept[0]));
    TRY(scores_of_models(context, means, members, count, &kept[1]));
    runs->scores = &kept[0];
    runs->means = &kept[1];
    return choose_tasks(context->arena, runs);
}

static Status posterior_gap(Context *context, Runs *runs, bool is_pass_fail, double interaction,
                            double *gap) {
    runs->interaction = fmax(interaction, 0);
    double *gaps;
    NEW(context->arena, gaps, runs->task_count);
    TRY(is_pass_fail ? probit_gaps(context, runs, gaps) : normal_gaps(context, runs, gaps));
    Sum total = {0};
    Sum weight = {0};
    for (size_t index = 0; index < runs->task_count; index++) {
        sum_add(&total, task_weight(runs->scores, runs->tasks[index]) * gaps[index]);
        sum_add(&weight, task_weight(runs->scores, runs->tasks[index]));
    }
    *gap = sum_total(total) / sum_total(weight);
    return ASSAY_OK;
}

/* With equal models the gap is half of the leaders' lead, which is then all sampling error. */
static Status lead_half_width(Context *context, const Runs *runs, double *half_width) {
    const Scores *means = runs->means;
    double *halves;
    NEW(context->arena, halves, means->task_count);
    for (size_t task = 0; task < means->task_count; task++) {
        halves[task] = (*scores_at(means, 0, task) * runs->factor -
                        *scores_at(means, 1, task) * runs->factor) /
                       2;
    }
    return t_half_width(context, means, halves, half_width);
}

/* A few runs cannot show the effects' shape, so neither end may rest on it. Where models are alike
 * but for rare failures, the gap is tiny for its variance, and only the cross-fitted one bounds it
 * below; that is believed once the models are shown to differ at all. The upper end is the raw
 * gap's, or if less the most that the variance's upper end allows: the greatest of m effects lies
 * at most (m - 1) / sqrt(m) standard deviations above their mean (Samuelson's inequality). */
static Status add_interval(Context *context, const Runs *runs, const double *interactions,
                           const Estimate *estimates, Estimate *shrunk) {
    const double models = (double)runs->scores->model_count;
    const double interaction = mean_over_tasks(runs->scores, interactions);
    const double half_lead = (runs->abilities[0] - runs->abilities[1]) / 2;
    double reach;
    double lead_reach;
    TRY(t_half_width(context, runs->scores, interactions, &reach));
    TRY(lead_half_width(context, runs, &lead_reach));
    const double deviation = sqrt(fmax(interaction, 0) + reach);
    const double high = half_lead + lead_reach + deviation * (models - 1) / sqrt(models);
    const bool models_differ = interaction > reach || half_lead > lead_reach;
    shrunk->low = models_differ ? fmin(estimates[SERIES_CROSS_GAP].low, shrunk->value) : 0;
    shrunk->high = fmax(fmin(high, estimates[SERIES_GAP].high), shrunk->value);
    return ASSAY_OK;
}

Status shrink_gap(Context *context, const Scores *scores, const Scores *means,
                  const Utilities *utilities, const Ceiling *ceiling, const Estimate *estimates,
                  Estimate *shrunk) {
    const Estimate *raw = &estimates[SERIES_GAP];
    Runs runs;
    double *interactions;
    NEW(context->arena, interactions, scores->task_count);
    TRY(open_runs(context, scores, means, utilities, ceiling, raw->value, &runs));
    TRY(analyse_variance(context, &runs, interactions));
    *shrunk = *raw;
    if (runs.noise == 0) {
        return ASSAY_OK;
    }
    shrunk->method = "variance-components";
    TRY(posterior_gap(context, &runs, ceiling->is_pass_fail, mean_over_tasks(scores, interactions),
                      &shrunk->value));
    if (!ceiling->is_pass_fail && shrunk->value > raw->high) {
        *shrunk = estimate_undefined(shrunk->method, "some runs are too wild for a normal model");
        return ASSAY_OK;
    }
    shrunk->value = fmax(0, fmin(shrunk->value, raw->value));
    return raw->reason != NULL ? ASSAY_OK
                               : add_interval(context, &runs, interactions, estimates, shrunk);
}
