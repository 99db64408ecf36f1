/* Betting on paired differences. */
#include "infer/sequential.h"

#include "base/order.h"
#include "base/random.h"
#include <math.h>

enum { BISECTIONS = 40, MIN_TELLING_CHANGES = 40 };

static const double GRID_STEP = 2.0 / (GRID_POINTS - 1);
static const double BOLDEST_BET = 0.9;

/* The bets fall by a factor of root 2. The best is about mean(d) / mean(d^2). */
static double bet_at(size_t index) {
    return BOLDEST_BET * exp2(-(double)index / 2);
}

/* The mixture follows the density 2 (1 - b), and a bet stands for a stretch as long as itself. */
static void start_wealths(double *log_wealths) {
    double total = 0;
    for (size_t index = 0; index < BET_COUNT; index++) {
        total += bet_at(index) * (1 - bet_at(index));
    }
    for (size_t index = 0; index < BET_COUNT; index++) {
        log_wealths[index] = log(bet_at(index) * (1 - bet_at(index)) / total);
    }
}

static double log_factor(double bet, size_t point, double mean) {
    return log1p(bet * ((double)point * GRID_STEP / (1 + mean) - 1));
}

static double range_of(const SequentialTest *test) {
    return test->scale.maximum - test->scale.minimum;
}

static size_t pair_of(const SequentialTest *test, size_t a, size_t b) {
    return a * test->model_count + b;
}

static void stake(SequentialTest *test, size_t pair, size_t point, double mass) {
    double *log_wealths = test->log_wealths + pair * NULL_COUNT * BET_COUNT;
    for (size_t null = 0; null < NULL_COUNT; null++) {
        const double *log_factors = test->log_factors + (null * GRID_POINTS + point) * BET_COUNT;
        for (size_t bet = 0; bet < BET_COUNT; bet++) {
            log_wealths[null * BET_COUNT + bet] += mass * log_factors[bet];
        }
    }
}

void sequential_restore(SequentialTest *test) {
    for (size_t pair = 0; pair < test->model_count * test->model_count; pair++) {
        for (size_t null = 0; null < NULL_COUNT; null++) {
            start_wealths(test->log_wealths + (pair * NULL_COUNT + null) * BET_COUNT);
        }
        for (size_t point = 0; point < GRID_POINTS; point++) {
            stake(test, pair, point, test->masses[pair * GRID_POINTS + point]);
        }
    }
}

Status sequential_open(Arena *arena, SequentialTest *test) {
    const size_t pairs = test->model_count * test->model_count;
    test->count = 0;
    NEW(arena, test->sums, test->model_count);
    NEW(arena, test->masses, pairs * GRID_POINTS);
    NEW(arena, test->log_wealths, pairs * NULL_COUNT * BET_COUNT);
    NEW(arena, test->log_factors, (size_t)NULL_COUNT * GRID_POINTS * BET_COUNT);
    for (size_t null = 0; null < NULL_COUNT; null++) {
        const double mean = ((double)null - NULL_ZERO) * test->tolerance / range_of(test);
        for (size_t index = 0; index < BET_COUNT; index++) {
            const double bet = bet_at(index);
            for (size_t point = 0; point < GRID_POINTS; point++) {
                test->log_factors[(null * GRID_POINTS + point) * BET_COUNT + index] =
                    log_factor(bet, point, mean);
            }
        }
    }
    sequential_restore(test);
    return ASSAY_OK;
}

static void add_gain(SequentialTest *test, size_t pair, double gain) {
    const double place = (1 + gain) / GRID_STEP;
    const size_t point = (size_t)place;
    const double beyond = place - (double)point;
    test->masses[pair * GRID_POINTS + point] += 1 - beyond;
    stake(test, pair, point, 1 - beyond);
    if (beyond > 0) {
        test->masses[pair * GRID_POINTS + point + 1] += beyond;
        stake(test, pair, point + 1, beyond);
    }
}

void sequential_add(SequentialTest *test, const double *scores) {
    const double unit = test->scale.lower_is_better ? -range_of(test) : range_of(test);
    test->count++;
    for (size_t a = 0; a < test->model_count; a++) {
        test->sums[a] += scores[a];
        for (size_t b = 0; b < test->model_count; b++) {
            if (a != b) {
                add_gain(test, pair_of(test, a, b), (scores[a] - scores[b]) / unit);
            }
        }
    }
}

static double wealth_of(const double *log_wealths) {
    double wealth = 0;
    for (size_t bet = 0; bet < BET_COUNT; bet++) {
        wealth += exp(log_wealths[bet]);
    }
    return wealth;
}

static bool is_rich(const SequentialTest *test, const double *log_wealths) {
    const double goal = (double)test->model_count / (1 - test->level);
    double greatest = log_wealths[0];
    for (size_t bet = 1; bet < BET_COUNT; bet++) {
        greatest = log_wealths[bet] > greatest ? log_wealths[bet] : greatest;
    }
    return BET_COUNT * exp(greatest) > goal && wealth_of(log_wealths) > goal;
}

static const double *wealths_against(const SequentialTest *test, size_t a, size_t b, Null null) {
    return test->log_wealths + (pair_of(test, a, b) * NULL_COUNT + null) * BET_COUNT;
}

bool sequential_shows(const SequentialTest *test, size_t a, size_t b, Null null) {
    return is_rich(test, wealths_against(test, a, b, null));
}

static bool shows_against_all(const SequentialTest *test, size_t model, Null null) {
    for (size_t rival = 0; rival < test->model_count; rival++) {
        if (rival != model && !sequential_shows(test, model, rival, null)) {
            return false;
        }
    }
    return true;
}

int sequential_decision(const SequentialTest *test) {
    bool are_equivalent = test->tolerance > 0;
    for (size_t model = 0; model < test->model_count; model++) {
        if (shows_against_all(test, model, NULL_ZERO)) {
            return (int)model;
        }
        are_equivalent = are_equivalent && shows_against_all(test, model, NULL_LOSS);
    }
    return are_equivalent ? EQUIVALENT : UNDECIDED;
}

/* The greatest mean gain that is ruled out. Wealth falls as the mean rises, so bisection finds it.
 */
static double least_gain(const SequentialTest *test, size_t a, size_t b) {
    const double *masses = test->masses + pair_of(test, a, b) * GRID_POINTS;
    double ruled_out = -1;
    double kept = 1;
    for (size_t step = 0; step < BISECTIONS; step++) {
        const double mean = (ruled_out + kept) / 2;
        double log_wealths[BET_COUNT];
        start_wealths(log_wealths);
        for (size_t index = 0; index < BET_COUNT; index++) {
            const double bet = bet_at(index);
            for (size_t point = 0; point < GRID_POINTS; point++) {
                log_wealths[index] +=
                    masses[point] > 0 ? masses[point] * log_factor(bet, point, mean) : 0;
            }
        }
        *(is_rich(test, log_wealths) ? &ruled_out : &kept) = mean;
    }
    return ruled_out * range_of(test);
}

Inference sequential_difference(const SequentialTest *test, size_t a, size_t b) {
    const size_t gainer = test->scale.lower_is_better ? b : a;
    const size_t other = a + b - gainer;
    const double value = (test->sums[a] - test->sums[b]) / (double)test->count;
    const double wealth = fmax(wealth_of(wealths_against(test, a, b, NULL_ZERO)),
                               wealth_of(wealths_against(test, b, a, NULL_ZERO)));
    return (Inference){.estimate = {value, least_gain(test, gainer, other),
                                    -least_gain(test, other, gainer), "betting",
                                    test->count == 0 ? "there are no items yet" : NULL},
                       .statistic = wealth,
                       .p = fmin((double)test->model_count / wealth, 1),
                       .direction = value,
                       .standard_error = NAN,
                       .df = NAN};
}

void sequential_order(uint64_t seed, int32_t *order, size_t count) {
    Random random = random_stream(seed, "sequential order", 0);
    order_randomly(&random, order, count);
}

Status come_in_runs(Arena *arena, const int32_t *codes, size_t count, size_t code_count,
                    size_t stride, bool *answer) {
    const ArenaMark mark = arena_mark(arena);
    double *sizes; /* after one for the missing */
    NEW(arena, sizes, code_count + 1);
    double changes = 0;
    for (size_t index = 0; index < count; index++) {
        sizes[codes[index] + 1]++;
        changes += index > 0 && codes[index] != codes[index - 1];
    }
    double expected = (double)count;
    for (size_t code = 0; code <= code_count; code++) {
        expected -= sizes[code] * sizes[code] / (double)count;
    }
    expected /= (double)stride;
    *answer = expected >= MIN_TELLING_CHANGES && 4 * changes < expected;
    arena_rewind(arena, mark);
    return ASSAY_OK;
}
