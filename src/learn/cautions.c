/* Notes on what would make a learner's results mislead. */
#include "learn/cautions.h"

#include "base/text.h"

void note_peeking(Context *context, const Spec *learner) {
    if ((learner_of(learner)->traits & PEEKS_AT_TEST_ROWS) != 0) {
        const char *gist =
            phrase(context->arena, "%s sees the test rows, so its figures are only an upper bound",
                   learner->text);
        add_with_gist(context, NOTE_OPTIMISTIC, (Gist){.text = gist},
                      "%s chooses its model by looking at the test rows, so its figures are an "
                      "upper bound, not what to expect on new data. The fewer rows a test part "
                      "has, the more they flatter it.",
                      learner->text);
    }
}
