/* Resampling rows, clusters, or the cells of a table. */
#include "infer/resample.h"

#include "base/cxx.h"
#include "base/sort.h"

#include <math.h>
#include <string.h>

/* Below this mean, inversion is quick and rejection is not valid. */
static const double MIN_REJECTION_MEAN = 10;

static double binomial_by_inversion(Random *random, double trials, double chance) {
    const double odds = chance / (1 - chance);
    double mass = exp(trials * log1p(-chance));
    double left = random_uniform(random);
    double successes = 0;
    while (left >= mass && mass > 0 && successes < trials) {
        left -= mass;
        successes++;
        mass *= odds * (trials - successes + 1) / successes;
    }
    return successes;
}

/* Less ln(2 pi) / 2. Stirling's series is good to 1e-12 from 16 on, and far faster. */
static double log_factorial(double count) {
    if (count < 16) {
        return log_gamma(count + 1) - log(2 * M_PI) / 2;
    }
    const double square = count * count;
    return (count + 0.5) * log(count) - count +
           (1.0 / 12 - (1.0 / 360 - 1.0 / 1260 / square) / square) / count;
}

/* Transformed rejection with a squeeze: BTRS, with the constants of Hormann (1993). */
static double binomial_by_rejection(Random *random, double trials, double chance) {
    const double deviation = sqrt(trials * chance * (1 - chance));
    const double b = 1.15 + 2.53 * deviation;
    const double a = -0.0873 + 0.0248 * b + 0.01 * chance;
    const double mode = floor((trials + 1) * chance);
    for (;;) {
        const double u = random_uniform(random) - 0.5;
        const double v = random_uniform(random);
        const double edge = 0.5 - fabs(u);
        const double k = floor((2 * a / edge + b) * u + trials * chance + 0.5);
        if (!(k >= 0 && k <= trials)) {
            continue;
        }
        if ((edge >= 0.07 && v <= 0.92 - 4.2 / b) ||
            log(v * (2.83 + 5.1 / b) * deviation / (a / (edge * edge) + b)) <=
                log_factorial(mode) + log_factorial(trials - mode) - log_factorial(k) -
                    log_factorial(trials - k) + (k - mode) * log(chance / (1 - chance))) {
            return k;
        }
    }
}

int32_t random_binomial(Random *random, int32_t trials, double chance) {
    const double rarer = fmin(chance, 1 - chance);
    const int32_t count = (int32_t)(trials * rarer < MIN_REJECTION_MEAN
                                        ? binomial_by_inversion(random, trials, rarer)
                                        : binomial_by_rejection(random, trials, rarer));
    return chance > 0.5 ? trials - count : count;
}

Status resampler_open(Arena *arena, const Statistic *statistic, const SamplingDesign *design,
                      bool within_classes, Resampler *resampler) {
    const Target *target = statistic->target;
    const int32_t *copies = statistic->shared != NULL ? statistic->shared->copies : NULL;
    const int32_t *codes = design->clusters;
    size_t code_count = codes != NULL ? design->cluster_count : 1;
    if (codes == NULL && within_classes && target != NULL && target->kind == TARGET_CLASSES) {
        codes = target->classes;
        code_count = target->class_count;
    }
    Buckets groups;
    TRY(buckets_of_weighted(arena, codes, code_count, design->weights, statistic->count, &groups));
    groups.count = 0;
    for (size_t code = 0; code < code_count; code++) {
        if (groups.starts[code + 1] > groups.starts[groups.count]) {
            groups.starts[++groups.count] = groups.starts[code + 1];
        }
    }
    size_t rows = groups.starts[groups.count];
    for (size_t row = 0; copies != NULL && row < statistic->count; row++) {
        rows += (size_t)copies[row] - 1;
    }
    *resampler = (Resampler){statistic, design, copies, groups,
                             design->clusters != NULL ? groups.count : rows};
    return ASSAY_OK;
}

/* A cluster's draws are counted at its first row, and then handed to the others. */
static void draw_clusters(const Buckets *groups, Random *random, int32_t *counts) {
    for (size_t draw = 0; draw < groups->count; draw++) {
        counts[groups->items[groups->starts[random_below(random, (uint32_t)groups->count)]]]++;
    }
    for (size_t group = 0; group < groups->count; group++) {
        for (size_t i = groups->starts[group] + 1; i < groups->starts[group + 1]; i++) {
            counts[groups->items[i]] = counts[groups->items[i - 1]];
        }
    }
}

/* A multinomial draw, as one binomial for each row. */
static void draw_copies(const int32_t *rows, size_t count, const int32_t *copies, Random *random,
                        int32_t *counts) {
    int32_t remaining = 0;
    for (size_t i = 0; i < count; i++) {
        remaining += copies[rows[i]];
    }
    int32_t draws = remaining;
    for (size_t i = 0; i < count; i++) {
        counts[rows[i]] = random_binomial(random, draws, (double)copies[rows[i]] / remaining);
        draws -= counts[rows[i]];
        remaining -= copies[rows[i]];
    }
}

static void draw_counts(const Resampler *resampler, Random *random, int32_t *counts) {
    const Buckets *groups = &resampler->groups;
    memset(counts, 0, resampler->statistic->count * sizeof *counts);
    if (resampler->design->clusters != NULL) {
        draw_clusters(groups, random, counts);
        return;
    }
    for (size_t group = 0; group < groups->count; group++) {
        const int32_t *rows = groups->items + groups->starts[group];
        const size_t count = groups->starts[group + 1] - groups->starts[group];
        if (resampler->copies != NULL) {
            draw_copies(rows, count, resampler->copies, random, counts);
            continue;
        }
        for (size_t draw = 0; draw < count; draw++) {
            counts[rows[random_below(random, (uint32_t)count)]]++;
        }
    }
}

static Status draw_and_recount(Context *context, const void *shared, Resample *resample) {
    const Resampler *resampler = shared;
    const Statistic *statistic = resampler->statistic;
    int32_t *counts = NULL;
    NEW_UNSET(context->arena, counts, statistic->count);
    draw_counts(resampler, &resample->random, counts);
    return statistic->type->recount(context, statistic, resampler->design, counts,
                                    resample->values);
}

Status resampler_run(Context *context, const Resampler *resampler, const char *purpose,
                     size_t resamples, double *replicates) {
    const SharedResamples *shared = resampler->statistic->shared;
    const size_t values = shared != NULL ? shared->evaluator.metrics.count : 1;
    return bootstrap_run(
        context, (Bootstrap){purpose, resamples, values, draw_and_recount, resampler}, replicates);
}

double bca_quantile(const double *sorted, size_t count, Bca bca, double z) {
    const double shifted = bca.bias + z;
    const double divisor = 1 - bca.acceleration * shifted;
    return sorted_quantile(sorted, count,
                           divisor > 0 ? normal_cdf(bca.bias + shifted / divisor) : shifted > 0);
}
