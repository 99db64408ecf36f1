/* Bayesian tests with a region of practical equivalence, the rope (Benavoli et al. 2017): the
 * correlated t test on folds, and the signed-rank test across data sets. */
#include "infer/tests/bayes.h"

#include "base/cxx.h"
#include "base/logarithm.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "infer/tests/tests.h"
#include <math.h>

/* So many draws are made side by side, in loops that are vectorised; a task makes many more. */
enum { DEFAULT_DRAWS = 50000, LANES = 16, TASK_DRAWS = 64 * LANES };

/* What one draw casts: it can be shared exactly by two regions or three. */
enum { WHOLE_VOTE = 6 };

/* Shares of the whole that are this close tie. */
static const double TIE = 1e-12;

/* The posterior is the corrected t test's distribution, centred on the mean difference. */
static Posterior correlated_t(const Statistic *pair, const Inference *t, double rope) {
    const double mean = t->estimate.value;
    if (isnan(t->standard_error)) {
        const double edge = rope + rounding_slack(pair->a[0], pair->b[0]);
        return mean == 0 && rope == 0 ? (Posterior){0.5, 0, 0.5}
                                      : (Posterior){mean > edge, fabs(mean) <= edge, mean < -edge};
    }
    /* Worked as if the mean were positive, so that small tails keep their digits. */
    const double near = (fabs(mean) - rope) / t->standard_error;
    const double ahead = student_upper(-near, t->df);
    const double behind = student_upper((fabs(mean) + rope) / t->standard_error, t->df);
    const double within = fmax(student_upper(near, t->df) - behind, 0);
    return mean > 0 ? (Posterior){ahead, within, behind} : (Posterior){behind, within, ahead};
}

/* The differences, and a last one of 0 that stands for the prior. */
typedef struct Points {
    size_t count;
    double *values;
    double *slacks;
    int32_t *order;
} Points;

static Status points_of(Context *context, const Statistic *pair, Points *points) {
    Differences differences;
    TRY(differences_of(context, pair, &differences));
    points->count = pair->count + 1;
    NEW(context->arena, points->values, points->count);
    NEW(context->arena, points->slacks, points->count);
    NEW(context->arena, points->order, points->count);
    for (size_t task = 0; task < pair->count; task++) {
        points->values[task] = differences.values[task];
        points->slacks[task] = rounding_slack(pair->a[task], pair->b[task]);
    }
    return sort_order(context->arena, points->values, points->count, points->order);
}

/* How many points, averaged with a given one, fall below a limit, and how many do not pass it. */
typedef struct Partners {
    size_t below;
    size_t not_above;
} Partners;

static int side_of_limit(const Points *points, size_t place, size_t other_place, double limit) {
    const int32_t i = points->order[place];
    const int32_t j = points->order[other_place];
    const double excess = points->values[i] / 2 + points->values[j] / 2 - limit;
    const double slack = (points->slacks[i] + points->slacks[j]) / 2;
    return (excess > slack) - (excess < -slack);
}

static Status find_partners(Arena *arena, const Points *points, double limit, Partners **by_place) {
    NEW(arena, *by_place, points->count);
    Partners found = {points->count, points->count};
    for (size_t place = 0; place < points->count; place++) {
        while (found.below > 0 && side_of_limit(points, place, found.below - 1, limit) >= 0) {
            found.below--;
        }
        while (found.not_above > 0 &&
               side_of_limit(points, place, found.not_above - 1, limit) > 0) {
            found.not_above--;
        }
        (*by_place)[place] = found;
    }
    return ASSAY_OK;
}

typedef struct Lanes {
    double of[LANES];
} Lanes;

typedef struct LaneVotes {
    Lanes a_greater;
    Lanes b_greater;
} LaneVotes;

typedef struct Sampling {
    Points points;
    Partners *partners[2]; /* at the lower end of the rope, and the upper */
    size_t draws;
    size_t outcome_count; /* 1 for the test itself; else one for each point left out */
    Posterior *votes;     /* [worker][outcome]; whole numbers, so any order of adding is exact */
} Sampling;

/* The draws in hand. */
typedef struct Draws {
    Random random;
    Lanes counts;   /* 1, or 0 past the last draw */
    Lanes *weights; /* by task */
    Lanes *running; /* the weight of the points before each place */
    LaneVotes *votes;
} Draws;

/* Dirichlet weights but for their total: gamma variates of shape 1, and of 1/2 for the prior. They
 * are drawn by task, so that swapping the models mirrors the answer exactly. */
KERNEL void draw_weights(const Points *points, Draws *draws) {
    Random random = draws->random;
    for (size_t task = 0; task + 1 < points->count; task++) {
        int32_t halves[LANES];
        for (size_t lane = 0; lane < LANES; lane += 2) {
            const uint64_t bits = random_bits(&random);
            halves[lane] = (int32_t)(bits >> 33U);
            halves[lane + 1] = (int32_t)(bits & INT32_MAX);
        }
        double *weights = draws->weights[task].of;
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++) {
            weights[lane] = surprise((halves[lane] + 0.5) * 0x1p-31);
        }
    }
    draws->random = random;
    for (size_t lane = 0; lane < LANES; lane++) {
        const double normal = random_normal(&draws->random);
        draws->weights[points->count - 1].of[lane] = normal * normal / 2;
    }
    Lanes total = {0};
    for (size_t place = 0; place < points->count; place++) {
        const Lanes *weights = &draws->weights[points->order[place]];
        for (size_t lane = 0; lane < LANES; lane++) {
            total.of[lane] += weights->of[lane];
        }
        draws->running[place + 1] = total;
    }
}

/* Twice the weight of the pairs of points whose average is below a limit, ties counting half. */
KERNEL Lanes weight_below(const Points *points, const Partners *partners, const Draws *draws) {
    Lanes sum = {0};
    for (size_t place = 0; place < points->count; place++) {
        const double *weights = draws->weights[points->order[place]].of;
        const double *below = draws->running[partners[place].below].of;
        const double *not_above = draws->running[partners[place].not_above].of;
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++) {
            sum.of[lane] += weights[lane] * (below[lane] + not_above[lane]);
        }
    }
    return sum;
}

/* The same without one point, which is in a row and a column of the table of pairs. */
KERNEL Lanes without_point(Lanes sum, size_t place, Partners partners, const Lanes *weights,
                           const Lanes *running) {
    const double itself = (place < partners.below) + (place < partners.not_above);
#pragma GCC unroll 1
    for (size_t lane = 0; lane < LANES; lane++) {
        const double row = running[partners.below].of[lane] + running[partners.not_above].of[lane];
        sum.of[lane] -= weights->of[lane] * (2 * row - itself * weights->of[lane]);
    }
    return sum;
}

/* The likeliest region gets the draw's vote, and regions that tie share it. */
KERNEL void vote(const Lanes sums[2], const Lanes *total, const Lanes *counts,
                 LaneVotes *restrict votes) {
#pragma GCC unroll 1
    for (size_t lane = 0; lane < LANES; lane++) {
        const double whole = 2 * total->of[lane] * total->of[lane];
        const double above = whole - sums[1].of[lane];
        const double within = sums[1].of[lane] - sums[0].of[lane];
        const double below = sums[0].of[lane];
        const double outer = above > below ? above : below;
        const double least = (outer > within ? outer : within) - TIE * whole;
        const int a_wins = above > least;
        const int b_wins = below > least;
        const int winners = a_wins + b_wins + (within > least);
        const double share = counts->of[lane] * WHOLE_VOTE / winners;
        votes->a_greater.of[lane] += a_wins * share;
        votes->b_greater.of[lane] += b_wins * share;
    }
}

KERNEL void cast_votes(const Sampling *job, Draws *draws) {
    const Points *points = &job->points;
    draw_weights(points, draws);
    const Lanes sums[] = {weight_below(points, job->partners[0], draws),
                          weight_below(points, job->partners[1], draws)};
    if (job->outcome_count == 1) {
        vote(sums, &draws->running[points->count], &draws->counts, draws->votes);
        return;
    }
    for (size_t place = 0; place < points->count; place++) {
        const Lanes *weights = &draws->weights[points->order[place]];
        const Lanes rest[] = {
            without_point(sums[0], place, job->partners[0][place], weights, draws->running),
            without_point(sums[1], place, job->partners[1][place], weights, draws->running)};
        Lanes total = draws->running[points->count];
        for (size_t lane = 0; lane < LANES; lane++) {
            total.of[lane] -= weights->of[lane];
        }
        vote(rest, &total, &draws->counts, &draws->votes[points->order[place]]);
    }
}

DISPATCH(draw_and_vote, cast_votes, (const Sampling *job, Draws *draws), (job, draws))

static Status sample_task(Context *context, void *shared, size_t task) {
    const Sampling *job = shared;
    Draws draws = {.random = random_stream(context->seed, "bayesian signed rank", task)};
    NEW_UNSET(context->arena, draws.weights, job->points.count);
    NEW(context->arena, draws.running, job->points.count + 1);
    NEW(context->arena, draws.votes, job->outcome_count);
    for (size_t first = task * TASK_DRAWS; first < (task + 1) * TASK_DRAWS && first < job->draws;
         first += LANES) {
        TRY(progress_poll(context));
        for (size_t lane = 0; lane < LANES; lane++) {
            draws.counts.of[lane] = first + lane < job->draws;
        }
        draw_and_vote(job, &draws);
    }
    Posterior *votes = job->votes + context->worker * job->outcome_count;
    for (size_t outcome = 0; outcome < job->outcome_count; outcome++) {
        for (size_t lane = 0; lane < LANES; lane++) {
            votes[outcome].a_greater += draws.votes[outcome].a_greater.of[lane];
            votes[outcome].b_greater += draws.votes[outcome].b_greater.of[lane];
        }
    }
    return ASSAY_OK;
}

static double rope_of(const Statistic *pair) {
    return pair->data->rope > 0 ? pair->data->rope : 0;
}

/* Under a Dirichlet process, each region's probability is the share of draws in which it holds the
 * most of the pairwise averages (d[i] + d[j]) / 2. O(draws n) after a sort. */
static Status sample_posteriors(Context *context, const Statistic *pair, bool leaves_out,
                                Posterior *posteriors) {
    Sampling job = {.draws = resamples_or(pair, DEFAULT_DRAWS)};
    TRY(points_of(context, pair, &job.points));
    TRY(find_partners(context->arena, &job.points, -rope_of(pair), &job.partners[0]));
    TRY(find_partners(context->arena, &job.points, rope_of(pair), &job.partners[1]));
    const size_t tasks = (job.draws + TASK_DRAWS - 1) / TASK_DRAWS;
    const size_t workers = parallel_workers(context, tasks);
    job.outcome_count = leaves_out ? job.points.count : 1;
    NEW(context->arena, job.votes, workers * job.outcome_count);
    TRY(parallel_for(context, tasks, sample_task, &job));
    const double all = (double)job.draws * WHOLE_VOTE;
    for (size_t outcome = 0; outcome < (leaves_out ? pair->count : 1); outcome++) {
        double a = 0;
        double b = 0;
        for (size_t worker = 0; worker < workers; worker++) {
            a += job.votes[worker * job.outcome_count + outcome].a_greater;
            b += job.votes[worker * job.outcome_count + outcome].b_greater;
        }
        posteriors[outcome] = (Posterior){a / all, (all - a - b) / all, b / all};
    }
    return ASSAY_OK;
}

Status signed_rank_without_each(Context *context, const Statistic *pair, Posterior *posteriors) {
    return sample_posteriors(context, pair, true, posteriors);
}

static Status signed_rank(Context *context, const Statistic *pair, Inference *result) {
    TRY(sample_posteriors(context, pair, false, &result->posterior));
    result->resamples = resamples_or(pair, DEFAULT_DRAWS);
    result->direction = result->posterior.a_greater - result->posterior.b_greater;
    result->statistic = NAN;
    result->zero_variance = false;
    if (fmax(result->posterior.a_greater, result->posterior.b_greater) > context->level) {
        result->p = 0; /* a winner is named, so the mean's interval must not hold 0 */
        withhold_unbacked_interval(context->level, result);
        result->p = NAN;
    }
    return ASSAY_OK;
}

static Status compute_bayes(Context *context, const Statistic *pair, const SamplingDesign *design,
                            Inference *result) {
    const bool on_folds = pair->units == TASK_FOLD;
    TRY((on_folds ? corrected_t_test.compute : compute_t_test)(context, pair, design, result));
    if (isnan(result->estimate.value)) {
        return ASSAY_OK;
    }
    result->p = NAN;
    result->reason = "a Bayesian test gives probabilities, not a p-value";
    if (on_folds) {
        result->posterior = correlated_t(pair, result, rope_of(pair));
        return ASSAY_OK;
    }
    return signed_rank(context, pair, result);
}

const Method bayes_test = {
    .entry = {.name = "bayes",
              .summary =
                  "the probabilities of better, practically equivalent (in the rope) and worse"},
    .title = "Bayesian test",
    .source = "Benavoli et al. 2017",
    .abilities = FOR_FOLDS | FOR_DATASETS | FOR_OVERLAP | COUNTS_REPEATS | GIVES_POSTERIOR,
    .applies = applies_as_able,
    .compute = compute_bayes,
};
