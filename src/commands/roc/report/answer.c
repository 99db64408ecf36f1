/* Which classifier and threshold to use and what that will cost, in plain words. */
#include "commands/roc/compute.h"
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

void roc_name_point(const RocFindings *findings, const RocPoint *point, Buffer *text) {
    buffer_format(text, point->model < 0 ? "\"%s\"" : "%s", roc_model_name(findings, point->model));
    if (!isnan(point->threshold)) {
        buffer_format(text, " at threshold %s", roc_threshold_text(point).text);
    } else if (point->model >= 0 && findings->choice.curves[point->model].points.count > 1) {
        buffer_format(text, " at (%s, %s)", plain(point->rates.fpr).text,
                      plain(point->rates.tpr).text);
    }
}

static void tell_choice(const RocFindings *findings, Buffer *text) {
    const Choice *choice = &findings->choice;
    const RocPoint *best = &choice->best;
    if (!isnan(choice->conditions.max_fpr)) {
        buffer_format(text, "For a false positive rate of at most %s%%, use ",
                      number_rounded(100 * choice->conditions.max_fpr, 10).text);
    } else if (!isnan(choice->conditions.min_recall)) {
        buffer_format(text, "For a recall of at least %s%%, use ",
                      number_rounded(100 * choice->conditions.min_recall, 10).text);
    } else {
        buffer_add(text, "Use ");
    }
    if (best->model < 0) {
        buffer_format(text, "no model: none does better than calling every case %s.",
                      best->model == ALWAYS_NEGATIVE ? "negative" : "positive");
    } else if (choice->curves[best->model].kind == CURVE_OF_SCORES) {
        buffer_format(text, "%s, and predict '%s' when its score is %s or more.",
                      roc_model_name(findings, best->model), findings->positive,
                      roc_threshold_text(best).text);
    } else {
        roc_name_point(findings, best, text);
        buffer_add(text, ".");
    }
    const Stability *stability = &findings->stability;
    if (stability->reason == NULL) {
        buffer_format(text, " On new data, expect a cost of %s a case (%s)",
                      plain(stability->cost.value).text,
                      show_interval(stability->cost, STYLE_PLAIN).text);
        if (has_limit(&choice->conditions)) {
            buffer_format(text, ", a recall of %s (%s) and a false positive rate of %s (%s)",
                          percent(stability->tpr.value).text,
                          show_interval(stability->tpr, STYLE_PERCENT).text,
                          percent(stability->fpr.value).text,
                          show_interval(stability->fpr, STYLE_PERCENT).text);
        }
        buffer_add(text, ".");
    }
    buffer_format(text,
                  " %s costs %s a case: it finds %s of the positives and wrongly flags %s of the "
                  "negatives, for an accuracy of %s.",
                  choice->rows.predictions != NULL ? "On the rows that chose it, it" : "It",
                  plain(expected_cost(&choice->conditions, best->rates)).text,
                  percent(best->rates.tpr).text, percent(best->rates.fpr).text,
                  percent(expected_accuracy(&choice->conditions, best->rates)).text);
}

static void tell_mix(const RocFindings *findings, Buffer *text) {
    const Mix *mix = &findings->mix;
    if (mix->corners == NULL) {
        return;
    }
    buffer_format(text, "To reach the limit exactly, give a random %s of cases to ",
                  percent(mix->second_share).text);
    roc_name_point(findings, &mix->corners[1], text);
    buffer_add(text, " and the rest to ");
    roc_name_point(findings, &mix->corners[0], text);
    buffer_format(text, ". That finds %s of the positives and flags %s of the negatives%s.",
                  percent(mix->rates.tpr).text, percent(mix->rates.fpr).text,
                  findings->positive != NULL ? " on these rows" : "");
}

static void tell_conditions(const RocFindings *findings, Buffer *text) {
    const Conditions *conditions = &findings->choice.conditions;
    const char *source = "";
    if (findings->choice.prevalence_is_estimated) {
        source = ", as in the data (⟦--prevalence⟧)";
    } else if (text_equal(findings->prevalence_source, "assumed")) {
        source = " (assumed, since points do not tell: set ⟦--prevalence⟧)";
    }
    buffer_format(
        text,
        "This takes %s of cases to be positive%s, a false positive to cost %s (⟦--cost-fp⟧) and a "
        "missed positive %s (⟦--cost-fn⟧)%s.",
        percent(conditions->prevalence).text, source, number_rounded(conditions->cost_fp, 10).text,
        number_rounded(conditions->cost_fn, 10).text,
        conditions->cost_tn != 0 || conditions->cost_tp != 0 ? " more than the right answer" : "");
}

/* Scores may span many magnitudes, or differ only in their last digits. */
static void tell_range(Estimate range, Buffer *text) {
    const double size = fmax(fabs(range.low), fabs(range.high));
    const double width = range.high - range.low;
    const int digits =
        width > 0 ? MIN_DIGITS + (int)fmin(fmax(log10(size / width), 0), MAX_DIGITS - MIN_DIGITS)
                  : MAX_DIGITS;
    buffer_format(text, " Its best threshold could be anywhere from %s to %s.",
                  number_rounded(range.low, digits).text, number_rounded(range.high, digits).text);
}

static void tell_stability(const RocFindings *findings, Buffer *text) {
    const Choice *choice = &findings->choice;
    const Estimate threshold = findings->stability.threshold;
    const char *name = roc_model_name(findings, choice->best.model);
    if (findings->stability.resamples == 0) {
        return;
    }
    const double share = roc_win_share(findings, choice->best.model);
    const bool has_no_rival = choice->curve_count == 1 && choice->best.model >= 0;
    buffer_format(text, "Choosing again on resampled rows picks %s %s of the time%s.", name,
                  percent(share).text, has_no_rival && share < 1 ? ", and otherwise no model" : "");
    if (isfinite(threshold.low) && isfinite(threshold.high)) {
        tell_range(threshold, text);
    } else if (!isnan(threshold.low)) {
        buffer_format(text, " Its best threshold is poorly known: %s.", threshold.reason);
    }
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
    add_note(context, NOTE_OPTIMISTIC,
             "The best point was picked on the same rows that measure it, so its cost and rates "
             "there include luck. %s",
             findings->stability.reason == NULL
                 ? "Quote the cost on new data, which is cross-fitted: picked on some rows and "
                   "measured on others."
                 : "A class has too few independent cases to hold any out; test on new rows.");
    for (size_t model = 0; model < predictions->model_count; model++) {
        if (predictions->models[model].optimistic) {
            add_note(context, NOTE_OPTIMISTIC,
                     "A model was trained on the rows that it is tested on, which cross-fitting "
                     "the threshold cannot undo. Use predictions for held-out rows.");
        }
    }
}

Status roc_answer(Context *context, const RocFindings *findings, Report *report) {
    static void (*const tellers[])(const RocFindings *, Buffer *) = {
        tell_choice, tell_mix, tell_conditions, tell_stability};
    for (size_t i = 0; i < COUNT_OF(tellers); i++) {
        Buffer text = {.arena = context->arena};
        const char *paragraph;
        tellers[i](findings, &text);
        TRY(buffer_finish(&text, &paragraph));
        if (text.length > 0) {
            report_answer(report, "%s", paragraph);
        }
    }
    add_notes(context, findings);
    return ASSAY_OK;
}
