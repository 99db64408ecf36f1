/* A comparison's keys, its tables and its statement of method. */
#include "analysis/compare/comparison.h"

#include <math.h>

enum {
    MOST_ROWS_SHOWN = 10,
    MOST_PAIRS_TABULATED = 5000 /* past this, the table has only the leader's */
};

static void put_model(const Comparison *comparison, size_t model, Value *list) {
    Value *row = put_object(list, NULL);
    put_text(row, "model", comparison->scores.models[model]);
    put_estimate(row, "mean", comparison->means[model]);
    put_number_or_reason(row, "mean_rank",
                         comparison->test != NULL ? comparison->ranks.means[model] : NAN,
                         comparison->pairs[0].result.reason);
}

/* The members that the keys and the table share. */
static Value *put_difference(const Comparison *comparison, const Pair *pair, Value *list) {
    Value *row = put_object(list, NULL);
    put_text(row, "a", comparison->scores.models[pair->a]);
    put_text(row, "b", comparison->scores.models[pair->b]);
    put_estimate(row, "difference", pair->result.difference);
    return row;
}

static void put_pair(const Comparison *comparison, const Pair *pair, Value *list) {
    const TestResult *result = &pair->result;
    Value *row = put_difference(comparison, pair, list);
    put_text(row, "test", result->test != NULL ? result->test->entry.name : "none");
    put_number_or_reason(row, "statistic", result->statistic, result->reason);
    put_number_or_reason(row, "p", result->p, result->reason);
    put_number_or_reason(row, "p_adjusted", pair->p_adjusted, result->reason);
    put_boolean(row, "significant", pair->significant);
    if (!pair->significant) {
        put_number_or_reason(row, "detectable_difference", pair->detectable,
                             isinf(pair->detectable)
                                 ? "there are too few scores to detect any difference reliably"
                                 : "the difference never varies, so its error is unknown");
    }
}

static void put_omnibus(const Comparison *comparison, Value *into) {
    if (comparison->has_omnibus) {
        const Friedman *friedman = &comparison->omnibus;
        const char *unanimous = "every data set ranks the models alike, so F is infinite";
        Value *omnibus = put_object(into, "omnibus");
        put_text(omnibus, "test", "friedman");
        put_number(omnibus, "statistic", friedman->statistic);
        put_number(omnibus, "p", friedman->p);
        put_number(omnibus, "statistic_uncorrected", friedman->uncorrected);
        Value *variant = put_object(omnibus, "iman_davenport");
        put_number_or_reason(variant, "statistic", friedman->iman_davenport, unanimous);
        put_number_or_reason(variant, "p", friedman->iman_davenport_p, unanimous);
    } else {
        put_text(into, "omnibus", NULL);
    }
    put_number_or_reason(into, "critical_difference", comparison->critical_difference,
                         "omnibus and critical_difference need three models or more on "
                         "independent data sets");
}

static void put_keys(const Comparison *comparison, Value *into) {
    static const char *const designs[] = {
        [DESIGN_ITEMS] = "items", [DESIGN_FOLDS] = "folds", [DESIGN_DATASETS] = "datasets"};
    put_text(into, "design", designs[design_of(comparison->scores.task_kind)]);
    put_text(into, "metric", comparison->scores.scale.name);
    Value *models = put_list(into, "models");
    for (size_t model = 0; model < comparison->scores.model_count; model++) {
        put_model(comparison, model, models);
    }
    Value *pairs = put_list(into, "pairs");
    for (size_t index = 0; index < comparison->pair_count; index++) {
        put_pair(comparison, &comparison->pairs[index], pairs);
    }
    put_omnibus(comparison, into);
}

static const char *verdict_of(const Comparison *comparison, const Pair *pair) {
    if (!pair->significant) {
        return isnan(pair->p_adjusted) ? "not tested" : "could be chance";
    }
    if (pair_favours_a(comparison, pair)) {
        return pair->fragile ? "better (fragile)" : "better";
    }
    return "worse by rank";
}

/* The leader's pairs come first, and in each the model with the better mean. */
static void tabulate_pairs(const Comparison *comparison, Report *report) {
    const size_t count = comparison->scores.model_count;
    const size_t leaders = comparison->pair_count > MOST_PAIRS_TABULATED ? 1 : count;
    Value *rows = report_loose_list(report);
    for (size_t first = 0; first < leaders; first++) {
        for (size_t second = first + 1; second < count; second++) {
            const Pair pair = comparison_pair(comparison, (size_t)comparison->standing[first],
                                              (size_t)comparison->standing[second]);
            Value *row = put_difference(comparison, &pair, rows);
            put_number_or_reason(row, "p_adjusted", pair.p_adjusted, pair.result.reason);
            put_text(row, "verdict", verdict_of(comparison, &pair));
        }
    }
    const bool adjusted = is_adjusted(comparison);
    View *view =
        report_table(report, "pairs", rows, "Differences in %s%s%s, with %s%s%% intervals",
                     comparison->scores.scale.name, leaders == 1 ? " for " : "",
                     leaders == 1 ? comparison->scores.models[comparison->standing[0]] : "",
                     adjusted ? "unadjusted " : "", level_text(comparison).text);
    if (leaders > 1) {
        view_column(view, "model", "a", STYLE_PLAIN);
    }
    view_column(view, "against", "b", STYLE_PLAIN);
    view_column(view, "difference", "difference", difference_style(comparison));
    view_column(view, adjusted ? "adjusted p" : "p", "p_adjusted", STYLE_PROBABILITY);
    view_column(view, "verdict", "verdict", STYLE_PLAIN);
    view_limit(view, MOST_ROWS_SHOWN);
}

static void tabulate_models(const Comparison *comparison, Report *report) {
    const Scores *scores = &comparison->scores;
    Value *rows = report_loose_list(report);
    for (size_t place = 0; place < scores->model_count; place++) {
        put_model(comparison, (size_t)comparison->standing[place], rows);
    }
    View *view = report_table(report, "models", rows, "Models over %s %s%s, best first",
                              number_count(scores->task_count).text, scores_task_noun(scores),
                              plural(scores->task_count));
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, scores->scale.name, "mean", score_style(comparison));
    if (scores->task_kind == TASK_DATASET) {
        view_column(view, "mean rank", "mean_rank", STYLE_PLAIN);
    }
    view_limit(view, MOST_ROWS_SHOWN);
}

static void state_method(const Comparison *comparison, Report *report) {
    static const char *const adjustments[] = {
        [ADJUST_HOLM] = ", with Holm's adjustment for the number of pairs",
        [ADJUST_BENJAMINI_HOCHBERG] = ", with Benjamini and Hochberg's false discovery rate",
        [ADJUST_NONE] = ", with no adjustment for the number of pairs"};
    const Test *test = comparison->test;
    const bool cited = test->source != NULL;
    report_method(report, "Models were compared by %sthe two-sided %s%s%s%s%s%s%s.",
                  comparison->has_omnibus ? "Friedman's test, then in pairs by " : "",
                  comparison->weights != NULL ? "weighted " : "",
                  comparison->scores.clusters != NULL ? "cluster-robust " : "", test->title,
                  cited ? " (" : "", cited ? test->source : "", cited ? ")" : "",
                  comparison->pair_count > 1 ? adjustments[comparison->adjust] : "");
}

void comparison_report(const Comparison *comparison, Report *report, Value *into) {
    put_keys(comparison, into);
    /* Of two models, the answer already says all that the tables do. */
    const bool stands_alone = into == report_root(report);
    if (stands_alone || (comparison->pair_count > 1 && comparison->test != NULL)) {
        tabulate_pairs(comparison, report);
    }
    if (stands_alone || comparison->has_omnibus) {
        tabulate_models(comparison, report);
    }
    if (comparison->test != NULL) {
        state_method(comparison, report);
    }
}
