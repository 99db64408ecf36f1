/* Telling whether a model met each requirement of a gate, and why. */
#include "commands/compare/report/parts.h"
#include "commands/shared/gaps_report.h"

#include <math.h>

enum { MAX_NAMES_SHOWN = 3 };

static const char *outcome_name(GateOutcome outcome) {
    return outcome == GATE_MET            ? "passed"
           : outcome == GATE_INCONCLUSIVE ? "inconclusive"
                                          : "failed";
}

static void put_requirement(const Scores *scores, const CompareOptions *options,
                            const Requirement *requirement, Value *check) {
    put_text(check, "require", requirement->must_be_better ? "better" : "no-worse");
    put_text(check, "model", scores->models[requirement->hardest.a]);
    if (!requirement->must_be_better) {
        put_number(check, "tolerance", options->tolerance);
    }
    put_boolean(check, "passed", has_passed(requirement));
    put_text(check, "outcome", outcome_name(requirement->outcome));
    if (requirement->outcome == GATE_INCONCLUSIVE) {
        put_number_or_reason(check, "items_needed", requirement->items_needed,
                             "no number of paired items follows from these results");
    }
    if (!requirement->must_be_better) {
        Value *tasks = put_list(check, "failed_tasks");
        for (size_t index = 0; index < requirement->failed_parts.count; index++) {
            put_text(tasks, NULL, requirement->failed_parts.items[index]);
        }
    }
    put_text(check, "against", scores->models[requirement->hardest.b]);
    put_count(check, "missing", requirement->shortfall.own);
    put_count(check, "rival_missing", requirement->shortfall.of_rival);
    put_estimate(check, "difference", requirement->hardest.result.estimate);
    if (requirement->hardest.result.shift.method != NULL) {
        put_estimate(check, "shift", requirement->hardest.result.shift);
    }
}

static void put_gate(const Comparison *comparison, Value *into) {
    const Requirement *first = comparison->requirements;
    const Requirement *last = first + comparison->requirement_count - 1;
    const GateOutcome outcome = first->outcome > last->outcome ? first->outcome : last->outcome;
    Value *gate = put_object(into, "gate");
    put_boolean(gate, "passed", outcome == GATE_MET);
    put_text(gate, "outcome", outcome_name(outcome));
    put_boolean(gate, "partial", comparison->lacks_results);
    Value *checks = put_list(gate, "requirements");
    for (const Requirement *each = first; each <= last; each++) {
        put_requirement(&comparison->scores, comparison->options, each, put_object(checks, NULL));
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

static const char *describe_part(Arena *arena, const Comparison *comparison,
                                 const Requirement *requirement) {
    const Comparison *within = requirement->worst_part->within;
    const Pair *pair = &requirement->worst_pair;
    const Part *part = requirement->worst_part;
    const char *place =
        part->group != NULL ? phrase(arena, "%s, in %s", part->name, part->group) : part->name;
    const char *loss =
        phrase(arena, "%s lost %s to %s on %s (%s against %s)", within->scores.models[pair->a],
               show(-pair_gain(within, pair).value, difference_style(within)).text,
               within->scores.models[pair->b], place,
               show(within->means[pair->a].value, score_style(within)).text,
               show(within->means[pair->b].value, score_style(within)).text);
    const NumberText tolerance = show(comparison->options->tolerance, difference_style(comparison));
    const size_t count = requirement->failed_parts.count;
    if (count == 0) {
        return phrase(
            arena,
            "Gate inconclusive: %s, which is beyond the tolerance of %s, and no test says "
            "whether that is chance.",
            loss, tolerance.text);
    }
    if (count == 1) {
        return phrase(arena, "Gate failed: %s, which is shown to be beyond the tolerance of %s.",
                      loss, tolerance.text);
    }
    return phrase(
        arena, "Gate failed: %s. In all, %s %ss are shown to be down by more than %s: %s.", loss,
        number_count(count).text, part_noun(comparison, requirement->worst_part->is_subgroup),
        tolerance.text, names_text(arena, requirement->failed_parts.items, count, MAX_NAMES_SHOWN));
}

static const char *describe_shown_loss(Arena *arena, const Comparison *comparison,
                                       const Requirement *requirement) {
    const Pair *pair = &requirement->hardest;
    const char *const *models = comparison->scores.models;
    const char *evidence = describe_lead(arena, comparison, pair);
    return requirement->must_be_better
               ? phrase(arena, "Gate failed: %s is shown to be worse than %s (%s).",
                        models[pair->a], models[pair->b], evidence)
               : phrase(arena,
                        "Gate failed: %s is shown to be worse than %s (%s), and may lose only %s.",
                        models[pair->a], models[pair->b], evidence,
                        show(comparison->options->tolerance, difference_style(comparison)).text);
}

static const char *describe_doubt(Arena *arena, const Comparison *comparison,
                                  const Requirement *requirement) {
    const char *doubt = phrase(arena, "Gate inconclusive: %s is not shown to %s.",
                               comparison->scores.models[requirement->hardest.a],
                               describe_claim(arena, comparison, requirement));
    if (isnan(requirement->items_needed)) {
        return doubt;
    }
    return phrase(
        arena,
        pair_gain(comparison, &requirement->hardest).value > 0
            ? "%s If its lead is real, showing that would take about %s items, not %s."
            : "%s If it is truly as good, showing that would take about %s items, not %s.",
        doubt, number_count((size_t)requirement->items_needed).text,
        number_count(comparison->scores.task_count).text);
}

static const char *describe_outcome(Arena *arena, const Comparison *comparison,
                                    const Requirement *requirement) {
    if (requirement->failed_parts.count > 0 ||
        (requirement->worst_part != NULL && requirement->outcome == GATE_INCONCLUSIVE)) {
        return describe_part(arena, comparison, requirement);
    }
    if (!has_passed(requirement)) {
        return (requirement->outcome == GATE_LOSS_SHOWN ? describe_shown_loss : describe_doubt)(
            arena, comparison, requirement);
    }
    const char *model = comparison->scores.models[requirement->hardest.a];
    const char *claim = describe_claim(arena, comparison, requirement);
    if (requirement->must_be_better || comparison->part_count == 0 ||
        comparison->fold_test != NULL) {
        return phrase(arena, "Gate passed: %s is shown to %s.", model, claim);
    }
    return phrase(arena, "Gate passed: %s is shown to %s, and no %s is shown to have lost more.",
                  model, claim, part_noun(comparison, comparison->parts->is_subgroup));
}

static void tell_requirement(Context *context, const Comparison *comparison,
                             const Requirement *requirement, Report *report) {
    static const char cure[] =
        "Supply what is missing, or give ⟦--drop-missing⟧ to judge on the rest.";
    const char *model = comparison->scores.models[requirement->hardest.a];
    const Shortfall *lacking = &requirement->shortfall;
    if (requirement->outcome == GATE_LACKS_RESULTS && requirement->failed_parts.count > 0) {
        report_answer(report, "%s Some results are missing too.",
                      describe_part(context->arena, comparison, requirement));
    } else if (requirement->outcome != GATE_LACKS_RESULTS) {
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
    if (comparison->requirement_count > 0) {
        put_gate(comparison, into);
    }
    for (size_t index = 0; index < comparison->requirement_count; index++) {
        tell_requirement(context, comparison, &comparison->requirements[index], report);
    }
}
