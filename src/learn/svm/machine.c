/* One support vector machine, solved by LIBSVM. */
#include "learn/svm/machine.h"

#include "base/foreign.h"

#include <libsvm/svm.h>
#include <math.h>
#include <pthread.h>

enum { MEGABYTE = 1 << 20, CACHE_MEGABYTES = 200, CHECKED_VECTORS = 16 };
enum { SOLVER_BYTES_PER_ROW = 400 }; /* above what LIBSVM's arrays take, in regression too */

static const double TOLERANCE = 1e-3; /* LIBSVM's default */
static const double MAX_MARGIN_ERROR = 0.05;

double kernel_value(const SvmSettings *settings, const double *point, const double *other,
                    size_t width) {
    double sum = 0;
    if (settings->kernel == KERNEL_LINEAR) {
        for (size_t column = 0; column < width; column++) {
            sum += point[column] * other[column];
        }
        return sum;
    }
    for (size_t column = 0; column < width; column++) {
        sum += (point[column] - other[column]) * (point[column] - other[column]);
    }
    return exp(-settings->gamma * sum);
}

double machine_output(const SvmSettings *settings, const Examples *examples, const Machine *machine,
                      const double *point) {
    double output = machine->bias;
    for (size_t index = 0; index < examples->count; index++) {
        if (machine->coefficients[index] != 0) {
            output += machine->coefficients[index] *
                      kernel_value(settings, examples->items[index].point, point, examples->width);
        }
    }
    return output;
}

static void silence_libsvm(void) {
    svm_set_print_string_function(foreign_print);
}

/* `owners` gets each copy's example. */
static Status pose(Arena *arena, const Examples *examples, struct svm_problem *problem,
                   size_t **owners) {
    size_t total = 0;
    for (size_t index = 0; index < examples->count; index++) {
        total += examples->items[index].copies;
    }
    struct svm_node *nodes = NULL;
    NEW_UNSET(arena, nodes, examples->count * (examples->width + 1));
    NEW_UNSET(arena, problem->y, total);
    NEW_UNSET(arena, *owners, total);
    TRY(allocated(problem->x = arena_allocate(arena, total, sizeof(struct svm_node *))));
    for (size_t index = 0; index < examples->count; index++, nodes += examples->width + 1) {
        const Example *example = &examples->items[index];
        for (size_t column = 0; column < examples->width; column++) {
            nodes[column] = (struct svm_node){(int)column + 1, example->point[column]};
        }
        nodes[examples->width] = (struct svm_node){.index = -1};
        for (size_t copy = 0; copy < example->copies; copy++, problem->l++) {
            problem->x[problem->l] = nodes;
            problem->y[problem->l] = example->target;
            (*owners)[problem->l] = index;
        }
    }
    return ASSAY_OK;
}

/* Leaves room for this solver, and for those that the workers before this one may start at the same
 * moment. A smaller cache only costs time. */
static Status fit_cache(const Context *context, size_t rows, double *megabytes) {
    const size_t fixed = MEGABYTE / 16 + rows * SOLVER_BYTES_PER_ROW;
    const size_t whole_kernel = rows * rows * sizeof(float);
    for (size_t cache = CACHE_MEGABYTES; cache > 0; cache /= 2) {
        const size_t cached = whole_kernel < cache * MEGABYTE ? whole_kernel : cache * MEGABYTE;
        if (memory_has_room((context->worker + 2) * (fixed + cached))) {
            *megabytes = (double)cache;
            return ASSAY_OK;
        }
    }
    return ASSAY_OUT_OF_MEMORY;
}

/* LIBSVM does not tell its caller that it gave up. At the optimum, a support vector whose
 * coefficient is below its bound lies on the margin. */
static bool has_converged(const SvmSettings *settings, const Examples *examples,
                          const Machine *machine) {
    const double margin = examples->has_values ? settings->epsilon : 0;
    size_t checked = 0;
    for (size_t index = 0; index < examples->count && checked < CHECKED_VECTORS; index++) {
        const Example *example = &examples->items[index];
        const double size = fabs(machine->coefficients[index]);
        if (size > 0 && size < settings->cost * ((double)example->copies - TOLERANCE)) {
            const double output = machine_output(settings, examples, machine, example->point);
            if (!(fabs(fabs(output - example->target) - margin) <= MAX_MARGIN_ERROR)) {
                return false;
            }
            checked++;
        }
    }
    return true;
}

typedef struct SolverCall {
    const struct svm_problem *problem;
    const struct svm_parameter *parameter;
    const size_t *owners;
    Machine *machine;
} SolverCall;

static void solve(void *arguments) {
    const SolverCall *job = arguments;
    struct svm_model *solved = svm_train(job->problem, job->parameter);
    /* With the labels 1 and -1, LIBSVM's output is positive for 1 whichever comes first. */
    job->machine->bias = solved->nr_class == 1 ? job->problem->y[0] : -solved->rho[0];
    for (int vector = 0; vector < solved->l; vector++) {
        job->machine->coefficients[job->owners[solved->sv_indices[vector] - 1]] +=
            solved->sv_coef[0][vector];
    }
    svm_free_and_destroy_model(&solved);
}

Status machine_train(Context *context, const SvmSettings *settings, const Examples *examples,
                     Machine *machine) {
    static pthread_once_t silenced = PTHREAD_ONCE_INIT;
    pthread_once(&silenced, silence_libsvm);
    struct svm_parameter parameter = {.svm_type = examples->has_values ? EPSILON_SVR : C_SVC,
                                      .kernel_type =
                                          settings->kernel == KERNEL_LINEAR ? LINEAR : RBF,
                                      .gamma = settings->gamma,
                                      .eps = TOLERANCE,
                                      .C = settings->cost,
                                      .p = settings->epsilon,
                                      .shrinking = 1};
    struct svm_problem problem = {0};
    size_t *owners = NULL;
    TRY(pose(context->arena, examples, &problem, &owners));
    TRY(progress_poll(context));
    if (problem.l == 0) {
        return ASSAY_OK;
    }
    TRY(fit_cache(context, (size_t)problem.l, &parameter.cache_size));
    TRY(foreign_call(context, solve, &(SolverCall){&problem, &parameter, owners, machine}));
    if (!has_converged(settings, examples, machine)) {
        add_note(context, NOTE_NOT_CONVERGED,
                 "svm's solver stopped short of the optimum, so its results may be poorer than "
                 "they should be. Lower its cost.");
    }
    return progress_poll(context);
}
