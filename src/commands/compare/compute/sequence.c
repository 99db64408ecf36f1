/* Taking items one by one until the answer is known. */
#include "commands/compare/compute/sequence.h"

#include "base/ask.h"
#include "base/moments.h"
#include "commands/compare/compute.h"
#include "commands/shared/prediction_scores.h"
#include "data/aggregate.h"
#include "metric/catalog.h"
#include <math.h>

static Status ask_for_limits(Context *context, const Scores *scores) {
    const Moments seen = moments_of(scores->values, scores_size(scores));
    Question question = question_start(context);
    static const double usual[] = {1, 5, 10, 100};
    for (size_t index = 0; seen.least >= 0 && index < COUNT_OF(usual); index++) {
        if (seen.greatest <= usual[index] && question.count < 2) {
            OFFER(&question, "if no score can lie outside them", {"min", "0"},
                  {"max", number_exact(usual[index]).text});
        }
    }
    return ASK(&question,
               "%s: to stop early, assay must know the least and greatest possible scores, ⟦--min⟧ "
               "and ⟦--max⟧",
               scores->name);
}

static Status check_scores(Context *context, const Scores *scores, const CompareOptions *options) {
    const double range = scores->scale.maximum - scores->scale.minimum;
    if ((scores->task_kind != TASK_ITEM && !scores->kind_is_guessed) ||
        scores->task_kind == TASK_FOLD || scores->design.clusters != NULL ||
        scores->design.periods != NULL) {
        return BAD_INPUT(
            context,
            "%s: to stop early, assay needs a score for each of many independent "
            "items; if the rows are such, give ⟦--rows items⟧, and otherwise leave out "
            "⟦--sequential⟧",
            scores->name);
    }
    if (scores->model_count > MAX_SEQUENTIAL_MODELS) {
        return BAD_INPUT(
            context,
            "%s: ⟦--sequential⟧ compares up to %d models, not %zu; choose some with ⟦--only⟧",
            scores->name, MAX_SEQUENTIAL_MODELS, scores->model_count);
    }
    TRY(isfinite(range) ? ASSAY_OK : ask_for_limits(context, scores));
    return check_against_scores(context, scores, options);
}

static Status read_scores(Context *context, const SequenceRequest *request,
                          const Arguments *arguments, Sequence *sequence, Scores *scores) {
    Results *results = &sequence->results;
    ResultsOptions input = *request->input;
    MetricList metrics;
    input.scores.keeps_items_in_order = true;
    TRY(read_command_results(context, arguments, &input, request->metrics, &metrics, results));
    if (has_model_estimates(results) ||
        (results->scores != NULL) == (results->prediction_count > 0)) {
        return BAD_INPUT(context,
                         "⟦--sequential⟧ needs each model's score or prediction for each item");
    }
    TRY(check_against_results(context, results, request->options));
    if (results->scores != NULL) {
        *scores = *results->scores;
        return ASSAY_OK;
    }
    const Metric *metric = metrics.count > 0 ? metrics.items[0] : NULL;
    TRY(metric == NULL
            ? metric_default(context, results->predictions, results->prediction_count, &metric)
            : ASSAY_OK);
    TRY(scores_of_predictions(context, results->predictions, results->prediction_count, metric,
                              scores));
    return scores->values != NULL && results->predictions->weights == NULL &&
                   isfinite(scores->scale.maximum - scores->scale.minimum)
               ? ASSAY_OK
               : BAD_INPUT(
                     context,
                     "%s: to stop early, a metric must be an unweighted mean of rows with known "
                     "limits; give ⟦-m accuracy⟧ or ⟦-m brier⟧, or a score for each item",
                     results->predictions->name);
}

/* A gate passes once it is shown against every rival. It fails once some rival is shown to lead by
 * the tolerance or, if the model must be better, to lead at all. */
static bool settles_gate(const Sequence *sequence, size_t model, size_t baseline,
                         bool must_be_better) {
    const SequentialTest *test = &sequence->test;
    bool passes = true;
    for (size_t rival = 0; model != NO_MODEL && rival < test->model_count; rival++) {
        if (rival != model && (baseline == NO_MODEL || rival == baseline)) {
            if (sequential_shows(test, rival, model, must_be_better ? NULL_ZERO : NULL_GAIN)) {
                return true;
            }
            passes &= sequential_shows(test, model, rival, must_be_better ? NULL_ZERO : NULL_LOSS);
        }
    }
    return passes;
}

/* False if the item is not whole. `*may_come` if the input does not say that it never will be. */
static bool gather_item(const Scores *runs, const Scores *means, size_t item, double *values,
                        bool *may_come) {
    bool is_whole = true;
    *may_come = false;
    for (size_t model = 0; model < means->model_count; model++) {
        values[model] = *scores_at(means, model, item);
        is_whole &= !isnan(values[model]);
        *may_come |= isnan(values[model])
                         ? scores_gap(runs, model, item).is_absent
                         : item + 1 == runs->task_count &&
                               scores_count_runs(runs, model, item) < runs->repeat_count;
    }
    return is_whole;
}

static Status take_items(Context *context, const SequenceRequest *request, const Scores *runs,
                         Sequence *sequence) {
    const CompareOptions *options = request->options;
    const Scores *means = &sequence->scores;
    const size_t baseline = scores_find_model(means, options->baseline);
    const size_t better = scores_find_model(means, options->require_better);
    const size_t no_worse = scores_find_model(means, options->require_no_worse);
    int32_t *order = NULL;
    double *values;
    size_t *lacks;
    NEW(context->arena, values, means->model_count);
    NEW(context->arena, lacks, means->model_count);
    if (request->shuffles) {
        NEW_UNSET(context->arena, order, means->task_count);
        sequential_order(context->seed, order, means->task_count);
    }
    size_t place = 0;
    for (; place < means->task_count && !sequence->has_stopped; place++) {
        bool may_come;
        const bool is_whole = gather_item(runs, means, order != NULL ? (size_t)order[place] : place,
                                          values, &may_come);
        if (may_come && sequence->waits) { /* the items that finish first are no random sample */
            break;
        }
        for (size_t model = 0; !is_whole && model < means->model_count; model++) {
            lacks[model] += isnan(values[model]) ? 1U : 0U;
        }
        if (is_whole) {
            sequential_add(&sequence->test, values);
            sequence->decision = sequential_decision(&sequence->test);
            sequence->has_stopped = better == NO_MODEL && no_worse == NO_MODEL
                                        ? sequence->decision != UNDECIDED
                                        : sequence->decision == EQUIVALENT ||
                                              (settles_gate(sequence, better, baseline, true) &&
                                               settles_gate(sequence, no_worse, baseline, false));
        }
        TRY(progress_poll(context));
    }
    sequence->results.scores = NULL;
    for (size_t model = 0; model < means->model_count; model++) {
        const Missing missing = {means->models[model], "item", 0, lacks[model], place};
        TRY(lacks[model] > 0 ? missing_add(context->arena, &sequence->results.missing, missing)
                             : ASSAY_OK);
    }
    return ASSAY_OK;
}

Status sequence_of_inputs(Context *context, const SequenceRequest *request,
                          const Arguments *arguments, Sequence *sequence) {
    Scores runs;
    *sequence = (Sequence){.waits = sequence->waits, .decision = UNDECIDED};
    TRY(read_scores(context, request, arguments, sequence, &runs));
    TRY(check_scores(context, &runs, request->options));
    TRY(scores_aggregate(context, &runs, &sequence->scores));
    TRY(request->shuffles ? ASSAY_OK : refuse_sorted_items(context, request, arguments, sequence));
    sequence->test = (SequentialTest){.model_count = runs.model_count,
                                      .scale = runs.scale,
                                      .tolerance = fmax(request->options->tolerance, 0),
                                      .level = context->level};
    TRY(sequential_open(context->arena, &sequence->test));
    TRY(take_items(context, request, &runs, sequence));
    return sequence->test.count > 0
               ? ASSAY_OK
               : BAD_INPUT(context, "%s: no item has a score from every model", runs.name);
}
