/* The keys of an ROC analysis, and its tables for programs. */
#include "commands/roc/report/parts.h"
#include <math.h>

static const char no_threshold[] = "this classifier has no threshold";

static void put_rates(Value *object, Rates rates) {
    put_number(object, "fpr", rates.fpr);
    put_number(object, "tpr", rates.tpr);
}

static void put_point(const RocFindings *findings, const RocPoint *point, Value *object) {
    put_text(object, "model", roc_model_name(findings, point->model));
    put_number_or_reason(object, "threshold", point->threshold, no_threshold);
    put_rates(object, point->rates);
}

static void put_outcome(const RocFindings *findings, Rates rates, Value *object) {
    put_number(object, "accuracy", expected_accuracy(&findings->choice.conditions, rates));
    put_number(object, "cost", expected_cost(&findings->choice.conditions, rates));
    put_number_or_reason(object, "precision",
                         expected_precision(&findings->choice.conditions, rates),
                         "nothing is predicted positive");
    put_number(object, "flagged", expected_flagged(&findings->choice.conditions, rates));
}

static void put_band(const Context *context, const RocFindings *findings, const RocCurve *curve,
                     Value *list) {
    enum { STEPS = 20 };
    for (size_t step = 1; step < STEPS; step++) {
        const double fpr = (double)step / STEPS;
        Value *object = put_object(list, NULL);
        put_number(object, "fpr", fpr);
        put_estimate(object, "tpr", roc_band(&findings->choice.rows, curve, fpr, context->level));
    }
}

static void put_decision_curve(const Conditions *conditions, const RocCurve *curve, bool with_name,
                               Value *list) {
    for (size_t i = 0; i < DECISION_RISKS; i++) {
        const double risk = decision_risk(i);
        Value *object = put_object(list, NULL);
        if (with_name) {
            put_text(object, "model", curve->name);
        }
        put_number(object, "threshold", risk);
        put_number(object, "net_benefit",
                   expected_net_benefit(conditions, curve->at_risks[i], risk));
        put_number(object, "treat_all", expected_net_benefit(conditions, plain_rates(1, 1), risk));
        put_number(object, "treat_none", 0);
    }
}

static void put_hull(const RocFindings *findings, Value *list) {
    const PointList *hull = &findings->choice.hull;
    for (size_t corner = 0; corner < hull->count; corner++) {
        Value *object = put_object(list, NULL);
        put_point(findings, &hull->items[corner], object);
        Value *slopes = put_object(object, "slopes");
        put_number_or_reason(slopes, "low", hull_slope(hull, corner + 1),
                             "infinite: it is best only if missed positives cost nothing");
        put_number_or_reason(slopes, "high", hull_slope(hull, corner),
                             "infinite: no slope is too steep for it");
    }
}

static void put_cost_curve(const PointList *hull, Value *into) {
    Value *list = put_list(into, "cost_curve");
    double previous = -1;
    for (size_t corner = 0; corner <= hull->count; corner++) {
        const CostPoint point = hull_cost_point(hull, corner);
        if (point.probability_cost > previous) {
            Value *object = put_object(list, NULL);
            put_number(object, "probability_cost", point.probability_cost);
            put_number(object, "normalized_cost", point.normalized_cost);
        }
        previous = point.probability_cost;
    }
}

static void put_curve(const RocFindings *findings, const RocCurve *curve, bool with_name,
                      Value *list) {
    for (size_t i = 0; i < curve->points.count; i++) {
        const RocPoint *point = &curve->points.items[i];
        const double precision = roc_precision(findings, point);
        const char *reason = isnan(precision) ? "nothing is predicted positive" : no_threshold;
        Value *object = put_object(list, NULL);
        if (with_name) {
            put_text(object, "model", curve->name);
        }
        put_number_or_reason(object, "threshold", point->threshold, reason);
        put_rates(object, point->rates);
        put_number_or_reason(object, "precision", precision, reason);
    }
}

static void put_model(const Context *context, const RocFindings *findings, int32_t model,
                      Value *object) {
    static const char *const kinds[] = {
        [CURVE_OF_SCORES] = "scores", [CURVE_OF_CLASSES] = "classes", [CURVE_GIVEN] = "points"};
    static const char *const positions[] = {[POSITION_ON_HULL] = "on-hull",
                                            [POSITION_TIED] = "tied",
                                            [POSITION_UNDER_HULL] = "under-hull"};
    const RocCurve *curve = &findings->choice.curves[model];
    put_text(object, "model", curve->name);
    put_text(object, "kind", kinds[curve->kind]);
    put_text(object, "standing", positions[curve->position]);
    if (curve->kind == CURVE_OF_SCORES) {
        put_number(object, "auc", curve->auc.value);
        put_estimate(object, "auc_interval", findings->aucs[model]);
        put_band(context, findings, curve, put_list(object, "band"));
        put_number(object, "average_precision", curve->average_precision.value);
    }
    put_number_or_reason(object, "win_share", roc_win_share(findings, model),
                         findings->stability.reason);
    Value *best = put_object(object, "optimal");
    put_point(findings, &curve->best, best);
    put_outcome(findings, curve->best.rates, best);
    put_number(object, "curve_tolerance", curve->is_thinned ? CURVE_TOLERANCE : 0);
    put_curve(findings, curve, false, put_list(object, "curve"));
    put_cost_curve(&curve->hull, object);
    if (curve->at_risks != NULL) {
        put_decision_curve(&findings->choice.conditions, curve, false,
                           put_list(object, "decision_curve"));
    }
}

static void put_optimal(const RocFindings *findings, Value *object) {
    const RocPoint *best = &findings->choice.best;
    const Stability *stability = &findings->stability;
    put_point(findings, best, object);
    put_outcome(findings, best->rates, object);
    put_estimate(object, "threshold_interval", stability->threshold);
    put_number_or_reason(object, "win_share", roc_win_share(findings, best->model),
                         stability->reason);
    put_estimate(object, "cross_fitted_cost", stability->cost);
    put_estimate(object, "cross_fitted_fpr", stability->fpr);
    put_estimate(object, "cross_fitted_tpr", stability->tpr);
    put_estimate(object, "cross_fitted_precision", stability->precision);
    put_estimate(object, "cross_fitted_flagged", stability->flagged);
    if (findings->choice.rows.predictions != NULL) {
        put_estimate(object, "cross_fitted_flagged_count",
                     roc_count_of(findings, stability->flagged));
    }
}

static View *view_points(Report *report, const char *name, const Value *points) {
    View *view = report_table(report, name, points, "%s", name);
    view_for(view, AUDIENCE_PROGRAMS);
    view_keys(view, "model", "threshold", "fpr", "tpr", NULL);
    return view;
}

static void put_mix(const RocFindings *findings, Value *object, Report *report) {
    const Mix *mix = &findings->mix;
    put_rates(object, mix->rates);
    put_outcome(findings, mix->rates, object);
    Value *parts = put_list(object, "parts");
    for (size_t i = 0; i < 2; i++) {
        Value *part = put_object(parts, NULL);
        put_point(findings, &mix->corners[i], part);
        put_number(part, "share", i == 0 ? 1 - mix->second_share : mix->second_share);
    }
    view_column(view_points(report, "mix", parts), "share", "share", STYLE_PLAIN);
}

static void put_conditions(const RocFindings *findings, Value *into) {
    static const char *const sources[] = {[PREVALENCE_GIVEN] = "given",
                                          [PREVALENCE_OF_DATA] = "data",
                                          [PREVALENCE_ASSUMED] = "assumed"};
    const Conditions *conditions = &findings->choice.conditions;
    if (findings->positive != NULL) {
        put_text(into, "positive", findings->positive);
    }
    put_number(into, "prevalence", conditions->prevalence);
    put_text(into, "prevalence_source", sources[findings->prevalence_source]);
    put_number(into, "cost_fp", conditions->cost_fp);
    put_number(into, "cost_fn", conditions->cost_fn);
    put_number(into, "cost_tn", conditions->cost_tn);
    put_number(into, "cost_tp", conditions->cost_tp);
    for (size_t side = 0; side < 2; side++) {
        if (roc_cost_column(findings, side) != NULL) {
            put_text(into, side == 0 ? "cost_fp_column" : "cost_fn_column",
                     roc_cost_column(findings, side)->name);
        }
    }
    static const char *const limits[] = {[MAX_FPR] = "max_fpr",
                                         [MAX_FLAGGED] = "top",
                                         [MIN_PRECISION] = "min_precision",
                                         [MIN_RECALL] = "min_recall"};
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (!isnan(conditions->limits[limit])) {
            put_number(into, limits[limit], conditions->limits[limit]);
        }
    }
    put_number_or_reason(into, "slope", iso_performance_slope(conditions),
                         "the slope is infinite, since missed positives cost nothing");
}

void roc_put_keys(const Context *context, const RocFindings *findings, Report *report) {
    Value *into = report_root(report);
    const Choice *choice = &findings->choice;
    put_conditions(findings, into);
    put_boolean(into, "recommended", findings->advice == ADVICE_USE_BEST);
    put_optimal(findings, put_object(into, "optimal"));
    Value *hull = put_list(into, "hull");
    put_hull(findings, hull);
    put_cost_curve(&choice->hull, into);
    Value *never_best = put_list(into, "never_best");
    Value *models = put_list(into, "models");
    Value *curves = report_loose_list(report);
    Value *benefits = report_loose_list(report);
    bool has_risks = false;
    for (size_t model = 0; model < choice->curve_count; model++) {
        if (choice->curves[model].position == POSITION_UNDER_HULL) {
            put_text(never_best, NULL, choice->curves[model].name);
        }
        put_model(context, findings, (int32_t)model, put_object(models, NULL));
        put_curve(findings, &choice->curves[model], true, curves);
        if (choice->curves[model].at_risks != NULL) {
            put_decision_curve(&choice->conditions, &choice->curves[model], true, benefits);
            has_risks = true;
        }
    }
    View *view = view_points(report, "hull", hull);
    view_column(view, "slope_low", "slopes.low", STYLE_PLAIN);
    view_column(view, "slope_high", "slopes.high", STYLE_PLAIN);
    view_column(view_points(report, "curves", curves), "precision", "precision", STYLE_PLAIN);
    if (has_risks) {
        view = report_table(report, "decision_curve", benefits, "decision_curve");
        view_for(view, AUDIENCE_PROGRAMS);
        view_keys(view, "model", "threshold", "net_benefit", "treat_all", NULL);
    }
    if (findings->mix.corners != NULL) {
        put_mix(findings, put_object(into, "mix"), report);
    }
}
