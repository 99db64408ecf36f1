/* A comparison's figures. */
#include "commands/compare/compute.h"

#include "base/sort.h"
#include "report/points.h"
#include <math.h>

/* More rows than these would not fit a page. A leaderboard may run to a long one. */
enum { MAX_ROWS_DRAWN = 40, MAX_RANKED = 30, MAX_ON_LEADERBOARD = 150 };

static const double HALF_A_RANK = 0.5;

/* Named estimates, one under another. Those that are marked get a series of their own. */
typedef struct Forest {
    const char *names[MAX_ON_LEADERBOARD];
    Estimate estimates[MAX_ON_LEADERBOARD];
    bool is_marked[MAX_ON_LEADERBOARD];
    size_t count;
    size_t total; /* with those that did not fit */
    size_t most;
} Forest;

typedef struct Wording {
    const char *name;
    const char *title;
    const char *caption;
    const char *marked; /* for the legend; NULL for none */
    const char *unmarked;
} Wording;

static void forest_add(Forest *forest, const char *name, Estimate estimate, bool is_marked) {
    if (forest->total++ < forest->most) {
        forest->names[forest->count] = name;
        forest->estimates[forest->count] = estimate;
        forest->is_marked[forest->count++] = is_marked;
    }
}

static Status draw_estimates(Arena *arena, const Forest *forest, bool is_marked, const char *name,
                             Figure *figure) {
    Points points;
    TRY(points_open(arena, forest->count, &points));
    for (size_t row = 0; row < forest->count; row++) {
        if (forest->is_marked[row] == is_marked) {
            points_add(&points, (double)row, forest->estimates[row], NULL);
        }
    }
    if (points.count > 0) {
        points_draw(&points, figure,
                    (Series){.name = name,
                             .colour = !is_marked,
                             .emphasis = is_marked ? EMPHASIS_USUAL : EMPHASIS_REFERENCE,
                             .spans_x = true});
    }
    return ASSAY_OK;
}

static void draw_no_difference(Figure *figure, double rope) {
    figure_add(figure, &(Series){.name = rope > 0 ? "too small to matter (⟦--rope⟧)" : NULL,
                                 .mark = MARK_VERTICAL,
                                 .emphasis = EMPHASIS_REFERENCE,
                                 .count = 1,
                                 .x = &(double){0},
                                 .low = rope > 0 ? &(double){-rope} : NULL,
                                 .high = rope > 0 ? &rope : NULL,
                                 .spans_x = true});
}

/* `rope` is NULL unless the estimates are differences. */
static Status draw_forest(Arena *arena, const Forest *forest, Wording wording, Axis axis,
                          const double *rope, Report *report) {
    TRY(allocated(wording.title));
    TRY(allocated(wording.caption));
    TRY(allocated(axis.label));
    if (forest->total > forest->count) {
        TRY(allocated(wording.title =
                          arena_format(arena, "%s (the first %zu of %s)", wording.title,
                                       forest->count, number_count(forest->total).text)));
    }
    Figure *figure = report_figure(report, wording.name, wording.title, wording.caption, axis,
                                   (Axis){.names = forest->names, .name_count = forest->count});
    if (rope != NULL) {
        draw_no_difference(figure, *rope);
    }
    TRY(draw_estimates(arena, forest, true, wording.marked, figure));
    return draw_estimates(arena, forest, false, wording.unmarked, figure);
}

static Status draw_intervals(Arena *arena, const Comparison *comparison, Report *report) {
    const Scores *scores = &comparison->scores;
    const RankInterval *standings = comparison->standings;
    Forest forest = {.most = MAX_ON_LEADERBOARD};
    for (size_t place = 0; place < scores->model_count; place++) {
        const int32_t model = comparison->order[place];
        forest_add(&forest, scores->models[model], comparison->means[model],
                   standings == NULL || standings[model].may_be_best);
    }
    const Wording wording = {
        "intervals", arena_format(arena, "Each model's %s, best first", scores->scale.name),
        arena_format(arena,
                     "Lines are %s%% intervals. Two models can differ though their intervals "
                     "overlap, so judge by the differences.",
                     level_text(comparison).text),
        standings != NULL ? "may be the best" : NULL, "shown not to be"};
    return draw_forest(arena, &forest, wording,
                       (Axis){.label = scores->scale.name, .style = score_style(comparison)}, NULL,
                       report);
}

static Status draw_leaderboard(Arena *arena, const Comparison *comparison, Report *report) {
    double last = 1;
    Forest forest = {.most = MAX_ON_LEADERBOARD};
    for (size_t place = 0; place < comparison->scores.model_count; place++) {
        const int32_t model = comparison->order[place];
        const RankInterval *standing = &comparison->standings[model];
        forest_add(&forest, comparison->scores.models[model],
                   (Estimate){.value = (double)standing->rank,
                              .low = (double)standing->rank_low,
                              .high = (double)standing->rank_high},
                   standing->may_be_best);
        last = place < forest.most ? fmax(last, (double)standing->rank_high) : last;
    }
    const Wording wording = {
        "leaderboard", arena_format(arena, "Leaderboard by %s", comparison->scores.scale.name),
        arena_format(arena,
                     "A point is a model's rank here, and its line holds the true rank with %s%% "
                     "confidence. %s",
                     level_text(comparison).text,
                     comparison->rank_resamples > 0
                         ? "Ranks come from resampling all the models' means at once, not from the "
                           "tests of pairs, so the two can disagree."
                         : "Ranks follow from the tests of pairs."),
        "may be the best", "shown not to be"};
    return draw_forest(arena, &forest, wording,
                       (Axis){.label = "rank (1 is best)",
                              .minimum = HALF_A_RANK,
                              .maximum = last + HALF_A_RANK,
                              .is_whole = true},
                       NULL, report);
}

static Status draw_contrasts(Arena *arena, const Comparison *comparison, const Test *test,
                             const Forest *forest, Wording wording, Report *report) {
    const Scale *scale = &comparison->scores.scale;
    wording.caption = arena_format(
        arena, "Lines are %s%% intervals for the difference. The verdicts are by the %s%s.%s",
        level_text(comparison).text, test->title,
        is_adjusted(comparison) ? ", and unlike the intervals allow for the number of pairs" : "",
        wording.caption != NULL ? wording.caption : "");
    wording.marked = "shown to differ";
    /* The caption is not in the picture, where an interval clear of 0 would belie a bare verdict.
     */
    wording.unmarked =
        is_adjusted(comparison) ? "not shown to differ, after adjustment" : "not shown to differ";
    const Axis axis = {.label =
                           arena_format(arena, "difference in %s%s", scale->name,
                                        scale->lower_is_better ? ", where lower is better" : ""),
                       .style = difference_style(comparison)};
    return draw_forest(arena, forest, wording, axis, &comparison->options->rope, report);
}

static Status draw_differences(Arena *arena, const Comparison *comparison, Report *report) {
    const Scores *scores = &comparison->scores;
    const bool has_baseline = comparison->baseline != NO_MODEL;
    const size_t reference =
        has_baseline ? comparison->baseline : (size_t)comparison->order[scores->model_count == 2];
    Forest forest = {.most = MAX_ROWS_DRAWN};
    for (size_t place = 0; place < scores->model_count; place++) {
        const size_t model = (size_t)comparison->order[place];
        if (model != reference) {
            const Pair pair = comparison_pair(comparison, model, reference);
            forest_add(&forest, scores->models[model], pair.result.difference, pair.significant);
        }
    }
    const Wording wording = {
        .name = "differences",
        .caption = comparison->rank_resamples > 0
                       ? " The leaderboard asks only who may be best, by another method."
                       : NULL,
        .title =
            arena_format(arena, "%s minus %s%s", forest.total == 1 ? forest.names[0] : "Each model",
                         has_baseline        ? "the baseline, "
                         : forest.total == 1 ? ""
                                             : "the leader, ",
                         scores->models[reference])};
    return draw_contrasts(arena, comparison, comparison->test, &forest, wording, report);
}

static Status draw_parts(Arena *arena, const Comparison *comparison, Report *report) {
    const char *const *models = comparison->scores.models;
    const bool are_sets = comparison->fold_test != NULL;
    Forest forest = {.most = MAX_ON_LEADERBOARD};
    for (size_t index = 0; index < comparison->part_count; index++) {
        const Part *part = &comparison->parts[index];
        if (part->count > 0) {
            forest_add(&forest, part->name, part->pair.result.difference, part->pair.significant);
        }
    }
    const Wording wording = {
        .name = "parts",
        .title = arena_format(arena, "%s minus %s on each %s", models[comparison->leading[0]],
                              models[comparison->leading[1]], are_sets ? "data set" : "task")};
    return forest.count > 0 ? draw_contrasts(arena, comparison,
                                             are_sets ? comparison->fold_test : comparison->test,
                                             &forest, wording, report)
                            : ASSAY_OK;
}

/* Whether the model at `next` is shown to differ from any from `first` up to it. */
static bool breaks_run(const Comparison *comparison, const int32_t *order, size_t first,
                       size_t next) {
    for (size_t place = first; place < next; place++) {
        if (comparison_pair(comparison, (size_t)order[place], (size_t)order[next]).significant) {
            return true;
        }
    }
    return false;
}

/* The bars follow the test that was used, so only a test of mean ranks has a ruler. */
static Status draw_ranks(Arena *arena, const Comparison *comparison, Report *report) {
    const Scores *scores = &comparison->scores;
    const size_t count = scores->model_count;
    int32_t order[MAX_RANKED];
    const char *models[MAX_RANKED];
    double ranks[MAX_RANKED];
    size_t ends[MAX_RANKED];
    TRY(sort_order(arena, comparison->mean_ranks, count, order));
    for (size_t place = 0; place < count; place++) {
        models[place] = scores->models[order[place]];
        ranks[place] = comparison->mean_ranks[order[place]];
        ends[place] = place;
        while (ends[place] + 1 < count && !breaks_run(comparison, order, place, ends[place] + 1)) {
            ends[place]++;
        }
    }
    const char *title =
        arena_format(arena, "Mean rank by %s over %s %ss", scores->scale.name,
                     number_count(scores->task_count).text, scores_task_noun(scores));
    const char *caption = arena_format(
        arena, "Rank 1 is best. A bar joins models of which no two are shown to differ (%s%s).",
        comparison->test->title,
        is_adjusted(comparison) ? ", adjusted for the number of pairs" : "");
    TRY(allocated(title));
    TRY(allocated(caption));
    report_rank_diagram(report, "critical-difference", title, caption,
                        &(RankDiagram){count, models, ranks, ends,
                                       comparison->test->critical_difference != NULL
                                           ? comparison->critical_difference
                                           : NAN});
    return ASSAY_OK;
}

Status comparison_figures(Context *context, const Comparison *comparison, bool shows_scores,
                          Report *report) {
    if (!report_wants_figures(report)) {
        return ASSAY_OK;
    }
    const size_t count = comparison->scores.model_count;
    const bool has_all_pairs = comparison->baseline == NO_MODEL;
    const bool has_ranks = has_all_pairs && has_friedman(comparison) && count > 2;
    const bool has_diagram = has_ranks && count <= MAX_RANKED;
    if (has_ranks && !has_diagram) {
        report_paragraph(report,
                         "A critical-difference diagram is drawn for up to %d models, and here are "
                         "%s; see the leaderboard.",
                         MAX_RANKED, number_count(count).text);
    }
    const bool leads_with_board = has_all_pairs && !has_diagram && count > MAX_ROWS_SHOWN;
    const struct {
        bool applies;
        Status (*draw)(Arena *, const Comparison *, Report *);
    } figures[] = {{has_diagram, draw_ranks},
                   {leads_with_board, draw_leaderboard},
                   {true, draw_differences},
                   {shows_scores, draw_intervals},
                   {!leads_with_board && comparison->standings != NULL, draw_leaderboard},
                   {comparison->part_count > 0, draw_parts}};
    for (size_t index = 0; index < COUNT_OF(figures); index++) {
        TRY(figures[index].applies ? figures[index].draw(context->arena, comparison, report)
                                   : ASSAY_OK);
    }
    return ASSAY_OK;
}
