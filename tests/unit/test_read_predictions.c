/* Prediction files, as people and tools save them. */
#include "support.h"

#include "base/number.h"
#include "io/output_file.h"
#include "roles/results.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_FILES = 2 };

/* Files are a.csv and b.csv. A flag called "paired" sets needs_pairing. */
typedef struct Case {
    const char *files[MAX_FILES];
    const char *expected; /* a summary, or words of the refusal */
    const char *flags[5]; /* names and values in turn */
    const char *note;
} Case;

static Status set_options(Context *context, const char *const *flags, ResultsOptions *options) {
    *options = (ResultsOptions){.predictions.implied_problem = -1};
    const struct {
        const Parameter *parameters;
        void *settings;
    } groups[] = {{read_options.parameters, &options->reading},
                  {prediction_options.parameters, &options->predictions},
                  {scores_options.parameters, &options->scores}};
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        TRY(parameters_reset(context, groups[group].parameters, groups[group].settings));
        for (const char *const *flag = flags; *flag != NULL; flag += 2) {
            const Parameter *parameter = parameter_find(groups[group].parameters, flag[0]);
            options->predictions.needs_pairing |= text_equal(flag[0], "paired");
            if (parameter != NULL) {
                TRY(parameter_set(context, parameter, NULL, flag[1], groups[group].settings));
            }
        }
    }
    return ASSAY_OK;
}

static Status read_case(Context *context, const Case *example, Results *results) {
    ResultsOptions options = {0};
    TRY(set_options(context, example->flags, &options));
    char folder[] = "predictions-XXXXXX";
    assert_non_null(mkdtemp(folder));
    Input inputs[MAX_FILES] = {0};
    size_t count = 0;
    for (; count < MAX_FILES && example->files[count] != NULL; count++) {
        const char *text = example->files[count];
        inputs[count].path = arena_format(context->arena, "%s/%c.csv", folder, "ab"[count]);
        TRY(output_write_whole(context, inputs[count].path, text, strlen(text)));
    }
    const bool has_costs = options.predictions.cost_matrix != NULL;
    options.predictions.cost_matrix = has_costs ? inputs[1].path : NULL;
    context->journal->count = 0;
    const Status status = read_results(context, inputs, count - has_costs, &options, results);
    for (size_t index = 0; index < count; index++) {
        unlink(inputs[index].path);
    }
    rmdir(folder);
    return status;
}

static void add_numbers(Buffer *text, const char *title, const double *values, size_t count) {
    for (size_t at = 0; values != NULL && at < count; at++) {
        buffer_format(text, "%s%s", at == 0 ? title : ",", number_rounded(values[at], 6).text);
    }
}

static void add_codes(Buffer *text, const char *title, const int32_t *codes, size_t count) {
    for (size_t at = 0; codes != NULL && at < count; at++) {
        buffer_format(text, "%s%d", at == 0 ? title : "", codes[at]);
    }
}

/* Classes, with + before the positive; the actual values; each model; the design. */
static void summarise(Buffer *text, const Predictions *predictions) {
    const Target *actual = &predictions->actual;
    const size_t count = predictions->row_count;
    for (size_t label = 0; label < actual->class_count; label++) {
        buffer_format(text, "%s%s ", (int32_t)label == actual->positive ? "+" : "",
                      actual->class_names[label]);
    }
    add_codes(text, "y=", actual->classes, count);
    add_numbers(text, "y=", actual->values, count);
    for (size_t index = 0; index < predictions->model_count; index++) {
        const ModelOutputs *model = &predictions->models[index];
        buffer_format(text, " %s:", model->name);
        add_codes(text, " c=", model->classes, count);
        add_numbers(text, " v=", model->values, count);
        add_numbers(text, model->scores_are_probabilities ? " p=" : " s=", model->scores, count);
        add_numbers(text, " P=", actual->class_count > 2 ? model->probabilities : NULL,
                    count * actual->class_count);
    }
    add_numbers(text, " weights=", predictions->weights, count);
    add_numbers(text, " costs=", actual->costs, actual->class_count * actual->class_count);
    add_codes(text, " items=", predictions->items, count);
    add_codes(text, " clusters=", predictions->clusters ? predictions->clusters->codes : NULL,
              count);
    add_codes(text, " splits=", predictions->splits, count);
    if (predictions->splits != NULL) {
        buffer_format(text, " folds=%zu ratio=%s", predictions->resampling.folds,
                      number_rounded(predictions->resampling.test_ratio, 3).text);
    }
}

static void check_cases(Context *context, const Case *cases, size_t count) {
    for (const Case *example = cases; example < cases + count; example++) {
        Results results = {0};
        Buffer text = {.arena = context->arena};
        assert_ok(context, read_case(context, example, &results));
        for (size_t index = 0; index < results.prediction_count; index++) {
            buffer_add(&text, index > 0 ? " | " : "");
            summarise(&text, &results.predictions[index]);
        }
        for (size_t index = 0; index < results.point_count; index++) {
            const GivenPoint *point = &results.points[index];
            const double rates[] = {point->false_positive_rate, point->true_positive_rate};
            add_numbers(&text, point->model, rates, 2);
        }
        buffer_add(&text, results.scores != NULL ? "scores" : "");
        assert_string_equal(buffer_text(&text), example->expected);
        assert_true(example->note == NULL || has_note(context, example->note));
    }
}

static void columns_are_read_for_what_they_hold(void **state) {
    static const Case cases[] = {
        {{"Actual,PROB\n1,0.5\n0,0.2\n"}, .expected = "0 +1 y=10 a: c=10 p=0.5,0.2"},
        {{"label,prediction\n1,0.9\n0,0.2\n"}, .expected = "0 +1 y=10 a: c=10 p=0.9,0.2"},
        {{"actual,prob\n1,90%\n0,20%\n"}, .expected = "0 +1 y=10 a: c=10 p=0.9,0.2"},
        {{"y,score\nno,0.3\nno,0.7\n"}, .expected = "no +yes y=00 a: c=01 p=0.3,0.7"},
        {{"y,score\n-1,3\n1,-2\n"}, .expected = "-1 +1 y=01 a: s=3,-2"},
        {{"y,score\n0,3\n1,2\n"}, "0 +1 y=01 a: c=10 s=3,2", .flags = {"threshold", "3"}},
        {{"y,score\ncat,3\ndog,2\n"}, "+cat dog y=01 a: s=3,2", .flags = {"positive", "Cat"}},
        {{"y,u,v\n0,3,4\n1,2,5\n"}, "0 +1 y=01 u: s=3,2 v: s=4,5", .flags = {"score", "u,v"}},
        {{"y,pred,prob\n1,0,0.6\n0,0,0.2\n"}, .expected = "0 +1 y=10 a: c=00 p=0.6,0.2"},
        {{"y,pred,score\n1,1,0.6\n0,0,0.9\n"}, "0 +1 y=10 a: c=10 p=0.6,0.1", .note = "confidence"},
        {{"y,pred\n1.5,2\n3,4\n"}, .expected = "y=1.5,3 a: v=2,4"},
        {{"y,pred\n2,2\n2,3\n3,3\n3,3\n"}, .expected = "2 +3 y=0011 a: c=0111"},
        {{"y,pred\n2,2.5\n2,3\n3,3\n3,3\n"}, .expected = "y=2,2,3,3 a: v=2.5,3,3,3"},
        {{"y,pred\n0,0.5\n1,1\n"}, "y=0,1 a: v=0.5,1", .flags = {"problem", "regression"}},
        {{"y,pred\nYes,yes\nNo,yes\n"}, "No +Yes y=10 a: c=11", .note = "joined-labels"},
        {{"y,pred\nTrue,0\nFalse,1\n"}, "False +True y=10 a: c=01", .note = "joined-labels"},
        {{"y,pred\nu,u\nv,w\n"}, "u v w y=01 a: c=02", .note = "unseen-class"},
        {{"y,prob_w,prob_v,prob_u\nu,.2,.3,.5\nv,.33,.33,.33\n"},
         .expected = "u v w y=01 a: c=00 P=0.5,0.3,0.2,0.33,0.33,0.33"},
        {{"y,Prob No,Prob Yes\nno,0.9,0.1\n"}, .expected = "+Yes no y=1 a: c=1 p=0.1"},
        {{"y,prob_0\n0,0.9\n1,0.4\n"}, .expected = "0 +1 y=01 a: c=01 p=0.1,0.6"},
        {{"y,prob,weight\n0,,1\n1,0.4,2\n"},
         "0 +1 y=1 a: c=0 p=0.4 weights=2",
         {"drop-missing", "yes"},
         "dropped-rows"},
        {{"y,pred\n0,0\n1,0\n", "actual,1,0\n1,0,5\n0,2,0\n"},
         "0 +1 y=01 a: c=00 costs=0,2,5,0",
         .flags = {"cost-matrix", "b"}},
        {{"model,fpr,tpr\nm,14%,0.78\n"}, .expected = "m0.14,0.78"},
        {{"model,item,score\nm,i,1\nn,i,0\n"}, .expected = "scores"},
        {{"label,A,B\ni,1,2\nj,3,4\n"}, .expected = "scores"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void other_tools_files_are_understood(void **state) {
    static const Case cases[] = {
        {{"row_ids,truth,response,prob.M,prob.R\n1,M,R,0.4,0.6\n2,R,R,0.1,0.9\n"},
         .expected = "M +R y=01 a: c=11 p=0.6,0.9"},
        {{"id,.pred_class,.pred_M,.pred_R,.row,class\nF1,M,1,0,2,M\nF1,R,0,1,3,R\nF2,M,1,0,1,R\n"},
         .expected = "+M R y=011 a: c=010 p=1,0,1 splits=001 folds=2 ratio=1"},
        {{"pred,obs,M,R,rowIndex,Resample\nM,M,.7,.3,1,Fold1\nM,R,.6,.4,2,Fold1\n"},
         .expected = "M +R y=01 a: c=00 p=0.3,0.4"},
        {{"inst#,actual,predicted,error,prediction\n1,1:no,1:no,,0.9\n2,1:no,2:yes,+,0.8\n"
          "1,2:yes,2:yes,,1\n"},
         .expected = "no +yes y=001 a: c=011 p=0.1,0.8,1 splits=001 folds=2 ratio=1"},
        {{"inst#,actual,predicted,error,distribution,,\n1,1:w,1:w,,*0.5,0.3,0.2\n"
          "2,2:v,3:u,+,0,0.1,*0.9\n"},
         .expected = "u v w y=21 a: c=20 P=0.2,0.3,0.5,0.9,0.1,0"},
        {{"dataset,model,id,actual,predicted,prob_no,prob_yes\nd,m,0,no,no,1,0\nd,m,1,yes,no,.6,."
          "4\n"
          "e,m,0,1.5,2.5,,\ne,m,1,3,4,,\n"},
         .expected = "no +yes y=01 m: c=00 p=0,0.4 | y=1.5,3 m: v=2.5,4"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void ids_and_folds_give_the_design(void **state) {
    static const Case cases[] = {
        {{"fold,y,pred\n1,0,0\n2,1,1\n"}, .expected = "0 +1 y=01 a: c=01"},
        {{"id,y,pred\ni,0,0\nj,1,1\ni,0,1\n"},
         "0 +1 y=010 a: c=011 items=010 clusters=010",
         .note = "repeated-ids"},
        {{"fold,id,y,pred\n1,i,0,0\n1,j,1,1\n2,i,0,1\n2,j,1,1\n"},
         .expected = "0 +1 y=0101 a: c=0111 items=0101 clusters=0101"},
        {{"fold,id,y,pred\n1,0,0,0\n1,1,1,1\n2,0,1,1\n2,1,0,1\n"},
         .expected = "0 +1 y=0110 a: c=0111 splits=0011 folds=2 ratio=1"},
        {{"repeat,fold,id,y,pred\n2,1,i,0,0\n2,1,j,1,1\n2,2,k,1,1\n1,1,k,1,1\n1,2,i,0,0\n1,2,j,1,"
          "1\n"},
         .expected = "0 +1 y=011101 a: c=011101 items=012201 splits=223011 folds=2 ratio=1"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void models_are_joined(void **state) {
    static const char first[] = "id,y,pred\n1,0,0\n2,1,0\n3,1,1\n";
    static const char fewer[] = "id,y,pred\n3,1,0\n1,0,1\n";
    static const Case cases[] = {
        {{first, "id,y,pred\n3,1,0\n1.0,0,1\n2,1.0,1\n"},
         .expected = "0 +1 y=011 a: c=001 b: c=110"},
        {{first, "y,pred\n0,1\n1,1\n1,1\n"}, .expected = "0 +1 y=011 a: c=001 b: c=111"},
        {{first, fewer}, "0 +1 y=01 a: c=01 b: c=10", {"paired", ""}, "unmatched"},
        {{first, fewer}, "0 +1 y=011 a: c=001 | 0 +1 y=10 b: c=01", .note = "unmatched"},
        {{first, first}, "0 +1 y=011 a: c=001 b: c=001", .flags = {"predicted", "pred"}},
        {{"y,pred\n0,0\n1,?\n1,1\n", "y,pred\n0,?\n1,0\n1,0\n"},
         "0 +1 y=1 a: c=1 b: c=0",
         .flags = {"drop-missing", "yes", "paired", ""}},
        {{"model,id,y,pred\nm,1,0,0\nn,2,1,0\nn,1,0,1\nm,2,1,1\n"},
         .expected = "0 +1 y=01 m: c=01 n: c=10"}};
    check_cases(*state, cases, COUNT_OF(cases));
}

static void doubt_is_refused_with_its_cure(void **state) {
    static const Case cases[] = {
        {{"y,score\n0,0.1\n1,NaN\n"}, .expected = "line 3, column 'score'"},
        {{"y,score\ncat,0.1\ndog,0.2\n"}, .expected = "--positive"},
        {{"y,score\n0,.1\n0,.1\noops,.2\n1,.3\n1,.3\n"}, .expected = "line 4"},
        {{"y,prob\n0,0.1\n1,1.2\n"}, .expected = "line 3, column 'prob'"},
        {{"y,prob_0,prob_1\n0,0.5,0.5\n1,0.5,0.6\n"}, .expected = "add up to 1.1"},
        {{"y,prob_svm,prob_nb\n0,0.5,0.5\n1,0.5,0.5\n"}, .expected = "--score"},
        {{"y,prob_u,prob_v\nu,1,0\nw,0,1\n"}, .expected = "class 'w'"},
        {{"y,pred\ncat,0\ndog,1\n"}, .expected = "shares no label"},
        {{"label,target,pred\n0,1,1\n"}, .expected = "--actual"},
        {{"id,pred\n1,0\n"}, .expected = "--actual"},
        {{"y,pred,weight\n0,0,-1\n"}, .expected = "weight must be"},
        {{"x1,x2,class\n1,2,u\n3,4,v\n"}, .expected = "assay run"},
        {{"x1,x2,species\n1.5,2,u\n1.5,4,u\n"}, .expected = "assay run"},
        {{"y,pred\n0,0\n1,1\n", "y,pred\n0,0\n0,1\n"}, .expected = "b.csv, line 3"},
        {{"y,pred\n0,0\n1,1\n", "y,pred\n0,0\n"}, "--id", .flags = {"paired", ""}},
        {{"fold,y,pred\n1,0,0\n1,1,1\n2,1,1\n", "fold,y,pred\n1,0,0\n2,1,1\n2,1,1\n"},
         "column 'fold'",
         .flags = {"paired", ""}},
        {{"y,pred\n0,0\n1,0\n", "actual,0,1\n0,0,5\n"},
         "no row for class '1'",
         .flags = {"cost-matrix", "b"}}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Results results;
        assert_refused(*state, read_case(*state, &cases[index], &results), cases[index].expected);
    }
}

static void selected_rows_keep_dense_codes(void **state) {
    Context *context = *state;
    const Case example = {.files = {"id,y,prob,weight\ni,0,.1,1\nj,1,.2,2\nk,1,.7,3\nk,1,.8,4\n"}};
    Results results = {0};
    Predictions selected = {0};
    Buffer text = {.arena = context->arena};
    assert_ok(context, read_case(context, &example, &results));
    assert_ok(context, predictions_select(context, results.predictions, (const int32_t[]){3, 0, 2},
                                          3, &selected));
    summarise(&text, &selected);
    assert_string_equal(buffer_text(&text),
                        "0 +1 y=101 a: c=101 p=0.8,0.1,0.7 weights=4,1,3 items=010 clusters=010");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(columns_are_read_for_what_they_hold), TEST(other_tools_files_are_understood),
        TEST(ids_and_folds_give_the_design),       TEST(models_are_joined),
        TEST(doubt_is_refused_with_its_cure),      TEST(selected_rows_keep_dense_codes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
