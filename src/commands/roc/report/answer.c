/* Which classifier and threshold to use and what that will cost, in plain words. */
#include "commands/roc/report/parts.h"
#include <math.h>
#include <string.h>

enum { MIN_DIGITS = 3, MAX_DIGITS = 16 };

NumberText roc_threshold_text(const RocPoint *point) {
    for (int digits = MIN_DIGITS; digits <= MAX_DIGITS; digits++) {
        const NumberText text = number_rounded(point->threshold, digits);
        double value;
        if (number_parse(text.text, strlen(text.text), &value) && value <= point->threshold &&
            value > point->next_score) {
            return text;
        }
    }
    return number_exact(point->threshold);
}

static NumberText percent(double share) {
    return show(share, STYLE_PERCENT);
}

static NumberText plain(double value) {
    return show(value, STYLE_PLAIN);
}

const char *roc_point_name(Arena *arena, const RocFindings *findings, const RocPoint *point) {
    const char *name = roc_model_name(findings, point->model);
    name = point->model < 0 ? phrase(arena, "\"%s\"", name) : name;
    if (!isnan(point->threshold)) {
        return phrase(arena, "%s at threshold %s", name, roc_threshold_text(point).text);
    }
    return point->model < 0 || findings->choice.curves[point->model].points.count <= 1
               ? name
               : phrase(arena, "%s at (%s, %s)", name, plain(point->rates.fpr).text,
                        plain(point->rates.tpr).text);
}

/* What to use: the object of add_choice's sentence. */
static const char *describe_best(Arena *arena, const RocFindings *findings) {
    const RocPoint *best = &findings->choice.best;
    if (findings->choice.curves[best->model].kind != CURVE_OF_SCORES) {
        return roc_point_name(arena, findings, best);
    }
    return phrase(arena, "%s, and predict '%s' when its score is %s or more",
                  roc_model_name(findings, best->model), findings->positive,
                  roc_threshold_text(best).text);
}

static void add_choice(Buffer *text, const Conditions *conditions, const char *best) {
    if (!isnan(conditions->max_fpr)) {
        buffer_format(text, "For a false positive rate of at most %s%%, use %s.",
                      number_rounded(100 * conditions->max_fpr, 10).text, best);
    } else if (!isnan(conditions->min_recall)) {
        buffer_format(text, "For a recall of at least %s%%, use %s.",
                      number_rounded(100 * conditions->min_recall, 10).text, best);
    } else {
        buffer_format(text, "Use %s.", best);
    }
}

static void add_refusal(Buffer *text, const RocFindings *findings) {
    const Conditions *conditions = &findings->choice.conditions;
    const char *best = roc_point_name(text->arena, findings, &findings->choice.best);
    const double of_none = expected_cost(conditions, (Rates){0, 0});
    const double of_all = expected_cost(conditions, (Rates){1, 1});
    if (findings->choice.best.model < 0) {
        add_choice(text, conditions,
                   findings->choice.best.model == ALWAYS_NEGATIVE
                       ? "no model: none does better than calling every case negative"
                       : "no model: none does better than calling every case positive");
    } else if (has_limit(conditions)) {
        buffer_format(text,
                      "Nothing is recommended: within the limit, these rows do not show that any "
                      "model beats flagging cases at random. The best of them is %s.",
                      best);
    } else {
        buffer_format(text,
                      "Nothing is recommended: these rows do not show that any model beats "
                      "calling every case %s, which costs %s a case. The cheapest of them is %s.",
                      of_none <= of_all ? "negative" : "positive",
                      plain(fmin(of_none, of_all)).text, best);
    }
}

static void ask_for_costs(Arena *arena, const RocFindings *findings, Report *report) {
    const RocCurve *first = &findings->choice.curves[findings->order[0]];
    Buffer text = {.arena = arena};
    if (first->kind == CURVE_OF_SCORES) {
        buffer_format(&text,
                      findings->choice.curve_count == 1 ? "The AUC of %s is %s. "
                                                        : "The highest AUC is that of %s, %s. ",
                      first->name, plain(first->auc.value).text);
    }
    report_answer(report,
                  "%sNo threshold is recommended, since the best one depends on what errors cost. "
                  "Give ⟦--cost-fp⟧ and ⟦--cost-fn⟧, or a limit: ⟦--max-fpr⟧ or ⟦--min-recall⟧.",
                  buffer_text(&text));
}

static void tell_choice(Arena *arena, const RocFindings *findings, Report *report) {
    const Conditions *conditions = &findings->choice.conditions;
    const Stability *stability = &findings->stability;
    const Rates rates = findings->choice.best.rates;
    Buffer text = {.arena = arena};
    if (findings->advice == ADVICE_USE_BEST) {
        add_choice(&text, conditions, describe_best(arena, findings));
    } else {
        add_refusal(&text, findings);
    }
    if (stability->reason == NULL && has_limit(conditions)) {
        buffer_format(
            &text,
            " On new data, expect a cost of %s a case (%s), a recall of %s (%s) and a false "
            "positive rate of %s (%s).",
            plain(stability->cost.value).text, show_interval(stability->cost, STYLE_PLAIN).text,
            percent(stability->tpr.value).text, show_interval(stability->tpr, STYLE_PERCENT).text,
            percent(stability->fpr.value).text, show_interval(stability->fpr, STYLE_PERCENT).text);
    } else if (stability->reason == NULL) {
        buffer_format(&text, " On new data, expect a cost of %s a case (%s).",
                      plain(stability->cost.value).text,
                      show_interval(stability->cost, STYLE_PLAIN).text);
    }
    report_answer(report,
                  "%s %s costs %s a case: it finds %s of the positives and wrongly flags %s of the "
                  "negatives, for an accuracy of %s.",
                  buffer_text(&text),
                  findings->positive != NULL ? "On the rows that chose it, it" : "It",
                  plain(expected_cost(conditions, rates)).text, percent(rates.tpr).text,
                  percent(rates.fpr).text, percent(expected_accuracy(conditions, rates)).text);
}

static void tell_mix(Arena *arena, const RocFindings *findings, Report *report) {
    const Mix *mix = &findings->mix;
    report_answer(report,
                  "To reach the limit exactly, give a random %s of cases to %s and the rest to %s. "
                  "That finds %s of the positives and flags %s of the negatives%s.",
                  percent(mix->second_share).text,
                  roc_point_name(arena, findings, &mix->corners[1]),
                  roc_point_name(arena, findings, &mix->corners[0]), percent(mix->rates.tpr).text,
                  percent(mix->rates.fpr).text, findings->positive != NULL ? " on these rows" : "");
}

static void tell_conditions(const RocFindings *findings, Report *report) {
    static const char *const sources[] = {
        [PREVALENCE_GIVEN] = "",
        [PREVALENCE_OF_DATA] = ", as in the data (⟦--prevalence⟧)",
        [PREVALENCE_ASSUMED] = " (assumed, since points do not tell: set ⟦--prevalence⟧)"};
    const Conditions *conditions = &findings->choice.conditions;
    report_answer(
        report,
        "This takes %s of cases to be positive%s, a false positive to cost %s (⟦--cost-fp⟧) and a "
        "missed positive %s (⟦--cost-fn⟧)%s.",
        percent(conditions->prevalence).text, sources[findings->prevalence_source],
        number_rounded(conditions->cost_fp, 10).text, number_rounded(conditions->cost_fn, 10).text,
        conditions->cost_tn != 0 || conditions->cost_tp != 0 ? " more than the right answer" : "");
}

/* Scores may span many magnitudes, or differ only in their last digits. */
static int digits_for(Estimate range) {
    const double size = fmax(fabs(range.low), fabs(range.high));
    const double width = range.high - range.low;
    return width > 0 ? MIN_DIGITS + (int)fmin(fmax(log10(size / width), 0), MAX_DIGITS - MIN_DIGITS)
                     : MAX_DIGITS;
}

static void tell_stability(Arena *arena, const RocFindings *findings, Report *report) {
    const int32_t best = findings->choice.best.model;
    const Estimate threshold = findings->stability.threshold;
    const double share = roc_win_share(findings, best);
    const bool has_no_rival = findings->choice.curve_count == 1 && best >= 0;
    Buffer text = {.arena = arena};
    buffer_format(
        &text,
        has_no_rival && share < 1
            ? "Choosing again on resampled rows picks %s %s of the time, and otherwise no model."
            : "Choosing again on resampled rows picks %s %s of the time.",
        roc_model_name(findings, best), percent(share).text);
    if (isfinite(threshold.low) && isfinite(threshold.high)) {
        buffer_format(&text, " Its best threshold could be anywhere from %s to %s.",
                      number_rounded(threshold.low, digits_for(threshold)).text,
                      number_rounded(threshold.high, digits_for(threshold)).text);
    } else if (!isnan(threshold.low)) {
        buffer_format(&text, " Its best threshold is poorly known: %s.", threshold.reason);
    }
    report_answer(report, "%s", buffer_text(&text));
}

static void add_notes(Context *context, const RocFindings *findings) {
    const Choice *choice = &findings->choice;
    const Predictions *predictions = choice->rows.predictions;
    if (choice->best.rates.tpr < choice->conditions.min_recall &&
        !isnan(choice->conditions.max_fpr)) {
        const bool mix_reaches = findings->mix.rates.tpr >= choice->conditions.min_recall;
        add_note(context, NOTE_UNREACHABLE,
                 "No single classifier meets both ⟦--max-fpr⟧ and ⟦--min-recall⟧, so the choice "
                 "keeps only to ⟦--max-fpr⟧. %s",
                 mix_reaches ? "The random mix meets both." : "Relax one, or find a better model.");
    }
    if (predictions == NULL) {
        return;
    }
    for (size_t model = 0; model < predictions->model_count; model++) {
        if (predictions->models[model].optimistic) {
            add_note(context, NOTE_OPTIMISTIC,
                     "A model was trained on the rows that it is tested on, which cross-fitting "
                     "the threshold cannot undo. Use predictions for held-out rows.");
        }
    }
}

void roc_answer(Context *context, const RocFindings *findings, Report *report) {
    add_notes(context, findings);
    if (findings->advice == ADVICE_STATE_COSTS) {
        ask_for_costs(context->arena, findings, report);
        return;
    }
    tell_choice(context->arena, findings, report);
    if (findings->mix.corners != NULL && findings->advice == ADVICE_USE_BEST) {
        tell_mix(context->arena, findings, report);
    }
    tell_conditions(findings, report);
    if (findings->stability.resamples > 0) {
        tell_stability(context->arena, findings, report);
    }
}
