/* A ceiling check, from Scores to a Report. */
#include "base/moments.h"
#include "commands/ceiling/findings.h"
#include "data/aggregate.h"
#include "infer/interval.h"
#include "infer/interval/splits.h"
#include "infer/ranks.h"
#include <math.h>
#include <string.h>

enum { MAX_PARTS_SHOWN = 20 };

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

static Status check_design(Context *context, const Scores *scores) {
    if (scores->model_resampling != NULL) {
        return BAD_INPUT(context,
                         "%s: the models were tested on different splits, so no split has a best "
                         "score; test them on the same ones",
                         scores->name);
    }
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
        return BAD_USAGE(
            context,
            "⟦--margin %s⟧ spans the scores' whole range, %s to %s; give it in their own unit",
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
            findings->means[model] = estimate_over_splits(values, means->design.resampling,
                                                          means->scale, context->level);
        } else {
            TRY(estimate_mean(context, values, means->task_count, means->design.clusters,
                              means->design.cluster_count, means->scale, &findings->means[model]));
        }
        TRY(progress_poll(context));
    }
    ModelRanks ranks;
    TRY(rank_models(context, means, NULL, &ranks));
    findings->mean_ranks = ranks.means;
    return ASSAY_OK;
}

/* Sets `chance` from the baseline's scores, which it returns by task. */
static Status take_baseline(Context *context, const char *name, Scores *means,
                            const double **baseline) {
    const size_t model = scores_find_model(means, name);
    if (model != NO_MODEL) {
        *baseline = scores_at(means, model, 0);
        means->chance = moments_of(*baseline, means->task_count).mean;
        return ASSAY_OK;
    }
    return BAD_USAGE(context, "⟦--baseline⟧: %s has no model '%s'; %s", means->name, name,
                     suggest_name(context->arena, name, means->models, means->model_count));
}

/* Cuts both down to the `count` best models, which keep their order. */
static Status keep_top(Context *context, size_t count, Scores *scores, Scores *means) {
    const size_t size = scores->task_count * scores->repeat_count;
    double *values;
    int32_t *order;
    bool *is_kept;
    const char **models;
    TRY(order_by_mean(context, means, &values, &order));
    if (values[order[count]] == values[order[count - 1]]) {
        add_note(context, NOTE_TIED_AT_CUT,
                 "In %s, ⟦--top %zu⟧ keeps %s and leaves out %s, which scores the same, so the "
                 "order of the input decided. Choose another number to keep or drop them together.",
                 scores->name, count, scores->models[order[count - 1]],
                 scores->models[order[count]]);
    }
    NEW(context->arena, is_kept, scores->model_count);
    NEW(context->arena, models, count);
    NEW_UNSET(context->arena, values, count * size);
    for (size_t place = 0; place < count; place++) {
        is_kept[order[place]] = true;
    }
    for (size_t model = 0, kept = 0; model < scores->model_count; model++) {
        if (is_kept[model]) {
            memcpy(values + kept * size, scores_at(scores, model, 0), size * sizeof *values);
            models[kept++] = scores->models[model];
        }
    }
    scores->model_count = count;
    scores->models = models;
    scores->optimistic = NULL;
    scores->values = values;
    scores->gaps = NULL;
    return scores_aggregate(context, scores, means);
}

/* `shared` has no gaps. Reversals are sought before --top, since among models picked for their
 * totals, doing well on one task goes with doing badly on the rest. */
static Status examine(Context *context, const Scores *shared, const CeilingOptions *options,
                      CeilingFindings *findings) {
    const bool is_fraction = shared->scale.is_fraction;
    *findings = (CeilingFindings){.scores = *shared,
                                  .field_size = shared->model_count,
                                  .baseline = options->baseline,
                                  .task = scores_task_noun(shared),
                                  .score_style = is_fraction ? STYLE_PERCENT : STYLE_PLAIN,
                                  .difference_style = is_fraction ? STYLE_POINTS : STYLE_PLAIN};
    Scores *scores = &findings->scores;
    Scores means;
    const double *baseline = NULL;
    TRY(check_margin(context, scores, options->margin));
    TRY(check_design(context, scores));
    TRY(scores_aggregate(context, scores, &means));
    if (options->baseline != NULL) {
        TRY(take_baseline(context, options->baseline, &means, &baseline));
        scores->chance = means.chance;
    }
    TRY(find_reversals(context, &means, &findings->reversals));
    if (options->top > 0 && (size_t)options->top < scores->model_count) {
        TRY(keep_top(context, (size_t)options->top, scores, &means));
    }
    TRY(ceiling_measure(context, scores, &means, baseline, options->margin, &findings->ceiling));
    return summarise_models(context, &means, findings);
}

/* Everything but the advice, which must come last. */
static Status tell(Context *context, const Scores *scores, const CeilingOptions *options,
                   Report *report, Value *into, CeilingFindings *findings) {
    Scores shared;
    TRY(scores_keep_shared(context, scores, &shared));
    TRY(examine(context, &shared, options, findings));
    findings->stands_alone = into == report_root(report);
    ceiling_put_keys(findings, into);
    TRY(ceiling_answer(context, findings, report));
    TRY(ceiling_figures(context, findings, report));
    TRY(ceiling_evidence(context, findings, report));
    return findings->stands_alone ? ceiling_tell_tasks(context, findings, report) : ASSAY_OK;
}

Status ceiling_of_scores(Context *context, const Scores *scores, const CeilingOptions *options,
                         Report *report, Value *into) {
    CeilingFindings findings;
    TRY(tell(context, scores, options, report, into, &findings));
    ceiling_advise(&findings, report);
    return ASSAY_OK;
}

static Status put_part(Context *context, const Scores *part, const CeilingOptions *options,
                       Value *row) {
    Scores shared;
    CeilingFindings findings;
    put_text(row, "dataset", part->name);
    TRY(scores_match_tasks(context, part, &shared));
    if (shared.model_count < 2 || shared.task_count < 2) {
        put_number_or_reason(row, "verdict", NAN, "it needs two models that share two scores");
        return ASSAY_OK;
    }
    if (options->baseline != NULL && scores_find_model(part, options->baseline) == NO_MODEL) {
        put_number_or_reason(row, "verdict", NAN, "the baseline has no scores here");
        return ASSAY_OK;
    }
    TRY(scores_keep_shared(context, part, &shared));
    TRY(examine(context, &shared, options, &findings));
    ceiling_put_keys(&findings, row);
    put_style(row, findings.score_style);
    return ASSAY_OK;
}

Status ceiling_of_parts(Context *context, const Scores *overall, const Scores *parts,
                        size_t part_count, const CeilingOptions *options, Report *report) {
    CeilingFindings findings;
    TRY(tell(context, overall, options, report, report_root(report), &findings));
    Value *rows = put_list(report_root(report), "by_dataset");
    for (size_t part = 0; part < part_count; part++) {
        const ArenaMark mark = arena_mark(context->arena);
        TRY(put_part(context, &parts[part], options, put_object(rows, NULL)));
        arena_rewind(context->arena, mark);
    }
    View *view = report_table(report, "by_dataset", rows, "Each on its own");
    view_column(view, "task", "dataset", STYLE_PLAIN);
    view_column(view, "size", "tasks.count", STYLE_PLAIN);
    view_column(view, "leaders", "leaders.mean.value", findings.score_style);
    view_column(view, "best on each", "bound.value", findings.score_style);
    view_column(view, "verdict", "verdict", STYLE_PLAIN);
    view_column(view, "certain", "certain", STYLE_PLAIN);
    view_limit(view, MAX_PARTS_SHOWN);
    ceiling_advise(&findings, report);
    return ASSAY_OK;
}
