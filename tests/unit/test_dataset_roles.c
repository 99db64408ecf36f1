/* Reading a table as a data set. */
#include "roles/dataset.h"
#include "roles/positive_class.h"
#include "support.h"
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A file's text, and the options to read it with. */
typedef struct Case {
    const char *text;
    const char *test_text;
    const char *flags[3][2];
    const char *fold_column;
    bool drop_missing;
    bool has_class_metric;
    bool has_regression_metric;
} Case;

static const char *file_of(Context *context, const char *text, int *descriptor) {
    *descriptor = memfd_create("data", 0);
    assert_int_equal(write(*descriptor, text, strlen(text)), strlen(text));
    return arena_format(context->arena, "/dev/fd/%d", *descriptor);
}

static Status read_case(Context *context, Case given, Dataset *dataset) {
    const Parameter *parameters = dataset_options.parameters;
    ReadOptions reading = {.header = HEADER_GUESS, .skip = -1, .drop_missing = given.drop_missing};
    DatasetOptions options = {.fold_column = given.fold_column, .implied_problem = -1};
    if (given.has_class_metric || given.has_regression_metric) {
        options.implied_problem = given.has_class_metric ? TARGET_CLASSES : TARGET_NUMBERS;
    }
    TRY(parameters_reset(context, parameters, &options));
    for (size_t flag = 0; flag < COUNT_OF(given.flags) && given.flags[flag][0] != NULL; flag++) {
        const Parameter *own = parameter_find(parameters, given.flags[flag][0]);
        const Parameter *shared = parameter_find(read_options.parameters, given.flags[flag][0]);
        TRY(own != NULL ? parameter_set(context, own, NULL, given.flags[flag][1], &options)
                        : parameter_set(context, shared, NULL, given.flags[flag][1], &reading));
    }
    int descriptors[2];
    const Input input = {.path = file_of(context, given.text, &descriptors[0])};
    if (given.test_text != NULL) {
        options.test_data = file_of(context, given.test_text, &descriptors[1]);
    }
    const Status status = read_datasets(context, &input, 1, &reading, &options, dataset);
    close(descriptors[0]);
    if (given.test_text != NULL) {
        close(descriptors[1]);
    }
    return status;
}

static Dataset dataset_of(Context *context, Case given) {
    Dataset dataset = {0};
    assert_ok(context, read_case(context, given, &dataset));
    return dataset;
}

#define READ(...) dataset_of(context, (Case){.text = __VA_ARGS__})
#define REFUSED(words, ...) \
    assert_refused(context, read_case(context, (Case){.text = __VA_ARGS__}, &(Dataset){0}), words)
#define assert_items(type, actual, ...) \
    assert_memory_equal(actual, ((const type[]){__VA_ARGS__}), sizeof((const type[]){__VA_ARGS__}))

static void assert_said(const Context *context, const char *words) {
    const char *line = context->journal->notes[context->journal->count - 1].text;
    if (strstr(line, words) == NULL) {
        fail_msg("'%s' does not say '%s'", line, words);
    }
}

static void columns_get_their_roles(void **state) {
    Context *context = *state;
    const char *text = "x,y,junk,g,t,w,f\n1,b,1,9,1970-01-02,2,10\n2,a,?,7,1970-01-01,0,9\n"
                       "3,b,z,9,1970-02-01,1,10\n";
    Dataset dataset = READ(text, .flags = {{"group", "G"}, {"time", "t"}, {"ignore", "junk,w"}},
                           .fold_column = "f");
    assert_string_equal(dataset.target_name, "y");
    assert_said(context, "1 numeric feature; target 'y' (last unused column), 2 classes");
    assert_said(context, "2 groups in 'g'; folds in 'f'; dates in 't'; ignored junk and w");
    assert_items(int32_t, dataset.target.classes, 1, 0, 1);
    assert_items(int32_t, dataset.groups->codes, 0, 1, 0);
    assert_items(int32_t, dataset.folds->codes, 1, 0, 1);
    assert_items(double, dataset.times, 86400, 0, 31 * 86400);
    assert_null(dataset.weights);
    dataset = READ(text, .flags = {{"weight", "w"}, {"target", "y"}, {"ignore", "junk"}});
    assert_items(double, dataset.weights, 2, 0, 1);

    assert_items(double, READ("t,y\n1970-02,a\n1970-01,b\n", .flags = {{"time", "t"}}).times,
                 31 * 86400, 0);

    REFUSED("both --target and --group", text, .flags = {{"target", "g"}, {"group", "g"}});
    REFUSED("both --target and --ignore", text, .flags = {{"target", "g"}, {"ignore", "g"}});
    REFUSED("did you mean 'junk'", text, .flags = {{"ignore", "junks"}});
    REFUSED("no column left", "x,y\n1,a\n", .flags = {{"ignore", "x,y"}});
    REFUSED("line 3, column 'w'", "w,y\n1,a\n-1,b\n", .flags = {{"weight", "w"}});
    REFUSED("weight is 0", "w,y\n0,a\n0,b\n", .flags = {{"weight", "w"}});
    REFUSED("line 2, column 't'", "t,y\n01/02/2024,a\n02/02/2024,b\n", .flags = {{"time", "t"}});
}

/* Row i has the target i modulo `kinds`, after a prefix. */
static const char *cycling(Context *context, const char *prefix, size_t kinds, size_t rows) {
    Buffer text = {.arena = context->arena};
    buffer_add(&text, "x,y\n");
    for (size_t row = 0; row < rows; row++) {
        buffer_format(&text, "%zu,%s%zu\n", row % 2, prefix, row % kinds);
    }
    return buffer_text(&text);
}

static void few_whole_numbers_are_classes(void **state) {
    Context *context = *state;
    const char *few = cycling(context, "", 20, 40);
    const char *many = cycling(context, "", 21, 100);
    const Dataset dataset = READ(few);
    assert_int_equal(dataset.target.class_count, 20);
    assert_said(context, "--problem regression");
    assert_string_equal(dataset.target.class_names[10], "10");
    assert_int_equal(READ(cycling(context, "", 20, 39)).target.kind, TARGET_NUMBERS);
    assert_int_equal(READ(cycling(context, "0.", 2, 40)).target.kind, TARGET_NUMBERS);
    assert_int_equal(READ(many).target.kind, TARGET_NUMBERS);
    assert_string_equal(READ(many, .has_class_metric = true).target.class_names[10], "10");
    assert_int_equal(READ(few, .has_regression_metric = true).target.kind, TARGET_NUMBERS);
    assert_int_equal(READ(few, .flags = {{"problem", "regression"}}).target.class_count, 0);

    const char *declared = "@attribute y {5,2}\n@data\n2\n5\n";
    assert_string_equal(READ(declared).target.class_names[0], "5");
    assert_items(double, READ(declared, .flags = {{"problem", "regression"}}).target.values, 2, 5);
}

static void hopeless_targets_are_refused(void **state) {
    Context *context = *state;
    REFUSED("only one class, 'a'", "x,y\n1,a\n2,a\n");
    REFUSED("only one class, 'b'", "@attribute y {a,b}\n@data\nb\nb\n");
    REFUSED("12 different values in 12 rows", cycling(context, "id", 12, 12));
    REFUSED("too many to be classes", cycling(context, "0.", 9999, 50), .has_class_metric = true);
    REFUSED("--problem classification", cycling(context, "c", 30, 50));
    REFUSED("limit of 10,000", cycling(context, "c", 10001, 20002));
    assert_int_equal(READ(cycling(context, "c", 30, 50), .flags = {{"problem", "classification"}})
                         .target.class_count,
                     30);
}

static void the_positive_class(void **state) {
    Context *context = *state;
    assert_int_equal(evident_positive_class((const char *[]){"+1", "-1.0"}, 2), 0);
    assert_int_equal(evident_positive_class((const char *[]){"FALSE", "True"}, 2), 1);
    assert_int_equal(evident_positive_class((const char *[]){"1", "2"}, 2), MISSING_CODE);
    assert_int_equal(READ("x,y\n1,Yes\n2,Yes\n3,No\n").target.positive, 1);
    const char *text = "x,y\n1,well\n2,well\n3,ill\n";
    assert_int_equal(READ(text).target.positive, 0);
    assert_int_equal(READ(text, .has_class_metric = true).target.positive, 0);
    assert_said(context, "positive 'ill' (rarer)");
    assert_int_equal(READ(text, .flags = {{"positive", "Well"}}).target.positive, 1);
    REFUSED("did you mean 'well'", text, .flags = {{"positive", "wel"}});
    REFUSED("needs two classes", "x,y\n1,a\n2,b\n3,c\n", .flags = {{"positive", "a"}});

    const char *declared = "@attribute y {a,b,c}\n@data\na\nc\n";
    const Target target = READ(declared).target;
    assert_int_equal(target.class_count, 2);
    assert_string_equal(target.class_names[target.positive], "c");
    assert_said(context, "2 of 3 classes");
    assert_int_equal(READ("@attribute y {a,b,c,d}\n@data\na\nc\nd\n").target.class_count, 4);
    assert_int_equal(READ(declared, .flags = {{"positive", "c"}}).target.positive, 1);
}

static void incomplete_rows_are_refused_or_dropped(void **state) {
    Context *context = *state;
    const char *text = "x,g,y\n1,p,a\n\n2,q,?\n3,,b\n4,r,b\n";
    REFUSED("line 4, column 'y': the target is missing", text);
    REFUSED("no other row is complete", "x,y\n1,?\n2,?\n", .drop_missing = true);
    const Dataset dataset = READ(text, .flags = {{"group", "g"}}, .drop_missing = true);
    assert_true(has_note(context, "dropped-rows"));
    assert_int_equal(dataset.row_count, 2);
    assert_int_equal(dataset.groups->level_count, 2);
    assert_items(int32_t, dataset.source_rows, 0, 3);
    assert_items(double, dataset.features[0].numbers, 1, 4);
}

static void useless_columns_are_left_out(void **state) {
    Context *context = *state;
    assert_int_equal(READ("x,y\n0,a\n1,b\n").feature_count, 1);
    assert_false(has_note(context, "unused-column"));
    assert_int_equal(READ(",x,y\n0,5,a\n1,6,b\n").feature_count, 1);
    assert_true(has_note(context, "unused-column"));
    assert_int_equal(READ("x,z,y\n5,,a\n6,,b\n").feature_count, 1);
    assert_int_equal(READ("@attribute s string\n@attribute y {a,b}\n@data\nu,a\nv,b").feature_count,
                     0);
    assert_int_equal(READ(cycling(context, "id", 30, 30), .flags = {{"target", "x"}}).feature_count,
                     0);
    assert_int_equal(READ(cycling(context, "id", 29, 30), .flags = {{"target", "x"}}).feature_count,
                     1);
}

static void a_test_file_is_matched_by_name(void **state) {
    Context *context = *state;
    const char *text = "x,c,y\n1,red,b\n2,7,a\n9,red,?\n3,red,b\n";
    const Dataset dataset = READ(
        text, .test_text = "Y,other,c,x\nA,0,7.0,4\nz,0,blue,?\nb,0,RED,6\n", .drop_missing = true);
    assert_int_equal(dataset.row_count, 6);
    assert_int_equal(dataset.held_out_count, 3);
    assert_items(int32_t, dataset.target.classes, 1, 0, 1, 0, 2, 1);
    assert_items(int32_t, dataset.features[1].codes, 0, 1, 0, 1, 2, 0);
    assert_items(double, dataset.features[0].numbers, 1, 2, 3, 4);
    assert_items(int32_t, dataset.source_rows, 0, 1, 3, 0, 1, 2);
    assert_int_equal(dataset_source_row(&dataset, 2), 3);
    assert_int_equal(dataset_source_row(&(Dataset){.row_count = 6, .held_out_count = 2}, 5), 1);
    assert_true(has_note(context, "unseen-class") && has_note(context, "unused-column"));

    text = "x,y\n1,a\n2,b\n";
    REFUSED("no column 'x' for --test-data", text, .test_text = "z,y\n1,a\n");
    REFUSED("line 3", text, .test_text = "x,y\n1,a\nbig,b\n");
    REFUSED("none of its classes", text, .test_text = "x,y\n1,a.\n2,b.\n");
    REFUSED("percentages", text, .test_text = "x,y\n1%,a\n");
}

static void a_test_file_may_have_another_format(void **state) {
    Context *context = *state;
    const char *arff = "@attribute x {2,1}\n@attribute y {b,a}\n@data\n1,a,{3}\n2,b\n";
    const char *csv = "x,y\n2.0,a\n1,b\n";
    Dataset dataset = READ(arff, .test_text = csv);
    assert_items(int32_t, dataset.features[0].codes, 1, 0, 0, 1);
    assert_items(double, dataset.weights, 3, 1, 1, 1);
    dataset = READ(csv, .test_text = arff);
    assert_items(double, dataset.features[0].numbers, 2, 1, 1, 2);
    assert_items(int32_t, dataset.target.classes, 0, 1, 0, 1);
    assert_items(double, dataset.weights, 1, 1, 3, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(columns_get_their_roles),
                                       TEST(few_whole_numbers_are_classes),
                                       TEST(hopeless_targets_are_refused),
                                       TEST(the_positive_class),
                                       TEST(incomplete_rows_are_refused_or_dropped),
                                       TEST(useless_columns_are_left_out),
                                       TEST(a_test_file_is_matched_by_name),
                                       TEST(a_test_file_may_have_another_format)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
