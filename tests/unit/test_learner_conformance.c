/* What every learner in the catalog must do, for each problem that it declares. */
#include "learning.h"

#include <math.h>
#include <string.h>

enum { ROWS = 150, TRAINING = 100, TESTED = ROWS - TRAINING, CLASSES = 4, LEVELS = 5 };
enum { REPLICATES = 3 };
enum { SIGNAL, NOISE, CONSTANT, EMPTY, NUMERIC_COUNT, FEATURES = NUMERIC_COUNT + 1 };

/* The last class never occurs, the last level occurs only in test rows, and cells are missing. */
typedef struct Sample {
    Spec learner;
    double numbers[NUMERIC_COUNT][ROWS];
    int32_t codes[ROWS];
    int32_t classes[ROWS];
    double values[ROWS];
    Column features[FEATURES];
    Dataset dataset;
} Sample;

static void fill_row(Sample *sample, size_t row, Random *random) {
    const int32_t label = (int32_t)random_below(random, CLASSES - 1);
    const int32_t code =
        random_below(random, 2) ? label : (int32_t)random_below(random, LEVELS - 1);
    sample->classes[row] = label;
    sample->values[row] = 3 * label + random_normal(random);
    sample->numbers[SIGNAL][row] = row % 11 == 0 ? (double)NAN : round(4 * sample->values[row]);
    sample->numbers[NOISE][row] = random_normal(random);
    sample->numbers[CONSTANT][row] = 2.5;
    sample->numbers[EMPTY][row] = row < TRAINING ? (double)NAN : (double)row;
    sample->codes[row] = row % 7 == 0 ? MISSING_CODE : row >= ROWS - 5 ? LEVELS - 1 : code;
}

static Sample *sample_new(Context *context, Spec learner, TargetKind problem, uint64_t replicate) {
    static const char *const names[] = {"a", "b", "c", "d", "e"};
    Sample *sample = test_memory(context, 1, sizeof *sample);
    Random random = random_stream(1, "conformance", replicate);
    for (size_t row = 0; row < ROWS; row++) {
        fill_row(sample, row, &random);
    }
    for (size_t index = 0; index < NUMERIC_COUNT; index++) {
        sample->features[index] = (Column){.name = names[index], .numbers = sample->numbers[index]};
    }
    sample->features[NUMERIC_COUNT] = (Column){.name = "e",
                                               .type = COLUMN_NOMINAL,
                                               .codes = sample->codes,
                                               .levels = names,
                                               .level_count = LEVELS};
    const Target classes = {.kind = problem,
                            .classes = sample->classes,
                            .class_names = names,
                            .class_count = CLASSES,
                            .positive = MISSING_CODE};
    const Target values = {.kind = problem, .values = sample->values, .positive = MISSING_CODE};
    sample->learner = learner;
    sample->dataset = (Dataset){.source = "sample.csv",
                                .target_name = "y",
                                .row_count = ROWS,
                                .feature_count = FEATURES,
                                .features = sample->features,
                                .target = problem == TARGET_NUMBERS ? values : classes};
    return sample;
}

/* Settings that take a learner down another path than its defaults do. */
static const char *const variants[] = {"knn:k=1", "svm:kernel=linear", "linear:lambda=2"};

static void for_each_learner(Context *context, void (*check)(Context *, Sample *)) {
    const size_t count = learner_catalog.count;
    for (size_t index = 0; index < count + COUNT_OF(variants); index++) {
        const Spec learner =
            learner_named(context, index < count ? learner_catalog.entries[index]->name
                                                 : variants[index - count]);
        for (uint64_t replicate = 0; replicate < REPLICATES; replicate++) {
            const ArenaMark mark = arena_mark(context->arena);
            if ((learner_of(&learner)->traits & LEARNS_CLASSES) != 0) {
                check(context, sample_new(context, learner, TARGET_CLASSES, replicate));
            }
            if ((learner_of(&learner)->traits & LEARNS_VALUES) != 0) {
                check(context, sample_new(context, learner, TARGET_NUMBERS, replicate));
            }
            arena_rewind(context->arena, mark);
        }
    }
}

/* Declares a test whose body runs once for each learner, problem and sample. */
#define CONFORMANCE(name)                                       \
    static void check_##name(Context *context, Sample *sample); \
    static void name(void **state) {                            \
        for_each_learner(*state, check_##name);                 \
    }                                                           \
    static void check_##name(Context *context, Sample *sample)

static void require(const Sample *sample, bool holds, const char *what) {
    if (!holds) {
        fail_msg("%s: %s", sample->learner.text, what);
    }
}

/* The outputs for the test rows, checked to be finite, and probabilities where they should be. */
static const double *outputs_after(Context *context, const Sample *sample, Rows training) {
    const Target *target = &sample->dataset.target;
    const size_t width = target_width(target);
    double *outputs = NULL;
    assert_ok(context, train_and_predict(context, sample->learner, sample->dataset, training,
                                         row_range(context, TRAINING, ROWS), &outputs));
    for (size_t row = 0; row < TESTED; row++) {
        double total = 0;
        double least = 0;
        const double *own = outputs + row * width;
        const double chosen = own[most_probable_class(own, width)];
        for (size_t index = 0; index < width; index++) {
            /* impose_class negates only what would beat the predicted class. */
            const double output = -own[index] >= chosen ? -own[index] : own[index];
            total += output;
            least = fmin(least, output);
        }
        require(sample, isfinite(total), "an output is not finite");
        require(sample, target->kind == TARGET_NUMBERS || (least == 0 && fabs(total - 1) < 1e-12),
                "the outputs are not probabilities");
    }
    return outputs;
}

static const double *outputs_of(Context *context, const Sample *sample) {
    return outputs_after(context, sample, row_range(context, 0, TRAINING));
}

static void require_same(const Sample *sample, const double *a, const double *b, double tolerance) {
    for (size_t index = 0; index < TESTED * target_width(&sample->dataset.target); index++) {
        require(sample, fabs(a[index] - b[index]) <= tolerance, "the outputs differ");
    }
}

static bool peeks(const Sample *sample) {
    return (learner_of(&sample->learner)->traits & PEEKS_AT_TEST_ROWS) != 0;
}

CONFORMANCE(the_same_seed_gives_the_same_model) {
    require_same(sample, outputs_of(context, sample), outputs_of(context, sample), 0);
}

CONFORMANCE(a_lone_class_or_value_is_always_predicted) {
    for (size_t row = 0; row < TRAINING; row++) {
        sample->classes[row] = 2;
        sample->values[row] = 2;
    }
    for (size_t count = 1; count <= TRAINING; count *= 10) {
        const double *outputs = outputs_after(context, sample, row_range(context, 0, count));
        for (size_t row = 0; row < TESTED; row++) {
            require(sample,
                    sample->dataset.target.kind == TARGET_NUMBERS
                        ? fabs(outputs[row] - 2) < 1e-9
                        : most_probable_class(outputs + row * CLASSES, CLASSES) == 2,
                    "it predicts what it never saw");
        }
    }
}

CONFORMANCE(features_that_say_nothing_equal_no_features) {
    sample->dataset.features = &sample->features[CONSTANT];
    sample->dataset.feature_count = 2;
    const double *uninformed = outputs_of(context, sample);
    sample->dataset.feature_count = 0;
    require_same(sample, uninformed, outputs_of(context, sample), 1e-12);
}

CONFORMANCE(weights_equal_repeated_rows) {
    double weights[ROWS];
    int32_t rows[3 * TRAINING];
    size_t count = 0;
    for (int32_t row = 0; row < ROWS; row++) {
        weights[row] = row < TRAINING ? row % 4 : 1;
        for (int copy = 0; row < TRAINING && copy < row % 4; copy++) {
            rows[count++] = row;
        }
    }
    const double *repeated = outputs_after(context, sample, (Rows){rows, count});
    sample->dataset.weights = weights;
    require_same(sample, repeated, outputs_of(context, sample), 1e-9);
}

CONFORMANCE(test_targets_do_not_matter) {
    const double *before = outputs_of(context, sample);
    for (size_t row = TRAINING; row < ROWS; row++) {
        sample->classes[row] = CLASSES - 1;
        sample->values[row] = 1e6;
    }
    if (!peeks(sample)) {
        require_same(sample, before, outputs_of(context, sample), 0);
    }
}

CONFORMANCE(rows_left_out_do_not_matter) {
    const Rows half = row_range(context, 0, TRAINING / 2);
    const double *before = outputs_after(context, sample, half);
    for (size_t row = TRAINING / 2; row < TRAINING; row++) {
        sample->numbers[SIGNAL][row] = (double)row / 2 - 24.75;
        sample->numbers[NOISE][row] *= 1e6;
        sample->numbers[CONSTANT][row] = (double)row;
        sample->codes[row] = LEVELS - 1;
    }
    require_same(sample, before, outputs_after(context, sample, half), 1e-12);
}

CONFORMANCE(the_unit_of_a_feature_does_not_matter) {
    const double *before = outputs_of(context, sample);
    for (size_t row = 0; row < ROWS; row++) {
        sample->numbers[SIGNAL][row] *= 0x1p-660;
        sample->numbers[NOISE][row] *= 0x1p660;
    }
    require_same(sample, before, outputs_of(context, sample), 1e-12);
    sample->numbers[SIGNAL][ROWS - 1] = 1e300;
    outputs_of(context, sample);
}

CONFORMANCE(an_undeclared_problem_is_refused) {
    const unsigned both = LEARNS_CLASSES | LEARNS_VALUES;
    if ((learner_of(&sample->learner)->traits & both) != both) {
        const bool has_values = sample->dataset.target.kind == TARGET_NUMBERS;
        const Sample *other =
            sample_new(context, sample->learner, has_values ? TARGET_CLASSES : TARGET_NUMBERS, 0);
        const Rows rows = row_range(context, 0, ROWS);
        double *outputs = NULL;
        assert_refused(
            context,
            train_and_predict(context, other->learner, other->dataset, rows, rows, &outputs),
            "--problem");
    }
}

CONFORMANCE(threads_do_not_matter) {
    context->threads = 1;
    const double *serial = outputs_of(context, sample);
    context->threads = 3;
    require_same(sample, serial, outputs_of(context, sample), 0);
}

CONFORMANCE(a_row_is_predicted_alike_in_any_company) {
    const size_t width = target_width(&sample->dataset.target);
    const double *together = outputs_of(context, sample);
    double *alone = NULL;
    assert_ok(context, train_and_predict(context, sample->learner, sample->dataset,
                                         row_range(context, 0, TRAINING),
                                         row_range(context, ROWS - 1, ROWS), &alone));
    for (size_t index = 0; index < width && !peeks(sample); index++) {
        require(sample, fabs(alone[index] - together[(TESTED - 1) * width + index]) < 1e-12,
                "other test rows change a prediction");
    }
}

CONFORMANCE(rows_with_no_known_value_are_handled) {
    for (size_t row = 0; row < ROWS; row += 3) {
        for (size_t feature = 0; feature < NUMERIC_COUNT; feature++) {
            sample->numbers[feature][row] = NAN;
        }
        sample->codes[row] = MISSING_CODE;
    }
    outputs_of(context, sample);
}

CONFORMANCE(a_plain_signal_is_learned) {
    for (size_t row = 0; row < ROWS; row++) {
        sample->numbers[SIGNAL][row] = sample->values[row] = sample->classes[row];
    }
    sample->dataset.feature_count = 1;
    const double *outputs = outputs_of(context, sample);
    for (size_t row = 0; row < TESTED && strcmp(sample->learner.text, "baseline") != 0; row++) {
        const double predicted = sample->dataset.target.kind == TARGET_NUMBERS
                                     ? round(outputs[row])
                                     : most_probable_class(outputs + row * CLASSES, CLASSES);
        require(sample, predicted == sample->values[TRAINING + row], "it misses a plain signal");
    }
}

static Training training_on(Context *context, Sample *sample, size_t count) {
    Training training = {.dataset = &sample->dataset,
                         .rows = row_range(context, 0, count).rows,
                         .count = count,
                         .settings = sample->learner.settings,
                         .seed = 7};
    assert_ok(context,
              learner_prepare(context, &sample->learner, &sample->dataset, &training.prepared));
    return training;
}

static void require_same_as_refitting(Context *context, Sample *sample, size_t least_done) {
    enum { COUNT = 40 };
    const size_t width = target_width(&sample->dataset.target);
    const Training training = training_on(context, sample, COUNT);
    double outputs[COUNT * CLASSES];
    bool is_done[COUNT] = {false};
    assert_ok(context,
              learner_of(&sample->learner)->leave_one_out(context, &training, outputs, is_done));
    size_t done = 0;
    for (size_t row = 0; row < COUNT; row++) {
        int32_t others[COUNT - 1];
        for (size_t place = 0; place < COUNT - 1; place++) {
            others[place] = (int32_t)(place + (place >= row));
        }
        double *refitted = NULL;
        assert_ok(context, train_and_predict(context, sample->learner, sample->dataset,
                                             (Rows){others, COUNT - 1},
                                             row_range(context, row, row + 1), &refitted));
        for (size_t index = 0; is_done[row] && index < width; index++) {
            require(sample, fabs(outputs[row * width + index] - refitted[index]) < 1e-8,
                    "leave_one_out differs from refitting");
        }
        done += is_done[row];
    }
    require(sample, done >= least_done, "leave_one_out does too few rows");
}

CONFORMANCE(leaving_one_out_equals_refitting) {
    if (learner_of(&sample->learner)->leave_one_out == NULL) {
        return;
    }
    require_same_as_refitting(context, sample, 0);

    /* No gaps, but one row alone has an outlier, a level, or a value in a constant column. */
    double weights[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        sample->numbers[SIGNAL][row] = row == 5 ? 200 : round(4 * sample->values[row]);
        sample->numbers[CONSTANT][row] = row == 6;
        sample->codes[row] = row == 7 ? LEVELS - 1 : (int32_t)(row % 3);
        weights[row] = (double)(row % 4) / 2;
    }
    require_same_as_refitting(context, sample, strchr(sample->learner.text, ':') ? 0 : 30);
    sample->dataset.weights = weights;
    require_same_as_refitting(context, sample, 0);
}

static void require_form_matches(const Sample *sample, const Description *form, Complexity size) {
    const int forms = (form->branch_count > 0) + (form->rule_count > 0) + (form->term_count > 0);
    require(sample, forms == 1 || (forms == 0 && form->summary != NULL), "it has no one form");
    double leaves = 0;
    for (size_t index = 0; index < form->branch_count; index++) {
        leaves += form->branches[index].is_leaf;
    }
    require(sample,
            form->branch_count == 0 ||
                (size.nodes == (double)form->branch_count && size.leaves == leaves),
            "its tree and its complexity disagree");
    require(sample, form->rule_count == 0 || size.rules == (double)form->rule_count,
            "its rules and its complexity disagree");
    for (size_t index = 0; index < form->term_count * form->equation_count; index++) {
        const Term *term = &form->terms[index / form->equation_count];
        require(sample,
                term->name != NULL && isfinite(term->coefficients[index % form->equation_count]),
                "a term is not finite");
    }
}

CONFORMANCE(a_model_is_described_and_measured) {
    const Learner *learner = learner_of(&sample->learner);
    require(sample, (learner->complexity == NULL) == (learner->describe == NULL),
            "it has only one of complexity and describe");
    if (learner->complexity == NULL || learner->describe == NULL) {
        return;
    }
    for (size_t count = 1; count <= TRAINING; count *= 10) {
        const Training training = training_on(context, sample, count);
        const void *model = NULL;
        Description description = {0};
        assert_ok(context, learner->fit(context, &training, &model));
        assert_ok(context, learner->describe(context, model, &description));
        const Complexity size = learner->complexity(model);
        require(sample, isfinite(size.parameters) && size.parameters >= 0, "it has no size");
        require_form_matches(sample, &description, size);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_same_seed_gives_the_same_model),
        TEST(a_lone_class_or_value_is_always_predicted),
        TEST(features_that_say_nothing_equal_no_features),
        TEST(weights_equal_repeated_rows),
        TEST(test_targets_do_not_matter),
        TEST(rows_left_out_do_not_matter),
        TEST(the_unit_of_a_feature_does_not_matter),
        TEST(an_undeclared_problem_is_refused),
        TEST(threads_do_not_matter),
        TEST(a_row_is_predicted_alike_in_any_company),
        TEST(rows_with_no_known_value_are_handled),
        TEST(a_plain_signal_is_learned),
        TEST(leaving_one_out_equals_refitting),
        TEST(a_model_is_described_and_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
