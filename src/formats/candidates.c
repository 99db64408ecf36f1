/* Ranking the tables of one file by what their names promise. */
#include "formats/candidates.h"

bool rank_candidates(const ReadOptions *options, Candidate *candidates, size_t count) {
    const ResultsHints *hints = &options->results;
    if (count < 2 || hints->promise_of == NULL) {
        return count == 1;
    }
    for (size_t index = 0; index < count; index++) {
        Candidate next = candidates[index];
        next.promise = hints->promise_of(next.name, &next.columns);
        size_t place = index;
        for (; place > 0 && candidates[place - 1].promise < next.promise; place--) {
            candidates[place] = candidates[place - 1];
        }
        candidates[place] = next;
    }
    const Promise best = candidates[0].promise;
    const Promise rival = candidates[1].promise;
    /* Figures beside predictions were worked out from them, but --value may ask for those. */
    return best == PROMISE_PREDICTIONS && hints->value == NULL
               ? rival <= PROMISE_FIGURES
               : best >= PROMISE_FIGURES && rival == PROMISE_NOTHING;
}

void offer_candidate(Question *question, const ReadOptions *options, const char *flag,
                     const Candidate *candidate) {
    const ResultsHints *hints = &options->results;
    const bool is_alone =
        hints->holds_one_model != NULL && hints->holds_one_model(&candidate->columns);
    OFFER_COMMAND(question, is_alone ? "for its one model" : NULL, is_alone ? "score" : NULL,
                  {flag, candidate->name});
}
