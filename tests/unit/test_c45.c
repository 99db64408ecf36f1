/* The c45 learner, against a plain implementation, worked examples and Weka's J48. */
#include "base/processor.h"
#include "learn/c45/prune.h"
#include "plain_c45.h"
#include "roles/dataset.h"
#include "support.h"
#include <math.h>

static Training all_rows(Context *context, const Dataset *dataset) {
    int32_t *rows = test_memory(context, dataset->row_count, sizeof *rows);
    for (size_t row = 0; row < dataset->row_count; row++) {
        rows[row] = (int32_t)row;
    }
    return (Training){.dataset = dataset, .rows = rows, .count = dataset->row_count};
}

static Status try_fit(Context *context, const char *text, Dataset *dataset, Training training,
                      const void **model) {
    Spec spec;
    TRY(spec_parse(context, &learner_catalog, text, &spec));
    TRY(learner_prepare(context, &spec, dataset, &training.prepared));
    training.settings = spec.settings;
    return learner_of(&spec)->fit(context, &training, model);
}

static const Tree *fit(Context *context, const char *text, Dataset *dataset, Training training) {
    const void *model = NULL;
    assert_ok(context, try_fit(context, text, dataset, training, &model));
    return model;
}

static const double *predict_all(Context *context, const Tree *tree) {
    const Training all = all_rows(context, tree->dataset);
    double *outputs =
        test_memory(context, all.count * tree->dataset->target.class_count, sizeof *outputs);
    assert_ok(context, tree_predict(context, tree, all.rows, all.count, outputs));
    return outputs;
}

static Dataset two_classes(const Column *feature, const int32_t *classes, size_t row_count) {
    return (Dataset){.source = "data",
                     .row_count = row_count,
                     .feature_count = 1,
                     .features = feature,
                     .target = {.classes = classes, .class_count = 2}};
}

/* It tells something of the class. Some have few values and some many, to reach every search. */
static Column random_feature(Context *context, Random *random, const Dataset *dataset,
                             double missing_share) {
    static const uint32_t sizes[] = {2, 3, 5, 12, 60, 5000};
    const bool is_numeric = random_below(random, 3) > 0;
    const uint32_t size = sizes[random_below(random, COUNT_OF(sizes) - !is_numeric)];
    const double signal = random_uniform(random);
    double *numbers = test_memory(context, dataset->row_count, sizeof *numbers);
    int32_t *codes = test_memory(context, dataset->row_count, sizeof *codes);
    for (size_t row = 0; row < dataset->row_count; row++) {
        const double place = signal * fmod(dataset->target.classes[row] * signal * 7, 1) +
                             (1 - signal / 2) * random_uniform(random);
        const bool is_missing = random_uniform(random) < missing_share;
        codes[row] = is_missing ? MISSING_CODE : (int32_t)(fmod(place, 1) * size);
        numbers[row] = is_missing ? (double)NAN : codes[row] / 10.0;
    }
    return is_numeric ? (Column){.type = COLUMN_NUMERIC, .numbers = numbers}
                      : (Column){.type = COLUMN_NOMINAL, .codes = codes, .level_count = size};
}

static Dataset random_dataset(Context *context, Random *random) {
    static const uint32_t class_counts[] = {2, 2, 3, 5, 30};
    const uint32_t class_count = class_counts[random_below(random, COUNT_OF(class_counts))];
    Dataset dataset = {.row_count = 5 + random_below(random, 150),
                       .feature_count = 1 + random_below(random, random_below(random, 3) ? 5 : 18)};
    int32_t *classes = test_memory(context, dataset.row_count, sizeof *classes);
    double *weights = test_memory(context, dataset.row_count, sizeof *weights);
    const uint32_t weighting = random_below(random, 4);
    for (size_t row = 0; row < dataset.row_count; row++) {
        classes[row] = (int32_t)random_below(random, class_count);
        weights[row] = weighting == 0 ? random_below(random, 9) : 3 * random_uniform(random);
    }
    dataset.target = (Target){.classes = classes, .class_count = class_count};
    dataset.weights = weighting < 2 ? weights : NULL;
    Column *features = test_memory(context, dataset.feature_count, sizeof *features);
    for (size_t i = 0; i < dataset.feature_count; i++) {
        features[i] = random_feature(context, random, &dataset, random_below(random, 4) ? 0 : 0.2);
    }
    dataset.features = features;
    return dataset;
}

/* Leaves some rows out and repeats others. */
static Training random_rows(Context *context, Random *random, const Dataset *dataset) {
    int32_t *rows = test_memory(context, 2 * dataset->row_count, sizeof *rows);
    size_t count = 0;
    for (size_t row = 0; row < dataset->row_count; row++) {
        for (uint32_t copies = row == 0 ? 1 : random_below(random, 3); copies > 0; copies--) {
            rows[count++] = (int32_t)row;
        }
    }
    return (Training){.dataset = dataset, .rows = rows, .count = count};
}

static void assert_same_subtree(const Tree *tree, const TreeNode *node, const PlainNode *plain) {
    assert_int_equal(node->child_count, plain->child_count);
    assert_close(node->weight, plain->weight, 1e-9);
    for (size_t i = 0; node->weight > 0 && i < node->share_count; i++) {
        assert_close(node->shares[i].probability * node->weight,
                     plain->class_weights[node->shares[i].class_index], 1e-9);
    }
    for (size_t branch = 0; branch < node->child_count; branch++) {
        assert_int_equal(node->feature, plain->feature);
        assert_close(node->threshold, plain->threshold, 0);
        assert_same_subtree(tree, &tree->nodes[node->first_child + branch],
                            &plain->children[branch]);
    }
}

static void assert_sums_of_one(Context *context, const Tree *tree) {
    const double *outputs = predict_all(context, tree);
    for (size_t row = 0; row < tree->dataset->row_count; row++) {
        double total = 0;
        for (size_t i = 0; i < tree->dataset->target.class_count; i++) {
            total += *outputs++;
        }
        assert_close(total, 1, 1e-12);
    }
}

static void trees_equal_the_plain_implementations(void **state) {
    static const struct {
        const char *spec;
        double confidence;
        double min_leaf;
    } settings[] = {{"c45", 0.25, 2},
                    {"c45:confidence=0.5,min_leaf=1", 0.5, 1},
                    {"c45:confidence=0.05,min_leaf=4", 0.05, 4}};
    Context *context = *state;
    size_t raisings = 0;
    for (uint64_t trial = 0; trial < 500; trial++) {
        const ArenaMark mark = arena_mark(context->arena);
        Random random = random_stream(1, "c45", trial);
        Dataset dataset = random_dataset(context, &random);
        const Training training = random_rows(context, &random, &dataset);
        const size_t choice = trial % COUNT_OF(settings);
        processor_keep_portable(trial % 2 == 1);
        const Tree *tree = fit(context, settings[choice].spec, &dataset, training);
        processor_keep_portable(false);
        const PlainTree plain =
            plain_c45(context, &training, settings[choice].confidence, settings[choice].min_leaf);
        assert_same_subtree(tree, tree->nodes, &plain.root);
        assert_sums_of_one(context, tree);
        raisings += plain.raisings;
        arena_rewind(context->arena, mark);
    }
    assert_true(raisings > 50);
}

static void the_scale_of_a_feature_does_not_matter(void **state) {
    Context *context = *state;
    static const double scales[] = {1e-300, 1e-9, 1, 3e307};
    static const int32_t classes[] = {0, 0, 0, 1, 1, 1};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        double values[] = {-5, -4, -3, 4, 4.5, 5};
        for (size_t row = 0; row < COUNT_OF(values); row++) {
            values[row] *= scales[i];
        }
        const Column feature = {.type = COLUMN_NUMERIC, .numbers = values};
        Dataset dataset = two_classes(&feature, classes, COUNT_OF(classes));
        const Tree *tree = fit(context, "c45", &dataset, all_rows(context, &dataset));
        assert_int_equal(tree->node_count, 3);
        assert_close(tree->nodes[0].threshold, values[2], 0);
    }
}

static void a_test_row_is_never_a_threshold(void **state) {
    Context *context = *state;
    static const double values[] = {1, 2, 3, 10, 11, 12, 5};
    static const int32_t classes[] = {0, 0, 0, 1, 1, 1, 0};
    const Column feature = {.type = COLUMN_NUMERIC, .numbers = values};
    Dataset dataset = two_classes(&feature, classes, COUNT_OF(classes));
    Training training = all_rows(context, &dataset);
    training.count--;
    assert_close(fit(context, "c45", &dataset, training)->nodes[0].threshold, 3, 0);
}

static void missing_and_unseen_levels_are_predicted_from_the_rest(void **state) {
    Context *context = *state;
    static const int32_t codes[] = {0, 0, 0, 0, 0, 0, 1, 1, 1, MISSING_CODE, 2};
    static const int32_t classes[] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1};
    const Column feature = {.type = COLUMN_NOMINAL, .codes = codes, .level_count = 3};
    Dataset dataset = two_classes(&feature, classes, COUNT_OF(classes));
    Training training = all_rows(context, &dataset);
    training.count--;
    const Tree *tree = fit(context, "c45", &dataset, training);
    assert_int_equal(tree->leaf_count, 3);
    const double *outputs = predict_all(context, tree);
    assert_close(outputs[0], 6 / (6 + 2.0 / 3), 1e-12);
    assert_close(outputs[2 * 6], 0, 0);
    assert_close(outputs[2 * 9], 0.6, 1e-12);
    assert_close(outputs[2 * 10], 0.6, 1e-12);
}

static void extreme_weights_are_handled_or_refused(void **state) {
    Context *context = *state;
    static const double values[] = {1, 2};
    static const int32_t classes[] = {0, 1};
    const Column feature = {.type = COLUMN_NUMERIC, .numbers = values};
    Dataset dataset = two_classes(&feature, classes, COUNT_OF(classes));
    const Training training = all_rows(context, &dataset);
    dataset.weights = (const double[]){0, 0};
    assert_close(predict_all(context, fit(context, "c45", &dataset, training))[0], 0.5, 0);
    dataset.weights = (const double[]){1e-9, 3e-9};
    assert_close(predict_all(context, fit(context, "c45", &dataset, training))[0], 0.25, 1e-12);
    dataset.weights = (const double[]){1e12, 3e12};
    assert_int_equal(fit(context, "c45", &dataset, training)->node_count, 3);
    dataset.weights = (const double[]){1e308, 1e308};
    const void *model;
    assert_refused(context, try_fit(context, "c45", &dataset, training, &model), "weights");
}

/* Growing such a tree takes quadratic time, so it is written out: a chain of tests, each with a
 * leaf as its first child. One row goes to the bottom, and one lacks the value. */
static void a_very_deep_tree_needs_no_deep_stack(void **state) {
    enum { DEPTH = 100000 };
    Context *context = *state;
    static const double values[] = {0, 1, NAN};
    static const int32_t classes[] = {0, 1, 1};
    const Column feature = {.type = COLUMN_NUMERIC, .numbers = values};
    const Dataset dataset = two_classes(&feature, classes, COUNT_OF(classes));
    const CodedFeature coded = {(const int32_t[]){0, 1, MISSING_CODE}, 2, true, true, NULL};
    Fit draft = {.context = context,
                 .scratch = context->arena,
                 .dataset = &dataset,
                 .settings = &(C45Settings){0.25, 2},
                 .tables = &(C45Tables){.features = &coded},
                 .cases = {(Case[]){{1, 1, 1}, {2, 1, 1}}, 2},
                 .nodes = test_memory(context, 2 * DEPTH + 1, sizeof(DraftNode)),
                 .node_count = 2 * DEPTH + 1};
    TreeNode *nodes = test_memory(context, draft.node_count, sizeof *nodes);
    static const ClassShare share = {1, 1};
    for (size_t i = 0; i < draft.node_count; i++) {
        nodes[i] = (TreeNode){.weight = 1, .shares = &share, .share_count = 1};
        if (i % 2 == 0 && i + 1 < draft.node_count) {
            nodes[i].child_count = draft.nodes[i].test.branch_count = 2;
            nodes[i].first_child = draft.nodes[i].first_child = i + 1;
        }
    }
    assert_sums_of_one(context, &(Tree){&dataset, nodes, draft.node_count, DEPTH + 1});
    assert_ok(context, tally_open(context->arena, 2, &draft.tally));
    /* The root's larger branch is raised, and then all of it is pruned afresh. */
    draft.nodes[1].errors = 100;
    draft.nodes[0].leaf_errors = 1000;
    Pruner pruner;
    assert_ok(context, pruner_open(&draft, &pruner));
    assert_ok(context, prune_node(&pruner, (Stop){.node = 0, .cases = draft.cases}));
    assert_int_equal(draft.nodes[0].test.branch_count, 0);
}

static int cancel(void *user, const assay_progress *progress) {
    (void)user, (void)progress;
    return 1;
}

/* Classes that alternate along a feature make a chain of tests, which is slow to grow. */
static void a_long_fit_can_be_cancelled(void **state) {
    enum { ROWS = 200000, RUN = 30 };
    Context *context = *state;
    double *values = test_memory(context, ROWS, sizeof *values);
    int32_t *classes = test_memory(context, ROWS, sizeof *classes);
    for (int32_t row = 0; row < ROWS; row++) {
        values[row] = row;
        classes[row] = row / RUN % 2;
    }
    const Column feature = {.type = COLUMN_NUMERIC, .numbers = values};
    Dataset dataset = two_classes(&feature, classes, ROWS);
    Training training = all_rows(context, &dataset);
    Spec spec;
    assert_ok(context, spec_parse(context, &learner_catalog, "c45", &spec));
    assert_ok(context, learner_prepare(context, &spec, &dataset, &training.prepared));
    training.settings = spec.settings;
    progress_watch(context, cancel, NULL);
    const void *model;
    assert_int_equal(learner_of(&spec)->fit(context, &training, &model), ASSAY_CANCELLED);
}

/* From J48 in Weka 3.6.14, with its defaults, on all rows of Holte's data sets. For GL it was
 * given the refractive index times 1,000, since it takes values 0.00001 apart for equal. */
static void trees_have_the_size_of_wekas(void **state) {
    static const struct {
        const char *name;
        size_t nodes;
        size_t leaves;
    } expected[] = {{"BC", 6, 4},   {"CH", 59, 31}, {"G2", 17, 9},  {"GL", 51, 26},
                    {"HD", 51, 30}, {"HE", 21, 11}, {"HO", 6, 4},   {"HY", 13, 7},
                    {"IR", 9, 5},   {"LA", 5, 3},   {"LY", 34, 21}, {"MU", 30, 25},
                    {"SE", 25, 13}, {"SO", 7, 5},   {"V1", 25, 13}, {"VO", 11, 6}};
    Context *context = *state;
    const ReadOptions reading = {.header = HEADER_GUESS, .skip = -1};
    const DatasetOptions options = {.problem = -1, .implied_problem = -1};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const char *name = arena_format(context->arena, "holte/%s.arff", expected[i].name);
        const Input input = {.path = reference_file(context, name)};
        Dataset dataset;
        assert_ok(context, read_datasets(context, &input, 1, &reading, &options, &dataset));
        const Tree *tree = fit(context, "c45", &dataset, all_rows(context, &dataset));
        assert_int_equal(tree->node_count, expected[i].nodes);
        assert_int_equal(tree->leaf_count, expected[i].leaves);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(trees_equal_the_plain_implementations),
        TEST(the_scale_of_a_feature_does_not_matter),
        TEST(a_test_row_is_never_a_threshold),
        TEST(missing_and_unseen_levels_are_predicted_from_the_rest),
        TEST(extreme_weights_are_handled_or_refused),
        TEST(a_very_deep_tree_needs_no_deep_stack),
        TEST(a_long_fit_can_be_cancelled),
        TEST(trees_have_the_size_of_wekas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
