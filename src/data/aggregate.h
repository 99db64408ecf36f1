/* From a score for each task and repeat to one for each task, and to one for each model. */
#ifndef ASSAY_DATA_AGGREGATE_H
#define ASSAY_DATA_AGGREGATE_H

#include "data/scores.h"

#define WHOLE_SUITE_NAME "overall"

/* What a log states of a benchmark, or of a group of them. */
typedef struct BenchmarkStatement {
    const char *name;
    const char *group; /* the name of the group that it is in, or NULL */
    Scale scale;       /* a group without totals takes its members' */
    Reducer reducer;
    Weighting weighting; /* of its members, if it is a group */
    double weight;       /* its own, if its group's are WEIGH_AS_GIVEN */
    bool repeats_items; /* it scores another benchmark's answers another way, and is not averaged */
    const Total *totals; /* to stand in place of its items' mean; one for each model that has one */
    size_t total_count;
} BenchmarkStatement;

/* Reads "mean", "median", "mode", "max", "at_least:K", "pass@K" or "pass^K". A score of 1 passes.
 */
bool reducer_parse(const char *name, Reducer *reducer);

/* The name that reducer_parse reads. */
const char *reducer_name(Arena *arena, Reducer reducer);

/* Whether its expectation does, as the best of 8 runs beats the best of 2. */
bool depends_on_run_count(Reducer reducer);

/* What a reducer makes of the runs that are not NaN. With c passes in n runs, pass@k is
 * 1 - C(n - c, k) / C(n, k) (Chen et al. 2021) and pass^k is C(c, k) / C(n, k) (Yao et al. 2024).
 * NaN without runs, and for those two with fewer than k. O(n log n). */
MUST_USE Status reduce_runs(Arena *arena, Reducer reducer, const double *runs, size_t count,
                            double *value);

/* Where a benchmark's reducer is not the mean, leaves each item one run, which holds what the
 * reducer makes of them. `asked`, unless it is NULL, replaces every benchmark's own, and names the
 * scale. Call it once. The result may overwrite the argument, whose benchmarks stay as they were.
 * O(scores). */
MUST_USE Status scores_reduce(Context *context, const Scores *scores, const Reducer *asked,
                              Scores *reduced);

/* The scores with one repeat: the mean of each model's runs of a task, or NaN where it has none.
 * The result may overwrite the argument. O(scores). */
MUST_USE Status scores_aggregate(Context *context, const Scores *scores, Scores *aggregated);

/* Gives a pooled suite's items the weights under which its benchmarks, and theirs, count as their
 * `weighting` says. They are NULL if they would all be equal. O(tasks). */
MUST_USE Status suite_weigh(Arena *arena, Scores *suite);

/* A benchmark's weight in its suite, beside the others', if it has `size` items there. */
double benchmark_weight(const Scores *suite, const Scores *benchmark, double size);

/* A model's mean over the tasks that it has, sum(w x) / sum(w) for the design's weights. NaN if it
 * has no score. The scores must have been aggregated. O(tasks). */
double scores_mean(const Scores *aggregated, size_t model);

/* How a suite was averaged, and whether another model would lead if the other kind counted alike:
 * items if they do not, else tasks. */
typedef struct SuiteAverage {
    const char *name;
    Weighting weighting;
    size_t task_count;        /* of those that count; 0 if the scores are no suite's average */
    const char *other_leader; /* NULL unless it is strictly ahead of the leader there */
    Weighting other_weighting;
    double other_means[2]; /* its, and the leader's */
} SuiteAverage;

/* The scores must have been aggregated. O(scores). */
MUST_USE Status suite_average(Arena *arena, const Scores *aggregated, SuiteAverage *average);

/* The innermost benchmark that is this stratum of a suite. */
const Scores *suite_stratum(const Scores *scores, size_t stratum);

/* By item, which of a pooled suite's `benchmarks` it is in. O(tasks). */
MUST_USE Status suite_benchmark_of_items(Arena *arena, const Scores *suite, int32_t **benchmarks);

/* Makes a model's mean the scores' `chance`. */
MUST_USE Status scores_set_baseline(Context *context, Scores *scores, size_t model);

#endif
