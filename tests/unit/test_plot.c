/* The plotting layer's arithmetic: ticks, thinning and layout. */
#include "support.h"

#include "base/random.h"
#include "report/format.h"
#include "report/plot/chart.h"
#include "report/plot/thin.h"
#include <string.h>

static Scale ticked(const Axis *axis, double least, double most) {
    Scale scale = scale_fit(axis, (Extent){.least = least, .most = most});
    scale_choose_ticks(&scale, 400, true);
    scale.end = 400;
    return scale;
}

static void assert_ticks(Context *context, Axis axis, double least, double most,
                         const char *expected) {
    const Scale scale = ticked(&axis, least, most);
    Buffer labels = {.arena = context->arena};
    for (size_t i = 0; i < scale.tick_count; i++) {
        buffer_format(&labels, "%s%s", i > 0 ? " " : "", scale.ticks[i].label.text);
    }
    assert_string_equal(buffer_text(&labels), expected);
}

static void ticks_are_round(void **state) {
    const Axis percent = {.style = STYLE_PERCENT};
    const Axis logarithmic = {.is_logarithmic = true};
    assert_ticks(*state, percent, 0, 1, "0% 20% 40% 60% 80% 100%");
    assert_ticks(*state, percent, 0.985, 1, "98.5% 99.0% 99.5% 100.0%");
    assert_ticks(*state, percent, 1, 1, "99.0% 99.2% 99.4% 99.6% 99.8% 100.0%");
    assert_ticks(*state, (Axis){.style = STYLE_POINTS}, -0.02, 0.03, "\u22122 \u22121 0 1 2 3");
    assert_ticks(*state, (Axis){.is_whole = true}, 1, 3, "1 2 3");
    assert_ticks(*state, (Axis){.is_whole = true}, 1, 134, "1 20 40 60 80 100 120");
    assert_ticks(*state, (Axis){0}, 0, 20000, "0 5,000 10,000 15,000 20,000");
    assert_ticks(*state, (Axis){0}, 0, 2e-200, "0 5e-201 1e-200 1.5e-200 2e-200");
    assert_ticks(*state, logarithmic, 1, 100, "1 2 5 10 20 50 100");
    assert_ticks(*state, logarithmic, 0.001, 1000, "0.001 0.01 0.1 1 10 100 1,000");
}

static void any_range_has_distinct_ticks_on_its_axis(void **state) {
    (void)state;
    Random random = random_stream(1, "ticks", 0);
    for (int trial = 0; trial < 5000; trial++) {
        const Axis axis = {.is_logarithmic = trial % 3 == 0,
                           .style = trial % 2 == 0 ? STYLE_PLAIN : STYLE_PERCENT};
        const double size = pow(10, (random_uniform(&random) - 0.5) * (trial % 5 == 0 ? 560 : 24));
        const double least = axis.is_logarithmic || trial % 7 < 4 ? size : -size;
        const Scale scale =
            ticked(&axis, least, least + size * pow(10, random_uniform(&random) * 24 - 18));
        assert_true(scale.tick_count >= 1);
        for (size_t i = 0; i < scale.tick_count; i++) {
            assert_true(scale_holds(&scale, scale_pixel(&scale, scale.ticks[i].value)));
            assert_true(i == 0 ||
                        !text_equal(scale.ticks[i].label.text, scale.ticks[i - 1].label.text));
        }
    }
}

enum { MANY = 200000 };

static Series random_series(Context *context, Mark mark, double **y) {
    Random random = random_stream(1, "series", 0);
    double *x = test_memory(context, MANY, sizeof *x);
    *y = test_memory(context, MANY, sizeof **y);
    for (size_t i = 1; i < MANY; i++) {
        const bool is_walk = mark == MARK_LINE;
        const double step = random_uniform(&random);
        x[i] = is_walk ? x[i - 1] + step / MANY : step;
        (*y)[i] = is_walk ? (*y)[i - 1] + random_uniform(&random) / MANY : random_uniform(&random);
    }
    return (Series){.mark = mark, .count = MANY, .x = x, .y = *y};
}

static double distance_to_segment(const Series *line, size_t point, size_t from, size_t to) {
    const Point along = {line->x[to] - line->x[from], line->y[to] - line->y[from]};
    const Point off = {line->x[point] - line->x[from], line->y[point] - line->y[from]};
    const double share =
        (off.x * along.x + off.y * along.y) / (along.x * along.x + along.y * along.y);
    const double nearest = fmax(0, fmin(share, 1));
    return hypot(off.x - nearest * along.x, off.y - nearest * along.y);
}

static void a_thinned_line_moves_by_under_half_a_pixel(void **state) {
    Context *context = *state;
    double *y = NULL;
    const Series line = random_series(context, MARK_LINE, &y);
    y[MANY / 3] = 0.45;
    Selection kept;
    assert_ok(context, thin_series(context->arena, &line, &(Axis){0}, &(Axis){0}, &kept));
    assert_true(kept.count < 3500);
    assert_int_equal(kept.indices[0], 0);
    assert_int_equal(kept.indices[kept.count - 1], MANY - 1);
    const double pixel = line.x[MANY - 1] / 520;
    for (size_t i = 1; i < kept.count; i++) {
        for (size_t point = kept.indices[i - 1]; point < kept.indices[i]; point++) {
            assert_true(distance_to_segment(&line, point, kept.indices[i - 1], kept.indices[i]) <
                        pixel / 2);
        }
    }
}

static void a_thinned_cloud_keeps_its_outliers(void **state) {
    Context *context = *state;
    double *y = NULL;
    const Series cloud = random_series(context, MARK_POINTS, &y);
    y[777] = 9;
    y[778] = -4;
    y[779] = NAN;
    Selection kept;
    assert_ok(context, thin_series(context->arena, &cloud, &(Axis){0}, &(Axis){0}, &kept));
    size_t outliers = 0;
    for (size_t i = 0; i < kept.count; i++) {
        assert_int_not_equal(kept.indices[i], 779);
        outliers += fabs(y[kept.indices[i]]) > 1;
    }
    assert_int_equal(outliers, 2);
    assert_in_range(kept.count, 2000, 3000);
}

static Report *report_with_figures(void) {
    Report *report = report_new("test");
    assert_non_null(report);
    report_ask_for_figures(report);
    return report;
}

static const char *drawn(Context *context, Report *report, const char *format) {
    Buffer svg = {.arena = context->arena};
    assert_ok(context, report_render(context, report, format, &svg));
    assay_report_free(report);
    return buffer_text(&svg);
}

static void only_series_that_share_a_category_are_dodged(void **state) {
    Context *context = *state;
    Report *report = report_with_figures();
    Figure *figure = report_figure(report, "f", "", "", (Axis){0},
                                   (Axis){.names = (const char *[]){"a", "b"}, .name_count = 2});
    const double rows[] = {0, 1, 1};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        figure_add(figure, &(Series){.count = 1, .y = &rows[i], .colour = i});
        Chart chart = {.sheet = {.arena = context->arena, .figure = figure}, .figure = figure};
        assert_ok(context, chart_lay_out(&chart));
        const double shift =
            mark_place(&chart, &figure->series[i], 0).y - scale_pixel(&chart.y, rows[i]);
        assert_true(i < 2 ? shift == 0 : shift > 2);
    }
    assay_report_free(report);
}

static void awkward_values_never_reach_the_picture(void **state) {
    static const double values[] = {NAN, INFINITY, -INFINITY, 0, -1.7e308, 1.7e308, 5e-324, 1};
    static const char *const labels[] = {"a", NULL, "", "b", "c", "d", "e", "f"};
    for (int trial = 0; trial < (MARK_HORIZONTAL + 1) * 3 * 9; trial++) {
        Report *report = report_with_figures();
        const Axis axis = {.is_logarithmic = trial % 3 == 1,
                           .names = labels,
                           .name_count = trial % 3 == 2 ? 3 : 0};
        figure_add(report_figure(report, "f", "", "", axis, axis),
                   &(Series){.mark = (Mark)(trial / 27),
                             .count = (size_t)(trial / 3 % 9),
                             .x = values,
                             .y = values,
                             .low = values,
                             .high = values,
                             .shades = values,
                             .labels = labels,
                             .prints_labels = true});
        const char *svg = drawn(*state, report, "svg");
        assert_null(strstr(svg, "nan"));
        assert_null(strstr(svg, "inf"));
    }
}

static void names_are_fit_for_files_and_distinct(void **state) {
    Report *report = report_with_figures();
    const char *const wanted[] = {"../k=[1,5]", "k 1 5", "\u65e5\u672c"};
    const char *const given[] = {"k-1-5", "k-1-5-2", "figure"};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        assert_string_equal(report_figure(report, wanted[i], "", "", (Axis){0}, (Axis){0})->name,
                            given[i]);
    }
    assert_non_null(strstr(drawn(*state, report, "svg:figure=k-1-5-2"), "data-figure=\"k-1-5-2\""));
}

static void a_bar_within_another_is_left_out(void **state) {
    Report *report = report_with_figures();
    report_rank_diagram(report, "ranks", "", "",
                        &(RankDiagram){.model_count = 5,
                                       .models = (const char *[]){"a", "b", "c", "d", "e"},
                                       .mean_ranks = (double[]){1.5, 2, 2.5, 4, 5},
                                       .bar_ends = (size_t[]){2, 2, 3, 3, 4},
                                       .critical_difference = 1.6});
    const char *svg = drawn(*state, report, "svg");
    assert_non_null(svg = strstr(svg, "from a to c"));
    assert_non_null(svg = strstr(svg, "class=\"bar\""));
    assert_non_null(svg = strstr(svg, "from c to d"));
    assert_null(strstr(svg, "class=\"bar\""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ticks_are_round),
        TEST(any_range_has_distinct_ticks_on_its_axis),
        TEST(a_thinned_line_moves_by_under_half_a_pixel),
        TEST(a_thinned_cloud_keeps_its_outliers),
        TEST(only_series_that_share_a_category_are_dodged),
        TEST(awkward_values_never_reach_the_picture),
        TEST(names_are_fit_for_files_and_distinct),
        TEST(a_bar_within_another_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
