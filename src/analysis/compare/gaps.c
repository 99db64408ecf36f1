/* Results that one model has and another lacks. Pairing leaves them out, which can hide a crash. */
#include "analysis/compare/comparison.h"

#include <math.h>

static bool has_any(const double *values, size_t count) {
    size_t index = 0;
    while (index < count && isnan(values[index])) {
        index++;
    }
    return index < count;
}

/* An item may be tried any number of times, but each split of a data set counts. */
static size_t missing_scores(const Scores *scores, size_t model, size_t rival) {
    const size_t step = scores->task_kind == TASK_DATASET ? 1 : scores->repeat_count;
    const double *own = scores_at(scores, model, 0);
    const double *other = scores_at(scores, rival, 0);
    size_t missing = 0;
    for (size_t cell = 0; cell < scores->task_count * scores->repeat_count; cell += step) {
        missing += has_any(other + cell, step) && !has_any(own + cell, step);
    }
    return missing;
}

static const bool *unmatched_of(const Predictions *set, const char *name) {
    for (size_t model = 0; model < set->model_count; model++) {
        if (text_equal(set->models[model].name, name)) {
            return set->models[model].has_unmatched;
        }
    }
    return NULL;
}

static size_t missing_rows(const Predictions *set, const char *model, const char *rival) {
    const size_t count = set->models->unmatched_count;
    const bool *own = count > 0 ? unmatched_of(set, model) : NULL;
    const bool *other = count > 0 ? unmatched_of(set, rival) : NULL;
    size_t missing = 0;
    for (size_t row = 0; own != NULL && other != NULL && row < count; row++) {
        missing += other[row] && !own[row];
    }
    return missing;
}

size_t count_missing(const Given *given, size_t model, size_t rival) {
    const Scores *scores = &given->scores;
    size_t rows = 0;
    for (size_t set = 0; set < given->set_count; set++) {
        rows += missing_rows(&given->sets[set], scores->models[model], scores->models[rival]);
    }
    return rows + (scores->values != NULL ? missing_scores(scores, model, rival) : 0);
}

/* Readers and comparisons alike leave results out, and each says so by one of these notes. */
bool results_were_left_out(const Journal *journal) {
    static const char *const codes[] = {"unmatched", "unscored", "incomplete"};
    for (size_t index = 0; index < journal->count; index++) {
        const char *code = journal->remarks[index].code;
        for (size_t known = 0; code != NULL && known < COUNT_OF(codes); known++) {
            if (text_equal(code, codes[known])) {
                return true;
            }
        }
    }
    return false;
}
