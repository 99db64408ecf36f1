/* Which analyses apply to some results. */
#include "commands/report/compute.h"

#include "base/text.h"

Status drop_assumed_classes(Arena *arena, Results *results) {
    const Predictions *given = results->predictions;
    if (results->prediction_count != 1 || given->actual.costs != NULL) {
        return ASSAY_OK;
    }
    ModelOutputs *models = NULL;
    NEW(arena, models, given->model_count);
    for (size_t i = 0; i < given->model_count; i++) {
        models[i] = given->models[i];
        if (!models[i].decision_is_assumed || models[i].scores == NULL) {
            return ASSAY_OK;
        }
        models[i].classes = NULL;
        models[i].has_threshold = false;
    }
    NEW(arena, results->predictions, 1);
    *results->predictions = *given;
    results->predictions->models = models;
    return ASSAY_OK;
}

Status check_rivals(Context *context, const Results *results, const char *why_unpaired) {
    bool found = results->votes != NULL ||
                 (results->judged != NULL && results->judged->ratings.model_count > 1);
    for (size_t set = 0; set < results->prediction_count; set++) {
        const Predictions *predictions = &results->predictions[set];
        found |= predictions->model_count > 1 ||
                 !text_equal(predictions->models->name, results->predictions->models->name);
    }
    for (size_t set = 0; set < scores_benchmark_count(results->scores); set++) {
        const Scores *scores = scores_benchmark(results->scores, set);
        found |= scores->model_count > 1 ||
                 !text_equal(*scores->models, *scores_benchmark(results->scores, 0)->models);
    }
    if (!found) {
        return BAD_INPUT(context, "it needs two models, and the input has one");
    }
    return why_unpaired != NULL ? BAD_INPUT(context, "%s", why_unpaired) : ASSAY_OK;
}

Status check_benchmark(Context *context, const Results *results) {
    return results->prediction_count != 1
               ? ASSAY_OK
               : BAD_INPUT(context, "it is for benchmarks, and these are predictions on one data "
                                    "set; ⟦`assay ceiling`⟧ checks them all the same");
}

Status check_curves(Context *context, const Results *results) {
    const Predictions *first = results->predictions;
    if (results->prediction_count == 0) {
        return BAD_INPUT(context,
                         "it needs a prediction for each row, and the input holds finished scores");
    }
    if (results->prediction_count > 1) {
        return text_equal(first[0].models->name, first[1].models->name)
                   ? ASSAY_OK /* several data sets, of which the analysis itself tells */
                   : BAD_INPUT(context, "it needs every model tested on the same rows");
    }
    if (first->actual.kind != TARGET_CLASSES) {
        return BAD_INPUT(context, "it is for two classes, and these models predict %s",
                         target_kind_noun(first->actual.kind));
    }
    if (first->actual.class_count != 2) {
        return BAD_INPUT(context,
                         "it is for two classes, not %zu; ⟦`assay roc --positive CLASS`⟧ sets one "
                         "against the rest",
                         first->actual.class_count);
    }
    for (size_t model = 0; model < first->model_count; model++) {
        if (first->models[model].scores != NULL) {
            return ASSAY_OK;
        }
    }
    return BAD_INPUT(context,
                     "it needs scores or probabilities, and the input has only predicted classes");
}
