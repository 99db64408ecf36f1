/* The text format: its order, its tables, and its width. */
#include "support.h"

#include "base/random.h"
#include "report/display.h"
#include "report/format.h"
#include <math.h>
#include <string.h>

static const char *rendered(Context *context, Report *report, const char *format) {
    Buffer output = {.arena = context->arena};
    assert_ok(context, report_finish(report, context));
    assert_ok(context, report_render(context, report, format, &output));
    assay_report_free(report);
    return buffer_text(&output);
}

static void assert_fits_the_page(Context *context, const char *text) {
    while (*text != '\0') {
        const size_t length = strcspn(text, "\n");
        assert_in_range(display_width(arena_copy_bytes(context->arena, text, length)), 0, 100);
        text += length + 1;
    }
}

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++) {
        count++;
    }
    return count;
}

static void add_row(Value *rows, const char *model, size_t count, Estimate accuracy) {
    Value *row = put_object(rows, NULL);
    put_text(row, "model", model);
    put_count(row, "n", count);
    put_estimate(row, "accuracy", accuracy);
}

static void a_whole_page(void **state) {
    Context *context = *state;
    Report *report = report_new("demo");
    Value *rows = report_loose_list(report);
    add_row(rows, "tree", 12000, (Estimate){0.859, 0.831, 0.884, "t", NULL});
    add_row(rows, "\u65e5\u672c\u8a9e", 7, (Estimate){0.05, 0.01, 0.2, "t", NULL});
    add_row(rows, "cafe\u0301", 30, (Estimate){0.9997, 0.998, 1, "t", NULL});
    add_row(rows, "none", 0, estimate_undefined("t", "no rows"));
    add_row(rows, "hidden", 0, estimate_undefined("t", "unseen"));
    View *view = report_table(report, "results", rows, "Results");
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, "accuracy", "accuracy", STYLE_PERCENT);
    view_column(view, "rows", "n", STYLE_PLAIN);
    view_limit(view, 4);
    report_method(report, "A method.");
    add_reading(context, "A file.");
    add_note(context, NOTE_LUCK, "Lucky.");
    report_answer(report, "The answer.");
    assert_string_equal(rendered(context, report, "text"),
                        "The answer.\n\nResults\n"
                        "  model   accuracy                  rows\n"
                        "  tree     85.9% (83.1 to 88.4)   12,000\n"
                        "  \u65e5\u672c\u8a9e    5.0% (1.0 to 20.0)         7\n"
                        "  cafe\u0301    >99.9% (99.8 to 100.0)      30\n"
                        "  none       n/a                       0\n"
                        "  ... and 1 more row\n"
                        "  n/a: no rows\n"
                        "\nNote    Lucky.\nInput   A file.\nMethod  A method.\n"
                        "More    --format text:all=yes\n");
}

static void a_wide_table_is_split_and_repeats_its_first_column(void **state) {
    Context *context = *state;
    Report *report = report_new("demo");
    Value *rows = report_loose_list(report);
    add_row(rows, "tree", 1, (Estimate){0.859, 0.831, 0.884, "t", NULL});
    View *view = report_table(report, "results", rows, "Results");
    view_column(view, "model", "model", STYLE_PLAIN);
    for (int i = 0; i < 9; i++) {
        view_column(view, "accuracy", "accuracy", STYLE_PERCENT);
    }
    const char *text = rendered(context, report, "text");
    assert_fits_the_page(context, text);
    assert_int_equal(occurrences(text, "85.9% (83.1 to 88.4)"), 9);
    assert_int_equal(occurrences(text, "  tree "), 3);
}

static void control_characters_are_spelt_out(void **state) {
    Context *context = *state;
    const char *name = "a\033[2J\r\n\xc2\x9b\xff";
    Report *report = report_new("demo");
    Value *rows = report_loose_list(report);
    add_row(rows, name, 1, estimate_undefined("t", name));
    View *view = report_table(report, "results", rows, "%s", name);
    view_column(view, name, "model", STYLE_PLAIN);
    view_column(view, "accuracy", "accuracy", STYLE_PLAIN);
    report_answer(report, "%s", name);
    add_note(context, NOTE_LUCK, "%s", name);
    const char *text = rendered(context, report, "text");
    assert_null(strpbrk(text, "\033\r\x9b\xff"));
    assert_int_equal(occurrences(text, "a\\x1b[2J\\x0d\\n\\u009b\uFFFD"), 6);
}

static void colour_is_asked_for(void **state) {
    Report *report = report_new("demo");
    report_answer(report, "Yes.");
    assert_string_equal(rendered(*state, report, "text:colour=yes"), "\033[1mYes.\033[0m\n");
}

static void a_flood_of_one_note_does_not_bury_another(void **state) {
    Context *context = *state;
    for (int i = 0; i < 50; i++) {
        add_note(context, NOTE_RARE_CLASS, "Class %d is rare.", i);
    }
    add_note(context, NOTE_TARGET_LEAK, "A leak.");
    const char *text = rendered(context, report_new("demo"), "text");
    assert_non_null(strstr(text, "Class 2 is rare. (And 47 more like these.)"));
    assert_non_null(strstr(text, "A leak."));
}

static void notes_of_a_kind_are_joined(void **state) {
    Context *context = *state;
    add_note(context, NOTE_LUCK, "A is lucky. Try again.");
    add_with_gist(context, NOTE_RARE_CLASS, (Gist){"Rare", "x"}, "In x, a class is rare.");
    add_note(context, NOTE_LUCK, "B is lucky. Try again.");
    add_with_gist(context, NOTE_RARE_CLASS, (Gist){"Rare", "y"}, "In y, a class is rare.");
    add_with_gist(context, NOTE_CLIPPED, (Gist){.text = ""}, "A trifle.");
    add_with_gist(context, NO_NOTE, (Gist){"alike", "z"}, "z: read in its own way");
    assert_string_equal(rendered(context, report_new("demo"), "text"),
                        "Note    A is lucky. B is lucky. Try again.\nNote    Rare: x and y.\n"
                        "Input   z: read in its own way.\nMore    --format text:all=yes\n");
}

/* Long, and like its fellows but for a few characters. */
static const char *random_name(Context *context, Random *random) {
    static const char *const pieces[] = {"a", "b", " ", "\u65e5", "e\u0301"};
    Buffer name = {.arena = context->arena};
    for (uint32_t i = 0, length = 20 + 40 * random_below(random, 4); i < length; i++) {
        buffer_add(&name, random_below(random, 30) == 0 ? pieces[random_below(random, 5)] : "x");
    }
    return buffer_text(&name);
}

static void shortened_names_stay_distinct(void **state) {
    Context *context = *state;
    enum { COUNT = 300, WIDTH = 22 };
    Random random = random_stream(1, "names", 0);
    const char *names[COUNT];
    const char *shorts[COUNT];
    const char **places[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        names[i] = shorts[i] = random_name(context, &random);
        places[i] = &shorts[i];
    }
    assert_ok(context, shorten_names(context->arena, places, COUNT, WIDTH));
    for (size_t i = 0; i < COUNT; i++) {
        assert_in_range(display_width(shorts[i]), 1, WIDTH);
        for (size_t j = 0; j < i; j++) {
            assert_int_equal(text_equal(names[i], names[j]), text_equal(shorts[i], shorts[j]));
        }
    }
}

static void shortened_names_show_where_they_differ(void **state) {
    Context *context = *state;
    const char *small = "organisation/language-model-7b-instruct-quantised-2024";
    const char *large = "organisation/language-model-70b-instruct-quantised-2024";
    assert_ok(context, shorten_names(context->arena, (const char **[]){&small, &large}, 2, 24));
    assert_non_null(strstr(small, "-7b"));
    assert_non_null(strstr(large, "-70b"));
}

static void any_table_fits_the_page(void **state) {
    Context *context = *state;
    static const char *const paths[] = {"model", "n", "accuracy"};
    Random random = random_stream(1, "tables", 0);
    for (int trial = 0; trial < 200; trial++) {
        Report *report = report_new("demo");
        Value *rows = report_loose_list(report);
        for (int i = 0; i < 4; i++) {
            const double size = pow(10, 20 * random_normal(&random));
            add_row(rows, random_name(context, &random), random_below(&random, 100000),
                    (Estimate){size, -size, 2 * size, "t", NULL});
        }
        View *view = report_table(report, "results", rows, "%s", random_name(context, &random));
        for (uint32_t i = 0, count = 1 + random_below(&random, 6); i < count; i++) {
            view_column(view, random_name(context, &random), paths[random_below(&random, 3)],
                        (Style)random_below(&random, 3));
        }
        assert_fits_the_page(context, rendered(context, report, "text"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_whole_page),
        TEST(a_wide_table_is_split_and_repeats_its_first_column),
        TEST(control_characters_are_spelt_out),
        TEST(colour_is_asked_for),
        TEST(a_flood_of_one_note_does_not_bury_another),
        TEST(notes_of_a_kind_are_joined),
        TEST(shortened_names_stay_distinct),
        TEST(shortened_names_show_where_they_differ),
        TEST(any_table_fits_the_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
