/* A naive Bayes model's size and description. */
#include <math.h>

#include "learn/naive_bayes/model.h"

/* Only free ones count: chances that sum to 1 lose one. */
Complexity bayes_complexity(const void *model) {
    const NaiveBayes *bayes = model;
    double for_each_class = 1;
    for (size_t index = 0; index < bayes->conditional_count; index++) {
        const Column *feature = bayes->conditionals[index].feature;
        for_each_class +=
            feature->type == COLUMN_NOMINAL ? fmax((double)feature->level_count - 1, 0) : 2;
    }
    return complexity_of_parameters(fmax(for_each_class * (double)bayes->class_count - 1, 1));
}

typedef struct TermList {
    Arena *arena;
    size_t width;
    Term *items;
    size_t count;
    size_t capacity;
} TermList;

/* Adds a term whose figures are exp(logs) / scale. */
static Status add_term(TermList *terms, const char *name, const double *logs, double scale) {
    double *figures = NULL;
    TRY(allocated(name));
    NEW(terms->arena, figures, terms->width);
    for (size_t label = 0; label < terms->width; label++) {
        figures[label] = exp(logs[label]) / scale;
    }
    RESERVE(terms->arena, terms->items, terms->capacity, terms->count + 1);
    terms->items[terms->count++] = (Term){name, figures};
    return ASSAY_OK;
}

static Status describe_evidence(const Conditional *conditional, const Column *feature,
                                TermList *terms) {
    Arena *arena = terms->arena;
    if (feature->type == COLUMN_NOMINAL) {
        for (size_t level = 0; level < feature->level_count; level++) {
            TRY(add_term(terms,
                         arena_format(arena, "%s = %s", feature->name, feature->levels[level]),
                         conditional->log_chances + level * terms->width, 1));
        }
        return ASSAY_OK;
    }
    double *means = NULL;
    NEW(arena, means, terms->width);
    for (size_t label = 0; label < terms->width; label++) {
        means[label] = conditional->means[label] / conditional->scale + conditional->centre;
    }
    const char *name = arena_format(arena, "%s: mean", feature->name);
    TRY(allocated(name));
    RESERVE(arena, terms->items, terms->capacity, terms->count + 1);
    terms->items[terms->count++] = (Term){name, means};
    return add_term(terms, arena_format(arena, "%s: standard deviation", feature->name),
                    conditional->log_deviations, conditional->scale);
}

Status bayes_describe(Context *context, const void *model, Description *description) {
    const NaiveBayes *bayes = model;
    TermList terms = {.arena = context->arena, .width = bayes->class_count};
    TRY(add_term(&terms, "(prior)", bayes->log_priors, 1));
    for (size_t index = 0, column = 0; index < bayes->conditional_count; index++) {
        Column feature = *bayes->conditionals[index].feature;
        if (bayes->block != NULL) {
            while (bayes->by_column[column] != (int32_t)index) {
                column++;
            }
            TRY(allocated(feature.name = sparse_column_name(context->arena, bayes->block, column)));
        }
        TRY(describe_evidence(&bayes->conditionals[index], &feature, &terms));
    }
    *description = (Description){
        .summary = "Naive Bayes. Multiply each class's prior by its chance of each of the case's "
                   "values (a normal density, for a number); the greatest product wins.",
        .terms = terms.items,
        .term_count = terms.count,
        .equations = bayes->class_names,
        .equation_count = bayes->class_count};
    return ASSAY_OK;
}
