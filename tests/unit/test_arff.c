/* Reading ARFF. */
#include "base/random.h"
#include "base/text.h"
#include "formats/reader.h"
#include "support.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEADER "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n"

static const ReadOptions guess = {.header = HEADER_GUESS, .skip = -1};

/* From a block of exactly its size, freed at once, so that the sanitizer sees any stray read. */
static Status read_bytes(Context *context, const char *bytes, size_t length,
                         const ColumnChooser *chooser, Table *table) {
    char *copy = malloc(length);
    assert_non_null(copy);
    memcpy(copy, bytes, length);
    const Source source = {.path = "t.arff", .bytes = copy, .length = length};
    *table = (Table){.name = "t", .source = "t.arff"};
    const Status status = arff_reader.read(context, &source, &guess, chooser, table);
    free(copy);
    return status;
}

static Table table_of(Context *context, const char *text) {
    Table table;
    assert_ok(context, read_bytes(context, text, strlen(text), NULL, &table));
    return table;
}

static const char *label_at(const Table *table, size_t column, size_t row) {
    const Column *cells = &table->columns[column];
    return column_is_missing(cells, row) ? "(missing)" : cells->levels[cells->codes[row]];
}

static const char every_part[] =
    "% about\r\n@RELATION 'a: -C 3'\r@Attribute 'a b'\tREAL [0,1] % unit\n"
    "@attribute c{ 'up hi', '?',\n \"it's\", 'a\\\\\\'\\t', unused}\n"
    "@attribute s string\n@attribute d date 'yyyy-MM-dd HH:mm'\n@DATA\n"
    "1.5 , 'up hi' ,hello, '1970-01-02 00:01' % note\n"
    "?,?,?,?,{0.5}\n\n% gap\n"
    "NaN\t'?'\t'?'\t?\n"
    "{1 'a\\\\\\'\\t', 0 -2}, {3}\n"
    "{}\n"
    ",\"it's\",,?,";

static void every_part_of_the_format_is_read(void **state) {
    Context *context = *state;
    const Table table = table_of(context, every_part);
    const double numbers[] = {1.5, NAN, NAN, -2, 0, NAN};
    const double dates[] = {86460, NAN, NAN, 0, 0, NAN};
    const double weights[] = {1, 0.5, 1, 3, 1, 1};
    const char *const labels[] = {"up hi", "(missing)", "?", "a\\'\t", "up hi", "it's"};
    const char *const strings[] = {"hello",     "(missing)", "?",
                                   "(missing)", "(missing)", "(missing)"};
    assert_int_equal(table.row_count, COUNT_OF(numbers));
    for (size_t row = 0; row < COUNT_OF(numbers); row++) {
        assert_close(table.columns[0].numbers[row], numbers[row], 0);
        assert_string_equal(label_at(&table, 1, row), labels[row]);
        assert_string_equal(label_at(&table, 2, row), strings[row]);
        assert_close(table.columns[3].numbers[row], dates[row], 0);
        assert_close(table.weights[row], weights[row], 0);
    }
    assert_string_equal(table.columns[0].name, "a b");
    assert_int_equal(table.columns[1].level_count, 5);
    assert_true(table.columns[2].is_free_text && table.columns[3].is_date);
    assert_string_equal(table_place(context->arena, &table, 1), "t.arff, line 10");
    assert_string_equal(table_place(context->arena, &table, 3), "t.arff, line 14");
    assert_null(table_of(context, HEADER "1,a,{1}\n").weights);
}

static void faults_are_named_with_their_lines(void **state) {
    static const char *const faults[][2] = {
        {HEADER "1,a\n2\n", "line 6: 1 value, but the header declares 2"},
        {HEADER "1,5,a\n", "line 5: 3 values"},
        {HEADER "1,a,b\n", "line 5: 3 values"},
        {HEADER "one,a\n", "line 5, column 'x': 'one' is not a finite number"},
        {HEADER "Infinity,a\n", "'Infinity'"},
        {HEADER "'?',a\n", "'?' is not a finite"},
        {HEADER "1,c\n", "line 5, column 'y': 'c' is not a value"},
        {HEADER "1,'a\n2,b'\n", "line 5: the quote"},
        {HEADER "{2 a}\n", "indices from 0 to 1"},
        {HEADER "{-1 a}\n", "'-1' is not an attribute's index"},
        {HEADER "{0.5 1}\n", "'0.5' is not an attribute's index"},
        {HEADER "{0 1, 0 2}\n", "index 0 twice"},
        {HEADER "{0, 1}\n", "index 0 has no value"},
        {HEADER "{0 1\n", "closing }"},
        {HEADER "1,a,{-1}\n", "weight"},
        {HEADER "{0 1} 2\n", "follows the end of the row"},
        {HEADER "% none\n", "no rows"},
        {"@attribute x real\n", "without a @data line"},
        {"@attribute x real\n1\n", "line 2: expected @attribute or @data"},
        {"@relation r\n@data\n1\n", "before any @attribute"},
        {"@attribute x\n", "has no type"},
        {"@attribute x float\n", "unknown type 'float'"},
        {"@attribute bag relational\n", "'bag' is relational"},
        {"@attribute x real\n@attribute x real\n", "line 2: a second attribute"},
        {"@attribute x {a,a}\n", "lists 'a' twice"},
        {"@attribute x {a,b\n@data\n", "line 1: the values of attribute 'x' lack"},
        {"@attribute x date yyyy-ww\n", "uses 'w'"},
        {"@attribute x date\n@data\n2023-02-29\n", "line 3, column 'x'"}};
    Context *context = *state;
    for (size_t index = 0; index < COUNT_OF(faults); index++) {
        Table table;
        const char *text = faults[index][0];
        assert_refused(context, read_bytes(context, text, strlen(text), NULL, &table),
                       faults[index][1]);
    }
}

static Status skip_first(Context *context, void *state, const Table *header, ColumnUse *uses) {
    (void)context;
    (void)state;
    assert_string_equal(header->columns[0].name, "x");
    uses[0] = USE_SKIP;
    return ASSAY_OK;
}

static void a_skipped_column_is_not_parsed(void **state) {
    Context *context = *state;
    const char text[] = HEADER "Infinity,b\n{0 what}\n";
    const ColumnChooser chooser = {.choose = skip_first};
    Table table;
    assert_ok(context, read_bytes(context, text, strlen(text), &chooser, &table));
    assert_int_equal(table.columns[0].type, COLUMN_SKIPPED);
    assert_string_equal(label_at(&table, 1, 0), "b");
}

static void a_long_file_is_read_in_blocks(void **state) {
    enum { ROWS = 80000 };
    Context *context = *state;
    Buffer text = {.arena = context->arena};
    buffer_add(&text, HEADER);
    for (size_t row = 0; row < ROWS; row++) {
        buffer_format(&text, row % 2 ? "%zu,'\\b'\r\n" : "{0 %zu}\n%% note\n", row);
    }
    Table table = table_of(context, buffer_text(&text));
    assert_int_equal(table.row_count, ROWS);
    for (size_t row = 0; row < ROWS; row++) {
        assert_true(table.columns[0].numbers[row] == (double)row);
        assert_int_equal(table.columns[1].codes[row], row % 2);
    }
    buffer_add(&text, "x,a");
    assert_refused(context, read_bytes(context, text.bytes, text.length, NULL, &table),
                   "line 120005,");
}

static void a_damaged_file_is_read_or_refused(void **state) {
    Context *context = *state;
    Random random = random_stream(1, "damage", 0);
    static const char symbols[] = "'\"\\{}%,?@ \n\r1";
    for (size_t trial = 0; trial < 5000; trial++) {
        char text[sizeof every_part];
        memcpy(text, every_part, sizeof text);
        text[random_below(&random, sizeof text)] = symbols[random_below(&random, sizeof symbols)];
        const ArenaMark mark = arena_mark(context->arena);
        Table table;
        const Status status =
            read_bytes(context, text, 1 + random_below(&random, sizeof text), NULL, &table);
        assert_true(status == ASSAY_OK || status == ASSAY_BAD_INPUT);
        for (size_t row = 0; status == ASSAY_OK && row < table.row_count; row++) {
            assert_non_null(label_at(&table, 1, row));
        }
        arena_rewind(context->arena, mark);
    }
}

static void files_from_other_tools(void **state) {
    static const struct {
        const char *name;
        size_t rows;
        const char *refusal;
    } files[] = {{"liac_issue69", 4, NULL},
                 {"meka_solar_flare", 323, NULL},
                 {"pww_reuters_shortened", 95, NULL},
                 {"scipy_missing", 3, NULL},
                 {"scipy_quoted_nominal_spaces", 6, NULL},
                 {"scipy_test5", 3, NULL},
                 {"scipy_test7", 6, NULL},
                 {"scipy_test8", 6, NULL},
                 {"weka_FilterTest", 21, NULL},
                 {"weka_InstancesTest", 21, NULL},
                 {"weka_airline", 144, NULL},
                 {"scipy_nodata", 0, "no rows"},
                 {"scipy_test2", 0, "twice"},
                 {"scipy_test3", 0, "crap"},
                 {"scipy_test9", 0, "relational"},
                 {"weka_PAAweightsTest", 0, "'time series' is relational"}};
    Context *context = *state;
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        const char *name = arena_format(context->arena, "formats/arff/%s.arff", files[index].name);
        const Input input = {.path = reference_file(context, name)};
        Table table;
        const Status status = read_table(context, input, &guess, NULL, &table);
        if (files[index].refusal != NULL) {
            assert_refused(context, status, files[index].refusal);
        } else {
            assert_ok(context, status);
            assert_int_equal(table.row_count, files[index].rows);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_part_of_the_format_is_read),  TEST(faults_are_named_with_their_lines),
        TEST(a_skipped_column_is_not_parsed),    TEST(a_long_file_is_read_in_blocks),
        TEST(a_damaged_file_is_read_or_refused), TEST(files_from_other_tools)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
