/* Notes on what would make a learner's results mislead. */
#include "learn/cautions.h"

#include "base/number.h"
#include <math.h>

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
        add_note(context, NOTE_WEIGHT_SCALE,
                 "%s: the weights average %s, and learners count a weight of 1 as one row. They "
                 "therefore see far %s. Unless the weights are counts, scale them to average 1.",
                 dataset->name, number_rounded(mean, 2).text,
                 are_light ? "less data than there is, and a tree may shrink to a single leaf"
                           : "more data than there is, and a tree is hardly pruned");
    }
}

void note_peeking(Context *context, const Spec *learner) {
    if ((learner_of(learner)->traits & PEEKS_AT_TEST_ROWS) != 0) {
        add_note(context, NOTE_OPTIMISTIC,
                 "%s chooses its model by looking at the test rows, so its figures are an "
                 "upper bound, not what to expect on new data. The fewer rows a test part "
                 "has, the more they flatter it.",
                 learner->text);
    }
}
