/* Learners that see only three of a data set's features, which no built-in one can be told to do.
 * They are in C because a cell of the simulation trains them millions of times.
 *
 * Each is an assay_learner_callback for two classes and numeric features, none missing. `user`
 * points to a size_t, the index of the first of its features. */
#include <assay/learner.h>

#include <math.h>

enum { FEATURES = 3, CLASSES = 2 };

typedef struct Point {
    double at[FEATURES];
} Point;

assay_status nearest_neighbour(void *user, const assay_trial *trial, double *outputs,
                               assay_error *error);
assay_status nearest_centroid(void *user, const assay_trial *trial, double *outputs,
                              assay_error *error);

static Point point_of(const size_t *first_feature, const assay_trial *trial, int32_t row) {
    Point point;
    for (size_t feature = 0; feature < FEATURES; feature++) {
        point.at[feature] = trial->features[*first_feature + feature][row];
    }
    return point;
}

static double squared_distance(Point a, Point b) {
    double sum = 0;
    for (size_t feature = 0; feature < FEATURES; feature++) {
        sum += (a.at[feature] - b.at[feature]) * (a.at[feature] - b.at[feature]);
    }
    return sum;
}

static void predict(double *outputs, size_t test, double second_class) {
    outputs[CLASSES * test] = 1 - second_class;
    outputs[CLASSES * test + 1] = second_class;
}

assay_status nearest_neighbour(void *user, const assay_trial *trial, double *outputs,
                               assay_error *error) {
    (void)error;
    for (size_t test = 0; test < trial->test_count; test++) {
        const Point point = point_of(user, trial, trial->test_rows[test]);
        double least = INFINITY;
        size_t nearest = 0;
        for (size_t i = 0; i < trial->training_count; i++) {
            const double distance =
                squared_distance(point, point_of(user, trial, trial->training_rows[i]));
            nearest = distance < least ? i : nearest;
            least = distance < least ? distance : least;
        }
        predict(outputs, test, trial->training_targets[nearest]);
    }
    return ASSAY_OK;
}

static void find_centroids(const size_t *first_feature, const assay_trial *trial,
                           Point centroids[CLASSES]) {
    Point sums[CLASSES] = {0};
    double counts[CLASSES] = {0};
    for (size_t i = 0; i < trial->training_count; i++) {
        const Point point = point_of(first_feature, trial, trial->training_rows[i]);
        const size_t label = (size_t)trial->training_targets[i];
        counts[label]++;
        for (size_t feature = 0; feature < FEATURES; feature++) {
            sums[label].at[feature] += point.at[feature];
        }
    }
    for (size_t label = 0; label < CLASSES; label++) {
        for (size_t feature = 0; feature < FEATURES; feature++) {
            centroids[label].at[feature] =
                counts[label] > 0 ? sums[label].at[feature] / counts[label] : INFINITY;
        }
    }
}

assay_status nearest_centroid(void *user, const assay_trial *trial, double *outputs,
                              assay_error *error) {
    (void)error;
    Point centroids[CLASSES];
    find_centroids(user, trial, centroids);
    for (size_t test = 0; test < trial->test_count; test++) {
        const Point point = point_of(user, trial, trial->test_rows[test]);
        predict(outputs, test,
                squared_distance(point, centroids[1]) < squared_distance(point, centroids[0]));
    }
    return ASSAY_OK;
}
