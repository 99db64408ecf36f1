/* Judging a table that has not been read yet. */
#include "roles/promise.h"

#include "roles/vocabulary.h"

static bool mentions(const char *name, const char *const *stems) {
    for (; *stems != NULL; stems++) {
        for (const char *at = name; *at != '\0'; at++) {
            if (text_starts_folded(at, *stems)) {
                return true;
            }
        }
    }
    return false;
}

/* Adds to `counts`, by meaning, the headers that plainly have it. */
static void count_meanings(const TextList *columns, size_t *counts) {
    for (size_t index = 0; index < columns->count; index++) {
        const HeaderMeanings column = header_meanings(columns->items[index]);
        for (Meaning meaning = 0; meaning < MEANING_COUNT; meaning++) {
            counts[meaning] += column.is_whole[meaning] || column.strengths[meaning] == NAME_STRONG;
        }
    }
}

bool table_holds_one_model(const TextList *columns) {
    size_t has[MEANING_COUNT] = {0};
    count_meanings(columns, has);
    const bool has_tasks = has[MEANS_FOLD] + has[MEANS_DATASET] + has[MEANS_ITEM] > 0;
    return has[MEANS_MODEL] == 0 &&
           (has[MEANS_ACTUAL] > 0 ? has[MEANS_PREDICTED] + has[MEANS_PROBABILITY] > 0
                                  : (has_tasks && has[MEANS_MEASURE] > 0) ||
                                        (has[MEANS_MEASURE_NAME] > 0 && has[MEANS_VALUE] > 0));
}

Promise table_promise(const char *name, const TextList *columns) {
    static const char *const excerpts[] = {
        "err",     "miscl", "mistak", "fail",  "wrong", "correct", "worst",   "best", "top",
        "example", "sampl", "false",  "train", "head",  "preview", "outlier", NULL};
    static const char *const overviews[] = {"compar", "summary", "leaderboard",
                                            "result", "models",  NULL};
    static const char *const asides[] = {"note",  "readme", "config", "setting",
                                         "param", "meta",   "legend", NULL};
    size_t has[MEANING_COUNT] = {0};
    count_meanings(columns, has);
    const bool has_outputs = has[MEANS_PREDICTED] || has[MEANS_PROBABILITY];
    if (has[MEANS_ACTUAL] && has_outputs) {
        return mentions(name, excerpts) ? PROMISE_RESULTS : PROMISE_PREDICTIONS;
    }
    if (mentions(name, overviews)) {
        return PROMISE_OVERVIEW;
    }
    if (mentions(name, asides) && !has[MEANS_MEASURE] && !has_outputs) {
        return PROMISE_NOTHING;
    }
    if (has[MEANS_MODEL] || has[MEANS_DATASET] || has[MEANS_FOLD] || has_outputs) {
        return PROMISE_RESULTS;
    }
    return has[MEANS_MEASURE] || has[MEANS_MEASURE_NAME] || has[MEANS_VALUE] ? PROMISE_FIGURES
                                                                             : PROMISE_UNKNOWN;
}
