/* Bayesian tests with a region of practical equivalence, the rope (Benavoli et al. 2017): the
 * correlated t test on folds, and the signed-rank test across data sets. */
#include "infer/tests/tests.h"

#include "base/cxx.h"
#include "base/random.h"
#include "base/sort.h"
#include <math.h>

enum { DEFAULT_DRAWS = 50000 };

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

/* The weighted share of pairs of points whose average is below the limit, ties counting half.
 * `running` holds the weight of the points before each place. */
static double share_below(const Partners *partners, const double *running, size_t count) {
    double sum = 0;
    for (size_t place = 0; place < count; place++) {
        sum += (running[place + 1] - running[place]) *
               (running[partners[place].below] + running[partners[place].not_above]);
    }
    return sum / (2 * running[count] * running[count]);
}

/* Dirichlet weights but for their total: gamma variates of shape 1, and of 1/2 for the prior. They
 * are drawn by task, so that swapping the models mirrors the answer exactly. */
static void draw_weights(Random *random, const Points *points, double *weights, double *running) {
    for (size_t task = 0; task + 1 < points->count; task++) {
        weights[task] = -log(1 - random_uniform(random));
    }
    const double normal = random_normal(random);
    weights[points->count - 1] = normal * normal / 2;
    for (size_t place = 0; place < points->count; place++) {
        running[place + 1] = running[place] + weights[points->order[place]];
    }
}

/* The likeliest region gets the draw's vote, and regions that tie share it. */
static void vote(Posterior shares, Posterior *votes) {
    const double least = fmax(fmax(shares.a_greater, shares.b_greater), shares.equivalent) - TIE;
    const Posterior wins = {shares.a_greater > least, shares.equivalent > least,
                            shares.b_greater > least};
    const double winners = wins.a_greater + wins.equivalent + wins.b_greater;
    votes->a_greater += wins.a_greater / winners;
    votes->equivalent += wins.equivalent / winners;
    votes->b_greater += wins.b_greater / winners;
}

/* Under a Dirichlet process, each region's probability is the share of draws in which it holds the
 * most of the pairwise averages (d[i] + d[j]) / 2. O(draws n) after a sort. */
static Status signed_rank(Context *context, const Statistic *pair, double rope, Inference *result) {
    Points points;
    Partners *lower;
    Partners *upper;
    double *weights;
    double *running;
    TRY(points_of(context, pair, &points));
    TRY(find_partners(context->arena, &points, -rope, &lower));
    TRY(find_partners(context->arena, &points, rope, &upper));
    NEW(context->arena, weights, points.count);
    NEW(context->arena, running, points.count + 1);
    result->resamples = resamples_or(pair, DEFAULT_DRAWS);
    Random random = random_stream(context->seed, "bayesian signed rank", 0);
    Posterior votes = {0};
    for (size_t draw = 0; draw < result->resamples; draw++) {
        TRY(progress_poll(context));
        draw_weights(&random, &points, weights, running);
        const double below = share_below(lower, running, points.count);
        const double not_above = share_below(upper, running, points.count);
        vote((Posterior){1 - not_above, not_above - below, below}, &votes);
    }
    const double draws = (double)result->resamples;
    result->posterior =
        (Posterior){votes.a_greater / draws, votes.equivalent / draws, votes.b_greater / draws};
    result->direction = votes.a_greater - votes.b_greater;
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
    const double rope = pair->data->rope > 0 ? pair->data->rope : 0;
    const bool on_folds = pair->units == TASK_FOLD;
    TRY((on_folds ? corrected_t_test.compute : compute_t_test)(context, pair, design, result));
    if (isnan(result->estimate.value)) {
        return ASSAY_OK;
    }
    result->p = NAN;
    result->reason = "a Bayesian test gives probabilities, not a p-value";
    if (on_folds) {
        result->posterior = correlated_t(pair, result, rope);
        return ASSAY_OK;
    }
    return signed_rank(context, pair, rope, result);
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
