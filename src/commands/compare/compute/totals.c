/* Comparing models that are each known only by one figure. */
#include "commands/compare/compute/totals.h"

#include "base/sort.h"
#include "infer/bounds.h"
#include "infer/totals.h"
#include <math.h>

enum { MAX_MODELS_IN_PAIRS = 1000 };

static Status refuse_idle_flags(Context *context, const Scores *scores,
                                const CompareOptions *options) {
    const char *flag = options->test != NULL       ? "⟦--test⟧"
                       : options->rope > 0         ? "⟦--rope⟧"
                       : options->resamples > 0    ? "⟦--resamples⟧"
                       : options->interval != NULL ? "⟦--interval⟧"
                                                   : NULL;
    return flag == NULL ? ASSAY_OK
                        : BAD_USAGE(context,
                                    "%s needs each model's score on each task, and %s has only "
                                    "totals; leave it out",
                                    flag, scores->name);
}

Pair leaderboard_pair(const Leaderboard *board, size_t a, size_t b) {
    for (size_t index = 0; index < board->pair_count; index++) {
        Pair pair = board->pairs[index];
        if (pair.a == b && pair.b == a) {
            pair.result.estimate = estimate_negated(pair.result.estimate);
        } else if (pair.a != a || pair.b != b) {
            continue;
        }
        pair.a = a;
        pair.b = b;
        return pair;
    }
    const double difference = board->means[a].value - board->means[b].value;
    const char *reason = board->pairs->result.reason != NULL ? board->pairs->result.reason
                                                             : "neither is the baseline";
    return (Pair){.a = a,
                  .b = b,
                  .p_adjusted = NAN,
                  .result = {.estimate = estimate_without_bounds(difference, "none", reason),
                             .p = NAN,
                             .reason = reason}};
}

Estimate leaderboard_gain(const Leaderboard *board, const Pair *pair) {
    return board->scores.scale.lower_is_better ? estimate_negated(pair->result.estimate)
                                               : pair->result.estimate;
}

static Status test_pairs(Context *context, const Total *totals, Leaderboard *board) {
    const size_t count = board->scores.model_count;
    const size_t hub = board->baseline != NO_MODEL || board->has_errors ? board->baseline
                                                                        : (size_t)board->order[0];
    if (hub == NO_MODEL && count > MAX_MODELS_IN_PAIRS) {
        return BAD_USAGE(context, "%s has too many models to test in pairs; give ⟦--baseline⟧",
                         board->scores.name);
    }
    const size_t most = hub != NO_MODEL ? count - 1 : count * (count - 1) / 2;
    double *p;
    NEW(context->arena, board->pairs, most);
    NEW(context->arena, p, most);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            if (hub == NO_MODEL || a == hub || b == hub) {
                const Inference result =
                    totals_difference(&totals[a], &totals[b], board->scores.scale, board->level);
                p[board->pair_count] = result.p;
                board->pairs[board->pair_count++] = (Pair){.a = a, .b = b, .result = result};
            }
        }
        TRY(progress_poll(context));
    }
    TRY(adjust_p_values(context->arena, board->options->adjust, p, most));
    for (size_t index = 0; index < most; index++) {
        board->pairs[index].p_adjusted = p[index];
        board->pairs[index].significant = is_significant(p[index], board->level);
    }
    return ASSAY_OK;
}

/* Every comparison with NaN is false, so without a test nothing is met. */
static void judge(const Results *results, const char *name, bool must_be_better,
                  Leaderboard *board) {
    const size_t model = scores_find_model(&board->scores, name);
    if (model == NO_MODEL) {
        return;
    }
    Requirement *worst = &board->requirements[board->requirement_count++];
    *worst = (Requirement){.must_be_better = must_be_better};
    for (size_t place = 0; place < board->scores.model_count; place++) {
        const size_t rival = (size_t)board->order[place];
        if (rival == model || (board->baseline != NO_MODEL && rival != board->baseline)) {
            continue;
        }
        const Pair pair = leaderboard_pair(board, model, rival);
        const Estimate gain = leaderboard_gain(board, &pair);
        const bool is_met = must_be_better ? pair.significant && gain.value > 0
                                           : gain.low >= -board->options->tolerance;
        if (worst->rival_count++ == 0 || !is_met) {
            worst->hardest = pair;
        }
        if (!is_met) {
            worst->outcome = GATE_NOT_MET;
            return;
        }
    }
    if (results->missing.count > 0 && board->baseline == NO_MODEL &&
        !board->options->drop_missing) {
        worst->outcome = GATE_LACKS_RESULTS;
        worst->shortfall = (Shortfall){.of_rival = 1, .rival = results->missing.items->model};
    }
}

Status leaderboard_of_totals(Context *context, const Results *results,
                             const CompareOptions *options, Leaderboard *board) {
    const size_t count = results->total_count;
    const char **names;
    double *losses;
    *board = (Leaderboard){.options = options, .level = context->level};
    NEW(context->arena, names, count);
    NEW(context->arena, losses, count);
    NEW(context->arena, board->means, count);
    NEW(context->arena, board->order, count);
    const Scale scale = results->scores->scale;
    board->scores = (Scores){
        .name = results->scores->name, .scale = scale, .model_count = count, .models = names};
    for (size_t model = 0; model < count; model++) {
        const Total *total = &results->totals[model];
        names[model] = total->model;
        losses[model] = scale.lower_is_better ? total->value : -total->value;
        board->means[model] = total_interval(total, scale, context->level);
        board->has_errors |= !isnan(board->means[model].low);
    }
    TRY(check_against_scores(context, &board->scores, options));
    TRY(refuse_idle_flags(context, &board->scores, options));
    TRY(sort_order(context->arena, losses, count, board->order));
    board->baseline = scores_find_model(&board->scores, options->baseline);
    const bool trails = board->baseline != NO_MODEL && board->baseline != (size_t)board->order[0];
    board->rival = trails ? board->baseline : (size_t)board->order[1];
    TRY(test_pairs(context, results->totals, board));
    judge(results, options->require_better, true, board);
    judge(results, options->require_no_worse, false, board);
    return ASSAY_OK;
}
