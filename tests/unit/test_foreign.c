/* LIBSVM and LAPACK are left in mid-call when the caller cancels. */
#include "support.h"

#include <lapacke.h>
#include <libsvm/svm.h>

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

static void train(void *has_ended) {
    struct svm_node nodes[] = {{1, -1}, {-1, 0}, {1, 1}, {-1, 0}};
    const struct svm_problem problem = {2, (double[]){-1, 1},
                                        (struct svm_node *[]){nodes, nodes + 2}};
    const struct svm_parameter parameter = {.cache_size = 1, .eps = 1e-3, .C = 1};
    svm_set_print_string_function(foreign_print);
    *(bool *)has_ended = svm_train(&problem, &parameter)->l == 2;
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

static void libsvm_can_be_cancelled(void **state) {
    assert_cancellable(*state, train);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(lapack_can_be_cancelled),
                                       TEST(libsvm_can_be_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
