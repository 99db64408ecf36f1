/* Dates, held to the C library's calendar. */
#include "base/date.h"
#include "base/random.h"
#include "support.h"
#include <math.h>
#include <string.h>
#include <time.h>

/* NaN if it is refused. Without a pattern, as ISO 8601. */
static double parsed(const char *pattern, const char *text) {
    double seconds = 0;
    const bool is_date = pattern == NULL
                             ? date_parse_iso(text, strlen(text), &seconds)
                             : date_parse_pattern(pattern, text, strlen(text), &seconds);
    return is_date ? seconds : NAN;
}

static void random_moments_read_back(void **state) {
    (void)state;
    static const char *const forms[][2] = {
        {NULL, "%Y-%m-%dT%H:%M:%SZ"},
        {NULL, "%Y/%m/%d %H:%M:%S"},
        {"yyyyMMddHHmmss", "%Y%m%d%H%M%S"},
        {"EEE, d MMM yyyy hh:mm:ss a", "%a, %d %b %Y %I:%M:%S %p"},
        {"EEEE MMMM d yyyy 'at' H''m.s", "%A %B %d %Y at %H'%M.%S"}};
    Random random = random_stream(1, "dates", 0);
    for (size_t trial = 0; trial < 5000; trial++) {
        const time_t moment = (time_t)((random_uniform(&random) - 0.5) * 5e10);
        const char *const *form = forms[trial % COUNT_OF(forms)];
        struct tm parts;
        char text[80];
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        assert_true(strftime(text, sizeof text, form[1], gmtime_r(&moment, &parts)) > 0);
#pragma GCC diagnostic pop
        assert_close(parsed(form[0], text), (double)moment, 0);
    }
}

static void zones_fractions_and_short_years(void **state) {
    (void)state;
    assert_close(parsed(NULL, "1970-01-02"), 86400, 0);
    assert_close(parsed(NULL, "1970-01-01T05:30+05:30"), 0, 0);
    assert_close(parsed(NULL, "1970-01-01 00:00:01.25 -0100"), 3601.25, 0);
    assert_close(parsed(NULL, "1970-01-01 00:01:00 UTC"), 60, 0);
    assert_close(parsed("yy-MM-dd HH:mm:ss z", "70-01-01 04:30:08 +0430"), 8, 0);
    assert_close(parsed("yy", "68"), parsed(NULL, "2068-01-01"), 0);
    assert_close(parsed("yy", "69"), parsed(NULL, "1969-01-01"), 0);
    assert_close(parsed("k:ss.SSS", "24:01.500"), 1.5, 0);
}

static void what_is_no_date_is_refused(void **state) {
    (void)state;
    static const char *const texts[] = {"",
                                        "2024",
                                        "2023-02-29",
                                        "1900-02-29",
                                        "2024-13-01",
                                        "2024-00-10",
                                        "01/02/2024",
                                        "2024-01-02x",
                                        "2024-01-02T",
                                        "2024-01/02",
                                        "2024-01-02 24:00",
                                        "2024-01-02 10:60",
                                        "2024-01-02 10:00 PST"};
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        assert_true(isnan(parsed(NULL, texts[index])));
    }
    assert_true(isnan(parsed("yyyy-MM", "2024-01-02")));
    assert_int_equal(date_pattern_unknown_letter("yyyy-MM-dd'T'HH"), '\0');
    assert_int_equal(date_pattern_unknown_letter("yyyy-ww"), 'w');
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(random_moments_read_back),
                                       TEST(zones_fractions_and_short_years),
                                       TEST(what_is_no_date_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
