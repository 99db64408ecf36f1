/* Requirements that a model must meet, for use as a gate in continuous integration. */
#include "commands/compare/compute.h"

#include "base/cxx.h"
#include <math.h>

/* Every comparison with NaN is false, so an undefined result meets nothing. */
static bool is_met(const Comparison *comparison, bool must_be_better, const Pair *pair) {
    const Estimate gain = pair_gain(comparison, pair);
    if (must_be_better) {
        return pair->significant && pair_favours_a(comparison, pair) && gain.value > 0;
    }
    return gain.low >= -comparison->options->tolerance;
}

static double closeness(const Comparison *comparison, const Pair *pair) {
    const double low = pair_gain(comparison, pair).low;
    return isnan(low) ? -INFINITY : low;
}

/* The chance that a model which loses exactly the tolerance, and wins no item, would look this
 * good. An interval from the normal distribution understates it when few items are disputed. */
static double chance_of_hidden_loss(const Comparison *comparison, const Pair *pair) {
    const Scores *scores = &comparison->scores;
    const bool counts_items =
        scores->task_kind == TASK_ITEM && has_paired_values(comparison) &&
        comparison->data.weights == NULL &&
        (comparison->data.passes.bits != NULL || scores_are_pass_fail(scores));
    const double items = (double)scores->task_count;
    const double lost = -round(pair_gain(comparison, pair).value * items);
    const double tolerance = fmin(comparison->options->tolerance, 1);
    return counts_items && lost >= 0 ? binomial_cdf(lost, items, tolerance) : 0;
}

static GateOutcome outcome_of(const Comparison *comparison, const Requirement *against) {
    const Pair *pair = &against->hardest;
    if (!is_met(comparison, against->must_be_better, pair)) {
        return GATE_NOT_MET;
    }
    const bool is_fragile = against->must_be_better ? pair->fragile
                                                    : chance_of_hidden_loss(comparison, pair) >
                                                          (1 - comparison->level) / 2;
    return is_fragile ? GATE_MET_FRAGILELY : GATE_MET;
}

static bool is_harder(const Comparison *comparison, const Requirement *one,
                      const Requirement *other) {
    if (one->outcome != other->outcome) {
        return one->outcome > other->outcome;
    }
    return closeness(comparison, &one->hardest) < closeness(comparison, &other->hardest);
}

static bool has_passed(const Requirement *requirement) {
    return requirement->outcome <= GATE_MET_FRAGILELY;
}

static Status judge(Context *context, Comparison *comparison, const Given *given, const char *name,
                    bool must_be_better) {
    size_t model;
    TRY(find_model(context, &comparison->scores,
                   must_be_better ? "require-better" : "require-no-worse", name, &model));
    if (model == NO_MODEL) {
        return ASSAY_OK;
    }
    Requirement *worst = &comparison->requirements[comparison->requirement_count++];
    size_t rival_count = 0;
    for (size_t rival = 0; rival < comparison->scores.model_count; rival++) {
        if (rival == model || (comparison->baseline != NO_MODEL && rival != comparison->baseline)) {
            continue;
        }
        Requirement against = {.must_be_better = must_be_better,
                               .hardest = comparison_pair(comparison, model, rival)};
        against.outcome = outcome_of(comparison, &against);
        if (rival_count++ == 0 || is_harder(comparison, &against, worst)) {
            *worst = against;
        }
    }
    worst->rival_count = rival_count;
    MissingList gaps;
    TRY(list_gate_gaps(context, given, compare_is_unpaired(comparison->options), &gaps));
    comparison->lacks_results = gaps.count > 0;
    worst->shortfall = find_shortfall(comparison, &gaps, model);
    if (worst->shortfall.own + worst->shortfall.of_rival > 0 &&
        !comparison->options->drop_missing) {
        worst->outcome = GATE_LACKS_RESULTS;
    }
    return ASSAY_OK;
}

Status comparison_gate(Context *context, Comparison *comparison, const Given *given) {
    TRY(judge(context, comparison, given, comparison->options->require_better, true));
    return judge(context, comparison, given, comparison->options->require_no_worse, false);
}

static void explain_better(Buffer *text, const Comparison *comparison, const Pair *pair) {
    if (pair->result.reason != NULL && !is_bayesian(comparison->test)) {
        buffer_format(text, "there is no test, since %s", pair->result.reason);
        return;
    }
    const double gain = pair_gain(comparison, pair).value;
    buffer_format(text, "it is %s by %s, ", gain < 0 ? "behind" : "ahead",
                  show(fabs(gain), difference_style(comparison)).text);
    add_strength(text, comparison, pair);
}

static void explain_no_worse(Buffer *text, const Comparison *comparison, const Pair *pair) {
    const Estimate gain = pair_gain(comparison, pair);
    if (isnan(gain.low)) {
        buffer_format(text, "there is no interval, since %s",
                      gain.reason != NULL ? gain.reason : "the test gives none");
    } else if (gain.low < 0) {
        buffer_format(text, "the %s%% interval allows a loss of up to %s",
                      level_text(comparison).text,
                      show(-gain.low, difference_style(comparison)).text);
    } else {
        buffer_format(text, "the %s%% interval allows no loss", level_text(comparison).text);
    }
}

static void explain_missing(Buffer *text, const Comparison *comparison,
                            const Requirement *requirement) {
    const char *model = comparison->scores.models[requirement->hardest.a];
    const Shortfall *lacking = &requirement->shortfall;
    if (lacking->own == 0) {
        buffer_format(text, "Gate failed: %s lacks %s result%s, so the rest may favour %s.",
                      lacking->rival, number_count(lacking->of_rival).text,
                      plural(lacking->of_rival), model);
    } else {
        buffer_format(text, "Gate failed: %s lacks %s result%s, and the rest may flatter it.",
                      model, number_count(lacking->own).text, plural(lacking->own));
    }
    buffer_add(text, " Supply what is missing, or give ⟦--drop-missing⟧ to judge on the rest.");
}

static void explain_fragility(Buffer *text, const Comparison *comparison,
                              const Requirement *requirement) {
    const Pair *pair = &requirement->hardest;
    if (requirement->must_be_better) {
        add_dissent(text, comparison, pair);
        buffer_format(text, ": with ⟦--test %s⟧ the gate would fail",
                      comparison->stricter->entry.name);
        return;
    }
    buffer_format(text, ", though a model that loses that much can look this good %s of the time",
                  show(chance_of_hidden_loss(comparison, pair), STYLE_PERCENT).text);
}

static void explain(Buffer *text, const Comparison *comparison, const Requirement *requirement) {
    const Pair *pair = &requirement->hardest;
    const char *const *models = comparison->scores.models;
    const bool passed = has_passed(requirement);
    const bool has_one_rival = requirement->rival_count == 1;
    buffer_format(text, "Gate %s: %s is %sshown to ", passed ? "passed" : "failed", models[pair->a],
                  passed ? "" : "not ");
    if (requirement->must_be_better) {
        buffer_add(text, "beat ");
    } else {
        buffer_format(text, "lose at most %s to ",
                      show(comparison->options->tolerance, difference_style(comparison)).text);
    }
    if (has_one_rival) {
        buffer_format(text, "%s (", models[pair->b]);
    } else {
        buffer_format(text, "every other model (against %s, ", models[pair->b]);
    }
    (requirement->must_be_better ? explain_better : explain_no_worse)(text, comparison, pair);
    buffer_add(text, ")");
    if (requirement->outcome == GATE_MET_FRAGILELY) {
        explain_fragility(text, comparison, requirement);
    }
    buffer_add(text, ".");
}

static void put_requirement(const Comparison *comparison, const Requirement *requirement,
                            Value *check) {
    put_text(check, "require", requirement->must_be_better ? "better" : "no-worse");
    put_text(check, "model", comparison->scores.models[requirement->hardest.a]);
    if (!requirement->must_be_better) {
        put_number(check, "tolerance", comparison->options->tolerance);
    }
    put_boolean(check, "passed", has_passed(requirement));
    put_boolean(check, "fragile", requirement->outcome == GATE_MET_FRAGILELY);
    put_text(check, "against", comparison->scores.models[requirement->hardest.b]);
    put_count(check, "missing", requirement->shortfall.own);
    put_count(check, "rival_missing", requirement->shortfall.of_rival);
    put_estimate(check, "difference", requirement->hardest.result.difference);
}

static Status tell_requirement(Context *context, const Comparison *comparison,
                               const Requirement *requirement, Report *report) {
    Buffer text = {.arena = context->arena};
    if (requirement->outcome == GATE_LACKS_RESULTS) {
        explain_missing(&text, comparison, requirement);
    } else {
        explain(&text, comparison, requirement);
        if (comparison->lacks_results) {
            buffer_add(&text, " Some results are missing, and the gate judged only the rest.");
        }
    }
    if (requirement->outcome == GATE_MET_FRAGILELY && !requirement->must_be_better) {
        add_note(context, NOTE_WEAK_TEST,
                 "The tolerance is worth only a few items and the models seldom disagree, so the "
                 "interval is too narrow and the gate passes more often than it should. Test on "
                 "more items.");
    }
    const char *sentence;
    TRY(buffer_finish(&text, &sentence));
    report_answer(report, "%s", sentence);
    return ASSAY_OK;
}

Status report_gate(Context *context, const Comparison *comparison, Report *report, Value *into) {
    if (comparison->requirement_count == 0) {
        return ASSAY_OK;
    }
    const Requirement *first = comparison->requirements;
    const Requirement *last = first + comparison->requirement_count - 1;
    Value *gate = put_object(into, "gate");
    put_boolean(gate, "passed", has_passed(first) && has_passed(last));
    put_boolean(gate, "partial", comparison->lacks_results);
    Value *checks = put_list(gate, "requirements");
    for (const Requirement *requirement = first; requirement <= last; requirement++) {
        put_requirement(comparison, requirement, put_object(checks, NULL));
        TRY(tell_requirement(context, comparison, requirement, report));
    }
    return ASSAY_OK;
}
