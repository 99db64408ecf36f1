/* Requirements that a model must meet, for use as a gate in continuous integration. */
#include "analysis/compare/comparison.h"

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

/* 2 if the pair fails the requirement, 1 if it meets it only by a fragile finding, else 0. */
static int trouble(const Comparison *comparison, bool must_be_better, const Pair *pair) {
    return is_met(comparison, must_be_better, pair) ? must_be_better && pair->fragile : 2;
}

static bool is_harder(const Comparison *comparison, const Requirement *requirement,
                      const Pair *pair) {
    const int own = trouble(comparison, requirement->must_be_better, pair);
    const int worst = trouble(comparison, requirement->must_be_better, &requirement->hardest);
    return own != worst
               ? own > worst
               : closeness(comparison, pair) < closeness(comparison, &requirement->hardest);
}

static bool passes_fragilely(const Requirement *requirement) {
    return requirement->failures == 0 && requirement->must_be_better &&
           requirement->hardest.fragile;
}

static Status judge(Context *context, Comparison *comparison, const char *name,
                    bool must_be_better) {
    size_t model;
    TRY(find_model(context, &comparison->scores,
                   must_be_better ? "require-better" : "require-no-worse", name, &model));
    if (model == NO_MODEL) {
        return ASSAY_OK;
    }
    Requirement *requirement = &comparison->requirements[comparison->requirement_count++];
    requirement->must_be_better = must_be_better;
    for (size_t rival = 0; rival < comparison->scores.model_count; rival++) {
        if (rival == model || (comparison->baseline != NO_MODEL && rival != comparison->baseline)) {
            continue;
        }
        const Pair pair = comparison_pair(comparison, model, rival);
        if (requirement->rival_count == 0 || is_harder(comparison, requirement, &pair)) {
            requirement->hardest = pair;
        }
        requirement->rival_count++;
        requirement->failures += !is_met(comparison, must_be_better, &pair);
    }
    return ASSAY_OK;
}

Status comparison_gate(Context *context, Comparison *comparison) {
    TRY(judge(context, comparison, comparison->options->require_better, true));
    return judge(context, comparison, comparison->options->require_no_worse, false);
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

static void explain(Buffer *text, const Comparison *comparison, const Requirement *requirement) {
    const Pair *pair = &requirement->hardest;
    const char *const *models = comparison->scores.models;
    const bool passed = requirement->failures == 0;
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
    if (passes_fragilely(requirement)) {
        add_dissent(text, comparison, pair);
        buffer_format(text, ": with --test %s the gate would fail",
                      comparison->stricter->entry.name);
    }
    buffer_add(text, ".");
}

/* Readers and comparisons alike drop the tasks that some model lacks, and each leaves this note. */
static bool has_left_out_tasks(const Journal *journal) {
    for (size_t index = 0; index < journal->count; index++) {
        const char *code = journal->remarks[index].code;
        if (code != NULL && text_equal(code, "unmatched")) {
            return true;
        }
    }
    return false;
}

Status report_gate(Context *context, const Comparison *comparison, Report *report, Value *into) {
    if (comparison->requirement_count == 0) {
        return ASSAY_OK;
    }
    Value *gate = put_object(into, "gate");
    put_boolean(gate, "passed",
                comparison->requirements[0].failures + comparison->requirements[1].failures == 0);
    const bool is_partial = has_left_out_tasks(context->journal);
    put_boolean(gate, "partial", is_partial);
    Value *checks = put_list(gate, "requirements");
    for (size_t index = 0; index < comparison->requirement_count; index++) {
        const Requirement *requirement = &comparison->requirements[index];
        Value *check = put_object(checks, NULL);
        put_text(check, "require", requirement->must_be_better ? "better" : "no-worse");
        put_text(check, "model", comparison->scores.models[requirement->hardest.a]);
        if (!requirement->must_be_better) {
            put_number(check, "tolerance", comparison->options->tolerance);
        }
        put_boolean(check, "passed", requirement->failures == 0);
        put_boolean(check, "fragile", passes_fragilely(requirement));
        put_text(check, "against", comparison->scores.models[requirement->hardest.b]);
        put_estimate(check, "difference", requirement->hardest.result.difference);
        Buffer text = {.arena = context->arena};
        const char *sentence;
        explain(&text, comparison, requirement);
        if (is_partial) {
            buffer_add(
                &text,
                " Some results are missing, and the gate judged only the rest: see the notes.");
        }
        TRY(buffer_finish(&text, &sentence));
        report_answer(report, "%s", sentence);
    }
    return ASSAY_OK;
}
