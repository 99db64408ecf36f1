/* Holding each model against what the majority class, or the mean, would score. */
#include "commands/score/scorecard.h"

#include <math.h>

enum { MAX_NAMED_MODELS = 5, MAX_NOTES = 5 };

static const double ROUNDING = 1e-12;

typedef enum Standing { STANDING_BETTER, STANDING_UNCLEAR, STANDING_NO_BETTER } Standing;

typedef struct Verdict {
    Standing standing;
    const CardEntry *figure;
    double baseline;
} Verdict;

/* By the first metric that both the model and the baseline have. */
static Verdict judge(const Scorecard *card) {
    for (size_t i = 0; card->baseline != NULL && i < card->figure_count; i++) {
        const CardEntry *figure = &card->figures[i];
        const Estimate estimate = figure->estimate;
        const double value = metric_baseline(figure->metric, card->baseline);
        /* A mean of roots is less than the root of the mean, and would flatter the model. */
        const MetricType *square = figure->metric->type->root_of;
        const bool yields_to_square = card->split_count > 0 && square != NULL &&
                                      scorecard_find(card, square->entry.name) != NULL;
        if (isfinite(value) && !isnan(estimate.value) && !yields_to_square) {
            const double sign = figure->scale.lower_is_better ? -1 : 1;
            const double worst = figure->scale.lower_is_better ? estimate.high : estimate.low;
            if (sign * (estimate.value - value) <= ROUNDING * value) {
                return (Verdict){STANDING_NO_BETTER, figure, value};
            }
            return (Verdict){sign * (worst - value) <= 0 ? STANDING_UNCLEAR : STANDING_BETTER,
                             figure, value};
        }
    }
    return (Verdict){0};
}

static bool reversal_was_noted(const Journal *journal) {
    for (size_t i = 0; i < journal->count; i++) {
        const char *code = journal->notes[i].code;
        if (code != NULL && text_equal(code, "reversed-scores")) {
            return true;
        }
    }
    return false;
}

static const char *advice_for(const Context *context, const Baseline *baseline, Standing standing) {
    if (standing == STANDING_UNCLEAR) {
        return "That lies within the interval, so the lead may be luck; more test rows would tell.";
    }
    if (reversal_was_noted(context->journal)) {
        return "Put right the scores that run the wrong way before judging by this.";
    }
    return baseline->majority_class != NULL && baseline->majority_share > 0.75
               ? "Where one class is this common, a model may still rank well: see its auc, and "
                 "choose a threshold with ⟦`assay roc`⟧."
               : "By this measure nothing was learned; check the features and the labels.";
}

static Status write_note(Context *context, const Scorecard *card, Verdict verdict,
                         TextList models) {
    const bool is_unclear = verdict.standing == STANDING_UNCLEAR;
    const bool one = models.count == 1;
    const Style style = figure_style(verdict.figure);
    Buffer words = {.arena = context->arena};
    if (one && text_equal(models.items[0], card->dataset)) {
        buffer_add(&words, "the model");
    } else {
        buffer_add_names(&words, models.items, models.count, MAX_NAMED_MODELS);
    }
    if (is_unclear) {
        buffer_add(&words, one ? " is not clearly" : " are not clearly");
    } else {
        buffer_add(&words, one ? " does no" : " do no");
    }
    if (card->baseline->majority_class == NULL) {
        buffer_add(&words, " better than always predicting the mean");
    } else if (verdict.figure->metric->type->need == NEEDS_PROBABILITIES) {
        buffer_add(&words, " better than always predicting each class's share of the rows");
    } else {
        buffer_format(&words, " better than always predicting the majority class, '%s'",
                      card->baseline->majority_class);
    }
    const char *text = NULL;
    TRY(buffer_finish(&words, &text));
    add_note(context, is_unclear ? NOTE_NEAR_BASELINE : NOTE_NO_BETTER_THAN_BASELINE,
             "On %s, %s, whose %s is %s. %s", card->dataset, text, figure_name(verdict.figure),
             show(verdict.baseline, style).text,
             advice_for(context, card->baseline, verdict.standing));
    return ASSAY_OK;
}

/* One note for each run of cards that share a baseline and a metric. */
static Status note_standing(Context *context, const Scorecards *cards, Standing standing) {
    size_t notes = 0;
    size_t untold = 0;
    for (size_t next = 0; next < cards->count;) {
        const Scorecard *first = &cards->items[next];
        const Verdict verdict = judge(first);
        if (verdict.standing != standing || notes == MAX_NOTES) {
            untold += verdict.standing == standing;
            next++;
            continue;
        }
        TextList models = {0};
        for (; next < cards->count; next++) {
            const Scorecard *card = &cards->items[next];
            const Verdict other = judge(card);
            if (other.standing != standing) {
                continue;
            }
            if (card->baseline != first->baseline ||
                !text_equal(figure_name(other.figure), figure_name(verdict.figure))) {
                break;
            }
            TRY(text_list_add(context->arena, &models, card->model));
        }
        TRY(write_note(context, first, verdict, models));
        notes++;
    }
    if (untold > 0) {
        add_note(context,
                 standing == STANDING_UNCLEAR ? NOTE_NEAR_BASELINE : NOTE_NO_BETTER_THAN_BASELINE,
                 "The same holds for %zu more result%s.", untold, plural(untold));
    }
    return ASSAY_OK;
}

Status note_baselines(Context *context, const Scorecards *cards) {
    TRY(note_standing(context, cards, STANDING_NO_BETTER));
    return note_standing(context, cards, STANDING_UNCLEAR);
}
