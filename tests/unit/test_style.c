/* How numbers are shown to people. */
#include "support.h"

#include "base/random.h"
#include "report/style.h"
#include <math.h>
#include <string.h>

static void single_numbers(void **state) {
    (void)state;
    const struct {
        double value;
        Style style;
        const char *shown;
    } cases[] = {
        {0.859, STYLE_PERCENT, "85.9%"},
        {1, STYLE_PERCENT, "100.0%"},
        {0.9997, STYLE_PERCENT, "99.97%"},
        {1 - 1e-9, STYLE_PERCENT, ">99.9999%"},
        {0.0002, STYLE_PERCENT, "0.02%"},
        {0, STYLE_PERCENT, "0.0%"},
        {-0.021, STYLE_POINTS, "-2.1 points"},
        {-1e-17, STYLE_POINTS, "0.0 points"},
        {0.032, STYLE_PROBABILITY, "0.032"},
        {0.0009, STYLE_PROBABILITY, "<0.001"},
        {0.0496, STYLE_PROBABILITY, "0.0496"},
        {1, STYLE_PROBABILITY, "1.000"},
        {3.14159, STYLE_PLAIN, "3.142"},
        {49.5, STYLE_PLAIN, "49.5"},
        {40, STYLE_PLAIN, "40"},
        {123456.7, STYLE_PLAIN, "123457"},
        {0.00012345678, STYLE_PLAIN, "0.0001235"},
        {1.5e-9, STYLE_PLAIN, "1.5e-09"},
        {-2.5e200, STYLE_PLAIN, "-2.5e+200"},
        {-0.0, STYLE_PLAIN, "0"},
        {NAN, STYLE_PERCENT, "undefined"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(show(cases[i].value, cases[i].style).text, cases[i].shown);
    }
}

static IntervalText between(double low, double high, Style style) {
    return show_interval((Estimate){.value = low / 2 + high / 2, .low = low, .high = high}, style);
}

static void intervals(void **state) {
    (void)state;
    assert_string_equal(between(0.831, 0.884, STYLE_PERCENT).text, "83.1% to 88.4%");
    assert_string_equal(between(0.8591, 0.8593, STYLE_PERCENT).text, "85.91% to 85.93%");
    assert_string_equal(between(0.98, 0.9999, STYLE_PERCENT).text, "98.0% to >99.9%");
    assert_string_equal(between(-0.003, 0.045, STYLE_POINTS).text, "-0.3 to 4.5 points");
    assert_string_equal(between(1e9 + 1, 1e9 + 3, STYLE_PLAIN).text, "1000000001 to 1000000003");
    assert_string_equal(between(2, INFINITY, STYLE_PLAIN).text, "2 to infinity");
}

static void plain_numbers_read_back_closely_at_every_scale(void **state) {
    (void)state;
    Random random = random_stream(1, "style", 0);
    for (int trial = 0; trial < 3000; trial++) {
        const double spread = trial % 2 == 0 ? 20 : 500;
        const double value =
            random_normal(&random) * pow(10, spread * (random_uniform(&random) - 0.5));
        const NumberText shown = show(value, STYLE_PLAIN);
        double read = 0;
        assert_true(number_parse(shown.text, strlen(shown.text), &read));
        assert_close(read, value, 6e-4);
        assert_in_range(strlen(shown.text), 1, 11);
    }
}

static void a_column_of_mixed_scales_loses_no_number(void **state) {
    (void)state;
    const Estimate column[] = {bare_number(51234.5), bare_number(0.00321), bare_number(NAN)};
    const Precision precision = precision_of(column, COUNT_OF(column), STYLE_PLAIN);
    assert_string_equal(digits_of(column[0], precision).value.text, "51234");
    assert_string_equal(digits_of(column[1], precision).value.text, "0.00321");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(single_numbers),
        TEST(intervals),
        TEST(plain_numbers_read_back_closely_at_every_scale),
        TEST(a_column_of_mixed_scales_loses_no_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
