/* A comparison that stops as soon as the answer is known, on files or on pipes. */
#ifndef ASSAY_COMMANDS_COMPARE_COMPUTE_SEQUENCE_H
#define ASSAY_COMMANDS_COMPARE_COMPUTE_SEQUENCE_H

#include "commands/shared/results_input.h"
#include "infer/sequential.h"

typedef struct SequenceRequest {
    const Arguments *arguments;
    const ResultsOptions *input;
    const TextList *metrics;
    const struct CompareOptions *options;
    bool shuffles;
} SequenceRequest;

typedef struct Sequence {
    Results results; /* what is missing is only that before the stop */
    Scores scores;   /* with one repeat */
    SequentialTest test;
    int decision;
    bool has_stopped; /* the gates are settled, or without any there is a decision */
    bool waits;       /* for more lines, so an item that is not whole may yet be */
} Sequence;

MUST_USE Status sequence_run(Context *context, const SequenceRequest *request, Sequence *sequence);

/* Its steps. The first takes the inputs as they stand. */
MUST_USE Status sequence_of_inputs(Context *context, const SequenceRequest *request,
                                   const Arguments *arguments, Sequence *sequence);
MUST_USE Status refuse_sorted_items(Context *context, const SequenceRequest *request,
                                    const Arguments *arguments, const Sequence *sequence);

#endif
