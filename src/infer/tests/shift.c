/* The shift that a test of signs or ranks is about, and the interval that inverts the test. Both
 * are order statistics: of the differences for the sign test, and for Wilcoxon's of their
 * n (n + 1) / 2 Walsh averages (d[i] + d[j]) / 2, i <= j (Hodges and Lehmann 1963). */
#include "infer/tests/tests.h"

#include "base/sort.h"
#include <math.h>

/* The candidates for the shift. */
typedef struct Shifts {
    double *halves; /* of the differences, ascending; halved so that no sum overflows */
    size_t count;
    bool are_averages;
    double slack; /* a candidate this near to 0 is 0 but for rounding */
} Shifts;

/* The candidates on each side of a limit. */
typedef struct Division {
    size_t at_most; /* how many do not pass it */
    double below;   /* the greatest of those */
    double above;   /* the least of the rest */
} Division;

/* The partners that keep an average within the limit only get fewer, so one pass counts them. */
static Division divide_at(const Shifts *shifts, double limit) {
    const double *halves = shifts->halves;
    Division found = {0, -INFINITY, INFINITY};
    size_t end = shifts->count;
    for (size_t i = 0; i < shifts->count; i++) {
        end = shifts->are_averages ? end : i + 1;
        while (end > i && halves[i] + halves[end - 1] > limit) {
            end--;
            found.above =
                halves[i] + halves[end] < found.above ? halves[i] + halves[end] : found.above;
        }
        if (end <= i) {
            break;
        }
        found.at_most += end - i;
        found.below =
            halves[i] + halves[end - 1] > found.below ? halves[i] + halves[end - 1] : found.below;
    }
    return found;
}

/* The candidate at a place counted from 1, by halving the range of values. No list is made. */
static double candidate_at(const Shifts *shifts, size_t place) {
    double low = 2 * shifts->halves[0];
    double high = 2 * shifts->halves[shifts->count - 1];
    while (low < high) {
        const double middle = low / 2 + high / 2;
        const Division found = divide_at(shifts, low < middle && middle < high ? middle : low);
        if (found.at_most >= place) {
            high = found.below;
        } else {
            low = found.above;
        }
    }
    return low;
}

static double rounded(const Shifts *shifts, double shift) {
    return fabs(shift) <= shifts->slack ? 0 : shift;
}

/* The order statistics take the differences to be untied, while the p-value allows for ties and
 * drops zeros. So the p-value decides whether 0 is inside. An end that must leave 0 goes to the
 * next candidate. The evidence is for a shift above 0. */
static void settle_zero(const Shifts *shifts, bool is_rejected, Estimate *shift) {
    if (!is_rejected) {
        shift->low = fmin(shift->low, 0);
        shift->high = fmax(shift->high, 0);
    } else if (!(shift->value > 0)) {
        *shift = estimate_without_bounds(shift->value, shift->method,
                                         "most of the evidence is ties, which the test leaves out");
    } else if (shift->low <= 0) {
        shift->low = fmin(divide_at(shifts, shifts->slack).above, shift->value);
    }
}

Status estimate_shift(Context *context, const Statistic *pair, const double *differences,
                      ShiftKind kind, size_t depth, Inference *result) {
    if (pair->data->needs_only_p) {
        return ASSAY_OK;
    }
    const double sign = result->direction < 0 ? -1 : 1;
    Shifts shifts = {.count = pair->count, .are_averages = kind == SHIFT_HODGES_LEHMANN};
    NEW_UNSET(context->arena, shifts.halves, pair->count);
    for (size_t task = 0; task < pair->count; task++) {
        shifts.halves[task] = sign * differences[task] / 2;
        shifts.slack = fmax(shifts.slack, rounding_slack(pair->a[task], pair->b[task]));
    }
    TRY(sort_numbers(context->arena, shifts.halves, pair->count));
    const size_t total = shifts.are_averages ? pair->count * (pair->count + 1) / 2 : pair->count;
    const double lower = candidate_at(&shifts, (total + 1) / 2);
    const Division beside = divide_at(&shifts, lower);
    const double upper = beside.at_most > total / 2 ? lower : beside.above;
    Estimate shift = estimate_without_bounds(
        rounded(&shifts, lower / 2 + upper / 2), shifts.are_averages ? "hodges-lehmann" : "median",
        "there are too few scores for this test to rule out any shift");
    if (depth > 0) {
        shift.low = rounded(&shifts, candidate_at(&shifts, depth));
        shift.high = rounded(&shifts, candidate_at(&shifts, total + 1 - depth));
        shift.reason = NULL;
        settle_zero(&shifts, is_significant(result->p, context->level), &shift);
    }
    result->shift = sign > 0 ? shift : estimate_negated(shift);
    withhold_unbacked_interval(context->level, result);
    return ASSAY_OK;
}
