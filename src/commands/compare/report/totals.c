/* Telling a comparison of models that are each known only by one figure. */
#include "commands/compare/compute/totals.h"
#include "commands/compare/report/parts.h"

#include <math.h>

static Style value_style(const Leaderboard *board) {
    return board->scores.scale.is_fraction ? STYLE_PERCENT : STYLE_PLAIN;
}

static Style gap_style(const Leaderboard *board) {
    return board->scores.scale.is_fraction ? STYLE_POINTS : STYLE_PLAIN;
}

static const char *test_title(const Pair *pair) {
    return text_equal(pair->result.estimate.method, "welch") ? "Welch t test"
                                                             : "score test of two proportions";
}

static void put_total(const Leaderboard *board, size_t model, Value *row) {
    put_text(row, "model", board->scores.models[model]);
    put_estimate(row, "mean", board->means[model]);
}

static void put_pairs(const Leaderboard *board, Value *into, Report *report) {
    static const char *const columns[] = {"a",         "b", "difference", "test",
                                          "statistic", "p", "p_adjusted", "significant"};
    Value *pairs = put_list(into, "pairs");
    for (const Pair *pair = board->pairs; pair < board->pairs + board->pair_count; pair++) {
        const Inference *result = &pair->result;
        Value *row = put_object(pairs, NULL);
        put_text(row, "a", board->scores.models[pair->a]);
        put_text(row, "b", board->scores.models[pair->b]);
        put_estimate(row, "difference", result->estimate);
        put_text(row, "test", result->reason == NULL ? result->estimate.method : NULL);
        put_number_or_reason(row, "statistic", result->statistic, result->reason);
        put_number_or_reason(row, "p", result->p, result->reason);
        put_number_or_reason(row, "p_adjusted", pair->p_adjusted, result->reason);
        put_boolean(row, "significant", pair->significant);
    }
    View *view = report_table(report, "pairs", pairs, "Every pair, as a - b");
    view_for(view, AUDIENCE_PROGRAMS);
    for (size_t index = 0; index < COUNT_OF(columns); index++) {
        view_column(view, columns[index], columns[index], STYLE_PLAIN);
    }
}

static void tabulate(const Leaderboard *board, Report *report) {
    const size_t hub = board->baseline != NO_MODEL ? board->baseline : (size_t)board->order[0];
    Value *rows = report_loose_list(report);
    for (size_t place = 0; place < board->scores.model_count; place++) {
        const size_t model = (size_t)board->order[place];
        Value *row = put_object(rows, NULL);
        put_total(board, model, row);
        if (board->has_errors && model != hub) {
            const Pair pair = leaderboard_pair(board, model, hub);
            const bool is_ahead = leaderboard_gain(board, &pair).value > 0;
            put_text(row, "verdict",
                     pair.significant         ? is_ahead ? "better" : "worse"
                     : isnan(pair.p_adjusted) ? "not tested"
                                              : "could be chance");
        }
    }
    View *view = report_table(report, "models", rows, "Models, best first");
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, board->scores.scale.name, "mean", value_style(board));
    if (board->has_errors) {
        view_column(view,
                    board->baseline != NO_MODEL ? "against the baseline" : "against the leader",
                    "verdict", STYLE_PLAIN);
    }
    view_limit(view, MAX_ROWS_SHOWN);
}

static void answer(Arena *arena, const Leaderboard *board, bool is_assumed, Report *report) {
    const Scores *scores = &board->scores;
    const Pair pair = leaderboard_pair(board, (size_t)board->order[0], board->rival);
    const Estimate gain = leaderboard_gain(board, &pair);
    const NumberText value = show(board->means[pair.a].value, value_style(board));
    Buffer text = {.arena = arena};
    buffer_add(&text, is_assumed && gain.value > 0 ? ASSUMED_DIRECTION : "");
    if (gain.value > 0) {
        buffer_format(&text,
                      scores->scale.lower_is_better
                          ? "%s is ahead of %s by %s (%s %s against %s; lower is better)."
                          : "%s is ahead of %s by %s (%s %s against %s).",
                      scores->models[pair.a], scores->models[pair.b],
                      show(gain.value, gap_style(board)).text, scores->scale.name, value.text,
                      show(board->means[pair.b].value, value_style(board)).text);
    } else {
        buffer_format(&text, "Neither %s nor %s is ahead here (%s %s for both).",
                      scores->models[pair.a], scores->models[pair.b], scores->scale.name,
                      value.text);
    }
    if (isnan(pair.p_adjusted)) {
        buffer_format(&text,
                      " No test is possible, since %s. For one, give each model's score on each "
                      "item or fold.",
                      pair.result.reason);
    } else {
        const bool adjusts = board->pair_count > 1 && board->options->adjust != ADJUST_NONE;
        buffer_format(&text,
                      pair.significant ? " That is more than chance would explain (%s, %s%s)."
                                       : " That could be chance (%s, %s%s).",
                      test_title(&pair), adjusts ? "adjusted " : "",
                      describe_p(arena, pair.p_adjusted));
        buffer_add(&text, " Totals cannot be paired, so scores by item would give a sharper test.");
        report_method(report, "Models were compared from their totals by the two-sided %s.",
                      test_title(&pair));
    }
    report_answer(report, "%s", buffer_text(&text));
}

static void tell_gate(const Leaderboard *board, const Requirement *requirement, Report *report) {
    const Pair *pair = &requirement->hardest;
    const char *model = board->scores.models[pair->a];
    const char *rival = board->scores.models[pair->b];
    if (requirement->outcome == GATE_LACKS_RESULTS) {
        report_answer(report,
                      "Gate failed: %s has no total. Supply it, or give ⟦--drop-missing⟧ to judge "
                      "on the rest.",
                      requirement->shortfall.rival);
    } else if (isnan(pair->p_adjusted)) {
        report_answer(report, "Gate failed: no test of %s against %s is possible.", model, rival);
    } else if (requirement->must_be_better) {
        report_answer(report,
                      has_passed(requirement) ? "Gate passed: %s is shown to beat %s."
                                              : "Gate failed: %s is not shown to beat %s.",
                      model,
                      has_passed(requirement) && requirement->rival_count > 1 ? "every other model"
                                                                              : rival);
    } else {
        report_answer(
            report,
            has_passed(requirement) ? "Gate passed: %s is shown to lose at most %s to %s."
                                    : "Gate failed: %s is not shown to lose at most %s to %s.",
            model, show(board->options->tolerance, gap_style(board)).text,
            has_passed(requirement) && requirement->rival_count > 1 ? "every other model" : rival);
    }
}

Status compare_totals(Context *context, const Results *results, const CompareOptions *options,
                      Report *report, Value *into) {
    Leaderboard board;
    TRY(leaderboard_of_totals(context, results, options, &board));
    put_text(into, "design", "totals");
    put_leader(&board.scores, (size_t)board.order[0], results->assumes_direction, into);
    Value *models = put_list(into, "models");
    for (size_t model = 0; model < board.scores.model_count; model++) {
        put_total(&board, model, put_object(models, NULL));
    }
    put_pairs(&board, into, report);
    put_text(into, "omnibus", NULL);
    tabulate(&board, report);
    put_gate(&board.scores, options, board.requirements, board.requirement_count,
             results->missing.count > 0, into);
    for (size_t index = 0; index < board.requirement_count; index++) {
        tell_gate(&board, &board.requirements[index], report);
    }
    answer(context->arena, &board, results->assumes_direction, report);
    return ASSAY_OK;
}
