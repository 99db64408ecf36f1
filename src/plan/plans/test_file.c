/* The plan test-data: train on the data file, and test on the file given by --test-data. */
#include "plan/cautions.h"
#include "plan/parts.h"
#include "plan/plans.h"

static Status make(Context *context, const Population *population, const void *settings,
                   Splits *splits) {
    (void)settings;
    const size_t training_count = population->row_count - population->held_out_count;
    Split *split;
    NEW(context->arena, split, 1);
    Rows all;
    TRY(first_rows(context->arena, population->row_count, &all));
    split->training = (Rows){all.rows, training_count};
    split->test = (Rows){all.rows + training_count, population->held_out_count};
    splits->state = split;
    splits->description = "a separate test file";
    TRY(measure_repeats(context, population->row_count, 1, splits));
    return note_given_split(context, population, split);
}

const Plan test_file_plan = {
    .entry = {.name = "test-data",
              .summary = "test on the file given by ⟦--test-data⟧, which implies this plan"},
    .make = make,
    .get = stored_split_get,
    .uses_test_file = true,
};
