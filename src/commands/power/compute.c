/* From the options and a pilot to a planned test, and what it can detect. */
#include "commands/power/compute.h"

#include "base/cxx.h"
#include "base/moments.h"
#include "base/number.h"
#include "commands/power/compute/auc.h"
#include "commands/shared/inference.h"
#include "data/aggregate.h"
#include <math.h>
#include <string.h>

static const double ENDLESS_FOLDS = 1e6;
static const double CURVE_SPAN = 2.5; /* the curve runs to so many times the solution */

Status check_difference_unit(Context *context, Scale scale, double difference) {
    if (scale.is_fraction && difference >= 1) {
        return BAD_USAGE(context,
                         "the scores run from 0 to 1, so for %s points give ⟦--difference %s⟧",
                         number_exact(difference).text, number_rounded(difference / 100, 10).text);
    }
    return ASSAY_OK;
}

/* A model's name may hold commas, so each is tried. */
Status find_pair(Context *context, const Scores *scores, const char *pair, size_t *a, size_t *b) {
    for (const char *comma = strchr(pair, ','); comma != NULL; comma = strchr(comma + 1, ',')) {
        const char *first = arena_copy_bytes(context->arena, pair, (size_t)(comma - pair));
        TRY(allocated(first));
        *a = scores_find_model(scores, first);
        *b = scores_find_model(scores, comma + 1);
        if (*a != NO_MODEL && *b != NO_MODEL && *a != *b) {
            return ASSAY_OK;
        }
    }
    return BAD_USAGE(
        context, "⟦--pair %s⟧ does not name two models of %s; write it like ⟦--pair %s,%s⟧", pair,
        scores->name, scores->models[0], scores->models[scores->model_count - 1]);
}

typedef struct Standing {
    double mean_rank; /* on data sets; else 0 */
    double loss;
} Standing;

static bool stands_above(Standing one, Standing other) {
    return !isnan(one.loss) && (one.mean_rank != other.mean_rank ? one.mean_rank < other.mean_rank
                                                                 : one.loss < other.loss);
}

/* As in a comparison, a paired test's leaders are those on the tasks that every model has. */
static Status find_leaders(Context *context, PowerAnalysis *analysis) {
    Scores means;
    TRY(scores_match_tasks(context, analysis->scores, &means));
    const bool uses_all = analysis->test.unpaired || means.task_count < 2;
    TRY(scores_aggregate(context, uses_all ? analysis->scores : &means, &means));
    ModelRanks ranks = {0};
    if (!uses_all && means.task_kind == TASK_DATASET) {
        TRY(rank_models(context, &means, NULL, &ranks));
    }
    Standing first = {INFINITY, INFINITY};
    Standing second = first;
    for (size_t model = 0; model < means.model_count; model++) {
        const double mean = scores_mean(&means, model);
        const Standing own = {ranks.means != NULL ? ranks.means[model] : 0,
                              means.scale.lower_is_better ? mean : -mean};
        if (stands_above(own, first)) {
            second = first;
            analysis->b = analysis->a;
            first = own;
            analysis->a = model;
        } else if (stands_above(own, second)) {
            second = own;
            analysis->b = model;
        }
    }
    return ASSAY_OK;
}

static Status measure_pilot(Context *context, const PowerOptions *options,
                            PowerAnalysis *analysis) {
    const Scores *scores = analysis->scores;
    const Pilot *pilot = &analysis->pilot;
    TRY(options->pair != NULL
            ? find_pair(context, scores, options->pair, &analysis->a, &analysis->b)
            : find_leaders(context, analysis));
    analysis->b = isnan(analysis->width) ? analysis->b : analysis->a;
    const bool is_apart = analysis->test.unpaired || !isnan(analysis->width);
    if (analysis->a == analysis->b && !is_apart) {
        return BAD_INPUT(context,
                         "%s has one model, and a paired test needs two; add another's results, or "
                         "give ⟦--unpaired⟧",
                         scores->name);
    }
    TRY(pilot_measure(context, scores, analysis->a, analysis->b, is_apart, &analysis->pilot));
    const char *noun = scores_task_noun(scores);
    const char *a = scores->models[analysis->a];
    const char *b = scores->models[analysis->b];
    if (pilot->count == 0 && !is_apart) {
        return BAD_INPUT(context,
                         "%s and %s share no %s; give ⟦--unpaired⟧ if each is to have its own", a,
                         b, noun);
    }
    if (isnan(pilot->deviation)) {
        return BAD_INPUT(context, "%s: a pilot needs at least two %ss to show a spread",
                         scores->name, scores->design.clusters != NULL ? "cluster" : noun);
    }
    if (pilot->deviation == 0) {
        return BAD_INPUT(context,
                         "%s and %s differ by the same amount on every %s, so there is no spread "
                         "to plan from; use a larger pilot, another ⟦--pair⟧, or ⟦--sd⟧ alone",
                         a, b, noun);
    }
    if (pilot->count < scores->task_count && !is_apart) {
        add_note(context, NOTE_UNMATCHED,
                 "Left out for want of a score from %s or %s: %s of the pilot's %s %ss. If those "
                 "are unlike the rest, so is their spread.",
                 a, b, number_count(scores->task_count - pilot->count).text,
                 number_count(scores->task_count).text, noun);
    }
    return ASSAY_OK;
}

/* The test that `compare` gives an unpaired pilot. The plan is for sides of one size, which a test
 * of unequal ones does not describe, so those are left untested. */
static Status test_unpaired(Context *context, const PowerAnalysis *analysis, Inference *tested) {
    Scores means;
    *tested = inference_undefined(NULL, NULL);
    TRY(scores_aggregate(context, analysis->scores, &means));
    const size_t a = analysis->a;
    const size_t b = analysis->b;
    if (a == b || moments_of(scores_at(&means, a, 0), means.task_count).count !=
                      moments_of(scores_at(&means, b, 0), means.task_count).count) {
        return ASSAY_OK;
    }
    ComparisonData data = {.scores = &means,
                           .weights = means.design.weights,
                           .unpaired = true,
                           .resamplings = means.model_resampling};
    return test_by_default(context, &data, a, b, tested);
}

static Status plan_from_pilot(Context *context, const PowerOptions *options,
                              PowerAnalysis *analysis) {
    const Scores *scores = analysis->scores;
    const Pilot *pilot = &analysis->pilot;
    analysis->of_folds = scores->task_kind == TASK_FOLD;
    analysis->test.unpaired = options->unpaired || scores->model_resampling != NULL;
    if (analysis->of_folds && (!isnan(analysis->items) || !isnan(options->cluster_size))) {
        return BAD_USAGE(context, "the pilot's folds are not independent items, so ⟦--items⟧ and "
                                  "⟦--cluster-size⟧ do not apply; give ⟦--difference⟧");
    }
    if (scores->design.clusters != NULL && !isnan(options->cluster_size)) {
        return BAD_USAGE(context,
                         "the pilot has clusters of its own; drop ⟦--cluster-size⟧ and ⟦--icc⟧");
    }
    TRY(check_difference_unit(context, scores->scale, options->difference));
    TRY(check_rankable(context, scores->scale));
    TRY(measure_pilot(context, options, analysis));
    analysis->test.deviation = pilot->deviation;
    analysis->test.cluster_size = pilot->cluster_size;
    analysis->test.design_effect = pilot->design_effect;
    if (analysis->test.prevalence > 0 && scores->design.clusters == NULL &&
        scores->design.periods == NULL) {
        analysis->test.allows_for_skew = !options->textbook;
    } else if (!options->textbook && isnan(analysis->width)) {
        Inference tested;
        TRY(analysis->test.unpaired
                ? test_unpaired(context, analysis, &tested)
                : test_two_models(context, scores, analysis->a, analysis->b, &tested));
        plan_as_tested(&tested, (double)pilot->count,
                       analysis->of_folds || scores->design.periods != NULL, &analysis->test);
    }
    if (isnan(analysis->difference) && isnan(analysis->items) && pilot->difference != 0) {
        analysis->difference = fabs(pilot->difference);
        analysis->difference_is_pilots = true;
    }
    analysis->items = isnan(analysis->items) ? (double)pilot->count : analysis->items;
    return ASSAY_OK;
}

/* The planned test, with its standard error multiplied. */
static PlannedTest test_with(const PowerAnalysis *analysis, double error_multiple) {
    PlannedTest test = analysis->test;
    test.deviation *= error_multiple;
    return test;
}

static PowerSolution solve(const PowerAnalysis *analysis, double error_multiple) {
    const PlannedTest test = test_with(analysis, error_multiple);
    const bool counts = !isnan(analysis->difference) && !analysis->of_folds;
    return (PowerSolution){counts ? planned_items(&test, analysis->difference) : NAN,
                           planned_difference(&test, analysis->items)};
}

/* Power falls more where a pilot understates the spread than it rises where it overstates it. To
 * first order, the mean power is as planned if the standard error is taken to be this many times as
 * large: 1 + (1 + z_power (z_level + z_power)) / (4 df), for the pilot's degrees of freedom. */
static double allowance_for_pilot(const PowerAnalysis *analysis) {
    if (!isnan(analysis->width)) { /* a width is linear in the spread, so its mean is as planned */
        return 1;
    }
    const double of_power = normal_quantile(analysis->test.power);
    const double shift = of_power - normal_quantile(analysis->test.alpha / 2);
    return 1 + fmax(1 + of_power * shift, 0) / (4 * analysis->pilot.df);
}

/* Repeats shrink only their own share of the variance. */
static void weigh_changes(PowerAnalysis *analysis) {
    const double share = analysis->pilot.repeat_share;
    const double detectable = analysis->solution.detectable;
    double *after = analysis->detectable_after;
    if (analysis->of_folds) {
        PlannedTest endless = analysis->test;
        endless.design_effect *= ENDLESS_FOLDS / analysis->items;
        after[CHANGE_ENDLESS_REPEATS] = planned_difference(&endless, ENDLESS_FOLDS);
        analysis->row_multiple = pow(detectable / analysis->difference, 2);
    } else if (!isnan(share)) {
        after[CHANGE_NONE] = detectable;
        after[CHANGE_TWICE_THE_ITEMS] = planned_difference(&analysis->test, 2 * analysis->items);
        after[CHANGE_TWICE_THE_REPEATS] = detectable * sqrt(1 - share / 2);
        after[CHANGE_ENDLESS_REPEATS] = detectable * sqrt(1 - share);
    }
}

Status power_compute(Context *context, const Scores *scores, const PowerOptions *options,
                     PowerAnalysis *analysis) {
    *analysis = (PowerAnalysis){
        .test = {.deviation = options->deviation,
                 .unpaired = options->unpaired,
                 .cluster_size = 1,
                 .design_effect = 1,
                 .alpha = 1 - context->level,
                 .power = options->power,
                 .allows_for_skew = scores == NULL && !options->textbook},
        .difference = options->difference,
        .items = options->items < 0 ? NAN : (double)options->items,
        .width = options->width > 0 ? options->width : NAN,
        .auc = options->auc > 0 ? options->auc : NAN,
        .score_correlation = isnan(options->score_correlation) ? 0 : options->score_correlation,
        .scores = scores};
    PlannedTest *test = &analysis->test;
    test->prevalence = isnan(options->prevalence) ? 0 : options->prevalence;
    if (!isnan(analysis->width)) { /* half of all samples are beyond a true value at the margin */
        analysis->difference = options->width / 2;
        test->power = 0.5;
        test->is_interval = true;
    }
    TRY(scores != NULL ? plan_from_pilot(context, options, analysis) : ASSAY_OK);
    if (!isnan(options->cluster_size)) { /* Kish's design effect */
        test->cluster_size = options->cluster_size;
        test->design_effect = 1 + (options->cluster_size - 1) * options->correlation;
    }
    if (analysis->items < 2 * test->cluster_size) {
        return BAD_USAGE(context, "%s items make fewer than two clusters of %s; raise ⟦--items⟧",
                         number_count((size_t)analysis->items).text,
                         number_rounded(test->cluster_size, 4).text);
    }
    TRY(isnan(analysis->auc) ? ASSAY_OK : assume_binormal_scores(context, analysis));
    analysis->solution = solve(analysis, 1);
    if (!isnan(analysis->auc) && isnan(analysis->width)) {
        analysis->solution.detectable = binormal_detectable(analysis);
    }
    if (scores != NULL) {
        analysis->solution.items_needed =
            solve(analysis, allowance_for_pilot(analysis)).items_needed;
    }
    analysis->clusters_needed =
        test->cluster_size > 1 ? floor(analysis->solution.items_needed / test->cluster_size + 1e-9)
                               : NAN;
    analysis->achieved_power = planned_power(test, analysis->difference, analysis->items);
    if (scores != NULL) {
        analysis->low = solve(analysis, analysis->pilot.error_low);
        analysis->high = solve(analysis, analysis->pilot.error_high);
        weigh_changes(analysis);
    }
    return ASSAY_OK;
}

bool power_curve(const PowerAnalysis *analysis, PowerCurve *curve) {
    const bool of_folds = analysis->of_folds;
    const bool has_difference = !isnan(analysis->solution.items_needed);
    curve->difference = has_difference ? analysis->difference : analysis->solution.detectable;
    curve->items = has_difference ? analysis->solution.items_needed : analysis->items;
    if (!isfinite(curve->items) || !isfinite(curve->difference) || !isnan(analysis->width)) {
        return false;
    }
    curve->power_there = planned_power(&analysis->test, curve->difference, curve->items);
    const PlannedTest hopeful = test_with(analysis, analysis->pilot.error_low);
    const PlannedTest wary = test_with(analysis, analysis->pilot.error_high);
    const double start = of_folds ? 0 : 2 * analysis->test.cluster_size;
    const double end = of_folds ? CURVE_SPAN * curve->difference
                                : fmax(CURVE_SPAN * curve->items, analysis->items);
    for (size_t point = 0; point < CURVE_POINTS; point++) {
        const double place = start + (end - start) * (double)point / (CURVE_POINTS - 1);
        const double difference = of_folds ? place : curve->difference;
        const double items = of_folds ? analysis->items : ceil(place);
        curve->x[point] = of_folds ? difference : items;
        curve->power[point] = planned_power(&analysis->test, difference, items);
        curve->low[point] = planned_power(&wary, difference, items);
        curve->high[point] = planned_power(&hopeful, difference, items);
    }
    return true;
}
