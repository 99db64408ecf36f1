/* Generators: sources of data whose truth is known. Each is one file, and one row in catalog.c. */
#ifndef ASSAY_GENERATE_GENERATOR_H
#define ASSAY_GENERATE_GENERATOR_H

#include "base/catalog.h"
#include "base/limits.h"
#include "base/random.h"
#include "data/dataset.h"

/* The settings of every generator; each has parameters for those that it uses. */
typedef struct Recipe {
    int64_t rows;
    int64_t features;
    int64_t classes;
    double noise;
    int problem; /* a TargetKind */
} Recipe;

typedef struct Generator {
    Entry entry;
    const char *const *class_names;

    /* 0 for a numeric target. */
    size_t (*class_count)(const Recipe *recipe);

    /* Fills one row's features, and returns its target: a number, or the index of a class. */
    double (*draw)(const Recipe *recipe, Random *random, double *features);

    /* The target's mean given the features, or the probability of each class. */
    void (*truth)(const Recipe *recipe, const double *features, double *outputs);

    /* The least expected loss of any model: the Bayes error, or the variance of the noise, which
     * is the same at every point. */
    double (*least_loss)(const Recipe *recipe);
} Generator;

extern const Catalog generator_catalog;

static inline const Generator *generator_of(const Spec *spec) {
    return (const Generator *)spec->entry;
}

/* A data set whose rows can be written. */
typedef struct Sample {
    const Spec *generator;
    Dataset dataset;
    double *cells;  /* [feature][row] */
    double *values; /* the target, if it is numeric */
    int32_t *classes;
    double *scratch; /* one row's features */
} Sample;

/* A data set of `row_count` rows, none of them drawn yet. */
MUST_USE Status sample_new(Arena *arena, const Spec *generator, size_t row_count, Sample *sample);

/* Draws `count` rows, starting at `first`. `truths` may be NULL; it gets target_width() a row. */
MUST_USE Status sample_draw(Context *context, Sample *sample, Random *random, size_t first,
                            size_t count, double *truths);

/* "x1", "x2" and so on. NULL when memory runs out. */
const char *generated_feature_name(Arena *arena, size_t feature);

/* What follows serves the generators themselves. Draws have six decimals, which keeps files small
 * and lets them hold the very values that the target was computed from. */
double draw_rounded(double value);
void draw_uniforms(Random *random, double *features, size_t count);
void draw_normals(Random *random, double *features, size_t count);

#define ROWS_PARAMETER(default_rows)                                                    \
    PARAMETER(INTEGER, "rows", Recipe, rows), .fallback = (default_rows), .minimum = 1, \
                                              .maximum = MAX_ROWS, .help = "how many rows"

#define FEATURES_PARAMETER(default_count, fewest)     \
    PARAMETER(INTEGER, "features", Recipe, features), \
        .fallback = (default_count), .minimum = (fewest), .maximum = MAX_COLUMNS - 1

#define PROBLEM_PARAMETER                                           \
    PARAMETER(CHOICE, "problem", Recipe, problem),                  \
        .fallback = "classification", .choices = target_kind_names, \
        .help = "whether the target is a class or a number"

#endif
