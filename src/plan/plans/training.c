/* The plan training: resubstitution, in which the rows trained on are the rows tested. */
#include "plan/parts.h"
#include "plan/plans.h"

static Status make(Context *context, const Population *population, const void *settings,
                   Splits *splits) {
    (void)settings;
    Split *split;
    NEW(context->arena, split, 1);
    TRY(first_rows(context->arena, population->row_count, &split->training));
    split->test = split->training;
    splits->state = split;
    splits->description = "testing on the training rows";
    splits->optimistic = true;
    add_note(context, NOTE_OPTIMISTIC,
             "The plan training tests each model on the rows that it learned from, so the results "
             "are better than new data will give. Use ⟦--plan cv⟧ for a fair estimate.");
    return measure_repeats(context, population->row_count, 1, splits);
}

const Plan training_plan = {
    .entry = {.name = "training", .summary = "test on the training rows, which is optimistic"},
    .make = make,
    .get = stored_split_get,
};
