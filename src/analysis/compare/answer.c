/* A comparison in plain sentences: who is ahead, by how much, and whether chance could do that. */
#include "analysis/compare/comparison.h"

#include <math.h>

enum { MOST_NAMES_SHOWN = 3 };

static void add_p_value(Buffer *text, double p) {
    const NumberText shown = show(p, STYLE_PROBABILITY);
    if (shown.text[0] == '<' || shown.text[0] == '>') {
        buffer_format(text, "p %c %s", shown.text[0], shown.text + 1);
    } else {
        buffer_format(text, "p = %s", shown.text);
    }
}

/* " (corrected t test on 10 folds, p = 0.032)" */
static void add_test(Buffer *text, const Comparison *comparison, const Pair *pair) {
    const Scores *scores = &comparison->scores;
    buffer_format(text, " (%s on %s %ss", comparison->test->title,
                  number_count(scores->task_count).text, scores_task_noun(scores));
    if (scores->clusters != NULL) {
        buffer_format(text, " in %s clusters", number_count(scores->cluster_count).text);
    }
    buffer_add(text, is_adjusted(comparison) ? ", adjusted " : ", ");
    add_p_value(text, pair->p_adjusted);
    buffer_add(text, ")");
}

/* Whether a's mean is the better by more than rounding. */
static bool has_lead(const Comparison *comparison, const Pair *pair) {
    return fabs(pair->result.difference.value) >
           rounding_slack(comparison->means[pair->a].value, comparison->means[pair->b].value);
}

static void add_lead(Buffer *text, const Comparison *comparison, const Pair *pair) {
    const Scores *scores = &comparison->scores;
    const NumberText mean = show(comparison->means[pair->a].value, score_style(comparison));
    if (!has_lead(comparison, pair)) {
        buffer_format(text, "Neither %s nor %s is ahead here (%s %s for both).",
                      scores->models[pair->a], scores->models[pair->b], scores->scale.name,
                      mean.text);
        return;
    }
    buffer_format(text, "%s is ahead of %s%s by %s (%s %s against %s%s).", scores->models[pair->a],
                  comparison->pair_count > 1 ? "the runner-up " : "", scores->models[pair->b],
                  show(fabs(pair->result.difference.value), difference_style(comparison)).text,
                  scores->scale.name, mean.text,
                  show(comparison->means[pair->b].value, score_style(comparison)).text,
                  scores->scale.lower_is_better ? "; lower is better" : "");
}

static void add_real_difference(Buffer *text, const Comparison *comparison, const Pair *pair) {
    const bool favours_a = pair_favours_a(comparison, pair);
    if (!favours_a || !has_lead(comparison, pair)) {
        buffer_format(text, " Yet taken one %s at a time, %s does better, by more than chance",
                      scores_task_noun(&comparison->scores),
                      comparison->scores.models[favours_a ? pair->a : pair->b]);
        add_test(text, comparison, pair);
        buffer_add(text, ".");
        return;
    }
    buffer_add(text, " That is more than chance would explain");
    add_test(text, comparison, pair);
    buffer_add(text, pair->fragile ? ", though a stricter test disagrees." : ".");
    Estimate lead = pair->result.difference;
    if (lead.value < 0) {
        lead = (Estimate){.value = -lead.value, .low = -lead.high, .high = -lead.low};
    }
    if (!isnan(lead.low)) {
        buffer_format(text, " The %s%% interval for the lead is %s.", level_text(comparison).text,
                      show_interval(lead, difference_style(comparison)).text);
    }
}

static void add_doubt(Buffer *text, const Comparison *comparison, const Pair *pair) {
    const char *noun = scores_task_noun(&comparison->scores);
    buffer_add(text, has_lead(comparison, pair) ? " That could be chance"
                                                : " One could still be the better");
    add_test(text, comparison, pair);
    if (isinf(pair->detectable)) {
        buffer_format(text, ": with so few %ss, the test could miss a difference of any size.",
                      noun);
    } else if (isnan(pair->detectable)) {
        buffer_format(text, ": these %ss cannot say how large a difference was missed.", noun);
    } else {
        buffer_format(text, ": the test could well miss a true difference of up to %s.",
                      show(pair->detectable, difference_style(comparison)).text);
    }
}

static void add_leading_pair(Buffer *text, const Comparison *comparison) {
    const Pair pair = comparison_pair(comparison, (size_t)comparison->standing[0],
                                      (size_t)comparison->standing[1]);
    if (isnan(pair.result.difference.value)) {
        buffer_format(text, "The models cannot be compared, since %s.", pair.result.reason);
        return;
    }
    add_lead(text, comparison, &pair);
    if (isnan(pair.p_adjusted)) {
        buffer_format(text, " No test says whether that is more than chance, since %s.",
                      pair.result.reason);
    } else if (pair.significant) {
        add_real_difference(text, comparison, &pair);
    } else {
        add_doubt(text, comparison, &pair);
    }
}

static void add_omnibus(Buffer *text, const Comparison *comparison) {
    buffer_format(text,
                  is_significant(comparison->omnibus.p, comparison->level)
                      ? "Taken together, the %s models differ by more than chance"
                      : "Taken together, the %s models differ no more than chance could explain",
                  number_count(comparison->scores.model_count).text);
    buffer_add(text, " (Friedman's test, ");
    add_p_value(text, comparison->omnibus.p);
    buffer_add(text, "). ");
}

/* How the leader stands against all the others. */
static Status add_field(Buffer *text, const Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    const size_t leader = (size_t)comparison->standing[0];
    const size_t others = scores->model_count - 1;
    TextList rivals = {0};
    for (size_t place = 1; place <= others; place++) {
        const Pair pair = comparison_pair(comparison, leader, (size_t)comparison->standing[place]);
        if (!pair.significant || !pair_favours_a(comparison, &pair)) {
            TRY(text_list_add(text->arena, &rivals, scores->models[pair.b]));
        }
    }
    buffer_add(text, scores->models[leader]);
    if (rivals.count == 0) {
        buffer_add(text, " is shown to beat every other model.");
    } else if (rivals.count == others) {
        buffer_add(text, " is not shown to beat any other model.");
    } else {
        buffer_format(text, " is shown to beat %s of the %s other models, but not ",
                      number_count(others - rivals.count).text, number_count(others).text);
        buffer_add_names(text, rivals.items, rivals.count, MOST_NAMES_SHOWN);
        buffer_add(text, ".");
    }
    return ASSAY_OK;
}

static Status add_optimism(Buffer *text, const Scores *scores) {
    TextList names = {0};
    for (size_t model = 0; scores->optimistic != NULL && model < scores->model_count; model++) {
        if (scores->optimistic[model]) {
            TRY(text_list_add(text->arena, &names, scores->models[model]));
        }
    }
    if (names.count > 0) {
        buffer_add(text, " The comparison flatters ");
        buffer_add_names(text, names.items, names.count, MOST_NAMES_SHOWN);
        buffer_add(text, ", which saw the test rows.");
    }
    return ASSAY_OK;
}

Status comparison_answer(Context *context, const Comparison *comparison, Report *report) {
    Buffer leaders = {.arena = context->arena};
    const char *sentences;
    add_leading_pair(&leaders, comparison);
    TRY(add_optimism(&leaders, &comparison->scores));
    TRY(buffer_finish(&leaders, &sentences));
    report_answer(report, "%s", sentences);
    if (comparison->pair_count == 1 || comparison->test == NULL ||
        comparison->scores.task_count < 2) {
        return ASSAY_OK;
    }
    Buffer field = {.arena = context->arena};
    if (comparison->has_omnibus) {
        add_omnibus(&field, comparison);
    }
    TRY(add_field(&field, comparison));
    TRY(buffer_finish(&field, &sentences));
    report_answer(report, "%s", sentences);
    return ASSAY_OK;
}
