/* Missing results that could tilt a pair of models. Leaving them out can hide a crash. */
#include "commands/compare/compute.h"

#include <math.h>

static bool scored_on_same_runs(const Scores *scores, size_t task, size_t a, size_t b) {
    bool same = true;
    for (size_t repeat = 0; repeat < scores->repeat_count; repeat++) {
        same &= !isnan(scores_at(scores, a, task)[repeat]) ==
                !isnan(scores_at(scores, b, task)[repeat]);
    }
    return same;
}

/* Runs that both lack tilt nothing. Nor does a task that the rival was never given, which is left
 * out for both, whereas a mean over some of its runs may be too low. */
static void add_gaps(const Scores *scores, bool is_paired, size_t model, size_t rival,
                     Shortfall *shortfall) {
    for (size_t task = 0; task < scores->task_count; task++) {
        const ScoreGap own = scores_gap(scores, model, task);
        const ScoreGap other = scores_gap(scores, rival, task);
        if (own.runs > 0 && other.runs > 0 && scored_on_same_runs(scores, task, model, rival)) {
            continue;
        }
        const size_t rival_runs = scores_count_runs(scores, rival, task);
        if (own.runs > 0 && (!own.is_absent || (is_paired && rival_runs > 0))) {
            shortfall->own += own.runs;
            shortfall->rival_has_them &=
                rival_runs >= own.runs + scores_count_runs(scores, model, task);
        }
        shortfall->of_rival += other.is_absent ? 0 : other.runs;
    }
}

/* Scores that were worked out here have a cell for each row or split, the same for all models. */
static size_t missing_cells(const Scores *scores, size_t model, size_t rival) {
    const double *own = scores_at(scores, model, 0);
    const double *other = scores_at(scores, rival, 0);
    size_t missing = 0;
    for (size_t cell = 0; cell < scores->task_count * scores->repeat_count; cell++) {
        missing += isnan(own[cell]) && !isnan(other[cell]);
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

static size_t lost_by(const MissingList *missing, const char *model) {
    for (size_t index = 0; index < missing->count; index++) {
        if (text_equal(missing->items[index].model, model)) {
            return missing->items[index].lost;
        }
    }
    return 0;
}

Shortfall find_shortfall(const Given *given, const MissingList *missing, bool is_paired,
                         size_t model, size_t rival) {
    const Scores *scores = &given->scores;
    const char *name = scores->models[model];
    Shortfall shortfall = {.rival_has_them = true, .rival = scores->models[rival]};
    if (scores->gaps != NULL) {
        add_gaps(scores, is_paired, model, rival, &shortfall);
        return shortfall;
    }
    if (is_paired && scores->values != NULL) {
        shortfall.own = missing_cells(scores, model, rival);
    }
    const size_t set_count = given->results != NULL ? given->results->prediction_count : 0;
    size_t rows = 0;
    for (size_t set = 0; is_paired && set < set_count; set++) {
        rows += missing_rows(&given->results->predictions[set], name, shortfall.rival);
    }
    /* What a model lost can leave cells empty too, which must not count again. */
    const size_t lost = lost_by(missing, name);
    shortfall.own = rows + (lost > 0 ? lost : shortfall.own);
    shortfall.rival_has_them = lost == 0;
    shortfall.of_rival = lost_by(missing, shortfall.rival);
    return shortfall;
}
