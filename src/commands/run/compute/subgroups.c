/* A run's subgroups, from the predictions that it kept of its test rows. */
#include "commands/run/compute.h"

#include "commands/score/compute.h"
#include "data/levels.h"

/* Every row of the data set, without a model. */
static Status describe_rows(Arena *arena, const Dataset *dataset, Predictions *rows) {
    Rows all;
    TRY(first_rows(arena, dataset->row_count, &all));
    *rows = (Predictions){.name = dataset->name,
                          .row_count = dataset->row_count,
                          .actual = dataset->target,
                          .weights = dataset->weights,
                          .clusters = dataset->groups,
                          .subgroups = dataset->subgroups,
                          .items = all.rows,
                          .item_count = dataset->row_count};
    return ASSAY_OK;
}

/* The learners are some that finished every split. */
static Status gather_tested(Context *context, const Experiment *experiment, size_t index,
                            const size_t *learners, size_t count, Predictions *tested) {
    Arena *arena = context->arena;
    const DatasetRun *run = &experiment->runs[index];
    const KeptModel *kept =
        experiment->kept_predictions->models + index * experiment->learner_count;
    ModelOutputs *models;
    JoinedTrials joined = {0};
    NEW(arena, models, count);
    for (size_t model = 0; model < count; model++) {
        TRY(join_trials(arena, &kept[learners[model]], &joined));
        models[model] =
            (ModelOutputs){.name = experiment->learners[learners[model]].text,
                           .optimistic = record_is_optimistic(run, &run->records[learners[model]])};
        TRY(model_take_outputs(arena, &run->dataset.target, joined.outputs, joined.count,
                               &models[model]));
    }
    TRY(describe_rows(arena, &run->dataset, tested));
    TRY(predictions_select(context, tested, joined.rows, joined.count, tested));
    Column *subgroups;
    int32_t *splits;
    NEW(arena, subgroups, 1);
    NEW_UNSET(arena, splits, joined.count);
    *subgroups = *tested->subgroups;
    TRY(levels_drop_unused(arena, subgroups, joined.count));
    for (size_t split = 0, at = 0; split < run_split_count(run); split++) {
        for (size_t row = 0; row < kept[learners[0]].trials[split].test.count; row++) {
            splits[at++] = (int32_t)split;
        }
    }
    tested->subgroups = subgroups;
    tested->models = models;
    tested->model_count = count;
    tested->splits = run_pools(run) ? NULL : splits;
    tested->splits_stay_apart = true;
    tested->resampling = run->splits.resampling;
    tested->leaves_one_out = run_leaves_one_out(run);
    if (tested->item_count == tested->row_count) {
        tested->items = NULL;
        tested->item_count = 0;
    }
    return ASSAY_OK;
}

Status run_subgroups(Context *context, const IntervalOptions *intervals, RunResults *results) {
    const Experiment *experiment = results->experiment;
    if (experiment->runs->dataset.subgroups == NULL || results->finisher_count == 0) {
        return ASSAY_OK;
    }
    Scorecard **cards;
    Predictions *tested;
    NEW(context->arena, cards, results->finisher_count);
    NEW(context->arena, tested, 1);
    for (size_t run = 0; run < experiment->run_count; run++) {
        for (size_t finisher = 0; finisher < results->finisher_count; finisher++) {
            cards[finisher] = result_at(results, run, results->finishers[finisher])->card;
        }
        TRY(gather_tested(context, experiment, run, results->finishers, results->finisher_count,
                          tested));
        TRY(score_subgroups(context, tested, intervals, cards));
    }
    if (run_uses_632(experiment->runs)) {
        add_note(context, NOTE_OUT_OF_BAG,
                 "Subgroups have their out-of-bag scores, which run worse than the corrected "
                 "estimate for all rows. Hold them against each other, and not against that.");
    }
    results->cards.subgroup_column = tested->subgroups->name;
    results->tested = experiment->run_count == 1 ? tested : NULL;
    return ASSAY_OK;
}
