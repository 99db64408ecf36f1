/* A comparison in plain sentences: who is ahead, by how much, and whether chance could do that. */
#include "commands/compare/compute.h"

#include "base/moments.h"
#include <math.h>

static void add_p_value(Buffer *text, double p) {
    const NumberText shown = show(p, STYLE_PROBABILITY);
    if (shown.text[0] == '<' || shown.text[0] == '>') {
        buffer_format(text, "p %c %s", shown.text[0], shown.text + 1);
    } else {
        buffer_format(text, "p = %s", shown.text);
    }
}

void add_strength(Buffer *text, const Comparison *comparison, const Pair *pair) {
    if (is_bayesian(comparison->test)) {
        buffer_format(text, "probability %s of being the better",
                      show(pair_posterior(comparison, pair).a_greater, STYLE_PROBABILITY).text);
        return;
    }
    buffer_add(text, is_adjusted(comparison) ? "adjusted " : "");
    add_p_value(text, pair->p_adjusted);
}

void add_dissent(Buffer *text, const Comparison *comparison, const Pair *pair) {
    if (pair->fragile) {
        buffer_format(text, ", though the stricter %s disagrees", comparison->stricter->title);
    }
    if (pair->fragile && !isnan(pair->stricter_p)) {
        buffer_add(text, " (");
        add_p_value(text, pair->stricter_p);
        buffer_add(text, ")");
    }
}

/* "corrected t test on 10 folds" */
static void add_basis(Buffer *text, const Comparison *comparison, const Pair *pair) {
    const Scores *scores = &comparison->scores;
    buffer_format(text, "%s on ", comparison->test->title);
    if (comparison->data.unpaired && scores->values != NULL) {
        buffer_format(
            text, "%s and %s",
            number_count(moments_of(scores_at(scores, pair->a, 0), scores->task_count).count).text,
            number_count(moments_of(scores_at(scores, pair->b, 0), scores->task_count).count).text);
    } else {
        buffer_add(text, number_count(scores->task_count).text);
    }
    buffer_format(text, " %ss", scores_task_noun(scores));
    if (scores->design.clusters != NULL) {
        buffer_format(text, " in %s clusters", number_count(scores->design.cluster_count).text);
    }
}

static void add_test(Buffer *text, const Comparison *comparison, const Pair *pair) {
    buffer_add(text, " (");
    add_basis(text, comparison, pair);
    buffer_add(text, ", ");
    add_strength(text, comparison, pair);
    buffer_add(text, ")");
}

/* Whether a's mean is the better by more than rounding. */
static bool has_lead(const Comparison *comparison, const Pair *pair) {
    return fabs(pair->result.difference.value) >
           rounding_slack(comparison->means[pair->a].value, comparison->means[pair->b].value);
}

static const char *role_of_rival(const Comparison *comparison) {
    if (comparison->leading[1] == comparison->baseline) {
        return "the baseline ";
    }
    return comparison->pair_count > 1 ? "the runner-up " : "";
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
                  role_of_rival(comparison), scores->models[pair->b],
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
    add_dissent(text, comparison, pair);
    buffer_add(text, ".");
    const Estimate lead = pair_gain(comparison, pair);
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
    if (comparison->test->critical_difference != NULL) {
        buffer_format(text, ": their mean ranks are closer than the %s that the test needs.",
                      show(comparison->critical_difference, STYLE_PLAIN).text);
    } else if (isinf(pair->detectable) && pair->result.resamples > 0 &&
               pair->result.least_p >=
                   comparison_threshold(comparison, comparison->significant_count)) {
        buffer_add(
            text,
            ": so few resamples cannot show a difference of any size, so raise ⟦--resamples⟧.");
    } else if (isinf(pair->detectable)) {
        buffer_format(text, ": with so few %ss, the test could miss a difference of any size.",
                      noun);
    } else if (isnan(pair->detectable)) {
        buffer_format(text, ": these %ss cannot say how large a difference was missed.", noun);
    } else {
        buffer_add(text, ": ");
        if (is_adjusted(comparison)) {
            buffer_format(text, "among %s pairs, ", number_count(comparison->pair_count).text);
        }
        buffer_format(text, "the test could well miss a true difference of up to %s.",
                      show(pair->detectable, difference_style(comparison)).text);
    }
}

static void add_posterior(Buffer *text, const Comparison *comparison, const Pair *pair) {
    const Posterior posterior = pair_posterior(comparison, pair);
    const char *const *models = comparison->scores.models;
    buffer_format(text, " The probability is %s that %s is truly the better",
                  show(posterior.a_greater, STYLE_PROBABILITY).text, models[pair->a]);
    if (comparison->options->rope > 0) {
        buffer_format(text, " by more than %s, %s that they are within that of each other,",
                      show(comparison->options->rope, difference_style(comparison)).text,
                      show(posterior.equivalent, STYLE_PROBABILITY).text);
    }
    buffer_format(text, " and %s that %s is the better (",
                  show(posterior.b_greater, STYLE_PROBABILITY).text, models[pair->b]);
    add_basis(text, comparison, pair);
    buffer_add(text, ").");
}

static void add_leading_pair(Buffer *text, const Comparison *comparison) {
    const Pair pair = leading_pair(comparison);
    if (isnan(pair.result.difference.value)) {
        buffer_format(text, "The models cannot be compared, since %s.", pair.result.reason);
        return;
    }
    add_lead(text, comparison, &pair);
    if (is_bayesian(comparison->test) && !isnan(pair.result.posterior.a_greater)) {
        add_posterior(text, comparison, &pair);
    } else if (isnan(pair.p_adjusted)) {
        buffer_format(text, " No test says whether that is more than chance, since %s.",
                      pair.result.reason);
    } else if (pair.significant) {
        add_real_difference(text, comparison, &pair);
    } else {
        add_doubt(text, comparison, &pair);
    }
}

static void add_record(Buffer *text, const Comparison *comparison) {
    const Pair pair = leading_pair(comparison);
    const char *const *models = comparison->scores.models;
    buffer_format(text,
                  "Tested on each data set's own folds, %s beats %s on %s, loses on %s, and cannot "
                  "be told from it on %s. ",
                  models[pair.a], models[pair.b], number_count(pair.wins).text,
                  number_count(pair.losses).text,
                  number_count(comparison->part_count - pair.wins - pair.losses).text);
}

static void add_fragility(Buffer *text, const Comparison *comparison) {
    const Fragility *fragility = &comparison->fragility;
    const Style style = difference_style(comparison);
    const double gain = fragility->gain_without;
    const char *leader = comparison->scores.models[comparison->leading[0]];
    buffer_format(text, "The %s that moves the gap most is %s: without it, %s is %s by %s. ",
                  fragility->unit, fragility->most_influential, leader,
                  gain < 0 ? "behind" : "ahead", show(fabs(gain), style).text);
    if (fragility->decisive.count > 0) {
        buffer_format(text, "The test's conclusion changes without %s",
                      fragility->decisive.count > 1 ? "any one of " : "");
        buffer_add_names(text, fragility->decisive.items, fragility->decisive.count,
                         MAX_NAMES_SHOWN);
        buffer_add(text, ".");
    } else if (fragility->tested < fragility->unit_count) {
        buffer_format(text, "None of the %s most telling %ss alone changes the test's conclusion.",
                      number_count(fragility->tested).text, fragility->unit);
    } else {
        buffer_format(text, "Leaving out any one %s does not change the test's conclusion.",
                      fragility->unit);
    }
}

static Status add_details(Buffer *text, const Comparison *comparison) {
    if (comparison->fold_test != NULL) {
        add_record(text, comparison);
    }
    if (comparison->fragility.unit != NULL) {
        add_fragility(text, comparison);
    }
    return ASSAY_OK;
}

static Status add_best_group(Buffer *text, const Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    TextList group = {0};
    for (size_t place = 0; place < scores->model_count; place++) {
        if (comparison->standings[comparison->order[place]].may_be_best) {
            TRY(text_list_add(text->arena, &group, scores->models[comparison->order[place]]));
        }
    }
    const NumberText all = number_count(scores->model_count);
    if (group.count == scores->model_count) {
        buffer_format(text, "Any of the %s models could have the best true score. ", all.text);
    } else if (group.count == 1) {
        buffer_format(text, "Of the %s models, only %s is in the running for the best true score. ",
                      all.text, group.items[0]);
    } else {
        buffer_format(text, "%s of the %s models cannot be told from the best",
                      number_count(group.count).text, all.text);
        if (group.count <= MAX_NAMES_SHOWN) {
            buffer_add(text, ": ");
            buffer_add_names(text, group.items, group.count, MAX_NAMES_SHOWN);
        }
        buffer_add(text, ". ");
    }
    return ASSAY_OK;
}

static void end_with_confirmed(Buffer *text, const Comparison *comparison) {
    const size_t found = comparison->significant_count;
    size_t confirmed = found;
    for (size_t index = 0; index < comparison->pair_count; index++) {
        confirmed -= comparison->pairs[index].fragile;
    }
    if (confirmed < found) {
        buffer_format(text, ", but the stricter %s confirms %s%s of the differences",
                      comparison->stricter->title, confirmed == 0 ? "none" : "only ",
                      confirmed == 0 ? "" : number_count(confirmed).text);
    }
    buffer_add(text, ".");
}

static void add_against_baseline(Buffer *text, const Comparison *comparison) {
    size_t better = 0;
    for (size_t index = 0; index < comparison->pair_count; index++) {
        const Pair *pair = &comparison->pairs[index];
        better += pair->significant &&
                  pair_favours_a(comparison, pair) == (pair->b == comparison->baseline);
    }
    buffer_format(text,
                  "Against the baseline %s, the other %s models are: %s better, %s worse and %s "
                  "not shown to differ",
                  comparison->scores.models[comparison->baseline],
                  number_count(comparison->pair_count).text, number_count(better).text,
                  number_count(comparison->significant_count - better).text,
                  number_count(comparison->pair_count - comparison->significant_count).text);
    end_with_confirmed(text, comparison);
}

/* How the models stand as a whole. */
static Status add_field(Buffer *text, const Comparison *comparison) {
    if (comparison->standings == NULL || comparison->scores.task_count < 2) {
        return ASSAY_OK;
    }
    if (comparison->baseline != NO_MODEL) {
        add_against_baseline(text, comparison);
        return ASSAY_OK;
    }
    TRY(add_best_group(text, comparison));
    if (comparison->copy_count > 0) {
        buffer_format(text, "The tables pass over %s that exactly repeat%s another's scores. ",
                      number_count(comparison->copy_count).text,
                      comparison->copy_count == 1 ? "s" : "");
    }
    if (comparison->omnibus_name != NULL) {
        buffer_format(text, "Taken together, the models differ %s (%s, ",
                      is_significant(comparison->omnibus.p, comparison->level)
                          ? "by more than chance"
                          : "no more than chance could explain",
                      omnibus_title(comparison));
        add_p_value(text, comparison->omnibus.p);
        buffer_add(text, "). ");
    }
    const size_t found = comparison->significant_count;
    buffer_format(text, "Tested one by one, %s of the %s pairs %s shown to differ",
                  found == 0 ? "none" : number_count(found).text,
                  number_count(comparison->pair_count).text, found > 1 ? "are" : "is");
    end_with_confirmed(text, comparison);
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
        buffer_add_names(text, names.items, names.count, MAX_NAMES_SHOWN);
        buffer_add(text, ", which saw the test rows.");
    }
    return ASSAY_OK;
}

static Status add_leaders(Buffer *text, const Comparison *comparison) {
    add_leading_pair(text, comparison);
    return add_optimism(text, &comparison->scores);
}

Status comparison_answer(Context *context, const Comparison *comparison, Report *report) {
    Status (*const paragraphs[])(Buffer *, const Comparison *) = {add_leaders, add_details,
                                                                  add_field};
    for (size_t index = 0; index < COUNT_OF(paragraphs); index++) {
        Buffer text = {.arena = context->arena};
        const char *sentences;
        TRY(paragraphs[index](&text, comparison));
        TRY(buffer_finish(&text, &sentences));
        if (text.length > 0) {
            report_answer(report, "%.*s", (int)text.length - (sentences[text.length - 1] == ' '),
                          sentences);
        }
    }
    return ASSAY_OK;
}
