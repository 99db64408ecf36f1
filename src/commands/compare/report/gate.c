/* Telling whether a model met each requirement of a gate, and why. */
#include "commands/compare/report/parts.h"

#include <math.h>

static void put_requirement(const Scores *scores, const CompareOptions *options,
                            const Requirement *requirement, Value *check) {
    put_text(check, "require", requirement->must_be_better ? "better" : "no-worse");
    put_text(check, "model", scores->models[requirement->hardest.a]);
    if (!requirement->must_be_better) {
        put_number(check, "tolerance", options->tolerance);
    }
    put_boolean(check, "passed", has_passed(requirement));
    put_text(check, "against", scores->models[requirement->hardest.b]);
    put_count(check, "missing", requirement->shortfall.own);
    put_count(check, "rival_missing", requirement->shortfall.of_rival);
    put_estimate(check, "difference", requirement->hardest.result.estimate);
    if (requirement->hardest.result.shift.method != NULL) {
        put_estimate(check, "shift", requirement->hardest.result.shift);
    }
}

void put_gate(const Scores *scores, const CompareOptions *options, const Requirement *requirements,
              size_t count, bool lacks_results, Value *into) {
    if (count == 0) {
        return;
    }
    Value *gate = put_object(into, "gate");
    put_boolean(gate, "passed", has_passed(requirements) && has_passed(&requirements[count - 1]));
    put_boolean(gate, "partial", lacks_results);
    Value *checks = put_list(gate, "requirements");
    for (size_t index = 0; index < count; index++) {
        put_requirement(scores, options, &requirements[index], put_object(checks, NULL));
    }
}

static const char *describe_lead(Arena *arena, const Comparison *comparison, const Pair *pair) {
    if (pair->result.reason != NULL && !is_bayesian(comparison->test)) {
        return phrase(arena, "there is no test, since %s", pair->result.reason);
    }
    const double gain = pair_gain(comparison, pair).value;
    return phrase(arena, gain < 0 ? "it is behind by %s, %s" : "it is ahead by %s, %s",
                  show(fabs(gain), difference_style(comparison)).text,
                  describe_strength(arena, comparison, pair));
}

static const char *describe_loss(Arena *arena, const Comparison *comparison, const Pair *pair) {
    const Estimate gain = pair_gain(comparison, pair);
    if (isnan(gain.low)) {
        return phrase(arena, "there is no interval, since %s",
                      gain.reason != NULL ? gain.reason : "the test gives none");
    }
    return gain.low < 0
               ? phrase(arena, "the %s%% interval allows a loss of up to %s",
                        level_text(comparison).text,
                        show(-gain.low, difference_style(comparison)).text)
               : phrase(arena, "the %s%% interval allows no loss", level_text(comparison).text);
}

/* What the model must be shown to do, and the evidence: "beat old (it is ahead by 2, p = 0.01)". */
static const char *describe_claim(Arena *arena, const Comparison *comparison,
                                  const Requirement *requirement) {
    const Pair *pair = &requirement->hardest;
    const char *rival = comparison->scores.models[pair->b];
    const bool rests_on_test = requirement->must_be_better ||
                               (has_passed(requirement) && isnan(pair_gain(comparison, pair).low));
    const char *evidence = (rests_on_test ? describe_lead : describe_loss)(arena, comparison, pair);
    if (requirement->rival_count != 1) {
        evidence = phrase(arena, "against %s, %s", rival, evidence);
        rival = "every other model";
    }
    return requirement->must_be_better
               ? phrase(arena, "beat %s (%s)", rival, evidence)
               : phrase(arena, "lose at most %s to %s (%s)",
                        show(comparison->options->tolerance, difference_style(comparison)).text,
                        rival, evidence);
}

static const char *describe_outcome(Arena *arena, const Comparison *comparison,
                                    const Requirement *requirement) {
    const char *model = comparison->scores.models[requirement->hardest.a];
    const char *claim = describe_claim(arena, comparison, requirement);
    return phrase(arena,
                  has_passed(requirement) ? "Gate passed: %s is shown to %s."
                                          : "Gate failed: %s is not shown to %s.",
                  model, claim);
}

static void tell_requirement(Context *context, const Comparison *comparison,
                             const Requirement *requirement, Report *report) {
    static const char cure[] =
        "Supply what is missing, or give ⟦--drop-missing⟧ to judge on the rest.";
    const char *model = comparison->scores.models[requirement->hardest.a];
    const Shortfall *lacking = &requirement->shortfall;
    if (requirement->outcome != GATE_LACKS_RESULTS) {
        report_answer(report,
                      comparison->lacks_results
                          ? "%s Some results are missing, and the gate judged only the rest."
                          : "%s",
                      describe_outcome(context->arena, comparison, requirement));
    } else if (lacking->own == 0) {
        report_answer(report, "Gate failed: %s lacks %s result%s, so the rest may favour %s. %s",
                      lacking->rival, number_count(lacking->of_rival).text,
                      plural(lacking->of_rival), model, cure);
    } else {
        report_answer(report, "Gate failed: %s lacks %s result%s, and the rest may flatter it. %s",
                      model, number_count(lacking->own).text, plural(lacking->own), cure);
    }
}

void report_gate(Context *context, const Comparison *comparison, Report *report, Value *into) {
    put_gate(&comparison->scores, comparison->options, comparison->requirements,
             comparison->requirement_count, comparison->lacks_results, into);
    for (size_t index = 0; index < comparison->requirement_count; index++) {
        tell_requirement(context, comparison, &comparison->requirements[index], report);
    }
}
