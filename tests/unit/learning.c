/* Training a learner on a data set in memory, for tests. */
#include "learning.h"

Spec learner_named(Context *context, const char *text) {
    Spec spec;
    assert_ok(context, spec_parse(context, &learner_catalog, text, &spec));
    return spec;
}

Rows row_range(Context *context, size_t first, size_t end) {
    int32_t *rows = test_memory(context, end - first, sizeof *rows);
    for (size_t row = first; row < end; row++) {
        rows[row - first] = (int32_t)row;
    }
    return (Rows){rows, end - first};
}

Status train_and_predict(Context *context, Spec learner, Dataset dataset, Rows training, Rows test,
                         double **outputs) {
    dataset.name = "sample";
    dataset.source = "sample.csv";
    dataset.target_name = "y";
    Training job = {.dataset = &dataset,
                    .rows = training.rows,
                    .count = training.count,
                    .settings = learner.settings,
                    .seed = 7};
    const void *model = NULL;
    *outputs = test_memory(context, test.count * target_width(&dataset.target), sizeof **outputs);
    TRY(learner_prepare(context, &learner, &dataset, &job.prepared));
    TRY(learner_of(&learner)->fit(context, &job, &model));
    return learner_of(&learner)->predict(context, model, test.rows, test.count, *outputs);
}

const double *predict_rest(Context *context, Spec learner, Dataset dataset, size_t training_count) {
    const Rows training = row_range(context, 0, training_count);
    const Rows test = row_range(context, training_count, dataset.row_count);
    double *outputs = NULL;
    assert_ok(context, train_and_predict(context, learner, dataset, training, test, &outputs));
    return outputs;
}
