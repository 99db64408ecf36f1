/* The probit model of passes and failures. A run passes if a standard normal deviate, the sum of a
 * task's, a task-by-model and a run's part, is below the quantile of its model's pass rate. Runs
 * on one task then correlate by `within` if they are one model's, and by `between` if not. */
#include "base/cxx.h"
#include "base/dictionary.h"
#include "infer/ceiling/components.h"
#include "infer/ceiling/likelihoods.h"
#include <math.h>

enum { MOMENT_NODES = 201, TASK_NODES = 61, BINS = 64, BISECTIONS = 20 };

static const double REACH = 4.5; /* of the nodes, in standard deviations */
static const double MAX_CORRELATION = 0.998;
static const double NEGLIGIBLE = 1e-4; /* as a task's posterior weight on a node */

/* Cells of one model with the same passes and runs are of one kind. */
typedef struct Kind {
    size_t model;
    double likelihoods[BINS]; /* if the true pass rate is in each bin */
    double log_fit;           /* the rest is given the task's effect: the log likelihood, */
    double below[BINS];       /* the posterior chance of each bin or a lower one, */
    double mean;              /* and the posterior mean */
} Kind;

typedef struct Probit {
    size_t model_count;
    double *quantiles; /* by model */
    double within;
    double between;
    double rates[BINS]; /* the bins' middles, even in arcsine so that they are fine near 0 and 1 */
    double edges[BINS]; /* their upper ends, as normal deviates */
    double (*priors)[BINS]; /* by model */
    Kind *kinds;
    size_t kind_count;
    size_t capacity;
    int32_t *kind_of; /* [task][model] */
} Probit;

static double node_at(size_t node, size_t count) {
    return REACH * (2 * (double)node / (double)(count - 1) - 1);
}

typedef struct RateMoments {
    double noise;      /* the mean of p (1 - p) */
    double variance;   /* of one model's p over tasks, averaged */
    double covariance; /* of two models' p, averaged */
} RateMoments;

/* Of the pass rates p given a shared part that has the variance `correlation`. */
static RateMoments rate_moments(const Probit *probit, double correlation) {
    const double count = (double)probit->model_count;
    RateMoments sums = {0};
    double total = 0;
    double mean = 0;
    double mean_square = 0;
    for (size_t model = 0; model < probit->model_count; model++) {
        const double rate = normal_cdf(probit->quantiles[model]);
        mean += rate;
        mean_square += rate * rate;
    }
    for (size_t node = 0; node < MOMENT_NODES; node++) {
        const double z = node_at(node, MOMENT_NODES);
        const double weight = exp(-z * z / 2);
        double rates = 0;
        double squares = 0;
        for (size_t model = 0; model < probit->model_count; model++) {
            const double deviate = probit->quantiles[model] + sqrt(correlation) * z;
            const double rate = erfc(-deviate / sqrt(2 - 2 * correlation)) / 2;
            rates += rate;
            squares += rate * rate;
        }
        total += weight;
        sums.noise += weight * (rates - squares);
        sums.variance += weight * (squares - mean_square);
        sums.covariance += weight * (rates * rates - squares - (mean * mean - mean_square));
    }
    return (RateMoments){sums.noise / total / count, sums.variance / total / count,
                         sums.covariance / total / count / (count - 1)};
}

/* The correlation up to `most` at which a moment has the target. Only the noise falls with it. */
static double solve(const Probit *probit, size_t moment, double target, double most) {
    double low = 0;
    double high = most;
    for (size_t step = 0; step < BISECTIONS; step++) {
        const RateMoments found = rate_moments(probit, (low + high) / 2);
        const bool is_short[] = {found.noise > target, found.variance < target,
                                 found.covariance < target};
        *(is_short[moment] ? &low : &high) = (low + high) / 2;
    }
    return (low + high) / 2;
}

/* The interaction is a model's variance less two models' covariance. If it is more than the noise
 * leaves of the former, as where models fail on opposite tasks, the noise yields. */
static void fit_correlations(double noise, double interaction, Probit *probit) {
    enum { NOISE, VARIANCE, COVARIANCE };
    probit->within = solve(probit, NOISE, noise, MAX_CORRELATION);
    const double covariance = rate_moments(probit, probit->within).variance - interaction;
    if (covariance > 0) {
        probit->between = solve(probit, COVARIANCE, covariance, probit->within);
    } else {
        probit->within = solve(probit, VARIANCE, interaction, MAX_CORRELATION);
    }
}

static double rate_at(double place) {
    return pow(sin(M_PI_2 * place / BINS), 2);
}

/* A pass is the better of the two scores. */
static double pass_share(const Runs *runs, double utility) {
    const Scale *scale = &runs->scores->scale;
    const double worst = (scale->lower_is_better ? scale->maximum : scale->minimum) * runs->factor;
    return (utility - worst) / (scale->maximum - scale->minimum) / fabs(runs->factor);
}

/* The binomial likelihood, over its greatest value. */
static void fill_likelihoods(const Probit *probit, double share, double trials, Kind *kind) {
    for (size_t bin = 0; bin < BINS; bin++) {
        const double rate = probit->rates[bin];
        const double passes = share > 0 ? share * log(rate / share) : 0;
        const double failures = share < 1 ? (1 - share) * log((1 - rate) / (1 - share)) : 0;
        kind->likelihoods[bin] = exp(trials * (passes + failures)) + 1e-100;
    }
}

static Status find_kinds(Arena *arena, const Runs *runs, Probit *probit) {
    Dictionary seen = {.arena = arena};
    NEW(arena, probit->kind_of, runs->task_count * probit->model_count);
    for (size_t cell = 0; cell < runs->task_count * probit->model_count; cell++) {
        const size_t model = cell % probit->model_count;
        const size_t task = runs->tasks[cell / probit->model_count];
        const double trials = (double)scores_count_runs(runs->scores, model, task);
        const double share = pass_share(runs, *scores_at(runs->means, model, task) * runs->factor);
        const double key[] = {(double)model, trials, fabs(round(share * trials))};
        TRY(dictionary_add(&seen, (const char *)key, sizeof key, &probit->kind_of[cell]));
        if (seen.count > probit->kind_count) {
            RESERVE(arena, probit->kinds, probit->capacity, seen.count);
            Kind *kind = &probit->kinds[probit->kind_count++];
            kind->model = model;
            fill_likelihoods(probit, key[2] / trials, trials, kind);
        }
    }
    return ASSAY_OK;
}

/* Conditions every kind on a task's effect of z standard deviations. */
static void condition(const Probit *probit, double z) {
    const double deviation = sqrt(2 * fmax(probit->within - probit->between, 1e-8));
    for (size_t model = 0; model < probit->model_count; model++) {
        const double centre = probit->quantiles[model] + sqrt(probit->between) * z;
        double below = 0;
        for (size_t bin = 0; bin < BINS; bin++) {
            const double edge = probit->edges[bin] * sqrt(1 - probit->within);
            const double up_to = erfc((centre - edge) / deviation) / 2;
            probit->priors[model][bin] = up_to - below;
            below = up_to;
        }
    }
    for (Kind *kind = probit->kinds; kind < probit->kinds + probit->kind_count; kind++) {
        double fit = 0;
        double rates = 0;
        for (size_t bin = 0; bin < BINS; bin++) {
            const double joint = probit->priors[kind->model][bin] * kind->likelihoods[bin];
            fit += joint;
            rates += joint * probit->rates[bin];
            kind->below[bin] = fit;
        }
        for (size_t bin = 0; bin < BINS; bin++) {
            kind->below[bin] /= fit;
        }
        kind->log_fit = log(fit);
        kind->mean = rates / fit;
    }
}

/* The posterior of each task's effect, with 1 at its mode. */
static Status weigh_nodes(Context *context, const Probit *probit, size_t task_count,
                          double (*weights)[TASK_NODES]) {
    for (size_t node = 0; node < TASK_NODES; node++) {
        const double z = node_at(node, TASK_NODES);
        condition(probit, z);
        const int32_t *kind = probit->kind_of;
        for (size_t task = 0; task < task_count; task++) {
            double fit = -z * z / 2;
            for (size_t model = 0; model < probit->model_count; model++) {
                fit += probit->kinds[*kind++].log_fit;
            }
            weights[task][node] = fit;
        }
        TRY(progress_poll(context));
    }
    for (size_t task = 0; task < task_count; task++) {
        likelihoods_from_logs(weights[task], TASK_NODES);
    }
    return ASSAY_OK;
}

/* Given the task's effect the models are independent, so the best is in a bin or lower with the
 * product of their chances to be. */
static double conditional_gap(const Probit *probit, const int32_t *kinds) {
    double below[BINS];
    for (size_t bin = 0; bin < BINS; bin++) {
        below[bin] = 1;
    }
    size_t first = 0; /* the bins before it are past counting, and would slow down as subnormals */
    for (size_t model = 0; model < probit->model_count; model++) {
        const double *own = probit->kinds[kinds[model]].below;
        for (size_t bin = first; bin < BINS; bin++) {
            below[bin] *= own[bin];
        }
        while (first < BINS - 1 && below[first] < 1e-12) {
            first++;
        }
    }
    double best = probit->rates[BINS - 1];
    for (size_t bin = first; bin < BINS - 1; bin++) {
        best -= below[bin] * (probit->rates[bin + 1] - probit->rates[bin]);
    }
    return best - (probit->kinds[kinds[0]].mean + probit->kinds[kinds[1]].mean) / 2;
}

static Status open_probit(Arena *arena, const Runs *runs, Probit *probit) {
    const size_t count = runs->scores->model_count;
    const double least =
        0.5 / (double)runs->scores->task_count / (double)runs->scores->repeat_count;
    *probit = (Probit){.model_count = count};
    NEW(arena, probit->quantiles, count);
    NEW(arena, probit->priors, count);
    for (size_t model = 0; model < count; model++) {
        const double rate = pass_share(runs, runs->abilities[model]);
        probit->quantiles[model] = normal_quantile(fmin(fmax(rate, least), 1 - least));
    }
    for (size_t bin = 0; bin < BINS; bin++) {
        probit->rates[bin] = rate_at((double)bin + 0.5);
        probit->edges[bin] = bin + 1 < BINS ? normal_quantile(rate_at((double)bin + 1)) : INFINITY;
    }
    return find_kinds(arena, runs, probit);
}

Status probit_gaps(Context *context, const Runs *runs, double *gaps) {
    const ArenaMark mark = arena_mark(context->arena);
    const Scale *scale = &runs->scores->scale;
    const double range = (scale->maximum - scale->minimum) * fabs(runs->factor);
    Probit probit;
    double(*weights)[TASK_NODES];
    double *totals;
    NEW(context->arena, weights, runs->task_count);
    NEW(context->arena, totals, runs->task_count);
    TRY(open_probit(context->arena, runs, &probit));
    fit_correlations(runs->noise / (range * range), runs->interaction / (range * range), &probit);
    TRY(weigh_nodes(context, &probit, runs->task_count, weights));
    for (size_t node = 0; node < TASK_NODES; node++) {
        condition(&probit, node_at(node, TASK_NODES));
        for (size_t task = 0; task < runs->task_count; task++) {
            const double weight = weights[task][node];
            if (weight > NEGLIGIBLE) {
                const int32_t *kinds = probit.kind_of + task * probit.model_count;
                const double gap = range * conditional_gap(&probit, kinds);
                totals[task] += weight;
                gaps[task] += (gap - gaps[task]) * (weight / totals[task]);
            }
        }
        TRY(progress_poll(context));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
