/* The RBF kernel's solver. Each round takes a working set of the examples that most violate the
 * conditions of the optimum (Joachims 1999), and improves it by sequential minimal optimisation
 * with the second-order choice of pairs (Fan, Chen and Lin 2005). So the steps touch only a small
 * matrix, and whole rows of the kernel are computed many at a time. Its stopping rule is LIBSVM's.
 *
 * An example's residual is its target less its output without the bias. The objective's slope is
 * that plus a `rise` as its coefficient rises, and that plus a `fall` as it falls. At the optimum
 * no rising slope is above any falling one, and the bias lies between them. */
#include "learn/svm/solver.h"

#include "base/processor.h"

#include <math.h>
#include <string.h>

enum {
    LANES = 4,
    STRIDE = 2 * LANES,
    MAX_ROUND_STEPS = 20 * WORKING_SET,
    MAX_STEPS = 50000000,
};

static const double TOLERANCE = 1e-3;  /* of the gap between the two kinds of slope */
static const double ROUND_SHARE = 0.1; /* of its gap, at which a round ends */
static const double RIDGE = 1e-12;     /* gives equal points some curvature */

typedef double Lanes
    __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double)), may_alias));
typedef int64_t Mask __attribute__((vector_size(sizeof(Lanes))));

typedef struct WorkingSet {
    size_t count;
    size_t padded; /* to a multiple of STRIDE, with members that cannot move */
    int32_t members[WORKING_SET];
    const float **kernel;
    double residuals[WORKING_SET];
    double rises[WORKING_SET];
    double falls[WORKING_SET];
    double merits[WORKING_SET];
} WorkingSet;

typedef struct Smo {
    const SvmProblem *problem;
    double *coefficients;
    double *outputs; /* without the bias */
    double *rises;   /* by example; -infinity at its upper bound */
    double *falls;   /* infinity at its lower bound */
    bool *is_member;
    double diagonals; /* a pair's curvature is this, less twice its kernel */
    double highest_rise;
    double lowest_fall;
    size_t steps;
    WorkingSet set;
} Smo;

static void set_coefficient(Smo *smo, size_t example, double value) {
    const double epsilon = smo->problem->epsilon;
    smo->coefficients[example] = value;
    smo->rises[example] = value < 0 ? epsilon : -epsilon;
    smo->falls[example] = value > 0 ? -epsilon : epsilon;
    if (value >= greatest_coefficient(smo->problem, example)) {
        smo->rises[example] = -INFINITY;
    }
    if (value <= least_coefficient(smo->problem, example)) {
        smo->falls[example] = INFINITY;
    }
}

typedef struct Candidate {
    double merit;
    int32_t example;
} Candidate;

/* Replaces the root of a heap whose root has the least merit. */
static void replace_least(Candidate *heap, size_t count, Candidate entering) {
    size_t place = 0;
    for (size_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && heap[child + 1].merit < heap[child].merit;
        if (heap[child].merit >= entering.merit) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = entering;
}

/* Adds up to `count` examples, of greatest sign * (residual + offset). Returns the greatest of all.
 */
static double enlist(Smo *smo, const double *offsets, double sign, size_t count) {
    const SvmProblem *problem = smo->problem;
    Candidate heap[WORKING_SET] = {0};
    double greatest = -INFINITY;
    for (size_t place = 0; place < count; place++) {
        heap[place].merit = -INFINITY;
    }
    for (size_t example = 0; example < problem->points.count; example++) {
        const double merit =
            sign * (problem->targets[example] - smo->outputs[example] + offsets[example]);
        greatest = merit > greatest ? merit : greatest;
        if (merit > heap->merit && !smo->is_member[example]) {
            replace_least(heap, count, (Candidate){merit, (int32_t)example});
        }
    }
    for (size_t place = 0; place < count; place++) {
        if (heap[place].merit > -INFINITY) {
            smo->is_member[heap[place].example] = true;
            smo->set.members[smo->set.count++] = heap[place].example;
        }
    }
    return greatest;
}

/* The newest members that lie strictly within their bounds stay, which prevents zigzagging. */
static void choose_members(Smo *smo) {
    WorkingSet *set = &smo->set;
    size_t first = set->count;
    for (size_t place = set->count; place-- > 0;) {
        const int32_t example = set->members[place];
        smo->is_member[example] =
            smo->rises[example] == smo->falls[example] && set->count - first < WORKING_SET / 2;
        if (smo->is_member[example]) {
            set->members[--first] = example;
        }
    }
    set->count -= first;
    memmove(set->members, set->members + first, set->count * sizeof *set->members);
    smo->highest_rise = enlist(smo, smo->rises, 1, (WORKING_SET - set->count) / 2);
    smo->lowest_fall = -enlist(smo, smo->falls, -1, WORKING_SET - set->count);
}

/* The place of the greatest merit. Two chains of comparisons overlap. */
KERNEL size_t best_member(const WorkingSet *set) {
    Lanes best[2] = {*(const Lanes *)set->merits, *(const Lanes *)(set->merits + LANES)};
    Mask starts[2] = {{0}, {0}};
    for (size_t start = STRIDE; start < set->padded; start += STRIDE) {
        for (size_t chain = 0; chain < 2; chain++) {
            const Lanes merits = *(const Lanes *)(set->merits + start + chain * LANES);
            const Mask is_better = merits > best[chain];
            best[chain] = (Lanes)(((Mask)merits & is_better) | ((Mask)best[chain] & ~is_better));
            starts[chain] = ((int64_t)start & is_better) | (starts[chain] & ~is_better);
        }
    }
    size_t found = 0;
    for (size_t lane = 0; lane < STRIDE; lane++) {
        const size_t place = (size_t)starts[lane / LANES][lane % LANES] + lane;
        found = set->merits[place] > set->merits[found] ? place : found;
    }
    return found;
}

/* Raises one member's coefficient and lowers another's, to the best point short of a bound or 0. */
KERNEL void step(Smo *smo, size_t up, size_t down, double gap) {
    WorkingSet *set = &smo->set;
    const size_t riser = (size_t)set->members[up];
    const size_t faller = (size_t)set->members[down];
    const double rising = smo->coefficients[riser];
    const double falling = smo->coefficients[faller];
    const double ceiling = rising < 0 ? 0 : greatest_coefficient(smo->problem, riser);
    const double bottom = falling > 0 ? 0 : least_coefficient(smo->problem, faller);
    const float *restrict gained = set->kernel[up];
    const float *restrict lost = set->kernel[down];
    double size = gap / (smo->diagonals - 2 * (double)gained[down]);
    size = size < ceiling - rising ? size : ceiling - rising;
    size = size < falling - bottom ? size : falling - bottom;
    set_coefficient(smo, riser, size == ceiling - rising ? ceiling : rising + size);
    set_coefficient(smo, faller, size == falling - bottom ? bottom : falling - size);
    set->rises[up] = smo->rises[riser];
    set->falls[up] = smo->falls[riser];
    set->rises[down] = smo->rises[faller];
    set->falls[down] = smo->falls[faller];
    for (size_t place = 0; place < set->padded; place++) {
        set->residuals[place] -= size * ((double)gained[place] - (double)lost[place]);
    }
}

/* A pair gains gap^2 / curvature. The round ends when the best pair's gap is small, and so is the
 * greatest. */
KERNEL void take_steps(Smo *smo) {
    WorkingSet *set = &smo->set;
    const double close = fmax(TOLERANCE, ROUND_SHARE * (smo->highest_rise - smo->lowest_fall)) / 2;
    const double diagonals = smo->diagonals;
    for (const size_t end = smo->steps + MAX_ROUND_STEPS; smo->steps++ < end;) {
        for (size_t place = 0; place < set->padded; place++) {
            set->merits[place] = set->residuals[place] + set->rises[place];
        }
        const size_t up = best_member(set);
        const double highest = set->merits[up];
        const float *restrict row = set->kernel[up];
        size_t violators = 0;
        for (size_t place = 0; place < set->padded; place++) {
            const double gap = highest - (set->residuals[place] + set->falls[place]);
            set->merits[place] = gap * fabs(gap) / (diagonals - 2 * (double)row[place]);
            violators += gap > close;
        }
        if (violators == 0) {
            return;
        }
        const size_t down = best_member(set);
        step(smo, up, down, highest - (set->residuals[down] + set->falls[down]));
    }
}

DISPATCH(optimise_members, take_steps, (Smo * smo), (smo))

static Status run_round(Context *context, Smo *smo, KernelCache *cache) {
    WorkingSet *set = &smo->set;
    const ArenaMark mark = arena_mark(context->arena);
    double changes[WORKING_SET];
    int32_t changed[WORKING_SET];
    set->padded = (set->count + STRIDE - 1) / STRIDE * STRIDE;
    TRY(kernel_cache_block(context, cache, set->members, set->count, set->padded, &set->kernel));
    for (size_t place = 0; place < set->count; place++) {
        const int32_t example = set->members[place];
        changes[place] = smo->coefficients[example];
        set->residuals[place] = smo->problem->targets[example] - smo->outputs[example];
        set->rises[place] = smo->rises[example];
        set->falls[place] = smo->falls[example];
    }
    for (size_t place = set->count; place < set->padded; place++) {
        set->rises[place] = -INFINITY;
        set->falls[place] = INFINITY;
    }
    optimise_members(smo);
    size_t count = 0;
    for (size_t place = 0; place < set->count; place++) {
        changed[count] = set->members[place];
        changes[count] = smo->coefficients[set->members[place]] - changes[place];
        count += changes[count] != 0;
    }
    arena_rewind(context->arena, mark);
    return kernel_cache_add(context, cache, changed, changes, count, smo->outputs);
}

Status solve_by_smo(Context *context, const SvmProblem *problem, KernelCache *cache,
                    Solution *solution) {
    const size_t count = problem->points.count;
    Smo *smo = NULL;
    NEW(context->arena, smo, 1);
    NEW_UNSET(context->arena, smo->rises, count);
    NEW_UNSET(context->arena, smo->falls, count);
    NEW(context->arena, smo->is_member, count);
    smo->problem = problem;
    smo->diagonals = 2 * (1 - (double)kernel_offset(cache->gamma, problem->points.width)) + RIDGE;
    smo->coefficients = solution->coefficients;
    smo->outputs = solution->outputs;
    for (size_t example = 0; example < count; example++) {
        set_coefficient(smo, example, 0);
    }
    choose_members(smo);
    while (smo->highest_rise - smo->lowest_fall > TOLERANCE && smo->steps < MAX_STEPS) {
        TRY(run_round(context, smo, cache));
        choose_members(smo);
    }
    const double bias = (smo->highest_rise + smo->lowest_fall) / 2;
    solution->has_converged = smo->highest_rise - smo->lowest_fall <= TOLERANCE;
    solution->bias = isfinite(bias) ? bias : 0; /* a bound may have underflowed */
    for (size_t example = 0; example < count; example++) {
        solution->outputs[example] += solution->bias;
    }
    return ASSAY_OK;
}
