/* Rankings, held to brute force over pairs of rows. */
#include "support.h"

#include <math.h>

#include "base/moments.h"
#include "base/random.h"
#include "base/sort.h"
#include "metric/ranking/ranking.h"
#include "metric/weighted.h"

enum { TRIALS = 60, MANY_CLASSES = 4 };

static const RankMeasure MEASURES[] = {RANK_AUC, RANK_AVERAGE_PRECISION, RANK_HAND_TILL};

/* Odd seeds have ties, and every third has weights, some of them 0. With one column, class 1 is
 * positive. Each class has at least two rows that count. */
static ScoredRows make_rows(Context *context, uint64_t seed, size_t count, size_t columns) {
    Random random = random_stream(seed, "rows", 0);
    const uint32_t class_count = columns == 1 ? 2 : (uint32_t)columns;
    double *scores = test_memory(context, count * columns, sizeof *scores);
    double *weights = test_memory(context, count, sizeof *weights);
    int32_t *classes = test_memory(context, count, sizeof *classes);
    for (size_t row = 0; row < count; row++) {
        const bool is_fixed = row < 2 * class_count;
        classes[row] = (int32_t)(is_fixed ? row % class_count : random_below(&random, class_count));
        weights[row] = (is_fixed + random_below(&random, 4)) * 0.7;
        for (size_t column = 0; column < columns; column++) {
            const bool is_own = (size_t)classes[row] == (columns == 1 ? 1 : column);
            const double score = random_normal(&random) + is_own;
            scores[row * columns + column] = seed % 2 == 1 ? round(2 * score) : score;
        }
    }
    return (ScoredRows){count,   scores, columns,
                        classes, 1,      .weights = seed % 3 == 0 ? weights : NULL};
}

static Ranking rank(Context *context, const ScoredRows *rows) {
    Ranking ranking;
    assert_ok(context, ranking_build(context, rows, true, &ranking));
    return ranking;
}

static double win(double score, double other) {
    return score > other ? 1 : score == other ? 0.5 : 0;
}

/* Of one class against another, or against the rest if `other` is -1. */
static double plain_pair(const ScoredRows *rows, bool precision, int32_t own, int32_t other) {
    const double *scores = rows->scores + (rows->stride == 1 ? 0 : own);
    double sum = 0;
    double total = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->classes[i] != own || weight_at(rows->weights, i) == 0) {
            continue;
        }
        double part = 0;
        double whole = 0;
        for (size_t j = 0; j < rows->count; j++) {
            const double outcome = win(scores[i * rows->stride], scores[j * rows->stride]);
            const bool is_other = other < 0 ? rows->classes[j] != own : rows->classes[j] == other;
            const double weight =
                weight_at(rows->weights, j) * (precision ? outcome < 1 : is_other);
            part += weight * (precision ? rows->classes[j] == own : outcome);
            whole += weight;
        }
        sum += weight_at(rows->weights, i) * (part / whole);
        total += weight_at(rows->weights, i);
    }
    return sum / total;
}

static double plain_measure(const ScoredRows *rows, RankMeasure measure) {
    const bool precision = measure == RANK_AVERAGE_PRECISION;
    if (rows->stride == 1) {
        return plain_pair(rows, precision, 1, -1);
    }
    double sum = 0;
    double count = 0;
    for (int32_t own = 0; own < (int32_t)rows->stride; own++) {
        for (int32_t other = -1; other < (int32_t)rows->stride; other++) {
            const bool is_wanted = other != own && (other >= 0) == (measure == RANK_HAND_TILL);
            const double value = is_wanted ? plain_pair(rows, precision, own, other) : NAN;
            sum += isnan(value) ? 0 : value;
            count += !isnan(value);
        }
    }
    return sum / count;
}

static double *copy_weights(Context *context, const ScoredRows *rows, double factor) {
    double *weights = test_memory(context, rows->count, sizeof *weights);
    for (size_t row = 0; row < rows->count; row++) {
        weights[row] = factor * weight_at(rows->weights, row);
    }
    return weights;
}

static void check_influence(Context *context, ScoredRows rows, RankMeasure measure,
                            const double *influence) {
    const double step = 1e-5;
    double *weights = copy_weights(context, &rows, 1);
    rows.weights = weights;
    const double total = moments_of(weights, rows.count).mean * (double)rows.count;
    for (size_t row = 0; row < rows.count; row++) {
        const double weight = weights[row];
        double slope = 0;
        for (int sign = -1; weight > 0 && sign <= 1; sign += 2) {
            weights[row] = weight + sign * step;
            slope += sign * plain_measure(&rows, measure) / (2 * step);
        }
        weights[row] = weight;
        assert_close(influence[row] - total * slope, 0, 1e-6);
    }
}

static void values_and_influence_match_brute_force(void **state) {
    Context *context = *state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        const ScoredRows rows = make_rows(context, seed, 4 + seed, 1);
        const Ranking ranking = rank(context, &rows);
        double *influence = test_memory(context, rows.count, sizeof *influence);
        RankValue both[2];
        assert_ok(context, ranking_measure_both(context, &ranking, &both[0], &both[1]));
        for (size_t i = 0; i < COUNT_OF(both); i++) {
            assert_close(both[i].value, plain_measure(&rows, MEASURES[i]), 1e-13);
            ranking_influence(&ranking, MEASURES[i], ranking_measure(&ranking, MEASURES[i]).value,
                              influence);
            check_influence(context, rows, MEASURES[i], influence);
        }
        const double deviation = moments_of(influence, rows.count).deviation;
        assert_close(both[1].variance,
                     rows.weights != NULL ? NAN : deviation * deviation / (double)rows.count,
                     1e-10);
    }
}

static void many_classes_match_brute_force(void **state) {
    Context *context = *state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        ScoredRows rows = make_rows(context, seed, 10 + 2 * seed, MANY_CLASSES);
        double *weights = copy_weights(context, &rows, 1);
        for (size_t row = 0; seed % 4 == 0 && row < rows.count; row++) {
            weights[row] *= rows.classes[row] != 2;
            rows.weights = weights;
        }
        double *influence = test_memory(context, rows.count, sizeof *influence);
        for (size_t i = 0; i < COUNT_OF(MEASURES); i++) {
            double by_class[MANY_CLASSES];
            context->threads = 1 + seed % 3;
            ClassMean all = {.measure = MEASURES[i], .by_class = by_class, .influence = influence};
            assert_ok(context, many_class_means(context, &rows, &all, 1));
            const RankValue mean = all.found;
            assert_close(mean.value, plain_measure(&rows, MEASURES[i]), 1e-13);
            assert_int_equal(isnan(by_class[2]) != 0, seed % 4 == 0);
            check_influence(context, rows, MEASURES[i], influence);
        }
    }
}

static double plain_placement(const ScoredRows *rows, size_t row) {
    double sum = 0;
    double count = 0;
    for (size_t other = 0; other < rows->count; other++) {
        if (rows->classes[other] != rows->classes[row]) {
            const double outcome = win(rows->scores[row], rows->scores[other]);
            sum += rows->classes[row] == 1 ? outcome : 1 - outcome;
            count++;
        }
    }
    return sum / count;
}

static double plain_delong(Context *context, const ScoredRows *first) {
    double *values = test_memory(context, first->count, sizeof *values);
    double variance = 0;
    for (int32_t side = 0; side < 2; side++) {
        for (size_t row = 0; row < first->count; row++) {
            values[row] = first->classes[row] == side ? plain_placement(first, row) : (double)NAN;
        }
        const Moments moments = moments_of(values, first->count);
        variance += moments.deviation * moments.deviation / (double)moments.count;
    }
    return variance;
}

static void delong_matches_brute_force(void **state) {
    Context *context = *state;
    for (uint64_t seed = 1; seed < TRIALS; seed++) {
        ScoredRows first = make_rows(context, seed, 8 + seed, 1);
        first.weights = NULL;
        const Ranking ranking = rank(context, &first);
        assert_close(ranking_measure(&ranking, RANK_AUC).variance, plain_delong(context, &first),
                     1e-11);
        double *placements = test_memory(context, first.count, sizeof *placements);
        ranking_placements(&ranking, placements);
        for (size_t row = 0; row < first.count; row++) {
            assert_close(placements[row], plain_placement(&first, row), 1e-13);
        }
    }
}

static void only_equal_scores_tie(void **state) {
    const double scores[] = {0.0, -INFINITY, -0.0, 5e-324, INFINITY, 0.0};
    const int32_t classes[] = {1, 0, 0, 0, 1, 2};
    const TiedBlock expected[] = {
        {INFINITY, 1, 0, 1, 0}, {5e-324, 0, 1, 1, 1}, {0, 1, 2, 2, 3}, {-INFINITY, 0, 1, 2, 4}};
    const Ranking ranking = rank(*state, &(ScoredRows){6, scores, 0, classes, .positive = 1});
    TiedBlock block = {0};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_true(ranking_next(&ranking, &block));
        assert_memory_equal(&block, &expected[i], sizeof block);
    }
    assert_false(ranking_next(&ranking, &block));
}

static void too_few_rows_leave_it_undefined(void **state) {
    const double scores[] = {3, 2, 1};
    const int32_t classes[] = {1, 0, 0};
    for (size_t count = 0; count <= 3; count++) {
        const Ranking ranking =
            rank(*state, &(ScoredRows){count, scores, 1, classes, .positive = 1});
        const RankValue auc = ranking_measure(&ranking, RANK_AUC);
        assert_close(auc.value, count < 2 ? NAN : 1, 0);
        assert_int_equal(auc.reason != NULL, count < 2);
        assert_true(isnan(auc.variance));
    }
}

static void counts_and_scaled_weights_act_as_weights(void **state) {
    Context *context = *state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        ScoredRows rows = make_rows(context, seed, 4 + seed, 1);
        rows.weights = copy_weights(context, &rows, seed % 2 == 0 ? 1e200 : 1e-200);
        const Ranking ranking = rank(context, &rows);
        Random random = random_stream(seed, "counts", 0);
        double *weights = copy_weights(context, &rows, 1);
        for (size_t row = 0; row < rows.count; row++) {
            weights[row] *= (double)random_below(&random, 3);
        }
        rows.weights = weights;
        for (size_t i = 0; i < COUNT_OF(MEASURES); i++) {
            Ranking again;
            assert_ok(context, ranking_with_weights(context->arena, &ranking, weights, &again));
            const double value = ranking_measure(&again, MEASURES[i]).value;
            assert_close(value, plain_measure(&rows, MEASURES[i]), 1e-13);
        }
    }
}

static double shaped_score(Random *random, int shape) {
    const double uniform = random_uniform(random);
    const double shapes[] = {uniform,
                             round(uniform * 1000) / 1000,
                             0.5,
                             uniform < 0.01 ? -1e300 : 1e9 + uniform,
                             1 / (1 + exp(80 * (uniform - 0.5))),
                             ldexp(uniform - 0.5, (int)random_below(random, 2000) - 1000)};
    return shapes[shape];
}

/* Enough rows for several chunks and buckets, and for more than 2^32 pairs. */
static void large_inputs_are_sorted_stably(void **state) {
    Context *context = *state;
    ScoredRows rows = make_rows(context, 1, 140000, 1);
    double *scores = test_memory(context, rows.count, sizeof *scores);
    rows.scores = scores;
    Random random = random_stream(1, "shapes", 0);
    for (int shape = 0; shape < 6; shape++) {
        for (size_t row = 0; row < rows.count; row++) {
            scores[row] = shaped_score(&random, shape);
        }
        const Ranking ranking = rank(context, &rows);
        assert_int_equal(ranking.positives.count + ranking.negatives.count, rows.count);
        for (int32_t code = 0; code < 2; code++) {
            const RankedSide *side = code == 1 ? &ranking.positives : &ranking.negatives;
            for (size_t i = 0; i < side->count; i++) {
                const int32_t row = side->rows[i];
                const int32_t last = i == 0 ? -1 : side->rows[i - 1];
                assert_true(rows.classes[row] == code && side->keys[i] == sort_key(-scores[row]));
                assert_true(i == 0 || scores[last] > scores[row] ||
                            (scores[last] == scores[row] && last < row));
            }
        }
        assert_close(ranking_measure(&ranking, RANK_AUC).value, 0.5, 0.02);
    }
}

/* The exact mean and deviation over all equally likely draws of a few rows or clusters. */
static Moments every_resample(Context *context, ScoredRows rows, RankMeasure measure) {
    const ScoredRows source = rows;
    const size_t units = rows.clusters == NULL ? rows.count : rows.cluster_count;
    const size_t draws = (size_t)pow((double)units, (double)units);
    double *values = test_memory(context, draws, sizeof *values);
    double *weights = copy_weights(context, &rows, 0);
    rows.weights = weights;
    for (size_t draw = 0; draw < draws; draw++) {
        double counts[8] = {0};
        bool is_stratified = true;
        for (size_t unit = 0, digits = draw; unit < units; unit++, digits /= units) {
            counts[digits % units]++;
            is_stratified &= rows.classes[digits % units] == rows.classes[unit];
        }
        for (size_t row = 0; row < rows.count; row++) {
            const size_t unit = rows.clusters == NULL ? row : (size_t)rows.clusters[row];
            weights[row] = counts[unit] * weight_at(source.weights, row);
        }
        values[draw] = is_stratified || rows.clusters != NULL ? plain_measure(&rows, measure) : NAN;
    }
    return moments_of(values, draws);
}

static void draw_replicates(Context *context, const ScoredRows *rows, RankMeasure measure,
                            size_t count, double *replicates) {
    const Ranking ranking = rank(context, rows);
    assert_ok(context, rows->stride == 1
                           ? ranking_bootstrap(context, &ranking, measure, count, replicates)
                           : many_class_bootstrap(context, rows, measure, count, replicates));
}

static void bootstrap_has_the_exact_distribution_at_any_thread_count(void **state) {
    enum { REPLICATES = 4000, REPEATED = 50 };
    Context *context = *state;
    const double scores[] = {3, 2, 1, 2, 4, 0, 1, 5, 2, 2, 0, 3, 4, 1, 1, 0, 2, 3};
    const double weights[] = {1, 3, 0.5, 2, 1, 4};
    const int32_t classes[][6] = {{1, 0, 1, 1, 0, 0}, {0, 1, 2, 0, 1, 0}};
    const int32_t clusters[] = {0, 0, 1, 2, 3, 1};
    double *replicates = test_memory(context, REPLICATES, sizeof *replicates);
    for (size_t kind = 0; kind < 8 * COUNT_OF(MEASURES); kind++) {
        const ScoredRows rows = {.count = 6,
                                 .scores = scores,
                                 .stride = kind % 2 == 0 ? 1 : 3,
                                 .classes = classes[kind % 2],
                                 .positive = 1,
                                 .weights = kind / 2 % 2 == 0 ? NULL : weights,
                                 .clusters = kind / 4 % 2 == 0 ? NULL : clusters,
                                 .cluster_count = 4};
        const RankMeasure measure = MEASURES[kind / 8];
        double again[REPEATED];
        context->threads = 1;
        draw_replicates(context, &rows, measure, REPLICATES, replicates);
        context->threads = 3;
        draw_replicates(context, &rows, measure, REPEATED, again);
        assert_memory_equal(again, replicates, sizeof again);
        const Moments exact = every_resample(context, rows, measure);
        const Moments drawn = moments_of(replicates, REPLICATES);
        assert_close(drawn.mean - exact.mean, 0, 4 * exact.deviation / sqrt(REPLICATES));
        assert_close(drawn.deviation, exact.deviation, 0.05);
    }
}

/* Weights of 1 keep the walk in one stretch, and influence values give the variance another way. */
static void stretches_join_into_the_whole_walk(void **state) {
    enum { ROWS = 200000 };
    Context *context = *state;
    double *scores = test_memory(context, ROWS, sizeof *scores);
    int32_t *classes = test_memory(context, ROWS, sizeof *classes);
    double *influence = test_memory(context, ROWS, sizeof *influence);
    Random random = random_stream(1, "stretches", 0);
    static const uint32_t level_counts[] = {2, 1000, 1U << 30U};
    for (size_t kind = 0; kind < COUNT_OF(level_counts); kind++) {
        for (size_t row = 0; row < ROWS; row++) {
            const uint32_t level = random_below(&random, level_counts[kind]);
            scores[row] = level;
            classes[row] = random_below(&random, level_counts[kind]) <= level;
        }
        ScoredRows rows = {.count = ROWS, .scores = scores, .classes = classes, .positive = 1};
        const Ranking ranking = rank(context, &rows);
        rows.weights = copy_weights(context, &rows, 1);
        const Ranking whole = rank(context, &rows);
        RankValue both[2];
        context->threads = 1 + kind;
        assert_ok(context, ranking_measure_both(context, &ranking, &both[0], &both[1]));
        for (RankMeasure measure = RANK_AUC; measure < RANK_HAND_TILL; measure++) {
            const RankValue alone = ranking_measure(&ranking, measure);
            assert_true(alone.value == both[measure].value &&
                        alone.variance == both[measure].variance);
            assert_close(alone.value, ranking_measure(&whole, measure).value, 1e-12);
            ranking_influence(&whole, measure, alone.value, influence);
            const double deviation = moments_of(influence, ROWS).deviation;
            assert_close(alone.variance * ROWS / (deviation * deviation), 1,
                         measure == RANK_AUC ? 1e-4 : 1e-8);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(values_and_influence_match_brute_force),
        TEST(many_classes_match_brute_force),
        TEST(delong_matches_brute_force),
        TEST(only_equal_scores_tie),
        TEST(too_few_rows_leave_it_undefined),
        TEST(counts_and_scaled_weights_act_as_weights),
        TEST(large_inputs_are_sorted_stably),
        TEST(stretches_join_into_the_whole_walk),
        TEST(bootstrap_has_the_exact_distribution_at_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
