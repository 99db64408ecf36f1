/* Reading results for a command, which unlike the readers knows the metrics. */
#include "commands/shared/results_input.h"

#include "data/aggregate.h"
#include "data/relative.h"
#include "infer/reversed_scores.h"
#include "metric/catalog.h"

#include <math.h>
#include <string.h>

enum { MAX_NAMED_MODELS = 5 };

Status note_reversed_scores(Context *context, Results *results) {
    for (size_t i = 0; i < results->prediction_count; i++) {
        const Predictions *predictions = &results->predictions[i];
        TextList models = {0};
        TRY(find_reversed_scores(context->arena, predictions, &models));
        if (models.count == 0) {
            continue;
        }
        results->has_reversed_scores = true;
        const char *names =
            predictions->model_count == 1
                ? "the model"
                : names_text(context->arena, models.items, models.count, MAX_NAMED_MODELS);
        add_note(context, NOTE_REVERSED_SCORES,
                 "On %s, the scores of %s run the wrong way: '%s' gets the lower ones, so the "
                 "better a model is, the worse it looks. If a high score stands for the other "
                 "class, name that with ⟦--positive⟧, or reverse the scores.",
                 predictions->name, names,
                 predictions->actual.class_names[predictions->actual.positive]);
    }
    return ASSAY_OK;
}

/* The type of a spec with parameters, such as fbeta:beta=2, or NULL. */
static const Entry *type_of_spec(const char *spec) {
    for (size_t index = 0; index < metric_catalog.count; index++) {
        const Entry *entry = metric_catalog.entries[index];
        if (entry->parameters != NULL && text_starts_folded(spec, entry->name) &&
            spec[strlen(entry->name)] == ':') {
            return entry;
        }
    }
    return NULL;
}

/* `name` is simplified, and `scale` comes with it as it was written. */
static bool find_scale(const char *name, Scale *scale) {
    const Entry *plain = catalog_lookup(&metric_catalog, name);
    const Entry *entry = plain != NULL ? plain : type_of_spec(scale->name);
    if (entry != NULL) {
        const char *shown = plain != NULL ? plain->name : scale->name;
        *scale = ((const MetricType *)entry)->scale;
        scale->name = shown;
    }
    return entry != NULL;
}

Status read_command_results(Context *context, const Arguments *arguments,
                            const ResultsOptions *options, const TextList *names,
                            MetricList *metrics, Results *results) {
    TextList asked = names != NULL ? *names : (TextList){0};
    if (asked.count == 1 && text_equal_folded(asked.items[0], "mean")) {
        asked.count = 0;
    }
    /* A name that is no metric's may still be a column's, so its error waits for the files. */
    const Error no_error = *context->error;
    const Status parsed = metrics_parse(context, &asked, arguments->metrics, metrics);
    const Error parse_error = *context->error;
    *context->error = no_error;

    ResultsOptions input = *options;
    input.predictions.implied_problem =
        parsed != ASSAY_OK || metrics->count == 0 ? -1 : (int)metric_target_kind(metrics->items[0]);
    input.scores.metric = asked.count > 0 ? asked.items[0] : NULL;
    input.scores.find_scale = find_scale;
    TRY(read_results(context, arguments->inputs, arguments->input_count, &input, results));
    TRY(note_reversed_scores(context, results));
    if (results->point_count > 0) {
        return BAD_INPUT(
            context,
            "rows of model, fpr and tpr hold no predictions or scores; give them to ⟦`assay roc`⟧");
    }
    if (results->scores != NULL && options->predictions.by != NULL) {
        return BAD_USAGE(context,
                         "⟦--by⟧ needs predictions, and %s holds scores; leave it out, or name the "
                         "columns with ⟦--actual⟧ and ⟦--predicted⟧",
                         scores_benchmark(results->scores, 0)->name);
    }
    if (results->scores != NULL && asked.count > 1) {
        return BAD_USAGE(context,
                         "%s holds scores, which are read one column at a time; give ⟦-m⟧ one name",
                         scores_benchmark(results->scores, 0)->name);
    }
    if (results->scores != NULL) {
        TRY(scores_reduce(context, results->scores, NULL, results->scores));
        scale_add_notes(context, results->scores->scale);
        TRY(scores_make_relative(context, results->scores));
        if (results->scores->scale.is_relative && !isnan(options->scores.chance)) {
            return BAD_USAGE(context,
                             "⟦--chance⟧ is one figure, but each data set of %s has its own unit; "
                             "add a model that guesses, and name it with ⟦--baseline⟧",
                             results->scores->name);
        }
    }
    if (results->prediction_count == 0 && parsed != ASSAY_OUT_OF_MEMORY) {
        *metrics = (MetricList){0};
        return ASSAY_OK;
    }
    *context->error = parse_error;
    return parsed;
}
