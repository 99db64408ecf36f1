/* The fast paths, the seams between chunks, and cells that the first rows did not foretell. */
#include "base/processor.h"
#include "base/random.h"
#include "formats/delimited/grid.h"
#include "formats/delimited/quick.h"
#include "text_table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static Status read_buffer(Context *context, const Buffer *text, const char *uses, Table *table) {
    return read_bytes(context, text->bytes, text->length, default_reading(context), uses, table);
}

static void add_digits(Buffer *text, Random *random, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        buffer_add_repeated(text, (char)('0' + random_below(random, 10)), 1);
    }
}

static void quick_numbers_equal_strtod(void **state) {
    Context *context = *state;
    Random random = random_stream(1, "numbers", 0);
    Buffer text = {.arena = context->arena};
    for (size_t i = 0; i < 100000; i++) {
        text.length = 0;
        buffer_add_repeated(&text, '-', random_below(&random, 2));
        add_digits(&text, &random, 1 + random_below(&random, i % 2 == 0 ? 3 : 20));
        if (i % 5 > 0) {
            buffer_add(&text, ".");
            add_digits(&text, &random, random_below(&random, 20));
        }
        buffer_add(&text, i % 7 == 0 ? "e-12\n12345678" : "\n12345678");
        char *expected_end = NULL;
        const double expected = strtod(text.bytes, &expected_end);
        double value = 0;
        const char *end = quick_number(text.bytes, '.', &value);
        if (end == NULL) { /* only a long whole number is left to the plain scanner */
            assert_true(i % 7 > 0 && expected == floor(expected) && fabs(expected) >= 0x1p53);
            continue;
        }
        assert_ptr_equal(end, expected_end);
        assert_true(value == expected);
    }
}

static void short_numbers_equal_strtod(void **state) {
    (void)state;
    static const char alphabet[] = "0123456789012345..,/:\xC2";
    Random random = random_stream(1, "short numbers", 0);
    for (size_t i = 0; i < 100000; i++) {
        char text[2 * WORD_BYTES] = {0};
        const Field field = {.text = text, .length = 1 + random_below(&random, WORD_BYTES)};
        for (size_t at = 0; at < field.length; at++) {
            text[at] = alphabet[random_below(&random, sizeof alphabet - 1)];
        }
        char *end = NULL;
        const double expected = strtod(text, &end);
        text[field.length] = '7';
        double value = 0;
        assert_int_equal(quick_short_number(field, '.', &value), end == text + field.length);
        assert_true(end != text + field.length || value == expected);
    }
}

/* Doubles written to 15 to 19 digits, among them those beside a power of two, and some spoilt. */
static void long_cells_equal_strtod(void **state) {
    (void)state;
    enum { TRIALS = 200000 };
    Random random = random_stream(1, "long cells", 0);
    size_t taken = 0;
    for (size_t i = 0; i < TRIALS; i++) {
        const double step = i % 3 == 0 ? 0x1p-56 * random_below(&random, 64) - 0x1p-51
                                       : random_below(&random, 1U << 30U) / 1e9;
        const int exponent = (int)random_below(&random, 24) - 12;
        const long double number = ldexpl((1.0L + step) * (i % 2 == 0 ? 1 : -1), exponent);
        char text[64] = {0};
        const Field field = {.text = text,
                             .length =
                                 (size_t)snprintf(text, sizeof text, "%.*Lg",
                                                  15 + (int)random_below(&random, 6), number)};
        if (i % 7 == 0) {
            text[random_below(&random, (uint32_t)field.length)] =
                ".-/:e\xC2"[random_below(&random, 6)];
        }
        char *end = NULL;
        const double expected = strtod(text, &end);
        text[field.length] = '7';
        double value = 0;
        if (quick_long_cell(field, '.', &value)) {
            assert_true(end == text + field.length && value == expected);
            taken++;
        }
    }
    assert_true(taken > TRIALS / 2);
}

static void four_cells_are_read_as_one_is(void **state) {
    Context *context = *state;
    static const char alphabet[] = "01234567890123456789012345678901234567890123456789.....-/:\xC2";
    Random random = random_stream(1, "four cells", 0);
    Grid *grid = test_memory(context, 1, sizeof *grid);
    char text[64] = {0};
    *grid = (Grid){.text = text, .width = 1, .row_count = 4};
    for (size_t trial = 0; trial < 100000 && HAS_AVX2(); trial++) {
        double expected[4];
        double values[4];
        bool are_short = true;
        for (size_t row = 0, at = 0; row < 4; row++) {
            for (size_t left = random_below(&random, 10); left > 0; left--) {
                text[at++] = alphabet[random_below(&random, sizeof alphabet - 1)];
            }
            text[at++] = '\n';
            grid->starts[row + 1] = (uint16_t)at;
            are_short &= quick_short_number(grid_cell(grid, row, false), '.', &expected[row]);
        }
        assert_int_equal(grid_short_numbers(grid, 0, '.', values), are_short ? 4 : 0);
        assert_memory_equal(values, expected, are_short ? sizeof values : 0);
    }
}

static void four_long_cells_are_read_as_one_is(void **state) {
    Context *context = *state;
    Random random = random_stream(1, "four long cells", 0);
    Grid *grid = test_memory(context, 1, sizeof *grid);
    char text[256] = {0};
    *grid = (Grid){.text = text, .width = 1, .row_count = 4};
    size_t total = 0;
    for (size_t trial = 0; trial < 50000 && HAS_AVX2(); trial++) {
        for (size_t row = 0, at = 0; row < 4; row++) {
            const uint32_t length = 7 + random_below(&random, 20);
            for (size_t i = 0; i < length; i++) {
                text[at + i] = (char)('0' + (i + 19 < length ? 0 : random_below(&random, 10)));
            }
            text[at] = "-01"[random_below(&random, 3)];
            text[at + random_below(&random, 9)] = '.';
            if (random_below(&random, 8) == 0) {
                text[at + random_below(&random, length)] = ".-/:e\xC2"[random_below(&random, 6)];
            }
            at += length;
            text[at++] = '\n';
            grid->starts[row + 1] = (uint16_t)at;
        }
        double expected[4];
        double values[4];
        size_t count = 0;
        for (; count < 4 && quick_long_cell(grid_cell(grid, count, false), '.', &expected[count]);
             count++) {
            assert_true(expected[count] == strtod(text + grid->starts[count], NULL));
        }
        count -= count % 4;
        assert_int_equal(grid_long_numbers(grid, 0, 0, '.', values), count);
        assert_memory_equal(values, expected, count * sizeof *values);
        total += count;
    }
    assert_true(total > 4000 || !HAS_AVX2());
}

/* Mostly regular rows, among which any odd one must send its neighbours down the plain path. */
static void grids_are_read_as_rows_are(void **state) {
    Context *context = *state;
    static const char *const usual[] = {"1,a,0.25\n", "-20,\"b\",0.12345678901234567\r\n",
                                        "3e2,a long label,\n", "\"4\", b ,NA\n"};
    static const char *const odd[] = {"5,\"a,b\",1\n",    "5,\"a\"\"b\",1\n",
                                      "5,a,1\r6,b,2\n",   ",,\n",
                                      "\"\",\"\",\"\"\n", "\n",
                                      "5,a,1,\n",         "5,a\n1,2,3,4\n",
                                      "5, \"a\",1\n",     "5,\"a,1\n6,b\",2\n",
                                      "5,a\"b,1\n",       "5,\",1\n",
                                      "5,a,1 \n",         "5,a,.\n",
                                      "5,a\r,1\n"};
    Random random = random_stream(1, "grids", 0);
    size_t read = 0;
    for (size_t trial = 0; trial < 4 * COUNT_OF(odd); trial++) {
        Buffer text = {.arena = context->arena};
        buffer_add(&text, "x,label,y\n");
        const size_t odd_row = 100 + random_below(&random, 1800);
        for (size_t row = 0; row < 2000; row++) {
            buffer_add(&text, row == odd_row ? odd[trial % COUNT_OF(odd)]
                                             : usual[random_below(&random, COUNT_OF(usual))]);
        }
        Table quick;
        Table plain;
        const Status status = read_buffer(context, &text, "NLN", &quick);
        processor_keep_portable(true);
        const Status plain_status = read_buffer(context, &text, "NLN", &plain);
        processor_keep_portable(false);
        assert_int_equal(status, plain_status);
        if (status == ASSAY_OK) {
            assert_string_equal(table_summary(context, &quick), table_summary(context, &plain));
            assert_int_equal(quick.line_run_count, plain.line_run_count);
            assert_memory_equal(quick.line_runs, plain.line_runs,
                                plain.line_run_count * sizeof *plain.line_runs);
            read++;
        }
    }
    assert_true(read >= 2 * COUNT_OF(odd));
}

/* The quoted lines look like rows, so a chunk that starts among them parses without a fault. */
static void rows_survive_the_seams_between_chunks(void **state) {
    Context *context = *state;
    enum { ROWS = 20000, LONG_ROW = 777 };
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    size_t *lines = test_memory(context, ROWS, sizeof *lines);
    Random random = random_stream(1, "seams", 0);
    Buffer text = {.arena = context->arena};
    buffer_add(&text, "n,label,text\n");
    for (size_t row = 0, line = 2; row < ROWS; row++) {
        const char *line_end = line_ends[row % 3];
        const size_t inner = row == LONG_ROW ? 250000 : random_below(&random, 30);
        lines[row] = line;
        buffer_format(&text, "%zu,c%zu,\"", row, row * row % 1009);
        for (size_t i = 0; i < inner; i++) {
            buffer_add(&text, "7,ghost,z\n");
        }
        buffer_format(&text, "7,ghost,z\"%s%s", line_end, row % 11 == 0 ? line_end : "");
        line += inner + 1 + (row % 11 == 0);
    }
    for (context->threads = 1; context->threads <= 3; context->threads += 2) {
        Table table;
        assert_ok(context, read_buffer(context, &text, "NLS", &table));
        assert_int_equal(table.row_count, ROWS);
        const Column *labels = &table.columns[1];
        assert_int_equal(labels->level_count, 505); /* the squares modulo a prime */
        for (size_t row = 0; row < ROWS; row++) {
            assert_true(table.columns[0].numbers[row] == (double)row);
            assert_int_equal(strtol(labels->levels[labels->codes[row]] + 1, NULL, 10),
                             row * row % 1009);
        }
        for (size_t row = 0; row < ROWS; row += 97) {
            assert_string_equal(
                table_place(context->arena, &table, row),
                arena_format(context->arena, "%s, line %zu", table.source, lines[row]));
        }
    }
}

static Status read_with_late_row(Context *context, const char *usual, const char *late,
                                 Table *table) {
    Buffer text = {.arena = context->arena};
    buffer_add(&text, "x;y\n");
    for (size_t row = 0; row < 1000; row++) {
        buffer_format(&text, "%s\n", row == 900 ? late : usual);
    }
    return read_buffer(context, &text, NULL, table);
}

static void late_cells_count_as_much_as_early_ones(void **state) {
    Context *context = *state;
    Table table = {0};
    assert_refused(context, read_with_late_row(context, "1;a", "one;a", &table), "line 902");
    assert_refused(context, read_with_late_row(context, "1;a", "1;a;b", &table), "line 902");
    assert_refused(context, read_with_late_row(context, "1;a", "1", &table), "line 902");
    assert_refused(context, read_with_late_row(context, "1;a", "5%;a", &table), "line 902");
    assert_refused(context, read_with_late_row(context, "1;a", "1.234;a", &table), "--decimal");
    assert_refused(context, read_with_late_row(context, "1;a", "x;y", &table),
                   "repeats the header");
    assert_ok(context, read_with_late_row(context, "1.234;a", "0,5;a", &table));
    assert_close(table.columns[0].numbers[0], 1234, 0);
    assert_ok(context, read_with_late_row(context, "NA;a", "word;a", &table));
    assert_int_equal(table.columns[0].type, COLUMN_NOMINAL);
}

static void ten_thousand_columns(void **state) {
    Context *context = *state;
    enum { COLUMNS = 10000 };
    Buffer text = {.arena = context->arena};
    for (size_t row = 0; row < 4; row++) {
        for (size_t i = 0; i < COLUMNS; i++) {
            buffer_format(&text, "%s%zu%c", row == 0 || i % 2 == 0 ? "f" : "", i + row,
                          i + 1 < COLUMNS ? ',' : '\n');
        }
    }
    Table table;
    assert_ok(context, read_buffer(context, &text, NULL, &table));
    assert_int_equal(table.column_count, COLUMNS);
    assert_close(table.columns[COLUMNS - 1].numbers[2], COLUMNS + 2, 0);
    assert_string_equal(table.columns[COLUMNS - 2].levels[0], "f9999");
}

/* Whatever is read must be the same with the fast paths, which trailing empty lines switch on. */
static void jumbled_text_is_read_alike_by_both_paths(void **state) {
    Context *context = *state;
    static const char *const pieces[] = {",",   ",", ",",  "\n", "\n", "\r\n", "1",  "1",
                                         "0.5", "-", "e",  "a",  "A",  " ",    "\"", "\"b\"",
                                         ";",   "|", "\t", "%",  "NA", "é"};
    Random random = random_stream(1, "jumble", 0);
    size_t read = 0;
    for (size_t i = 0; i < 3000; i++) {
        Buffer text = {.arena = context->arena};
        buffer_add(&text, i % 2 == 0 ? "x,y\n" : "x");
        for (uint32_t left = random_below(&random, 9); left > 0; left--) {
            buffer_add(&text, pieces[random_below(&random, COUNT_OF(pieces))]);
        }
        buffer_add(&text, "\n");
        Table plain;
        Table quick;
        const Status status = read_buffer(context, &text, NULL, &plain);
        assert_true(status == ASSAY_OK || strstr(context->error->message, "changed") == NULL);
        buffer_add_repeated(&text, '\n', QUICK_MARGIN + 1);
        assert_int_equal(read_buffer(context, &text, NULL, &quick), status);
        if (status == ASSAY_OK) {
            assert_string_equal(table_summary(context, &quick), table_summary(context, &plain));
            read++;
        }
    }
    assert_true(read > 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(quick_numbers_equal_strtod),
                                       TEST(short_numbers_equal_strtod),
                                       TEST(long_cells_equal_strtod),
                                       TEST(four_cells_are_read_as_one_is),
                                       TEST(four_long_cells_are_read_as_one_is),
                                       TEST(grids_are_read_as_rows_are),
                                       TEST(rows_survive_the_seams_between_chunks),
                                       TEST(late_cells_count_as_much_as_early_ones),
                                       TEST(ten_thousand_columns),
                                       TEST(jumbled_text_is_read_alike_by_both_paths)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
