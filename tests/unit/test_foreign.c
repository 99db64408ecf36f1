/* LIBLINEAR and LAPACK are left in mid-call when the caller cancels. */
#include "support.h"

#include <lapacke.h>
#include <linear.h>

#include "base/foreign.h"

static int cancel(void *user, const assay_progress *progress) {
    (void)user, (void)progress;
    return 1;
}

static void invert(void *has_ended) {
    double cell = 2;
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', 1, &cell, 1);
    *(bool *)has_ended = cell == 0.5;
}

static void say_nothing(const char *text) {
    (void)text;
}

static void separate(void *has_ended) {
    struct feature_node nodes[] = {{1, -1}, {-1, 0}, {1, 1}, {-1, 0}};
    const struct problem problem = {2, 1, (double[]){-1, 1},
                                    (struct feature_node *[]){nodes, nodes + 2}, -1};
    const struct parameter parameter = {.solver_type = L2R_L1LOSS_SVC_DUAL, .eps = 1e-3, .C = 1};
    set_print_string_function(say_nothing);
    *(bool *)has_ended = *train(&problem, &parameter)->w == 1;
}

static void assert_cancellable(Context *context, void (*call)(void *)) {
    bool has_ended = false;
    assert_ok(context, foreign_call(context, call, &has_ended));
    assert_true(has_ended);
    has_ended = false;
    progress_watch(context, cancel, NULL);
    assert_int_equal(foreign_call(context, call, &has_ended), ASSAY_CANCELLED);
    assert_false(has_ended);
}

static void lapack_can_be_cancelled(void **state) {
    assert_cancellable(*state, invert);
}

static void liblinear_can_be_cancelled(void **state) {
    assert_cancellable(*state, separate);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(lapack_can_be_cancelled),
                                       TEST(liblinear_can_be_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
