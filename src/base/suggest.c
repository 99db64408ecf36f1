/* Suggestions for a name that is misspelt, or is another tool's. */
#include "base/suggest.h"

#include <string.h>

#include "base/scalar.h"
#include "base/text.h"

enum { LONGEST_COMPARED = 64, MAX_LISTED = 12 };

/* Weka's, scikit-learn's and the textbooks' names, each with ours. */
static const char *const synonyms[][2] = {
    {"j48", "c45"},
    {"tree", "c45"},
    {"decision_tree", "c45"},
    {"jrip", "ripper"},
    {"oner", "1r"},
    {"zeror", "baseline"},
    {"dummy", "baseline"},
    {"majority", "baseline"},
    {"naivebayes", "nb"},
    {"naive_bayes", "nb"},
    {"rf", "forest"},
    {"randomforest", "forest"},
    {"random_forest", "forest"},
    {"ibk", "knn"},
    {"smo", "svm"},
    {"logreg", "logistic"},
    {"ridge", "linear"},
    {"ols", "linear"},
    {"kfold", "cv"},
    {"loocv", "loo"},
    {"roc_auc", "auc"},
    {"auroc", "auc"},
    {"roc", "auc"},
    {"pr_auc", "average_precision"},
    {"auprc", "average_precision"},
    {"f1_score", "f1"},
    {"sensitivity", "recall"},
    {"tpr", "recall"},
    {"tnr", "specificity"},
    {"ppv", "precision"},
    {"cross_entropy", "log_loss"},
    {"neg_log_loss", "log_loss"},
    {"mean_squared_error", "mse"},
    {"mean_absolute_error", "mae"},
    {"r2_score", "r2"},
};

static const char *synonym_among(const char *unknown, const char *const *names, size_t count) {
    for (size_t row = 0; row < COUNT_OF(synonyms); row++) {
        for (size_t i = 0; i < count && text_equal_loosely(synonyms[row][0], unknown); i++) {
            if (text_equal(names[i], synonyms[row][1])) {
                return synonyms[row][1];
            }
        }
    }
    return NULL;
}

/* Insertions, deletions, substitutions and swaps of neighbours, whatever the case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            const bool differ = ascii_lower(a[i - 1]) != ascii_lower(b[j - 1]);
            row[j] = min_size(above[j - 1] + differ, min_size(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && ascii_lower(a[i - 1]) == ascii_lower(b[j - 2]) &&
                ascii_lower(a[i - 2]) == ascii_lower(b[j - 1])) {
                row[j] = min_size(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

/* A name is close if a third of it or less is wrong or, failing that, if one starts the other. */
static const char *closest_spelling(const char *unknown, const char *const *names, size_t count) {
    enum { SHORTEST_PREFIX = 3 };
    const size_t length = strnlen(unknown, LONGEST_COMPARED);
    size_t best_distance = (length + 1) / 3 + 1;
    const char *best = NULL;
    const char *by_prefix = NULL;
    for (size_t i = 0; i < count; i++) {
        const size_t name_length = strnlen(names[i], LONGEST_COMPARED);
        const size_t distance = edit_distance(unknown, length, names[i], name_length);
        if (distance < best_distance) {
            best_distance = distance;
            best = names[i];
        }
        if (by_prefix == NULL && min_size(length, name_length) >= SHORTEST_PREFIX &&
            (text_starts_folded(names[i], unknown) || text_starts_folded(unknown, names[i]))) {
            by_prefix = names[i];
        }
    }
    return best != NULL ? best : by_prefix;
}

const char *closest_name(const char *unknown, const char *const *names, size_t count) {
    const char *synonym = synonym_among(unknown, names, count);
    return synonym != NULL ? synonym : closest_spelling(unknown, names, count);
}

const char *suggest_name(Arena *arena, const char *unknown, const char *const *names,
                         size_t count) {
    Buffer words = {.arena = arena};
    const char *closest = closest_name(unknown, names, count);
    if (closest != NULL) {
        buffer_format(&words, "did you mean '%s'?", closest);
    } else if (count == 0) {
        buffer_add(&words, "there are none");
    } else {
        buffer_add(&words, count == 1 ? "the only one is " : "choose from ");
        buffer_add_names(&words, names, count, MAX_LISTED);
    }
    return buffer_text(&words);
}
