/* Wide and long tables of scores, as people save them. */
#include "support.h"

#include "commands/shared/results_input.h"
#include "data/aggregate.h"
#include "io/output_file.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* `flags` holds names and values in turn, and ends with NULL; it may be NULL. */
static Status read_text(Context *context, const char *text, const char *const *flags,
                        Scores *scores) {
    ResultsOptions options = {0};
    TRY(parameters_reset(context, read_options.parameters, &options.reading));
    TRY(parameters_reset(context, scores_options.parameters, &options.scores));
    TRY(parameters_reset(context, prediction_options.parameters, &options.predictions));
    for (; flags != NULL && *flags != NULL; flags += 2) {
        TRY(parameter_set(context, parameter_find(scores_options.parameters, flags[0]), NULL,
                          flags[1], &options.scores));
    }
    const char *path = arena_format(context->arena, "scores-%ld.csv", (long)getpid());
    TRY(output_write_whole(context, path, text, strlen(text)));
    const Arguments arguments = {.inputs = &(Input){.path = path}, .input_count = 1};
    MetricList metrics;
    Results results;
    const Status status =
        read_command_results(context, &arguments, &options, NULL, &metrics, &results);
    unlink(path);
    TRY(status);
    if (results.scores == NULL) {
        return BAD_INPUT(context, "it was not read as scores");
    }
    *scores = *results.scores;
    return ASSAY_OK;
}

#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static Scores read_ok(Context *context, const char *text, const char *const *flags) {
    Scores scores = {0};
    const Status status = read_text(context, text, flags, &scores);
    assert_ok(context, status);
    if (status != ASSAY_OK) {
        abort(); /* for static analysis: the assertion does not return */
    }
    return scores;
}

static void every_layout_gives_the_same_scores(void **state) {
    static const char *const layouts[] = {
        "dataset,A,B\nx,3,4\ny,5,6\nz,7,9\n",
        "fire,A,B,Max\n1,3,4,4\n2,5,6,6\n3,7,9,9\nMean,5,6.3,6.3\nTotal,15,19,19\n",
        ",name,A,B\n0,x,3,4\n1,y,5,6\n2,z,7,9\n",
        ",A,B\nx,3,4\ny,5,6\nz,7,9\n",
        "A,B,dataset\n3,4,x\n5,6,y\n7,9,z\n",
        "dataset,source,A,B\nx,uci,3,4\ny,uci,5,6\nz,own,7,9\n",
        "dataset;A;B\nx;3,0%;4,0%\ny;5,0%;6,0%\nz;7,0%;9,0%\n",
        "Model,1,2,3,Total\nA,3,5,7,15\nB,4,6,9,19\nAverage,3.5,5.5,8,17\n",
        "Classifier name,dataset_name,points\nA,x,3\nB,x,4\nB,y,6\nA,y,5\nA,z,7\nB,z,9\n",
        "model,task,score\nA,x,3\nA,y,5\nA,z,7\nA,mean,5\nB,x,4\nB,y,6\nB,z,9\nB,mean,6.3\n"};
    static const double expected[] = {3, 5, 7, 4, 6, 9};
    for (size_t index = 0; index < COUNT_OF(layouts); index++) {
        const Scores scores = read_ok(*state, layouts[index], NULL);
        assert_int_equal(scores.task_kind, TASK_DATASET);
        assert_int_equal(scores.model_count, 2);
        assert_int_equal(scores.task_count * scores.repeat_count, 3);
        assert_string_equal(scores.models[1], "B");
        assert_memory_equal(scores.values, expected, sizeof expected);
        assert_true(isnan(scores.scale.maximum));
    }
    assert_true(has_note(*state, "summary"));
    const Scores indexed =
        read_ok(*state, ",A,B\n0,3,4\n1,5,6\n2,7,9\n", FLAGS("rows", "datasets"));
    assert_memory_equal(indexed.values, expected, sizeof expected);
}

static void a_first_column_of_scores_is_a_model(void **state) {
    assert_int_equal(read_ok(*state, "A,B\n0.8,0.7\n0.6,0.9\n", FLAGS("rows", "items")).model_count,
                     2);
    assert_int_equal(read_ok(*state, "A,B\n1,0\n1,1\n0,1\n", NULL).model_count, 2);
    assert_int_equal(read_ok(*state, "A,B\n0.1,3\n0.2,4\n", FLAGS("item", "A")).model_count, 1);
}

static void a_first_column_that_could_be_scores_is_asked_about(void **state) {
    assert_int_equal(read_ok(*state, "fire,B\n1,70\n2,90\n", NULL).model_count, 1);
    Scores scores;
    assert_int_equal(read_text(*state, "A,B\n80%,70%\n60%,90%\n", NULL, &scores), ASSAY_BAD_INPUT);
    assert_int_equal(read_text(*state, "A,B\n80,70\n60,90\n", NULL, &scores), ASSAY_BAD_INPUT);
    assert_int_equal(read_ok(*state, "A,B\n80,0.7\n60,0.9\n", NULL).model_count, 1);
}

static void a_model_may_be_called_model(void **state) {
    const Scores scores = read_ok(*state, "dataset,model,old\nx,0.8,0.7\ny,0.6,0.9\n", NULL);
    assert_int_equal(scores.model_count, 2);
    assert_string_equal(scores.models[0], "model");
    assert_close(*scores_at(&scores, 0, 1), 0.6, 0);
}

static void pass_fail_rows_are_items_in_clusters(void **state) {
    const Scores scores =
        read_ok(*state, "id,repo,A,B\nmax,7,1,0\nq,8,NA,1\nr,7,0,0\n", FLAGS("cluster", "repo"));
    assert_int_equal(scores.task_kind, TASK_ITEM);
    assert_int_equal(scores.model_count, 2);
    assert_int_equal(scores.task_count, 3);
    assert_memory_equal(scores.design.clusters, ((int32_t[]){0, 1, 0}), 3 * sizeof(int32_t));
    assert_close(*scores_at(&scores, 0, 1), NAN, 0);
    assert_close(scores.scale.maximum, 1, 0);
}

static void folds_run_repeat_by_repeat(void **state) {
    const char *text = "fold,repeat,A\n1,1,11\n1,2,21\n2,1,12\n2,2,22\n3,1,13\n3,2,23\n";
    const Scores scores = read_ok(*state, text, NULL);
    assert_int_equal(scores.task_kind, TASK_FOLD);
    assert_memory_equal(scores.values, ((double[]){11, 12, 13, 21, 22, 23}), 6 * sizeof(double));
    assert_int_equal(scores.design.resampling->folds, 3);
    assert_close(scores.design.resampling->test_ratio, 0.5, 0);
    assert_false(has_note(*state, "assumed-folds"));
    const Scores told = read_ok(*state, text, FLAGS("test-fraction", "0.2"));
    assert_close(told.design.resampling->test_ratio, 0.25, 1e-15);
    const Scores bare = read_ok(*state, "run,A\n1,5\n2,6\n3,7\n4,8\n", FLAGS("rows", "folds"));
    assert_close(bare.design.resampling->test_ratio, 1.0 / 3, 1e-15);
    assert_true(has_note(*state, "assumed-folds"));
}

#define SAVED_RUN                                                        \
    "dataset,model,repeat,fold,training_rows,test_rows,accuracy,error\n" \
    "x,A,1,1,80,20,0.9,0.1\nx,A,2,1,80,20,0.7,0.3\n"

static void a_saved_run_keeps_its_resampling(void **state) {
    const Scores one = read_ok(*state, SAVED_RUN, NULL);
    assert_int_equal(one.task_kind, TASK_FOLD);
    assert_close(one.design.resampling->test_ratio, 0.25, 0);
    assert_true(one.scale.is_fraction && !one.scale.lower_is_better);

    const char *text = SAVED_RUN "y,A,1,1,6,3,1,0\ny,A,1,2,6,3,0,1\ny,A,1,3,6,3,1,0\n";
    const Scores two = read_ok(*state, text, FLAGS("value", "error"));
    assert_int_equal(two.task_kind, TASK_DATASET);
    assert_int_equal(two.repeat_count, 3);
    assert_true(two.scale.lower_is_better);
    assert_close(scores_at(&two, 0, 0)[1], 0.3, 0);
    assert_close(scores_at(&two, 0, 0)[2], NAN, 0);
    assert_int_equal(two.task_resampling[0].split_count, 2);
    assert_int_equal(two.task_resampling[1].folds, 3);
    assert_int_equal(two.task_resampling[1].tested_rows, 9);
}

static void a_metrics_name_gives_direction_and_range(void **state) {
    assert_close(read_ok(*state, "model,task,Accuracy (%)\nA,x,85\n", NULL).scale.maximum, 100, 0);
    assert_close(read_ok(*state, "model,task,error\nA,x,850\n", NULL).scale.maximum, NAN, 0);
    assert_true(read_ok(*state, "model,task,val_loss\nA,x,2\n", NULL).scale.lower_is_better);
    assert_false(read_ok(*state, "model,task,neg_log_loss\nA,x,-2\n", NULL).scale.lower_is_better);
    const char *const beyond = "model,task,accuracy\nA,x,850\n";
    Scores scores;
    assert_int_equal(read_text(*state, beyond, NULL, &scores), ASSAY_BAD_INPUT);
    assert_close(read_ok(*state, beyond, FLAGS("min", "0")).scale.maximum, NAN, 0);
    assert_close(read_ok(*state, "model,task,r2\nA,x,85\n", NULL).scale.maximum, 100, 0);
}

static void doubtful_tables_are_refused(void **state) {
    const char *plain = "task,A,B\nx,30,40\ny,50,60\n";
    const struct {
        const char *text;
        const char *const *flags;
        const char *words;
    } cases[] = {{plain, FLAGS("max", "1"), "line 2, column 'A': 30 is above --max 1"},
                 {plain, FLAGS("min", "100", "max", "0"), "--min must be less"},
                 {plain, FLAGS("max", "100", "chance", "250"), "--chance 250"},
                 {plain, FLAGS("cluster", "tusk"), "'task'"},
                 {"task,A\nx,3\nx,4\n", NULL, "line 3: a second row"},
                 {"model,item,value\nA,x,3\nB,x,3\nA,x,4\n", NULL,
                  "line 4: a second row for model 'A' on 'x'"},
                 {"model,x,y\nA,3,4\nA,5,6\n", NULL, "line 3: a second row for model 'A'"},
                 {"model,item,value\nA,x,3\n,y,4\n", NULL, "line 3, column 'model'"},
                 {"model,item,p,q\nA,x,3,4\n", NULL, "--value"},
                 {"params,split0_test_score,split1_test_score\na,0.9,\n", NULL, "failed fit"},
                 {"model,task,mse\nA,x,-3\n", NULL, "negated"},
                 {"task,A,B\nx,80%,0.7\ny,70%,0.9\n", NULL, "one unit"},
                 {"model,item,g,value\nA,x,u,3\nB,x,v,4\n", FLAGS("cluster", "g"), "one cluster"}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Scores scores;
        assert_refused(*state, read_text(*state, cases[index].text, cases[index].flags, &scores),
                       cases[index].words);
    }
}

static void a_suite_is_stratified_by_benchmark(void **state) {
    const char *text = "dataset,item,repeat,model,score\n"
                       "x,1,1,a,1\nx,1,2,a,0\nx,2,1,a,1\ny,1,1,a,0\n"
                       "x,1,1,b,0\nx,1,2,b,0\ny,1,1,b,1\n";
    Scores suite = read_ok(*state, text, NULL);
    assert_int_equal(scores_benchmark_count(&suite), 2);
    assert_string_equal(scores_benchmark(&suite, 1)->name, "y");
    assert_memory_equal(suite.design.strata, ((int32_t[]){0, 0, 1}), 3 * sizeof(int32_t));
    assert_ptr_equal(scores_lead(&suite, false), &suite);

    /* Each benchmark counts once, and each item once in it, however often it was run. */
    assert_int_equal(scores_aggregate(*state, &suite, &suite), ASSAY_OK);
    assert_close(scores_mean(&suite, 0), ((0.5 + 1) / 2 + 0) / 2, 1e-15);
    suite.weighting = WEIGH_AS_GIVEN;
    suite.benchmarks[0].weight = 1;
    suite.benchmarks[1].weight = 5;
    assert_int_equal(suite_weigh(((Context *)*state)->arena, &suite), ASSAY_OK);
    assert_close(scores_mean(&suite, 0), 0.75 / 6, 1e-15);

    /* The design follows the tasks that are kept, and the benchmarks keep their weights. */
    assert_int_equal(scores_match_tasks(*state, &suite, &suite), ASSAY_OK);
    assert_memory_equal(suite.design.strata, ((int32_t[]){0, 1}), 2 * sizeof(int32_t));
    assert_close(scores_mean(&suite, 0), 0.5 / 6, 1e-15);
    assert_close(scores_mean(&suite, 1), 5.0 / 6, 1e-15);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_layout_gives_the_same_scores),
                                       TEST(a_first_column_of_scores_is_a_model),
                                       TEST(pass_fail_rows_are_items_in_clusters),
                                       TEST(folds_run_repeat_by_repeat),
                                       TEST(a_suite_is_stratified_by_benchmark),
                                       TEST(a_saved_run_keeps_its_resampling),
                                       TEST(a_metrics_name_gives_direction_and_range),
                                       TEST(a_first_column_that_could_be_scores_is_asked_about),
                                       TEST(a_model_may_be_called_model),
                                       TEST(doubtful_tables_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
