/* A ceiling check's keys. */
#include "commands/ceiling/findings.h"
#include "infer/power.h"
#include <math.h>

static const char unknown_limits[] = "the scores' limits are not known";

void ceiling_put_model(const CeilingFindings *findings, size_t model, Value *list) {
    Value *row = put_object(list, NULL);
    put_text(row, "model", findings->scores.models[model]);
    put_estimate(row, "mean", findings->means[model]);
    put_number(row, "mean_rank", findings->mean_ranks[model]);
}

void ceiling_put_suspects(const CeilingFindings *findings, Value *list) {
    const Reversals *reversals = &findings->reversals;
    for (size_t place = 0; place < reversals->suspect_count; place++) {
        const size_t task = (size_t)reversals->suspects[place];
        Value *row = put_object(list, NULL);
        put_text(row, "task",
                 findings->scores.tasks != NULL ? findings->scores.tasks[task]
                                                : number_exact((double)task + 1).text);
        put_number(row, "correlation", reversals->correlations[task]);
        put_number(row, "p_adjusted", reversals->p[task]);
    }
}

static void put_count_at(Value *tasks, const char *key, size_t count, double limit) {
    if (isnan(limit)) {
        put_number_or_reason(tasks, key, NAN, unknown_limits);
    } else {
        put_count(tasks, key, count);
    }
}

static void put_tasks(const CeilingFindings *findings, Value *tasks) {
    const Ceiling *ceiling = &findings->ceiling;
    put_count(tasks, "count", findings->scores.task_count);
    put_count_at(tasks, "all_solved", ceiling->tasks.all_solved, ceiling->top);
    put_count_at(tasks, "none_solved", ceiling->tasks.none_solved, ceiling->worst);
    put_count(tasks, "discriminating", ceiling->tasks.discriminating);
    ceiling_put_suspects(findings, put_list(tasks, "suspect"));
}

static void put_resolution(const Ceiling *ceiling, Value *resolution) {
    put_number_or_reason(resolution, "detectable_difference", ceiling->detectable,
                         isinf(ceiling->detectable)
                             ? "so few tasks can show no difference"
                             : "the leaders' differences show no spread to judge by");
    put_number(resolution, "power", USUAL_POWER);
    put_number_or_reason(resolution, "distance_to_best_possible",
                         fabs(ceiling->top - ceiling->leaders.value), unknown_limits);
}

static void put_growth(const CeilingFindings *findings, Value *growth) {
    for (size_t drawn = 1; drawn <= findings->scores.model_count; drawn++) {
        Value *row = put_object(growth, NULL);
        put_count(row, "models", drawn);
        put_number(row, "bound", findings->ceiling.growth[drawn - 1]);
    }
}

void ceiling_put_keys(const CeilingFindings *findings, Value *into) {
    const Ceiling *ceiling = &findings->ceiling;
    put_text(into, "metric", findings->scores.scale.name);
    put_text(into, "verdict", ceiling_verdict(ceiling->rule));
    put_boolean(into, "certain", ceiling->certain);
    put_estimate(into, "bound", ceiling->bound);
    put_estimate(into, "gap", ceiling->gap);
    put_estimate(into, "cross_fitted_bound", ceiling->cross_fitted_bound);
    put_estimate(into, "cross_fitted_gap", ceiling->cross_fitted_gap);
    put_number(into, "margin", ceiling->margin);

    Value *range = put_object(into, "range");
    put_number_or_reason(range, "bottom", ceiling->bottom, unknown_limits);
    put_number_or_reason(range, "top", ceiling->top, unknown_limits);
    put_number_or_reason(range, "near", ceiling->near, unknown_limits);

    Value *leaders = put_object(into, "leaders");
    put_text(leaders, "a", leader_name(findings, 0));
    put_text(leaders, "b", leader_name(findings, 1));
    put_estimate(leaders, "mean", ceiling->leaders);
    put_text(leaders, "test", ceiling->test.test->entry.name);
    put_number_or_reason(leaders, "p", ceiling->test.p, ceiling->test.reason);

    Value *models = put_list(into, "models");
    for (size_t model = 0; model < findings->scores.model_count; model++) {
        ceiling_put_model(findings, model, models);
    }
    put_tasks(findings, put_object(into, "tasks"));
    put_resolution(ceiling, put_object(into, "resolution"));
    put_number(into, "second_best_bound", ceiling->second_best_bound);
    put_growth(findings, put_list(into, "growth"));
}
