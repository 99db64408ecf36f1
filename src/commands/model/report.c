/* Fitted models as a Report: their text, size, criteria, optimism and rules. */
#include "commands/model/report.h"

#include "commands/model/inspection.h"
#include "commands/run/compute.h"
#include "commands/shared/leak_report.h"
#include "learn/cautions.h"
#include "metric/catalog.h"
#include "report/figure.h"

#include <math.h>
#include <string.h>

static Status test_on_splits(Context *context, const ModelQuestion *question, const Splits *splits,
                             const Spec *learner, Inspection *inspection) {
    const char *name = loss_unit_metrics[inspection->criteria.unit];
    DatasetRun run = {.dataset = *question->dataset, .splits = *splits};
    Experiment experiment = {.stage = "training",
                             .runs = &run,
                             .run_count = 1,
                             .learners = learner,
                             .learner_count = 1,
                             .tuning = question->tuning};
    IntervalOptions options = {0};
    RunResults findings;
    TRY(parameters_reset(context, interval_options.parameters, &options));
    TRY(metrics_parse(context, &(TextList){.items = &name, .count = 1}, &experiment.metrics));
    TRY(experiment_run(context, &experiment));
    TRY(run_estimate(context, &experiment, &options, &findings));
    inspection->tested = findings.cards.items[0].figures[0].estimate;
    return ASSAY_OK;
}

static void add_count(Buffer *words, double count, const char *one, const char *many) {
    buffer_format(words, "%s %s",
                  count == floor(count) ? number_count((size_t)count).text
                                        : show(count, STYLE_PLAIN).text,
                  count == 1 ? one : many);
}

static Status tell_answer(Arena *arena, const Inspection *inspection, Report *report) {
    const ModelSummary *summary = &inspection->summary;
    const Complexity size = summary->complexity;
    Buffer words = {.arena = arena};
    buffer_format(&words, "%s ", summary->name);
    if (summary->chosen != NULL) {
        buffer_format(&words, "chooses %s and ", summary->chosen);
    }
    buffer_format(&words, "predicts %s with ", summary->dataset->target_name);
    if (summary->description.branch_count > 0) {
        buffer_add(&words, "a tree of ");
        add_count(&words, size.leaves, "leaf and ", "leaves and ");
        add_count(&words, size.nodes, "node", "nodes");
    } else if (summary->description.rule_count > 0) {
        add_count(&words, size.rules, "rule and ", "rules and ");
        add_count(&words, size.literals, "condition", "conditions");
    } else {
        add_count(&words, size.parameters, "parameter", "parameters");
    }
    const Criteria *criteria = &inspection->criteria;
    const Style style = criteria->unit == UNIT_ERROR ? STYLE_PERCENT : STYLE_PLAIN;
    static const char *const losses[] = {
        [UNIT_ERROR] = "error", [UNIT_LOG_LOSS] = "log loss", [UNIT_MSE] = "mean squared error"};
    buffer_format(&words, ". Its %s is %s on the %s row%s that it learnt from, and %s when tested.",
                  losses[criteria->unit], show(criteria->training_loss, style).text,
                  number_count(summary->training.count).text, plural(summary->training.count),
                  show(inspection->tested.value, style).text);
    const char *text = NULL;
    TRY(buffer_finish(&words, &text));
    report_answer(report, "%s", text);
    return ASSAY_OK;
}

static void show_text(const ModelSummary *summary, size_t most_lines, Report *report) {
    size_t lines = 0;
    const char *end = summary->text;
    for (const char *at = end; (at = strchr(at, '\n')) != NULL; at++) {
        end = ++lines <= most_lines ? at : end;
    }
    report_heading(report, "The model of %s", summary->name);
    report_verbatim(report, "%.*s", (int)(end - summary->text), summary->text);
    if (lines > most_lines) {
        report_paragraph(report, "... and %s more line%s; raise --lines, or use ⟦--format json⟧.",
                         number_count(lines - most_lines).text, plural(lines - most_lines));
    }
}

static Status show_rules(Arena *arena, const Inspection *inspection, size_t index,
                         size_t most_lines, Report *report) {
    const ModelSummary *summary = &inspection->summary;
    const char *name = index == 0 ? "rules" : arena_format(arena, "rules-%zu", index + 1);
    TRY(allocated(name));
    View *view =
        report_table(report, name, inspection->rules, "Each %s of %s, on the training rows",
                     summary->description.branch_count > 0 ? "leaf" : "rule", summary->name);
    const bool has_classes = model_summary_has_classes(summary);
    view_column(view, "#", "number", STYLE_PLAIN);
    view_column(view, "predicts", "prediction", STYLE_PLAIN);
    view_column(view, "coverage", "coverage", STYLE_PERCENT);
    if (has_classes) {
        view_column(view, "precision", "precision", STYLE_PERCENT);
        view_column(view, "Laplace", "laplace", STYLE_PERCENT);
        view_column(view, "m-estimate", "m_estimate", STYLE_PERCENT);
        view_column(view, "lift", "lift", STYLE_PLAIN);
    } else {
        view_column(view, "deviation", "sd", STYLE_PLAIN);
        view_column(view, "m-estimate", "m_estimate", STYLE_PLAIN);
    }
    view_column(view, "WRAcc", "weighted_relative_accuracy", STYLE_PLAIN);
    view_column(view, "correlation", "correlation", STYLE_PLAIN);
    view_limit(view, most_lines);
    return report_wants_figures(report) ? draw_rules(arena, summary, inspection->rules, report)
                                        : ASSAY_OK;
}

typedef struct Heading {
    const char *words;
    const char *path;
} Heading;

static const Heading size_columns[] = {{"nodes", "complexity.nodes"},
                                       {"leaves", "complexity.leaves"},
                                       {"depth", "complexity.depth"},
                                       {"rules", "complexity.rules"},
                                       {"literals", "complexity.literals"},
                                       {"parameters", "complexity.parameters"},
                                       {"AIC", "criteria.aic"},
                                       {"BIC", "criteria.bic"},
                                       {"MDL bits", "criteria.mdl"},
                                       {0}};

static const Heading optimism_columns[] = {{"metric", "optimism.metric"},
                                           {"training", "optimism.training"},
                                           {"measured optimism", "optimism.cross_validated"},
                                           {"by AIC", "optimism.aic"},
                                           {"by BIC", "optimism.bic"},
                                           {"by MDL", "optimism.mdl"},
                                           {0}};

/* People are spared a column that applies to none of the models. */
static void show_columns(View *view, const Value *results, const Heading *columns) {
    view_for(view, AUDIENCE_PEOPLE);
    view_column(view, "model", "model", STYLE_PLAIN);
    for (; columns->words != NULL; columns++) {
        bool applies = false;
        for (size_t i = 0; i < assay_value_count(results); i++) {
            const Value *cell = assay_value_find(assay_value_at(results, i), columns->path);
            applies |= assay_value_type(cell) != ASSAY_NULL;
        }
        if (applies) {
            view_column(view, columns->words, columns->path, STYLE_PLAIN);
        }
    }
}

static void show_summary(const Value *results, const Splits *splits, Report *report) {
    show_columns(report_table(report, "size", results,
                              "Size, and criteria that weigh it against fit (lower is better)"),
                 results, size_columns);
    show_columns(report_table(report, "optimism", results,
                              "Optimism: how much worse a model does on new rows than in training"),
                 results, optimism_columns);
    report_method(report, "Optimism was measured by %s, less the final model's training loss.",
                  splits->description);
    report_method(report, "MDL is a two-part code of the model and of the targets given the model, "
                          "in bits; AIC and BIC need a model that maximises a likelihood.");
}

/* The main table, which CSV gives. */
static void add_tidy_table(const Value *results, Report *report) {
    View *view = report_table(report, "models", results, "Models");
    view_for(view, AUDIENCE_PROGRAMS);
    view_column(view, "model", "model", STYLE_PLAIN);
    for (const Heading *at = size_columns; at->words != NULL; at++) {
        view_column(view, strchr(at->path, '.') + 1, at->path, STYLE_PLAIN);
    }
}

static Status inspect(Context *context, const ModelQuestion *question, const Splits *splits,
                      Inspection *inspections) {
    Dataset *dataset = question->dataset;
    PreparedLearner *learners = NULL;
    Rows rows;
    NEW(context->arena, learners, question->learner_count);
    TRY(first_rows(context->arena, dataset->row_count - dataset->held_out_count, &rows));
    for (size_t i = 0; i < question->learner_count; i++) {
        TRY(model_summary_check(context, &question->learners[i]));
        TRY(prepared_learner_open(context, dataset, &question->learners[i], question->tuning,
                                  &learners[i]));
        note_peeking(context, &question->learners[i]);
    }
    TRY(tuning_check_splits(context, dataset, splits, question->learners, question->learner_count,
                            question->tuning));
    for (size_t i = 0; i < question->learner_count; i++) {
        Inspection *inspection = &inspections[i];
        TRY(model_summary_make(context, &learners[i], rows, (Rows){0}, &inspection->summary));
        TRY(model_summary_criteria(context, &inspection->summary, &inspection->criteria));
        TRY(test_on_splits(context, question, splits, &question->learners[i], inspection));
    }
    return ASSAY_OK;
}

Status report_models(Context *context, const ModelQuestion *question, Report *report) {
    const Population population = population_of(question->dataset);
    Splits splits;
    Inspection *inspections = NULL;
    TRY(splits_make(context, question->plan, &population, &splits));
    TRY(warn_of_leaks(context, question->dataset, &splits));
    NEW(context->arena, inspections, question->learner_count);
    TRY(inspect(context, question, &splits, inspections));
    Value *results = put_list(report_root(report), "results");
    add_tidy_table(results, report);
    for (size_t i = 0; i < question->learner_count; i++) {
        TRY(put_inspection(context, question->prior_rows, &inspections[i],
                           put_object(results, NULL)));
        TRY(tell_answer(context->arena, &inspections[i], report));
        show_text(&inspections[i].summary, question->most_lines, report);
        if (inspections[i].summary.segment_count > 1) {
            TRY(show_rules(context->arena, &inspections[i], i, question->most_lines, report));
            report_method(report,
                          "A leaf or rule is measured on the training rows that it decides. WRAcc "
                          "is weighted relative accuracy, and the m-estimate has m = %s.",
                          number_exact(question->prior_rows).text);
        }
    }
    show_summary(results, &splits, report);
    if (question->dataset->weights != NULL) {
        report_method(report,
                      "A weight counts as that many copies of its row, so AIC, BIC and MDL take n "
                      "to be %s and change with the weights' scale. R's lm and glm count rows.",
                      show(inspections->summary.weight, STYLE_PLAIN).text);
    }
    return ASSAY_OK;
}
