/* Targets that read files as the commands do: parsed, and then given their roles. */
#include "commands/shared/results_input.h"
#include "experiment/external/files.h"
#include "invariants.h"
#include "metric/catalog.h"
#include "roles/cost_matrix.h"
#include "roles/dataset.h"
#include "targets.h"

Status fuzz_dataset(Context *context, const Scene *scene) {
    ReadOptions reading = {0};
    DatasetOptions options = {.fold_column = scene_flag(scene, "fold"), .implied_problem = -1};
    TRY(scene_settings(context, scene, &read_options, &reading));
    TRY(scene_settings(context, scene, &dataset_options, &options));
    Dataset dataset;
    TRY(read_datasets(context, scene->inputs, 1, &reading, &options, &dataset));
    TRY(read_cost_matrix(context, scene_flag(scene, "cost-matrix"), &dataset.target));
    check_dataset(&dataset);
    return ASSAY_OK;
}

/* What an external learner wrote for three rows: `kind` is "values", or else they have classes. */
static Status try_learners_outputs(Context *context, const Scene *scene, const char *kind) {
    enum { ROWS = 3 };
    static const char *const classes[] = {"no", "yes"};
    const Target target = text_equal(kind, "values")
                              ? (Target){.kind = TARGET_NUMBERS}
                              : (Target){.class_names = classes, .class_count = COUNT_OF(classes)};
    double *outputs = NULL;
    NEW(context->arena, outputs, ROWS * target_width(&target));
    return read_outputs(context, scene->inputs[0].path, &target, ROWS, outputs);
}

static bool find_scale(const char *name, Scale *scale) {
    const Entry *entry = catalog_lookup(&metric_catalog, name);
    if (entry != NULL) {
        *scale = ((const MetricType *)entry)->scale;
        scale->name = entry->name;
    }
    return entry != NULL;
}

/* What a command settles for itself is here a flag too. */
static Status try_results(Context *context, const Scene *scene) {
    const char *item = scene_flag(scene, "by");
    const TextList by = {&item, item != NULL, 1};
    ResultsOptions options = {
        .predictions = {.by = by,
                        .slices = scene_flag(scene, "slices") != NULL,
                        .implied_problem = -1,
                        .needs_pairing = scene_flag(scene, "paired") != NULL,
                        .allows_other_folds = scene_flag(scene, "other-folds") != NULL,
                        .keeps_repeats = scene_flag(scene, "keep-repeats") != NULL,
                        .defers_classes = scene_flag(scene, "defer") != NULL,
                        .one_against_rest = scene_flag(scene, "against-rest") != NULL},
        .scores = {.metric = scene_flag(scene, "metric"), .find_scale = find_scale},
        .takes_layouts = true};
    TRY(scene_settings(context, scene, &read_options, &options.reading));
    TRY(scene_settings(context, scene, &prediction_options, &options.predictions));
    TRY(scene_settings(context, scene, &target_options, &options.predictions));
    TRY(scene_settings(context, scene, &scores_options, &options.scores));
    Results results;
    TRY(read_results(context, scene->inputs, scene->input_count, &options, &results));
    check_results(&results);
    return ASSAY_OK;
}

Status fuzz_results(Context *context, const Scene *scene) {
    const char *outputs = scene_flag(scene, "outputs");
    return outputs != NULL ? try_learners_outputs(context, scene, outputs)
                           : try_results(context, scene);
}
