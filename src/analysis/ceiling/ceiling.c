/* A ceiling check, from Scores to a Report. */
#include "analysis/ceiling/findings.h"
#include "infer/interval.h"
#include "infer/ranks.h"
#include <math.h>

static const Parameter ceiling_parameters[] = {
    {.name = "margin",
     .kind = PARAMETER_NUMBER,
     .offset = offsetof(CeilingOptions, margin),
     .minimum = 0,
     .maximum = INFINITY,
     .placeholder = "X",
     .help = "the least room that matters, in the scores' own unit"},
    {0}};

const OptionGroup ceiling_options = {.title = "Ceiling check", .parameters = ceiling_parameters};

static Status check_size(Context *context, const Scores *scores) {
    if (scores->model_count < 2) {
        return BAD_INPUT(context,
                         "%s has scores for one model, '%s', and a ceiling check needs two; add "
                         "a column for each model, after one that names the tasks",
                         scores->name, scores->models[0]);
    }
    if (scores->task_count < 2) {
        return BAD_INPUT(context,
                         "%s has one %s that all models were scored on, and a ceiling check needs "
                         "two; give scores task by task, not only their means",
                         scores->name, scores_task_noun(scores));
    }
    return ASSAY_OK;
}

static Status check_margin(Context *context, const Scores *scores, double margin) {
    const double range = scores->scale.maximum - scores->scale.minimum;
    if (margin >= range) {
        return BAD_USAGE(context,
                         "--margin %s spans the scores' whole range, %s to %s; give it in their "
                         "own unit",
                         number_exact(margin).text, number_exact(scores->scale.minimum).text,
                         number_exact(scores->scale.maximum).text);
    }
    return ASSAY_OK;
}

static Status summarise_models(Context *context, const Scores *means, CeilingFindings *findings) {
    NEW(context->arena, findings->means, means->model_count);
    for (size_t model = 0; model < means->model_count; model++) {
        const double *values = scores_at(means, model, 0);
        if (means->task_kind == TASK_FOLD) {
            findings->means[model] =
                estimate_over_splits(values, means->resampling, means->scale, context->level);
        } else {
            TRY(estimate_mean(context, values, means->task_count, means->clusters,
                              means->cluster_count, means->scale, &findings->means[model]));
        }
        TRY(progress_poll(context));
    }
    ModelRanks ranks;
    TRY(rank_models(context, means, NULL, &ranks));
    findings->mean_ranks = ranks.means;
    return ASSAY_OK;
}

Status ceiling_of_scores(Context *context, const Scores *scores, const CeilingOptions *options,
                         Report *report, Value *into) {
    const bool is_fraction = scores->scale.is_fraction;
    CeilingFindings findings = {.task = scores_task_noun(scores),
                                .score_style = is_fraction ? STYLE_PERCENT : STYLE_PLAIN,
                                .difference_style = is_fraction ? STYLE_POINTS : STYLE_PLAIN,
                                .stands_alone = into == report_root(report)};
    Scores means;
    TRY(check_margin(context, scores, options->margin));
    TRY(scores_keep_shared(context, scores, &findings.scores));
    TRY(check_size(context, &findings.scores));
    TRY(scores_task_means(context, &findings.scores, &means));
    TRY(ceiling_measure(context, &findings.scores, &means, options->margin, &findings.ceiling));
    TRY(summarise_models(context, &means, &findings));

    ceiling_put_keys(&findings, into);
    TRY(ceiling_answer(context, &findings, report));
    TRY(ceiling_evidence(context, &findings, report, into));
    ceiling_advise(&findings, report);
    return ASSAY_OK;
}
