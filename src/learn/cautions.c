/* Notes on what in a data set would mislead a learner. */
#include "learn/cautions.h"

#include "base/number.h"
#include <math.h>

enum { FEWEST_COUNTED_ROWS = 20 };

void note_weight_scale(Context *context, const Dataset *dataset) {
    const double tolerated_factor = 2;
    double total = 0;
    size_t count = 0;
    bool are_whole = true;
    for (size_t row = 0; row < dataset->row_count - dataset->held_out_count; row++) {
        const double weight = dataset->weights[row];
        total += weight;
        count += weight > 0;
        are_whole &= weight == floor(weight);
    }
    const double mean = total / (double)count;
    const bool are_light = mean < 1 / tolerated_factor;
    if (are_light || (mean > tolerated_factor && !are_whole)) {
        add_note(context, "weight-scale",
                 "%s: the weights average %s, and learners count a weight of 1 as one row. They "
                 "therefore see far %s. Unless the weights are counts, scale them to average 1.",
                 dataset->name, number_rounded(mean, 2).text,
                 are_light ? "less data than there is, and a tree may shrink to a single leaf"
                           : "more data than there is, and a tree is hardly pruned");
    }
}

static bool counts_rows(const Dataset *dataset, const double *values) {
    const int32_t count = (int32_t)(dataset->row_count - dataset->held_out_count);
    for (int32_t row = 1; row < count; row++) {
        if (values[row] - values[0] !=
            dataset_source_row(dataset, row) - dataset_source_row(dataset, 0)) {
            return false;
        }
    }
    return count >= FEWEST_COUNTED_ROWS;
}

void note_row_numbers(Context *context, const Dataset *dataset) {
    for (size_t feature = 0; feature < dataset->feature_count; feature++) {
        const Column *column = &dataset->features[feature];
        if (column->type == COLUMN_NUMERIC && counts_rows(dataset, column->numbers)) {
            add_note(
                context, "row-numbers",
                "%s: feature '%s' goes up by 1 in every row, like an id. If the file is sorted, "
                "that "
                "gives the target away and flatters the results. Unless it is a real measurement, "
                "leave it out with --ignore.",
                dataset->name, column->name);
            return;
        }
    }
}
