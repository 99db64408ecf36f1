/* Compares a learner of your own with C4.5 on the same folds, and reads the result as typed values.
 * Usage: evaluate examples/breast_cancer.csv */
#include <assay.h>

#include <math.h>
#include <stdio.h>

static double squared_distance(const assay_trial *trial, int32_t a, int32_t b) {
    double sum = 0;
    for (size_t feature = 0; feature < trial->feature_count; feature++) {
        double step = trial->features[feature][a] - trial->features[feature][b];
        if (trial->level_counts[feature] > 0) {
            step = step != 0; /* nominal values are only the same or different */
        }
        sum += isnan(step) ? 1 : step * step;
    }
    return sum;
}

/* Gives each test row the class of its nearest training row. It keeps no state, so it is safe for
 * assay to call on several threads. */
static assay_status nearest_neighbour(void *user, const assay_trial *trial, double *outputs,
                                      assay_error *error) {
    (void)user;
    if (trial->class_count == 0) {
        snprintf(error->message, sizeof error->message, "it predicts only classes");
        return ASSAY_LEARNER_FAILED;
    }
    for (size_t test = 0; test < trial->test_count; test++) {
        double least = INFINITY;
        size_t predicted = 0;
        for (size_t i = 0; i < trial->training_count; i++) {
            const double distance =
                squared_distance(trial, trial->test_rows[test], trial->training_rows[i]);
            if (distance < least) {
                least = distance;
                predicted = (size_t)trial->training_targets[i];
            }
        }
        for (size_t label = 0; label < trial->class_count; label++) {
            outputs[test * trial->class_count + label] = label == predicted;
        }
    }
    return ASSAY_OK;
}

static void print_results(const assay_value *root) {
    const assay_value *results = assay_value_find(root, "results");
    for (size_t i = 0; i < assay_value_count(results); i++) {
        const assay_value *result = assay_value_at(results, i);
        const assay_estimate accuracy =
            assay_value_estimate(assay_value_find(result, "metrics.accuracy"));
        printf("%-8s accuracy %.3f (%.3f to %.3f)\n",
               assay_value_text(assay_value_find(result, "model")), accuracy.value, accuracy.low,
               accuracy.high);
    }
    printf("p-value of the difference: %.3f\n",
           assay_value_number(assay_value_find(root, "comparison.pairs.0.p")));
}

int main(int count, char **words) {
    if (count != 2) {
        fputs("usage: evaluate DATA\n", stderr);
        return 2;
    }
    assay_error error;
    assay_request *request = NULL;
    assay_report *report = NULL;
    /* ASSAY_OK is 0, so the first failure ends the chain. */
    const int failed =
        assay_request_new("run", &request, &error) ||
        assay_request_add_argument(request, words[1], &error) ||
        assay_request_set(request, "plan", "cv:folds=10", &error) ||
        assay_request_set(request, "learner", "c45", &error) ||
        assay_request_add_learner(request, "nearest", NULL, nearest_neighbour, NULL, &error) ||
        assay_request_execute(request, &report, &error);
    if (failed) {
        fprintf(stderr, "evaluate: %s\n", error.message);
    } else {
        print_results(assay_report_root(report));
    }
    assay_report_free(report);
    assay_request_free(request);
    return failed;
}
