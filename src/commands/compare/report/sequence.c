/* Telling where a comparison stopped, and why. */
#include "commands/compare/compute/sequence.h"
#include "commands/compare/report/parts.h"

void put_sequence(const Comparison *comparison, Value *into) {
    const Sequence *sequence = comparison->sequence;
    Value *object = put_object(into, "sequential");
    put_text(object, "decision",
             sequence->decision == UNDECIDED    ? NULL
             : sequence->decision == EQUIVALENT ? "equivalent"
                                                : comparison->scores.models[sequence->decision]);
    if (sequence->has_stopped) {
        put_count(object, "stopped_at", sequence->test.count);
    } else {
        put_text(object, "stopped_at", NULL);
    }
    if (!sequence->has_stopped || sequence->decision == UNDECIDED) {
        put_text(object, "reason",
                 sequence->has_stopped ? "the gate was settled first" : "the items ran out first");
    }
    put_count(object, "items", sequence->test.count);
}

void add_sequence(Buffer *text, const Comparison *comparison, const Pair *pair) {
    const Sequence *sequence = comparison->sequence;
    const NumberText count = number_count(sequence->test.count);
    if (!sequence->has_stopped) {
        buffer_format(text, " All %s items have been taken, and they do not settle it.",
                      count.text);
    } else if (sequence->decision == EQUIVALENT) {
        buffer_format(
            text, " Stopped after %s items: the models are shown to be within %s of each other.",
            count.text, show(sequence->test.tolerance, difference_style(comparison)).text);
    } else if (sequence->decision == UNDECIDED) {
        buffer_format(text, " Stopped after %s items, which settle the gate.", count.text);
    } else {
        buffer_format(text, " Stopped after %s items: %s is shown to be ahead by more than chance.",
                      count.text, comparison->scores.models[sequence->decision]);
    }
    buffer_format(text, " The lead of %s is %s, by a %s%% interval that holds whenever one stops.",
                  comparison->scores.models[pair->a],
                  show_interval(pair_gain(comparison, pair), difference_style(comparison)).text,
                  level_text(comparison).text);
}
