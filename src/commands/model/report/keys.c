/* The JSON keys of one fitted model. */
#include "commands/model/report.h"

#include <math.h>

static void put_complexity(Value *object, Complexity size) {
    const char *const keys[] = {"nodes", "leaves", "depth", "rules", "literals", "parameters"};
    const double counts[] = {size.nodes, size.leaves,   size.depth,
                             size.rules, size.literals, size.parameters};
    const char *reason = isnan(size.rules) ? "the model is neither a tree nor a list of rules"
                                           : "the model is not a tree";
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (isfinite(counts[i]) && counts[i] == floor(counts[i])) {
            put_count(object, keys[i], (size_t)counts[i]);
        } else {
            put_number_or_reason(object, keys[i], counts[i], reason);
        }
    }
}

static void put_criteria(Value *object, const Criteria *criteria) {
    put_number_or_reason(object, "mdl", criteria->mdl.value, criteria->mdl.reason);
    put_number_or_reason(object, "aic", criteria->aic.value, criteria->aic.reason);
    put_number(object, "bic", criteria->bic.value);
    put_number(object, "log_likelihood", criteria->log_likelihood);
    put_number(object, "free_parameters", criteria->free_parameters);
    put_number(object, "model_bits", criteria->model_bits);
    put_number(object, "data_bits", criteria->data_bits);
}

static void put_optimism(Value *object, const ModelResult *model) {
    const Criteria *criteria = &model->criteria;
    put_text(object, "metric", loss_unit_metrics[criteria->unit]);
    put_number_or_reason(object, "mdl", criteria->mdl.optimism, criteria->mdl.reason);
    put_number_or_reason(object, "aic", criteria->aic.optimism, criteria->aic.reason);
    put_number(object, "bic", criteria->bic.optimism);
    put_number(object, "training", criteria->training_loss);
    put_estimate(object, "test", model->tested);
    put_estimate(object, "cross_validated", model->optimism);
}

static void put_measures(Value *rule, const ModelSummary *summary, const Segment *segment,
                         RuleMeasures found) {
    const Target *target = &summary->dataset->target;
    const char *reason = segment->decided.weight == 0
                             ? "no training row reaches it"
                             : "it decides every row, or the target does not vary";
    put_number(rule, "rows", segment->decided.weight);
    put_number(rule, "coverage", found.coverage);
    if (model_summary_has_classes(summary)) {
        put_text(rule, "prediction", target->class_names[(size_t)segment->prediction]);
        put_number_or_reason(rule, "precision", found.precision, reason);
        put_number(rule, "laplace", found.laplace);
        put_number_or_reason(rule, "lift", found.lift, reason);
    } else {
        put_number(rule, "prediction", segment->prediction);
        put_number_or_reason(rule, "sd", found.deviation, reason);
    }
    put_number_or_reason(rule, "m_estimate", found.m_estimate, reason);
    put_number(rule, "weighted_relative_accuracy", found.weighted_relative_accuracy);
    put_number_or_reason(rule, "correlation", found.correlation, reason);
}

static Status put_rules(Context *context, const ModelResult *model, Value *rules) {
    const ModelSummary *summary = &model->summary;
    for (size_t i = 0; i < summary->segment_count; i++) {
        const ArenaMark mark = arena_mark(context->arena);
        const char *conditions = NULL;
        TRY(segment_conditions(context->arena, summary, &summary->segments[i], &conditions));
        Value *rule = put_object(rules, NULL);
        put_count(rule, "number", i + 1);
        put_text(rule, "conditions", conditions);
        put_measures(rule, summary, &summary->segments[i], model->rules[i]);
        arena_rewind(context->arena, mark);
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

static void put_terms(Value *result, const Description *description) {
    Value *equations = put_list(result, "equations");
    for (size_t column = 0; column < description->equation_count; column++) {
        put_text(equations, NULL, description->equations[column]);
    }
    Value *terms = put_list(result, "terms");
    for (size_t i = 0; i < description->term_count; i++) {
        Value *term = put_object(terms, NULL);
        put_text(term, "name", description->terms[i].name);
        Value *coefficients = put_list(term, "coefficients");
        for (size_t column = 0; column < description->equation_count; column++) {
            put_number(coefficients, NULL, description->terms[i].coefficients[column]);
        }
    }
}

Status put_model_result(Context *context, const ModelResult *model, const char *text, Value *result,
                        Value **rules) {
    const ModelSummary *summary = &model->summary;
    put_text(result, "dataset", summary->dataset->name);
    put_text(result, "model", summary->name);
    put_count(result, "n", summary->training.count);
    if (summary->chosen != NULL) {
        put_text(result, "chosen", summary->chosen);
    }
    put_text(result, "text", text);
    put_complexity(put_object(result, "complexity"), summary->complexity);
    put_criteria(put_object(result, "criteria"), &model->criteria);
    put_optimism(put_object(result, "optimism"), model);
    put_terms(result, &summary->description);
    *rules = put_list(result, "rules");
    return put_rules(context, model, *rules);
}
