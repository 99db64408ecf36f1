/* The sentence that leads a report of scorecards. */
#include "commands/score/report/overview.h"
#include "report/section.h"

#include <math.h>
#include <string.h>

#include "base/moments.h"

/* "accuracy", or for scores from a table "mean accuracy". */
static void add_title(Buffer *words, const CardEntry *figure) {
    if (figure->metric == NULL && !text_starts_folded(figure->scale.name, "mean")) {
        buffer_add(words, "mean ");
    }
    buffer_add(words, figure->scale.name);
}

static const Scorecard *best_card(const Overview *overview, const Scorecard *cards, size_t count,
                                  size_t *ties) {
    const Scorecard *best = &cards[0];
    double least = overview_loss(overview, best);
    *ties = 0;
    for (size_t i = 1; i < count; i++) {
        const double loss = overview_loss(overview, &cards[i]);
        *ties += loss == least;
        if (loss < least || (isnan(least) && !isnan(loss))) {
            best = &cards[i];
            least = loss;
            *ties = 0;
        }
    }
    return best;
}

/* With a file for each model, the data set is called after the first of them, or lists them. */
static bool is_a_models_name(const Scorecards *cards, const char *name) {
    for (const Scorecard *card = cards->items; card < cards->items + cards->count; card++) {
        const size_t length = strlen(card->model);
        if (strncmp(name, card->model, length) == 0 && strchr(", ", name[length]) != NULL) {
            return true;
        }
    }
    return false;
}

static size_t count_defined(const Overview *overview, const Scorecards *cards) {
    size_t count = 0;
    for (size_t i = 0; i < cards->count; i++) {
        count += isnan(overview_loss(overview, &cards->items[i])) ? 0U : 1U;
    }
    return count;
}

static void answer_for_one_dataset(const Overview *overview, const Scorecards *cards,
                                   Buffer *words) {
    size_t ties = 0;
    const Scorecard *card = best_card(overview, cards->items, cards->count, &ties);
    const CardEntry *figure = scorecard_find(card, figure_name(overview->shown[0]));
    const Estimate estimate = figure->estimate;
    const size_t rivals = count_defined(overview, cards);
    const bool is_contest = rivals > 1 && !isnan(estimate.value);
    const char *place = card->is_overall ? "the tasks taken together" : card->dataset;
    if (is_contest) {
        if (!is_a_models_name(cards, card->dataset)) {
            buffer_format(words, "On %s, ", place);
        }
        buffer_format(words, "%s %s the %s ", card->model, ties > 0 ? "shares" : "has",
                      figure->scale.lower_is_better ? "lowest" : "highest");
    } else if (text_equal(card->dataset, card->model)) {
        buffer_format(words, "On %s, the ", card->dataset);
    } else {
        buffer_format(words, "On %s, %s's ", place, card->model);
    }
    add_title(words, figure);
    if (isnan(estimate.value)) {
        buffer_format(words, " is undefined: %s.", estimate.reason);
        return;
    }
    if (is_contest) {
        buffer_format(words, " of the %s models%s:", number_count(rivals).text,
                      rivals < cards->count ? " that have one" : "");
    }
    buffer_format(words, "%s %s", is_contest ? "" : " is",
                  show(estimate.value, figure_style(figure)).text);
    if (!isnan(estimate.low)) {
        buffer_format(words, " (%s%% interval %s)",
                      number_rounded(100 * overview->context->level, 6).text,
                      show_interval(estimate, figure_style(figure)).text);
    }
    buffer_format(words, ", %s.", card->basis);
    buffer_add(words, card->optimistic ? " That is optimistic: expect worse on new data." : "");
}

/* Tells the overall result, or else the first task's. */
static void answer_for_tasks(const Overview *overview, Buffer *words) {
    const Scorecards *cards = overview->cards;
    const bool has_overall = cards->items[cards->count - 1].is_overall;
    Scorecards told = {.items = cards->items};
    while (has_overall && !told.items->is_overall) {
        told.items++;
    }
    while (told.items + told.count < cards->items + cards->count &&
           text_equal(told.items[told.count].dataset, told.items->dataset)) {
        told.count++;
    }
    answer_for_one_dataset(overview, &told, words);
    if (!has_overall) {
        buffer_format(words, " That is the first of %zu results, which cannot be pooled.",
                      overview->datasets.count);
    }
}

/* The spread of the leading metric over cards that are each of another data set. */
static Status answer_with_range(const Overview *overview, Buffer *words) {
    const Scorecards *cards = overview->cards;
    const CardEntry *lead = overview->shown[0];
    double *values = NULL;
    NEW(overview->context->arena, values, cards->count);
    for (size_t i = 0; i < cards->count; i++) {
        const CardEntry *figure = scorecard_find(&cards->items[i], figure_name(lead));
        values[i] = figure == NULL ? NAN : figure->estimate.value;
    }
    const Moments moments = moments_of(values, cards->count);
    const Style style = figure_style(lead);
    buffer_format(words, "Over %zu data sets, ", overview->datasets.count);
    if (overview->models.count == 1) {
        buffer_format(words, "%s's ", cards->items[0].model);
    } else {
        buffer_format(words, "the %s models' ", number_count(overview->models.count).text);
    }
    add_title(words, lead);
    if (moments.count == 0) {
        buffer_add(words, " is undefined on every one.");
        return ASSAY_OK;
    }
    if (overview->models.count == 1 && moments.count == cards->count) {
        buffer_format(words, " averages %s,", show(moments.mean, style).text);
    } else {
        buffer_add(words, " runs");
    }
    buffer_format(words, " from %s to %s.", show(moments.least, style).text,
                  show(moments.greatest, style).text);
    return ASSAY_OK;
}

Status tell_answer(const Overview *overview) {
    const Scorecards *cards = overview->cards;
    Buffer words = {.arena = overview->context->arena};
    if (overview->datasets.count == 1) {
        answer_for_one_dataset(overview, cards, &words);
    } else if (cards->are_tasks) {
        answer_for_tasks(overview, &words);
    } else if (cards->comparison_follows) {
        return ASSAY_OK;
    } else {
        TRY(answer_with_range(overview, &words));
    }
    if (overview->models.count > 1 && !cards->comparison_follows &&
        !report_in_section(overview->report)) {
        buffer_add(&words, " ⟦`assay compare`⟧ tells which differences are real.");
    }
    const char *answer = NULL;
    TRY(buffer_finish(&words, &answer));
    report_answer(overview->report, "%s", answer);
    return ASSAY_OK;
}
