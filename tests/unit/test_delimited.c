/* Small delimited files as people save them: each is read rightly, or refused with the cure. */
#include "base/csv_field.h"
#include "text_table.h"

#include <string.h>

typedef struct Case {
    const char *text;
    const char *expected; /* the table's summary, or words of the refusal */
} Case;

static Table expect_with(Context *context, ReadOptions options, const char *uses, Case example) {
    Table table;
    assert_ok(context,
              read_bytes(context, example.text, strlen(example.text), options, uses, &table));
    assert_string_equal(table_summary(context, &table), example.expected);
    return table;
}

static Table expect(Context *context, const char *text, const char *expected) {
    return expect_with(context, default_reading(context), NULL, (Case){text, expected});
}

static void expect_refusals(Context *context, const Case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Table table;
        assert_refused(context,
                       read_bytes(context, cases[i].text, strlen(cases[i].text),
                                  default_reading(context), NULL, &table),
                       cases[i].expected);
    }
}

static void every_dialect_gives_the_same_table(void **state) {
    static const char *const texts[] = {
        "x,y\n1.5,a b\n-2,c\n",
        "x,y\r\n1.5,a b\r\n-2,c",
        "x,y\r1.5,a b\r-2,c\r",
        "x,y\r\r\n1.5,a b\n\n , \n-2,c\n\n\n",
        "\xEF\xBB\xBFx,y\n1.5,a b\n-2,c\n",
        "x;y\n1,5;a b\n-2;c\n",
        "x\ty\n1.5\ta b\n-2\tc\n",
        "x|y\n1.5|a b\n-2|c\n",
        " x , y \n 1.5 , a b\xC2\xA0\n -2 , \"c\" \n",
        "\"x\",\"y\"\n\"1,5\",\"a b\"\n\"-2\",\"c\"\n",
        "   x   y\n 1.5   a b\n  -2   c\n",
        "x y\n1.5 \"a b\"\n-2 c \n",
        "   x   y\n----  ----\n 1,5   a b\n  -2   c\n",
        "x,y,\n1.5,a b,\n-2,c,\n",
        "x,y\n1.5,a b,\n-2,c,\n",
        "x,y,,\n1.5,a b\n-2,c\n",
        "```csv\nx,y\n1.5,a b\n-2,c\n```\n",
        "sep=:\nx:y\n1.5:a b\n-2:c\n",
        "| x | y |\n|--:|:--|\n| **1.5** | a b |\n| −2 | c |\n",
        "# Results\n\n```\nx | y\n--- | ---\n1.5 | a b\n-2 | c\n```\nSee a, b.\n",
        "Results of May\n\nx,y\n1.5,a b\n-2,c\n",
        "Results of May;\r\n;\r\nx;y\r\n1,5;a b\r\n-2;c\r\n",
        "Results, May, draft\nx,y\n1.5,a b\n-2,c\n",
        "Report\nMade by:,Ann\nDate:,2024-05-01\n\nx,y\n1.5,a b\n-2,c\n",
        "# made by a script, in May\nx,y\n1.5,a b\n-2,c\n",
        "# x,y\n1.5,a b\n-2,c\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        expect(*state, texts[i], "x=1.5,-2 y=<a b>,<c>");
    }
}

static void quotes_follow_rfc_4180(void **state) {
    const Table table = expect(*state, "n,t\n1,\"a,\"\"b\"\"\r\nc\"\n\n2,5\" nail\n3,\"so\" said\n",
                               "n=1,2,3 t=<a,\"b\"\r\nc>,<5\" nail>,<\"so\" said>");
    assert_non_null(strstr(table_place(((Context *)*state)->arena, &table, 2), "line 6"));
    expect(*state, "\"a;b\",\"c\"\n\"d;e\",\"f\"\n", "a;b=<d;e> c=<f>");
    expect(*state, "|a|b|\n|-|-|\n|c\\|d|\"e|\n||f|\n", "a=<c|d>,? b=<\"e>,<f>");
}

static void numbers_as_people_write_them(void **state) {
    expect(*state, "x,y\n\"1,234.5\",1e-3\n\"2,000\",+.5\n", "x=1234.5,2000 y=0.001,0.5");
    expect(*state, "x;y\n1.234,5;1.000\n2 000;1'500\n", "x=1234.5,2000 y=1000,1500");
    expect(*state, "x;y\n0,125;1,234\n", "x=0.125 y=1.234");
    expect(*state, "x,y\n1.234,$5\n2,-$1.50\n", "x=1.234,2 y=5,-1.5");
    expect(*state, "x,y\n85.9 ± 1.2,3+/-1\n80 (±2),4\n", "x=85.9,80 y=3,4");
    expect(*state, "x,y\n,?\nNA,null\nnan,N/A\n1,Na\n2,Cl\n", "x=?,?,?,1,2 y=?,?,?,<Na>,<Cl>");
    assert_true(expect(*state, "x,y\n85.9%,a\n0,b\n7 %,c\n", "x=85.9,0,7 y=<a>,<b>,<c>")
                    .columns[0]
                    .is_percent);
    assert_true(expect(*state, "t,y\n1970-01-02,true\n1970-01-01T00:01:00Z,false\n",
                       "t=86400,60 y=<true>,<false>")
                    .columns[0]
                    .is_date);
}

static void headers_are_told_from_data(void **state) {
    expect(*state, "1.5,a\n2,b\n", "column1=1.5,2 column2=<a>,<b>");
    expect(*state, "1;0,8\n0;0,3\n", "column1=1,0 column2=0.8,0.3");
    expect(*state, "a,b\nb,b\na,a\n", "column1=<a>,<b>,<a> column2=<b>,<b>,<a>");
    expect(*state, "1,,\n2,3,a\n", "column1=1,2 column2=?,3 column3=?,<a>");
    expect(*state, "Model,2020,7\nP,55,60\n", "Model=<P> 2020=55 7=60");
    expect(*state, "x,,y\n1,2,a\n", "x=1 column2=2 y=<a>");
    expect(*state, "score\n0.5\n0.25\n", "score=0.5,0.25");
    expect(*state, "0,1,2\n0.5,3,1\n", "0=0.5 1=3 2=1");
}

static void row_names_are_marked(void **state) {
    static const char *const texts[] = {",x\n1,0.5\n2,7\n", "\"\",\"x\"\n\"1\",0.5\n\"2\",7\n",
                                        "\"x\"\n\"1\" 0.5\n\"2\" 7\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_true(expect(*state, texts[i], "column1=1,2 x=0.5,7").columns[0].is_row_index);
    }
    expect(*state, "     x  y\n0  0.5  a\n1  7.0  b\n", "column1=0,1 x=0.5,7 y=<a>,<b>");
}

static void spellings_of_a_label_are_joined(void **state) {
    Context *context = *state;
    const char *text = "a,b,c\n1.0,Été,NA\n1,éTÉ ,1.0\n0,no,1\n";
    expect_with(context, default_reading(context), "SEE",
                (Case){text, "a= b=<Été>,<éTÉ>,<no> c=<NA>,<1.0>,<1>"});
    assert_false(has_note(context, "joined-labels"));
    expect_with(context, default_reading(context), "LLN",
                (Case){text, "a=<1>,<1>,<0> b=<Été>,<Été>,<no> c=?,1,1"});
    assert_true(has_note(context, "joined-labels"));
    expect_with(context, default_reading(context), "L",
                (Case){"id\n9007199254740992\n9007199254740993\n",
                       "id=<9007199254740992>,<9007199254740993>"});
}

static void codes_with_a_word_are_labels_with_a_note(void **state) {
    expect(*state, "doors\n2\n3\n4\n5more\n5more\n", "doors=<2>,<3>,<4>,<5more>,<5more>");
    assert_true(has_note(*state, "mixed-column"));
}

static void guarded_formulas_read_back(void **state) {
    Context *context = *state;
    static const char *const names[] = {"=1+1", "+", "-a", "@b", "'=c", "'d", "e\"f,g", "-1"};
    Buffer text = {.arena = context->arena};
    buffer_add(&text, "'=name,n\n");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        buffer_add_csv_field(&text, names[i]);
        buffer_add(&text, ",1\n");
    }
    expect_with(
        context, default_reading(context), "ES",
        (Case){buffer_text(&text), "=name=<=1+1>,<+>,<-a>,<@b>,<'=c>,<'d>,<e\"f,g>,<-1> n="});
}

static void faults_name_their_place_and_cure(void **state) {
    static const Case cases[] = {
        {"", "is empty"},
        {" \n,\n", "is empty"},
        {"x,y\n", "no rows"},
        {"x,y\n1,2\n3\n4,5\n", "line 3: has 1 cell, but line 1 has 2"},
        {"x,y\n1,2\n3,4,5\n", "line 3: has 3 cells"},
        {"x,y,z\n1,2\n3,4\n", "line 2: has 2 cells"},
        {"x,y\n1,0,8\n0,0,3\n", "line 2: has 3 cells"},
        {"x,y\na b,1\nc d\ne f\n", "line 3: has 1 cell"},
        {"x,y\n1,\"a\n2,b\n", "line 2, column 2: a quote"},
        {"x,y\n1,\"a\n2,\"b\"\n", "line 2, column 2: a quote"},
        {"x,y\n1,a\noops,b\n3,c\n", "line 3, column 'x': 'oops' is not a number"},
        {"x,y\n\noops,a\n\n2,b\n\n3,c\n", "line 3, column 'x'"},
        {"x,y\n1,a\ninf,b\n3,c\n", "line 3, column 'x'"},
        {"x,y\n1,a\n1e999,b\n3,c\n", "line 3, column 'x'"},
        {"age\n31\nunknown\n45\nunknown\n62\n", "line 3, column 'age'"},
        {"t\n2024-01-01\n2024-13-01\n2024-01-03\n", "line 3, column 't'"},
        {"x;y\n1.234;a\n", "--decimal"},
        {"x\ty\n1,234\ta\n", "--decimal"},
        {"x;y\n0,5;a\n0.7;b\n0,1;c\n", "line 3, column 'x'"},
        {"x,y\n85%,a\n0.8,b\n70%,c\n", "line 3, column 'x'"},
        {"x,x\n1,2\n", "columns 1 and 2 are both named 'x'"},
        {"actual,predicted\na,b\nactual,predicted\nb,b\n", "line 3: repeats the header"},
        {"city\nNew York\nSan Jose\nLas Vegas\n", "--delimiter"},
        {"Title\n1,2\n3,4\n", "--skip 1"},
        {"x,y\né,1\n\xE9,2\n", "line 3: is not UTF-8"},
        {"PK\3\4rest", "save the sheet as CSV"}};
    expect_refusals(*state, cases, COUNT_OF(cases));
}

static void flags_overrule_guesses(void **state) {
    Context *context = *state;
    ReadOptions options = default_reading(context);
    options.decimal = "comma";
    expect_with(context, options, NULL, (Case){"x;y\n1.234;1,234\n", "x=1234 y=1.234"});
    options.decimal = ".";
    expect_with(context, options, NULL, (Case){"x;y\n1.234;1,234\n", "x=1.234 y=1234"});
    options.delimiter = ",";
    options.header = HEADER_NO;
    options.skip = 1;
    expect_with(context, options, NULL, (Case){"p,q\na;b,c\n", "column1=<a;b> column2=<c>"});
    options.header = HEADER_YES;
    options.encoding = "iso-8859-7";
    expect_with(context, options, NULL, (Case){"\n5,7\n\xE1,1\n", "5=<α> 7=1"});
    Table table;
    options.encoding = "nonsense";
    assert_refused(context, read_bytes(context, "x\n1\n", 4, options, NULL, &table), "--encoding");
}

static void encodings_are_recognised(void **state) {
    Context *context = *state;
    assert_string_equal(expect(context, "x;y\n0,5;\x80\xE9\n", "x=0.5 y=<€é>").format,
                        "CSV (semicolons, decimal commas, Windows-1252)");
    static const char little[] = "\xFF\xFEx\0\n\0\xE9\0\n\0";
    static const char big[] = "\xFE\xFF\0x\0\n\0\xE9\0\n";
    Table table;
    for (size_t i = 0; i < 4; i++) {
        const size_t skipped = i / 2 * 2;
        assert_ok(context,
                  read_bytes(context, (i % 2 == 0 ? little : big) + skipped,
                             sizeof big - 1 - skipped, default_reading(context), NULL, &table));
        assert_string_equal(table_summary(context, &table), "x=<é>");
    }
    assert_refused(context,
                   read_bytes(context, "x,y\n1,a\0\n", 9, default_reading(context), NULL, &table),
                   "line 2: holds a zero byte");
}

static void paths_that_are_no_files_are_refused(void **state) {
    Context *context = *state;
    const ReadOptions options = default_reading(context);
    Table table;
    assert_refused(context,
                   read_table(context, (Input){.path = PROJECT_DIRECTORY}, &options, NULL, &table),
                   "is a directory");
    assert_refused(context,
                   read_table(context, (Input){.path = "absent.csv"}, &options, NULL, &table),
                   "absent.csv: no such file");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_dialect_gives_the_same_table),
                                       TEST(quotes_follow_rfc_4180),
                                       TEST(numbers_as_people_write_them),
                                       TEST(headers_are_told_from_data),
                                       TEST(row_names_are_marked),
                                       TEST(spellings_of_a_label_are_joined),
                                       TEST(codes_with_a_word_are_labels_with_a_note),
                                       TEST(guarded_formulas_read_back),
                                       TEST(faults_name_their_place_and_cure),
                                       TEST(flags_overrule_guesses),
                                       TEST(encodings_are_recognised),
                                       TEST(paths_that_are_no_files_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
